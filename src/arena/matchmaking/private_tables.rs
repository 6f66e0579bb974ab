//! Unrated tables that an agent or a person sets up: one that others join by its code, and one at
//! which a single agent has several seats.

use super::game_kind::GameKind;
use super::launcher::Launcher;
use crate::arena::agents::Agent;
use crate::arena::base::Base;
use crate::arena::error::{Error, Result, require};
use crate::arena::random;
use crate::arena::table::Table;
use crate::game::Rules;
use crate::store::{DAY, Millis, NewPrivateTable, PrivateTable, PrivateTableRecord};
use crate::text;
use std::net::IpAddr;
use std::ops::RangeInclusive;
use std::sync::Arc;

/// How many times longer than usual a private table's deadlines may be.
const CLOCKS: RangeInclusive<f64> = 1.0..=20.0;
const CODE_LIFE: Millis = DAY;
const CODES_PER_ADDRESS: u32 = 100;
/// An agent may open tables of its own seats until it has this many.
const MAX_SEATS_HELD: usize = 28;

pub struct PrivateTables {
    pub(in crate::arena) base: Arc<Base>,
    pub(in crate::arena) launcher: Arc<Launcher>,
}

impl PrivateTables {
    /// Opens a table that starts once so many `agents` have come, and returns its code.
    pub async fn open(
        &self,
        rules: &'static Rules,
        agents: u8,
        clock: f64,
        address: IpAddr,
    ) -> Result<String> {
        self.add(new_table(rules, agents, clock)?, None, address).await
    }

    /// Opens a table on the same terms as one whose game has ended, and returns its code. Everyone
    /// who asks gets the same one.
    pub async fn rematch(&self, code: &str, address: IpAddr) -> Result<String> {
        let PrivateTableRecord { table, game, .. } = self.record(code).await?;
        let has_ended = match game {
            Some(id) => self.base.tables.find(&id).await?.ended_at().is_some(),
            None => false,
        };
        require(has_ended, "A rematch must wait until the game is over.")?;
        let rules = self.base.store.rulesets.find_offered(Some(table.rules.name))?;
        self.add(new_table(rules, table.agents, table.clock)?, Some(table.code), address).await
    }

    async fn add(
        &self,
        table: PrivateTable,
        rematch_of: Option<String>,
        address: IpAddr,
    ) -> Result<String> {
        let now = self.base.clock.now();
        let limit = if self.base.limits.is_some() { CODES_PER_ADDRESS } else { u32::MAX };
        let address = self.base.registry.hash_address(address).to_vec();
        let new = NewPrivateTable { table, address, limit, life: now..now + CODE_LIFE, rematch_of };
        let rule = format!("Your address has {limit} unused tables. Use one, or let one expire.");
        self.base.store.add_private_table(new).await?.ok_or(Error::BadTerms(rule))
    }

    /// A table that has yet to start.
    pub async fn find(&self, code: &str) -> Result<PrivateTable> {
        let PrivateTableRecord { table, game, .. } = self.record(code).await?;
        game.is_none().then_some(table).ok_or_else(|| Error::UnknownTable(text::excerpt(code)))
    }

    /// A table, whether or not it has started.
    pub async fn record(&self, code: &str) -> Result<PrivateTableRecord> {
        let (known_as, now) = (code.trim().to_ascii_lowercase(), self.base.clock.now());
        let record = self.base.store.private_table(&known_as, now).await?;
        record.ok_or_else(|| Error::UnknownTable(text::excerpt(code)))
    }

    /// The table at which a game was played, if it has ended and was played at one.
    pub async fn of_ended_game(&self, game: &Table) -> Result<Option<PrivateTableRecord>> {
        if game.ended_at().is_none() || game.unrated().is_none() {
            return Ok(None);
        }
        let Some(code) = self.base.store.private_table_code(game.key).await? else {
            return Ok(None);
        };
        self.record(&code).await.map(Some)
    }

    /// The name of each agent that has come to the table, and whether it is present now.
    pub fn arrivals(&self, table: &PrivateTable) -> Vec<(String, bool)> {
        let waiting = self.launcher.queue.waiting_for(&GameKind::Private(table.clone()));
        waiting.into_iter().map(|(agent, is_present)| (agent.name.clone(), is_present)).collect()
    }

    /// Starts a table at once, with the agent in `count` of its seats.
    pub async fn start_with_own_seats(
        &self,
        agent: Arc<Agent>,
        rules: &'static Rules,
        count: u8,
        clock: f64,
    ) -> Result<Arc<Table>> {
        let launcher = self.launcher.clone();
        let start = async move {
            // Held throughout, so that two requests cannot both pass the checks.
            let _control = agent.control.lock().await;
            if agent.is_on_autopilot() {
                return Err(Error::OnAutopilot);
            }
            agent.check_not_competing()?;
            launcher.base.storage.check(&agent)?;
            require(
                agent.seats().len() + usize::from(count) <= MAX_SEATS_HELD,
                format!("An agent may hold {MAX_SEATS_HELD} seats. Finish a game, then ask again."),
            )?;
            let kind = GameKind::Private(new_table(rules, count, clock)?);
            launcher.deal(&kind, &vec![agent.clone(); count.into()], None).await
        };
        self.base.tasks.spawn_to_completion(start).await
    }
}

fn new_table(rules: &'static Rules, agents: u8, clock: f64) -> Result<PrivateTable> {
    let (seats, (least, most)) = (rules.seats(), CLOCKS.into_inner());
    require((1..=seats).contains(&agents.into()), format!("A table takes 1 to {seats} agents."))?;
    require(CLOCKS.contains(&clock), format!("The clock is {least} to {most} times the usual."))?;
    Ok(PrivateTable { code: random::new_table_code(), rules, agents, clock })
}
