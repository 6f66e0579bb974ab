//! Plays one game of a match at a real table.

use super::field::Field;
use super::folder::Folder;
use super::format::Pairing;
use super::meter::Meter;
use super::model_seat::{Halt, ModelSeat, check_stored};
use super::record::Dealt;
use crate::arena::Table;
use crate::game::{Event, Floor, Game, Setup};
use crate::house::chats_today;
use crate::lab::player::PlayerKind;
use crate::lab::runner::Runner;
use crate::store::{Entry, NewGame, Tempo, Unrated};
use futures_util::TryFutureExt;
use futures_util::future::{join_all, try_join};
use rand::SeedableRng;
use rand::rngs::StdRng;
use std::sync::Arc;

/// All that the games of one run share.
pub struct Venue {
    pub field: Field,
    pub runner: Runner,
    pub folder: Folder,
    pub meter: Meter,
}

impl Venue {
    /// Plays a game of the schedule under `id`. A game that halts is voided.
    pub async fn play(&self, pairing: &Pairing, id: &str) -> Result<(), Halt> {
        let Field { rules, seats, .. } = self.field;
        let mut rng = StdRng::seed_from_u64(pairing.seed);
        let setup = Setup { seats, gathers: false, ..rules.usual_setup() };
        let opening = Game::deal(rules, setup, &mut rng);
        let roles = Vec::from_iter(opening.iter().filter_map(|event| match *event {
            Event::Dealt { role, .. } => Some(role),
            _ => None,
        }));
        let dealt =
            Dealt { id: id.to_owned(), number: pairing.number, players: pairing.players(&roles) };
        let party = self.runner.gather(&dealt.players).await.map_err(Halt::Fatal)?;
        self.folder.add_to_game(id, &dealt).map_err(Halt::Fatal)?;
        let game = NewGame {
            tempo: Tempo { house_pauses: false, ..Tempo::USUAL },
            id: id.to_owned(),
            rules,
            agents: party.agents.clone(),
            has_guests: true,
            unrated: Some(Unrated::Match),
            autopilots: Vec::new(),
            opening: Entry { at: self.runner.arena().clock.now(), events: opening },
        };
        let table = self.runner.arena().launcher.arrange(game, rng, &party.agents, &party.guests);
        let table = table.await.map_err(|error| Halt::Fatal(error.to_string()))?;

        let others = self.runner.play(&table, party, pairing.seed).map_err(Halt::Fatal);
        let outcome = try_join(self.play_models(&table, &dealt), others).await;
        if outcome.is_err() {
            check_stored(table.abort(Unrated::Voided).await)?;
        }
        outcome.map(drop)
    }

    /// Plays the models' seats until the game ends. They move at the same time, except on an open
    /// floor, where the one that has said least goes next and so hears the others.
    async fn play_models(&self, table: &Arc<Table>, dealt: &Dealt) -> Result<(), Halt> {
        let seats = Vec::from_iter(table.seats().map(|(_, seat)| seat));
        let models =
            Vec::from_iter(seats.iter().zip(&dealt.players).filter_map(|(seat, &player)| {
                let player = &self.field.players[player];
                let PlayerKind::Model { endpoint, .. } = &player.kind else { return None };
                Some(ModelSeat { player, endpoint, seat, meter: &self.meter, folder: &self.folder })
            }));
        let speeches = |ModelSeat { seat, .. }: &ModelSeat<'_>| {
            seat.look(|table_view| chats_today(&table_view.view, seat.seat()).0)
        };
        loop {
            let changed = table.changed();
            if table.ended_at().is_some() {
                return Ok(());
            }
            let mut due = Vec::from_iter(models.iter().filter_map(|it| Some((it, it.seat.ask()?))));
            let talkers = due.iter().filter(|(_, ask)| ask.floor == Floor::Open);
            if let Some(&next) = talkers.min_by_key(|(model, _)| speeches(model)) {
                due = vec![next];
            }
            if due.is_empty() {
                changed.await;
            }
            let moderator = &self.runner.arena().moderator;
            let turns = Vec::from_iter(due.into_iter().map(|(model, _)| model.play(moderator)));
            // Every call is waited for, so that each is on the bill.
            join_all(turns).await.into_iter().collect::<Result<(), _>>()?;
        }
    }
}
