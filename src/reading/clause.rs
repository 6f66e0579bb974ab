//! Splits words into clauses, and reads each clause by itself.

use super::vocabulary::{Break, Verb, Word};
use crate::game::{Power, Seat, Seats};

/// A label, such as `My final vote`, has at most this many words.
const LONGEST_LABEL: usize = 12;
/// A choice has at most this many words before its reason.
const LONGEST_CHOICE: usize = 24;
/// After more words than this, `I` may belong to a clause within the opening.
const LONGEST_PREAMBLE: usize = 3;

pub struct Clause {
    /// What parts it from the clause before.
    pub opener: Break,
    /// What parts it from the clause after.
    pub closer: Break,
    pub starts_sentence: bool,
    pub starts_line: bool,
    pub words: Vec<Word>,
    pub meaning: Meaning,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    /// A name, or a word for nobody, with no verb.
    Bare(Pick),
    /// A choice with its verb.
    Stated(Pick),
    /// A negated choice. Whatever it leaves out is what was last spoken of.
    Rejected(Pick),
    /// A verb with no object, which is for another question.
    WrongVerb,
    /// Words that say nothing by themselves, such as `okay`.
    Filler,
    /// Anything else.
    Prose,
}

/// A choice, or a part of one: a witch may give her potion and its target apart.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pick {
    pub potion: Option<Power>,
    pub target: Option<Target>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Seat(Seat),
    Nobody,
}

impl Clause {
    pub fn has(&self, word: Word) -> bool {
        self.words.contains(&word)
    }

    pub fn has_any(&self, words: &[Word]) -> bool {
        self.words.iter().any(|word| words.contains(word))
    }

    pub fn names_any(&self, seats: Seats) -> bool {
        self.words.iter().any(|word| word.is_among(seats))
    }

    /// Whether it is only an opening such as `okay`.
    pub fn is_opening(&self) -> bool {
        self.closer != Break::QuestionMark && self.first_word().is_none()
    }

    /// Its first word that is not an aside.
    pub fn first_word(&self) -> Option<Word> {
        self.words.iter().copied().find(|&word| word != Word::Aside)
    }
}

/// `asked` is the verb of the question.
pub fn clauses(words: &[Word], asked: Verb) -> Vec<Clause> {
    let (mut clauses, mut rest, mut follows_name) = (Vec::<Clause>::new(), words, false);
    loop {
        let breaks = Vec::from_iter(rest.iter().map_while(|word| word.as_break()));
        rest = &rest[breaks.len()..];
        let joint = match (breaks.iter().max(), rest.first()) {
            (strongest, None) => Break::Stop.max(*strongest.unwrap_or(&Break::Stop)),
            _ if clauses.is_empty() => Break::Stop,
            (Some(&strongest), _) => strongest,
            (None, Some(Word::Subject)) => Break::Comma,
            (None, _) => Break::Unmarked,
        };
        clauses.last_mut().into_iter().for_each(|last| last.closer = joint);
        if rest.is_empty() {
            return clauses;
        }
        // In `Cora (the seer) and Hugo` it is the bracket that shows Cora's sentence going on.
        let opener = match breaks[..] {
            [Break::ClosingBracket, Break::And] => Some(&Break::ClosingBracket),
            _ => breaks.iter().rfind(|it| (Break::And..=Break::Or).contains(it)),
        };
        let follows_colon = !clauses.is_empty() && breaks.first() == Some(&Break::Colon);
        let words = take_clause(&mut rest);
        let meaning = meaning(&words, asked, follows_name);
        follows_name |= words.iter().any(|word| word.seat().is_some());
        clauses.push(Clause {
            opener: *opener.unwrap_or(&joint),
            closer: Break::Stop,
            // What follows a colon belongs to its sentence, even on the next line.
            starts_sentence: joint >= Break::Line && !follows_colon,
            starts_line: breaks.contains(&Break::Line),
            words,
            meaning,
        });
    }
}

