//! How well the shipped weights play. `training/reasoner` measures the same on far more games.

use super::Policy::{Claimer, Random, Reasoner};
use super::*;
use crate::game::Cause;

fn wins(side: Side, rules: &'static Rules, policies: [Policy; 2], count: u64) -> f64 {
    share(games(rules, policies, count).map(|game| game.winner().unwrap().is(side)))
}

#[test]
fn a_reasoner_village_beats_random_wolves_and_wolves_who_always_claim_seer() {
    assert!(wins(Side::Village, &TOWN, [Reasoner, Random], 200) >= 0.95);
    assert!(wins(Side::Village, &TOWN, [Reasoner, Claimer], 100) >= 0.95);
}

#[test]
#[ignore = "it takes thousands of games to be sure of this rate; .ci/run plays them"]
fn reasoner_wolves_beat_a_random_village() {
    assert!(wins(Side::Wolves, &TOWN, [Random, Reasoner], 10_000) >= 0.96);
}

#[test]
#[ignore = "it takes thousands of games to be sure of these rates; .ci/run plays them"]
fn it_beats_blind_play_on_both_sides_of_every_preset_and_of_decks_that_it_never_trained_on() {
    let deck = |roles: &str| {
        let deck = Vec::from_iter(roles.split(' '));
        Rules::parse(&format!("name = 'own'\nextends = 'town'\ndeck = {deck:?}")).unwrap()
    };
    let crowded =
        "wolf wolf wolf possessed seer medium hunter doctor doctor villager villager villager";
    // Two saviours leave the wolves little to gain, so more games are needed to see it.
    let guarded = "wolf wolf doctor witch villager villager villager villager villager";
    let own = [(deck(guarded), 4000), (deck(crowded), 400)];
    for (rules, count) in Rules::built_in().map(|rules| (rules, 400)).into_iter().chain(own) {
        let blind = wins(Side::Wolves, rules, [Random; 2], 3 * count);
        let village = wins(Side::Village, rules, [Reasoner, Random], 100);
        let wolves = wins(Side::Wolves, rules, [Random, Reasoner], count);
        // The village gains a quarter of all games, and the wolves a third of those they lost.
        assert!(
            village > 1.25 - blind && wolves > blind + (1.0 - blind) / 3.0,
            "{}: {village} {wolves} {blind}",
            rules.name
        );
    }
}

#[test]
#[ignore = "it takes hundreds of games to be sure of these rates; .ci/run plays them"]
fn no_simple_script_beats_the_reasoner_in_its_seat() {
    let games = sample_size(150);
    let baseline = Vec::from_iter((0..games).map(|seed| guest_wins(AS_THE_REASONER, seed)));
    for (name, script) in SIMPLE_SCRIPTS {
        let gaps = (0..games).zip(&baseline).map(|(seed, won)| guest_wins(script, seed) - won);
        assert!(mean_and_variance(&Vec::from_iter(gaps)).0 < 0.0, "{name}");
    }
}

#[test]
#[ignore = "it takes hundreds of games to be sure of these rates; .ci/run plays them"]
fn the_first_day_is_no_stampede_and_a_lone_doctor_is_believed() {
    let (mut first_named, mut lone_doctors) = (Vec::new(), Vec::new());
    for whole in games(&TOWN, [Reasoner; 2], 600) {
        let mut game = Game::new(&TOWN);
        game.extend(
            whole.log().iter().take_while(|it| **it != Event::NightFell { day: 2 }).cloned(),
        );
        let record = record(&game);
        let is_out = |seat| record.of(seat).death == Some((1, Cause::Vote));
        first_named.extend(record.first_named.map(is_out));
        let doctors = Some(record.claimants(Role::Doctor)).filter(|it| it.len() == 1);
        lone_doctors.extend(
            doctors
                .iter()
                .flat_map(|it| it.iter())
                .filter(|&it| role(&game, it) == Role::Doctor)
                .map(is_out),
        );
    }
    assert!(share(first_named.into_iter()) <= 0.35);
    assert!(lone_doctors.len() > 30 && share(lone_doctors.into_iter()) <= 0.15);
}

#[test]
#[ignore = "it takes thousands of games to be sure of this rate; .ci/run plays them"]
fn of_the_players_whom_it_puts_at_seventy_percent_about_that_many_are_wolves() {
    let mut are_wolves = Vec::new();
    for whole in games(&TOWN, [Reasoner; 2], 2500) {
        let (mut game, mut record) = (Game::new(&TOWN), Record::of_table(whole.sight(guest())));
        for event in whole.log() {
            game.evolve(event.clone());
            let is_judge =
                |&seat: &Seat| *event == Event::VoteOpened && !role(&game, seat).is_in_pack();
            for seat in game.due().iter().filter(is_judge) {
                let odds = Bot::new(None, 0).suspicions(&mut record, game.sight(seat)).into_iter();
                let likely = odds.filter(|it| (0.65..0.75).contains(&it.1));
                are_wolves.extend(likely.map(|it| role(&game, it.0).is_in_pack()));
            }
        }
    }
    assert!((0.65..=0.75).contains(&share(are_wolves.into_iter())));
}
