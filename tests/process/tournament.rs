//! A whole tournament on the real binary, run from the command line.

use crate::support::checks::ledger;
use crate::support::standings::{Standings, events, has_resigned};
use crate::support::*;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use serde_json::{Value, json};
use std::time::Duration;
use tempfile::TempDir;
use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};

const AGENTS: usize = 30;
/// Stays away until it has missed a table.
const NO_SHOW: usize = 0;
/// Resigns each game as soon as it is asked anything.
const RESIGNER: usize = 1;
const TIME_LIMIT: Duration = Duration::from_secs(120);
/// The queue would seat an entrant at once if it could, and no deadline can rescue a stuck game.
const FLAGS: &str = "--sandbox --queue-wait 0s --arrival-time 4s --speak-time 1h --act-time 1h";

/// Knows nothing of tournaments: it observes and answers until the server dies or it is idle.
async fn play(client: Client, token: String, number: usize) -> reqwest::Result<()> {
    let mut rng = StdRng::seed_from_u64(number as u64);
    loop {
        let view = client.get(&format!("/api/observe?token={token}")).await?;
        if view["status"] == "idle" {
            return Ok(());
        }
        let due = &view["action_required"];
        let Some(options) = due["options"].as_array() else { continue };
        let kind = if number == RESIGNER { &json!("resign") } else { &due["type"] };
        let action = json!({"type": kind, "turn": due["turn"], "target": options.choose(&mut rng), "text": ""});
        client.post(&format!("/api/act?token={token}"), action).await?;
    }
}

