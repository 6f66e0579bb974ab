//! The published boards.

use super::*;
use Power::{Kill, Peek, Poison, Protect, Shoot};

fn preset<const SEATS: usize>(name: &str) -> (Game, [Seat; SEATS]) {
    table(Rules::named(name).unwrap())
}

impl Game {
    fn asked(&self) -> (Seat, Ask) {
        let seat = self.due().iter().next().unwrap();
        (seat, self.ask(seat).unwrap())
    }

    /// Plays the rest of the phase. Whoever is asked makes the first of `wishes` that is on offer,
    /// or else the last option.
    fn wish(&mut self, wishes: &[Move]) {
        let start = (self.state.now.phase, self.state.now.day);
        while (self.state.now.phase, self.state.now.day) == start
            && !matches!(self.state.step, Step::Shot | Step::LastWords)
        {
            let (seat, ask) = self.asked();
            let wished = wishes.iter().find(|&wish| ask.options().any(|it| it == *wish));
            self.play(seat, wished.cloned().or(ask.options().last()).unwrap());
        }
    }

    fn knows(&self, seat: Seat, words: &str) -> bool {
        self.transcript(Viewer::Seat(seat)).contains(words)
    }
}

#[test]
#[ignore = "it takes 100,000 games to be sure of each rate; .ci/run plays them"]
fn random_play_gives_each_board_its_known_odds() {
    let boards = [
        ("kaggle", 8, 0.2118, 0.002),
        ("mafia", 6, 0.1284, 0.0),
        ("nine", 9, 0.0887, 0.0013),
        ("aiwolf", 5, 0.4667, 0.0),
        ("aiwolf", 9, 0.29, 0.0),
    ];
    for (name, seats, odds, doubt) in boards {
        assert_random_play_gives(Side::Village, Rules::named(name).unwrap(), seats, odds, doubt);
    }
}

#[test]
fn kaggles_doctor_learns_of_a_save_and_cannot_repeat_it_and_its_seer_sees_roles() {
    let (mut game, [wolf, _, seer, doctor, one, ..]) = preset::<8>("kaggle");
    game.wish(&[Move::Use(Kill, one), Move::Use(Protect, one), Move::Use(Peek, doctor)]);
    assert!(game.knows(doctor, "stopped an attack on Edith") && !game.knows(wolf, "stopped"));
    assert!(game.knows(seer, "Dorian is the doctor") && game.knows(wolf, "Bruno names Edith"));
    game.wish(&[]);
    let (voter, _) = game.asked();
    assert_eq!(game.due().len(), 1);
    game.play(voter, Move::Vote(None));
    assert!(game.knows(one, "abstains"));
    game.wish(&[]);
    assert_eq!(game.ask(doctor).unwrap().targets, game.state.alive.without(doctor).without(one));
}

#[test]
fn mafias_ballots_carry_words_and_nobody_may_abstain() {
    let (mut game, [_, _, seer, _, one, _]) = preset("mafia");
    let (wolf, ask) = game.asked();
    assert_eq!((ask.question, ask.floor), (Question::Speak, Floor::Pack));
    game.play(wolf, Move::Speak(Some("Him.".into())));
    assert_eq!(game.ask(wolf).unwrap().question, Question::Use(Kill));
    game.wish(&[Move::Use(Kill, one), Move::Use(Protect, one)]);
    assert!(!game.knows(seer, "Him."));
    game.wish(&[]);
    let (voter, _) = game.asked();
    game.play(voter, Move::Speak(None));
    assert_eq!(game.try_play(voter, Move::Vote(None)), Err(Refusal::NotInRules("abstaining")));
}

#[test]
fn an_exiled_hunter_speaks_then_shoots_in_secret_and_his_target_speaks() {
    let (mut game, [wolf, _, _, seer, _, hunter, ..]) = preset::<9>("nine");
    game.wish(&[]);
    game.wish(&[]);
    game.wish(&[Move::Vote(Some(hunter))]);
    game.play(hunter, Move::Speak(None));
    assert!(game.is_owed_a_turn(hunter) && game.view(Viewer::Seat(seer)).pending.is_empty());
    game.play(hunter, Move::Use(Shoot, wolf));
    assert_eq!(game.view(Viewer::Spectator).shown(|_| true), Seats::only(hunter));
    assert_eq!((game.asked().0, game.asked().1.floor), (wolf, Floor::LastWords));
}

#[test]
fn poison_silences_the_hunter_and_the_last_power_never_shoots() {
    let (mut game, [_, _, _, seer, witch, hunter, ..]) = preset::<9>("nine");
    let mut poisoned = game.clone();
    poisoned.wish(&[Move::Use(Kill, hunter), Move::Use(Poison, hunter)]);
    poisoned.play(hunter, Move::Speak(None));
    assert_eq!(poisoned.state.step, Step::Round);

    game.wish(&[Move::Use(Kill, witch), Move::Use(Poison, seer)]);
    [seer, witch].into_iter().for_each(|dead| game.play(dead, Move::Speak(None)));
    game.wish(&[]);
    game.wish(&[Move::Vote(Some(hunter))]);
    assert_eq!(game.winner(), Some(Winner::Side(Side::Wolves)));
}

#[test]
fn in_a_runoff_the_tied_speak_and_only_the_others_vote_and_only_once() {
    let (mut game, [one, other, ..]) = preset::<9>("nine");
    let tied = Seats::only(one).with(other);
    game.wish(&[]);
    game.wish(&[]);
    game.play(one, Move::Vote(Some(other)));
    game.play(other, Move::Vote(Some(one)));
    game.wish(&[]);
    assert_eq!(game.state.waiting, tied);
    game.wish(&[]);
    assert_eq!((game.due(), game.asked().1.targets), (game.state.alive.except(tied), tied));
    for target in [one, other] {
        game.play(game.asked().0, Move::Vote(Some(target)));
    }
    game.wish(&[]);
    assert_eq!((game.state.now.day, game.dead()), (2, vec![]));
    assert_eq!(game.view(Viewer::Spectator).votes().len(), 2);
}

#[test]
fn aiwolf_opens_without_a_vote_and_shows_ballots_and_the_mediums_result_at_dawn() {
    let (mut game, [wolf, possessed, seer, prey, _, mate, medium, ..]) = preset::<9>("aiwolf");
    game.wish(&[]);
    game.wish(&[]);
    game.wish(&[Move::Use(Peek, possessed)]);
    assert!(game.knows(seer, "Night 2: Bruno is not a werewolf") && game.dead().is_empty());
    assert!(game.knows(wolf, "The pack talks") && !game.knows(possessed, "pack"));
    game.wish(&[]);
    game.wish(&[Move::Vote(Some(mate))]);
    assert!(game.knows(seer, "Fabian was voted out") && !game.knows(seer, "for Fabian"));
    game.wish(&[Move::Use(Kill, prey)]);
    assert!(game.knows(medium, "Night 3: Fabian is a werewolf"));
    let [vote] = game.view(Viewer::Seat(seer)).votes()[..] else { panic!("not one vote") };
    assert_eq!((vote.day, vote.out, vote.ballots.against(mate).len()), (2, Some(mate), 8));
}
