//! What follows from a deal, a move or a missed deadline. The night and the day have their own
//! modules.

mod day;
mod night;

use super::chance::{Chance, Draw};
use super::names::VILLAGE_NAMES;
use super::rules::Missed;
use super::state::{State, Step};
use super::{
    Ask, Cause, Command, Ending, Event, Game, Move, Phase, Power, Question, Refusal, Role, Rules,
    Seat, Setup, Winner,
};
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};
use std::sync::Arc;

impl Game {
    /// The events that open a game: names, roles and the first night.
    pub fn deal(rules: &'static Rules, setup: Setup, rng: &mut impl Rng) -> Vec<Event> {
        let mut roles = rules.deal(setup.seats).to_vec();
        let numbered: Option<_> = (0..roles.len()).map(|index| rules.names.of(index)).collect();
        let names = numbered.unwrap_or_else(|| {
            VILLAGE_NAMES.sample(rng, roles.len()).map(ToString::to_string).collect()
        });
        roles.shuffle(rng);
        open(rules, setup, names, &roles, rng)
    }

    /// Like [`Game::deal`], with the names and roles given. It returns `None` unless the roles are
    /// those that the ruleset deals to that many seats.
    pub fn deal_as(
        rules: &'static Rules,
        names: Vec<String>,
        roles: &[Role],
        rng: &mut impl Rng,
    ) -> Option<Vec<Event>> {
        let setup = Setup { seats: names.len(), ..rules.usual_setup() };
        let counts =
            |roles: &[Role]| Role::ALL.map(|it| roles.iter().filter(|&&role| role == it).count());
        let is_deal =
            rules.has_size(setup.seats) && counts(roles) == counts(rules.deal(setup.seats));
        is_deal.then(|| open(rules, setup, names, roles, rng))
    }

    /// What the command would cause, random draws included. Changes nothing. A command that
    /// only repeats what is so already causes no events.
    pub fn decide(&self, command: Command, rng: &mut impl Chance) -> Result<Vec<Event>, Refusal> {
        let mut referee = Referee { state: self.state, events: Vec::new(), rng };
        match command {
            Command::Arrive { seat } if self.absent().contains(seat) => {
                referee.emit(Event::Arrived { seat });
            }
            Command::Arrive { .. } => {}
            Command::Play { seat, play, thought } => {
                referee.play(self, seat, play, thought, false)?
            }
            Command::StandIn { seat, play, why } => {
                referee.play(self, seat, play, Some(why), true)?
            }
            Command::Miss { seat } if self.absent().contains(seat) => {
                referee.emit(Event::NeverCame { seats: self.absent() });
                referee.end(Winner::Draw, Ending::Aborted);
            }
            Command::Miss { seat } => {
                let default = referee.default_move(self.open_ask(seat)?);
                referee.record(seat, default, true);
            }
            Command::Abort if self.winner().is_some() => return Err(Refusal::GameEnded),
            Command::Abort => referee.end(Winner::Draw, Ending::Aborted),
        }
        referee.move_on();
        Ok(referee.events)
    }
}

/// The opening events for a given deal.
pub fn open(
    rules: &'static Rules,
    setup: Setup,
    names: Vec<String>,
    roles: &[Role],
    rng: &mut impl Chance,
) -> Vec<Event> {
    let mut referee = Referee { state: State::new(rules), events: Vec::new(), rng };
    referee.emit(Event::Seated { names });
    for (seat, &role) in referee.state.seats.iter().zip(roles) {
        referee.emit(Event::Dealt { seat, role });
    }
    let pack = referee.state.seats.filter(|seat| referee.state.role(seat).is_in_pack());
    referee.emit(Event::PackMet { pack });
    if !setup.self_save && roles.contains(&Role::Witch) {
        referee.emit(Event::SelfSaveBanned);
    }
    if setup.gathers {
        referee.emit(Event::Gathering);
    } else {
        referee.nightfall(1);
    }
    referee.events
}

/// Collects the events that one command causes. It applies each to a copy of the state as it goes,
/// since one move can end a phase, kill a player and end the game.
struct Referee<'a, R> {
    state: State,
    events: Vec<Event>,
    rng: &'a mut R,
}

