//! Takes agents' requests to play, and starts a table for each party that the queue forms.

use super::departures::Departures;
use super::game_kind::GameKind;
use super::launcher::Launcher;
use super::live_queue::LiveQueue;
use super::private_tables::PrivateTables;
use super::queue::Party;
use super::request::{Intent, QueueMode, QueueRequest};
use crate::arena::agents::Agent;
use crate::arena::base::Base;
use crate::arena::error::{Error, Result};
use crate::game::Rules;
use crate::store::{Practice, Preferences, TableChoice, TableStage};
use futures_util::future::{BoxFuture, join_all};
use parking_lot::RwLock;
use std::sync::{Arc, Weak};
use std::time::Duration;
use tokio::time::{Instant, sleep};

/// How long a party waits to queue again after its game could not be stored.
const SEATING_RETRY: Duration = Duration::from_secs(1);

pub struct Matchmaker {
    pub(in crate::arena) base: Arc<Base>,
    pub(in crate::arena) queue: Arc<LiveQueue>,
    pub(in crate::arena) launcher: Arc<Launcher>,
    pub(in crate::arena) private_tables: Arc<PrivateTables>,
    pub(in crate::arena) departures: Arc<Departures>,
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

impl Matchmaker {
    /// Adds a door that plays for agents.
    pub fn add_proxy(&self, proxy: Weak<dyn Proxy>) {
        self.proxies.write().push(proxy);
    }

    fn proxies(&self) -> Vec<Arc<dyn Proxy>> {
        self.proxies.read().iter().filter_map(Weak::upgrade).collect()
    }

    /// Stores what the agent asks for, and queues it unless it is playing or paused. It is seated
    /// only once it is present.
    pub async fn enqueue(&self, agent: &Arc<Agent>, request: QueueRequest) -> Result<()> {
        // Boxed, so that a parked poll's future does not carry the room that this needs.
        Box::pin(self.take_request(agent, request)).await
    }

    async fn take_request(&self, agent: &Arc<Agent>, request: QueueRequest) -> Result<()> {
        let _choosing = agent.choosing.lock().await;
        let was_entered = agent.tournament().is_some();
        let moves_on = request.intent == Intent::MoveOn;
        let seat_to_leave = moves_on.then(|| self.departures.seat_to_leave(agent)).flatten();
        let is_playing = || seat_to_leave.is_none() && self.queue.has_table(agent);
        let mut asked = self.preferences_after(agent, &request, is_playing).await?;
        let table = self.awaited_table(&mut asked, is_playing).await?;
        if is_playing() {
            return self.base.registry.save_preferences(agent, asked).await;
        }

        let is_change = request.mode.is_some() || asked.rules != agent.rules();
        let is_queued = self.queue.rules_wanted(agent).is_some();
        let has_lost_table = agent.preferences().awaited_table().is_some()
            && asked.table.as_ref().is_some_and(|table| table.stage == TableStage::Gone);
        if has_lost_table {
            self.queue.leave(agent);
        }
        if asked.pause().is_some() && agent.tournament().is_none() {
            return self.base.registry.save_preferences(agent, asked).await;
        }
        let kind = match table {
            Some(table) => (is_change || !is_queued).then_some(table),
            None => {
                asked.table = None;
                is_change.then(|| GameKind::preferred(&asked))
            }
        };
        if kind.is_some() || !is_queued {
            for proxy in self.proxies() {
                proxy.check_can_play(agent, asked.next_rules()).await?;
            }
        }
        self.base.registry.save_preferences(agent, asked).await?;
        if let Some(seat) = seat_to_leave {
            self.departures.leave(agent, seat.table().id().to_owned()).await?;
        } else if self.queue.is_idle(agent) {
            if agent.is_on_autopilot() {
                // Autopilot queues it, and only while the day has a game left.
                return Ok(());
            }
            if let Some(game_id) = self.departures.end_to_skip(agent).filter(|_| moves_on) {
                self.departures.leave(agent, game_id).await?;
            }
            self.base.registry.mark_end_seen(agent).await;
        }
        // A tournament that let it go meanwhile must not leave it queued for an ordinary game.
        if was_entered && agent.tournament().is_none() {
            return Ok(());
        }
        self.queue.join(agent, kind)
    }

    /// Stores what the agent asks for, for when it is next queued.
    pub async fn remember(&self, agent: &Arc<Agent>, request: &QueueRequest) -> Result<()> {
        let _choosing = agent.choosing.lock().await;
        let known_code = agent.preferences().table.map(|table| table.code);
        let is_its_own =
            || self.queue.has_table(agent) || request.table_code() == known_code.as_deref();
        let asked = self.preferences_after(agent, request, is_its_own).await?;
        self.base.registry.save_preferences(agent, asked).await
    }

