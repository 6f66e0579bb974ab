//! Parts what was sent into the words of its move and a thought. This needs no table. Text that may
//! be private reasoning is never taken for speech.

use super::fields::{Form, Part, is_among, parts};
use super::reasoning;
use crate::game::Question;

/// The most characters in a choice, apart from its thought. That is several pages of prose.
const LONGEST_CHOICE: usize = 8000;
/// The most bytes in a model's reply, apart from its marked reasoning.
const LONGEST_REPLY: usize = 64 * 1024;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Unreadable {
    #[error(
        "All of that text is reasoning, such as a think tag holds, so it makes no move. Close the \
         tag, and put your speech or choice after it."
    )]
    OnlyReasoning,
    #[error("A choice is at most {LONGEST_CHOICE} characters. Send just one of the options.")]
    TooLong,
}

/// What a player or a model sent, without its wrapping. Neither part has been cleaned.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Sent {
    /// A speech, or the text in which a [`super::Reader`] finds the choice.
    pub words: String,
    pub thought: Option<String>,
}

impl Sent {
    /// Reads an agent's speech. One with no marker of reasoning and no fields is said whole.
    pub fn speech(raw: &str) -> Result<Self, Unreadable> {
        let (public, marked) = reasoning::split(raw);
        let public = untagged(&public);
        let parts = parts(public);
        // `Say: what?` and `Reason: he lied` by themselves are ordinary talk, and so is JSON that
        // is quoted in a sentence, unless it holds a thought.
        let has_speech = parts.iter().any(Part::is_speech);
        let is_private =
            |part: &Part<'_>| part.is_thought() && (has_speech || part.form == Form::Json);
        let is_object =
            public.trim_start_matches("```json").trim_start_matches(['`', '\n']).starts_with('{');
        match parts.iter().any(is_private) || (is_object && has_speech) {
            true => Self::new(speech_in(&parts).unwrap_or_default(), marked, thoughts_in(&parts)),
            false => Self::new(public.to_owned(), marked, Vec::new()),
        }
    }

    /// Reads an agent's choice. Its length is checked before its words are read.
    pub fn choice(raw: &str) -> Result<Self, Unreadable> {
        let (public, marked) = reasoning::split(raw);
        let parts = parts(&public);
        // A labelled thought may hold the choice itself, unless that has a label too. A reason that
        // follows the choice is read with it, since it may take it back.
        let last_choice = parts.iter().rposition(|it| it.form == Form::Json || it.is_choice());
        let is_apart = |(at, part): &(usize, &Part<'_>)| {
            part.is_thought()
                && last_choice
                    .is_some_and(|last| *at <= last || !is_among(&["reason", "理由"], part.name))
        };
        let (mut words, mut thoughts, mut copied) = (String::new(), Vec::new(), 0);
        for (_, part) in parts.iter().enumerate().filter(is_apart) {
            words.push_str(&public[copied..part.span.start]);
            // An object keeps its shape.
            words.push_str(if part.form == Form::Json { r#""thought": null "# } else { "" });
            thoughts.push(part.value.as_str());
            copied = part.span.end;
        }
        words.push_str(&public[copied..]);
        match words.chars().nth(LONGEST_CHOICE) {
            Some(_) => Err(Unreadable::TooLong),
            None => Self::new(words, marked, thoughts),
        }
    }

    /// Reads the reply of a model that was asked for a JSON object, if it holds a move. What it
    /// marks as reasoning is dropped.
    pub fn reply(content: &str, question: Question) -> Option<Self> {
        let public = Some(reasoning::split(content).0).filter(|it| it.len() <= LONGEST_REPLY)?;
        let parts = parts(&public);
        let is_plain = !parts.iter().any(|it| it.form == Form::Json || it.is_thought());
        let sent = match speech_in(&parts) {
            Some(speech) if question == Question::Speak => {
                Self::new(speech, None, thoughts_in(&parts))
            }
            _ if question != Question::Speak => Self::choice(&public),
            _ if is_plain && !public.contains('{') => {
                Self::new(unwrapped(untagged(&public)), None, Vec::new())
            }
            _ => return None,
        };
        sent.ok().filter(|sent| sent.words.contains(char::is_alphanumeric))
    }

    /// A text that is all reasoning is refused, since an empty speech would pass the turn.
    fn new(words: String, marked: Option<String>, fields: Vec<&str>) -> Result<Self, Unreadable> {
        if words.trim().is_empty() && (marked.is_some() || !fields.is_empty()) {
            return Err(Unreadable::OnlyReasoning);
        }
        let thoughts = marked.as_deref().into_iter().chain(fields).map(str::trim);
        let thought = Vec::from_iter(thoughts.filter(|it| !is_among(&["", "null"], it))).join("\n");
        Ok(Self { words, thought: (!thought.is_empty()).then_some(thought) })
    }
}

/// An outer field outranks one inside it. Then the last counts, since a model may draft its reply.
fn speech_in(parts: &[Part<'_>]) -> Option<String> {
    let speeches = parts.iter().rev().filter(|part| part.is_speech() && !part.is_blank());
    let is_inner = |part: &&Part<'_>| part.parents.get(1).is_some_and(|name| *name != "action");
    Some(unwrapped(&speeches.min_by_key(is_inner)?.value))
}

fn thoughts_in<'a>(parts: &'a [Part<'_>]) -> Vec<&'a str> {
    parts.iter().filter(|part| part.is_thought()).map(|part| part.value.as_str()).collect()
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
