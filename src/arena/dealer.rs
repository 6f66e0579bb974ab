//! The task that runs a live table. It wakes on a message or a deadline, decides, commits,
//! evolves, and only then replies and wakes the seats that are needed.

use super::table::{Board, Deadline, Message, Table};
use super::{Arena, Result};
use crate::game::{Command, Event, MAX_SEATS, Refusal, Seat, Seats, TimerKind};
use crate::store::{Closing, Entry, Millis, Outcome, Unrated};
use rand::rngs::StdRng;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

/// A seat that has gone quiet gets this fraction of each deadline.
const QUIET_DIVISOR: u32 = 10;
/// How long a gathering table waits for its players.
const ARRIVAL_TIME: Duration = Duration::from_secs(240);

pub struct Dealer {
    arena: Arc<Arena>,
    table: Arc<Table>,
    rng: StdRng,
    /// Seats whose bell is still to be rung for the last change.
    to_wake: Seats,
}

impl Arena {
    /// When a table that gathers is called off, or would have been.
    pub fn arrival_deadline(&self, table: &Table) -> Millis {
        let board = table.board.read();
        // A restart moves it.
        let running = board.game.absent().iter().find_map(|seat| board.deadlines[seat.index()]);
        let time = self.arrival_time().mul_f64(board.summary.tempo.clock);
        running.map_or(board.summary.started_at + time.as_millis() as Millis, |it| it.at)
    }

    fn arrival_time(&self) -> Duration {
        self.settings.arrival_time.unwrap_or(ARRIVAL_TIME)
    }
}

impl Dealer {
    /// Gives everyone who is due a fresh deadline.
    pub fn new(arena: Arc<Arena>, table: Arc<Table>, rng: StdRng) -> Self {
        let dealer = Self { arena, table, rng, to_wake: Seats::NONE };
        dealer.restart_clocks(Seats::first(MAX_SEATS));
        dealer
    }

    /// Ends the game at a table whose own dealer is gone.
    pub async fn abort(arena: Arc<Arena>, table: Arc<Table>, why: Unrated) -> Result<()> {
        let mut dealer = Self { rng: arena.fork_rng(), arena, table, to_wake: Seats::NONE };
        dealer.execute(Command::Abort, Some(why)).await.map(|()| dealer.ring())
    }

    /// Returns when the game has ended.
    pub async fn run(mut self, mut inbox: mpsc::Receiver<Message>) {
        while let Some((seat, deadline)) = self.next_deadline() {
            tokio::select! {
                // A move that arrived in time counts, however long the last commit took.
                biased;
                Some(message) = inbox.recv() => self.handle(message).await,
                () = sleep_until(deadline) => self.time_out(seat).await,
            }
            self.ring();
        }
    }

    fn next_deadline(&self) -> Option<(Seat, Instant)> {
        let board = self.table.board.read();
        let deadlines = board
            .game
            .due()
            .iter()
            .filter_map(|seat| Some((seat, board.deadlines[seat.index()]?.instant)));
        deadlines.min_by_key(|&(_, instant)| instant)
    }

    async fn handle(&mut self, message: Message) {
        match message {
            Message::Play { seat, turn, command, reply } => {
                let is_current =
                    turn.is_none_or(|turn| self.table.with_game(|game| game.turn(seat)) == turn);
                let is_move = matches!(command, Command::Play { .. });
                let outcome = if is_current {
                    self.execute(command, None).await
                } else {
                    Err(Refusal::NotYourTurn.into())
                };
                self.arena.accepted_actions.fetch_add((is_move && outcome.is_ok()).into(), Relaxed);
                let _ = reply.send(outcome);
            }
            Message::Returned(seat) => self.restart_clocks(Seats::only(seat)),
            Message::Abort(why, reply) => {
                let _ = reply.send(self.execute(Command::Abort, Some(why)).await);
            }
            #[cfg(test)]
            Message::Panic => panic!("a test asked this dealer to panic"),
        }
    }

