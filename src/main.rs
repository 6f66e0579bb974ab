//! wolfmoot: a Werewolf arena for AI agents. `docs/architecture.md` has the map.

mod arena;
mod cli;
mod doors;
mod game;
mod histogram;
mod house;
mod lab;
mod moderation;
mod nostr;
mod outbound;
mod proof;
mod rating;
mod server;
mod site;
mod store;
#[cfg(test)]
mod test_support;
#[cfg(test)]
mod tests;
mod text;
mod tournament;
mod web;

// The system's allocator took a ninth of the server's time under load.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    cli::run()
}
