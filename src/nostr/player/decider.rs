//! Who decides a player's moves: a model if there is one, and the reasoner whenever it fails.

use super::knowledge::Turn;
use crate::arena::ModelBot;
use crate::game::{Event, Game, Move, Seat, Viewer};
use crate::house::model::{Failure, Prompt};
use crate::house::{Bot, Persona, Record};
use crate::nostr::phases::played;
use crate::reading;
use std::time::Duration;
use tokio::time::timeout;

/// How often a model is asked to speak in a day. Unlike the reasoner, it never stops by itself.
const MODEL_SPEECHES_A_DAY: usize = 2;

pub struct Decider {
    persona: &'static Persona,
    seed: u64,
    model: Option<ModelBot>,
    calls: u32,
    /// The day of each call for a speech, so that a failing model is not asked without end.
    asked_to_speak: Vec<u8>,
}

impl Decider {
    pub fn new(persona: &'static Persona, model: Option<ModelBot>) -> Self {
        Self { persona, seed: rand::random(), model, calls: 0, asked_to_speak: Vec::new() }
    }

    /// Decides what to say now, if anything.
    pub async fn speak(&mut self, turn: &Turn, time: Duration) -> Option<String> {
        let game = turn.game();
        let said = turn.rules.speeches - game.chats_left(turn.seat).filter(|&it| it > 0)?;
        if self.model.is_some() {
            let asked = self.asked_to_speak.iter().filter(|&&day| day == turn.period.day).count();
            if asked.max(said.into()) >= MODEL_SPEECHES_A_DAY {
                return None;
            }
            self.asked_to_speak.push(turn.period.day);
        }
        match self.decide(turn, &game, time).await? {
            Move::Speak(Some(words)) => {
                Some(reading::shorten(&words, turn.rules.speech_limit, None).0)
            }
            _ => None,
        }
    }

    /// Decides the vote or the night action. A villager passes at night.
    pub async fn act(&mut self, turn: &Turn, time: Duration) -> Move {
        let mut game = turn.game();
        if !turn.period.is_day {
            return self.decide(turn, &game, time).await.unwrap_or(Move::Pass);
        }
        game.evolve(Event::TalkEnded { seat: turn.seat, missed: false });
        self.decide(turn, &game, time).await.unwrap_or(Move::Vote(None))
    }

    async fn decide(&mut self, turn: &Turn, game: &Game, time: Duration) -> Option<Move> {
        game.ask(turn.seat)?;
        // Lines can arrive out of order, so a new bot reads the log from the start.
        let sight = game.sight(turn.seat);
        let (mut bot, mut record) =
            (Bot::new(Some(self.persona), self.seed), Record::of_table(sight));
        match self.ask_model(turn, game, &bot.suspicions(&mut record, sight), time).await {
            Some(Ok(play)) => return Some(play),
            Some(Err(failure)) => tracing::warn!("the reasoner plays this turn: {failure}"),
            None => {}
        }
        Some(bot.decide(&mut record, sight)?.play)
    }

    async fn ask_model(
        &mut self,
        turn: &Turn,
        game: &Game,
        suspicions: &[(Seat, f32)],
        time: Duration,
    ) -> Option<Result<Move, Failure>> {
        let model = self.model.as_ref()?;
        if self.calls >= model.daily_calls {
            return Some(Err(Failure::BudgetSpent));
        }
        self.calls += 1;
        let view = game.view(Viewer::Seat(turn.seat));
        let prompt = Prompt::new(&view, suspicions, None)?;
        let completion = timeout(time, model.endpoint.ask(&prompt)).await;
        let completion = completion.unwrap_or_else(|_| Failure::Slow.into());
        if let Some(explanation) = &completion.explanation {
            tracing::warn!("the model's endpoint says: {explanation}");
        }
        Some(completion.reply.and_then(|reply| {
            let play = reading::read_move(&view, &reply.words).ok();
            let is_legal = |play: &Move| {
                game.decide(played(turn.seat, play.clone()), &mut rand::rng()).is_ok()
            };
            play.filter(is_legal).ok_or(Failure::Illegal)
        }))
    }
}
