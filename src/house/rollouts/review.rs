//! Reviews a finished game: the village's chance at each point, and what the guests' moves were
//! worth. It assumes that everyone plays on as the reasoner would.

use super::estimate::Estimate;
use super::playout::Playout;
use super::worth::{PlayedGame, PlayedMove};
use crate::game::{Event, Game, Line, LineKind, Move, Seats, Side, Viewer};
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use serde::{Deserialize, Serialize};

/// In a game with more points than this, some speeches share a point.
const MOST_POINTS: usize = 64;
/// Of a guest who spoke more often than this, only some speeches are judged.
const MOST_SPEECHES: usize = 12;
const TURNING_POINTS: usize = 3;

/// A game's review. It is stored as JSON, so a new field needs a default.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Review {
    /// How many rollouts are behind each figure.
    pub rollouts: u32,
    /// The village's chance after each of some lines. The last is the result.
    pub curve: Vec<Point>,
    /// The largest changes in the curve that exceed their sampling error, in the order of play.
    pub turning_points: Vec<Swing>,
    /// The guests' moves, in the order of play.
    pub moves: Vec<JudgedMove>,
}

/// Lines are numbered as in the finished game's transcript.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub line: usize,
    pub village_wins: Estimate,
}

/// What the lines after `from_line`, up to `line`, did to the village's chance.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Swing {
    pub from_line: usize,
    pub line: usize,
    pub change: Estimate,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct JudgedMove {
    pub seat: usize,
    pub line: usize,
    /// What it added to the chance of the player's own side.
    pub worth: Estimate,
}

impl Swing {
    /// Returns the lines that best stand for it: its deaths and any wolf that the seer found, or else
    /// a failed vote, a quiet night or a speech, or else its last line.
    pub fn main_lines<'a>(&self, transcript: &'a [Line<'a>]) -> Vec<&'a Line<'a>> {
        let lines = transcript.get(self.from_line + 1..=self.line).unwrap_or_default();
        let is_decisive = |line: &&Line<'_>| {
            matches!(line.event, Event::Died { .. } | Event::Saw { is_wolf: true, .. })
        };
        let is_notable = |line: &&Line<'_>| {
            line.kind == LineKind::Speech
                || matches!(line.event, Event::VoteFailed { .. } | Event::NobodyDied)
        };
        match Vec::from_iter(lines.iter().filter(is_decisive)) {
            decisive if decisive.is_empty() => Vec::from_iter(lines.iter().max_by_key(is_notable)),
            decisive => decisive,
        }
    }
}

impl Review {
    /// Returns the seat's moves that gained, best first, and those that lost, worst first. Each
    /// list has at most `count`.
    pub fn best_and_worst(&self, seat: usize, count: usize) -> [Vec<&JudgedMove>; 2] {
        [1.0, -1.0].map(|sign| {
            let size = |played: &JudgedMove| sign * played.worth.mean;
            let own = self.moves.iter().filter(|played| played.seat == seat && size(played) > 0.0);
            let mut moves = Vec::from_iter(own);
            moves.sort_by(|one, other| size(other).total_cmp(&size(one)));
            moves.truncate(count);
            moves
        })
    }
}

/// A review in the making. Each round adds one rollout to every figure, so its caller decides how
/// much work to spend.
pub struct Reviewer {
    points: Vec<Trials<()>>,
    moves: Vec<Trials<PlayedMove>>,
    result: Point,
    rounds: u32,
    seeds: SmallRng,
}

/// The results so far of the rollouts from one position.
struct Trials<T> {
    subject: T,
    line: usize,
    position: Playout,
    results: Vec<i8>,
}

impl Reviewer {
    /// Prepares to judge the moves of the seats in `guests`.
    pub fn new(finished: &PlayedGame, guests: Seats) -> Self {
        let mut game = Game::new(finished.rules);
        game.extend(finished.log.iter().cloned());
        let (view, indices) = (game.view(Viewer::Spectator), Vec::from_iter(0..finished.log.len()));
        let events_shown = Vec::from_iter(view.lines.iter().filter_map(|it| it.entry_in(&indices)));
        let lines_before = |event: usize| events_shown.partition_point(|&&shown| shown < event);

        let starts = points_to_plot(finished);
        let points = starts.iter().zip(finished.positions(starts.iter().copied()));
        let points = points.map(|(&start, position)| {
            let line = lines_before(start).saturating_sub(1);
            Trials { subject: (), line, position, results: Vec::new() }
        });
        let mut points = Vec::from_iter(points);
        points.dedup_by_key(|point| point.line);

        let moves = moves_to_judge(finished, guests);
        let positions = finished.positions(moves.iter().map(|played| played.start));
        let moves = moves.into_iter().zip(positions).filter_map(|(subject, position)| {
            let line = lines_before(event_that_shows(&finished.log, &subject)?);
            Some(Trials { subject, line, position, results: Vec::new() })
        });
        let has_won = game.winner().is_some_and(|winner| winner.is(Side::Village));
        let village_wins = Estimate { mean: has_won.into(), margin: 0.0 };
        Self {
            points,
            moves: moves.collect(),
            result: Point { line: view.lines.len().saturating_sub(1), village_wins },
            rounds: 0,
            seeds: SmallRng::seed_from_u64(0),
        }
    }

