//! Finds games on relays, and fetches all that the verifier needs of one.

use super::link::Link;
use crate::game::MAX_SEATS;
use crate::nostr::wire::{
    self, DM, Envelope, GameId, GameRef, NOTICE, Notice, SIGNUP, SPEECH, VOTE,
};
use nostr_sdk::{Event, EventId, Filter, PublicKey};
use std::collections::{BTreeMap, BTreeSet};

pub const NOTICES_SEARCHED: usize = 2000;
/// The most notices that are fetched for a game. The longest game has 44.
const MAX_NOTICES: usize = 200;
/// The most events that are fetched by id. The longest game names 238.
const MAX_NAMED: usize = 400;
const IDS_PER_REQUEST: usize = 100;
/// The most events that one request fetches. The longest game allows 200 speeches a seat.
const MAX_PER_PLAYER: usize = 250;

/// The games that have a notice among `events`, in the order of their first.
pub fn games_in(events: &[Event]) -> Vec<GameRef> {
    let mut seen = BTreeSet::new();
    events.iter().filter_map(GameRef::of).filter(|game| seen.insert(game.clone())).collect()
}

pub fn notice_filter(host: Option<PublicKey>, id: Option<&GameId>) -> Filter {
    host.into_iter().fold(wire::filter(NOTICE, id), Filter::author)
}

pub async fn games_on(
    link: &Link,
    host: Option<PublicKey>,
    id: Option<&GameId>,
) -> Result<Vec<GameRef>, &'static str> {
    Ok(games_in(&link.fetch(notice_filter(host, id), NOTICES_SEARCHED).await?))
}

/// Fetches a game's events, oldest first. Those that the notices name are fetched by id, and the
/// rest player by player, so that no flood of other events can crowd them out.
pub async fn gather(link: &Link, game: &GameRef) -> Result<Vec<Event>, &'static str> {
    let notices = link.fetch(game.filter(NOTICE), MAX_NOTICES).await?;
    let (mut named, mut players, mut dm_pubkey) = (Vec::<EventId>::new(), BTreeSet::new(), None);
    for event in &notices {
        match serde_json::from_str(&event.content).map(|it: Envelope| it.notice) {
            Ok(Notice::Start(start)) => {
                named.extend(start.players.iter().map(|player| player.signup));
                named.extend(start.dms.into_values());
                players.extend(start.players.iter().map(|player| player.pubkey));
                dm_pubkey = Some(start.dm_pubkey);
            }
            Ok(Notice::Result(closing)) => {
                named.extend(closing.votes.into_iter().flatten());
                named.extend(closing.dms.into_iter().flat_map(BTreeMap::into_values));
            }
            Ok(Notice::Reveal(reveal)) => {
                named.extend(reveal.nights.into_iter().flat_map(|night| night.actions));
            }
            _ => {}
        }
    }
    named.truncate(MAX_NAMED);
    let mut filters =
        Vec::from_iter(named.chunks(IDS_PER_REQUEST).map(|ids| Filter::new().ids(ids.to_vec())));
    for player in players.into_iter().take(MAX_SEATS) {
        let public = game.filter(SPEECH).kinds([SIGNUP, VOTE]);
        let secret = Filter::new().kind(DM).pubkeys(dm_pubkey);
        filters.extend([public, secret].map(|filter| filter.author(player)));
    }
    let mut events = BTreeMap::new();
    let entry = |event: Event| ((event.created_at, event.id), event);
    events.extend(notices.into_iter().map(entry));
    for filter in filters {
        let found = link.fetch(filter, MAX_PER_PLAYER).await?;
        events.extend(found.into_iter().map(entry));
    }
    Ok(events.into_values().collect())
}
