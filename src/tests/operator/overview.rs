//! What the operator can see: `/admin` and `/metrics`.

use crate::tests::support::*;
use reqwest::Method;

#[tokio::test(start_paused = true)]
async fn the_page_says_who_is_where_and_shows_no_role_or_seat() {
    let (server, admin) = server_with_admin().await;
    let table = ScriptedTable::seated(&server).await;
    server.register("waiter").await.queue().await;
    server.post("/api/bots", json!({"name": "idler", "owner": "<b>Ms Hill</b>"})).await;
    server.try_post("/api/bots", json!({"name": "idler"})).await;
    admin.post("/admin/invites", json!({"label": "<i>Year 9</i>"})).await;

    let page = admin.text("/admin").await;
    assert_eq!(page.matches(&format!("seated at {}", table.id)).count(), 8);
    for part in ["<td>queued</td>", "<td>idle</td>", "name_taken", "Ms Hill", "Year 9", "8 of 8"] {
        assert_has(&page, part);
    }
    for secret in ["werewolf<", "seer", "doctor", "villager", "<b>Ms", "<i>", ADMIN_KEY] {
        assert_lacks(&page, secret);
    }
    table.players.iter().for_each(|player| assert_lacks(&page, &player.alias));
}

#[tokio::test(start_paused = true)]
async fn the_page_sets_no_cookie_and_shows_a_stranger_only_the_form() {
    let (server, admin) = server_with_admin().await;
    server.register("private-pupil").await;
    let signed_in = admin.request(Method::GET, "/admin").send().await.unwrap();
    assert!(!signed_in.headers().contains_key("set-cookie"));
    let policy = signed_in.headers()["content-security-policy"].to_str().unwrap();
    assert_has(policy, "frame-ancestors 'none'");

    let path = format!("/admin?key={ADMIN_KEY}");
    let stranger = server.request(Method::GET, &path).send().await.unwrap();
    assert_eq!(stranger.status(), 401);
    let form = stranger.text().await.unwrap();
    assert_has(&form, "Admin key");
    assert_lacks(&form, "private-pupil");
}

#[tokio::test(start_paused = true)]
async fn metrics_count_refusals_missed_turns_waits_and_commit_times() {
    let (server, admin) = server_with_admin().await;
    let table = ScriptedTable::seated(&server).await;
    server.try_post("/api/bots", json!({"name": "AGENT-0"})).await;
    server.text("/join?name=agent-1").await;
    assert_eq!(metric(&admin, "refusals_total{code=\"name_taken\"}").await, 2);

    let speaker = table.until_due("speak").await;
    advance_secs(60).await;
    eventually(|| speaker.due().is_none()).await;
    assert_eq!(metric(&admin, "missed_turns_total").await, 1);
    assert_eq!(metric(&admin, "table_wait_seconds_bucket{le=\"0.1\"}").await, 8);
    assert_eq!(metric(&admin, "table_wait_seconds_count").await, 8);
    let commits = metric(&admin, "commits_total").await;
    assert_eq!(metric(&admin, "commit_seconds_bucket{le=\"+Inf\"}").await, commits);
}