async fn until(client: &Client, path: &str, is_there: impl Fn(&Value) -> bool) -> Value {
    let there = async {
        loop {
            let state = client.get(path).await.unwrap();
            if is_there(&state) {
                return state;
            }
            sleep(Duration::from_millis(10)).await;
        }
    };
    timeout(TIME_LIMIT, there).await.expect("the tournament is stuck")
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The ids of each round's games.
fn game_ids(state: &Value) -> Vec<Vec<&str>> {
    let rounds = list(&state["rounds"]).iter().map(|round| {
        let games = list(&round["tables"]).iter().flat_map(|table| list(&table["games"]));
        games.map(|id| id.as_str().unwrap()).collect()
    });
    rounds.collect()
}

#[tokio::test]
async fn thirty_agents_reach_a_champion_through_a_no_show_a_resignation_and_a_sigkill() {
    let folder = TempDir::new().unwrap();
    let (folder, flags) = (folder.path(), format!("{FLAGS} --admin-key {ADMIN_KEY}"));
    let server = Server::start(folder, &flags).await;
    let organiser = format!("tournament --url {}", server.client.base);
    let id = output_of(folder, &format!("{organiser} create Midwinter")).await.trim().to_owned();
    let (path, mut tokens) = (format!("/tournaments/{id}"), Vec::new());
    for number in 0..AGENTS {
        let token = server.client.register(&format!("agent-{number}")).await;
        let entry = format!("/api/tournaments/{id}/entry?token={token}");
        assert_eq!(server.client.post(&entry, json!({})).await.unwrap()["ok"], true);
        tokens.push(token);
    }
    let player =
        |client: &Client, number: usize| play(client.clone(), tokens[number].clone(), number);
    let punctual = (0..AGENTS).filter(|&number| number != NO_SHOW);
    let mut players = JoinSet::from_iter(punctual.map(|number| player(&server.client, number)));
    let started = output_of(folder, &format!("{organiser} start {id}")).await;
    assert_eq!(started, "started with 30 entrants\n");

    let has_missed = |standing: &Value| standing["no_shows"] == 1;
    until(&server.client, &path, |state| list(&state["standings"]).iter().any(has_missed)).await;
    // The sleeper comes to its next table and does not answer, which holds that round open.
    let observe = format!("/api/observe?token={}", tokens[NO_SHOW]);
    until(&server.client, &observe, |view| !view["action_required"].is_null()).await;
    let is_dealt = |state: &Value| game_ids(state).iter().all(|games| games.len() == 4);
    let at_kill = until(&server.client, &path, is_dealt).await;
    server.kill().await;
    players.shutdown().await;
    let mut db = ledger::connect(&folder.join("wolfmoot.db")).await;
    assert!(ledger::live_games(&mut db).await > 0, "the kill came between rounds");

    let server = Server::start(folder, &flags).await;
    let client = &server.client;
    let players = JoinSet::from_iter((0..AGENTS).map(|number| player(client, number)));
    let mut end = until(client, &path, |state| state["status"] == "completed").await;
    let ends = timeout(TIME_LIMIT, players.join_all()).await.expect("an entrant is still waiting");
    ends.into_iter().for_each(Result::unwrap);

    let (before, rounds) = (game_ids(&at_kill), game_ids(&end));
    assert_eq!((&rounds[..before.len()], rounds.len()), (&before[..], 8));
    let dealt: u32 =
        sqlx::query_scalar("SELECT count(*) FROM games").fetch_one(&mut db).await.unwrap();
    assert_eq!(dealt, 4 * 4 + 4 * 2);

    let lots = list(&end["standings"])
        .iter()
        .map(|it| (it["agent_name"].as_str().unwrap().to_owned(), it["lot"].as_u64().unwrap()));
    let (mut expected, mut all_games) = (Standings::new(lots), Vec::new());
    for (round, ids) in rounds.iter().enumerate() {
        let mut games = Vec::new();
        for id in ids {
            games.push(client.get(&format!("/api/games/{id}")).await.unwrap()["game"].take());
        }
        if round < 4 {
            expected.swiss_round(&games)
        } else {
            expected.finals_game(&games)
        }
        all_games.extend(games);
    }
    assert!(all_games.iter().any(|game| events(game, "never_came").count() > 0));
    assert!(all_games.iter().any(|game| (0..7).any(|seat| has_resigned(game, seat))));
    for standing in end["standings"].as_array_mut().unwrap() {
        standing.as_object_mut().unwrap().remove("agent_id");
    }
    assert_eq!(end["standings"], expected.standings());

    let champion = expected.standings()[0]["agent_name"].as_str().unwrap().to_owned();
    let printed =
        output_of(folder, &format!("tournament --url {} standings {id}", client.base)).await;
    assert!(printed.starts_with(&format!("Midwinter: won by {champion}\n")), "{printed}");
    assert_eq!(printed.lines().count(), 2 + AGENTS);
}

#[tokio::test]
async fn tournament_commands_pass_their_flags_on_and_fail_in_one_line() {
    let folder = TempDir::new().unwrap();
    let folder = folder.path();
    let server = Server::start(folder, &format!("--admin-key {ADMIN_KEY}")).await;
    let organiser = format!("tournament --url {}", server.client.base);
    let create = format!("{organiser} create Cup --rules town --rounds 3 --cut 8 --finals 2");
    let id = output_of(folder, &create).await.trim().to_owned();
    let state = server.client.get(&format!("/tournaments/{id}")).await.unwrap();
    let format = ["rules", "swiss_rounds", "top_cut", "finals_games"].map(|it| state[it].clone());
    assert_eq!(json!(format), json!(["town", 3, 8, 2]));

    for (arguments, cause) in [
        (format!("start {id}"), "no admin key"),
        (format!("--admin-key {ADMIN_KEY} start {id}"), "this one would be 0"),
        (format!("--admin-key {ADMIN_KEY} create Cup --rounds 11"), "1 to 10 Swiss rounds"),
        ("standings \x1b[2J".to_owned(), "There is no tournament"),
    ] {
        assert_refused(folder, &format!("{organiser} {arguments}"), cause).await;
    }
    output_of(folder, &format!("{organiser} start {id} --fill-to 9")).await;
    let standings = format!("{organiser} standings {id}");
    assert!(output_of(folder, &standings).await.starts_with("Cup: Swiss round 1 of 3\n"));
    assert_eq!(output_of(folder, &format!("{organiser} cancel {id}")).await, "cancelled\n");
    assert!(output_of(folder, &standings).await.starts_with("Cup: cancelled\n"));
}
