//! What a series of games says of a bot.

use super::difference::{Difference, Gaps, scores};
use super::played::Played;
use crate::game::Role;
use crate::house::model::is_own_play;
use crate::lab::player::Player;
use crate::lab::stderr::Failures;
use crate::rating::{Rate, Share};
use askama::Template;
use serde_json::{Value, json};
use std::collections::BTreeSet;

pub const OTHER: &str = "other";
pub const REASONER: &str = "reasoner";
const COSTS_SHOWN: usize = 5;
const GAMES_TO_READ: usize = 5;

/// It displays as text for the terminal.
#[derive(Template)]
#[template(path = "lab/eval.txt")]
pub struct Report {
    /// The bot's, then the other bot's if there is one, and last the reasoner's.
    pub(super) series: Vec<Series>,
    /// What ended the run before its time, if anything did.
    pub failure: Option<String>,
}

/// One player's games, in the order of the deals.
pub(super) struct Series {
    pub name: String,
    pub games: Vec<Played>,
    complaints: Failures,
}

/// How the bot did against another player on the same deals.
pub(super) struct Comparison {
    pub wins: Gaps,
    /// The same with luck taken out, where that can be done.
    pub luck_adjusted: Option<Gaps>,
    pub vote_accuracy: Gaps,
}

/// What one kind of move in one role adds to the bot's wins against the reasoner's, over all deals.
pub(super) struct MoveCost {
    pub role: Role,
    pub kind: &'static str,
    pub moves: usize,
    pub worth: Difference,
}

impl Series {
    /// The rate of `measure` over its games, or over those in one role.
    pub fn rate(&self, role: Option<Role>, measure: impl Fn(&Played) -> Share) -> Rate {
        let games = self.games.iter().filter(|game| role.is_none_or(|role| game.role == role));
        games.map(measure).collect()
    }

    pub fn wins(&self, role: Option<Role>) -> Rate {
        self.rate(role, |game| game.won.into())
    }

    pub fn total(&self, count: fn(&Played) -> u32) -> u32 {
        self.games.iter().map(count).sum()
    }

    pub fn roles(&self) -> impl Iterator<Item = Role> {
        Role::ALL.into_iter().filter(|&role| self.games.iter().any(|game| game.role == role))
    }

    fn json(&self) -> Value {
        let by_role = self.roles().map(|role| (role.word(), self.wins(Some(role)).json()));
        json!({
            "wins": self.wins(None).json(), "wins_by_role": Value::from_iter(by_role),
            "vote_accuracy": self.rate(None, |game| game.votes).json(),
            "timeouts": self.total(|game| game.timeouts), "refused": self.total(|game| game.refused),
            "fallbacks": self.total(|game| game.fallbacks.count),
            "stderr_failures": self.complaints.lines,
            "games": Value::from_iter(self.games.iter().map(Played::json)),
        })
    }
}

impl Comparison {
    fn of(bot: &Series, rival: &Series) -> Self {
        let gaps = |score: &dyn Fn(&Series) -> Vec<f64>| {
            let gaps = score(bot).into_iter().zip(score(rival)).map(|(ours, theirs)| ours - theirs);
            Gaps(bot.games.iter().map(|game| game.role).zip(gaps).collect())
        };
        let is_judged = bot.games.iter().all(|game| game.worths.is_some());
        Self {
            wins: gaps(&|it| it.games.iter().map(|game| game.won.into()).collect()),
            luck_adjusted: is_judged
                .then(|| gaps(&|it| it.games.iter().map(Played::worth).collect())),
            vote_accuracy: gaps(&|it| {
                scores(it.games.iter().map(|it| it.votes).collect()).collect()
            }),
        }
    }

    /// The gaps in wins that have least noise.
    fn best(&self) -> &Gaps {
        self.luck_adjusted.as_ref().unwrap_or(&self.wins)
    }

    fn json(&self) -> Value {
        let mut measures = json!({
            "wins": self.wins.json(), "vote_accuracy": self.vote_accuracy.overall().json(),
        });
        if let Some(adjusted) = &self.luck_adjusted {
            measures["luck_adjusted"] = adjusted.json();
        }
        measures
    }
}

impl Report {
    /// Takes each deal's games, and what the programs wrote to stderr, in the order of `players`.
    pub(super) fn new(
        players: Vec<Player>,
        deals: Vec<Vec<Played>>,
        complaints: Vec<Failures>,
        failure: Option<String>,
    ) -> Self {
        let players = players.into_iter().zip(complaints);
        let mut series = Vec::from_iter(players.map(|(it, complaints)| Series {
            name: it.name,
            games: Vec::new(),
            complaints,
        }));
        for games in deals {
            series.iter_mut().zip(games).for_each(|(series, game)| series.games.push(game));
        }
        Self { series, failure }
    }

