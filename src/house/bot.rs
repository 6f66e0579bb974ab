//! A built-in bot: a reasoner, with ears and a voice.

use super::listen;
use super::reasoner::weights::Weights;
use super::reasoner::{Reasoner, Record, Urge};
use super::voice::{Persona, Voice};
use crate::game::{Bookmark, Command, Move, Seat, Sight};

/// A move, with the private thought that goes with it.
pub struct Decision {
    pub play: Move,
    /// The reason for the move, which is published when the game ends.
    pub thought: Option<String>,
}

impl Decision {
    pub fn by(self, seat: Seat) -> Command {
        Command::Play { seat, play: self.play, thought: self.thought.map(Into::into) }
    }
}

impl From<Move> for Decision {
    fn from(play: Move) -> Self {
        Self { play, thought: None }
    }
}

/// The built-in player of one seat. Each method takes the table's record, which the bots at a
/// table may share, and first listens to any speech that nobody has listened to.
#[derive(Clone)]
pub struct Bot {
    pub reasoner: Reasoner,
    /// Without one it makes the same moves several times faster, with no words and no thoughts.
    pub voice: Option<Voice>,
    heard: Bookmark,
}

impl Bot {
    /// Anyone who knows `seed` can predict its moves.
    pub fn new(persona: Option<&'static Persona>, seed: u64) -> Self {
        let voice = persona.map(|persona| Voice::new(persona, seed));
        Self { voice, ..Reasoner::new(Weights::shipped(), seed).into() }
    }

    /// A legal move, or `None` if none is due.
    pub fn decide(&mut self, record: &mut Record, sight: Sight<'_>) -> Option<Decision> {
        self.catch_up(record, sight);
        let play = self.reasoner.decide(record, sight)?;
        Some(self.put_into_words(record, sight, play))
    }

    /// The kind of chat that it wants to send on an open floor, if any.
    pub fn urge(&mut self, record: &mut Record, sight: Sight<'_>) -> Option<Urge> {
        self.catch_up(record, sight);
        self.reasoner.urge(record, sight)
    }

    /// The chat that [`Bot::urge`] announces.
    pub fn chat(&mut self, record: &mut Record, sight: Sight<'_>) -> Option<Decision> {
        self.catch_up(record, sight);
        let play = self.reasoner.chat(record, sight)?;
        Some(self.put_into_words(record, sight, play))
    }

    /// Each other living player's chance of being a wolf, likeliest first.
    pub fn suspicions(&mut self, record: &mut Record, sight: Sight<'_>) -> Vec<(Seat, f32)> {
        self.catch_up(record, sight);
        self.reasoner.suspicions(record, sight)
    }

    /// Listens to and reads what is new, as any decision would first.
    pub fn catch_up(&mut self, record: &mut Record, sight: Sight<'_>) {
        for event in sight.since(&mut self.heard) {
            listen::hear(event, sight.names());
        }
        self.reasoner.catch_up(record, sight);
    }

    fn put_into_words(&mut self, record: &mut Record, sight: Sight<'_>, play: Move) -> Decision {
        let Some(voice) = self.voice else { return play.into() };
        let rationale = self.reasoner.explain(record, sight, &play);
        let thought = voice.think(record, sight, &play, rationale);
        Decision { play: voice.say(record, sight, play), thought }
    }
}

impl From<Reasoner> for Bot {
    fn from(reasoner: Reasoner) -> Self {
        Self { reasoner, voice: None, heard: Bookmark::default() }
    }
}
