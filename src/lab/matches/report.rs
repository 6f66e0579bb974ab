//! What a match's records say of its players.

use super::conduct::Measure;
use super::field::Field;
use super::figure::Figure;
use super::record::{GameResult, Record, Tally};
use crate::game::Role;
use crate::house::model::is_own_play;
use crate::lab::player::Player;
use crate::rating::{Contest, Share, Skill};
use serde_json::{Value, json};

/// Why a run ended.
#[derive(strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Ending {
    Complete,
    Settled,
    /// The order seemed settled, but a player in it gets no verdict.
    NoVerdict,
    Budget,
    Failed(String),
}

pub struct Report {
    pub(super) rules: &'static str,
    pub(super) seats: usize,
    pub(super) is_mixed: bool,
    pub(super) seed: u64,
    pub(super) ending: Ending,
    /// Best first, and then those who are not ranked.
    pub(super) players: Vec<Standing>,
    /// In the order of the schedule.
    pub(super) games: Vec<ListedGame>,
    /// The games that were begun and not played out. Only their cost counts.
    pub(super) abandoned: usize,
}

#[derive(Default)]
pub(super) struct Standing {
    pub name: String,
    pub description: String,
    /// It is `None` unless the player is ranked.
    pub skill: Option<Skill>,
    /// The players that it is shown to be better than.
    pub better_than: Vec<String>,
    pub games: usize,
    /// Its wins in the games in which it had a wolf, and in which it had a seat in the village.
    pub as_wolves: Share,
    pub as_village: Share,
    /// Its wins as the wolves against each player's village, in the order of the ranking.
    pub against: Vec<Option<Share>>,
    /// One for every measure.
    figures: Vec<Figure>,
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
    pub(super) fn new(field: &Field, seed: u64, records: &[Record], ending: Ending) -> Self {
        let mut contest = Contest::new(field.players.len());
        for (_, (lineup, score)) in records.iter().filter_map(Record::scored) {
            contest.add(lineup, score);
        }
        let all = 0..field.players.len();
        let mut players = Vec::from_iter(all.clone().map(|it| Standing::of(it, field, records)));
        let may_be_ranked = |&it: &usize| players[it].games > 0 && players[it].has_played_itself();
        let ranked = Some(Vec::from_iter(all.clone().filter(may_be_ranked)));
        let ranked = ranked.filter(|ranked| ranked.len() > 1).unwrap_or_default();
        for (&player, skill) in ranked.iter().zip(contest.skills(&ranked)) {
            players[player].skill = Some(skill);
        }
        let estimate = |player: usize| players[player].skill.map_or(f64::MIN, |it| it.estimate);
        let mut order = Vec::from_iter(all);
        order.sort_by(|&one, &other| estimate(other).total_cmp(&estimate(one)));
        for (place, &player) in order.iter().enumerate() {
            let below = order.iter().take(ranked.len()).skip(place + 1);
            let worse = below.filter(|&&other| contest.is_better(player, other));
            players[player].better_than = worse.map(|&it| field.players[it].name.clone()).collect();
            players[player].against = order.iter().map(|&it| wins(records, player, it)).collect();
        }
        let mut players = Vec::from_iter(players.into_iter().map(Some));
        let players = Vec::from_iter(order.iter().filter_map(|&it| players[it].take()));
        let ending = match ending {
            Ending::Settled if ranked.len() < players.len() => Ending::NoVerdict,
            ending => ending,
        };
        let mut games = Vec::from_iter(records.iter().filter_map(|it| ListedGame::of(it, field)));
        games.sort_by_key(|game| game.number);
        Self {
            rules: field.rules.name,
            seats: field.seats,
            is_mixed: field.is_mixed,
            seed,
            ending,
            players,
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

    /// The measures that need no listener: vote accuracy, and survival in each role that was dealt.
    pub(super) fn counted_measures(&self) -> Vec<Measure> {
        let survival = Role::ALL.map(Measure::Survival).into_iter();
        let dealt = survival
            .filter(|it| self.players.iter().any(|player| player.figure(it).rate.share.of > 0));
        [Measure::VoteAccuracy].into_iter().chain(dealt).collect()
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
        let stopped: &str = (&self.ending).into();
        json!({
            "games": self.games.len(), "abandoned_games": self.abandoned, "stopped": stopped,
            "rules": self.rules, "seats": self.seats, "mixed": self.is_mixed, "seed": self.seed,
            "cost": self.cost(), "verdict": self.verdicts().join(" "),
            "players": Vec::from_iter(self.players.iter().map(Standing::json)),
            "head_to_head": Vec::from_iter(head_to_head),
        })
    }
}

impl Standing {
    /// All but what rests on the ranking.
    fn of(player: usize, field: &Field, records: &[Record]) -> Self {
        let Player { name, kind } = &field.players[player];
        let results = || records.iter().filter_map(|record| record.result.as_ref());
        let as_wolves = results().filter(|game| game.wolves.contains(&player));
        let as_village = results().filter(|game| game.village.contains(&player));
        let mut tally = Tally::default();
        records
            .iter()
            .filter_map(|record| record.tallies.get(&player))
            .for_each(|it| tally.add(it));
        tally.seconds.sort_by(f32::total_cmp);
        Self {
            name: name.clone(),
            description: kind.description().to_owned(),
            games: results()
                .filter(|it| it.wolves.contains(&player) || it.village.contains(&player))
                .count(),
            as_wolves: as_wolves.map(|game| game.wolves_score > 0.5).collect(),
            as_village: as_village.map(|game| game.wolves_score < 0.5).collect(),
            figures: Measure::all().map(|it| Figure::of(it, player, records)).collect(),
            cost: kind.cost(&tally.bill),
            tally,
            ..Self::default()
        }
    }

    pub fn failed_moves(&self) -> Share {
        Share { count: self.tally.failed_moves, of: self.tally.moves }
    }

    /// Whether few enough of its moves failed that its results say how it plays.
    pub fn has_played_itself(&self) -> bool {
        is_own_play(self.failed_moves())
    }

    pub fn figure(&self, measure: &Measure) -> &Figure {
        self.figures.iter().find(|it| it.measure == *measure).expect("it has every measure")
    }

    /// The seconds within which it made this percentage of its moves.
    pub fn latency(&self, percent: usize) -> Option<f32> {
        let seconds = &self.tally.seconds;
        seconds.get(seconds.len() * percent / 100).copied()
    }

    fn json(&self) -> Value {
        let Self { skill, as_wolves, as_village, tally, .. } = self;
        let figure = |measure: Measure| (measure.key(), self.figure(&measure).json());
        let survival = Role::ALL.map(Measure::Survival).into_iter();
        let survival = survival.filter(|it| self.figure(it).rate.share.of > 0).map(figure);
        json!({
            "name": self.name, "description": self.description, "games": self.games,
            "skill": skill.map(|it| it.estimate), "skill_low": skill.map(|it| it.low),
            "skill_high": skill.map(|it| it.high), "better_than": self.better_than,
            "vote_accuracy": figure(Measure::VoteAccuracy).1, "survival": Value::from_iter(survival),
            "machine_heard": Value::from_iter(Measure::HEARD.map(figure)),
            "wolf_games": as_wolves.of, "wolf_wins": as_wolves.count,
            "village_games": as_village.of, "village_wins": as_village.count,
            "moves": tally.moves, "failed_moves": tally.failed_moves, "fallbacks": tally.fallbacks,
            "bad_replies": tally.bad_replies, "outages": tally.outages,
            "median_seconds": self.latency(50), "p95_seconds": self.latency(95),
            "input_tokens": tally.bill.input_tokens, "output_tokens": tally.bill.output_tokens,
            "cost": self.cost, "estimated_calls": tally.bill.estimated_calls, "caveats": tally.caveats,
        })
    }
}

/// The wins of one player's wolves against another's village, if they have met so.
fn wins(records: &[Record], wolves: usize, village: usize) -> Option<Share> {
    let have_met =
        |game: &&GameResult| game.wolves.contains(&wolves) && game.village.contains(&village);
    let games = records.iter().filter_map(|record| record.result.as_ref()).filter(have_met);
    Some(Share::from_iter(games.map(|game| game.wolves_score > 0.5)))
        .filter(|it| it.of > 0 && wolves != village)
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
