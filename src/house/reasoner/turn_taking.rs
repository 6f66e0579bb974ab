//! Decides when a reasoner speaks on an open floor, and in what order several of them do.

use super::situation::Situation;
use super::{pack, role_claims};
use crate::game::{Event, Seat, Seats, View};

/// After this many speeches in a day, a reasoner no longer announces a change of suspect.
const TURNS_TO_CHANGE_SUSPECT: u8 = 3;
/// After this many speeches in a day, a reasoner no longer answers other players.
const TURNS_TO_ANSWER: u8 = 4;
/// The most whispers that a wolf sends in a day.
const WHISPERS: usize = 2;

/// The kind of chat that a reasoner wants to send on an open floor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Urge {
    Speak,
    Whisper(Seat),
}

/// Returns the kind of chat that the seat wants to send now, if any. It speaks once each day, and
/// again only when something new has happened.
pub fn urge(situation: &Situation<'_>) -> Option<Urge> {
    let chats_left = situation.view.me.as_ref()?.chats_left.filter(|&left| left > 0)?;
    let (record, today) = (situation.record, situation.record.of(situation.me).today);
    if today.turns == 0 || role_claims::claim(situation).is_some() {
        return Some(Urge::Speak);
    }
    let whisper = whisper_partner(situation).map(Urge::Whisper);
    if whisper.is_some() && situation.secrets.owes_answer {
        return whisper;
    }
    // The last chat is kept for a claim.
    if chats_left == 1 {
        return None;
    }
    let is_challenged =
        !today.accusers.or(today.askers).among(situation.others).except(today.answered).is_empty();
    let has_news = record.latest_claimant.is_some_and(|seat| seat != situation.me);
    let has_lost_target = today.plan.is_some_and(|seat| !situation.others.contains(seat));
    let has_new_suspect = || situation.suspect_except(Seats::NONE) != today.plan;
    if (today.turns < TURNS_TO_ANSWER && (is_challenged || has_news || has_lost_target))
        || (today.turns < TURNS_TO_CHANGE_SUSPECT && has_new_suspect())
    {
        return Some(Urge::Speak);
    }
    whisper.filter(|_| pack::has_new_plan(situation))
}

/// Returns the partner to whom this wolf may still whisper today.
fn whisper_partner(situation: &Situation<'_>) -> Option<Seat> {
    let may_whisper = situation.view.rules.whispers;
    situation
        .partners
        .iter()
        .next()
        .filter(|_| may_whisper && chats_today(situation.view, situation.me).1 < WHISPERS)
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

/// Orders `seats` for an open floor, with those who have spoken least first. Ties are broken from a
/// different seat each day. Every seat's view gives the same order.
pub fn speaking_order(view: &View<'_>, seats: Seats) -> Vec<Seat> {
    let opener = Seat::new(usize::from(view.day) * 2 % view.players.len().max(1));
    let mut order = Vec::from_iter(opener.into_iter().flat_map(|opener| seats.around_from(opener)));
    order.sort_by_cached_key(|&seat| chats_today(view, seat).0);
    order
}
