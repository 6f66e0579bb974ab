//! What a bot writes to stderr: the end of it, and how much of it tells of failures.

use crate::text;
use parking_lot::Mutex;
use std::io::{BufRead, BufReader, Read};

const TAIL_BYTES: usize = 2000;
const QUOTE_LIMIT: usize = 200;
const FAILURE_WORDS: [&str; 6] = ["error", "fail", "exception", "refused", "timed out", "panic"];
/// Failures are worth a warning from this many on, if there is also one for every two games.
const FEWEST_TO_WARN: usize = 3;

#[derive(Clone, Default)]
pub struct Stderr {
    tail: Vec<u8>,
    pub failures: Failures,
}

/// The lines that look like failures.
#[derive(Clone, Default)]
pub struct Failures {
    pub lines: usize,
    last: String,
}

impl Stderr {
    /// Reads `pipe` to its end. An overlong line counts as several.
    pub fn collect(log: &Mutex<Self>, pipe: impl Read) {
        let (mut pipe, mut line) = (BufReader::new(pipe), Vec::new());
        while let Ok(1..) = pipe.by_ref().take(TAIL_BYTES as u64).read_until(b'\n', &mut line) {
            log.lock().add(&line);
            line.clear();
        }
    }

    fn add(&mut self, line: &[u8]) {
        self.tail.extend(line);
        self.tail.drain(..self.tail.len().saturating_sub(TAIL_BYTES));
        let line = String::from_utf8_lossy(line);
        let lowercase = line.to_lowercase();
        if FAILURE_WORDS.iter().any(|word| lowercase.contains(word)) {
            let last = text::one_line(&line, QUOTE_LIMIT).text;
            self.failures.merge(Failures { lines: 1, last });
        }
    }

    /// The end of what was written, safe for a terminal.
    pub fn tail(&self) -> String {
        text::lines(&String::from_utf8_lossy(&self.tail), TAIL_BYTES).text
    }
}

impl Failures {
    pub fn merge(&mut self, later: Self) {
        if later.lines > 0 {
            *self = Self { lines: self.lines + later.lines, last: later.last };
        }
    }

    /// Warns that the result of `who` may be that of a fallback, if it failed often in `games`.
    pub fn warning(&self, who: &str, games: usize) -> Option<String> {
        (self.lines >= FEWEST_TO_WARN.max(games / 2)).then(|| {
            format!(
                "warning: {who} wrote {} lines that look like failures to stderr in {games} games, \
                 so it may not have played as you meant. The last: {}",
                self.lines, self.last
            )
        })
    }
}