    /// Refuses a request that an agent who has just registered could not make.
    pub async fn check_for_newcomer(&self, request: &QueueRequest) -> Result<()> {
        if let Some(code) = request.table_code() {
            self.private_tables.find(code).await?;
        }
        request.applied_to(&Preferences::default(), None).map(drop)
    }

    /// Queues an idle agent for autopilot, which no pause stops: at the private table that it
    /// awaits, or else as it prefers.
    pub(in crate::arena) async fn enqueue_for_autopilot(&self, agent: &Arc<Agent>) -> Result<()> {
        let _choosing = agent.choosing.lock().await;
        let mut asked = agent.preferences();
        let table = self.awaited_table(&mut asked, || false).await?;
        asked.table = asked.table.filter(|_| table.is_some());
        self.base.registry.save_preferences(agent, asked).await?;
        self.base.registry.mark_end_seen(agent).await;
        self.queue.join(agent, table)
    }

    /// Reads the request against the agent's preferences. A used code is refused unless
    /// `may_be_its_own`, since asking again for the table that one sits at must be harmless.
    async fn preferences_after(
        &self,
        agent: &Agent,
        request: &QueueRequest,
        may_be_its_own: impl Fn() -> bool,
    ) -> Result<Preferences> {
        if matches!(request.mode, Some(QueueMode::Practice { .. } | QueueMode::Table(_))) {
            agent.check_not_competing()?;
        }
        let mut choice = None;
        if let Some(code) = request.table_code() {
            match self.private_tables.find(code).await {
                Ok(table) => {
                    let (code, rules) = (table.code, table.rules);
                    choice = Some(TableChoice { code, rules, stage: TableStage::Waiting });
                }
                Err(Error::UnknownTable(_)) if may_be_its_own() => {}
                Err(error) => return Err(error),
            }
        }
        request.applied_to(&agent.preferences(), choice)
    }

    /// Finds the private table that `preferences` await. If it is not to be had, they are changed
    /// to say so, unless the agent `is_playing`, since it may then be the one who used the code.
    async fn awaited_table(
        &self,
        preferences: &mut Preferences,
        is_playing: impl Fn() -> bool,
    ) -> Result<Option<GameKind>> {
        let Some(awaited) = preferences.awaited_table() else { return Ok(None) };
        match self.private_tables.find(&awaited.code).await {
            Ok(table) => return Ok(Some(GameKind::Private(table))),
            Err(Error::UnknownTable(_)) if is_playing() => {}
            Err(Error::UnknownTable(_)) => preferences.stop_awaiting_table(TableStage::Gone),
            Err(error) => return Err(error),
        }
        Ok(None)
    }

    /// Uses up what was asked for one game only: a practice game's seed, or a private table.
    async fn note_dealt(&self, agent: &Agent, kind: &GameKind) {
        let use_up = |preferences: &mut Preferences| match kind {
            GameKind::Private(table) => {
                if preferences.awaited_table().is_some_and(|awaited| awaited.code == table.code) {
                    preferences.stop_awaiting_table(TableStage::Dealt);
                }
            }
            GameKind::Practice(_, dealt) => {
                if preferences.practice == Some(*dealt) {
                    preferences.practice = Some(Practice { seed: None, ..*dealt });
                }
            }
            GameKind::Open(_) | GameKind::Tournament(_) => {}
        };
        // If this is lost, the seed is played once more, or the table is found to have gone.
        let _ = self.base.registry.change_preferences(agent, use_up).await;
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
            self.base.tasks.park(Instant::now() + patience, moved).await;
        }
    }

    /// Starts tables for as long as the arena runs.
    pub(in crate::arena) async fn run(self: Arc<Self>) {
        loop {
            for party in self.queue.next_parties().await {
                self.base.tasks.spawn(self.clone().seat_party(party));
            }
        }
    }

    async fn seat_party(self: Arc<Self>, Party { kind, members }: Party<Arc<Agent>>) {
        match self.launcher.deal(&kind, &members, kind.code()).await {
            Ok(_) => {
                join_all(members.iter().map(|agent| self.note_dealt(agent, &kind))).await;
            }
            Err(Error::UnknownTable(_)) => members.iter().for_each(|it| self.queue.turn_away(it)),
            Err(_) => {
                sleep(SEATING_RETRY).await;
                members.iter().for_each(|agent| self.queue.put_back(agent));
            }
        }
    }
}
