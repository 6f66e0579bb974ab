//! Cuts words into clauses, resolves their pronouns, and marks what the speaker does not assert.

use super::word_class::{Word, Word::*};
use crate::game::{Role, Seat, Seats};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mood {
    Asserted,
    Asked,
    /// Conditional, or somebody else's view.
    Supposed,
}

#[derive(Clone, Copy, Debug)]
pub struct Clause<'a> {
    /// The clause's words, up to where hearsay begins.
    pub words: &'a [Word],
    pub mood: Mood,
    /// The conjunction or mark before it; `FullStop` if it opens a sentence.
    pub link: Word,
    /// The conjunction or mark after it.
    pub next_link: Word,
    /// The index of its sentence in the speech.
    pub sentence: usize,
    /// The last subject in this sentence, which a clause without its own shares.
    pub shared_subject: Option<Word>,
    /// Whether the next clause of this sentence opens with `I` or `my`.
    pub next_is_own: bool,
    /// Whether the clause before it only points to the speaker, as in `I, the seer, know`.
    pub follows_bare_i: bool,
    /// Who was just spoken of, as in `that is suspicious`.
    pub topic: Seats,
    /// Who is spoken to.
    pub addressee: Seats,
    /// Who is mentioned by name rather than by a pronoun.
    pub named: Seats,
    /// Whether hearsay begins in it: `Cora says…`.
    pub relays: bool,
    /// Whether it continues hearsay that began earlier in the sentence.
    pub is_relayed: bool,
    /// Whether it stands under a heading for somebody else's results: `Cora's checks:`.
    pub is_recap: bool,
}

pub fn split(words: &mut [Word], speaker: Seat) -> Vec<Clause<'_>> {
    let mut clauses = Vec::with_capacity(words.len() / 2);
    let mut context = Context::default();
    for (index, sentence) in words.split_inclusive_mut(|word| word.ends_sentence()).enumerate() {
        let (sentence, end) = split_off_mark(sentence, Word::ends_sentence);
        let start = clauses.len();
        context.read_sentence(sentence, index, speaker, &mut clauses);
        mark_conditions(&mut clauses[start..]);
        mark_hearsay(&mut clauses[start..]);
        mark_questions(&mut clauses[start..], end == QuestionMark);
    }
    mark_recaps(&mut clauses);
    clauses
}

/// Splits `words` from the mark that ends them. Words with no mark are taken to end in a full stop.
fn split_off_mark(words: &mut [Word], is_mark: fn(Word) -> bool) -> (&mut [Word], Word) {
    let mark = words.last().copied().filter(|&word| is_mark(word));
    let length = words.len() - usize::from(mark.is_some());
    (&mut words[..length], mark.unwrap_or(FullStop))
}

/// Who the pronouns mean.
#[derive(Default)]
struct Context {
    he: Seats,
    they: Seats,
    you: Seats,
    /// The names that `he` was chosen from: those of the last sentence that spoke of somebody.
    candidates: Seats,
    /// The last sentence that spoke to somebody.
    spoken_to_in: usize,
    /// The last sentence that spoke of somebody.
    spoken_of_in: usize,
}

