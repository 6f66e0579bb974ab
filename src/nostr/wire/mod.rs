//! What is sent over relays: signed events, the JSON in them, and players' moves as events.

mod events;
mod lenient;
mod messages;
mod roster;

pub use events::*;
pub use lenient::LenientNotice;
pub use messages::*;
pub use roster::{Roster, Speech, table_names};
