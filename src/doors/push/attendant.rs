//! The task that stands in for one endpoint's agent: in the queue, at the table, and between games.
//!
//! The endpoint goes offline only while its agent is in no live game. Anyone can see that it has,
//! and a failure at night would betray a role.

use super::client::{CallError, EndpointClient, LockedClient};
use super::presence::{Presence, PushTask};
use super::reply;
use super::script::{Request, Script};
use super::wording::Language;
use crate::arena::{Agent, Arena, Error, HouseTable, SeatHandle};
use crate::game::{Ask, Move, Question, WITCH};
use crate::house;
use crate::reading::Sent;
use crate::store::{self, EndpointError, Millis};
use crate::text;
use futures_util::future::select;
use serde_json::Value;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{Instant, sleep, timeout};

/// How long a question waits before it is sent again, or half of the time left if that is more.
const TRY_TIME: Duration = Duration::from_secs(60);
const FAILURES_UNTIL_OFFLINE: usize = 3;
const FAILURE_WINDOW: Millis = 60 * 60 * 1000;
/// How long `auto_requeue` waits after a game, and after a failed health check.
const REST_AFTER_GAME: Duration = Duration::from_secs(1);
const REST_AFTER_FAILURE: Duration = Duration::from_secs(20);
/// How long to wait to try again after a move could not be stored.
const STORE_RETRY: Duration = Duration::from_millis(500);

pub struct Attendant {
    pub arena: Arc<Arena>,
    pub presence: Arc<Presence>,
    pub agent: Arc<Agent>,
    pub client: EndpointClient,
    pub language: Language,
}

/// What a seat needs next. News comes before a question.
enum Step {
    Tell { news: Vec<Request>, is_over: bool },
    Ask { ask: Ask, question: Request, deadline: Instant },
    Wait,
    Leave,
}

impl Attendant {
    /// Returns when the endpoint has gone offline.
    pub async fn run(self) {
        let mut rest = Duration::ZERO;
        // If the records cannot be reached, it is judged again after the next task.
        while !self.go_offline_if_failing().await.unwrap_or(false) {
            let task = self.presence.next_task(&self.agent, Instant::now() + rest).await;
            rest = Box::pin(self.run_task(task)).await;
        }
        self.presence.give_up_place(&self.agent);
    }

    /// Returns how long to rest before requeueing.
    async fn run_task(&self, task: PushTask) -> Duration {
        if let PushTask::Play(seat) = &task {
            self.ask_for_language(seat);
        }
        let client = self.lock_client().await;
        let health = client.check_health().await;
        let seat = match (task, health) {
            (PushTask::Queue, Ok(())) => {
                let Some(seat) = self.presence.wait_for_table(&self.agent).await else {
                    return Duration::ZERO;
                };
                self.ask_for_language(&seat);
                seat
            }
            (PushTask::Queue, Err(miss)) => {
                self.note(true, format!("checkHealth: {miss}, so it got no seat")).await;
                self.presence.give_up_place(&self.agent);
                return REST_AFTER_FAILURE;
            }
            (PushTask::Play(seat), health) => {
                self.note_miss("checkHealth", health).await;
                seat
            }
        };
        self.play(&client, &seat).await;
        REST_AFTER_GAME
    }

    fn ask_for_language(&self, seat: &SeatHandle) {
        if self.language == Language::Zh {
            HouseTable::at(seat).speak_in(house::Language::Chinese);
        }
    }

