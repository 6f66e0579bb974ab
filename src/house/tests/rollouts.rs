//! Rollouts play as live bots do, and what is built on them measures play.

use super::*;
use crate::game::{Command, Floor, Question, Seats, View};
use crate::house::rollouts::Swing;
use crate::rating::Z95;
use rand::rngs::SmallRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

/// Lists a game's events without any words.
fn moves(game: &Game) -> Vec<Event> {
    let without_words = |event: &Event| match *event {
        Event::Thought { .. } => None,
        Event::Spoke { seat, missed, .. } => Some(Event::Spoke { seat, text: None, missed }),
        _ => Some(event.clone()),
    };
    game.log().iter().filter_map(without_words).collect()
}

fn assert_words_change_no_move(games: u64) {
    for rules in Rules::built_in() {
        for seed in 0..games {
            let (seats, reasoner) = (rules.usual_seats, Policy::Reasoner);
            let worded = play_game(rules, seats, reasoner, reasoner, seed);
            let wordless = play_wordless(rules, seats, reasoner, reasoner, seed);
            let transcript = || worded.transcript(Viewer::Spectator);
            assert!(moves(&worded) == moves(&wordless), "seed {seed}:\n{}", transcript());
        }
    }
}

#[test]
fn leaving_out_the_words_changes_no_move() {
    assert_words_change_no_move(5);
}

#[test]
#[ignore = "a wording that is misheard may come up once in a hundred games; .ci/run plays them"]
fn leaving_out_the_words_changes_no_move_in_many_games() {
    assert_words_change_no_move(sample_size(50));
}

/// A guest's way to play: its move, given the move that the reasoner would make.
pub type Script = fn(&View<'_>, Move, &mut SmallRng) -> Move;

/// Plays a game of `town` as a server would, with a guest in the first seat and bots that share
/// nothing but the record.
pub fn play_as_guest(script: Script, seed: u64) -> (PlayedGame, Game) {
    let rng = &mut SmallRng::seed_from_u64(seed);
    let mut game = Game::new(&TOWN);
    game.extend(Game::deal(&TOWN, TOWN.usual_setup(), rng));
    let personas = Vec::from_iter([&PERSONAS[0]].into_iter().chain(PERSONAS.sample(rng, 7)));
    let record = SharedRecord::default();
    let seat = |&persona| Reasoner::sharing(record.clone(), persona, rng.random());
    let mut bots = Vec::from_iter(personas.iter().map(seat));
    let guest_rng = &mut SmallRng::from_rng(rng);
    while let Some(seat) = game.due().iter().next() {
        let view = game.view(Viewer::Seat(seat));
        let own = bots[seat.index()].decide(&view).unwrap().play;
        let play = if seat == guest() { script(&view, own, guest_rng) } else { own };
        game.extend(game.decide(Command::Play { seat, play, thought: None }, rng).unwrap());
    }
    (PlayedGame { rules: &TOWN, log: game.log().to_vec(), personas }, game)
}

pub fn guest() -> Seat {
    Seat::new(0).unwrap()
}

pub fn guest_wins(script: Script, seed: u64) -> f64 {
    play_as_guest(script, seed).1.view(Viewer::Spectator).has_won(guest()).into()
}

pub const AS_THE_REASONER: Script = |_, own, _| own;

/// Says nothing, and picks every target blindly.
const BLIND: Script = |view, _, rng| {
    let ask = view.me.as_ref().unwrap().ask.unwrap();
    ask.targets.draw(rng).and_then(|seat| ask.question.aimed_at(seat)).unwrap_or(Move::Speak(None))
};

/// Claims to be the seer whatever its role, and names the first player outside its pack.
const FALSE_SEER: Script = |view, own, _| {
    let me = view.me.as_ref().unwrap();
    let target = view.alive().without(me.seat).except(me.pack).iter().next().unwrap();
    let name = view.name(target);
    match me.ask.unwrap().question {
        Question::Speak => {
            Move::Speak(Some(format!("I am the seer. {name} is a wolf. Vote {name}.").into()))
        }
        Question::Vote => Move::Vote(Some(target)),
        _ => own,
    }
};

/// Never speaks, and otherwise moves as the reasoner does.
const MUTE: Script = |view, own, _| match view.floor {
    Some(Floor::Turn) => Move::Speak(None),
    _ => own,
};

pub const SIMPLE_SCRIPTS: [(&str, Script); 3] =
    [("blind", BLIND), ("false seer", FALSE_SEER), ("mute", MUTE)];

/// Returns the mean of the values, and their variance.
pub fn mean_and_variance(values: &[f64]) -> (f64, f64) {
    let count = values.len() as f64;
    let mean = values.iter().sum::<f64>() / count;
    (mean, values.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1.0))
}

