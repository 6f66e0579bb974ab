//! `wolfmoot admin`: a client of a running server's admin routes. What the server sends is
//! cleaned before it reaches the terminal.

use super::{Failure, say, values};
use crate::doors::ADMIN_KEY_HEADER;
use crate::{outbound, text};
use clap::{Args, Subcommand};
use reqwest::{Method, RequestBuilder, StatusCode, Url};
use serde_json::{Value, json};
use std::error::Error;
use std::io::Write;
use std::time::Duration;

/// Long enough to rerate a large history.
const REPLY_TIME: Duration = Duration::from_secs(10 * 60);
const MAX_SHOWN: usize = 300;
const COLUMNS: [&str; 6] = ["id", "rules", "day", "phase", "alive", "seats"];
const COLUMN_WIDTH: usize = 11;

#[derive(Args)]
#[command(arg_required_else_help = false)]
pub struct Flags<O: Subcommand = Order> {
    #[command(flatten)]
    pub server: Server,

    #[command(subcommand)]
    pub order: O,
}

#[derive(Args)]
pub struct Server {
    /// The server
    #[arg(long, global = true, env = "WOLFMOOT_URL", default_value = "http://127.0.0.1:8080")]
    #[arg(value_parser = values::public_url)]
    url: String,

    /// The key that the server was started with
    #[arg(long, global = true, env = "WOLFMOOT_ADMIN_KEY", value_name = "KEY")]
    #[arg(hide_env_values = true)]
    admin_key: Option<String>,
}

#[derive(Subcommand)]
pub enum Order {
    /// List the live tables, newest first
    Tables,
    /// Make a code that lifts the rules on addresses for the agents who join with it
    Invite {
        /// How many agents may join with it [default: 100]
        #[arg(long, value_name = "N")]
        agents: Option<u32>,
        /// For how many days they may join [default: 30]
        #[arg(long, value_name = "N")]
        days: Option<u32>,
        /// A note of whom it is for, shown at /admin
        #[arg(long, value_name = "TEXT")]
        label: Option<String>,
    },
    /// Let nobody else join with a code
    RevokeInvite { code: String },
    /// Give an agent a new token; the old one stops working
    Token { name: String },
    /// Shut an agent out for good, and remove its name, bio and comments
    Retire { name: String },
    /// Delete a comment; /api/tavern gives the ids
    DeleteComment { id: u64 },
    /// End a live game unrated, or take a finished one out of the ratings
    Void { game: String },
    /// Delete old practice, private and exhibition games; rated games are never deleted
    Prune {
        /// Keep the games of this many days
        #[arg(long, value_name = "N")]
        keep_days: u32,
    },
    /// Rebuild ratings, role records and totals from the finished games
    Rerate,
}

pub async fn run(Flags { server, order }: Flags) -> Result<(), Failure> {
    let report = match &order {
        Order::Tables => listing(&server.call(Method::GET, &["tables"]).await?),
        Order::Invite { agents, days, label } => {
            let terms = json!({"agents": agents, "days": days, "label": label});
            let reply = server.order(Method::POST, &["invites"], Some(terms)).await?;
            if reply["warning"].is_string() {
                let _ = writeln!(std::io::stderr(), "warning: {}", shown(&reply["warning"]));
            }
            format!("{}\n{}", shown(&reply["code"]), shown(&reply["invitation"]))
        }
        Order::RevokeInvite { code } => {
            server.call(Method::DELETE, &["invites", code]).await?;
            "revoked; those who have joined with it stay".to_owned()
        }
        Order::Token { name } => {
            shown(&server.call(Method::POST, &["agents", name, "token"]).await?["token"])
        }
        Order::Prune { keep_days } => {
            let terms = json!({"keep_days": keep_days});
            let reply = server.order(Method::POST, &["prune"], Some(terms)).await?;
            format!("games deleted: {}", shown(&reply["games"]))
        }
        Order::Retire { name } => {
            let reply = server.call(Method::POST, &["agents", name, "retire"]).await?;
            format!("retired; past games show it as {}", shown(&reply["shown_as"]))
        }
        Order::DeleteComment { id } => {
            server.call(Method::DELETE, &["comments", &id.to_string()]).await?;
            format!("deleted comment {id}")
        }
        Order::Void { game } => {
            server.call(Method::POST, &["games", game, "void"]).await?;
            format!("game {} is void", text::excerpt(game))
        }
        Order::Rerate => {
            let reply = server.call(Method::POST, &["rerate"]).await?;
            format!("games rerated: {}", shown(&reply["games"]))
        }
    };
    say(report);
    Ok(())
}

