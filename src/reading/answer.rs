//! Decides which clauses of a text stand as its answer, and whether they agree.

use super::clause::{Clause, Meaning, Pick, Target};
use super::leading_name::may_only_open;
use super::vocabulary::{Break, Verb, Word};
use crate::game::{Ask, Move, Power, Question, Seat};

/// How many clauses of a sentence, on each side, can change the meaning of one.
const REACH: usize = 16;

/// Collects the parts of one choice.
#[derive(Default)]
pub struct Answer {
    pick: Pick,
    /// The witch has turned a potion down.
    declines_potion: bool,
}

impl Answer {
    /// Adds what a text answers. It returns `None` if the text is in two minds, or disagrees with
    /// what was added before.
    pub fn read(&mut self, clauses: &[Clause], ask: Ask) -> Option<()> {
        let victim = ask.victim;
        let is_stated =
            |it: &Clause| matches!(it.meaning, Meaning::Stated(Pick { target: Some(_), .. }));
        let has_stated = clauses.iter().any(is_stated);
        let opening = clauses.iter().take_while(|it| it.is_opening()).count();
        let place = |at| Place { clauses, at, leads: at <= opening, has_stated };
        let (mut first, mut declined) = (None, None);
        for (at, clause) in clauses.iter().enumerate() {
            let place = place(at);
            match clause.meaning {
                Meaning::Stated(pick) if place.is_asserted() => self.add(pick)?,
                Meaning::Bare(_) if Verb::of(ask.question).condemns() && place.is_praised() => {
                    continue;
                }
                Meaning::Bare(pick)
                    if place.is_asserted() && place.is_set_off() && !place.is_heading() =>
                {
                    self.add(pick)?;
                }
                Meaning::Rejected(Pick { potion: Some(potion), target }) if place.is_asserted() => {
                    let is_victim = potion == Power::Save && target == victim.map(Target::Seat);
                    declined = declined.or((target.is_none() || is_victim).then_some(potion));
                }
                Meaning::WrongVerb if clause.starts_sentence => return None,
                _ => continue,
            }
            first.get_or_insert(at);
        }
        let Some(first) = first else { return Some(()) };
        self.declines_potion |= declined.is_some_and(|it| !may_use_other(clauses, it, victim));
        let is_wish = clauses[first].has(Word::Wish);
        let saved = victim.filter(|_| self.pick.potion == Some(Power::Save)).map(Target::Seat);
        let pick = Pick { target: self.pick.target.or(saved), ..self.pick };
        let others = ask.targets.filter(|seat| pick.target != Some(Target::Seat(seat)));
        let is_bare = !has_stated && matches!(clauses[first].meaning, Meaning::Bare(_));
        let stands_alone = is_bare && place(first).after().is_empty();
        let is_doubted = (0..clauses.len()).map(place).any(|place| {
            place.contradicts(pick, stands_alone)
                || (place.at > first && place.takes_back(pick, is_wish))
        });
        let only_opens =
            is_bare && may_only_open(&clauses[first..], others, Verb::of(ask.question));
        (!is_doubted && !only_opens).then_some(())
    }

    /// The move that the answer makes. It is `None` if a part is missing, such as which potion.
    pub fn into_move(self, ask: Ask) -> Option<Move> {
        match (self.pick.potion, self.pick.target) {
            (Some(potion), Some(Target::Seat(seat))) => Some(Move::Use(potion, seat)),
            (Some(Power::Save), None) => Some(Move::Use(Power::Save, ask.victim?)),
            (None, Some(Target::Seat(_))) if ask.question == Question::Potion => None,
            (None, Some(Target::Seat(seat))) => ask.question.aimed_at(seat),
            (None, target) if target.is_some() || self.declines_potion => {
                // The game says so itself if a voter may not abstain.
                let abstention = (ask.question == Question::Vote).then_some(Move::Vote(None));
                abstention.or_else(|| ask.options().find(|option| option.target().is_none()))
            }
            _ => None,
        }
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
    /// Only words such as `okay` come before it.
    leads: bool,
    /// The text states a target with a verb.
    has_stated: bool,
}

impl Place<'_> {
    fn clause(&self) -> &Clause {
        &self.clauses[self.at]
    }

    /// The clauses before it in its sentence.
    fn before(&self) -> &[Clause] {
        let near = self.clauses[..=self.at].iter().rev().take(REACH);
        &self.clauses[self.at - near.take_while(|it| !it.starts_sentence).count()..self.at]
    }

