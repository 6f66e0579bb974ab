//! Finds the ruleset that a flag or a match file gives by its name or by its file.

use super::toml_file::read_source;
use crate::game::Rules;
use crate::text::{excerpt, listed};
use std::path::Path;

/// The built-in ruleset of this name, or else the one in the file at this path from `folder`.
pub fn rules_named_or_in(given: &str, folder: &Path) -> Result<&'static Rules, String> {
    let path = folder.join(given);
    match Rules::named(given) {
        Some(rules) => Ok(rules),
        None if path.is_file() || given.contains(['.', '/', '\\']) => {
            let rules = Rules::parse(&read_source(&path, "rules")?);
            rules.map_err(|error| format!("{}, {error}", path.display()))
        }
        None => Err(format!(
            "there is no ruleset '{}'. Give a ruleset's file, or one of {}",
            excerpt(given),
            listed(Rules::built_in().map(|rules| rules.name))
        )),
    }
}
