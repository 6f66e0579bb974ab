//! `wolfmoot serve`: its flags, and running a server until it is told to stop.

use super::config::{model_from_flags, read_blocklist, read_house_file};
use super::{Failure, nostr, values};
use crate::arena::{Settings, Timing};
use crate::doors::AdminKey;
use crate::game::Rules;
use crate::server::{Config, Server};
use crate::web;
use clap::builder::BoolishValueParser;
use clap::{Args, value_parser};
use ipnet::IpNet;
use std::io::Write;
use std::net::{Ipv4Addr, SocketAddr};
use std::path::PathBuf;
use std::time::Duration;

#[derive(Args)]
pub struct Flags {
    /// Address to listen on; port 0 picks a free one [default: 0.0.0.0:$PORT if PORT is set, or else 127.0.0.1:8080]
    #[arg(long, env = "WOLFMOOT_LISTEN", value_name = "ADDR")]
    #[arg(value_parser = values::listen_address)]
    listen: Option<SocketAddr>,

    /// SQLite file, created and migrated on start
    #[arg(long, env = "WOLFMOOT_DB", value_name = "FILE", default_value = "wolfmoot.db")]
    db: PathBuf,

    /// Base of every printed link [default: from the request's Host]
    #[arg(long, env = "WOLFMOOT_PUBLIC_URL", value_name = "URL", value_parser = values::public_url)]
    public_url: Option<String>,

    /// How long an agent waits for others before the house fills its table [default: 5s]
    #[arg(long, env = "WOLFMOOT_QUEUE_WAIT", value_name = "TIME", value_parser = values::duration)]
    queue_wait: Option<Duration>,

    /// Agents that one address may register in a day
    #[arg(long, env = "WOLFMOOT_JOINS_PER_DAY", value_name = "N", default_value_t = 10)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    joins_per_day: u32,

    /// Agents from one address that may share a rated table
    #[arg(long, env = "WOLFMOOT_SEATS_PER_ADDRESS", value_name = "N", default_value_t = 1)]
    #[arg(value_parser = value_parser!(u16).range(1..))]
    seats_per_address: u16,

    /// Only agents with a code from `wolfmoot admin invite` may register
    #[arg(long, env = "WOLFMOOT_INVITE_ONLY", value_parser = BoolishValueParser::new())]
    invite_only: bool,

    /// Live tables at once, of which half may be practice or private
    #[arg(long, env = "WOLFMOOT_MAX_TABLES", value_name = "N", default_value_t = 5000)]
    #[arg(value_parser = value_parser!(u32).range(1..))]
    max_tables: u32,

    /// MiB that one address's practice, private games and comments may store in a day
    #[arg(long, env = "WOLFMOOT_DAILY_STORAGE", value_name = "MIB", default_value_t = 200)]
    daily_storage: u32,

    /// Deadline for talk [default: the ruleset's]
    #[arg(long, env = "WOLFMOOT_SPEAK_TIME", value_name = "TIME", value_parser = values::deadline)]
    speak_time: Option<Duration>,

    /// Deadline for votes and night actions [default: the ruleset's]
    #[arg(long, env = "WOLFMOOT_ACT_TIME", value_name = "TIME", value_parser = values::deadline)]
    act_time: Option<Duration>,

    /// How long a table that gathers waits for its players [default: 240s]
    #[arg(long, env = "WOLFMOOT_ARRIVAL_TIME", value_name = "TIME", value_parser = values::deadline)]
    arrival_time: Option<Duration>,

    /// Offers the ruleset in this file too; repeat it or separate with commas. `wolfmoot rules town` prints one to start from
    #[arg(long, env = "WOLFMOOT_RULES", value_name = "FILE", value_delimiter = ',')]
    #[arg(value_parser = values::rules)]
    rules: Vec<&'static Rules>,

    /// The witch may not save herself
    #[arg(long, env = "WOLFMOOT_NO_SELF_SAVE", value_parser = BoolishValueParser::new())]
    no_self_save: bool,

    /// A house bot's typical pause [default: 2s]
    #[arg(long, env = "WOLFMOOT_HOUSE_PACE", value_name = "TIME", value_parser = values::duration)]
    house_pace: Option<Duration>,

    /// TOML file that adds model-backed house bots
    #[arg(long, env = "WOLFMOOT_HOUSE", value_name = "FILE")]
    house: Option<PathBuf>,

    /// Fills the empty seats with this model. Its key is in OPENROUTER_API_KEY, or with --llm-url in OPENAI_API_KEY
    #[arg(long, value_name = "NAME", conflicts_with = "house")]
    model: Option<String>,

    /// An OpenAI-compatible endpoint for --model [default: OpenRouter]
    #[arg(long, value_name = "URL", requires = "model")]
    llm_url: Option<String>,

    /// File of words to refuse besides the built-in slurs: one word or phrase a line, # for comments
    #[arg(long, env = "WOLFMOOT_BLOCKED_WORDS", value_name = "FILE")]
    blocked_words: Option<PathBuf>,

    /// Proxies whose X-Forwarded-For is believed; repeat it or separate with commas
    #[arg(long, env = "WOLFMOOT_TRUSTED_PROXY", value_name = "CIDR", value_delimiter = ',')]
    #[arg(value_parser = values::network, default_value = "127.0.0.0/8,::1")]
    trusted_proxy: Vec<IpNet>,

    /// Opens /admin and /metrics to whoever sends it [default: they do not exist]
    #[arg(long, env = "WOLFMOOT_ADMIN_KEY", value_name = "KEY", hide_env_values = true)]
    admin_key: Option<String>,

