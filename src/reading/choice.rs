//! Reads a choice as models type it.
//!
//! A choice is taken only where it stands as the answer: alone, first and set off from its reason,
//! after a verb of choosing, or in a field. A name that is merely mentioned is refused.

use super::answer::Answer;
use super::clause::{Clause, Meaning, clauses};
use super::decoration::words;
use super::fields::{Form, Part, is_among, parts};
use super::vocabulary::{Verb, Word};
use crate::game::{ABSTAIN, Ask, Move, Question, Refusal, Seat, Seats};
use crate::text;

/// Names that say nothing of what a field holds, or that only wrap other fields.
const EMPTY_NAMES: &str = "|name|id|seat|number|player|type|result|arguments|args|parameters|params|response|output|function";
/// Fields that name the target only when no other field does, since they may name the sender.
const LAST_RESORT: &str = "player|name|seat|result";
/// Fields that give no verdict on a player, whatever they hold.
const BOOKKEEPING: &str = "confidence|day|round|turn|phase|id|token|thought";
/// The most bytes in which a recipient is named, or a turn to speak is passed.
const LONGEST_PHRASE: usize = 64;
/// The most words in a field that is read as a verdict, and not as a reason.
const LONGEST_VERDICT: usize = 3;
/// A refusal names those who are named in this much of the text.
const EXPLAINED_BYTES: usize = 2000;

/// Reads for one seat. It holds no part of the game, so reading needs no lock.
pub struct Reader {
    names: Vec<String>,
    seat: Seat,
}

/// What a field's name has to do with the question. Only the best that a text has is read.
#[derive(Clone, Copy, PartialEq, PartialOrd, Eq, Ord)]
enum Fit {
    None,
    LastResort,
    /// Its verb can answer this question, but is another's own: `vote`, when a kill is asked for.
    Borrowed,
    Asked,
}

