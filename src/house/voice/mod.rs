//! Puts a bot's remarks into words, and writes the thoughts behind its moves.
//!
//! A public speech is worded from its remarks and the [`Scene`], which holds nothing secret, so the
//! words cannot give away anything that the remarks do not. [`points`], [`grounds`] and [`asides`]
//! choose what to say, and a [`Pen`] finds the words for it in the [`phrases`].

mod asides;
mod grounds;
mod heard;
mod pen;
mod persona;
pub(super) mod phrases;
mod points;
mod scene;
mod thoughts;

pub use heard::what_was_heard;
pub use persona::{PERSONAS, Persona};
pub use phrases::Language;

use super::reasoner::{Rationale, Record};
use crate::game::{Bookmark, Floor, Move, Sight, Speech};
use crate::reading::shorten;
use pen::Pen;
use scene::Scene;

/// How many drafts of a speech may prove too long before it is cut to its bare remarks.
const DRAFTS: usize = 6;

#[derive(Clone, Copy)]
pub struct Voice {
    pub language: Language,
    persona: &'static Persona,
    seed: u64,
}

impl Voice {
    pub fn new(persona: &'static Persona, seed: u64) -> Self {
        Self { language: Language::English, persona, seed }
    }

    /// Gives words to the speech in a move.
    pub fn say(self, record: &Record, sight: Sight<'_>, play: Move) -> Move {
        match play {
            Move::Speak(Some(speech)) => {
                let is_public = sight.ask().is_none_or(|ask| ask.floor != Floor::Pack);
                Move::Speak(Some(self.word(&speech, record, sight, is_public)))
            }
            Move::Whisper(to, speech) => {
                Move::Whisper(to, self.word(&speech, record, sight, false))
            }
            play => play,
        }
    }

    /// The private thought that goes with a move, if there is anything to say. It is in English.
    pub fn think(
        self,
        record: &Record,
        sight: Sight<'_>,
        play: &Move,
        why: Option<Rationale>,
    ) -> Option<String> {
        let scene = Scene::new(record, sight, sight.public_since(&mut Bookmark::default()));
        let lines = Some(scene.thought(sight.role(), play, why)).filter(|it| !it.is_empty())?;
        let earlier = sight.since(&mut Bookmark::default()).filter_map(|event| event.words());
        let voice = Self { language: Language::English, ..self };
        Some(Pen::new(voice, &scene, earlier.map(|it| it.1)).write(&lines))
    }

    fn word(self, speech: &Speech, record: &Record, sight: Sight<'_>, is_public: bool) -> Speech {
        let scene = match is_public {
            true => Scene::new(record, sight, sight.public_since(&mut Bookmark::default())),
            false => Scene::new(record, sight, sight.since(&mut Bookmark::default())),
        };
        let pen = &mut Pen::new(self, &scene, scene.speeches.iter().map(|it| &**it.speech));
        let (remarks, rules) = (Vec::from_iter(speech.remarks()), record.rules);
        let mut draft = |is_terse| {
            pen.is_terse = is_terse;
            let lines = if is_public { scene.speech(&remarks, pen) } else { scene.plot(&remarks) };
            shorten(&pen.write(&lines), rules.speech_limit, rules.word_limit())
        };
        let whole = (0..DRAFTS).map(|_| draft(false)).find(|(_, cut)| cut.is_none());
        Speech::meaning(whole.unwrap_or_else(|| draft(true)).0, &remarks)
    }
}
