//! Hears the common forms of Chinese table talk, a clause at a time. A rule reports nothing
//! when it is unsure.

mod terms;

use crate::game::{Heard, Remark, Role, Seat, Seats};
use std::ops::Range;
use terms::{Term, Term::*};

pub fn is_hanzi(c: char) -> bool {
    ('\u{4e00}'..='\u{9fff}').contains(&c)
}

pub fn hear(text: &str, names: &[(Range<usize>, Seat)], speaker: Seat) -> Vec<Heard> {
    let (terms, none) = (terms::read(text, names, speaker), Seats::NONE);
    let mut reader =
        Reader { speaker, remarks: Vec::new(), topic: none, awaited: none, just_claimed: false };
    for sentence in terms.split_inclusive(|term| matches!(term, FullStop | QuestionMark)) {
        reader.read_sentence(sentence);
    }
    // A report stands for the opinion that it implies.
    let reported = reader.reported();
    let is_implied = |it: &Remark| matches!(*it, Remark::Accuses(seat) | Remark::Defends(seat) if reported.contains(seat));
    let remarks = reader.remarks.into_iter().filter(|it| !is_implied(it));
    remarks.map(|remark| Heard { remark, is_sure: true }).collect()
}

struct Reader {
    speaker: Seat,
    remarks: Vec<Remark>,
    /// Who was named last.
    topic: Seats,
    /// The players who were said to be checked, and whose result has not been given yet.
    awaited: Seats,
    /// Whether the previous clause claimed seer, which makes a bare verdict a check result.
    just_claimed: bool,
}

impl Reader {
    fn about(&mut self, seats: Seats, remark: impl Fn(Seat) -> Remark) {
        self.remarks.extend(seats.without(self.speaker).iter().map(remark));
    }

    fn reported(&self) -> Seats {
        let reports = self.remarks.iter().filter(|it| matches!(it, Remark::Reports { .. }));
        reports.filter_map(|report| report.target()).collect()
    }

    fn read_sentence(&mut self, sentence: &[Term]) {
        let (mut is_supposed, mut is_relayed) = (false, false);
        for part in sentence.split_inclusive(|term| matches!(term, Comma | But)) {
            let mut clause = self.resolve(part);
            is_supposed |= clause.contains(&If);
            is_relayed &= clause.first() != Some(&I);
            let is_question = part.ends_with(&[QuestionMark]);
            if is_question || clause.contains(&Explain) {
                self.question(part, &clause);
            }
            let hearsay = (0..clause.len()).find(|&at| opens_hearsay(&clause, at));
            clause.truncate(hearsay.unwrap_or(clause.len()));
            if !is_supposed && !is_question {
                self.read_clause(&clause, is_relayed);
            }
            is_relayed |= hearsay.is_some();
            if part.ends_with(&[But]) {
                (is_supposed, is_relayed) = (false, false);
            }
        }
    }

    /// Returns the clause without its closing mark, and with its pronouns replaced by players.
    fn resolve(&mut self, part: &[Term]) -> Vec<Term> {
        let terms =
            part.iter().filter(|term| !matches!(term, Comma | But | FullStop | QuestionMark));
        let clause: Vec<_> =
            terms.map(|&term| if term == Them { Player(self.topic) } else { term }).collect();
        self.topic = named(&clause).unwrap_or(self.topic);
        clause
    }

    fn question(&mut self, part: &[Term], clause: &[Term]) {
        if let [Player(seats), ..] | [Will, Player(seats), ..] = *clause
            && (part.contains(&Them) || matches!(clause, [Will, ..] | [_, Will | Explain, ..]))
        {
            self.about(seats, Remark::Asks);
        }
    }

    /// Hears the remarks in one clause. Within reported speech, only a judgement of a player's
    /// behaviour counts as the speaker's own.
    fn read_clause(&mut self, clause: &[Term], is_relayed: bool) {
        let was_seer = self.claims(Role::Seer);
        for (at, &cue) in clause.iter().enumerate() {
            let (before, after) = (&clause[..at], &clause[at + 1..]);
            match cue {
                Shady | Honest => self.quality(before, cue == Shady),
                _ if is_relayed => {}
                RoleName(role) if is_claim(before, role, after) => {
                    self.remarks.push(Remark::Claims(role))
                }
                RoleName(_) | Good => self.identity(before, cue, after),
                Checked => self.check(before, after),
                Verdict(is_wolf) => self.verdict(before, is_wolf, after),
                Saved | Poisoned | SavedPlayer => self.potion(before, cue, after),
                Kill => self.kill(before, after),
                Vote | Out => self.vote(before, cue, after),
                Suspect | Trust => self.attitude(before, cue == Suspect, after),
                _ => {}
            }
        }
        self.just_claimed = !was_seer && self.claims(Role::Seer);
    }

