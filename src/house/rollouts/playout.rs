//! A game that is played a move at a time, with no server, clock or database. `sim`, reviews and
//! training all play this one.

use crate::game::{
    Command, Event, Floor, Game, Move, Question, Refusal, Remark, Role, Rules, Seat, Seats, Setup,
    Speech, Viewer,
};
use crate::house::bot::{Bot, Decision};
use crate::house::reasoner::weights::Weights;
use crate::house::reasoner::{Record, speaking_order};
use crate::house::voice::PERSONAS;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum Policy {
    /// Picks blindly among the legal targets and potions, and says nothing
    Random,
    /// The built-in house bot
    Reasoner,
    /// Always claims to be the seer, names a wolf and votes for it
    Claimer,
}

/// Who plays a seat.
#[derive(Clone)]
pub enum Occupant {
    /// Whoever drives the playout, through [`Playout::play`].
    Caller,
    Random,
    Claimer {
        accused: Option<Seat>,
    },
    Bot(Bot),
}

/// What came of asking for the next move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress {
    Moved(Seat),
    /// This seat is the caller's, and must move.
    Awaits(Seat),
    Over,
}

/// A game and its players. A clone goes on separately, and the same way if nothing is changed.
#[derive(Clone)]
pub struct Playout {
    pub game: Game,
    /// The record that the bots share.
    pub record: Record,
    /// In seat order.
    pub occupants: Vec<Occupant>,
    /// The rules' draws start afresh from this each night, so two games with one seed keep to the
    /// same draws although they took different paths.
    seed: u64,
    chance: SmallRng,
    blind_picks: SmallRng,
}

impl Policy {
    pub fn occupant(self) -> Occupant {
        match self {
            Self::Random => Occupant::Random,
            Self::Reasoner => Occupant::Bot(Bot::new(None, 0)),
            Self::Claimer => Occupant::Claimer { accused: None },
        }
    }
}

impl Playout {
    /// Deals a game, and seats whom `occupant` gives for each seat and its role. The same seed gives
    /// the same game.
    pub fn deal(
        rules: &'static Rules,
        seats: usize,
        seed: u64,
        occupant: impl FnMut(Seat, Role) -> Occupant,
    ) -> Self {
        let rng = &mut SmallRng::seed_from_u64(seed);
        let mut game = Game::new(rules);
        game.extend(Game::deal(rules, Setup { seats, gathers: false, ..rules.usual_setup() }, rng));
        Self::resume(game, rng.random(), occupant)
    }

    /// Goes on with a game that has been dealt.
    pub fn resume(game: Game, seed: u64, mut occupant: impl FnMut(Seat, Role) -> Occupant) -> Self {
        let seats = Seats::first(game.names().len());
        let mut playout = Self {
            record: Record::new(game.rules(), seats.len(), Weights::shipped()),
            occupants: seats.iter().map(|seat| occupant(seat, game.sight(seat).role())).collect(),
            game,
            seed,
            chance: SmallRng::seed_from_u64(seed),
            blind_picks: SmallRng::seed_from_u64(seed),
        };
        playout.reseed(seed);
        playout
    }

    /// Gives the rules and every player new luck from here on.
    pub fn reseed(&mut self, seed: u64) {
        let rng = &mut SmallRng::seed_from_u64(seed);
        (self.seed, self.chance) = (rng.random(), SmallRng::from_rng(rng));
        self.blind_picks = SmallRng::from_rng(rng);
        for (occupant, seed) in self.occupants.iter_mut().zip(rng.random_iter()) {
            if let Occupant::Bot(bot) = occupant {
                bot.reasoner.seed = seed;
            }
        }
    }

    /// Has each bot put its moves into words, in a persona of its own. That changes no move.
    pub fn with_voices(mut self) -> Self {
        let personas = PERSONAS.sample(&mut SmallRng::seed_from_u64(self.seed), PERSONAS.len());
        for (occupant, persona) in self.occupants.iter_mut().zip(personas) {
            if let Occupant::Bot(bot) = occupant {
                bot.voice = Bot::new(Some(persona), bot.reasoner.seed).voice;
            }
        }
        self
    }

    /// Has every bot read the game so far, so that no clone has to.
    pub fn catch_up(&mut self) {
        for (seat, occupant) in self.record.seats.iter().zip(&mut self.occupants) {
            if let Occupant::Bot(bot) = occupant {
                bot.catch_up(&mut self.record, self.game.sight(seat));
            }
        }
    }

