//! The task that runs a live table. It wakes on a message or a deadline, decides, commits,
//! evolves, and only then replies and wakes the seats that are needed.

use super::directory::Tables;
use super::state::{Deadline, Message, Table, TableState};
use crate::arena::error::{Error, Result};
use crate::game::{Command, Event, MAX_SEATS, Refusal, Seat, Seats};
use crate::store::{Closing, Entry, Millis, Outcome, Speeches, StoredGame, Unrated};
use futures_util::FutureExt;
use rand::rngs::StdRng;
use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::CancellationToken;

/// A seat that has gone quiet gets this fraction of each deadline.
const QUIET_DIVISOR: u32 = 10;
/// How long to wait when the end of a game could not be stored after a panic.
const ABORT_RETRY: Duration = Duration::from_secs(1);

/// Is told when the game ended. It runs with the table locked, so that nobody sees the end before
/// its effects, and so it must not read the table.
pub type OnEnd = Box<dyn Fn(Millis) + Send + Sync>;

struct Dealer {
    tables: Arc<Tables>,
    /// The count of pauses when the deadlines last started afresh.
    pauses_seen: Option<u64>,
    table: Arc<Table>,
    rng: StdRng,
    on_end: OnEnd,
    /// It is heeded only between commands, so that a move that is stored is always answered.
    stop: CancellationToken,
    /// Seats that are still to be woken for the last change.
    to_wake: Seats,
    /// The speeches whose remarks are not stored. Those that get heard go with the next commit,
    /// so no move is stored without what its maker heard.
    unkept: Speeches,
}

impl Tables {
    /// Lists a stored live game and gives everyone who is due a fresh deadline. The future that it
    /// returns deals the game to its end or until `stop`, and then clears the table away.
    pub fn open(
        self: &Arc<Self>,
        stored: StoredGame,
        rng: StdRng,
        on_end: OnEnd,
        stop: CancellationToken,
    ) -> (Arc<Table>, impl Future<Output = ()> + use<>) {
        let unkept = Speeches::unheard_in(stored.log.iter().flat_map(|entry| &entry.events));
        let (table, inbox) = Table::of(stored);
        let (tables, pauses_seen, to_wake) = (self.clone(), self.pauses.count(), Seats::NONE);
        let mut dealer = Dealer { tables, pauses_seen, table, rng, on_end, stop, to_wake, unkept };
        dealer.restart_deadlines(Seats::first(MAX_SEATS));
        self.live.insert(dealer.table.id().to_owned(), dealer.table.clone());
        let revision = self.revision.load(Relaxed);
        (dealer.table.clone(), async move {
            dealer.run(inbox).await;
            if dealer.table.ended_at().is_some() {
                dealer.tables.clear_away(&dealer.table, revision);
            }
        })
    }
}

impl Dealer {
    /// Returns when the game has ended or the arena stops. A panic while dealing ends this game,
    /// unrated, and no other.
    async fn run(&mut self, inbox: mpsc::Receiver<Message>) {
        // Whatever a panic leaves half done is read again from the store.
        if AssertUnwindSafe(self.deal(inbox)).catch_unwind().await.is_ok() {
            return;
        }
        tracing::error!(game = self.table.id(), "a dealer panicked; its game ends unrated");
        while Box::pin(self.abort_after_panic()).await.is_err() && !self.stop.is_cancelled() {
            sleep(ABORT_RETRY).await;
        }
        self.to_wake = Seats::first(MAX_SEATS);
        self.wake();
    }

    async fn abort_after_panic(&mut self) -> Result<()> {
        // The dealer may have stored an entry, even the last, and panicked before it applied it.
        let stored = self.tables.store.game(self.table.id()).await?.ok_or(Error::Unavailable)?;
        {
            let mut state = self.table.state.write();
            *state = TableState::new(stored.summary, stored.log);
            if let Some(ended_at) = state.ended_at() {
                (self.on_end)(ended_at);
                return Ok(());
            }
        }
        self.execute(Command::Abort, Some(Unrated::Fault)).await
    }

    async fn deal(&mut self, mut inbox: mpsc::Receiver<Message>) {
        let mut stopped = pin!(self.stop.clone().cancelled_owned());
        while let Some((seat, deadline)) = self.next_deadline() {
            tokio::select! {
                biased;
                () = &mut stopped => return,
                // A move that arrived in time counts, however long the last commit took.
                Some(message) = inbox.recv() => self.handle(message).await,
                () = sleep_until(deadline) => self.time_out(seat).await,
            }
            self.wake();
        }
    }

    fn next_deadline(&self) -> Option<(Seat, Instant)> {
        let state = self.table.state.read();
        let deadlines = state
            .game
            .due()
            .iter()
            .filter_map(|seat| Some((seat, state.deadlines[seat.index()]?.instant)));
        deadlines.min_by_key(|&(_, instant)| instant)
    }

    async fn handle(&mut self, message: Message) {
        match message {
            Message::Play { seat, turn, command, reply } => {
                let is_current =
                    turn.is_none_or(|turn| self.table.with_game(|game| game.turn(seat)) == turn);
                let is_move = matches!(command, Command::Play { .. } | Command::StandIn { .. });
                let outcome = if is_current {
                    self.execute(command, None).await
                } else {
                    Err(Refusal::NotYourTurn.into())
                };
                self.tables.accepted_moves.inc_by((is_move && outcome.is_ok()).into());
                let _ = reply.send(outcome);
            }
            Message::Returned(seat) => self.restart_deadlines(Seats::only(seat)),
            Message::Paused(reply) => {
                self.make_up_for_pause();
                let _ = reply.send(());
            }
            Message::Abort(why, reply) => {
                let _ = reply.send(self.execute(Command::Abort, Some(why)).await);
            }
            #[cfg(test)]
            Message::Panic => panic!("a test asked this dealer to panic"),
        }
    }