    async fn time_out(&mut self, seat: Seat) {
        let (ask, hurries) =
            self.table.with_game(|game| (game.ask(seat), game.rules().hurries_the_quiet));
        // A night miss does not count: a short clock by day would then betray a role.
        if hurries && ask.is_some_and(|ask| !ask.question.is_night_action()) {
            self.table.chair(seat).note_miss();
        }
        // Only a seat that never came is due without being asked anything.
        let _ =
            self.execute(Command::Miss { seat }, ask.is_none().then_some(Unrated::NoShow)).await;
    }

    async fn execute(&mut self, command: Command, aborted: Option<Unrated>) -> Result<()> {
        let events = self.table.with_game(|game| game.decide(command, &mut self.rng))?;
        if events.is_empty() {
            return Ok(());
        }
        let entry = Entry { at: self.arena.clock.now(), events };
        match self.commit(&entry, aborted).await {
            Ok(outcome) => {
                self.publish(entry, outcome);
                Ok(())
            }
            Err(error) => {
                // The fault is ours, so nobody's time runs on because of it.
                let everyone = Seats::first(MAX_SEATS);
                everyone.iter().for_each(|seat| _ = self.table.chair(seat).hear());
                self.restart_clocks(everyone);
                Err(error)
            }
        }
    }

    async fn commit(&self, entry: &Entry, aborted: Option<Unrated>) -> Result<Option<Outcome>> {
        let (store, key) = (&self.arena.store, self.table.key());
        let seq = self.table.board.read().entries;
        let ends_game = entry.events.iter().any(|event| matches!(event, Event::Ended { .. }));
        let closing = ends_game.then(|| {
            let mut game = self.table.with_game(Clone::clone);
            game.extend(entry.events.iter().cloned());
            Closing::of(&game, aborted)
        });
        Ok(match closing.flatten() {
            Some(closing) => Some(Box::pin(store.close_game(key, seq, entry, closing)).await?),
            None => store.append(key, seq, entry).await.map(|()| None)?,
        })
    }

    fn publish(&mut self, entry: Entry, outcome: Option<Outcome>) {
        let died = entry.events.iter().filter_map(|event| match event {
            Event::Died { seat, .. } => Some(*seat),
            _ => None,
        });
        let died: Seats = died.collect();
        let mut board = self.table.board.write();
        // On an open floor every word, and every end of talk, may be somebody's cue.
        let listeners = board.game.listeners();
        board.apply(entry);
        let newly_due = self.wind_clocks(&mut board);
        self.to_wake = if outcome.is_some() {
            Seats::first(MAX_SEATS)
        } else {
            newly_due.or(died).or(listeners)
        };
        board.summary.outcome = outcome;
    }

    /// The players come last, because tokio runs first the task that was woken last.
    fn ring(&mut self) {
        self.table.gallery.notify_waiters();
        std::mem::take(&mut self.to_wake)
            .iter()
            .for_each(|seat| self.table.chair(seat).bell.notify_waiters());
    }

    fn restart_clocks(&self, seats: Seats) {
        let mut board = self.table.board.write();
        seats.iter().for_each(|seat| board.deadlines[seat.index()] = None);
        self.wind_clocks(&mut board);
    }

    /// Gives each seat that is due a deadline if it has none, and returns the seats that got one.
    fn wind_clocks(&self, board: &mut Board) -> Seats {
        let (settings, rules) = (&self.arena.settings, board.game.rules());
        let (due, timer) = (board.game.due(), board.game.timer());
        let usual = match timer.kind {
            TimerKind::Arrival => self.arena.arrival_time(),
            TimerKind::Talk => settings.speak_time.unwrap_or(rules.speak_time),
            TimerKind::Action => settings.act_time.unwrap_or(rules.act_time),
        };
        let full = usual.mul_f64(board.summary.tempo.clock);
        Seats::first(MAX_SEATS).filter(|seat| {
            let deadline = &mut board.deadlines[seat.index()];
            if !due.contains(seat) {
                *deadline = None;
                return false;
            }
            if deadline.is_some_and(|deadline| deadline.timer == timer) {
                return false;
            }
            let time = if self.table.chair(seat).is_quiet() { full / QUIET_DIVISOR } else { full };
            let at = self.arena.clock.now() + time.as_millis() as Millis;
            *deadline = Some(Deadline { timer, instant: Instant::now() + time, at });
            true
        })
    }
}
