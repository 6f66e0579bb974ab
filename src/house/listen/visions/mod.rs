//! Hears the results of the speaker's own night checks.
//!
//! A report has two halves, which may come in either order and sentences apart: a mention of a
//! check (`checks`) and a statement of somebody's side (`verdict`). `pairing` puts them together.
//! A verdict that no check accounts for is only an opinion, even from a seer.

mod check_words;
mod checks;
mod pairing;
mod phrase;
mod verdict;
mod verdict_search;

use super::claims;
use super::clauses::Clause;
use super::remarks::{Heard, Remark};
use crate::game::{Role, Seat};
use pairing::Vision;

/// The visions that one speech reports.
#[derive(Default)]
pub struct Visions(Vec<Vision>);

impl Visions {
    pub fn find(clauses: &[Clause], speaker: Seat) -> Self {
        let claim = claims::is_seer(clauses, speaker);
        if claim == Some(false) {
            return Self::default();
        }
        let checks = checks::find(clauses, speaker, claim.is_some());
        if !checks.has_claimed && checks.made.is_empty() {
            return Self::default();
        }
        Self(pairing::pair(clauses, &checks, &verdict_search::find(clauses), speaker))
    }

    /// Adds the visions whose results are in the clause `at`, and the claim that they imply.
    pub fn hear(&self, at: usize, heard: &mut Heard) {
        for &Vision { targets, is_wolf, .. } in self.0.iter().filter(|vision| vision.at == at) {
            heard.add(Remark::Claims(Role::Seer));
            heard.about(targets, |target| Remark::Reports { target, is_wolf });
        }
    }
}
