//! A game that has been played, as moves and as positions from which to play on.

use super::playout::{Playout, Policy};
use crate::game::{Command, Event, Game, Move, Remark, Rules, Seat, Side, Speech, Viewer};

/// A game, or the start of one.
#[derive(Clone)]
pub struct PlayedGame {
    pub rules: &'static Rules,
    pub log: Vec<Event>,
}

/// A move that was made in it.
pub struct PlayedMove {
    pub seat: Seat,
    pub side: Side,
    /// The index of its event in the log.
    pub at: usize,
    /// How many events came before the choice. It leaves out what others chose in secret in the same
    /// step, which the player could not know, so that rollouts draw those choices again.
    pub start: usize,
    pub play: Move,
    pub command: Command,
}

impl PlayedGame {
    /// Lists every move in the order of the log.
    pub(super) fn moves(&self) -> impl Iterator<Item = PlayedMove> {
        self.log.iter().enumerate().filter_map(|(at, event)| {
            let (seat, answer) = event.answer()?;
            let unseen = self.log[..at].iter().rev().take_while(|earlier| {
                matches!(earlier, Event::Thought { .. })
                    || (is_secret_choice(event) && is_secret_choice(earlier))
            });
            // A miss may cost a strike, but one that was given a random target must keep it.
            let command = match answer.missed && answer.played.target().is_none() {
                true => Command::Miss { seat },
                false => Command::Play { seat, play: answer.played.clone(), thought: None },
            };
            let (side, start) = (self.side_of(seat)?, at - unseen.count());
            Some(PlayedMove { seat, side, at, start, play: answer.played, command })
        })
    }

    fn side_of(&self, player: Seat) -> Option<Side> {
        self.log.iter().find_map(|event| match *event {
            Event::Dealt { seat, role } if seat == player => Some(role.side()),
            _ => None,
        })
    }

    /// Returns the position after each number of events in `starts`, which must not decrease.
    pub(super) fn positions(&self, starts: impl IntoIterator<Item = usize>) -> Vec<Playout> {
        let (mut positions, mut read) = (Vec::<Playout>::new(), 0);
        for start in starts {
            let events =
                self.log[read..start].iter().filter(|it| !matches!(it, Event::Thought { .. }));
            let mut position = match positions.last().cloned() {
                Some(mut earlier) => {
                    earlier.game.extend(events.cloned());
                    earlier
                }
                None => {
                    let mut game = Game::new(self.rules);
                    game.extend(events.cloned());
                    Playout::resume(game, 0, |_, _| Policy::Reasoner.occupant())
                }
            };
            position.catch_up();
            positions.push(position);
            read = start;
        }
        positions
    }

    pub(super) fn replayed(&self) -> Game {
        let mut game = Game::new(self.rules);
        game.extend(self.log.iter().cloned());
        game
    }

    /// The index in the log of each line of the finished game's transcript.
    pub(super) fn events_shown(&self) -> Vec<usize> {
        let (game, indices) = (self.replayed(), Vec::from_iter(0..self.log.len()));
        let lines = game.view(Viewer::Spectator).lines;
        lines.iter().filter_map(|line| line.entry_in(&indices).copied()).collect()
    }
}

impl PlayedMove {
    /// Whether it is a speech of the kind that most often turns a game.
    pub fn is_weighty(&self) -> bool {
        let mut remarks = self.play.speech().into_iter().flat_map(Speech::remarks);
        remarks.any(|it| matches!(it, Remark::Claims(_) | Remark::Reports { .. }))
    }

    /// Returns the index of the event that puts it in the transcript. A ballot is shown when the vote
    /// is counted or at the next dawn, and never if the game ends first.
    pub fn event_that_shows(&self, log: &[Event]) -> Option<usize> {
        let Move::Vote(_) = self.play else { return Some(self.at) };
        let is_shown =
            |it: &Event| matches!(*it, Event::BallotShown { seat, .. } if seat == self.seat);
        Some(self.at + log[self.at..].iter().position(is_shown)?)
    }
}

fn is_secret_choice(event: &Event) -> bool {
    matches!(event, Event::Voted { .. } | Event::Chose { .. } | Event::Passed { .. })
}

/// Picks at most `count` items: those that matter, and then others. Each kind is evenly spread.
pub(super) fn sample<T>(items: Vec<T>, count: usize, matters: impl Fn(&T) -> bool) -> Vec<T> {
    let (first, rest): (Vec<_>, Vec<_>) = items.into_iter().partition(matters);
    [first, rest].into_iter().fold(Vec::new(), |mut picked, items| {
        let room = count - picked.len();
        let stride = items.len().div_ceil(room.max(1)).max(1);
        picked.extend(items.into_iter().step_by(stride).take(room));
        picked
    })
}
