//! Exhibition games: the house plays itself, so that a visitor always has a table to watch.

use super::game_kind::GameKind;
use super::launcher::Launcher;
use crate::arena::base::Base;
use crate::arena::table::Table;
use crate::game::{LineKind, TOWN};
use crate::store::{Millis, Page, Unrated};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Mutex;
use tokio::time::Instant;

/// The least time between two. With a house that does not pause, every visit would store a game.
const LEAST_GAP: Duration = Duration::from_secs(30);
/// A table has stalled once it has had no public line for this long.
const STALLED_AFTER: Millis = 45 * 1000;
/// How many of the newest tables are looked at for one that moves.
const CANDIDATES: u32 = 50;

pub struct Exhibitions {
    pub(in crate::arena) base: Arc<Base>,
    pub(in crate::arena) launcher: Arc<Launcher>,
    pub(in crate::arena) is_enabled: bool,
    /// When the latest one was dealt, and its table. The lock makes visitors who arrive together
    /// share one game.
    pub(in crate::arena) latest: Mutex<Option<(Instant, Arc<Table>)>>,
}

impl Exhibitions {
    /// The newest live table where somebody has spoken and that has not stalled, guests' first. If
    /// there is none, an exhibition starts, and failing that any table but practice is returned.
    pub async fn table_to_watch(self: &Arc<Self>) -> Option<Arc<Table>> {
        if let Some(table) = self.moving_table() {
            return Some(table);
        }
        if self.is_enabled {
            // A task of its own finishes the job even if the visitor hangs up.
            let _ = self.base.tasks.spawn(self.clone().start()).await;
        }
        self.moving_table().or_else(|| self.candidates().next())
    }

    /// The newest live tables, but for practice.
    fn candidates(&self) -> impl Iterator<Item = Arc<Table>> {
        let newest = self.base.tables.live(Page::first(CANDIDATES));
        newest.into_iter().filter(|table| table.unrated() != Some(Unrated::Practice))
    }

    fn moving_table(&self) -> Option<Arc<Table>> {
        let since = self.base.clock.now() - STALLED_AFTER;
        let mut tables = Vec::from_iter(self.candidates());
        tables.sort_by_key(|table| table.unrated() == Some(Unrated::Exhibition));
        tables.into_iter().find(|table| {
            table.look(|table_view| {
                let lines = &table_view.view.lines;
                lines.last().is_some_and(|line| table_view.time_of(line) >= since)
                    && lines.iter().any(|line| line.kind == LineKind::Speech)
            })
        })
    }

    /// Deals an exhibition, unless the latest is still running or was dealt too recently.
    async fn start(self: Arc<Self>) {
        let mut latest = self.latest.lock().await;
        let is_due = latest
            .as_ref()
            .is_none_or(|(at, table)| at.elapsed() >= LEAST_GAP && table.ended_at().is_some());
        // On failure the page shows its empty state, and the store has logged why.
        if is_due && let Ok(table) = self.launcher.deal(&GameKind::Open(&TOWN), &[], None).await {
            *latest = Some((Instant::now(), table));
        }
    }
}