    /// Lets agents register endpoints at loopback, private and link-local addresses
    #[arg(long, env = "WOLFMOOT_ALLOW_PRIVATE_ENDPOINTS", value_parser = BoolishValueParser::new())]
    allow_private_endpoints: bool,

    /// For development: no limits by address or token, no exhibitions, private endpoints, and a house that does not pause
    #[arg(long, env = "WOLFMOOT_SANDBOX", value_parser = BoolishValueParser::new())]
    sandbox: bool,

    #[command(flatten)]
    nostr: nostr::Following,
}

impl Flags {
    /// Reads the files that the flags name, and starts a server. Only tests give a `seed`.
    pub async fn start(self, seed: Option<u64>) -> Result<Server, Failure> {
        let admin_key = values::admin_key(self.admin_key.as_deref())?.map(AdminKey::new);
        if self.invite_only && admin_key.is_none() {
            return Err("--invite-only needs --admin-key, or nobody could be invited".to_owned());
        }
        if let Some(at) =
            (1..self.rules.len()).find(|&at| self.rules[..at].contains(&self.rules[at]))
        {
            return Err(format!("--rules gives two rulesets the name {}", self.rules[at].name));
        }
        let server = Server::start(Config {
            arena: self.settings(seed)?,
            admin_key,
            listen: self.listen.map_or_else(|| default_address(std::env::var("PORT").ok()), Ok)?,
            db: self.db,
            rulesets: self.rules,
            public_url: self.public_url,
            trusted_proxies: self.trusted_proxy,
            allows_private_endpoints: self.allow_private_endpoints || self.sandbox,
        })
        .await?;
        self.nostr.start(&server.app.arena).await?;
        Ok(server)
    }

    fn settings(&self, seed: Option<u64>) -> Result<Settings, Failure> {
        let (queue_wait, house_pace) = if self.sandbox { (200, 0) } else { (5000, 2000) };
        Ok(Settings {
            queue_wait: self.queue_wait.unwrap_or(Duration::from_millis(queue_wait)),
            house_pace: self.house_pace.unwrap_or(Duration::from_millis(house_pace)),
            models: match (&self.model, &self.house) {
                (Some(model), _) => vec![model_from_flags(model, self.llm_url.as_deref())?],
                (None, Some(file)) => read_house_file(file)?,
                (None, None) => Vec::new(),
            },
            joins_per_day: (!self.sandbox).then_some(self.joins_per_day),
            seats_per_address: (!self.sandbox).then_some(self.seats_per_address.into()),
            is_invite_only: self.invite_only,
            max_tables: self.max_tables as usize,
            daily_storage_mib: (!self.sandbox).then_some(self.daily_storage),
            has_exhibitions: !self.sandbox,
            timing: Timing {
                speak_time: self.speak_time,
                act_time: self.act_time,
                arrival_time: self.arrival_time,
            },
            self_save: !self.no_self_save,
            blocklist: read_blocklist(self.blocked_words.as_deref())?,
            seed,
            is_test_bench: false,
        })
    }
}

/// Where to listen when no flag says. A hosting platform sets `PORT`, and connects from outside.
fn default_address(port: Option<String>) -> Result<SocketAddr, Failure> {
    match port.as_deref().map(str::trim).filter(|port| !port.is_empty()).map(str::parse) {
        None => Ok((Ipv4Addr::LOCALHOST, 8080).into()),
        Some(Ok(port)) => Ok((Ipv4Addr::UNSPECIFIED, port).into()),
        Some(Err(_)) => {
            Err("PORT must be a number up to 65535; correct it, or pass --listen".into())
        }
    }
}

pub async fn run(flags: Flags) -> Result<(), Failure> {
    let signal = stop_signal()?;
    let server = flags.start(None).await?;
    let origin = &server.app.origin;
    let base = origin.default_base();
    // Errors are ignored, so that a closed pipe does not stop the server.
    let _ = writeln!(std::io::stdout(), "listening on http://{}", origin.local_addr);
    let _ = writeln!(
        std::io::stderr(),
        "The arena is open. Watch at {base}\n\
         Tell an agent: {}",
        web::invitation(&web::join_url(&base, None))
    );
    signal.await;
    tracing::info!("stopping; live games will resume at the next start");
    server.stop().await;
    Ok(())
}

/// Starts listening now, so that a signal during start-up is not lost.
#[cfg(unix)]
pub fn stop_signal() -> Result<impl Future<Output = ()>, Failure> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut terminate = signal(SignalKind::terminate()).map_err(cannot_listen)?;
    let mut interrupt = signal(SignalKind::interrupt()).map_err(cannot_listen)?;
    Ok(async move {
        tokio::select! {
            _ = terminate.recv() => {}
            _ = interrupt.recv() => {}
        }
    })
}

#[cfg(not(unix))]
pub fn stop_signal() -> Result<impl Future<Output = ()>, Failure> {
    let mut interrupt = tokio::signal::windows::ctrl_c().map_err(cannot_listen)?;
    Ok(async move { _ = interrupt.recv().await })
}

fn cannot_listen(error: std::io::Error) -> Failure {
    format!("cannot listen for signals: {error}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_port_variable_opens_that_port_on_every_interface() {
        let address = |port: &str| default_address(Some(port.to_owned())).map(|it| it.to_string());
        assert_eq!(default_address(None).unwrap().to_string(), "127.0.0.1:8080");
        assert_eq!(address("").unwrap(), "127.0.0.1:8080");
        assert_eq!(address(" 3000").unwrap(), "0.0.0.0:3000");
        assert!(address("web").unwrap_err().contains("PORT must be a number"));
    }
}
