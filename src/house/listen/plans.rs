//! Hears what one wolf proposes to another, in English or Chinese. Packmates have no reason to
//! hedge or mislead, so a name and the verb beside it are enough.

use super::seat_names::SeatNames;
use crate::game::{Seat, Seats};

const KILLS: &str = "kill killing attack eat bite hit tonight dies 刀 杀 今晚";
const VOTES: &str = "vote votes voting ballot lynch push accuse frame today tomorrow 投 推 票 白天";
const DENIALS: &str = "not don't dont never won't can't shouldn't spare avoid leave 别 不";
/// Conjunctions, each with the comma that replaces it. Those that mean "rather than" also negate
/// what follows.
const CONJUNCTIONS: [(&str, &str); 10] = [
    (" and ", ","),
    (" then ", ","),
    (" but ", ","),
    (" because ", ","),
    (" so ", ","),
    (" instead of ", ", not "),
    (" rather than ", ", not "),
    ("然后", ","),
    ("不如", ","),
    ("要不", ","),
];

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Plan {
    pub vote: Option<Seat>,
    pub kill: Option<Seat>,
}

/// Returns the vote and the kill that a packmate proposes. A non-wolf who is named with no verb is
/// the victim by night, and the one to vote out by day.
pub fn hear_plan(speech: &str, seat_names: &SeatNames, pack: Seats, is_night: bool) -> Plan {
    let text = CONJUNCTIONS
        .iter()
        .fold(seat_names.normalise(speech), |text, (from, to)| text.replace(from, to));
    let (mut plan, mut last_named, mut bare) = (Plan::default(), None, None);
    for clause in text.split(|c| ",.;!?\n，。；！？".contains(c)) {
        let words = || clause.split(|c: char| !c.is_ascii_alphanumeric() && c != '\'');
        let has = |cues: &str| {
            cues.split(' ').any(|cue| match cue.is_ascii() {
                true => words().any(|word| word == cue),
                false => clause.contains(cue),
            })
        };
        let mut seats = words().filter_map(|word| seat_names.seat(word.trim_end_matches("'s")));
        let outsider = seats.clone().find(|&seat| !pack.contains(seat));
        if has(DENIALS) {
            last_named = None;
            continue;
        }
        let named = outsider.or_else(|| seats.next());
        let slot = match (has(KILLS), has(VOTES)) {
            (true, _) => &mut plan.kill,
            (_, true) => &mut plan.vote,
            _ => {
                (last_named, bare) = (outsider.or(last_named), bare.or(outsider));
                continue;
            }
        };
        // `Player3 is the seer, kill her`.
        *slot = named.or(*slot).or(last_named.take());
    }
    match is_night {
        true => Plan { vote: None, kill: plan.kill.or(bare) },
        false if plan == Plan::default() => Plan { vote: bare, kill: None },
        false => plan,
    }
}
