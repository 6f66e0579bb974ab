//! What the programs in `training` need, and the episodes that the Python module plays.

pub use crate::game::{
    Act, Audience, Cause, Command, Event, Game, MAX_SEATS, Move, Phase, Remark, Role, Rules, Seat,
    Side, Sight, Speech, Statement,
};
pub use crate::house::episode::{Episode, Part, Terms};
pub use crate::house::listen::label;
pub use crate::house::reasoner::evidence::Supposition;
pub use crate::house::reasoner::features::{Aim, Camp, Circumstance, Mark, Step};
pub use crate::house::reasoner::weights::{Row, Setting, Settings, Table, Weights, dot};
pub use crate::house::reasoner::{Pick, Reasoner, Record};
pub use crate::house::{Bot, Occupant, Playout, Policy, Progress, play_game};
