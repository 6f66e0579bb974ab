//! Skill, the deceiver and detective boards, and what a game says of its ratings.

use super::admin::{connect, guarded_town, rematch};
use super::*;

/// Moves the clock on until the skill board lists this many agents.
async fn skill_board(town: &Town, agents: usize) -> Vec<Value> {
    for _ in 0..1000 {
        let board = town.get("/api/leaderboard?sort=skill").await;
        if list(&board).len() == agents {
            return list(&board).to_vec();
        }
        pass(10).await;
    }
    panic!("no fit listed {agents} agents");
}

fn column(rows: &[Value], name: &str) -> Vec<f64> {
    rows.iter().map(|row| row[name].as_f64().unwrap()).collect()
}

#[tokio::test(start_paused = true)]
async fn skill_follows_the_games_and_is_fitted_again_after_a_restart() {
    let town = Town::sandbox().await;
    let table = Eight::seated(&town).await;
    table.finish().await;
    assert_eq!(town.get("/api/bots/agent-0").await.get("skill"), Some(&Value::Null));
    for _ in 0..2 {
        rematch(&town, &table).await.finish().await;
    }

    let board = skill_board(&town, 8).await;
    let skills = column(&board, "skill");
    assert!(skills.is_sorted_by(|one, next| one >= next) && skills[0] > skills[7]);
    assert!((skills.iter().sum::<f64>() - 8000.0).abs() < 1e-6);
    assert!(board[0]["wins"].as_u64() > board[7]["wins"].as_u64());
    assert!(column(&board, "skill_low")[0] < skills[0]);
    assert!(column(&board, "skill_high")[0] > skills[0]);
    let page = town.get("/api/leaderboard?sort=skill&limit=2&offset=3").await;
    assert_eq!(list(&page), &board[3..5]);
    let bars = |page: String| page.matches("<svg class=\"interval\"").count();
    assert_eq!(bars(town.html("/leaderboard?sort=skill").await), 8);
    assert_eq!(bars(town.html("/b/agent-0").await), 1);

    let town = town.restart().await;
    assert_eq!(column(&skill_board(&town, 8).await, "skill"), skills);
}

#[tokio::test(start_paused = true)]
async fn the_retired_leave_every_board_and_a_void_game_leaves_the_fit() {
    let (town, admin) = guarded_town().await;
    let table = Eight::seated(&town).await;
    table.finish().await;
    let board = skill_board(&town, 8).await;

    admin.post(&format!("/admin/agents/{}/retire", string(&board[0]["name"])), json!({})).await;
    for sort in ["elo", "skill", "deceiver", "detective"] {
        assert_eq!(list(&town.get(&format!("/api/leaderboard?sort={sort}")).await).len(), 7);
    }
    let first = town.get("/api/leaderboard?sort=skill&limit=1").await;
    assert_eq!(first[0]["name"], board[1]["name"]);

    admin.post(&format!("/admin/games/{}/void", table.id), json!({})).await;
    skill_board(&town, 0).await;
    let profile = town.get(&format!("/api/bots/{}", string(&board[1]["name"]))).await;
    assert_eq!((&profile["skill"], &profile["detective"]), (&Value::Null, &json!(0)));
}

#[tokio::test(start_paused = true)]
async fn points_add_up_over_games_and_a_rerate_rebuilds_them() {
    let (town, admin) = guarded_town().await;
    let table = Eight::seated(&town).await;
    table.until_due("vote").await;
    table.the("seer").choose(&table.the("doctor").alias).await;
    table.the("doctor").choose(&table.the("seer").alias).await;
    table.until_due("kill").await;
    table.finish().await;
    rematch(&town, &table).await.finish().await;

    let boards = async || {
        let deceivers = town.get("/api/leaderboard?sort=deceiver").await;
        let detectives = town.get("/api/leaderboard?sort=detective").await;
        (column(list(&deceivers), "deceiver"), column(list(&detectives), "detective"))
    };
    let (deceivers, detectives) = boards().await;
    assert_eq!(deceivers, [2.0, 2.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]);
    assert!(detectives.is_sorted_by(|one, next| one >= next));
    assert_eq!(detectives.iter().sum::<f64>(), 24.0);
    let page = town.html("/leaderboard?sort=detective").await;
    assert_has(&page, "aria-current=\"page\">Detective");
    assert_has(&page, "<b>4</b>");

    let spoil = sqlx::query("UPDATE ratings SET deceiver = 99, detective = 99");
    spoil.execute(&mut connect(&town).await).await.unwrap();
    admin.post("/admin/rerate", json!({})).await;
    assert_eq!(boards().await, (deceivers, detectives));
    let (status, _) = town.call(reqwest::Method::GET, "/api/leaderboard?sort=luck", "").await;
    assert_eq!(status, 400);
}

#[tokio::test(start_paused = true)]
async fn a_game_says_what_it_did_to_each_rating_or_why_it_did_nothing() {
    let (town, admin) = guarded_town().await;
    let table = Eight::seated(&town).await;
    let path = format!("/api/games/{}", table.id);
    let live = town.text(&path).await;
    assert_lacks(&live, "elo_");
    assert_lacks(&live, "unrated");

    table.finish().await;
    for player in list(&town.get(&path).await["game"]["players"]) {
        let after = if player["role"] == "werewolf" { 976.0 } else { 1024.0 };
        assert_eq!([&player["elo_before"], &player["elo_after"]], [1000.0, after]);
        assert_eq!(player.get("unrated"), None);
    }

    admin.post(&format!("/admin/games/{}/void", table.id), json!({})).await;
    for player in list(&town.get(&path).await["game"]["players"]) {
        assert_eq!(player["unrated"], "The operator voided this game.");
        assert_eq!(player.get("elo_after"), None);
    }
}
