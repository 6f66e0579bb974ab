//! A language model as a player: what it is told, how it is reached and how it plays a turn.
//! Nothing that an endpoint sends is trusted, and none of it gets into a [`Failure`].

mod completion;
mod dialect;
mod endpoint;
mod failure;
mod key;
mod prompt;
mod rehearsal;
mod request;
mod stand_in;
#[cfg(test)]
mod tests;
mod turn;
mod usage;
mod variables;

pub use completion::Completion;
pub use endpoint::{BaseUrl, Endpoint};
pub use failure::{Blame, Failure};
pub use key::Key;
pub use prompt::{OUR_TEMPLATE, Prompt, Prompter};
pub use rehearsal::{rehearse, trial_prompt};
pub use request::RequestOptions;
pub use stand_in::{is_own_play, stand_in_share};
pub use turn::{Caller, Fault, ModelTurn, SPEECHES_A_DAY, Verdict};
pub use usage::Usage;
pub use variables::{Hints, Recall};
