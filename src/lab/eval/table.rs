//! The table that opens a report in the terminal, with a column for each player.

use super::fate::Fate;
use super::report::{Report, Series};
use crate::rating::Rate;

impl Report {
    pub(super) fn table(&self) -> String {
        let mut table = String::new();
        let mut row = |title: &str, cell: &dyn Fn(&Series) -> String| {
            let cells = String::from_iter(self.series.iter().map(|it| format!("{:<26}", cell(it))));
            table.extend([format!("{title:<18}{cells}").trim_end(), "\n"]);
        };
        let rate = |rate: Rate| if rate.share.of == 0 { "    -".into() } else { rate.to_string() };
        row(&format!("{} games", self.bot().games.len()), &|it| format!(" {}", it.name));
        row("wins", &|it| rate(it.wins(None)));
        for role in self.bot().roles() {
            row(&format!("  as {}", role.word()), &|it| rate(it.wins(Some(role))));
        }
        row("vote accuracy", &|it| rate(it.rate(None, |game| game.votes)));
        row("timeouts", &|it| format!("{:5}", it.total(|game| game.timeouts)));
        row("refused actions", &|it| format!("{:5}", it.total(|game| game.refused)));
        row("fallback moves", &|it| format!("{:5}", it.total(|game| game.fallbacks.count)));
        for role in self.bot().roles() {
            row(&format!("fate as {}", role.word()), &|_| String::new());
            for fate in Fate::DESCRIPTIONS {
                let met =
                    |it: &Series| it.rate(Some(role), |it| (it.fate.describe() == fate).into());
                if self.series.iter().any(|it| met(it).share.count > 0) {
                    row(&format!("  {fate}"), &|it| rate(met(it)));
                }
            }
        }
        table
    }
}
