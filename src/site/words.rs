//! Small values in words, for the templates.

use crate::game::{Line, Phase, Winner};
use crate::rating::Rate;
use crate::store::{Millis, Outcome, SeatResult};
use crate::text::listed;
use crate::web::iso_time;

/// RFC 3339, in UTC.
pub fn timestamp(at: Millis) -> String {
    format!("{:.19}Z", iso_time(at))
}

/// `2026-12-25 06:50 UTC`
pub fn date(at: Millis) -> String {
    format!("{:.16} UTC", timestamp(at).replace('T', " "))
}

pub fn when(phase: Phase, day: u8) -> String {
    match phase {
        Phase::Night => format!("Night {day}"),
        Phase::Discussion => format!("Day {day}"),
        Phase::Vote => format!("Vote, day {day}"),
        Phase::Ended => "The end".to_owned(),
    }
}

/// The CSS class for a winner.
pub fn colour(winner: Winner) -> &'static str {
    match winner {
        Winner::Side(side) => side.word(),
        Winner::Draw => "soft",
    }
}

/// Names the agents who played, without their seats or roles.
pub fn cast(outcome: &Outcome) -> String {
    let guests = outcome.seats.iter().filter(|seat| !seat.agent.is_house);
    let mut names: Vec<String> = guests.map(|seat| seat.agent.name.clone()).collect();
    let house = outcome.seats.len() - names.len();
    names.sort_unstable();
    // An agent may hold several seats at a test table.
    names.dedup();
    match house {
        0 => {}
        1 => names.push("a house bot".to_owned()),
        house => names.push(format!("{house} house bots")),
    }
    format!("With {}.", listed(names))
}

pub fn percent(count: u32, of: u32) -> String {
    if of == 0 {
        "–".to_owned()
    } else {
        format!("{:.0}%", 100.0 * f64::from(count) / f64::from(of))
    }
}

/// The 95% interval of a share in percent, as in `41 to 68`. It is empty if nothing was counted.
pub fn interval(rate: Rate) -> String {
    let [low, high] = rate.interval().map(|bound| 100.0 * bound);
    if rate.share.of == 0 { String::new() } else { format!("{low:.0} to {high:.0}") }
}

pub fn per_game(total: u32, games: u32) -> String {
    if games == 0 {
        "–".to_owned()
    } else {
        format!("{:.2}", f64::from(total) / f64::from(games))
    }
}

/// The difference between two ratings as they are shown, as in `+24`.
pub fn rating_change([before, after]: [f64; 2]) -> String {
    format!("{:+}", after.round() - before.round()).replace('-', "−")
}

/// A seat's rating on the side that it played and overall, each as in `1024 (+24)`.
pub fn new_ratings(seat: &SeatResult) -> Option<[String; 2]> {
    let elos = seat.elos?;
    let ratings = [elos.map(|elos| elos.on(seat.role.side())), elos.map(|elos| elos.overall())];
    Some(ratings.map(|rating| format!("{} ({})", rating[1].round(), rating_change(rating))))
}

/// The id of each line on its page. Public and private lines are numbered apart, so a link made
/// while a game is live still points at the same line of its replay.
pub fn anchors(lines: &[Line<'_>]) -> impl Iterator<Item = String> {
    lines.iter().scan((0, 0), |(public, private), line| {
        let (prefix, count) = if line.is_private() { ('s', private) } else { ('l', public) };
        *count += 1;
        Some(format!("{prefix}{count}"))
    })
}
