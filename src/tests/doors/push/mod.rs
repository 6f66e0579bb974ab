//! The push door, which calls an agent at its own endpoint.

mod calls;
mod endpoints;
