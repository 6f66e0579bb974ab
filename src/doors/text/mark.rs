//! The `at` mark in every printed link. It holds the game, the turn, what has been read and a
//! nonce, so no URL needs fetching twice and the server needs to remember nothing.

use std::fmt::{self, Display, Formatter};

const TAG: usize = 4;
/// Base-36 digits for the turn, the lines read and the notes read.
const FIELDS: [u32; 3] = [2, 3, 1];
const NONCE: u32 = 4;
/// A mark outside a game is a nonce alone.
const LONE_NONCE: u32 = 7;

/// The value of [`Mark::notes_read`] once there are no more to show.
pub const ALL_NOTES: usize = 35;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mark {
    /// The start of the game's id. Empty outside a game.
    tag: String,
    pub turn: u16,
    pub lines_read: usize,
    pub notes_read: usize,
    nonce: u64,
}

impl Mark {
    pub fn outside_game(nonce: u64) -> Self {
        Self { nonce, ..Self::default() }
    }

    pub fn in_game(id: &str, turn: u16, lines_read: usize, notes_read: usize) -> Self {
        Self {
            tag: id.chars().take(TAG).collect(),
            turn,
            lines_read,
            notes_read,
            nonce: rand::random(),
        }
    }

    /// Reads a mark. An invalid one is taken to mean that nothing has been read.
    pub fn parse(code: &str) -> Self {
        let parse = || {
            let (tag, mut rest) = code.split_at_checked(TAG)?;
            let [turn, lines_read, notes_read] = FIELDS.map(|width| {
                let digits;
                (digits, rest) = rest.split_at_checked(width as usize)?;
                usize::from_str_radix(digits, 36).ok()
            });
            let mark = Self {
                tag: tag.to_owned(),
                turn: turn? as u16,
                lines_read: lines_read?,
                notes_read: notes_read?,
                nonce: 0,
            };
            (rest.len() == NONCE as usize).then_some(mark)
        };
        parse().unwrap_or_default()
    }

    /// The start of its game's id. `None` for a mark from outside a game.
    pub fn game(&self) -> Option<&str> {
        Some(self.tag.as_str()).filter(|tag| !tag.is_empty())
    }

    pub fn is_of(&self, game_id: &str) -> bool {
        !self.tag.is_empty() && game_id.starts_with(&self.tag)
    }
}

impl Display for Mark {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.tag.is_empty() {
            return base36(f, self.nonce, LONE_NONCE);
        }
        f.write_str(&self.tag)?;
        let fields = [self.turn.into(), self.lines_read as u64, self.notes_read as u64];
        fields.into_iter().zip(FIELDS).try_for_each(|(value, width)| base36(f, value, width))?;
        base36(f, self.nonce, NONCE)
    }
}

fn base36(f: &mut Formatter<'_>, value: u64, width: u32) -> fmt::Result {
    let digits = (0..width).rev().map(|place| (value / 36_u64.pow(place) % 36) as u32);
    digits
        .filter_map(|digit| char::from_digit(digit, 36))
        .try_for_each(|digit| fmt::Write::write_char(f, digit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mark_reads_back() {
        let mark = Mark::parse(&Mark::in_game("k3m9xq2a", 37, 1300, ALL_NOTES).to_string());
        assert!(mark.is_of("k3m9xq2a") && !mark.is_of("k3m8xq2a"));
        assert_eq!((mark.turn, mark.lines_read, mark.notes_read), (37, 1300, ALL_NOTES));
    }

    #[test]
    fn nonsense_means_that_nothing_was_read() {
        for code in ["", "k3m9", "k3m9______abcd", "狼狼狼狼狼", &Mark::outside_game(7).to_string()]
        {
            assert_eq!(Mark::parse(code), Mark::default());
        }
    }
}
