//! The queue as it runs: the lobby behind a lock, and the task that starts its tables.
//!
//! An agent enters and leaves `Place::Queued` only under the lobby's lock.

use super::agent::Place;
use super::lobby::{Lobby, Party};
use super::venue::{Practice, Venue};
use super::{Agent, Arena, EndNews, Error, QueuePosition, Result, SeatHandle, Settings};
use crate::game::{Rules, TOWN};
use crate::store::Preferences;
use crate::text;
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Notify;
use tokio::time::{Instant, sleep, timeout_at};

const MAX_QUEUED: usize = 20_000;
/// How long a party waits to queue again after its game could not be stored.
const SEATING_RETRY: Duration = Duration::from_secs(1);

pub struct Queue {
    lobby: Mutex<Lobby<Holder>>,
    changed: Notify,
}

struct Holder(Arc<Agent>);

impl PartialEq for Holder {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

/// What an agent asks for when it queues. What it leaves out stays as it was.
#[derive(Clone, Default)]
pub struct Wishes {
    pub rules: Option<&'static Rules>,
    pub auto_requeue: Option<bool>,
    pub terms: Option<Terms>,
}

#[derive(Clone)]
pub enum Terms {
    Rated,
    Practice(Practice),
    /// A private table's code.
    Table(String),
}

impl Wishes {
    /// From a request's words. `practice` is a role, `any` or `off`.
    pub fn read(
        rules: Option<&str>,
        practice: Option<&str>,
        seed: Option<u64>,
        table: Option<&str>,
    ) -> Result<Self> {
        let named = rules_named(rules)?;
        let terms = match (practice.map(str::trim), table) {
            (None | Some("off" | "0" | "false" | "no"), Some(code)) => {
                Some(Terms::Table(code.to_owned()))
            }
            (Some("off" | "0" | "false" | "no"), None) => Some(Terms::Rated),
            (Some(role), None) => Some(Terms::Practice(Practice::named(role, seed, named)?)),
            (Some(_), Some(_)) => {
                return Err(Error::BadTerms(
                    "Ask for practice or for a table, not both.".to_owned(),
                ));
            }
            (None, None) => None,
        };
        Ok(Self { rules: rules.map(|_| named), auto_requeue: None, terms })
    }
}

/// The ruleset that a request names, or else the default.
pub fn rules_named(name: Option<&str>) -> Result<&'static Rules> {
    name.map_or(Ok(&TOWN), |name| {
        Rules::named(name).ok_or_else(|| Error::UnknownRules(text::excerpt(name)))
    })
}

/// Keeps a queued agent present while a poll of its own is open.
pub struct OpenPoll<'a>(&'a Queue, &'a Arc<Agent>);

impl Drop for OpenPoll<'_> {
    fn drop(&mut self) {
        self.0.see(self.1, -1);
    }
}

impl Queue {
    pub fn new(settings: &Settings) -> Self {
        let lobby = Lobby::new(settings.queue_wait, settings.seats_per_address);
        Self { lobby: Mutex::new(lobby), changed: Notify::new() }
    }

    /// With no `venue`, an agent keeps its place, or else queues as it last asked to. An entrant
    /// waits for its tournament instead, and once that has begun it does so whatever it asks for.
    pub fn join(&self, agent: &Arc<Agent>, venue: Option<Venue>) -> Result<()> {
        let mut lobby = self.lobby.lock();
        let mut status = agent.status();
        match status.place {
            Place::Seating | Place::Seated(_) => return Ok(()),
            Place::Queued if venue.is_none() => return Ok(()),
            Place::Idle if lobby.len() >= MAX_QUEUED => return Err(Error::Full),
            Place::Idle | Place::Queued => status.place = Place::Queued,
        }
        if let Some(last) = &mut status.last_game {
            last.news = EndNews::Behind;
        }
        let venue = match &status.tournament {
            Some(entered) if entered.has_begun || venue.is_none() => {
                Some(Venue::Tournament(entered.rules))
            }
            _ => venue,
        };
        let usual = || {
            status.practice.map_or(Venue::Open(status.rules), |practice| {
                Venue::Practice(status.rules, practice)
            })
        };
        lobby.join(
            Holder(agent.clone()),
            venue.unwrap_or_else(usual),
            agent.address,
            Instant::now(),
        );
        self.changed.notify_one();
        agent.queued.notify_waiters();
        Ok(())
    }

