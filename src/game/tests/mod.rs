//! Tests of the rules, and the helpers that let a test read like a game.

mod choices;
mod properties;
mod town;
pub mod twins;

use super::*;
use rand::SeedableRng;
use rand::rngs::SmallRng;
use rand::seq::IteratorRandom;

pub const NAMES: [&str; 8] =
    ["Agnes", "Bruno", "Cora", "Dorian", "Edith", "Fabian", "Greta", "Hugo"];

pub fn rng(seed: u64) -> SmallRng {
    SmallRng::seed_from_u64(seed)
}

pub fn seats() -> [Seat; 8] {
    std::array::from_fn(|index| Seat::new(index).unwrap())
}

pub fn dealt(roles: &[Role]) -> Game {
    let mut game = Game::new(&TOWN);
    game.extend(decide::open(&TOWN, NAMES.map(String::from).to_vec(), roles, &mut rng(0)));
    game
}

/// Seats in the order: two wolves, the seer, the doctor, four villagers.
pub fn town() -> (Game, [Seat; 8]) {
    (dealt(TOWN.deal), seats())
}

pub fn random_deal(rng: &mut SmallRng) -> Game {
    let mut game = Game::new(&TOWN);
    game.extend(Game::deal(&TOWN, rng));
    game
}

/// Any option, a speech or a missed deadline, from any seat that is due.
pub fn random_command(game: &Game, rng: &mut SmallRng) -> Option<Command> {
    let seat = game.due().draw(rng)?;
    let ask = game.ask(seat).unwrap();
    let speech = (ask.question == Question::Speak).then(|| Move::Speak(Some("I wonder.".into())));
    let plays = ask.options().chain(speech).map(|play| Command::Play { seat, play, thought: None });
    plays.chain([Command::Miss { seat }]).choose(rng)
}

impl Game {
    pub fn log(&self) -> &[Event] {
        &self.log
    }

    pub fn run(&mut self, command: Command, rng: &mut SmallRng) {
        let events = self.decide(command, rng).unwrap();
        self.extend(events);
    }

    pub fn try_play(&mut self, seat: Seat, play: Move) -> Result<(), Refusal> {
        let command = Command::Play { seat, play, thought: None };
        let events = self.decide(command, &mut rng(self.log.len() as u64))?;
        self.extend(events);
        Ok(())
    }

    pub fn play(&mut self, seat: Seat, play: Move) {
        self.try_play(seat, play).unwrap();
    }

    /// Plays a night, in which everyone with a power uses it on the given target.
    pub fn night(&mut self, kill: Seat, peek: Seat, protect: Seat) {
        for seat in self.due().iter() {
            let Question::Use(power) = self.ask(seat).unwrap().question else {
                panic!("not night")
            };
            let target = match power {
                Power::Kill => kill,
                Power::Peek => peek,
                Power::Protect => protect,
            };
            self.play(seat, Move::Use(power, target));
        }
    }

    pub fn run_out_the_phase(&mut self) {
        let phase = self.state.now.phase;
        while self.state.now.phase == phase {
            self.run(Command::Miss { seat: self.due().iter().next().unwrap() }, &mut rng(1));
        }
    }

    /// Skips the talk. Everyone votes for `target` who may, and the rest abstain.
    pub fn day(&mut self, target: Option<Seat>) {
        self.run_out_the_phase();
        for seat in self.due().iter() {
            self.play(seat, Move::Vote(target.filter(|&target| target != seat)));
        }
    }

    pub fn dead(&self) -> Vec<Seat> {
        self.state.seats.except(self.state.alive).iter().collect()
    }

    pub fn transcript(&self, viewer: Viewer) -> String {
        self.view(viewer).lines.iter().map(|line| format!("{}\n", line.quoted())).collect()
    }
}

impl Ask {
    /// Every move on offer. A speech offers only silence; any text will do as well.
    pub fn options(self) -> impl Iterator<Item = Move> {
        let no_target = match self.question {
            Question::Speak => Some(Move::Speak(None)),
            Question::Vote => Some(Move::Vote(None)),
            Question::Use(_) => None,
        };
        self.targets.iter().filter_map(move |seat| self.question.aimed_at(seat)).chain(no_target)
    }
}
