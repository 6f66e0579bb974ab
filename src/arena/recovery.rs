//! Keeps a dealer's panic to its own table: that game ends void, and its agents get up.

use super::dealer::Dealer;
use super::{Arena, Error, Result, Table};
use crate::game::{MAX_SEATS, Seats};
use crate::store::Unrated;
use futures_util::FutureExt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;
use tokio::time::sleep;

/// How long to wait when the end of the game could not be stored.
const RETRY: Duration = Duration::from_secs(1);

impl Arena {
    /// Returns once the game has ended, by `dealing` or in spite of it.
    pub(super) async fn supervise(
        self: &Arc<Self>,
        table: &Arc<Table>,
        dealing: impl Future<Output = ()>,
    ) {
        // Whatever a panic leaves half done is read again from the store.
        if AssertUnwindSafe(dealing).catch_unwind().await.is_ok() {
            return;
        }
        tracing::error!(game = table.id(), "a dealer panicked; its game ends unrated");
        while Box::pin(self.wind_up(table)).await.is_err() {
            sleep(RETRY).await;
        }
    }

    async fn wind_up(self: &Arc<Self>, table: &Arc<Table>) -> Result<()> {
        // The dealer may have stored an entry, even the last, and died before it applied it.
        let (stored, _) = Table::of(self.store.game(table.id()).await?.ok_or(Error::Unavailable)?);
        std::mem::swap(&mut *table.board.write(), &mut *stored.board.write());
        if table.ended_at().is_none() {
            return Dealer::abort(self.clone(), table.clone(), Unrated::Fault).await;
        }
        Seats::first(MAX_SEATS).iter().for_each(|seat| table.chair(seat).bell.notify_waiters());
        table.gallery.notify_waiters();
        Ok(())
    }
}

#[cfg(test)]
impl Table {
    pub async fn make_dealer_panic(&self) {
        assert!(self.inbox.send(super::table::Message::Panic).await.is_ok());
    }
}
