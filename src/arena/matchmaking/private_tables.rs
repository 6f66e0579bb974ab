//! Unrated tables that an agent or a person sets up: one that others join by its code, and one at
//! which a single agent has several seats.

use super::game_kind::GameKind;
use super::launcher::Launcher;
use crate::arena::agents::{Agent, Registry};
use crate::arena::clock::Clock;
use crate::arena::error::{Error, Result};
use crate::arena::random;
use crate::arena::table::Table;
use crate::arena::tasks::Tasks;
use crate::game::Rules;
use crate::store::{DAY, Millis, PrivateTable, Store};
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
    pub(in crate::arena) store: Store,
    pub(in crate::arena) clock: Clock,
    pub(in crate::arena) tasks: Tasks,
    pub(in crate::arena) registry: Arc<Registry>,
    pub(in crate::arena) launcher: Arc<Launcher>,
    /// False in a sandbox.
    pub(in crate::arena) limits_addresses: bool,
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
        let (table, now) = (new_table(rules, agents, clock)?, self.clock.now());
        let code = table.code.clone();
        let limit = if self.limits_addresses { CODES_PER_ADDRESS } else { u32::MAX };
        let address = self.registry.hash_address(address).to_vec();
        let is_added =
            self.store.add_private_table(table, address, now..now + CODE_LIFE, limit).await?;
        let spent = || {
            Error::BadTerms(format!(
                "Your address has {limit} unused tables. Use one, or let one expire."
            ))
        };
        is_added.then_some(code).ok_or_else(spent)
    }

    /// A table that has yet to start.
    pub async fn find(&self, code: &str) -> Result<PrivateTable> {
        let table =
            self.store.private_table(&code.trim().to_ascii_lowercase(), self.clock.now()).await?;
        table.ok_or_else(|| Error::UnknownTable(text::excerpt(code)))
    }

    /// Takes the table's code for a party. It fails if another party was first.
    pub(super) async fn use_up(&self, table: &PrivateTable) -> Result<()> {
        let is_first = self.store.claim_private_table(&table.code).await?;
        is_first.then_some(()).ok_or_else(|| Error::UnknownTable(table.code.clone()))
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
            if agent.seats().len() + usize::from(count) > MAX_SEATS_HELD {
                return Err(Error::BadTerms(format!(
                    "An agent may hold {MAX_SEATS_HELD} seats. Finish a game, then ask again."
                )));
            }
            let kind = GameKind::Private(new_table(rules, count, clock)?);
            launcher.deal(&kind, &vec![agent.clone(); count.into()]).await
        };
        self.tasks.spawn_to_completion(start).await
    }
}

fn new_table(rules: &'static Rules, agents: u8, clock: f64) -> Result<PrivateTable> {
    if !(1..=rules.seats()).contains(&agents.into()) {
        return Err(Error::BadTerms(format!("A table takes 1 to {} agents.", rules.seats())));
    }
    if !CLOCKS.contains(&clock) {
        let (least, most) = CLOCKS.into_inner();
        return Err(Error::BadTerms(format!("The clock is {least} to {most} times the usual.")));
    }
    Ok(PrivateTable { code: random::new_table_code(), rules, agents, clock })
}
