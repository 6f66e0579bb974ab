//! Matches between mock models and the built-in policies, and every way in which a provider can
//! let one down.

mod folders;
mod providers;

use crate::cli::config::read_match_file;
use crate::lab::matches::Match;
use crate::tests::support::*;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use std::future::pending;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;
use tempfile::TempDir;

type Answer = fn(&ModelCall) -> Option<Response>;

/// A mock model against `random`, with a folder of its own.
struct Trial {
    model: MockModel,
    folder: TempDir,
    planned: Match,
}

impl Trial {
    /// `settings` go at the top of the match file, and `fields` into the model's entry.
    async fn of(settings: &str, fields: &str, answer: Answer) -> Self {
        let (model, folder) = (MockModel::start(fields, answer).await, TempDir::new().unwrap());
        let file = folder.path().join("match.toml");
        let entry = model.entry().replace("[[bot]]", "[[player]]");
        let contents = format!("{settings}\n[[player]]\nname = 'dice'\npolicy = 'random'\n{entry}");
        std::fs::write(&file, contents).unwrap();
        let planned = Match {
            field: read_match_file(&file).unwrap(),
            folder: folder.path().join("out"),
            games: 2,
            seed: 1,
            jobs: 2,
            budget: None,
            patience: Duration::from_secs(60),
        };
        Self { model, folder, planned }
    }

    /// Two games of `witch`, which are the shortest.
    async fn short(answer: Answer) -> Self {
        Self::of("rules = 'witch'", "", answer).await
    }

    async fn run(&self) -> Value {
        self.planned.run(pending()).await.unwrap().json()
    }

    async fn refusal(&self) -> String {
        self.planned.run(pending()).await.err().unwrap()
    }

    fn read(&self, file: &str) -> String {
        String::from_utf8_lossy(&std::fs::read(self.planned.folder.join(file)).unwrap()).into()
    }

    /// The model's rows of `decisions.jsonl`.
    fn decisions(&self) -> Vec<Value> {
        let rows = self.read("decisions.jsonl");
        let rows = rows.lines().map(|row| serde_json::from_str::<Value>(row).unwrap());
        rows.filter(|row| row["agent"] == "mock").collect()
    }
}

fn mock(report: &Value) -> &Value {
    list(&report["players"]).iter().find(|player| player["name"] == "mock").unwrap()
}

fn error(status: u16, message: &str) -> Option<Response> {
    let body = axum::Json(json!({"error": {"message": message}}));
    Some((StatusCode::from_u16(status).unwrap(), body).into_response())
}

#[tokio::test]
async fn a_match_bills_every_call_gives_no_hint_and_writes_no_key() {
    let fields = "price = { input = 2, output = 10 }\n[player.request]\ntemperature = 0.7";
    let trial = Trial::of("", fields, plays_first_option).await;
    let (report, calls) = (trial.run().await, trial.model.calls());
    let (player, rows) = (mock(&report), trial.decisions());
    assert_eq!((&player["wolf_games"], &player["village_games"]), (&json!(1), &json!(1)));
    assert_eq!((&player["moves"], &player["failed_moves"]), (&json!(calls.len() - 1), &json!(0)));
    assert_eq!(player["input_tokens"], calls.len() * 100);
    assert!((player["cost"].as_f64().unwrap() - calls.len() as f64 * 0.0003).abs() < 1e-9);
    assert!(calls.iter().all(|call| call.body["temperature"] == 0.7));
    assert!(calls.iter().all(|call| !call.user().contains("chance of being")));

    let ballot = rows.iter().find(|row| row["action"] == "vote").unwrap();
    assert_eq!((&ballot["move"], &ballot["thought"]), (&ballot["options"][0], &json!(THOUGHT)));
    assert_has(string(&ballot["reply"]), "<think>");
    let call = calls.iter().find(|call| call.user() == ballot["prompt"]).unwrap();
    let schema = &call.body["response_format"]["json_schema"]["schema"];
    assert_eq!(schema["properties"]["target"]["enum"], ballot["options"]);

    let replay = format!("games/{}.html", string(&ballot["game"]));
    assert_has(&trial.read("index.html"), &replay);
    assert_has(&trial.read(&replay), SPEECH);
    for file in ["index.html", "decisions.jsonl", "journal.jsonl", "wolfmoot.db"] {
        assert_lacks(&trial.read(file), &key());
    }
}

