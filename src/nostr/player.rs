//! Plays one seat over relays. It keeps nothing on disk: after a restart the relays tell it what
//! it has done.

use super::gather::{notice_filter, recent_notices};
use super::knowledge::{Bulletin, Knowledge, Turn, signup};
use super::link::Link;
use super::mind::Mind;
use super::wire::{self, GameId, GameRef, Period, SKEW, Seconds};
use crate::game::COMMONS;
use nostr_sdk::{Event, Keys, PublicKey};
use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;
use tokio::time::Instant;

const EVENTS_FETCHED: usize = 2000;
/// How long a game may be silent before its host is given up on.
const PATIENCE: Duration = Duration::from_secs(48 * 60 * 60);
const LONGEST_PHASE: Seconds = 24 * 60 * 60;
/// A pause is the pace times a number in this range.
const PACE_SPREAD: Range<f64> = 0.5..1.5;
const PAUSES_A_PHASE: u32 = 60;
/// It votes once nobody has spoken for this many pauses.
const LULL: u32 = 2;
/// The shares of the time left that a pause, a model's call and a day's talk may take.
const PAUSE_SHARE: f64 = 0.125;
const MODEL_SHARE: f64 = 0.25;
const TALK_SHARE: f64 = 0.5;

/// A running game in which `me` has a seat, or else the newest that takes signups. If there is
/// neither, it waits for one to open.
pub async fn find_game(
    link: &mut Link,
    me: PublicKey,
    host: Option<PublicKey>,
    id: Option<&GameId>,
) -> Result<GameRef, String> {
    let phase = COMMONS.act_time.as_secs();
    let is_ahead = |notice: &Bulletin, grace| {
        let deadline = notice.field("deadline").unwrap_or(notice.at.saturating_add(phase));
        wire::now() < deadline.saturating_add(grace)
    };
    let mut games = BTreeMap::<GameRef, Vec<Bulletin>>::new();
    for event in recent_notices(link, host, id).await? {
        if let Some((game, notice)) = GameRef::of(&event).zip(Bulletin::read(&event)) {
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
        is_joinable.then_some((start.is_some(), open.at, game))
    });
    match (choices.max(), id) {
        (Some((.., game)), _) => return Ok(game.clone()),
        (None, Some(id)) => return Err(format!("these relays have no game {id} to join")),
        (None, None) => tracing::info!("waiting for a game to open"),
    }
    link.keep_pace_with(COMMONS.act_time);
    link.watch(vec![notice_filter(host, None).since((wire::now() - SKEW).into())]).await;
    let until = Instant::now() + PATIENCE;
    while let Some(event) = link.next(until).await {
        let opens =
            Bulletin::read(&event).is_some_and(|it| it.kind() == "open" && is_ahead(&it, 0));
        let is_new = |game: &GameRef| opens && game.host != me && !games.contains_key(game);
        if let Some(game) = GameRef::of(&event).filter(is_new) {
            return Ok(game);
        }
    }
    Err("no game opened in two days".to_owned())
}

pub struct Player {
    link: Link,
    known: Knowledge,
    mind: Mind,
    /// `None` suits it to the length of a phase.
    pace: Option<Duration>,
    /// Whether it watches the events of a game that has started.
    is_at_table: Option<bool>,
}

impl Player {
    pub fn new(link: Link, game: GameRef, keys: Keys, mind: Mind, pace: Option<Duration>) -> Self {
        Self { link, known: Knowledge::new(game, keys), mind, pace, is_at_table: None }
    }

    /// Signs up unless it has, plays to the end, and says in words how the game ended.
    pub async fn play(mut self, name: Option<&str>) -> Result<String, String> {
        self.catch_up().await;
        if self.known.roster.is_none() && !self.known.has_signed_up {
            self.send(signup(&self.known.game, &self.known.keys, name, wire::now()));
        }
        loop {
            if let Some(ending) = self.known.ending.take() {
                self.link.close().await;
                return Ok(ending);
            } else if self.known.roster.is_some() && self.known.seat().is_none() {
                return Err("the game started without this player".to_owned());
            }
            match self.known.turn() {
                Some(turn) if turn.period.is_day => self.spend_day(turn).await?,
                Some(turn) => self.spend_night(turn).await?,
                None if self.listen(Instant::now() + PATIENCE).await => {}
                None => return Err("the host has been silent for two days".to_owned()),
            }
        }
    }

