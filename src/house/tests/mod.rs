mod reasons;
mod rollouts;
mod rulesets;
mod wording;

use super::listen::{Remark, SeatNames, hear};
use super::reasoner::phrases;
use super::*;
use crate::game::tests::town;
use crate::game::{Event, Game, Move, Power, Role, Rules, Seat, Side, TOWN, Viewer};
use std::collections::HashSet;
use std::sync::LazyLock;

/// Returns `usual`, or the number in `WOLFMOOT_HOUSE_GAMES` for a closer measurement.
fn sample_size(usual: u64) -> u64 {
    std::env::var("WOLFMOOT_HOUSE_GAMES").map_or(usual, |games| games.parse().unwrap())
}

fn wolf_wins(village: Policy, wolves: Policy, games: u64) -> f64 {
    let won =
        |seed| play_wordless(&TOWN, 8, village, wolves, seed).winner().unwrap().is(Side::Wolves);
    (0..games).filter(|&seed| won(seed)).count() as f64 / games as f64
}

#[test]
fn a_reasoner_village_beats_random_wolves() {
    assert!(wolf_wins(Policy::Reasoner, Policy::Random, 500) <= 0.20);
}

#[test]
#[ignore = "it takes thousands of games to be sure of this rate; .ci/run plays them"]
fn reasoner_wolves_beat_a_random_village() {
    assert!(wolf_wins(Policy::Random, Policy::Reasoner, 3000) >= 0.96);
}

#[test]
#[ignore = "it takes thousands of games to be sure of this rate; .ci/run plays them"]
fn reasoners_all_round_are_evenly_matched() {
    assert!((0.40..=0.60).contains(&wolf_wins(Policy::Reasoner, Policy::Reasoner, 1500)));
}

#[test]
fn a_reasoner_village_beats_wolves_who_always_claim_seer() {
    assert!(wolf_wins(Policy::Reasoner, Policy::Claimer, 300) <= 0.50);
}

struct Said {
    role: Role,
    seat: Seat,
    text: String,
    remarks: Vec<Remark>,
}

/// The roles and speeches of 300 games, played once for all the tests that read them.
static TALK: LazyLock<Vec<(Vec<Role>, Vec<Said>)>> = LazyLock::new(|| (0..300).map(talk).collect());

fn talk(seed: u64) -> (Vec<Role>, Vec<Said>) {
    let game = play_game(&TOWN, 8, Policy::Reasoner, Policy::Reasoner, seed);
    let view = game.view(Viewer::Spectator);
    let names: Vec<_> = view.players.iter().map(|player| player.name).collect();
    let roles: Vec<_> = view.players.iter().map(|player| player.role.unwrap()).collect();
    let speeches = game.log().iter().filter_map(|event| match event {
        Event::Spoke { seat, text: Some(text), .. } => Some(Said {
            role: roles[seat.index()],
            seat: *seat,
            text: text.to_string(),
            remarks: hear(text, *seat, &SeatNames::new(&names, view.deal())),
        }),
        _ => None,
    });
    (roles.clone(), speeches.collect())
}

#[test]
fn speeches_are_unique_fit_the_limit_and_propose_one_vote() {
    for (seed, (_, speeches)) in TALK.iter().enumerate() {
        let mut seen = HashSet::new();
        for said in speeches {
            assert!(said.text.chars().count() <= 420 && !said.text.contains('{'), "{}", said.text);
            assert_eq!(
                said.remarks.iter().filter(|remark| matches!(remark, Remark::Votes(_))).count(),
                1,
                "{}",
                said.text
            );
            assert!(seen.insert(&said.text), "seed {seed}");
        }
    }
}

#[test]
fn only_wolves_lie_and_they_keep_to_one_story() {
    let (mut false_seers, mut betrayals) = (0, 0);
    for (roles, speeches) in TALK.iter() {
        let mut claims = [None; 8];
        let mut visions = HashSet::new();
        for said in speeches {
            let is_wolf = said.role == Role::Werewolf;
            for &remark in &said.remarks {
                match remark {
                    Remark::Claims(role) => {
                        assert!(role == said.role || is_wolf, "{}", said.text);
                        false_seers += usize::from(
                            is_wolf && role == Role::Seer && claims[said.seat.index()].is_none(),
                        );
                        assert_eq!(
                            *claims[said.seat.index()].get_or_insert(role),
                            role,
                            "{}",
                            said.text
                        );
                    }
                    Remark::Reports { target, is_wolf: verdict } => {
                        assert!(
                            is_wolf || verdict == (roles[target.index()] == Role::Werewolf),
                            "{}",
                            said.text
                        );
                        visions.insert((said.seat, target, verdict));
                        assert!(!visions.contains(&(said.seat, target, !verdict)), "{}", said.text);
                    }
                    Remark::Votes(target) => {
                        betrayals += usize::from(is_wolf && roles[target.index()] == Role::Werewolf)
                    }
                    _ => {}
                }
            }
        }
    }
    assert!((60..240).contains(&false_seers) && betrayals > 30, "{false_seers} {betrayals}");
}

