//! Where a game stands, as a fold over its events. It decides nothing, so an old log always
//! folds to the same place.

use super::rules::Talk;
use super::{Ballots, Cause, Event, MAX_SEATS, Power, Role, Rules, Seat, Seats, Winner};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Phase {
    Night,
    Discussion,
    Vote,
    Ended,
}

impl Phase {
    pub fn word(self) -> &'static str {
        self.into()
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

impl Default for Moment {
    fn default() -> Self {
        Self::OPENING
    }
}

impl Moment {
    pub const OPENING: Self = Self { day: 1, phase: Phase::Night, round: 0 };

    pub fn after(self, event: &Event) -> Self {
        match *event {
            Event::NightFell { day } => Self { day, ..Self::OPENING },
            Event::DayBroke => Self { phase: Phase::Discussion, ..self },
            Event::RoundOpened { round, .. } => Self { round, phase: Phase::Discussion, ..self },
            Event::TalkOpened => Self { round: 1, ..self },
            Event::BallotShown { .. } if self.phase == Phase::Night => self,
            Event::VoteOpened
            | Event::BallotShown { .. }
            | Event::Tied { .. }
            | Event::VoteFailed { .. }
            | Event::Died { cause: Cause::Vote, .. } => Self { phase: Phase::Vote, ..self },
            Event::Ended { .. } => Self { phase: Phase::Ended, ..self },
            _ => self,
        }
    }
}

/// What the game is waiting for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Step {
    Gathering,
    PackTalk,
    #[default]
    NightActions,
    LastWords,
    Shot,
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
    pub choices: Ballots,
    pub pack_target: Option<Seat>,
    /// The seats that the doctor or the antidote protects.
    pub shielded: Seats,
    pub poisoned: Seats,
    pub victims: Seats,
}

