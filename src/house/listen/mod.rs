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

use crate::game::{Event, Heard, Remark, Seat, Seats, Speech, Statement};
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
        doubt_far_pairs(&mut heard, &names_by_sentence(speech, &mentions, speaker));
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

/// Whom each sentence names. The speaker counts as named in all of them.
fn names_by_sentence(speech: &str, mentions: &[(Range<usize>, Seat)], speaker: Seat) -> Vec<Seats> {
    let sentences =
        mentions.chunk_by(|one, next| !speech[one.0.end..next.0.start].contains(['.', '!', '?']));
    sentences.map(|it| it.iter().map(|it| it.1).chain([speaker]).collect()).collect()
}

/// The network can pair a player with a name from another sentence. Such a statement is never sure,
/// so it makes nobody a liar, and it is dropped if a sentence of the player's own explains it.
fn doubt_far_pairs(heard: &mut Vec<Heard>, sentences: &[Seats]) {
    let pair = |it: &Heard| {
        let Remark::Recalls(Statement { about, act }) = it.remark else { return None };
        let object = act.object()?;
        Some((about, sentences.iter().any(|named| named.contains(about) && named.contains(object))))
    };
    let explained =
        Seats::from_iter(heard.iter().filter_map(pair).filter(|it| it.1).map(|it| it.0));
    heard.retain_mut(|it| {
        let Some((about, false)) = pair(it) else { return true };
        it.is_sure = false;
        !explained.contains(about)
    });
}

/// Weighs the words between the names. A character of Chinese says about as much as four letters.
fn is_chinese(speech: &str, mentions: &[(Range<usize>, Seat)]) -> bool {
    let weight =
        |it: char| 4 * i32::from(chinese::is_hanzi(it)) - i32::from(it.is_ascii_alphabetic());
    let weigh = |text: &str| text.chars().map(weight).sum::<i32>();
    weigh(speech) > mentions.iter().map(|it| weigh(&speech[it.0.clone()])).sum()
}