#[test]
fn length_does_not_give_a_wolf_away() {
    let speeches: Vec<_> = TALK.iter().flat_map(|(_, speeches)| speeches).collect();
    let mean = |role| {
        let lengths: Vec<_> = speeches
            .iter()
            .filter(|said| said.role == role)
            .map(|said| said.text.len() as f64)
            .collect();
        lengths.iter().sum::<f64>() / lengths.len() as f64
    };
    let ratio = mean(Role::Werewolf) / mean(Role::Villager);
    assert!((0.93..1.07).contains(&ratio), "{ratio}");
}

fn decide(game: &Game, seat: Seat) -> Move {
    Reasoner::new(&PERSONAS[4], 7).decide(&game.view(Viewer::Seat(seat))).unwrap().play
}

/// Everyone is silent but the given speakers, until `listener` is due in round two.
fn discuss(game: &mut Game, speeches: &[(Seat, &str)], listener: Seat) {
    while let Some(seat) = game
        .due()
        .iter()
        .next()
        .filter(|&seat| seat != listener || game.view(Viewer::Spectator).round < 2)
    {
        game.play(
            seat,
            Move::Speak(
                speeches.iter().find(|speech| speech.0 == seat).map(|speech| speech.1.into()),
            ),
        );
    }
}

#[test]
fn nothing_public_tells_whom_the_wolves_kill_first() {
    let (game, [wolf, ..]) = town();
    let view = game.view(Viewer::Seat(wolf));
    let victim = |seed| Reasoner::new(&PERSONAS[0], seed).decide(&view)?.play.target();
    let victims = Vec::from_iter((0..300).filter_map(victim));
    for seat in game.ask(wolf).unwrap().targets.iter() {
        let times = victims.iter().filter(|&&victim| victim == seat).count();
        assert!((25..=75).contains(&times), "{seat:?} is chosen {times} times in 300");
    }
}

#[test]
fn a_shared_record_passes_no_secret_from_one_seat_to_another() {
    for rules in Rules::built_in() {
        let log = play_game(rules, rules.usual_seats, Policy::Reasoner, Policy::Reasoner, 1);
        let (record, mut game) = (SharedRecord::default(), Game::new(rules));
        let seated = |record| Reasoner::sharing(record, &PERSONAS[0], 1);
        let mut pairs = [(); 9].map(|()| [record.clone(), SharedRecord::default()].map(seated));
        for event in log.log() {
            game.evolve(event.clone());
            for seat in game.due().iter() {
                let view = game.view(Viewer::Seat(seat));
                let [sharing, alone] = &mut pairs[seat.index()];
                assert_eq!(sharing.suspicions(&view), alone.suspicions(&view));
            }
        }
    }
}

#[test]
fn it_follows_a_seer_and_the_doctor_guards_her() {
    let (mut game, [wolf, _, seer, doctor, victim, villager, ..]) = town();
    game.night(victim, wolf, doctor);
    discuss(
        &mut game,
        &[(seer, "ok so I'm the seer, peeked Agnes last night and she's a wolf")],
        villager,
    );
    game.run_out_the_phase();
    assert_eq!(decide(&game, villager), Move::Vote(Some(wolf)));
    game.run_out_the_phase();
    assert_eq!(decide(&game, doctor), Move::Use(Power::Protect, seer));
}

#[test]
fn wolves_hunt_the_seer_once_the_doctor_is_dead() {
    let (mut game, [wolf, mate, seer, doctor, villager, ..]) = town();
    game.night(doctor, villager, seer);
    discuss(&mut game, &[(seer, "I am the seer, and Edith is not a wolf.")], villager);
    game.day(None);
    assert_eq!(
        [wolf, mate].map(|seat| decide(&game, seat)),
        [0; 2].map(|_| Move::Use(Power::Kill, seer))
    );
}

#[test]
fn it_answers_by_name_when_accused_or_asked() {
    for speech in ["Fabian is obviously a wolf.", "Fabian, who do you suspect?"] {
        let (mut game, [wolf, _, seer, doctor, victim, villager, ..]) = town();
        game.night(victim, wolf, doctor);
        discuss(&mut game, &[(seer, speech)], villager);
        let Move::Speak(Some(reply)) = decide(&game, villager) else { panic!("it did not speak") };
        let answers = [PERSONAS[4].denies(), phrases::ANSWER]
            .map(|phrases| Language::English.wordings(phrases))
            .concat();
        assert!(
            answers.iter().any(|answer| reply.contains(&answer.replace("{x}", "Cora"))),
            "{reply}"
        );
    }
}
