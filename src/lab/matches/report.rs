//! What a match's records say of its players.

use super::field::{Field, Player};
use super::record::{GameResult, Record, Tally};
use crate::rating::{Contest, Share, Skill};
use serde_json::{Value, json};

/// Why a run ended.
pub enum Ending {
    Complete,
    Settled,
    Budget,
    Failed(String),
}

pub struct Report {
    pub(super) rules: &'static str,
    pub(super) is_mixed: bool,
    pub(super) seed: u64,
    pub(super) ending: Ending,
    /// Best first.
    pub(super) players: Vec<Standing>,
    /// In the order of the schedule.
    pub(super) games: Vec<ListedGame>,
    /// The games that were begun and not played out. Only their cost counts.
    pub(super) abandoned: usize,
}

pub(super) struct Standing {
    pub name: String,
    pub description: String,
    pub skill: Skill,
    /// The players that it is shown to be better than.
    pub better_than: Vec<String>,
    pub games: usize,
    /// Its wins in the games in which it had a wolf, and in which it had a seat in the village.
    pub as_wolves: Share,
    pub as_village: Share,
    /// Its wins as the wolves against each player's village, in the order of the ranking.
    pub against: Vec<Option<Share>>,
    /// Its `seconds` are sorted.
    pub tally: Tally,
    /// In dollars. It is `None` if that is not known.
    pub cost: Option<f64>,
}

pub(super) struct ListedGame {
    /// From 1.
    pub number: usize,
    pub id: String,
    pub wolves: String,
    pub village: String,
    pub winner: &'static str,
    pub days: u8,
}

impl Report {
    pub(super) fn new(field: &Field, seed: u64, records: Vec<Record>, ending: Ending) -> Self {
        let mut contest = Contest::new(field.players.len());
        for (_, (lineup, score)) in records.iter().filter_map(Record::scored) {
            contest.add(lineup, score);
        }
        let mut ranking = Vec::from_iter(0..field.players.len());
        let skills = contest.skills(&ranking);
        ranking.sort_by(|&a, &b| skills[b].estimate.total_cmp(&skills[a].estimate));
        let standing = |&player: &usize| {
            Standing::of(player, field, &records, (&contest, skills[player]), &ranking)
        };
        let mut games = Vec::from_iter(records.iter().filter_map(|it| ListedGame::of(it, field)));
        games.sort_by_key(|game| game.number);
        Self {
            rules: field.rules.name,
            is_mixed: field.is_mixed,
            seed,
            ending,
            players: ranking.iter().map(standing).collect(),
            abandoned: records.iter().filter(|record| record.dealt.is_some()).count() - games.len(),
            games,
        }
    }

    /// What ended the run before its time, if anything did.
    pub fn failure(&self) -> Option<&str> {
        if let Ending::Failed(failure) = &self.ending { Some(failure) } else { None }
    }

    pub(super) fn games_of(&self, name: &str) -> usize {
        self.players.iter().find(|player| player.name == name).map_or(0, |player| player.games)
    }

    /// The dollars that are known to have been spent.
    pub(super) fn cost(&self) -> f64 {
        self.players.iter().filter_map(|player| player.cost).fold(0.0, |sum, cost| sum + cost)
    }

    pub fn json(&self) -> Value {
        let head_to_head = self.players.iter().flat_map(|wolves| {
            wolves.against.iter().zip(&self.players).filter_map(move |(wins, village)| {
                let Share { count, of } = (*wins)?;
                Some(json!({"wolves": wolves.name, "village": village.name, "games": of, "wolf_wins": count}))
            })
        });
        let stopped = match self.ending {
            Ending::Complete => "complete",
            Ending::Settled => "settled",
            Ending::Budget => "budget",
            Ending::Failed(_) => "failed",
        };
        json!({
            "games": self.games.len(), "abandoned_games": self.abandoned, "stopped": stopped,
            "rules": self.rules, "mixed": self.is_mixed, "seed": self.seed, "cost": self.cost(),
            "players": Vec::from_iter(self.players.iter().map(Standing::json)),
            "head_to_head": Vec::from_iter(head_to_head),
        })
    }
}

impl Standing {
    fn of(
        player: usize,
        field: &Field,
        records: &[Record],
        (contest, skill): (&Contest, Skill),
        ranking: &[usize],
    ) -> Self {
        let Player { name, kind } = &field.players[player];
        let results = || records.iter().filter_map(|record| record.result.as_ref());
        let as_wolves = || results().filter(|game| game.wolves.contains(&player));
        let as_village = results().filter(|game| game.village.contains(&player));
        let wolves_won = |game: &GameResult| game.wolves_score > 0.5;
        let against = ranking.iter().map(|&other| {
            let games = as_wolves().filter(|game| other != player && game.village.contains(&other));
            Some(Share::from_iter(games.map(wolves_won))).filter(|wins| wins.of > 0)
        });
        let worse = ranking.iter().filter(|&&other| contest.is_better(player, other));
        let mut tally = Tally::default();
        records
            .iter()
            .filter_map(|record| record.tallies.get(&player))
            .for_each(|it| tally.add(it));
        tally.seconds.sort_by(f32::total_cmp);
        Self {
            name: name.clone(),
            description: kind.description().to_owned(),
            skill,
            better_than: worse.map(|&other| field.players[other].name.clone()).collect(),
            games: results()
                .filter(|it| it.wolves.contains(&player) || it.village.contains(&player))
                .count(),
            as_wolves: as_wolves().map(wolves_won).collect(),
            as_village: as_village.map(|game| game.wolves_score < 0.5).collect(),
            against: against.collect(),
            cost: kind.cost(&tally.bill),
            tally,
        }
    }

    /// The seconds within which it made this percentage of its moves.
    pub fn latency(&self, percent: usize) -> Option<f32> {
        let seconds = &self.tally.seconds;
        seconds.get(seconds.len() * percent / 100).copied()
    }

    fn json(&self) -> Value {
        let Self { skill, as_wolves, as_village, tally, .. } = self;
        json!({
            "name": self.name, "description": self.description, "games": self.games,
            "skill": skill.estimate, "skill_low": skill.low, "skill_high": skill.high,
            "better_than": self.better_than,
            "wolf_games": as_wolves.of, "wolf_wins": as_wolves.count,
            "village_games": as_village.of, "village_wins": as_village.count,
            "moves": tally.moves, "failed_moves": tally.failed_moves,
            "bad_replies": tally.bad_replies, "outages": tally.outages,
            "median_seconds": self.latency(50), "p95_seconds": self.latency(95),
            "input_tokens": tally.bill.input_tokens, "output_tokens": tally.bill.output_tokens,
            "cost": self.cost, "estimated_calls": tally.bill.estimated_calls, "caveats": tally.caveats,
        })
    }
}

impl ListedGame {
    fn of(record: &Record, field: &Field) -> Option<Self> {
        let (dealt, result) = (record.dealt.as_ref()?, record.result.as_ref()?);
        let names = |side: &[usize]| {
            let players = field.players.iter().enumerate().filter(|(it, _)| side.contains(it));
            Vec::from_iter(players.map(|(_, player)| player.name.as_str())).join(", ")
        };
        Some(Self {
            number: dealt.number + 1,
            id: dealt.id.clone(),
            wolves: names(&result.wolves),
            village: names(&result.village),
            winner: match result.wolves_score {
                1.0 => "wolves",
                0.0 => "village",
                _ => "draw",
            },
            days: result.days,
        })
    }
}