/// Takes the words of one clause from the start of `rest`.
fn take_clause(rest: &mut &[Word]) -> Vec<Word> {
    let mut open = Vec::new();
    while let Some((&word, after)) = rest.split_first() {
        let last = || open.iter().rfind(|&&it| it != Word::Aside);
        match word {
            Word::Break(kind) if awaits_object(&open, kind) => {}
            Word::Break(_) => break,
            Word::Not if last().is_some_and(|&it| ends_choice(it)) => break,
            Word::Subject if is_preamble(&open) => break,
            _ => open.push(word),
        }
        *rest = after;
    }
    open
}

/// Whether the words are an opening such as `given all that`, whose comma may be left out.
fn is_preamble(open: &[Word]) -> bool {
    let [Word::Given, rest @ ..] = open else { return false };
    (1..=LONGEST_PREAMBLE).contains(&rest.len())
        && rest.iter().all(|word| word.is_plain() || *word == Word::Link)
}

fn ends_choice(word: Word) -> bool {
    matches!(word, Word::Seat(_) | Word::Verb(Verb::Save | Verb::Poison))
}

/// Whether the clause so far is a label, such as `My vote:`, which goes on after this break.
fn awaits_object(open: &[Word], kind: Break) -> bool {
    let is_label_word = |word: &Word| {
        use Word::{Antidote, Aside, Auxiliary, For, Link, Subject, Toward, Verb, Wish};
        matches!(
            word,
            Verb(_) | Antidote | Subject | Link | Auxiliary | For | Toward | Wish | Aside
        )
    };
    // A save needs no object, so only a colon shows that one is coming.
    let saves = |word: &Word| matches!(word, Word::Verb(Verb::Save) | Word::Antidote);
    matches!(kind, Break::Colon | Break::Dash | Break::Line)
        && open.len() <= LONGEST_LABEL
        && open.iter().all(is_label_word)
        && open.iter().any(|word| matches!(word, Word::Verb(_) | Word::Antidote))
        && (kind == Break::Colon || !open.iter().any(saves))
}

/// The parts of a clause that holds nothing but the words of an answer, in an answer's order.
#[derive(Default)]
struct Parts {
    verbs: Vec<Verb>,
    object: Option<Word>,
    negations: usize,
    keeps: bool,
    has_link: bool,
    has_verdict: bool,
}

impl Parts {
    fn of(words: &[Word]) -> Option<Self> {
        let mut parts = Self::default();
        // Verbs and links come before the object, except after `abstain` or in `对3号用毒`.
        let (mut takes_verbs, mut is_closed) = (true, false);
        for (at, &word) in words.iter().enumerate() {
            if at > LONGEST_CHOICE {
                return None;
            }
            let is_complete = parts.object.is_some() || parts.verbs.contains(&Verb::Save);
            match word {
                Word::Aside | Word::SecondThought | Word::Retraction => {}
                Word::Because | Word::Given if is_complete => break,
                Word::Purpose | Word::He | Word::Who | Word::For if parts.takes_a_purpose() => {
                    break;
                }
                Word::Closing => is_closed = true,
                _ if is_closed => return None,
                Word::Seat(_) | Word::Nobody | Word::Abstain | Word::Pronoun | Word::Anyone => {
                    if parts.object.replace(word).is_some_and(|earlier| earlier != word) {
                        return None;
                    }
                    takes_verbs = word == Word::Abstain || words[..at].ends_with(&[Word::Toward]);
                }
                Word::Verdict if parts.object.is_some() => {
                    parts.verbs.push(Verb::Choose);
                    parts.has_verdict = true;
                }
                // The second word for a vote in `投3号一票`.
                Word::Verb(Verb::Vote) if parts.verbs.contains(&Verb::Vote) => {}
                _ if !takes_verbs => return None,
                // To save a potion is to keep it.
                Word::Antidote | Word::Verb(Verb::Use | Verb::Poison)
                    if parts.verbs.contains(&Verb::Save) && !parts.is_using() =>
                {
                    return None;
                }
                Word::Antidote => parts.verbs.push(Verb::Save),
                Word::Verb(verb) => parts.verbs.push(verb),
                Word::Not => parts.negations += 1,
                Word::Keep => parts.keeps = true,
                Word::Wish => {}
                Word::Subject | Word::Link | Word::Auxiliary | Word::For | Word::Toward => {
                    parts.has_link = true;
                }
                _ => return None,
            }
        }
        Some(parts)
    }

