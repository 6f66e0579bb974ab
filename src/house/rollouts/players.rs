//! The players of a rollout: the reasoner, and the simple ones that it is measured against.

use crate::game::{Command, Event, Floor, Game, Move, Question, Seat, Viewer};
use crate::house::reasoner::{Decision, Reasoner, speaking_order};
use rand::rngs::SmallRng;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Policy {
    /// Picks blindly among the legal targets and potions, and says nothing
    Random,
    /// The built-in house bot
    Reasoner,
    /// Always claims to be the seer, names a wolf and votes for it
    Claimer,
}

/// A policy with its state in one game.
pub enum Player {
    Random,
    Reasoner(Reasoner),
    Claimer { accused: Option<Seat> },
}

fn command(seat: Seat, decision: Decision) -> Command {
    Command::Play { seat, play: decision.play, thought: decision.thought.map(Into::into) }
}

impl Player {
    /// Returns the seat's next command, or `None` if it is not asked or has no move.
    pub fn command(&mut self, game: &Game, seat: Seat, rng: &mut SmallRng) -> Option<Command> {
        let ask = game.ask(seat)?;
        let has_chatted = game.chats_left(seat).is_some_and(|left| left < game.rules().speeches);
        let play = match (self, ask.question) {
            (Self::Reasoner(reasoner), _) => {
                return Some(command(seat, reasoner.decide(&game.view(Viewer::Seat(seat)))?));
            }
            (Self::Random, Question::Speak) => Move::Speak(None),
            (_, Question::Speak) if ask.floor == Floor::Pack || has_chatted => Move::Speak(None),
            (Self::Claimer { accused }, Question::Speak) => {
                let view = game.view(Viewer::Seat(seat));
                let outsiders = view.alive().without(seat).except(view.me.as_ref()?.pack);
                *accused = accused
                    .filter(|&seat| outsiders.contains(seat))
                    .or_else(|| outsiders.draw(rng));
                let name = view.name((*accused)?);
                Move::Speak(Some(format!("I am the seer. I checked {name}, and {name} is a werewolf. Vote for {name}.").into()))
            }
            (Self::Claimer { accused }, Question::Vote)
                if ask.options().any(|it| it == Move::Vote(*accused)) =>
            {
                Move::Vote(*accused)
            }
            (_, Question::Potion) => ask.options().choose(rng)?,
            (_, question) => question.aimed_at(ask.targets.draw(rng)?)?,
        };
        Some(Command::Play { seat, play, thought: None })
    }
}

/// Lets the players finish the game. `forced` is played as soon as the rules accept it.
///
/// The rules' draws start afresh each day, so two games from one `rng` keep to the same draws
/// although they took different paths.
pub fn play_to_the_end(
    game: &mut Game,
    players: &mut [Player],
    mut forced: Option<&Command>,
    rng: &mut SmallRng,
) {
    let (seed, mut chance): (u64, _) = (rng.random(), SmallRng::from_rng(rng));
    while let Some(seat) = game.due().iter().next() {
        let accepted = forced.and_then(|command| game.decide(command.clone(), &mut chance).ok());
        forced = forced.filter(|_| accepted.is_none());
        let events = accepted.unwrap_or_else(|| {
            let command = next_command(game, players, seat, rng);
            game.decide(command, &mut chance).expect("every policy plays only what is on offer")
        });
        for event in events {
            if let Event::NightFell { day } = event {
                chance = SmallRng::seed_from_u64(seed ^ u64::from(day));
            }
            game.evolve(event);
        }
    }
}

/// Returns what is played next, given the first seat that is due.
fn next_command(game: &Game, players: &mut [Player], due: Seat, rng: &mut SmallRng) -> Command {
    if game.absent().contains(due) {
        return Command::Arrive { seat: due };
    }
    // Seats that are still talking go first, so that all talk comes before the first ballot.
    let is_talking = |&seat: &Seat| game.ask(seat).is_some_and(|ask| ask.floor == Floor::Open);
    let seat = game.listeners().iter().find(is_talking).unwrap_or(due);
    next_chat(game, players)
        .or_else(|| players[seat.index()].command(game, seat, rng))
        .unwrap_or(Command::Miss { seat })
}

/// Returns the next chat on an open floor, if a reasoner has one. They take turns as they do at a
/// live table.
fn next_chat(game: &Game, players: &mut [Player]) -> Option<Command> {
    let listeners = game.listeners().among(game.due());
    let view = game.view(Viewer::Seat(listeners.iter().next()?));
    speaking_order(&view, listeners).into_iter().find_map(|seat| {
        let Player::Reasoner(reasoner) = &mut players[seat.index()] else { return None };
        Some(command(seat, reasoner.chat(&game.view(Viewer::Seat(seat)))?))
    })
}
