//! Every table in memory: finding one, and clearing it away once it has ended.

use super::pauses::Pauses;
use super::state::{Message, Table};
use super::timing::Timing;
use crate::arena::clock::Clock;
use crate::arena::error::{Error, Result};
use crate::game::TimerKind;
use crate::store::{Damaged, Millis, Page, Store};
use crate::text;
use dashmap::DashMap;
use futures_util::future::join_all;
use parking_lot::Mutex;
use prometheus_client::metrics::counter::Counter;
use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Finished tables kept in memory for the players who are about to ask how it ended.
const FINISHED_KEPT: usize = 64;

pub struct Tables {
    pub(super) store: Store,
    pub(super) clock: Clock,
    pub timing: Timing,
    pub(super) live: DashMap<String, Arc<Table>>,
    finished: Mutex<VecDeque<Arc<Table>>>,
    /// How often past results have been rewritten. A table that opened before then is not kept.
    pub(super) revision: AtomicU64,
    /// Since the server started, with those of the house.
    pub accepted_moves: Counter,
    pub missed_turns: Counter,
    pub pauses: Arc<Pauses>,
}

impl Tables {
    pub fn new(store: Store, clock: Clock, timing: Timing) -> Self {
        let (live, finished, revision, accepted_moves, missed_turns, pauses) = Default::default();
        Self {
            store,
            clock,
            timing,
            live,
            finished,
            revision,
            accepted_moves,
            missed_turns,
            pauses,
        }
    }

    /// Starts every deadline afresh. Call it once, when the server begins to serve: until then
    /// nobody can miss a turn.
    pub async fn start_clocks(&self) {
        self.pauses.start_watching();
        self.announce_pause().await;
    }

    /// Starts every deadline afresh after each pause of the server.
    pub async fn make_up_for_pauses(self: Arc<Self>) {
        loop {
            self.pauses.next().await;
            self.announce_pause().await;
        }
    }

    async fn announce_pause(&self) {
        let tables = Vec::from_iter(self.live.iter().map(|table| table.clone()));
        // A table whose game has just ended does not answer, and need not.
        join_all(tables.iter().map(|table| table.request(Message::Paused))).await;
    }

    /// Ends a game that is set aside, for good. It returns false for any other id.
    pub async fn void_set_aside(&self, id: &str) -> Result<bool> {
        let game = Damaged::Game(id.to_owned());
        if self.store.set_aside.reason(&game).is_none() {
            return Ok(false);
        }
        self.store.void_unreadable(id.to_owned(), self.clock.now()).await?;
        self.store.set_aside.remove(&game);
        Ok(true)
    }

    pub(super) fn clear_away(&self, table: &Arc<Table>, revision: u64) {
        let mut finished = self.finished.lock();
        if revision == self.revision.load(Relaxed) {
            finished.truncate(FINISHED_KEPT - 1);
            finished.push_front(table.clone());
        }
        drop(finished);
        self.live.remove(table.id());
    }

    /// Any game, live or finished.
    pub async fn find(&self, id: &str) -> Result<Arc<Table>> {
        let live = self.live.get(id).map(|table| table.clone());
        let finished = || self.finished.lock().iter().find(|table| table.id() == id).cloned();
        if let Some(table) = live.or_else(finished) {
            return Ok(table);
        }
        let what = Damaged::Game(id.to_owned());
        if let Some(why) = self.store.set_aside.reason(&what) {
            return Err(Error::SetAside { what, why });
        }
        let stored = Box::pin(self.store.game(id)).await?;
        Ok(Table::of(stored.ok_or_else(|| Error::UnknownGame(text::excerpt(id)))?).0)
    }

    /// The live tables, newest first.
    pub fn live(&self, page: Page) -> Vec<Arc<Table>> {
        let mut tables: Vec<_> = self.live.iter().map(|table| table.clone()).collect();
        tables.sort_unstable_by_key(|table| std::cmp::Reverse(table.key));
        let live = tables.into_iter().filter(|table| table.ended_at().is_none());
        live.skip(page.offset as usize).take(page.limit as usize).collect()
    }

    pub fn live_count(&self) -> usize {
        self.live.len()
    }

    /// Drops the finished tables from memory. Call it after rewriting past results.
    pub fn forget_finished(&self) {
        let mut finished = self.finished.lock();
        self.revision.fetch_add(1, Relaxed);
        finished.clear();
    }

    /// When a gathering table will be called off, or would have been. A restart makes it later.
    pub fn arrival_deadline(&self, table: &Table) -> Millis {
        let state = table.state.read();
        let running = state.game.absent().iter().find_map(|seat| state.deadlines[seat.index()]);
        let usual = self.timing.time_for(TimerKind::Arrival, state.game.rules());
        let time = usual.mul_f64(state.summary.tempo.clock).as_millis() as Millis;
        running.map_or(state.summary.started_at + time, |deadline| deadline.at)
    }
}
