//! How the seats that the server plays take turns on an open floor.
//!
//! After every entry in the log each of them, in speaking order, either chats or passes. The
//! order owes nothing to the scheduler, so a seeded game repeats. When all have passed there is a
//! lull, and only then do they think of finishing.

use super::SeatHandle;
use super::table::{Board, Table};
use crate::game::{Event, Floor, Game, Seat, Seats, Viewer};
use crate::house::speaking_order;
use crate::store::Millis;
use std::time::Duration;
use tokio::time::Instant;

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Stance {
    /// Nobody waits for the seat to take a turn: it is a guest's, or has left the talk to vote.
    #[default]
    Apart,
    Listening,
    /// It had nothing to say when the log had this many entries.
    Passed(u32),
    /// Its model is writing, and the others go on meanwhile.
    Thinking,
}

/// An open floor as one of the server's seats finds it.
pub struct OpenFloor {
    pub day: u8,
    pub entries: u32,
    pub time_left: Duration,
    /// The seat has not ended its talk.
    pub is_talking: bool,
    pub holds_the_vote: bool,
    /// Everyone ahead of it has passed.
    pub has_turn: bool,
    pub is_lull: bool,
    /// Of the server's seats that have not ended their talk, the first in order.
    pub is_next_to_end: bool,
    pub has_guests: bool,
    /// The guests who have neither ended their talk nor voted.
    pub guests_talking: Seats,
    pub has_all_ended: bool,
    /// Who spoke last, and when.
    pub last_word: Option<(Seat, Millis)>,
}

/// A seat may chat after it has ended its talk, but the house does not once it has voted.
fn takers(game: &Game) -> Seats {
    let holds_the_vote = game.rules().open_talk().is_some_and(|open| open.holds_the_vote);
    if holds_the_vote { game.listeners().among(game.due()) } else { game.listeners() }
}

impl OpenFloor {
    /// `None` unless the seat has a part in an open floor.
    pub fn around(handle: &SeatHandle) -> Option<Self> {
        let (table, me) = (&handle.table, handle.seat);
        table.with_game(|game| takers(game).contains(me)).then_some(())?;
        table.look_as(Viewer::Seat(me), |table_view| {
            let (view, board) = (&table_view.view, table_view.board);
            let house = table.in_the_talk(takers(&board.game));
            let order = speaking_order(view, house);
            let has_passed = |&seat: &Seat| table.stance(seat) == Stance::Passed(board.entries);
            let mut ahead = order.iter().take_while(|&&seat| seat != me);
            let talking = view.talking.among(view.pending);
            let deadline =
                board.deadlines.iter().flatten().map(|deadline| deadline.instant).min()?;
            let mut today =
                view.lines.iter().rev().take_while(|line| *line.event != Event::TalkOpened);
            house.contains(me).then_some(Self {
                day: view.day,
                entries: board.entries,
                time_left: deadline.saturating_duration_since(Instant::now()),
                is_talking: talking.contains(me),
                holds_the_vote: view.is_voting,
                has_turn: ahead
                    .all(|seat| has_passed(seat) || table.stance(*seat) == Stance::Thinking),
                is_lull: order.iter().all(has_passed),
                is_next_to_end: order.iter().find(|&&seat| talking.contains(seat)) == Some(&me),
                has_guests: table.in_the_talk(view.alive()) != view.alive(),
                guests_talking: talking.except(house),
                has_all_ended: talking.is_empty(),
                last_word: today.find_map(|line| match *line.event {
                    Event::Spoke { seat, .. } => Some((seat, table_view.time_of(line))),
                    _ => None,
                }),
            })
        })
    }
}

impl Table {
    pub(super) fn stance(&self, seat: Seat) -> Stance {
        *self.chair(seat).stance.lock()
    }

    fn in_the_talk(&self, seats: Seats) -> Seats {
        seats.filter(|seat| self.stance(seat) != Stance::Apart)
    }

    /// Wakes the others on an open floor, since it may now be their turn.
    pub(super) fn take_stance(&self, seat: Seat, stance: Stance) {
        if std::mem::replace(&mut *self.chair(seat).stance.lock(), stance) != stance {
            let others = self.with_game(Game::listeners).without(seat);
            others.iter().for_each(|other| self.chair(other).bell.notify_waiters());
        }
    }

    /// In practice the house answers at once, so a guest's poll waits for it to finish. The
    /// guest's next line then lands in the same place each time that the seed is played.
    pub(super) fn is_house_mid_talk(&self, board: &Board) -> bool {
        let is_busy = |seat| {
            self.stance(seat) != Stance::Passed(board.entries)
                || board.game.ask(seat).is_some_and(|ask| ask.floor == Floor::Open)
        };
        !board.summary.tempo.house_pauses
            && self.in_the_talk(takers(&board.game)).iter().any(is_busy)
    }
}