impl Context {
    fn read_sentence<'a>(
        &mut self,
        words: &'a mut [Word],
        sentence: usize,
        speaker: Seat,
        clauses: &mut Vec<Clause<'a>>,
    ) {
        // The name may come last: `Why did you wait, Hugo?`
        let mut called = words.split(|word| word.starts_clause()).find_map(addressed_by_name);
        let goes_on = sentence == self.spoken_to_in + 1
            && !words.iter().any(|word| matches!(word, We | Someone | Player(_)));
        if called.is_none() && (goes_on || words.iter().any(|word| matches!(word, You | Your))) {
            called = Some(self.you).filter(|you| !you.is_empty());
        }
        let mut addressee = called.unwrap_or_default();
        let (mut link, mut shared_subject) = (FullStop, None);
        for part in words.split_inclusive_mut(|word| word.starts_clause()) {
            let (words, next_link) = split_off_mark(part, Word::starts_clause);
            if words.is_empty() {
                // In `, but` the conjunction is the link, and in `but,` it stays so.
                link = if next_link == Comma { link } else { next_link };
                continue;
            }
            addressee = addressed_by_name(words).unwrap_or(addressee);
            if !addressee.is_empty() {
                (self.you, self.spoken_to_in) = (addressee, sentence);
            }
            let topic = if sentence <= self.spoken_of_in + 1 { self.he } else { Seats::NONE };
            let named = players(words).without(speaker);
            let first = self.resolve(words, speaker);
            // An aside does not change the subject: `Hugo spoke after Cora did. He is lying.`
            let is_aside = link == Unless || matches!(words, [Whether, .., Says]);
            if let Some(seats) = first.filter(|_| !is_aside || topic.is_empty()) {
                if self.spoken_of_in != sentence {
                    self.candidates = Seats::NONE;
                }
                self.candidates = self.candidates.or(seats).or(named).except(addressee);
                (self.he, self.spoken_of_in) = (seats, sentence);
            }
            if let Some(previous) = clauses.last_mut().filter(|last| last.sentence == sentence) {
                previous.next_is_own = matches!(words, [I | My, ..]);
            }
            let follows_bare_i = clauses.last().is_some_and(|last| {
                matches!(last.words, [I | Me] | [I, Is] | [It, Is, Me] | [It, Would, Is, Me])
            });
            clauses.push(Clause {
                words,
                mood: Mood::Asserted,
                link,
                next_link,
                sentence,
                shared_subject,
                next_is_own: false,
                follows_bare_i,
                topic,
                addressee,
                named,
                relays: false,
                is_relayed: false,
                is_recap: false,
            });
            shared_subject = subject(words).or(shared_subject);
            link = next_link;
        }
    }

    /// Replaces the pronouns in `words` with players, and returns the first name in them. A pronoun
    /// means the first name of the latest clause that has one, since that is usually the subject:
    /// `Hugo attacked Cora, and he is lying`.
    fn resolve(&mut self, words: &mut [Word], speaker: Seat) -> Option<Seats> {
        // An ambiguous pronoun is left unresolved in a check, so that no vision is given to the
        // wrong player: `Bruno accuses Edith, but I checked her`.
        let checks_pronoun =
            |at| matches!(words[at..], [Checked, He | They, ..] | [Checked, To, He | They, ..]);
        if self.candidates.len() > 1 && (0..words.len()).any(checks_pronoun) {
            self.he = Seats::NONE;
        }
        let mut first = None;
        // In `you can stop worrying about Cora`, it is Cora whom a later pronoun means.
        let has_name = !players(words).without(speaker).is_empty();
        for word in words {
            let is_passed_over = has_name && matches!(word, You | Your);
            let they = if self.they.is_empty() { first.unwrap_or(self.he) } else { self.they };
            *word = match *word {
                He => Player(first.unwrap_or(self.he)),
                His => Owner(first.unwrap_or(self.he)),
                They => Player(they),
                You => Player(self.you),
                Your => Owner(self.you),
                other => other,
            };
            if let Some(seats) = word.seats().map(|seats| seats.without(speaker))
                && !seats.is_empty()
                && !is_passed_over
            {
                first.get_or_insert(seats);
                self.they = if seats.len() > 1 { seats } else { Seats::NONE };
            }
        }
        first
    }
}

/// Returns the players whom a clause addresses by name.
fn addressed_by_name(words: &[Word]) -> Option<Seats> {
    match *words {
        [Player(seats)]
        | [Player(seats), Did | Do | Are, Not, You, ..]
        | [Player(seats), You | Your | Why | Explain, ..]
        | [Player(seats), Do | Did | Are | Will | Would | Maybe, You, ..]
        | [As, To, Player(seats)]
        | [To | HearFrom, Player(seats)]
        | [.., You, Player(seats)] => Some(seats),
        _ => None,
    }
}

fn players(words: &[Word]) -> Seats {
    words.iter().filter_map(|word| word.seats()).fold(Seats::NONE, Seats::or)
}

/// Returns the first word that could be the subject.
pub fn subject(words: &[Word]) -> Option<Word> {
    words.iter().copied().find(|word| matches!(word, I | My | We | Someone | Player(_) | Owner(_)))
}

