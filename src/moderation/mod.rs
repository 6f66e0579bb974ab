//! What players may publish. Pure.

mod blocklist;
mod moderator;

pub use blocklist::Blocklist;
pub use moderator::{
    Moderator, REASONING_KEPT, THOUGHT_LIMIT, Unpublishable, Warning, cut_warning,
};
