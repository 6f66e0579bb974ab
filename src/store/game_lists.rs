//! Lists of finished games.
//!
//! Each game has a listing, such as `town rated wolves`, that holds all that a list can be filtered
//! by. A filter is a set of listings, and SQLite reads only the newest few games of each from an
//! index, so a filter that matches nothing costs no more than one that matches everything.

use super::summary::{Summary, Unrated, summaries};
use super::{AgentId, Millis, Page, Result, Store};
use crate::game::{Rules, Side, Winner};
use sqlx::QueryBuilder;

/// What a game was dealt as. Voiding it does not change this.
#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Category {
    Rated,
    Tournament,
    Private,
    Practice,
    /// Only house bots played.
    House,
}

impl Category {
    pub const ALL: [Self; 5] =
        [Self::Rated, Self::Tournament, Self::Private, Self::Practice, Self::House];

    pub(super) fn of_new_game(has_guests: bool, unrated: Option<Unrated>) -> Self {
        match unrated {
            _ if !has_guests => Self::House,
            None => Self::Rated,
            Some(Unrated::Tournament | Unrated::Match) => Self::Tournament,
            Some(Unrated::Practice) => Self::Practice,
            Some(_) => Self::Private,
        }
    }

    /// The word for it, which is also its stored form.
    pub fn word(self) -> &'static str {
        self.into()
    }
}

/// How a game ended. A void game has no winner, whatever its events say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Played(Winner),
    Void,
}

impl Verdict {
    pub const ALL: [Self; 4] = [
        Self::Played(Winner::Side(Side::Village)),
        Self::Played(Winner::Side(Side::Wolves)),
        Self::Played(Winner::Draw),
        Self::Void,
    ];

    /// The word for it, which is also its form in a listing.
    pub fn word(self) -> &'static str {
        match self {
            Self::Played(winner) => winner.word(),
            Self::Void => "void",
        }
    }
}

/// Which games to list. The default is every game that has guests and is not practice.
#[derive(Clone, Copy, Default)]
pub struct GameFilter {
    pub agent: Option<AgentId>,
    pub verdict: Option<Verdict>,
    pub rules: Option<&'static Rules>,
    /// Only games that ended before this.
    pub before: Option<Millis>,
    /// Only games of this category. It overrides the two fields below.
    pub category: Option<Category>,
    pub with_house_only: bool,
    pub with_practice: bool,
}

impl GameFilter {
    pub fn all() -> Self {
        Self { with_house_only: true, with_practice: true, ..Self::default() }
    }

    fn takes(&self, category: Category) -> bool {
        match (self.category, category) {
            (Some(wanted), _) => wanted == category,
            (None, Category::House) => self.with_house_only,
            (None, Category::Practice) => self.with_practice,
            (None, _) => true,
        }
    }

    fn listings(&self, known: &[&'static Rules]) -> Vec<String> {
        let rulesets = self.rules.map_or(known.to_vec(), |rules| vec![rules]);
        let verdicts = self.verdict.map_or(Verdict::ALL.to_vec(), |verdict| vec![verdict]);
        let mut listings = Vec::new();
        for rules in rulesets {
            for category in Category::ALL.into_iter().filter(|&category| self.takes(category)) {
                for verdict in &verdicts {
                    listings.push([rules.name, category.word(), verdict.word()].join(" "));
                }
            }
        }
        listings
    }
}

impl Store {
    /// The finished games that match `filter`, newest first. A table at which the filter's agent
    /// had several seats is listed once.
    pub async fn finished_games(&self, filter: GameFilter, page: Page) -> Result<Vec<Summary>> {
        let known = self.rulesets.known();
        let listings = filter.listings(known);
        let takes_all = listings.len() == known.len() * Category::ALL.len() * Verdict::ALL.len();
        let mut query =
            QueryBuilder::new("SELECT * FROM games WHERE ended_at IN (SELECT ended_at FROM ");
        query.push(match filter.agent {
            Some(_) => "seats INDEXED BY seats_by_listing",
            None if takes_all => "games",
            None => "games INDEXED BY games_by_listing",
        });
        // With a bare `?` in a comparison, SQLite compiles the statement again on every call.
        query.push(" WHERE ended_at < +").push_bind(filter.before.unwrap_or(Millis::MAX));
        if let Some(agent) = filter.agent {
            query.push(" AND agent = +").push_bind(agent);
        }
        if filter.agent.is_some() || !takes_all {
            let column = if filter.agent.is_some() { "game_listing" } else { "listing" };
            query.push(format_args!(" AND {column} IS NOT NULL AND {column} IN "));
            query
                .push("(SELECT value FROM json_each(")
                .push_bind(format!("{listings:?}"))
                .push("))");
        }
        query.push(" ORDER BY ended_at DESC LIMIT +").push_bind(page.limit);
        query.push(" OFFSET +").push_bind(page.offset).push(") ORDER BY ended_at DESC");
        let mut db = self.readers.acquire().await?;
        let rows = query.build().fetch_all(&mut *db).await?;
        summaries(&mut db, &self.rulesets, &rows).await
    }
}
