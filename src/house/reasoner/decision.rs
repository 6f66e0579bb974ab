//! What a reasoner answers with, and what moved it.

use crate::game::{Move, Seat};

/// A move, with the private thought that goes with it.
pub struct Decision {
    pub play: Move,
    /// The reason for the move, which is published when the game ends.
    pub thought: Option<String>,
}

/// What weighs most in the choice of a suspect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Motive {
    /// The record makes the suspect likelier than most to be a wolf.
    Evidence,
    /// This player has given a true reason against the suspect.
    Argument(Seat),
    /// This many others say that they will vote for the suspect.
    Support(usize),
    Hunch,
}
