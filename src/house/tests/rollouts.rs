//! Reviews, and the worths of moves.

use super::*;
use crate::house::rollouts::Swing;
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
        let worth =
            |seed| played(&play_as_guest(script, seed)).worth_of_play(guest(), rollouts, seed);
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

    let finished = played(&game);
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
        let game =
            play_game(rules, rules.fewest_seats(), [Policy::Claimer, Policy::Random], 1, false);
        let finished = played(&game);
        let mut reviewer = Reviewer::new(&finished, Seats::first(2));
        reviewer.play_round();
        let review = reviewer.finish();
        assert!(review.curve.len() > 3 && !review.moves.is_empty(), "{}", rules.name);
        assert_eq!(finished.worth_of_play(guest(), 1, 1).is_some(), !rules.has_open_floor());
    }
}
