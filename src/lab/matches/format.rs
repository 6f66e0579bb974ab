//! Who plays whom on which deal, in the game of each number.
//!
//! Games come in sets that are fair to everyone in them: a pair playing both sides, or a mixed
//! table going through its rotations. A round has one deal, and one set for each pair. Players who
//! join later first catch up on the deals that were begun without them, and no number is reused.

use crate::game::{Role, Side};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Spreads neighbouring seeds apart, so that their matches share no deal.
const SEED_SPREAD: u64 = 0x9E37_79B9_7F4A_7C15;
/// More than any match plays.
const ALL_DEALS: usize = 1 << 20;

#[derive(Clone)]
pub struct Format {
    pub is_mixed: bool,
    pub seed: u64,
    /// The match began with the first.
    pub intakes: Vec<Intake>,
}

/// Players who came into a match together.
#[derive(Clone, Serialize, Deserialize)]
pub struct Intake {
    pub names: Vec<String>,
    /// How many deals had been begun without them.
    pub deals: usize,
    /// That of the field with them in it.
    pub fingerprint: String,
}

/// One game of the schedule.
pub struct Pairing {
    /// From 0.
    pub number: usize,
    /// From 0.
    pub deal: usize,
    /// Seeds the deal.
    pub seed: u64,
    /// The numbers of the games in its set.
    pub set: Range<usize>,
    seating: Seating,
}

#[derive(Clone, Copy)]
enum Seating {
    Sides { wolves: usize, village: usize },
    Mixed { players: usize, shift: usize },
}

/// Games with consecutive numbers: the same places of a round, on each of some deals.
struct Block {
    first: usize,
    deals: Range<usize>,
    places: Range<usize>,
    players: usize,
}

impl Format {
    pub fn players(&self) -> usize {
        self.intakes.iter().map(|intake| intake.names.len()).sum()
    }

    pub fn round_size(&self) -> usize {
        self.round_of(self.players())
    }

    /// The format before the latest intake, and the first number that is not its own. It is `None`
    /// if nobody has joined.
    pub fn before_latest_intake(&self) -> Option<(Self, usize)> {
        let intakes = self.intakes.split_last()?.1.to_vec();
        let first = self.catch_ups().last()?.start;
        (!intakes.is_empty()).then_some((Self { intakes, ..*self }, first))
    }

    /// For each intake, the games in which it catches up.
    pub fn catch_ups(&self) -> impl Iterator<Item = Range<usize>> {
        self.blocks().into_iter().step_by(2).map(|block| block.numbers())
    }

    /// The games on one deal.
    pub fn round(&self, deal: usize) -> impl Iterator<Item = usize> {
        let blocks = self.blocks().into_iter().filter(move |block| block.deals.contains(&deal));
        blocks.flat_map(move |Block { first, deals, places, .. }| {
            (first + (deal - deals.start) * places.len()..).take(places.len())
        })
    }

    pub fn pairing(&self, number: usize) -> Pairing {
        let block = self.blocks().into_iter().rfind(|block| block.first <= number);
        let Block { first, deals, places, players } = block.expect("the first block starts at 0");
        let deal = deals.start + (number - first) / places.len();
        let place = places.start + (number - first) % places.len();
        let (seating, set_size) = if self.is_mixed {
            (Seating::Mixed { players, shift: place }, players)
        } else {
            let pairs = (0..players).flat_map(|one| (0..one).map(move |other| (other, one)));
            let mut sides = pairs.flat_map(|(one, other)| [(one, other), (other, one)]);
            let (wolves, village) = sides.nth(place).unwrap_or_default();
            (Seating::Sides { wolves, village }, 2)
        };
        let seed = self.seed.wrapping_mul(SEED_SPREAD).wrapping_add(deal as u64);
        let first_of_set = number - place % set_size;
        Pairing { number, deal, seed, set: first_of_set..first_of_set + set_size, seating }
    }

    fn round_of(&self, players: usize) -> usize {
        if self.is_mixed { players } else { players * players.saturating_sub(1) }
    }

