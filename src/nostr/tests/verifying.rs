//! Honest games verify, and each lie fails at its step.

use super::*;
use crate::game::Viewer;
use crate::nostr::wire::{Finding, SKEW, SPEECH};

fn game() -> (ScriptedGame, [Keys; 7]) {
    ScriptedGame::finished(keys(1), false, "I saw a wolf.")
}

#[track_caller]
fn assert_fails(scripted: &ScriptedGame, events: &[Event], step: u8, why: &str) {
    let verdict = verify(&scripted.game, events).err().expect("it verified").to_string();
    assert!(verdict.starts_with(&format!("failed at step {step}")), "{verdict}");
    assert!(verdict.contains(why), "{verdict}");
}

fn dm_keys(scripted: &ScriptedGame) -> Keys {
    Keys::parse(scripted.notice("reveal")["dm_secret"].as_str().unwrap()).unwrap()
}

#[test]
fn an_honest_game_verifies_whatever_others_add_and_in_any_order() {
    let (scripted, [wolf, _, seer, ..]) = game();
    let mut events = scripted.events();
    let (stranger, end) =
        (keys(50), scripted.notice("end").to_string().replace("village", "wolves"));
    let late_role = Secret::Role { role: WireRole::Wolf, wolves: [seer.public_key()].into() };
    events.extend([
        scripted.game.sign(&stranger, NOTICE, &[], &end, START),
        scripted.game.sign(&stranger, SPEECH, &[["phase", "day-1"]], "Intruder!", START),
        scripted.game.sign(&wolf, SPEECH, &[["phase", "day-2"]], "Ghost!", START),
        scripted.game.encrypt_dm(&dm_keys(&scripted), seer.public_key(), late_role, START).unwrap(),
    ]);
    events.extend(scripted.events());
    events.reverse();
    let verified = verify(&scripted.game, &events).unwrap();
    let lines = verified.game.view(Viewer::Spectator).lines;
    assert_eq!(Vec::from_iter(lines.iter().filter_map(|it| it.players_words())), ["I saw a wolf."]);
    assert_eq!(verified.warnings, [""; 0]);
}

#[test]
fn a_transcript_takes_twenty_speeches_a_seat_a_day_of_five_hundred_characters() {
    let (scripted, [_, _, _, doctor, ..]) = game();
    let speech =
        |n| scripted.game.sign(&doctor, SPEECH, &[["phase", "day-2"]], &"x".repeat(n), START);
    let events = [scripted.events(), (600..630).map(speech).collect()].concat();
    let game = verify(&scripted.game, &events).unwrap().game;
    let lines = game.view(Viewer::Spectator).lines;
    let lengths = lines.iter().filter(|it| it.day == 2).filter_map(|it| it.players_words());
    assert_eq!(Vec::from_iter(lengths.map(str::len)), [500; 20]);
}

#[test]
fn step_one_catches_a_second_story_a_changed_dm_key_and_disorder() {
    let (scripted, _) = game();
    let second = scripted.forged("end", |end| end["winner"] = json!("wolves"));
    assert_fails(&scripted, &[scripted.events(), second].concat(), 1, "two events with seq 10");
    let changed = scripted.forged("start", |start| start["dm_pubkey"] = json!(hex(&keys(50))));
    assert_fails(&scripted, &changed, 1, "dm_pubkey changes");
    let skipped = scripted.forged("result", |result| result["phase"] = json!("day-1"));
    assert_fails(&scripted, &skipped, 1, "out of order");
    assert_fails(
        &scripted,
        &scripted.forged("phase", |phase| phase["alive"] = json!(7)),
        1,
        "malformed",
    );
}