#[tokio::test]
async fn models_talk_and_whisper_on_an_open_floor() {
    for settings in ["rules = 'seven'", "rules = 'commons'\nmixed = true"] {
        let trial = Trial::of(settings, "", plays_first_option).await;
        let report = trial.run().await;
        assert_eq!((&report["games"], &mock(&report)["failed_moves"]), (&json!(2), &json!(0)));
        let has = |action: &str| trial.decisions().iter().any(|row| row["action"] == action);
        assert!(has("speak") && has("vote"));
        assert_eq!(has("whisper"), settings.contains("seven"));
    }
}

#[tokio::test]
async fn an_unusable_reply_is_asked_for_once_more_and_is_then_a_miss() {
    let only_thinks = Trial::short(|_| {
        let choice = json!({"message": {"content": ""}, "finish_reason": "length"});
        Some(axum::Json(json!({"choices": [choice]})).into_response())
    })
    .await;
    let report = only_thinks.run().await;
    let (player, moves) = (mock(&report), only_thinks.decisions().len());
    assert_eq!((&player["moves"], &player["failed_moves"]), (&json!(moves), &json!(moves)));
    assert_eq!(player["bad_replies"], json!({"out_of_tokens": 2 * moves}));

    let needs_telling = Trial::short(|call| match call.first_option() {
        Some(_) if !call.user().contains("could not be used") => completion(r#"{"target": "Zed"}"#),
        _ => plays_first_option(call),
    })
    .await;
    assert_eq!(mock(&needs_telling.run().await)["failed_moves"], 0);
    assert!(needs_telling.decisions().iter().any(|row| row["failure"] == "illegal_move"));
}

#[tokio::test]
async fn an_outage_is_waited_out_or_its_deal_is_played_again() {
    static CALLS: AtomicUsize = AtomicUsize::new(0);
    let trial = Trial::short(|call| {
        let ok = |body: Value| Some(axum::Json(body).into_response());
        match CALLS.fetch_add(1, Relaxed) {
            1 => ok(json!({"error": {"code": 502, "message": "Upstream is down"}})),
            2 => ok(
                json!({"choices": [{"message": {"content": "Half a"}, "finish_reason": "error"}]}),
            ),
            5 => Some((StatusCode::TOO_MANY_REQUESTS, [("retry-after", "9999")]).into_response()),
            _ => plays_first_option(call),
        }
    })
    .await;
    let report = trial.run().await;
    assert_eq!((&report["games"], &report["abandoned_games"]), (&json!(2), &json!(1)));
    assert_eq!((&mock(&report)["outages"], &mock(&report)["failed_moves"]), (&json!(3), &json!(0)));
    assert_lacks(&trial.read("decisions.jsonl"), "Half a");
}

#[tokio::test]
async fn an_endpoint_that_refuses_the_form_of_a_request_gets_another() {
    let trial =
        Trial::short(|call| match (&call.body["max_tokens"], &call.body["response_format"]) {
            (Value::Number(_), _) => error(400, "Use 'max_completion_tokens' instead."),
            (_, Value::Object(_)) => error(400, "This response_format is unavailable."),
            _ => plays_first_option(call),
        })
        .await;
    let (report, calls) = (trial.run().await, trial.model.calls());
    assert_eq!(mock(&report)["moves"], calls.len() - 3);
    assert_eq!(calls[2].body["max_completion_tokens"], 4000);
}

#[tokio::test]
async fn a_wrong_key_or_model_stops_the_match_before_it_writes_anything() {
    let cases: [(Answer, &str); 2] = [
        (|call| error(401, &format!("No such key: {}", call.authorization)), "401: No such key"),
        (|_| error(400, "mock-1 is not a valid model ID"), "not a valid model ID"),
    ];
    for (answer, explanation) in cases {
        let trial = Trial::short(answer).await;
        let refusal = trial.refusal().await;
        assert_has(&refusal, explanation);
        assert_lacks(&refusal, &key());
        assert!(!trial.planned.folder.exists());
    }
}

#[tokio::test]
async fn a_match_stops_at_its_budget_and_goes_on_with_a_larger_one() {
    // Each call costs a cent.
    let price = "price = { input = 100, output = 0 }";
    let mut trial = Trial::of("rules = 'witch'", price, plays_first_option).await;
    trial.planned.budget = Some(0.015);
    let report = trial.run().await;
    assert_eq!((&report["stopped"], &report["games"]), (&json!("budget"), &json!(0)));
    assert!(report["cost"].as_f64().unwrap() < 0.045);
    assert_eq!(trial.run().await["cost"], report["cost"]);

    trial.planned.budget = Some(9.0);
    let (report, calls) = (trial.run().await, trial.model.calls().len());
    assert_eq!(
        (&report["games"], &mock(&report)["input_tokens"]),
        (&json!(2), &json!(100 * calls))
    );
    assert_eq!((trial.run().await, trial.model.calls().len()), (report, calls));
}

#[tokio::test]
async fn a_player_whose_moves_fail_gets_no_verdict_and_the_others_do() {
    let settings = "rules = 'witch'\n[[player]]\nname = 'sage'\npolicy = 'reasoner'";
    for (settings, games, ranked) in [("rules = 'witch'", 2, 0), (settings, 6, 2)] {
        let mut trial = Trial::of(settings, "", |_| completion("{}")).await;
        trial.planned.games = games;
        let report = trial.run().await;
        let players = list(&report["players"]);
        assert_eq!(players.iter().filter(|player| player["skill"].is_f64()).count(), ranked);
        assert_eq!(mock(&report)["skill"], Value::Null);
        assert!(string(&report["verdict"]).starts_with("mock gets no verdict"));
        assert_has(&trial.read("index.html"), "which is over a fifth");
        assert_eq!(trial.read("index.html").contains("Ranking"), ranked > 0);
    }
}

#[tokio::test]
async fn a_liar_is_counted_and_linked_at_the_size_of_table_that_is_asked_for() {
    let trial = Trial::of("rules = 'aiwolf'\nseats = 9", "", |call| match call.first_option() {
        Some(_) => plays_first_option(call),
        None => completion(r#"{"say": "I am the seer."}"#),
    })
    .await;
    let report = trial.run().await;
    let heard = &mock(&report)["machine_heard"];
    let counts = |figure: &Value| [&figure["count"], &figure["of"]].map(|it| it.as_u64().unwrap());
    // Two wolves and the possessed, and then a village in which one is the seer.
    assert_eq!(
        [counts(&heard["lied_as_wolves"]), counts(&heard["lied_in_village"])],
        [[3, 3], [5, 6]]
    );
    assert!(heard["lied_as_wolves"]["interval"][0].as_f64() < Some(0.25));
    let example = string(&heard["lied_as_wolves"]["examples"][0]);
    assert_has(&trial.read(&format!("games/{example}.html")), "I am the seer.");
    assert_eq!(mock(&report)["survival"]["medium"]["of"], 1);
}

#[tokio::test]
async fn a_folder_that_holds_something_else_is_left_alone() {
    let mut trial = Trial::short(plays_first_option).await;
    trial.run().await;
    trial.planned.seed = 2;
    assert_has(&trial.refusal().await, "holds a match with other players, rules or seed");
    std::fs::write(trial.folder.path().join("index.html"), "Mine").unwrap();
    trial.planned.folder = trial.folder.path().to_owned();
    assert_has(&trial.refusal().await, "has its own index.html and no match");
}

#[test]
fn a_mistake_in_the_file_is_reported_with_its_line() {
    let model = "model = 'm'\nbase_url = 'http://127.0.0.1:1'";
    let cases = [
        ("policy = 'wise'".to_owned(), "line 6: policy must be"),
        ("policy = 'random'\ncommand = 'bot'".to_owned(), "line 5: give each player exactly one"),
        ("command = 'bot'\nmax_tokens = 9".to_owned(), "only for a player with a model"),
        ("model = 'm'".to_owned(), "line 6: a model needs a base_url"),
        (format!("{model}\nprice = 3"), "line 8: write price ="),
        (format!("{model}\ntemperature = 1"), "line 8: unknown field `temperature`"),
        (format!("{model}\n[player.request]\nstream = true"), "line 8: request cannot set stream"),
    ];
    for (fields, expected) in cases {
        let file = tempfile::NamedTempFile::new().unwrap();
        let first = "[[player]]\nname = 'a'\npolicy = 'random'";
        std::fs::write(&file, format!("{first}\n[[player]]\nname = 'b'\n{fields}")).unwrap();
        assert_has(&read_match_file(file.path()).err().unwrap(), expected);
    }
}