/// Marks conditional clauses as supposed. `If` covers the rest of the sentence, and the clause
/// before it when it comes last: `I will vote Hugo if he lies`. `Unless` covers only its own
/// clause.
fn mark_conditions(sentence: &mut [Clause]) {
    let mut supposing = false;
    for at in 0..sentence.len() {
        let link = sentence[at].link;
        // A fact about the speaker may follow a condition: `If I die, remember this: I checked
        // Hugo`, `if you can, cover me, because I am the seer`.
        let is_fact = match (link, sentence[at].words) {
            (Colon, [I | My, ..]) => {
                sentence[..at].last().is_some_and(|last| last.link != If && !last.has(Says))
            }
            (So, [I, Is, RoleName(Role::Seer)]) => true,
            _ => false,
        };
        supposing = link == If || (supposing && link != But && !is_fact);
        if supposing || link == Unless {
            sentence[at].mood = Mood::Supposed;
        }
        let is_last = sentence[at + 1..].iter().all(|clause| matches!(clause.words, [Or, ..]));
        if link == If && at > 0 && is_last {
            sentence[at - 1].mood = Mood::Supposed;
        }
    }
}

/// Marks reported speech as supposed. It continues through `and` until the speaker is the subject
/// again: `Cora says she is the seer and Hugo is a wolf, and I believe her`.
fn mark_hearsay(sentence: &mut [Clause]) {
    // The source may come second: `I am the seer, says Hugo`.
    if let [quoted, Clause { words: [Says, Player(_)], .. }, ..] = sentence {
        quoted.mood = Mood::Supposed;
    }
    let (mut relaying, mut dangling, mut quoting) = (false, false, false);
    let mut has_source = false;
    for clause in sentence {
        // An aside may come before the quotation: `Hugo said it, loud and clear: I am the seer`.
        has_source &= !matches!(clause.link, But | So) && (clause.link == Colon || !clause.has(I));
        let is_own = matches!(
            clause.words,
            [I | My | We | Vote | Will, ..] | [It, Is | Seems | Makes | Lying, ..]
        );
        relaying &= match clause.link {
            Colon => true,
            _ if quoting => clause.link != But,
            And => !is_own,
            Comma => dangling,
            _ => false,
        };
        relaying |= has_source && clause.link == Colon;
        quoting = relaying && (quoting || clause.link == Colon);
        if relaying {
            (clause.mood, clause.is_relayed) = (Mood::Supposed, true);
        }
        dangling = false;
        if let Some(at) = (0..clause.words.len()).find(|&at| opens_hearsay(clause, at)) {
            // `As Cora said, …` adopts her words.
            let is_unfinished = at + 1 == clause.words.len() && clause.words[0] != As;
            dangling = is_unfinished || clause.words[at] == Checked;
            // An aside ends at its comma: `I checked Hugo, hoping to catch him, and he is clear`.
            let is_aside = clause.words[at] == Whether
                && match clause.words[..at] {
                    [] => (clause.link, clause.next_link) == (Comma, Comma),
                    [.., Player(_)] | [.., Player(_), Night] => clause.has(I) && !clause.has(Says),
                    _ => false,
                };
            clause.relays = clause.words[at] != Whether;
            clause.words = &clause.words[..at];
            relaying |= !clause.has(Not) && !is_aside;
            has_source = relaying && matches!(clause.words, [.., Player(it)] if !it.is_empty());
        }
    }
}

fn opens_hearsay(clause: &Clause, at: usize) -> bool {
    let (before, from_here) = clause.words.split_at(at);
    let is_theirs = || {
        let actor = subject(before).or(clause.shared_subject);
        !matches!(actor, None | Some(I | My | We)) && !matches!(before, [.., I] | [.., I, _])
    };
    match (before, from_here) {
        (_, [Whether, ..]) | ([.., Explain], [It | Why, ..]) => true,
        // `What Hugo said is suspicious` reports nothing.
        (_, [Says | Claim, Is | Was | Seems | Do | Shady | Honest | Lying, ..]) => false,
        (_, [Says | Claim, RoleName(_), Is | Was | Seems, ..]) => false,
        ([.., Owner(_) | It | RoleName(_) | Shady], [Claim, rest @ ..]) => {
            matches!(rest, [It, Player(_) | I, ..])
        }
        ([.., Night, Vision], [Says, ..]) if subject(before).is_none() => false,
        ([.., RoleName(_)], [Says | Checked, ..]) => !matches!(subject(before), Some(I | My)),
        ([RoleName(Role::Seer), Would | Will | Has, ..], [Says, ..]) => true,
        ([.., Owner(_) | Someone], [Vision, Shows | Says | To | It | CameBack, ..]) => true,
        ([.., Player(_) | Someone], [Think | Know | Trust | Suspect | Saw | Clear, next, ..]) => {
            matches!(next, Player(_) | I | It) && is_theirs()
        }
        // `We all heard Hugo say it.`
        ([.., Other, Player(_)], [Says, ..]) => true,
        // `Hugo, checked last night, is a wolf`, `Hugo was checked`.
        ([] | [.., Was], [Checked] | [Checked, Night, ..] | [Checked, To, Night | Me, ..]) => false,
        ([.., Player(_)], [Checked, ..]) => true,
        (_, [Says | Claim | Checked, ..]) => is_theirs(),
        ([.., Vision, To | Of, Player(_)], [Shows, ..]) => matches!(before, [Owner(_), ..]),
        (_, [Shows, Player(_) | It, ..]) => matches!(before, [.., Player(_)]) && is_theirs(),
        _ => false,
    }
}

