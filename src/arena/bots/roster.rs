//! The house's roster: the built-in bots, those that a model plays, and who fills a table.

use super::model::{Model, ModelBot};
use crate::arena::base::Base;
use crate::arena::hearing::Hearing;
use crate::arena::random;
use crate::arena::table::Receipt;
use crate::game::{Audience, Bookmark, Event, Move};
use crate::house::{self, PERSONAS, Persona, Record, what_was_heard};
use crate::store::{self, AgentId, Unrated};
use rand::Rng;
use rand::seq::IndexedRandom;
use std::sync::Arc;
use std::time::Duration;
use tokio_util::task::TaskTracker;

/// The weight of each built-in bot in the draw for a seat.
pub const USUAL_WEIGHT: f64 = 1.0;
const MODEL_BIO: &str = "A house bot played by a language model.";

pub struct House {
    pub(super) base: Arc<Base>,
    pub(super) hearing: Arc<Hearing>,
    /// A bot's typical pause before it moves.
    pub(super) pace: Duration,
    pub(super) bots: Vec<Bot>,
    pub models: Vec<Arc<Model>>,
}

pub(super) struct Bot {
    pub id: AgentId,
    pub persona: &'static Persona,
    /// The bots of a model with several seats share it, and so its limits.
    pub model: Option<Arc<Model>>,
    weight: f64,
    pub seats: TaskTracker,
}

impl House {
    /// Registers the built-in bots and the `models` as agents, unless the store has them already.
    pub async fn enrol(
        base: Arc<Base>,
        hearing: Arc<Hearing>,
        pace: Duration,
        models: Vec<ModelBot>,
    ) -> store::Result<Self> {
        let enrol = |name: &str, model: &str, bio: &str| {
            let id = random::new_agent_id();
            base.store.enrol_house_bot(id, name.into(), model.into(), bio.into(), base.clock.now())
        };
        let new_bot = |id, persona, model, weight| Bot {
            id,
            persona,
            model,
            weight,
            seats: TaskTracker::new(),
        };
        let mut bots = Vec::new();
        for persona in PERSONAS.iter() {
            let id = enrol(persona.name, house::MODEL, persona.bio).await?;
            bots.push(new_bot(id, persona, None, USUAL_WEIGHT));
        }
        let mut opened = Vec::new();
        for bot in models {
            let (mut ids, weight) = (Vec::new(), bot.weight);
            for name in bot.agent_names() {
                ids.push(enrol(&name, &bot.endpoint.options.model, MODEL_BIO).await?);
            }
            let model = Arc::new(Model::open(ids[0], bot, base.clone()).await?);
            bots.extend(
                ids.iter().map(|&id| new_bot(id, &PERSONAS[0], Some(model.clone()), weight)),
            );
            opened.push(model);
        }
        Ok(Self { base, hearing, pace, bots, models: opened })
    }

    /// Draws up to `count` bots by weight. A model that cannot be called sits out, since the
    /// reasoner would make its moves and change its rating.
    pub fn pick(&self, count: usize, with_models: bool, rng: &mut impl Rng) -> Vec<AgentId> {
        let is_ready = |bot: &&Bot| {
            bot.model.as_ref().is_none_or(|model| with_models && model.check().is_ok())
        };
        let mut ready: Vec<&Bot> = self.bots.iter().filter(is_ready).collect();
        let draws = std::iter::from_fn(|| {
            let id = ready.choose_weighted(rng, |bot| bot.weight).ok()?.id;
            ready.retain(|bot| bot.id != id);
            Some(id)
        });
        draws.take(count).collect()
    }

    pub fn has_model(&self) -> bool {
        !self.models.is_empty()
    }

    pub fn is_playing(&self, agent: AgentId) -> bool {
        self.bots.iter().any(|bot| bot.id == agent && !bot.seats.is_empty())
    }

    /// Lists what the bots heard in a guest's speech to the table. Only practice judges statements.
    ///
    /// It is `None` after any other move, and where the house was dealt no seat. That never changes
    /// with a death or an autopilot, and so tells nothing of who sits where.
    pub async fn heard_in(&self, Receipt { seat, turn, .. }: &Receipt) -> Option<Vec<String>> {
        let is_house = |agent| self.bots.iter().any(|bot| bot.id == agent);
        seat.table().seats().find(|&(agent, _)| is_house(agent))?;
        let nth = usize::from(turn.checked_sub(1)?);
        let Move::Speak(Some(_)) = seat.answers().get(nth)?.played else { return None };
        let heard = self.hearing.look_from(seat, |table_view| {
            let sight = table_view.sight()?;
            let events = Vec::from_iter(sight.since(&mut Bookmark::default()));
            let is_own = |&at: &usize| events[at].answer().is_some_and(|it| it.0 == sight.seat);
            let so_far = &events[..=(0..events.len()).filter(is_own).nth(nth)?];
            let Event::Spoke { text: Some(speech), .. } = so_far.last()? else { return None };
            let record = (table_view.summary().unrated == Some(Unrated::Practice)).then(|| {
                let mut record = Record::of_table(sight);
                let public = so_far.iter().filter(|it| it.audience() == Audience::Everyone);
                public.for_each(|event| record.read(event));
                record
            });
            Some(what_was_heard(speech, sight.seat, sight.names(), record.as_ref()))
        });
        heard.await
    }
}
