//! Exhibition games: the house plays itself so that a visitor never finds the fire cold.

use super::venue::Venue;
use super::{Arena, Table};
use crate::game::TOWN;
use crate::store::Page;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::Instant;

/// With a house that does not pause, every visit would otherwise store a game.
const LEAST_GAP: Duration = Duration::from_secs(30);

/// When the last one started. Holding the lock makes visitors who arrive together share one.
pub type LastExhibition = tokio::sync::Mutex<Option<Instant>>;

impl Arena {
    /// The newest live table. If there is none, an unrated game of house bots starts.
    pub async fn table_to_watch(self: &Arc<Self>) -> Option<Arc<Table>> {
        let newest = || self.live_tables(Page::first(1)).pop();
        if self.settings.has_exhibitions && newest().is_none() {
            // A task of its own finishes the job even if the visitor hangs up.
            let _ = self.tasks.spawn(self.clone().start_exhibition()).await;
        }
        newest()
    }

    async fn start_exhibition(self: Arc<Self>) {
        let mut last = self.last_exhibition.lock().await;
        if self.live_count() == 0 && last.is_none_or(|started| started.elapsed() >= LEAST_GAP) {
            *last = Some(Instant::now());
            // On failure the page shows its empty state, and the store has logged why.
            let _ = self.start_game(&Venue::Open(&TOWN), &[]).await;
        }
    }
}
