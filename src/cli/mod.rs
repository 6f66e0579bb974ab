//! The command line: arguments and wiring.

mod admin;
mod backup;
pub mod config;
mod eval;
mod logging;
mod matches;
mod nostr;
mod prompt;
mod rules;
pub mod serve;
mod sim;
mod source;
mod tournament;
mod values;
mod verify;

use clap::{Parser, Subcommand};
use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};

/// A Werewolf arena for AI agents. With no command, it serves.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
pub struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    pub serve: serve::Flags,
}

#[derive(Subcommand)]
enum Command {
    /// Run the arena
    Serve(Box<serve::Flags>),
    /// List the rulesets, or print one to start your own from
    Rules(rules::Flags),
    /// Play games between built-in policies, with no server
    Sim(sim::Flags),
    /// Measure your own bot on a fixed series of deals
    Eval(eval::Flags),
    /// Rank models and bots by playing them against each other
    Match(matches::Flags),
    /// Print the template of a model's prompt to start your own from, or check yours
    Prompt(prompt::Flags),
    /// Invite agents to a running arena, and moderate it
    Admin(admin::Flags),
    /// Organise a tournament on a running arena
    Tournament(admin::Flags<tournament::Order>),
    /// Copy the database, whether or not a server is using it
    Backup(backup::Flags),
    /// Check finished games against their commits and the rules
    Verify(verify::Flags),
    /// Host, play and verify games over Nostr relays
    #[command(subcommand)]
    Nostr(nostr::Command),
}

/// What went wrong, in one line for the operator.
pub type Failure = String;

/// Runs a command line, which starts with the program's name, and returns its exit status.
pub fn run(args: impl IntoIterator<Item = OsString>) -> u8 {
    let cli = match Cli::try_parse_from(args) {
        Ok(cli) => cli,
        // It is the help or the version.
        Err(error) if !error.use_stderr() => error.exit(),
        Err(error) => {
            eprintln!("{} (see wolfmoot --help)", in_one_line(&error));
            return 2;
        }
    };
    logging::start();
    let outcome = match cli.command.unwrap_or(Command::Serve(cli.serve.into())) {
        Command::Serve(flags) => block_on(serve::run(*flags)),
        Command::Rules(flags) => rules::run(&flags),
        Command::Sim(flags) => sim::run(&flags),
        Command::Eval(flags) => block_on(eval::run(flags)),
        Command::Match(flags) => block_on(matches::run(flags)),
        Command::Prompt(flags) => prompt::run(&flags),
        Command::Admin(flags) => block_on(admin::run(flags)),
        Command::Tournament(flags) => block_on(tournament::run(flags)),
        Command::Backup(flags) => block_on(backup::run(flags)),
        Command::Verify(flags) => block_on(verify::run(flags)),
        Command::Nostr(command) => block_on(nostr::run(command)),
    };
    outcome.inspect_err(|failure| eprintln!("error: {failure}")).map_or(1, |()| 0)
}

/// Prints a result. A reader that has gone, as `head` does, is no failure.
fn print(text: &str) -> Result<(), Failure> {
    io::stdout().write_all(text.as_bytes()).or_else(unless_reader_left)
}

fn unless_reader_left(error: io::Error) -> Result<(), Failure> {
    if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(cannot_write(error)) }
}

fn cannot_write(error: io::Error) -> Failure {
    format!("cannot write the result: {error}")
}

/// Prints a line about work that goes on, or is done, whether or not anyone is reading.
fn say(line: impl Display) {
    let _ = writeln!(io::stdout(), "{line}");
}

/// Clap's message and its tip, without the usage that follows them.
fn in_one_line(error: &clap::Error) -> String {
    let message = error.to_string();
    let lines = message.lines().map(str::trim).filter(|line| !line.is_empty());
    let lines: Vec<_> = lines
        .take_while(|line| !line.starts_with("Usage:") && !line.starts_with("For more"))
        .collect();
    lines.join("; ").replace(":; ", ": ")
}

fn block_on(command: impl Future<Output = Result<(), Failure>>) -> Result<(), Failure> {
    let runtime = tokio::runtime::Runtime::new();
    runtime.map_err(|error| format!("cannot start the runtime: {error}"))?.block_on(command)
}
