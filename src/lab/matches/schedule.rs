//! Which game comes next, and when the order is settled. It does no I/O.

use super::format::{Format, Pairing};
use crate::rating::{Contest, Lineup};
use std::collections::{BTreeMap, BTreeSet};

/// Each finished game's lineup and its wolves' score, by its number.
pub type Scores = BTreeMap<usize, (Lineup, f64)>;

pub struct Schedule {
    format: Format,
    stops_early: bool,
    /// The first so many players had settled their order before others joined, and do not meet again.
    retired: usize,
    /// The games that have yet to be started, and those that are being played.
    waiting: BTreeSet<usize>,
    playing: BTreeSet<usize>,
    /// The results that the contest does not have yet. It is given whole rounds in order, since the
    /// games that end first are not a fair sample.
    unjudged: Scores,
    contest: Contest,
    rounds_judged: usize,
    pub is_settled: bool,
}

impl Schedule {
    /// Plans as many whole sets as fit in `games`, and all the catching up of those who joined, less
    /// the games that are `finished` already.
    pub fn new(format: Format, games: usize, stops_early: bool, finished: Scores) -> Self {
        let retired = format.before_latest_intake().map_or(0, |(earlier, end)| {
            let theirs = finished.range(..end).map(|(&number, score)| (number, score.clone()));
            let earlier = Self::new(earlier, 0, stops_early, theirs.collect());
            if earlier.is_settled { earlier.format.players() } else { earlier.retired }
        });
        let planned = (0..games).filter(|&number| format.pairing(number).set.end <= games);
        let waiting = planned.chain(format.catch_ups().flatten()).filter(|number| {
            !finished.contains_key(number) && !format.pairing(*number).is_among_first(retired)
        });
        let mut schedule = Self {
            waiting: waiting.collect(),
            playing: BTreeSet::new(),
            contest: Contest::new(format.players()),
            format,
            stops_early,
            retired,
            unjudged: finished,
            rounds_judged: 0,
            is_settled: false,
        };
        schedule.judge();
        schedule
    }

    pub fn games_left(&self) -> usize {
        self.waiting.len()
    }

    /// The size of the next game's set, if that game is the first of it to be played.
    pub fn new_set(&self) -> Option<usize> {
        let &next = self.waiting.first().filter(|&&number| !self.has_begun(number))?;
        Some(self.format.pairing(next).set.len())
    }

    pub fn take_next(&mut self) -> Option<Pairing> {
        let number = self.waiting.pop_first()?;
        self.playing.insert(number);
        Some(self.format.pairing(number))
    }

    /// Has a game that was abandoned played again.
    pub fn put_back(&mut self, number: usize) {
        self.playing.remove(&number);
        self.waiting.insert(number);
    }

    pub fn finish(&mut self, number: usize, result: (Lineup, f64)) {
        self.playing.remove(&number);
        self.unjudged.insert(number, result);
        self.judge();
    }

    fn has_begun(&self, number: usize) -> bool {
        self.format.pairing(number).set.any(|number| !self.waiting.contains(&number))
    }

