//! The rules as a host applies them.

use super::*;
use crate::nostr::wire::{DM, Finding, SIGNUP, SKEW};

#[test]
fn signups_are_seated_in_order_of_arrival_one_for_each_key_until_the_table_is_full() {
    let mut scripted = ScriptedGame::open(keys(1), GameSettings { max: 5, ..SETTINGS });
    let other_game = GameRef { id: "other".parse().unwrap(), ..scripted.game.clone() };
    assert!(!scripted.send(signup(&other_game, &keys(9), None, START)));
    assert!(!scripted.join(&keys(1), None), "the host takes no seat");
    assert!(scripted.join(&keys(9), None) && !scripted.join(&keys(9), Some("Twin")));
    let joined = [5, 8, 6, 7, 4].map(|secret| scripted.join(&keys(secret), None));
    assert_eq!(joined, [true, true, true, true, false]);
    let players = scripted.notice("start")["players"].as_array().unwrap().clone();
    let seated = Vec::from_iter(players.iter().map(|player| player["pubkey"].clone()));
    assert_eq!(seated, [9, 5, 8, 6, 7].map(|secret| hex(&keys(secret))));
    assert_eq!(scripted.phase(), "night-1");
}

#[test]
fn at_the_deadline_enough_players_start_and_too_few_cancel() {
    for (came, last) in [(4, "cancel"), (5, "phase")] {
        let mut scripted = ScriptedGame::open(keys(1), SETTINGS);
        (0..came).for_each(|seat| assert!(scripted.join(&keys(100 + seat), None)));
        scripted.advance();
        assert_eq!(scripted.notices().count(), 1, "it is not yet time");
        scripted.run_out_the_clock();
        assert_eq!(scripted.notices().last().unwrap()["type"], last);
        assert!(!scripted.join(&keys(99), None));
    }
}

#[test]
fn names_become_single_words_that_mean_nothing_else() {
    let mut scripted = ScriptedGame::open(keys(1), SETTINGS);
    let requested_names =
        ["Ada Lovelace", "adalovelace", "<b>\u{202e}x</b>", "Wolf", "abstain", "狼", "Agnes"];
    (100..)
        .zip(requested_names)
        .for_each(|(secret, requested)| assert!(scripted.join(&keys(secret), Some(requested))));
    let players = scripted.notice("start")["players"].as_array().unwrap().clone();
    assert_eq!(
        Vec::from_iter(players.iter().map(|player| player["name"].clone())),
        ["AdaLovelace", "Alaric", "bxb", "Anselm", "Beatrix", "Bruno", "Agnes"]
    );
}

#[test]
fn each_table_size_gets_its_deal_and_only_wolves_learn_the_pack() {
    for (seats, pack) in [(5, 1), (6, 1), (7, 2), (8, 2), (9, 2)] {
        let mut scripted = ScriptedGame::open(keys(1), GameSettings { max: seats, ..SETTINGS });
        let players = Vec::from_iter((100..100 + seats).map(keys));
        players.iter().for_each(|player| assert!(scripted.join(player, None)));
        let with = |wire_role| {
            Vec::from_iter(players.iter().filter(|player| scripted.role(player) == wire_role))
        };
        assert_eq!(
            [WireRole::Wolf, WireRole::Seer, WireRole::Doctor].map(|it| with(it).len()),
            [pack, 1, 1]
        );
        for player in &players {
            let role = scripted.role(player);
            let wolves = with(WireRole::Wolf).into_iter().filter(|_| role == WireRole::Wolf);
            let wolves = wolves.map(Keys::public_key).collect();
            assert_eq!(scripted.secrets(player), [Secret::Role { role, wolves }]);
        }
    }
}

#[test]
fn every_dm_is_as_long_as_the_next_and_dawn_brings_one_to_each_who_saw_nightfall() {
    let (scripted, [wolf, _, seer, _, first, second, _]) =
        ScriptedGame::finished(keys(1), false, "Hello.");
    let dms = Vec::from_iter(scripted.events().into_iter().filter(|event| event.kind == DM));
    assert!(dms.iter().all(|dm| dm.content.len() == dms[0].content.len()));
    let seen = Secret::SeerResult { n: 1, target: wolf.public_key(), result: Finding::Wolf };
    assert_eq!(scripted.secrets(&seer)[1], seen);
    assert_eq!(scripted.secrets(&first)[1..], [Secret::Noop { n: 1 }]);
    assert_eq!(scripted.secrets(&second)[1..], [Secret::Noop { n: 1 }, Secret::Noop { n: 2 }]);
    let recipients = scripted.host.saved.signed.iter().filter_map(wire::recipient).skip(7).take(7);
    assert!(recipients.eq((100..107).map(|secret| keys(secret).public_key())), "in seat order");
}

