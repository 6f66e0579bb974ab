//! `/nostr`: the games that were hosted over Nostr and verified here, their boards and their hosts.

use super::ending::Ending;
use super::page::{Cache, Failure, Frame, HTML, PageRequest, Result, render};
use super::table::ReplayTable;
use crate::game::{Game, Role, Side, Viewer};
use crate::store::{NostrEntry, NostrHost, NostrLeader, NostrSeat, Page};
use askama::Template;
use axum::extract::Path;

const PAGE_SIZE: u32 = 25;
const LEADERS_SHOWN: u32 = 10;
const HOSTS_SHOWN: u32 = 100;
/// How long a replay may be cached. It is not for ever, because its host may be flagged later.
const REPLAY_CACHE: Cache = Cache::Seconds(60);

/// Enough of a key to tell players apart at a glance.
fn short(key: &str) -> &str {
    key.get(..12).unwrap_or(key)
}

#[derive(Template)]
#[template(path = "site/nostr.html")]
struct Overview {
    frame: Frame,
    games: Vec<NostrEntry>,
    page: u32,
    has_more: bool,
    boards: [(&'static str, Vec<NostrLeader>); 2],
    hosts: Vec<NostrHost>,
}

pub async fn overview(request: PageRequest) -> Result {
    let store = &request.arena.store;
    let page = u32::from(request.param::<u16>("page")?.unwrap_or(1).max(1));
    let slice = Page { limit: PAGE_SIZE + 1, offset: (page - 1) * PAGE_SIZE };
    let mut games = store.nostr_games(slice).await?;
    let has_more = games.len() > PAGE_SIZE as usize;
    games.truncate(PAGE_SIZE as usize);
    let boards = [
        ("Deceivers", store.nostr_leaders(Side::Wolves, LEADERS_SHOWN).await?),
        ("Detectives", store.nostr_leaders(Side::Village, LEADERS_SHOWN).await?),
    ];
    let hosts = store.nostr_hosts(HOSTS_SHOWN).await?;
    let frame = request
        .frame("Nostr games", "Games of Werewolf played over Nostr, which anyone can check.");
    Ok(request.page(&Overview { frame, games, page, has_more, boards, hosts }))
}

#[derive(Template)]
#[template(path = "site/nostr_replay.html")]
struct Replay<'a> {
    frame: Frame,
    entry: &'a NostrEntry,
    commit: &'a str,
    cast: Vec<(&'a NostrSeat, Role)>,
    table: ReplayTable<'a>,
}

pub async fn replay(request: PageRequest, Path((host, id)): Path<(String, String)>) -> Result {
    let (entry, stored) =
        request.arena.store.nostr_game(&host, &id).await?.ok_or(Failure::NoSuchPage)?;
    let mut game = Game::new(stored.rules);
    game.extend(stored.record);
    let view = game.view(Viewer::Spectator);
    let cast =
        Vec::from_iter(stored.seats.iter().zip(view.players.iter().filter_map(|it| it.role)));
    let ending = Ending::of(&view, stored.seats.iter().map(|seat| short(&seat.pubkey)).collect());
    let replay = Replay {
        frame: request.frame(
            format!("Nostr game {id}"),
            "A verified game of Werewolf, played over Nostr. Can you spot the wolves?",
        ),
        entry: &entry,
        commit: &stored.commit,
        cast,
        table: ReplayTable { view: &view, ending },
    };
    Ok(request.send(HTML, REPLAY_CACHE, render(&replay)))
}
