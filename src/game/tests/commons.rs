use super::*;
use Power::{Kill, Peek, Protect};

/// Seats in the order: a wolf, the seer, the doctor, three villagers, a wolf.
fn commons() -> (Game, [Seat; 7]) {
    table(*COMMONS)
}

fn vote_all(game: &mut Game, voters: Seats, target: Option<Seat>) {
    voters.iter().for_each(|seat| game.play(seat, Move::Vote(target.filter(|&it| it != seat))));
}

#[test]
fn five_or_six_seats_have_one_wolf_and_larger_tables_two() {
    let rules = *COMMONS;
    assert_eq!(Vec::from_iter(rules.sizes().map(|seats| rules.wolves(seats))), [1, 1, 2, 2, 2]);
    for deal in rules.sizes().map(|seats| rules.deal(seats)) {
        let count = |role| deal.iter().filter(|&&dealt| dealt == role).count();
        assert_eq!([Role::Seer, Role::Doctor].map(count), [1, 1]);
    }
}

#[test]
fn the_earlier_wolf_decides_and_the_death_shows_no_role() {
    let (mut game, [wolf, seer, doctor, one, other, _, mate]) = commons();
    assert!(game.try_play(wolf, Move::Use(Kill, mate)).is_err());
    game.play(mate, Move::Use(Kill, one));
    game.play(wolf, Move::Use(Kill, other));
    game.play(seer, Move::Use(Peek, wolf));
    game.play(doctor, Move::Use(Protect, doctor));
    assert!(game.log().contains(&Event::Died { seat: other, cause: Cause::Night, role: None }));
}

#[test]
fn the_doctor_may_protect_itself_night_after_night_until_day_ten_is_a_draw() {
    let (mut game, [wolf, _, doctor, ..]) = commons();
    while game.winner().is_none() {
        game.night(doctor, wolf, doctor);
        let voters = game.due();
        vote_all(&mut game, voters, None);
    }
    assert_eq!((game.winner(), game.state.now.day, game.dead()), (Some(Winner::Draw), 10, vec![]));
}

#[test]
fn talk_runs_until_the_last_ballot_and_a_first_ballot_is_final() {
    let (mut game, [wolf, seer, doctor, ..]) = commons();
    game.night(doctor, wolf, doctor);
    game.play(seer, Move::Vote(Some(wolf)));
    game.play(seer, Move::Speak(Some("I have voted.".into())));
    assert_eq!(game.try_play(seer, Move::Vote(None)), Err(Refusal::NotYourTurn));
    game.play(wolf, Move::Speak(None));
    assert_eq!(game.ask(wolf).unwrap().question, Question::Vote);
    let voters = game.due();
    vote_all(&mut game, voters, Some(wolf));
    assert_eq!((game.dead(), game.state.now.phase), (vec![wolf], Phase::Night));
}

#[test]
fn a_second_strike_removes_a_player_and_a_night_strike_stays_secret() {
    let (mut game, [wolf, seer, doctor, idler, _, _, mate]) = commons();
    game.play(wolf, Move::Use(Kill, doctor));
    game.play(mate, Move::Use(Kill, doctor));
    game.play(doctor, Move::Use(Protect, doctor));
    game.run_out_the_phase();
    assert!(game.transcript(Viewer::Seat(seer)).contains("strike"));
    assert!(!game.transcript(Viewer::Spectator).contains("strike"));

    let voters = game.due().without(seer).without(idler);
    vote_all(&mut game, voters, None);
    game.run_out_the_phase();
    assert!(game.transcript(Viewer::Spectator).contains("Dorian got a strike for a missed vote"));
    assert!(game.log().contains(&Event::Died { seat: seer, cause: Cause::Strikes, role: None }));
    assert_eq!(game.dead(), [seer]);
}

#[test]
fn removals_count_before_the_win_check() {
    let (mut game, [wolf, _, _, _, _, _, mate]) = commons();
    game.run_out_the_phase();
    let voters = game.due().without(wolf).without(mate);
    vote_all(&mut game, voters, None);
    game.run_out_the_phase();
    assert_eq!(game.winner(), Some(Winner::Side(Side::Village)));
}
