//! The record of a game: the form in which its events are stored and published, the commit to its
//! deal, and the checks that anyone can run on it. The checks trust nothing that they are given,
//! and `docs/verifying.md` says what they prove. There is no I/O here.

mod check;
mod commit;
mod export;
mod format;
mod lines;
mod published;
mod seat_view;
#[cfg(test)]
mod tests;

pub use check::{Flaw, check, replay};
pub use commit::{commit_to, commit_to_cast, hex, new_salt};
pub use export::ExportedGame;
pub(crate) use format::stored_as_words;
pub use format::{FORMAT_VERSION, Stored, StoredEvent, decode, encode};
pub use lines::{ExportedRemarks, WireLine};
pub use published::{PublishedError, check_published};
pub use seat_view::{ActionRequired, EarlierResult, RatingChange, SeatView, WirePlayer, You};
