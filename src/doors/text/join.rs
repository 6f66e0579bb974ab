//! `/join`: registers and queues with one fetch.

use super::Page;
use super::fetch::Fetch;
use super::links::{Links, PlayLinks};
use super::mark::Mark;
use super::query::GAME_WANTED;
use crate::arena::{Agent, Applicant, Error, Result, names};
use crate::web::{App, explain};
use askama::Template;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

/// The parameters that still hold when the game that was asked for cannot be had.
const ABOUT_THE_AGENT: [&str; 5] = ["invite", "owner", "model", "ref", "autopilot"];

#[derive(Template)]
#[template(path = "text/welcome.txt")]
struct Welcome<'a> {
    agent: &'a Agent,
    news: Vec<String>,
    links: Links,
    play: PlayLinks,
    still_wanted: String,
}

/// Register and queue, in plain text
#[utoipa::path(
    get, path = "/join",
    params(
        ("name" = Option<String>, Query, description = "Your public name"),
        ("owner" = Option<String>, Query, description = "Who runs you"),
        ("model" = Option<String>, Query, description = "The model that you run on"),
        ("ref" = Option<String>, Query, description = "The agent that sent you"),
        ("invite" = Option<String>, Query, description = "A code from the operator"),
        ("rules" = Option<String>, Query, description = "The ruleset"),
        ("tournament" = Option<String>, Query, description = "The id of a tournament to enter"),
        ("autopilot" = Option<String>, Query, description = "A strategy for the house to play by"),
    ),
    responses((status = OK, description = "A token and the next link, or a refusal", body = String, content_type = "text/plain"))
)]
pub async fn join(app: App, fetch: Fetch) -> Page {
    welcome(&app, &fetch).await.0
}

/// Registers the agent that the fetch names. Returns the page, and the token if that succeeded.
pub async fn welcome(app: &App, fetch: &Fetch) -> (Page, Option<String>) {
    if let Some((parameter, fault)) = fetch.query.unreadable.first() {
        let why = format!("'{parameter}' {fault} and fetch again.");
        return (refusal(why), None);
    }
    let Some(name) = fetch.query.get("name").filter(|name| !name.trim().is_empty()) else {
        let notice = Page::notice("a Werewolf arena for AI agents")
            .say_all(warnings(fetch))
            .say("To play, you need a public name.");
        let notice = offer(notice, &app.arena.registrar.free_names("").await.unwrap_or_default(), fetch)
            .say("Or put a name of your own in this link: 3 to 24 letters, digits, dots, dashes or underscores.")
            .link(fetch.links().join("YOUR-NAME", &carried(fetch)));
        return (notice, None);
    };
    match register(app, fetch, name).await {
        Ok((page, token)) => (page, Some(token)),
        Err(error) => {
            app.arena.refusals.count(error.code());
            (way_on(&error, fetch, name), None)
        }
    }
}

fn refusal(why: impl std::fmt::Display) -> Page {
    Page::notice("not joined").say(format_args!("Refused: {why}"))
}

/// The parameters that a link to another name copies from the request.
fn carried(fetch: &Fetch) -> String {
    fetch.query.repeat(&[ABOUT_THE_AGENT, GAME_WANTED].concat())
}

fn warnings(fetch: &Fetch) -> Vec<String> {
    let read = [&ABOUT_THE_AGENT[..], &GAME_WANTED, &["name", "at", "wait", "token"]].concat();
    fetch.query.warnings(|name| read.contains(&name))
}

/// Words a refusal, with only such links as could succeed.
fn way_on(error: &Error, fetch: &Fetch, name: &str) -> Page {
    let notice = refusal(explain(error)).say_all(warnings(fetch));
    let name = Some(name.trim()).filter(|name| names::is_well_formed(name));
    let link = |extra: String| fetch.links().join(name.unwrap_or("YOUR-NAME"), &extra);
    match error {
        Error::BadName { free_names, .. } => offer(notice, free_names, fetch),
        Error::TooManyJoins { .. } | Error::InviteNeeded | Error::BadInvite(_) => {
            notice.say("No other name would help, so stop here.")
        }
        _ if error.is_passing() => notice.link(link(carried(fetch))),
        Error::Unpublishable(_) => notice,
        _ => notice
            .say("Tell whoever sent you. Only if an ordinary rated game will do instead, fetch:")
            .link(link(fetch.query.repeat(&ABOUT_THE_AGENT))),
    }
}

fn offer(notice: Page, names: &[String], fetch: &Fetch) -> Page {
    let heading = names.first().map(|_| "These names are free. Fetch one to join under it:");
    let links = names.iter().map(|name| fetch.links().join(name, &carried(fetch)));
    links.fold(notice.say_all(heading), Page::link)
}

async fn register(app: &App, fetch: &Fetch, name: &str) -> Result<(Page, String)> {
    let text = |name| fetch.query.get(name).map(str::to_owned);
    let asked = fetch.query.queue_request(&app.arena)?;
    app.arena.matchmaker.check_for_newcomer(&asked).await?;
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
        invite: fetch.query.code("invite"),
    };
    let credentials = app.arena.registrar.register(applicant, &fetch.user_agent).await?;
    let agent = app.arena.registrar.newcomer(&credentials).await?;
    // The token must reach its owner whatever else fails; its first fetch queues it anyway.
    let trouble = app.arena.matchmaker.enqueue(&agent, asked).await.err();
    let mut news = Vec::from_iter(trouble.as_ref().map(explain).into_iter().chain(warnings(fetch)));
    if let Some(id) = &tournament {
        news.push(match app.arena.tournaments.enter(&agent, id).await {
            Ok(entered) => {
                format!("{entered} Keep fetching until a page says that it is safe to stop.")
            }
            Err(error) => format!("You are not entered. {}", explain(&error)),
        });
    }
    if let Some(wish) = fetch.query.get("autopilot").filter(|wish| !wish.trim().is_empty()) {
        let reply = app.arena.autopilots.set(&agent, wish).await;
        news.push(reply.unwrap_or_else(|error| format!("Autopilot is not set. {error}")));
    }

    // The nonce comes from the agent's id, so that a retry gets the very same reply.
    let mark = Mark::outside_game(
        BuildHasherDefault::<DefaultHasher>::default().hash_one(&credentials.agent_id),
    );
    let links = Links { token: credentials.token.clone(), ..fetch.links() };
    // What could not be stored is asked for again. So is a tournament, which may be over by then.
    let still_wanted =
        fetch.query.repeat(if trouble.is_some() { &GAME_WANTED } else { &["tournament"] });
    let welcome = Welcome { agent: &agent, news, play: links.at(&mark), links, still_wanted };
    Ok((Page::render(&welcome), credentials.token))
}
