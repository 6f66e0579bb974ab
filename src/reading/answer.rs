//! Decides which clauses of a text stand as its answer, and whether they agree.

use super::clause::{Clause, Meaning, Pick, Target};
use super::vocabulary::{Break, Verb, Word};
use crate::game::{Ask, Power, Question, Seat};

/// Collects the parts of one choice.
#[derive(Default)]
pub struct Answer {
    pub pick: Pick,
    /// The witch has turned a potion down.
    pub declines_potion: bool,
}

impl Answer {
    /// Adds what a text answers. It returns `None` if the text is in two minds, or disagrees with
    /// what was added before.
    pub fn read(&mut self, clauses: &[Clause], ask: Ask) -> Option<()> {
        let victim = ask.victim;
        let mut first = None;
        for (at, clause) in clauses.iter().enumerate() {
            let place = Place { clauses, at };
            match clause.meaning {
                Meaning::Stated(pick) if place.is_asserted() => self.add(pick)?,
                Meaning::Bare(_) if ask.question == Question::Vote && place.is_praised() => {
                    continue;
                }
                Meaning::Bare(pick)
                    if place.is_asserted() && place.is_set_off() && !place.is_heading() =>
                {
                    self.add(pick)?;
                }
                Meaning::Rejected(Pick { potion: Some(potion), target }) if place.is_asserted() => {
                    let is_victim = potion == Power::Save && target == victim.map(Target::Seat);
                    self.declines_potion |=
                        (target.is_none() || is_victim) && !may_use_other(clauses, potion, victim);
                }
                Meaning::WrongVerb if clause.starts_sentence => return None,
                _ => continue,
            }
            first.get_or_insert(at);
        }
        let Some(first) = first else { return Some(()) };
        let is_wish = clauses[first].has(Word::Wish);
        let saved = victim.filter(|_| self.pick.potion == Some(Power::Save)).map(Target::Seat);
        let pick = Pick { target: self.pick.target.or(saved), ..self.pick };
        let is_doubted = (0..clauses.len()).any(|at| {
            let place = Place { clauses, at };
            place.contradicts(pick) || (at > first && place.takes_back(pick, is_wish))
        });
        (!is_doubted).then_some(())
    }

    fn add(&mut self, pick: Pick) -> Option<()> {
        (!differ(self.pick.potion, pick.potion) && !differ(self.pick.target, pick.target))
            .then_some(())?;
        self.pick.potion = self.pick.potion.or(pick.potion);
        self.pick.target = self.pick.target.or(pick.target);
        Some(())
    }
}

fn differ<T: PartialEq>(one: Option<T>, other: Option<T>) -> bool {
    one.zip(other).is_some_and(|(one, other)| one != other)
}

/// Whether a witch who turns down `potion` may be asking for the other one in words that are not
/// understood.
fn may_use_other(clauses: &[Clause], potion: Power, victim: Option<Seat>) -> bool {
    let unread = clauses.iter().filter(|clause| !matches!(clause.meaning, Meaning::Rejected(_)));
    unread.flat_map(|clause| &clause.words).any(|word| match *word {
        Word::Seat(seat) => potion == Power::Poison || Some(seat) != victim,
        Word::Verb(Verb::Poison) => potion == Power::Save,
        Word::Verb(Verb::Save) | Word::Antidote => potion == Power::Poison,
        _ => false,
    })
}

/// One clause among its neighbours.
struct Place<'a> {
    clauses: &'a [Clause],
    at: usize,
}

