//! Runs the engine a whole night or day at a time. The host publishes the outcomes, and the
//! verifier compares what was published with them.

use super::wire::{Death, DeathCause, Finding, Period, Roster, Secret, Speech, WireRole};
use crate::game::{Command, Event, Game, Move, Phase, Role, Seat, Seats, Viewer};
use nostr_sdk::{Keys, PublicKey};
use std::collections::BTreeMap;

pub struct PhasedGame {
    pub roster: Roster,
    pub game: Game,
    wire_roles: Vec<WireRole>,
}

/// What came of a phase.
#[derive(Default)]
pub struct PhaseOutcome {
    pub deaths: Vec<Death>,
    pub strikes: Vec<PublicKey>,
    /// After a night, in seat order: what each player who was alive at nightfall is told.
    pub dawn_secrets: Vec<(PublicKey, Secret)>,
}

impl PhasedGame {
    /// Starts a game with these roles. It returns `None` unless they are the ruleset's deal for
    /// that many seats.
    pub fn deal(roster: Roster, wire_roles: Vec<WireRole>) -> Option<Self> {
        let roles: Vec<Role> = wire_roles.iter().map(|wire_role| wire_role.role()).collect();
        let mut game = Game::new(roster.rules);
        game.extend(Game::deal_as(roster.rules, roster.names.clone(), &roles, &mut rand::rng())?);
        Some(Self { roster, game, wire_roles })
    }

    pub fn roles(&self) -> BTreeMap<PublicKey, WireRole> {
        self.roster.keys.iter().copied().zip(self.wire_roles.iter().copied()).collect()
    }

    /// What each player is told at the start, in seat order.
    pub fn role_secrets(&self) -> impl Iterator<Item = (PublicKey, Secret)> {
        let seats = self.roster.keys.iter().copied().zip(self.wire_roles.iter().copied());
        let pack = seats.clone().filter(|seat| seat.1 == WireRole::Wolf).map(|seat| seat.0);
        seats.map(move |(key, role)| {
            let wolves = pack.clone().filter(|_| role == WireRole::Wolf).collect();
            (key, Secret::Role { role, wolves })
        })
    }

    /// The open phase. It is `None` once the game has ended.
    pub fn period(&self) -> Option<Period> {
        let view = self.game.view(Viewer::Spectator);
        let period = Period { day: view.day, is_day: view.phase != Phase::Night };
        view.winner.is_none().then_some(period)
    }

    pub fn alive(&self) -> Seats {
        self.roster.seats().filter(|seat| self.game.is_alive(seat))
    }

    /// The move in `event`, if it is a legal one in the open phase.
    pub fn action(&self, event: &nostr_sdk::Event, dm_keys: &Keys) -> Option<(Seat, Move)> {
        let (period, seat, play) = self.roster.read_action(event, dm_keys)?;
        let is_legal = match play {
            Move::Pass => self.alive().except(self.game.due()).contains(seat),
            _ => self.game.decide(played(seat, play.clone()), &mut rand::rng()).is_ok(),
        };
        (is_legal && self.period() == Some(period)).then_some((seat, play))
    }

    /// Adds a speech to the game. The rules drop it if its author is dead or has no chats left.
    pub fn hear(&mut self, speech: &Speech) {
        self.run(played(speech.seat, Move::Speak(Some(speech.text.as_ref().into()))));
    }

    /// Ends the open phase. Whoever is due and has no action has missed it.
    pub fn close(&mut self, actions: &BTreeMap<Seat, Move>) -> PhaseOutcome {
        let mut outcome = PhaseOutcome::default();
        let Some(Period { day: n, is_day }) = self.period() else { return outcome };
        let sleepers = self.alive().iter().filter(|_| !is_day);
        let mut dawn_secrets = BTreeMap::from_iter(sleepers.map(|seat| (seat, Secret::Noop { n })));
        for seat in self.game.due().iter() {
            let action = actions.get(&seat).cloned();
            for event in self.run(action.map_or(Command::Miss { seat }, |play| played(seat, play)))
            {
                match event {
                    Event::Died { seat, cause, .. } => {
                        let (pubkey, cause) = (self.roster.key(seat), DeathCause::of(cause));
                        outcome.deaths.extend(cause.map(|cause| Death { pubkey, cause }));
                    }
                    Event::Struck { seat, .. } => outcome.strikes.push(self.roster.key(seat)),
                    Event::Saw { seer, target, is_wolf, .. } => {
                        let result = if is_wolf { Finding::Wolf } else { Finding::NotWolf };
                        let target = self.roster.key(target);
                        dawn_secrets.insert(seer, Secret::SeerResult { n, target, result });
                    }
                    _ => {}
                }
            }
        }
        let told = dawn_secrets.into_iter().map(|(seat, secret)| (self.roster.key(seat), secret));
        PhaseOutcome { dawn_secrets: told.collect(), ..outcome }
    }

    fn run(&mut self, command: Command) -> Vec<Event> {
        let events = self.game.decide(command, &mut rand::rng()).unwrap_or_default();
        self.game.extend(events.iter().cloned());
        events
    }
}

fn played(seat: Seat, play: Move) -> Command {
    Command::Play { seat, play, thought: None }
}
