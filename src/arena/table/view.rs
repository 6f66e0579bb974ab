//! A table as one viewer sees it at one moment.

use super::state::{Table, TableState};
use crate::game::{Event, Line, Progress, Seat, Sight, View, Viewer};
use crate::store::{Millis, Outcome, SeatResult, Summary};
use std::time::Duration;
use tokio::time::Instant;

pub struct TableView<'a> {
    pub view: View<'a>,
    pub(super) state: &'a TableState,
}

impl Table {
    /// The game as a spectator sees it: what is public, and everything once it has ended.
    pub fn look<T>(&self, read: impl FnOnce(&TableView<'_>) -> T) -> T {
        let state = self.state.read();
        read(&TableView { view: state.game.view(Viewer::Spectator), state: &state })
    }
}

impl<'a> TableView<'a> {
    pub fn summary(&self) -> &'a Summary {
        &self.state.summary
    }

    /// The viewer's own events, for a built-in bot. It is `None` for a spectator.
    pub fn sight(&self) -> Option<Sight<'a>> {
        Some(self.state.game.sight(self.view.me.as_ref()?.seat))
    }

    pub fn id(&self) -> &'a str {
        &self.summary().id
    }

    pub fn outcome(&self) -> Option<&'a Outcome> {
        self.summary().outcome.as_ref()
    }

    /// Who sat there and how they did, once the game has ended.
    pub fn result(&self, seat: Seat) -> Option<&'a SeatResult> {
        self.outcome()?.seats.get(seat.index())
    }

    /// Every event, once the game has ended.
    pub fn record(&self) -> Option<&'a [Event]> {
        self.state.game.record()
    }

    /// Counts of moves beyond the view, under rules that publish them.
    pub fn progress(&self) -> Option<Progress> {
        self.state.game.published_progress()
    }

    /// See [`Table::version`].
    pub fn version(&self) -> u32 {
        self.state.entries
    }

    pub fn time_of(&self, line: &Line<'_>) -> Millis {
        line.entry_in(&self.state.times).copied().unwrap_or_default()
    }

    /// When the seat's time is up and how long that is from now, if the viewer knows it is due.
    pub fn deadline(&self, seat: Seat) -> Option<(Millis, Duration)> {
        let is_own = self.view.me.as_ref().is_some_and(|me| me.seat == seat);
        let deadline = self.state.deadlines[seat.index()]
            .filter(|_| is_own || self.view.pending.contains(seat))?;
        Some((deadline.at, deadline.instant.saturating_duration_since(Instant::now())))
    }
}
