//! The rules as a host applies them.

use super::*;
use crate::nostr::wire::{DM, Finding, SIGNUP, SKEW};

#[test]
fn signups_are_seated_in_order_of_arrival_one_for_each_key_until_the_table_is_full() {
    let mut moot = Moot::open(keys(1), Terms { max: 5, ..TERMS });
    let other_game = GameRef { id: "other".parse().unwrap(), ..moot.game.clone() };
    assert!(!moot.send(signup(&other_game, &keys(9), None, START)));
    assert!(!moot.join(&keys(1), None), "the host takes no seat");
    assert!(moot.join(&keys(9), None) && !moot.join(&keys(9), Some("Twin")));
    let joined = [5, 8, 6, 7, 4].map(|secret| moot.join(&keys(secret), None));
    assert_eq!(joined, [true, true, true, true, false]);
    let players = moot.notice("start")["players"].as_array().unwrap().clone();
    let seated = Vec::from_iter(players.iter().map(|player| player["pubkey"].clone()));
    assert_eq!(seated, [9, 5, 8, 6, 7].map(|secret| hex(&keys(secret))));
    assert_eq!(moot.phase(), "night-1");
}

#[test]
fn at_the_deadline_enough_players_start_and_too_few_cancel() {
    for (came, last) in [(4, "cancel"), (5, "phase")] {
        let mut moot = Moot::open(keys(1), TERMS);
        (0..came).for_each(|seat| assert!(moot.join(&keys(100 + seat), None)));
        moot.advance();
        assert_eq!(moot.notices().count(), 1, "it is not yet time");
        moot.run_out_the_clock();
        assert_eq!(moot.notices().last().unwrap()["type"], last);
        assert!(!moot.join(&keys(99), None));
    }
}

#[test]
fn names_become_single_words_that_mean_nothing_else() {
    let mut moot = Moot::open(keys(1), TERMS);
    let wishes =
        ["Ada Lovelace", "adalovelace", "<b>\u{202e}x</b>", "Wolf", "abstain", "狼", "Agnes"];
    (100..).zip(wishes).for_each(|(secret, wish)| assert!(moot.join(&keys(secret), Some(wish))));
    let players = moot.notice("start")["players"].as_array().unwrap().clone();
    assert_eq!(
        Vec::from_iter(players.iter().map(|player| player["name"].clone())),
        ["AdaLovelace", "Alaric", "bxb", "Anselm", "Beatrix", "Bruno", "Agnes"]
    );
}

#[test]
fn each_table_size_gets_its_deal_and_only_wolves_learn_the_pack() {
    for (seats, pack) in [(5, 1), (6, 1), (7, 2), (8, 2), (9, 2)] {
        let mut moot = Moot::open(keys(1), Terms { max: seats, ..TERMS });
        let players = Vec::from_iter((100..100 + seats).map(keys));
        players.iter().for_each(|player| assert!(moot.join(player, None)));
        let with = |card| Vec::from_iter(players.iter().filter(|player| moot.role(player) == card));
        assert_eq!([Card::Wolf, Card::Seer, Card::Doctor].map(|it| with(it).len()), [pack, 1, 1]);
        for player in &players {
            let role = moot.role(player);
            let wolves = with(Card::Wolf).into_iter().filter(|_| role == Card::Wolf);
            let wolves = wolves.map(Keys::public_key).collect();
            assert_eq!(moot.secrets(player), [Secret::Role { role, wolves }]);
        }
    }
}