    /// Starts every deadline afresh if the server has been paused, and says whether it has.
    fn make_up_for_pause(&mut self) -> bool {
        let pauses = self.tables.pauses.count();
        let was_paused = pauses.is_none() || pauses != self.pauses_seen;
        if was_paused {
            self.pauses_seen = pauses;
            self.restart_deadlines(Seats::first(MAX_SEATS));
        }
        was_paused
    }

    async fn time_out(&mut self, seat: Seat) {
        if self.make_up_for_pause() {
            return;
        }
        let (ask, hurries) =
            self.table.with_game(|game| (game.ask(seat), game.rules().hurries_the_quiet));
        // A night miss does not count: a short clock by day would then betray a role.
        if hurries && ask.is_some_and(|ask| !ask.question.is_night_action()) {
            self.table.session(seat).note_miss();
        }
        // Only a seat that never came is due without being asked anything.
        if ask.is_none() {
            return self.stop_waiting_for(seat).await;
        }
        let outcome = self.execute(Command::Miss { seat }, None).await;
        self.tables.missed_turns.inc_by(outcome.is_ok().into());
    }

    /// Calls off an unrated game to which `seat` never came. A rated one starts all the same, or a
    /// player could look at its role and then stay away at no cost.
    async fn stop_waiting_for(&mut self, seat: Seat) {
        let is_rated = self.table.state.read().summary.unrated.is_none();
        // If this cannot be stored, the deadline starts again.
        let _ = if is_rated {
            self.table.session(seat).note_absence();
            self.execute(Command::Arrive { seat }, None).await
        } else {
            self.execute(Command::Miss { seat }, Some(Unrated::NoShow)).await
        };
    }

    async fn execute(&mut self, command: Command, aborted: Option<Unrated>) -> Result<()> {
        let events = self.table.with_game(|game| game.decide(command, &mut self.rng))?;
        if events.is_empty() {
            return Ok(());
        }
        let entry = Entry { at: self.tables.clock.now(), events };
        let mut unkept = self.unkept.clone();
        unkept.add(self.table.state.read().times.len(), &entry.events);
        match self.commit(&entry, unkept.take_heard(), aborted).await {
            Ok(outcome) => {
                self.unkept = unkept;
                self.publish(entry, outcome);
                Ok(())
            }
            Err(error) => {
                // A failed commit is our fault, so it must not use up anybody's time.
                let everyone = Seats::first(MAX_SEATS);
                everyone.iter().for_each(|seat| _ = self.table.session(seat).note_request());
                self.restart_deadlines(everyone);
                Err(error)
            }
        }
    }

    async fn commit(
        &self,
        entry: &Entry,
        heard: Speeches,
        aborted: Option<Unrated>,
    ) -> Result<Option<Outcome>> {
        let (store, seq) = (&self.tables.store, self.table.state.read().entries);
        let row = entry.row(self.table.key, seq, &heard);
        let ends_game = entry.events.iter().any(|event| matches!(event, Event::Ended { .. }));
        let closing = ends_game.then(|| {
            let mut game = self.table.with_game(Clone::clone);
            game.extend(entry.events.iter().cloned());
            Closing::of(&game, aborted)
        });
        Ok(match closing.flatten() {
            Some(closing) => Some(Box::pin(store.close_game(row, closing)).await?),
            None => store.append(row).await.map(|()| None)?,
        })
    }

    fn publish(&mut self, entry: Entry, outcome: Option<Outcome>) {
        let died = entry.events.iter().filter_map(|event| match event {
            Event::Died { seat, .. } => Some(*seat),
            _ => None,
        });
        let died: Seats = died.collect();
        let mut state = self.table.state.write();
        // On an open floor any change may give somebody something to answer.
        let listeners = state.game.listeners();
        state.apply(entry);
        let newly_due = self.start_deadlines(&mut state);
        self.to_wake = if outcome.is_some() {
            Seats::first(MAX_SEATS)
        } else {
            newly_due.or(died).or(listeners)
        };
        state.summary.outcome = outcome;
        if let Some(ended_at) = state.ended_at() {
            (self.on_end)(ended_at);
        }
    }

    /// Wakes the spectators and then the players, because tokio first runs the task woken last.
    fn wake(&mut self) {
        self.table.changes.notify_waiters();
        std::mem::take(&mut self.to_wake)
            .iter()
            .for_each(|seat| self.table.session(seat).wake_up.notify_waiters());
    }

    /// Gives those of `seats` that are due their full time again.
    fn restart_deadlines(&self, seats: Seats) {
        let mut state = self.table.state.write();
        seats.iter().for_each(|seat| state.deadlines[seat.index()] = None);
        self.start_deadlines(&mut state);
    }

    /// Gives each seat that is due a deadline if it has none, and returns the seats that got one.
    fn start_deadlines(&self, state: &mut TableState) -> Seats {
        let (due, timer) = (state.game.due(), state.game.timer());
        let usual = self.tables.timing.time_for(timer.kind, state.game.rules());
        let full = usual.mul_f64(state.summary.tempo.clock);
        Seats::first(MAX_SEATS).filter(|seat| {
            let deadline = &mut state.deadlines[seat.index()];
            if !due.contains(seat) {
                *deadline = None;
                return false;
            }
            if deadline.is_some_and(|deadline| deadline.timer == timer) {
                return false;
            }
            let time =
                if self.table.session(seat).is_quiet() { full / QUIET_DIVISOR } else { full };
            let at = self.tables.clock.now() + time.as_millis() as Millis;
            *deadline = Some(Deadline { timer, instant: Instant::now() + time, at });
            true
        })
    }
}
