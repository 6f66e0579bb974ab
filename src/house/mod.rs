//! The server's own players. They are handed one seat's view and nothing else, so they can
//! neither cheat nor tell a house bot from a guest.
//!
//! A [`Reasoner`] reads new lines into its [`memory`], weighs every possible deal by them
//! ([`beliefs`], [`evidence`]), chooses ([`tactics`], [`cover`]) and explains itself ([`case`],
//! [`speech`]) in the voice of a [`Persona`].

mod beliefs;
mod case;
mod cover;
mod evidence;
mod listen;
mod memory;
pub mod model;
mod persona;
mod phrases;
mod sim;
mod speech;
mod tactics;
#[cfg(test)]
mod tests;

pub use listen::is_game_word;
pub use persona::{PERSONAS, Persona};
pub use sim::{Policy, play_game};

use crate::game::{Floor, Move, Question, Seat, View};
use memory::Memory;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use tactics::Mind;

/// What a built-in bot's profile gives as its model.
pub const MODEL: &str = "built-in";

pub struct Decision {
    pub play: Move,
    /// Why, for those who read the game afterwards.
    pub thought: Option<String>,
}

/// The built-in player of one seat in one game. It learns everything from the view, its own
/// past speeches included, so a new one can take over at any point.
pub struct Reasoner {
    persona: &'static Persona,
    /// How bold it feels in this game, from 0 to 1.
    nerve: f32,
    rng: SmallRng,
    memory: Option<Memory>,
}

impl Reasoner {
    pub fn new(persona: &'static Persona, seed: u64) -> Self {
        let mut rng = SmallRng::seed_from_u64(seed);
        Self { persona, nerve: rng.random::<f32>() * 0.7 + persona.daring * 0.3, rng, memory: None }
    }

    /// A legal move, if one is due.
    pub fn decide(&mut self, view: &View<'_>) -> Option<Decision> {
        let ask = view.me.as_ref()?.ask?;
        let memory = Memory::caught_up(&mut self.memory, view);
        let mind = Mind::new(view, memory, self.persona, self.nerve)?;
        Some(match ask.question {
            Question::Speak
                if ask.floor == Floor::Pack
                    || (ask.floor == Floor::Open
                        && memory.of(mind.me).today.turns >= mind.turns_a_day()) =>
            {
                Decision { play: Move::Speak(None), thought: None }
            }
            Question::Potion => Decision { play: ask.options().next()?, thought: None },
            Question::Speak => {
                let speech = speech::compose(&mind, &mut self.rng);
                Decision { play: Move::Speak(Some(speech.text.into())), thought: speech.thought }
            }
            Question::Vote => {
                Decision { play: Move::Vote(mind.ballot()), thought: Some(mind.reckoning()) }
            }
            Question::Use(power) => {
                let (target, why) = mind.night_target(power, ask.targets, &mut self.rng)?;
                Decision { play: Move::Use(power, target), thought: Some(why) }
            }
        })
    }

    /// Each other living player's chance of being a wolf, likeliest first.
    pub fn suspicions(&mut self, view: &View<'_>) -> Vec<(Seat, f32)> {
        let memory = Memory::caught_up(&mut self.memory, view);
        Mind::new(view, memory, self.persona, self.nerve)
            .map(|mind| mind.suspicions())
            .unwrap_or_default()
    }
}
