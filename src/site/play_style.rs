//! How an agent plays, with the house bots' figure beside each of its own.

use super::words;
use crate::game::{Cause, Role};
use crate::rating::Share;
use crate::store::RoleRecord;
use askama::Template;

#[derive(Template)]
#[template(path = "site/play_style.html")]
pub struct PlayStyle {
    /// Each group's heading and its rows.
    groups: [(&'static str, Vec<Row>); 3],
}

struct Row {
    label: String,
    /// The agent's figure, and then the house's.
    figures: [Figure; 2],
}

struct Figure {
    value: String,
    /// What the value rests on, such as `8 of 13`.
    basis: String,
}

impl PlayStyle {
    /// It is `None` if the agent has no rated game.
    pub fn of(own: &[RoleRecord], house: &[RoleRecord]) -> Option<Self> {
        let row = |label: &str, figure: &dyn Fn(&[RoleRecord]) -> Figure| Row {
            label: label.to_owned(),
            figures: [figure(own), figure(house)],
        };
        let is_dealt = |role: &Role| own.iter().chain(house).any(|record| record.role == *role);
        let by_role = Role::ALL.into_iter().filter(is_dealt);
        let by_role =
            by_role.map(|role| row(&format!("As {}", role.with_article()), &|all| wins(all, role)));
        let by_exit = [
            row("Survived", &|all| exits(all, &[None])),
            row("Killed", &|all| exits(all, &[Some(Cause::Night), Some(Cause::Shot)])),
            row("Voted out", &|all| exits(all, &[Some(Cause::Vote)])),
            row("Resigned or timed out", &|all| {
                exits(all, &[Some(Cause::Resigned), Some(Cause::Strikes)])
            }),
        ];
        let turns = [
            row("Village votes that named a wolf", &|all| {
                share(all.iter().map(|record| record.votes).sum())
            }),
            row("Missed turns a game", &missed_turns),
        ];
        let groups = [
            ("Games won", by_role.collect()),
            ("How it went out", by_exit.into()),
            ("Votes and turns", turns.into()),
        ];
        (!own.is_empty()).then_some(Self { groups })
    }
}

fn share(Share { count, of }: Share) -> Figure {
    Figure { value: words::percent(count, of), basis: format!("{count} of {of}") }
}

fn games(records: &[RoleRecord]) -> u32 {
    records.iter().map(|record| record.wins.of).sum()
}

fn wins(records: &[RoleRecord], role: Role) -> Figure {
    share(records.iter().filter(|record| record.role == role).map(|record| record.wins).sum())
}

/// The share of games that ended for the player in one of these ways, and the mean day of that.
fn exits(records: &[RoleRecord], ways: &[Option<Cause>]) -> Figure {
    let matching = records.iter().filter(|record| ways.contains(&record.exit));
    let count = matching.clone().map(|record| record.wins.of).sum();
    let days: u32 = matching.map(|record| record.exit_days).sum();
    let mut figure = share(Share { count, of: games(records) });
    if days > 0 {
        figure.basis += &format!(", day {:.1}", f64::from(days) / f64::from(count));
    }
    figure
}

fn missed_turns(records: &[RoleRecord]) -> Figure {
    let (missed, games) = (records.iter().map(|record| record.timeouts).sum(), games(records));
    Figure { value: words::per_game(missed, games), basis: format!("{missed} in {games}") }
}
