//! The tables at which the reasoner is trained: mostly `town`, then every preset and some odd decks.

use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use wolfmoot::training::Rules;

#[derive(Clone, Copy)]
pub struct Board {
    pub rules: &'static Rules,
    pub seats: usize,
    /// Its place among the boards.
    pub number: usize,
    share: u32,
}

/// A ruleset, the size of its table, and its share of the games.
const PRESETS: [(&str, usize, u32); 11] = [
    ("town", 8, 80),
    ("seven", 7, 5),
    ("witch", 6, 7),
    ("commons", 5, 1),
    ("commons", 7, 3),
    ("commons", 9, 1),
    ("kaggle", 8, 5),
    ("mafia", 6, 5),
    ("nine", 9, 6),
    ("aiwolf", 5, 3),
    ("aiwolf", 9, 3),
];

/// Decks that a user might write, each on top of a preset. Every one has a share of 1.
const DECKS: [(&str, &str); 8] = [
    ("town", "wolf wolf villager villager villager villager villager"),
    ("town", "wolf wolf seer witch hunter villager villager villager"),
    ("town", "wolf wolf wolf seer hunter villager villager villager villager villager"),
    ("town", "wolf wolf possessed seer doctor medium villager villager villager villager"),
    ("town", "wolf wolf wolf seer seer doctor villager villager villager villager villager"),
    ("town", "wolf seer villager villager villager villager"),
    ("witch", "wolf wolf seer doctor witch villager villager villager"),
    ("nine", "wolf wolf wolf wolf seer witch hunter doctor villager villager villager villager"),
];

pub fn all() -> Vec<Board> {
    let preset = |(name, seats, share)| (Rules::named(name).expect("it is built in"), seats, share);
    let custom = |(base, deck): (&str, &str)| {
        let deck = Vec::from_iter(deck.split(' '));
        let file = format!("name = 'odd'\nextends = '{base}'\ndeck = {deck:?}");
        (Rules::parse(&file).expect("the deck is valid"), deck.len(), 1)
    };
    let boards = PRESETS.map(preset).into_iter().chain(DECKS.map(custom)).enumerate();
    boards.map(|(number, (rules, seats, share))| Board { rules, seats, number, share }).collect()
}

pub fn presets() -> Vec<Board> {
    all()[..PRESETS.len()].to_vec()
}

pub fn town() -> Board {
    all()[0]
}

pub fn draw(boards: &[Board], rng: &mut SmallRng) -> Board {
    *boards.choose_weighted(rng, |board| board.share).expect("there are boards")
}