impl Reader {
    /// Takes the table's names in seat order.
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>, seat: Seat) -> Self {
        Self { names: names.into_iter().map(Into::into).collect(), seat }
    }

    /// The move that `typed` means as an answer to `ask`. Its legality is judged later.
    pub fn choice(&self, ask: Ask, typed: &str) -> Result<Move, Refusal> {
        if ask.question == Question::Speak {
            let is_short = typed.len() <= LONGEST_PHRASE && typed.split_whitespace().count() <= 2;
            let pass = is_short.then(|| self.answer(ask, typed)).flatten();
            return pass.ok_or(Refusal::WrongAction(Question::Speak));
        }
        let nothing = if ask.question == Question::Vote { ABSTAIN } else { "pass" };
        let options = || ask.option_names(&self.names).join(", ");
        self.answer(ask, typed).ok_or_else(|| match self.refusal(typed, Some(nothing), options()) {
            // The start of an object is seldom the field that was wrong.
            Refusal::TargetUnknown { options, .. } if typed.len() <= EXPLAINED_BYTES => {
                let is_asked = |it: &Part<'_>| self.label(it, Verb::of(ask.question)).0 > Fit::None;
                let field =
                    parts(typed).into_iter().rfind(|it| it.form == Form::Json && is_asked(it));
                let typed = text::excerpt(field.as_ref().map_or(typed, |it| &it.value));
                Refusal::TargetUnknown { typed, options }
            }
            refusal => refusal,
        })
    }

    /// The one player that `typed` names, as the recipient of a whisper.
    pub fn recipient(&self, typed: &str) -> Result<Seat, Refusal> {
        let mut words = if typed.len() > LONGEST_PHRASE { Vec::new() } else { self.words(typed) };
        words.retain(|it| !matches!(it, Word::Link | Word::Toward | Word::Aside | Word::Break(_)));
        words.dedup();
        let others = Seats::first(self.names.len()).without(self.seat);
        match words[..] {
            [Word::Seat(recipient)] => Ok(recipient),
            _ => Err(self.refusal(typed, None, others.names(&self.names).join(", "))),
        }
    }

    fn words(&self, text: &str) -> Vec<Word> {
        words(text, &self.names, self.seat)
    }

    /// Returns `None` if the text gives no answer, or several that disagree.
    fn answer(&self, ask: Ask, typed: &str) -> Option<Move> {
        let (asked, parts) = (Verb::of(ask.question), parts(typed));
        let clauses = |words: Vec<Word>| -> Vec<Clause> { clauses(&words, asked) };
        let labels = Vec::from_iter(parts.iter().map(|part| self.label(part, asked)));
        // A field that holds a verb alone leaves the target to another.
        let names_target = |part: &Part<'_>| !is_among("action|type", part.name);
        let fits = parts.iter().zip(&labels).filter(|(part, _)| names_target(part));
        let best = fits.map(|(_, (fit, _))| *fit).max().unwrap_or(Fit::None);
        let (mut answer, mut prose) = (Answer::default(), String::new());
        let (mut has_verb, mut may_clear) = (false, false);
        for (part, (fit, mut label)) in parts.iter().zip(labels) {
            let is_read = fit > Fit::None && fit >= best;
            if part.form != Form::Json {
                let is_outranked = fit == Fit::Borrowed && !is_read;
                prose.push_str(if is_outranked { "" } else { &typed[part.span.clone()] });
                continue;
            }
            prose.push('\n');
            if !is_read && fit == Fit::None && asked.condemns() {
                may_clear |= self.may_clear(part, label);
            } else if is_read && !part.is_blank() {
                match part.value.trim() {
                    "true" => {}
                    "false" => label.insert(0, Word::Not),
                    value => label.extend(self.words(&format!(": {value}"))),
                }
                has_verb |=
                    label.iter().any(|it| matches!(it, Word::Verb(it) if *it != Verb::Choose));
                let field = clauses(label);
                // A field that is not understood may say the opposite of the others.
                let is_understood = |it: &Clause| it.meaning != Meaning::Prose;
                field.iter().any(is_understood).then_some(())?;
                answer.read(&field, ask)?;
            }
        }
        answer.read(&clauses(self.words(&prose)), ask)?;
        // With no verb such as `vote`, an object may only describe a player.
        answer.into_move(ask).filter(|it| has_verb || !may_clear || it.target().is_none())
    }

    /// Whether a field that is no part of the choice may speak well of whoever is named beside it.
    /// A short one may unless it is understood not to, as `"is_wolf": true` is.
    fn may_clear(&self, part: &Part<'_>, mut words: Vec<Word>) -> bool {
        let value = self.words(&part.value);
        let is_short = value.len() <= LONGEST_VERDICT;
        let is_figure = part.value.trim().parse::<f64>().is_ok();
        words.extend(value);
        let has = |word| words.contains(&word);
        let blames = has(Word::Blame) && !has(Word::Not) && !is_figure;
        let is_harmless = part.is_blank()
            || part.is_speech()
            || is_among(BOOKKEEPING, part.name)
            || (!is_figure && words.iter().any(|it| it.seat().is_some()));
        !is_harmless && !blames && (is_short || has(Word::Praise) || has(Word::Virtue))
    }

    /// Reads the name of a field, with those of the objects around it, as words of choosing.
    fn label(&self, part: &Part<'_>, asked: Verb) -> (Fit, Vec<Word>) {
        let mut name = String::new();
        for c in part.parents.iter().chain([&part.name]).flat_map(|it| it.chars().chain([' '])) {
            // `targetPlayer` is two words.
            if c.is_uppercase() && name.ends_with(char::is_lowercase) {
                name.push(' ');
            }
            name.push(c);
        }
        let telling = name.split([' ', '_', '-']).filter(|word| !is_among(EMPTY_NAMES, word));
        let label = self.words(&Vec::from_iter(telling).join(" "));
        let fit = |word: &Word| match *word {
            Word::Verb(verb) if !verb.fits(asked) => Some(Fit::None),
            Word::Verb(verb @ (Verb::Vote | Verb::Kill)) if verb != asked => Some(Fit::Borrowed),
            Word::Verb(_) | Word::Abstain | Word::Antidote => Some(Fit::Asked),
            Word::Aside | Word::Link | Word::For | Word::Subject => None,
            _ => Some(Fit::None),
        };
        match label.iter().filter_map(fit).min() {
            Some(fit) => (fit, label),
            None if part.name == "type" => (Fit::Asked, vec![Word::Verb(Verb::Choose)]),
            None if is_among(LAST_RESORT, part.name) => {
                (Fit::LastResort, vec![Word::Verb(Verb::Choose)])
            }
            None => (Fit::None, label),
        }
    }

    /// Says why `typed` makes no move, and offers the `options` again. `nothing` is the name of the
    /// option that chooses nobody, if there is one.
    fn refusal(&self, typed: &str, nothing: Option<&str>, options: String) -> Refusal {
        let words = self.words(&typed[..typed.floor_char_boundary(EXPLAINED_BYTES)]);
        let seats = Seats::from_iter(words.iter().filter_map(|word| word.seat()));
        let mut names = seats.names(&self.names);
        names.extend(nothing.filter(|_| words.contains(&Word::Abstain)));
        match names.len() {
            0 => Refusal::TargetUnknown { typed: text::excerpt(typed), options },
            1 => Refusal::ChoiceUnclear { typed: text::excerpt(typed), options },
            _ => Refusal::TargetAmbiguous { names: text::listed(names), options },
        }
    }
}
