use super::lines::ExportedLine;
use super::*;
use crate::game::tests::{random_command, random_deal, rng, town};
use crate::game::{self, Command, Event, Game, Role, Rules, TOWN, Viewer, Winner};
use rand::RngExt;
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

const SALT: &str = "00112233445566778899aabbccddeeff00112233445566778899aabbccddeeff";

/// A random game, with some thoughts, that is aborted if it lasts more than `moves`.
fn played(seed: u64, moves: usize) -> Game {
    played_under(&TOWN, seed, moves)
}

fn played_under(rules: &'static Rules, seed: u64, moves: usize) -> Game {
    let rng = &mut rng(seed);
    let mut game = random_deal(rules, rng);
    for _ in 0..moves {
        let Some(mut command) = random_command(&game, rng) else { return game };
        if let Command::Play { thought, .. } = &mut command {
            *thought = rng.random_bool(0.2).then(|| "Hm.".into());
        }
        game.run(command, rng);
    }
    if game.winner().is_none() {
        game.run(Command::Abort, rng);
    }
    game
}

fn exported(game: &Game) -> Value {
    let view = game.view(Viewer::Spectator);
    let players = view.players.iter().map(|player| {
        json!({"name": player.name, "role": player.role.map(Role::word), "alive": player.is_alive()})
    });
    let lines = view.lines.iter().enumerate().map(|(i, line)| ExportedLine::of(i, line, 0));
    json!({
        "rules": "town", "rules_version": view.rules.version,
        "winner": view.winner.map(Winner::word), "days": view.day,
        "commit": commit_to(game.log(), SALT), "salt": SALT,
        "players": Vec::from_iter(players), "events": Vec::from_iter(lines),
        "record": game.log().to_vec().to_form(),
    })
}

fn whole_game() -> Value {
    exported(&played(1, usize::MAX))
}

fn first(game: &Value, event: &str, wanted: impl Fn(&Value) -> bool) -> usize {
    let mut record = game["record"].as_array().unwrap().iter();
    record.position(|entry| entry.get(event).is_some_and(&wanted)).unwrap()
}

fn place(game: &Value) -> String {
    match check_published(game) {
        Err(PublishedError::Failed(flaw)) => flaw.place,
        verdict => panic!("{verdict:?}"),
    }
}

#[test]
fn the_commit_is_what_sha256sum_prints() {
    assert_eq!(
        commit_to(town().0.log(), SALT),
        "afa74d30a19fe4c352dda9c35b7ec7896e85008bcddd65d0391f83e2668c1a4d"
    );
}

#[test]
fn random_games_verify_whether_played_out_or_aborted() {
    for seed in 0..200 {
        for moves in [usize::MAX, seed as usize / 2] {
            let verdict = check_published(&exported(&played(seed, moves)));
            assert!(verdict.is_ok(), "seed {seed}, {moves} moves: {verdict:?}");
        }
    }
}

#[test]
fn swapped_roles_break_the_commit() {
    let mut game = whole_game();
    let [seer, villager] =
        ["seer", "villager"].map(|role| first(&game, "dealt", |dealt| dealt["role"] == role));
    game["record"][seer]["dealt"]["role"] = json!("villager");
    game["record"][villager]["dealt"]["role"] = json!("seer");
    assert_eq!(place(&game), "commit");
}

#[test]
fn a_deal_with_a_third_wolf_fails_even_if_it_was_committed() {
    let mut record = town().0.log().to_vec();
    let Event::Dealt { role, .. } = &mut record[5] else { panic!("not the deal") };
    *role = Role::Werewolf;
    let flaw = check(&TOWN, &record, &commit_to(&record, SALT), SALT).unwrap_err();
    assert_eq!(flaw.place, "record[5]");
}

#[test]
fn a_false_event_is_named() {
    let another_seat: fn(&Value) -> Value = |seat| json!((seat.as_u64().unwrap_or(0) + 1) % 8);
    let lies = [
        ("ballot_shown", "target", another_seat),
        ("saw", "is_wolf", |is_wolf| json!(is_wolf == false)),
        ("died", "seat", another_seat),
        ("ended", "winner", |winner| json!(if winner == "wolves" { "village" } else { "wolves" })),
        ("spoke", "seat", another_seat),
        ("pack_chose", "target", |_| json!(8)),
        ("chose", "target", |_| json!(8)),
        ("round_opened", "order", |order| json!(vec![&order[0]; order.as_array().unwrap().len()])),
    ];
    for seed in 0..20 {
        for (event, field, lie) in lies {
            let mut game = exported(&played(seed, usize::MAX));
            let at = first(&game, event, |_| true);
            let value = &mut game["record"][at][event][field];
            *value = lie(value);
            let before_thought = format!("record[{}]", at - 1);
            let is_after_thought = game["record"][at - 1].get("thought").is_some();
            let place = place(&game);
            assert!(
                place == format!("record[{at}]") || (is_after_thought && place == before_thought),
                "seed {seed}, {event} at {at}: {place}"
            );
        }
    }
}

