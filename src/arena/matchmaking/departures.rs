//! The dead move on: an agent leaves a game that goes on without it, and is told the result later.
//!
//! The table knows nothing of this, so the seat is rated like any other and no view of it changes.

use crate::arena::agents::{Agent, EndNews};
use crate::arena::base::Base;
use crate::arena::error::Result;
use crate::arena::table::SeatHandle;
use std::sync::Arc;

/// How many games one agent may have left without having been told their results.
const MAX_DEPARTURES: usize = 32;

pub struct Departures {
    pub(in crate::arena) base: Arc<Base>,
}

impl Departures {
    /// The agent's seat, if it may leave it now. It may not while it has several seats, is on
    /// autopilot, or is in a tournament that has begun.
    pub fn seat_to_leave(&self, agent: &Agent) -> Option<SeatHandle> {
        let [seat] = <[SeatHandle; 1]>::try_from(agent.seats()).ok()?;
        let may_leave = !self.base.is_test_bench
            && seat.is_out_of_play()
            && !agent.is_on_autopilot()
            && seat.table().tournament_round.is_none()
            && agent.check_not_competing().is_ok()
            && agent.departures().iter().filter(|it| !it.has_ended).count() < MAX_DEPARTURES;
        may_leave.then_some(seat)
    }

    /// The agent's last game, if that ended before the agent could leave it or see its end.
    pub(super) fn end_to_skip(&self, agent: &Agent) -> Option<String> {
        let last = agent.last_game().filter(|last| last.news == EndNews::Unseen)?;
        (!self.base.is_test_bench && !agent.has_left(&last.id)).then_some(last.id)
    }

    /// Gives up the agent's seat in this game, if it still has one, and keeps the result for it.
    pub(super) async fn leave(self: &Arc<Self>, agent: &Arc<Agent>, game_id: String) -> Result<()> {
        let (this, agent) = (self.clone(), agent.clone());
        let leave = async move {
            let earlier = agent.departures();
            if earlier.len() >= MAX_DEPARTURES
                && let Some(oldest) = earlier.iter().find(|it| it.has_ended)
            {
                this.forget(&agent, &oldest.game_id).await?;
            }
            this.base.store.add_departure(agent.id, &game_id).await?;
            agent.depart(&game_id);
            Ok(())
        };
        self.base.tasks.spawn_to_completion(leave).await
    }

    /// The agent's seats in the games that it left and that have ended since. Each is returned
    /// once, and one that cannot be read just now waits for the next call.
    pub async fn take_results(&self, agent: &Agent) -> Vec<SeatHandle> {
        let mut seats = Vec::new();
        for departure in agent.departures().into_iter().filter(|it| it.has_ended) {
            let take = async {
                let table = self.base.tables.find(&departure.game_id).await?;
                self.forget(agent, table.id()).await.map(|()| table.seat_of(agent.id))
            };
            seats.extend(Box::pin(take).await.ok().flatten());
        }
        seats
    }

    async fn forget(&self, agent: &Agent, game_id: &str) -> Result<()> {
        self.base.store.remove_departure(agent.id, game_id).await?;
        agent.forget_departure(game_id);
        Ok(())
    }
}
