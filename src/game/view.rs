//! A game as one viewer knows it, built up from the events that the viewer may see.

use super::state::{Moment, Step};
use super::{
    Ask, Cause, Event, Floor, Game, Heard, LineKind, MAX_SEATS, Phase, Question, Role, Rules, Seat,
    Seats, Speech, Vote, Winner,
};
use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Viewer {
    Seat(Seat),
    /// Sees what is public while the game runs, and everything once it has ended.
    Spectator,
}

#[derive(Debug, PartialEq)]
pub struct View<'a> {
    pub rules: &'static Rules,
    pub day: u8,
    pub phase: Phase,
    pub round: u8,
    /// Play has not begun, because somebody has yet to come.
    pub is_gathering: bool,
    /// How the day's talk is running, while it runs.
    pub floor: Option<Floor>,
    /// On an open floor, who has not ended their talk.
    pub talking: Seats,
    /// Ballots are being taken.
    pub is_voting: bool,
    /// What the pending seats owe: a speech or a ballot.
    pub awaited: Question,
    pub winner: Option<Winner>,
    /// In seat order.
    pub players: Vec<Player<'a>>,
    pub me: Option<Me<'a>>,
    /// Who is still to act, as far as everyone knows: nobody at night, or while a hunter aims.
    pub pending: Seats,
    /// The transcript. A line's index is its number, so the numbers have no gaps.
    pub lines: Vec<Line<'a>>,
}

/// What everyone knows of a player.
#[derive(Debug, PartialEq)]
pub struct Player<'a> {
    pub seat: Seat,
    pub name: &'a str,
    /// The player's role, once a death, a shot or the end has revealed it.
    pub role: Option<Role>,
    pub death: Option<Death>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Death {
    pub day: u8,
    pub cause: Cause,
    /// The line that announces it.
    pub line: usize,
}

/// What only a seat's own player knows.
#[derive(Debug, PartialEq)]
pub struct Me<'a> {
    pub seat: Seat,
    pub role: Role,
    /// All the wolves, for a wolf. Empty for anyone else.
    pub pack: Seats,
    /// The number of the open turn, or else of the next.
    pub turn: u16,
    pub ask: Option<Ask>,
    /// The open choice's options by name.
    pub options: Vec<Cow<'a, str>>,
    /// How many more times the seat may chat today. It is `None` unless the floor is open to the
    /// seat.
    pub chats_left: Option<u8>,
}

/// One line of the transcript, and the event that it describes.
#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub day: u8,
    pub phase: Phase,
    pub kind: LineKind,
    pub event: &'a Event,
    pub(super) names: &'a [String],
    pub(super) viewer: Viewer,
    pub(super) rules: &'static Rules,
    /// The line before it tells of a death.
    pub(super) follows_death: bool,
    /// It tells of a speech or a ballot whose time ran out.
    pub(super) is_miss: bool,
    /// The event's index in the whole log. That counts secret events too, so it must not be
    /// published.
    position: usize,
}

impl Line<'_> {
    /// This line's entry in a list that has one for each event of the log.
    pub fn entry_in<'a, T>(&self, per_event: &'a [T]) -> Option<&'a T> {
        per_event.get(self.position)
    }
}

impl PartialEq for Line<'_> {
    fn eq(&self, other: &Self) -> bool {
        (self.day, self.phase, self.event) == (other.day, other.phase, other.event)
    }
}

impl Vote {
    /// Reads every vote in a transcript, or in the start of one, oldest first.
    pub fn all_in(lines: &[Line<'_>]) -> Vec<Self> {
        let mut votes = Vec::new();
        for (at, line) in lines.iter().enumerate() {
            Self::follow(&mut votes, line.event, (line.day, line.phase == Phase::Night), at);
        }
        votes
    }
}

impl<'a> View<'a> {
    pub(super) fn of(game: &'a Game, viewer: Viewer) -> Self {
        let Moment { day, phase, round } = game.state.now;
        let names = game.names();
        let is_secret = phase == Phase::Night || game.state.step == Step::Shot;
        let seats = game.state.seats.iter().zip(names);
        let mut view = Self {
            rules: game.rules(),
            day,
            phase,
            round,
            is_gathering: game.state.step == Step::Gathering,
            floor: game.state.floor().filter(|_| phase != Phase::Night),
            talking: game.state.talking,
            is_voting: game.state.is_voting(),
            awaited: if game.state.awaits_ballot() { Question::Vote } else { Question::Speak },
            winner: game.winner(),
            players: seats
                .map(|(seat, name)| Player { seat, name, role: None, death: None })
                .collect(),
            me: None,
            pending: if is_secret { Seats::NONE } else { game.due() },
            lines: Vec::with_capacity(game.log.len()),
        };
        let (mut then, mut missed_ballots) = (Moment::OPENING, [false; MAX_SEATS]);
        for (position, event) in game.log.iter().enumerate() {
            let is_miss = is_miss(event, &mut missed_ballots);
            let audience = event.audience();
            if !game.may_see(viewer, audience) {
                continue;
            }
            then = then.after(event);
            view.learn(game, viewer, event, then.day);
            if let Some(kind) = LineKind::of(event, audience) {
                let Moment { day, phase, .. } = then;
                let follows_death =
                    view.lines.last().is_some_and(|line| line.kind == LineKind::Death);
                view.lines.push(Line {
                    day,
                    phase,
                    kind,
                    event,
                    names,
                    viewer,
                    rules: view.rules,
                    follows_death,
                    is_miss,
                    position,
                });
            }
        }
        view
    }

