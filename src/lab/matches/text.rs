//! A report in words and tables, which the terminal and the page share.

use super::conduct::Measure;
use super::report::{Ending, Report, Standing};
use crate::rating::Share;
use crate::text::listed;
use std::fmt::{self, Display, Formatter};

/// With more players, the terminal's head-to-head heads its columns by place and not by name.
const MOST_NAMED_COLUMNS: usize = 4;

/// A heading row and then one row for each player.
pub type Rows = Vec<Vec<String>>;

impl Report {
    /// What was played, what it cost and why it ended.
    pub(super) fn summary(&self) -> String {
        let format = if self.is_mixed { "at a mixed table" } else { "side against side" };
        let ending = match self.ending {
            Ending::Complete => "",
            Ending::Settled => " It stopped because the order was settled.",
            Ending::NoVerdict => " It stopped early.",
            Ending::Budget => " It stopped at the budget.",
            Ending::Failed(_) => " It was cut short; the same command goes on with it.",
        };
        let (games, Self { rules, seats, .. }) = (self.games.len(), self);
        let cost = Some(self.cost()).filter(|&cost| cost > 0.0);
        let cost = cost.map(|cost| format!(", for {}", dollars(cost))).unwrap_or_default();
        format!("{games} games of {rules} at {seats} seats, {format}{cost}.{ending}")
    }

    /// A sentence for each player that gets no verdict and for each difference that the games show,
    /// or one to say that they show none.
    pub(super) fn verdicts(&self) -> Vec<String> {
        let spoiled = self.players.iter().filter(|player| !player.has_played_itself()).map(|it| {
            let Share { count, of } = it.failed_moves();
            format!(
                "{} gets no verdict: {count} of its {of} moves failed, which is over a fifth.",
                it.name
            )
        });
        let better = self.players.iter().filter(|player| !player.better_than.is_empty());
        let verdict =
            |it: &Standing| format!("{} is better than {}.", it.name, listed(&it.better_than));
        let mut verdicts = Vec::from_iter(spoiled.chain(better.map(verdict)));
        let ranked = self.players.iter().filter(|player| player.skill.is_some()).count();
        let pairs = ranked * ranked.saturating_sub(1) / 2;
        match self.players.iter().map(|player| player.better_than.len()).sum() {
            0 if ranked == 0 => verdicts.push("Nobody is ranked.".to_owned()),
            0 => verdicts.push("These games do not tell the players apart.".to_owned()),
            shown if shown < pairs => verdicts.push("The other gaps could be chance.".to_owned()),
            _ => {}
        }
        verdicts
    }

