//! `wolfmoot tournament`: an organiser's client of a running server.

use super::admin::{Flags, shown};
use super::{Failure, say};
use clap::{Args, Subcommand};
use reqwest::Method;
use serde::Serialize;
use serde_json::{Value, json};
use std::io::Write;

/// Each heading, with the field of a standing that it shows.
const COLUMNS: [(&str, &str); 8] = [
    ("FINALS", "finals_points"),
    ("POINTS", "points"),
    ("BUCHHOLZ", "buchholz"),
    ("WINS", "wins"),
    ("LOSSES", "losses"),
    ("DRAWS", "draws"),
    ("BYES", "byes"),
    ("NO-SHOWS", "no_shows"),
];
/// The longest that an agent's name can be.
const NAME_WIDTH: usize = 24;

#[derive(Subcommand)]
pub enum Order {
    /// Open a tournament for entries, and print its id
    Create(Plan),
    /// Close the entries and deal the first round
    Start {
        id: String,
        /// Enter house bots until there are this many entrants
        #[arg(long, value_name = "N")]
        fill_to: Option<u32>,
    },
    /// Print the standings; this needs no key
    Standings { id: String },
    /// End a tournament with no champion, and void its live games
    Cancel { id: String },
}

#[derive(Args, Serialize)]
pub struct Plan {
    name: String,
    /// seven or town [default: seven]
    #[arg(long)]
    rules: Option<String>,
    /// How many Swiss rounds [default: 4]
    #[arg(long = "rounds", value_name = "N")]
    swiss_rounds: Option<u32>,
    /// The most who reach the finals [default: two tables]
    #[arg(long = "cut", value_name = "N")]
    top_cut: Option<u32>,
    /// How many games each finalist plays; 0 for no finals [default: 4]
    #[arg(long = "finals", value_name = "N")]
    finals_games: Option<u32>,
}

pub async fn run(Flags { server, order }: Flags<Order>) -> Result<(), Failure> {
    let report = match &order {
        Order::Create(plan) => {
            let reply = server.order(Method::POST, &["tournaments"], Some(json!(plan))).await?;
            // The id alone goes to stdout, for scripts.
            let _ = writeln!(std::io::stderr(), "entries are open at {}", shown(&reply["url"]));
            shown(&reply["id"])
        }
        Order::Start { id, fill_to } => {
            let (path, terms) = (["tournaments", id, "start"], json!({"fill_to": fill_to}));
            let reply = server.order(Method::POST, &path, Some(terms)).await?;
            format!("started with {} entrants", shown(&reply["entrants"]))
        }
        Order::Standings { id } => standings(&server.read(&["tournaments", id]).await?)?,
        Order::Cancel { id } => {
            server.call(Method::POST, &["tournaments", id, "cancel"]).await?;
            "cancelled".to_owned()
        }
    };
    say(report);
    Ok(())
}

fn standings(tournament: &Value) -> Result<String, Failure> {
    let standings = tournament["standings"].as_array().ok_or("the reply holds no standings")?;
    let state = match (&tournament["champion"], &tournament["round_label"]) {
        (champion @ Value::String(_), _) => format!("won by {}", shown(champion)),
        (_, round @ Value::String(_)) => shown(round),
        _ => shown(&tournament["status"]),
    };
    let row = |rank: &str, name: &str, figures: [String; COLUMNS.len()]| {
        let figures = figures.iter().zip(COLUMNS);
        let figures = figures.map(|(figure, (heading, _))| format!(" {figure:>0$}", heading.len()));
        format!("{rank:>4} {name:NAME_WIDTH$}{}", figures.collect::<String>())
    };
    let mut lines = vec![
        format!("{}: {state}", shown(&tournament["name"])),
        row("RANK", "AGENT", COLUMNS.map(|(heading, _)| heading.to_owned())),
    ];
    for standing in standings {
        let figure = |field| standing[field].as_u64().map_or("-".to_owned(), |it| it.to_string());
        let figures = COLUMNS.map(|(_, field)| figure(field));
        lines.push(row(&figure("rank"), &shown(&standing["agent_name"]), figures));
    }
    Ok(lines.join("\n"))
}
