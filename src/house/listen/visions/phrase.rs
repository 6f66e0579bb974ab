//! Reads the words round the name of a side: whom it is said of, and how firmly.

use super::verdict::{Footing, Subject, Verdict};
use crate::game::{Role, Seats};
use crate::house::listen::clauses::{Clause, Mood, is_negated};
use crate::house::listen::word_class::{Word, Word::*};

/// The words of one verdict. In `I know that Hugo is not a wolf now`, the frame is `I know that`,
/// the player `Hugo`, the links `is not`, and the side `wolf`.
pub struct Phrase<'a> {
    /// The frame, the player and the links together.
    lead: &'a [Word],
    frame: &'a [Word],
    player: Option<Seats>,
    links: &'a [Word],
    side: Word,
    after: &'a [Word],
}

impl<'a> Phrase<'a> {
    pub fn new(lead: &'a [Word], side: Word, after: &'a [Word]) -> Self {
        let (frame, player, links) = match lead.iter().rposition(|word| word.player().is_some()) {
            Some(at) => (&lead[..at], lead[at].player(), &lead[at + 1..]),
            None => (&[][..], None, lead),
        };
        Self { lead, frame, player, links, side, after }
    }

    /// Returns the verdict that the phrase gives in the clause `at`, if it gives one.
    pub fn read(&self, clauses: &[Clause], at: usize, means_wolf: bool) -> Option<Verdict> {
        let is_denied = is_negated(self.links);
        // `Not a villager` may be the doctor.
        if self.is_hedged()
            || self.is_of_something_else()
            || (is_denied && !means_wolf && self.side != Clear)
        {
            return None;
        }
        let subject = self.subject(clauses, at);
        Some(Verdict {
            at,
            subject,
            is_wolf: means_wolf != is_denied,
            footing: self.footing(clauses, at, subject)?,
            may_be_plural: !self.links.iter().any(|word| matches!(word, Other | Is | Was)),
        })
    }

    /// Whether the verdict is a guess, or a view that the speaker has given up.
    fn is_hedged(&self) -> bool {
        let has_any = |words: &[Word]| self.lead.iter().any(|word| words.contains(word));
        // `I saw yesterday that my suspect is clear` is no guess.
        let is_reported = has_any(&[Vision, Saw, Checked, Says]);
        has_any(&[Maybe, Would, Hunch])
            || (has_any(&[Yesterday, Suspect]) && !is_reported)
            || (has_any(&[Think]) && has_any(&[Was]))
            || self.frame.contains(&Not)
    }

    /// Whether the side is not said of the player: `whoever defends Hugo is a wolf`, `Hugo voted
    /// for a wolf`, `I am a villager`.
    fn is_of_something_else(&self) -> bool {
        let parts =
            |word: &Word| matches!(word, Will | Vote | Voted | Eliminated | Trust | Owner(_));
        self.lead.contains(&Someone)
            || self.links.iter().any(parts)
            || (self.links.contains(&We) && !matches!(self.links, [We, Has] | [.., Is, We]))
            || matches!(self.frame, [.., Vote | Voted | Eliminated] | [.., Vote | Voted, To])
            || matches!(
                self.links,
                [.., I, Is | Was | CameBack] | [.., I, Is | Was | CameBack, Not | As] | [Me, ..]
            )
            || matches!(self.links, [My, Conduct, ..] | [Conduct, ..])
            || matches!(self.frame, [My, Conduct, ..])
    }

    fn subject(&self, clauses: &[Clause], at: usize) -> Subject {
        let clause = &clauses[at];
        let seats = match (self.player, self.links, self.after) {
            (Some(seats), ..) => seats,
            // `A wolf in Hugo`, `a red check on Hugo`, `my wolf is Hugo`, `I cleared Cora`.
            (_, _, [To | Is | Was, Player(seats), ..] | [Vision, To, Player(seats), ..])
            | (_, _, [I, Saw, Is | Was, Player(seats)] | [I, Has, Saw, Is, Player(seats)])
            | (_, [.., I | Vision | Has | Night] | [I, Do], [Player(seats), ..]) => *seats,
            (_, [], [Player(seats), ..]) if clause.link == And || self.side == Clear => *seats,
            _ => return self.subject_nearby(clauses, at),
        };
        match seats.among(clause.named).is_empty() {
            true => Subject::Pronoun(seats),
            false => Subject::Named(seats),
        }
    }

    /// Returns the subject of a verdict whose own clause has none.
    fn subject_nearby(&self, clauses: &[Clause], at: usize) -> Subject {
        let clause = &clauses[at];
        let last = clauses[..at]
            .last()
            .filter(|last| last.sentence == clause.sentence || last.mood == Mood::Asked);
        let shared = clause.shared_subject.and_then(Word::player);
        match (last.map(|last| last.words), self.links, shared) {
            // `Hugo: wolf`, `Hugo, who is a wolf`.
            (
                Some([Player(seats)] | [To | Of, Player(seats)] | [Player(seats), Night | To, ..]),
                [] | [Not | Is | Was | CameBack, ..],
                _,
            ) if clause.link != And && !seats.among(clause.topic).is_empty() => {
                Subject::Named(*seats)
            }
            (Some([.., Player(seats)]), [Why, Is | Was | CameBack, ..], _) => {
                Subject::Named(*seats)
            }
            // `Of Hugo they said: wolf`.
            (Some([.., Player(seats), Shows | CameBack]), [], _) => Subject::Named(*seats),
            // `Hugo, who has been so quiet, is a wolf`.
            (_, [Is | Was | CameBack, ..], Some(seats)) => Subject::Pronoun(seats),
            // `I found a wolf. It is Hugo`, `Wolf: Hugo`.
            _ if !self.links.contains(&Not)
                && (!self.links.is_empty() || clause.next_link == Colon) =>
            {
                let next = clauses.get(at + 1).filter(|next| next.mood == Mood::Asserted);
                let is_named = |next: &&Clause| {
                    next.words.len() > 1
                        || next.next_link != Comma
                        || next.sentence == clause.sentence
                };
                next.filter(is_named)
                    .and_then(Clause::bare_name)
                    .map_or(Subject::Unstated, Subject::Announced)
            }
            _ => Subject::Unstated,
        }
    }

