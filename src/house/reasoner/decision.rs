//! What a reasoner answers with.

use crate::game::Move;

/// A move, with the private thought that goes with it.
pub struct Decision {
    pub play: Move,
    /// The reason for the move, which is published when the game ends.
    pub thought: Option<String>,
}