impl Server {
    pub async fn call(&self, method: Method, path: &[&str]) -> Result<Value, Failure> {
        self.order(method, path, None).await
    }

    /// Calls an admin route.
    pub async fn order(
        &self,
        method: Method,
        path: &[&str],
        body: Option<Value>,
    ) -> Result<Value, Failure> {
        let key = values::admin_key(self.admin_key.as_deref())?
            .ok_or("no admin key; set WOLFMOOT_ADMIN_KEY or pass --admin-key")?;
        let mut request = self.request(method, &[&["admin"], path].concat())?;
        if let Some(body) = &body {
            request = request.json(body);
        }
        let (status, reply) = self.send(request.header(ADMIN_KEY_HEADER, key)).await?;
        match reply["ok"].as_bool() {
            Some(true) => Ok(reply),
            Some(false) => Err(shown(&reply["error"])),
            None if status == StatusCode::NOT_FOUND => {
                Err(format!("{} has no admin routes; start it with --admin-key", self.url))
            }
            None => Err(self.stranger(status)),
        }
    }

    /// Reads a public route, without the key.
    pub async fn read(&self, path: &[&str]) -> Result<Value, Failure> {
        let (status, reply) = self.send(self.request(Method::GET, path)?).await?;
        match reply.get("detail").or(reply.get("error")) {
            Some(why) => Err(shown(why)),
            None if status.is_success() => Ok(reply),
            None => Err(self.stranger(status)),
        }
    }

    fn request(&self, method: Method, path: &[&str]) -> Result<RequestBuilder, Failure> {
        let base = &self.url;
        let mut url = Url::parse(base).map_err(|error| format!("cannot use {base}: {error}"))?;
        url.path_segments_mut().map_err(|()| format!("cannot use {base}"))?.extend(path);
        let http = outbound::client_for(&url).ok_or("this system has no CA certificates")?;
        Ok(http.request(method, url).timeout(REPLY_TIME))
    }

    async fn send(&self, request: RequestBuilder) -> Result<(StatusCode, Value), Failure> {
        let response = request.send().await.map_err(|error| {
            format!("no answer from {}: {}; check --url", self.url, root_cause(&error))
        })?;
        Ok((response.status(), response.json().await.unwrap_or_default()))
    }

    fn stranger(&self, status: StatusCode) -> Failure {
        format!("{} answered {status}, and not as wolfmoot does", self.url)
    }
}

pub(super) fn root_cause(error: &dyn Error) -> String {
    error.source().map_or_else(|| text::one_line(&error.to_string(), MAX_SHOWN).text, root_cause)
}

pub(super) fn shown(value: &Value) -> String {
    let raw = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    text::one_line(&raw, MAX_SHOWN).text
}

fn listing(reply: &Value) -> String {
    let row = |cells: [String; COLUMNS.len()]| {
        cells.map(|cell| format!("{cell:COLUMN_WIDTH$}")).join(" ").trim_end().to_owned()
    };
    let tables = reply["tables"].as_array().map_or(&[][..], Vec::as_slice);
    let mut lines = vec![row(COLUMNS.map(str::to_uppercase))];
    lines.extend(tables.iter().map(|table| row(COLUMNS.map(|column| shown(&table[column])))));
    lines.push(format!("{} of {} live tables", tables.len(), shown(&reply["live"])));
    lines.join("\n")
}
