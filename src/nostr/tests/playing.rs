//! What a player makes of the events that reach it.

use super::*;
use crate::game::{Bookmark, Event as GameEvent, Viewer};
use crate::house::{Bot, PERSONAS, Record};
use crate::nostr::player::Knowledge;
use rand::seq::SliceRandom;

/// Feeds the events twice, since a player asks again for what came before the roster.
fn knowledge(scripted: &ScriptedGame, player: &Keys, events: &[Event]) -> Knowledge {
    let mut known = Knowledge::new(scripted.game.clone(), player.clone());
    events.iter().chain(events).for_each(|event| known.learn(event));
    known
}

/// Lets a reasoner decide after each of the host's events.
pub fn think_through(scripted: &ScriptedGame, player: &Keys, events: &[Event]) {
    let mut known = Knowledge::new(scripted.game.clone(), player.clone());
    for event in events {
        known.learn(event);
        if let Some(turn) = known.turn() {
            let sight = turn.game.sight(turn.seat);
            Bot::new(Some(&PERSONAS[0]), 1).decide(&mut Record::of_table(sight), sight);
        }
    }
}

/// Day 2, before anyone has voted.
fn second_day() -> (ScriptedGame, [Keys; 7]) {
    let (mut scripted, players) = ScriptedGame::seven();
    let [wolf, mate, seer, doctor, first, ..] = &players;
    scripted.night(&players, first, wolf, doctor);
    scripted.say(seer, "I saw a wolf.");
    players.iter().for_each(|voter| _ = scripted.vote(voter, Some(wolf).filter(|_| voter != wolf)));
    scripted.night(&players, doctor, mate, doctor);
    (scripted, players)
}

fn builder(known: &Knowledge) -> Vec<String> {
    let turn = known.turn().unwrap();
    turn.game.view(Viewer::Seat(turn.seat)).lines.iter().map(ToString::to_string).collect()
}

#[test]
fn a_player_reads_the_same_game_as_the_engine_would_show_it_in_whatever_order_events_come() {
    let (mut scripted, players) = second_day();
    let mut events = scripted.events();
    let [_, mate, seer, doctor, _, second, third] = &players;
    scripted.vote(mate, None);
    scripted.vote_all(&[seer, doctor, second, third], Some(mate));
    let whole = scripted.verify().unwrap().game;
    for (seed, player) in (0..).zip([seer, doctor, third]) {
        events.shuffle(&mut crate::game::tests::rng(seed));
        let known = knowledge(&scripted, player, &events);
        let (told, view) = (builder(&known), whole.view(Viewer::Seat(known.seat().unwrap())));
        assert_eq!(told.last().unwrap(), "The floor is open.");
        assert_eq!(told, Vec::from_iter(view.lines[..told.len()].iter().map(ToString::to_string)));
    }
}

#[test]
fn a_player_trusts_only_dms_that_the_dm_key_signed_and_the_host_named() {
    let (scripted, [_, _, seer, ..]) = second_day();
    let dm_keys = Keys::parse(json!(scripted.host.saved)["dm_secret"].as_str().unwrap()).unwrap();
    let lies = [keys(50), dm_keys].map(|signer| {
        let lie = Secret::Role { role: WireRole::Wolf, wolves: [].into() };
        scripted.game.encrypt_dm(&signer, seer.public_key(), lie, START).unwrap()
    });
    let public = scripted.events().into_iter().filter(|event| event.kind != wire::DM);
    assert!(knowledge(&scripted, &seer, &Vec::from_iter(public.chain(lies))).turn().is_none());
}

#[test]
fn a_seer_waits_for_its_result_and_nobody_acts_twice_or_when_dead() {
    let (mut scripted, [wolf, _, seer, doctor, ..]) = second_day();
    let dawn_secrets = scripted.notice("result")["dms"][hex(&seer)].clone();
    let early = Vec::from_iter(
        scripted.events().into_iter().filter(|event| json!(event.id) != dawn_secrets),
    );
    assert!(!knowledge(&scripted, &seer, &early).turn().unwrap().is_informed);
    assert!(knowledge(&scripted, &seer, &scripted.events()).turn().unwrap().is_informed);
    scripted.vote(&doctor, None);
    assert!(
        [doctor, wolf]
            .iter()
            .all(|it| knowledge(&scripted, it, &scripted.events()).turn().is_none())
    );
}

#[test]
fn a_host_without_ext_is_followed_by_the_described_fields_alone() {
    let (scripted, [_, _, seer, ..]) = second_day();
    let bare = |list: &Value| {
        Value::from_iter(list.as_array().unwrap().iter().map(|it| it["pubkey"].clone()))
    };
    let plain = scripted.events().into_iter().map(|event| {
        let Ok(notice) = serde_json::from_str::<Value>(&event.content) else { return event };
        let mut plain = json!({"ruleset": "ww-2", "game": notice["game"], "type": notice["type"]});
        match notice["type"].as_str().unwrap() {
            "open" => plain["dm_pubkey"] = notice["dm_pubkey"].clone(),
            "start" => plain["players"] = bare(&notice["players"]),
            "result" => plain["deaths"] = bare(&notice["deaths"]),
            _ => {}
        }
        let tags = Vec::from_iter(wire::tag(&event, "phase").map(|phase| ["phase", phase]));
        scripted.game.sign(&keys(1), NOTICE, &tags, &plain.to_string(), START)
    });
    let known = knowledge(&scripted, &seer, &Vec::from_iter(plain));
    assert_eq!(builder(&known), builder(&knowledge(&scripted, &seer, &scripted.events())));
}

#[test]
fn a_flood_of_speech_is_cut_at_the_days_allowance() {
    let (mut scripted, [_, mate, seer, ..]) = second_day();
    (0..50).for_each(|number| scripted.say(&mate, &format!("Noise {number}.")));
    scripted.say(&keys(50), "Let me in.");
    let turn = knowledge(&scripted, &seer, &scripted.events()).turn().unwrap();
    let log = turn.game.sight(turn.seat).since(&mut Bookmark::default());
    let speeches = log.filter(|event| matches!(event, GameEvent::Spoke { .. }));
    assert_eq!((turn.speeches_today, speeches.count()), (20, 21));
}
