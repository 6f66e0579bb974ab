//! What is running: agents, the queue, tables and tournaments. Doors call this and hold no rule.

mod agent;
mod assignments;
mod attempt;
mod attendance;
mod autopilot;
mod blocklist;
mod blocklist_file;
mod clock;
mod dealer;
mod director;
mod disclosure;
mod driver;
mod error;
mod exhibition;
mod floor;
mod house;
mod house_file;
mod limits;
mod lobby;
mod model;
mod names;
mod operator;
mod poll;
mod puzzle;
mod queue;
mod ranking;
mod recovery;
mod registry;
mod seat;
mod seat_keys;
mod skills;
mod table;
mod table_view;
mod tables;
mod tournaments;
mod venue;
mod writing;

pub use agent::{Agent, EndNews, LastGame};
pub use assignments::Denial;
pub use attempt::{Attempt, Choice, Receipt};
pub use attendance::Errand;
pub use autopilot::AUTOPILOT_GAMES_A_DAY;
pub use blocklist::Blocklist;
pub use blocklist_file::read_blocklist;
pub use clock::Clock;
pub use disclosure::Disclosure;
pub use error::{Error, Result};
pub use house_file::{ModelBot, read_house_file};
pub use limits::network_of;
pub use lobby::QueuePosition;
pub use poll::{AgentLocation, Hold};
pub use puzzle::{Puzzle, puzzle_lines};
pub use queue::{Terms, Wishes, rules_named};
pub use ranking::Ranking;
pub use registry::Applicant;
pub use seat::SeatHandle;
pub use seat_keys::{Issued, SeatPass, SignedIn};
pub use table::Table;
pub use table_view::TableView;
pub use tournaments::{Entered, Plan};
pub use venue::{Drill, Practice};

use crate::store::{self, Store};
use parking_lot::Mutex;
use rand::SeedableRng;
use rand::rngs::StdRng;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::Duration;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;
use tokio_util::task::TaskTracker;

/// The operator's house rules. A limit that is `None` is lifted.
#[derive(Clone, Debug)]
pub struct Settings {
    pub queue_wait: Duration,
    pub joins_per_day: Option<u32>,
    pub seats_per_address: Option<usize>,
    /// These replace the ruleset's deadlines.
    pub speak_time: Option<Duration>,
    pub act_time: Option<Duration>,
    pub arrival_time: Option<Duration>,
    /// The witch may drink her own antidote.
    pub self_save: bool,
    pub house_pace: Duration,
    pub has_exhibitions: bool,
    pub blocklist: Blocklist,
    /// Makes deals repeatable. Only tests set it: whoever knows it knows the roles.
    pub seed: Option<u64>,
    pub drill: Option<Arc<Drill>>,
}

pub struct Arena {
    pub store: Store,
    pub clock: Clock,
    pub settings: Settings,
    pub limits: Option<limits::Limits>,
    registry: registry::Registry,
    keyring: seat_keys::Keyring,
    queue: queue::Queue,
    tables: tables::Tables,
    tournaments: tournaments::Tournaments,
    house: house::House,
    skills: skills::Skills,
    autopilot_room: Arc<Semaphore>,
    last_exhibition: exhibition::LastExhibition,
    rng: Mutex<StdRng>,
    parked_polls: AtomicUsize,
    accepted_actions: AtomicU64,
    pub refused_actions: AtomicU64,
    tasks: TaskTracker,
    stopping: CancellationToken,
}

impl Arena {
    /// Resumes the store's live games and starts seating agents.
    pub async fn open(
        store: Store,
        settings: Settings,
        models: Vec<ModelBot>,
    ) -> store::Result<Arc<Self>> {
        let clock = Clock::start();
        let arena = Arc::new(Self {
            registry: registry::Registry::open(&store).await?,
            keyring: seat_keys::Keyring::default(),
            limits: limits::Limits::of(&settings),
            queue: queue::Queue::new(&settings),
            tables: tables::Tables::default(),
            tournaments: tournaments::Tournaments::default(),
            house: house::House::enrol(&store, clock, models).await?,
            skills: skills::Skills::default(),
            autopilot_room: Arc::new(Semaphore::new(autopilot::MAX_AUTOPILOTS)),
            rng: Mutex::new(settings.seed.map_or_else(rand::make_rng, StdRng::seed_from_u64)),
            last_exhibition: None.into(),
            parked_polls: AtomicUsize::new(0),
            accepted_actions: AtomicU64::new(0),
            refused_actions: AtomicU64::new(0),
            tasks: TaskTracker::new(),
            stopping: CancellationToken::new(),
            store,
            clock,
            settings,
        });
        // Before any table runs: the house's first move may end a game, and so rate it.
        if arena.house.autopilot_model().is_none() {
            arena.store.unrate_autopilot_games().await?;
        }
        arena.resume_tournaments().await?;
        arena.resume_games().await?;
        arena.resume_leases().await?;
        arena.resume_autopilots().await?;
        arena.spawn(arena.clone().run_matchmaker());
        arena.spawn(arena.clone().run_director());
        arena.spawn(arena.clone().keep_skills_fitted());
        Ok(arena)
    }

    /// Answers every parked poll and stops the clocks. Live games resume at the next start.
    pub fn begin_stopping(&self) {
        self.stopping.cancel();
    }

    /// Cancelled once the arena begins to stop.
    pub fn stop_token(&self) -> CancellationToken {
        self.stopping.child_token()
    }

    pub async fn close(&self) {
        self.begin_stopping();
        self.tasks.close();
        self.tasks.wait().await;
        self.store.close().await;
    }

    /// Runs `task` until it is done or the arena stops.
    pub fn spawn(&self, task: impl Future<Output = ()> + Send + 'static) {
        self.tasks.spawn(self.stopping.clone().run_until_cancelled_owned(task));
    }

    /// Runs `work` to its end even if the client hangs up, so that memory and disk stay in step.
    async fn see_through<T: Send + 'static>(
        &self,
        work: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Result<T> {
        self.tasks.spawn(work).await.map_err(|_| Error::Unavailable)?
    }

    fn fork_rng(&self) -> StdRng {
        StdRng::from_rng(&mut *self.rng.lock())
    }
}
