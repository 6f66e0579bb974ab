//! Decides when a reasoner speaks on an open floor, and in what order several of them do.

use super::situation::Situation;
use crate::game::{Event, Seat, Seats, View};

/// After this many speeches in a day, a reasoner no longer answers other players.
const TURNS_TO_ANSWER: u8 = 4;
/// The most whispers that a wolf sends in a day.
const WHISPERS: u8 = 2;

/// The kind of chat that a reasoner wants to send on an open floor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Urge {
    Speak,
    Whisper(Seat),
}

impl Situation<'_> {
    /// The kind of chat that it wants to send now, if any. It speaks until it has named its vote,
    /// and again only when something new has happened.
    pub fn urge(&self, chats_left: u8) -> Option<Urge> {
        let Situation { record, me, .. } = *self;
        let (today, plan) = (record.of(me).today, self.secrets.plan);
        let may_whisper = record.rules.whispers && plan.times_spoken < WHISPERS;
        let whisper = self.partners.iter().next().filter(|_| may_whisper).map(Urge::Whisper);
        let has_target = record.promises.target_of(me).is_some_and(|it| self.others.contains(it));
        let is_challenged = !today.unanswered.among(self.others).is_empty();
        let has_cause = match chats_left {
            0 => return None,
            _ if today.turns == 0 => true,
            _ if plan.is_unanswered && whisper.is_some() => return whisper,
            _ if !has_target && today.turns < self.turns_a_day() => true,
            2.. if plan.vote.is_none() && whisper.is_some() => return whisper,
            // The last chat is kept for a claim.
            1 => today.has_news || (is_challenged && record.is_under_fire(me)),
            _ => today.turns < TURNS_TO_ANSWER && (today.has_news || is_challenged || !has_target),
        };
        has_cause.then_some(Urge::Speak)
    }
}

/// Counts a seat's speeches and whispers on today's open floor. Whispers that the viewer cannot see
/// are not counted.
pub fn chats_today(view: &View<'_>, speaker: Seat) -> (usize, usize) {
    let today = view.lines.iter().rev().take_while(|line| *line.event != Event::TalkOpened);
    today.fold((0, 0), |(spoken, whispered), line| match *line.event {
        Event::Spoke { seat, .. } if seat == speaker => (spoken + 1, whispered),
        Event::Whispered { seat, .. } if seat == speaker => (spoken, whispered + 1),
        _ => (spoken, whispered),
    })
}

/// Orders `seats` for an open floor, by how often each has spoken today. Ties are broken from a
/// different seat each day.
pub fn speaking_order(day: u8, seats: Seats, speeches: impl Fn(Seat) -> usize) -> Vec<Seat> {
    let opener = seats.iter().nth(usize::from(day) * 2 % seats.len().max(1));
    let mut order = Vec::from_iter(opener.into_iter().flat_map(|opener| seats.around_from(opener)));
    order.sort_by_key(|&seat| speeches(seat));
    order
}
