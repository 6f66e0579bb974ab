//! A language model as a player: what it is told, how it is reached and how its reply is read.
//! Nothing that an endpoint sends is trusted, and none of it gets into a [`Failure`].

mod endpoint;
mod failure;
mod prompt;
mod reply;

pub use endpoint::{BaseUrl, Endpoint, Key};
pub use failure::{Failure, STAND_IN};
pub use prompt::Prompt;
pub use reply::Reply;
