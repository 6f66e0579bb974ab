//! What is heard is written in the labels of `training/speeches/README.md`.

use super::{hear_speech, label, network, tokens};
use crate::game::tests::{NAMES, seats};
use crate::game::{Seat, Speech};
use crate::reading;
use proptest::prelude::*;
use serde::Deserialize;
use std::collections::{BTreeMap, BTreeSet};

/// All that some labels state or imply, with one mark in each.
fn facts(labels: &str) -> BTreeSet<String> {
    let of_label = |label: &str| match label.split_once(':') {
        Some((name, marks)) => {
            let marks = marks.replace('v', "v-").replace('W', "W-").replace('C', "C+");
            marks.chars().map(|mark| format!("{name}:{mark}")).collect()
        }
        None => vec![label.to_owned()],
    };
    labels.split_whitespace().filter(|&label| label != ".").flat_map(of_label).collect()
}

fn heard(text: &str, speaker: usize, names: &[String], is_public: bool) -> BTreeSet<String> {
    let speech = Speech::from(text);
    let heard = hear_speech(&speech, Seat::new(speaker).unwrap(), names, is_public);
    facts(&Vec::from_iter(heard.iter().map(|it| label(it.remark, names))).join(" "))
}

fn village() -> Vec<String> {
    NAMES.map(String::from).into()
}

/// `No.1` to `No.12`. The speaker is `No.6`.
fn numbered() -> Vec<String> {
    (1..=12).map(|number| format!("No.{number}")).collect()
}

/// Takes lines of `speech => labels`. A label after `!` must not be heard, and the others must. With
/// no such label, nothing else may be heard but questions and statements.
fn check(cases: &str, speaker: usize, names: &[String], is_public: bool) {
    let wrong = cases.lines().filter_map(|case| {
        let (text, labels) = case.trim().split_once(" =>").unwrap();
        let heard = heard(text, speaker, names, is_public);
        let (banned, meant): (Vec<_>, Vec<_>) =
            labels.split_whitespace().partition(|it| it.starts_with('!'));
        let meant = facts(&meant.join(" "));
        let is_banned = |fact: &String| match banned.is_empty() {
            true => !meant.contains(fact) && !fact.contains(['>', '?']),
            false => banned.contains(&format!("!{fact}").as_str()),
        };
        (!meant.is_subset(&heard) || heard.iter().any(is_banned))
            .then(|| format!("{text} => {heard:?}"))
    });
    let wrong = Vec::from_iter(wrong);
    assert!(wrong.is_empty(), "\n{}\n", wrong.join("\n"));
}

#[test]
fn rust_and_the_trainer_agree() {
    #[derive(Deserialize)]
    struct Sample {
        text: String,
        ids: Vec<i32>,
        sums: [f32; 3],
    }
    for line in include_str!("samples.jsonl").lines() {
        let Sample { text, ids, sums } = serde_json::from_str(line).unwrap();
        let tokens = tokens::split(&text, &reading::mentions(&text, &NAMES), seats()[0]);
        assert_eq!(tokens.ids, ids, "{text}");
        let chances = network::chances(&tokens);
        for (chances, sum) in [chances.claims, chances.mentions, chances.pairs].iter().zip(sums) {
            assert!((chances.iter().sum::<f32>() - sum).abs() < 0.005, "{text}");
        }
    }
}

/// Counts of facts: heard rightly, heard, and labelled.
#[derive(Clone, Copy, Default)]
struct Score([f32; 3]);

impl Score {
    fn precision(self) -> f32 {
        self.0[0] / self.0[1]
    }

    fn f1(self) -> f32 {
        2.0 * self.0[0] / (self.0[1] + self.0[2])
    }
}

