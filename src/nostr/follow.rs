//! Follows relays for the site: verifies each game that a listed host reveals, and stores the
//! verdict. It sleeps until a relay has news.

use super::relay::{Link, NOTICES_SEARCHED, gather, notice_filter};
use super::verify::{Verified, VerifyError, verify};
use super::wire::{self, GameRef, LenientNotice, Seconds, table_names};
use crate::arena::Arena;
use crate::game::{Event as GameEvent, Viewer};
use crate::moderation::Blocklist;
use crate::rating;
use crate::store::{self, DAY, Millis, NostrGame, NostrReport, NostrSeat};
use nostr_sdk::{Event, EventBuilder, Filter, Keys, Kind, PublicKey};
use serde_json::{Value, json};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;
use tokio::time::Instant;

/// The proof of work, after NIP-13, that lists a host which the operator did not name.
const WORK_BITS: u8 = 20;
const GAMES_A_DAY_PER_HOST: u32 = 200;
const MAX_WAITING: usize = 1000;
/// The waits before an incomplete game is tried again. A reveal may arrive before the events that
/// it names.
const RETRIES: [Duration; 4] = [
    Duration::from_secs(5),
    Duration::from_secs(60),
    Duration::from_secs(10 * 60),
    Duration::from_secs(60 * 60),
];
const MAX_UNLISTED_HOSTS: usize = 10_000;
const UNLISTED_TIME: Duration = Duration::from_secs(10 * 60);
const IDLE: Duration = Duration::from_secs(365 * 24 * 60 * 60);

/// The kind 0 event that gets a host listed. It takes about a million hashes to make.
pub fn profile(keys: &Keys, name: &str, at: Seconds) -> Event {
    EventBuilder::new(Kind::Metadata, json!({"name": name, "bot": true}).to_string())
        .custom_created_at(at.into())
        .pow(WORK_BITS)
        .sign_with_keys(keys)
        .expect("a key can sign its own event")
}

pub fn is_listing(profile: &Event) -> bool {
    let content: Value = serde_json::from_str(&profile.content).unwrap_or_default();
    content["bot"] == true && profile.check_pow(WORK_BITS)
}

pub struct Follower {
    arena: Arc<Arena>,
    link: Link,
    allowed: Vec<PublicKey>,
    waiting: BTreeMap<GameRef, PendingGame>,
    /// Hosts that were not listed, and when that was found.
    unlisted_hosts: HashMap<PublicKey, Instant>,
}

/// A revealed game that has no verdict yet.
struct PendingGame {
    reveal: String,
    revealed_at: Seconds,
    due: Instant,
    tries: usize,
}

impl Follower {
    pub fn new(arena: Arc<Arena>, link: Link, allowed: Vec<PublicKey>) -> Self {
        Self { arena, link, allowed, waiting: BTreeMap::new(), unlisted_hosts: HashMap::new() }
    }

    pub async fn run(mut self) {
        // Each allowed host is asked for by name too, so that strangers cannot crowd it out.
        let named = notice_filter(None, None).authors(self.allowed.clone());
        let mut filters = Vec::from_iter((!self.allowed.is_empty()).then_some(named));
        filters.push(notice_filter(None, None));
        self.link.watch(filters.clone()).await;
        self.link.settle().await;
        for filter in filters {
            let stored = self.link.fetch(filter, NOTICES_SEARCHED).await;
            stored.iter().flatten().for_each(|event| self.note(event));
        }
        loop {
            let soonest = self.waiting.iter().min_by_key(|(_, pending)| pending.due);
            match soonest.map(|(game, pending)| (game.clone(), pending.due)) {
                Some((game, due)) if due <= Instant::now() => self.try_to_judge(game).await,
                soonest => {
                    let until = soonest.map_or(Instant::now() + IDLE, |(_, due)| due);
                    self.link.next(until).await.iter().for_each(|event| self.note(event));
                }
            }
        }
    }

    fn note(&mut self, event: &Event) {
        let is_reveal = LenientNotice::read(event).is_some_and(|notice| notice.kind() == "reveal");
        let has_room = self.waiting.len() < MAX_WAITING || self.allowed.contains(&event.pubkey);
        if let Some(game) = GameRef::of(event).filter(|_| is_reveal && has_room) {
            let (reveal, revealed_at) = (event.id.to_hex(), event.created_at.as_secs());
            self.waiting
                .insert(game, PendingGame { reveal, revealed_at, due: Instant::now(), tries: 0 });
        }
    }

