//! Measures the choice reader on the model-labelled answers in `tests/choices`.

use crate::game::{Ask, Event, Floor, Game, Move, Names, Power, Question, Rules, Seat, Seats};
use serde_json::Value;

const TUNING: &str = include_str!("../../../tests/choices/tuning.jsonl");
const HELD_OUT: &str = include_str!("../../../tests/choices/held_out.jsonl");
const VILLAGE: [&str; 8] = ["Ivo", "Greta", "Beatrix", "Elric", "Emeric", "Hugo", "Klaus", "Agnes"];
const REFUSED: &str = "refused with the turn kept";

/// Reads `input` in the situation that `send` describes, and words the outcome as the labels do.
pub fn outcome(send: &str, input: &str) -> String {
    let rules = Rules::named(send.split(' ').nth(1).unwrap()).unwrap();
    let names = match rules.names {
        Names::Village => VILLAGE.map(str::to_owned).into(),
        numbered => (0..9).filter_map(|index| numbered.of(index)).collect(),
    };
    let mut game = Game::new(rules);
    game.evolve(Event::Seated { names });
    let questions = [
        ("your vote", Question::Vote),
        ("as the witch", Question::Potion),
        ("wolf", Question::Use(Power::Kill)),
        ("seer", Question::Use(Power::Peek)),
        ("doctor", Question::Use(Power::Protect)),
    ];
    let (_, question) = questions.into_iter().find(|(words, _)| send.contains(words)).unwrap();
    let victim = Seat::new(4).filter(|_| question == Question::Potion);
    let targets = Seats::first(9);
    let ask = Ask { turn: 1, question, floor: Floor::Turn, targets, victim, may_pass: true };
    let seat = Seat::new(usize::from(send.contains("Greta"))).unwrap();
    match game.read_choice(seat, ask, input) {
        Ok(Move::Vote(Some(target))) => format!("a vote for {}", game.name(target)),
        Ok(Move::Vote(None)) => "abstain".to_owned(),
        Ok(Move::Use(Power::Kill, target)) => format!("kills {}", game.name(target)),
        Ok(Move::Use(Power::Peek, target)) => format!("checks {}", game.name(target)),
        Ok(Move::Use(Power::Protect, target)) => format!("protects {}", game.name(target)),
        Ok(Move::Use(potion, target)) => format!("{} {}", potion.word(), game.name(target)),
        Ok(_) => "pass".to_owned(),
        Err(_) => REFUSED.to_owned(),
    }
}

#[derive(Debug, Default)]
pub struct Score {
    pub answers: usize,
    pub misread: usize,
    pub clear: usize,
    pub clear_taken: usize,
}

/// Scores the English answers of a set, and then the Chinese ones.
pub fn scores(set: &str) -> [Score; 2] {
    let mut scores = [Score::default(), Score::default()];
    for line in set.lines() {
        let case: Value = serde_json::from_str(line).unwrap();
        let [send, input, expected] =
            ["send", "input", "expected"].map(|it| case[it].as_str().unwrap());
        let got = outcome(send, input);
        let is_right = expected.split(", or ").any(|allowed| allowed == got);
        let is_clear = !expected.contains(REFUSED);
        let score = &mut scores[usize::from(input.contains(|c| ('一'..='鿿').contains(&c)))];
        score.answers += 1;
        score.misread += usize::from(!is_right && got != REFUSED);
        score.clear += usize::from(is_clear);
        score.clear_taken += usize::from(is_clear && is_right);
    }
    scores
}

#[test]
fn no_answer_is_misread_and_nine_in_ten_clear_ones_are_taken() {
    for (name, set) in [("tuning", TUNING), ("held out", HELD_OUT)] {
        for (language, score) in ["English", "Chinese"].into_iter().zip(scores(set)) {
            println!("{name}, {language}: {score:?}");
            assert!(score.answers >= 40 && score.misread == 0);
            assert!(score.clear_taken * 10 >= score.clear * 9);
        }
    }
}
