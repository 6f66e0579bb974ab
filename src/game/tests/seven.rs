use super::*;

fn seven() -> (Game, [Seat; 7]) {
    table(*SEVEN)
}

/// On day 1, with the floor open.
fn talking() -> (Game, [Seat; 7]) {
    let (mut game, seats) = seven();
    game.run_out_the_phase();
    (game, seats)
}

fn chat(text: &str) -> Move {
    Move::Speak(Some(text.into()))
}

#[test]
#[ignore = "it takes 100,000 games to be sure of this rate; .ci/run plays them"]
fn wolves_win_88_56_percent_of_uniformly_random_games() {
    assert_random_play_gives(Side::Wolves, &SEVEN, SEVEN.seats(), 0.8856, 0.0);
}

#[test]
fn play_waits_for_everyone_and_a_no_show_calls_it_off() {
    let (rules, [first, second, .., last]) = (*SEVEN, seven().1);
    let mut game = Game::new(rules);
    game.extend(Game::deal(rules, rules.usual_setup(), &mut rng(0)));
    for seat in game.absent().without(last).iter().chain([first]) {
        game.run(Command::Arrive { seat }, &mut rng(0));
    }
    assert_eq!(game.try_play(second, chat("Hello")), Err(Refusal::NotStarted));
    assert_eq!(game.due(), Seats::only(last));

    let mut abandoned = game.clone();
    abandoned.run(Command::Miss { seat: last }, &mut rng(0));
    assert!(abandoned.log().contains(&Event::NeverCame { seats: Seats::only(last) }));
    assert_eq!(abandoned.winner(), Some(Winner::Draw));
    game.run(Command::Arrive { seat: last }, &mut rng(0));
    assert!(game.absent().is_empty() && !game.due().is_empty());
}

#[test]
fn only_the_seer_wakes_on_the_first_night() {
    let (mut game, [wolf, _, seer, ..]) = seven();
    assert_eq!(game.due(), Seats::only(seer));
    game.play(seer, Move::Use(Power::Peek, wolf));
    assert_eq!(game.dead(), []);
    assert!(game.transcript(Viewer::Seat(seer)).contains("Player0 is a werewolf"));
}

#[test]
fn the_night_goes_seat_by_seat_the_lower_target_dies_and_a_doomed_seer_still_checks() {
    let (mut game, [wolf, mate, seer, villager, ..]) = talking();
    game.day(None);
    assert_eq!(game.try_play(mate, Move::Use(Power::Kill, seer)), Err(Refusal::NotYourTurn));
    game.play(wolf, Move::Use(Power::Kill, villager));
    game.play(mate, Move::Use(Power::Kill, seer));
    game.play(seer, Move::Use(Power::Peek, mate));
    assert_eq!(game.dead(), [seer]);
    assert!(game.transcript(Viewer::Seat(seer)).contains("Player1 is a werewolf"));
    assert!(
        game.transcript(Viewer::Spectator)
            .contains("Player2 was killed in the night, and was the seer")
    );
}

#[test]
fn an_idle_seat_takes_the_first_legal_target_and_abstains() {
    let (mut game, [wolf, _, seer, ..]) = talking();
    game.run_out_the_phase();
    game.run_out_the_phase();
    game.run_out_the_phase();
    let played = |seat| Vec::from_iter(game.answers(seat).map(|answer| answer.played));
    assert_eq!(played(wolf), [Move::Speak(None), Move::Vote(None), Move::Use(Power::Kill, seer)]);
    assert_eq!(played(seer)[0], Move::Use(Power::Peek, wolf));
}

#[test]
fn a_seat_gets_five_chats_of_fifty_words_even_after_it_has_ended_its_talk() {
    let (mut game, [one, other, ..]) = talking();
    assert_eq!(game.try_play(one, chat(&"word ".repeat(51))), Err(Refusal::TooManyWords(50)));
    game.play(one, chat(&"word ".repeat(50)));
    game.play(one, Move::Speak(None));
    let length = game.log().len();
    game.play(one, Move::Speak(None));
    assert_eq!(game.log().len(), length);
    game.play(one, Move::Whisper(other, "Psst".into()));
    (0..3).for_each(|_| game.play(one, chat("More")));
    assert_eq!(game.try_play(one, chat("Sixth")), Err(Refusal::ChatsSpent));
    assert!(!game.due().contains(one));
}

#[test]
fn a_whisper_reaches_one_other_seat_even_a_dead_one() {
    let (mut game, [one, _, third, .., dead]) = talking();
    game.play(dead, Move::Resign);
    game.play(one, Move::Whisper(dead, "Psst".into()));
    let hears = |viewer| game.transcript(viewer).contains("Player0 whispers to Player6: \"Psst\"");
    let viewers = [Viewer::Seat(one), Viewer::Seat(dead), Viewer::Seat(third), Viewer::Spectator];
    assert_eq!(viewers.map(hears), [true, true, false, false]);
    assert!(game.try_play(one, Move::Whisper(one, "Me".into())).is_err());
    assert_eq!(game.try_play(dead, chat("Boo")), Err(Refusal::Dead));
}

