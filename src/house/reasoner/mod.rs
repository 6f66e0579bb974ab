//! The built-in player, which needs no language model.
//!
//! On each turn a [`Reasoner`] does four things:
//!
//! 1. It reads the view's new lines into [`memory`] and [`secrets`].
//! 2. It weighs every possible deal by them ([`beliefs`], [`evidence`]), into a [`situation`].
//! 3. It chooses a move ([`tactics`], [`night`], [`role_claims`], [`pack`], [`turn_taking`]).
//! 4. It words the move ([`arguments`], [`speech`], [`phrases`]) in the voice of a [`Persona`].

mod arguments;
mod beliefs;
mod decision;
mod evidence;
mod memory;
mod night;
mod pack;
mod persona;
mod personas;
pub(super) mod phrases;
mod role_claims;
mod secrets;
mod situation;
mod speech;
mod tactics;
mod turn_taking;

pub use decision::Decision;
pub use persona::Persona;
pub use personas::PERSONAS;
pub use phrases::Language;
pub use turn_taking::{Urge, chats_today, speaking_order};

use crate::game::{Floor, Move, Question, Seat, View};
use memory::Memory;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use situation::{Situation, Traits};

/// The built-in player of one seat in one game. It learns everything from the view, its own
/// past speeches included, so a new one can take over at any point.
pub struct Reasoner {
    traits: Traits,
    rng: SmallRng,
    memory: Option<Memory>,
}

impl Reasoner {
    pub fn new(persona: &'static Persona, seed: u64) -> Self {
        let mut rng = SmallRng::seed_from_u64(seed);
        let boldness = rng.random::<f32>() * 0.7 + persona.daring * 0.3;
        let traits = Traits { persona, boldness, seed, language: Language::English };
        Self { traits, rng, memory: None }
    }

    /// Sets the language that it speaks. It understands every language regardless.
    pub fn speak_in(&mut self, language: Language) {
        self.traits.language = language;
    }

    /// Returns a legal move, or `None` if none is due. On an open floor it ends its talk once it
    /// has nothing to add.
    pub fn decide(&mut self, view: &View<'_>) -> Option<Decision> {
        let ask = view.me.as_ref()?.ask?;
        let silence = Decision { play: Move::Speak(None), thought: None };
        if ask.floor == Floor::Open {
            return self.chat(view).or(Some(silence));
        }
        let situation =
            Situation::new(view, Memory::catch_up(&mut self.memory, view), self.traits)?;
        Some(match ask.question {
            Question::Speak if ask.floor == Floor::Pack => {
                let words = pack::confer(&situation, &mut self.rng);
                Decision { play: Move::Speak(words.map(Into::into)), thought: None }
            }
            Question::Speak => speech::compose(&situation, &mut self.rng),
            Question::Vote => Decision {
                play: Move::Vote(situation.ballot()),
                thought: Some(situation.ballot_reason()),
            },
            Question::Potion => night::potion(&situation, ask),
            Question::Use(power) => night::act(&situation, power, ask.targets, &mut self.rng)?,
        })
    }

    /// Returns the kind of chat that it wants to send on an open floor, if any. Calling this does
    /// not affect later decisions.
    pub fn urge(&mut self, view: &View<'_>) -> Option<Urge> {
        turn_taking::urge(&Situation::new(
            view,
            Memory::catch_up(&mut self.memory, view),
            self.traits,
        )?)
    }

    /// Writes the chat that [`Reasoner::urge`] announces. An open floor accepts it even after the
    /// seat has ended its talk.
    pub fn chat(&mut self, view: &View<'_>) -> Option<Decision> {
        let situation =
            Situation::new(view, Memory::catch_up(&mut self.memory, view), self.traits)?;
        Some(match turn_taking::urge(&situation)? {
            Urge::Speak => speech::compose(&situation, &mut self.rng),
            Urge::Whisper(to) => {
                let words = pack::whisper(&situation, &mut self.rng);
                Decision { play: Move::Whisper(to, words.into()), thought: None }
            }
        })
    }

    /// Returns each other living player's chance of being a wolf, likeliest first.
    pub fn suspicions(&mut self, view: &View<'_>) -> Vec<(Seat, f32)> {
        let memory = Memory::catch_up(&mut self.memory, view);
        Situation::new(view, memory, self.traits)
            .map(|situation| situation.suspicions())
            .unwrap_or_default()
    }
}
