//! The rules of play. No I/O, no clock, no global randomness.
//!
//! [`Game::decide`] turns a command into events, with every random draw written into them, and
//! [`Game::evolve`] folds an event into the game. Resuming and replaying use the fold alone.
//! Nothing outside this module sees a secret except through a [`View`], or what [`Progress`]
//! counts for `seven`.

mod ask;
mod ballots;
mod chance;
mod decide;
mod event;
mod legal;
mod lies;
mod line_kind;
mod names;
mod options;
mod progress;
mod prose;
mod refusal;
mod role;
mod rules;
mod seat;
mod sight;
mod speech;
mod state;
#[cfg(test)]
pub mod tests;
mod verify;
mod view;

pub use ask::{Answer, Ask, Command, Floor, Move, Question, Timer, TimerKind};
pub use ballots::{Ballots, Vote};
pub use event::{Audience, Cause, Ending, Event};
pub use lies::Lie;
pub use line_kind::LineKind;
pub use names::VILLAGE_NAMES;
pub use options::ABSTAIN;
pub use progress::Progress;
pub use refusal::Refusal;
pub use role::{Power, Role, Side, Winner};
pub use rules::{
    COMMONS, FIRST_RULES_VERSION, Rules, SEVEN, Setup, Stall, TOWN, UnknownRules, WITCH,
    first_rules_version,
};
pub use seat::{MAX_SEATS, Seat, Seats};
pub use sight::{Bookmark, Sight};
pub use speech::{Act, Heard, Remark, Speech, Statement};
pub use state::{Moment, Phase};
pub use verify::{Breach, BreachKind, replay};
pub use view::{Line, Me, Player, View, Viewer};

use state::{State, Step};

/// One game: everything that has happened, and where that leaves the table.
#[derive(Clone, Debug)]
pub struct Game {
    state: State,
    log: Vec<Event>,
}

impl Game {
    /// A game in which nothing has happened. Evolve it with [`Game::deal`] or a stored log.
    pub fn new(rules: &'static Rules) -> Self {
        Self { state: State::new(rules), log: Vec::new() }
    }

    /// Applies one event. This is the only way that a game changes: live, after a restart and in a
    /// replay.
    pub fn evolve(&mut self, event: Event) {
        self.state.evolve(&event);
        self.log.push(event);
    }

    /// Who must act now. The table turns a missed deadline into [`Command::Miss`].
    pub fn due(&self) -> Seats {
        self.state.due()
    }

    /// Who has yet to come to a table that is gathering.
    pub fn absent(&self) -> Seats {
        if self.state.step == Step::Gathering { self.state.waiting } else { Seats::NONE }
    }

    /// The seats that can hear and answer a chat now: the living while the floor is open, and
    /// otherwise nobody.
    pub fn listeners(&self) -> Seats {
        if self.state.step == Step::OpenTalk { self.state.alive } else { Seats::NONE }
    }

    /// Whether ballots are being taken.
    pub fn is_voting(&self) -> bool {
        self.state.is_voting()
    }

    /// How many more times the seat may chat today. It is `None` unless the floor is open to the
    /// seat.
    pub fn chats_left(&self, seat: Seat) -> Option<u8> {
        self.state.chats_left(seat)
    }

    /// What the seat is asked now, if anything.
    pub fn ask(&self, seat: Seat) -> Option<Ask> {
        self.state.ask(seat)
    }

    /// The number of the seat's open turn, or else of its next. A seat counts only its own turns,
    /// from 1.
    pub fn turn(&self, seat: Seat) -> u16 {
        self.state.turn(seat)
    }

    /// How each of the seat's past turns was settled, oldest first.
    pub fn answers(&self, seat: Seat) -> impl Iterator<Item = Answer> {
        let answers = self.log.iter().filter_map(Event::answer);
        answers.filter_map(move |(by, answer)| (by == seat).then_some(answer))
    }

    /// The game as `viewer` knows it.
    pub fn view(&self, viewer: Viewer) -> View<'_> {
        View::of(self, viewer)
    }

    pub fn rules(&self) -> &'static Rules {
        self.state.rules
    }

    pub fn is_alive(&self, seat: Seat) -> bool {
        self.state.alive.contains(seat)
    }

    /// Whether a dead seat has yet to speak its last words or to shoot.
    pub fn is_owed_a_turn(&self, seat: Seat) -> bool {
        let State { owed_words, owed_shot, waiting, .. } = self.state;
        owed_words.or(owed_shot).or(waiting).contains(seat)
    }

    pub fn winner(&self) -> Option<Winner> {
        self.state.winner
    }

    /// Every event so far, secret ones too. It is for a game that is played without a server.
    pub fn log(&self) -> &[Event] {
        &self.log
    }

    /// Every event, secret ones too, once the game has ended.
    pub fn record(&self) -> Option<&[Event]> {
        self.winner().map(|_| self.log.as_slice())
    }

    /// The name that the seat plays under.
    pub fn name(&self, seat: Seat) -> &str {
        self.names().get(seat.index()).map_or("", String::as_str)
    }

    pub fn names(&self) -> &[String] {
        match self.log.first() {
            Some(Event::Seated { names }) => names,
            _ => &[],
        }
    }
}

impl Extend<Event> for Game {
    fn extend<T: IntoIterator<Item = Event>>(&mut self, events: T) {
        events.into_iter().for_each(|event| self.evolve(event));
    }
}
