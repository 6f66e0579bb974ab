//! Finds where the speaker says that somebody is or is not a wolf, and how firmly.

use crate::game::{Role, Seats};
use crate::house::listen::clauses::{Clause, Mood, is_negated};
use crate::house::listen::word_class::{Word, Word::*};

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

pub fn find(clauses: &[Clause]) -> Vec<Verdict> {
    let mut verdicts = Vec::new();
    for (at, clause) in clauses.iter().enumerate() {
        if clause.mood != Mood::Asserted || clause.is_recap {
            continue;
        }
        let mut start = 0;
        for (before, cue, after) in clause.cues() {
            let Some(means_wolf) = side(before, cue, after) else { continue };
            let phrase = Phrase::new(&before[start..], cue, after);
            verdicts.extend(phrase.read(clauses, at, means_wolf));
            start = before.len() + 1;
        }
        verdicts.extend(read_ellipsis(clauses, at, verdicts.last()));
    }
    verdicts
}

/// Returns whether `cue` means "wolf", or `None` if it is not something that a check could show.
fn side(before: &[Word], cue: Word, after: &[Word]) -> Option<bool> {
    let is_shown = || {
        matches!(before, [.., CameBack | Shows] | [.., CameBack, As] | [.., Vision, Is | Was])
            || matches!((before, after), ([.., Has], [To, Player(_), ..] | [Vision, ..]))
    };
    let means_wolf = match cue {
        RoleName(Role::Werewolf) | Fangs => true,
        RoleName(Role::Villager) | Clear => false,
        // `Came back guilty`, `I checked Cora, and she is fine`.
        Shady if is_shown() => true,
        Honest if is_shown() || (after.is_empty() && !before.is_empty()) => false,
        _ => return None,
    };
    // The word may be a subject, or describe a noun: `the wolves are quiet`, `a good plan`.
    let runs_on = match after {
        [] | [Is | Was, Player(_)] | [CameBack] | [CameBack, To | Me, ..] => false,
        [I, Saw, ..] | [I, Has, Saw, ..] | [Was | Is, It] => false,
        [We | I, ..] if before.is_empty() => true,
        [Other | Someone, ..] => !matches!(cue, RoleName(_) | Fangs),
        [next, ..] => next.is_verb() || matches!(next, Pick | Conduct | RoleName(Role::Seer)),
    };
    (!runs_on).then_some(means_wolf)
}

/// Reads a verdict that leaves its side to the one before: `Hugo is a wolf and Cora is not`.
fn read_ellipsis(clauses: &[Clause], at: usize, last: Option<&Verdict>) -> Option<Verdict> {
    let (clause, last) = (&clauses[at], last?);
    let ([.., Player(_) | Why, Is | Are | Was] | [.., Player(_) | Why, Is | Are | Was, Not]) =
        clause.words
    else {
        return None;
    };
    let model = &clauses[last.at];
    let is_finished = clause.next_link != Colon && (clause.has(Not) || clause.next_link != Comma);
    let is_next = last.at < at && clause.sentence <= model.sentence + 1;
    let has_rival_model =
        clauses[last.at..at].iter().any(|it| it.has(RoleName(Role::Seer)) && it.has(Is));
    if !is_finished || !is_next || has_rival_model || model.has(Not) == clause.has(Not) {
        return None;
    }
    let verdict =
        Phrase::new(clause.words, RoleName(Role::Werewolf), &[]).read(clauses, at, true)?;
    // `Cora is clear, and Hugo is not` may only mean that Hugo is unchecked.
    let is_sure = model.has(RoleName(Role::Werewolf));
    let footing = if is_sure { verdict.footing } else { Footing::Loose };
    Some(Verdict { is_wolf: !last.is_wolf, footing, ..verdict })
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

/// The words of one verdict. In `I know that Hugo is not a wolf now`, the frame is `I know that`,
/// the player `Hugo`, the links `is not`, and the side `wolf`.
struct Phrase<'a> {
    /// The frame, the player and the links together.
    lead: &'a [Word],
    frame: &'a [Word],
    player: Option<Seats>,
    links: &'a [Word],
    side: Word,
    after: &'a [Word],
}

impl<'a> Phrase<'a> {
    fn new(lead: &'a [Word], side: Word, after: &'a [Word]) -> Self {
        let (frame, player, links) = match lead.iter().rposition(|word| word.player().is_some()) {
            Some(at) => (&lead[..at], lead[at].player(), &lead[at + 1..]),
            None => (&[][..], None, lead),
        };
        Self { lead, frame, player, links, side, after }
    }

    fn read(&self, clauses: &[Clause], at: usize, means_wolf: bool) -> Option<Verdict> {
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

    fn is_hedged(&self) -> bool {
        let is_hedge = |word: &Word| matches!(word, Maybe | Would | Suspect | Yesterday | Hunch);
        let is_given_up = (self.lead.contains(&Think) && self.lead.contains(&Was))
            || matches!(self.frame, [I, Was, Other, ..]);
        let is_dated = self.lead.iter().any(|word| matches!(word, Vision | Saw | Checked | Says));
        self.lead
            .iter()
            .any(|word| is_hedge(word) && !(is_dated && matches!(word, Yesterday | Suspect)))
            || is_given_up
            || self.frame.contains(&Not)
    }

    /// Whether the side is not said of the player: `whoever defends Hugo is a wolf`, `Hugo voted for
    /// a wolf`, `I am a villager`.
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
            // `Hugo, who has been so quiet, is a wolf`.
            // `Of Hugo they said: wolf`.
            (Some([.., Player(seats), Shows | CameBack]), [], _) => Subject::Named(*seats),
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
        let is_argued =
            clause.link == So || self.lead.iter().any(|word| matches!(word, Makes | Will));
        Some(match self.is_loose(subject) {
            true if is_believed || is_argued => return None,
            true => Footing::Loose,
            false if is_believed => Footing::Opinion,
            false if self.is_finding() => Footing::Finding,
            false if is_argued || is_appeal || is_softened(clauses, at) => Footing::Opinion,
            false if matches!(self.links, [] | [Not] | [It, Was] | [Other] | [Night]) => {
                Footing::Fragment
            }
            false => Footing::Fact,
        })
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
