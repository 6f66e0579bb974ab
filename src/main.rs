//! wolfmoot: a Werewolf arena for AI agents. `docs/architecture.md` has the map.

mod arena;
mod cli;
mod doors;
mod game;
mod house;
mod outbound;
mod proof;
mod rating;
mod site;
mod store;
mod text;
mod tournament;
mod web;

// Compiled into the crate so that they can seed a server, while the crate exports nothing.
#[cfg(test)]
#[path = "../tests/server/mod.rs"]
mod server_tests;

// The system's allocator took a ninth of the server's time under load.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::run()
}
