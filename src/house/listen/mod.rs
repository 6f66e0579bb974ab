//! Turns a player's words into remarks.
//!
//! English is heard by a small trained network, which `training/listener` makes: [`tokens`] feeds
//! it, [`network`] runs it, and [`remarks`] keeps what it is sure enough of. [`chinese`] reads the
//! stock forms of Chinese table talk.

mod chinese;
mod labels;
mod network;
mod remarks;
#[cfg(test)]
mod tests;
mod tokens;

pub use labels::label;

use crate::game::{Event, Heard, Remark, Seat, Speech};
use crate::reading;
use std::ops::Range;

/// The remarks in an event's speech, or none if it has no speech. Unless they are known already, it
/// listens now, which takes about a millisecond. `names` are the players', in seat order.
pub fn hear<'a>(event: &'a Event, names: &[String]) -> &'a [Heard] {
    let Some((speaker, speech)) = event.speech() else { return &[] };
    hear_speech(speech, speaker, names, matches!(event, Event::Spoke { .. }))
}

/// Like [`hear`], for a speech that may not have been played yet.
pub fn hear_speech<'a>(
    speech: &'a Speech,
    speaker: Seat,
    names: &[String],
    is_public: bool,
) -> &'a [Heard] {
    speech.heard_or(|| {
        let mentions = reading::mentions(speech, names);
        let mut heard = match is_chinese(speech, &mentions) {
            true => chinese::hear(speech, &mentions, speaker),
            false => remarks::of(&network::chances(&tokens::split(speech, &mentions, speaker))),
        };
        // To call for a death in front of the table is to call for a vote.
        for it in heard.iter_mut().filter(|_| is_public) {
            if let Remark::Kills(seat) = it.remark {
                it.remark = Remark::Votes(seat);
            }
        }
        let mut seen = std::collections::BTreeSet::new();
        heard.retain(|it| seen.insert(it.remark));
        heard
    })
}

/// Weighs the words between the names. A character of Chinese says about as much as four letters.
fn is_chinese(speech: &str, mentions: &[(Range<usize>, Seat)]) -> bool {
    let weight =
        |it: char| 4 * i32::from(chinese::is_hanzi(it)) - i32::from(it.is_ascii_alphabetic());
    let weigh = |text: &str| text.chars().map(weight).sum::<i32>();
    weigh(speech) > mentions.iter().map(|it| weigh(&speech[it.0.clone()])).sum()
}
