//! Makes a review by rollouts, a few at a time, so that its caller decides how much work to spend.

use super::curve::Curve;
use super::judging::Trial;
use super::played::{PlayedGame, PlayedMove, sample};
use super::review::Review;
use crate::game::{Event, Game, Seats, Viewer};
use crate::house::listen;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

/// Of a guest who spoke more often than this, only some speeches are judged.
const MOST_SPEECHES: usize = 12;

pub struct Reviewer {
    /// The finished game.
    game: Game,
    curve: Curve,
    trials: Vec<Trial>,
    /// How many figures have had a rollout, in all rounds together.
    steps: usize,
    /// The figures share a round's seed, so the curve's changes are known better than its height.
    seed: u64,
}

impl Reviewer {
    /// Prepares to judge the moves of the seats in `guests`.
    pub fn new(finished: &PlayedGame, guests: Seats) -> Self {
        let game = finished.replayed();
        finished.log.iter().for_each(|event| _ = listen::hear(event, game.names()));

        let (moves, shown) = (moves_to_judge(finished, guests), finished.events_shown());
        let positions = finished.positions(moves.iter().map(|played| played.start));
        let trials = moves.into_iter().zip(positions).filter_map(|(played, position)| {
            let event = played.event_that_shows(&finished.log)?;
            Some(Trial::new(played, shown.partition_point(|&it| it < event), position))
        });
        Self {
            game,
            curve: Curve::new(finished, guests),
            trials: trials.collect(),
            steps: 0,
            seed: 0,
        }
    }

    /// How many rollouts every figure has had.
    pub fn rounds(&self) -> u32 {
        (self.steps / self.figures()) as u32
    }

    fn figures(&self) -> usize {
        (self.curve.len() + self.trials.len()).max(1)
    }

    /// Adds a rollout to the next figure.
    pub fn step(&mut self) {
        let figure = self.steps % self.figures();
        if figure == 0 {
            self.seed = SmallRng::seed_from_u64(self.seed).random();
        }
        match self.trials.get_mut(figure) {
            Some(trial) => trial.roll_out(self.seed),
            None => self.curve.roll_out(figure - self.trials.len(), self.seed),
        }
        self.steps += 1;
    }

    pub fn finish(self) -> Review {
        let rollouts = self.rounds();
        let (curve, turning_points) = self.curve.finish(&self.game.view(Viewer::Spectator));
        let moves = self.trials.into_iter().map(Trial::verdict).collect();
        Review { rollouts, curve, turning_points, moves }
    }
}

/// Returns the guests' moves by their start. Ending one's talk on an open floor is not judged.
fn moves_to_judge(game: &PlayedGame, guests: Seats) -> Vec<PlayedMove> {
    let mut moves = Vec::new();
    for guest in guests.iter() {
        let own = game.moves().filter(|played| {
            played.seat == guest && !matches!(game.log[played.at], Event::TalkEnded { .. })
        });
        let (talk, choices): (Vec<_>, Vec<_>) = own.partition(|played| played.play.is_talk());
        moves.extend(choices.into_iter().chain(sample(
            talk,
            MOST_SPEECHES,
            PlayedMove::is_weighty,
        )));
    }
    moves.sort_by_key(|played| (played.start, played.at));
    moves
}
