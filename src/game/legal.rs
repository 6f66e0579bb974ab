//! What a seat is asked, and which moves it may make.

use super::rules::{SelfSave, Voting};
use super::state::{State, Step};
use super::{Ask, Floor, Game, Move, Power, Question, Refusal, Seat, Seats, Timer, TimerKind};

impl State {
    pub fn due(&self) -> Seats {
        let in_line = self.waiting.among(self.queued);
        if !in_line.is_empty() {
            let next = self.order.into_iter().flatten().find(|&seat| in_line.contains(seat));
            return self.waiting.except(in_line).or(Seats::from_iter(next));
        }
        let in_turn = self.rules.in_turn && matches!(self.step, Step::NightActions | Step::Vote);
        if in_turn { self.waiting.iter().take(1).collect() } else { self.waiting }
    }

    pub fn floor(&self) -> Option<Floor> {
        match self.step {
            Step::PackTalk => Some(Floor::Pack),
            Step::LastWords => Some(Floor::LastWords),
            Step::Round => Some(Floor::Turn),
            Step::OpenTalk => Some(Floor::Open),
            Step::Gathering | Step::NightActions | Step::Shot | Step::Vote | Step::Over => None,
        }
    }

    pub fn ask(&self, seat: Seat) -> Option<Ask> {
        let question = match self.step {
            _ if !self.due().contains(seat) => return None,
            Step::Gathering | Step::Over => return None,
            Step::NightActions if self.speaks_first(seat, self.rules.pack_ballots) => {
                Question::Speak
            }
            Step::Vote if self.speaks_first(seat, self.rules.ballots) => Question::Speak,
            Step::NightActions | Step::Shot => self.role(seat).question()?,
            Step::PackTalk | Step::LastWords | Step::Round => Question::Speak,
            Step::OpenTalk if self.talking.contains(seat) => Question::Speak,
            Step::OpenTalk | Step::Vote => Question::Vote,
        };
        Some(self.ask_for(seat, question))
    }

    /// Whether those who are due must vote, with no speech to make first.
    pub fn awaits_ballot(&self) -> bool {
        self.is_voting() && !self.due().iter().any(|it| self.speaks_first(it, self.rules.ballots))
    }

    /// Whether the seat has yet to make the speech that goes with its ballot.
    fn speaks_first(&self, seat: Seat, voting: Voting) -> bool {
        voting == Voting::Spoken && self.queued.except(self.has_spoken).contains(seat)
    }

    fn ask_for(&self, seat: Seat, question: Question) -> Ask {
        let (rules, bare) = (self.rules, Ask::bare(self.turn(seat), question));
        let may_pass = match question {
            Question::Speak => {
                let unless =
                    if self.step == Step::NightActions { Floor::Pack } else { Floor::Turn };
                return Ask { floor: self.floor().unwrap_or(unless), ..bare };
            }
            Question::Vote => rules.may_abstain,
            Question::Potion | Question::Use(Power::Shoot) => true,
            Question::Use(_) => rules.may_pass.contains(&self.role(seat)),
        };
        let targets = self.targets(seat, question);
        let victim = self
            .tonight
            .pack_target
            .filter(|&it| question == Question::Potion && self.may_save(seat, it));
        Ask { targets, victim, may_pass: may_pass || targets.is_empty(), ..bare }
    }

    fn targets(&self, seat: Seat, question: Question) -> Seats {
        let (rules, others) = (self.rules, self.alive.without(seat));
        match question {
            Question::Vote if !self.tied.is_empty() => others.among(self.tied),
            Question::Use(Power::Kill) if rules.pack_may_kill_own => self.alive,
            Question::Use(Power::Kill) => self.alive.except(self.wolves),
            Question::Use(Power::Peek) if !rules.seer_may_repeat => {
                others.except(self.checked[seat.index()])
            }
            Question::Use(Power::Protect) => {
                let last = self.last_night.target_of(seat).filter(|_| !rules.doctor_may_repeat);
                if rules.doctor_may_self { self.alive } else { others }
                    .except(Seats::from_iter(last))
            }
            Question::Potion if self.used_poison.contains(seat) => Seats::NONE,
            _ => others,
        }
    }

    fn may_save(&self, witch: Seat, victim: Seat) -> bool {
        let may_self = match self.rules.witch_may_self {
            SelfSave::Always => true,
            SelfSave::FirstNight => self.now.day == self.rules.first_kill,
            SelfSave::Never => false,
        };
        let may_self = may_self && !self.is_self_save_banned;
        !self.used_antidote.contains(witch) && (victim != witch || may_self)
    }

