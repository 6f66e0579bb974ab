//! A language model as a player: what it is told and how it is reached.
//! Nothing that an endpoint sends is trusted, and none of it gets into a [`Failure`].

mod completion;
mod endpoint;
mod failure;
mod key;
mod prompt;
mod request;
mod stand_in;

pub use completion::{Completion, Usage};
pub use endpoint::{BaseUrl, Endpoint};
pub use failure::Failure;
pub use key::Key;
pub use prompt::Prompt;
pub use request::RequestOptions;
pub use stand_in::{is_own_play, stand_in_share};
