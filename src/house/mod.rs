//! The server's own players. They are handed one seat's view and nothing else, so they can
//! neither cheat nor tell a house bot from a guest.
//!
//! A [`Reasoner`] reads new lines into its [`memory`] and [`secrets`], weighs every possible deal
//! by them ([`beliefs`], [`evidence`], [`mind`]), chooses ([`tactics`], [`night`], [`cover`],
//! [`pack`], [`floor`]) and explains itself ([`case`], [`speech`]) in the voice of a [`Persona`].

mod beliefs;
mod case;
mod cover;
mod evidence;
mod floor;
mod listen;
mod memory;
mod mind;
pub mod model;
mod night;
mod pack;
mod persona;
mod phrases;
mod secrets;
mod sim;
mod speech;
mod tactics;
#[cfg(test)]
mod tests;

pub use floor::{Urge, chats_today, speaking_order};
pub use listen::is_game_word;
pub use persona::{PERSONAS, Persona};
pub use phrases::Language;
pub use sim::{Policy, play_game};

use crate::game::{Floor, Move, Question, Seat, View};
use memory::Memory;
use mind::{Character, Mind};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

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
    character: Character,
    rng: SmallRng,
    memory: Option<Memory>,
}

impl Reasoner {
    pub fn new(persona: &'static Persona, seed: u64) -> Self {
        let mut rng = SmallRng::seed_from_u64(seed);
        let nerve = rng.random::<f32>() * 0.7 + persona.daring * 0.3;
        let character = Character { persona, nerve, seed, language: Language::English };
        Self { character, rng, memory: None }
    }

    /// It listens in every language, whichever it speaks.
    pub fn speak_in(&mut self, language: Language) {
        self.character.language = language;
    }

    /// A legal move, if one is due. On an open floor it ends its talk once it has nothing to add.
    pub fn decide(&mut self, view: &View<'_>) -> Option<Decision> {
        let ask = view.me.as_ref()?.ask?;
        let silence = Decision { play: Move::Speak(None), thought: None };
        if ask.floor == Floor::Open {
            return self.chat(view).or(Some(silence));
        }
        let mind = Mind::new(view, Memory::caught_up(&mut self.memory, view), self.character)?;
        Some(match ask.question {
            Question::Speak if ask.floor == Floor::Pack => {
                let words = pack::confer(&mind, &mut self.rng);
                Decision { play: Move::Speak(words.map(Into::into)), thought: None }
            }
            Question::Speak => speech::compose(&mind, &mut self.rng),
            Question::Vote => {
                Decision { play: Move::Vote(mind.ballot()), thought: Some(mind.reckoning()) }
            }
            Question::Potion => night::potion(&mind, ask),
            Question::Use(power) => night::act(&mind, power, ask.targets, &mut self.rng)?,
        })
    }

    /// What kind of thing it has to say on an open floor, if anything. Asking changes nothing.
    pub fn urge(&mut self, view: &View<'_>) -> Option<Urge> {
        floor::urge(&Mind::new(view, Memory::caught_up(&mut self.memory, view), self.character)?)
    }

    /// Says what it has an urge to. An open floor takes it even after the seat has ended its talk.
    pub fn chat(&mut self, view: &View<'_>) -> Option<Decision> {
        let mind = Mind::new(view, Memory::caught_up(&mut self.memory, view), self.character)?;
        Some(match floor::urge(&mind)? {
            Urge::Speak => speech::compose(&mind, &mut self.rng),
            Urge::Whisper(to) => {
                let words = pack::whisper(&mind, &mut self.rng);
                Decision { play: Move::Whisper(to, words.into()), thought: None }
            }
        })
    }

    /// Each other living player's chance of being a wolf, likeliest first.
    pub fn suspicions(&mut self, view: &View<'_>) -> Vec<(Seat, f32)> {
        let memory = Memory::caught_up(&mut self.memory, view);
        Mind::new(view, memory, self.character).map(|mind| mind.suspicions()).unwrap_or_default()
    }
}
