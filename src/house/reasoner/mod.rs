//! The built-in player, which needs no language model.
//!
//! On each turn a [`Reasoner`] does four things:
//!
//! 1. It reads the view's new lines into the table's [`record`] and its own [`secrets`].
//! 2. It weighs every possible deal by them ([`beliefs`], [`evidence`]), into a [`situation`].
//! 3. It chooses a move ([`tactics`], [`night`], [`intent`], [`pack`], [`turn_taking`]).
//! 4. It words the move ([`arguments`], [`answers`], [`speech`], [`draft`]) in the voice of a
//!    [`Persona`].
//!
//! Its random draws are fresh in each turn and come from its secret seed. How it plays on therefore
//! depends on its view alone, and not on a mood that earlier moves could have given away. A rollout
//! relies on that when it continues a live game with other seeds.

mod answers;
mod arguments;
mod beliefs;
mod decision;
mod draft;
mod evidence;
mod fact_check;
mod hearing;
mod intent;
mod motive;
mod night;
mod pack;
mod persona;
mod personas;
pub(super) mod phrases;
mod record;
mod role_claims;
mod said;
mod secrets;
mod situation;
mod speech;
mod tactics;
mod turn_taking;

pub use decision::Decision;
pub use hearing::heard_in_speech;
pub use persona::Persona;
pub use personas::{PERSONAS, STAND_IN_PERSONA, persona_named};
pub use phrases::Language;
pub use turn_taking::{Urge, chats_today, speaking_order};

use crate::game::{Floor, Move, Question, Seat, View};
use intent::Intent;
use parking_lot::Mutex;
use rand::SeedableRng;
use rand::rngs::SmallRng;
use record::Record;
use secrets::Secrets;
use situation::Situation;
use std::sync::Arc;

/// The public record of one game, for all the reasoners at its table. It holds nothing that a
/// spectator could not know. Clones share it.
#[derive(Clone, Default)]
pub struct SharedRecord(Arc<Mutex<Option<Box<Record>>>>);

impl SharedRecord {
    /// Returns a record that has read what this one has, and goes on separately.
    pub(super) fn copy(&self) -> Self {
        Self(Arc::new(Mutex::new(self.0.lock().clone())))
    }
}

/// The built-in player of one seat in one game. It learns everything from the view, its own
/// past speeches included, so a new one can take over at any point.
pub struct Reasoner {
    persona: &'static Persona,
    language: Language,
    seed: u64,
    record: SharedRecord,
    secrets: Secrets,
    /// Whether it leaves out the words of its speeches, and the thoughts behind its ballots.
    is_wordless: bool,
}

impl Reasoner {
    /// Makes a reasoner with a record of its own. Anyone who knows `seed` can predict its moves.
    pub fn new(persona: &'static Persona, seed: u64) -> Self {
        Self::sharing(SharedRecord::default(), persona, seed)
    }

    /// Makes a reasoner that plays as [`Reasoner::new`] does, and shares the work of reading with
    /// others. None of them may be shown a view older than one that another has seen.
    pub fn sharing(record: SharedRecord, persona: &'static Persona, seed: u64) -> Self {
        Self {
            persona,
            language: Language::English,
            seed,
            record,
            secrets: Secrets::default(),
            is_wordless: false,
        }
    }

    /// Returns a copy that plays on with another seed, several times faster. It makes the same
    /// moves, but its speeches have no words: their remarks go straight to `record`, so every
    /// listener must share that.
    pub(super) fn for_rollout(&self, record: SharedRecord, seed: u64) -> Self {
        Self { seed, record, secrets: self.secrets.clone(), is_wordless: true, ..*self }
    }

    /// Reads the view's new lines, which any decision would do first.
    pub(super) fn observe(&mut self, view: &View<'_>) {
        self.consider(view, |_, _| Some(()));
    }

    /// Sets the language that it speaks. It understands every language regardless.
    pub fn speak_in(&mut self, language: Language) {
        self.language = language;
    }

