//! Elo worked out afresh from the published games, with none of the arena's code.

use serde_json::Value;
use std::collections::HashMap;

const PAGE: usize = 200;

/// Asserts that every player's profile follows from the finished games, each rated once, and
/// returns how many there are. `get` fetches a path as JSON. No game may end meanwhile.
pub async fn assert_ratings_follow_from_games(get: impl AsyncFn(&str) -> Value) -> usize {
    let mut games = Vec::new();
    loop {
        let page = get(&format!("/api/games/recent?limit={PAGE}&offset={}", games.len())).await;
        let page = page.as_array().unwrap();
        games.extend_from_slice(page);
        if page.len() < PAGE {
            break;
        }
    }
    for (name, ([village, wolf], played)) in recompute(games.iter().rev()) {
        let profile = get(&format!("/api/bots/{name}")).await;
        assert_eq!(profile["games"], played, "{name}");
        assert!((profile["village_elo"].as_f64().unwrap() - village).abs() < 1e-6, "{name}");
        assert!((profile["wolf_elo"].as_f64().unwrap() - wolf).abs() < 1e-6, "{name}");
    }
    games.len()
}

/// Each player's village and wolf ratings and its number of games.
fn recompute<'a>(
    oldest_first: impl Iterator<Item = &'a Value>,
) -> HashMap<String, ([f64; 2], u32)> {
    let mut ratings = HashMap::<String, ([f64; 2], u32)>::new();
    for game in oldest_first {
        let players: Vec<Value> =
            serde_json::from_str(game["players_json"].as_str().unwrap()).unwrap();
        let seats = players.iter().map(|player| {
            let name = player["bot"].as_str().unwrap().to_owned();
            let side = usize::from(player["role"] == "werewolf");
            let elo = ratings.entry(name.clone()).or_insert(([1000.0; 2], 0)).0[side];
            (name, side, elo)
        });
        let seats: Vec<_> = seats.collect();
        for (name, side, own) in &seats {
            let others: Vec<f64> =
                seats.iter().filter(|seat| seat.1 != *side).map(|seat| seat.2).collect();
            let opposing = others.iter().sum::<f64>() / others.len() as f64;
            let won = f64::from(*side == usize::from(game["winner"] == "wolves"));
            if won == 1.0 && game["forfeit"] == true {
                continue;
            }
            let (elos, played) = ratings.get_mut(name).unwrap();
            elos[*side] += if *played < 10 { 48.0 } else { 32.0 }
                * (won - 1.0 / (1.0 + 10_f64.powf((opposing - own) / 400.0)));
            *played += 1;
        }
    }
    ratings
}
