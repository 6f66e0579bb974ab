use super::{Remark, hear};
use crate::game::Seat;
use proptest::prelude::*;
use serde::Deserialize;
use std::collections::BTreeMap;

const NAMES: [&str; 8] = ["Agnes", "Bruno", "Cora", "Dorian", "Edith", "Fabian", "Greta", "Hugo"];
const TUNING: &str = include_str!("../../../tests/speeches/tuning.jsonl");

fn seat(name: &str) -> Seat {
    NAMES.iter().position(|&known| known == name).and_then(Seat::new).expect("a name at the table")
}

/// What is heard, in the notation of `tests/speeches/README.md`.
fn labels(speaker: &str, text: &str) -> Vec<String> {
    let name = |seat: Seat| NAMES[seat.index()];
    let label = |remark| match remark {
        Remark::Claims(role) => format!("claims {}", role.word()),
        Remark::Reports { target, is_wolf: true } => format!("reports {} wolf", name(target)),
        Remark::Reports { target, is_wolf: false } => format!("reports {} clear", name(target)),
        Remark::Accuses(seat) => format!("accuses {}", name(seat)),
        Remark::Defends(seat) => format!("defends {}", name(seat)),
        Remark::Votes(seat) => format!("votes {}", name(seat)),
        Remark::Asks(seat) => format!("asks {}", name(seat)),
    };
    hear(text, seat(speaker), &NAMES).into_iter().map(label).collect()
}

#[derive(Deserialize)]
struct Speech {
    speaker: String,
    text: String,
    remarks: Vec<String>,
}

fn speeches(jsonl: &str) -> impl Iterator<Item = Speech> {
    jsonl.lines().map(|line| serde_json::from_str(line).expect("a labelled speech"))
}

#[derive(Default)]
struct Tally {
    right: u32,
    heard: u32,
    labelled: u32,
}

impl Tally {
    fn precision(&self) -> f64 {
        f64::from(self.right) / f64::from(self.heard)
    }

    fn recall(&self) -> f64 {
        f64::from(self.right) / f64::from(self.labelled)
    }
}

/// Prints and returns a tally for each kind of remark and for `overall`. It shows no speech, so
/// it is safe to run on the held-out set.
fn score(jsonl: &str) -> BTreeMap<String, Tally> {
    let mut tallies = BTreeMap::<String, Tally>::new();
    for speech in speeches(jsonl) {
        let heard = labels(&speech.speaker, &speech.text);
        let missed = speech.remarks.iter().filter(|label| !heard.contains(label));
        for label in heard.iter().chain(missed) {
            let (is_heard, is_labelled) = (heard.contains(label), speech.remarks.contains(label));
            for kind in label.split(' ').take(1).chain(["overall"]) {
                let tally = tallies.entry(kind.to_owned()).or_default();
                tally.right += u32::from(is_heard && is_labelled);
                tally.heard += u32::from(is_heard);
                tally.labelled += u32::from(is_labelled);
            }
        }
    }
    for (kind, tally) in &tallies {
        let (precision, recall, count) = (tally.precision(), tally.recall(), tally.labelled);
        println!("{kind:8} precision {precision:.3}  recall {recall:.3}  of {count}");
    }
    tallies
}

#[test]
fn the_tuning_speeches_are_understood() {
    for speech in speeches(TUNING) {
        let heard = labels(&speech.speaker, &speech.text);
        if heard.len() != speech.remarks.len() || heard.iter().any(|l| !speech.remarks.contains(l))
        {
            println!("{}\n  heard {heard:?}, labelled {:?}", speech.text, speech.remarks);
        }
    }
    let tallies = score(TUNING);

    assert!(tallies["overall"].precision() >= 0.97);
    assert!(tallies["overall"].recall() >= 0.93);
    assert_eq!(tallies["claims"].precision(), 1.0);
    assert_eq!(tallies["reports"].precision(), 1.0);
}

#[track_caller]
fn check(text: &str, expected: &[&str]) {
    assert_eq!(labels("Agnes", text), expected, "{text}");
}

#[test]
fn a_negative_turns_a_remark_round() {
    check("I don't think Bruno is a wolf.", &["defends Bruno"]);
    check("Don’t vote Cora!", &["defends Cora"]);
    check("I do not trust Hugo.", &["accuses Hugo"]);
    check("I checked Edith. She isn't a wolf.", &["claims seer", "reports Edith clear"]);
    check("I am not the seer.", &[]);
}

