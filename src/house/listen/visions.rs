//! Hears the results of the speaker's own night checks.
//!
//! A check and its result often lie in different clauses, so this rule alone has a memory.

use super::clauses::{Clause, is_negated, object};
use super::remarks::{Heard, Remark};
use super::word_class::{Word, Word::*};
use crate::game::{Role, Seats};

#[derive(Default)]
pub struct Visions {
    /// Whether the speaker claims to be the seer, here or later in the speech.
    is_seer: bool,
    /// Whether a heading has opened somebody else's results: `Cora's checks:`.
    is_recap: bool,
    /// The last sentence that gave a result with no word of a check, as the items of a list do.
    listed_in: Option<usize>,
    /// The last sentence that spoke of the speaker's checks.
    told_in: Option<usize>,
    /// The sentence in which the speaker claimed to be the seer.
    claimed_in: Option<usize>,
    /// The players who were said to be checked, and whose result has not been given yet.
    awaited: Seats,
    reported: Seats,
    /// The players whose side the speaker can tell without a check: false seers and the dead.
    exposed: Seats,
}

impl Visions {
    pub fn new(is_seer: bool) -> Self {
        Self { is_seer, ..Self::default() }
    }

    pub fn hear(&mut self, clause: &Clause, heard: &mut Heard) {
        if heard.has(Remark::Claims(Role::Seer)) {
            // A report implies the claim, but does not make the next sentence a report too.
            if self.reported.is_empty() {
                self.claimed_in.get_or_insert(clause.sentence);
            }
            self.is_seer = true;
        }
        if self.told_in.is_some_and(|told| clause.sentence > told + 3) {
            self.awaited = Seats::NONE;
        }
        if let [Player(seats), Is, Not | Shady, RoleName(Role::Seer)]
        | [Player(seats), Is, Lying | Shady, ..]
        | [Player(seats), Voted]
        | [.., Voted, To, Player(seats)]
        | [.., Voted, To, Player(seats), Yesterday]
        | [Player(seats), Voted, Night]
        | [Night, Player(seats), Voted]
        | [Night, Player(seats), Was, Voted | Eliminated, ..]
        | [Player(seats), Was, Voted | Eliminated, ..] = *clause.words
        {
            self.exposed = self.exposed.or(seats);
        }
        self.is_recap = match clause.words {
            [Owner(_), .., Vision | Claim] if clause.next_link == Colon => self.awaited.is_empty(),
            words => self.is_recap && !words.iter().any(|word| matches!(word, I | My)),
        };
        if self.is_recap {
            return;
        }
        self.note_check(clause);

        let mut start = 0;
        for (before, cue, after) in clause.cues() {
            let Some(means_wolf) = verdict(before, cue, after) else { continue };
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
                self.listed_in = self.told_in.is_none().then_some(clause.sentence);
                self.reported = self.reported.or(fresh);
                self.awaited = self.awaited.except(fresh);
            }
        }
    }

    /// Records whom the speaker says they checked: `I checked Hugo`, `my vision of Hugo`, or a
    /// seer's `night two: Hugo`.
    fn note_check(&mut self, clause: &Clause) {
        let is_seer = self.is_seer;
        let is_telling = self.told_in == Some(clause.sentence);
        for (before, cue, after) in clause.cues() {
            let is_own = clause.is_own(before) && !before.contains(&Not);
            let is_check = match cue {
                Checked => is_own && !matches!(after, [Owner(_) | Other | Vote | It | Not, ..]),
                // `I saw Hugo dodge` tells of the day.
                Saw => {
                    is_own
                        && (is_seer
                            || (clause.has(Night) && !matches!(after, [Player(_), Other, ..])))
                        && !matches!(after, [Owner(_), ..])
                }
                Chose => is_own && is_seer && (clause.has(Night) || is_telling),
                // `I cleared Cora` is a check and its result in one.
                Clear => is_seer && matches!((before, after), ([.., I], [Player(_), ..])),
                Vision if matches!(before, [.., My] | [.., My, Night | RoleName(Role::Seer)]) => {
                    !before.contains(&Not) && !after.contains(&Will)
                }
                Vision => is_seer && is_own && !before.contains(&Will),
                Night => is_seer && matches!(before, [] | [To]) && !tells_of_death(clause),
                _ => false,
            };
            if is_check {
                self.told_in = Some(clause.sentence);
                let link = |word| matches!(word, To | Of | Night | It | Was | Is | Vision);
                self.awaited = object(after, link).map_or(self.awaited, |(seats, _)| seats);
            }
        }
        // `My second was Hugo` goes on from `my first check`.
        if let [My, Was, Player(seats)] = *clause.words
            && self.told_in.is_some_and(|told| clause.sentence <= told + 1)
        {
            (self.awaited, self.told_in) = (seats, Some(clause.sentence));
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

    /// Returns the players whose check result is the verdict after `lead`. It is `None` if the
    /// verdict is only an opinion.
    fn targets(&self, clause: &Clause, lead: &[Word], after: &[Word]) -> Option<Seats> {
        // `I checked Cora and she reads as human` is a result, although it is hedged.
        if let [Player(seats), Seems] | [Player(seats), Seems, As] = *lead
            && self.told_in == Some(clause.sentence)
        {
            return Some(seats.among(self.awaited));
        }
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
            (Some([I, Has]), [To, Player(seats), ..]) if self.is_seer => Some(*seats),
            (Some([I]), [Player(seats), ..]) => Some(seats.among(self.awaited)),
            (
                None | Some([I, Saw | Has, ..]),
                [] | [Night | Too | Vision] | [To, Night] | [Night, Player(_), ..],
            ) => {
                let is_near = self.told_in.is_some_and(|told| clause.sentence <= told + 1);
                (is_near || clause.has(CameBack)).then_some(self.awaited)
            }
            _ => None,
        }
    }

    /// Whether a verdict on `seats` is a check result. A seer has opinions too, so it counts only
    /// next to a check or to the claim.
    fn is_result(&self, clause: &Clause, seats: Seats) -> bool {
        if !seats.among(self.awaited).is_empty() {
            return true;
        }
        // A seer knows that a rival is false without a check: `Hugo is no seer, he is a wolf`.
        let is_inference = clause.link == So
            || clause.has(Makes)
            || (!seats.among(self.exposed).is_empty() && !clause.has(Vision));
        // `Cora, you are a villager, so back me` is an appeal.
        if seats == clause.addressee && !self.reported.is_empty() {
            return false;
        }
        let follows = |sentence: usize| {
            clause.sentence == sentence
                || (clause.sentence == sentence + 1 && self.reported.is_empty())
        };
        let is_dated = clause.has(Night) || clause.has(CameBack);
        let beside_check = self.told_in.is_some_and(follows) && self.awaited.is_empty();
        let is_item = matches!(clause.words, [Player(_), Is, _] | [Player(_), Is, Not, _])
            && self.listed_in.is_some_and(|listed| clause.sentence <= listed + 1);
        // With no verb it can only be an entry: `Cora clear`.
        let is_entry = matches!(clause.words, [Player(_), _] | [Player(_), Not, _])
            && self.told_in.is_some_and(|told| clause.sentence <= told + 3);
        let beside_claim = self.claimed_in.is_some_and(follows)
            || (self.is_seer && (is_dated || is_item || is_entry));
        !is_inference && (beside_check || (beside_claim && !clause.has(Yesterday)))
    }
}

/// Whether the clause reports a death. `Last night Hugo died` would otherwise be read as an entry
/// in a list of checks.
fn tells_of_death(clause: &Clause) -> bool {
    clause.has(Voted) || clause.has(Eliminated)
}

/// Returns whether `cue` means "wolf", or `None` if it is not something that a check could show.
fn verdict(before: &[Word], cue: Word, after: &[Word]) -> Option<bool> {
    match cue {
        _ if matches!(after, [Other | Claim | Pick, ..]) => None,
        RoleName(Role::Werewolf) => Some(true),
        RoleName(Role::Villager) | Clear => Some(false),
        // `Came back guilty`, `checked out fine`.
        Shady | Honest if before.last() == Some(&CameBack) => Some(cue == Shady),
        _ => None,
    }
}
