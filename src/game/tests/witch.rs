use super::*;
use Power::{Kill, Peek, Poison, Save};

/// Seats in the order: two wolves, the seer, the witch, two villagers.
fn witch() -> (Game, [Seat; 6]) {
    table(*WITCH)
}

impl Game {
    fn skip_talk(&mut self) {
        while let Some(seat) = self.due().iter().next().filter(|_| self.state.floor().is_some()) {
            self.play(seat, Move::Speak(None));
        }
    }

    fn attack(&mut self, victim: Option<Seat>) {
        self.skip_talk();
        for wolf in self.due().iter() {
            self.play(wolf, victim.map_or(Move::Pass, |victim| Move::Use(Kill, victim)));
        }
    }

    fn potion_night(&mut self, victim: Option<Seat>, potion: Move) {
        self.attack(victim);
        self.play(seats()[3], potion);
        if self.state.now.phase == Phase::Night {
            self.run_out_the_phase();
        }
    }

    fn potions(&self) -> Vec<String> {
        self.ask(seats()[3])
            .unwrap()
            .option_names(self.names())
            .into_iter()
            .map(Into::into)
            .collect()
    }

    fn speaking_order(&self) -> Vec<usize> {
        self.state.order.into_iter().flatten().map(Seat::index).collect()
    }
}

#[test]
fn either_wolf_opens_the_other_answers_and_the_openers_target_prevails() {
    let (_, [wolf, mate, seer, _, one, other]) = witch();
    let mut openers = Seats::NONE;
    for seed in 0..20 {
        let mut game = dealt_under(*WITCH, &WITCH.deck, &mut rng(seed));
        let opener = game.due().iter().next().unwrap();
        let second = if opener == wolf { mate } else { wolf };
        openers = openers.with(opener);
        game.play(opener, Move::Speak(Some("Take five.".into())));
        game.play(second, Move::Speak(Some("No, six.".into())));
        assert!(game.transcript(Viewer::Seat(second)).contains("tells the pack: \"Take five.\""));
        assert!(!game.transcript(Viewer::Seat(seer)).contains("five"));
        game.play(second, Move::Use(Kill, other));
        let mut fallback = game.clone();
        game.play(opener, Move::Use(Kill, one));
        fallback.play(opener, Move::Pass);
        assert_eq!(
            (game.state.tonight.pack_target, fallback.state.tonight.pack_target),
            (Some(one), Some(other))
        );
    }
    assert_eq!(openers.len(), 2);
}

#[test]
fn wolves_may_kill_nobody_or_one_of_their_own_and_a_lone_wolf_does_not_talk() {
    let (mut game, [wolf, mate, ..]) = witch();
    game.potion_night(None, Move::Pass);
    assert_eq!(game.dead(), []);
    game.day(None);
    game.potion_night(Some(mate), Move::Pass);
    game.day(None);
    assert_eq!((game.dead(), game.ask(wolf).unwrap().question), (vec![mate], Question::Use(Kill)));
}

#[test]
fn the_antidote_works_once_and_only_its_holder_is_told_the_victim() {
    let (mut game, [_, _, _, witch, one, other]) = witch();
    game.attack(Some(one));
    assert_eq!(game.potions()[..2], ["save No.5", "poison No.1"]);
    assert!(game.try_play(witch, Move::Use(Save, other)).is_err());
    game.play(witch, Move::Use(Save, one));
    game.run_out_the_phase();
    assert_eq!(game.dead(), []);
    game.day(None);
    game.attack(Some(other));
    let told = game.transcript(Viewer::Seat(witch));
    assert!(told.contains("attacked No.5") && !told.contains("attacked No.6"));
    assert!(game.try_play(witch, Move::Use(Save, other)).is_err());
}

#[test]
fn poison_works_once_and_never_on_the_witch() {
    let (mut game, [wolf, _, _, witch, ..]) = witch();
    game.attack(None);
    assert!(game.try_play(witch, Move::Use(Poison, witch)).is_err());
    game.play(witch, Move::Use(Poison, wolf));
    game.run_out_the_phase();
    assert_eq!(game.dead(), [wolf]);
    game.day(None);
    game.attack(None);
    assert_eq!(game.potions(), ["pass"]);
}

#[test]
fn self_save_is_a_setting() {
    let (rules, witch) = (*WITCH, seats()[3]);
    for self_save in [true, false] {
        let (mut game, setup) = (Game::new(rules), Setup { self_save, ..rules.usual_setup() });
        game.extend(decide::open(rules, setup, names(rules, 6), &rules.deck, &mut rng(0)));
        game.attack(Some(witch));
        assert_eq!(game.try_play(witch, Move::Use(Save, witch)).is_ok(), self_save);
    }
}

#[test]
fn a_double_death_comes_in_seat_order_without_cause_or_role_and_victims_still_act() {
    let (mut game, [wolf, mate, seer, witch, ..]) = witch();
    game.attack(Some(seer));
    game.play(witch, Move::Use(Poison, mate));
    game.play(seer, Move::Use(Peek, wolf));
    let news = "No.2 was killed in the night.\nNo.3 was killed too.\nLast words: No.2 and No.3.\n";
    assert!(game.transcript(Viewer::Spectator).ends_with(news));
    assert!(game.transcript(Viewer::Seat(seer)).contains("No.1 is a werewolf"));
    game.play(mate, Move::Speak(Some("Farewell.".into())));
    game.play(seer, Move::Speak(None));
    assert_eq!(game.speaking_order(), [3, 4, 5, 0]);
}

#[test]
fn after_a_peaceful_night_anyone_may_speak_first() {
    let mut firsts = std::collections::BTreeSet::new();
    for seed in 0..60 {
        let (mut game, [_, _, seer, witch, ..]) = witch();
        game.attack(None);
        game.play(witch, Move::Pass);
        game.run(Command::Miss { seat: seer }, &mut rng(seed));
        let order = game.speaking_order();
        assert!(order.len() == 6 && order.windows(2).all(|pair| pair[1] == (pair[0] + 1) % 6));
        firsts.insert(order[0]);
    }
    assert_eq!(firsts.len(), 6);
}

#[test]
fn last_words_go_to_the_voted_out_but_not_to_later_victims_nor_once_it_is_decided() {
    let (mut game, [wolf, mate, _, _, victim, _]) = witch();
    game.potion_night(None, Move::Pass);
    game.day(Some(wolf));
    assert_eq!(game.ask(wolf).unwrap().floor, Floor::LastWords);
    game.potion_night(Some(victim), Move::Pass);
    assert_eq!(game.state.floor(), Some(Floor::Turn));
    game.day(Some(mate));
    assert_eq!((game.winner(), game.due()), (Some(Winner::Side(Side::Village)), Seats::NONE));
}

#[test]
fn a_failure_is_silence_or_no_action_and_day_eight_ends_in_a_draw() {
    let (mut game, _) = witch();
    while game.winner().is_none() {
        game.run_out_the_phase();
    }
    assert_eq!((game.winner(), game.state.now.day, game.dead()), (Some(Winner::Draw), 8, vec![]));
}

#[test]
fn the_result_is_worth_six_points_to_a_wolf_and_three_to_the_rest() {
    let (mut game, [_, _, _, _, one, other]) = witch();
    game.potion_night(Some(one), Move::Use(Poison, other));
    let points = crate::rating::points(&game.view(Viewer::Spectator));
    assert_eq!(Vec::from_iter(points.iter().map(|points| points.score)), [6, 6, -3, -3, -3, -3]);
}
