//! The village's chance through a finished game.
//!
//! A point rests on what the transcript has shown by then, so a swing falls on the line that made it:
//! a ballot counts from when it is counted, and a guest who has called a vote casts it.

use super::estimate::Estimate;
use super::played::{PlayedGame, PlayedMove, sample};
use super::playout::Playout;
use super::review::{Point, Swing};
use crate::game::{Command, Ending, Event, Move, Seats, Side, View};

/// Beyond this many points in the middle of talk, some speeches share one.
const MOST_POINTS_IN_TALK: usize = 48;
const TURNING_POINTS: usize = 3;

pub struct Curve {
    positions: Vec<Position>,
    is_void: bool,
}

struct Position {
    /// The last line before it.
    line: usize,
    playout: Playout,
    promises: Vec<Command>,
    /// 1 for each rollout that the village won, and otherwise 0.
    wins: Vec<i8>,
}

impl Curve {
    pub fn new(finished: &PlayedGame, guests: Seats) -> Self {
        let game = with_ballots_after_the_talk(finished.clone());
        let (starts, shown) = (points_to_plot(&game), game.events_shown());
        let playouts = game.positions(starts.iter().copied());
        let positions = starts.into_iter().zip(playouts).map(|(start, playout)| {
            let promises = playout.record.promises.iter().filter(|it| guests.contains(it.0));
            let ballot = |(seat, it)| Command::Play { seat, play: Move::Vote(it), thought: None };
            let line = shown.partition_point(|&it| it < start).saturating_sub(1);
            Position { line, promises: promises.map(ballot).collect(), playout, wins: Vec::new() }
        });
        let mut positions = Vec::from_iter(positions);
        positions.dedup_by_key(|it| it.line);
        let is_abort = |it: &Event| matches!(it, Event::Ended { ending: Ending::Aborted, .. });
        Self { positions, is_void: game.log.iter().any(is_abort) }
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    pub fn roll_out(&mut self, point: usize, seed: u64) {
        if let Some(Position { playout, promises, wins, .. }) = self.positions.get_mut(point) {
            wins.push(playout.play_out(seed, promises).has_won(Side::Village));
        }
    }

    /// The curve and its turning points. A void game ends with the chance that it was left at.
    pub fn finish(self, view: &View<'_>) -> (Vec<Point>, Vec<Swing>) {
        let has_won = view.winner.is_some_and(|winner| winner.is(Side::Village));
        let (line, rounds) = (view.lines.len().saturating_sub(1), self.positions.first());
        let ending = vec![i8::from(has_won); rounds.map_or(0, |it| it.wins.len())];
        let series = self.positions.iter().map(|it| (it.line, &it.wins));
        let next = series.clone().skip(1).chain((!self.is_void).then_some((line, &ending)));
        let swings = series.clone().zip(next).map(|((from_line, before), (line, after))| {
            let changes = after.iter().zip(before).map(|(after, before)| after - before);
            Swing { from_line, line, change: Estimate::of_difference(changes) }
        });
        let is_turn = |it: &Swing| it.change.is_clear() && !it.cause(&view.lines).is_empty();
        let mut turns = Vec::from_iter(swings.filter(is_turn));
        turns.sort_by(|a, b| b.change.mean.abs().total_cmp(&a.change.mean.abs()));
        turns.truncate(TURNING_POINTS);
        turns.sort_by_key(|swing| swing.line);

        let mut curve = Vec::from_iter(series.map(|(line, wins)| Point {
            line,
            village_wins: Estimate::of_chance(wins.iter().copied()),
        }));
        let village_wins = match self.is_void {
            true => curve.last().map_or(Estimate::of_chance([]), |it| it.village_wins),
            false => Estimate { mean: has_won.into(), margin: 0.0 },
        };
        curve.push(Point { line, village_wins });
        (curve, turns)
    }
}

/// Moves each hidden ballot to the end of the talk in which it was cast. That changes no line.
fn with_ballots_after_the_talk(mut game: PlayedGame) -> PlayedGame {
    use Event::*;
    let is_floor = |it: &Event| {
        matches!(
            it,
            Spoke { .. } | Whispered { .. } | TalkEnded { .. } | Thought { .. } | Voted { .. }
        )
    };
    for floor in game.log.chunk_by_mut(|one, next| is_floor(one) && is_floor(next)) {
        floor.sort_by_key(|it| matches!(it, Voted { .. }));
    }
    game
}

/// Returns how many events precede each point. There is one on each side of every vote and step of
/// the night, and one between speeches as far as [`MOST_POINTS_IN_TALK`] allows.
fn points_to_plot(game: &PlayedGame) -> Vec<usize> {
    let mut moves = Vec::from_iter(game.moves());
    moves.dedup_by_key(|played| played.start);
    let (talk, steps): (Vec<_>, Vec<_>) =
        moves.windows(2).partition(|pair| pair.iter().all(|it| it.play.is_talk()));
    let talk = sample(talk, MOST_POINTS_IN_TALK, |pair| pair.iter().any(PlayedMove::is_weighty));
    let later = steps.into_iter().chain(talk).map(|pair| &pair[1]);
    let mut starts = Vec::from_iter(moves.first().into_iter().chain(later).map(|it| it.start));
    starts.sort_unstable();
    starts
}
