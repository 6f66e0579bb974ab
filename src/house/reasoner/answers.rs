//! Answers a question with the real reason for a vote: today's, or the last ballot's if that is what
//! was asked about.

use super::arguments::{self, Fact};
use super::decision::Motive;
use super::draft::Draft;
use super::phrases;
use super::situation::Situation;
use crate::game::{Event, Seat};
use rand::Rng;

/// Words which show that a question is about a ballot that has been cast.
const ABOUT_A_BALLOT: [&str; 4] = ["did you vote", "didn't you vote", "you voted", "your ballot"];

impl<R: Rng> Draft<'_, R> {
    /// Answers `asker`, and says why it wants `suspect` out. `has_new_reason` says that the speech
    /// goes on to give a reason from the record.
    pub(super) fn answer(&mut self, asker: Seat, suspect: Seat, has_new_reason: bool) {
        let (situation, questions) = (self.situation, last_questions(self.situation, asker));
        let mentions = |words: &str| questions.contains(words);
        self.say_anyway(Fact::new(phrases::ANSWER, asker));
        if ABOUT_A_BALLOT.into_iter().any(mentions) && self.explain_last_ballot() {
            return;
        }
        self.give_motive(suspect, has_new_reason);
        let compared = situation.others.without(suspect).without(asker).iter().find(|&other| {
            mentions(situation.record.seat_names.word(other))
                && !situation.looks_worse(suspect, other)
        });
        if let Some(other) = compared {
            self.say_anyway(Fact::new(phrases::NO_WORSE, suspect).and(other));
        }
    }

    /// Says what really weighs most against the suspect, even if the table has heard it.
    fn give_motive(&mut self, suspect: Seat, has_new_reason: bool) {
        let situation = self.situation;
        self.say_anyway(match situation.motive(suspect) {
            Motive::Evidence => match arguments::weighty(situation, suspect).first() {
                Some(&fact) => fact,
                None if has_new_reason => return,
                None => Fact::new(phrases::FITS_WORST, suspect),
            },
            Motive::Argument(by) => Fact::new(phrases::PERSUADED, suspect).and(by),
            _ if has_new_reason => return,
            Motive::Support(_) => Fact::new(phrases::ONLY_THE_NUMBERS, suspect),
            Motive::Hunch => Fact::new(phrases::NO_REASON, suspect),
        });
    }

    /// Says where its last ballot went and why, and returns whether it has cast one.
    fn explain_last_ballot(&mut self) -> bool {
        let Situation { record, secrets, me, .. } = *self.situation;
        let last = record.ballots.iter().rfind(|ballot| ballot.voter == me);
        let Some((target, day)) = last.and_then(|it| Some((it.target?, it.day))) else {
            return false;
        };
        self.say_anyway(Fact::new(phrases::MY_BALLOT, target).on(day));
        self.say_anyway(match secrets.ballot_motive {
            Some(Motive::Evidence) => Fact::new(phrases::WAS_THE_RECORD, me),
            Some(Motive::Argument(by)) => Fact::new(phrases::WAS_A_REASON, by),
            Some(Motive::Support(_)) => Fact::new(phrases::WAS_THE_NUMBERS, me),
            Some(Motive::Hunch) => Fact::new(phrases::WAS_A_GUESS, me),
            None => Fact::new(phrases::MOTIVE_LOST, me),
        });
        true
    }
}

/// Returns the questions in `asker`'s last speech, in the listener's spelling.
fn last_questions(situation: &Situation<'_>, asker: Seat) -> String {
    let speech = situation.view.lines.iter().rev().find_map(|line| match line.event {
        Event::Spoke { seat, text, .. } if *seat == asker => text.as_deref(),
        _ => None,
    });
    let text = situation.record.seat_names.normalise(speech.unwrap_or_default());
    text.split_inclusive(['.', '!', '?']).filter(|part| part.ends_with('?')).collect()
}
