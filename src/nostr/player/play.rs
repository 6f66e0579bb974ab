//! Plays one seat over relays. It keeps nothing on disk: after a restart the relays tell it what
//! it has done.

use super::decider::Decider;
use super::knowledge::{Knowledge, Turn};
use crate::game::COMMONS;
use crate::nostr::relay::Link;
use crate::nostr::wire::{self, GameRef, Period, Seconds, signup};
use nostr_sdk::{Event, Keys};
use std::ops::Range;
use std::time::Duration;
use tokio::time::Instant;

const EVENTS_FETCHED: usize = 2000;
/// How long a game may be silent before its host is given up on.
pub(super) const LONGEST_SILENCE: Duration = Duration::from_secs(48 * 60 * 60);
const LONGEST_PHASE: Seconds = 24 * 60 * 60;
/// A pause is the pace times a number in this range.
const PACE_SPREAD: Range<f64> = 0.5..1.5;
const PAUSES_A_PHASE: u32 = 60;
/// It votes once nobody has spoken for this many pauses.
const QUIET_PAUSES: u32 = 2;
/// The shares of the time left that a pause, a model's call and a day's talk may take.
const PAUSE_SHARE: f64 = 0.125;
const MODEL_SHARE: f64 = 0.25;
const TALK_SHARE: f64 = 0.5;

pub struct Player {
    link: Link,
    known: Knowledge,
    decider: Decider,
    /// The typical pause before a move. With `None` it follows from the length of a phase.
    pace: Option<Duration>,
    /// Whether it watches the events of a game that has started.
    watches_started_game: Option<bool>,
}

impl Player {
    pub fn new(
        link: Link,
        game: GameRef,
        keys: Keys,
        decider: Decider,
        pace: Option<Duration>,
    ) -> Self {
        Self { link, known: Knowledge::new(game, keys), decider, pace, watches_started_game: None }
    }

    /// Signs up unless it has, plays to the end, and says in words how the game ended.
    pub async fn play(mut self, name: Option<&str>) -> Result<String, String> {
        self.catch_up().await;
        self.check_rules()?;
        if self.known.roster.is_none() && !self.known.has_signed_up {
            self.send(signup(&self.known.game, &self.known.keys, name, wire::now()));
        }
        loop {
            self.check_rules()?;
            if let Some(ending) = self.known.ending.take() {
                self.link.close().await;
                return Ok(ending);
            } else if self.known.roster.is_some() && self.known.seat().is_none() {
                return Err("the game started without this player".to_owned());
            }
            match self.known.turn() {
                Some(turn) if turn.period.is_day => self.play_day(turn).await?,
                // The pause includes the time spent deciding, so that the timing reveals no role.
                Some(night) => self.act(&night, self.after_a_pause(&night)).await?,
                None if self.listen(Instant::now() + LONGEST_SILENCE).await => {}
                None => return Err("the host has been silent for two days".to_owned()),
            }
        }
    }

    /// Fails if the host has named a version of the rules that this program does not have.
    fn check_rules(&self) -> Result<(), String> {
        match self.known.open.as_ref().map(|open| open.rules()) {
            Some(Err(why)) => Err(format!("cannot play this game: {why}")),
            _ => Ok(()),
        }
    }

    /// Reads every stored event of the game, so that the player does nothing twice after a restart.
    async fn catch_up(&mut self) {
        while self.watches_started_game != Some(self.known.roster.is_some()) {
            self.watches_started_game = Some(self.known.roster.is_some());
            let filters = self.known.filters();
            for filter in filters.clone() {
                let stored = self.link.fetch(filter, EVENTS_FETCHED).await;
                stored.iter().flatten().for_each(|event| self.known.learn(event));
            }
            self.link.watch(filters).await;
        }
        self.link.keep_pace_with(self.phase_time());
    }

    /// Waits for one event and learns from it. It returns false if none came in time.
    async fn listen(&mut self, until: Instant) -> bool {
        let Some(event) = self.link.next(until).await else { return false };
        self.known.learn(&event);
        self.catch_up().await;
        true
    }

    /// Listens until `until`, and returns the turn as it then is. It returns `None` if the turn is
    /// over.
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

    async fn play_day(&mut self, mut turn: Turn) -> Result<(), String> {
        let talk_ends = Instant::now() + self.time_left(&turn).mul_f64(TALK_SHARE);
        let (mut heard, mut quiet_since) = (0, Instant::now());
        while Instant::now() < talk_ends {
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
            match (self.decider.speak(&turn, time).await, &self.known.roster) {
                (Some(words), Some(roster)) => {
                    let keys = &self.known.keys;
                    self.send(roster.write_speech(keys, turn.period, heard, &words, wire::now()));
                }
                _ if quiet_since.elapsed() >= QUIET_PAUSES * self.usual_pause(&turn) => break,
                _ => {}
            }
        }
        self.act(&turn, Instant::now()).await
    }

    async fn act(&mut self, turn: &Turn, earliest: Instant) -> Result<(), String> {
        let play = self.decider.act(turn, self.thinking_time(turn)).await;
        if self.wait(turn.period, earliest).await.is_some() {
            let (roster, keys) = (self.known.roster.as_ref(), &self.known.keys);
            let event =
                roster.and_then(|it| it.write_action(keys, turn.period, &play, wire::now()));
            self.send(event.ok_or("the host's DM key is not a key")?);
        }
        Ok(())
    }
}
