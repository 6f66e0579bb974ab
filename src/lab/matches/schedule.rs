//! Which game comes next, and when the order is settled. It does no I/O.
//!
//! Games come in sets that are fair to everyone in them: a pair playing both sides, or a mixed
//! table going through its rotations. A round has one deal, and one set for each pair.

use crate::game::{Role, Side};
use crate::rating::{Contest, Lineup};
use std::collections::{BTreeMap, BTreeSet};

/// Spreads neighbouring seeds apart, so that their matches share no deal.
const SEED_SPREAD: u64 = 0x9E37_79B9_7F4A_7C15;

/// How the players are brought together.
#[derive(Clone, Copy)]
pub struct Format {
    pub players: usize,
    pub is_mixed: bool,
    pub seed: u64,
}

pub struct Schedule {
    format: Format,
    stops_early: bool,
    /// The numbers of the games that are neither finished nor being played.
    waiting: BTreeSet<usize>,
    /// The results that the contest does not have yet. It is given whole rounds in order, since the
    /// games that end first are not a fair sample.
    unjudged: BTreeMap<usize, (Lineup, f64)>,
    contest: Contest,
    judged: usize,
    is_settled: bool,
}

impl Format {
    pub fn set_size(self) -> usize {
        if self.is_mixed { self.players } else { 2 }
    }

    pub fn round_size(self) -> usize {
        if self.is_mixed { self.players } else { self.players * (self.players - 1) }
    }

    /// The seed of the deal of game `number`, counting from 0.
    pub fn deal_seed(self, number: usize) -> u64 {
        self.seed.wrapping_mul(SEED_SPREAD).wrapping_add((number / self.round_size()) as u64)
    }

    /// The player in each seat of game `number`, given the seats' roles.
    pub fn seating(self, number: usize, roles: &[Role]) -> Vec<usize> {
        let place = number % self.round_size();
        if self.is_mixed {
            return (0..roles.len()).map(|seat| (seat + place) % self.players).collect();
        }
        let pairs = (0..self.players).flat_map(|one| (0..one).map(move |other| (other, one)));
        let mut sides = pairs.flat_map(|(one, other)| [(one, other), (other, one)]);
        let (wolves, village) = sides.nth(place).unwrap_or_default();
        roles
            .iter()
            .map(|role| if role.side() == Side::Wolves { wolves } else { village })
            .collect()
    }
}

impl Schedule {
    /// Plans as many whole sets as fit in `games`, less the games that are `finished` already.
    pub fn new(
        format: Format,
        games: usize,
        stops_early: bool,
        finished: impl Iterator<Item = (usize, (Lineup, f64))>,
    ) -> Self {
        let unjudged = BTreeMap::from_iter(finished);
        let planned = 0..games - games % format.set_size();
        let waiting = planned.filter(|number| !unjudged.contains_key(number)).collect();
        let contest = Contest::new(format.players);
        let mut schedule =
            Self { format, stops_early, waiting, unjudged, contest, judged: 0, is_settled: false };
        schedule.judge();
        schedule
    }

    pub fn games_left(&self) -> usize {
        self.waiting.len()
    }

    pub fn is_settled(&self) -> bool {
        self.is_settled
    }

    /// Whether the next game is the first of its set to be played.
    pub fn is_at_new_set(&self) -> bool {
        self.waiting.first().is_some_and(|&number| !self.has_begun(number))
    }

    pub fn take_next(&mut self) -> Option<usize> {
        self.waiting.pop_first()
    }

    /// Has a game that was abandoned played again.
    pub fn put_back(&mut self, number: usize) {
        self.waiting.insert(number);
    }

    pub fn finish(&mut self, number: usize, result: (Lineup, f64)) {
        self.unjudged.insert(number, result);
        self.judge();
    }

    fn has_begun(&self, number: usize) -> bool {
        let first = number - number % self.format.set_size();
        (first..first + self.format.set_size()).any(|number| !self.waiting.contains(&number))
    }

