//! What a bot does in the positions that a guest would notice.

use super::*;
use crate::game::tests::files::random_rules;
use crate::game::tests::{any_deal, any_deal_under, random_command, rng};
use rand::RngExt;

#[test]
fn no_house_move_is_illegal_under_any_rules_whatever_the_others_do() {
    for seed in 0..120 {
        let rng = &mut rng(seed);
        let mut game =
            if seed % 2 == 0 { any_deal(rng) } else { any_deal_under(random_rules(rng), rng) };
        let mut record = Record::of_table(game.sight(guest()));
        let mut bots = Vec::from_iter(PERSONAS.iter().map(|it| Bot::new(Some(it), rng.random())));
        // One move in four is anybody's, which includes misses, whispers and resignations.
        while let Some(other) = random_command(&game, rng) {
            let seat = game.due().or(game.listeners()).draw(rng).unwrap();
            let (bot, sight) = (&mut bots[seat.index()], game.sight(seat));
            let own = bot.chat(&mut record, sight).or_else(|| bot.decide(&mut record, sight));
            assert!(own.is_some() || game.ask(seat).is_none(), "seed {seed}");
            let own = own.map(|it| {
                game.decide(it.by(seat), rng).unwrap_or_else(|why| panic!("seed {seed}: {why}"))
            });
            match own.filter(|_| rng.random_bool(0.75)) {
                Some(events) => game.extend(events),
                None => game.run(other, rng),
            }
        }
    }
}

#[test]
fn words_change_no_move() {
    let moves = |game: Game| {
        let answers = game.log().iter().filter_map(Event::answer);
        Vec::from_iter(answers.map(|(seat, it)| (seat, it.played.target(), remarks(&it.played))))
    };
    for (rules, seed) in
        Rules::built_in().into_iter().flat_map(|rules| [1, 2, 3].map(|it| (rules, it)))
    {
        let play =
            |has_words| play_game(rules, rules.usual_seats, [Policy::Reasoner; 2], seed, has_words);
        assert_eq!(moves(play(true)), moves(play(false)), "{}", rules.name);
    }
}

#[test]
fn a_shared_record_passes_no_secret_from_one_seat_to_another() {
    for whole in
        Rules::built_in().into_iter().flat_map(|rules| games(rules, [Policy::Reasoner; 2], 1))
    {
        let (mut game, mut shared) =
            (Game::new(whole.rules()), Record::of_table(whole.sight(guest())));
        for event in whole.log() {
            game.evolve(event.clone());
            for sight in game.due().iter().map(|seat| game.sight(seat)) {
                let odds = |record| Bot::new(None, 1).suspicions(record, sight);
                assert_eq!(odds(&mut shared), odds(&mut Record::of_table(sight)));
            }
        }
    }
}

#[test]
fn only_the_wolves_side_lies_and_it_keeps_to_one_story() {
    let mut liars = 0;
    for game in
        Rules::built_in().into_iter().flat_map(|rules| games(rules, [Policy::Reasoner; 2], 12))
    {
        let (record, speeches) = (record(&game), game.log().iter().filter_map(Event::answer));
        for (seat, remark) in speeches
            .flat_map(|(seat, it)| remarks(&it.played).into_iter().map(move |it| (seat, it)))
        {
            let is_true = match remark {
                Remark::Claims(claimed) => {
                    assert!(!claimed.is_power() || record.of(seat).claim == Some(claimed));
                    claimed == role(&game, seat)
                }
                Remark::Reports { target, is_wolf } => {
                    assert!(!record.reports_of(seat).of(!is_wolf).contains(target));
                    is_wolf == role(&game, target).looks_like_wolf()
                }
                _ => true,
            };
            assert!(is_true || role(&game, seat).side() == Side::Wolves, "{remark:?}");
            liars += usize::from(!is_true);
        }
    }
    assert!(liars > 30, "{liars}");
}

