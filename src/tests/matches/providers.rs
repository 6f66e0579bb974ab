//! A provider's fault is never a player's loss, and never makes the bill wrong.

use super::*;

fn length(call: &ModelCall) -> usize {
    call.body["messages"].to_string().len()
}

/// A good reply whose `usage` is as given.
fn using(call: &ModelCall, usage: Value) -> Option<Response> {
    let content = json!({"say": SPEECH, "target": call.first_option()}).to_string();
    let message = json!({"content": content, "reasoning_content": "Let me see."});
    Some(axum::Json(json!({"choices": [{"message": message}], "usage": usage})).into_response())
}

fn cost(report: &Value) -> f64 {
    mock(report)["cost"].as_f64().unwrap()
}

#[tokio::test]
async fn credit_that_runs_out_ends_the_run_with_its_cause_and_costs_no_move() {
    fn runs_out<const STATUS: u16>(call: &ModelCall) -> Option<Response> {
        if call.number < 4 { plays_first_option(call) } else { error(STATUS, "Top up") }
    }
    for answer in [runs_out::<400> as Answer, runs_out::<402>, runs_out::<403>, runs_out::<413>] {
        let trial = Trial::short(answer).await;
        let refusal = trial.refusal().await;
        assert!(
            refusal.starts_with("mock cannot play") && refusal.ends_with("Top up"),
            "{refusal}"
        );
        assert_lacks(&refusal, "context");
        assert_eq!(trial.decisions().len(), 0);
    }
}

#[tokio::test]
async fn a_prompt_that_outgrows_the_context_is_named_as_the_fault() {
    let trial = Trial::of("", "", |call| match length(call) {
        ..2600 => plays_first_option(call),
        _ => error(400, "Bad request"),
    });
    assert_has(&trial.await.refusal().await, "the prompt has outgrown the model's context");
}

#[tokio::test]
async fn a_reply_that_only_seems_to_fill_the_context_does_not_end_the_run() {
    let trial = Trial::short(|call| {
        let usage = json!({"prompt_tokens": 1000, "completion_tokens": 24});
        let cut = json!({"choices": [{"finish_reason": "length"}], "usage": usage});
        if call.number == 3 {
            Some(axum::Json(cut).into_response())
        } else {
            plays_first_option(call)
        }
    })
    .await;
    let report = trial.run().await;
    assert_eq!((&report["games"], &mock(&report)["failed_moves"]), (&json!(2), &json!(0)));
}

#[tokio::test]
async fn a_provider_that_refuses_what_a_prompt_says_abandons_the_game() {
    let trial = Trial::of("", "", |call| match call.user().contains(": vote someone out") {
        true => error(403, "Flagged"),
        false => plays_first_option(call),
    });
    let refusal = trial.await.refusal().await;
    assert_has(&refusal, "abandoned 3 times: mock's endpoint refuses one prompt and takes others");
}

