//! What one seat knows and believes in one turn, and the two ways in which it draws a choice.
//!
//! Each option is drawn with a chance in proportion to the exponential of its score. Close calls are
//! therefore mixed, and no move is a sure sign of a role.

use super::beliefs::{Knowledge, Odds};
use super::features::{Aim, Camp, Circumstance, Mark, Step};
use super::record::Record;
use super::secrets::Secrets;
use super::weights::{Row, Setting, Settings, Weights, dot};
use crate::game::{MAX_SEATS, Role, Seat, Seats};
use rand::RngExt;
use rand::rngs::SmallRng;
use std::cell::{OnceCell, RefCell};

/// A choice that was drawn, with all that it was drawn from. Training learns from these.
#[derive(Clone)]
pub enum Pick {
    Aim {
        aim: Aim,
        settings: Settings,
        options: Vec<Row<Mark>>,
        chosen: usize,
    },
    /// Doing nothing is one more option, whose score is zero.
    Step {
        settings: Settings,
        options: Vec<(Step, Row<Circumstance>)>,
        chosen: Option<usize>,
    },
}

/// The public record and a seat's own secrets, with the odds that follow from them.
pub struct Situation<'a> {
    pub record: &'a Record,
    pub secrets: &'a Secrets,
    pub weights: &'a Weights,
    pub me: Seat,
    pub role: Role,
    pub camp: Camp,
    /// Every living player but this seat, and the wolves among them if it is one.
    pub others: Seats,
    pub partners: Seats,
    pub settings: Settings,
    /// Where it notes its choices, if anywhere.
    pub picks: Option<&'a RefCell<Vec<Pick>>>,
    own_odds: OnceCell<Odds>,
    told_odds: OnceCell<Odds>,
}

impl<'a> Situation<'a> {
    pub fn new(
        record: &'a Record,
        secrets: &'a Secrets,
        weights: &'a Weights,
        me: Seat,
        role: Role,
    ) -> Self {
        let (others, mut settings) = (record.alive.without(me), record.settings);
        settings[Setting::MuteTable] = 2 * record.silent.among(others).len() > others.len();
        // One such player proves little, once others have spoken and held back.
        let hasty = record.hasty.without(me).except(secrets.pack).len();
        settings[Setting::HastyTable] =
            2 * hasty > record.has_spoken.without(me).except(secrets.pack).len();
        Self {
            record,
            secrets,
            weights,
            me,
            role,
            camp: Camp::of(role),
            others,
            partners: secrets.pack.among(others),
            settings,
            picks: None,
            own_odds: OnceCell::new(),
            told_odds: OnceCell::new(),
        }
    }

    /// The odds given all that this seat knows.
    pub fn own_odds(&self) -> &Odds {
        self.own_odds.get_or_init(|| {
            let Self { record, secrets, .. } = *self;
            let (beliefs, known) =
                (secrets.beliefs(record, self.weights), record.known.and(secrets.known));
            // An attacked player is taken to be human, unless no deal fits that: some rules let the
            // wolves attack their own, or nobody.
            let mut supposed: Knowledge = known;
            supposed.verdicts.humans = known.verdicts.humans.or(secrets.saved).or(secrets.attacked);
            beliefs.odds(&supposed).or_else(|| beliefs.odds(&known)).unwrap_or(record.odds)
        })
    }

    /// The odds that it argues from in public, which are the same whatever its role.
    pub fn told_odds(&self) -> &Odds {
        let has_no_secret = self.role == Role::Villager && !self.record.rules.whispers;
        match has_no_secret {
            true => self.own_odds(),
            false => self.told_odds.get_or_init(|| self.record.odds_as_told(self.me)),
        }
    }

    /// How often a player usually speaks in a day.
    pub fn turns_a_day(&self) -> u8 {
        let rules = self.record.rules;
        if rules.has_open_floor() { rules.speeches.min(2) } else { rules.speeches }
    }

    /// Whether this may be the seat's last speech before the vote.
    pub fn is_final_speech(&self) -> bool {
        self.record.of(self.me).today.turns + 1 >= self.turns_a_day()
    }

    /// Draws one of `targets`. It is `None` if there is none.
    ///
    /// Each seat's luck is drawn whether or not it is a target, so two games that have diverged
    /// still tend to choose alike. That makes the difference between them easier to measure.
    pub fn aim(&self, aim: Aim, targets: Seats, rng: &mut SmallRng) -> Option<Seat> {
        self.draw_target(aim, false, targets, rng)
    }

    /// Draws whom to name as its vote. The wolves' side may name another than it would vote for.
    pub fn name_vote(&self, targets: Seats, rng: &mut SmallRng) -> Option<Seat> {
        self.draw_target(Aim::Vote(self.camp), true, targets, rng)
    }

    fn draw_target(
        &self,
        aim: Aim,
        is_talking: bool,
        targets: Seats,
        rng: &mut SmallRng,
    ) -> Option<Seat> {
        let mut settings = self.settings;
        settings[Setting::Talking] = is_talking && self.camp != Camp::Village;
        let luck: [f32; MAX_SEATS] = rng.random();
        if targets.len() < 2 {
            return targets.iter().next();
        }
        let (weights, marks) = (self.weights.aim(aim, settings), self.marker(aim, is_talking));
        let score = |seat: Seat| dot(&weights, &marks(seat)) + gumbel(luck[seat.index()]);
        let (chosen, seat) = best(targets.iter().enumerate(), |(_, seat)| score(seat))?;
        self.note(|| {
            let options = targets.iter().map(&marks).collect();
            Pick::Aim { aim, settings, options, chosen }
        });
        Some(seat)
    }

    /// Draws one of the steps, or none.
    pub fn step_among(
        &self,
        options: impl Iterator<Item = (Step, Row<Circumstance>)> + Clone,
        rng: &mut SmallRng,
    ) -> Option<Step> {
        let scored = options.clone().enumerate().map(|(at, (step, circumstances))| {
            (Some((at, step)), dot(&self.weights.steps.row(step, self.settings), &circumstances))
        });
        let luck: [f32; Role::COUNT + 1] = rng.random();
        let options_and_luck = [(None, 0.0)].into_iter().chain(scored).zip(luck);
        let ((chosen, _), _) = best(options_and_luck, |((_, score), luck)| score + gumbel(luck))?;
        self.note(|| {
            let (options, chosen) = (options.collect(), chosen.map(|it| it.0));
            Pick::Step { settings: self.settings, options, chosen }
        });
        chosen.map(|it| it.1)
    }

    /// Draws whether to take one step.
    pub fn takes(&self, step: Step, target: Option<Seat>, rng: &mut SmallRng) -> bool {
        self.step_among([(step, self.circumstances(target))].into_iter(), rng).is_some()
    }

    fn note(&self, pick: impl FnOnce() -> Pick) {
        if let Some(picks) = self.picks {
            picks.borrow_mut().push(pick());
        }
    }
}

/// Turns a uniform draw into noise such that the highest noisy score follows the softmax.
fn gumbel(uniform: f32) -> f32 {
    -(-uniform.ln()).ln()
}

/// The item with the highest score. The first wins a tie.
pub fn best<T: Copy>(items: impl Iterator<Item = T>, mut score: impl FnMut(T) -> f32) -> Option<T> {
    let scored = items.map(|item| (item, score(item)));
    scored.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(item, _)| item)
}