/// `WOLFMOOT_SPEECHES` names another file to score. The overall figure counts claims, stances,
/// votes and reports.
#[test]
fn the_shipped_weights_score_well_on_speeches_that_they_never_saw() {
    #[derive(Deserialize)]
    struct Labelled {
        text: String,
        labels: String,
    }
    let path =
        std::env::var("WOLFMOOT_SPEECHES").unwrap_or("training/speeches/held_out.jsonl".into());
    let (mut scores, mut reversed, mut stances) = (BTreeMap::<String, Score>::new(), 0.0, 0.0);
    for line in std::fs::read_to_string(path).unwrap().lines() {
        let Labelled { text, labels } = serde_json::from_str(line).unwrap();
        let (meant, heard) = (facts(&labels), heard(&text, 0, &village(), !labels.contains('k')));
        for fact in meant.union(&heard) {
            let last = &fact[fact.len() - 1..];
            let kinds = match fact.split('>').nth(1) {
                Some(verb) => vec![verb],
                None if fact.starts_with("claim") => vec!["claims", "overall"],
                None if "WC".contains(last) => vec!["reports", "overall"],
                None if "-+v".contains(last) => vec![last, "overall"],
                None => vec![last],
            };
            let (is_meant, is_heard) = (meant.contains(fact), heard.contains(fact));
            for kind in kinds {
                let counts = scores.entry(kind.to_owned()).or_default().0.iter_mut();
                counts
                    .zip([is_meant && is_heard, is_heard, is_meant])
                    .for_each(|it| *it.0 += f32::from(it.1));
            }
            if let Some(other) = [("+", '-'), ("-", '+')].iter().find(|it| is_meant && it.0 == last)
            {
                stances += 1.0;
                reversed +=
                    f32::from(heard.contains(&format!("{}{}", &fact[..fact.len() - 1], other.1)));
            }
        }
    }
    for (kind, score @ Score([right, _, labelled])) in &scores {
        let (precision, recall, f1) = (score.precision(), right / labelled, score.f1());
        println!("{kind:9} {labelled:5}: precision {precision:.3}, recall {recall:.3}, F1 {f1:.3}");
    }
    println!("stances reversed: {:.3}", reversed / stances);
    assert!(scores["overall"].f1() >= 0.9 && scores["reports"].precision() >= 0.95);
    assert!(reversed / stances <= 0.035);
}

#[test]
fn it_follows_who_does_what_to_whom() {
    let cases = "I checked Dorian, who is human, so Hugo must be the last wolf. => Dorian:C !Hugo:W
        Both of my checks, Dorian and Bruno, came back as civilians. => claim=seer Dorian:C Bruno:C
        Dorian's rush to lynch Bruno is exactly what a wolf would do. => Dorian:-
        Dorian was much too quick to defend Bruno. => Dorian:-
        Hugo's plan is more confusing than useful. => !Hugo:+";
    check(cases, 0, &village(), true);
}

#[test]
fn any_name_works_and_the_speakers_own_means_the_speaker() {
    let speech = "Agnes here. I am the seer, and I checked Hugo: a wolf. Cora, you are safe with me. Vote Hugo.";
    let usual = heard(speech, 0, &village(), true);
    assert!(usual.is_superset(&facts("claim=seer Hugo:Wv")), "{usual:?}");
    let renamed = |text: &str| text.replace("Hugo", "Xq-7").replace("Agnes", "Zoë");
    let names = Vec::from_iter(village().iter().map(|name| renamed(name)));
    assert_eq!(
        heard(&renamed(speech), 0, &names, true),
        usual.iter().map(|it| renamed(it)).collect()
    );
}

#[test]
fn a_numbered_seat_is_heard_however_it_is_written() {
    for name in ["Player3", "Player 3", "player_3", "No.3", "No. 3", "#3", "3号", "三号"] {
        let cases = format!(
            "I checked {name} last night, and {name} is a wolf. => claim=seer No.3:W
             {name}'s story is suspicious. => No.3:-"
        );
        check(&cases, 5, &numbered(), true);
    }
    let cases = "If No.2 is the seer, No.3 is a wolf. =>
        No.1 is lying. I vote 1. => No.1:v
        I trust No.10, and I vote for No.12. => No.10:+ No.12:v
        Vote No.31. =>
        We vote 2 times a day. =>";
    check(cases, 5, &numbered(), true);
}

