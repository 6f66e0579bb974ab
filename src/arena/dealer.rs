//! The task that runs a live table. It wakes on a message or a deadline, decides, commits,
//! evolves, and only then replies and wakes the seats that are needed.

use super::table::{Board, Deadline, Message, Table};
use super::{Arena, Result};
use crate::game::{Command, Event, MAX_SEATS, Question, Refusal, Seat, Seats};
use crate::store::{Closing, Entry, Millis, Outcome, Unrated};
use rand::rngs::StdRng;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

/// A seat that has gone quiet gets this fraction of each deadline.
const QUIET_DIVISOR: u32 = 10;

pub struct Dealer {
    arena: Arc<Arena>,
    table: Arc<Table>,
    rng: StdRng,
    /// Seats whose bell is still to be rung for the last change.
    to_wake: Seats,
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
                let is_current = self.table.with_game(|game| game.turn(seat)) == turn;
                let outcome = if is_current {
                    self.execute(command, None).await
                } else {
                    Err(Refusal::NotYourTurn.into())
                };
                self.arena.accepted_actions.fetch_add(outcome.is_ok().into(), Relaxed);
                let _ = reply.send(outcome);
            }
            Message::Returned(seat) => self.restart_clocks(Seats::only(seat)),
            Message::Void(reply) => {
                let _ = reply.send(self.execute(Command::Abort, Some(Unrated::Voided)).await);
            }
            #[cfg(test)]
            Message::Panic => panic!("a test asked this dealer to panic"),
        }
    }

    async fn time_out(&mut self, seat: Seat) {
        let ask = self.table.with_game(|game| game.ask(seat));
        // A night miss does not count: a short clock by day would then betray a role.
        if ask.is_some_and(|ask| !matches!(ask.question, Question::Use(_))) {
            self.table.chair(seat).note_miss();
        }
        let _ = self.execute(Command::Miss { seat }, None).await;
    }

    async fn execute(&mut self, command: Command, aborted: Option<Unrated>) -> Result<()> {
        let events = self.table.with_game(|game| game.decide(command, &mut self.rng))?;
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
        board.apply(entry);
        let newly_due = self.wind_clocks(&mut board);
        self.to_wake = if outcome.is_some() { Seats::first(MAX_SEATS) } else { newly_due.or(died) };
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

    /// Gives each open turn a deadline if it has none, and returns the seats that got one.
    fn wind_clocks(&self, board: &mut Board) -> Seats {
        let settings = &self.arena.settings;
        Seats::first(MAX_SEATS).filter(|seat| {
            let deadline = &mut board.deadlines[seat.index()];
            let Some(ask) = board.game.ask(seat) else {
                *deadline = None;
                return false;
            };
            if deadline.is_some_and(|deadline| deadline.turn == ask.turn) {
                return false;
            }
            let chosen = if ask.question == Question::Speak {
                settings.speak_time
            } else {
                settings.act_time
            };
            let full = chosen
                .unwrap_or(board.game.rules().time_for(ask.question))
                .mul_f64(board.summary.tempo.clock);
            let time = if self.table.chair(seat).is_quiet() { full / QUIET_DIVISOR } else { full };
            let at = self.arena.clock.now() + time.as_millis() as Millis;
            *deadline = Some(Deadline { turn: ask.turn, instant: Instant::now() + time, at });
            true
        })
    }
}
