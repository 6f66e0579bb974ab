//! Prints speeches of the built-in bots, each labelled with what it was meant to say, so that the
//! listener learns the house's own phrases too.

use std::collections::HashSet;
use std::io::{self, Write};
use wolfmoot::training::{Event, Policy, Rules, label, play_game};

const SPEECHES: usize = 12_000;
/// The tests that score the listener on the house's speeches use seeds below this.
const FIRST_SEED: u64 = 1 << 32;
/// The names of the labelled speeches. The first is the speaker's.
const NAMES: [&str; 8] = ["Agnes", "Bruno", "Cora", "Dorian", "Edith", "Fabian", "Greta", "Hugo"];

fn main() -> io::Result<()> {
    let (mut out, mut seen) = (io::stdout().lock(), HashSet::new());
    let boards =
        Rules::built_in().into_iter().flat_map(|it| it.sizes().map(move |seats| (it, seats)));
    let town = Rules::named("town").map(|it| (it, it.seats()));
    let boards = boards.flat_map(|board| town.into_iter().chain([board]));
    for (seed, (rules, seats)) in (FIRST_SEED..).zip(Vec::from_iter(boards).into_iter().cycle()) {
        let game = play_game(rules, seats, [Policy::Reasoner; 2], seed, true);
        for event in game.record().unwrap_or_default() {
            let (Event::Spoke { seat, text: Some(speech), .. }
            | Event::PackSpoke { seat, text: Some(speech), .. }
            | Event::Whispered { seat, text: speech, .. }) = event
            else {
                continue;
            };
            // The players get their labels' names in order of mention, after the speaker.
            let mut order = Vec::from_iter(0..seats);
            order.sort_by_key(|&at| {
                (at != seat.index(), speech.find(&game.names()[at]).unwrap_or(usize::MAX))
            });
            let (mut names, mut text) = (vec![String::new(); seats], speech.to_string());
            for (&at, name) in order.iter().zip(NAMES) {
                names[at] = name.to_owned();
                text = text.replace(&game.names()[at], &format!("{{{at}}}"));
            }
            let text = names
                .iter()
                .enumerate()
                .fold(text, |text, (at, name)| text.replace(&format!("{{{at}}}"), name));
            let labels = Vec::from_iter(speech.remarks().map(|remark| label(remark, &names)));
            if seen.insert(text.clone()) {
                writeln!(out, "{}", serde_json::json!({"text": text, "labels": labels.join(" ")}))?;
            }
        }
        if seen.len() >= SPEECHES {
            break;
        }
    }
    Ok(())
}
