//! Parts what was sent into the words of its move and a thought. This needs no table. Text that may
//! be private reasoning is never taken for speech.

use super::fields::{Form, Part, is_among, parts};
use super::labels::Label;
use super::reasoning;
use crate::game::Question;
use crate::text::{excerpt, listed};

/// The most characters in a choice, apart from its thought. That is several pages of prose.
const LONGEST_CHOICE: usize = 8000;
/// The most bytes in a model's reply, apart from its marked reasoning.
const LONGEST_REPLY: usize = 64 * 1024;
/// The most bytes in a speech that is a field of JSON. It is searched for reasoning once more.
const LONGEST_FIELD: usize = 16 * 1024;
/// The most fields that a warning names.
const MOST_NAMED: usize = 5;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unreadable {
    #[error(
        "All of that text is reasoning, such as a think tag holds, so it makes no move. Close the \
         tag or bracket, and put your speech or choice after it."
    )]
    OnlyReasoning,
    #[error(
        "That text has fields or labels that may be private, and no clear speech. Send only the \
         words to say, or put them in a 'say' field or on a line that starts with 'Speech:'."
    )]
    NoSpeech,
    #[error("A choice is at most {LONGEST_CHOICE} characters. Send just one of the options.")]
    TooLong,
}

/// What a player or a model sent, without its wrapping. Neither part has been cleaned.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sent {
    /// A speech, or the text in which a [`super::Reader`] finds the choice.
    pub words: String,
    pub thought: Option<String>,
    /// A sentence that names the fields which were not played, such as a vote inside a speech.
    pub warning: Option<String>,
}

impl Sent {
    /// Reads an agent's speech. One with no marker of reasoning and no fields is said whole.
    pub fn speech(raw: &str) -> Result<Self, Unreadable> {
        let (public, marked) = reasoning::split(raw);
        let public = untagged(&public);
        Self::spoken(public, &parts(public), marked)
    }

