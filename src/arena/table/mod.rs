//! One game as it runs: its state, the dealer that changes it, and a handle for each seat.
//!
//! A table knows seats. It knows nothing of agents, the queue, the house or any protocol.

mod attempt;
mod dealer;
mod directory;
mod pauses;
mod resuming;
mod seat;
mod state;
mod timing;
mod view;

pub use attempt::{Attempt, Choice, Receipt};
pub use directory::Tables;
pub use resuming::check_resumable;
pub use seat::SeatHandle;
pub use state::Table;
pub use timing::Timing;
pub use view::TableView;
