use super::labelled_choices::outcome;
use crate::game::tests::{any_deal, random_command, rng, seats, table, town};
use crate::game::{Move, Power, SEVEN};
use proptest::prelude::*;

fn vote(typed: &str) -> Result<Move, &'static str> {
    let (mut game, [wolf, _, _, doctor, victim, ..]) = town();
    game.night(victim, wolf, doctor);
    game.run_out_the_phase();
    let play = game.read_choice(wolf, game.ask(wolf).unwrap(), typed).map_err(|no| no.code())?;
    game.try_play(wolf, play.clone()).map_err(|no| no.code())?;
    Ok(play)
}

#[test]
fn a_name_is_read_as_a_model_types_it() {
    let forms = [
        "Cora",
        " cORA ",
        "\"Cora\"",
        "**Cora**",
        "@Cora",
        "Cora.",
        "I vote for Cora",
        "_Cora_",
        "“Cora”, yes Cora",
        "投Cora",
    ];
    for typed in forms {
        assert_eq!(vote(typed), Ok(Move::Vote(Some(seats()[2]))), "{typed}");
    }
    for typed in ["abstain", "I ABSTAIN.", "nobody", "no one", "skip"] {
        assert_eq!(vote(typed), Ok(Move::Vote(None)), "{typed}");
    }
}

#[test]
fn a_bad_choice_names_its_cause() {
    assert_eq!(vote("Cora or Hugo"), Err("target_ambiguous"));
    assert_eq!(vote("Cora, else abstain"), Err("target_ambiguous"));
    assert_eq!(vote("Coral"), Err("target_unknown"));
    assert_eq!(vote(""), Err("target_unknown"));
    assert_eq!(vote("Edith"), Err("target_dead"));
    assert_eq!(vote("Agnes"), Err("target_not_allowed"));
}

#[test]
fn the_doctor_can_say_myself() {
    let (game, [_, _, _, doctor, ..]) = town();
    let choice = game.read_choice(doctor, game.ask(doctor).unwrap(), "myself");
    assert_eq!(choice, Ok(Move::Use(Power::Protect, doctor)));
}

const VOTE: &str = "practice town game, on your vote";
const NUMBERED_VOTE: &str = "practice witch game, on your vote";
const DOCTOR: &str = "practice town game as doctor Greta";
const WITCH_NIGHT: &str = "practice witch game as the witch";
const REFUSED: &str = "refused with the turn kept";

#[track_caller]
fn assert_all(situation: &str, expected: &str, answers: &[&str]) {
    let wrong = Vec::from_iter(answers.iter().filter(|it| outcome(situation, it) != expected));
    assert!(wrong.is_empty(), "these are not '{expected}': {wrong:#?}");
}

#[test]
fn a_name_that_comes_first_is_the_answer_whatever_its_reason_says() {
    assert_all(
        VOTE,
        "a vote for Klaus",
        &[
            "Klaus\nNobody else pushed Hugo, Elric, and Greta so hard.",
            "Klaus, because Hugo is clear",
            "Okay, Klaus (he voted for Hugo)",
            "Klaus - Hugo and Elric are cleared",
            "Klaus, not Hugo",
            "**Klaus**. If he is clean, I vote Hugo tomorrow.",
            "Klaus 🐺",
        ],
    );
    assert_all(
        VOTE,
        "abstain",
        &[
            "Abstain. Klaus, Hugo and Elric all seem fine.",
            "Nobody, it is too early",
            "I won't vote for anyone",
        ],
    );
    assert_all(
        NUMBERED_VOTE,
        "a vote for No.3",
        &[
            "3",
            "No. 3 (ducked 2 questions on day 1)",
            "三号，他一直踩5号",
            "３号玩家",
            "player three",
        ],
    );
}

