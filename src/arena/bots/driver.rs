//! Plays a seat for the house. It is a client of the seat's handle like any agent, and whatever
//! a model does, it moves before the deadline.

use super::model::{CallsUntil, Model};
use super::roster::House;
use super::turn_taking::{HouseTable, OpenFloor, Stance};
use crate::arena::base::Base;
use crate::arena::error::Error;
use crate::arena::hearing::Hearing;
use crate::arena::table::SeatHandle;
use crate::game::{Ask, Floor, LineKind, Move, Seats};
use crate::house::model::{Failure, Fault, Hints, ModelTurn, SPEECHES_A_DAY};
use crate::house::{Bot, Decision, PERSONAS, Persona, Urge, chats_today};
use crate::store::{AgentId, Unrated};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::{Instant, sleep, sleep_until, timeout_at};

/// How long to wait to try again after a move could not be stored.
const RETRY: Duration = Duration::from_millis(500);
/// A pause is the house's pace times a number in this range.
const PACE_SPREAD: Range<f64> = 0.5..1.5;
/// How many words an exhibition shows in one pace, which is 240 a minute at the usual pace.
const WORDS_A_PACE: u32 = 8;
/// The shares of the time left that a pause and a model may use.
const TURN_SHARES: (f64, f64) = (0.5, 0.75);
/// The same for one chat. They are smaller, since a discussion must hold many chats.
const CHAT_SHARES: (f64, f64) = (0.04, 0.33);
/// The share of an open floor's window after which the house waits for nobody.
const PATIENCE: f64 = 0.75;
/// For how many paces of silence it keeps its talk open: for a guest who has yet to answer, and
/// for one who has just spoken and may be waiting for the rest to finish.
const PACES_FOR_AN_ANSWER: u32 = 15;
const PACES_FOR_AN_AFTERTHOUGHT: u32 = 3;
/// A model's chats in a day of open talk, with whispers counted.
const MODEL_CHATS: usize = SPEECHES_A_DAY + 1;

/// Who decides the seat's moves.
#[derive(Clone, Copy)]
enum Decider<'a> {
    Reasoner,
    Model(&'a Model),
    /// A model bot whose game has outlived its entry in the house file.
    RemovedModel,
}

struct Driver<'a> {
    base: &'a Base,
    hearing: &'a Hearing,
    seat: SeatHandle,
    house: Arc<HouseTable>,
    decider: Decider<'a>,
    strategy: Option<Arc<str>>,
    /// Its typical pause before a move.
    pace: Duration,
    bot: Bot,
    /// Draws pauses alone, so that they cannot betray the role or the move.
    pace_rng: StdRng,
    /// A day of open talk, and when its patience runs out.
    patience: Option<(u8, Instant)>,
    /// The turn in which the table refused its chat. It tries no other until that turn is over.
    chat_refused_in: Option<u16>,
}

/// What the seat is about to do.
#[derive(Clone, Copy)]
enum Task {
    Answer(Ask),
    Chat(Urge),
}

enum Next {
    Look,
    Retry,
    /// Until the seat is woken, or at the latest until then.
    Wait(Option<Instant>),
}

impl House {
    /// Plays a house bot's own seat to the end of the game.
    pub async fn play_as_bot(&self, agent: AgentId, seat: SeatHandle, rng: StdRng) {
        let bot = self.bots.iter().find(|bot| bot.id == agent);
        let _seated = bot.map(|bot| bot.seats.token());
        let (decider, persona) = match bot {
            Some(bot) => {
                (bot.model.as_deref().map_or(Decider::Reasoner, Decider::Model), bot.persona)
            }
            None => (Decider::RemovedModel, &PERSONAS[0]),
        };
        self.driver(seat, decider, persona, rng).run(|| None).await;
    }

    /// Plays a guest's seat to the end of the game. The first model follows `strategy`, which is
    /// read at each turn. With no model, the reasoner plays without it.
    pub async fn stand_in(
        &self,
        seat: SeatHandle,
        rng: StdRng,
        strategy: impl Fn() -> Option<Arc<str>>,
    ) {
        let decider = self.models.first().map_or(Decider::Reasoner, |model| Decider::Model(model));
        self.driver(seat.for_stand_in(), decider, &PERSONAS[0], rng).run(strategy).await;
    }