    /// Looks at the standings after each round that is now whole. Once they are settled, only the
    /// sets that have begun are played out.
    fn judge(&mut self) {
        while self.stops_early && !self.is_settled {
            let round = self.judged..self.judged + self.format.round_size();
            if self.unjudged.range(round.clone()).count() < round.len() {
                return;
            }
            self.judged = round.end;
            for (lineup, score) in round.filter_map(|number| self.unjudged.remove(&number)) {
                self.contest.add(lineup, score);
            }
            if self.contest.is_settled_from(0) {
                self.is_settled = true;
                self.waiting =
                    self.waiting.iter().copied().filter(|&it| self.has_begun(it)).collect();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::TOWN;
    use crate::rating::Share;
    use rand::rngs::SmallRng;
    use rand::seq::SliceRandom;
    use rand::{RngExt, SeedableRng};

    /// The wolves' advantage in the scripted games, in Elo points.
    const ADVANTAGE: f64 = -80.0;

    /// Plays a match whose games are won as often as the players' true `skills` say. It returns the
    /// standings and the number of games.
    fn scripted_match(skills: &[f64], is_mixed: bool, games: usize, seed: u64) -> (Contest, usize) {
        let format = Format { players: skills.len(), is_mixed, seed };
        let mut schedule = Schedule::new(format, games, true, std::iter::empty());
        let (mut contest, mut played) = (Contest::new(skills.len()), 0);
        let mut luck = SmallRng::seed_from_u64(seed);
        while let Some(number) = schedule.take_next() {
            let mut roles = TOWN.deck.to_vec();
            roles.shuffle(&mut SmallRng::seed_from_u64(format.deal_seed(number)));
            let seats = Vec::from_iter(format.seating(number, &roles).into_iter().zip(roles));
            let on =
                |side| Vec::from_iter(seats.iter().filter(|it| it.1.side() == side).map(|it| it.0));
            let lineup = Lineup { wolves: on(Side::Wolves), village: on(Side::Village) };
            let mean =
                |side: &[usize]| side.iter().map(|&it| skills[it]).sum::<f64>() / side.len() as f64;
            let lead = mean(&lineup.wolves) - mean(&lineup.village) + ADVANTAGE;
            let score = f64::from(luck.random_bool(1.0 / (1.0 + 10_f64.powf(-lead / 400.0))));
            contest.add(lineup.clone(), score);
            schedule.finish(number, (lineup, score));
            played += 1;
        }
        (contest, played)
    }

    #[test]
    fn every_pair_plays_both_sides_of_one_deal() {
        let format = Format { players: 3, is_mixed: false, seed: 1 };
        let sides = (0..6).map(|number| format.seating(number, &[Role::Werewolf, Role::Seer]));
        assert_eq!(Vec::from_iter(sides), [[0, 1], [1, 0], [0, 2], [2, 0], [1, 2], [2, 1]]);
        assert_eq!(format.deal_seed(0), format.deal_seed(5));
        assert_ne!(format.deal_seed(5), format.deal_seed(6));
    }

    #[test]
    fn a_mixed_table_takes_everyone_through_every_seat() {
        let format = Format { players: 3, is_mixed: true, seed: 1 };
        for seat in 0..TOWN.deck.len() {
            let players = (0..3).map(|number| format.seating(number, &TOWN.deck)[seat]);
            assert_eq!(BTreeSet::from_iter(players).len(), 3);
        }
    }

    #[test]
    fn a_clear_order_stops_early_and_an_even_match_plays_its_whole_sets() {
        let (standings, games) = scripted_match(&[1200.0, 800.0], false, 200, 1);
        assert!(games < 50 && standings.is_better(0, 1), "{games}");
        assert_eq!(scripted_match(&[1000.0, 1000.0], false, 41, 1).1, 40);
    }

    #[test]
    #[ignore = "plays 100,000 scripted games"]
    fn intervals_hold_the_truth_and_equals_are_seldom_told_apart() {
        let fields: [(&[f64], bool); 5] = [
            (&[1025.0, 975.0], false),
            (&[1060.0, 940.0], false),
            (&[1150.0, 850.0], false),
            (&[1200.0, 1000.0, 800.0], false),
            (&[1150.0, 1050.0, 950.0, 850.0], true),
        ];
        let (mut held, mut told_apart) = (Vec::new(), Vec::new());
        for (seed, (skills, is_mixed)) in (0..200).zip(fields.into_iter().cycle()) {
            let (standings, _) = scripted_match(skills, is_mixed, 200, seed);
            held.extend(skills.iter().enumerate().map(|(player, truth)| {
                let skill = standings.skills(&Vec::from_iter(0..skills.len()))[player];
                (skill.low..=skill.high).contains(truth)
            }));
            let players = skills.len();
            let (standings, games) =
                scripted_match(&vec![1000.0; players], is_mixed, 200, 200 + seed);
            let is_best = |one| (0..players).any(|other| standings.is_better(one, other));
            told_apart.push(games < 200 || (0..players).any(is_best));
        }
        let (held, told_apart) = (Share::from_iter(held), Share::from_iter(told_apart));
        println!("held: {held}; told apart: {told_apart}");
        assert!((0.92..=0.98).contains(&held.rate()) && told_apart.rate() <= 0.06);
    }
}
