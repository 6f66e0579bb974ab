//! Finds the fields of a JSON object that hold its answer.

use serde_json::{Map, Value};

/// Fields that name the target only when no other field does, since they may name the sender.
const LAST_RESORT: [&str; 4] = ["player", "name", "seat", "result"];
/// Fields that may hold a verb alone.
const VERB_FIELDS: [&str; 2] = ["action", "type"];

/// Splits off the JSON object in `text`, if it has one, from the text around it.
pub fn split_object(text: &str) -> Option<(Map<String, Value>, String)> {
    let (start, end) = (text.find('{')?, text.rfind('}')?);
    let object = serde_json::from_str(text.get(start..=end)?).ok()?;
    Some((object, format!("{}\n{}", &text[..start], &text[end + 1..])))
}

/// Writes each field that holds an answer as a line of text, such as `vote: Cora`. `is_label`
/// says whether a field's name is made of words of choosing.
pub fn answer_lines(object: &Map<String, Value>, is_label: &impl Fn(&str) -> bool) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, value) in object {
        let label = &label_of(name);
        match value {
            _ if !is_label(label) => {}
            Value::Object(inner) => lines.extend(answer_lines(inner, is_label)),
            Value::Bool(true) => lines.push(label.to_owned()),
            Value::Bool(false) => lines.push(format!("not {label}")),
            value => lines.extend(text_of(value).map(|text| format!("{label}: {text}"))),
        }
    }
    if !object.iter().any(|(name, value)| {
        is_label(&label_of(name)) && (!VERB_FIELDS.contains(&name.as_str()) || value.is_object())
    }) {
        let named = LAST_RESORT.iter().filter_map(|name| text_of(object.get(*name)?));
        lines.extend(named.map(|text| format!("choice: {text}")));
    }
    lines
}

/// Writes a field's name as words: `targetPlayer` becomes `target Player`.
fn label_of(name: &str) -> String {
    if VERB_FIELDS.contains(&name) {
        return "choice".to_owned();
    }
    let mut label = String::new();
    for c in name.chars() {
        if c.is_ascii_uppercase() && label.ends_with(|last: char| last.is_ascii_lowercase()) {
            label.push(' ');
        }
        label.push(c);
    }
    label
}

fn text_of(value: &Value) -> Option<String> {
    match value {
        Value::Null => None,
        Value::String(text) => Some(text.clone()).filter(|text| !text.trim().is_empty()),
        value => Some(value.to_string()),
    }
}
