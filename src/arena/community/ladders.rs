//! One ruleset's agents in the order of each ranking, kept in memory so that a late page or a low
//! rank costs no more than the first.

use crate::game::Side;
use crate::rating::{PROVISIONAL_GAMES, Skill};
use crate::store::{AgentId, Page, Standing};
use indexset::BTreeSet as RankedSet;
use std::collections::HashMap;
use std::sync::Arc;

pub type Skills = Arc<HashMap<AgentId, Skill>>;

/// The order in which a leaderboard lists agents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ranking {
    /// Overall, or on one side among those who have played it.
    Elo(Option<Side>),
    Skill,
    /// The points earned on one side: the deceiver's or the detective's.
    Points(Side),
    /// Those points for each game on that side, among those who have played it.
    PointsPerGame(Side),
    /// The total of what the ruleset stakes on its games.
    Score,
}

/// Where an agent stands in a ranking. The least is first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    /// It has too few games for its figure to mean much.
    is_listed_last: bool,
    /// Its figure in billionths, negated.
    figure: i64,
    agent: AgentId,
}

impl Ranking {
    /// The agent's place, or `None` if this ranking does not list it.
    fn place(self, standing: &Standing, skills: &Skills) -> Option<Place> {
        let Standing { agent, rating, points, .. } = *standing;
        let played = |side| Some(rating.on(side)).filter(|record| record.games > 0);
        let (is_listed_last, figure) = match self {
            Self::Elo(None) => (rating.is_provisional(), rating.elo()),
            Self::Elo(Some(side)) => (rating.is_provisional(), played(side)?.elo),
            Self::Skill => (false, skills.get(&agent)?.estimate),
            Self::Points(side) => (played(side).is_none(), points.on(side).into()),
            Self::PointsPerGame(side) => {
                let games = played(side)?.games;
                (games < PROVISIONAL_GAMES, f64::from(points.on(side)) / f64::from(games))
            }
            Self::Score => (false, points.score.into()),
        };
        Some(Place { is_listed_last, figure: (-figure * 1e9) as i64, agent })
    }
}

#[derive(Default)]
pub struct Ladders {
    standings: HashMap<AgentId, Standing>,
    skills: Skills,
    /// The rankings that have been asked for. Each is sorted once, and then kept in order.
    orders: HashMap<Ranking, RankedSet<Place>>,
}

impl Ladders {
    /// Adds an agent, or moves it to where it now stands.
    pub fn update(&mut self, standing: Standing) {
        let earlier = self.standings.insert(standing.agent, standing);
        for (ranking, order) in &mut self.orders {
            if let Some(place) = earlier.and_then(|earlier| ranking.place(&earlier, &self.skills)) {
                order.remove(&place);
            }
            if let Some(place) = ranking.place(&standing, &self.skills) {
                order.insert(place);
            }
        }
    }

    /// Removes every agent. The skills are kept.
    pub fn clear(&mut self) {
        self.standings.clear();
        self.orders.clear();
    }

    pub fn set_skills(&mut self, skills: Skills) {
        self.skills = skills;
        self.orders.remove(&Ranking::Skill);
    }

    pub fn page(&mut self, ranking: Ranking, page: Page) -> Vec<AgentId> {
        let places = self.order(ranking).range_idx(page.offset as usize..);
        places.take(page.limit as usize).map(|place| place.agent).collect()
    }

    /// The agent's rank, counted from 1. It is `None` if the ranking does not list the agent.
    pub fn rank(&mut self, ranking: Ranking, agent: AgentId) -> Option<u32> {
        let place = ranking.place(self.standings.get(&agent)?, &self.skills)?;
        u32::try_from(self.order(ranking).rank(&place) + 1).ok()
    }

    fn order(&mut self, ranking: Ranking) -> &RankedSet<Place> {
        self.orders.entry(ranking).or_insert_with(|| {
            let places = self.standings.values().filter_map(|it| ranking.place(it, &self.skills));
            // The set is built five times as fast from places that are in order.
            let mut places = Vec::from_iter(places);
            places.sort_unstable();
            RankedSet::from_iter(places)
        })
    }
}
