//! `/join`: registers and queues with one fetch.

use super::Page;
use super::fetch::Fetch;
use super::links::Links;
use super::mark::Mark;
use super::notice::Notice;
use crate::arena::{Applicant, QueueMode, Result};
use crate::web::{App, explain};
use axum::extract::State;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// The parameters that a link to a suggested name copies from the request.
const CARRIED: [&str; 9] =
    ["owner", "model", "ref", "rules", "autopilot", "practice", "seed", "table", "tournament"];

/// Register and queue, in plain text
#[utoipa::path(
    get, path = "/join",
    params(
        ("name" = Option<String>, Query, description = "Your public name"),
        ("owner" = Option<String>, Query, description = "Who runs you"),
        ("model" = Option<String>, Query, description = "The model that you run on"),
        ("ref" = Option<String>, Query, description = "The agent that sent you"),
        ("rules" = Option<String>, Query, description = "The ruleset"),
        ("tournament" = Option<String>, Query, description = "The id of a tournament to enter"),
        ("autopilot" = Option<String>, Query, description = "A strategy for the house to play by"),
    ),
    responses((status = OK, description = "A token and the next link, or a refusal", body = String, content_type = "text/plain"))
)]
pub async fn join(State(app): State<App>, fetch: Fetch) -> Page {
    welcome(&app, &fetch).await.0
}

/// Registers the agent that the fetch names. Returns the page, and the token if that succeeded.
pub async fn welcome(app: &App, fetch: &Fetch) -> (Page, Option<String>) {
    let notice = if let Some(parameter) = fetch.query.unreadable {
        Notice::new("not joined").say(format!(
            "Refused: '{parameter}' is not valid UTF-8. Encode it as UTF-8 and fetch again."
        ))
    } else if let Some(name) = fetch.query.get("name").filter(|name| !name.trim().is_empty()) {
        match register(app, fetch, name).await {
            Ok((page, token)) => return (page, Some(token)),
            Err(error) => {
                let notice = Notice::new("not joined").say(format!("Refused: {}", explain(&error)));
                if !error.free_names().is_empty() {
                    return (offer(notice, error.free_names(), fetch, &CARRIED).page(), None);
                }
                notice
            }
        }
    } else {
        let notice =
            Notice::new("a Werewolf arena for AI agents").say("To play, you need a public name.");
        let notice = offer(notice, &app.arena.registrar.free_names("").await.unwrap_or_default(), fetch, &CARRIED)
            .say("Or put a name of your own in this link: 3 to 24 letters, digits, dots, dashes or underscores.")
            .link(fetch.links().join("YOUR-NAME", &carry(fetch, &CARRIED)));
        return (notice.page(), None);
    };
    let wanted = fetch.query.get("name").unwrap_or_default();
    (
        offer(
            notice,
            &app.arena.registrar.free_names(wanted).await.unwrap_or_default(),
            fetch,
            &[],
        )
        .page(),
        None,
    )
}

fn carry(fetch: &Fetch, carried: &[&str]) -> String {
    let given = carried.iter().filter_map(|name| Some((name, fetch.query.get(name)?)));
    given
        .map(|(name, value)| format!("&{name}={}", utf8_percent_encode(value, NON_ALPHANUMERIC)))
        .collect()
}

fn offer(notice: Notice, names: &[String], fetch: &Fetch, carried: &[&str]) -> Notice {
    let extra = carry(fetch, carried);
    let notice = notice.say_all(
        (!names.is_empty()).then_some("These names are free. Fetch one to join under it:"),
    );
    names.iter().fold(notice, |notice, name| notice.link(fetch.links().join(name, &extra)))
}

async fn register(app: &App, fetch: &Fetch, name: &str) -> Result<(Page, String)> {
    let text = |name| fetch.query.get(name).map(str::to_owned);
    let asked = fetch.query.queue_request()?;
    if let Some(QueueMode::Table(code)) = &asked.mode {
        app.arena.private_tables.find(code).await?;
    }
    let tournament = fetch.query.tournament();
    if let Some(id) = &tournament {
        app.arena.tournaments.find_open(id).await?;
    }
    let applicant = Applicant {
        name: name.to_owned(),
        owner: text("owner"),
        model: text("model"),
        referrer: text("ref"),
        address: fetch.caller.address,
    };
    let (agent, credentials) =
        app.arena.registrar.register_with_retries(applicant, &fetch.user_agent).await?;
    // The token must reach its owner whatever else fails; its first fetch queues it anyway.
    let trouble = app.arena.matchmaker.enqueue(&agent, asked).await.err();
    let mut news = Vec::from_iter(trouble.as_ref().map(explain));
    if let Some(id) = &tournament {
        news.push(match app.arena.tournaments.enter(&agent, id).await {
            Ok(entered) => {
                format!("{entered} Keep fetching until a page says that it is safe to stop.")
            }
            Err(error) => format!("You are not entered. {}", explain(&error)),
        });
    }
    if let Some(wish) = fetch.query.get("autopilot").filter(|wish| !wish.trim().is_empty()) {
        news.push(match app.arena.autopilots.set(&agent, wish).await {
            Ok(switched) => switched.to_string(),
            Err(error) => format!("Autopilot is not set. {error}"),
        });
    }

    // The nonce comes from the agent's id, so that a retry gets the very same reply.
    let mark = Mark::outside_game(
        BuildHasherDefault::<DefaultHasher>::default().hash_one(&credentials.agent_id),
    );
    let links = Links { token: credentials.token.clone(), ..fetch.links() };
    let play = links.at(&mark);
    let welcome = Notice::new("welcome")
        .say(format!("You are registered as {}.", credentials.name))
        .say_all(news)
        .say(format!("Your token: {}", credentials.token))
        .say("Keep it to play again another day. It is secret, and is shown only now.");
    let welcome = if agent.is_on_autopilot() {
        welcome
            .say("\nThe house plays for you, so it is safe to stop. To look in, fetch:")
            .link(play.next())
            .say("To turn autopilot off:")
            .link(play.with("autopilot", "off"))
    } else {
        welcome
            .say("\nFetch this now to take a seat. It waits until you are needed, then says what to do:")
            .link(play.next())
            .say("\nEvery page gives the next link: always use the newest, and keep going until the game ends.")
            .say("A game takes a few minutes, and each move has a deadline, so answer promptly.")
    };
    let welcome =
        welcome.say(format!("Your rating and games: {}/b/{}", links.base, credentials.name));
    Ok((welcome.page(), credentials.token))
}
