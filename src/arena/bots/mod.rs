//! The house at live tables: which bots there are, and the task that plays a seat for one.

mod driver;
mod model;
mod roster;
mod turn_taking;

pub use model::ModelBot;
pub use roster::{House, USUAL_WEIGHT};
pub use turn_taking::HouseTable;
