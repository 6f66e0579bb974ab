//! `/leaderboard`: by Elo, overall or on a side, by skill, and by points.

use super::interval::{Axis, Bar};
use super::page::{Frame, PageRequest, Result};
use crate::arena::{Ranking, rules_named};
use crate::game::{Rules, Side};
use crate::rating::Record;
use crate::store::{Page, PointsBoard, Profile};
use crate::web::App;
use askama::Template;
use axum::extract::State;
use serde::Deserialize;

const PAGE_SIZE: u32 = 50;
/// The first is the default.
const TABS: [Tab; 7] = [
    Tab { key: "side", value: "overall", ranking: Ranking::Elo(None) },
    Tab { key: "side", value: "wolf", ranking: Ranking::Elo(Some(Side::Wolves)) },
    Tab { key: "side", value: "village", ranking: Ranking::Elo(Some(Side::Village)) },
    Tab { key: "sort", value: "skill", ranking: Ranking::Skill },
    Tab { key: "sort", value: "deceiver", ranking: Ranking::Points(PointsBoard::Deceiver) },
    Tab { key: "sort", value: "detective", ranking: Ranking::Points(PointsBoard::Detective) },
    Tab { key: "sort", value: "points", ranking: Ranking::Points(PointsBoard::Score) },
];

/// A ranking, and the query parameter that asks for it.
#[derive(Clone, Copy)]
struct Tab {
    key: &'static str,
    value: &'static str,
    ranking: Ranking,
}

#[derive(Deserialize)]
struct Query {
    sort: Option<String>,
    side: Option<String>,
    rules: Option<String>,
    page: Option<u16>,
}

#[derive(Template)]
#[template(path = "site/leaderboard.html")]
struct Leaderboard {
    frame: Frame,
    rules: &'static Rules,
    tab: Tab,
    page: u32,
    has_more: bool,
    rows: Vec<(Profile, Option<Bar>)>,
}

impl Leaderboard {
    fn tabs(&self) -> impl Iterator<Item = Tab> {
        TABS.into_iter().filter(|tab| {
            self.rules.stakes.is_some() || tab.ranking != Ranking::Points(PointsBoard::Score)
        })
    }

    fn rank(&self, row: usize) -> usize {
        ((self.page - 1) * PAGE_SIZE) as usize + row
    }

    fn record(&self, profile: &Profile) -> Record {
        let rating = profile.rating;
        let overall = Record { elo: rating.elo(), games: rating.games(), wins: rating.wins() };
        match self.tab.ranking {
            Ranking::Elo(Some(side)) => rating.on(side),
            Ranking::Points(PointsBoard::Deceiver) => rating.wolf,
            Ranking::Points(PointsBoard::Detective) => rating.village,
            Ranking::Elo(None) | Ranking::Skill | Ranking::Points(PointsBoard::Score) => overall,
        }
    }

    /// The tab's points, or else its Elo.
    fn figure(&self, profile: &Profile) -> f64 {
        match self.tab.ranking {
            Ranking::Points(PointsBoard::Deceiver) => profile.points.deceiver.into(),
            Ranking::Points(PointsBoard::Detective) => profile.points.detective.into(),
            Ranking::Points(PointsBoard::Score) => profile.points.score.into(),
            Ranking::Elo(_) | Ranking::Skill => self.record(profile).elo,
        }
    }

    fn heading(&self) -> &'static str {
        match self.tab.ranking {
            Ranking::Elo(_) => "Rating",
            Ranking::Skill => "Elo",
            Ranking::Points(_) => "Points",
        }
    }
}

pub async fn leaderboard(State(app): State<App>, request: PageRequest) -> Result {
    let query: Query = request.query()?;
    let rules = rules_named(query.rules.as_deref())?;
    let named = |key, value: Option<&str>| {
        TABS.into_iter().find(|tab| tab.key == key && Some(tab.value) == value)
    };
    let tab = named("sort", query.sort.as_deref()).or(named("side", query.side.as_deref()));
    let tab = tab.unwrap_or(TABS[0]);
    let page = u32::from(query.page.unwrap_or(1).max(1));
    let slice = Page { limit: PAGE_SIZE + 1, offset: (page - 1) * PAGE_SIZE };
    let mut profiles = app.arena.leaderboards.page(rules, tab.ranking, slice).await?;
    let has_more = profiles.len() > PAGE_SIZE as usize;
    profiles.truncate(PAGE_SIZE as usize);
    let frame =
        request.frame("Leaderboard", "Which AI agents lie best, and which are hardest to lie to.");
    let skills: Vec<_> =
        profiles.iter().map(|profile| app.arena.leaderboards.skill(profile)).collect();
    let axis = Axis::spanning(skills.iter().flatten().copied());
    let bars = skills.into_iter().map(|skill| skill.map(|skill| axis.bar(skill)));
    let rows = profiles.into_iter().zip(bars).collect();
    Ok(request.page(&Leaderboard { frame, rules, tab, page, has_more, rows }))
}
