//! Hears the results of the speaker's own night checks.
//!
//! A check and its result often lie in different clauses, so this rule alone has a memory.

use super::clauses::{Clause, is_negated, object};
use super::lexicon::{Word, Word::*};
use super::{Heard, Remark};
use crate::game::{Role, Seats};

#[derive(Default)]
pub struct Visions {
    /// The last sentence that spoke of the speaker's checks.
    told_in: Option<usize>,
    /// The sentence in which the speaker claimed to be the seer.
    claimed_in: Option<usize>,
    /// Checked, with the result still to come.
    awaited: Seats,
    reported: Seats,
    /// Those whom the speaker has called false.
    rivals: Seats,
}

impl Visions {
    pub fn reported(&self) -> Seats {
        self.reported
    }

    pub fn hear(&mut self, clause: &Clause, heard: &mut Heard) {
        if heard.has(Remark::Claims(Role::Seer)) {
            self.claimed_in.get_or_insert(clause.sentence);
        }
        if self.told_in.is_some_and(|told| clause.sentence > told + 1) {
            self.awaited = Seats::NONE;
        }
        if let [Player(seats), Is, Not | Shady, Card(Role::Seer)]
        | [Player(seats), Is, Lying | Shady, ..] = *clause.words
        {
            self.rivals = self.rivals.or(seats);
        }
        self.note_check(clause);

        let mut start = 0;
        for (before, cue, after) in clause.cues() {
            let Some(means_wolf) = verdict(cue, after) else { continue };
            let lead = &before[start..];
            start = before.len() + 1;
            let Some(targets) = self.targets(clause, lead, after) else { continue };
            // `Not a villager` may be the doctor, so only `not a wolf` can be turned round.
            let is_wolf = match is_negated(lead) {
                true if !means_wolf => continue,
                negated => means_wolf && !negated,
            };
            let fresh = targets.except(self.reported).without(heard.speaker);
            if !fresh.is_empty() {
                heard.add(Remark::Claims(Role::Seer));
                heard.about(fresh, |target| Remark::Reports { target, is_wolf });
                self.reported = self.reported.or(fresh);
                self.awaited = self.awaited.except(fresh);
            }
        }
    }

    /// `I checked Hugo`, `my vision of Hugo`, or a seer's `night two: Hugo`.
    fn note_check(&mut self, clause: &Clause) {
        let is_seer = self.claimed_in.is_some();
        let is_telling = self.told_in == Some(clause.sentence);
        for (before, cue, after) in clause.cues() {
            let is_own = clause.is_own(before) && !before.contains(&Not);
            let is_check = match cue {
                Checked => is_own && !matches!(after, [Owner(_) | Other | Vote | It, ..]),
                Saw => is_own && (is_seer || clause.has(Night)) && !matches!(after, [Owner(_), ..]),
                Vision if matches!(before, [.., My] | [.., My, Night | Card(Role::Seer)]) => {
                    !before.contains(&Not) && !after.contains(&Will)
                }
                Vision => is_seer && is_own && !before.contains(&Will),
                Night => is_seer && before.is_empty(),
                _ => false,
            };
            if is_check {
                self.told_in = Some(clause.sentence);
                let link = |word| matches!(word, To | Of | Night | It | Was | Is | Vision);
                self.awaited = object(after, link).map_or(self.awaited, |(seats, _)| seats);
            }
        }
        // A list of checks leaves out the verb: `…and Cora on night two`, `Bruno: wolf`.
        if let [Player(seats)]
        | [Player(seats), Night]
        | [Player(seats), To]
        | [Player(seats), To, Night] = *clause.words
            && (is_telling || (is_seer && clause.next_link == Colon))
        {
            (self.awaited, self.told_in) = (seats, Some(clause.sentence));
        }
    }

    /// Whose check the verdict after `lead` gives the result of.
    fn targets(&self, clause: &Clause, lead: &[Word], after: &[Word]) -> Option<Seats> {
        if lead.iter().any(|word| matches!(word, Maybe | Think | Seems | Will | Would | Trust)) {
            return None;
        }
        let is_link = |word: &Word| {
            matches!(word, Is | Are | Was | Not | As | It | To | Night | Has | Shows | CameBack)
                || matches!(word, Vision | Saw | My | Says | Why)
        };
        let linked = lead.iter().rposition(|word| !is_link(word));
        match (linked.map(|at| &lead[at..]), after) {
            (Some([Player(seats), ..]), _) => self.is_result(clause, *seats).then_some(*seats),
            // `My wolf is Hugo`, `I found a wolf in Hugo`.
            (None | Some([I, Saw, ..]), [Is | To, Player(seats)])
                if self.claimed_in.is_some() && !lead.is_empty() =>
            {
                self.is_result(clause, *seats).then_some(*seats)
            }
            (Some([I, Has]), [Vision, To, Player(seats), ..]) => Some(*seats),
            (None | Some([I, Saw | Has, ..]), [] | [Night | Too]) => Some(self.awaited),
            _ => None,
        }
    }

    /// A seer has opinions too, so a bare verdict is a result only beside a check or the claim.
    fn is_result(&self, clause: &Clause, seats: Seats) -> bool {
        if !seats.among(self.awaited).is_empty() {
            return true;
        }
        // A seer knows that a rival is false without a check: `Hugo is no seer, he is a wolf`.
        let is_inference =
            clause.link == So || clause.has(Makes) || !seats.among(self.rivals).is_empty();
        let follows = |sentence: usize| {
            clause.sentence == sentence
                || (clause.sentence == sentence + 1 && self.reported.is_empty())
        };
        let is_dated = clause.has(Night) || clause.has(CameBack);
        let beside_check = self.told_in.is_some_and(follows) && self.awaited.is_empty();
        let beside_claim = self.claimed_in.is_some_and(|claim| follows(claim) || is_dated);
        !is_inference && (beside_check || (beside_claim && !clause.has(Yesterday)))
    }
}

/// Whether `cue` says wolf, if it could be what a check shows.
fn verdict(cue: Word, after: &[Word]) -> Option<bool> {
    match cue {
        _ if matches!(after, [Other | Claim | Pick, ..]) => None,
        Card(Role::Werewolf) => Some(true),
        Card(Role::Villager) | Clear => Some(false),
        _ => None,
    }
}
