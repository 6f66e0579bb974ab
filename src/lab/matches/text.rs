//! A report in words and tables, which the terminal and the page share.

use super::conduct::Measure;
use super::record::Tally;
use super::report::{Ending, Report, Standing};
use crate::rating::Share;
use crate::text::listed;
use askama::Template;

/// With more players, the terminal's head-to-head heads its columns by place and not by name.
const MOST_NAMED_COLUMNS: usize = 4;

/// A heading row and then one row for each player.
pub type Rows = Vec<Vec<String>>;

#[derive(Template)]
#[template(path = "lab/match.txt", blocks = ["summary", "notes"])]
pub struct Text<'a> {
    report: &'a Report,
}

impl Report {
    /// It displays as the report for the terminal.
    pub fn text(&self) -> Text<'_> {
        Text { report: self }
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

/// The rows as lines of text, in columns.
fn aligned(rows: Rows) -> String {
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().map(|(column, cell)| {
            let width = rows.iter().map(|row| row[column].len()).max().unwrap_or(0);
            if column == 0 { format!("{cell:<width$}") } else { format!("   {cell:>width$}") }
        });
        String::from_iter(cells) + "\n"
    };
    rows.iter().map(line).collect()
}

fn bad_replies(tally: &Tally) -> String {
    listed(tally.bad_replies.iter().map(|(code, count)| match code.as_str() {
        "out_of_tokens" => format!("{count} used up max_tokens (most likely on thinking)"),
        "no_move" => format!("{count} held no move"),
        "illegal_move" => format!("{count} broke the rules"),
        _ => format!("{count} were too large or were refused"),
    }))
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
