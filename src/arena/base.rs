//! What most parts of the arena stand on. Nothing here knows any of those parts.

use super::agents::{Limits, Registry, StorageBudget};
use super::clock::Clock;
use super::random::RngSource;
use super::table::Tables;
use super::tasks::Tasks;
use crate::moderation::Moderator;
use crate::store::Store;
use std::sync::Arc;

pub struct Base {
    pub store: Store,
    pub clock: Clock,
    pub tasks: Tasks,
    pub(super) rngs: RngSource,
    pub moderator: Moderator,
    /// `None` where there are no limits by address or token.
    pub limits: Option<Limits>,
    pub(super) storage: Arc<StorageBudget>,
    pub registry: Arc<Registry>,
    pub tables: Arc<Tables>,
    /// Games are arranged one after another and played out, so nobody leaves one or is paused.
    pub(super) is_test_bench: bool,
}
