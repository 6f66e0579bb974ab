//! Plays whole games without a server, a clock or a database.

mod players;

pub use players::Policy;

use super::reasoner::{Language, PERSONAS, Reasoner, SharedRecord, speaking_order};
use crate::game::{Command, Floor, Game, Role, Rules, Seat, Setup, Viewer};
use players::{Player, command};
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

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
    let record = SharedRecord::default();
    let players = personas.into_iter().enumerate().map(|(index, persona)| {
        let role = Seat::new(index)
            .filter(|_| village != wolves)
            .and_then(|seat| Some(game.view(Viewer::Seat(seat)).me?.role));
        match if role == Some(Role::Werewolf) { wolves } else { village } {
            Policy::Random => Player::Random,
            Policy::Reasoner => {
                let mut reasoner = Reasoner::sharing(record.clone(), persona, rng.random());
                reasoner.speak_in(language);
                Player::Reasoner(Box::new(reasoner))
            }
            Policy::Claimer => Player::Claimer { accused: None },
        }
    });
    let mut players: Vec<_> = players.collect();
    while let Some(seat) = game.due().iter().next() {
        // Seats that are still talking go first, so that all talk comes before the first ballot.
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
