//! Tests of the reader, and the tables that they read at.

mod choices;
mod labelled_choices;
mod mentions;
mod reasoning;
mod replies;

use super::{Reader, Sent};
use crate::game::{Ask, Floor, Move, Power, Question, Seat, Seats};

const VILLAGE: [&str; 8] = ["Ivo", "Greta", "Beatrix", "Elric", "Emeric", "Hugo", "Klaus", "Agnes"];
const REFUSED: &str = "refused with the turn kept";

fn numbered(title: &str, numbers: std::ops::RangeInclusive<usize>) -> Vec<String> {
    numbers.map(|number| format!("{title}{number}")).collect()
}

/// Reads `input` in the situation that `send` describes, and words the outcome as the labels do.
fn outcome(send: &str, input: &str) -> String {
    let names = match send.split(' ').nth(1) {
        Some("town") => VILLAGE.map(str::to_owned).into(),
        Some("seven") => numbered("Player", 0..=8),
        Some("twelve") => numbered("No.", 1..=12),
        _ => numbered("No.", 1..=9),
    };
    let questions = [
        ("your vote", Question::Vote),
        ("as the witch", Question::Potion),
        ("hunter", Question::Use(Power::Shoot)),
        ("wolf", Question::Use(Power::Kill)),
        ("seer", Question::Use(Power::Peek)),
        ("doctor", Question::Use(Power::Protect)),
    ];
    let (_, question) = questions.into_iter().find(|(words, _)| send.contains(words)).unwrap();
    let seat = Seat::new(usize::from(send.contains("Greta"))).unwrap();
    let victim = Seat::new(4).filter(|_| question == Question::Potion);
    let targets = Seats::first(names.len());
    let targets = if send.contains("doctor") { targets } else { targets.without(seat) };
    let ask = Ask { turn: 1, question, floor: Floor::Turn, targets, victim, may_pass: true };
    let name = |seat: Seat| &names[seat.index()];
    let reader = Reader::new(&names, seat);
    match Sent::choice(input).ok().and_then(|sent| reader.choice(ask, &sent.words).ok()) {
        Some(Move::Vote(Some(target))) => format!("a vote for {}", name(target)),
        Some(Move::Vote(None)) => "abstain".to_owned(),
        Some(Move::Use(Power::Kill, target)) => format!("kills {}", name(target)),
        Some(Move::Use(Power::Peek, target)) => format!("checks {}", name(target)),
        Some(Move::Use(Power::Protect, target)) => format!("protects {}", name(target)),
        Some(Move::Use(potion, target)) => format!("{} {}", potion.word(), name(target)),
        Some(_) => "pass".to_owned(),
        None => REFUSED.to_owned(),
    }
}
