use super::{Plan, Remark, SeatNames, hear, hear_plan};
use crate::game::{Rules, Seat, Seats, TOWN};
use proptest::prelude::*;
use serde::Deserialize;
use std::collections::BTreeMap;

const NAMES: [&str; 8] = ["Agnes", "Bruno", "Cora", "Dorian", "Edith", "Fabian", "Greta", "Hugo"];
const TUNING: &str = include_str!("../../../tests/speeches/tuning.jsonl");
const VISIONS_TUNING: &str = include_str!("../../../tests/speeches/visions_tuning.jsonl");

fn seat(name: &str) -> Seat {
    NAMES.iter().position(|&known| known == name).and_then(Seat::new).expect("a name at the table")
}

/// What is heard, in the notation of `tests/speeches/README.md`.
fn labels(speaker: &str, text: &str) -> Vec<String> {
    let heard = hear(text, seat(speaker), &SeatNames::new(&NAMES, &TOWN.deck));
    in_notation(heard, &NAMES)
}

fn in_notation(heard: Vec<Remark>, names: &[&str]) -> Vec<String> {
    let name = |seat: Seat| names[seat.index()];
    let label = |remark| match remark {
        Remark::Claims(role) => format!("claims {}", role.word()),
        Remark::Reports { target, is_wolf: true } => format!("reports {} wolf", name(target)),
        Remark::Reports { target, is_wolf: false } => format!("reports {} clear", name(target)),
        Remark::Accuses(seat) => format!("accuses {}", name(seat)),
        Remark::Defends(seat) => format!("defends {}", name(seat)),
        Remark::Votes(seat) => format!("votes {}", name(seat)),
        Remark::Asks(seat) => format!("asks {}", name(seat)),
        Remark::Saved(seat) => format!("saved {}", name(seat)),
        Remark::Poisoned(seat) => format!("poisoned {}", name(seat)),
        Remark::Recalls(_) => String::new(),
    };
    heard.into_iter().map(label).filter(|label| !label.is_empty()).collect()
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

/// Reads a set of seers' reports. Only their claims to be the seer and their visions are labelled.
fn seer_reports(jsonl: &str) -> impl Iterator<Item = Speech> {
    #[derive(Deserialize)]
    struct Case {
        input: String,
        expected: String,
    }
    jsonl.lines().map(|line| {
        let Case { input, expected } = serde_json::from_str(line).expect("a labelled speech");
        let remarks = [
            (!expected.starts_with("no seer claim"), "claims seer"),
            (expected.contains("{W} is a wolf"), "reports Hugo wolf"),
            (expected.contains("{G} is not a wolf"), "reports Cora clear"),
        ];
        Speech {
            speaker: "Agnes".to_owned(),
            text: input.replace("{W}", "Hugo").replace("{G}", "Cora"),
            remarks: remarks.iter().filter(|it| it.0).map(|it| it.1.to_owned()).collect(),
        }
    })
}

fn is_about_visions(label: &str) -> bool {
    label == "claims seer" || label.starts_with("reports")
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
fn score(
    speeches: impl Iterator<Item = Speech>,
    counts: fn(&str) -> bool,
) -> BTreeMap<String, Tally> {
    let mut tallies = BTreeMap::<String, Tally>::new();
    for speech in speeches {
        let mut heard = labels(&speech.speaker, &speech.text);
        heard.retain(|label| counts(label));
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
    let tallies = score(speeches(TUNING), |_| true);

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

/// Generates speeches of real words in any order, which reach rules that random characters never
/// would.
fn word_salad() -> impl Strategy<Value = String> {
    let reports = VISIONS_TUNING.split([' ', '"']).map(|word| match word {
        _ if word.contains("{W}") => "Hugo",
        _ if word.contains("{G}") => "Cora",
        _ => word,
    });
    let words: Vec<_> = TUNING.split([' ', '"']).chain(reports).collect();
    prop::collection::vec(prop::sample::select(words), 0..80).prop_map(|words| words.join(" "))
}

proptest! {
    #![proptest_config(crate::test_support::proptest_config())]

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
    let tallies = score(speeches(include_str!("../../../tests/speeches/held_out.jsonl")), |_| true);

    assert!(tallies["overall"].precision() >= 0.85);
    assert!(tallies["overall"].recall() >= 0.70);
}

#[test]
fn seers_reports_are_heard_and_seldom_invented() {
    for (jsonl, recall) in [
        (VISIONS_TUNING, 0.95),
        (include_str!("../../../tests/speeches/visions_held_out.jsonl"), 0.9),
    ] {
        let tallies = score(seer_reports(jsonl), is_about_visions);
        assert!(tallies["overall"].precision() >= 0.97 && tallies["overall"].recall() >= recall);
    }
}

#[test]
fn a_check_and_its_result_are_paired_in_any_order() {
    for text in [
        "Hugo is a werewolf, plain and simple. I scanned him.",
        "Seer speaking. My peek at Hugo revealed them to be a filthy wolf.",
        "I investigated Dr. Hugo, and he is a vile werewolf.",
        "I checked Hugo's role last night and it was werewolf.",
        "According to my vision, Hugo is a werewolf.",
        "My check says Hugo is a wolf. Edith, you are innocent, so help me.",
        "I am the seer. Hugo is lying. My vision showed that Hugo is a wolf.",
    ] {
        let mut heard = labels("Agnes", text);
        heard.retain(|label| is_about_visions(label));
        assert_eq!(heard, ["claims seer", "reports Hugo wolf"], "{text}");
    }
    for text in [
        "I am not the seer. I checked nobody. Hugo is a wolf.",
        "I'm backing the seer. Hugo is a wolf.",
        "Seer, tell us what you saw. Hugo is a wolf.",
        "I saw Hugo dodge last night's question, he's a wolf.",
    ] {
        assert!(!labels("Agnes", text).iter().any(|label| is_about_visions(label)), "{text}");
    }
}

/// Each line is a speech, then `=>` and the visions that it reports.
#[track_caller]
fn check_visions(cases: &str) {
    for (text, expected) in cases.lines().filter_map(|line| line.trim().split_once("=>")) {
        let heard = labels("Agnes", text);
        let visions = Vec::from_iter(heard.iter().filter_map(|it| it.strip_prefix("reports ")));
        assert_eq!(visions.join(", "), expected.trim(), "{text}");
    }
}

#[test]
fn a_result_that_names_nobody_goes_to_the_player_who_was_checked() {
    check_visions(
        "I checked Hugo last night. Sorry, Edith. He came back wolf. => Hugo wolf
         I checked Hugo because Edith asked me to. He is a wolf. => Hugo wolf
         I checked Hugo. Villagers, he is a wolf. => Hugo wolf
         I checked Cora and Hugo. The former is clear, the latter a wolf. => Cora clear, Hugo wolf
         Cora defended Bruno, so I checked them. Not a wolf. =>",
    );
}

#[test]
fn a_seers_opinions_and_the_roles_of_the_dead_are_not_visions() {
    check_visions(
        "I checked Cora, and she is clear. Hugo is a wolf. => Cora clear
         I am the seer. Hugo is a wolf, but that is only my gut. =>
         I am the seer. I have not checked Hugo. Hugo is a wolf. =>
         I am the seer. We lynched Hugo, and he turned up wolf. =>
         I figured Cora was a wolf, so I checked her. =>",
    );
}

#[test]
fn checks_that_are_not_the_speakers_give_no_vision() {
    check_visions(
        "These are the results from Edith. Night 1: Cora, villager. Night 2: Hugo, wolf. =>
         I trust the result. Hugo came back wolf. =>
         Hugo was revealed as a wolf, and Cora turned up villager. =>
         A real seer would have said: I checked Hugo, wolf. =>
         I am the doctor. Last night I chose Cora. Clear. =>",
    );
}

fn witch_table() -> SeatNames {
    let names = ["No.1", "No.2", "No.3", "No.4", "No.5", "No.6"];
    SeatNames::new(&names, &Rules::named("witch").unwrap().deck)
}

fn number(number: usize) -> Seat {
    Seat::new(number - 1).unwrap()
}

/// Each line is a speech by No.6, then `=>` and what it should be heard as.
#[track_caller]
fn check_at_witch_table(cases: &str) {
    for (text, expected) in cases.lines().filter_map(|line| line.trim().split_once("=>")) {
        let heard = hear(text, number(6), &witch_table());
        let heard = in_notation(heard, &["1", "2", "3", "4", "5", "6"]).join(", ");
        assert_eq!(heard, expected.trim(), "{text}");
    }
}

#[test]
fn a_numbered_seat_is_heard_however_it_is_written() {
    for name in ["Player3", "Player 3", "player_3", "No.3", "No. 3", "no 3", "#3", "3号", "三号"]
    {
        check_at_witch_table(&format!(
            "I checked {name} last night, and {name} is a wolf. => claims seer, reports 3 wolf
             {name}'s story is suspicious. => accuses 3"
        ));
    }
    check_at_witch_table(
        "If No.2 is the seer, No.3 is a wolf. =>
         No.1 is lying. I vote 1. => accuses 1, votes 1
         Vote No.31 or No.9. =>
         We vote 2 times a day. =>",
    );
}

#[test]
fn a_witch_is_heard_to_tell_of_her_own_potions_only() {
    check_at_witch_table(
        "I'm the witch. Last night I saved No.2 and poisoned No.4. => claims witch, saved 2, poisoned 4
         I used my antidote on myself. => claims witch, saved 6
         The witch saved No.2. I would have saved No.3. =>
         No.1 says she poisoned No.4. =>",
    );
}

#[test]
fn chinese_claims_checks_and_potions_are_heard() {
    check_at_witch_table(
        "我是预言家，昨晚查验了3号，他是狼人。大家跟我一起投3号。 => claims seer, reports 3 wolf, votes 3
         6号玩家发言。我是真预言家，昨晚验的2号，金水。 => claims seer, reports 2 clear
         我是6号，预言家，查杀5号。 => claims seer, reports 5 wolf
         作为预言家，我第一晚查验了1号玩家，结果为好人；第二晚查验了三号，结果是狼人。 => claims seer, reports 1 clear, reports 3 wolf
         我是女巫，昨晚2号被刀，我用解药救了他。 => claims witch, saved 2
         我是女巫，第一晚救了1号，昨晚毒了4号。 => claims witch, saved 1, poisoned 4",
    );
}

#[test]
fn chinese_opinions_votes_and_questions_are_heard() {
    check_at_witch_table(
        "我是普通村民。我觉得1号和4号的发言比较可疑，建议投票给4号。 => claims villager, accuses 1, accuses 4, votes 4
         1号给2号发了查杀，我相信1号，今天出2号。 => defends 1, votes 2
         不要投5号，5号不像狼。 => defends 5
         我怀疑3、5号是狼人。 => accuses 3, accuses 5
         2号，你为什么投我？ => asks 2",
    );
}

#[test]
fn chinese_hearsay_conditions_and_advice_are_not_the_speakers_word() {
    check_at_witch_table(
        "3号说他是预言家，查验了5号是狼人。 =>
         如果3号是预言家，那5号就是狼。 =>
         我不是预言家，我是预言家的金水。 =>
         我昨天投了3号。今晚我会查验4号。 =>
         请预言家今晚查验2号，女巫可以毒4号。 =>
         3号喊“我是预言家”喊得太早。 =>",
    );
}

#[test]
fn a_packmates_plan_is_heard_in_either_language() {
    let pack = Seats::from_iter([number(1), number(6)]);
    for (text, is_night, vote, kill) in [
        ("Let's vote No.2 and kill No.3 tonight.", false, Some(2), Some(3)),
        ("No.4 is the seer, so we kill her.", false, None, Some(4)),
        ("Don't kill No.2. Kill No.5 instead of No.3.", true, None, Some(5)),
        ("Hello No.1, how about No.4?", true, None, Some(4)),
        ("How about No.4?", false, Some(4), None),
        ("3号像女巫，今晚刀他。", true, None, Some(3)),
        ("别刀2号，刀5号吧", true, None, Some(5)),
        ("Good luck!", true, None, None),
    ] {
        let meant = Plan { vote: vote.map(number), kill: kill.map(number) };
        assert_eq!(hear_plan(text, &witch_table(), pack, is_night), meant, "{text}");
    }
}

proptest! {
    #![proptest_config(crate::test_support::proptest_config())]

    #[test]
    fn any_jumble_of_chinese_and_numbers_gives_distinct_remarks(
        text in "(我|是|不|他|[0-9]|三|号|No\\.|player |预言家|女巫|狼|查杀|验|救|投|给|的|说|、|，|。|？|“|”| ){0,40}",
    ) {
        let heard = hear(&text, number(6), &witch_table());
        prop_assert!((0..heard.len()).all(|at| !heard[..at].contains(&heard[at])));
        let plan = hear_plan(&text, &witch_table(), Seats::NONE, true);
        prop_assert!(plan.kill.is_none_or(|seat| seat.index() < 6));
    }
}
