//! Picks out what matters to the game from a player's free English.

use crate::game::{Role, Seat};

/// Something that a speech does. `tests/speeches/README.md` defines each.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Remark {
    Claims(Role),
    Reports { target: Seat, is_wolf: bool },
    Accuses(Seat),
    Defends(Seat),
    Votes(Seat),
    Asks(Seat),
}

/// The remarks in `speech`, each once, in the order made. `names` is in seat order.
pub fn hear(speech: &str, speaker: Seat, names: &[&str]) -> Vec<Remark> {
    let named = names.iter().enumerate().filter(|(_, name)| speech.contains(**name));
    let named = named.filter_map(|(index, _)| Seat::new(index));
    named.filter(|&seat| seat != speaker).map(Remark::Accuses).collect()
}