    fn learn(&mut self, game: &'a Game, viewer: Viewer, event: &Event, day: u8) {
        match *event {
            Event::Dealt { seat, role } if viewer == Viewer::Seat(seat) => {
                let ask = game.ask(seat);
                let options = ask.map(|ask| ask.option_names(game.names())).unwrap_or_default();
                let (turn, chats_left) = (game.turn(seat), game.chats_left(seat));
                self.me =
                    Some(Me { seat, role, pack: Seats::NONE, turn, ask, options, chats_left });
            }
            Event::PackMet { pack } => {
                if let Some(me) = &mut self.me {
                    me.pack = pack;
                }
            }
            Event::Died { seat, cause, role } => {
                if let Some(player) = self.players.get_mut(seat.index()) {
                    player.role = role;
                    player.death = Some(Death { day, cause, line: self.lines.len() });
                }
            }
            Event::Shot { hunter, .. } => {
                if let Some(player) = self.players.get_mut(hunter.index()) {
                    player.role = Some(game.state.role(hunter));
                }
            }
            Event::RolesShown { ref roles } => {
                for (player, &role) in self.players.iter_mut().zip(roles) {
                    player.role = Some(role);
                }
            }
            _ => {}
        }
    }

    pub fn name(&self, seat: Seat) -> &'a str {
        self.players.get(seat.index()).map_or("", |player| player.name)
    }

    /// The roles at this table, in no seat's order.
    pub fn deal(&self) -> &'static [Role] {
        self.rules.deal(self.players.len())
    }

    /// How many wolves were dealt.
    pub fn wolves(&self) -> usize {
        self.rules.wolves(self.players.len())
    }

    /// The rules at this table, in words.
    pub fn summary(&self) -> [String; 4] {
        self.rules.summary(self.players.len())
    }

    /// The remarks that a spectator may be shown. While the game runs they are those overheard,
    /// since any difference from those would tell a bot's seat from a guest's.
    pub fn remarks_of<'s>(&self, speech: &'s Speech) -> Option<&'s [Heard]> {
        if self.winner.is_some() { speech.heard() } else { speech.overheard() }
    }

    /// Every vote so far, oldest first.
    pub fn votes(&self) -> Vec<Vote> {
        Vote::all_in(&self.lines)
    }

    /// The seats whose role has been shown and fits `is_wanted`.
    pub fn shown(&self, is_wanted: impl Fn(Role) -> bool) -> Seats {
        let players = self.players.iter().filter(|player| player.role.is_some_and(&is_wanted));
        players.map(|player| player.seat).collect()
    }

    pub fn alive(&self) -> Seats {
        self.players.iter().filter(|player| player.is_alive()).map(|player| player.seat).collect()
    }

    /// Whether the player in `seat` has won. It is false while the game runs.
    pub fn has_won(&self, seat: Seat) -> bool {
        let Some(player) = self.players.get(seat.index()) else { return false };
        let result = self.winner.zip(player.role);
        result.is_some_and(|(winner, role)| winner.is_win_for(role.side(), player.has_resigned()))
    }

    /// The viewer's own entry among the players.
    pub fn own_player(&self) -> Option<&Player<'a>> {
        self.players.get(self.me.as_ref()?.seat.index())
    }

    /// The viewer's fellow wolves by name.
    pub fn teammates(&self) -> Vec<&'a str> {
        let others = self.me.as_ref().map_or(Seats::NONE, |me| me.pack.without(me.seat));
        others.iter().map(|seat| self.name(seat)).collect()
    }
}

impl Player<'_> {
    pub fn is_alive(&self) -> bool {
        self.death.is_none()
    }

    pub fn has_resigned(&self) -> bool {
        self.death.is_some_and(|death| death.cause == Cause::Resigned)
    }
}

/// Whether the event tells of a missed speech or ballot. A ballot is hidden until the count, so
/// `missed_ballots` carries the news from the one event to the other.
fn is_miss(event: &Event, missed_ballots: &mut [bool; MAX_SEATS]) -> bool {
    match *event {
        Event::Voted { seat, missed, .. } => {
            missed_ballots[seat.index()] = missed;
            false
        }
        Event::BallotShown { seat, .. } => missed_ballots[seat.index()],
        Event::Spoke { missed, .. }
        | Event::PackSpoke { missed, .. }
        | Event::TalkEnded { missed, .. } => missed,
        _ => false,
    }
}
