//! Reviews, and the worths of moves.

use super::*;
use crate::game::tests::{any_deal, random_command, rng};
use crate::game::{Speech, Winner};
use crate::rating::Z95;
use rand::seq::IndexedRandom;

fn played(game: &Game) -> PlayedGame {
    PlayedGame { rules: game.rules(), log: game.log().to_vec() }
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
        let worth = |seed| {
            let moves =
                played(&play_as_guest(script, seed)).worths_of_moves(guest(), rollouts, seed)?;
            Some(moves.iter().map(|(_, worth)| worth).sum::<f64>())
        };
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
#[ignore = "it takes a thousand rollouts to tell these worths apart; .ci/run plays them"]
fn an_attack_on_the_first_night_is_worth_nothing_whomever_it_happens_to_hit() {
    let (mut game, [wolf, _, seer, doctor, villager, ..]) = town();
    game.night(seer, villager, doctor);
    let lucky = played(&game).worth_of_last_move(wolf, 1050, 1).unwrap();
    let fair = played(&game).worths_of_moves(wolf, 1050, 1).unwrap()[0].1;
    assert!(lucky > 0.08 && fair.abs() < lucky / 2.0, "{lucky} {fair}");
}

fn review(game: &Game, guests: Seats, rounds: u32) -> Review {
    let mut reviewer = Reviewer::new(&played(game), guests);
    while reviewer.rounds() < rounds {
        reviewer.step();
    }
    reviewer.finish()
}

/// The event of each line that a turning point quotes.
fn quoted<'a>(review: &Review, view: &View<'a>) -> Vec<&'a Event> {
    let causes = review.turning_points.iter().flat_map(|swing| swing.cause(&view.lines));
    causes.map(|line| view.lines[line].event).collect()
}

#[test]
fn a_review_follows_the_lines_and_says_why_a_seer_should_not_sit_on_a_wolf() {
    let (mut game, [wolf, mate, seer, doctor, victim, villager, ..]) = town();
    game.night(victim, wolf, doctor);
    discuss(&mut game, &[]);
    vote(&mut game, Some(villager));
    game.night(seer, mate, doctor);
    game.day(Some(doctor));
    assert_eq!(game.winner(), Some(Winner::Side(Side::Wolves)));
    let (review, view) = (review(&game, Seats::only(seer), 30), game.view(Viewer::Spectator));

    assert!(review.curve.is_sorted_by(|one, next| one.line < next.line));
    let (first, last) = (&review.curve[0], review.curve.last().unwrap());
    assert!(first.village_wins.margin > 0.1 && first.village_wins.mean < 1.0);
    assert_eq!((last.line + 1, last.village_wins.mean), (view.lines.len(), 0.0));
    assert_eq!(review.moves.len(), game.answers(seer).count());
    for played in &review.moves {
        let event = view.lines[played.line].event;
        let is_ballot = matches!(*event, Event::BallotShown { seat, .. } if seat == seer);
        assert!(is_ballot || event.answer().is_some_and(|(seat, _)| seat == seer), "{event:?}");
    }
    let [_, worst] = review.best_and_worst(seer.index(), 1);
    let Why { instead: Some(instead), changed: Some(changed), .. } = &worst[0].why else {
        panic!("{worst:?}")
    };
    assert!(instead.starts_with("you claim to be the seer, and you saw Agnes as a wolf ("));
    assert!(changed.starts_with("Agnes, a werewolf, was ") && changed.contains("less likely"));
}

#[test]
fn a_review_says_what_was_heard_in_a_speech_and_ends_a_void_game_on_nobodys_move() {
    let (mut game, [wolf, _, seer, doctor, victim, ..]) = town();
    game.night(victim, wolf, doctor);
    discuss(&mut game, &[(seer, "I am the seer. I checked Agnes, and she is a wolf.")]);
    game.run(Command::Abort, &mut SmallRng::seed_from_u64(0));
    let (review, view) = (review(&game, Seats::only(seer), 20), game.view(Viewer::Spectator));

    let heard = review.moves[1].why.heard.as_ref().unwrap();
    assert_eq!(heard[..], ["you claim to be the seer", "you saw Agnes as a wolf"]);
    let [.., before, last] = &review.curve[..] else { panic!("{review:?}") };
    assert_eq!((last.line + 1, last.village_wins), (view.lines.len(), before.village_wins));
    assert!(review.turning_points.iter().all(|swing| swing.line <= before.line));
}

#[test]
fn the_curve_falls_as_guests_call_for_a_villager_and_not_as_they_vote_in_secret() {
    let (mut game, [wolf, seer, doctor, victim, outcast, villager]) = table(rules("commons"));
    game.night(victim, doctor, seer);
    vote(&mut game, None);
    game.night(villager, doctor, seer);
    let callers = [wolf, seer, doctor];
    let call = Speech::meaning("Out with that one.", &[Remark::Votes(outcast)]);
    game.play(wolf, Move::Vote(Some(outcast)));
    callers.iter().for_each(|&seat| game.play(seat, Move::Speak(Some(call.clone()))));
    vote(&mut game, Some(outcast));
    while game.winner().is_none() {
        game.run_out_the_phase();
    }
    let (review, view) = (review(&game, Seats::first(6), 60), game.view(Viewer::Spectator));

    let calls = view.lines.iter().rposition(|line| line.event.words().is_some()).unwrap();
    let after_calls = review.curve.iter().find(|point| point.line >= calls).unwrap();
    assert!(review.curve[0].village_wins.mean > 0.5 && after_calls.village_wins.mean < 0.5);
    assert!(quoted(&review, &view).iter().any(|event| event.words().is_some()), "{review:?}");
}

#[test]
fn under_any_rules_a_turning_point_quotes_a_move_or_what_came_of_it() {
    for seed in 0..16 {
        let rng = &mut rng(seed);
        let mut game = any_deal(rng);
        while let Some(command) = random_command(&game, rng) {
            game.run(command, rng);
        }
        let (review, view) = (review(&game, Seats::first(1), 5), game.view(Viewer::Spectator));
        assert!(review.curve.is_sorted_by(|one, next| one.line < next.line), "seed {seed}");
        for event in quoted(&review, &view) {
            use Event::*;
            assert!(!matches!(event, VoteOpened | TalkOpened | NightFell { .. } | Ended { .. }));
        }
        let worths = played(&game).worths_of_moves(guest(), 1, 1);
        assert_eq!(worths.is_some(), !game.rules().has_open_floor());
    }
}
