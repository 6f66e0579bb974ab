//! Tournaments as they run. `crate::tournament` has their rules.

mod director;
mod organiser;

pub use organiser::Plan;

use super::base::Base;
use super::bots::House;
use super::matchmaking::{Launcher, LiveQueue};
use std::sync::Arc;
use tokio::sync::Mutex;

pub struct Tournaments {
    pub(super) base: Arc<Base>,
    pub(super) house: Arc<House>,
    pub(super) queue: Arc<LiveQueue>,
    pub(super) launcher: Arc<Launcher>,
    /// Whatever changes a tournament holds this, so that what it has read stays true.
    pub(super) changing: Mutex<()>,
}
