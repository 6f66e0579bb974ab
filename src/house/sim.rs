//! Whole games without a server, and the simple players that the reasoner is measured against.

use super::{Decision, Language, PERSONAS, Reasoner, speaking_order};
use crate::game::{Command, Floor, Game, Move, Question, Role, Rules, Seat, Setup, Viewer};
use rand::rngs::SmallRng;
use rand::seq::{IndexedRandom, IteratorRandom};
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

enum Player {
    Random,
    Reasoner(Box<Reasoner>),
    Claimer { accused: Option<Seat> },
}

/// Plays a game to its end. The same seed gives the same game.
pub fn play_game(
    rules: &'static Rules,
    seats: usize,
    village: Policy,
    wolves: Policy,
    seed: u64,
) -> Game {
    play_game_in(Language::English, rules, seats, [village, wolves], seed)
}

pub(super) fn play_game_in(
    language: Language,
    rules: &'static Rules,
    seats: usize,
    [village, wolves]: [Policy; 2],
    seed: u64,
) -> Game {
    let rng = &mut SmallRng::seed_from_u64(seed);
    let mut game = Game::new(rules);
    game.extend(Game::deal(rules, Setup { seats, gathers: false, ..rules.usual_setup() }, rng));
    let personas: Vec<_> = PERSONAS.sample(rng, seats).collect();
    let players = personas.into_iter().enumerate().map(|(index, persona)| {
        let role = Seat::new(index)
            .filter(|_| village != wolves)
            .and_then(|seat| Some(game.view(Viewer::Seat(seat)).me?.role));
        match if role == Some(Role::Werewolf) { wolves } else { village } {
            Policy::Random => Player::Random,
            Policy::Reasoner => {
                let mut reasoner = Reasoner::new(persona, rng.random());
                reasoner.speak_in(language);
                Player::Reasoner(Box::new(reasoner))
            }
            Policy::Claimer => Player::Claimer { accused: None },
        }
    });
    let mut players: Vec<_> = players.collect();
    while let Some(seat) = game.due().iter().next() {
        // Everyone has their say before the first ballot.
        let is_talking = |&seat: &Seat| game.ask(seat).is_some_and(|ask| ask.floor == Floor::Open);
        let seat = game.listeners().iter().find(is_talking).unwrap_or(seat);
        let command = next_chat(&game, &mut players)
            .or_else(|| players[seat.index()].command(&game, seat, rng))
            .unwrap_or(Command::Miss { seat });
        let events = game.decide(command, rng).expect("every policy plays only what is on offer");
        game.extend(events);
    }
    game
}

/// On an open floor the reasoners take turns as they do at a live table.
fn next_chat(game: &Game, players: &mut [Player]) -> Option<Command> {
    let listeners = game.listeners().among(game.due());
    let view = game.view(Viewer::Seat(listeners.iter().next()?));
    speaking_order(&view, listeners).into_iter().find_map(|seat| {
        let Player::Reasoner(reasoner) = &mut players[seat.index()] else { return None };
        Some(command(seat, reasoner.chat(&game.view(Viewer::Seat(seat)))?))
    })
}

fn command(seat: Seat, decision: Decision) -> Command {
    Command::Play { seat, play: decision.play, thought: decision.thought.map(Into::into) }
}

impl Player {
    fn command(&mut self, game: &Game, seat: Seat, rng: &mut SmallRng) -> Option<Command> {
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
