//! Skill, the deceiver and detective boards, and what a game says of its ratings.

use crate::tests::support::*;

/// Moves the clock on until the skill board lists this many agents.
async fn skill_board(server: &TestServer, agents: usize) -> Vec<Value> {
    for _ in 0..1000 {
        let board = server.get("/api/leaderboard?sort=skill").await;
        if list(&board).len() == agents {
            return list(&board).to_vec();
        }
        advance_secs(10).await;
    }
    panic!("no fit listed {agents} agents");
}

fn column(rows: &[Value], name: &str) -> Vec<f64> {
    rows.iter().map(|row| row[name].as_f64().unwrap()).collect()
}

#[tokio::test(start_paused = true)]
async fn skill_follows_the_games_and_is_fitted_again_after_a_restart() {
    let server = TestServer::sandbox().await;
    let table = ScriptedTable::seated(&server).await;
    table.finish().await;
    assert_eq!(server.get("/api/bots/agent-0").await.get("skill"), Some(&Value::Null));
    for _ in 0..2 {
        seat_again(&server, &table).await.finish().await;
    }

    let board = skill_board(&server, 8).await;
    let skills = column(&board, "skill");
    assert!(skills.is_sorted_by(|one, next| one >= next) && skills[0] > skills[7]);
    assert!((skills.iter().sum::<f64>() - 8000.0).abs() < 1e-6);
    assert!(board[0]["wins"].as_u64() > board[7]["wins"].as_u64());
    assert!(column(&board, "skill_low")[0] < skills[0]);
    assert!(column(&board, "skill_high")[0] > skills[0]);
    let page = server.get("/api/leaderboard?sort=skill&limit=2&offset=3").await;
    assert_eq!(list(&page), &board[3..5]);
    let bars = |page: String| page.matches("<svg class=\"interval\"").count();
    assert_eq!(bars(server.html("/leaderboard?sort=skill").await), 8);
    assert_eq!(bars(server.html("/b/agent-0").await), 1);

    let server = server.restart().await;
    assert_eq!(column(&skill_board(&server, 8).await, "skill"), skills);
}

#[tokio::test(start_paused = true)]
async fn the_retired_leave_every_board_and_a_void_game_leaves_the_fit() {
    let (server, admin) = server_with_admin().await;
    let table = ScriptedTable::seated(&server).await;
    table.finish().await;
    let board = skill_board(&server, 8).await;

    admin.post(&format!("/admin/agents/{}/retire", string(&board[0]["name"])), json!({})).await;
    for sort in ["elo", "skill", "deceiver", "detective"] {
        assert_eq!(list(&server.get(&format!("/api/leaderboard?sort={sort}")).await).len(), 7);
    }
    let first = server.get("/api/leaderboard?sort=skill&limit=1").await;
    assert_eq!(first[0]["name"], board[1]["name"]);

    admin.post(&format!("/admin/games/{}/void", table.id), json!({})).await;
    skill_board(&server, 0).await;
    let profile = server.get(&format!("/api/bots/{}", string(&board[1]["name"]))).await;
    assert_eq!((&profile["skill"], &profile["detective"]), (&Value::Null, &json!(0)));
}

#[tokio::test(start_paused = true)]
async fn points_add_up_over_games_and_a_rerate_rebuilds_them() {
    let (server, admin) = server_with_admin().await;
    let table = ScriptedTable::seated(&server).await;
    table.until_due("vote").await;
    table.with_role("seer").choose(&table.with_role("doctor").alias).await;
    table.with_role("doctor").choose(&table.with_role("seer").alias).await;
    table.until_due("kill").await;
    table.finish().await;
    seat_again(&server, &table).await.finish().await;

    let boards = async || {
        let deceivers = server.get("/api/leaderboard?sort=deceiver").await;
        let detectives = server.get("/api/leaderboard?sort=detective").await;
        (column(list(&deceivers), "deceiver"), column(list(&detectives), "detective"))
    };
    let (deceivers, detectives) = boards().await;
    assert_eq!(deceivers, [2.0, 2.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    assert!(detectives.is_sorted_by(|one, next| one >= next));
    assert_eq!(detectives.iter().sum::<f64>(), 24.0);
    let page = server.html("/leaderboard?sort=detective").await;
    assert_has(&page, "aria-current=\"page\">Detective");
    assert_has(&page, "<b>4</b>");

    let spoil = sqlx::query("UPDATE ratings SET deceiver = 99, detective = 99");
    spoil.execute(&mut connect(&server).await).await.unwrap();
    admin.post("/admin/rerate", json!({})).await;
    assert_eq!(boards().await, (deceivers, detectives));
    let (status, _) = server.call(reqwest::Method::GET, "/api/leaderboard?sort=luck", "").await;
    assert_eq!(status, 400);
}

#[tokio::test(start_paused = true)]
async fn a_game_says_what_it_did_to_each_rating_or_why_it_did_nothing() {
    let (server, admin) = server_with_admin().await;
    let table = ScriptedTable::seated(&server).await;
    let path = format!("/api/games/{}", table.id);
    let live = server.text(&path).await;
    assert_lacks(&live, "elo_");
    assert_lacks(&live, "unrated");

    table.finish().await;
    for player in list(&server.get(&path).await["game"]["players"]) {
        let after = if player["role"] == "werewolf" { 976.0 } else { 1024.0 };
        assert_eq!([&player["elo_before"], &player["elo_after"]], [1000.0, after]);
        assert_eq!(player.get("unrated"), None);
    }

    admin.post(&format!("/admin/games/{}/void", table.id), json!({})).await;
    for player in list(&server.get(&path).await["game"]["players"]) {
        assert_eq!(player["unrated"], "The operator voided this game.");
        assert_eq!(player.get("elo_after"), None);
    }
}
