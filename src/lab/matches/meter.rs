//! What a run has spent so far, and what it shows while it goes on.

use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;
use std::collections::HashSet;
use std::time::{Duration, Instant};

/// How often progress is printed where stderr is not a terminal.
const LINE_INTERVAL: Duration = Duration::from_secs(10);

pub struct Meter {
    pub budget: Option<f64>,
    /// In dollars, with earlier runs and the games in play.
    spent: Mutex<f64>,
    bar: ProgressBar,
    last_line: Mutex<Option<Instant>>,
    /// The players and the kinds of failure that have been warned of.
    warned: Mutex<HashSet<(String, &'static str)>>,
}

impl Meter {
    pub fn new(budget: Option<f64>) -> Self {
        let style = ProgressStyle::with_template("{pos}/{len} games {wide_bar} {msg}");
        let bar = ProgressBar::new(0).with_style(style.unwrap_or(ProgressStyle::default_bar()));
        let (spent, last_line, warned) = Default::default();
        Self { budget, spent, bar, last_line, warned }
    }

    pub fn spend(&self, dollars: f64) {
        let mut spent = self.spent.lock();
        *spent += dollars;
        self.bar.set_message(format!("${:.4} spent", *spent));
    }

    pub fn is_budget_spent(&self) -> bool {
        self.budget.is_some_and(|budget| *self.spent.lock() >= budget)
    }

    pub fn show_games(&self, finished: usize, planned: usize) {
        self.bar.set_length(planned as u64);
        self.bar.set_position(finished as u64);
        let mut last_line = self.last_line.lock();
        if self.bar.is_hidden() && last_line.is_none_or(|at| at.elapsed() >= LINE_INTERVAL) {
            *last_line = Some(Instant::now());
            eprintln!("{finished}/{planned} games, ${:.4} spent", *self.spent.lock());
        }
    }

    /// Prints a warning the first time that a player has this kind of failure.
    pub fn warn_once(&self, player: &str, code: &'static str, complaint: &str) {
        if self.warned.lock().insert((player.to_owned(), code)) {
            self.say(&format!("warning: {player}: {complaint}"));
        }
    }

    pub fn say(&self, line: &str) {
        self.bar.suspend(|| eprintln!("{line}"));
    }

    pub fn clear(&self) {
        self.bar.finish_and_clear();
    }
}