#[test]
fn step_two_catches_swapped_roles_a_stacked_deck_and_a_borrowed_signup() {
    let (scripted, [wolf, _, seer, ..]) = game();
    let swapped = scripted.forged("reveal", |reveal| {
        reveal["roles"][hex(&wolf)] = json!("seer");
        reveal["roles"][hex(&seer)] = json!("wolf");
    });
    assert_fails(&scripted, &swapped, 2, "commit");
    let stacked = scripted.forged("reveal", |reveal| reveal["roles"][hex(&seer)] = json!("wolf"));
    assert_fails(&scripted, &stacked, 2, "no legal deal");
    let extra = scripted.forged("reveal", |reveal| reveal["roles"][hex(&keys(50))] = json!("wolf"));
    assert_fails(&scripted, &extra, 2, "exactly the players");
    let borrowed = scripted
        .forged("start", |it| it["players"][0]["signup"] = it["players"][1]["signup"].clone());
    assert_fails(&scripted, &borrowed, 2, "did not sign up");
    let seated = scripted.forged("start", |it| it["players"][0]["pubkey"] = json!(hex(&keys(1))));
    assert_fails(&scripted, &seated, 2, "the host took a seat");
}

#[test]
fn step_three_catches_a_false_key() {
    let (scripted, [wolf, ..]) = game();
    let key =
        scripted.forged("reveal", |reveal| reveal["keys"][hex(&wolf)] = json!("ab".repeat(32)));
    assert_fails(&scripted, &key, 3, "conversation key is false");
    let secret = scripted.forged("reveal", |reveal| reveal["dm_secret"] = json!("ab".repeat(32)));
    assert_fails(&scripted, &secret, 3, "dm_secret");
}

#[test]
fn step_four_catches_a_false_seer_result_and_a_false_role() {
    let (scripted, [wolf, _, seer, ..]) = game();
    let vision = Secret::SeerResult { n: 1, target: wolf.public_key(), result: Finding::NotWolf };
    let role = Secret::Role { role: WireRole::Doctor, wolves: [].into() };
    for (notice, lie, why) in [("result", vision, "night-1 is false"), ("start", role, "role DM")] {
        let lie =
            scripted.game.encrypt_dm(&dm_keys(&scripted), seer.public_key(), lie, START).unwrap();
        let mut events =
            scripted.forged(notice, |notice| notice["dms"][hex(&seer)] = json!(lie.id));
        events.push(lie);
        assert_fails(&scripted, &events, 4, why);
    }
}

#[test]
fn step_five_catches_votes_that_should_not_count_and_a_day_cut_short() {
    let (scripted, [wolf, _, seer, _, dead, ..]) = game();
    for (voter, at, why) in [
        (&dead, START, "is not valid"),
        (&seer, START + PHASE + SKEW + 1, "past the deadline"),
        (&seer, START + PHASE + SKEW, "one of two"),
    ] {
        let vote = scripted.ballot(voter, "day-1", &hex(&wolf), at);
        let list =
            |result: &mut Value| result["votes"].as_array_mut().unwrap().push(json!(vote.id));
        assert_fails(
            &scripted,
            &[scripted.forged_at(5, list), vec![vote.clone()]].concat(),
            5,
            why,
        );
    }
    let cut = scripted.forged_at(5, |result| _ = result["votes"].as_array_mut().unwrap().pop());
    assert_fails(&scripted, &cut, 5, "day-1 was closed early");
}

#[test]
fn step_six_catches_a_false_death_strike_survivor_or_winner() {
    let (scripted, [_, _, seer, ..]) = game();
    let death = scripted.forged("result", |result| result["deaths"] = json!([died(&seer, "kill")]));
    assert_fails(&scripted, &death, 6, "the deaths of night-1 are false");
    let strike = scripted.forged_at(5, |result| result["strikes"] = json!([hex(&seer)]));
    assert_fails(&scripted, &strike, 6, "the strikes of day-1 are false");
    let alive = scripted.forged_at(4, |phase| _ = phase["alive"].as_array_mut().unwrap().pop());
    assert_fails(&scripted, &alive, 6, "the living in day-1");
    assert_fails(
        &scripted,
        &scripted.forged("end", |end| end["winner"] = json!("wolves")),
        6,
        "winner",
    );
}

