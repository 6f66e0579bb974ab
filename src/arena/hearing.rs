//! Has speeches heard when something needs their remarks: each once, off the threads that serve
//! requests, and with no table locked.
//!
//! A live table's dealer stores what has been heard with its next move. What is heard in a finished
//! game is stored here.

use super::agents::{Network, limited_network};
use super::base::Base;
use super::finished::FinishedGame;
use super::shares::TimeShares;
use super::table::{SeatHandle, Table, TableView};
use crate::game::{Event, Seat, Speech};
use crate::house::listen;
use crate::store::{self, GameKey, Speeches};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::net::IpAddr;
use std::num::NonZero;
use std::sync::Arc;
use std::thread::available_parallelism;
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;

/// Finished games share this many locks. Far fewer are ever heard at once.
const GAME_LOCKS: usize = 32;

pub struct Hearing {
    base: Arc<Base>,
    shares: TimeShares<Payer>,
    /// Each reader of a finished game has a copy of its own, so they take turns to hear it.
    game_locks: [Mutex<()>; GAME_LOCKS],
}

/// Whose share of the time pays for hearing a speech. Pages, exports and reviews need none, since
/// their own limits count the time.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Payer {
    Speaker(Network),
    Stream(IpAddr),
}

impl Hearing {
    pub(super) fn new(base: Arc<Base>) -> Self {
        let cores = available_parallelism().map_or(1, NonZero::get);
        let shares = TimeShares::new(cores, base.limits.is_some());
        Self { base, shares, game_locks: Default::default() }
    }

    /// Like [`SeatHandle::look`], with every speech that the seat can see heard. Its speaker pays.
    pub async fn look_from<T>(
        &self,
        seat: &SeatHandle,
        mut read: impl FnMut(&TableView<'_>) -> T,
    ) -> T {
        let speaker_pays = |speaker: Seat| {
            let (agent, _) = seat.table().seats().nth(speaker.index())?;
            self.base.registry.loaded(agent)?.networks().iter().next().map(Payer::Speaker)
        };
        loop {
            match seat.look(|it| all_heard(it, |speech| speech.heard().is_some()).map(&mut read)) {
                Ok(seen) => return seen,
                Err(events) => Box::pin(self.hear_at(seat.table(), &events, speaker_pays)).await,
            }
        }
    }

    /// Like [`Table::look`], with the [remarks](crate::game::View::remarks_of) of every speech
    /// known. `stream` is the address of a viewer who follows the table, and is not browsing.
    pub async fn watch<T>(
        &self,
        table: &Table,
        stream: Option<IpAddr>,
        mut read: impl FnMut(&TableView<'_>) -> T,
    ) -> T {
        let payer = stream.and_then(limited_network).map(Payer::Stream);
        loop {
            let looked = table.look(|it| {
                all_heard(it, |speech| it.view.remarks_of(speech).is_some()).map(&mut read)
            });
            match looked {
                Ok(seen) => return seen,
                Err(events) => Box::pin(self.hear_at(table, &events, |_| payer)).await,
            }
        }
    }

    /// Like [`FinishedGame::read`], with every speech heard.
    pub async fn finished_game(&self, id: &str) -> store::Result<Option<FinishedGame>> {
        let Some(finished) = FinishedGame::read(&self.base.store, id).await? else {
            return Ok(None);
        };
        self.hear_out(finished.summary.key, finished.game.record().unwrap_or_default()).await;
        Ok(Some(finished))
    }

    /// Hears `events` at a live table, or else the whole of a finished game.
    async fn hear_at(
        &self,
        table: &Table,
        events: &[Event],
        payer: impl Fn(Seat) -> Option<Payer>,
    ) {
        let (record, names) = table.look(|table_view| {
            let names = table_view.view.players.iter().map(|player| player.name.to_owned());
            (table_view.record().map(<[_]>::to_vec), Arc::from_iter(names))
        });
        match record {
            Some(record) => self.hear_out(table.key, &record).await,
            None => self.hear(events, names, payer).await,
        }
    }

    /// Hears whatever nobody has heard in a finished game, and stores it.
    async fn hear_out(&self, game: GameKey, record: &[Event]) {
        let Some(Event::Seated { names }) = record.first() else { return };
        let is_unheard = |event: &&Event| event.speech().is_some_and(|it| it.1.heard().is_none());
        if !record.iter().any(|event| is_unheard(&event)) {
            return;
        }
        let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(game);
        let _turn = self.game_locks[hash as usize % GAME_LOCKS].lock().await;
        // A page is still served while the database fails. Its game is heard again later.
        let _ = self.base.store.restore_remarks(game, record).await;
        let speeches = Speeches::unheard_in(record);
        let events = Vec::from_iter(record.iter().filter(is_unheard).cloned());
        self.hear(&events, names[..].into(), |_| None).await;
        let _ = self.base.store.keep_remarks(game, &speeches).await;
    }

    /// Runs the listener on each event's speech. Each takes its own turn, so no wait is long.
    async fn hear(
        &self,
        events: &[Event],
        names: Arc<[String]>,
        payer: impl Fn(Seat) -> Option<Payer>,
    ) {
        for event in events {
            let Some((speaker, speech)) = event.speech() else { continue };
            let (shared, names) = (speech.clone(), names.clone());
            let is_public = matches!(event, Event::Spoke { .. });
            let listen = move || {
                let words = Speech::from(&*shared);
                let heard = || listen::hear_speech(&words, speaker, &names, is_public).to_vec();
                shared.overheard_or(heard);
            };
            let work = async {
                // If the listener panics, it has heard nothing.
                if speech.overheard().is_none() && spawn_blocking(listen).await.is_err() {
                    speech.overheard_or(Vec::new);
                }
            };
            self.shares.take_turn(payer(speaker), work).await;
        }
    }
}

/// Passes the view on if every speech in it `is_heard`, or else gives the events of the rest.
fn all_heard<'a, 'b>(
    table_view: &'a TableView<'b>,
    is_heard: impl Fn(&Speech) -> bool,
) -> Result<&'a TableView<'b>, Vec<Event>> {
    let events = table_view.view.lines.iter().map(|line| line.event);
    let unheard = events.filter(|event| event.speech().is_some_and(|it| !is_heard(it.1)));
    let unheard = Vec::from_iter(unheard.cloned());
    if unheard.is_empty() { Ok(table_view) } else { Err(unheard) }
}
