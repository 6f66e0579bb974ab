//! Whoever is measured: a model, a program or a built-in policy.

use super::bill::{Bill, Price};
use crate::house::model::Endpoint;
use std::sync::Arc;

#[derive(Clone)]
pub struct Player {
    pub name: String,
    pub kind: PlayerKind,
}

#[derive(Clone)]
pub enum PlayerKind {
    Model {
        endpoint: Arc<Endpoint>,
        price: Option<Price>,
    },
    /// A program that plays through a door, and its arguments.
    Command(Vec<String>),
    Reasoner,
    /// Chooses blindly and says nothing.
    Random,
}

impl PlayerKind {
    pub fn in_shell(command: &str) -> Self {
        let shell = if cfg!(windows) { ["cmd", "/C"] } else { ["sh", "-c"] };
        Self::Command(shell.into_iter().chain([command]).map(str::to_owned).collect())
    }

    /// What a report may say of the player. A command is not repeated, since it may hold a key.
    pub(super) fn description(&self) -> &str {
        match self {
            Self::Model { endpoint, .. } => &endpoint.options.model,
            Self::Command(_) => "a program",
            Self::Reasoner => "the built-in reasoner",
            Self::Random => "random moves",
        }
    }

    /// The dollars on the player's bill, or `None` if they are not known.
    pub(super) fn cost(&self, bill: &Bill) -> Option<f64> {
        match self {
            Self::Model { price, .. } => bill.cost(*price),
            Self::Command(_) => None,
            Self::Reasoner | Self::Random => Some(0.0),
        }
    }
}
