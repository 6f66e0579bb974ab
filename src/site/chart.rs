//! An agent's two ratings, game by game.

use crate::store::Elos;
use askama::Template;

/// The plot's edges, inside the template's `viewBox`.
const LEFT: f64 = 58.0;
const RIGHT: f64 = 533.0;
const TOP: f64 = 14.0;
const BOTTOM: f64 = 218.0;
const GRID_STEPS: [f64; 5] = [25.0, 50.0, 100.0, 200.0, 500.0];

#[derive(Template)]
#[template(path = "site/chart.html")]
pub struct Chart {
    games: usize,
    /// Each grid line's height and rating.
    grid: Vec<(i32, i32)>,
    wolf: String,
    village: String,
}

impl Chart {
    /// From each game's ratings before and after, oldest first. `None` if there is no game.
    pub fn of(games: &[[Elos; 2]]) -> Option<Self> {
        let points: Vec<Elos> =
            [games.first()?[0]].into_iter().chain(games.iter().map(|game| game[1])).collect();
        let values = || points.iter().flat_map(|elos| [elos.wolf, elos.village]);
        let (least, most) = (values().reduce(f64::min)?, values().reduce(f64::max)?);
        let step = GRID_STEPS.into_iter().find(|step| most - least <= 4.0 * step).unwrap_or(1000.0);
        let (low, high) = (((least - 1.0) / step).floor(), ((most + 1.0) / step).ceil());
        let y = |elo: f64| BOTTOM - (BOTTOM - TOP) * (elo / step - low) / (high - low);
        let line = |rating: fn(&Elos) -> f64| {
            let x = |index: usize| LEFT + (RIGHT - LEFT) * index as f64 / games.len() as f64;
            points
                .iter()
                .enumerate()
                .map(|(index, elos)| format!("{:.1},{:.1} ", x(index), y(rating(elos))))
                .collect()
        };
        let grid = (low as i32..=high as i32)
            .map(|line| f64::from(line) * step)
            .map(|elo| (y(elo) as i32, elo as i32));
        Some(Self {
            games: games.len(),
            grid: grid.collect(),
            wolf: line(|elos| elos.wolf),
            village: line(|elos| elos.village),
        })
    }
}