    fn says_what_is_done(&self) -> bool {
        self.object == Some(Word::Abstain) || self.verbs.iter().any(|&verb| verb != Verb::Choose)
    }

    /// Whether the choice is so plain by now that a reason cannot turn it into something else.
    fn takes_a_purpose(&self) -> bool {
        self.has_verdict || (self.says_what_is_done() && (self.object.is_some() || self.keeps))
    }

    fn is_using(&self) -> bool {
        self.verbs.contains(&Verb::Use)
    }

    fn potion(&self) -> Option<Power> {
        let potions = [(Verb::Save, Power::Save), (Verb::Poison, Power::Poison)];
        let named = potions.into_iter().find(|(verb, _)| self.verbs.contains(verb));
        named.map(|(_, potion)| potion)
    }
}

/// `follows_name` says that an earlier clause named a player, who may be a verb's unspoken object.
fn meaning(words: &[Word], asked: Verb, follows_name: bool) -> Meaning {
    let Some(parts) = Parts::of(words) else { return Meaning::Prose };
    let names_both_potions = [Verb::Save, Verb::Poison].iter().all(|it| parts.verbs.contains(it));
    let negations = parts.negations + usize::from(parts.keeps);
    if names_both_potions
        || (negations > 1 && words.len() > negations)
        || (parts.keeps && asked != Verb::Use)
    {
        return Meaning::Prose;
    }
    if !parts.verbs.iter().all(|verb| verb.fits(asked)) {
        let is_alone = parts.object.is_none() && negations == 0;
        return if is_alone { Meaning::WrongVerb } else { Meaning::Prose };
    }
    let potion = parts.potion().filter(|_| asked == Verb::Use);
    let pick = |target| Pick { potion, target };
    // To do without one potion leaves the other open, so it is not yet a pass.
    let nobody = match potion {
        Some(_) => Meaning::Rejected(pick(None)),
        None => Meaning::Stated(pick(Some(Target::Nobody))),
    };
    let has_verb = !parts.verbs.is_empty();
    match (negations, parts.object) {
        (0, Some(Word::Abstain)) => nobody,
        (0, Some(Word::Nobody)) if has_verb => nobody,
        (0, Some(Word::Seat(seat))) if has_verb => Meaning::Stated(pick(Some(Target::Seat(seat)))),
        (0, Some(_)) if !has_verb && parts.has_link => Meaning::Prose,
        (0, Some(Word::Nobody)) => Meaning::Bare(pick(Some(Target::Nobody))),
        (0, Some(Word::Seat(seat))) => Meaning::Bare(pick(Some(Target::Seat(seat)))),
        (0, None | Some(Word::Pronoun)) if potion.is_some() => Meaning::Stated(pick(None)),
        (0, None) => Meaning::Filler,
        (0, Some(_)) => Meaning::Prose,
        (_, Some(Word::Seat(seat))) => Meaning::Rejected(pick(Some(Target::Seat(seat)))),
        (_, Some(Word::Abstain | Word::Nobody)) => Meaning::Rejected(pick(Some(Target::Nobody))),
        (_, Some(Word::Anyone)) if has_verb => nobody,
        (_, None) if parts.is_using() || (parts.says_what_is_done() && !follows_name) => nobody,
        (_, _) => Meaning::Rejected(pick(None)),
    }
}
