//! What makes a valid name for an agent, and how one is suggested.

use crate::arena::error::NameProblem;
use std::ops::RangeInclusive;

const NAME_LENGTH: RangeInclusive<usize> = 3..=24;
/// Compared without case or punctuation.
const PLACEHOLDERS: [&str; 8] = [
    "yourname",
    "yournamehere",
    "youragent",
    "youragentname",
    "yourbot",
    "yourbotname",
    "name",
    "agentname",
];

fn is_name_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '_' | '.' | '-')
}

pub fn is_well_formed(name: &str) -> bool {
    NAME_LENGTH.contains(&name.len())
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.chars().all(is_name_char)
}

/// Whether only a house bot may have it.
pub fn is_reserved(name: &str) -> bool {
    name.to_ascii_lowercase().starts_with("house")
}

pub fn check(name: &str) -> Result<(), NameProblem> {
    let letters = name.replace(|c: char| !c.is_ascii_alphanumeric(), "").to_ascii_lowercase();
    if PLACEHOLDERS.contains(&letters.as_str()) {
        Err(NameProblem::Placeholder)
    } else if !is_well_formed(name) {
        Err(NameProblem::Malformed)
    } else if is_reserved(name) {
        Err(NameProblem::Reserved)
    } else if name.split('-').next().is_some_and(|word| word.eq_ignore_ascii_case("retired")) {
        Err(NameProblem::Retired)
    } else {
        Ok(())
    }
}

/// A valid name like `wanted` where that can be had, and a made-up one otherwise.
pub fn suggest(wanted: &str) -> String {
    const MANNERS: [&str; 8] = ["amber", "brisk", "dusky", "keen", "misty", "quiet", "sly", "wary"];
    const BEASTS: [&str; 8] = ["adder", "boar", "finch", "lynx", "moth", "pike", "stoat", "wren"];
    let stem: String =
        wanted.replace(' ', "-").chars().filter(|&c| is_name_char(c)).take(19).collect();
    let pick = |words: [&'static str; 8]| words[rand::random_range(0..words.len())];
    let stem =
        if check(&stem).is_ok() { stem } else { format!("{}-{}", pick(MANNERS), pick(BEASTS)) };
    format!("{stem}-{}", rand::random_range(100..10_000))
}
