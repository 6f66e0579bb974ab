use super::twins::twins;
use super::*;

#[test]
#[ignore = "it takes 100,000 games to be sure of this rate; .ci/run plays them"]
fn wolves_win_86_58_percent_of_uniformly_random_games() {
    assert_random_play_gives(Side::Wolves, &TOWN, TOWN.seats(), 0.8658, 0.0);
}

#[test]
fn role_name_and_seat_are_independent() {
    let rng = &mut rng(3);
    let (mut by_seat, mut by_name) = ([0; 8], std::collections::BTreeMap::new());
    for _ in 0..20_000 {
        let game = random_deal(&TOWN, rng);
        for wolf in game.state.wolves.iter() {
            by_seat[wolf.index()] += 1;
            *by_name.entry(game.name(wolf).to_owned()).or_insert(0) += 1;
        }
    }
    assert!(by_seat.iter().all(|count| (4750..5250).contains(count)), "{by_seat:?}");
    assert!(by_name.values().all(|count| (880..1120).contains(count)), "{by_name:?}");
}

fn every_move() -> Vec<Move> {
    let powers =
        [Power::Kill, Power::Peek, Power::Protect, Power::Save, Power::Poison, Power::Shoot]
            .map(Question::Use);
    let aimed = powers.into_iter().chain([Question::Vote]).flat_map(|question| {
        Seats::first(MAX_SEATS).iter().filter_map(move |seat| question.aimed_at(seat))
    });
    aimed.chain([Move::Speak(None), Move::Vote(None), Move::Pass]).collect()
}

#[test]
fn exactly_the_offered_moves_are_accepted_and_every_game_ends() {
    let moves = every_move();
    for seed in 0..40 {
        let rng = &mut rng(seed);
        let mut game = any_deal(rng);
        for step in 0.. {
            assert!(step < 1000, "seed {seed} does not end");
            let before = format!("{game:?}");
            for (seat, play) in
                game.state.seats.iter().flat_map(|seat| moves.iter().map(move |play| (seat, play)))
            {
                let offered = [Question::Speak, Question::Vote]
                    .into_iter()
                    .filter_map(|question| game.ask_about(seat, question).ok())
                    .chain(game.ask(seat))
                    .any(|ask| ask.options().any(|option| option == *play));
                let outcome = if offered {
                    game.clone().try_play(seat, play.clone())
                } else {
                    game.try_play(seat, play.clone())
                };
                assert_eq!(outcome.is_ok(), offered, "seed {seed}: {seat:?} {play:?}");
            }
            assert_eq!(format!("{game:?}"), before, "seed {seed}: a refusal changed the game");
            let Some(command) = random_command(&game, rng) else { break };
            game.run(command, rng);
        }
        assert!(game.winner().is_some(), "seed {seed} is stuck");
    }
}

#[test]
fn games_that_differ_only_in_secrets_look_the_same() {
    for (rules, seed) in
        Rules::built_in().into_iter().flat_map(|rules| (0..200).map(move |seed| (rules, seed)))
    {
        let seat =
            Seats::first(rules.usual_seats).iter().nth(seed as usize % (rules.usual_seats + 1));
        let (game, twin) = twins(rules, seed, seat);
        let seed = format!("{seed} of {}", rules.name);
        for viewer in seat.map(Viewer::Seat).into_iter().chain([Viewer::Spectator]) {
            assert_eq!(game.view(viewer), twin.view(viewer), "seed {seed}");
            assert_eq!(game.transcript(viewer), twin.transcript(viewer), "seed {seed}");
        }
    }
}

#[test]
fn every_finished_game_replays() {
    for seed in 0..400 {
        let rng = &mut rng(seed);
        let mut game = any_deal(rng);
        while let Some(command) = random_command(&game, rng) {
            game.run(command, rng);
        }
        assert_eq!(replay(game.rules(), game.log()).err(), None, "seed {seed}");
    }
}
