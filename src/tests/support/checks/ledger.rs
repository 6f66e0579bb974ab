//! What clients were told, to be compared with what the database holds. Each action carries a
//! thought of its own as a tag, and a thought is stored in the same row as its action.

use rand::seq::IndexedRandom;
use serde_json::{Value, json};
use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{Connection, SqliteConnection};
use std::collections::HashMap;
use std::ops::RangeInclusive;
use std::path::Path;

pub const TAG: &str = "tag-";

pub async fn connect(database: &Path) -> SqliteConnection {
    SqliteConnection::connect_with(&SqliteConnectOptions::new().filename(database)).await.unwrap()
}

pub async fn live_games(db: &mut SqliteConnection) -> i64 {
    let count = sqlx::query_scalar("SELECT count(*) FROM games WHERE ended_at IS NULL");
    count.fetch_one(db).await.unwrap()
}

/// A whole number from the environment.
pub fn setting(name: &str, default: u64) -> u64 {
    std::env::var(name).map_or(default, |value| value.parse().expect(name))
}

#[derive(Default)]
pub struct Ledger(HashMap<String, Sent>);

struct Sent {
    /// The game, the player, and the words or the target.
    action: [Value; 3],
    copies: RangeInclusive<usize>,
}

impl Ledger {
    /// Makes a legal body for `/api/act`. Until it is settled, it may be stored once or not at all.
    pub fn draft(&mut self, view: &Value, rng: &mut impl rand::Rng) -> Value {
        let (due, number) = (&view["action_required"], self.0.len());
        let speech = json!(format!("I have {number} doubts."));
        let answer = due["options"].as_array().unwrap().choose(rng).unwrap_or(&speech);
        let action = [&view["game_id"], &view["you"]["name"], answer].map(Value::clone);
        let tag = format!("{TAG}{number}");
        self.0.insert(tag.clone(), Sent { action, copies: 0..=1 });
        let field = if due["type"] == "speak" { "text" } else { "target" };
        json!({"type": due["type"], "turn": due["turn"], field: answer, "thought": tag})
    }

    /// Records the reply to `action`, which fixes whether it must be stored.
    pub fn settle(&mut self, action: &Value, was_accepted: bool) {
        let copies = usize::from(was_accepted);
        self.0.get_mut(action["thought"].as_str().unwrap()).unwrap().copies = copies..=copies;
    }

    pub fn accepted(&self) -> usize {
        self.0.values().map(|sent| sent.copies.start()).sum()
    }

    /// Asserts that each accepted action is stored once, as it was sent, and no refused one is.
    pub async fn assert_matches(&self, db: &mut SqliteConnection) {
        let stored = stored_actions(db).await;
        for (tag, sent) in &self.0 {
            let copies = stored.get(tag).map_or(&[][..], Vec::as_slice);
            assert!(sent.copies.contains(&copies.len()), "{tag} is stored as {copies:?}");
            copies.iter().for_each(|action| assert_eq!(action, &sent.action, "{tag}"));
        }
    }
}

async fn stored_actions(db: &mut SqliteConnection) -> HashMap<String, Vec<[Value; 3]>> {
    let rows = "SELECT public_id, seq, events FROM log JOIN games ON id = game ORDER BY game, seq";
    let rows: Vec<(String, u32, String)> = sqlx::query_as(rows).fetch_all(db).await.unwrap();
    let mut actions = HashMap::<_, Vec<_>>::new();
    for log in rows.chunk_by(|row, next| row.0 == next.0) {
        let opening: Value = serde_json::from_str(&log[0].2).unwrap();
        let name = |seat: &Value| Some(&opening[0]["seated"]["names"][seat.as_u64()? as usize]);
        for (expected, (game, seq, events)) in (0..).zip(log) {
            assert_eq!(*seq, expected, "the log of {game} has a gap");
            let events: Vec<Value> = serde_json::from_str(events).unwrap();
            let first = |kind: &str| events.iter().find_map(|event| event.get(kind));
            let Some(thought) = first("thought") else { continue };
            let action = ["spoke", "voted", "chose"].into_iter().find_map(first).unwrap();
            let answer = action.get("text").or(name(&action["target"])).cloned();
            actions.entry(thought["text"].as_str().unwrap().to_owned()).or_default().push([
                json!(game),
                name(&action["seat"]).unwrap().clone(),
                answer.unwrap_or(json!("abstain")),
            ]);
        }
    }
    actions
}
