//! The house's roster: the built-in bots, those that a model plays, and who fills a table.

use super::driver::{Driver, Mind};
use super::model::Model;
use super::poll::Counted;
use super::{Arena, Clock, ModelBot, SeatHandle, names};
use crate::house::{self, PERSONAS, Persona};
use crate::store::{self, AgentId, Store};
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// The weight of each built-in bot in the draw for a seat.
pub const USUAL_WEIGHT: f64 = 1.0;
/// The reasoner's character in a seat that has none of its own.
pub static STAND_IN_PERSONA: &Persona = &PERSONAS[0];
const MODEL_BIO: &str = "A house bot played by a language model.";

pub struct House {
    bots: Vec<Bot>,
}

struct Bot {
    id: AgentId,
    persona: &'static Persona,
    model: Option<Model>,
    weight: f64,
    tables: AtomicUsize,
}

impl House {
    pub async fn enrol(store: &Store, clock: Clock, models: Vec<ModelBot>) -> store::Result<Self> {
        let enrol = |name: &str, model: &str, bio: &str| {
            let id = names::new_agent_id();
            store.enrol_house_bot(id, name.into(), model.into(), bio.into(), clock.now())
        };
        let mut bots = Vec::new();
        for persona in &PERSONAS {
            let id = enrol(persona.name, house::MODEL, persona.bio).await?;
            bots.push(Bot { id, persona, model: None, weight: USUAL_WEIGHT, tables: 0.into() });
        }
        for bot in models {
            let (id, weight) =
                (enrol(&bot.name, &bot.endpoint.model, MODEL_BIO).await?, bot.weight);
            let model = Some(Model::open(id, bot, store, clock).await?);
            bots.push(Bot { id, persona: STAND_IN_PERSONA, model, weight, tables: 0.into() });
        }
        Ok(Self { bots })
    }

    /// Draws by weight. A model that cannot be called sits out, so that its rating stays its own.
    pub fn pick(
        &self,
        count: usize,
        with_models: bool,
        clock: Clock,
        rng: &mut impl Rng,
    ) -> Vec<AgentId> {
        let is_ready = |bot: &&Bot| {
            bot.model.as_ref().is_none_or(|model| with_models && model.check(clock).is_ok())
        };
        let mut ready: Vec<&Bot> = self.bots.iter().filter(is_ready).collect();
        let draws = std::iter::from_fn(|| {
            let id = ready.choose_weighted(rng, |bot| bot.weight).ok()?.id;
            ready.retain(|bot| bot.id != id);
            Some(id)
        });
        draws.take(count).collect()
    }

    /// The first in the house file.
    pub fn autopilot_model(&self) -> Option<&Model> {
        self.bots.iter().find_map(|bot| bot.model.as_ref())
    }

    pub fn is_playing(&self, agent: AgentId) -> bool {
        self.bots.iter().any(|bot| bot.id == agent && bot.tables.load(Relaxed) > 0)
    }
}

impl Arena {
    /// Plays any seat to the end as the built-in reasoner would, the same way each time.
    pub async fn play_as_reasoner(&self, seat: SeatHandle) {
        // Numbered seats have the same names in every game, but not the same occupants.
        let deal = seat.look(|table_view| {
            let names = Vec::from_iter(table_view.view.players.iter().map(|player| player.name));
            BuildHasherDefault::<DefaultHasher>::default().hash_one((names, &seat.table.agents))
        });
        Driver::new(self, seat, Mind::Reasoner, STAND_IN_PERSONA, StdRng::seed_from_u64(deal))
            .run(|| None)
            .await;
    }

    pub(super) fn seat_house_bot(self: &Arc<Self>, agent: AgentId, seat: SeatHandle, rng: StdRng) {
        let arena = self.clone();
        self.spawn(async move {
            let bot = arena.house.bots.iter().find(|bot| bot.id == agent);
            let _seated = bot.map(|bot| Counted::among(&bot.tables));
            let (mind, persona) = match bot {
                Some(bot) => (bot.model.as_ref().map_or(Mind::Reasoner, Mind::Model), bot.persona),
                None => (Mind::RemovedModel, STAND_IN_PERSONA),
            };
            Driver::new(&arena, seat, mind, persona, rng).run(|| None).await;
        });
    }
}
