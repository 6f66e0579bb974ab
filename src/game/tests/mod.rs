//! Tests of the rules, and the helpers that let a test read like a game.

mod commons;
pub mod files;
mod presets;
mod properties;
mod seven;
mod town;
pub mod twins;
mod witch;

use super::*;
use rand::rngs::SmallRng;
use rand::seq::IteratorRandom;
use rand::{RngExt, SeedableRng};

pub const NAMES: [&str; 8] =
    ["Agnes", "Bruno", "Cora", "Dorian", "Edith", "Fabian", "Greta", "Hugo"];

pub fn rng(seed: u64) -> SmallRng {
    SmallRng::seed_from_u64(seed)
}

pub fn seats() -> [Seat; 8] {
    std::array::from_fn(|index| Seat::new(index).unwrap())
}

fn names(rules: &Rules, seats: usize) -> Vec<String> {
    let name = |index: usize| {
        rules
            .names
            .of(index)
            .unwrap_or_else(|| format!("{}{}", NAMES[index % 8], ["", "ette"][index / 8]))
    };
    (0..seats).map(name).collect()
}

/// With everyone at the table.
pub fn dealt_under(rules: &'static Rules, roles: &[Role], rng: &mut SmallRng) -> Game {
    let (mut game, setup) = (Game::new(rules), Setup { gathers: false, ..rules.usual_setup() });
    game.extend(decide::open(rules, setup, names(rules, roles.len()), roles, rng));
    game
}

/// Seats in the order of the ruleset's deck.
pub fn table<const SEATS: usize>(rules: &'static Rules) -> (Game, [Seat; SEATS]) {
    (
        dealt_under(rules, rules.deal(SEATS), &mut rng(0)),
        std::array::from_fn(|index| Seat::new(index).unwrap()),
    )
}

/// Seats in the order: two wolves, the seer, the doctor, four villagers.
pub fn town() -> (Game, [Seat; 8]) {
    table(&TOWN)
}

pub fn random_deal(rules: &'static Rules, rng: &mut SmallRng) -> Game {
    let mut game = Game::new(rules);
    game.extend(Game::deal(rules, Setup { gathers: false, ..rules.usual_setup() }, rng));
    game
}

/// Of any built-in ruleset, size and setup.
pub fn any_deal(rng: &mut SmallRng) -> Game {
    any_deal_under(Rules::built_in().into_iter().choose(rng).unwrap(), rng)
}

pub fn any_deal_under(rules: &'static Rules, rng: &mut SmallRng) -> Game {
    let setup = Setup {
        seats: rules.sizes().choose(rng).unwrap(),
        gathers: rng.random(),
        self_save: rng.random(),
    };
    let mut game = Game::new(rules);
    game.extend(Game::deal(rules, setup, rng));
    game
}

/// Anything that any seat may do, a missed deadline included.
pub fn random_command(game: &Game, rng: &mut SmallRng) -> Option<Command> {
    let seat = game.due().draw(rng)?;
    if game.absent().contains(seat) {
        let is_late = rng.random_range(0..50) == 0;
        return Some(if is_late { Command::Miss { seat } } else { Command::Arrive { seat } });
    }
    let unasked = match rng.random_range(0..80) {
        0 => Move::Resign,
        1..20 => Move::Whisper(game.state.seats.draw(rng)?, "A secret.".into()),
        _ => return random_move(game, seat, rng),
    };
    let other = game.state.alive.draw(rng)?;
    match game.check(other, &unasked) {
        Ok(()) => Some(Command::Play { seat: other, play: unasked, thought: None }),
        Err(_) => random_move(game, seat, rng),
    }
}

/// Any option, a speech or a missed deadline.
fn random_move(game: &Game, seat: Seat, rng: &mut SmallRng) -> Option<Command> {
    let speech =
        Some(Move::Speak(Some("I wonder.".into()))).filter(|it| game.check(seat, it).is_ok());
    let plays = game.ask(seat)?.options().chain(speech);
    plays
        .map(|play| Command::Play { seat, play, thought: None })
        .chain([Command::Miss { seat }])
        .choose(rng)
}

/// When everyone picks uniformly among the legal targets and the witch's options, and nobody
/// abstains. `exact` may be off by `doubt`.
fn assert_random_play_gives(
    side: Side,
    rules: &'static Rules,
    seats: usize,
    exact: f64,
    doubt: f64,
) {
    const GAMES: u32 = 100_000;
    let rng = &mut rng(2);
    let mut wins = 0;
    for _ in 0..GAMES {
        let mut game = Game::new(rules);
        game.extend(Game::deal(rules, Setup { seats, gathers: false, self_save: true }, rng));
        while let Some(seat) = game.due().iter().next() {
            let ask = game.ask(seat).unwrap();
            let aimed = match ask.question {
                Question::Potion => ask.options().choose(rng),
                question => ask.targets.draw(rng).and_then(|target| question.aimed_at(target)),
            };
            game.run(
                Command::Play {
                    seat,
                    play: aimed.or(ask.options().last()).unwrap(),
                    thought: None,
                },
                rng,
            );
        }
        wins += u32::from(game.winner().unwrap().is(side));
    }
    let rate = f64::from(wins) / f64::from(GAMES);
    let standard_error = (exact * (1.0 - exact) / f64::from(GAMES)).sqrt();
    assert!(
        (rate - exact).abs() < 3.0 * standard_error + doubt,
        "{side:?} won {rate} of {}",
        rules.name
    );
}

impl Game {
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
                _ => protect,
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
        for seat in self.state.waiting.iter() {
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