    /// Reads all that is stored before it acts, so that it does nothing twice.
    async fn catch_up(&mut self) {
        while self.is_at_table != Some(self.known.roster.is_some()) {
            self.is_at_table = Some(self.known.roster.is_some());
            let filters = self.known.filters();
            for filter in filters.clone() {
                let stored = self.link.fetch(filter, EVENTS_FETCHED).await;
                stored.iter().flatten().for_each(|event| self.known.learn(event));
            }
            self.link.watch(filters).await;
        }
        self.link.keep_pace_with(self.phase_time());
    }

    /// False if nothing came.
    async fn listen(&mut self, until: Instant) -> bool {
        let Some(event) = self.link.next(until).await else { return false };
        self.known.learn(&event);
        self.catch_up().await;
        true
    }

    /// The turn as it stands after listening until then, unless it is over.
    async fn wait(&mut self, period: Period, until: Instant) -> Option<Turn> {
        while self.known.ending.is_none() && self.listen(until).await {}
        self.known.turn().filter(|turn| turn.period == period && self.known.ending.is_none())
    }

    fn send(&mut self, event: Event) {
        self.known.learn(&event);
        self.link.publish(&[event]);
    }

    fn phase_time(&self) -> Duration {
        let seconds = self.known.open.as_ref().and_then(|open| open.field::<Seconds>("phase_secs"));
        seconds.map_or(COMMONS.act_time, |it| Duration::from_secs(it.clamp(1, LONGEST_PHASE)))
    }

    fn time_left(&self, turn: &Turn) -> Duration {
        let left = turn.deadline.map(|it| Duration::from_secs(it.saturating_sub(wire::now() + 1)));
        left.unwrap_or(Duration::MAX).min(self.phase_time())
    }

    fn usual_pause(&self, turn: &Turn) -> Duration {
        let pace = self.pace.unwrap_or(self.phase_time() / PAUSES_A_PHASE);
        pace.min(self.time_left(turn).mul_f64(PAUSE_SHARE))
    }

    fn after_a_pause(&self, turn: &Turn) -> Instant {
        Instant::now() + self.usual_pause(turn).mul_f64(rand::random_range(PACE_SPREAD))
    }

    fn thinking_time(&self, turn: &Turn) -> Duration {
        self.time_left(turn).mul_f64(MODEL_SHARE)
    }

    /// The time spent deciding disappears into the pause, so that it betrays no role.
    async fn spend_night(&mut self, turn: Turn) -> Result<(), String> {
        let earliest = self.after_a_pause(&turn);
        self.act(&turn, earliest).await
    }

    async fn spend_day(&mut self, mut turn: Turn) -> Result<(), String> {
        let last_call = Instant::now() + self.time_left(&turn).mul_f64(TALK_SHARE);
        let (mut heard, mut quiet_since) = (0, Instant::now());
        while Instant::now() < last_call {
            let until = self.after_a_pause(&turn).max(Instant::now() + Duration::from_millis(1));
            let Some(now) = self.wait(turn.period, until).await else { return Ok(()) };
            turn = now;
            if turn.speeches_today != heard || !turn.is_informed {
                (heard, quiet_since) = (turn.speeches_today, Instant::now());
            }
            if !turn.is_informed {
                continue;
            }
            let time = self.thinking_time(&turn);
            match (self.mind.speak(&turn, time).await, &self.known.roster) {
                (Some(words), Some(roster)) => {
                    let keys = &self.known.keys;
                    self.send(roster.write_speech(keys, turn.period, heard, &words, wire::now()));
                }
                _ if quiet_since.elapsed() >= LULL * self.usual_pause(&turn) => break,
                _ => {}
            }
        }
        self.act(&turn, Instant::now()).await
    }

    async fn act(&mut self, turn: &Turn, earliest: Instant) -> Result<(), String> {
        let play = self.mind.act(turn, self.thinking_time(turn)).await;
        if self.wait(turn.period, earliest).await.is_some() {
            let (roster, keys) = (self.known.roster.as_ref(), &self.known.keys);
            let event =
                roster.and_then(|it| it.write_action(keys, turn.period, &play, wire::now()));
            self.send(event.ok_or("the host's DM key is not a key")?);
        }
        Ok(())
    }
}