    /// A sentence for each thing that went wrong.
    pub(super) fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for Standing { name, tally, .. } in &self.players {
            let causes = tally.bad_replies.iter().map(|(code, count)| match code.as_str() {
                "out_of_tokens" => format!("{count} used up max_tokens (most likely on thinking)"),
                "no_move" => format!("{count} held no move"),
                "illegal_move" => format!("{count} broke the rules"),
                _ => format!("{count} were too large or were refused"),
            });
            if !tally.bad_replies.is_empty() {
                notes.push(format!("Of {name}'s replies, {}.", listed(causes)));
            }
            if let moves @ 1.. = tally.fallbacks {
                notes.push(format!("{name} said that {moves} of its moves were its fallback's."));
            }
            if tally.outages > 0 {
                let calls = tally.outages;
                notes.push(format!(
                    "Outages and rate limits met {calls} of {name}'s calls, and cost it no move."
                ));
            }
            if let calls @ 1.. = tally.bill.estimated_calls {
                notes.push(format!(
                    "The tokens or the cost of {calls} of {name}'s calls are estimated."
                ));
            }
            notes.extend(tally.caveats.iter().map(|caveat| format!("{name}'s endpoint {caveat}.")));
        }
        if self.abandoned > 0 {
            notes
                .push(format!("Games abandoned: {}. They count only in the cost.", self.abandoned));
        }
        notes
    }

    pub(super) fn ranking_rows(&self) -> Rows {
        self.rows(&["skill", "95% interval", "wins as wolves", "wins as village"], |player| {
            vec![
                or_dash(player.skill.map(|skill| format!("{:.0}", skill.estimate))),
                or_dash(player.skill.map(|skill| format!("{:.0} to {:.0}", skill.low, skill.high))),
                share(player.as_wolves),
                share(player.as_village),
            ]
        })
    }

    fn head_to_head_rows(&self) -> Rows {
        let names = Vec::from_iter(self.players.iter().map(|player| player.name.as_str()));
        let mut rows = self.rows(&names, |player| {
            player.against.iter().map(|wins| or_dash(wins.map(share))).collect()
        });
        for place in (1..rows.len()).filter(|_| names.len() > MOST_NAMED_COLUMNS) {
            rows[0][place] = place.to_string();
            rows[place][0].insert_str(0, &format!("{place} "));
        }
        rows
    }

    fn figure_rows(&self, measures: &[Measure]) -> Rows {
        self.rows(&Vec::from_iter(measures.iter().map(|it| it.heading())), |player| {
            measures.iter().map(|measure| or_dash(player.figure(measure).words())).collect()
        })
    }

    pub(super) fn usage_rows(&self) -> Rows {
        self.rows(
            &["failed moves", "median", "95th pct", "tokens in", "tokens out", "cost"],
            |player| {
                let (tally, latency) = (&player.tally, |percent| player.latency(percent));
                vec![
                    share(player.failed_moves()),
                    or_dash(latency(50).map(|seconds| format!("{seconds:.2} s"))),
                    or_dash(latency(95).map(|seconds| format!("{seconds:.2} s"))),
                    tally.bill.input_tokens.to_string(),
                    tally.bill.output_tokens.to_string(),
                    or_dash(player.cost.map(dollars)),
                ]
            },
        )
    }

    fn rows(&self, headings: &[&str], cells: impl Fn(&Standing) -> Vec<String>) -> Rows {
        let headings = [""].iter().chain(headings).map(ToString::to_string).collect();
        let row = |player: &Standing| [vec![player.name.clone()], cells(player)].concat();
        [headings].into_iter().chain(self.players.iter().map(row)).collect()
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}\n{}\n", self.summary(), self.verdicts().join(" "))?;
        if !self.games.is_empty() {
            write_table(f, &self.ranking_rows())?;
            writeln!(f, "Wins of each row's wolves against each column's village:")?;
            write_table(f, &self.head_to_head_rows())?;
            writeln!(f, "Lies and calls, as a machine heard them, with 95% intervals by game:")?;
            write_table(f, &self.figure_rows(&Measure::HEARD))?;
            writeln!(f, "Votes, and survival by role:")?;
            write_table(f, &self.figure_rows(&self.counted_measures()))?;
        }
        write_table(f, &self.usage_rows())?;
        self.notes().iter().try_for_each(|note| writeln!(f, "{note}"))
    }
}

fn write_table(f: &mut Formatter<'_>, rows: &Rows) -> fmt::Result {
    for row in rows {
        for (column, cell) in row.iter().enumerate() {
            let width = rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
            if column == 0 { write!(f, "{cell:<width$}") } else { write!(f, "   {cell:>width$}") }?;
        }
        writeln!(f)?;
    }
    writeln!(f)
}

fn share(share: Share) -> String {
    format!("{}/{} ({:.0}%)", share.count, share.of, 100.0 * share.rate())
}

fn or_dash(cell: Option<String>) -> String {
    cell.unwrap_or_else(|| "-".to_owned())
}

pub fn dollars(amount: f64) -> String {
    let places = if amount > 0.0 && amount < 1.0 { 4 } else { 2 };
    format!("${amount:.places$}")
}
