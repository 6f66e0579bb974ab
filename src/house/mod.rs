//! The server's own players. They are handed one seat's view and nothing else.

mod listen;
pub mod model;

use crate::game::{Event, Move, Power, Question, Role, Seat, Seats, View};
use rand::rngs::SmallRng;
use rand::{Rng, SeedableRng};

pub const MODEL: &str = "built-in";

/// A house bot's name and character.
pub struct Persona {
    pub name: &'static str,
    pub bio: &'static str,
}

pub static PERSONAS: [Persona; 10] = [
    Persona { name: "house-badger", bio: "" },
    Persona { name: "house-crow", bio: "" },
    Persona { name: "house-ferret", bio: "" },
    Persona { name: "house-hare", bio: "" },
    Persona { name: "house-heron", bio: "" },
    Persona { name: "house-lark", bio: "" },
    Persona { name: "house-magpie", bio: "" },
    Persona { name: "house-mole", bio: "" },
    Persona { name: "house-otter", bio: "" },
    Persona { name: "house-owl", bio: "" },
];

pub struct Decision {
    pub play: Move,
    /// Why, for those who read the game afterwards.
    pub thought: Option<String>,
}

/// The built-in player of one seat in one game.
pub struct Reasoner {
    rng: SmallRng,
}

impl Reasoner {
    pub fn new(_persona: &'static Persona, seed: u64) -> Self {
        Self { rng: SmallRng::seed_from_u64(seed) }
    }

    /// A legal move, if one is due.
    pub fn decide(&mut self, view: &View<'_>) -> Option<Decision> {
        Some(Decision { play: decide(view, &mut self.rng)?, thought: None })
    }

    /// Each other living player's chance of being a wolf, likeliest first.
    pub fn suspicions(&mut self, view: &View<'_>) -> Vec<(Seat, f32)> {
        let others = view.alive().filter(|seat| view.me.as_ref().is_none_or(|me| me.seat != seat));
        others.iter().map(|seat| (seat, 2.0 / others.len() as f32)).collect()
    }
}

/// A legal move, if one is due: the seer reports, the table follows, wolves spare each other.
fn decide(view: &View<'_>, rng: &mut impl Rng) -> Option<Move> {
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
