//! Exhibition games: the house plays itself, so that a visitor always has a table to watch.

use super::game_kind::GameKind;
use super::launcher::Launcher;
use crate::arena::table::{Table, Tables};
use crate::arena::tasks::Tasks;
use crate::game::TOWN;
use crate::store::Page;
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Mutex;
use tokio::time::Instant;

/// The least time between two. With a house that does not pause, every visit would store a game.
const LEAST_GAP: Duration = Duration::from_secs(30);

pub struct Exhibitions {
    pub(in crate::arena) tasks: Tasks,
    pub(in crate::arena) tables: Arc<Tables>,
    pub(in crate::arena) launcher: Arc<Launcher>,
    pub(in crate::arena) is_enabled: bool,
    /// The lock makes visitors who arrive together share one game.
    pub(in crate::arena) last_started: Mutex<Option<Instant>>,
}

impl Exhibitions {
    /// The newest live table. If there is none, an unrated game of house bots starts.
    pub async fn table_to_watch(self: &Arc<Self>) -> Option<Arc<Table>> {
        let newest = || self.tables.live(Page::first(1)).pop();
        if self.is_enabled && newest().is_none() {
            // A task of its own finishes the job even if the visitor hangs up.
            let _ = self.tasks.spawn(self.clone().start()).await;
        }
        newest()
    }

    async fn start(self: Arc<Self>) {
        let mut last = self.last_started.lock().await;
        if self.tables.live_count() == 0 && last.is_none_or(|at| at.elapsed() >= LEAST_GAP) {
            *last = Some(Instant::now());
            // On failure the page shows its empty state, and the store has logged why.
            let _ = self.launcher.deal(&GameKind::Open(&TOWN), &[]).await;
        }
    }
}