#[test]
fn a_changed_ballot_is_caught_where_it_is_shown() {
    let mut game = whole_game();
    let cast = first(&game, "voted", |voted| !voted["target"].is_null());
    let seat = game["record"][cast]["voted"]["seat"].clone();
    game["record"][cast]["voted"]["target"] = Value::Null;
    let shown = first(&game, "ballot_shown", |shown| shown["seat"] == seat);
    assert_eq!(place(&game), format!("record[{shown}]"));
}

#[test]
fn readable_parts_must_agree_with_the_record() {
    let honest = whole_game();
    let mut lines = honest["events"].as_array().unwrap().iter();
    let line = lines.position(|line| line["kind"] == "speech").unwrap();
    let speech = first(&honest, "spoke", |spoke| spoke["text"].is_string());
    let changes = [
        (format!("/events/{line}/text"), format!("events[{line}].text")),
        (format!("/record/{speech}/spoke/text"), format!("events[{line}].text")),
        (format!("/events/{line}/from"), format!("events[{line}].from")),
        ("/players/2/role".to_owned(), "players[2].role".to_owned()),
        ("/players/3/alive".to_owned(), "players[3].alive".to_owned()),
        ("/winner".to_owned(), "winner".to_owned()),
        ("/salt".to_owned(), "commit".to_owned()),
        ("/record/30".to_owned(), "record[30]".to_owned()),
    ];
    for (pointer, expected) in changes {
        let mut game = honest.clone();
        *game.pointer_mut(&pointer).unwrap() = json!("changed");
        assert_eq!(place(&game), expected);
    }
}

#[test]
fn no_event_can_be_dropped_or_repeated_and_no_record_cut_short() {
    let record = played(2, usize::MAX).log().to_vec();
    for at in 0..record.len() {
        let dropped = [&record[..at], &record[at + 1..]].concat();
        let is_optional = matches!(record[at], Event::Thought { .. });
        assert_eq!(game::replay(&TOWN, &dropped).is_ok(), is_optional, "{at}");
        assert!(game::replay(&TOWN, &[&record[..=at], &record[at..]].concat()).is_err(), "{at}");
        assert_eq!(game::replay(&TOWN, &record[..at]).unwrap_err().at, at);
    }
}

#[test]
fn a_record_with_another_games_event_is_refused_or_replays_as_written() {
    let (rng, other) = (&mut rng(0), played(3, usize::MAX));
    let honest = played(4, usize::MAX);
    for _ in 0..3000 {
        let mut record = honest.log().to_vec();
        let at = rng.random_range(0..record.len());
        record[at] = other.log()[rng.random_range(0..other.log().len())].clone();
        match game::replay(&TOWN, &record) {
            Ok(game) => assert_eq!(game.log(), record),
            Err(breach) => assert!(breach.at + 1 >= at, "{breach:?} for a change at {at}"),
        }
    }
}

/// A failure here means that games already played would no longer verify. Leave the digest as it
/// is: a change of play is a new key or a new ruleset. Only a change to how these random games
/// are drawn is a reason to take the digests again.
#[test]
fn no_version_of_the_rules_ever_changes() {
    let digests = Rules::built_in().map(|rules| {
        let games = (0..40).map(|seed| encode(played_under(rules, seed, usize::MAX).log()));
        let digest = hex(&Sha256::digest(String::from_iter(games))[..8]);
        format!("{} {}: {digest}", rules.name, rules.version)
    });
    let expected = [
        "town 2: f59b468458da6a3a",
        "seven 2: 81d18972b360d117",
        "witch 2: 5775e8e3dde10372",
        "commons 2: 08f97f836d122f10",
        "kaggle 1: 8192bd5bb28bc3c2",
        "mafia 1: 7bbabd0cac53b4dd",
        "nine 1: f01721f0ca301e61",
        "aiwolf 1: e7bb0d02a8be79d6",
    ];
    assert_eq!(digests, expected);
}

#[test]
fn a_game_of_an_unknown_version_is_not_called_false() {
    let mut game = whole_game();
    game["rules_version"] = json!(99);
    assert_eq!(
        check_published(&game).unwrap_err().to_string(),
        "was not checked: it was played under version 99 of the ruleset town, which this wolfmoot \
         does not know; upgrade wolfmoot"
    );
}
