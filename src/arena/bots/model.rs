//! A configured model and the limits on calling it: so many at once, so many a day, none while
//! it is failing, and none past a deadline.

use crate::arena::base::Base;
use crate::house::model::{Caller, Completion, Endpoint, Failure, Prompt};
use crate::store::{self, AgentId, Day};
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Semaphore;
use tokio::time::{Instant, timeout_at};

/// Calls pause after this many failures, or a model that is down would use up most of every turn.
const FAILURES_UNTIL_PAUSE: u32 = 3;
const USUAL_PAUSE: Duration = Duration::from_secs(60);
const LONGEST_PAUSE: Duration = Duration::from_secs(24 * 60 * 60);
const TOO_MANY_REQUESTS: u16 = 429;

/// A house bot that a model plays, as the operator configured it.
pub struct ModelBot {
    pub name: String,
    pub endpoint: Endpoint,
    /// Its weight in the draw for a seat.
    pub weight: f64,
    /// How many seats it may take at one table.
    pub seats: u32,
    /// How many calls may be open at once.
    pub concurrency: u32,
    pub daily_calls: u32,
}

impl ModelBot {
    /// The names of its agents, one for each of its seats. The first is its own.
    pub fn agent_names(&self) -> impl Iterator<Item = String> {
        let others = (2..=self.seats).map(|seat| format!("{}-{seat}", self.name));
        std::iter::once(self.name.clone()).chain(others)
    }
}

pub struct Model {
    base: Arc<Base>,
    agent: AgentId,
    pub bot: ModelBot,
    call_slots: Semaphore,
    usage: Mutex<Usage>,
}

/// What a model has used: today, and since the server started.
#[derive(Clone, Default)]
pub struct Usage {
    day: Day,
    pub calls_today: u32,
    pub failures_in_a_row: u32,
    paused_until: Option<Instant>,
    pub calls: u64,
    pub input_tokens: u64,
    pub output_tokens: u64,
    /// The moves that the reasoner made in its place, by the code of the failure.
    pub failures: BTreeMap<&'static str, u64>,
}

impl Usage {
    fn check(&mut self, today: Day, daily_calls: u32) -> Result<(), Failure> {
        if self.day < today {
            (self.day, self.calls_today) = (today, 0);
        }
        if self.calls_today >= daily_calls {
            Err(Failure::BudgetSpent)
        } else if Some(Instant::now()) < self.paused_until {
            Err(Failure::Paused)
        } else {
            Ok(())
        }
    }

    fn count_call(&mut self, completion: &Completion) {
        let tokens = completion.usage.filter(|usage| !usage.is_estimated).unwrap_or_default();
        self.calls += 1;
        self.input_tokens += u64::from(tokens.input_tokens);
        self.output_tokens += u64::from(tokens.output_tokens);
        let failure = completion.failure();
        // A reply with no good move in it still shows that the endpoint works.
        if failure.as_ref().is_none_or(Failure::is_bad_reply) {
            self.failures_in_a_row = 0;
            return;
        }
        self.failures_in_a_row = self.failures_in_a_row.saturating_add(1);
        let pause = match failure {
            Some(Failure::Status { retry_after: Some(asked), .. }) => asked.min(LONGEST_PAUSE),
            Some(Failure::Status { status: TOO_MANY_REQUESTS, .. }) => USUAL_PAUSE,
            _ if self.failures_in_a_row >= FAILURES_UNTIL_PAUSE => USUAL_PAUSE,
            _ => Duration::ZERO,
        };
        self.paused_until = self.paused_until.max(Some(Instant::now() + pause));
    }
}

/// A model's calls for one turn, all of which end by a time.
pub struct CallsUntil<'a>(pub &'a Model, pub Instant);

impl Caller for CallsUntil<'_> {
    type Halt = Failure;

    async fn call(&mut self, prompt: &Prompt) -> Result<Completion, Failure> {
        let Self(model, by) = *self;
        model.check()?;
        // A call that starts late would be paid for and then thrown away.
        let latest_start = by - by.saturating_duration_since(Instant::now()) / 2;
        let _slot =
            timeout_at(latest_start, model.call_slots.acquire()).await.or(Err(Failure::Busy))?;
        timeout_at(by, model.spend_call()).await.unwrap_or(Err(Failure::Unrecorded))?;
        let completion = model.bot.endpoint.ask(prompt, by).await;
        model.usage.lock().count_call(&completion);
        model.bot.endpoint.logged(&model.bot.name, completion)
    }
}

impl Model {
    pub async fn open(agent: AgentId, bot: ModelBot, base: Arc<Base>) -> store::Result<Self> {
        let day = base.clock.today();
        let calls_today = base.store.model_calls(agent, day).await?;
        let usage = Mutex::new(Usage { day, calls_today, ..Usage::default() });
        let call_slots = Semaphore::new(bot.concurrency as usize);
        Ok(Self { base, agent, bot, call_slots, usage })
    }

    pub fn usage(&self) -> Usage {
        self.usage.lock().clone()
    }

    /// Counts a move that the reasoner has to make in the model's place.
    pub fn count_failure(&self, failure: Failure) {
        *self.usage.lock().failures.entry(failure.code()).or_default() += 1;
    }

    /// Why it cannot be called now, if it cannot.
    pub fn check(&self) -> Result<(), Failure> {
        self.usage.lock().check(self.base.clock.today(), self.bot.daily_calls)
    }

    /// Counts a call against the day's budget. It is stored first, so no crash can overspend.
    async fn spend_call(&self) -> Result<(), Failure> {
        let (day, calls) = {
            let mut usage = self.usage.lock();
            usage.check(self.base.clock.today(), self.bot.daily_calls)?;
            usage.calls_today += 1;
            (usage.day, usage.calls_today)
        };
        if calls == self.bot.daily_calls {
            tracing::warn!(bot = self.bot.name, "daily_calls is spent until midnight UTC");
        }
        self.base.store.count_model_call(self.agent, day).await.or(Err(Failure::Unrecorded))
    }
}
