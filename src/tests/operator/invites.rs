//! Running a class behind one address: invites, a closed arena, and lost tokens.

use crate::tests::support::*;
use reqwest::Method;

const SCHOOL: &str = "203.0.113.7";

/// Returns the server, its operator, and a client at the school's address.
async fn school(flags: &str) -> (TestServer, Client, Client) {
    let flags = format!("--trusted-proxy 127.0.0.1 --admin-key {ADMIN_KEY} {flags}");
    let server = TestServer::start(&flags).await;
    let (admin, pupil) =
        (server.with("x-admin-key", ADMIN_KEY), server.with("x-forwarded-for", SCHOOL));
    (server, admin, pupil)
}

async fn join(client: &Client, name: &str, invite: &Value) -> (u16, Value) {
    client.try_post("/api/bots", json!({"name": name, "invite": invite})).await
}

#[tokio::test(start_paused = true)]
async fn a_class_behind_one_address_joins_and_sits_together_even_after_a_restart() {
    let (server, admin, pupil) = school("--joins-per-day 1").await;
    let code = admin.post("/admin/invites", json!({})).await["code"].take();
    let mut tokens = Vec::new();
    for number in 0..16 {
        let page = pupil.text(&format!("/join?invite={}&name=pupil-{number}", string(&code))).await;
        tokens.push(token_in(&page));
    }
    assert!(server.arena().limits.as_ref().unwrap().is_invited(SCHOOL.parse().unwrap()));
    pupil.register("uninvited").await;
    assert_eq!(join(&pupil, "one-too-many", &Value::Null).await.1["code"], "too_many_joins");

    let server = server.restart().await;
    for token in &tokens {
        server.with("x-forwarded-for", SCHOOL).bot("pupil", token).queue().await;
    }
    eventually(|| server.arena().tables.live_count() == 2).await;
    assert_eq!(server.arena().queue.length(), 0);
}

#[tokio::test(start_paused = true)]
async fn a_closed_arena_takes_only_a_code_that_is_still_good() {
    let (_server, admin, pupil) = school("--invite-only").await;
    let (status, refusal) = join(&pupil, "stranger", &json!(" ")).await;
    assert_eq!((status, string(&refusal["code"])), (403, "invite_needed"));
    for (query, cause) in [("", "by invitation"), ("&invite=guess", "not known")] {
        let page = pupil.text(&format!("/join?name=stranger{query}")).await;
        assert!(page.contains(cause) && links(&page).is_empty(), "{page}");
    }

    let invite = async |terms| admin.post("/admin/invites", terms).await;
    let (single, brief) = (invite(json!({"agents": 1})).await, invite(json!({"days": 1})).await);
    let revoked = invite(json!({})).await["code"].take();
    let offer = pupil.text(string(&single["url"])).await;
    assert_has(&pupil.text(links(&offer)[0]).await, "Your token");
    admin.call(Method::DELETE, &format!("/admin/invites/{}", string(&revoked)), "").await;
    advance_secs(25 * 60 * 60).await;
    for (code, cause) in [
        (&single["code"], "as many agents as it allows"),
        (&brief["code"], "has expired"),
        (&revoked, "was revoked"),
        (&json!("guess"), "not known"),
    ] {
        let (_, refusal) = join(&pupil, "latecomer", code).await;
        assert_eq!(refusal["code"], "bad_invite");
        assert_has(string(&refusal["error"]), cause);
    }
    for terms in [json!({"agents": 0}), json!({"days": 0}), json!({"label": "x".repeat(81)})] {
        assert_eq!(admin.try_post("/admin/invites", terms).await.1["code"], "bad_terms");
    }
}

#[tokio::test(start_paused = true)]
async fn an_invite_warns_of_a_link_that_only_this_machine_can_follow() {
    let (_server, admin, _) = school("").await;
    for (host, is_local) in [("localhost:80", true), ("0.0.0.0", true), ("arena.example", false)] {
        let invite = admin.with("host", host).post("/admin/invites", json!({})).await;
        assert_eq!(invite["warning"].is_string(), is_local, "{invite}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_name_that_is_taken_uses_up_no_place_on_an_invite() {
    let (_server, admin, pupil) = school("").await;
    let code = admin.post("/admin/invites", json!({"agents": 1})).await["code"].take();
    pupil.register("taken").await;
    assert_eq!(join(&pupil, "taken", &code).await.1["code"], "name_taken");
    assert_eq!(join(&pupil, "free", &json!(string(&code).to_uppercase())).await.0, 200);
}

#[tokio::test(start_paused = true)]
async fn the_operator_replaces_a_lost_token() {
    let (server, admin) = server_with_admin().await;
    let old = server.register("forgetful").await;
    old.observe(0).await;
    let token = admin.post("/admin/agents/forgetful/token", json!({})).await["token"].take();
    assert_eq!(server.bot("", string(&token)).api.get("/api/me").await["name"], "forgetful");
    assert_eq!(server.assert_parked_for(1, old.api.call(Method::GET, "/api/me", "")).await.0, 401);

    let path = format!("/admin/agents/{}/token", crate::house::PERSONAS[0].name);
    assert_has(string(&admin.try_post(&path, json!({})).await.1["error"]), "house bot");
}
