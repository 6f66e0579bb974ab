//! One seat's view at one moment, in the protocol's terms.

use super::roster::Roster;
use crate::arena::TableView;
use crate::game::{
    ABSTAIN, Cause, Event, Floor, Line, Me, Move, Phase, Player, Power, Progress, Role, Seat, Side,
    View, Vote, Winner,
};
use askama::Template;

/// The action that abstains: one past the last seat.
const ABSTAIN_ACTION: usize = 7;

/// It renders as the observation text.
#[derive(Template)]
#[template(path = "seats/observation.txt")]
pub struct SeatState<'a> {
    pub table_view: &'a TableView<'a>,
    pub view: &'a View<'a>,
    pub me: &'a Me<'a>,
    pub roster: &'a Roster,
    pub progress: Progress,
    pub is_on_autopilot: bool,
}

/// What the seat should do next.
#[derive(Clone, Copy, PartialEq)]
pub enum Next {
    Move,
    Talk,
    Wait,
    SeeResult,
}

pub struct Action {
    pub id: usize,
    pub label: String,
    pub play: Move,
}

pub struct Elimination {
    pub day: u8,
    pub seat: Seat,
    pub role: &'static str,
    pub cause: Cause,
}

pub fn role_word(role: Role) -> &'static str {
    if role == Role::Werewolf { "wolf" } else { role.word() }
}

impl<'a> SeatState<'a> {
    pub fn version(&self) -> u32 {
        self.progress.now.moves
    }

    pub fn is_over(&self) -> bool {
        self.view.winner.is_some()
    }

    /// `None` while the game runs, and for one that was called off.
    pub fn winner(&self) -> Option<Side> {
        if let Some(Winner::Side(side)) = self.view.winner { Some(side) } else { None }
    }

    pub fn status(&self) -> &'static str {
        if self.is_over() { "completed" } else { "in_progress" }
    }

    pub fn is_window_open(&self) -> bool {
        self.view.floor == Some(Floor::Open)
    }

    pub fn phase(&self) -> &'static str {
        if self.is_window_open() { "messaging" } else { "moving" }
    }

    pub fn sub_phase(&self) -> &'static str {
        match self.view.phase {
            Phase::Night if self.progress.is_pack_awake => "night_wolf",
            Phase::Night => "night_seer",
            Phase::Discussion | Phase::Vote => "day_vote",
            Phase::Ended => "game_over",
        }
    }

    pub fn is_eliminated(&self) -> bool {
        !self.view.own_player().is_some_and(Player::is_alive)
    }

    /// In a discussion it is the first voter. At night only the actor itself knows.
    pub fn actor(&self) -> Option<Seat> {
        match self.view.phase {
            Phase::Night => self.me.ask.map(|_| self.me.seat),
            Phase::Discussion => self.view.alive().iter().next(),
            Phase::Vote => self.view.pending.iter().next(),
            Phase::Ended => None,
        }
    }

    pub fn is_actor(&self) -> bool {
        self.actor() == Some(self.me.seat) && !self.is_on_autopilot
    }

    /// Empty off turn and in a discussion.
    pub fn actions(&self) -> Vec<Action> {
        let options = self.me.ask.into_iter().flat_map(|ask| ask.options());
        let actions = options.filter_map(|play| {
            let (id, label) = match play {
                Move::Use(Power::Kill, target) => self.aimed("Kill", target),
                Move::Use(_, target) => self.aimed("Investigate", target),
                Move::Vote(Some(target)) => self.aimed("Vote to eliminate", target),
                Move::Vote(None) => (ABSTAIN_ACTION, "Abstain".to_owned()),
                _ => return None,
            };
            Some(Action { id, label, play })
        });
        actions.collect()
    }

    fn aimed(&self, verb: &str, target: Seat) -> (usize, String) {
        (target.index(), format!("{verb} {}", self.view.name(target)))
    }

    pub fn next(&self) -> Next {
        if self.is_over() {
            Next::SeeResult
        } else if self.is_window_open() && !self.is_eliminated() && !self.is_on_autopilot {
            Next::Talk
        } else if self.is_actor() {
            Next::Move
        } else {
            Next::Wait
        }
    }

    /// The lines of the open discussion, and none outside one.
    pub fn window(&self) -> &'a [Line<'a>] {
        let lines = &self.view.lines;
        let start = lines.iter().rposition(|line| *line.event == Event::TalkOpened);
        start.filter(|_| self.is_window_open()).map_or(&[], |start| &lines[start..])
    }

    /// Whom the seat has checked as the seer, and whether each was a wolf.
    fn checks(&self) -> impl Iterator<Item = (Seat, bool)> {
        self.view.lines.iter().filter_map(|line| match *line.event {
            Event::Saw { target, is_wolf, .. } => Some((target, is_wolf)),
            _ => None,
        })
    }

    /// In order of death.
    pub fn eliminations(&self) -> impl Iterator<Item = Elimination> {
        self.view.lines.iter().filter_map(|line| match *line.event {
            Event::Died { seat, cause, role } => {
                Some(Elimination { day: line.day, seat, role: role_word(role?), cause })
            }
            _ => None,
        })
    }

    pub fn votes(&self) -> Vec<Vote> {
        let mut votes = self.view.votes();
        votes.retain(|vote| vote.is_counted);
        votes
    }
}