#[test]
fn every_game_has_its_own_dm_key_and_notices_count_from_zero() {
    let ((scripted, _), (other, _)) =
        (ScriptedGame::finished(keys(1), false, "Hello."), ScriptedGame::seven());
    assert_ne!(scripted.notice("open")["dm_pubkey"], other.notice("open")["dm_pubkey"]);
    assert!(scripted.notices().enumerate().all(|(seq, it)| it["seq"] == seq && it["ext"] == 1));
    let kinds =
        Vec::from_iter(scripted.notices().map(|it| it["type"].as_str().unwrap().to_owned()));
    assert_eq!(kinds.join(" "), format!("open start {}end reveal", "phase result ".repeat(4)));
    assert_eq!(scripted.notice("end")["winner"], "village");
}

#[test]
fn invalid_night_actions_are_ignored_and_the_first_valid_one_is_final() {
    let (mut scripted, players) = ScriptedGame::seven();
    let [wolf, mate, seer, doctor, first, second, _] = &players;
    let stranger = &keys(50);
    let invalid = [
        scripted.act(wolf, "kill", mate),
        scripted.act(wolf, "kill", stranger),
        scripted.act(wolf, "see", first),
        scripted.rest(wolf),
        scripted.act(seer, "see", seer),
        scripted.act(first, "kill", second),
        scripted.act(stranger, "kill", second),
        scripted.vote(wolf, Some(first)),
        scripted.send(
            scripted.dm(wolf, json!({"phase": "night-2", "action": "kill", "target": hex(first)})),
        ),
        scripted.send(scripted.dm(wolf, json!({"phase": 7}))),
    ];
    assert_eq!(invalid, [false; 10]);
    assert!(scripted.act(mate, "kill", first) && scripted.act(wolf, "kill", second));
    scripted.night(&players, seer, wolf, doctor);
    assert_eq!(
        scripted.notice("result")["deaths"],
        json!([died(second, "kill")]),
        "the earlier wolf"
    );
}

#[test]
fn a_protected_victim_survives_and_a_night_waits_for_villagers_without_striking_them() {
    let (mut scripted, [wolf, mate, seer, doctor, ..]) = ScriptedGame::seven();
    scripted.act(&wolf, "kill", &doctor);
    scripted.act(&mate, "kill", &doctor);
    scripted.act(&seer, "see", &doctor);
    assert!(scripted.act(&doctor, "protect", &doctor));
    assert_eq!(scripted.phase(), "night-1", "closing now would show who has no role");
    scripted.run_out_the_clock();
    assert_eq!(scripted.notice("result")["deaths"], json!([]));
    scripted.run_out_the_clock();
    assert_eq!(scripted.notice("result")["deaths"], json!([]), "one strike each, from the day");
}

#[test]
fn invalid_votes_are_ignored_a_tie_removes_nobody_and_abstaining_is_no_strike() {
    let (mut scripted, players) = ScriptedGame::seven();
    let [wolf, mate, seer, doctor, dead, second, third] = &players;
    scripted.night(&players, dead, wolf, doctor);
    let expiring = [["phase", "day-1"], ["p", "abstain"], ["expiration", "1800000000"]];
    let invalid = [
        scripted.vote(dead, Some(wolf)),
        scripted.vote(seer, Some(dead)),
        scripted.vote(seer, Some(&keys(50))),
        scripted.send(scripted.ballot(seer, "day-2", &hex(wolf), START)),
        scripted.send(scripted.ballot(seer, "day-1", "nonsense", START)),
        scripted.send(scripted.ballot(seer, "day-1", "abstain", START + PHASE + SKEW + 1)),
        scripted.send(scripted.game.sign(seer, VOTE, &expiring, "", START)),
        scripted.send(scripted.game.sign(seer, SIGNUP, &[], "", START)),
    ];
    assert_eq!(invalid, [false; 8]);
    assert!(scripted.vote(seer, Some(wolf)) && !scripted.vote(seer, Some(mate)));
    scripted.vote(wolf, Some(seer));
    scripted.vote_all(&[mate, doctor, second, third], None);
    let result = scripted.notice("result");
    assert_eq!((&result["deaths"], &result["strikes"]), (&json!([]), &json!([])));
    assert_eq!((result["votes"].as_array().unwrap().len(), &*scripted.phase()), (6, "night-2"));
}