#[test]
fn nothing_public_tells_whom_the_wolves_kill_first() {
    let (game, [wolf, ..]) = town();
    let victims = Vec::from_iter((0..300).filter_map(|seed| decide(&game, wolf, seed).target()));
    for seat in game.ask(wolf).unwrap().targets.iter() {
        let times = victims.iter().filter(|&&victim| victim == seat).count();
        assert!((25..=75).contains(&times), "{seat:?} is chosen {times} times in 300");
    }
}

#[test]
fn it_follows_a_seer_and_the_doctor_guards_her() {
    let (mut game, [wolf, _, seer, doctor, victim, villager, ..]) = town();
    game.night(victim, wolf, doctor);
    discuss(&mut game, &[(seer, "ok so I'm the seer, peeked Agnes last night and she's a wolf")]);
    assert!(picks(&game, villager, wolf) > 0.9);
    vote(&mut game, Some(wolf));
    assert!(picks(&game, doctor, seer) > 0.7);
}

#[test]
fn wolves_hunt_the_seer_once_the_doctor_is_dead() {
    let (mut game, [wolf, _, seer, doctor, villager, ..]) = town();
    game.night(doctor, villager, seer);
    discuss(&mut game, &[(seer, "I am the seer. I checked Edith, and Edith is not a wolf.")]);
    vote(&mut game, None);
    assert!(picks(&game, wolf, seer) > 0.7);
}

/// Day 1 of `seven`. The seats are two wolves, the seer and four villagers.
fn seven_by_day() -> (Game, [Seat; 7]) {
    let (mut game, seats) = table(rules("seven"));
    game.run_out_the_phase();
    (game, seats)
}

#[test]
fn in_seven_everyone_speaks_before_anyone_speaks_again_and_only_the_wolves_whisper() {
    for game in games(rules("seven"), [Policy::Reasoner; 2], 20) {
        let day_one = game.log().iter().take_while(|event| **event != Event::NightFell { day: 2 });
        let chats = Vec::from_iter(
            day_one.filter_map(Event::answer).filter(|it| it.1.played != Move::Speak(None)),
        );
        let speakers = chats.iter().filter(|it| matches!(it.1.played, Move::Speak(_)));
        assert_eq!(speakers.take(7).map(|it| it.0).collect::<Seats>().len(), 7);
        let whispers = chats.iter().filter(|it| matches!(it.1.played, Move::Whisper(..)));
        let whisperers: Seats =
            whispers.flat_map(|it| [it.0, it.1.played.target().unwrap()]).collect();
        assert_eq!(whisperers, Seats::first(7).filter(|seat| role(&game, seat).is_in_pack()));
    }
}

#[test]
fn a_wolf_answers_its_partners_whisper_and_acts_on_it() {
    for (vote, kill) in [(3, 6), (5, 4)] {
        let (mut game, seats @ [wolf, guest, ..]) = seven_by_day();
        say(&mut game, wolf, "Good morning.");
        let plan = format!("psst, let's vote player {vote} today and kill Player{kill} tonight");
        game.play(guest, Move::Whisper(wolf, plan.into()));
        let answer = decide(&game, wolf, 1);
        assert_eq!(answer.target(), Some(guest));
        assert_eq!(remarks(&answer), [Remark::Votes(seats[vote]), Remark::Kills(seats[kill])]);
        game.run_out_the_phase();
        assert!(picks(&game, wolf, seats[vote]) > 0.9);
        game.run_out_the_phase();
        assert_eq!(picks(&game, wolf, seats[kill]), 1.0);
    }
}

#[test]
fn a_wolf_kills_whom_its_partner_names_in_the_packs_talk() {
    for (words, victim) in [("Let's take No.5 tonight.", 4), ("今晚刀3号吧", 2)] {
        let (mut game, seats) = table::<6>(rules("witch"));
        let wolf = game.due().iter().next().unwrap();
        game.play(wolf, decide(&game, wolf, 1));
        let guest = game.due().iter().next().unwrap();
        say(&mut game, guest, words);
        assert_eq!(picks(&game, wolf, seats[victim]), 1.0);
    }
}

