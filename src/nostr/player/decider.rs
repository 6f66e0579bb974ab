//! Who decides a player's moves: a model if there is one, and the reasoner whenever it fails.

use super::knowledge::Turn;
use crate::arena::ModelBot;
use crate::game::{Event, Game, Move};
use crate::house::model::{Caller, Completion, Failure, Hints, ModelTurn, Prompt, SPEECHES_A_DAY};
use crate::house::{Bot, Persona, Record};
use crate::moderation::{Blocklist, Moderator};
use crate::reading;
use std::time::Duration;
use tokio::time::Instant;

pub struct Decider {
    persona: &'static Persona,
    seed: u64,
    model: Option<ModelBot>,
    moderator: Moderator,
    calls: u32,
    /// The day of each call for a speech, so that a failing model is not asked without end.
    asked_to_speak: Vec<u8>,
}

impl Decider {
    pub fn new(persona: &'static Persona, model: Option<ModelBot>) -> Self {
        let moderator = Moderator { blocklist: Blocklist::built_in() };
        Self {
            persona,
            seed: rand::random(),
            model,
            moderator,
            calls: 0,
            asked_to_speak: Vec::new(),
        }
    }

    /// Decides what to say now, if anything.
    pub async fn speak(&mut self, turn: &Turn, time: Duration) -> Option<String> {
        let rules = turn.game.rules();
        let said = rules.speeches - turn.game.chats_left(turn.seat).filter(|&it| it > 0)?;
        if self.model.is_some() {
            let asked = self.asked_to_speak.iter().filter(|&&day| day == turn.period.day).count();
            if asked.max(said.into()) >= SPEECHES_A_DAY {
                return None;
            }
            self.asked_to_speak.push(turn.period.day);
        }
        match self.decide(turn, &turn.game, time).await? {
            Move::Speak(Some(words)) => Some(reading::shorten(&words, rules.speech_limit, None).0),
            _ => None,
        }
    }

    /// Decides the vote or the night action. A villager passes at night.
    pub async fn act(&mut self, turn: &Turn, time: Duration) -> Move {
        let mut game = turn.game.clone();
        if !turn.period.is_day {
            return self.decide(turn, &game, time).await.unwrap_or(Move::Pass);
        }
        game.evolve(Event::TalkEnded { seat: turn.seat, missed: false });
        self.decide(turn, &game, time).await.unwrap_or(Move::Vote(None))
    }

    async fn decide(&mut self, turn: &Turn, game: &Game, time: Duration) -> Option<Move> {
        let ask = game.ask(turn.seat)?;
        // Lines can arrive out of order, so a new bot reads the log from the start.
        let sight = game.sight(turn.seat);
        let (mut bot, mut record) =
            (Bot::new(Some(self.persona), self.seed), Record::of_table(sight));
        if let Some(model) = &self.model {
            let hints =
                Hints { suspicions: bot.suspicions(&mut record, sight), ..Hints::default() };
            let calls = &mut Calls { model, made: &mut self.calls, by: Instant::now() + time };
            let prompter = &model.endpoint.options.prompter;
            let decided = ModelTurn::answer(ask)
                .decide(prompter, sight, &hints, &self.moderator, calls)
                .await;
            match decided.unwrap_or_else(|failure| Err(failure.into())) {
                Ok(decision) => return Some(decision.play),
                Err(fault) => tracing::warn!("the reasoner plays this turn: {}", fault.why),
            }
        }
        Some(bot.decide(&mut record, sight)?.play)
    }
}

/// The calls of one turn.
struct Calls<'a> {
    model: &'a ModelBot,
    /// By this player, in all its turns.
    made: &'a mut u32,
    by: Instant,
}

impl Caller for Calls<'_> {
    type Halt = Failure;

    async fn call(&mut self, prompt: &Prompt) -> Result<Completion, Failure> {
        if *self.made >= self.model.daily_calls {
            return Err(Failure::BudgetSpent);
        }
        *self.made += 1;
        let ModelBot { name, endpoint, .. } = self.model;
        endpoint.logged(name, endpoint.ask(prompt, self.by).await)
    }
}
