//! A report in words and tables, which the terminal and the page share.

use super::report::{Ending, Report, Standing};
use crate::rating::Share;
use crate::text::listed;
use std::fmt::{self, Display, Formatter};

/// A heading row and then one row for each player.
pub type Rows = Vec<Vec<String>>;

impl Report {
    /// What was played, what it cost and why it ended.
    pub(super) fn summary(&self) -> String {
        let format = if self.is_mixed { "at a mixed table" } else { "side against side" };
        let ending = match self.ending {
            Ending::Complete => "",
            Ending::Settled => " It stopped because the order was settled.",
            Ending::Budget => " It stopped at the budget.",
            Ending::Failed(_) => " It was cut short; the same command goes on with it.",
        };
        let cost = Some(self.cost()).filter(|&cost| cost > 0.0);
        let cost = cost.map(|cost| format!(", for {}", dollars(cost))).unwrap_or_default();
        format!("{} games of {}, {format}{cost}.{ending}", self.games.len(), self.rules)
    }

    /// A sentence for each difference that the games show, or one to say that they show none.
    pub(super) fn verdicts(&self) -> Vec<String> {
        let better = self.players.iter().filter(|player| !player.better_than.is_empty());
        let verdict =
            |it: &Standing| format!("{} is better than {}.", it.name, listed(&it.better_than));
        let mut verdicts = Vec::from_iter(better.map(verdict));
        let pairs = self.players.len() * (self.players.len() - 1) / 2;
        match self.players.iter().map(|player| player.better_than.len()).sum() {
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
            let skill = player.skill;
            let interval = format!("{:.0} to {:.0}", skill.low, skill.high);
            vec![
                format!("{:.0}", skill.estimate),
                interval,
                share(player.as_wolves),
                share(player.as_village),
            ]
        })
    }

    fn head_to_head_rows(&self) -> Rows {
        let names = Vec::from_iter(self.players.iter().map(|player| player.name.as_str()));
        self.rows(&names, |player| {
            player.against.iter().map(|wins| or_dash(wins.map(share))).collect()
        })
    }

    pub(super) fn usage_rows(&self) -> Rows {
        self.rows(
            &["failed moves", "median", "95th pct", "tokens in", "tokens out", "cost"],
            |player| {
                let (tally, latency) = (&player.tally, |percent| player.latency(percent));
                vec![
                    share(Share { count: tally.failed_moves, of: tally.moves }),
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
        writeln!(f, "{}\n", self.summary())?;
        if !self.games.is_empty() {
            write_table(f, &self.ranking_rows())?;
            writeln!(f, "{}\n", self.verdicts().join(" "))?;
            writeln!(f, "Wins of each row's wolves against each column's village:")?;
            write_table(f, &self.head_to_head_rows())?;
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