impl<R: Chance> Referee<'_, R> {
    fn emit(&mut self, event: Event) {
        self.state.evolve(&event);
        self.events.push(event);
    }

    fn play(
        &mut self,
        game: &Game,
        seat: Seat,
        play: Move,
        thought: Option<Arc<str>>,
        stand_in: bool,
    ) -> Result<(), Refusal> {
        game.check(seat, &play)?;
        let has_ended_talk =
            self.state.step == Step::OpenTalk && !self.state.talking.contains(seat);
        if play == Move::Speak(None) && has_ended_talk {
            return Ok(());
        }
        if let Some(text) = thought {
            self.emit(Event::Thought { seat, text, stand_in });
        }
        self.record(seat, play, false);
        Ok(())
    }

    fn default_move(&mut self, ask: Ask) -> Move {
        let target = match (ask.question, self.state.rules.missed) {
            (Question::Speak, _) if self.state.step == Step::Vote => return Move::Speak(None),
            _ if self.state.is_voting() => return Move::Vote(None),
            (Question::Speak, _) => return Move::Speak(None),
            (Question::Potion | Question::Use(Power::Shoot), _) => None,
            (_, Missed::RandomTarget) => self.rng.seat(Draw::MissedTarget, ask.targets),
            (_, Missed::FirstTarget) => ask.targets.iter().next(),
            (_, Missed::Pass | Missed::Strikes(_)) => None,
        };
        target.and_then(|target| ask.question.aimed_at(target)).unwrap_or(Move::Pass)
    }

    fn record(&mut self, seat: Seat, play: Move, missed: bool) {
        let event = match (play, self.state.step) {
            (Move::Speak(text), Step::PackTalk | Step::NightActions) => {
                Event::PackSpoke { seat, text, missed }
            }
            (Move::Speak(None), Step::OpenTalk) => Event::TalkEnded { seat, missed },
            (Move::Speak(text), _) => Event::Spoke { seat, text, missed },
            (Move::Whisper(to, text), _) => Event::Whispered { seat, to, text },
            (Move::Vote(target), _) => Event::Voted { seat, target, missed },
            (Move::Use(power, target), _) => Event::Chose { seat, power, target, missed },
            (Move::Pass, _) => Event::Passed { seat, missed },
            (Move::Resign, _) => {
                self.kill(seat, Cause::Resigned);
                self.end_if_won();
                return;
            }
        };
        let (rules, is_wolf) = (self.state.rules, self.state.wolves.contains(seat));
        let is_open_to_pack =
            is_wolf && rules.pack_ballots.is_open() && !self.state.queued.is_empty();
        let shown = match event {
            Event::Voted { target, .. } if rules.ballots.is_open() => {
                Some(Event::BallotShown { seat, target })
            }
            Event::Chose { target, .. } if is_open_to_pack => {
                Some(Event::PackBallotShown { seat, target: Some(target) })
            }
            Event::Passed { .. } if is_open_to_pack => {
                Some(Event::PackBallotShown { seat, target: None })
            }
            Event::Chose { power: Power::Shoot, target, .. } => {
                self.emit(event);
                self.emit(Event::Shot { hunter: seat, target });
                return self.kill(target, Cause::Shot);
            }
            _ => None,
        };
        self.emit(event);
        shown.into_iter().for_each(|shown| self.emit(shown));
    }

    fn move_on(&mut self) {
        if !self.state.waiting.is_empty() {
            return;
        }
        match self.state.step {
            Step::Over => {}
            _ if self.state.is_voting() => self.count_ballots(),
            Step::Gathering => self.nightfall(1),
            Step::PackTalk | Step::NightActions => self.next_night_step(),
            Step::LastWords | Step::Shot => self.follow_deaths(),
            Step::Round | Step::OpenTalk | Step::Vote => self.next_round(),
        }
    }

    /// Goes on from a dawn or a vote: to the end, to what the dead are owed, or to the next phase.
    fn follow_deaths(&mut self) {
        if self.end_if_won() {
            return;
        }
        let State { owed_words, owed_shot, now, .. } = self.state;
        if now.phase == Phase::Vote && owed_shot.is_empty() && self.has_stalled() {
            self.end(self.state.rules.stalemate, Ending::Stalemate);
        } else if !owed_words.is_empty() {
            self.emit(Event::LastWordsOpened { order: owed_words.iter().collect() });
        } else if let Some(hunter) = owed_shot.iter().next() {
            self.emit(Event::Armed { hunter });
        } else if now.phase == Phase::Vote {
            self.nightfall(now.day + 1);
        } else {
            self.open_talk();
        }
    }

    fn kill(&mut self, seat: Seat, cause: Cause) {
        let role = self.state.rules.death_reveals_role.then_some(self.state.role(seat));
        self.emit(Event::Died { seat, cause, role });
    }

    fn give_strikes(&mut self, at_night: bool) {
        let Missed::Strikes(limit) = self.state.rules.missed else { return };
        for seat in self.state.late.iter() {
            self.emit(Event::Struck { seat, at_night });
        }
        for seat in self.state.alive.filter(|seat| self.state.strikes[seat.index()] >= limit).iter()
        {
            self.kill(seat, Cause::Strikes);
        }
    }

    fn end_if_won(&mut self) -> bool {
        let living = self.state.alive.iter().map(|seat| self.state.role(seat));
        if let Some((side, ending)) = self.state.rules.decided(living) {
            self.end(Winner::Side(side), ending);
        }
        self.state.winner.is_some()
    }

    fn end(&mut self, winner: Winner, ending: Ending) {
        if ending != Ending::Aborted {
            self.show_held_ballots();
        }
        self.emit(Event::Ended { winner, ending });
        self.emit(Event::RolesShown { roles: self.state.roles[..self.state.seats.len()].to_vec() });
    }
}