    fn claims(&self, role: Role) -> bool {
        self.remarks.contains(&Remark::Claims(role))
    }

    fn add_opinion(&mut self, seats: Seats, is_bad: bool) {
        self.about(seats, if is_bad { Remark::Accuses } else { Remark::Defends });
    }

    fn report(&mut self, seats: Seats, is_wolf: bool) {
        let fresh = seats.except(self.reported());
        if !fresh.is_empty() {
            let is_seer = !self.claims(Role::Medium);
            self.remarks.extend(is_seer.then_some(Remark::Claims(Role::Seer)));
            self.about(fresh, |target| Remark::Reports { target, is_wolf });
        }
        self.awaited = Seats::NONE;
    }

    /// Hears a judgement of a player's behaviour: `3号很可疑`.
    fn quality(&mut self, before: &[Term], is_bad: bool) {
        let is_about_topic = before.iter().all(|term| matches!(term, Not | Maybe | Is));
        if let Some(seats) = named(before).or(is_about_topic.then_some(self.topic)) {
            self.add_opinion(seats, is_bad != is_negated(before));
        }
    }

    /// Hears a statement of a player's role or side: `3号是狼人`, `狼人是3号`, or `是好人` after a check.
    fn identity(&mut self, before: &[Term], cue: Term, after: &[Term]) {
        let is_bad = (cue == RoleName(Role::Werewolf)) != is_negated(before);
        let linked = before.iter().rposition(|term| !matches!(term, Is | Not | Maybe | Of));
        let (head, links) = before.split_at(linked.map_or(0, |at| at + 1));
        let is_stated = links.iter().any(|term| matches!(term, Is | Maybe));
        let seats = match (head, after) {
            (_, [Is | Maybe, Player(seats)]) => return self.add_opinion(*seats, is_bad),
            (_, [Of, _, ..]) => return,
            ([.., Player(seats)], _) if is_stated || (links.is_empty() && after.is_empty()) => {
                *seats
            }
            ([] | [Checked], []) if !self.awaited.is_empty() => self.awaited,
            ([], []) if is_stated => self.topic,
            _ => return,
        };
        let could_be_seen = cue == RoleName(Role::Werewolf)
            || (matches!(cue, Good | RoleName(Role::Villager)) && !is_negated(before));
        let is_sure = !before.iter().any(|term| matches!(term, Maybe | Think | Trust | Suspect));
        let is_rival =
            self.remarks.contains(&Remark::Accuses(seats.iter().next().unwrap_or(self.speaker)));
        let is_checked = !seats.among(self.awaited).is_empty() || (self.just_claimed && !is_rival);
        if could_be_seen && is_sure && is_checked {
            self.report(seats, is_bad);
        } else {
            self.add_opinion(seats, is_bad);
        }
    }

    /// Records whom the speaker says they checked: `我昨晚查验了3号`, `3号是我验的`.
    fn check(&mut self, before: &[Term], after: &[Term]) {
        let seats = match (before, after.iter().find(|term| !matches!(term, Of | Is))) {
            (_, Some(&Player(seats))) if is_own_action(before) => seats,
            ([Player(seats), Is, I] | [Player(seats), I], _) => *seats,
            _ => return,
        };
        self.awaited = seats;
        if before.contains(&I) && !self.claims(Role::Medium) {
            self.remarks.push(Remark::Claims(Role::Seer));
        }
    }

    /// Hears a check result given in one word: `3号是我的查杀`, `我给3号发金水`. From anyone but a seer,
    /// `3号是金水` is only an opinion.
    fn verdict(&mut self, before: &[Term], is_wolf: bool, after: &[Term]) {
        let is_seer = self.claims(Role::Seer);
        let object = after.iter().find(|term| !matches!(term, Is | Give));
        match (before, object) {
            ([Player(seats), Is, I, ..] | [I, Give, Player(seats), ..], _)
                if !before.contains(&Not) && !matches!(before, [.., Player(_), Of]) =>
            {
                self.report(*seats, is_wolf);
            }
            ([I] | [I, Of | Says | Give], Some(&Player(seats))) => self.report(seats, is_wolf),
            ([] | [Says | Give], Some(&Player(seats))) if is_seer => self.report(seats, is_wolf),
            (
                [.., Checked, Player(_)] | [.., Checked, Player(_), Is] | [] | [Is] | [Is, I, Of],
                None,
            ) => {
                self.report(self.awaited, is_wolf);
            }
            (
                [Player(seats)]
                | [Player(seats), Is]
                | [Give, Player(seats)]
                | [Give, Player(seats), Give],
                None,
            ) if is_seer || *seats == self.awaited => {
                self.report(*seats, is_wolf);
            }
            ([Player(seats), Is | By], None) => self.add_opinion(*seats, is_wolf),
            _ => {}
        }
    }