    pub(super) fn bot(&self) -> &Series {
        &self.series[0]
    }

    pub(super) fn against(&self, rival: &str) -> Option<Comparison> {
        Some(Comparison::of(self.bot(), self.series.iter().find(|it| it.name == rival)?))
    }

    /// Every kind of move that the bot made, costliest first. Their worths add up to its
    /// luck-adjusted difference from the reasoner.
    pub(super) fn move_costs(&self) -> Vec<MoveCost> {
        let games = &self.bot().games;
        let costs = self.bot().roles().flat_map(|role| {
            let moves = move |game: &'_ Played| {
                game.worths.clone().filter(|_| game.role == role).unwrap_or_default()
            };
            let kinds = BTreeSet::from_iter(games.iter().flat_map(moves).map(|it| it.0));
            kinds.into_iter().map(move |kind| {
                let worths =
                    |game| moves(game).into_iter().filter(|it| it.0 == kind).map(|it| it.1);
                let gaps = Gaps(games.iter().map(|game| (game.role, worths(game).sum())).collect());
                MoveCost {
                    role,
                    kind,
                    moves: games.iter().flat_map(worths).count(),
                    worth: gaps.overall(),
                }
            })
        });
        let mut costs = Vec::from_iter(costs);
        costs.sort_by(|one, other| one.worth.mean.total_cmp(&other.worth.mean));
        costs
    }

    /// The deals that the bot lost and the reasoner won, those that it left soonest first. A death
    /// in the first night comes last, since it had no say in that.
    pub(super) fn games_to_read(&self) -> Vec<&Played> {
        let deals = self.bot().games.iter().zip(&self.series[self.series.len() - 1].games);
        let lost = deals.filter(|(ours, theirs)| !ours.won && theirs.won);
        let mut games = Vec::from_iter(lost.map(|(ours, _)| ours));
        games.sort_by_key(|it| (it.fate.is_first_victim(), it.fate.day().unwrap_or(u8::MAX)));
        games.truncate(GAMES_TO_READ);
        games
    }

    /// A warning for each bot that may not have played as it was meant to, and one if the rollouts
    /// added more noise than the luck that they took out.
    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for Series { name, games, complaints } in &self.series {
            let fallbacks @ Share { count, of } = games.iter().map(|game| game.fallbacks).sum();
            if !is_own_play(fallbacks) {
                warnings.push(format!(
                    "warning: the {name} played its fallback in {count} of {of} moves, so these \
                     figures are not its own"
                ));
            }
            warnings.extend(complaints.warning(&format!("the {name}"), games.len()));
        }
        if let Some([adjusted, raw]) = self.luck_adjusted()
            && raw.has_enough_pairs()
            && adjusted.margin > raw.margin
        {
            let advice = "the luck-adjusted margin is wider than the raw one; raise --rollouts";
            warnings.push(format!("warning: {advice}"));
        }
        warnings
    }

    /// How much more often the bot wins than the reasoner: with luck taken out, and raw.
    fn luck_adjusted(&self) -> Option<[Difference; 2]> {
        let Comparison { wins, luck_adjusted, .. } = self.against(REASONER)?;
        Some([luck_adjusted?.overall(), wins.overall()])
    }

    pub fn json(&self) -> Value {
        let mut report: Value = self.series.iter().map(|it| (&it.name, it.json())).collect();
        report["stopped"] = json!(if self.failure.is_some() { "failed" } else { "complete" });
        report["bot"]["games_to_read"] = self.games_to_read().iter().map(|it| &*it.id).collect();
        report["bot"]["move_costs"] = Value::from_iter(self.move_costs().iter().map(|cost| {
            let MoveCost { role, kind, moves, worth: Difference { mean, margin, .. } } = cost;
            json!({"role": role.word(), "kind": kind, "moves": moves, "mean": mean, "margin": margin})
        }));
        report["luck_adjusted"] = json!(self.luck_adjusted().map(|[adjusted, raw]| json!({
            "difference": adjusted.mean, "margin": adjusted.margin,
            "raw_difference": raw.mean, "raw_margin": raw.margin,
        })));
        for (field, rival) in [("against_reasoner", REASONER), ("difference", OTHER)] {
            if let Some(comparison) = self.against(rival) {
                report[field] = comparison.json();
            }
        }
        report
    }
}
