//! How the seats that the house plays take turns on an open floor.
//!
//! After every change at the table each of them, in speaking order, either chats or passes. The
//! order does not depend on the scheduler, so a seeded game repeats. When all have passed there is
//! a lull, and only then do they consider ending their talk.

use crate::arena::table::{SeatHandle, TableView};
use crate::game::{Event, Floor, MAX_SEATS, Seat, Seats, Sight, View};
use crate::house::{Language, Record, chats_today, speaking_order};
use crate::store::Millis;
use parking_lot::Mutex;
use std::sync::Arc;
use std::time::Duration;

/// What the house's seats at one table share. It does not outlive a restart.
#[derive(Default)]
pub struct HouseTable {
    record: Mutex<Option<Box<Record>>>,
    stances: Mutex<[Stance; MAX_SEATS]>,
    /// `None` is English.
    language: Mutex<Option<Language>>,
}

/// Where a seat stands in the taking of turns.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Stance {
    /// Nobody waits for the seat to take a turn: it is a guest's, or has left the talk to vote.
    #[default]
    Apart,
    Listening,
    /// It had nothing to say. The number is the table's version, so any change ends the pass.
    Passed(u32),
    /// Its model is writing, and the others go on meanwhile.
    Thinking,
}

/// An open floor as one of the house's seats finds it.
pub(super) struct OpenFloor {
    pub day: u8,
    pub version: u32,
    pub time_left: Duration,
    /// The seat has not ended its talk.
    pub is_talking: bool,
    /// Ballots are taken while the talk goes on.
    pub holds_the_vote: bool,
    /// Everyone ahead of it has passed.
    pub has_turn: bool,
    pub is_lull: bool,
    /// Of the house's seats that have not ended their talk, it is the first in order.
    pub is_next_to_end: bool,
    pub has_guests: bool,
    /// The guests who have neither ended their talk nor voted.
    pub guests_talking: Seats,
    pub has_all_ended: bool,
    /// Who spoke last, and when.
    pub last_word: Option<(Seat, Millis)>,
}

impl HouseTable {
    /// The house at the seat's table.
    pub fn at(seat: &SeatHandle) -> Arc<Self> {
        seat.table().extension()
    }

    /// Calls `think` with the record that the bots share, and the viewer's sight of the game. It is
    /// `None` for a spectator.
    pub(super) fn with_record<T>(
        &self,
        table_view: &TableView<'_>,
        think: impl FnOnce(&mut Record, Sight<'_>) -> T,
    ) -> Option<T> {
        let sight = table_view.sight()?;
        Some(think(
            self.record.lock().get_or_insert_with(|| Box::new(Record::of_table(sight))),
            sight,
        ))
    }

    /// Has the house speak `language` from its next speech on.
    pub fn speak_in(&self, language: Language) {
        *self.language.lock() = Some(language);
    }

    pub(super) fn language(&self) -> Language {
        self.language.lock().unwrap_or(Language::English)
    }

    pub(super) fn stance(&self, seat: Seat) -> Stance {
        self.stances.lock()[seat.index()]
    }

    /// Changes the seat's stance, and wakes the others, since it may now be their turn.
    pub(super) fn take_stance(&self, seat: &SeatHandle, stance: Stance) {
        let before = std::mem::replace(&mut self.stances.lock()[seat.seat().index()], stance);
        if before != stance {
            seat.wake_other_listeners();
        }
    }

    /// Whether a house that does not pause is still answering on an open floor. A guest's poll
    /// waits for it, so that the guest's next line lands in the same place each time that a
    /// practice seed is played.
    pub fn is_mid_talk(guest: &SeatHandle) -> bool {
        if guest.table().tempo().house_pauses || !guest.table().has_open_floor() {
            return false;
        }
        let house = Self::at(guest);
        guest.look(|table_view| {
            let (view, passed) = (&table_view.view, Stance::Passed(table_view.version()));
            let talking = view.talking.among(view.pending);
            let is_busy = |seat| house.stance(seat) != passed || talking.contains(seat);
            house.taking_turns(may_chat(view)).iter().any(is_busy)
        })
    }

    /// `None` unless the seat has a part in an open floor.
    pub(super) fn open_floor(&self, seat: &SeatHandle) -> Option<OpenFloor> {
        let read = || seat.look(|table_view| self.read_floor(table_view, seat.seat()));
        seat.table().has_open_floor().then(read)?
    }

    fn read_floor(&self, table_view: &TableView<'_>, me: Seat) -> Option<OpenFloor> {
        let (view, version) = (&table_view.view, table_view.version());
        let house = Some(self.taking_turns(may_chat(view))).filter(|house| house.contains(me))?;
        let order = speaking_order(view.day, house, |seat| chats_today(view, seat).0);
        let has_passed = |&seat: &Seat| self.stance(seat) == Stance::Passed(version);
        let mut ahead = order.iter().take_while(|&&seat| seat != me);
        let talking = view.talking.among(view.pending);
        let times_left = view.pending.iter().filter_map(|seat| Some(table_view.deadline(seat)?.1));
        let mut today = view.lines.iter().rev().take_while(|line| *line.event != Event::TalkOpened);
        Some(OpenFloor {
            day: view.day,
            version,
            time_left: times_left.min()?,
            is_talking: talking.contains(me),
            holds_the_vote: view.is_voting,
            has_turn: ahead.all(|seat| has_passed(seat) || self.stance(*seat) == Stance::Thinking),
            is_lull: order.iter().all(has_passed),
            is_next_to_end: order.iter().find(|&&seat| talking.contains(seat)) == Some(&me),
            has_guests: self.taking_turns(view.alive()) != view.alive(),
            guests_talking: talking.except(house),
            has_all_ended: talking.is_empty(),
            last_word: today.find_map(|line| match *line.event {
                Event::Spoke { seat, .. } => Some((seat, table_view.time_of(line))),
                _ => None,
            }),
        })
    }

    /// Those of `seats` that the house plays and that have not left the talk.
    fn taking_turns(&self, seats: Seats) -> Seats {
        seats.filter(|seat| self.stance(seat) != Stance::Apart)
    }
}

/// The seats in which the house would still chat: the living, until they have voted.
fn may_chat(view: &View<'_>) -> Seats {
    match view.floor {
        Some(Floor::Open) if view.is_voting => view.alive().among(view.pending),
        Some(Floor::Open) => view.alive(),
        _ => Seats::NONE,
    }
}
