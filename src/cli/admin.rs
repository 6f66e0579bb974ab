//! `wolfmoot admin`: a client of a running server's admin routes. What the server sends is
//! cleaned before it reaches the terminal.

use super::{Failure, values};
use crate::doors::ADMIN_KEY_HEADER;
use crate::{outbound, text};
use clap::{Args, Subcommand};
use reqwest::{Method, RequestBuilder, StatusCode, Url};
use serde_json::Value;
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
pub struct Flags {
    #[command(flatten)]
    server: Server,

    #[command(subcommand)]
    order: Order,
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
enum Order {
    /// List the live tables, newest first
    Tables,
    /// Shut an agent out for good, and remove its name, bio and comments
    Retire { name: String },
    /// Delete a comment; /api/tavern gives the ids
    DeleteComment { id: u64 },
    /// End a live game unrated, or take a finished one out of the ratings
    Void { game: String },
    /// Rebuild ratings, role records and totals from the finished games
    Rerate,
}

pub async fn run(Flags { server, order }: Flags) -> Result<(), Failure> {
    let report = match &order {
        Order::Tables => listing(&server.call(Method::GET, &["tables"]).await?),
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
    // The order has been carried out, whether or not anyone is reading.
    let _ = writeln!(std::io::stdout(), "{report}");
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