    pub fn rounds(&self) -> u32 {
        self.rounds
    }

    /// Plays one more rollout from every point. They share a seed, so that the curve's changes are
    /// known better than its height.
    pub fn play_round(&mut self) {
        let seed = self.seeds.random();
        for point in &mut self.points {
            point.results.push(point.position.play_out(seed, None).is(Side::Village).into());
        }
        for played in &mut self.moves {
            played.results.push(played.subject.gain(&played.position, seed));
        }
        self.rounds += 1;
    }

    pub fn finish(self) -> Review {
        let ending = vec![i8::from(self.result.village_wins.mean > 0.0); self.rounds as usize];
        let series = self.points.iter().map(|point| (point.line, &point.results));
        let next = series.clone().skip(1).chain([(self.result.line, &ending)]);
        let swings = series.zip(next).map(|((from_line, before), (line, after))| {
            let changes = after.iter().zip(before).map(|(after, before)| after - before);
            Swing { from_line, line, change: Estimate::of_difference(changes) }
        });
        let mut turning_points = Vec::from_iter(swings.filter(|swing| swing.change.is_clear()));
        turning_points.sort_by(|a, b| b.change.mean.abs().total_cmp(&a.change.mean.abs()));
        turning_points.truncate(TURNING_POINTS);
        turning_points.sort_by_key(|swing| swing.line);

        let curve = self.points.into_iter().map(|point| Point {
            line: point.line,
            village_wins: Estimate::of_chance(point.results),
        });
        let moves = self.moves.into_iter().map(|played| JudgedMove {
            seat: played.subject.seat.index(),
            line: played.line,
            worth: Estimate::of_difference(played.results),
        });
        Review {
            rollouts: self.rounds,
            curve: curve.chain([self.result]).collect(),
            turning_points,
            moves: moves.collect(),
        }
    }
}

/// Returns how many events precede each point of the curve. There is one before every vote and
/// night step, one after it, and one between speeches as far as [`MOST_POINTS`] allows.
fn points_to_plot(game: &PlayedGame) -> Vec<usize> {
    let mut moves = Vec::from_iter(game.moves());
    moves.dedup_by_key(|played| played.start);
    let is_mid_talk = |played: &PlayedMove| {
        let follows_talk = game.log[played.start - 1].answer().is_some();
        follows_talk && matches!(played.play, Move::Speak(_) | Move::Whisper(..))
    };
    let (talk, steps): (Vec<_>, Vec<_>) = moves.into_iter().partition(is_mid_talk);
    let room = MOST_POINTS.saturating_sub(steps.len());
    let kept = spread(steps, MOST_POINTS).chain(spread(talk, room));
    let mut starts = Vec::from_iter(kept.map(|played| played.start));
    starts.sort_unstable();
    starts
}

/// Returns the guests' moves by their start. Ending one's talk on an open floor is not judged.
fn moves_to_judge(game: &PlayedGame, guests: Seats) -> Vec<PlayedMove> {
    let mut moves = Vec::new();
    for guest in guests.iter() {
        let own = game.moves().filter(|played| {
            played.seat == guest && !matches!(game.log[played.at], Event::TalkEnded { .. })
        });
        let (talk, choices): (Vec<_>, Vec<_>) =
            own.partition(|played| matches!(played.play, Move::Speak(_) | Move::Whisper(..)));
        moves.extend(choices.into_iter().chain(spread(talk, MOST_SPEECHES)));
    }
    moves.sort_by_key(|played| (played.start, played.at));
    moves
}

/// Yields at most `count` of the items, evenly spread.
fn spread<T>(items: Vec<T>, count: usize) -> impl Iterator<Item = T> {
    let stride = items.len().div_ceil(count.max(1)).max(1);
    items.into_iter().step_by(stride).take(count)
}

/// Returns the index of the event that puts a move in the transcript. A ballot is shown when the
/// vote is counted, and never if that does not happen.
fn event_that_shows(log: &[Event], played: &PlayedMove) -> Option<usize> {
    let Move::Vote(_) = played.play else { return Some(played.at) };
    let mut today = log[played.at..].iter().take_while(|it| !matches!(it, Event::NightFell { .. }));
    let is_shown =
        |it: &Event| matches!(*it, Event::BallotShown { seat, .. } if seat == played.seat);
    Some(played.at + today.position(is_shown)?)
}
