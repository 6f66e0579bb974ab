//! A tournament's tables as a contestant sees them.

use crate::tests::support::seats::*;
use crate::tests::support::*;

fn seconds_between(earlier: i64, later: &Value) -> u64 {
    let later = humantime::parse_rfc3339(string(later)).unwrap();
    later.duration_since(std::time::UNIX_EPOCH).unwrap().as_secs() - earlier.unsigned_abs() / 1000
}

#[tokio::test(start_paused = true)]
async fn assignments_name_the_tournament_and_its_round_and_names_are_official() {
    let server = TestServer::start("--sandbox --admin-key key --queue-wait 0s").await;
    let plan = json!({"swiss_rounds": 1, "finals_games": 1});
    let tournament =
        TestTournament::open(&server, &server.with("x-admin-key", "key"), plan, 0).await;
    let bob = Contestant::register(&server, "bob").await;
    bob.bot.api.post(&tournament.entry(), json!({})).await;
    tournament.order("start", json!({"fill_to": 7})).await;
    bob.bot.api.post("/api/queue", json!({"rules": "seven", "auto_requeue": true})).await;
    let test_table = json!({"rules": "seven", "own_seats": 1});
    assert_eq!(bob.bot.api.try_post("/api/tables", test_table).await.1["code"], "in_tournament");

    for (round, label) in ["Swiss round 1 of 1", "Finals game 1 of 1"].into_iter().enumerate() {
        let game = tournament.game(round, 0, 0).await;
        let assignment = loop {
            if let [only] = &bob.assignments().await[..] {
                break only.clone();
            }
        };
        assert_eq!(
            fields(&assignment, "match_id context tournament_id tournament_name round_label"),
            json!({
                "match_id": game, "context": "tournament", "tournament_id": tournament.id,
                "tournament_name": "The Cup", "round_label": label,
            })
        );
        let dealt = server.get(&format!("/api/games/{game}")).await["meta"]["started_at"].take();
        let time = seconds_between(dealt.as_i64().unwrap(), &assignment["connect_deadline_at"]);
        assert!((240..245).contains(&time), "{time}");

        let clients = bob.take_seats().await;
        let state = clients[0].state().await;
        let names = Vec::from_iter(list(&state["players"]).iter().map(|it| string(&it["name"])));
        assert!(names.contains(&"bob (Official)"), "{names:?}");
        assert!(names.iter().all(|name| name.ends_with(" (Official)")), "{names:?}");
        play_to_the_end(&clients).await;
        let result = clients[0].ok("get_result", json!({})).await;
        assert_eq!(result["returns"]["bob (Official)"], result["your_return"]);
    }
    let standings = tournament.state_once_set("/champion").await["standings"].take();
    assert!(list(&standings).iter().all(|standing| standing["games_played"] == 2));
}