#[test]
fn a_night_strike_is_secret_until_the_reveal_and_the_second_strike_removes() {
    let (mut scripted, [wolf, mate, seer, doctor, villagers @ ..]) = ScriptedGame::seven();
    scripted.act(&seer, "see", &wolf);
    scripted.act(&doctor, "protect", &seer);
    scripted.run_out_the_clock();
    assert_eq!(scripted.notice("result").get("strikes"), None);
    villagers.iter().chain([&seer, &doctor]).for_each(|voter| assert!(scripted.vote(voter, None)));
    scripted.run_out_the_clock();
    let (result, pack) = (scripted.notice("result"), json!([hex(&wolf), hex(&mate)]));
    assert_eq!(result["deaths"], json!([died(&wolf, "strikes"), died(&mate, "strikes")]));
    assert_eq!(
        [&result["strikes"], &scripted.notice("reveal")["nights"][0]["strikes"]],
        [&pack; 2]
    );
    assert_eq!(scripted.notice("end")["winner"], "village");
    assert!(scripted.verify().is_ok());
}

#[test]
fn wolves_win_at_parity_and_day_ten_is_a_draw() {
    for (kills, winner, phases) in [(true, "wolves", 5), (false, "draw", 20)] {
        let (mut scripted, players) = ScriptedGame::seven();
        let mut victims = players[4..].iter().filter(|_| kills);
        while scripted.host.winner().is_none() {
            scripted.night(
                &players,
                victims.next().unwrap_or(&players[3]),
                &players[0],
                &players[3],
            );
            players.iter().for_each(|voter| _ = scripted.vote(voter, None));
        }
        assert_eq!(scripted.notice("end")["winner"], winner);
        assert_eq!(scripted.notices().filter(|notice| notice["type"] == "phase").count(), phases);
        assert!(scripted.verify().is_ok());
    }
}

#[test]
fn a_restart_keeps_the_deadline_and_counts_only_what_is_dated_before_it() {
    let (mut scripted, players) = ScriptedGame::seven();
    let [wolf, mate, seer, doctor, dead, second, _] = &players;
    scripted.night(&players, dead, wolf, doctor);
    assert!(scripted.vote(seer, Some(wolf)));
    let (signed, deadline) = (scripted.host.saved.signed.clone(), START + PHASE);
    scripted.now = deadline + 500;
    scripted.restart();
    assert_eq!(
        (&scripted.host.saved.signed, scripted.host.saved.deadline),
        (&signed, Some(deadline))
    );
    assert!(
        !scripted.send(scripted.ballot(seer, "day-1", &hex(mate), START)),
        "the stored vote stands"
    );
    assert!(scripted.send(scripted.ballot(doctor, "day-1", &hex(wolf), deadline - 1)));
    assert!(!scripted.send(scripted.ballot(second, "day-1", &hex(mate), deadline)));
    scripted.advance();
    assert_eq!(scripted.notice("result")["deaths"], json!([died(wolf, "vote")]));
    while scripted.host.winner().is_none() {
        scripted.restart();
        scripted.run_out_the_clock();
    }
    assert_eq!(scripted.verify().unwrap().warnings, [""; 0]);
    let saved = serde_json::from_value(json!(scripted.host.saved)).unwrap();
    assert_eq!(Host::resume(keys(2), saved).err(), Some("it belongs to another key"));
}

#[test]
fn a_saved_game_resumes_only_under_a_version_of_the_rules_that_is_known() {
    let (scripted, _) = ScriptedGame::seven();
    let resume =
        |saved: &Value| Host::resume(keys(1), serde_json::from_value(saved.clone()).unwrap());
    let mut saved = json!(scripted.host.saved);
    assert!(saved["terms"].is_object(), "files that exist already have this field");
    saved.as_object_mut().unwrap().remove("rules_version").unwrap();
    assert_eq!(resume(&saved).unwrap().period(), scripted.host.period());
    saved["rules_version"] = json!(99);
    assert!(resume(&saved).err().unwrap().contains("upgrade wolfmoot"));
}