/// The state of a game. It is small and `Copy`, so that deciding can look ahead on a copy.
#[derive(Clone, Copy, Debug, Default)]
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
    pub last_night: Ballots,
    /// Whom each seer has checked.
    pub checked: [Seats; MAX_SEATS],
    /// The witches who have used each potion.
    pub used_antidote: Seats,
    pub used_poison: Seats,
    pub is_self_save_banned: bool,
    /// The seats that take turns in this step, and their order.
    pub queued: Seats,
    pub order: [Option<Seat>; MAX_SEATS],
    /// Who has made the speech that comes before a spoken ballot.
    pub has_spoken: Seats,
    /// On an open floor: who has not ended their talk, and how often each has chatted.
    pub talking: Seats,
    pub chats: [u8; MAX_SEATS],
    /// The ballots of the latest vote, until talk begins again or the next day breaks.
    pub ballots: Ballots,
    /// The seats that today's vote left tied.
    pub tied: Seats,
    /// Who has been voted out since the last dawn.
    pub exiled: Option<Seat>,
    /// The dead who have yet to speak their last words, and those who have yet to shoot.
    pub owed_words: Seats,
    pub owed_shot: Seats,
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
        Self { rules, ..Self::default() }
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
            Event::SelfSaveBanned => self.is_self_save_banned = true,
            Event::Gathering => self.begin(Step::Gathering, self.seats),
            Event::Arrived { seat } => self.waiting = self.waiting.without(seat),
            Event::NightFell { .. } => {
                self.last_night = std::mem::take(&mut self.tonight).choices;
                (self.late, self.tied) = (Seats::NONE, Seats::NONE);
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
            Event::TurnsDrawn { ref order, .. } => self.queue(order),
            Event::Chose { seat, power, target, missed } => {
                self.tonight.choices.cast(seat, Some(target));
                self.settle_turn(seat, missed);
                self.apply_power(seat, power, target);
            }
            Event::Passed { seat, missed } => {
                self.tonight.choices.cast(seat, None);
                self.settle_turn(seat, missed);
            }
            Event::PackChose { target } => self.tonight.pack_target = Some(target),
            Event::Died { seat, cause, .. } => self.remove_dead(seat, cause),
            Event::Struck { seat, .. } => self.strikes[seat.index()] += 1,
            Event::DayBroke => (self.ballots, self.exiled) = (Ballots::default(), None),
            Event::Armed { hunter } => {
                self.owed_shot = self.owed_shot.without(hunter);
                self.begin(Step::Shot, Seats::only(hunter));
            }
            Event::LastWordsOpened { ref order } => {
                self.owed_words = Seats::NONE;
                self.begin_speeches(Step::LastWords, order);
            }
            Event::RoundOpened { ref order, .. } => {
                self.ballots = Ballots::default();
                self.begin_speeches(Step::Round, order);
            }
            Event::TalkOpened => {
                self.late = Seats::NONE;
                self.begin(Step::OpenTalk, self.alive);
                (self.talking, self.chats) = (self.alive, [0; MAX_SEATS]);
            }
            Event::Spoke { seat, .. } | Event::Whispered { seat, .. }
                if self.step == Step::OpenTalk =>
            {
                self.chats[seat.index()] += 1;
            }
            Event::Spoke { seat, .. } | Event::PackSpoke { seat, .. } => self.end_speech(seat),
            Event::TalkEnded { seat, .. } => {
                self.talking = self.talking.without(seat);
                if !self.is_voting() {
                    self.waiting = self.talking;
                }
            }
            Event::VoteOpened => {
                self.late = Seats::NONE;
                self.begin(Step::Vote, self.alive.except(self.tied));
            }
            Event::Voted { seat, target, missed } => {
                self.ballots.cast(seat, target);
                self.settle_turn(seat, missed);
            }
            Event::Tied { tied } => self.tied = tied,
            Event::Ended { winner, .. } => {
                self.winner = Some(winner);
                self.begin(Step::Over, Seats::NONE);
            }
            Event::NeverCame { .. }
            | Event::VictimShown { .. }
            | Event::Saw { .. }
            | Event::PackBallotShown { .. }
            | Event::Saved { .. }
            | Event::Shot { .. }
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
        (self.queued, self.has_spoken) = (Seats::NONE, Seats::NONE);
        self.timer_serial += 1;
    }

    fn begin_speeches(&mut self, step: Step, order: &[Seat]) {
        self.begin(step, order.iter().copied().collect());
        self.queue(order);
    }

    fn queue(&mut self, order: &[Seat]) {
        self.queued = order.iter().copied().collect();
        self.order = std::array::from_fn(|place| order.get(place).copied());
    }

    fn end_speech(&mut self, seat: Seat) {
        if matches!(self.step, Step::NightActions | Step::Vote) {
            // The seat's ballot follows, with a deadline of its own.
            self.has_spoken = self.has_spoken.with(seat);
            self.timer_serial += 1;
        } else {
            self.waiting = self.waiting.without(seat);
        }
    }

    fn settle_turn(&mut self, seat: Seat, missed: bool) {
        self.waiting = self.waiting.without(seat);
        if missed {
            self.late = self.late.with(seat);
        }
    }

    fn apply_power(&mut self, seat: Seat, power: Power, target: Seat) {
        match power {
            Power::Peek => self.checked[seat.index()] = self.checked[seat.index()].with(target),
            Power::Protect => self.tonight.shielded = self.tonight.shielded.with(target),
            Power::Save => {
                self.tonight.shielded = self.tonight.shielded.with(target);
                self.used_antidote = self.used_antidote.with(seat);
            }
            Power::Poison => {
                self.tonight.poisoned = self.tonight.poisoned.with(target);
                self.used_poison = self.used_poison.with(seat);
            }
            Power::Kill | Power::Shoot => {}
        }
    }

    fn remove_dead(&mut self, seat: Seat, cause: Cause) {
        self.note_what_is_owed(seat, cause);
        match cause {
            Cause::Vote => self.exiled = Some(seat),
            Cause::Resigned if self.is_voting() => {
                self.ballots = self.ballots.by(self.alive.without(seat));
            }
            _ => {}
        }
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

    fn note_what_is_owed(&mut self, dead: Seat, cause: Cause) {
        let (may_speak, may_shoot) = match cause {
            Cause::Night => {
                (self.now.day == self.rules.first_kill, !self.tonight.poisoned.contains(dead))
            }
            Cause::Vote | Cause::Shot => (self.now.phase == Phase::Vote, true),
            Cause::Resigned | Cause::Strikes => (false, false),
        };
        if may_speak && self.rules.last_words {
            self.owed_words = self.owed_words.with(dead);
        }
        if may_shoot && self.role(dead).power() == Some(Power::Shoot) {
            self.owed_shot = self.owed_shot.with(dead);
        }
    }

    pub fn role(&self, seat: Seat) -> Role {
        self.roles[seat.index()]
    }

    pub fn turn(&self, seat: Seat) -> u16 {
        self.turns_taken[seat.index()] + 1
    }

    /// Ballots are being taken.
    pub fn is_voting(&self) -> bool {
        let in_talk =
            self.rules.talk == Talk::OpenUntilVoted && self.now.day >= self.rules.first_vote;
        self.step == Step::Vote || (self.step == Step::OpenTalk && in_talk)
    }

    /// The living seats that have this role.
    pub fn living(&self, role: Role) -> Seats {
        self.alive.filter(|seat| self.role(seat) == role)
    }

    pub fn living_pack(&self) -> Seats {
        self.alive.among(self.wolves)
    }

    /// The seat's choice tonight, unless it is void because its target has left the game.
    pub fn valid_target(&self, seat: Seat) -> Option<Seat> {
        self.tonight.choices.target_of(seat).filter(|&target| self.alive.contains(target))
    }

    /// The order of the last step that had one, without those who have died since.
    pub fn same_order(&self) -> Vec<Seat> {
        self.order.into_iter().flatten().filter(|&seat| self.alive.contains(seat)).collect()
    }
}
