//! Measures the choice reader on the model-labelled answers in `tests/choices`.

use super::{REFUSED, outcome};
use serde_json::Value;

const TUNING: &str = include_str!("../../../tests/choices/tuning.jsonl");
const HELD_OUT: &str = include_str!("../../../tests/choices/held_out.jsonl");

#[derive(Debug, Default)]
struct Score {
    answers: usize,
    misread: usize,
    clear: usize,
    clear_taken: usize,
}

/// Scores the English answers of a set, and then the Chinese ones.
fn scores(set: &str) -> [Score; 2] {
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
