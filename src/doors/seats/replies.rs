//! The parts of a reply that MCP and REST share: messages, the public record and the scores.

use super::seat_state::SeatState;
use crate::game::{ABSTAIN, Cause, Event, Line, Player, Seat, Side};
use crate::web::iso_time;
use askama::Template;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
pub struct Message<'a> {
    message_id: String,
    pub seq: u32,
    pub sender: usize,
    recipients: Vec<usize>,
    visibility: &'static str,
    r#type: &'static str,
    content: &'a str,
    state_version: u32,
    sent_at: String,
    /// Older names for `seq` and `state_version`, which clients still read.
    index: u32,
    move_index: u32,
}

/// The fields that every state has, by either transport.
#[derive(Serialize)]
pub struct Common<'a> {
    session_id: &'a str,
    status: &'static str,
    is_terminal: bool,
    phase: &'static str,
    observation: String,
    eliminated: bool,
    messaging_enabled: bool,
    terminated_messaging: Vec<usize>,
    new_messages: Vec<Message<'a>>,
    messaging_seconds_left: Option<u64>,
    messaging_deadline: Option<String>,
    game_state: Record<'a>,
}

#[derive(Serialize)]
struct Record<'a> {
    day: Option<u8>,
    phase: Option<&'static str>,
    alive: Vec<&'a str>,
    dead: Vec<Death<'a>>,
    vote_history: Vec<PastVote<'a>>,
    winner: Option<&'static str>,
}

#[derive(Serialize)]
struct Death<'a> {
    day: u8,
    player: &'a str,
    role: &'static str,
    cause: &'static str,
}

#[derive(Serialize)]
struct PastVote<'a> {
    day: u8,
    votes: BTreeMap<&'a str, &'a str>,
    eliminated: Option<&'a str>,
}

#[derive(Serialize)]
pub struct History<'a> {
    session_id: &'a str,
    messages: Vec<Message<'a>>,
    phase: &'static str,
    terminated_messaging: Vec<usize>,
}

impl<'a> SeatState<'a> {
    pub fn common(&self) -> Common<'a> {
        let talkers = self.view.talking.iter();
        let deadline = talkers.filter_map(|seat| self.table_view.deadline(seat)).min();
        Common {
            session_id: self.table_view.id(),
            status: self.status(),
            is_terminal: self.is_over(),
            phase: self.phase(),
            observation: self.render().unwrap_or_default(),
            eliminated: self.is_eliminated(),
            messaging_enabled: true,
            terminated_messaging: self.terminated(),
            new_messages: self.messages(self.window()).collect(),
            messaging_seconds_left: deadline.map(|(_, left)| left.as_secs()),
            messaging_deadline: deadline.map(|(at, _)| iso_time(at)),
            game_state: self.record(),
        }
    }

    /// Every message of the game that the seat may see, after `since`.
    pub fn history(&self, since: Option<i64>) -> History<'a> {
        let is_later =
            |message: &Message<'_>| since.is_none_or(|since| i64::from(message.seq) > since);
        History {
            session_id: self.table_view.id(),
            messages: self.messages(&self.view.lines).filter(is_later).collect(),
            phase: self.phase(),
            terminated_messaging: self.terminated(),
        }
    }

    /// Who has sent a terminate in the open discussion.
    pub fn terminated(&self) -> Vec<usize> {
        let enders = self.window().iter().filter_map(|line| match *line.event {
            Event::TalkEnded { seat, .. } => Some(seat.index()),
            _ => None,
        });
        let mut enders: Vec<_> = enders.collect();
        enders.sort_unstable();
        enders
    }

    pub fn messages(&self, lines: &'a [Line<'a>]) -> impl DoubleEndedIterator<Item = Message<'a>> {
        lines.iter().filter_map(|line| self.message(line))
    }

    fn message(&self, line: &Line<'a>) -> Option<Message<'a>> {
        let (sender, to, content) = match line.event {
            Event::Spoke { seat, text, .. } => (seat, None, text.as_deref()),
            Event::Whispered { seat, to, text } => (seat, Some(*to), Some(&**text)),
            Event::TalkEnded { seat, .. } => (seat, None, None),
            _ => return None,
        };
        let before = line.entry_in(&self.progress.before)?;
        Some(Message {
            message_id: format!("{}:{}", self.table_view.id(), before.messages),
            seq: before.messages,
            sender: sender.index(),
            recipients: to.map(Seat::index).into_iter().collect(),
            visibility: if to.is_some() { "direct" } else { "broadcast" },
            r#type: if content.is_some() { "chat" } else { "terminate" },
            content: content.unwrap_or_default(),
            state_version: before.moves,
            sent_at: iso_time(self.table_view.time_of(line)),
            index: before.messages,
            move_index: before.moves,
        })
    }

    fn record(&self) -> Record<'a> {
        let (roster, is_live) = (self.roster, !self.is_over());
        let name = |seat| roster.name(seat);
        let dead = self.eliminations().map(|death| Death {
            day: death.day,
            player: name(death.seat),
            role: death.role,
            cause: match death.cause {
                Cause::Vote => "vote",
                Cause::Night | Cause::Shot => "night_kill",
                Cause::Resigned | Cause::Strikes => "resigned",
            },
        });
        let votes = self.votes().into_iter().map(|vote| PastVote {
            day: vote.day,
            votes: BTreeMap::from_iter(
                vote.ballots.iter().map(|(by, target)| (name(by), target.map_or(ABSTAIN, name))),
            ),
            eliminated: vote.out.map(name),
        });
        Record {
            day: is_live.then_some(self.view.day),
            phase: is_live.then(|| self.sub_phase()),
            alive: self.view.alive().iter().map(name).collect(),
            dead: dead.collect(),
            vote_history: votes.collect(),
            winner: self
                .winner()
                .map(|side| if side == Side::Wolves { "wolf" } else { "villager" }),
        }
    }

    /// `None` while the game runs. A game that was called off scores nothing.
    pub fn score(&self, player: &Player<'_>) -> Option<f64> {
        let (outcome, result) = (self.table_view.outcome()?, self.table_view.result(player.seat)?);
        Some(match self.winner() {
            None => 0.0,
            Some(_) if result.has_won(outcome.winner) => 1.0,
            Some(_) => -1.0,
        })
    }

    pub fn returns(&self) -> Option<BTreeMap<&'a str, f64>> {
        let players = self.view.players.iter();
        players.map(|player| Some((self.roster.name(player.seat), self.score(player)?))).collect()
    }

    pub fn termination_reason(&self) -> Option<&'static str> {
        self.is_over().then(|| if self.winner().is_some() { "completed" } else { "cancelled" })
    }
}
