//! Tests of the built-in bots, and the helpers that they share.

mod play;
mod reasons;
mod rollouts;
mod strength;
mod wording;

use super::*;
use crate::game::tests::{table, town};
use crate::game::{
    Command, Event, Game, Move, Power, Remark, Role, Rules, Seat, Seats, Side, TOWN, View, Viewer,
};
use rand::SeedableRng;
use rand::rngs::SmallRng;

/// Returns `usual`, or the number in `WOLFMOOT_HOUSE_GAMES` for a closer measurement.
fn sample_size(usual: u64) -> u64 {
    std::env::var("WOLFMOOT_HOUSE_GAMES").map_or(usual, |games| games.parse().unwrap())
}

fn rules(name: &str) -> &'static Rules {
    Rules::named(name).unwrap()
}

/// Wordless games between a policy for the village and one for the wolves.
fn games(rules: &'static Rules, policies: [Policy; 2], count: u64) -> impl Iterator<Item = Game> {
    (0..count).map(move |seed| play_game(rules, rules.usual_seats, policies, seed, false))
}

fn role(game: &Game, seat: Seat) -> Role {
    game.sight(seat).role()
}

fn record(game: &Game) -> Record {
    let sight = game.sight(Seat::new(0).unwrap());
    let mut record = Record::of_table(sight);
    Bot::new(None, 0).catch_up(&mut record, sight);
    record
}

/// What a bot with this seed would play in the seat.
fn decide(game: &Game, seat: Seat, seed: u64) -> Move {
    let mut bot = Bot::new(Some(&PERSONAS[4]), seed);
    bot.decide(&mut record(game), game.sight(seat)).unwrap().play
}

/// The share of bots that would pick `target` in the seat.
fn picks(game: &Game, seat: Seat, target: Seat) -> f64 {
    (0..40).filter(|&seed| decide(game, seat, seed).target() == Some(target)).count() as f64 / 40.0
}

fn suspicion(game: &Game, seat: Seat, suspect: Seat) -> f32 {
    let odds = Bot::new(None, 0).suspicions(&mut record(game), game.sight(seat));
    odds.into_iter().find(|it| it.0 == suspect).unwrap().1
}

fn remarks(play: &Move) -> Vec<Remark> {
    match play {
        Move::Speak(Some(speech)) | Move::Whisper(_, speech) => speech.remarks().collect(),
        _ => Vec::new(),
    }
}

fn say(game: &mut Game, seat: Seat, text: &str) {
    game.play(seat, Move::Speak(Some(text.into())));
}

/// Plays out the day's talk. Everyone but the given speakers says something that means nothing.
fn discuss(game: &mut Game, speeches: &[(Seat, &str)]) {
    while !game.is_voting() {
        let seat = game.due().iter().next().unwrap();
        say(game, seat, speeches.iter().find(|it| it.0 == seat).map_or("Good morning.", |it| it.1));
    }
}

/// Has everyone vote for `target` who may, and the rest abstain.
fn vote(game: &mut Game, target: Option<Seat>) {
    for seat in game.due().iter() {
        game.play(seat, Move::Vote(target.filter(|&it| it != seat)));
    }
}

fn guest() -> Seat {
    Seat::new(0).unwrap()
}

/// A guest's way to play: its move, given the move that the reasoner would make.
type Script = fn(&View<'_>, Move, &mut SmallRng) -> Move;

/// Plays a game of `town` with a guest in the first seat, and bots in the others.
fn play_as_guest(script: Script, seed: u64) -> Game {
    let mut playout = Playout::deal(&TOWN, 8, seed, |_, _| Policy::Reasoner.occupant());
    let Occupant::Bot(mut bot) = std::mem::replace(&mut playout.occupants[0], Occupant::Caller)
    else {
        unreachable!()
    };
    let rng = &mut SmallRng::seed_from_u64(!seed);
    while let Some(seat) = playout.run() {
        let own = bot.decide(&mut playout.record, playout.game.sight(seat)).unwrap().play;
        let play = script(&playout.game.view(Viewer::Seat(seat)), own, rng);
        playout.play(Command::Play { seat, play, thought: None }).unwrap();
    }
    playout.game
}

fn guest_wins(script: Script, seed: u64) -> f64 {
    play_as_guest(script, seed).view(Viewer::Spectator).has_won(guest()).into()
}

const AS_THE_REASONER: Script = |_, own, _| own;

/// Says nothing, and picks every target blindly.
const BLIND: Script =
    |view, _, rng| view.me.as_ref().unwrap().ask.unwrap().blind_move(rng).unwrap();

/// Claims to be the seer whatever its role, and names the first player outside its pack.
const FALSE_SEER: Script = |view, own, _| {
    let me = view.me.as_ref().unwrap();
    let target = view.alive().without(me.seat).except(me.pack).iter().next().unwrap();
    let name = view.name(target);
    match own {
        Move::Speak(_) => Move::Speak(Some(
            format!("I am the seer. I checked {name}: a wolf. Vote {name}.").into(),
        )),
        Move::Vote(_) => Move::Vote(Some(target)),
        _ => own,
    }
};

/// Never speaks, and otherwise moves as the reasoner does.
const MUTE: Script =
    |_, own, _| if matches!(own, Move::Speak(_)) { Move::Speak(None) } else { own };

const SIMPLE_SCRIPTS: [(&str, Script); 3] =
    [("blind", BLIND), ("false seer", FALSE_SEER), ("mute", MUTE)];

/// Returns the mean of the values, and their variance.
fn mean_and_variance(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    (mean, values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0))
}

/// The share of the values that are true.
fn share(values: impl Iterator<Item = bool>) -> f64 {
    mean_and_variance(&Vec::from_iter(values.map(f64::from))).0
}
