//! Going on with a folder: with a new player, from an earlier release, and after a mishap.

use super::*;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

const NEWCOMER: &str = "[[player]]\nname = 'late'\npolicy = 'reasoner'\n";

impl Trial {
    /// Changes the match file, and reads it again.
    fn edit(&mut self, from: &str, to: &str) {
        let file = self.folder.path().join("match.toml");
        let contents = std::fs::read_to_string(&file).unwrap();
        std::fs::write(&file, contents.replacen(from, to, 1)).unwrap();
        self.planned.field = read_match_file(&file).unwrap();
    }

    fn add_at_the_top(&mut self, player: &str) {
        self.edit("[[player]]", &format!("{player}[[player]]"));
    }

    fn rows(&self) -> Vec<Value> {
        self.read("decisions.jsonl").lines().map(|row| serde_json::from_str(row).unwrap()).collect()
    }

    /// Each different value of these fields among the rows.
    fn distinct(&self, fields: &[&str]) -> BTreeSet<String> {
        let values = |row: &Value| fields.iter().map(|&field| row[field].to_string()).collect();
        self.rows().iter().map(values).collect()
    }
}

#[tokio::test]
async fn a_player_who_is_added_plays_everyone_on_the_same_deals() {
    let mut trial = Trial::short(plays_first_option).await;
    trial.run().await;
    let before = trial.read("decisions.jsonl");
    trial.add_at_the_top(NEWCOMER);
    let report = trial.run().await;
    assert_eq!(report["games"], 6);
    assert!(list(&report["players"]).iter().all(|it| it["games"] == 4 && it["skill"].is_f64()));
    assert!(list(&report["head_to_head"]).iter().all(|pair| pair["games"] == 1));
    assert!(trial.read("decisions.jsonl").starts_with(&before));
    assert_eq!(trial.distinct(&["number"]).len(), 6);
    assert_eq!(trial.distinct(&["seat", "role"]).len(), trial.distinct(&["seat"]).len());
    assert_eq!(trial.run().await, report);

    trial.edit("'reasoner'", "'random'");
    assert_has(&trial.refusal().await, "holds a match with other players");
    trial.edit("'late'", "'later'");
    assert_has(&trial.refusal().await, "in which late has played; put it back");
}

#[tokio::test]
async fn a_newcomer_that_never_played_may_be_replaced() {
    let mut trial = Trial::short(plays_first_option).await;
    trial.run().await;
    trial.add_at_the_top("[[player]]\nname = 'typo'\ncommand = 'exit 3'\n");
    let report = trial.run().await;
    assert_eq!((&report["stopped"], &report["games"]), (&json!("failed"), &json!(2)));
    assert_eq!(report["players"][2]["skill"], Value::Null);
    trial.edit("name = 'typo'\ncommand = 'exit 3'", "name = 'late'\npolicy = 'random'");
    assert_eq!(trial.run().await["games"], 6);
}

/// Each fixture is the folder of a [`Trial::short`]. Add one when the folder's format changes, and
/// never replace one.
#[tokio::test]
async fn the_folder_of_each_release_goes_on_and_takes_a_new_player() {
    for (fixture, has_newcomer) in [("match-v2", false), ("match-v3", true)] {
        let mut trial = Trial::short(plays_first_option).await;
        std::fs::create_dir(&trial.planned.folder).unwrap();
        let kept = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures").join(fixture);
        for file in ["journal.jsonl", "decisions.jsonl", "wolfmoot.db"] {
            std::fs::copy(kept.join(file), trial.planned.folder.join(file)).unwrap();
        }
        if has_newcomer {
            trial.add_at_the_top(NEWCOMER);
        }
        let (rows, report) = (trial.read("decisions.jsonl"), trial.run().await);
        assert!(trial.model.calls().is_empty(), "{fixture}");
        assert_eq!(mock(&report)["moves"], trial.decisions().len());
        assert!(mock(&report)["vote_accuracy"]["of"].as_u64() > Some(0));

        trial.add_at_the_top(&NEWCOMER.replace("late", "last"));
        assert_eq!(trial.run().await["games"], if has_newcomer { 12 } else { 6 });
        assert!(trial.read("decisions.jsonl").starts_with(&rows));
        assert_eq!(trial.distinct(&["seat", "role"]).len(), trial.distinct(&["seat"]).len());
    }
}

#[tokio::test]
async fn lost_decisions_are_noticed_and_can_be_made_again() {
    let mut trial = Trial::short(plays_first_option).await;
    trial.run().await;
    let (file, moves) =
        (trial.planned.folder.join("decisions.jsonl"), ["game", "seat", "turn", "move"]);
    let before = trial.distinct(&moves);
    std::fs::write(&file, &trial.read("decisions.jsonl")[..100]).unwrap();
    assert_has(&trial.refusal().await, "decisions.jsonl is missing or cut short");
    std::fs::remove_file(&file).unwrap();
    assert_has(&trial.refusal().await, "decisions.jsonl is missing or cut short");

    std::fs::write(&file, "").unwrap();
    trial.run().await;
    assert_eq!(trial.distinct(&moves), before);
    trial.planned.games = 4;
    assert_eq!(mock(&trial.run().await)["moves"], trial.decisions().len());
}

#[tokio::test]
async fn a_server_on_the_database_of_a_stopped_match_voids_its_open_games() {
    let trial = Trial::short(|call| plays_first_option(call).filter(|_| call.number == 0)).await;
    let stuck = eventually(|| trial.model.calls().len() > 1);
    assert!(trial.planned.run(stuck).await.is_err());

    let served = Arc::new(TempDir::new().unwrap());
    std::fs::copy(trial.planned.folder.join("wolfmoot.db"), served.path().join("arena.db"))
        .unwrap();
    let server = TestServer::start_in(served, "").await;
    assert!(server.arena().store.live_games().await.unwrap().is_empty());
    let game: Value =
        serde_json::from_str(trial.read("journal.jsonl").lines().last().unwrap()).unwrap();
    let stored = server.arena().store.game(string(&game["dealt"]["id"])).await.unwrap().unwrap();
    assert!(stored.summary.outcome.unwrap().is_void());
}