    fn spoken(text: &str, parts: &[Part<'_>], marked: Option<String>) -> Result<Self, Unreadable> {
        match has_more_than_speech(text, parts) {
            true => Self::speech_among(parts, marked),
            false => Self::new(text.to_owned(), marked, [], []),
        }
    }

    /// Takes the one part that is the speech. An outer field outranks one inside it, and `say`
    /// outranks `content`. Then the last counts, since a model may draft its reply.
    fn speech_among(parts: &[Part<'_>], marked: Option<String>) -> Result<Self, Unreadable> {
        let is_flag =
            |part: &Part<'_>| part.form == Form::Json && is_among("true|false", &part.value);
        let rank = |part: &&Part<'_>| {
            let is_inner = part.parents.get(1).is_some_and(|name| *name != "action");
            (part.is_blank(), is_inner, part.form == Form::Json && part.label == Label::Reply)
        };
        let speeches = parts.iter().rev().filter(|part| part.is_speech() && !is_flag(part));
        let speech = speeches.min_by_key(rank).ok_or(Unreadable::NoSpeech)?;
        let words = if speech.is_blank() { String::new() } else { unwrapped(&speech.value) };
        // As in `"private": true` and `"type": "thought"`.
        let calls_it_private = |part: &Part<'_>| match part.is_thought() {
            true => part.value == "true",
            false => {
                is_among("type|channel", part.name) && Label::of(&part.value).0 >= Label::Reason
            }
        };
        let is_unclear = match speech.form {
            // It may be a draft, after which the reasoning goes on.
            Form::Inline => words.contains('\n'),
            Form::Json if words.len() > LONGEST_FIELD => true,
            Form::Json if reasoning::split(&words).1.is_some() => true,
            Form::Json => has_more_than_speech(&words, &self::parts(&words)),
            _ => false,
        };
        if is_unclear || parts.iter().any(calls_it_private) {
            return Err(Unreadable::NoSpeech);
        }
        let is_kept = |part: &&Part<'_>| {
            part.is_thought() || (part.form == Form::Prose && speech.form != Form::Json)
        };
        let is_unused = |part: &&Part<'_>| {
            !part.is_thought() && part.name != speech.name && !is_among("|type|action", part.name)
        };
        Self::new(words, marked, parts.iter().filter(is_kept), parts.iter().filter(is_unused))
    }

    /// Reads an agent's choice. Its length is checked before its words are read.
    pub fn choice(raw: &str) -> Result<Self, Unreadable> {
        let (public, marked) = reasoning::split(raw);
        let parts = parts(&public);
        // A labelled thought may hold the choice itself, unless that has a label too. A reason that
        // follows the choice is read with it, since it may take it back.
        let last_choice = parts.iter().rposition(|it| {
            let is_field = it.label == Label::Field && !is_among("role|note|notes", it.name);
            it.form == Form::Json || is_field || is_among("answer|final answer", it.name)
        });
        let is_apart = |(at, part): &(usize, &Part<'_>)| {
            part.is_thought()
                && last_choice
                    .is_some_and(|last| *at <= last || !is_among("reason|理由", part.name))
        };
        let (mut words, mut thoughts, mut copied) = (String::new(), Vec::new(), 0);
        for (_, part) in parts.iter().enumerate().filter(is_apart) {
            words.push_str(&public[copied..part.span.start]);
            // An object keeps its shape.
            words.push_str(if part.form == Form::Json { r#""thought": null "# } else { "" });
            thoughts.push(part);
            copied = part.span.end;
        }
        words.push_str(&public[copied..]);
        let speeches = parts.iter().filter(|it| it.form == Form::Json && it.label == Label::Speech);
        match words.chars().nth(LONGEST_CHOICE) {
            Some(_) => Err(Unreadable::TooLong),
            None => Self::new(words, marked, thoughts, speeches),
        }
    }

    /// Reads the reply of a model that was asked for a JSON object, if it holds a move. What it
    /// marks as reasoning is dropped.
    pub fn reply(content: &str, question: Question) -> Option<Self> {
        let public = Some(reasoning::split(content).0).filter(|it| it.len() <= LONGEST_REPLY)?;
        let sent = match question {
            Question::Speak => Self::spoken_reply(untagged(&public)),
            _ => Self::choice(&public),
        };
        sent.ok().filter(|sent| sent.words.contains(char::is_alphanumeric))
    }

    /// A model was asked for fields, so its labels are no part of its talk.
    fn spoken_reply(text: &str) -> Result<Self, Unreadable> {
        let parts = parts(text);
        let is_field = |it: &Part<'_>| match it.form {
            Form::Line if it.is_speech() => it.span.start == 0,
            Form::Line => it.is_thought() && !Label::of(it.name).1,
            _ => false,
        };
        match text.contains('{') || parts.iter().any(is_field) {
            true => Self::speech_among(&parts, None),
            false => Self::spoken(&unwrapped(text), &parts, None),
        }
    }

    /// A text that is all reasoning is refused, since an empty speech would pass the turn.
    fn new<'a>(
        words: String,
        marked: Option<String>,
        thoughts: impl IntoIterator<Item = &'a Part<'a>>,
        unused: impl IntoIterator<Item = &'a Part<'a>>,
    ) -> Result<Self, Unreadable> {
        let thoughts = Vec::from_iter(thoughts.into_iter().map(|part| part.value.trim()));
        if words.trim().is_empty() && (marked.is_some() || !thoughts.is_empty()) {
            return Err(if marked.is_some() {
                Unreadable::OnlyReasoning
            } else {
                Unreadable::NoSpeech
            });
        }
        let thoughts = marked.as_deref().into_iter().chain(thoughts);
        let thought = Vec::from_iter(thoughts.filter(|it| !is_among("|null", it))).join("\n");
        let unused = unused.into_iter().filter(|part| !part.is_blank()).take(MOST_NAMED);
        let unused = listed(unused.map(|part| format!("'{}'", excerpt(part.name))));
        let warning = (!unused.is_empty()).then(|| {
            format!("No use was made of {unused} in that text. Send each move by itself.")
        });
        Ok(Self { words, thought: (!thought.is_empty()).then_some(thought), warning })
    }
}

/// Whether some of a text is not meant to be said. `Say: what?` and `Reason: he lied` by themselves
/// are ordinary talk, and so is JSON that is quoted in a sentence, unless it holds a thought.
fn has_more_than_speech(text: &str, parts: &[Part<'_>]) -> bool {
    let has_speech = parts.iter().any(Part::is_speech);
    let is_wrapping = |it: &Part<'_>| {
        let marks = |c: char| !c.is_alphanumeric();
        it.form == Form::Prose && is_among("|json", it.value.trim_matches(marks))
    };
    let ends_with_object = text.trim_end_matches(['`', '\n', ']']).ends_with('}');
    parts.iter().skip_while(|it| is_wrapping(it)).enumerate().any(|(at, part)| match part.label {
        _ if part.form == Form::Json => {
            at == 0 || part.is_thought() || (has_speech && ends_with_object)
        }
        Label::Speech => part.form == Form::Line && parts.len() > 1,
        Label::Reason | Label::Thought if has_speech => true,
        // A speech may well go on to give its reasoning.
        Label::Thought => !Label::of(part.name).1 && (at == 0 || !is_among("reasoning", part.name)),
        label => label == Label::Secret,
    })
}

/// What stands in the `<answer>` tags that end a text, or else all of it.
fn untagged(text: &str) -> &str {
    let tagged = text.strip_suffix("</answer>").and_then(|rest| rest.rsplit_once("<answer>"));
    tagged.map_or(text, |(_, answer)| answer.trim())
}

/// A speech without the code fence or the quotation marks around it.
fn unwrapped(text: &str) -> String {
    let lines = Vec::from_iter(text.trim().lines().filter(|line| !line.starts_with("```")));
    let text = lines.join("\n");
    let inside = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    inside.filter(|inside| !inside.contains('"')).unwrap_or(&text).to_owned()
}
