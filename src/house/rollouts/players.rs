//! The players of a rollout: the reasoner, and the simple ones that it is measured against.

use crate::game::{Command, Floor, Game, Move, Question, Seat, Viewer};
use crate::house::reasoner::{Decision, Reasoner};
use rand::rngs::SmallRng;
use rand::seq::IteratorRandom;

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
    Reasoner(Box<Reasoner>),
    Claimer { accused: Option<Seat> },
}

pub fn command(seat: Seat, decision: Decision) -> Command {
    Command::Play { seat, play: decision.play, thought: decision.thought.map(Into::into) }
}

impl Player {
    /// Returns the seat's next command, or `None` if it is not asked or has no move.
    pub fn command(&mut self, game: &Game, seat: Seat, rng: &mut SmallRng) -> Option<Command> {
        let ask = game.ask(seat)?;
        let has_chatted = game.chats_left(seat) < game.rules().open_talk().map(|open| open.chats);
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
            (Self::Claimer { accused }, Question::Vote) => Move::Vote(*accused),
            (_, Question::Potion) => ask.options().choose(rng)?,
            (_, question) => question.aimed_at(ask.targets.draw(rng)?)?,
        };
        Some(Command::Play { seat, play, thought: None })
    }
}
