//! What is running. [`Arena`] only holds the parts and starts them. Each part owns its state and is
//! handed the [`Base`] and the other parts that it needs, which always come earlier in the struct.
//!
//! Nothing here names a route, a field of any protocol, or any ruleset but the default.

mod agents;
mod autopilot;
mod base;
mod bots;
mod clock;
mod community;
mod error;
mod finished;
mod hearing;
mod limit_log;
mod matchmaking;
mod operator;
mod play;
mod random;
mod refusals;
mod registrar;
mod shares;
mod table;
mod tasks;
mod tournaments;

pub use crate::store::{AUTOPILOT_GAMES_A_DAY, Practice};
pub use agents::{
    Agent, EndNews, LastGame, Limits, RateLimit, TokenCache, TokenHash, TournamentEntry,
    hash_secret, limited_network, names, network_of,
};
pub use bots::{HouseTable, ModelBot, USUAL_WEIGHT};
pub use community::{Puzzle, Ranking, played_game, puzzle_lines};
pub use error::{Error, Result, require};
pub use finished::{DecisionRow, FinishedGame};
pub use hearing::Hearing;
pub use limit_log::Limit;
pub use matchmaking::{AgentLocation, GameKind, Intent, Proxy, QueuePosition, QueueRequest};
pub use play::Poll;
pub use random::{new_agent_id, new_public_id, new_secret};
pub use refusals::RefusalCount;
pub use registrar::{Applicant, Credentials};
pub use shares::TimeShares;
pub use table::{Attempt, Choice, Receipt, SeatHandle, Table, TableView, Timing};
pub use tournaments::Plan;

use crate::moderation::{Blocklist, Moderator};
use crate::store::{self, AgentId, Store};
use agents::{Registry, StorageBudget};
use autopilot::{Autopilots, MAX_AUTOPILOTS};
use base::Base;
use bots::House;
use clock::Clock;
use community::{Leaderboards, Puzzles, Reviews, Writing};
use matchmaking::{
    Departures, Exhibitions, Launcher, LiveQueue, Matchmaker, PrivateTables, TableCapacity,
};
use operator::Operator;
use play::Play;
use random::RngSource;
use refusals::Refusals;
use registrar::Registrar;
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;
use table::Tables;
use tasks::Tasks;
use tokio::sync::{Notify, Semaphore};
use tournaments::Tournaments;

/// How the operator wants the arena run. A limit that is `None` is lifted.
pub struct Settings {
    /// How long an agent waits for others before the house fills its table.
    pub queue_wait: Duration,
    /// With `None`, every limit by address or token is lifted.
    pub joins_per_day: Option<u32>,
    pub seats_per_address: Option<usize>,
    /// Only an agent with an invite may register.
    pub is_invite_only: bool,
    pub max_tables: usize,
    /// What one address's unrated games and comments may add to the database in a day.
    pub daily_storage_mib: Option<u32>,
    pub timing: Timing,
    /// The witch may drink her own antidote.
    pub self_save: bool,
    pub house_pace: Duration,
    pub models: Vec<ModelBot>,
    pub has_exhibitions: bool,
    pub blocklist: Blocklist,
    /// Makes deals repeatable. Only tests set it: whoever knows it knows the roles.
    pub seed: Option<u64>,
    /// Whoever queues waits until a game is [arranged](Launcher::arrange), and plays it out.
    pub is_test_bench: bool,
}

pub struct Arena {
    base: Arc<Base>,
    pub refusals: Refusals,
    pub registrar: Arc<Registrar>,
    pub hearing: Arc<Hearing>,
    pub house: Arc<House>,
    pub queue: Arc<LiveQueue>,
    pub launcher: Arc<Launcher>,
    pub private_tables: Arc<PrivateTables>,
    pub departures: Arc<Departures>,
    pub matchmaker: Arc<Matchmaker>,
    pub exhibitions: Arc<Exhibitions>,
    pub autopilots: Arc<Autopilots>,
    pub tournaments: Arc<Tournaments>,
    pub play: Play,
    pub operator: Operator,
    pub leaderboards: Arc<Leaderboards>,
    pub puzzles: Puzzles,
    pub reviews: Arc<Reviews>,
    pub writing: Writing,
}

impl Deref for Arena {
    type Target = Base;

    fn deref(&self) -> &Base {
        &self.base
    }
}

