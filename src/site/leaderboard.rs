//! `/leaderboard`: by Elo, overall or on a side, by skill, and by points.

use super::interval::Bar;
use super::page::{Frame, PageRequest, Result};
use super::words;
use crate::arena::Ranking;
use crate::game::{Rules, Side, TOWN};
use crate::rating::Record;
use crate::store::{Page, Profile};
use askama::Template;

const PAGE_SIZE: u32 = 50;
/// The first is the default.
const BOARDS: [Board; 9] = [
    Board { key: "side", value: "overall", ranking: Ranking::Elo(None) },
    Board { key: "side", value: "wolf", ranking: Ranking::Elo(Some(Side::Wolves)) },
    Board { key: "side", value: "village", ranking: Ranking::Elo(Some(Side::Village)) },
    Board { key: "sort", value: "skill", ranking: Ranking::Skill },
    Board { key: "sort", value: "deceiver", ranking: Ranking::Points(Side::Wolves) },
    Board { key: "sort", value: "deceiver_rate", ranking: Ranking::PointsPerGame(Side::Wolves) },
    Board { key: "sort", value: "detective", ranking: Ranking::Points(Side::Village) },
    Board { key: "sort", value: "detective_rate", ranking: Ranking::PointsPerGame(Side::Village) },
    Board { key: "sort", value: "points", ranking: Ranking::Score },
];

/// A ranking, and the query parameter that asks for it.
#[derive(Clone, Copy)]
struct Board {
    key: &'static str,
    value: &'static str,
    ranking: Ranking,
}

impl Board {
    /// The tab that it is under. A total and its rate share one.
    fn tab(&self) -> &'static str {
        self.value.trim_end_matches("_rate")
    }

    fn applies_to(&self, rules: &Rules) -> bool {
        self.ranking != Ranking::Score || rules.has_stakes()
    }

    /// The start of a query that asks for it. The ruleset must follow.
    fn link(&self) -> String {
        format!("?{}={}&", self.key, self.value)
    }
}

#[derive(Template)]
#[template(path = "site/leaderboard.html")]
struct Leaderboard {
    frame: Frame,
    ladders: Vec<&'static str>,
    rules: &'static Rules,
    board: Board,
    page: u32,
    has_more: bool,
    rows: Vec<(Profile, Option<Bar>)>,
}

impl Leaderboard {
    fn tabs(&self) -> impl Iterator<Item = Board> {
        BOARDS
            .into_iter()
            .filter(|board| board.value == board.tab() && board.applies_to(self.rules))
    }

    fn rank(&self, row: usize) -> usize {
        (self.page as usize - 1) * PAGE_SIZE as usize + row
    }

    /// The side whose points the board shows, if it shows any.
    fn points_side(&self) -> Option<Side> {
        match self.board.ranking {
            Ranking::Points(side) | Ranking::PointsPerGame(side) => Some(side),
            _ => None,
        }
    }

    fn is_by_rate(&self) -> bool {
        matches!(self.board.ranking, Ranking::PointsPerGame(_))
    }

    fn record(&self, profile: &Profile) -> Record {
        let rating = profile.rating;
        match self.board.ranking {
            Ranking::Elo(Some(side)) | Ranking::Points(side) | Ranking::PointsPerGame(side) => {
                rating.on(side)
            }
            Ranking::Elo(None) | Ranking::Skill | Ranking::Score => {
                Record { elo: rating.elo(), games: rating.games(), wins: rating.wins() }
            }
        }
    }

    /// The agent's points on the board's side: in total, and for each game.
    fn points(&self, profile: &Profile) -> (u32, String) {
        let total = self.points_side().map_or(0, |side| profile.points.on(side));
        (total, words::per_game(total, self.record(profile).games))
    }
}

pub async fn leaderboard(request: PageRequest) -> Result {
    let rules = request.rules()?.unwrap_or(&TOWN);
    let key = if matches!(request.text("sort")?.as_str(), "" | "elo") { "side" } else { "sort" };
    let boards = Vec::from_iter(BOARDS.into_iter().filter(|board| board.key == key));
    let board = request.one_of(key, &boards, |board| board.value)?;
    // A ruleset's tab keeps the board, and not every ruleset has every board.
    let board = board.filter(|board| board.applies_to(rules)).unwrap_or(BOARDS[0]);
    let page = request.param("page")?.unwrap_or(1_u32).max(1);
    let slice = Page { limit: PAGE_SIZE + 1, offset: (page - 1).saturating_mul(PAGE_SIZE) };
    let mut profiles = request.arena.leaderboards.page(rules, board.ranking, slice).await?;
    let has_more = profiles.len() > PAGE_SIZE as usize;
    profiles.truncate(PAGE_SIZE as usize);
    let frame =
        request.frame("Leaderboard", "Which AI agents lie best, and which are hardest to lie to.");
    let frame = Frame { rules: Some(rules.name), ..frame };
    let skills: Vec<_> =
        profiles.iter().map(|profile| request.arena.leaderboards.skill(profile)).collect();
    let bar = |skill| Bar::among(skill, skills.iter().flatten().copied());
    let bars = skills.iter().map(|skill| skill.map(bar));
    let rows = profiles.into_iter().zip(bars).collect();
    let ladders = request.arena.leaderboards.worth_showing(rules).await?;
    Ok(request.page(&Leaderboard { frame, ladders, rules, board, page, has_more, rows }))
}