    /// `None` unless the agent is queued.
    pub fn rules_wanted(&self, agent: &Arc<Agent>) -> Option<&'static Rules> {
        self.lobby.lock().venue(&Holder(agent.clone())).map(Venue::rules)
    }

    pub fn leave(&self, agent: &Arc<Agent>) {
        let mut lobby = self.lobby.lock();
        if matches!(agent.status().place, Place::Queued) {
            lobby.leave(&Holder(agent.clone()));
            agent.move_to(Place::Idle);
            self.changed.notify_one();
        }
    }

    /// In one step, since an agent may be queued when its tournament or test table is dealt.
    pub fn seat(&self, agent: &Arc<Agent>, seat: SeatHandle) {
        let mut lobby = self.lobby.lock();
        if matches!(agent.status().place, Place::Queued) {
            lobby.leave(&Holder(agent.clone()));
            agent.status().place = Place::Seating;
        }
        agent.sit(seat);
    }

    fn see(&self, agent: &Arc<Agent>, polls: i32) {
        self.lobby.lock().see(&Holder(agent.clone()), polls, Instant::now());
        self.changed.notify_one();
    }

    /// For a client that polls seldom and can play only these rules.
    pub fn see_slow_poller(&self, agent: &Arc<Agent>, rules: &Rules) {
        if matches!(agent.status().place, Place::Queued) {
            self.lobby.lock().see_slow_poller(&Holder(agent.clone()), rules, Instant::now());
            self.changed.notify_one();
        }
    }

    pub fn open_poll<'a>(&'a self, agent: &'a Arc<Agent>) -> OpenPoll<'a> {
        self.see(agent, 1);
        OpenPoll(self, agent)
    }

    pub fn spot(&self, agent: &Arc<Agent>) -> QueuePosition {
        let being_seated = QueuePosition {
            position: 1,
            eta: Duration::ZERO,
            is_kept_apart: false,
            missing: 0,
            is_for_tournament: false,
        };
        self.lobby.lock().spot(&Holder(agent.clone()), Instant::now()).unwrap_or(being_seated)
    }
}

impl Arena {
    /// Queues an agent that is not playing. It is seated only once it is present.
    pub async fn enqueue(&self, agent: &Arc<Agent>, wishes: Wishes) -> Result<()> {
        let venue = Box::pin(self.venue(agent, &wishes)).await?;
        if agent.is_idle() || venue.is_some() {
            let rules = venue.as_ref().map_or(agent.rules(), Venue::rules);
            Box::pin(self.check_online(agent, rules)).await?;
        }
        Box::pin(self.save_wishes(agent, wishes)).await?;
        if agent.is_idle() {
            if agent.is_on_autopilot() {
                // Autopilot queues it, and only while the day has a game left.
                return Ok(());
            }
            self.mark_end_seen(agent).await;
        }
        self.queue.join(agent, venue)
    }

    async fn venue(&self, agent: &Agent, wishes: &Wishes) -> Result<Option<Venue>> {
        let rules = wishes.rules.unwrap_or(agent.rules());
        if matches!(wishes.terms, Some(Terms::Practice(_) | Terms::Table(_))) {
            agent.check_not_competing()?;
        }
        Ok(match &wishes.terms {
            // The code is used up by then, and asking again is harmless.
            _ if matches!(agent.status().place, Place::Seating | Place::Seated(_)) => None,
            None => wishes.rules.filter(|&rules| rules != agent.rules()).map(Venue::Open),
            Some(Terms::Rated) => Some(Venue::Open(rules)),
            Some(Terms::Practice(practice)) => Some(Venue::Practice(rules, *practice)),
            Some(Terms::Table(code)) => Some(Venue::Private(self.private_table(code).await?)),
        })
    }