    /// For each intake, its catching up, and then whole rounds until the next intake.
    fn blocks(&self) -> Vec<Block> {
        let (mut blocks, mut players) = (Vec::<Block>::new(), 0);
        for (index, intake) in self.intakes.iter().enumerate() {
            // At a mixed table a newcomer changes every game of a round.
            let played = if self.is_mixed { 0 } else { self.round_of(players) };
            players += intake.names.len();
            let until = self.intakes.get(index + 1).map_or(ALL_DEALS, |next| next.deals);
            for (deals, from) in [(0..intake.deals, played), (intake.deals..until, 0)] {
                let first = blocks.last().map_or(0, |block| block.numbers().end);
                blocks.push(Block { first, deals, places: from..self.round_of(players), players });
            }
        }
        blocks
    }
}

impl Block {
    fn numbers(&self) -> Range<usize> {
        self.first..self.first + self.deals.len() * self.places.len()
    }
}

impl Pairing {
    /// The player in each seat, given the seats' roles.
    pub fn players(&self, roles: &[Role]) -> Vec<usize> {
        let player = |(seat, role): (usize, &Role)| match self.seating {
            Seating::Mixed { players, shift } => (seat + shift) % players,
            Seating::Sides { wolves, .. } if role.side() == Side::Wolves => wolves,
            Seating::Sides { village, .. } => village,
        };
        roles.iter().enumerate().map(player).collect()
    }

    /// Whether its set is played by the first so many players alone.
    pub fn is_among_first(&self, count: usize) -> bool {
        match self.seating {
            Seating::Sides { wolves, village } => wolves.max(village) < count,
            Seating::Mixed { players, .. } => players <= count,
        }
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;
    use crate::game::TOWN;
    use std::collections::BTreeSet;

    /// Takes each intake's size, and the deals that were begun without it.
    pub fn format(is_mixed: bool, seed: u64, intakes: &[(usize, usize)]) -> Format {
        let intake = |&(players, deals)| Intake {
            names: vec![String::new(); players],
            deals,
            fingerprint: String::new(),
        };
        Format { is_mixed, seed, intakes: intakes.iter().map(intake).collect() }
    }

    fn sides(format: &Format, numbers: impl Iterator<Item = usize>) -> Vec<Vec<usize>> {
        numbers.map(|it| format.pairing(it).players(&[Role::Werewolf, Role::Seer])).collect()
    }

    #[test]
    fn every_pair_plays_both_sides_of_each_deal_whenever_it_joined() {
        let together = format(false, 1, &[(3, 0)]);
        assert_eq!(sides(&together, 0..6), [[0, 1], [1, 0], [0, 2], [2, 0], [1, 2], [2, 1]]);

        let (together, late) =
            (format(false, 1, &[(5, 0)]), format(false, 1, &[(2, 0), (1, 3), (2, 4)]));
        for deal in 0..6 {
            assert_eq!(sides(&late, late.round(deal)), sides(&together, together.round(deal)));
            let seed = together.pairing(20 * deal).seed;
            assert!(late.round(deal).all(|number| late.pairing(number).seed == seed));
        }
        assert_ne!(together.pairing(19).seed, together.pairing(20).seed);
        assert_eq!(BTreeSet::from_iter((0..6).flat_map(|it| late.round(it))), (0..120).collect());
        assert_eq!(Vec::from_iter(late.catch_ups()), [0..0, 6..18, 24..80]);
    }

    #[test]
    fn a_mixed_table_takes_everyone_through_every_seat() {
        let format = format(true, 1, &[(2, 0), (1, 2)]);
        assert_eq!(Vec::from_iter(format.round(1)), [2, 3, 7, 8, 9]);
        for seat in 0..TOWN.deck.len() {
            let players =
                format.pairing(8).set.map(|it| format.pairing(it).players(&TOWN.deck)[seat]);
            assert_eq!(BTreeSet::from_iter(players).len(), 3);
        }
    }
}