#[test]
fn every_dm_is_as_long_as_the_next_and_dawn_brings_one_to_each_who_saw_nightfall() {
    let (moot, [wolf, _, seer, _, first, second, _]) = Moot::finished(keys(1), false, "Hello.");
    let dms = Vec::from_iter(moot.events().into_iter().filter(|event| event.kind == DM));
    assert!(dms.iter().all(|dm| dm.content.len() == dms[0].content.len()));
    let seen = Secret::SeerResult { n: 1, target: wolf.public_key(), result: Finding::Wolf };
    assert_eq!(moot.secrets(&seer)[1], seen);
    assert_eq!(moot.secrets(&first)[1..], [Secret::Noop { n: 1 }]);
    assert_eq!(moot.secrets(&second)[1..], [Secret::Noop { n: 1 }, Secret::Noop { n: 2 }]);
    let recipients = moot.host.ledger.signed.iter().filter_map(wire::recipient).skip(7).take(7);
    assert!(recipients.eq((100..107).map(|secret| keys(secret).public_key())), "in seat order");
}

#[test]
fn every_game_has_its_own_dm_key_and_notices_count_from_zero() {
    let ((moot, _), (other, _)) = (Moot::finished(keys(1), false, "Hello."), Moot::seven());
    assert_ne!(moot.notice("open")["dm_pubkey"], other.notice("open")["dm_pubkey"]);
    assert!(moot.notices().enumerate().all(|(seq, it)| it["seq"] == seq && it["ext"] == 1));
    let kinds = Vec::from_iter(moot.notices().map(|it| it["type"].as_str().unwrap().to_owned()));
    assert_eq!(kinds.join(" "), format!("open start {}end reveal", "phase result ".repeat(4)));
    assert_eq!(moot.notice("end")["winner"], "village");
}

#[test]
fn invalid_night_actions_are_ignored_and_the_first_valid_one_is_final() {
    let (mut moot, players) = Moot::seven();
    let [wolf, mate, seer, doctor, first, second, _] = &players;
    let stranger = &keys(50);
    let invalid = [
        moot.act(wolf, "kill", mate),
        moot.act(wolf, "kill", stranger),
        moot.act(wolf, "see", first),
        moot.rest(wolf),
        moot.act(seer, "see", seer),
        moot.act(first, "kill", second),
        moot.act(stranger, "kill", second),
        moot.vote(wolf, Some(first)),
        moot.send(
            moot.dm(wolf, json!({"phase": "night-2", "action": "kill", "target": hex(first)})),
        ),
        moot.send(moot.dm(wolf, json!({"phase": 7}))),
    ];
    assert_eq!(invalid, [false; 10]);
    assert!(moot.act(mate, "kill", first) && moot.act(wolf, "kill", second));
    moot.night(&players, seer, wolf, doctor);
    assert_eq!(moot.notice("result")["deaths"], json!([died(second, "kill")]), "the earlier wolf");
}

#[test]
fn a_protected_victim_survives_and_a_night_waits_for_villagers_without_striking_them() {
    let (mut moot, [wolf, mate, seer, doctor, ..]) = Moot::seven();
    moot.act(&wolf, "kill", &doctor);
    moot.act(&mate, "kill", &doctor);
    moot.act(&seer, "see", &doctor);
    assert!(moot.act(&doctor, "protect", &doctor));
    assert_eq!(moot.phase(), "night-1", "closing now would show who has no role");
    moot.run_out_the_clock();
    assert_eq!(moot.notice("result")["deaths"], json!([]));
    moot.run_out_the_clock();
    assert_eq!(moot.notice("result")["deaths"], json!([]), "one strike each, from the day");
}

