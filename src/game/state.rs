//! Where a game stands, as a fold over its events. It decides nothing, so an old log always
//! folds to the same place.

use super::{Ask, Event, MAX_SEATS, Power, Question, Role, Rules, Seat, Seats, Winner};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Night,
    Discussion,
    Vote,
    Ended,
}

impl Phase {
    pub fn word(self) -> &'static str {
        match self {
            Self::Night => "night",
            Self::Discussion => "discussion",
            Self::Vote => "vote",
            Self::Ended => "ended",
        }
    }
}

/// The time of day, which everyone knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Moment {
    pub day: u8,
    pub phase: Phase,
    /// The round of talk, from 1. It is 0 at night.
    pub round: u8,
}

impl Moment {
    pub const OPENING: Self = Self { day: 1, phase: Phase::Night, round: 0 };

    pub fn after(self, event: &Event) -> Self {
        match *event {
            Event::NightFell { day } => Self { day, ..Self::OPENING },
            Event::DayBroke => Self { phase: Phase::Discussion, ..self },
            Event::RoundOpened { round, .. } => Self { round, ..self },
            Event::VoteOpened => Self { phase: Phase::Vote, ..self },
            Event::Ended { .. } => Self { phase: Phase::Ended, ..self },
            _ => self,
        }
    }
}

/// Small and `Copy`, so that deciding can look ahead on a scratch copy.
#[derive(Clone, Copy, Debug)]
pub struct State {
    pub rules: &'static Rules,
    pub now: Moment,
    pub seats: Seats,
    pub alive: Seats,
    pub wolves: Seats,
    pub roles: [Role; MAX_SEATS],
    pub waiting: Seats,
    /// How many of tonight's stages have opened.
    pub night_stage: usize,
    /// Today's speaking order, and how far this round has got through it.
    pub order: [Option<Seat>; MAX_SEATS],
    spoken: usize,
    /// Each seat's target tonight, or its ballot today.
    pub targets: [Option<Seat>; MAX_SEATS],
    turns_taken: [u16; MAX_SEATS],
    pub winner: Option<Winner>,
}

impl State {
    pub fn new(rules: &'static Rules) -> Self {
        Self {
            rules,
            now: Moment::OPENING,
            seats: Seats::NONE,
            alive: Seats::NONE,
            wolves: Seats::NONE,
            roles: [Role::Villager; MAX_SEATS],
            waiting: Seats::NONE,
            night_stage: 0,
            order: [None; MAX_SEATS],
            spoken: 0,
            targets: [None; MAX_SEATS],
            turns_taken: [0; MAX_SEATS],
            winner: None,
        }
    }

    pub fn evolve(&mut self, event: &Event) {
        self.now = self.now.after(event);
        match *event {
            Event::Seated { ref names } => {
                self.seats = Seats::first(names.len());
                self.alive = self.seats;
            }
            Event::Dealt { seat, role } => self.roles[seat.index()] = role,
            Event::PackMet { pack } => self.wolves = pack,
            Event::NightFell { .. } => {
                self.night_stage = 0;
                self.targets = [None; MAX_SEATS];
            }
            Event::Woke { seats } => {
                self.night_stage += 1;
                self.waiting = seats;
            }
            Event::Chose { seat, target, .. } => self.settle(seat, Some(target)),
            Event::Died { seat, .. } => self.alive = self.alive.without(seat),
            Event::RoundOpened { ref order, .. } => {
                self.order = std::array::from_fn(|place| order.get(place).copied());
                self.give_floor(0);
            }
            Event::Spoke { seat, .. } => {
                self.settle(seat, None);
                self.give_floor(self.spoken + 1);
            }
            Event::VoteOpened => {
                self.targets = [None; MAX_SEATS];
                self.waiting = self.alive;
            }
            Event::Voted { seat, target, .. } => self.settle(seat, target),
            Event::Ended { winner, .. } => {
                self.winner = Some(winner);
                self.waiting = Seats::NONE;
            }
            Event::PackChose { .. }
            | Event::Saw { .. }
            | Event::DayBroke
            | Event::NobodyDied
            | Event::BallotShown { .. }
            | Event::VoteFailed { .. }
            | Event::Thought { .. }
            | Event::RolesShown { .. } => {}
        }
    }

    fn settle(&mut self, seat: Seat, target: Option<Seat>) {
        self.waiting = self.waiting.without(seat);
        self.targets[seat.index()] = target;
        self.turns_taken[seat.index()] += 1;
    }

    fn give_floor(&mut self, place: usize) {
        self.spoken = place;
        self.waiting = self.order.get(place).copied().flatten().into_iter().collect();
    }

    pub fn turn(&self, seat: Seat) -> u16 {
        self.turns_taken[seat.index()] + 1
    }

    pub fn ask(&self, seat: Seat) -> Option<Ask> {
        if !self.waiting.contains(seat) {
            return None;
        }
        let question = match self.now.phase {
            Phase::Night => Question::Use(self.roles[seat.index()].power()?),
            Phase::Discussion => Question::Speak,
            Phase::Vote => Question::Vote,
            Phase::Ended => return None,
        };
        let targets = match question {
            Question::Speak => Seats::NONE,
            Question::Vote | Question::Use(Power::Peek) => self.alive.without(seat),
            Question::Use(Power::Kill) => self.alive.except(self.wolves),
            Question::Use(Power::Protect) => self.alive,
        };
        Some(Ask { turn: self.turn(seat), question, targets })
    }

    /// The living seats that have `power`.
    pub fn holders(&self, power: Power) -> Seats {
        self.alive.filter(|seat| self.roles[seat.index()].power() == Some(power))
    }
}