impl Place<'_> {
    fn clause(&self) -> &Clause {
        &self.clauses[self.at]
    }

    /// The clauses before it in its sentence.
    fn before(&self) -> &[Clause] {
        let start = self.clauses[..=self.at].iter().rposition(|clause| clause.starts_sentence);
        &self.clauses[start.unwrap_or(0)..self.at]
    }

    /// The clauses after it in its sentence.
    fn after(&self) -> &[Clause] {
        let rest = &self.clauses[self.at + 1..];
        &rest[..rest.iter().take_while(|clause| !clause.starts_sentence).count()]
    }

    /// Whether the player says it now and for itself: it is not asked, quoted, made to depend on
    /// something, or the subject of a longer sentence.
    fn is_asserted(&self) -> bool {
        let (clause, after) = (self.clause(), self.after());
        let is_asked = after.last().unwrap_or(clause).closer == Break::QuestionMark;
        let is_subject = after.iter().skip(1).any(|later| {
            later.opener <= Break::Dash
                && matches!(later.words[0], Word::Auxiliary | Word::Predicate)
        });
        let is_qualified = after.first().is_some_and(|next| {
            next.first_word() == Some(Word::Condition)
                || [next.words.first(), next.words.last()].contains(&Some(&Word::Said))
                || (next.opener == Break::Unmarked && !matches!(next.meaning, Meaning::Rejected(_)))
        });
        let is_given_up = clause.has(Word::Wish) && after.iter().any(|it| it.opener == Break::But);
        // `Vote Cora and we lose` is a warning.
        let is_warning = !clause.has(Word::Subject)
            && after.first().is_some_and(|next| {
                next.opener == Break::And
                    && next.meaning == Meaning::Prose
                    && (next.has(Word::Subject) || next.has(Word::Address))
            });
        !(is_asked || is_subject || is_qualified || is_given_up || is_warning)
            && self.is_free_of_what_precedes()
    }

    fn is_free_of_what_precedes(&self) -> bool {
        let (clause, before) = (self.clause(), self.before());
        let Some(previous) = before.last() else { return clause.opener != Break::Or };
        let has_subject = clause.has(Word::Subject);
        // In `I will never, ever, vote Cora` the negation is still waiting for its verb.
        let is_left_open = |earlier: &Clause| {
            earlier.has(Word::Not) && earlier.meaning == Meaning::Rejected(Pick::default())
        };
        let is_governed = before.iter().any(|earlier| earlier.has(Word::Condition))
            || previous.words.last() == Some(&Word::Said)
            || (previous.has(Word::Said) && clause.opener == Break::Colon)
            || (!has_subject && before.iter().any(|it| is_left_open(it) && it.words.len() > 1));
        let follows_prose = previous.meaning == Meaning::Prose
            || previous.has(Word::Because)
            || previous.has(Word::Given)
            || previous.has(Word::Purpose);
        match clause.opener {
            Break::So => true,
            Break::Or => false,
            // The verb may share the subject or the negation of the clause before.
            Break::And | Break::Unmarked if follows_prose => has_subject && !is_governed,
            // A label that is not understood may say anything of what follows it.
            Break::Colon | Break::Line if follows_prose && !has_subject => false,
            _ => !is_governed,
        }
    }

    /// Whether a name with no verb stands as the answer: first and set off from what follows, or
    /// last, as a conclusion.
    fn is_set_off(&self) -> bool {
        let (clause, after) = (self.clause(), self.after());
        let is_opening = |earlier: &Clause| {
            earlier.closer != Break::QuestionMark && earlier.first_word().is_none()
        };
        if !self.clauses[..self.at].iter().all(is_opening) {
            let is_last = self.at + 1 == self.clauses.len();
            return is_last && (clause.starts_paragraph || clause.opener == Break::So);
        }
        let runs_on = after.first().is_some_and(|next| {
            let starts_list = next.opener == Break::Comma
                && matches!(next.words[0], Word::Seat(_))
                && !clause.has(next.words[0]);
            let is_called =
                next.opener <= Break::Colon && after.iter().any(|it| it.has(Word::Address));
            starts_list || is_called || matches!(next.opener, Break::And | Break::So)
        });
        clause.opener != Break::But
            && !runs_on
            && !after.iter().any(|later| later.opener == Break::ClosingBracket)
    }

    /// Whether this clause is a name, and the next speaks well of it: `Cora, innocent`.
    fn is_praised(&self) -> bool {
        let names_seat =
            |clause: &Clause| clause.words.iter().any(|it| matches!(it, Word::Seat(_)));
        let praises =
            |next: &Clause| next.has(Word::Praise) && !next.has(Word::Not) && !names_seat(next);
        names_seat(self.clause()) && self.clauses.get(self.at + 1).is_some_and(praises)
    }

    /// Whether a name with no verb only heads a remark, in a text that states its choice in another
    /// sentence: `Hugo: cleared by the seer. I vote for Cora.`
    fn is_heading(&self) -> bool {
        let (clause, after) = (self.clause(), self.after());
        let is_stated = |clauses: &[Clause]| {
            clauses
                .iter()
                .any(|it| matches!(it.meaning, Meaning::Stated(Pick { target: Some(_), .. })))
        };
        let is_stated_later = is_stated(&self.clauses[self.at + 1 + after.len()..]);
        let is_stated_earlier = is_stated(&self.clauses[..self.at - self.before().len()]);
        match after.first().filter(|next| next.meaning == Meaning::Prose) {
            Some(next) if clause.closer == Break::Comma => {
                is_stated_later && next.has(Word::Subject)
            }
            Some(_) if clause.closer == Break::Colon => is_stated_later || is_stated_earlier,
            Some(_) if clause.closer == Break::Dash => {
                self.at > 0 && (is_stated_later || is_stated_earlier)
            }
            _ => clause.closer == Break::QuestionMark && is_stated_later,
        }
    }

    /// Whether this clause offers another answer than `pick`, or rejects it by name.
    fn contradicts(&self, pick: Pick) -> bool {
        let (clause, next) = (self.clause(), self.after().first());
        match clause.meaning {
            Meaning::Bare(other) if differ(other.target, pick.target) => {
                let follows_answer = !self.before().is_empty()
                    && self.before().iter().all(|it| it.meaning != Meaning::Prose)
                    && self.before().iter().any(|it| it.meaning != Meaning::Filler);
                let is_subject = next.is_some_and(|next| {
                    matches!(next.opener, Break::And | Break::Unmarked)
                        && next.meaning == Meaning::Prose
                });
                let is_listed =
                    next.is_some_and(|it| matches!(it.opener, Break::Comma | Break::And));
                let is_offered = clause.starts_sentence && !is_listed;
                !is_subject
                    && !self.is_heading()
                    && (follows_answer || is_offered || clause.opener == Break::But)
            }
            Meaning::Rejected(other) => {
                let is_cut_short = next.is_some_and(|next| next.opener == Break::Unmarked);
                other.target.is_some()
                    && other.target == pick.target
                    && !differ(other.potion, pick.potion)
                    && !is_cut_short
            }
            _ => false,
        }
    }

    /// Whether this clause, which comes after the answer, withdraws it.
    fn takes_back(&self, pick: Pick, is_wish: bool) -> bool {
        let clause = self.clause();
        let names_another = clause.words.iter().any(|&word| match word {
            Word::Seat(seat) => pick.target != Some(Target::Seat(seat)),
            Word::Abstain => pick.target != Some(Target::Nobody),
            _ => false,
        });
        let is_small = |word: &&Word| {
            matches!(word, Word::Aside | Word::Subject | Word::Link | Word::Wish | Word::Not)
        };
        let reconsiders =
            clause.words.iter().find(|it| !is_small(it)) == Some(&Word::SecondThought);
        let follows_answer = self.clauses[self.at - 1].meaning != Meaning::Prose;
        // `Cora, or Hugo`, and `Cora, maybe Hugo`.
        let is_alternative = clause.opener == Break::Or
            || matches!(
                clause.words[..],
                [Word::Other | Word::Link, Word::Seat(_) | Word::Abstain]
            );
        match clause.meaning {
            _ if clause.has(Word::Retraction) => true,
            Meaning::Rejected(Pick { potion: None, target: None }) => {
                pick.target != Some(Target::Nobody) || clause.words.len() == 1
            }
            Meaning::Rejected(Pick { potion, target: None }) => potion == pick.potion,
            _ if reconsiders => clause.meaning != Meaning::Prose || names_another,
            _ if clause.opener == Break::But => is_wish,
            _ => follows_answer && names_another && is_alternative,
        }
    }
}