    /// Looks at the standings after each round that is now whole. Once they are settled, only the
    /// sets that have begun are played out.
    fn judge(&mut self) {
        while self.stops_early && !self.is_settled && !self.unjudged.is_empty() {
            let round = Vec::from_iter(self.format.round(self.rounds_judged));
            if round.iter().any(|it| self.waiting.contains(it) || self.playing.contains(it)) {
                return;
            }
            self.rounds_judged += 1;
            for (lineup, score) in round.iter().filter_map(|number| self.unjudged.remove(number)) {
                self.contest.add(lineup, score);
            }
            if self.contest.is_settled_from(self.retired) {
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
    use crate::game::{Side, TOWN};
    use crate::lab::matches::format::tests::format;
    use crate::rating::Share;
    use rand::rngs::SmallRng;
    use rand::seq::SliceRandom;
    use rand::{RngExt, SeedableRng};

    /// The wolves' advantage in the scripted games, in Elo points.
    const ADVANTAGE: f64 = -80.0;

    /// Plays a match whose games are won as often as the players' true `skills` say. The last so
    /// many players join when it is over, and it is run again. It returns each run's games.
    fn scripted_match(
        skills: &[f64],
        joiners: usize,
        is_mixed: bool,
        games: usize,
        seed: u64,
    ) -> [Scores; 2] {
        let mut luck = SmallRng::seed_from_u64(seed);
        let mut run = |format: Format, earlier: Scores| {
            let (mut schedule, mut scores) =
                (Schedule::new(format, games, true, earlier), Scores::new());
            while let Some(pairing) = schedule.take_next() {
                let mut roles = TOWN.deck.to_vec();
                roles.shuffle(&mut SmallRng::seed_from_u64(pairing.seed));
                let seats = Vec::from_iter(pairing.players(&roles).into_iter().zip(roles));
                let on = |side| {
                    Vec::from_iter(seats.iter().filter(|it| it.1.side() == side).map(|it| it.0))
                };
                let lineup = Lineup { wolves: on(Side::Wolves), village: on(Side::Village) };
                let mean = |side: &[usize]| {
                    side.iter().map(|&it| skills[it]).sum::<f64>() / side.len() as f64
                };
                let lead = mean(&lineup.wolves) - mean(&lineup.village) + ADVANTAGE;
                let score = f64::from(luck.random_bool(1.0 / (1.0 + 10_f64.powf(-lead / 400.0))));
                scores.insert(pairing.number, (lineup.clone(), score));
                schedule.finish(pairing.number, (lineup, score));
            }
            scores
        };
        let founders = (skills.len() - joiners, 0);
        let begun = format(is_mixed, seed, &[founders]);
        let first = run(begun.clone(), Scores::new());
        let joined = (joiners, first.keys().map(|&it| begun.pairing(it).deal + 1).max().unwrap());
        let grown = if joiners > 0 { format(is_mixed, seed, &[founders, joined]) } else { begun };
        let second = run(grown, first.clone());
        [first, second]
    }

    fn contest(players: usize, runs: [Scores; 2]) -> Contest {
        let mut contest = Contest::new(players);
        runs.into_iter().flatten().for_each(|(_, (lineup, score))| contest.add(lineup, score));
        contest
    }

    #[test]
    fn a_clear_order_stops_early_and_an_even_match_plays_its_whole_sets() {
        let runs = scripted_match(&[1200.0, 800.0], 0, false, 200, 1);
        assert!(runs[0].len() < 50 && runs[1].is_empty(), "{}", runs[0].len());
        assert!(contest(2, runs).is_better(0, 1));
        assert_eq!(scripted_match(&[1000.0; 2], 0, false, 41, 1).map(|it| it.len()), [40, 0]);
    }

    #[test]
    fn a_player_who_joins_adds_only_its_own_games() {
        let runs = |skills: &[f64], games| {
            let ([first, added], newcomer) =
                (scripted_match(skills, 1, false, games, 1), skills.len() - 1);
            assert!(
                added.values().all(|(it, _)| [it.wolves[0], it.village[0]].contains(&newcomer))
            );
            [first.len(), added.len()]
        };
        assert_eq!(runs(&[1000.0; 3], 40), [40, 80]);
        assert_eq!(runs(&[1000.0; 4], 40), [40, 42]);
        // The first two settle early, and the newcomer goes on past their deals without them.
        let [first, added] = runs(&[1400.0, 600.0, 600.0], 200);
        assert!(first < 40 && added == 132, "{first}, {added}");
    }

    #[test]
    #[ignore = "plays thousands of scripted matches"]
    fn intervals_hold_the_truth_and_equals_are_seldom_told_apart() {
        // The skills, how many of them join late, and whether the table is mixed.
        let fields: [(&[f64], usize, bool); 8] = [
            (&[1025.0, 975.0], 0, false),
            (&[1060.0, 940.0], 0, false),
            (&[1150.0, 850.0], 0, false),
            (&[1200.0, 1000.0, 800.0], 0, false),
            (&[1150.0, 1050.0, 950.0, 850.0], 0, true),
            (&[1060.0, 940.0, 1000.0], 1, false),
            (&[1150.0, 850.0, 1100.0, 900.0], 2, false),
            (&[1100.0, 900.0, 1000.0], 1, true),
        ];
        let matches = std::env::var("WOLFMOOT_MATCHES").map_or(400, |it| it.parse().unwrap());
        for games in [4, 8, 16, 50, 200] {
            // Each is split by whether anybody joined.
            let (mut held, mut told_apart) = ([Share::default(); 2], [Share::default(); 2]);
            for (seed, (skills, joiners, is_mixed)) in (0..matches).zip(fields.into_iter().cycle())
            {
                let (all, kind) = (Vec::from_iter(0..skills.len()), usize::from(joiners > 0));
                let play = |skills: &[f64], seed| {
                    contest(all.len(), scripted_match(skills, joiners, is_mixed, games, seed))
                };
                let fitted = play(skills, seed).skills(&all).into_iter().zip(skills);
                held[kind] = held[kind]
                    + fitted.map(|(it, truth)| (it.low..=it.high).contains(truth)).collect();
                let equals = play(&vec![1000.0; all.len()], matches + seed);
                let is_best =
                    |&one: &usize| all.iter().any(|&it| it != one && equals.is_better(one, it));
                told_apart[kind] = told_apart[kind] + all.iter().any(is_best).into();
            }
            for (kind, name) in ["as begun", "with joiners"].into_iter().enumerate() {
                let (held, told_apart) = (held[kind], told_apart[kind]);
                println!("{games} games, {name}: held {held}; told apart {told_apart}");
                // With few games the prior makes an interval wider than it need be.
                let most = if games < 200 { 1.0 } else { 0.98 };
                assert!((0.92..=most).contains(&held.rate()) && told_apart.rate() <= 0.06);
            }
        }
    }
}
