//! Plays one game of a match at a real table.

use super::copies::{BotCopy, Copies};
use super::field::{Field, Player, PlayerKind};
use super::folder::{CallLog, Folder};
use super::meter::Meter;
use super::model_seat::{Halt, ModelSeat, check_stored};
use super::record::Dealt;
use super::schedule::Format;
use crate::arena::{Arena, Arrangement, SeatHandle, Table};
use crate::game::{Ask, Event, Floor, Game, Move, Question, Setup};
use crate::house::chats_today;
use crate::server::Server;
use crate::store::{AgentId, Unrated};
use futures_util::future::{join_all, try_join, try_join_all};
use rand::rngs::StdRng;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};
use std::sync::Arc;
use std::time::Duration;

/// All that the games of one run share.
pub struct Venue {
    pub field: Arc<Field>,
    pub format: Format,
    pub patience: Duration,
    pub server: Server,
    pub folder: Folder,
    pub meter: Meter,
    pub copies: Copies,
    /// Each player's agent. A program has none, since each of its copies has its own.
    pub agents: Vec<Option<AgentId>>,
}

/// A seat that the match itself plays, for a model or at random.
struct OwnSeat<'a> {
    player: &'a Player,
    handle: SeatHandle,
    seed: u64,
}

impl Venue {
    pub fn arena(&self) -> &Arc<Arena> {
        &self.server.app.arena
    }

    /// Plays game `number` of the schedule under `id`. A game that halts is voided.
    pub async fn play(&self, number: usize, id: &str) -> Result<(), Halt> {
        let (rules, arena) = (self.field.rules, self.arena());
        let mut rng = StdRng::seed_from_u64(self.format.deal_seed(number));
        let opening = Game::deal(rules, Setup { gathers: false, ..rules.usual_setup() }, &mut rng);
        let roles = Vec::from_iter(opening.iter().filter_map(|event| match *event {
            Event::Dealt { role, .. } => Some(role),
            _ => None,
        }));
        let dealt =
            Dealt { id: id.to_owned(), number, players: self.format.seating(number, &roles) };
        let (agents, mut copies) = self.gather(&dealt.players).await.map_err(Halt::Fatal)?;
        let log = self.folder.begin_game(&dealt).map_err(Halt::Fatal)?;
        let table = arena.matchmaker.arrange(Arrangement {
            id: dealt.id.clone(),
            rules,
            opening,
            agents,
            guests: copies.iter().map(|copy| copy.agent.clone()).collect(),
            rng: StdRng::from_rng(&mut rng),
        });
        let table = table.await.map_err(|error| Halt::Fatal(error.to_string()))?;

        let (mut own_seats, mut programs, mut seated) = (Vec::new(), Vec::new(), copies.iter_mut());
        for (&player, (_, handle)) in dealt.players.iter().zip(Vec::from_iter(table.seats())) {
            let (player, seed) = (&self.field.players[player], rng.random());
            match player.kind {
                PlayerKind::Command(_) => programs.extend(seated.next().map(|it| it.play(handle))),
                PlayerKind::Reasoner => {
                    let house = arena.house.clone();
                    arena.tasks.spawn(async move { house.play_seeded(handle, seed).await });
                }
                _ => own_seats.push(OwnSeat { player, handle, seed }),
            }
        }
        let programs = async { try_join_all(programs).await.map_err(Halt::Fatal) };
        let outcome = try_join(self.play_seats(&table, &own_seats, &log), programs).await;
        if outcome.is_err() {
            check_stored(table.abort(Unrated::Voided).await)?;
        }
        self.copies.give_back(copies);
        outcome.map(drop)
    }

    /// Starts a copy of each program and waits until it has queued, so that one that cannot play is
    /// found before any game is paid for.
    pub async fn try_programs(&self) -> Result<(), String> {
        let (_, copies) = self.gather(&Vec::from_iter(0..self.field.players.len())).await?;
        self.copies.give_back(copies);
        Ok(())
    }

    /// Finds an agent for each seat, and waits until the copies among them have queued.
    async fn gather(&self, players: &[usize]) -> Result<(Vec<AgentId>, Vec<BotCopy>), String> {
        let (mut agents, mut copies) = (Vec::new(), Vec::new());
        for &index in players {
            let Player { name, kind } = &self.field.players[index];
            agents.extend(self.agents[index]);
            if let PlayerKind::Command(command) = kind {
                let copy = self.copies.take(&self.server, index, name, command).await?;
                agents.push(copy.agent.id);
                copies.push(copy);
            }
        }
        let queueing =
            Vec::from_iter(copies.iter().map(|it| it.queue(self.arena(), self.patience)));
        try_join_all(queueing).await?;
        Ok((agents, copies))
    }

    /// Plays the match's own seats until the game ends. They move at the same time, except on an
    /// open floor, where the one that has said least goes next and so hears the others.
    async fn play_seats(
        &self,
        table: &Table,
        seats: &[OwnSeat<'_>],
        log: &CallLog,
    ) -> Result<(), Halt> {
        loop {
            let changed = table.changed();
            if table.ended_at().is_some() {
                return Ok(());
            }
            let mut due =
                Vec::from_iter(seats.iter().filter_map(|it| Some((it, it.handle.ask()?))));
            let talkers = due.iter().filter(|(_, ask)| ask.floor == Floor::Open);
            if let Some(&next) = talkers.min_by_key(|(seat, _)| seat.speeches_today()) {
                due = vec![next];
            }
            if due.is_empty() {
                changed.await;
            }
            let turns =
                Vec::from_iter(due.into_iter().map(|(it, ask)| self.play_turn(it, ask, log)));
            // Every call is waited for, so that each is on the bill.
            join_all(turns).await.into_iter().collect::<Result<(), _>>()?;
        }
    }

    async fn play_turn(&self, seat: &OwnSeat<'_>, ask: Ask, log: &CallLog) -> Result<(), Halt> {
        let OwnSeat { player, handle, .. } = seat;
        let PlayerKind::Model { endpoint, .. } = &player.kind else {
            return check_stored(handle.play(Some(ask.turn), seat.random_move(ask), None).await);
        };
        let model = ModelSeat { player, endpoint, seat: handle, meter: &self.meter, log };
        model.play(&self.arena().moderator).await
    }
}

impl OwnSeat<'_> {
    fn speeches_today(&self) -> usize {
        self.handle.look(|table_view| chats_today(&table_view.view, self.handle.seat()).0)
    }

    /// Any legal target or potion, and otherwise silence.
    fn random_move(&self, ask: Ask) -> Move {
        let rng = &mut StdRng::seed_from_u64(self.seed.wrapping_add(ask.turn.into()));
        let is_aimed = |play: &Move| ask.question == Question::Potion || play.target().is_some();
        let aimed = ask.options().filter(is_aimed).choose(rng);
        aimed.or(ask.options().last()).unwrap_or(Move::Pass)
    }
}
