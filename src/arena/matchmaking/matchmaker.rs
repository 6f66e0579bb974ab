//! Takes agents' requests to play, and starts a table for each party that the queue forms.

use super::game_kind::{GameKind, Practice};
use super::launcher::Launcher;
use super::live_queue::LiveQueue;
use super::private_tables::PrivateTables;
use super::queue::Party;
use super::request::{QueueMode, QueueRequest};
use crate::arena::agents::{Agent, Registry};
use crate::arena::error::{Error, Result};
use crate::arena::table::SeatHandle;
use crate::arena::tasks::Tasks;
use crate::game::Rules;
use crate::store::Store;
use futures_util::future::BoxFuture;
use parking_lot::{Mutex, RwLock};
use std::collections::VecDeque;
use std::sync::{Arc, Weak};
use std::time::Duration;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep};

/// How long a party waits to queue again after its game could not be stored.
const SEATING_RETRY: Duration = Duration::from_secs(1);

pub struct Matchmaker {
    pub(in crate::arena) store: Store,
    pub(in crate::arena) tasks: Tasks,
    pub(in crate::arena) registry: Arc<Registry>,
    pub(in crate::arena) queue: Arc<LiveQueue>,
    pub(in crate::arena) launcher: Arc<Launcher>,
    pub(in crate::arena) private_tables: Arc<PrivateTables>,
    pub(in crate::arena) eval_script: Option<EvalScript>,
    pub(in crate::arena) proxies: RwLock<Vec<Weak<dyn Proxy>>>,
}

/// A door that plays some games for its agents, which then never poll.
pub trait Proxy: Send + Sync {
    /// Whether the door waits in the queue for this agent. Only it can then make the agent present.
    fn waits_for(&self, agent: &Arc<Agent>) -> bool;

    /// Refuses a game of `rules` if the door should play it for the agent but cannot.
    fn check_can_play<'a>(
        &'a self,
        agent: &'a Agent,
        rules: &'a Rules,
    ) -> BoxFuture<'a, Result<()>>;
}

/// Turns an arena into a test bench: whoever queues is dealt the next of these games.
pub struct EvalScript {
    pub rules: &'static Rules,
    pub deals: Mutex<VecDeque<Practice>>,
    /// Gets each guest's seat as it is dealt.
    pub seats: mpsc::Sender<SeatHandle>,
}

impl Matchmaker {
    /// Adds a door that plays for agents.
    pub fn add_proxy(&self, proxy: Weak<dyn Proxy>) {
        self.proxies.write().push(proxy);
    }

    fn proxies(&self) -> Vec<Arc<dyn Proxy>> {
        self.proxies.read().iter().filter_map(Weak::upgrade).collect()
    }

    /// Queues an agent that is not playing. It is seated only once it is present.
    pub async fn enqueue(&self, agent: &Arc<Agent>, request: QueueRequest) -> Result<()> {
        let kind = Box::pin(self.kind_asked_for(agent, &request)).await?;
        if kind.is_some() || self.queue.is_idle(agent) {
            let rules = kind.as_ref().map_or(agent.rules(), GameKind::rules);
            for proxy in self.proxies() {
                proxy.check_can_play(agent, rules).await?;
            }
        }
        Box::pin(self.save_preferences(agent, &request)).await?;
        if self.queue.is_idle(agent) {
            if agent.is_on_autopilot() {
                // Autopilot queues it, and only while the day has a game left.
                return Ok(());
            }
            self.registry.mark_end_seen(agent).await;
        }
        self.queue.join(agent, kind)
    }

    /// `None` if the request changes nothing about the game that the agent waits for.
    async fn kind_asked_for(
        &self,
        agent: &Arc<Agent>,
        request: &QueueRequest,
    ) -> Result<Option<GameKind>> {
        let rules = request.rules.unwrap_or(agent.rules());
        if matches!(request.mode, Some(QueueMode::Practice(_) | QueueMode::Table(_))) {
            agent.check_not_competing()?;
        }
        Ok(match &request.mode {
            // A table's code is used up by then, and asking again must be harmless.
            Some(_) if self.queue.has_table(agent) => None,
            Some(QueueMode::Rated) => Some(GameKind::Open(rules)),
            Some(QueueMode::Practice(practice)) => Some(GameKind::Practice(rules, *practice)),
            Some(QueueMode::Table(code)) => {
                Some(GameKind::Private(self.private_tables.find(code).await?))
            }
            None => (rules != agent.rules() && !self.queue.has_table(agent))
                .then_some(GameKind::Open(rules)),
        })
    }

    /// Stores what the request says of later games.
    pub(in crate::arena) async fn save_preferences(
        &self,
        agent: &Agent,
        request: &QueueRequest,
    ) -> Result<()> {
        let before = agent.preferences();
        let after = request.applied_to(before);
        if after != before {
            self.store.set_preferences(agent.id, after.into()).await?;
            agent.set_preferences(after);
        }
        Ok(())
    }

    /// Makes a queued agent present, as a poll would, unless a door waits in its place.
    pub fn mark_present(&self, agent: &Arc<Agent>) {
        if !self.proxies().iter().any(|proxy| proxy.waits_for(agent)) {
            self.queue.mark_present(agent, Duration::ZERO);
        }
    }

    /// Makes a queued agent present, and returns once it has moved or `patience` is spent.
    pub async fn wait_for_seat(&self, agent: &Arc<Agent>, patience: Duration) {
        let moved = agent.moved();
        if agent.seat().is_none() && !self.queue.is_idle(agent) {
            self.mark_present(agent);
            self.tasks.park(Instant::now() + patience, moved).await;
        }
    }

    /// Starts tables for as long as the arena runs.
    pub(in crate::arena) async fn run(self: Arc<Self>) {
        loop {
            for party in self.queue.next_parties().await {
                self.tasks.spawn(self.clone().seat_party(party));
            }
        }
    }

    async fn seat_party(self: Arc<Self>, Party { mut kind, members }: Party<Arc<Agent>>) {
        if let Some(script) = &self.eval_script {
            // Once the script has run out, nobody gets a seat.
            let Some(deal) = script.deals.lock().pop_front() else { return };
            kind = GameKind::Practice(script.rules, deal);
        }
        match self.launcher.deal_to_party(&kind, &members).await {
            Ok(table) => {
                let Some(script) = &self.eval_script else { return };
                let seats = members.iter().filter_map(|guest| table.seat_of(guest.id));
                seats.for_each(|seat| _ = script.seats.try_send(seat));
            }
            Err(Error::UnknownTable(_)) => members.iter().for_each(|it| self.queue.turn_away(it)),
            Err(_) => {
                sleep(SEATING_RETRY).await;
                members.iter().for_each(|agent| self.queue.put_back(agent));
            }
        }
    }
}
