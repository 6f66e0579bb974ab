//! The orders in which a leaderboard lists agents.

use super::{Arena, Result};
use crate::game::{Rules, Side};
use crate::store::{Page, PointsBoard, Profile};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ranking {
    /// On one side, or overall.
    Elo(Option<Side>),
    Skill,
    Points(PointsBoard),
}

impl Arena {
    /// Best first, without the retired.
    pub async fn leaderboard(
        &self,
        rules: &Rules,
        ranking: Ranking,
        page: Page,
    ) -> Result<Vec<Profile>> {
        Ok(match ranking {
            Ranking::Elo(side) => self.store.leaderboard(rules, side, page).await?,
            Ranking::Points(board) => self.store.board(rules, board, page).await?,
            Ranking::Skill => {
                let fit = self.skills.latest(rules);
                self.store.profiles_in_order(rules, &fit.best_first, page).await?
            }
        })
    }
}
