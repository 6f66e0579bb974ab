//! How the reasoner plays `seven`, `witch` and `commons`.

use super::*;
use crate::game::Seats;
use crate::game::tests::table;

fn rules(name: &str) -> &'static Rules {
    Rules::named(name).unwrap()
}

fn games(
    name: &str,
    seats: usize,
    [village, wolves]: [Policy; 2],
    count: u64,
) -> impl Iterator<Item = Game> {
    let rules = rules(name);
    (0..count).map(move |seed| play_wordless(rules, seats, village, wolves, seed))
}

fn say(game: &mut Game, seat: Seat, text: &str) {
    game.play(seat, Move::Speak(Some(text.into())));
}

fn role(game: &Game, seat: Seat) -> Role {
    game.view(Viewer::Seat(seat)).me.unwrap().role
}

/// Each side must win back at least half of the games that it loses when all play at random.
fn assert_beats_random_play(name: &str, seats: usize) {
    let share = |side, policies, count| {
        let wins =
            games(name, seats, policies, count).filter(|game| game.winner().unwrap().is(side));
        wins.count() as f64 / count as f64
    };
    for (side, policies) in [
        (Side::Village, [Policy::Reasoner, Policy::Random]),
        (Side::Wolves, [Policy::Random, Policy::Reasoner]),
    ] {
        let (by_chance, by_reason) =
            (share(side, [Policy::Random; 2], 1000), share(side, policies, 150));
        assert!(
            1.0 - by_reason < (1.0 - by_chance) / 2.0,
            "{side:?}: {by_reason} against {by_chance}"
        );
    }
}

#[test]
fn it_beats_random_play_on_both_sides_of_seven() {
    assert_beats_random_play("seven", 7);
}

#[test]
fn it_beats_random_play_on_both_sides_of_witch() {
    assert_beats_random_play("witch", 6);
}

#[test]
fn it_beats_random_play_on_both_sides_of_commons() {
    assert_beats_random_play("commons", 7);
}

#[test]
fn every_policy_finishes_every_size_of_table_without_a_miss() {
    for rules in Rules::built_in() {
        for (seats, wolves) in
            rules.sizes().flat_map(|seats| [(seats, Policy::Reasoner), (seats, Policy::Claimer)])
        {
            let game = play_game(rules, seats, Policy::Reasoner, wolves, 1);
            assert!(game.log().iter().filter_map(Event::answer).all(|(_, answer)| !answer.missed));
        }
    }
}

#[test]
fn numbered_seats_do_not_make_every_game_open_alike() {
    let (game, _) = table::<6>(rules("witch"));
    let view = game.view(Viewer::Seat(game.due().iter().next().unwrap()));
    let victims =
        (0..30).filter_map(|seed| match Reasoner::new(&PERSONAS[0], seed).decide(&view)?.play {
            Move::Speak(Some(text)) => text.chars().find(char::is_ascii_digit),
            _ => None,
        });
    assert_eq!(victims.collect::<HashSet<_>>().len(), 4);
}

#[test]
fn in_seven_everyone_speaks_before_anyone_speaks_again_and_only_the_wolves_whisper() {
    let mut together = 0;
    for game in games("seven", 7, [Policy::Reasoner; 2], 20) {
        let day_one =
            || game.log().iter().take_while(|event| **event != Event::NightFell { day: 2 });
        let speakers = day_one().filter_map(|event| match *event {
            Event::Spoke { seat, .. } => Some(seat),
            _ => None,
        });
        assert_eq!(speakers.take(7).collect::<Seats>().len(), 7);
        let pack = Seats::first(7).filter(|seat| role(&game, seat) == Role::Werewolf);
        let whisperers = day_one().filter_map(|event| match *event {
            Event::Whispered { seat, to, .. } => Some([seat, to]),
            _ => None,
        });
        assert_eq!(whisperers.flatten().collect::<Seats>(), pack);
        let ballots = day_one().filter_map(|event| match *event {
            Event::BallotShown { seat, target } if pack.contains(seat) => target,
            _ => None,
        });
        let ballots: Seats = ballots.collect();
        together += usize::from(ballots.len() == 1 || !ballots.among(pack).is_empty());
    }
    assert!(together >= 19, "{together}");
}

/// Day 1 of `seven`. The seats are two wolves, the seer and four villagers.
fn seven_by_day() -> (Game, [Seat; 7]) {
    let (mut game, seats) = table(rules("seven"));
    game.run_out_the_phase();
    (game, seats)
}

#[test]
fn a_wolf_answers_its_partners_whisper_and_acts_on_it() {
    for (vote, kill) in [(3, 6), (5, 4)] {
        let (mut game, seats @ [wolf, guest, ..]) = seven_by_day();
        game.play(wolf, decide(&game, wolf));
        let plan = format!("psst, push player {vote} and we kill Player{kill}");
        game.play(guest, Move::Whisper(wolf, plan.into()));
        let Move::Whisper(to, answer) = decide(&game, wolf) else { panic!("it did not answer") };
        assert!(to == guest && answer.contains(&format!("Player{kill}")), "{answer}");
        game.run_out_the_phase();
        assert_eq!(decide(&game, wolf), Move::Vote(Some(seats[vote])));
        game.run_out_the_phase();
        assert_eq!(decide(&game, wolf), Move::Use(Power::Kill, seats[kill]));
    }
}

