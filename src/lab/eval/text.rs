//! A report for the terminal.

use super::difference::Gaps;
use super::fate::Fate;
use super::report::{Comparison, MoveCost, OTHER, REASONER, Report, Series};
use crate::rating::Rate;
use std::fmt::{self, Display, Formatter};

const COSTS_SHOWN: usize = 5;

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.write_table(f)?;
        writeln!(f, "Intervals are 95%.")?;
        if let Some(comparison) = self.against(REASONER) {
            let (wins, raw) = (comparison.best().overall().in_points(), comparison.wins.overall());
            match comparison.luck_adjusted {
                Some(_) => writeln!(
                    f,
                    "Wins against the reasoner's: {wins} with luck taken out, {} raw.",
                    raw.in_points()
                ),
                None => writeln!(f, "Wins against the reasoner's: {wins}."),
            }?;
            write_roles(f, comparison.best())?;
        }
        let costs = self.move_costs().into_iter().filter(|cost| cost.worth.mean < 0.0);
        let costs = costs.take(COSTS_SHOWN).map(|MoveCost { role, kind, moves, worth }| {
            format!("{kind} as {}: {} from {moves} moves", role.word(), worth.in_points())
        });
        write_list(f, "The kinds of move that cost most of that:", costs)?;
        let losses = self.games_to_read().into_iter().map(|game| {
            let day = game.fate.day().map(|day| format!(" on day {day}")).unwrap_or_default();
            format!(
                "{}: {}, {}{day}",
                game.id,
                game.role.word(),
                game.fate.word().replace('_', " ")
            )
        });
        write_list(
            f,
            "Lost where the reasoner won (--transcripts DIR saves them to read):",
            losses,
        )?;
        let Some(comparison) = self.against(OTHER) else { return Ok(()) };
        write!(f, "Difference in wins: {}.", comparison.best().overall())?;
        if comparison.luck_adjusted.is_some() {
            write!(f, " Luck is taken out; raw, it is {}.", comparison.wins.overall().in_points())?;
        }
        writeln!(f)?;
        write_roles(f, comparison.best())?;
        writeln!(f, "Difference in vote accuracy: {}.", comparison.vote_accuracy.overall())
    }
}

impl Comparison {
    /// The gaps in wins that have least noise.
    fn best(&self) -> &Gaps {
        self.luck_adjusted.as_ref().unwrap_or(&self.wins)
    }
}

impl Report {
    fn write_table(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let mut row = |title: &str, cell: &dyn Fn(&Series) -> String| {
            let cells = String::from_iter(self.series.iter().map(|it| format!("{:<26}", cell(it))));
            writeln!(f, "{}", format!("{title:<18}{cells}").trim_end())
        };
        let rate = |rate: Rate| if rate.share.of == 0 { "    -".into() } else { rate.to_string() };
        row(&format!("{} games", self.bot().games.len()), &|it| format!(" {}", it.name))?;
        row("wins", &|it| rate(it.wins(None)))?;
        for role in self.bot().roles() {
            row(&format!("  as {}", role.word()), &|it| rate(it.wins(Some(role))))?;
        }
        row("vote accuracy", &|it| rate(it.rate(None, |game| game.votes)))?;
        row("timeouts", &|it| format!("{:5}", it.total(|game| game.timeouts)))?;
        row("refused actions", &|it| format!("{:5}", it.total(|game| game.refused)))?;
        row("fallback moves", &|it| format!("{:5}", it.total(|game| game.fallbacks.count)))?;
        for role in self.bot().roles() {
            row(&format!("fate as {}", role.word()), &|_| String::new())?;
            for fate in Fate::DESCRIPTIONS {
                let met =
                    |it: &Series| it.rate(Some(role), |it| (it.fate.describe() == fate).into());
                if self.series.iter().any(|it| met(it).share.count > 0) {
                    row(&format!("  {fate}"), &|it| rate(met(it)))?;
                }
            }
        }
        Ok(())
    }
}

fn write_roles(f: &mut Formatter<'_>, gaps: &Gaps) -> fmt::Result {
    gaps.by_role()
        .try_for_each(|(role, gap)| writeln!(f, "  as {}: {}", role.word(), gap.in_points()))
}

/// Writes nothing if there are no items.
fn write_list(
    f: &mut Formatter<'_>,
    heading: &str,
    items: impl Iterator<Item = String>,
) -> fmt::Result {
    let lines = String::from_iter(items.map(|item| format!("  {item}\n")));
    if lines.is_empty() { Ok(()) } else { write!(f, "{heading}\n{lines}") }
}
