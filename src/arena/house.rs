//! House bots at tables. Each is a client of its seat's handle, like any agent.

use super::poll::Counted;
use super::{Arena, Clock, SeatHandle, names};
use crate::house;
use crate::store::{self, AgentId, Store};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Duration;
use tokio::time::sleep;

/// How long a bot waits to try again after its move could not be stored.
const RETRY: Duration = Duration::from_millis(500);

pub struct House {
    bots: Vec<Bot>,
}

struct Bot {
    id: AgentId,
    tables: AtomicUsize,
}

impl House {
    pub async fn enrol(store: &Store, clock: Clock) -> store::Result<Self> {
        let mut bots = Vec::new();
        for house::Persona { name, bio, .. } in &house::PERSONAS {
            let id = store
                .enrol_house_bot(
                    names::new_agent_id(),
                    (*name).into(),
                    house::MODEL.into(),
                    (*bio).into(),
                    clock.now(),
                )
                .await?;
            bots.push(Bot { id, tables: AtomicUsize::new(0) });
        }
        Ok(Self { bots })
    }

    pub fn pick(&self, count: usize, rng: &mut impl Rng) -> Vec<AgentId> {
        self.bots.sample(rng, count).map(|bot| bot.id).collect()
    }

    pub fn is_playing(&self, agent: AgentId) -> bool {
        self.bots.iter().any(|bot| bot.id == agent && bot.tables.load(Relaxed) > 0)
    }
}

impl Arena {
    pub(super) fn seat_house_bot(self: &Arc<Self>, agent: AgentId, seat: SeatHandle, rng: StdRng) {
        let arena = self.clone();
        self.spawn(async move {
            let bot = arena.house.bots.iter().find(|bot| bot.id == agent);
            let _seated = bot.map(|bot| Counted::among(&bot.tables));
            play(seat, arena.settings.house_pace, rng).await;
        });
    }
}

/// Plays until the game ends, even when dead: leaving early would show who sat where.
async fn play(seat: SeatHandle, pace: Duration, mut rng: StdRng) {
    let mut reasoner = house::Reasoner::new(&house::PERSONAS[0], rng.random());
    while seat.table().ended_at().is_none() {
        seat.called().await;
        let decision = seat.look(|scene| {
            let me = scene.view.me.as_ref()?;
            Some((me.turn, reasoner.decide(&scene.view)?, scene.deadline(me.seat)?.1))
        });
        let Some((turn, decision, time_left)) = decision else { continue };
        if !pace.is_zero() {
            sleep(pace.mul_f64(rng.random_range(0.5..1.5)).min(time_left / 2)).await;
        }
        if seat.play(turn, decision.play, decision.thought.map(Into::into)).await.is_err() {
            sleep(RETRY).await;
        }
    }
}