#[test]
fn on_an_open_floor_it_speaks_again_only_to_something_new() {
    let (mut game, [wolf, _, seer, villager, ..]) = seven_by_day();
    let speak = |game: &mut Game| {
        let play = decide(game, villager, 1);
        game.play(villager, play.clone());
        play
    };
    say(&mut game, villager, "I vote for Player6.");
    assert_eq!(decide(&game, villager, 1), Move::Speak(None));
    say(&mut game, seer, "I am the seer. I checked Player 0, and Player 0 is a wolf.");
    assert!(remarks(&speak(&mut game)).contains(&Remark::Votes(wolf)));
    game.play(wolf, Move::Resign);
    assert_ne!(speak(&mut game), Move::Speak(None));
    assert_eq!(decide(&game, villager, 1), Move::Speak(None));
}

#[test]
fn a_whispered_vision_sways_a_villager_and_nobody_else() {
    let (mut game, [_, wolf, seer, villager, other, ..]) = seven_by_day();
    game.play(seer, Move::Whisper(villager, "I am the seer. I checked Player1: a wolf.".into()));
    assert!(suspicion(&game, villager, wolf) > 1.5 * suspicion(&game, other, wolf));
}

#[test]
fn the_witch_saves_early_and_mostly_poisons_wolves() {
    let (mut saves, mut hits) = (Vec::new(), Vec::new());
    for game in games(rules("witch"), [Policy::Reasoner; 2], 100) {
        let witch = Seats::first(6).iter().find(|&seat| role(&game, seat) == Role::Witch).unwrap();
        saves.push(matches!(game.answers(witch).next().unwrap().played, Move::Use(Power::Save, _)));
        let poisoned =
            game.answers(witch).filter(|it| matches!(it.played, Move::Use(Power::Poison, _)));
        hits.extend(poisoned.map(|it| role(&game, it.played.target().unwrap()).is_in_pack()));
    }
    // A blind choice would find a wolf about one time in three.
    assert!(share(saves.into_iter()) > 0.5 && hits.len() > 30 && share(hits.into_iter()) > 0.5);
}

#[test]
fn with_roles_hidden_it_knows_that_the_game_would_be_over_without_a_living_wolf() {
    let (mut game, [wolf, seer, doctor, victim, outcast, villager]) = table(rules("commons"));
    game.night(victim, doctor, seer);
    vote(&mut game, Some(outcast));
    let wolves: f32 = [wolf, seer, doctor].map(|it| suspicion(&game, villager, it)).iter().sum();
    assert!((wolves - 1.0).abs() < 0.001, "{wolves}");
}

#[test]
fn a_bot_never_leaves_its_call_for_a_name_that_nobody_has_raised() {
    let mut changes = 0;
    for whole in games(&TOWN, [Policy::Reasoner; 2], 60) {
        let mut record = Record::of_table(whole.sight(guest()));
        for event in whole.sight(guest()).public_since(&mut Default::default()) {
            if let Event::BallotShown { seat, target: Some(target) } = *event
                && record.promises.target_of(seat) != Some(target)
            {
                changes += 1;
                let is_raised = !record.of(target).today.accusers.is_empty();
                assert!(is_raised || record.of(seat).today.has_news, "{event:?}");
            }
            record.read(event);
        }
    }
    assert!(changes > 10, "{changes}");
}

#[test]
fn a_bot_that_is_reported_as_a_wolf_turns_on_the_reporter_whatever_its_role() {
    let (_, [wolf, _, seer, doctor, victim, villager, ..]) = town();
    for accused in [wolf, villager] {
        let (mut game, _) = town();
        game.night(victim, wolf, doctor);
        let report = format!("I am the seer. I checked {}: a wolf.", game.name(accused));
        while game.ask(accused).is_none() || record(&game).claimants(Role::Seer).is_empty() {
            let seat = game.due().iter().next().unwrap();
            say(&mut game, seat, if seat == seer { &report } else { "Good morning." });
        }
        for said in (0..20).map(|seed| remarks(&decide(&game, accused, seed))) {
            let has_own_find =
                said.iter().any(|it| matches!(it, Remark::Reports { is_wolf: true, .. }));
            assert!(said.contains(&Remark::Votes(seer)) || has_own_find, "{said:?}");
        }
    }
}