#[test]
fn a_wolf_overrules_its_partner_for_the_seer_only_where_the_lower_seat_would_die() {
    for (claimant, planned, victim) in [(3, 5, 3), (5, 3, 3)] {
        let (mut game, seats @ [wolf, guest, ..]) = seven_by_day();
        say(&mut game, seats[claimant], "I am the seer. I checked Player6: innocent.");
        game.play(guest, Move::Whisper(wolf, format!("Kill Player{planned}.").into()));
        game.day(None);
        assert_eq!(decide(&game, wolf), Move::Use(Power::Kill, seats[victim]));
    }
}

#[test]
fn on_an_open_floor_it_speaks_again_only_to_something_new() {
    let (mut game, [wolf, _, seer, villager, ..]) = seven_by_day();
    game.play(villager, decide(&game, villager));
    assert_eq!(decide(&game, villager), Move::Speak(None));
    say(&mut game, seer, "I am the seer, and Player 0 is a wolf.");
    let Move::Speak(Some(reply)) = decide(&game, villager) else { panic!("it did not answer") };
    assert!(reply.contains("Player0"), "{reply}");
    say(&mut game, villager, &reply);

    game.play(wolf, Move::Resign);
    let Move::Speak(Some(reply)) = decide(&game, villager) else { panic!("it kept a dead target") };
    say(&mut game, villager, &reply);
    assert_eq!(decide(&game, villager), Move::Speak(None));
}

#[test]
fn a_whispered_vision_sways_a_villager_who_does_not_give_the_seer_away() {
    let (mut game, [_, wolf, seer, villager, ..]) = seven_by_day();
    game.play(seer, Move::Whisper(villager, "I am the seer. Player1 is a wolf.".into()));
    let Move::Speak(Some(speech)) = decide(&game, villager) else { panic!("it did not speak") };
    let quotes = Language::English.wordings(phrases::SEER_FOUND).into_iter();
    let mut quotes = quotes.map(|it| it.replace("{x}", "Player1").replace("{y}", "Player2"));
    assert!(speech.contains("Player1") && !quotes.any(|it| speech.contains(&it)), "{speech}");
    game.run_out_the_phase();
    while game.ask(villager).is_none() {
        game.play(game.due().iter().next().unwrap(), Move::Vote(None));
    }
    assert_eq!(decide(&game, villager), Move::Vote(Some(wolf)));
}

#[test]
fn on_the_third_quiet_day_it_warns_that_a_tie_loses() {
    let (mut game, [.., seer, first, second, _, last]) = seven_by_day();
    for victim in [first, second] {
        game.day(None);
        while let Some(seat) = game.due().iter().next().filter(|_| game.listeners().is_empty()) {
            game.play(
                seat,
                Move::Use(if seat == seer { Power::Peek } else { Power::Kill }, victim),
            );
        }
    }
    let Move::Speak(Some(speech)) = decide(&game, last) else { panic!("it did not speak") };
    let warnings = Language::English.wordings(phrases::NO_MORE_TIES);
    assert!(warnings.iter().any(|warning| speech.contains(warning)), "{speech}");
}

#[test]
fn a_wolf_kills_whom_its_partner_names_in_the_packs_talk() {
    for (words, victim) in [("No.5, I think.", 4), ("今晚刀3号吧", 2)] {
        let (mut game, seats) = table::<6>(rules("witch"));
        let wolf = game.due().iter().next().unwrap();
        game.play(wolf, decide(&game, wolf));
        let guest = game.due().iter().next().unwrap();
        say(&mut game, guest, words);
        assert_eq!(decide(&game, wolf), Move::Use(Power::Kill, seats[victim]));
    }
}

#[test]
fn the_witch_saves_on_the_first_night_and_mostly_poisons_wolves() {
    let (mut poisoned, mut wolves) = (0, 0);
    for game in games("witch", 6, [Policy::Reasoner; 2], 60) {
        let witch = Seats::first(6).iter().find(|&seat| role(&game, seat) == Role::Witch).unwrap();
        let first = game.answers(witch).next().unwrap().played;
        assert!(matches!(first, Move::Use(Power::Save, _)), "{first:?}");
        for answer in game.answers(witch) {
            if let Move::Use(Power::Poison, target) = answer.played {
                poisoned += 1;
                wolves += usize::from(role(&game, target) == Role::Werewolf);
            }
        }
    }
    // A blind choice would find a wolf about one time in three.
    assert!(poisoned >= 45 && 2 * wolves > poisoned, "{wolves} of {poisoned}");
}

#[test]
fn with_roles_hidden_it_knows_that_the_game_would_be_over_without_a_living_wolf() {
    let (mut game, [_, seer, doctor, victim, outcast, villager]) = table(rules("commons"));
    game.night(victim, doctor, seer);
    for seat in game.due().iter() {
        game.play(seat, Move::Vote(Some(outcast).filter(|&it| it != seat)));
    }
    let suspicions = Reasoner::new(&PERSONAS[0], 1).suspicions(&game.view(Viewer::Seat(villager)));
    let wolves: f32 = suspicions.iter().map(|odds| odds.1).sum();
    assert!(suspicions.len() == 3 && (wolves - 1.0).abs() < 0.001, "{suspicions:?}");
}
