//! Where a game stands, as a fold over its events. It decides nothing, so an old log always
//! folds to the same place.

use super::{Cause, Event, MAX_SEATS, Power, Role, Rules, Seat, Seats, Winner};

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

/// The day, phase and round, which everyone knows.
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
            Event::TalkOpened => Self { round: 1, ..self },
            Event::VoteOpened | Event::BallotShown { .. } => Self { phase: Phase::Vote, ..self },
            Event::Ended { .. } => Self { phase: Phase::Ended, ..self },
            _ => self,
        }
    }
}

/// What the game is waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Gathering,
    PackTalk,
    NightActions,
    LastWords,
    Round,
    OpenTalk,
    Vote,
    Over,
}

/// What has happened so far this night. It is reset at each nightfall.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tonight {
    /// How many of the night's steps have opened.
    pub steps_opened: usize,
    pub opener: Option<Seat>,
    pub pack_target: Option<Seat>,
    /// The seats that the doctor or the antidote protects.
    pub shielded: Seats,
    pub poisoned: Seats,
    pub victims: Seats,
}

/// The state of a game. It is small and `Copy`, so that deciding can look ahead on a copy.
#[derive(Clone, Copy, Debug)]
pub struct State {
    pub rules: &'static Rules,
    pub now: Moment,
    pub step: Step,
    pub timer_serial: u16,
    pub seats: Seats,
    pub alive: Seats,
    pub wolves: Seats,
    pub roles: [Role; MAX_SEATS],
    /// Who has yet to finish this step.
    pub waiting: Seats,
    pub tonight: Tonight,
    pub has_antidote: bool,
    pub has_poison: bool,
    pub self_save: bool,
    /// The order of the speakers, and how far the step has got through it.
    pub order: [Option<Seat>; MAX_SEATS],
    spoken: usize,
    /// On an open floor: who has not ended their talk, and how often each has chatted.
    pub talking: Seats,
    pub chats: [u8; MAX_SEATS],
    /// Each seat's target tonight, or its ballot today.
    pub targets: [Option<Seat>; MAX_SEATS],
    /// Who missed their action tonight, or their vote today.
    pub late: Seats,
    pub strikes: [u8; MAX_SEATS],
    /// The last day on which somebody left the game by daylight.
    pub last_day_with_exit: u8,
    turns_taken: [u16; MAX_SEATS],
    pub winner: Option<Winner>,
}

impl State {
    pub fn new(rules: &'static Rules) -> Self {
        Self {
            rules,
            now: Moment::OPENING,
            step: Step::NightActions,
            timer_serial: 0,
            seats: Seats::NONE,
            alive: Seats::NONE,
            wolves: Seats::NONE,
            roles: [Role::Villager; MAX_SEATS],
            waiting: Seats::NONE,
            tonight: Tonight::default(),
            has_antidote: true,
            has_poison: true,
            self_save: true,
            order: [None; MAX_SEATS],
            spoken: 0,
            talking: Seats::NONE,
            chats: [0; MAX_SEATS],
            targets: [None; MAX_SEATS],
            late: Seats::NONE,
            strikes: [0; MAX_SEATS],
            last_day_with_exit: 0,
            turns_taken: [0; MAX_SEATS],
            winner: None,
        }
    }

