//! When to speak on an open floor, and who goes first.

use super::mind::Mind;
use super::{cover, pack};
use crate::game::{Event, Seat, Seats, View};

/// In a day: the speeches after which it no longer announces a change of mind, those after which
/// it no longer answers, and its whispers.
const TURNS_TO_SETTLE: u8 = 3;
const TURNS_TO_ANSWER: u8 = 4;
const WHISPERS: usize = 2;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Urge {
    Speak,
    Whisper(Seat),
}

/// It gives its view once, and after that speaks only to something new.
pub fn urge(mind: &Mind<'_>) -> Option<Urge> {
    let chats_left = mind.view.me.as_ref()?.chats_left.filter(|&left| left > 0)?;
    let (memory, today) = (mind.memory, mind.memory.of(mind.me).today);
    if today.turns == 0 || cover::claim(mind).is_some() {
        return Some(Urge::Speak);
    }
    let whisper = confidant(mind).map(Urge::Whisper);
    if whisper.is_some() && memory.secrets.owes_answer {
        return whisper;
    }
    // The last chat is kept for a claim.
    if chats_left == 1 {
        return None;
    }
    let is_challenged =
        !memory.accusers.or(memory.askers).among(mind.others).except(today.answered).is_empty();
    let has_news = memory.newsmaker.is_some_and(|seat| seat != mind.me);
    let has_lost_target = today.plan.is_some_and(|seat| !mind.others.contains(seat));
    let has_turned = || mind.suspect_except(Seats::NONE) != today.plan;
    if (today.turns < TURNS_TO_ANSWER && (is_challenged || has_news || has_lost_target))
        || (today.turns < TURNS_TO_SETTLE && has_turned())
    {
        return Some(Urge::Speak);
    }
    whisper.filter(|_| pack::has_new_plan(mind))
}

/// The partner to whom it may still whisper today.
fn confidant(mind: &Mind<'_>) -> Option<Seat> {
    let may_whisper = mind.view.rules.open_talk()?.has_whispers;
    mind.partners
        .iter()
        .next()
        .filter(|_| may_whisper && chats_today(mind.view, mind.me).1 < WHISPERS)
}

/// How often a seat has spoken on today's open floor, and whispered as far as the viewer knows.
pub fn chats_today(view: &View<'_>, speaker: Seat) -> (usize, usize) {
    let today = view.lines.iter().rev().take_while(|line| *line.event != Event::TalkOpened);
    today.fold((0, 0), |(spoken, whispered), line| match *line.event {
        Event::Spoke { seat, .. } if seat == speaker => (spoken + 1, whispered),
        Event::Whispered { seat, .. } if seat == speaker => (spoken, whispered + 1),
        _ => (spoken, whispered),
    })
}

/// Those who have said least come first, and a different seat opens each day. It is the same from
/// every seat's view.
pub fn speaking_order(view: &View<'_>, seats: Seats) -> Vec<Seat> {
    let opener = Seat::new(usize::from(view.day) * 2 % view.players.len().max(1));
    let mut order = Vec::from_iter(opener.into_iter().flat_map(|opener| seats.around_from(opener)));
    order.sort_by_cached_key(|&seat| chats_today(view, seat).0);
    order
}
