//! Whole games without a server, and the simple players that the reasoner is measured against.

use super::{PERSONAS, Reasoner};
use crate::game::{Command, Game, Move, Question, Role, Rules, Seat, Setup, Viewer};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Policy {
    /// Picks blindly among the legal targets, and says nothing
    Random,
    /// The built-in house bot
    Reasoner,
    /// Always claims to be the seer, names a wolf and votes for it
    Claimer,
}

enum Player {
    Random,
    Reasoner(Box<Reasoner>),
    Claimer { accused: Option<Seat> },
}

/// Plays a game to its end. The same seed gives the same game.
pub fn play_game(rules: &'static Rules, village: Policy, wolves: Policy, seed: u64) -> Game {
    let rng = &mut SmallRng::seed_from_u64(seed);
    let mut game = Game::new(rules);
    game.extend(Game::deal(rules, Setup { gathers: false, ..rules.usual_setup() }, rng));
    let personas: Vec<_> = PERSONAS.sample(rng, rules.usual_seats).collect();
    let players = personas.into_iter().enumerate().map(|(index, persona)| {
        let role = Seat::new(index)
            .filter(|_| village != wolves)
            .and_then(|seat| Some(game.view(Viewer::Seat(seat)).me?.role));
        match if role == Some(Role::Werewolf) { wolves } else { village } {
            Policy::Random => Player::Random,
            Policy::Reasoner => Player::Reasoner(Box::new(Reasoner::new(persona, rng.random()))),
            Policy::Claimer => Player::Claimer { accused: None },
        }
    });
    let mut players: Vec<_> = players.collect();
    while let Some(seat) = game.due().iter().next() {
        let command =
            players[seat.index()].command(&game, seat, rng).unwrap_or(Command::Miss { seat });
        let events = game.decide(command, rng).expect("every policy plays only what is on offer");
        game.extend(events);
    }
    game
}

impl Player {
    fn command(&mut self, game: &Game, seat: Seat, rng: &mut SmallRng) -> Option<Command> {
        let ask = game.ask(seat)?;
        let play = match (self, ask.question) {
            (Self::Reasoner(reasoner), _) => {
                let decision = reasoner.decide(&game.view(Viewer::Seat(seat)))?;
                return Some(Command::Play {
                    seat,
                    play: decision.play,
                    thought: decision.thought.map(Into::into),
                });
            }
            (Self::Random, Question::Speak) => Move::Speak(None),
            (Self::Claimer { accused }, Question::Speak) => {
                let view = game.view(Viewer::Seat(seat));
                let outsiders = view.alive().without(seat).except(view.me.as_ref()?.pack);
                *accused = accused
                    .filter(|&seat| outsiders.contains(seat))
                    .or_else(|| outsiders.draw(rng));
                let name = view.name((*accused)?);
                Move::Speak(Some(format!("I am the seer. I checked {name}, and {name} is a werewolf. Vote for {name}.").into()))
            }
            (Self::Claimer { accused }, Question::Vote) => Move::Vote(*accused),
            (_, question) => question.aimed_at(ask.targets.draw(rng)?)?,
        };
        Some(Command::Play { seat, play, thought: None })
    }
}