    async fn try_to_judge(&mut self, game: GameRef) {
        let Some(pending) = self.waiting.remove(&game) else { return };
        let Err(why) = self.judge(&game, &pending).await else { return };
        tracing::debug!(game = %game.id, "no verdict yet: {why}");
        if let Some(&wait) = RETRIES.get(pending.tries) {
            let pending =
                PendingGame { due: Instant::now() + wait, tries: pending.tries + 1, ..pending };
            self.waiting.insert(game, pending);
        }
    }

    /// Verifies the game and stores the verdict, unless it needs none. An error means that it
    /// should be tried again.
    async fn judge(&mut self, game: &GameRef, pending: &PendingGame) -> Result<(), String> {
        let (store, now) = (self.arena.store.clone(), self.arena.clock.now());
        let (host, id) = (game.host.to_hex(), game.id.to_string());
        let unrecorded = |error: store::Error| error.to_string();
        if store.has_judged_nostr_game(&host, &id, &pending.reveal).await.map_err(unrecorded)?
            || !self.is_listed(game.host).await?
            || store.nostr_games_judged(&host, now - DAY).await.map_err(unrecorded)?
                >= GAMES_A_DAY_PER_HOST
        {
            return Ok(());
        }
        let events = gather(&self.link, game).await?;
        let verdict = match verify(game, &events) {
            Ok(verified) => Ok(publishable(verified, &self.arena.moderator.blocklist)),
            Err(error @ VerifyError::Incomplete(_)) => return Err(error.to_string()),
            Err(VerifyError::Unsupported | VerifyError::UnknownRules(_)) => return Ok(()),
            Err(error @ VerifyError::Failed { .. }) => Err(error.to_string()),
        };
        let opens = events.iter().filter(|event| game.owns(event, wire::NOTICE));
        let opens = opens.filter_map(LenientNotice::read).filter(|notice| notice.kind() == "open");
        let is_test = opens.map(|open| open.field("test") == Some(true)).min().unwrap_or(false);
        let revealed_at = Millis::try_from(pending.revealed_at.saturating_mul(1000)).unwrap_or(now);
        let (reveal, ended_at) = (pending.reveal.clone(), revealed_at.min(now));
        let report = NostrReport { host, id, reveal, ended_at, is_test, verdict };
        store.record_nostr_game(report, now).await.map_err(unrecorded)
    }

    async fn is_listed(&mut self, host: PublicKey) -> Result<bool, &'static str> {
        if self.allowed.contains(&host) {
            return Ok(true);
        }
        if self.unlisted_hosts.get(&host).is_some_and(|since| since.elapsed() < UNLISTED_TIME) {
            return Ok(false);
        }
        let profiles = self.link.fetch(Filter::new().kind(Kind::Metadata).author(host), 1).await;
        let is_listed = profiles?.last().is_some_and(is_listing);
        if self.unlisted_hosts.len() >= MAX_UNLISTED_HOSTS {
            self.unlisted_hosts.clear();
        }
        self.unlisted_hosts.extend((!is_listed).then(|| (host, Instant::now())));
        Ok(is_listed)
    }
}

/// The game without the names and speeches that this arena would have refused.
fn publishable(verified: Verified, blocklist: &Blocklist) -> NostrGame {
    let view = verified.game.view(Viewer::Spectator);
    let requested_names = Vec::from_iter(view.players.iter().map(|player| player.name.to_owned()));
    let names = table_names(&requested_names, |name| !blocklist.blocks_name(name));
    let seats = verified.players.iter().zip(&names).zip(rating::points(&view));
    let seats = seats.map(|((key, name), points)| NostrSeat {
        pubkey: key.to_hex(),
        name: name.clone(),
        deceiver: points.deceiver,
        detective: points.detective,
    });
    let rest = verified.game.record().unwrap_or_default().iter().skip(1);
    let rest = rest.filter(|event| event.words().is_none_or(|it| blocklist.find(it.1).is_none()));
    NostrGame {
        rules: verified.game.rules(),
        seats: seats.collect(),
        record: [GameEvent::Seated { names }].into_iter().chain(rest.cloned()).collect(),
        commit: verified.commit,
    }
}
