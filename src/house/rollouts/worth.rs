//! What a move was worth: its side's chance after it, less the chance had a reasoner moved instead.
//!
//! Summed over a seat's moves, worths estimate how much more often its player wins than the reasoner
//! would. Each term compares two futures of one position, so the luck that led there cancels.

use super::played::{PlayedGame, PlayedMove};
use super::playout::{Playout, Progress};
use crate::game::{Cause, Command, Event, Move, Seat, Seats, Side, Viewer, Winner};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};

/// The pairs of rollouts that usually judge a move.
pub const USUAL_ROLLOUTS: u32 = 128;

/// How a rollout went.
#[derive(Clone, Copy, Default)]
pub struct Outcome {
    winner: Option<Winner>,
    /// Who had left the game by the end of its first vote.
    pub soon_out: Seats,
}

impl PlayedGame {
    /// Lists a seat's moves with their worths, from `rollouts` pairs of rollouts for each.
    ///
    /// It is `None` under rules with an open floor. When a player speaks is then part of its play,
    /// and no move records that, so the sum would be biased.
    pub fn worths_of_moves(
        &self,
        seat: Seat,
        rollouts: u32,
        seed: u64,
    ) -> Option<Vec<(Move, f64)>> {
        if self.rules.has_open_floor() || rollouts == 0 {
            return None;
        }
        let moves = Vec::from_iter(self.moves().filter(|played| played.seat == seat));
        let rng = &mut SmallRng::seed_from_u64(seed);
        let positions = self.positions(moves.iter().map(|played| played.start));
        let worths = moves.into_iter().zip(positions).map(|(played, position)| {
            let twins = self.deals_like_this(&played).unwrap_or_else(|| vec![position]);
            let share = rollouts.div_ceil(twins.len() as u32);
            let sum: f64 = twins.iter().map(|twin| played.worth(twin, share, rng)).sum();
            (played.play, sum / twins.len() as f64)
        });
        Some(worths.collect())
    }

    /// The worth of the seat's latest move, or `None` if it has made none.
    pub fn worth_of_last_move(&self, seat: Seat, rollouts: u32, seed: u64) -> Option<f64> {
        let last = self.moves().filter(|played| played.seat == seat).last()?;
        let position = self.positions([last.start]).pop()?;
        Some(last.worth(&position, rollouts, &mut SmallRng::seed_from_u64(seed)))
    }

    /// If a power was aimed at a stranger before anything could be known of anyone, returns its
    /// position with that target in each stranger's role. All were as likely, so their mean worth is
    /// the move's without its luck.
    fn deals_like_this(&self, played: &PlayedMove) -> Option<Vec<Playout>> {
        let Move::Use(_, target) = played.play else { return None };
        let before = &self.log[..played.start];
        let is_news = |it: &Event| it.answer().is_some() || matches!(it, Event::TurnsDrawn { .. });
        let game = self.replayed();
        let view = game.view(Viewer::Seat(played.seat));
        let strangers = Seats::first(view.players.len()).without(played.seat).except(view.me?.pack);
        if before.iter().any(is_news) || !strangers.contains(target) {
            return None;
        }
        let twin = |other| {
            let swap = |seat| match seat {
                _ if seat == target => other,
                _ if seat == other => target,
                _ => seat,
            };
            let log = before.iter().map(|event| match *event {
                Event::Dealt { seat, role } => Event::Dealt { seat: swap(seat), role },
                Event::PackMet { pack } => Event::PackMet { pack: pack.iter().map(swap).collect() },
                Event::Woke { seats } => Event::Woke { seats: seats.iter().map(swap).collect() },
                _ => event.clone(),
            });
            Self { rules: self.rules, log: log.collect() }.positions([played.start])
        };
        Some(strangers.iter().flat_map(twin).collect())
    }
}

impl PlayedMove {
    fn worth(&self, position: &Playout, rollouts: u32, rng: &mut SmallRng) -> f64 {
        let gains = (0..rollouts).map(|_| {
            let (_, [own, rival]) = self.compare(position, rng.random());
            f64::from(own.has_won(self.side) - rival.has_won(self.side))
        });
        gains.sum::<f64>() / f64::from(rollouts.max(1))
    }

    /// Returns the move that the reasoner makes at `position`, and how the game ends with this move
    /// and with that one. If they are the same choice, neither is played out.
    pub(super) fn compare(&self, position: &Playout, seed: u64) -> (Option<Move>, [Outcome; 2]) {
        let rival = position.reseeded(seed).decide(self.seat).map(|it| it.play);
        let is_choice = matches!(self.play, Move::Vote(Some(_)) | Move::Use(..));
        if is_choice && rival.as_ref() == Some(&self.play) {
            return (rival, Default::default());
        }
        let forced = std::slice::from_ref(&self.command);
        (rival, [position.play_out(seed, forced), position.play_out(seed, &[])])
    }
}

impl Outcome {
    /// 1 if the side won, and otherwise 0.
    pub fn has_won(self, side: Side) -> i8 {
        self.winner.is_some_and(|winner| winner.is(side)).into()
    }
}

impl Playout {
    fn reseeded(&self, seed: u64) -> Self {
        let mut copy = self.clone();
        copy.reseed(seed);
        copy
    }

    /// Plays a copy of the game out. Each `forced` command is played as soon as the rules accept it,
    /// if they do so today.
    ///
    /// A seed gives each seat the same random numbers in the same turn, whatever has happened
    /// before. Two rollouts with one seed therefore differ by little more than `forced` causes.
    pub(super) fn play_out(&self, seed: u64, forced: &[Command]) -> Outcome {
        let (mut copy, mut forced) = (self.reseeded(seed), forced.to_vec());
        while !forced.is_empty() && copy.record.now.day == self.record.now.day {
            forced.retain(|command| copy.play(command.clone()).is_err());
            if forced.is_empty() || copy.step() == Progress::Over {
                break;
            }
        }
        copy.run();
        let mut soon_out = Seats::NONE;
        for event in copy.game.log().iter().skip(self.game.log().len()) {
            if let Event::Died { seat, .. } = *event {
                soon_out = soon_out.with(seat);
            }
            if matches!(event, Event::VoteFailed { .. } | Event::Died { cause: Cause::Vote, .. }) {
                break;
            }
        }
        Outcome { winner: copy.game.winner(), soon_out }
    }
}