#[test]
fn hearsay_is_not_the_speakers_word() {
    check("Cora says she is the seer.", &[]);
    check("Cora claims Hugo is a wolf and Edith is clear.", &[]);
    check("Cora checked Hugo, and he came back as a wolf.", &[]);
    check("Bruno wrote \"I am the seer\" twice.", &[]);
}

#[test]
fn conditions_and_old_votes_are_not_plans() {
    check("If I am the seer, Hugo is a wolf.", &[]);
    check("I will vote Hugo if he stays silent.", &[]);
    check("I voted Hugo yesterday.", &[]);
}

#[test]
fn each_name_gets_its_own_remark() {
    check("Bruno and Edith are suspicious.", &["accuses Bruno", "accuses Edith"]);
    check("I trust Cora and Hugo is lying.", &["defends Cora", "accuses Hugo"]);
    check("Hugo, Cora is lying. Will you help?", &["accuses Cora", "asks Hugo"]);
}

#[test]
fn a_vision_is_not_pinned_on_an_unclear_pronoun() {
    check("Bruno says Edith is a wolf, but I checked her and she is clear.", &[]);
}

#[test]
fn a_seers_guess_is_not_a_vision() {
    check(
        "I checked Cora: clear. I think Hugo is a wolf.",
        &["claims seer", "reports Cora clear", "accuses Hugo"],
    );
}

#[test]
fn results_are_heard_however_they_are_laid_out() {
    for text in [
        "I'm the seer.\n\nMy results:\n1. Cora -> clear\n2. Hugo -> wolf",
        "Role: Seer\n- N1: Cora (villager)\n- N2: Hugo (werewolf)",
        "Seer here! N1 Cora = green | N2 Hugo = 🐺",
        "Seer here. Cora (N1): not a wolf. Hugo (N2): wolf.",
        "Cora came back clean. Hugo came back red. Yes, I am the seer.",
        "I checked Cora and she read as human. I checked Hugo. Brace yourselves. He is a wolf.",
        "The seer is me. I cleared Cora on night one. Last night I chose Hugo, and he is a wolf.",
        "Hugo is not the seer. I am. I checked Cora: clean. I checked Hugo: came back guilty.",
    ] {
        let mut heard = labels("Agnes", text);
        heard.retain(|label| !label.starts_with("accuses"));
        assert_eq!(heard, ["claims seer", "reports Cora clear", "reports Hugo wolf"], "{text}");
    }
}

#[test]
fn what_only_looks_like_a_result_or_a_claim_is_neither() {
    for text in [
        "I am the seer. Cora's results:\nN1: Hugo wolf\nN2: Edith clear",
        "I am the seer. Last night Hugo died. He was a villager.",
        "I am the seer. Tonight I will check Hugo. He might be a wolf.",
        "> I am the doctor\nNo, I am the seer.",
        "Villagers, listen. Doctor, stay hidden. I am the seer.",
    ] {
        let mut heard = labels("Agnes", text);
        heard.retain(|label| label.starts_with("claims") || label.starts_with("reports"));
        assert_eq!(heard, ["claims seer"], "{text}");
    }
}

/// Real words in any order reach rules that random characters never would.
fn word_salad() -> impl Strategy<Value = String> {
    let words: Vec<_> = TUNING.split([' ', '"']).collect();
    prop::collection::vec(prop::sample::select(words), 0..80).prop_map(|words| words.join(" "))
}

proptest! {
    #[test]
    fn any_text_gives_distinct_remarks_about_others(
        text in prop_oneof![any::<String>(), word_salad()],
    ) {
        let heard = labels("Agnes", &text);
        for (at, label) in heard.iter().enumerate() {
            prop_assert!(!label.contains("Agnes") && !heard[..at].contains(label));
        }
    }
}

#[test]
fn speeches_that_it_was_not_tuned_on_are_mostly_understood() {
    let tallies = score(include_str!("../../../tests/speeches/held_out.jsonl"));

    assert!(tallies["overall"].precision() >= 0.85);
    assert!(tallies["overall"].recall() >= 0.70);
}
