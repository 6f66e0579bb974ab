//! Runs a [`Host`] against relays and the clock. Nothing is published before it is on disk.

use super::state::{GameSettings, Host};
use crate::game::Winner;
use crate::house::PERSONAS;
use crate::nostr::key_file::KeyFile;
use crate::nostr::player::{Decider, Player};
use crate::nostr::relay::Link;
use crate::nostr::wire::{self, GameRef, Seconds};
use nostr_sdk::{Event, Keys, RelayUrl};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use tokio::task::JoinSet;
use tokio::time::Instant;

const ACTIONS_FETCHED: usize = 2000;
/// How long to wait before asking relays that did not answer again.
const RETRY: Duration = Duration::from_secs(1);
/// How many requests a connected relay may leave unanswered past a deadline before the phase closes
/// anyway. Without this limit, a flood of events could keep a phase open.
const MAX_UNANSWERED: u32 = 6;
/// A timer stands still while the machine sleeps, so no wait for a date is longer than this.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

pub struct Hosting {
    host: Host,
    file: KeyFile,
    link: Link,
    relays: Vec<RelayUrl>,
    house_keys: Vec<Keys>,
    pub is_resumed: bool,
}

/// When the wall clock will read `date`, or sooner if that is far off.
fn instant_of(date: Seconds) -> Instant {
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
    Instant::now() + Duration::from_secs(date).saturating_sub(now).min(LONGEST_WAIT)
}

impl Hosting {
    /// Resumes the game in the key's game file with its saved settings, or else opens one with
    /// `settings`.
    pub async fn start(
        file: KeyFile,
        relays: &[RelayUrl],
        settings: GameSettings,
    ) -> Result<Self, String> {
        let resumed = file.load_game()?.map(|saved| Host::resume(file.keys.clone(), saved));
        let resumed = resumed.transpose().map_err(|why| file.unusable_game(why))?;
        let mut link = Link::connect_to_play(relays, file.keys.public_key()).await?;
        let is_resumed = resumed.is_some();
        let host = resumed.unwrap_or_else(|| Host::open(file.keys.clone(), settings, wire::now()));
        let house_keys = file.house_keys(host.saved.settings.house)?;
        file.save_game(&host.saved)?;
        link.keep_pace_with(Duration::from_secs(host.saved.settings.phase_secs));
        if is_resumed {
            link.offer(host.evidence().cloned());
            link.ensure(host.saved.signed.clone());
        } else {
            link.publish(&host.saved.signed);
        }
        Ok(Self { host, file, link, relays: relays.to_vec(), house_keys, is_resumed })
    }

    pub fn game(&self) -> &GameRef {
        &self.host.game
    }

    /// Publishes an event that is no part of the game.
    pub fn offer(&mut self, event: Event) {
        self.link.offer([event]);
    }

    /// Runs the game to its reveal. `None` if too few players came.
    pub async fn run(mut self, house_pace: Option<Duration>) -> Result<Option<Winner>, String> {
        let mut house = self.start_house_players(house_pace);
        if self.is_resumed {
            // A subscription gives the newest first, and it is a player's first action that counts.
            self.catch_up().await?;
        }
        while let Some(deadline) = self.host.saved.deadline {
            if let Some(period) = self.host.period() {
                tracing::info!("{period} is open");
            }
            self.link.watch(vec![self.host.filter()]).await;
            self.collect(deadline).await?;
            let (signed, cited) = (self.host.saved.signed.len(), self.host.evidence().count());
            self.host.advance(wire::now(), &mut rand::rng());
            self.file.save_game(&self.host.saved)?;
            self.link.publish(&self.host.saved.signed[signed..]);
            self.link.offer(self.host.evidence().skip(cited).cloned());
        }
        let is_published = self.link.flush().await;
        house.shutdown().await;
        self.link.close().await;
        if !is_published {
            return Err(format!(
                "no relay has taken all of the game's events; run this again with one that will, \
                 or delete {} to give the game up",
                self.file.game_path.display()
            ));
        }
        self.file.remove_game()?;
        Ok(self.host.winner())
    }

    /// Starts the house players. Each has its own key and connection, and knows only what any
    /// player would.
    fn start_house_players(&self, pace: Option<Duration>) -> JoinSet<()> {
        let mut house = JoinSet::new();
        for (keys, persona) in self.house_keys.iter().cloned().zip(PERSONAS.iter()) {
            let (relays, game) = (self.relays.clone(), self.host.game.clone());
            house.spawn(async move {
                let mut name = persona.name.trim_start_matches("house-").to_owned();
                name[..1].make_ascii_uppercase();
                let Ok(link) = Link::open(&relays).await else { return };
                link.settle().await;
                let player = Player::new(link, game, keys, Decider::new(persona, None), pace);
                if let Err(why) = player.play(Some(&name)).await {
                    tracing::warn!("{} is not playing: {why}", persona.name);
                }
            });
        }
        house
    }

    /// Collects events until every player has acted, or until the deadline has passed and a relay
    /// has been asked once more. Nobody gets a strike for time in which the host could reach no
    /// relay.
    async fn collect(&mut self, deadline: Seconds) -> Result<(), String> {
        let mut unanswered = 0;
        while !self.host.has_everyone() && unanswered < MAX_UNANSWERED {
            let until = if wire::now() < deadline {
                instant_of(deadline)
            } else if self.catch_up().await? {
                break;
            } else {
                unanswered += u32::from(self.link.is_connected());
                Instant::now() + RETRY
            };
            while !self.host.has_everyone()
                && let Some(event) = self.link.next(until).await
            {
                self.hear(&event)?;
            }
        }
        Ok(())
    }

    /// Fetches the stored events that the host is waiting for. It returns false if no relay
    /// answered.
    async fn catch_up(&mut self) -> Result<bool, String> {
        let Ok(events) = self.link.fetch(self.host.filter(), ACTIONS_FETCHED).await else {
            return Ok(false);
        };
        events.iter().try_for_each(|event| self.hear(event)).map(|()| true)
    }

    fn hear(&mut self, event: &Event) -> Result<(), String> {
        if self.host.hear(event, wire::now()) {
            self.file.save_game(&self.host.saved)
        } else {
            Ok(())
        }
    }
}