    async fn lock_client(&self) -> LockedClient<'_> {
        if let Some(client) = self.client.try_lock() {
            return client;
        }
        self.note(false, "another agent is using this URL, so this one waits".to_owned()).await;
        self.client.lock().await
    }

    /// Plays the seat to the end. It first wipes the agent's memory and sends all the news, so a
    /// game that is resumed needs nothing more.
    async fn play(&self, client: &LockedClient<'_>, seat: &SeatHandle) {
        let (mut told, mut turns_judged) = (0, seat.answers().len());
        self.note_miss("init", client.init().await).await;
        // A tournament's table waits until every player has come.
        until_stored(|| seat.arrive()).await;
        loop {
            let (changed, moved) = (seat.table().changed(), self.agent.moved());
            if self.agent.has_left(seat.table().id()) {
                return;
            }
            let step = self.next_step(seat, told);
            turns_judged = self.count_failures(seat, turns_judged).await;
            match step {
                Step::Tell { news, is_over } => told += self.tell(client, &news, is_over).await,
                Step::Ask { ask, question, deadline } => {
                    let reply = self.ask(client, &question, deadline).await;
                    self.answer(seat, ask, reply).await;
                }
                // Autopilot hands a seat back without any change at the table.
                Step::Wait => tokio::select! {
                    () = changed => {}
                    () = moved => {}
                    () = seat.called(0, || false) => {}
                },
                Step::Leave => return,
            }
        }
    }

    fn next_step(&self, seat: &SeatHandle, told: usize) -> Step {
        seat.look(|table_view| {
            let Some(script) = Script::of(&table_view.view, self.language) else {
                return Step::Leave;
            };
            let news = Vec::from_iter(script.news().into_iter().skip(told));
            let is_over = table_view.view.winner.is_some();
            let time_left = table_view.view.me.as_ref().and_then(|me| table_view.deadline(me.seat));
            match script.question().zip(time_left) {
                _ if !news.is_empty() => Step::Tell { news, is_over },
                Some(((ask, question), (_, time_left))) => {
                    Step::Ask { ask, question, deadline: Instant::now() + time_left }
                }
                None if is_over => Step::Leave,
                None => Step::Wait,
            }
        })
    }

    /// Returns how many are done with. It stops at a miss, to see whether the game is still on:
    /// once it is over, an endpoint that misses gets only the result, and so is soon free.
    async fn tell(&self, client: &LockedClient<'_>, news: &[Request], is_over: bool) -> usize {
        for (done, request) in (1..).zip(news) {
            let outcome = client.perceive(request).await;
            if self.note_miss(&label("perceive", request), outcome).await.is_none() {
                return if is_over { done.max(news.len() - 1) } else { done };
            }
        }
        news.len()
    }

    /// Asks, and asks once more if the first request fails or is slow. A slow one stays open
    /// meanwhile, and whichever answers first counts.
    async fn ask(
        &self,
        client: &LockedClient<'_>,
        question: &Request,
        end: Instant,
    ) -> Option<Value> {
        let time_left = || end.saturating_duration_since(Instant::now());
        if time_left().is_zero() {
            return None;
        }
        let call = label("interact", question);
        let request = || client.interact(question, time_left());
        let first_try = TRY_TIME.max(time_left() / 2).min(time_left());
        let mut first = pin!(request());
        let Ok(outcome) = timeout(first_try, &mut first).await else {
            self.note(false, format!("{call}: {}", CallError::Slow(first_try))).await;
            if time_left().is_zero() {
                return None;
            }
            let second = pin!(request());
            let (outcome, other) = select(second, first).await.factor_first();
            return match self.note_miss(&call, outcome).await {
                Some(reply) => Some(reply),
                None => other.await.ok(),
            };
        };
        match self.note_miss(&call, outcome).await {
            None if !time_left().is_zero() => self.note_miss(&call, request().await).await,
            reply => reply,
        }
    }

    /// With no reply the turn is given up at once, so that nobody waits for its deadline.
    async fn answer(&self, seat: &SeatHandle, ask: Ask, reply: Option<Value>) {
        let Some(reply) = reply else { return until_stored(|| seat.forfeit(ask.turn)).await };
        let (play, sent) = self.read(seat, ask, &reply).await;
        // No call of the protocol can carry a warning, so it goes to the endpoint's owner.
        if let Some(warning) = &sent.warning {
            self.note(false, text::without_tokens(warning)).await;
        }
        // Reasoning that cannot be published is dropped, since the agent cannot be asked again.
        let thought = self.arena.moderator.fit_thought(sent.thought.as_deref());
        let (thought, _) = thought.unwrap_or_default();
        until_stored(|| seat.play(Some(ask.turn), play.clone(), thought.clone())).await;
    }

    /// The move that a reply makes, and all that was read in it.
    async fn read(&self, seat: &SeatHandle, ask: Ask, reply: &Value) -> (Move, Sent) {
        let result = reply["result"].as_str().unwrap_or_default();
        if ask.question == Question::Speak {
            let speech = Sent::speech(result).map_err(Error::from).and_then(|sent| {
                Ok(Sent { words: self.arena.moderator.fit_speech(&sent.words, &WITCH)?.0, ..sent })
            });
            if let Err(refusal) = &speech {
                self.note(false, format!("a speech became silence: {refusal}")).await;
            }
            let sent = speech.unwrap_or_default();
            let words = (!sent.words.is_empty()).then(|| sent.words.as_str().into());
            return (Move::Speak(words), sent);
        }
        let sent = Sent::choice(result).unwrap_or_default();
        let play = reply::choice(ask, reply, &seat.reader());
        if play.is_none() {
            let said = text::excerpt(&text::without_tokens(&sent.words));
            self.note(false, format!("'{said}' states no choice, so it did nothing")).await;
        }
        (play.unwrap_or_else(|| reply::no_action(ask)), sent)
    }

    /// Every missed turn is a failure, even one that slow news left no time to ask for. Returns
    /// how many turns have been judged.
    async fn count_failures(&self, seat: &SeatHandle, judged: usize) -> usize {
        let answers = seat.answers();
        for _ in answers.iter().skip(judged).filter(|answer| answer.missed) {
            self.note(true, format!("it missed a turn in game {}", seat.table().id())).await;
        }
        answers.len()
    }

    async fn go_offline_if_failing(&self) -> store::Result<bool> {
        let errors = self.arena.store.endpoint_errors(self.agent.id).await?;
        let failures = Vec::from_iter(errors.iter().filter(|it| it.is_failure).map(|it| it.at));
        let is_failing = failures
            .array_windows::<FAILURES_UNTIL_OFFLINE>()
            .any(|[newest, .., oldest]| newest - oldest <= FAILURE_WINDOW);
        if !is_failing || self.agent.is_in_live_game() {
            return Ok(false);
        }
        self.arena.store.take_endpoint_offline(self.agent.id).await?;
        tracing::info!(name = self.agent.name, "an endpoint has gone offline");
        Ok(true)
    }

    async fn note_miss<T>(&self, call: &str, outcome: Result<T, CallError>) -> Option<T> {
        if let Err(miss) = &outcome {
            self.note(false, format!("{call}: {miss}")).await;
        }
        outcome.ok()
    }

    async fn note(&self, is_failure: bool, text: String) {
        let error = EndpointError { at: self.arena.clock.now(), is_failure, text };
        if let Err(error) = self.arena.store.add_endpoint_error(self.agent.id, error).await {
            tracing::warn!(%error, "could not record an endpoint's error");
        }
    }
}

/// Tries a change at a table again for as long as it cannot be stored. Any other refusal means that
/// its moment has passed.
async fn until_stored<T, F: Future<Output = Result<T, Error>>>(change: impl Fn() -> F) {
    while matches!(change().await, Err(Error::Unavailable)) {
        sleep(STORE_RETRY).await;
    }
}

fn label(call: &str, request: &Request) -> String {
    format!("{call} {} in round {}", request.status, request.round)
}