#[test]
fn invalid_votes_are_ignored_a_tie_removes_nobody_and_abstaining_is_no_strike() {
    let (mut moot, players) = Moot::seven();
    let [wolf, mate, seer, doctor, dead, second, third] = &players;
    moot.night(&players, dead, wolf, doctor);
    let expiring = [["phase", "day-1"], ["p", "abstain"], ["expiration", "1800000000"]];
    let invalid = [
        moot.vote(dead, Some(wolf)),
        moot.vote(seer, Some(dead)),
        moot.vote(seer, Some(&keys(50))),
        moot.send(moot.ballot(seer, "day-2", &hex(wolf), START)),
        moot.send(moot.ballot(seer, "day-1", "nonsense", START)),
        moot.send(moot.ballot(seer, "day-1", "abstain", START + PHASE + SKEW + 1)),
        moot.send(moot.game.sign(seer, VOTE, &expiring, "", START)),
        moot.send(moot.game.sign(seer, SIGNUP, &[], "", START)),
    ];
    assert_eq!(invalid, [false; 8]);
    assert!(moot.vote(seer, Some(wolf)) && !moot.vote(seer, Some(mate)));
    moot.vote(wolf, Some(seer));
    moot.vote_all(&[mate, doctor, second, third], None);
    let result = moot.notice("result");
    assert_eq!((&result["deaths"], &result["strikes"]), (&json!([]), &json!([])));
    assert_eq!((result["votes"].as_array().unwrap().len(), &*moot.phase()), (6, "night-2"));
}

#[test]
fn a_night_strike_is_secret_until_the_reveal_and_the_second_strike_removes() {
    let (mut moot, [wolf, mate, seer, doctor, villagers @ ..]) = Moot::seven();
    moot.act(&seer, "see", &wolf);
    moot.act(&doctor, "protect", &seer);
    moot.run_out_the_clock();
    assert_eq!(moot.notice("result").get("strikes"), None);
    villagers.iter().chain([&seer, &doctor]).for_each(|voter| assert!(moot.vote(voter, None)));
    moot.run_out_the_clock();
    let (result, pack) = (moot.notice("result"), json!([hex(&wolf), hex(&mate)]));
    assert_eq!(result["deaths"], json!([died(&wolf, "strikes"), died(&mate, "strikes")]));
    assert_eq!([&result["strikes"], &moot.notice("reveal")["nights"][0]["strikes"]], [&pack; 2]);
    assert_eq!(moot.notice("end")["winner"], "village");
    assert!(moot.verify().is_ok());
}

#[test]
fn wolves_win_at_parity_and_day_ten_is_a_draw() {
    for (kills, winner, phases) in [(true, "wolves", 5), (false, "draw", 20)] {
        let (mut moot, players) = Moot::seven();
        let mut prey = players[4..].iter().filter(|_| kills);
        while moot.host.winner().is_none() {
            moot.night(&players, prey.next().unwrap_or(&players[3]), &players[0], &players[3]);
            players.iter().for_each(|voter| _ = moot.vote(voter, None));
        }
        assert_eq!(moot.notice("end")["winner"], winner);
        assert_eq!(moot.notices().filter(|notice| notice["type"] == "phase").count(), phases);
        assert!(moot.verify().is_ok());
    }
}

#[test]
fn a_restart_keeps_the_deadline_and_counts_only_what_is_dated_before_it() {
    let (mut moot, players) = Moot::seven();
    let [wolf, mate, seer, doctor, dead, second, _] = &players;
    moot.night(&players, dead, wolf, doctor);
    assert!(moot.vote(seer, Some(wolf)));
    let (signed, deadline) = (moot.host.ledger.signed.clone(), START + PHASE);
    moot.now = deadline + 500;
    moot.restart();
    assert_eq!((&moot.host.ledger.signed, moot.host.ledger.deadline), (&signed, Some(deadline)));
    assert!(!moot.send(moot.ballot(seer, "day-1", &hex(mate), START)), "the stored vote stands");
    assert!(moot.send(moot.ballot(doctor, "day-1", &hex(wolf), deadline - 1)));
    assert!(!moot.send(moot.ballot(second, "day-1", &hex(mate), deadline)));
    moot.advance();
    assert_eq!(moot.notice("result")["deaths"], json!([died(wolf, "vote")]));
    while moot.host.winner().is_none() {
        moot.restart();
        moot.run_out_the_clock();
    }
    assert_eq!(moot.verify().unwrap().warnings, [""; 0]);
    let ledger = serde_json::from_value(json!(moot.host.ledger)).unwrap();
    assert_eq!(Host::resume(keys(2), ledger).err(), Some("it belongs to another key"));
}