    /// Returns a legal move, or `None` if none is due. On an open floor it ends its talk once it
    /// has nothing to add.
    pub fn decide(&mut self, view: &View<'_>) -> Option<Decision> {
        let ask = view.me.as_ref()?.ask?;
        let silence = Decision { play: Move::Speak(None), thought: None };
        if ask.floor == Floor::Open {
            return self.chat(view).or(Some(silence));
        }
        if ask.question == Question::Speak && ask.floor != Floor::Pack {
            return self.speak(view);
        }
        let (explains, mut motive) = (!self.is_wordless, self.secrets.ballot_motive);
        let decision = self.consider(view, |situation, rng| match ask.question {
            Question::Speak => {
                let words = pack::confer(situation, rng);
                Some(Decision { play: Move::Speak(words.map(Into::into)), thought: None })
            }
            Question::Vote => {
                let target = situation.ballot();
                let explained = target.filter(|_| explains);
                motive = explained.map(|it| situation.motive(it));
                let thought = explained.map(|it| situation.explain_ballot(it));
                Some(Decision { play: Move::Vote(target), thought })
            }
            Question::Potion => Some(night::potion(situation, ask)),
            Question::Use(power) => night::act(situation, power, ask.targets),
        });
        self.secrets.ballot_motive = motive;
        let is_legal = |it: &Decision| {
            ask.question == Question::Speak || ask.options().any(|option| option == it.play)
        };
        decision.filter(is_legal).or_else(|| {
            let suspicions = self.suspicions(view);
            let suspect = suspicions.iter().find(|it| ask.targets.contains(it.0));
            let aimed = suspect.and_then(|it| ask.question.aimed_at(it.0));
            Some(Decision { play: aimed.or_else(|| ask.options().last())?, thought: None })
        })
    }

    fn speak(&mut self, view: &View<'_>) -> Option<Decision> {
        if !self.is_wordless {
            return self.consider(view, |situation, rng| Some(speech::compose(situation, rng)));
        }
        let intent = self.consider(view, |situation, rng| Some(Intent::choose(situation, rng)))?;
        self.record.0.lock().as_mut()?.unworded = Some(intent.remarks());
        Some(Decision { play: Move::Speak(Some("…".into())), thought: None })
    }

    /// Returns the kind of chat that it wants to send on an open floor, if any. Calling this does
    /// not affect later decisions.
    pub fn urge(&mut self, view: &View<'_>) -> Option<Urge> {
        self.consider(view, |situation, _| turn_taking::urge(situation))
    }

    /// Writes the chat that [`Reasoner::urge`] announces. An open floor accepts it even after the
    /// seat has ended its talk.
    pub fn chat(&mut self, view: &View<'_>) -> Option<Decision> {
        let Urge::Whisper(to) = self.urge(view)? else { return self.speak(view) };
        let words = self.consider(view, |situation, rng| Some(pack::whisper(situation, rng)))?;
        Some(Decision { play: Move::Whisper(to, words.into()), thought: None })
    }

    /// Returns each other living player's chance of being a wolf, likeliest first.
    pub fn suspicions(&mut self, view: &View<'_>) -> Vec<(Seat, f32)> {
        self.consider(view, |situation, _| Some(situation.suspicions())).unwrap_or_default()
    }

    /// Reads the view's new lines, and calls `choose` with the situation and this turn's random
    /// numbers. It is `None` for a spectator's view.
    fn consider<T>(
        &mut self,
        view: &View<'_>,
        choose: impl FnOnce(&Situation<'_>, &mut SmallRng) -> Option<T>,
    ) -> Option<T> {
        let turn = u64::from(view.day) << u16::BITS | u64::from(view.me.as_ref()?.turn);
        let rng = &mut SmallRng::seed_from_u64(self.seed ^ turn << u32::BITS);
        let mut record = self.record.0.lock();
        let record = record.get_or_insert_with(|| Box::new(Record::new(view)));
        record.catch_up(view);
        self.secrets.catch_up(view, record);
        choose(&Situation::new(view, record, &self.secrets, self.persona, self.language, rng)?, rng)
    }
}
