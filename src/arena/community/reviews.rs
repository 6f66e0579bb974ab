//! Makes a finished game's review when it is first asked for, and stores it.
//!
//! One review is made at a time, off the threads that serve requests, and a rest follows each.

use crate::arena::agents::network_of;
use crate::arena::base::Base;
use crate::arena::error::{Error, Result};
use crate::arena::hearing::Hearing;
use crate::arena::table::Table;
use crate::game::Seats;
use crate::house::{PlayedGame, Review, Reviewer};
use crate::store::GameKey;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::net::IpAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tokio::sync::{Notify, Semaphore};
use tokio::task::spawn_blocking;
use tokio::time::sleep;

/// A review gets as many rounds of rollouts as fit in the first time. With fewer than
/// [`FEW_ROUNDS`] by then it goes on towards them, but never past the second.
const WORKING_TIME: Duration = Duration::from_millis(2500);
const LONGEST_TIME: Duration = Duration::from_secs(5);
const FEW_ROUNDS: u32 = 32;
const MOST_ROUNDS: u32 = if cfg!(test) { 2 } else { 1000 };
/// A review that has failed is not tried again for this long.
const RETRY_AFTER: Duration = Duration::from_secs(600);
/// A review is followed by a rest this many times as long, so reviews take half a core at most.
const REST_FACTOR: u32 = 1;
/// How many reviews may be waiting or under way: in all, and for one address. A request beyond that
/// starts nothing, and its client asks again as it would have anyway.
const MOST_PENDING: usize = 64;
const MOST_PENDING_FOR_AN_ADDRESS: usize = 2;

pub struct Reviews {
    base: Arc<Base>,
    hearing: Arc<Hearing>,
    /// The games that are waiting or under way, each with the address that asked first.
    pending: Mutex<Vec<(GameKey, IpAddr)>>,
    /// The latest failures, each with when it came and what an asker is told.
    failed: Mutex<VecDeque<(String, Instant, Error)>>,
    /// Its one permit is held while a review is made, and through the rest after it.
    pub worker: Semaphore,
    finished: Notify,
}

/// Takes from a table what rollouts need. It is `None` while the game is live.
pub fn played_game(table: &Table) -> Option<PlayedGame> {
    table.look(|table_view| {
        Some(PlayedGame { rules: table_view.view.rules, log: table_view.record()?.to_vec() })
    })
}

impl Reviews {
    pub fn new(base: Arc<Base>, hearing: Arc<Hearing>) -> Self {
        let (pending, worker, finished) = (Mutex::default(), Semaphore::new(1), Notify::new());
        Self { base, hearing, pending, failed: Mutex::default(), worker, finished }
    }

    /// Returns the game's review. If there is none yet it has one made, and returns `None`.
    pub async fn get(
        self: &Arc<Self>,
        table: &Arc<Table>,
        asker: IpAddr,
    ) -> Result<Option<Review>> {
        table.ended_at().ok_or(Error::GameNotOver)?;
        if let Some(review) = self.stored(table).await? {
            return Ok(Some(review));
        }
        let is_recent =
            |it: &&(String, Instant, _)| it.0 == table.id() && it.1.elapsed() < RETRY_AFTER;
        if let Some((.., error)) = self.failed.lock().iter().find(is_recent) {
            return Err(error.clone());
        }
        if self.admit(table.key, network_of(asker)) {
            self.base.tasks.spawn(self.clone().make_in_turn(table.clone()));
        }
        Ok(None)
    }

    /// Like [`Reviews::get`], but waits up to `patience` for the review.
    pub async fn wait_for(
        self: &Arc<Self>,
        table: &Arc<Table>,
        asker: IpAddr,
        patience: Duration,
    ) -> Result<Option<Review>> {
        let until = tokio::time::Instant::now() + patience;
        loop {
            let finished = self.finished.notified();
            let review = self.get(table, asker).await?;
            if review.is_some() || self.base.tasks.park(until, finished).await.is_none() {
                return Ok(review);
            }
        }
    }

    /// A damaged review counts as none, so it is made again.
    async fn stored(&self, table: &Table) -> Result<Option<Review>> {
        let json = self.base.store.review(table.id()).await?;
        Ok(json.and_then(|json| serde_json::from_slice(&json).ok()))
    }

    /// Lists the game as pending and returns true, unless it is listed already or there is no room.
    fn admit(&self, game: GameKey, asker: IpAddr) -> bool {
        let mut pending = self.pending.lock();
        let is_admitted = pending.len() < MOST_PENDING
            && pending.iter().all(|entry| entry.0 != game)
            && pending.iter().filter(|entry| entry.1 == asker).count()
                < MOST_PENDING_FOR_AN_ADDRESS;
        pending.extend(is_admitted.then_some((game, asker)));
        is_admitted
    }

    async fn make_in_turn(self: Arc<Self>, table: Arc<Table>) {
        let _permit = self.worker.acquire().await;
        let started = Instant::now();
        if let Err(error) = self.make(&table).await {
            tracing::warn!(game = table.id(), %error, "a review failed");
            let mut failed = self.failed.lock();
            failed.truncate(MOST_PENDING);
            failed.push_front((table.id().to_owned(), Instant::now(), error));
        }
        self.pending.lock().retain(|entry| entry.0 != table.key);
        self.finished.notify_waiters();
        sleep(started.elapsed() * REST_FACTOR).await;
    }

    async fn make(&self, table: &Table) -> Result<()> {
        // A request can miss the stored review and be admitted just after it was finished.
        if self.stored(table).await?.is_some() {
            return Ok(());
        }
        let guests = self.hearing.watch(table, None, |table_view| {
            let is_guest = |seat| table_view.result(seat).is_some_and(|it| !it.agent.is_house);
            Seats::first(table_view.view.players.len()).filter(is_guest)
        });
        let (guests, game) = (guests.await, played_game(table).ok_or(Error::GameNotOver)?);
        let stop = self.base.tasks.stop_token();
        let review = spawn_blocking(move || {
            let (started, mut reviewer) = (Instant::now(), Reviewer::new(&game, guests));
            let time = |rounds| if rounds < FEW_ROUNDS { LONGEST_TIME } else { WORKING_TIME };
            while reviewer.rounds() < MOST_ROUNDS && started.elapsed() < time(reviewer.rounds()) {
                if stop.is_cancelled() {
                    return None;
                }
                reviewer.step();
            }
            serde_json::to_string(&reviewer.finish()).ok()
        });
        let json = review.await.ok().flatten().ok_or(Error::ReviewFailed)?;
        match self.base.store.keep_review(table.id(), json).await {
            Ok(true) => Ok(()),
            Ok(false) => Err(Error::UnknownGame(table.id().to_owned())),
            Err(error) => {
                tracing::warn!(game = table.id(), %error, "a review could not be stored");
                Err(Error::ReviewFailed)
            }
        }
    }
}
