//! The built-in player, which needs no language model. It reads remarks and events, never words.
//!
//! On each turn a [`Reasoner`] does three things:
//!
//! 1. It reads what is new into the table's [`record`] and its own [`secrets`].
//! 2. It weighs every possible deal by them ([`evidence`], [`beliefs`]).
//! 3. It describes its options ([`features`]), and draws a move ([`claims`], [`talk`], [`night`]).
//!
//! The numbers behind the last two are its [`weights`]. Its random draws are fresh in each turn and
//! come from its secret seed. How it plays on therefore depends on what it has seen alone, which a
//! rollout relies on when it continues a live game with other seeds.

pub mod beliefs;
mod claims;
mod describing;
pub mod evidence;
pub mod features;
mod night;
pub mod observation;
mod record;
mod secrets;
mod situation;
mod small_points;
mod talk;
mod turn_taking;
pub mod weights;

pub use record::Record;
pub use situation::Pick;
pub use turn_taking::{Urge, chats_today, speaking_order};

use crate::game::{Floor, Move, Question, Remark, Seat, Seats, Sight, Speech};
use features::{Aim, Mark};
use rand::SeedableRng;
use rand::rngs::SmallRng;
use secrets::Secrets;
use situation::{Situation, best};
use std::cell::RefCell;
use std::sync::Arc;
use weights::Weights;

/// The built-in player of one seat in one game. It learns everything from what the seat sees, its
/// own past speeches included, so a new one can take over at any point.
///
/// Each method takes the table's record, and brings it up to date. Speeches that nobody has
/// listened to count as empty.
#[derive(Clone)]
pub struct Reasoner {
    /// Anyone who knows this can predict its moves.
    pub seed: u64,
    /// The choices that it has drawn, if it is being trained.
    pub picks: Option<RefCell<Vec<Pick>>>,
    weights: Arc<Weights>,
    secrets: Secrets,
}

/// Why a reasoner would make a move.
pub struct Rationale {
    /// What counts most for this target over the others. It is `None` if nothing does.
    pub mark: Option<Mark>,
    /// The odds given all that the seat knows.
    pub odds: beliefs::Odds,
    /// The living players whom it could have chosen.
    pub alternatives: Seats,
    /// Whom it has checked.
    pub seen: Seats,
}

impl Reasoner {
    pub fn new(weights: Arc<Weights>, seed: u64) -> Self {
        Self { seed, picks: None, weights, secrets: Secrets::default() }
    }

    /// Reads what is new, as any decision would first.
    pub fn catch_up(&mut self, record: &mut Record, sight: Sight<'_>) {
        record.catch_up(sight);
        self.secrets.catch_up(sight);
    }

    /// A legal move, or `None` if none is due. Its speeches have remarks and no words. On an open
    /// floor it ends its talk once it has nothing to add.
    pub fn decide(&mut self, record: &mut Record, sight: Sight<'_>) -> Option<Move> {
        let ask = sight.ask()?;
        if ask.question == Question::Speak && ask.floor == Floor::Open {
            return self.chat(record, sight).or(Some(Move::Speak(None)));
        }
        let (situation, ref mut rng) = self.consider(record, sight);
        Some(match ask.question {
            Question::Speak if ask.floor == Floor::Pack => {
                Move::Speak(Some(situation.confer(rng)).filter(|it| !it.is_empty()).map(wordless))
            }
            Question::Speak => Move::Speak(Some(wordless(situation.speech(rng)))),
            Question::Vote => Move::Vote(situation.ballot(ask.targets, rng)),
            Question::Potion => situation.use_potion(ask, rng),
            Question::Use(power) => situation.use_power(power, ask.targets, rng),
        })
    }

    /// The kind of chat that it wants to send on an open floor, if any.
    pub fn urge(&mut self, record: &mut Record, sight: Sight<'_>) -> Option<Urge> {
        let chats_left = sight.chats_left()?;
        self.consider(record, sight).0.urge(chats_left)
    }

    /// The chat that [`Reasoner::urge`] announces. An open floor accepts it even after the seat has
    /// ended its talk.
    pub fn chat(&mut self, record: &mut Record, sight: Sight<'_>) -> Option<Move> {
        let (situation, mut rng) = self.consider(record, sight);
        Some(match situation.urge(sight.chats_left()?)? {
            Urge::Whisper(to) => Move::Whisper(to, wordless(situation.whisper(&mut rng))),
            Urge::Speak => Move::Speak(Some(wordless(situation.speech(&mut rng)))),
        })
    }

    /// Each other living player's chance of being a wolf, likeliest first.
    pub fn suspicions(&mut self, record: &mut Record, sight: Sight<'_>) -> Vec<(Seat, f32)> {
        let (situation, _) = self.consider(record, sight);
        let mut odds =
            Vec::from_iter(situation.others.iter().map(|it| (it, situation.own_odds().wolf(it))));
        odds.sort_by(|a, b| b.1.total_cmp(&a.1));
        odds
    }

    /// Says what lies behind a move that is on offer now.
    pub fn explain(
        &mut self,
        record: &mut Record,
        sight: Sight<'_>,
        play: &Move,
    ) -> Option<Rationale> {
        let (situation, _) = self.consider(record, sight);
        let (odds, seen) = (*situation.own_odds(), situation.secrets.visions.seats());
        let (aim, target) = match *play {
            Move::Vote(target) => (Aim::Vote(situation.camp), target?),
            Move::Use(power, target) => (Aim::of(power), target),
            _ => return Some(Rationale { mark: None, odds, alternatives: situation.others, seen }),
        };
        let alternatives = sight.ask()?.targets.without(target);
        let (weights, marks) =
            (situation.weights.aim(aim, situation.settings), situation.marker(aim, false));
        let (own, others) = (marks(target), Vec::from_iter(alternatives.iter().map(&marks)));
        // Only what the target has more of can be given as a reason.
        let lead = |mark: Mark| {
            let usual = others.iter().map(|it| it[mark]).sum::<f32>() / others.len().max(1) as f32;
            weights[mark] * (own[mark] - usual).max(0.0)
        };
        let mark = best(own.iter().map(|it| it.0), lead).filter(|&mark| lead(mark) > DECISIVE);
        Some(Rationale { mark, odds, alternatives, seen })
    }

    /// The situation now, and this turn's random numbers.
    fn consider<'a>(
        &'a mut self,
        record: &'a mut Record,
        sight: Sight<'_>,
    ) -> (Situation<'a>, SmallRng) {
        self.catch_up(record, sight);
        let turn = u64::from(record.now.day) << u16::BITS | u64::from(sight.turn());
        let mut situation =
            Situation::new(record, &self.secrets, &self.weights, sight.seat, sight.role());
        situation.picks = self.picks.as_ref();
        (situation, SmallRng::seed_from_u64(self.seed ^ turn << u32::BITS))
    }
}

/// A mark that adds less than this to a score is no reason for a choice.
const DECISIVE: f32 = 0.4;

fn wordless(remarks: Vec<Remark>) -> Speech {
    Speech::meaning("", &remarks)
}