    /// How many more times the seat may chat today. It is `None` unless the floor is open to the
    /// seat.
    pub fn chats_left(&self, seat: Seat) -> Option<u8> {
        let may_chat = self.step == Step::OpenTalk && self.alive.contains(seat);
        may_chat.then(|| self.rules.speeches.saturating_sub(self.chats[seat.index()]))
    }
}

impl Game {
    pub fn timer(&self) -> Timer {
        let kind = match self.state.step {
            Step::Gathering => TimerKind::Arrival,
            _ if self.state.floor().is_some() => TimerKind::Talk,
            _ => TimerKind::Action,
        };
        Timer { serial: self.state.timer_serial, kind }
    }

    /// The seat's open question, or why it has none.
    pub fn open_ask(&self, seat: Seat) -> Result<Ask, Refusal> {
        self.ask(seat).ok_or_else(|| self.check_playing(seat).err().unwrap_or(Refusal::NotYourTurn))
    }

    /// What the seat may choose if it answers `question` now. On an open floor it may chat, and
    /// under some rules vote, whatever it is being asked.
    pub fn ask_about(&self, seat: Seat, question: Question) -> Result<Ask, Refusal> {
        let state = &self.state;
        let is_allowed = match question {
            Question::Speak => state.chats_left(seat).is_some(),
            Question::Vote => {
                state.step == Step::OpenTalk && state.is_voting() && state.due().contains(seat)
            }
            Question::Use(_) | Question::Potion => false,
        };
        if is_allowed {
            return Ok(state.ask_for(seat, question));
        }
        let ask = self.open_ask(seat)?;
        if ask.question == question { Ok(ask) } else { Err(Refusal::WrongAction(ask.question)) }
    }

    /// The question that `played` answered, for reading a choice that is sent again.
    pub fn ask_answered_by(&self, seat: Seat, played: &Move) -> Ask {
        let by_role = self.state.role(seat).question();
        let question = played.question().or(by_role).unwrap_or(Question::Speak);
        let victim = played.target().filter(|_| question == Question::Potion);
        Ask { victim, may_pass: true, ..Ask::bare(0, question) }
    }

    fn check_playing(&self, seat: Seat) -> Result<(), Refusal> {
        match self.state.step {
            Step::Over => Err(Refusal::GameEnded),
            Step::Gathering => Err(Refusal::NotStarted),
            _ if !self.is_alive(seat) => Err(Refusal::Dead),
            _ => Ok(()),
        }
    }

    pub(super) fn check(&self, seat: Seat, play: &Move) -> Result<(), Refusal> {
        match play {
            Move::Resign if self.rules().may_resign => return self.check_playing(seat),
            Move::Resign => return Err(Refusal::NotInRules("resigning")),
            Move::Whisper(..) if !self.rules().whispers => {
                return Err(Refusal::NotInRules("whispering"));
            }
            _ => {}
        }
        let ask =
            play.question().map_or_else(|| self.open_ask(seat), |it| self.ask_about(seat, it))?;
        match *play {
            Move::Speak(Some(ref text)) => self.check_chat(seat, text),
            Move::Whisper(to, ref text) if self.state.seats.without(seat).contains(to) => {
                self.check_chat(seat, text)
            }
            _ if ask.options().any(|option| option == *play) => Ok(()),
            _ => Err(self.why_not(seat, ask, play)),
        }
    }

    fn check_chat(&self, seat: Seat, text: &str) -> Result<(), Refusal> {
        match self.rules().word_limit() {
            Some(limit) if text.split_whitespace().count() > limit => {
                Err(Refusal::TooManyWords(limit))
            }
            _ if self.state.chats_left(seat) == Some(0) => Err(Refusal::ChatsSpent),
            _ => Ok(()),
        }
    }

    fn why_not(&self, seat: Seat, ask: Ask, play: &Move) -> Refusal {
        let Some(refused) = play.target() else {
            return match (play, ask.question) {
                (Move::Vote(_), Question::Vote) => Refusal::NotInRules("abstaining"),
                _ => Refusal::WrongAction(ask.question),
            };
        };
        let names = self.names();
        let options = match play {
            Move::Whisper(..) => self.state.seats.without(seat).names(names).join(", "),
            _ => ask.option_names(names).join(", "),
        };
        if refused == seat {
            Refusal::TargetSelf { options }
        } else if self.is_alive(refused) {
            Refusal::TargetNotAllowed { target: play.option_name(names).into_owned(), options }
        } else {
            Refusal::TargetDead { target: self.name(refused).to_owned(), options }
        }
    }
}