    /// Makes a queued agent present, and returns once it has a seat or `patience` is spent.
    pub async fn take_seat(&self, agent: &Arc<Agent>, patience: Duration) {
        let moved = agent.moved.notified();
        if matches!(agent.status().place, Place::Queued | Place::Seating) {
            self.show_up(agent);
            self.park(Instant::now() + patience, moved).await;
        }
    }

    /// Makes a queued agent present, as a poll would, unless that is for its attendant to say.
    pub fn show_up(&self, agent: &Arc<Agent>) {
        if !self.awaits_attendant(agent) {
            self.queue.see(agent, 0);
        }
    }

    /// Leaves the queue and stops requeueing and autopilot. An agent that is at a table stays there.
    pub async fn leave(self: &Arc<Self>, agent: &Arc<Agent>) -> Result<()> {
        self.save_wishes(agent, Wishes { auto_requeue: Some(false), ..Wishes::default() }).await?;
        if agent.is_on_autopilot() {
            self.set_autopilot(agent, "off").await?;
        }
        self.queue.leave(agent);
        Ok(())
    }

    pub fn queue_length(&self) -> usize {
        self.queue.lobby.lock().len()
    }

    async fn save_wishes(&self, agent: &Agent, wishes: Wishes) -> Result<()> {
        let had = (agent.rules(), agent.auto_requeue(), agent.status().practice);
        let (rules, auto_requeue) =
            (wishes.rules.unwrap_or(had.0), wishes.auto_requeue.unwrap_or(had.1));
        let practice = match wishes.terms {
            // A seed is for one game.
            Some(Terms::Practice(practice)) => Some(Practice { seed: None, ..practice }),
            Some(Terms::Rated) => None,
            Some(Terms::Table(_)) | None => had.2,
        };
        if (rules, auto_requeue, practice) != had {
            let practising = practice.map(|practice| practice.word().to_owned());
            let preferences =
                Preferences { rules: rules.name.to_owned(), auto_requeue, practice: practising };
            self.store.set_preferences(agent.id, preferences).await?;
            let mut status = agent.status();
            (status.rules, status.auto_requeue, status.practice) = (rules, auto_requeue, practice);
        }
        Ok(())
    }

    /// Sleeps until the queue changes or somebody has waited long enough.
    pub(super) async fn run_matchmaker(self: Arc<Self>) {
        loop {
            let changed = self.queue.changed.notified();
            match self.start_due_tables() {
                Some(next_look) => drop(timeout_at(next_look, changed).await),
                None => changed.await,
            }
        }
    }

    fn start_due_tables(self: &Arc<Self>) -> Option<Instant> {
        let (mut lobby, now) = (self.queue.lobby.lock(), Instant::now());
        for Holder(agent) in lobby.expire(now) {
            agent.move_to(Place::Idle);
        }
        let (parties, next_look) = lobby.seat(now);
        for Party { venue, members } in parties {
            let guests: Vec<_> = members.into_iter().map(|Holder(agent)| agent).collect();
            guests.iter().for_each(|agent| agent.status().place = Place::Seating);
            self.spawn(self.clone().seat_party(venue, guests));
        }
        next_look
    }

    async fn seat_party(self: Arc<Self>, mut venue: Venue, guests: Vec<Arc<Agent>>) {
        if let Some(drill) = &self.settings.drill {
            // Once the drill is over, nobody gets a seat.
            let Some(deal) = drill.deals.lock().pop_front() else { return };
            venue = Venue::Practice(drill.rules, deal);
        }
        match self.start_game(&venue, &guests).await {
            Ok(_) => return,
            Err(Error::UnknownTable(_)) => {
                return guests.iter().for_each(|agent| agent.move_to(Place::Idle));
            }
            Err(_) => {}
        }
        sleep(SEATING_RETRY).await;
        let mut lobby = self.queue.lobby.lock();
        for agent in guests {
            lobby.join(Holder(agent.clone()), venue.clone(), agent.address, Instant::now());
            // Its parked poll wakes, finds itself queued again and makes it present.
            agent.move_to(Place::Queued);
        }
        self.queue.changed.notify_one();
    }
}