    pub fn evolve(&mut self, event: &Event) {
        self.now = self.now.after(event);
        if let Some((seat, _)) = event.answer() {
            self.turns_taken[seat.index()] += 1;
        }
        match *event {
            Event::Seated { ref names } => {
                self.seats = Seats::first(names.len());
                self.alive = self.seats;
            }
            Event::Dealt { seat, role } => self.roles[seat.index()] = role,
            Event::PackMet { pack } => self.wolves = pack,
            Event::SelfSaveBanned => self.self_save = false,
            Event::Gathering => self.begin(Step::Gathering, self.seats),
            Event::Arrived { seat } => self.waiting = self.waiting.without(seat),
            Event::NightFell { .. } => {
                self.tonight = Tonight::default();
                self.forget_choices();
            }
            Event::Conferred { ref order } => {
                self.tonight.steps_opened += 1;
                self.tonight.opener = order.first().copied();
                self.begin_speeches(Step::PackTalk, order);
            }
            Event::Woke { seats } => {
                self.tonight.steps_opened += 1;
                self.begin(Step::NightActions, seats);
            }
            Event::Chose { seat, power, target, missed } => {
                self.record_choice(seat, Some(target), missed);
                self.apply_power(power, target);
            }
            Event::Passed { seat, missed } => self.record_choice(seat, None, missed),
            Event::PackChose { target } => self.tonight.pack_target = Some(target),
            Event::Died { seat, cause, .. } => self.remove_dead(seat, cause),
            Event::Struck { seat, .. } => self.strikes[seat.index()] += 1,
            Event::LastWordsOpened { ref order } => self.begin_speeches(Step::LastWords, order),
            Event::RoundOpened { ref order, .. } => self.begin_speeches(Step::Round, order),
            Event::TalkOpened => {
                self.forget_choices();
                self.begin(Step::OpenTalk, self.alive);
                (self.talking, self.chats) = (self.alive, [0; MAX_SEATS]);
            }
            Event::Spoke { seat, .. } | Event::Whispered { seat, .. }
                if self.step == Step::OpenTalk =>
            {
                self.chats[seat.index()] += 1;
            }
            Event::Spoke { .. } | Event::PackSpoke { .. } => self.call_speaker(self.spoken + 1),
            Event::TalkEnded { seat, .. } => {
                self.talking = self.talking.without(seat);
                if !self.is_voting() {
                    self.waiting = self.talking;
                }
            }
            Event::VoteOpened => {
                self.forget_choices();
                self.begin(Step::Vote, self.alive);
            }
            Event::Voted { seat, target, missed } => self.record_choice(seat, target, missed),
            Event::Ended { winner, .. } => {
                self.winner = Some(winner);
                self.begin(Step::Over, Seats::NONE);
            }
            Event::NeverCame { .. }
            | Event::VictimShown { .. }
            | Event::Saw { .. }
            | Event::DayBroke
            | Event::NobodyDied
            | Event::Whispered { .. }
            | Event::BallotShown { .. }
            | Event::VoteFailed { .. }
            | Event::Thought { .. }
            | Event::RolesShown { .. } => {}
        }
    }

    fn begin(&mut self, step: Step, waiting: Seats) {
        (self.step, self.waiting, self.talking) = (step, waiting, Seats::NONE);
        self.timer_serial += 1;
    }

    fn begin_speeches(&mut self, step: Step, order: &[Seat]) {
        self.begin(step, Seats::NONE);
        self.order = std::array::from_fn(|place| order.get(place).copied());
        self.call_speaker(0);
    }

    fn call_speaker(&mut self, place: usize) {
        self.spoken = place;
        self.waiting = self.order.get(place).copied().flatten().into_iter().collect();
    }

    fn forget_choices(&mut self) {
        (self.targets, self.late) = ([None; MAX_SEATS], Seats::NONE);
    }

    fn record_choice(&mut self, seat: Seat, target: Option<Seat>, missed: bool) {
        self.waiting = self.waiting.without(seat);
        self.targets[seat.index()] = target;
        if missed {
            self.late = self.late.with(seat);
        }
    }

    fn apply_power(&mut self, power: Power, target: Seat) {
        match power {
            Power::Protect | Power::Save => {
                self.tonight.shielded = self.tonight.shielded.with(target)
            }
            Power::Poison => self.tonight.poisoned = self.tonight.poisoned.with(target),
            Power::Kill | Power::Peek => {}
        }
        self.has_antidote &= power != Power::Save;
        self.has_poison &= power != Power::Poison;
    }

    fn remove_dead(&mut self, seat: Seat, cause: Cause) {
        self.alive = self.alive.without(seat);
        self.waiting = self.waiting.without(seat);
        self.talking = self.talking.without(seat);
        if cause == Cause::Night {
            self.tonight.victims = self.tonight.victims.with(seat);
        } else if self.now.phase != Phase::Night {
            self.last_day_with_exit = self.now.day;
        }
        // A death changes the options, so whoever is choosing gets a new deadline. An open floor
        // keeps the one that it has.
        self.timer_serial += u16::from(self.step != Step::OpenTalk);
    }

    pub fn turn(&self, seat: Seat) -> u16 {
        self.turns_taken[seat.index()] + 1
    }

    /// Ballots are being taken.
    pub fn is_voting(&self) -> bool {
        let in_talk = self.rules.open_talk().is_some_and(|open| open.holds_the_vote);
        self.step == Step::Vote || (self.step == Step::OpenTalk && in_talk)
    }

    /// The living seats that have one of `roles`.
    pub fn living(&self, roles: &[Role]) -> Seats {
        self.alive.filter(|seat| roles.contains(&self.roles[seat.index()]))
    }

    /// The seat's choice, unless it is void because its target has left the game.
    pub fn valid_target(&self, seat: Seat) -> Option<Seat> {
        self.targets[seat.index()].filter(|&target| self.alive.contains(target))
    }
}