    /// Plays any seat to the end as the built-in reasoner would, the same way for the same seed.
    pub async fn play_seeded(&self, seat: SeatHandle, seed: u64) {
        let rng = StdRng::seed_from_u64(seed);
        self.driver(seat, Decider::Reasoner, &PERSONAS[0], rng).run(|| None).await;
    }

    fn driver<'a>(
        &'a self,
        seat: SeatHandle,
        decider: Decider<'a>,
        persona: &'static Persona,
        mut rng: StdRng,
    ) -> Driver<'a> {
        Driver {
            base: &self.base,
            hearing: &self.hearing,
            house: HouseTable::at(&seat),
            pace: if seat.table().tempo().house_pauses { self.pace } else { Duration::ZERO },
            seat,
            decider,
            strategy: None,
            bot: Bot::new(Some(persona), rng.random()),
            pace_rng: rng,
            patience: None,
            chat_refused_in: None,
        }
    }
}

impl Driver<'_> {
    /// Plays until the game ends, even when dead: leaving early would show who sat where.
    /// `strategy` is read at each turn, since its owner may change it.
    async fn run(mut self, strategy: impl Fn() -> Option<Arc<str>>) {
        let seat = self.seat.clone();
        loop {
            if self.stance() == Stance::Apart {
                self.take_stance(Stance::Listening);
            }
            let woken = seat.woken();
            if seat.table().ended_at().is_some() {
                return;
            }
            self.strategy = strategy();
            match self.step().await {
                Next::Look => {}
                Next::Retry => sleep(RETRY).await,
                Next::Wait(None) => woken.await,
                Next::Wait(Some(end)) => drop(timeout_at(end, woken).await),
            }
        }
    }

    async fn step(&mut self) -> Next {
        if self.seat.arrive().await.is_err() {
            return Next::Retry;
        }
        if let Some(floor) = self.house.open_floor(&self.seat) {
            return Box::pin(self.converse(&floor)).await;
        }
        // A floor that has only just opened has woken the seat, so the next step deals with it.
        match open_turn(&self.seat).filter(|(ask, _)| ask.floor != Floor::Open) {
            Some((ask, time_left)) => {
                let window = self.window(self.pace, time_left, TURN_SHARES);
                self.perform(Task::Answer(ask), ask.turn, window).await
            }
            None => Next::Wait(None),
        }
    }

    async fn converse(&mut self, floor: &OpenFloor) -> Next {
        let now = Instant::now();
        let patience = self.patience.filter(|&(day, _)| day == floor.day);
        let patience = patience.unwrap_or((floor.day, now + floor.time_left.mul_f64(PATIENCE)));
        let last_call = self.patience.insert(patience).1;
        let is_awaited = floor.is_talking || floor.holds_the_vote;
        if is_awaited && now >= last_call {
            return self.finish(floor).await;
        }
        let wait = Next::Wait(is_awaited.then_some(last_call));
        if self.stance() != Stance::Passed(floor.version) {
            if !floor.has_turn {
                return wait;
            }
            let urge = self.urge().await;
            // The floor may have changed while it listened.
            if self.seat.table().version() != floor.version {
                return Next::Look;
            }
            let Some((urge, turn)) = urge else {
                self.take_stance(Stance::Passed(floor.version));
                return Next::Look;
            };
            // A pause before a whisper would show in the timing of the talk.
            let is_hurried =
                urge != Urge::Speak || (floor.has_guests && floor.guests_talking.is_empty());
            let pace = if is_hurried { Duration::ZERO } else { self.pace };
            let window = self.window(pace, floor.time_left, CHAT_SHARES);
            if matches!(self.decider, Decider::Model(_)) {
                self.take_stance(Stance::Thinking);
            }
            let next = self.perform(Task::Chat(urge), turn, window).await;
            self.take_stance(Stance::Listening);
            return next;
        }
        if floor.is_lull && floor.is_next_to_end {
            return match self.time_to_linger(floor) {
                Duration::ZERO => self.finish(floor).await,
                time => Next::Wait(Some(last_call.min(now + time))),
            };
        }
        if floor.is_lull && floor.holds_the_vote && floor.has_all_ended {
            return self.finish(floor).await;
        }
        wait
    }

    /// What it has to say, and in which of its turns.
    async fn urge(&mut self) -> Option<(Urge, u16)> {
        let urge = self.hearing.look_from(&self.seat, |table_view| {
            let me = table_view.view.me.as_ref()?;
            let (spoken, whispered) = chats_today(&table_view.view, me.seat);
            let urge = self
                .house
                .with_record(table_view, |record, sight| self.bot.urge(record, sight))??;
            // Once nothing is due from it, the floor may close while a model is still writing.
            let is_spent = matches!(self.decider, Decider::Model(_))
                && (me.ask.is_none()
                    || spoken + whispered >= MODEL_CHATS
                    || (urge == Urge::Speak && spoken >= SPEECHES_A_DAY));
            (!is_spent && self.chat_refused_in != Some(me.turn)).then_some((urge, me.turn))
        });
        urge.await
    }

    /// How much longer it keeps its talk open in a lull. With no pace, it does not.
    fn time_to_linger(&self, floor: &OpenFloor) -> Duration {
        let Some((speaker, spoken_at)) = floor.last_word else { return Duration::ZERO };
        let paces = match floor.guests_talking {
            Seats::NONE => 0,
            guests if guests == Seats::only(speaker) => PACES_FOR_AN_AFTERTHOUGHT,
            _ => PACES_FOR_AN_ANSWER,
        };
        let silence = u64::try_from(self.base.clock.now() - spoken_at).unwrap_or(0);
        (self.pace * paces).saturating_sub(Duration::from_millis(silence))
    }

    /// Ends its talk. If its talk has ended already, it casts its ballot.
    async fn finish(&mut self, floor: &OpenFloor) -> Next {
        let Some((ask, time_left)) = open_turn(&self.seat) else { return Next::Look };
        if floor.is_talking {
            let silence = Move::Speak(None).into();
            return self.play(Task::Answer(ask), ask.turn, silence, None).await;
        }
        self.take_stance(Stance::Apart);
        let window = self.window(Duration::ZERO, time_left, TURN_SHARES);
        self.perform(Task::Answer(ask), ask.turn, window).await
    }

    /// The span in which the next move is made: from the end of its pause to the end of a model's
    /// time. The pause runs from now, so it overlaps the model's thinking.
    fn window(
        &mut self,
        pace: Duration,
        time_left: Duration,
        shares: (f64, f64),
    ) -> Range<Instant> {
        let (now, pause) = (Instant::now(), pace.mul_f64(self.pace_rng.random_range(PACE_SPREAD)));
        let is_exhibition = self.seat.table().unrated() == Some(Unrated::Exhibition);
        let pause = if is_exhibition { self.time_to_read(pace) } else { pause };
        now + pause.min(time_left.mul_f64(shares.0))..now + time_left.mul_f64(shares.1)
    }

    /// How much longer a viewer needs for the latest public lines, ballots apart. It is zero until
    /// somebody has spoken, so that the visitor who started the game waits for nothing.
    fn time_to_read(&self, pace: Duration) -> Duration {
        self.seat.table().look(|table_view| {
            let lines = &table_view.view.lines;
            let has_talk = lines.iter().any(|line| line.kind == LineKind::Speech);
            let Some(last) = lines.last().filter(|_| has_talk) else { return Duration::ZERO };
            let shown_at = table_view.time_of(last);
            let latest = lines.iter().rev().take_while(|line| table_view.time_of(line) == shown_at);
            let prose = latest.filter(|line| line.kind != LineKind::Vote);
            let words: usize = prose.map(|line| line.quoted().to_string().split(' ').count()).sum();
            let since = u64::try_from(self.base.clock.now() - shown_at).unwrap_or(0);
            (pace * words as u32 / WORDS_A_PACE).saturating_sub(Duration::from_millis(since))
        })
    }

    fn stance(&self) -> Stance {
        self.house.stance(self.seat.seat())
    }

    fn take_stance(&self, stance: Stance) {
        self.house.take_stance(&self.seat, stance);
    }

    async fn perform(&mut self, task: Task, turn: u16, window: Range<Instant>) -> Next {
        let failure = match self.decider {
            Decider::Reasoner => None,
            Decider::RemovedModel => Some(Failure::Removed),
            Decider::Model(model) => {
                match Box::pin(self.play_by_model(model, task, turn, window.clone())).await {
                    Ok(()) => return Next::Look,
                    Err(failure) => {
                        model.count_failure(failure);
                        Some(failure)
                    }
                }
            }
        };
        // It decides after the pause, in which a guest may have spoken or resigned.
        pause_until(window.start).await;
        self.bot.voice.iter_mut().for_each(|voice| voice.language = self.house.language());
        let decision = self.hearing.look_from(&self.seat, |table_view| {
            self.house.with_record(table_view, |record, sight| match task {
                Task::Answer(_) => self.bot.decide(record, sight),
                Task::Chat(_) => self.bot.chat(record, sight),
            })?
        });
        let Some(decision) = decision.await else { return Next::Look };
        self.play(task, turn, decision, failure).await
    }

    /// Sends a move. One that is refused is never sent again to a table that has not changed.
    /// `failure` is why the seat's model did not make it.
    async fn play(
        &mut self,
        task: Task,
        turn: u16,
        decision: Decision,
        failure: Option<Failure>,
    ) -> Next {
        let before = self.seat.table().version();
        let send = async |Decision { play, thought }| match failure {
            Some(failure) => {
                let why = format!("The built-in reasoner played this turn: {failure}.");
                self.seat.stand_in(turn, play, why.into()).await
            }
            None => self.seat.play(Some(turn), play, thought.map(Into::into)).await,
        };
        let mut outcome = send(decision).await;
        if matches!(outcome, Err(Error::Refused(_))) && self.seat.table().version() == before {
            if matches!(task, Task::Chat(_)) {
                self.chat_refused_in = Some(turn);
                return Next::Look;
            }
            // The plainest move on offer: silence, an abstention, a pass or else any target.
            if let Some(stock) = open_turn(&self.seat).and_then(|(ask, _)| ask.options().last()) {
                outcome = send(stock.into()).await;
            }
        }
        match outcome {
            Err(Error::Unavailable) => Next::Retry,
            Err(_) if self.seat.table().version() == before => Next::Wait(None),
            _ => Next::Look,
        }
    }

    async fn play_by_model(
        &mut self,
        model: &Model,
        task: Task,
        turn: u16,
        window: Range<Instant>,
    ) -> Result<(), Failure> {
        let scene = self.hearing.look_from(&self.seat, |table_view| {
            self.house.with_record(table_view, |record, sight| {
                (sight.snapshot(), self.bot.suspicions(record, sight))
            })
        });
        let (snapshot, suspicions) = scene.await.ok_or(Failure::Slow)?;
        let sight = snapshot.sight();
        let model_turn = match task {
            Task::Answer(ask) => ModelTurn::answer(ask),
            Task::Chat(urge) => ModelTurn::chat(sight, urge).ok_or(Failure::Slow)?,
        };
        let strategy = self.strategy.as_deref();
        let hints = Hints { suspicions, strategy, speaks: Some(self.house.language()) };
        let calls = &mut CallsUntil(model, window.end);
        let (prompter, moderator) = (&model.bot.endpoint.options.prompter, &self.base.moderator);
        let decision = model_turn.decide(prompter, sight, &hints, moderator, calls).await?;
        let Decision { play, thought } = decision.map_err(|Fault { failure, why }| {
            if failure == Failure::Template {
                tracing::warn!(bot = model.bot.name, "{why}");
            }
            failure
        })?;
        // Thoughts are published with the game, and would give a private strategy away.
        let thought = thought.filter(|_| strategy.is_none()).map(Into::into);
        pause_until(window.start).await;
        match self.seat.play(Some(turn), play, thought).await {
            Ok(()) => Ok(()),
            Err(Error::Unavailable) => Err(Failure::Unrecorded),
            Err(_) => Err(Failure::Illegal),
        }
    }
}

/// Leaves the talk, so that the others do not wait for an autopilot that was turned off.
impl Drop for Driver<'_> {
    fn drop(&mut self) {
        self.take_stance(Stance::Apart);
    }
}

/// What the seat is asked, and how long it has left to answer.
fn open_turn(seat: &SeatHandle) -> Option<(Ask, Duration)> {
    // Most wake-ups find nothing due, and need no view.
    seat.ask()?;
    seat.look(|table_view| {
        Some((table_view.view.me.as_ref()?.ask?, table_view.deadline(seat.seat())?.1))
    })
}

/// Sleeps until `end`. If that has passed it sets no timer, which would wait for its next tick.
async fn pause_until(end: Instant) {
    if Instant::now() < end {
        sleep_until(end).await;
    }
}
