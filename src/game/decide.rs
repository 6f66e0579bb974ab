//! The rules proper: what follows from a deal, a move or a missed deadline.

use super::chance::Chance;
use super::names::VILLAGE_NAMES;
use super::state::State;
use super::{
    Ask, Cause, Command, Ending, Event, Game, MAX_SEATS, Move, Phase, Power, Question, Refusal,
    Rules, Seat, Seats, Side, Winner,
};
use rand::Rng;
use rand::seq::{IndexedRandom, SliceRandom};

pub fn deal(rules: &'static Rules, rng: &mut impl Rng) -> Vec<Event> {
    let names = VILLAGE_NAMES.sample(rng, rules.seats()).map(ToString::to_string).collect();
    let mut roles = rules.deal.to_vec();
    roles.shuffle(rng);
    open(rules, names, &roles, rng)
}

/// The opening events for a given deal.
pub fn open(
    rules: &'static Rules,
    names: Vec<String>,
    roles: &[super::Role],
    rng: &mut impl Chance,
) -> Vec<Event> {
    let mut referee = Referee { state: State::new(rules), events: Vec::new(), rng };
    referee.emit(Event::Seated { names });
    for (seat, &role) in referee.state.seats.iter().zip(roles) {
        referee.emit(Event::Dealt { seat, role });
    }
    referee.emit(Event::PackMet { pack: referee.state.holders(Power::Kill) });
    referee.nightfall(1);
    referee.events
}

pub fn decide(game: &Game, command: Command, rng: &mut impl Chance) -> Result<Vec<Event>, Refusal> {
    let mut referee = Referee { state: game.state, events: Vec::new(), rng };
    match command {
        Command::Play { seat, play, thought } => {
            check(game, seat, &play)?;
            if let Some(text) = thought {
                referee.emit(Event::Thought { seat, text });
            }
            referee.record(seat, play, false);
        }
        Command::Miss { seat } => {
            let default = referee.default_move(game.open_ask(seat)?);
            referee.record(seat, default.ok_or(Refusal::NotYourTurn)?, true);
        }
        Command::Abort if game.winner().is_some() => return Err(Refusal::GameEnded),
        Command::Abort => referee.end(Winner::Draw, Ending::Aborted),
    }
    referee.move_on();
    Ok(referee.events)
}

fn check(game: &Game, seat: Seat, play: &Move) -> Result<(), Refusal> {
    let ask = game.open_ask(seat)?;
    if play.question() != ask.question {
        return Err(Refusal::WrongAction(ask.question));
    }
    let Some(refused) = play.target().filter(|&target| !ask.targets.contains(target)) else {
        return Ok(());
    };
    let (target, options) = (game.name(refused).to_owned(), game.option_list(ask));
    Err(if refused == seat {
        Refusal::TargetSelf { options }
    } else if game.is_alive(refused) {
        Refusal::TargetNotAllowed { target, options }
    } else {
        Refusal::TargetDead { target, options }
    })
}

