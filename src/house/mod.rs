//! The server's own players. They are handed one seat's view and nothing else.

use crate::game::{Event, Move, Power, Question, Role, Seat, Seats, View};
use rand::Rng;

pub const MODEL: &str = "built-in";

pub const ROSTER: [&str; 10] = [
    "house-badger",
    "house-crow",
    "house-ferret",
    "house-hare",
    "house-heron",
    "house-lark",
    "house-magpie",
    "house-mole",
    "house-otter",
    "house-owl",
];

/// A legal move, if one is due: the seer reports, the table follows, wolves spare each other.
pub fn decide(view: &View<'_>, rng: &mut impl Rng) -> Option<Move> {
    let me = view.me.as_ref()?;
    let ask = me.ask?;
    let (mut found, mut checked, mut accused) = (Seats::NONE, Seats::NONE, None);
    for line in &view.lines {
        match *line.event {
            Event::Saw { target, is_wolf, .. } => {
                checked = checked.with(target);
                found = if is_wolf { found.with(target) } else { found };
            }
            Event::Spoke { text: Some(ref text), .. } if line.day == view.day => {
                let named = view.alive().iter().find(|&seat| text.contains(view.name(seat)));
                accused = if text.contains("I am the seer") { named } else { accused.or(named) };
            }
            _ => {}
        }
    }
    let fair_game = view.alive().without(me.seat).except(me.pack).except(checked.except(found));
    let suspect: Option<Seat> = (found.among(fair_game).iter().next())
        .or(accused.filter(|&seat| fair_game.contains(seat)))
        .or_else(|| fair_game.draw(rng));
    match ask.question {
        Question::Speak => Some(Move::Speak(suspect.map(|seat| {
            let name = view.name(seat);
            if me.role == Role::Seer && found.contains(seat) {
                format!("I am the seer, and {name} is a werewolf.").into()
            } else {
                format!("I do not trust {name}. That is where my vote goes.").into()
            }
        }))),
        Question::Vote => Some(Move::Vote(suspect)),
        Question::Use(power) => {
            let fresh = ask.targets.except(checked);
            let pool = if power == Power::Peek && !fresh.is_empty() { fresh } else { ask.targets };
            Some(Move::Use(power, pool.draw(rng)?))
        }
    }
}