#[test]
fn no_missing_event_makes_an_honest_game_fail_and_each_that_is_named_makes_it_incomplete() {
    let (scripted, _) = game();
    let (events, notices) =
        (scripted.events(), json!(Vec::from_iter(scripted.notices())).to_string());
    for gone in &events {
        let rest = Vec::from_iter(events.iter().filter(|event| event.id != gone.id).cloned());
        let is_needed = gone.kind == NOTICE || notices.contains(&gone.id.to_hex());
        match verify(&scripted.game, &rest) {
            Ok(_) => assert!(!is_needed, "{gone:?}"),
            Err(error) => {
                assert!(is_needed && matches!(error, VerifyError::Incomplete(_)), "{error}")
            }
        }
    }
}

#[test]
fn a_game_without_ext_is_unsupported_and_a_cancelled_one_incomplete() {
    let (scripted, _) = game();
    let plain = scripted.notices().map(|mut notice| {
        notice.as_object_mut().unwrap().remove("ext");
        scripted.game.sign(&keys(1), NOTICE, &[], &notice.to_string(), START)
    });
    assert_eq!(
        verify(&scripted.game, &Vec::from_iter(plain)).err(),
        Some(VerifyError::Unsupported)
    );
    let mut empty = ScriptedGame::open(keys(1), SETTINGS);
    empty.run_out_the_clock();
    let verdict = empty.verify().err().unwrap().to_string();
    assert_eq!(verdict, "incomplete: the host cancelled the game (0 of 5 players came)");
}

#[test]
fn a_valid_action_that_the_host_did_not_list_is_only_a_warning() {
    let (mut scripted, [wolf, _, seer, ..]) = ScriptedGame::seven();
    let unheard =
        scripted.dm(&seer, json!({"phase": "night-1", "action": "see", "target": hex(&wolf)}));
    scripted.sent.push(unheard.clone());
    while scripted.host.winner().is_none() {
        scripted.run_out_the_clock();
    }
    let warnings = scripted.verify().unwrap().warnings;
    assert!(matches!(&warnings[..], [one] if one.ends_with(&unheard.id.to_hex())), "{warnings:?}");
}

#[test]
fn forged_and_oversized_events_are_not_sound() {
    let (scripted, [wolf, ..]) = game();
    assert!(scripted.events().iter().all(wire::is_sound));
    let speech = |length| scripted.game.sign(&wolf, SPEECH, &[], &"x".repeat(length), START);
    let (mut reworded, mut resigned) = (speech(1), speech(2));
    (reworded.content, resigned.sig) = ("y".to_owned(), speech(3).sig);
    assert_eq!([reworded, resigned, speech(8200)].map(|event| wire::is_sound(&event)), [false; 3]);
}

proptest::proptest! {
    #![proptest_config(proptest::test_runner::Config { cases: 48, ..crate::test_support::proptest_config() })]
    #[test]
    fn no_value_in_a_hosts_notice_makes_the_verifier_or_a_player_panic(
        seq in 0..12_usize, field in 0..12_usize, value in 0..8_usize,
    ) {
        let (scripted, players) = game();
        let key = hex(&players[0]);
        let values = [
            json!(null), json!(u64::MAX), json!(0), json!([]), json!({}), json!("day-10"),
            json!(vec![&key; 12]), json!(vec![died(&players[2], "vote"); 3]),
        ];
        let events = scripted.forged_at(seq, |notice| {
            let fields = notice.as_object_mut().unwrap();
            let field = field % fields.len();
            *fields.values_mut().nth(field).unwrap() = values[value].clone();
        });
        let _ = verify(&scripted.game, &events);
        super::playing::think_through(&scripted, &players[2], &events);
    }
}

#[test]
fn a_game_without_a_version_is_version_1_and_an_unknown_version_is_unsupported() {
    let (scripted, _) = game();
    let unversioned = scripted
        .forged("open", |open| _ = open.as_object_mut().unwrap().remove("rules_version").unwrap());
    assert_eq!(verify(&scripted.game, &unversioned).unwrap().game.rules().version, 1);

    let newer = scripted.forged("open", |open| open["rules_version"] = json!(99));
    let verdict = verify(&scripted.game, &newer).err().unwrap().to_string();
    assert!(verdict.starts_with("unsupported") && verdict.contains("version 99"), "{verdict}");
}