/// Writes events while following them on a scratch state, since one move can end a phase, a
/// life and the game.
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

    fn default_move(&mut self, ask: Ask) -> Option<Move> {
        match ask.question {
            Question::Speak => Some(Move::Speak(None)),
            Question::Vote => Some(Move::Vote(None)),
            Question::Use(power) => Some(Move::Use(power, self.rng.missed_target(ask.targets)?)),
        }
    }

    fn record(&mut self, seat: Seat, play: Move, missed: bool) {
        self.emit(match play {
            Move::Speak(text) => Event::Spoke { seat, text, missed },
            Move::Vote(target) => Event::Voted { seat, target, missed },
            Move::Use(power, target) => Event::Chose { seat, power, target, missed },
        });
    }

    fn move_on(&mut self) {
        if !self.state.waiting.is_empty() {
            return;
        }
        match self.state.now.phase {
            Phase::Night => self.next_night_stage(),
            Phase::Discussion => self.next_round(),
            Phase::Vote => self.count_ballots(),
            Phase::Ended => {}
        }
    }

    fn nightfall(&mut self, day: u8) {
        self.emit(Event::NightFell { day });
        self.next_night_stage();
    }

    fn next_night_stage(&mut self) {
        let Some(powers) = self.state.rules.night.get(self.state.night_stage) else {
            return self.dawn();
        };
        let seats = powers.iter().flat_map(|&power| self.state.holders(power).iter()).collect();
        self.emit(Event::Woke { seats });
        self.move_on();
    }

    fn dawn(&mut self) {
        let prey = self.settle_on_prey();
        self.grant_visions();
        self.emit(Event::DayBroke);
        match prey.filter(|&prey| !self.is_protected(prey)) {
            Some(victim) => self.kill(victim, Cause::Wolves),
            None => self.emit(Event::NobodyDied),
        }
        if !self.end_if_won() {
            let order = self.rng.speaking_order(self.state.alive);
            self.emit(Event::RoundOpened { round: 1, order });
        }
    }

    fn settle_on_prey(&mut self) -> Option<Seat> {
        let named = self.most_chosen(self.state.holders(Power::Kill));
        let target = self.rng.prey(named)?;
        self.emit(Event::PackChose { target });
        Some(target)
    }

    fn grant_visions(&mut self) {
        for seer in self.state.holders(Power::Peek).iter() {
            if let Some(target) = self.state.targets[seer.index()] {
                self.emit(Event::Saw { seer, target, is_wolf: self.state.wolves.contains(target) });
            }
        }
    }

    fn is_protected(&self, prey: Seat) -> bool {
        let mut doctors = self.state.holders(Power::Protect).iter();
        doctors.any(|doctor| self.state.targets[doctor.index()] == Some(prey))
    }

    fn next_round(&mut self) {
        let round = self.state.now.round + 1;
        self.emit(if round <= self.state.rules.talk_rounds {
            Event::RoundOpened { round, order: self.state.order.into_iter().flatten().collect() }
        } else {
            Event::VoteOpened
        });
    }

    fn count_ballots(&mut self) {
        for seat in self.state.alive.iter() {
            self.emit(Event::BallotShown { seat, target: self.state.targets[seat.index()] });
        }
        let leaders = self.most_chosen(self.state.alive);
        match leaders.iter().next() {
            Some(loser) if leaders.len() == 1 => self.kill(loser, Cause::Vote),
            _ => self.emit(Event::VoteFailed { tied: leaders }),
        }
        if self.end_if_won() {
            return;
        }
        if self.state.now.day >= self.state.rules.last_day {
            self.end(self.state.rules.stalemate, Ending::Stalemate);
        } else {
            self.nightfall(self.state.now.day + 1);
        }
    }

    /// The seats that share the highest count among the choosers' targets.
    fn most_chosen(&self, choosers: Seats) -> Seats {
        let mut counts = [0; MAX_SEATS];
        for target in choosers.iter().filter_map(|seat| self.state.targets[seat.index()]) {
            counts[target.index()] += 1;
        }
        let most = counts.into_iter().fold(1, u8::max);
        self.state.seats.filter(|seat| counts[seat.index()] == most)
    }

    fn kill(&mut self, seat: Seat, cause: Cause) {
        let role = self.state.rules.death_reveals_role.then_some(self.state.roles[seat.index()]);
        self.emit(Event::Died { seat, cause, role });
    }

    fn end_if_won(&mut self) -> bool {
        let wolves = self.state.alive.among(self.state.wolves).len();
        if wolves == 0 {
            self.end(Winner::Side(Side::Village), Ending::WolvesDead);
        } else if 2 * wolves >= self.state.alive.len() {
            self.end(Winner::Side(Side::Wolves), Ending::Parity);
        }
        self.state.winner.is_some()
    }

    fn end(&mut self, winner: Winner, ending: Ending) {
        self.emit(Event::Ended { winner, ending });
        self.emit(Event::RolesShown { roles: self.state.roles[..self.state.seats.len()].to_vec() });
    }
}
