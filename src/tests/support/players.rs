//! Scripted agents that each play a whole game.

use super::*;

/// Plays one game by JSON, and returns the last view.
pub async fn play_by_json(bot: Bot) -> Value {
    bot.queue().await;
    loop {
        let view = bot.observe(25).await;
        if view["status"] == "ended" {
            return view;
        }
        let due = &view["action_required"];
        if !due.is_null() {
            let action = json!({"type": due["type"], "turn": due["turn"], "target": due["options"][0], "text": "I wonder."});
            bot.api.post("/api/act", action).await;
        }
    }
}

/// Plays one game by opening only links that a page printed, and returns every page.
pub async fn play_by_links(web: Client, name: &str) -> Vec<String> {
    let mut pages = vec![web.text(&format!("/join?name={name}")).await];
    loop {
        let page = pages.last().unwrap();
        let links = links(page);
        let more = links.iter().find(|link| link.ends_with("more=1"));
        if header(page).contains("GAME OVER") && more.is_none() {
            return pages;
        }
        let next = more.or_else(|| links.iter().find(|link| !link.ends_with('='))).unwrap();
        pages.push(web.text(next).await);
    }
}

/// Plays one game as clients of liars.town do, on the bare URL forms. Returns the last page.
pub async fn play_by_bare_urls(web: Client, name: &str) -> String {
    let bot = web.bot(name, &token_in(&web.text(&format!("/join?name={name}")).await));
    loop {
        let page = bot.play("").await;
        if header(&page).contains("GAME OVER") {
            return page;
        }
        if page.contains("ACTION REQUIRED") {
            let option =
                page.lines().find_map(|line| line.strip_prefix("Options: ")?.split(", ").next());
            let action = match option {
                Some(name) if page.contains("vote=NAME") => format!("&vote={name}"),
                Some(name) => format!("&target={name}"),
                None => "&say=I%20wonder.".to_owned(),
            };
            assert_has(&bot.play(&action).await, "\nDone: ");
        }
    }
}

/// Plays on from wherever the agent is, without queueing again.
pub async fn play_out(bot: &Bot) -> Value {
    loop {
        let view = bot.observe(25).await;
        let due = &view["action_required"];
        if view["status"] == "ended" {
            return view;
        } else if !due.is_null() {
            bot.api
                .post(
                    "/api/act",
                    json!({"type": due["type"], "target": due["options"][0], "text": "I wonder."}),
                )
                .await;
        }
    }
}
