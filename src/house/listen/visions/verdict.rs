//! A statement that somebody is or is not a wolf.

use crate::game::Seats;

/// A statement of somebody's side.
pub struct Verdict {
    /// The index of its clause.
    pub at: usize,
    pub subject: Subject,
    pub is_wolf: bool,
    pub footing: Footing,
    /// Whether it can be about several players at once, as `both are clear` can.
    pub may_be_plural: bool,
}

impl Verdict {
    /// Whether it is a plain statement, which may be a result or an opinion.
    pub fn is_flat(&self) -> bool {
        matches!(self.footing, Footing::Fact | Footing::Fragment)
    }
}

/// Whom a verdict is about, as far as its own words tell.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    Named(Seats),
    /// A pronoun, with the players whom it seems to mean.
    Pronoun(Seats),
    /// A name in the next clause: `I found a wolf: Hugo`.
    Announced(Seats),
    Unstated,
}

/// How a verdict is put.
#[derive(Clone, Copy, PartialEq)]
pub enum Footing {
    /// `Hugo came back wolf`, `I found a wolf`.
    Finding,
    /// `Hugo: wolf`, `Wolf.`
    Fragment,
    /// `Hugo is a wolf.`
    Fact,
    /// `So Hugo is a wolf`, `I am sure that Hugo is a wolf`.
    Opinion,
    /// In an image, or in words that the listener does not know: `Hugo howls with the wolves`.
    Loose,
}