#[test]
fn ballots_go_seat_by_seat_once_everyone_has_finished_and_stay_hidden() {
    let (mut game, [first, second, ..]) = talking();
    assert!(game.try_play(first, Move::Vote(Some(second))).is_err());
    game.run_out_the_phase();
    assert_eq!(game.due(), Seats::only(first));
    game.play(first, Move::Vote(Some(second)));
    assert!(!game.transcript(Viewer::Seat(second)).contains("votes for"));
    game.run_out_the_phase();
    assert_eq!(game.dead(), [second]);
}

fn quiet_day_and_night(game: &mut Game) {
    game.day(None);
    if game.winner().is_none() {
        game.run_out_the_phase();
    }
}

#[test]
fn three_days_with_nobody_out_win_it_for_the_wolves() {
    let (mut game, _) = talking();
    (0..3).for_each(|_| quiet_day_and_night(&mut game));
    let ending = Event::Ended { winner: Winner::Side(Side::Wolves), ending: Ending::Stalemate };
    assert!(game.log().contains(&ending) && game.state.now.day == 3);
}

#[test]
fn resigning_by_day_starts_the_stall_count_over_and_at_night_does_not() {
    let (mut by_day, [wolf, ..]) = talking();
    let mut at_night = by_day.clone();
    by_day.play(wolf, Move::Resign);
    (0..3).for_each(|_| quiet_day_and_night(&mut by_day));
    assert_eq!(by_day.winner(), None);

    at_night.day(None);
    at_night.play(wolf, Move::Resign);
    at_night.run_out_the_phase();
    (0..2).for_each(|_| quiet_day_and_night(&mut at_night));
    assert_eq!((at_night.winner(), at_night.state.now.day), (Some(Winner::Side(Side::Wolves)), 3));
}

#[test]
fn a_window_vote_or_night_that_waits_only_for_a_resigner_finishes() {
    let (mut game, [.., second_last, last]) = talking();
    game.due().without(last).iter().for_each(|seat| game.play(seat, Move::Speak(None)));
    game.play(last, Move::Resign);
    assert_eq!(game.state.now.phase, Phase::Vote);
    game.state.alive.without(second_last).iter().for_each(|seat| game.play(seat, Move::Vote(None)));
    game.play(second_last, Move::Resign);
    assert_eq!(game.state.now.phase, Phase::Night);

    let (mut game, [_, _, seer, ..]) = seven();
    game.play(seer, Move::Resign);
    assert_eq!(game.state.now.phase, Phase::Discussion);
}

#[test]
fn a_resigners_ballot_is_dropped_and_ballots_against_it_show_but_are_void() {
    let (mut game, [wolf, mate, seer, villager, ..]) = talking();
    game.run_out_the_phase();
    game.play(wolf, Move::Vote(Some(villager)));
    game.play(mate, Move::Vote(Some(wolf)));
    game.play(seer, Move::Vote(Some(wolf)));
    game.play(wolf, Move::Resign);
    game.run_out_the_phase();
    let transcript = game.transcript(Viewer::Spectator);
    assert!(
        transcript.contains("Player1 votes for Player0") && !transcript.contains("Player0 votes")
    );
    assert_eq!(game.dead(), [wolf]);
}

#[test]
fn night_choices_aimed_at_a_resigner_are_void() {
    let (mut night, [wolf, mate, seer, one, other, ..]) = talking();
    night.day(None);
    night.play(wolf, Move::Use(Power::Kill, one));
    for (mates_choice, dead) in [(other, vec![one, other]), (one, vec![one])] {
        let mut game = night.clone();
        game.play(mate, Move::Use(Power::Kill, mates_choice));
        game.play(one, Move::Resign);
        game.play(seer, Move::Use(Power::Peek, wolf));
        assert_eq!(game.dead(), dead);
    }
    night.play(wolf, Move::Resign);
    night.play(mate, Move::Use(Power::Kill, other));
    night.run_out_the_phase();
    assert_eq!(night.dead(), [wolf, other]);
}

#[test]
fn resigning_can_end_the_game_and_other_rulesets_have_none() {
    let (mut game, [wolf, mate, ..]) = talking();
    game.play(wolf, Move::Resign);
    assert_eq!(game.try_play(wolf, Move::Resign), Err(Refusal::Dead));
    game.play(mate, Move::Resign);
    assert_eq!(game.winner(), Some(Winner::Side(Side::Village)));
    assert_eq!(town().0.try_play(wolf, Move::Resign), Err(Refusal::NotInRules("resigning")));
}
