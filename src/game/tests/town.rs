use super::*;
use Power::{Kill, Peek, Protect};

#[test]
fn the_game_opens_at_night_with_every_power_due_at_once() {
    let (game, [wolf, mate, seer, doctor, ..]) = town();
    assert_eq!(game.due().iter().collect::<Vec<_>>(), [wolf, mate, seer, doctor]);
    assert_eq!(game.ask(wolf).unwrap().targets.len(), 6);
    assert!(!game.ask(seer).unwrap().targets.contains(seer));
    assert!(game.ask(doctor).unwrap().targets.contains(doctor));
}

#[test]
fn the_doctor_saves_the_prey_and_may_repeat() {
    let (mut game, [wolf, _, _, doctor, ..]) = town();
    game.night(doctor, wolf, doctor);
    game.day(None);
    game.night(doctor, wolf, doctor);
    assert_eq!(game.dead(), []);
    assert!(game.transcript(Viewer::Spectator).contains("Day 2 breaks. Nobody died"));
}

#[test]
fn a_seer_killed_that_night_is_still_told() {
    let (mut game, [wolf, _, seer, doctor, ..]) = town();
    game.night(seer, wolf, doctor);
    assert_eq!(game.dead(), [seer]);
    assert!(
        game.transcript(Viewer::Seat(seer)).contains("[private] Night 1: Agnes is a werewolf.")
    );
}

#[test]
fn wolves_who_disagree_kill_either_target_and_are_told_which() {
    let (mut game, [wolf, mate, seer, doctor, a, b, ..]) = town();
    game.play(wolf, Move::Use(Kill, a));
    game.play(mate, Move::Use(Kill, b));
    game.play(seer, Move::Use(Peek, a));
    let victims: Vec<_> = (0..200)
        .map(|seed| {
            let mut game = game.clone();
            let play = Move::Use(Protect, doctor);
            game.run(Command::Play { seat: doctor, play, thought: None }, &mut rng(seed));
            let told = format!("the pack goes for {}", game.name(game.dead()[0]));
            assert!(game.transcript(Viewer::Seat(mate)).contains(&told));
            game.dead()[0]
        })
        .collect();
    assert!(victims.iter().all(|victim| [a, b].contains(victim)));
    assert!((70..130).contains(&victims.iter().filter(|&&victim| victim == a).count()));
}

#[test]
fn everyone_alive_speaks_twice_in_one_order_before_the_vote() {
    let (mut game, [wolf, _, _, doctor, victim, ..]) = town();
    game.night(victim, wolf, doctor);
    let mut speakers = Vec::new();
    while game.view(Viewer::Spectator).phase == Phase::Discussion {
        assert_eq!(game.due().len(), 1);
        speakers.extend(game.due().iter());
        game.play(*speakers.last().unwrap(), Move::Speak(Some("Hm.".into())));
    }
    assert_eq!(speakers[..7], speakers[7..]);
    assert_eq!(speakers.into_iter().collect::<Seats>(), Seats::first(8).without(victim));
    assert_eq!(game.due().len(), 7);
}

#[test]
fn ballots_stay_hidden_until_the_last_and_a_tie_removes_nobody() {
    let (mut game, [wolf, mate, seer, doctor, ..]) = town();
    game.night(doctor, wolf, doctor);
    game.run_out_the_phase();
    game.play(wolf, Move::Vote(Some(seer)));
    game.play(seer, Move::Vote(Some(wolf)));
    assert!(!game.transcript(Viewer::Seat(mate)).contains("votes for"));
    game.run_out_the_phase();
    let transcript = game.transcript(Viewer::Spectator);
    assert!(transcript.contains("Agnes votes for Cora.\nBruno missed the vote."));
    assert!(transcript.contains("Agnes and Cora are tied: nobody is out."));
    assert_eq!(game.dead(), []);
}

#[test]
fn one_vote_is_enough_when_the_rest_abstain() {
    let (mut game, [wolf, _, seer, doctor, ..]) = town();
    game.night(doctor, wolf, doctor);
    game.run_out_the_phase();
    game.play(seer, Move::Vote(Some(wolf)));
    game.run_out_the_phase();
    assert_eq!(game.view(Viewer::Spectator).players[0].role, Some(Role::Werewolf));
}

#[test]
fn the_wolves_win_on_reaching_parity() {
    let (mut game, [wolf, _, _, doctor, a, b, c, d]) = town();
    game.night(a, wolf, doctor);
    game.day(Some(b));
    game.night(c, wolf, doctor);
    assert_eq!(game.winner(), None);
    game.day(Some(d));
    assert_eq!(game.winner(), Some(Winner::Side(Side::Wolves)));
}

#[test]
fn the_village_wins_if_day_six_ends_undecided() {
    let (mut game, [wolf, _, _, doctor, ..]) = town();
    for _ in 1..=6 {
        assert_eq!(game.winner(), None);
        game.night(doctor, wolf, doctor);
        game.day(None);
    }
    assert_eq!(game.winner(), Some(Winner::Side(Side::Village)));
}

#[test]
fn a_miss_is_a_random_target_silence_or_an_abstention() {
    let (mut game, [wolf, ..]) = town();
    (0..3).for_each(|_| game.run_out_the_phase());
    let answers: Vec<_> = game.answers(wolf).collect();
    assert!(answers.iter().all(|answer| answer.missed));
    assert!(matches!(answers[0].played, Move::Use(Kill, target) if target.index() >= 2));
    let rest: Vec<_> = answers[1..].iter().map(|answer| answer.played.clone()).collect();
    assert_eq!(rest, [Move::Speak(None), Move::Speak(None), Move::Vote(None)]);
}

#[test]
fn a_whole_game_reads_well_in_hindsight() {
    let (mut game, [wolf, mate, seer, doctor, a, ..]) = town();
    game.night(a, wolf, doctor);
    let speaker = game.due().iter().next().unwrap();
    let play = Move::Speak(Some("Somebody here is lying.".into()));
    game.run(Command::Play { seat: speaker, play, thought: Some("Stir it.".into()) }, &mut rng(0));
    game.day(Some(wolf));
    game.night(seer, mate, seer);
    assert!(!game.transcript(Viewer::Spectator).contains("[private]"));
    game.day(Some(mate));
    insta::assert_snapshot!(game.transcript(Viewer::Spectator));
}