    /// Hears the speaker report a potion: `我救了3号`, `毒了5号`, `3号是我的银水`.
    fn potion(&mut self, before: &[Term], cue: Term, after: &[Term]) {
        let is_own = is_own_action(before) && (before.contains(&I) || self.claims(Role::Witch));
        let seats = match (before, after.iter().find(|term| !matches!(term, Of | Is))) {
            ([Player(seats), Is, I] | [Player(seats), Is, I, Of], _) => *seats,
            ([Player(seats), Is], None) if cue == SavedPlayer && self.claims(Role::Witch) => *seats,
            (_, Some(&Player(seats))) if is_own => seats,
            (_, Some(Myself)) if is_own => Seats::only(self.speaker),
            _ => return,
        };
        if let Some(seat) = seats.iter().next() {
            let is_witch = !self.claims(Role::Doctor);
            self.remarks.extend(is_witch.then_some(Remark::Claims(Role::Witch)));
            self.remarks.push(if cue == Poisoned {
                Remark::Poisoned(seat)
            } else {
                Remark::Saved(seat)
            });
        }
    }

    /// Hears a vote plan: `我投3号`, `把票投给3号`, `3号必须出局`. Arguing against a vote is a defence.
    fn vote(&mut self, before: &[Term], cue: Term, after: &[Term]) {
        let seats = match (before, cue, after) {
            ([.., Player(seats), Will] | [.., Will, Player(seats)], Out, _) => *seats,
            (_, Vote, [Player(_), Of, ..] | [Give, Player(_), Of, ..]) => return,
            (_, Vote, [Player(seats), ..] | [Give, Player(seats), ..]) if is_own(before) => *seats,
            ([.., Will, Player(seats)] | [Player(seats)] | [We, Player(seats)], Vote, [Out]) => {
                *seats
            }
            _ => return,
        };
        if !before.contains(&Past) {
            self.about(seats, if is_negated(before) { Remark::Defends } else { Remark::Votes });
        }
    }

    /// Hears a victim proposed: `今晚刀3号`.
    fn kill(&mut self, before: &[Term], after: &[Term]) {
        if let [Player(seats), ..] = *after
            && is_own(before)
            && !before.iter().any(|term| matches!(term, Not | Past))
        {
            self.about(seats, Remark::Kills);
        }
    }

    /// Hears trust or suspicion: `我怀疑3号`. It skips `我相信3号是狼`, where the words after the name give
    /// the verdict.
    fn attitude(&mut self, before: &[Term], is_bad: bool, after: &[Term]) {
        if let [Player(seats), rest @ ..] | [Of, Is, Player(seats), rest @ ..] = after
            && is_own(before)
            && !matches!(rest, [Is | Not | Maybe, ..])
        {
            self.add_opinion(*seats, is_bad != is_negated(before));
        }
    }
}

/// Whether the speaker claims the role: `我是预言家`, `我跳女巫` and `作为村民` do, but `我是预言家的金水` does not.
fn is_claim(before: &[Term], role: Role, after: &[Term]) -> bool {
    let is_own = match before {
        [.., Player(_), I, Is] | [.., Not | Think | Trust | Suspect, I, Is] => false,
        [.., I, Is | Says | As] | [.., I, Of, Is] | [As] => true,
        [I] => after.is_empty(),
        _ => false,
    };
    let is_named = before.is_empty() && after == [Is, I];
    (is_own || is_named) && role != Role::Werewolf && !matches!(after, [Of | Give, ..])
}

fn opens_hearsay(clause: &[Term], at: usize) -> bool {
    let before = &clause[..at];
    match clause[at] {
        Whether => true,
        Says | Think => !is_own(before) || matches!(before, [.., Player(_)]),
        Checked | Give => matches!(before, [Player(_) | RoleName(_)]),
        _ => false,
    }
}

/// Whether the clause is about the speaker or the table, or has no subject.
fn is_own(before: &[Term]) -> bool {
    let is_subject = |term: &&Term| matches!(term, I | We | As | Player(_) | Someone | RoleName(_));
    matches!(before.iter().find(is_subject), None | Some(I | We | As))
}

/// Whether the verb after `before` is something that the speaker has done.
fn is_own_action(before: &[Term]) -> bool {
    is_own(before)
        && !before
            .iter()
            .any(|term| matches!(term, Not | Will | By | We | Think | Trust | Player(_)))
}

fn is_negated(terms: &[Term]) -> bool {
    terms.iter().filter(|&&term| term == Not).count() % 2 == 1
}

fn named(terms: &[Term]) -> Option<Seats> {
    terms.iter().find_map(|term| if let Player(seats) = *term { Some(seats) } else { None })
}
