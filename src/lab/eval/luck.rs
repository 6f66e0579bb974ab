//! Takes the luck out of a series of games, by rollouts. `docs/review.md` has the method.

use crate::arena::{SeatHandle, played_game};
use futures_util::{StreamExt, stream};
use indicatif::ProgressBar;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use std::num::NonZero;
use std::thread::available_parallelism;
use tokio::task::spawn_blocking;

/// Returns, for each game, what the seat's moves added to its chance of winning against the
/// reasoner's. It is `None` with no `rollouts`, or under rules for which there is no such estimate.
///
/// Two bots get the same random numbers for the same deal, so that more of the noise cancels between
/// them.
pub async fn worths(seats: &[SeatHandle], rollouts: u32, seed: u64) -> Option<Vec<f64>> {
    // The deals were drawn from `seed` itself, and rollouts must not repeat their numbers.
    let mut seeds = StdRng::seed_from_u64(!seed);
    let progress = ProgressBar::new(seats.len() as u64);
    let jobs = stream::iter(seats).map(|seat| {
        let (game, seat, seed) = (played_game(seat.table()), seat.seat(), seeds.random());
        spawn_blocking(move || game?.worth_of_play(seat, rollouts, seed))
    });
    let worths = jobs.buffered(available_parallelism().map_or(1, NonZero::get));
    let worths: Vec<_> = worths.inspect(|_| progress.inc(1)).collect().await;
    progress.finish_and_clear();
    worths.into_iter().map(|worth| worth.ok().flatten()).collect()
}
