//! Finds the command and the token in an A2A message, wherever the client was able to put them.

use crate::text::find_token;
use serde::Deserialize;

/// What a model may write around its token, as in `vote Klaus (token: lt_…)`.
const LABELS: [&str; 2] = ["token", "contextid"];
const WRAPPING: [char; 12] = [' ', '\n', ':', '=', ',', ';', '(', ')', '[', ']', '`', '&'];

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Message {
    parts: Vec<Part>,
    pub context_id: Option<String>,
    pub task_id: Option<String>,
}

#[derive(Deserialize)]
struct Part {
    text: Option<String>,
}

#[derive(Debug, PartialEq)]
pub struct Command {
    pub words: String,
    pub token: Option<String>,
    /// The client sent its token as text, and so cannot be expected to keep an id.
    pub is_stateless: bool,
}

impl Message {
    /// Whether all that it holds is files or data.
    pub fn has_only_other_content(&self) -> bool {
        !self.parts.is_empty() && self.parts.iter().all(|part| part.text.is_none())
    }

    /// The command is the first part that has text. Clients add the conversation so far after it.
    pub fn command(&self) -> Command {
        let mut texts = self.parts.iter().filter_map(|part| part.text.as_deref());
        let first = texts.find(|text| !text.trim().is_empty()).unwrap_or_default();
        let ids = [&self.context_id, &self.task_id];
        let kept = ids.into_iter().flatten().find_map(|id| token_in(id));
        let typed = find_token(first).map(|at| {
            let (before, after) = (without_label(&first[..at.start]), &first[at.end..]);
            (before, first[at].to_owned(), after.trim_start_matches(WRAPPING))
        });
        match typed {
            // From a client that keeps its ids, a token inside a speech is a slip. It is left there,
            // so that the speech is refused.
            Some((before, token, after)) if before.is_empty() || kept.is_none() => Command {
                words: format!("{before} {after}").trim().to_owned(),
                token: Some(token),
                is_stateless: kept.is_none(),
            },
            _ => Command {
                words: first.to_owned(),
                is_stateless: false,
                token: kept.or_else(|| texts.rev().find_map(token_in)),
            },
        }
    }
}

pub fn token_in(text: &str) -> Option<String> {
    find_token(text).map(|at| text[at].to_owned())
}

fn without_label(before: &str) -> &str {
    let before = before.trim_end_matches(WRAPPING);
    let unlabelled = LABELS.iter().find_map(|label| {
        let (rest, end) = before.split_at_checked(before.len().checked_sub(label.len())?)?;
        end.eq_ignore_ascii_case(label).then_some(rest)
    });
    unlabelled.unwrap_or(before).trim_end_matches(WRAPPING)
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn the_token_is_found_in_the_text_or_an_id_and_the_command_in_the_first_part() {
        let token = format!("lt_{}", "a1".repeat(16));
        for (parts, task_id, is_stateless) in [
            (vec!["TOKEN vote Cora"], "", true),
            (vec!["token=TOKEN, vote Cora"], "", true),
            (vec!["vote Cora (Token: TOKEN)"], "", true),
            (vec!["", "vote Cora", "For context: Hugo spoke"], "TOKEN-7", false),
            (vec!["vote Cora", "For context: your token is TOKEN"], "", false),
        ] {
            let parts = Vec::from_iter(parts.iter().map(|text| json!({"text": text})));
            let message = json!({"parts": parts, "taskId": task_id, "contextId": "theirs"});
            let message: Message =
                serde_json::from_str(&message.to_string().replace("TOKEN", &token)).unwrap();
            let expected =
                Command { words: "vote Cora".into(), token: Some(token.clone()), is_stateless };
            assert_eq!(message.command(), expected, "{parts:?}");
        }
    }
}