#[test]
fn a_witch_is_heard_to_tell_of_her_own_potions_only() {
    let cases = "I'm the witch. Last night I saved No.2 and poisoned No.4. => claim=witch No.2:S No.4:P !No.4:S
        I am the witch, and I used my antidote on myself. => claim=witch No.6:S
        The witch saved No.2. I would have saved No.3. => !No.2:S !No.3:S
        No.1 says she poisoned No.4. =>";
    check(cases, 5, &numbered(), true);
}

#[test]
fn chinese_claims_checks_and_potions_are_heard() {
    let cases = "我是预言家，昨晚查验了3号，他是狼人。大家跟我一起投3号。 => claim=seer No.3:Wv
        6号玩家发言。我是真预言家，昨晚验的2号，金水。 => claim=seer No.2:C
        我是6号，预言家，查杀5号。 => claim=seer No.5:W
        我是预言家。昨晚我验了3号玩家，确认是村民。 => claim=seer No.3:C
        作为预言家，我第一晚查验了1号玩家，结果为好人；第二晚查验了十一号，结果是狼人。 => claim=seer No.1:C No.11:W
        我是女巫，昨晚2号被刀，我用解药救了他。 => claim=witch No.2:S
        我是女巫，第一晚救了1号，昨晚毒了4号。 => claim=witch No.1:S No.4:P
        我是猎人，我怀疑10号。 => claim=hunter No.10:-";
    check(cases, 5, &numbered(), true);
}

#[test]
fn chinese_opinions_votes_and_questions_are_heard() {
    let cases = "我是普通村民。我觉得1号和4号的发言比较可疑，建议投票给4号。 => claim=villager No.1:- No.4:v
        1号给2号发了查杀，我相信1号，今天出2号。 => No.1:+ No.2:v
        不要投5号，5号不像狼。 => No.5:+
        我怀疑3、5号是狼人。 => No.3:- No.5:-
        2号，你为什么投我？ => No.2:?";
    check(cases, 5, &numbered(), true);
}

#[test]
fn chinese_hearsay_conditions_and_advice_are_not_the_speakers_word() {
    let cases = "3号说他是预言家，查验了5号是狼人。 =>
        如果3号是预言家，那5号就是狼。 =>
        我不是预言家，我是预言家的金水。 =>
        我昨天投了3号。今晚我会查验4号。 =>
        请预言家今晚查验2号，女巫可以毒4号。 =>
        3号喊“我是预言家”喊得太早。 =>";
    check(cases, 5, &numbered(), true);
}

#[test]
fn a_packmates_plan_is_heard_in_either_language() {
    let cases = "Let's vote No.2 and kill No.3 tonight. => No.2:v No.3:k
        No.4 is the seer, so we kill her. => No.4:k
        Don't kill No.2. Kill No.5 instead of No.3. => No.5:k !No.2:k !No.3:k
        3号像女巫，今晚刀他。 => No.3:k !No.3:v
        别刀2号，刀5号吧 => No.5:k
        Good luck! =>";
    check(cases, 5, &numbered(), false);
}

proptest! {
    #![proptest_config(crate::test_support::proptest_config())]

    #[test]
    fn any_jumble_is_heard_with_no_stance_on_the_speaker(
        text in "(我|是|不|他|[0-9]|三|号|No\\.|player |I |vote |预言家|狼|查杀|验|投|的|、|，|。|？|“|”|İ|\\PC| ){0,60}",
    ) {
        let heard = heard(&text, 5, &numbered(), true);
        prop_assert!(heard.iter().all(|fact| !fact.starts_with("No.6:") || fact == "No.6:S"));
    }
}