    /// Plays until the game ends, or until it awaits the caller, whose seat it then returns.
    pub fn run(&mut self) -> Option<Seat> {
        loop {
            match self.step() {
                Progress::Moved(_) => {}
                Progress::Awaits(seat) => return Some(seat),
                Progress::Over => return None,
            }
        }
    }

    /// Plays the next move, unless it is the caller's.
    ///
    /// On an open floor the bots chat for as long as one has something to say, as at a live table.
    /// Then the others take turns, those who have said least first, and only then do bots end their
    /// talk. All talk comes before the first ballot.
    pub fn step(&mut self) -> Progress {
        let Some(due) = self.game.due().iter().next() else { return Progress::Over };
        let (seat, command) = match self.next_chat() {
            _ if self.game.absent().contains(due) => (due, Command::Arrive { seat: due }),
            Some((seat, chat)) => (seat, chat.by(seat)),
            None => {
                let seat = self.next_to_talk().unwrap_or(due);
                if matches!(self.occupants[seat.index()], Occupant::Caller) {
                    return Progress::Awaits(seat);
                }
                (seat, self.decide(seat).map_or(Command::Miss { seat }, |it| it.by(seat)))
            }
        };
        self.play(command).expect("every occupant plays only what is on offer");
        Progress::Moved(seat)
    }

    /// Applies a command. One that is refused changes nothing.
    pub fn play(&mut self, command: Command) -> Result<(), Refusal> {
        for event in self.game.decide(command, &mut self.chance)? {
            if let Event::NightFell { day } = event {
                self.chance = SmallRng::seed_from_u64(self.seed ^ u64::from(day));
            }
            self.game.evolve(event);
        }
        Ok(())
    }

    /// What the seat's occupant would play now. It is `None` if nothing is due, or for the caller.
    pub fn decide(&mut self, seat: Seat) -> Option<Decision> {
        let (game, rng) = (&self.game, &mut self.blind_picks);
        let ask = game.ask(seat)?;
        let has_chatted = game.chats_left(seat).is_some_and(|left| left < game.rules().speeches);
        let play = match (&mut self.occupants[seat.index()], ask.question) {
            (Occupant::Caller, _) => return None,
            (Occupant::Bot(bot), _) => return bot.decide(&mut self.record, game.sight(seat)),
            (Occupant::Claimer { accused }, Question::Speak)
                if ask.floor != Floor::Pack && !has_chatted =>
            {
                let view = game.view(Viewer::Seat(seat));
                let outsiders = view.alive().without(seat).except(view.me.as_ref()?.pack);
                *accused =
                    accused.filter(|&it| outsiders.contains(it)).or_else(|| outsiders.draw(rng));
                Move::Speak(accused.map(|target| false_report(target, game.name(target))))
            }
            (&mut Occupant::Claimer { accused: Some(accused) }, Question::Vote)
                if ask.targets.contains(accused) =>
            {
                Move::Vote(Some(accused))
            }
            _ => ask.blind_move(rng)?,
        };
        Some(play.into())
    }

    /// The next chat on an open floor, if a bot that has not voted has one.
    fn next_chat(&mut self) -> Option<(Seat, Decision)> {
        let Self { game, record, occupants, .. } = self;
        let have_voted =
            if game.is_voting() { game.listeners().except(game.due()) } else { Seats::NONE };
        let bots = game.listeners().except(have_voted);
        let bots = bots.filter(|seat| matches!(occupants[seat.index()], Occupant::Bot(_)));
        let first = bots.iter().next()?;
        if let Occupant::Bot(bot) = &mut occupants[first.index()] {
            bot.catch_up(record, game.sight(first));
        }
        let order = speaking_order(record.now.day, bots, |seat| record.of(seat).today.turns.into());
        order.into_iter().find_map(|seat| match &mut occupants[seat.index()] {
            Occupant::Bot(bot) => Some((seat, bot.chat(record, game.sight(seat))?)),
            _ => None,
        })
    }

    fn next_to_talk(&self) -> Option<Seat> {
        let is_talking =
            |&seat: &Seat| self.game.ask(seat).is_some_and(|ask| ask.floor == Floor::Open);
        self.game.listeners().iter().filter(is_talking).min_by_key(|&seat| {
            let is_bot = matches!(self.occupants[seat.index()], Occupant::Bot(_));
            (is_bot, std::cmp::Reverse(self.game.chats_left(seat)))
        })
    }
}

fn false_report(target: Seat, name: &str) -> Speech {
    Speech::meaning(
        format!("I am the seer. I checked {name}, and {name} is a werewolf. Vote for {name}."),
        &[
            Remark::Claims(Role::Seer),
            Remark::Reports { target, is_wolf: true },
            Remark::Votes(target),
        ],
    )
}
