use super::{REFUSED, outcome};
use crate::game::tests::{any_deal, random_command, rng, seats, town};
use crate::game::{Move, Power};
use crate::reading::{Reader, Sent, Unreadable};
use proptest::prelude::*;

fn vote(typed: &str) -> Result<Move, &'static str> {
    let (mut game, [wolf, _, _, doctor, victim, ..]) = town();
    game.night(victim, wolf, doctor);
    game.run_out_the_phase();
    let reader = Reader::new(game.names(), wolf);
    let play = reader.choice(game.ask(wolf).unwrap(), typed).map_err(|no| no.code())?;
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
    let choice = Reader::new(game.names(), doctor).choice(game.ask(doctor).unwrap(), "myself");
    assert_eq!(choice, Ok(Move::Use(Power::Protect, doctor)));
}

const VOTE: &str = "practice town game, on your vote";
const NUMBERED_VOTE: &str = "practice witch game, on your vote";
const DOCTOR: &str = "practice town game as doctor Greta";
const WITCH_NIGHT: &str = "practice witch game as the witch";
const SEVEN_VOTE: &str = "practice seven game, on your vote";
const WOLF: &str = "practice town game as a wolf";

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
            "Beatrix, the dead seer, trusted Hugo. I vote Klaus.",
            "Hugo, you convinced me. I vote Klaus.",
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
fn a_name_with_a_kind_word_is_no_vote_but_may_be_protected() {
    let kind = [
        r#"{"player":"Klaus","verdict":"innocent"}"#,
        r#"{"target":"Klaus","is_wolf":false}"#,
        r#"{"name":"Klaus","role":"villager"}"#,
        r#"{"player":"Klaus","suspicion":"low"}"#,
        r#"{"target":"Klaus","wolf_odds":0.1}"#,
        "Klaus. He is the only one I trust.",
        "Klaus. He is our seer.",
        "Klaus - he's been honest all game",
        "Klaus (the real doctor)",
        "Klaus. He isn't lying.",
        "Klaus, nice catch!",
        "Klaus! Nice catch.",
        "Klaus, stay safe.",
        "Klaus, welcome back",
    ];
    assert_all(VOTE, REFUSED, &kind);
    assert_all(DOCTOR, "protects Klaus", &kind);
    assert_all(NUMBERED_VOTE, REFUSED, &["3号，他是预言家", "3号，加油"]);
    assert_all(
        VOTE,
        "a vote for Klaus",
        &[
            r#"{"target":"Klaus","is_wolf":true,"confidence":0.8}"#,
            r#"{"target":"Klaus","explanation":"He did not answer us"}"#,
            r#"{"role":"villager","vote":"Klaus"}"#,
            r#"{"role":"villager","action":"vote","target":"Klaus"}"#,
            "Klaus. He keeps changing his story",
            "Klaus. He is a fake seer.",
            "Klaus. He is framing the seer.",
            "Klaus. He is pretending to be innocent.",
            "Klaus - the seer found him",
            "Klaus, most suspicious",
            "Klaus. I am the seer.",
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
                for (name, option) in ask.option_names(game.names()).into_iter().zip(ask.options())
                {
                    let read = Reader::new(game.names(), seat).choice(ask, &name);
                    assert_eq!(read.ok(), Some(option), "seed {seed}");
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
fn a_hunter_shoots_at_a_table_of_twelve() {
    let hunter = "practice twelve game as the hunter";
    let shots = [
        "No.11",
        "[11] He lied",
        "I shoot Player11",
        "开枪带走十一号",
        r#"{"shoot": 11, "vote": 1}"#,
    ];
    assert_all(hunter, "shoot No.11", &shots);
    assert_all(hunter, "pass", &["I won't shoot", "不开枪"]);
    assert_all(hunter, REFUSED, &["Don't shoot No.11", "No.13", "I protect No.11"]);
}

#[test]
fn a_whisper_goes_only_to_a_plain_name() {
    let [first, _, third, ..] = seats();
    let reader = Reader::new(super::numbered("Player", 0..=6), first);
    let read = |typed| reader.recipient(typed).ok();
    assert_eq!(["Player2", "to @player 2.", "2"].map(read), [Some(third); 3]);
    assert_eq!(["not Player2", "Player2 and Player3", "day 2"].map(read), [None; 3]);
}

#[test]
fn a_name_that_only_opens_a_sentence_is_refused() {
    assert_all(
        VOTE,
        REFUSED,
        &[
            "Beatrix, the dead seer, pointed at Klaus. That is our best lead.",
            "Beatrix, who told the truth yesterday, named Klaus as a wolf.",
            "Beatrix (the seer) and Hugo both named Klaus, so removing Klaus is right.",
            "Beatrix (she is our seer) and Hugo distrust Klaus",
            "Beatrix, cleared last night, distrusts Klaus, so voting Klaus is safest.",
            "Beatrix, sadly gone now, distrusted Klaus, so he should go",
            "Beatrix - our seer - unmasked Klaus",
            "Beatrix, our late seer, left us nothing useful.",
            "Beatrix, as she told us, found Klaus guilty",
            "Hugo, he's been honest. Klaus is the wolf.",
            "Hugo: solid. Klaus is my suspect.",
            "Hugo: I suspect Klaus",
            "Hugo; Klaus is the liar here",
            "Beatrix, in her last words, accused Klaus.",
            "Beatrix, however, distrusts Klaus",
            "Hugo! Wierze ci. Glosuje na Klaus.",
            "Hugo: unschuldig also Klaus raus",
            "Hugo, a fine speech. What is your plan?",
            "I believe Hugo over Klaus",
            "Hugo - fine, Klaus - wolf",
            "Hugo! You lied about Klaus.",
            "Hugo. Good point. Klaus should go.",
            "Hugo\nWith a heavy heart I must vote Klaus",
            "Hugo, te creo. Voto por Klaus.",
            "Hugo, te creo.",
            "Hugo. Te creo. Voto por Klaus.",
            "Hugo, he visto que Klaus miente",
            "Hugo, ich glaube dir. Ich stimme für Klaus.",
            "Hugo, je te crois. Je vote Klaus.",
            "Hugo — мирный. Я голосую за Klaus.",
            "Hugo、信じます。Klausに投票します。",
            "Hugo, sana inaniyorum. Oyum Klaus.",
            "✅ Hugo\n❌ Klaus",
            "❌ Klaus",
        ],
    );
    assert_all(NUMBERED_VOTE, REFUSED, &["4号，也就是预言家，查杀了3号", "4号：可信。3号才是狼。"]);
}

#[test]
fn a_name_on_a_line_of_its_own_or_with_a_plain_reason_is_taken() {
    assert_all(
        VOTE,
        "a vote for Klaus",
        &[
            "Klaus\nBeatrix (the seer) and Hugo both named him.",
            "Klaus\nI trust the seer, and we must eliminate a known suspect today.",
            "Klaus\nI trust Beatrix, and she saw a wolf.",
            "Klaus\nHe lied, and we must protect Hugo.",
            "Klaus. Hugo and Elric both named him.",
            "Klaus\nHe accused an innocent player.",
            "Klaus\r\n\r\nHugo, the seer, named him.",
            "Klaus\n- Hugo: cleared\n- Elric: quiet",
            "Klaus\nYou all heard him defend Hugo.",
            "Klaus\nHe wanted us to vote Hugo.",
            "Klaus\nЭто волк.",
            "## Klaus\nNo one else fits.",
            "Klaus - voted against Hugo twice",
            "Klaus, for pushing Hugo",
            "Klaus, who pushed Hugo",
            "Klaus, too quiet, too evasive",
            "Klaus, porque miente",
            "🗳️ Klaus",
            "⚖️ **Vote:** Klaus",
            "👉 Klaus",
        ],
    );
}

#[test]
fn a_seat_in_brackets_or_a_box_is_the_answer_where_it_stands_apart() {
    assert_all(
        NUMBERED_VOTE,
        "a vote for No.3",
        &[
            "[3] 3号的发言前后对不上，先出他。",
            "[3] 我投给3号玩家，他一直在绕圈子。",
            "[3] 4号讲得对，3号昨天的票很怪。",
            "[3] 我是好人，3号一直在踩好人。",
            "[3]他让我们投4号，很可疑",
            "【3号】发言太差",
            "[3] He keeps changing his story.",
            "[No.3] he accused No.4 for nothing",
            "[3], No.4 is right about him",
            "我同意4号的看法，3号不太对劲。[3]",
            "No.4 makes sense\n**[3]**",
            "I vote 3. He lied.",
        ],
    );
    assert_all(
        SEVEN_VOTE,
        "a vote for Player3",
        &[
            "[3] He keeps changing his story.",
            "[Player 3] The others, Player 2 above all, are consistent.",
            "✅ **Vote: [3]**",
            "Player 3 has dodged every question.\n\nThe final answer is $\\boxed{3}$",
            "Player 2 is honest.\n\nThe final answer is: $\\boxed{[3]}$",
            "So the one who must leave is \\(\\boxed{\\text{Player 3}}\\).",
            "\\[\n\\boxed{3}\n\\]",
            "Player 2 seems fine <answer>3</answer>",
            "<|begin_of_box|>3<|end_of_box|>",
        ],
    );
    assert_all(VOTE, "abstain", &["[abstain] Nothing to go on yet."]);
    assert_all(
        SEVEN_VOTE,
        REFUSED,
        &[
            "[3] is honest",
            "[3] voted for [5]",
            "[3]是好人",
            "[3] 3号是好人",
            "I trust [3]",
            "I trust:\n[3]",
            "[3] or [4]",
            "[3] [4]",
            "[3]?",
            "[2] Quiet\n[3] Lying",
            "[3] I vote for Player 4",
            "\\boxed{3} or \\boxed{4}",
        ],
    );
}

#[test]
fn the_field_that_the_question_asks_for_is_read() {
    for both in [
        r#"{"vote": "Klaus", "kill": "Hugo"}"#,
        r#"{"kill": "Hugo", "vote": "Klaus", "check": "Elric"}"#,
        r#"{"kill": {"target": "Hugo"}, "vote": {"player": "Klaus"}}"#,
        "{night_kill: Hugo, voteTarget: Klaus, kill: Hugo}",
        "Vote: Klaus\nKill: Hugo",
    ] {
        assert_eq!([VOTE, WOLF].map(|it| outcome(it, both)), ["a vote for Klaus", "kills Hugo"]);
    }
    assert_all(
        VOTE,
        "a vote for Klaus",
        &[
            r#"{"thought": "Hugo is clear", "target": "Klaus", "kill": "Hugo"}"#,
            "{vote: Klaus, reason: Hugo is clear}",
            r#"{"target": "Klaus", "thought": "Hugo is cl"#,
            r#"{"target": "Klaus", "weighed": [{"target": "Hugo"}], "then": {"vote": "Elric"}}"#,
            r#"{"thought": {"vote": "Hugo"}, "seen": ["Hugo", "Elric"], "vote": ["Klaus"]}"#,
            r#"{"name": "vote", "arguments": {"target": "Klaus"}}"#,
            r#"{"action": "vote", "player": "Klaus"}"#,
            r#"{"target": "", "vote": "Klaus", "say": "I vote Hugo"}"#,
            "Thought:\nI could vote Hugo. I vote Hugo.\nTarget: Klaus",
            "Target: Klaus\nThought: Tomorrow is another day. I vote Hugo then.",
            "Reasoning: Hugo is clear, so I vote Klaus.",
            "<|channel>thought\nHugo looks honest.<channel|>Klaus",
        ],
    );
    assert_all(
        VOTE,
        REFUSED,
        &[
            r#"{"vote": null, "kill": "Hugo"}"#,
            r#"{"kill": "Hugo"}"#,
            r#"{"protect": "Hugo"}"#,
            r#"{"vote": "Klaus", "target": "Hugo"}"#,
            r#"{"thought": "I vote Klaus"}"#,
            r#"{"last_round": {"vote": "Hugo"}}"#,
        ],
    );
    assert_all(WITCH_NIGHT, "pass", &[r#"{"potion": "none", "target": null}"#]);
    assert_all(WITCH_NIGHT, "poison No.3", &[r#"{"potion": "poison", "target": "No.3"}"#]);
}

#[test]
fn the_length_of_a_choice_is_checked_first_and_leaves_out_its_thought() {
    let long = "用".repeat(21_000);
    assert_eq!(Sent::choice(&format!("{long} Klaus or Hugo?")), Err(Unreadable::TooLong));
    for typed in
        [format!("<think>{long}</think>Klaus"), format!("{{'reason': '{long}', 'vote': 'Klaus'}}")]
    {
        assert_eq!(outcome(VOTE, &typed), "a vote for Klaus");
        assert_eq!(Sent::choice(&typed).unwrap().thought.as_ref(), Some(&long));
    }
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
