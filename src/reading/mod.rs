//! The one reader of what a player or a model sends. It needs no server, and its time is in
//! proportion to the text.
//!
//! [`Sent`] parts a text into the words of its move and a thought, and a [`Reader`] finds the choice
//! in those words. [`mentions`] finds the seats in any text.

mod answer;
mod choice;
mod clause;
mod decoration;
mod fields;
mod labels;
mod leading_name;
mod pieces;
mod reasoning;
mod sent;
mod shorten;
#[cfg(test)]
mod tests;
mod tokens;
mod vocabulary;

pub use choice::Reader;
pub use sent::{Sent, Unreadable};
pub use shorten::shorten;

use crate::game::{Role, Seat};
use std::ops::Range;
use tokens::{Token, tokens};
use vocabulary::Word;

/// Words of the game that are neither a role nor in the vocabulary of choices.
const GAME_WORDS: &str =
    "villagers|village|pack|day|night|dead|alive|everyone|someone|moderator|host|seat";

/// Finds each mention of a seat in `text`, given the table's names in seat order.
///
/// The range holds the name with any `@` or square brackets, and without a possessive ending. Where
/// the names are numbered, it holds any way of writing the number, such as `P3`, `No. 3` or `三号`.
pub fn mentions(text: &str, names: &[impl AsRef<str>]) -> Vec<(Range<usize>, Seat)> {
    let mention = |Token { span, word }| {
        let Word::Seat(seat) = word else { return None };
        let (before, after) = (&text[..span.start], &text[span.end..]);
        let mut wrappings = [("[", "]"), ("【", "】"), ("@", "")].into_iter();
        let wrapping = wrappings.find(|it| before.ends_with(it.0) && after.starts_with(it.1));
        let (opening, closing) = wrapping.unwrap_or_default();
        Some((span.start - opening.len()..span.end + closing.len(), seat))
    };
    tokens(text, names).into_iter().filter_map(mention).collect()
}

/// Whether a parameter of this name holds a thought, as `reasoning` does.
pub fn names_thought(name: &str) -> bool {
    labels::Label::of(name).0 >= labels::Label::Reason
}

/// Whether a player of this name would garble what everyone says, as `Wolf` or `Abstain` would.
pub fn is_reserved(name: &str) -> bool {
    let name = name.to_lowercase();
    vocabulary::phrase(&[&name]).is_some()
        || fields::is_among(GAME_WORDS, &name)
        || Role::ALL.iter().any(|role| role.word() == name)
}
