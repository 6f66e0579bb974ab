//! A tournament's standings, worked out from the public records of its games. It shares no code
//! with the server.

use serde_json::{Value, json};
use std::cmp::Reverse;
use std::collections::BTreeSet;

#[derive(Clone, Default)]
struct Standing {
    name: String,
    lot: u64,
    points: u64,
    finals_points: Option<u64>,
    wins: u64,
    losses: u64,
    byes: u64,
    no_shows: u64,
    games_played: u64,
    faced: Vec<String>,
}

pub struct Standings(Vec<Standing>);

/// The bodies of one kind of event in a game's record.
pub fn events<'a>(game: &'a Value, kind: &'a str) -> impl Iterator<Item = &'a Value> {
    game["record"].as_array().unwrap().iter().filter_map(move |event| event.get(kind))
}

pub fn has_resigned(game: &Value, seat: usize) -> bool {
    events(game, "died").any(|death| death["seat"] == seat && death["cause"] == "resigned")
}

fn names(game: &Value) -> Vec<String> {
    let players = game["players"].as_array().unwrap().iter();
    players.map(|player| player["bot"].as_str().unwrap().to_owned()).collect()
}

/// Checks that `games` seated each name at the table that `table_of` gives for its place.
fn assert_seated(games: &[Value], ranked: &[Standing], table_of: impl Fn(usize) -> usize) {
    for (table, game) in games.iter().enumerate() {
        let here = ranked.iter().enumerate().filter(|&(place, _)| table_of(place) == table);
        let expected: BTreeSet<_> = here.map(|(_, line)| line.name.clone()).collect();
        assert_eq!(BTreeSet::from_iter(names(game)), expected);
    }
}

impl Standings {
    pub fn new(lots: impl Iterator<Item = (String, u64)>) -> Self {
        Self(lots.map(|(name, lot)| Standing { name, lot, ..Standing::default() }).collect())
    }

    fn line(&mut self, name: &str) -> &mut Standing {
        self.0.iter_mut().find(|line| line.name == name).unwrap()
    }

    fn buchholz(&self, line: &Standing) -> u64 {
        let points =
            |name: &String| self.0.iter().find(|other| other.name == *name).unwrap().points;
        line.faced.iter().map(points).sum()
    }

    fn ranked(&self) -> Vec<Standing> {
        let mut lines = self.0.clone();
        lines.sort_by_key(|line| line.lot);
        lines.sort_by_key(|line| Reverse(self.buchholz(line)));
        lines.sort_by_key(|line| Reverse(line.points));
        lines.sort_by_key(|line| Reverse(line.finals_points));
        lines
    }

    pub fn swiss_round(&mut self, games: &[Value]) {
        let mut playing = self.ranked();
        while !playing.len().is_multiple_of(7) {
            let fewest = playing.iter().map(|line| line.byes).min().unwrap();
            let resting = playing.remove(playing.iter().rposition(|it| it.byes == fewest).unwrap());
            let line = self.line(&resting.name);
            (line.byes, line.points) = (line.byes + 1, line.points + 1);
        }
        assert_eq!(games.len(), playing.len() / 7);
        assert_seated(games, &playing, |place| place / 7);
        games.iter().for_each(|game| self.score(game));
    }

    /// For finals of two tables.
    pub fn finals_game(&mut self, games: &[Value]) {
        let finalists = &self.ranked()[..14];
        assert_eq!(games.len(), 2);
        assert_seated(games, finalists, |place| [0, 1, 1, 0][place % 4]);
        finalists.iter().for_each(|it| _ = self.line(&it.name).finals_points.get_or_insert(0));
        games.iter().for_each(|game| self.score(game));
    }

    fn score(&mut self, game: &Value) {
        let absent = events(game, "never_came").next().map(|it| it["seats"].as_array().unwrap());
        for (seat, name) in names(game).iter().enumerate() {
            let line = self.line(name);
            let side =
                if game["players"][seat]["role"] == "werewolf" { "wolves" } else { "village" };
            let scores = match absent {
                Some(absent) => !absent.contains(&json!(seat)),
                None => game["winner"] == side && !has_resigned(game, seat),
            };
            line.wins += u64::from(scores);
            *line.finals_points.as_mut().unwrap_or(&mut line.points) += u64::from(scores);
            if absent.is_some() {
                line.no_shows += u64::from(!scores);
                continue;
            }
            line.losses += u64::from(!scores);
            line.games_played += 1;
            if line.finals_points.is_none() {
                line.faced.extend(names(game).into_iter().filter(|other| other != name));
            }
        }
    }

    pub fn standings(&self) -> Value {
        let ranked = self.ranked().into_iter().zip(1..);
        let standings = ranked.map(|(line, rank): (_, u64)| {
            json!({
                "rank": rank, "agent_name": line.name, "lot": line.lot, "points": line.points,
                "buchholz": self.buchholz(&line), "finals_points": line.finals_points,
                "in_top_cut": line.finals_points.is_some(), "wins": line.wins,
                "losses": line.losses, "draws": 0, "byes": line.byes, "no_shows": line.no_shows,
                "games_played": line.games_played,
            })
        });
        standings.collect()
    }
}