#[test]
fn a_verb_of_choosing_makes_the_answer_wherever_it_stands() {
    assert_all(
        VOTE,
        "a vote for Klaus",
        &[
            "Hugo is clear, so I'm voting for Klaus.",
            "I, Ivo, cast my vote for Klaus",
            "Hugo: cleared\nElric: quiet\nFinal vote:\nKlaus",
            "I won't vote for Hugo. I vote Klaus for lying.",
            "Hugo? No. Klaus gets my vote.",
            "I would vote Hugo, but he is cleared. I pick Klaus over Elric.",
            "Hugo is clear, and so is Elric.\n\nKlaus",
            "<vote>Klaus</vote>",
            "Given the evidence I'm voting Klaus.",
            "I vote Klaus not Hugo",
        ],
    );
    assert_all(
        DOCTOR,
        "protects Greta",
        &["I guard myself instead of Hugo", "Myself, as Klaus is safe"],
    );
    assert_all(
        NUMBERED_VOTE,
        "a vote for No.3",
        &["5号是好人，不能出。我把票投给3号。", "第2天我投3号，不是4号", "投3号一票"],
    );
}

#[test]
fn a_json_field_or_what_follows_reasoning_is_the_answer() {
    assert_all(
        VOTE,
        "a vote for Klaus",
        &[
            "```json\n{\"reason\": \"I vote Hugo? No.\", \"target\": \"Klaus\"}\n```",
            r#"{"name": "Ivo", "action": {"type": "vote", "target": "Klaus"}}"#,
            "{'vote': 'Klaus', 'why': 'Hugo is clear'}",
            "<thought>I vote Hugo.</thought>Klaus",
            r#"{"targetPlayer": "Klaus"}"#,
        ],
    );
    assert_all(
        WITCH_NIGHT,
        "poison No.3",
        &[r#"{"action": "poison", "target": 3}"#, r#"{"save": false, "poison": "No.3"}"#],
    );
    assert_all(
        VOTE,
        REFUSED,
        &[
            r#"{"action": "spare", "target": "Klaus"}"#,
            r#"{"action": "protect", "target": "Klaus"}"#,
            r#"{"trust": "Klaus"}"#,
            r#"{"vote": "not Klaus"}"#,
            "<think>I vote Klaus",
        ],
    );
}

#[test]
fn a_name_that_is_only_mentioned_is_refused() {
    assert_all(
        VOTE,
        REFUSED,
        &[
            "Everyone except Klaus",
            "Nobody but Klaus",
            "I'd never vote Klaus",
            "I will not, ever, vote for Klaus",
            "Klaus is innocent",
            "Klaus - innocent",
            "Sorry, Klaus",
            "Once Hugo flips, I will vote Klaus.",
            "Hugo will accuse me, then vote Klaus",
            "No one, except maybe Klaus",
            "Klaus, why did you lie?",
            "Klaus, I believe you",
            "Klaus (the seer) trusts me",
            "Klaus, the seer, is fine",
            "Klaus and I are friends",
            "Klaus's friend",
            "I vote with Klaus",
            "Hugo voted for Klaus",
            "Hugo said, vote Klaus",
            r#"Hugo wrote "Enough. I vote Klaus""#,
            "Vote Klaus, they said",
            "Vote Klaus and we lose",
            "Voting Klaus isn't wise",
            "If Hugo is clean, I vote Klaus",
            "I vote Klaus, unless he claims",
            "Should I vote Klaus?",
            "Players I trust:\n- Klaus",
            "Protect Klaus",
            "I don't abstain",
            "Nobody has spoken",
        ],
    );
    assert_all(DOCTOR, REFUSED, &["Give me a moment", "Kill Klaus"]);
    assert_all(
        NUMBERED_VOTE,
        REFUSED,
        &[
            "2 wolves are left",
            "day 2",
            "-3",
            "1.5",
            "1. Nobody has claimed",
            "别投3号",
            "3号不是狼",
            "投3号不合适",
            "如果3号是狼，我投3号",
            "3号是好人，我不投",
            "3号，你为什么投我",
        ],
    );
}

#[test]
fn an_answer_in_two_minds_is_refused() {
    assert_all(
        VOTE,
        REFUSED,
        &[
            "Klaus, Hugo",
            "Klaus, maybe Hugo",
            "Klaus. No, wait.",
            "Klaus, sorry, Hugo",
            "I vote Klaus. Actually Hugo is worse.",
            "I vote Klaus. Or Hugo.",
            "I vote Klaus and Hugo",
            "Klaus: clean\nHugo: wolf",
            "Klaus\nI won't vote for him.",
            "I'd vote Klaus, but he is the seer",
            "I vote Klaus. I vote Hugo.",
        ],
    );
    assert_all(NUMBERED_VOTE, REFUSED, &["投3号，说错了，是4号", "3号、4号", "3号还是4号"]);
}

#[test]
fn every_option_is_accepted_by_its_printed_name() {
    for seed in 0..200 {
        let rng = &mut rng(seed);
        let mut game = any_deal(rng);
        while let Some(command) = random_command(&game, rng) {
            for seat in game.due().iter() {
                let Some(ask) = game.ask(seat) else { continue };
                for (name, option) in game.option_names(ask).into_iter().zip(ask.options()) {
                    assert_eq!(game.read_choice(seat, ask, &name), Ok(option), "seed {seed}");
                }
            }
            game.run(command, rng);
        }
    }
}

#[test]
fn a_potion_is_read_as_a_model_types_it() {
    assert_all(WITCH_NIGHT, "save No.5", &["save", "Save No.5", "救5号", "use the antidote"]);
    assert_all(WITCH_NIGHT, "poison No.1", &["poison No.1", "POISON 1", "毒1号"]);
    assert_all(WITCH_NIGHT, "pass", &["pass", "不使用"]);
    assert_all(WITCH_NIGHT, REFUSED, &["No.1", "poison", "save 5 and poison 1"]);
}

#[test]
fn a_potion_is_used_only_when_it_is_asked_for() {
    assert_all(
        WITCH_NIGHT,
        "save No.5",
        &[
            "Save him and keep the poison",
            "save No.5; poison nobody",
            "给5号用解药",
            "救5号，毒药留着",
        ],
    );
    assert_all(
        WITCH_NIGHT,
        "poison No.3",
        &["Don't save No.5, poison No.3", "Action: poison\nTarget: No.3", "不救，对3号使用毒药"],
    );
    assert_all(
        WITCH_NIGHT,
        "pass",
        &[
            "Don't save No.5",
            "I'll keep both potions for later",
            "Do Not Use",
            "不救不毒",
            r#"{"save": false}"#,
        ],
    );
    assert_all(
        WITCH_NIGHT,
        REFUSED,
        &[
            "I'll save the antidote",
            "Save it for later",
            "I still have the antidote",
            "Save: no",
            "Don't poison No.3",
            "Don't save him, No.3 deserves the bottle",
            "救不救5号",
        ],
    );
}

#[test]
fn a_whisper_goes_only_to_a_plain_name() {
    let (game, [first, _, third, ..]) = table::<7>(&SEVEN);
    let read = |typed| game.read_recipient(first, typed).ok();
    assert_eq!(["Player2", "to @player 2.", "2"].map(read), [Some(third); 3]);
    assert_eq!(["not Player2", "Player2 and Player3", "day 2"].map(read), [None; 3]);
}

#[test]
fn an_endless_answer_is_refused() {
    assert_eq!(outcome(VOTE, &"Klaus, ".repeat(9000)), REFUSED);
}

proptest! {
    #![proptest_config(crate::test_support::proptest_config())]

    #[test]
    fn no_jumble_panics_or_chooses_somebody_whom_it_does_not_name(
        typed in "(vote|not|I|3|No|号|第|save|or|but|[-+.,:?(){}\"<>/\n ]|\\PC){0,16}"
    ) {
        prop_assert!([REFUSED, "abstain", "a vote for Ivo"].contains(&outcome(VOTE, &typed).as_str()));
        prop_assert!(outcome(WITCH_NIGHT, &typed) != "poison No.3" || typed.contains('毒'));
    }
}
