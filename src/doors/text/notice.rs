//! A page of a few lines, such as a refusal.

use super::Page;
use std::fmt::{Display, Write};

impl Page {
    /// Starts a page. The title must not contain `game `, which clients take for a game's header.
    pub fn notice(title: &str) -> Self {
        Self(format!("wolfmoot - {title}\n"))
    }

    pub fn say(mut self, line: impl Display) -> Self {
        let _ = writeln!(self.0, "{line}");
        self
    }

    pub fn say_all(self, lines: impl IntoIterator<Item = impl Display>) -> Self {
        lines.into_iter().fold(self, Self::say)
    }

    pub fn link(self, link: impl Display) -> Self {
        self.say(format_args!("  {link}"))
    }
}