/// Draws samples of `size` from the values, and returns how often a sample's 95% interval holds the
/// mean of them all.
fn coverage(values: &[f64], size: usize) -> f64 {
    const SAMPLES: u32 = 2000;
    let (truth, rng) = (mean_and_variance(values).0, &mut SmallRng::seed_from_u64(0));
    let holds = |_: &u32| {
        let sample = Vec::from_iter((0..size).map(|_| *values.choose(rng).unwrap()));
        let (mean, variance) = mean_and_variance(&sample);
        (mean - truth).abs() <= Z95 * (variance / size as f64).sqrt()
    };
    (0..SAMPLES).filter(holds).count() as f64 / f64::from(SAMPLES)
}

#[test]
#[ignore = "it takes thousands of rollouts; .ci/run plays them"]
fn summed_worths_agree_with_the_difference_in_wins() {
    let (games, reviewed) = (sample_size(100), sample_size(100).div_ceil(40).max(15));
    let rollouts = if games > 100 { USUAL_ROLLOUTS } else { 4 };
    let baseline = Vec::from_iter((0..games).map(|seed| guest_wins(AS_THE_REASONER, seed)));
    for (name, script) in SIMPLE_SCRIPTS {
        let gaps = (0..games).zip(&baseline).map(|(seed, won)| guest_wins(script, seed) - won);
        let (raw, raw_variance) = mean_and_variance(&Vec::from_iter(gaps));
        let worth = |seed| play_as_guest(script, seed).0.worth_of_play(guest(), rollouts, seed);
        let worths = Vec::from_iter((games..games + reviewed).filter_map(worth));
        let (adjusted, variance) = mean_and_variance(&worths);
        let error = (raw_variance / games as f64 + variance / reviewed as f64).sqrt();
        println!(
            "{name}: raw {raw:+.3} (variance {raw_variance:.3}, {games} games), adjusted \
             {adjusted:+.3} (variance {variance:.3}, {reviewed} games), standard error of the gap \
             {error:.3}; intervals hold {:.3} of the time over 25 games, and {:.3} over 200",
            coverage(&worths, 25),
            coverage(&worths, 200),
        );
        assert!((raw - adjusted).abs() < 3.0 * error, "{name}");
    }
}

#[test]
fn a_review_follows_the_lines_and_blames_a_seer_who_sits_on_a_wolf() {
    let (mut game, [wolf, mate, seer, doctor, victim, ..]) = town();
    game.night(victim, wolf, doctor);
    game.day(Some(wolf));
    game.night(seer, mate, doctor);
    game.day(Some(mate));

    let personas = Vec::from_iter(&PERSONAS[..8]);
    let finished = PlayedGame { rules: &TOWN, log: game.log().to_vec(), personas };
    let mut reviewer = Reviewer::new(&finished, Seats::only(seer));
    (0..12).for_each(|_| reviewer.play_round());
    let (review, view) = (reviewer.finish(), game.view(Viewer::Spectator));

    assert!(review.curve.is_sorted_by(|one, next| one.line < next.line));
    let (first, last) = (&review.curve[0], review.curve.last().unwrap());
    assert!(first.village_wins.margin > 0.15 && first.village_wins.mean < 1.0);
    assert_eq!((last.line + 1, last.village_wins.mean), (view.lines.len(), 1.0));
    assert_eq!(review.moves.len(), game.answers(seer).count());
    for played in &review.moves {
        let event = view.lines[played.line].event;
        let is_ballot = matches!(*event, Event::BallotShown { seat, .. } if seat == seer);
        assert!(is_ballot || event.answer().is_some_and(|(seat, _)| seat == seer), "{event:?}");
    }
    let (night, change) = (&review.curve[..2], Estimate { mean: 0.0, margin: 0.0 });
    let swing = Swing { from_line: night[0].line, line: night[1].line, change };
    let told = Vec::from_iter(swing.main_lines(&view.lines).iter().map(|line| line.event));
    assert!(matches!(told[..], [Event::Saw { is_wolf: true, .. }, Event::Died { .. }]), "{told:?}");
    let [_, worst] = review.best_and_worst(seer.index(), 1);
    assert!(worst[0].worth.mean < -0.1, "{:?}", review.moves);
}

#[test]
fn every_ruleset_can_be_reviewed_and_only_turns_give_a_luck_adjusted_worth() {
    for rules in Rules::built_in() {
        let game = play_game(rules, rules.fewest_seats(), Policy::Claimer, Policy::Random, 1);
        let personas = Vec::from_iter(&PERSONAS[..rules.fewest_seats()]);
        let finished = PlayedGame { rules, log: game.log().to_vec(), personas };
        let mut reviewer = Reviewer::new(&finished, Seats::first(2));
        reviewer.play_round();
        let review = reviewer.finish();
        assert!(review.curve.len() > 3 && !review.moves.is_empty(), "{}", rules.name);
        assert_eq!(finished.worth_of_play(guest(), 1, 1).is_some(), !rules.has_open_floor());
    }
}
