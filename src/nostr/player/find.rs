//! Finds a game for a player to join or go back to.

use super::play::LONGEST_SILENCE;
use crate::game::COMMONS;
use crate::nostr::relay::{Link, NOTICES_SEARCHED, notice_filter};
use crate::nostr::wire::{self, GameId, GameRef, LenientNotice, SKEW};
use nostr_sdk::PublicKey;
use std::collections::BTreeMap;
use tokio::time::Instant;

/// A running game in which `me` has a seat, or else the newest that takes signups. If there is
/// neither, it waits for one to open.
pub async fn find_game(
    link: &mut Link,
    me: PublicKey,
    host: Option<PublicKey>,
    id: Option<&GameId>,
) -> Result<GameRef, String> {
    let phase = COMMONS.act_time.as_secs();
    let is_ahead = |notice: &LenientNotice, grace| {
        let deadline = notice.field("deadline").unwrap_or(notice.at.saturating_add(phase));
        wire::now() < deadline.saturating_add(grace)
    };
    let mut games = BTreeMap::<GameRef, Vec<LenientNotice>>::new();
    for event in link.fetch(notice_filter(host, id), NOTICES_SEARCHED).await? {
        if let Some((game, notice)) = GameRef::of(&event).zip(LenientNotice::read(&event)) {
            games.entry(game).or_default().push(notice);
        }
    }
    let choices = games.iter().filter_map(|(game, notices)| {
        let of = |kind| notices.iter().filter(move |notice| notice.kind() == kind);
        let (open, start) = (of("open").next()?, of("start").next());
        let is_joinable = match start {
            _ if of("end").chain(of("cancel")).next().is_some() || game.host == me => false,
            None => is_ahead(open, 0),
            Some(start) => {
                start.people("players").any(|(key, _)| key == me)
                    && (id.is_some() || of("phase").any(|phase| is_ahead(phase, SKEW)))
            }
        };
        // A game that was asked for by id is chosen anyway, and the player then says why it cannot
        // play.
        let is_playable = id.is_some() || open.rules().is_ok();
        (is_joinable && is_playable).then_some((start.is_some(), open.at, game))
    });
    match (choices.max(), id) {
        (Some((.., game)), _) => return Ok(game.clone()),
        (None, Some(id)) => return Err(format!("these relays have no game {id} to join")),
        (None, None) => tracing::info!("waiting for a game to open"),
    }
    link.keep_pace_with(COMMONS.act_time);
    link.watch(vec![notice_filter(host, None).since((wire::now() - SKEW).into())]).await;
    let until = Instant::now() + LONGEST_SILENCE;
    while let Some(event) = link.next(until).await {
        let opens = LenientNotice::read(&event)
            .is_some_and(|it| it.kind() == "open" && it.rules().is_ok() && is_ahead(&it, 0));
        let is_new = |game: &GameRef| opens && game.host != me && !games.contains_key(game);
        if let Some(game) = GameRef::of(&event).filter(is_new) {
            return Ok(game);
        }
    }
    Err("no game opened in two days".to_owned())
}
