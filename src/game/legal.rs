//! What a seat is asked, and which moves it may make.

use super::counting::vote_targets;
use super::rules::{Missed, PackRule};
use super::state::{State, Step};
use super::{Ask, Floor, Game, Move, Power, Question, Refusal, Seat, Seats, Timer, TimerKind};

impl State {
    pub fn due(&self) -> Seats {
        let in_turn = self.rules.in_turn && matches!(self.step, Step::NightActions | Step::Vote);
        if in_turn { self.waiting.iter().take(1).collect() } else { self.waiting }
    }

    pub fn timer(&self) -> Timer {
        let kind = match self.step {
            Step::Gathering => TimerKind::Arrival,
            _ if self.floor().is_some() => TimerKind::Talk,
            _ => TimerKind::Action,
        };
        Timer { serial: self.timer_serial, kind }
    }

    pub fn floor(&self) -> Option<Floor> {
        match self.step {
            Step::PackTalk => Some(Floor::Pack),
            Step::LastWords => Some(Floor::LastWords),
            Step::Round => Some(Floor::Turn),
            Step::OpenTalk => Some(Floor::Open),
            Step::Gathering | Step::NightActions | Step::Vote | Step::Over => None,
        }
    }

    pub fn ask(&self, seat: Seat) -> Option<Ask> {
        let question = match self.step {
            _ if !self.due().contains(seat) => return None,
            Step::Gathering | Step::Over => return None,
            Step::NightActions => self.roles[seat.index()].night_question()?,
            Step::PackTalk | Step::LastWords | Step::Round => Question::Speak,
            Step::OpenTalk if self.talking.contains(seat) => Question::Speak,
            Step::OpenTalk | Step::Vote => Question::Vote,
        };
        Some(self.ask_for(seat, question))
    }

    fn ask_for(&self, seat: Seat, question: Question) -> Ask {
        let (bare, others) = (Ask::bare(self.turn(seat), question), self.alive.without(seat));
        let action = |targets| Ask { targets, may_pass: self.rules.missed == Missed::Pass, ..bare };
        match question {
            Question::Speak => Ask { floor: self.floor().unwrap_or(Floor::Turn), ..bare },
            Question::Vote => Ask { targets: vote_targets(self.alive, seat), ..bare },
            // Wolves who can agree on it first may kill one of their own, as a bluff.
            Question::Use(Power::Kill) if self.rules.pack == PackRule::Opener => action(self.alive),
            Question::Use(Power::Kill) => action(self.alive.except(self.wolves)),
            Question::Use(Power::Protect) => action(self.alive),
            Question::Use(_) => action(others),
            Question::Potion => {
                let may_save = |&pack_target: &Seat| {
                    self.has_antidote && (self.self_save || pack_target != seat)
                };
                let targets = if self.has_poison { others } else { Seats::NONE };
                Ask {
                    targets,
                    victim: self.tonight.pack_target.filter(may_save),
                    may_pass: true,
                    ..bare
                }
            }
        }
    }

    /// How many more times the seat may chat today. It is `None` unless the floor is open to the
    /// seat.
    pub fn chats_left(&self, seat: Seat) -> Option<u8> {
        let open = self.rules.open_talk()?;
        let may_chat = self.step == Step::OpenTalk && self.alive.contains(seat);
        may_chat.then(|| open.chats.saturating_sub(self.chats[seat.index()]))
    }
}

impl Game {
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
            Question::Vote => state.is_voting() && state.due().contains(seat),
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
        let by_role = self.state.roles[seat.index()].night_question();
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
            Move::Whisper(..)
                if !self.rules().open_talk().is_some_and(|open| open.has_whispers) =>
            {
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
        let Some(refused) = play.target() else { return Refusal::WrongAction(ask.question) };
        let options = match play {
            Move::Whisper(..) => self.name_list(self.state.seats.without(seat)),
            _ => self.option_list(ask),
        };
        if refused == seat {
            Refusal::TargetSelf { options }
        } else if self.is_alive(refused) {
            Refusal::TargetNotAllowed { target: self.option_name(play).into_owned(), options }
        } else {
            Refusal::TargetDead { target: self.name(refused).to_owned(), options }
        }
    }
}