/// Marks what follows a heading such as `Cora's results:`, until the speaker is mentioned again.
fn mark_recaps(clauses: &mut [Clause]) {
    let mut is_recap = false;
    for clause in clauses {
        is_recap = match clause.words {
            [Owner(_), .., Vision | Claim] if clause.next_link == Colon => true,
            words => is_recap && !words.iter().any(|word| matches!(word, I | My)),
        };
        clause.is_recap = is_recap;
    }
}

/// Marks the clauses that are questions. Statements may come before them in the sentence:
/// `You are lying, so why should we listen?`
fn mark_questions(sentence: &mut [Clause], has_mark: bool) {
    let opens = |clause: &Clause| match clause.words {
        [Why, Do | Did | Would | Will, Player(_) | I | We, ..]
        | [Player(_), Why, ..]
        | [Why, Is | Are | Was, Player(_) | Owner(_), ..]
        | [Do | Did | Are, Player(_), _, ..] => true,
        [Why | Do | Did | Is | Are | Was | Has | Will | Would, ..] => has_mark,
        _ => false,
    };
    let last = || sentence.iter().rposition(|clause| !matches!(clause.words, [Player(_)]));
    let start = sentence.iter().position(opens).or_else(|| has_mark.then(|| last().unwrap_or(0)));
    if let Some(start) = start {
        let length = if has_mark { sentence.len() } else { 1 };
        sentence.iter_mut().skip(start).take(length).for_each(|clause| clause.mood = Mood::Asked);
    }
}

impl<'a> Clause<'a> {
    /// Yields each word with the words before and after it.
    pub fn cues(&self) -> impl Iterator<Item = (&'a [Word], Word, &'a [Word])> + use<'a> {
        let words = self.words;
        words.iter().enumerate().map(move |(at, &word)| (&words[..at], word, &words[at + 1..]))
    }

    /// Returns everybody whom the clause mentions, by name or by a pronoun.
    pub fn players(&self) -> Seats {
        players(self.words)
    }

    /// Returns the players whom the clause does nothing but name: `Hugo`, `her name is Cora`.
    pub fn bare_name(&self) -> Option<Seats> {
        match *self.words {
            [Player(seats)] | [It | Owner(_), .., Is | Was, Player(seats)]
                if self.words.len() <= 4 =>
            {
                Some(seats).filter(|_| !self.named.is_empty() && !self.relays)
            }
            _ => None,
        }
    }

    pub fn has(&self, word: Word) -> bool {
        self.words.contains(&word)
    }

    /// Whether the subject of the verb after `before` is the speaker. A verb with no subject counts
    /// too.
    pub fn is_own(&self, before: &[Word]) -> bool {
        let actor = before.iter().rev().find_map(|&word| subject(&[word]));
        actor.or(self.shared_subject).is_none_or(Word::is_first_person)
    }
}

/// Whether the words are negated. Two negatives cancel: `I don't think Hugo is not a wolf`.
pub fn is_negated(words: &[Word]) -> bool {
    words.iter().filter(|&&word| word == Not).count() % 2 == 1
}

/// Returns the players that `words` open with, and the words after them. Leading words that `skip`
/// accepts are passed over.
pub fn object(words: &[Word], skip: impl Fn(Word) -> bool) -> Option<(Seats, &[Word])> {
    let at = words.iter().position(|&word| !skip(word))?;
    Some((words[at].seats()?, &words[at + 1..]))
}