    /// Returns how the verdict is put, or `None` if it is both unclear and argued.
    fn footing(&self, clauses: &[Clause], at: usize, subject: Subject) -> Option<Footing> {
        let clause = &clauses[at];
        let is_believed = self.lead.iter().any(|word| matches!(word, Think | Trust));
        // `Cora, you are a villager, so back me` is an appeal.
        let is_appeal = subject == Subject::Pronoun(clause.addressee)
            && self.links == [Are]
            && self.side != RoleName(Role::Werewolf);
        let is_argued = (clause.link == So && at > 0)
            || self.lead.iter().any(|word| matches!(word, Makes | Will));
        Some(match self.is_loose(subject) {
            true if is_believed || is_argued => return None,
            true => Footing::Loose,
            false if is_believed => Footing::Opinion,
            false if self.is_finding() => Footing::Finding,
            false if is_argued || is_appeal || is_softened(clauses, at) => Footing::Opinion,
            false if self.is_fragment(clause) => Footing::Fragment,
            false => Footing::Fact,
        })
    }

    fn is_fragment(&self, clause: &Clause) -> bool {
        match self.links {
            [] | [Not | Other | Night] | [It, Was] => true,
            // `Then Hugo, who is a wolf.`
            [Why, Is | Was, ..] => {
                clause.shared_subject.is_some_and(|it| matches!(it, Player(_)))
                    && clause.topic == clause.addressee
            }
            _ => false,
        }
    }

    fn is_finding(&self) -> bool {
        let tells_of_finding = |pair: &[Word]| {
            matches!(
                pair,
                [Vision, Shows | Says | Saw]
                    | [It, Shows]
                    | [I, Saw]
                    | [Has, Saw | Shows]
                    | [Shows, Me]
            )
        };
        self.lead.contains(&CameBack)
            || self.lead.windows(2).any(tells_of_finding)
            || matches!(self.lead, [Saw, ..] | [Has] | [.., Vision, Is | Was] | [.., Shows])
            || matches!(self.after, [Vision | CameBack, ..])
            || matches!((self.lead, self.after), ([.., I, Has], [To, Player(_), ..]))
            || (self.side == Clear
                && matches!((self.lead, self.after), ([.., I] | [I, Has], [Player(_), ..])))
    }

    fn is_loose(&self, subject: Subject) -> bool {
        let is_verb =
            |word: &Word| matches!(word, Is | Are | Was | CameBack | Shows | Saw | Says | Has);
        let from_verb = &self.links[self.links.iter().rposition(is_verb).unwrap_or(0)..];
        // In `I found one wolf: Hugo`, the name settles what the unknown word leaves open.
        let is_announced = matches!(subject, Subject::Announced(_));
        let has_unknown_word = from_verb.contains(&Other)
            || (self.player.is_none() && matches!(self.links, [Other, Is | Are | Was, ..]))
            || (self.player.is_none() && matches!(self.after, [Other, ..]) && !self.is_finding());
        (matches!(self.side, Fangs | Honest) && !self.lead.contains(&CameBack))
            // `Not clear` may only mean unchecked.
            || (self.side == Clear && is_negated(self.links))
            || from_verb.iter().any(|word| matches!(word, Of | From | Seems))
            || (matches!(self.links, [.., To]) && !matches!(self.after, [Vision, ..]))
            || (has_unknown_word && !is_announced)
    }
}

/// Whether the words round a clause make an opinion of it: `Likely: Hugo is a wolf`, `Hugo is a
/// wolf, but that is only my gut`, `Hugo is a wolf because he lied`.
fn is_softened(clauses: &[Clause], at: usize) -> bool {
    let clause = &clauses[at];
    let is_tentative = |it: &Clause| {
        !it.has(Not)
            && !it.has(Vision)
            && it.words.iter().any(|word| matches!(word, Maybe | Hunch | Suspect | Conduct | Seems))
    };
    let heading = clauses[..at].last().filter(|_| matches!(clause.link, Colon | Comma));
    let has_reservation = clauses.get(at + 1).is_some_and(|next| match next.words {
        [I, Think] | [Maybe | Hunch] => true,
        [Player(_) | Owner(_), ..] => {
            next.link == So
                && next.players() == clause.players()
                && !next.has(CameBack)
                && !next.has(MustGo)
                && !next.has(Vision)
        }
        [It, Is, ..] | [To, ..] => is_tentative(next),
        _ => false,
    });
    heading.is_some_and(|it| it.words.len() <= 3 && is_tentative(it))
        || has_reservation
        || clause.has(Hunch)
}