#[tokio::test]
async fn a_passing_refusal_or_a_filtered_reply_is_sent_again_with_its_schema() {
    let trial = Trial::short(|call| match call.number {
        0 | 3 => error(400, "Something went wrong"),
        11 => error(403, "Forbidden"),
        6 => Some((StatusCode::PAYMENT_REQUIRED, [("retry-after", "0")]).into_response()),
        8 => {
            let half = json!({"content": r#"{"say": "We should never", "target": "pass"#});
            let choice = json!({"message": half, "finish_reason": "content_filter"});
            Some(axum::Json(json!({"choices": [choice]})).into_response())
        }
        _ => plays_first_option(call),
    })
    .await;
    let (report, calls) = (trial.run().await, trial.model.calls());
    assert_eq!((&report["games"], &report["abandoned_games"]), (&json!(2), &json!(0)));
    assert_eq!((&mock(&report)["bad_replies"], &mock(&report)["outages"]), (&json!({}), &json!(3)));
    assert!(calls[2..].iter().all(|call| call.body["response_format"].is_object()));
    assert_lacks(&trial.read("decisions.jsonl"), "We should never");
}

#[tokio::test]
async fn a_model_with_no_system_role_gets_that_text_from_the_user_and_keeps_its_schema() {
    fn no_system<const STATUS: u16>(call: &ModelCall) -> Option<Response> {
        match call.body["messages"][0]["role"] == "system" {
            true => error(STATUS, "System role not supported"),
            false => plays_first_option(call),
        }
    }
    for answer in [no_system::<400> as Answer, no_system::<500>] {
        let trial = Trial::short(answer).await;
        let (report, calls) = (trial.run().await, trial.model.calls());
        assert_eq!(mock(&report)["moves"], calls.len() - 3);
        assert_has(&mock(&report)["caveats"].to_string(), "no system message");
        let last = calls.last().unwrap();
        assert!(
            last.user().starts_with("You are playing") && last.body["response_format"].is_object()
        );
    }
}

#[tokio::test]
async fn an_endpoint_that_cuts_the_prompt_is_reported_and_an_honest_one_is_not() {
    fn reads<const MOST: usize>(call: &ModelCall) -> Option<Response> {
        using(call, json!({"prompt_tokens": MOST.min(length(call) / 4), "completion_tokens": 9}))
    }
    for (answer, caveats) in [(reads::<500> as Answer, 1), (reads::<99_999>, 0)] {
        let trial = Trial::of("", "", answer).await;
        assert_eq!(list(&mock(&trial.run().await)["caveats"]).len(), caveats);
        assert_eq!(trial.read("index.html").matches("seems to cut the prompt").count(), caveats);
    }
}

#[tokio::test]
async fn what_a_users_own_key_is_billed_counts_against_the_budget() {
    let mut trial = Trial::of("", "", |call| {
        let details = json!({"upstream_inference_cost": 0.02});
        using(
            call,
            json!({"prompt_tokens": 9, "cost": 0, "is_byok": true, "cost_details": details}),
        )
    })
    .await;
    trial.planned.budget = Some(0.09);
    let (report, calls) = (trial.run().await, trial.model.calls().len());
    assert!(report["stopped"] == "budget" && calls < 9, "{calls}");
    assert!((cost(&report) - 0.02 * calls as f64).abs() < 1e-9);
}

#[tokio::test]
async fn a_stated_cost_outranks_the_price_which_may_have_one_for_cached_tokens() {
    fn cached<const IS_STATED: bool>(call: &ModelCall) -> Option<Response> {
        let (details, cost) = (json!({"cached_tokens": 800}), IS_STATED.then_some(0.0005));
        using(
            call,
            json!({"prompt_tokens": 1000, "completion_tokens": 50, "prompt_tokens_details": details, "cost": cost}),
        )
    }
    for (answer, each) in [(cached::<true> as Answer, 0.0005), (cached::<false>, 0.0013)] {
        let price = "price = { input = 2, cached = 0.5, output = 10 }";
        let trial = Trial::of("rules = 'witch'", price, answer).await;
        let report = trial.run().await;
        assert!((cost(&report) - each * trial.model.calls().len() as f64).abs() < 1e-9);
        assert_eq!(mock(&report)["estimated_calls"], 0);
        assert_eq!(trial.decisions()[0]["reasoning"], "Let me see.");
    }
}

#[tokio::test]
async fn under_a_budget_a_cost_that_cannot_be_known_stops_the_run_before_any_game() {
    let mut trial = Trial::short(plays_first_option).await;
    trial.planned.budget = Some(1.0);
    assert_has(&trial.refusal().await, "--budget cannot count mock");
    assert_eq!(trial.model.calls().len(), 1);
}

#[tokio::test]
async fn a_call_with_no_usage_or_no_reply_is_estimated_and_never_free() {
    let mut trial = Trial::short(|call| match call.number {
        0 => using(call, json!({"prompt_tokens": 400, "completion_tokens": 9, "cost": 0.01})),
        1 => None,
        _ => using(call, json!("unknown")),
    })
    .await;
    trial.planned.patience = Duration::from_secs(3);
    let (report, calls) = (trial.run().await, trial.model.calls().len());
    assert_eq!(mock(&report)["estimated_calls"], calls - 1);
    assert!(cost(&report) > 0.008 * calls as f64);
    assert!(trial.decisions().iter().all(|row| row["estimated"] == true));
}

#[tokio::test]
async fn calls_that_are_out_when_a_run_is_interrupted_are_on_its_bill() {
    let trial = Trial::of("", "price = { input = 1, output = 1 }", |call| match call.number {
        1 => None,
        _ => plays_first_option(call),
    })
    .await;
    let is_out = eventually(|| trial.model.calls().len() > 1);
    assert!(trial.planned.run(is_out).await.is_err());
    assert!(mock(&trial.run().await)["estimated_calls"].as_u64() >= Some(1));
}

#[tokio::test]
async fn a_player_is_told_what_its_template_and_instructions_say() {
    let template = tempfile::NamedTempFile::new().unwrap();
    let source = "\u{feff}{% set system %}Be {{ you.name }}.{% endset %}\r\nDay {{ day }}\r\n\
                  {% if action_required.options %}Options: {{ action_required.options[0] }}{% endif %}";
    std::fs::write(&template, source).unwrap();
    let fields = format!("prompt = '{}'\ninstructions = 'Rhyme.'", template.path().display());
    let mut trial = Trial::of("rules = 'witch'", &fields, plays_first_option).await;
    assert_eq!(mock(&trial.run().await)["failed_moves"], 0);
    for call in trial.model.calls() {
        assert!(call.system().starts_with("Be No.") && call.system().ends_with(".\n\nRhyme."));
        assert!(call.user().starts_with("Day "));
    }

    let file = trial.folder.path().join("match.toml");
    std::fs::write(&template, "Day {{ day }}\n{% if day > 1 %}{{ you.rol }}{% endif %}").unwrap();
    let mistake = format!("{}, line 2: undefined value", template.path().display());
    assert_has(&read_match_file(&file).err().unwrap(), &mistake);
    std::fs::write(&template, "Another prompt").unwrap();
    trial.planned.field = read_match_file(&file).unwrap();
    assert_has(&trial.refusal().await, "holds a match with");
}