impl Arena {
    /// Resumes the store's live games and starts seating agents.
    pub async fn open(store: Store, settings: Settings) -> store::Result<Arc<Self>> {
        let arena = Self::assemble(store, settings).await?;
        // This comes before any table runs, since the house's first move may end a game and rate it.
        if !arena.house.has_model() {
            arena.store.unrate_autopilot_games().await?;
        }
        arena.tournaments.resume().await?;
        arena.launcher.resume_games().await?;
        arena.autopilots.resume().await?;
        let (matchmaker, director) = (arena.matchmaker.clone(), arena.tournaments.clone());
        let (tables, leaderboards) = (arena.tables.clone(), arena.leaderboards.clone());
        if !arena.is_test_bench {
            arena.tasks.supervise("matchmaker", move || matchmaker.clone().run());
        }
        arena.tasks.supervise("director", move || director.clone().run());
        arena.tasks.supervise("pauses", move || tables.clone().make_up_for_pauses());
        arena.tasks.supervise("skill fit", move || leaderboards.clone().keep_skills_fitted());
        Ok(Arc::new(arena))
    }

    /// Says what keeps the arena from running games, if anything does.
    pub async fn fault(&self) -> Option<&'static str> {
        let down = self.tasks.is_any_down().then_some("a background task has died");
        self.store.fault().await.or(down)
    }

    /// Makes the parts, and hands each the ones that it needs.
    async fn assemble(store: Store, settings: Settings) -> store::Result<Self> {
        let clock = Clock::start();
        let base = Arc::new(Base {
            clock,
            tasks: Tasks::default(),
            rngs: RngSource::new(settings.seed),
            moderator: Moderator { blocklist: settings.blocklist },
            limits: settings.joins_per_day.map(Limits::new),
            storage: Arc::new(StorageBudget::new(clock, settings.daily_storage_mib)),
            registry: Arc::new(Registry::open(store.clone(), clock).await?),
            tables: Arc::new(Tables::new(store.clone(), clock, settings.timing)),
            is_test_bench: settings.is_test_bench,
            store,
        });
        let registrar = Arc::new(Registrar::new(base.clone(), settings.is_invite_only));
        let hearing = Arc::new(Hearing::new(base.clone()));
        let house =
            House::enrol(base.clone(), hearing.clone(), settings.house_pace, settings.models);
        let house = Arc::new(house.await?);
        let queue =
            LiveQueue::new(settings.queue_wait, settings.seats_per_address, base.storage.clone());
        let queue = Arc::new(queue);
        let tables_per_address = base.limits.as_ref().map(|it| it.unrated_tables_per_address);
        let launcher = Arc::new(Launcher {
            base: base.clone(),
            house: house.clone(),
            queue: queue.clone(),
            capacity: TableCapacity::new(settings.max_tables, tables_per_address),
            self_save: settings.self_save,
            tournament_news: Notify::new(),
        });
        let private_tables =
            Arc::new(PrivateTables { base: base.clone(), launcher: launcher.clone() });
        let departures = Arc::new(Departures { base: base.clone() });
        let matchmaker = Arc::new(Matchmaker {
            base: base.clone(),
            queue: queue.clone(),
            launcher: launcher.clone(),
            private_tables: private_tables.clone(),
            departures: departures.clone(),
            proxies: Default::default(),
        });
        let exhibitions = Arc::new(Exhibitions {
            base: base.clone(),
            launcher: launcher.clone(),
            is_enabled: settings.has_exhibitions,
            latest: Default::default(),
        });
        let autopilots = Arc::new(Autopilots {
            base: base.clone(),
            house: house.clone(),
            queue: queue.clone(),
            matchmaker: matchmaker.clone(),
            room: Arc::new(Semaphore::new(MAX_AUTOPILOTS)),
        });
        Ok(Self {
            tournaments: Arc::new(Tournaments {
                base: base.clone(),
                house: house.clone(),
                queue: queue.clone(),
                launcher: launcher.clone(),
                changing: Default::default(),
            }),
            play: Play {
                base: base.clone(),
                queue: queue.clone(),
                matchmaker: matchmaker.clone(),
                autopilots: autopilots.clone(),
            },
            operator: Operator {
                base: base.clone(),
                registrar: registrar.clone(),
                queue: queue.clone(),
            },
            leaderboards: Arc::new(Leaderboards::new(base.store.clone())),
            puzzles: Puzzles { base: base.clone() },
            reviews: Arc::new(Reviews::new(base.clone(), hearing.clone())),
            writing: Writing { base: base.clone() },
            refusals: Refusals::new(clock),
            base,
            registrar,
            hearing,
            house,
            queue,
            launcher,
            private_tables,
            departures,
            matchmaker,
            exhibitions,
            autopilots,
        })
    }

    /// Whether a guest or a house bot has a seat in a live game.
    pub fn is_playing(&self, agent: AgentId) -> bool {
        self.house.is_playing(agent)
            || self.registry.loaded(agent).is_some_and(|agent| agent.is_in_live_game())
    }

    /// Stops every task and closes the database. Live games resume at the next start.
    pub async fn close(&self) {
        self.tasks.stop().await;
        self.store.close().await;
    }
}
