//! What the reasoner can say, in each language. `{x}` and `{y}` are players, `{role}` reads "the
//! seer" and `{day}` reads "yesterday" or "on day 2".
//!
//! Other bots hear these through the listener like anyone's speech, so a test checks that each
//! is heard as it is meant.

mod language;
mod reasons;
mod talk;

pub use language::{Language, Phrases, Wordings};
pub use reasons::*;
pub use talk::*;