    /// The clauses after it in its sentence.
    fn after(&self) -> &[Clause] {
        let rest = &self.clauses[self.at + 1..];
        &rest[..rest.iter().take(REACH).take_while(|clause| !clause.starts_sentence).count()]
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
        // `Vote Cora and we lose` is a warning, and `vote Cora and Hugo, either one` a list.
        let is_extended = after.first().is_some_and(|next| {
            let is_warning =
                !clause.has(Word::Subject) && next.has_any(&[Word::Subject, Word::Address]);
            let is_list =
                next.words[0].seat().is_some() && !next.has_any(&[Word::Auxiliary, Word::Wish]);
            next.opener == Break::And && next.meaning == Meaning::Prose && (is_warning || is_list)
        });
        !(is_asked || is_subject || is_qualified || is_given_up || is_extended)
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
            || previous.has_any(&[Word::Because, Word::Given, Word::Purpose, Word::He, Word::Who]);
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
        if !self.leads {
            let starts_paragraph = clause.starts_line && clause.opener == Break::Stop;
            return self.at + 1 == self.clauses.len()
                && (starts_paragraph || clause.opener == Break::So);
        }
        let runs_on = after.first().is_some_and(|next| {
            let starts_list = next.opener == Break::Comma
                && matches!(next.words[0], Word::Seat(_))
                && !clause.has(next.words[0]);
            starts_list || matches!(next.opener, Break::And | Break::So)
        });
        clause.opener != Break::But
            && !runs_on
            && !after.iter().any(|later| later.opener == Break::ClosingBracket)
    }

    /// Whether this clause is a name, and the next speaks well of it: `Cora, innocent`. In a new
    /// sentence the praise may be for anyone, unless it is all that is said, or what `he is`.
    fn is_praised(&self) -> bool {
        use Word::*;
        let seat = self.clause().words.iter().find_map(|word| word.seat());
        let Some((seat, next)) = seat.zip(self.clauses.get(self.at + 1)) else { return false };
        let is_small = |word: &&Word| {
            matches!(
                word,
                He | Pronoun | Seat(_) | Auxiliary | Predicate | Link | Subject | Aside | Wish
            )
        };
        let said = &next.words[next.words.iter().take_while(is_small).count()..];
        let has_opening = said.len() < next.words.len();
        let is_described = matches!(next.words[0], He | Pronoun | Seat(_));
        let is_kind = match said {
            [Not, Blame] | [Not, Link, Blame] => true,
            _ if next.has_any(&[Not, Condition]) => false,
            _ if next.has(Blame) && said[0] != Praise => false,
            // `I am the seer` is not `our seer`.
            [Virtue] => next.words[0] != Subject || next.words.len() == 2,
            [Other, Virtue] if has_opening => next.words[0] != Subject,
            [Virtue, ..] | [Other, Virtue, ..] if is_described => !next.has(Concerning),
            [.., Praise] if is_described && !next.has_any(&[Concerning, Said]) => true,
            _ => {
                next.has(Praise)
                    && !(next.starts_sentence && next.has_any(&[Other, Subject, Concerning]))
            }
        };
        is_kind && next.words.iter().all(|word| word.seat().is_none_or(|named| named == seat))
    }

    /// Whether a name with no verb only heads a remark, in a text that states its choice with one:
    /// `Hugo: cleared by the seer. I vote for Cora.`
    fn is_heading(&self) -> bool {
        let remark = self.after().first().filter(|next| next.meaning == Meaning::Prose);
        self.has_stated
            && match (self.clause().closer, remark) {
                (Break::Comma, Some(remark)) => {
                    remark.has_any(&[Word::Subject, Word::Address]) || self.after().len() > 1
                }
                (Break::Dash, Some(_)) => self.at > 0,
                (Break::Colon, Some(_)) | (Break::QuestionMark, _) => true,
                _ => false,
            }
    }

    /// Whether this clause offers another answer than `pick`, or rejects it by name. Under an answer
    /// that `stands_alone`, a name with a remark offers nothing.
    fn contradicts(&self, pick: Pick, stands_alone: bool) -> bool {
        let (clause, next) = (self.clause(), self.after().first());
        match clause.meaning {
            Meaning::Bare(other) if differ(other.target, pick.target) => {
                let follows_answer = self.before().iter().all(|it| it.meaning != Meaning::Prose)
                    && self.before().iter().any(|it| it.meaning != Meaning::Filler);
                let is_subject = next.is_some_and(|next| {
                    (stands_alone || matches!(next.opener, Break::And | Break::Unmarked))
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
                [
                    Word::Other | Word::Virtue | Word::Blame | Word::Link,
                    Word::Seat(_) | Word::Abstain
                ]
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
