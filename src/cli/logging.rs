//! The log: where it goes, what it leaves out, and how often one line may repeat.

use parking_lot::Mutex;
use std::collections::HashMap;
use std::io::{IsTerminal, Write};
use std::time::{Duration, Instant};
use tracing::callsite::Identifier;
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::{Targets, filter_fn};
use tracing_subscriber::layer::{Context, Layer};
use tracing_subscriber::prelude::*;

/// One place in the code logs at most this many warnings or errors in each window.
const REPEATS_SHOWN: u64 = 10;
const WINDOW: Duration = Duration::from_secs(60);

pub fn start() {
    let usual = || Targets::new().with_default(Level::WARN).with_target("wolfmoot", Level::INFO);
    let filter = std::env::var("WOLFMOOT_LOG").ok().and_then(|filter| filter.parse().ok());
    let logs = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    let logs = logs.with_ansi(std::io::stderr().is_terminal()).with_target(false);
    let logs = tracing_subscriber::registry().with(logs).with(filter.unwrap_or_else(usual));
    // The MCP library logs whole requests and replies, tokens included.
    // The Nostr library quotes whatever a relay sends.
    let is_ours = |target: &str| !["rmcp", "nostr"].iter().any(|it| target.starts_with(it));
    let logs = logs.with(filter_fn(move |source| is_ours(source.target())));
    logs.with(RepeatLimit::default()).init();
}

/// Keeps a failure that every request meets from filling the log.
#[derive(Default)]
struct RepeatLimit(Mutex<HashMap<Identifier, Repeats>>);

struct Repeats {
    since: Instant,
    count: u64,
}

impl Repeats {
    /// Counts a line. If it should be shown, this returns how many were left out before it.
    fn admit(&mut self, now: Instant) -> Option<u64> {
        let mut left_out = 0;
        if now - self.since >= WINDOW {
            left_out = self.count.saturating_sub(REPEATS_SHOWN);
            *self = Self { since: now, count: 0 };
        }
        self.count += 1;
        (self.count <= REPEATS_SHOWN).then_some(left_out)
    }
}

impl<S: Subscriber> Layer<S> for RepeatLimit {
    fn event_enabled(&self, event: &Event<'_>, _: Context<'_, S>) -> bool {
        if *event.metadata().level() > Level::WARN {
            return true;
        }
        let (place, now) = (event.metadata().callsite(), Instant::now());
        let admitted =
            self.0.lock().entry(place).or_insert(Repeats { since: now, count: 0 }).admit(now);
        if let Some(left_out @ 1..) = admitted {
            let _ = writeln!(std::io::stderr(), "({left_out} lines like the next were left out)");
        }
        admitted.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_shown_ten_times_a_minute_and_the_rest_are_counted() {
        let now = Instant::now();
        let mut repeats = Repeats { since: now, count: 0 };
        assert_eq!((0..11_000).filter_map(|_| repeats.admit(now)).count(), 10);
        assert_eq!(repeats.admit(now + WINDOW), Some(10_990));
        assert_eq!(repeats.admit(now + WINDOW), Some(0));
    }
}
