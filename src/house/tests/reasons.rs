//! The reasoner checks what it is told, answers truly, and says nothing false about the record.

use super::rollouts::{
    AS_THE_REASONER, SIMPLE_SCRIPTS, Script, guest, guest_wins, mean_and_variance, play_as_guest,
};
use super::*;
use crate::game::{Cause, Floor, Seats, View};
use crate::house::listen::{Act, Statement};
use crate::house::reasoner::phrases::Phrases;
use std::collections::HashMap;

/// Returns a living player who helped to vote out an innocent on day 1, that innocent, and a player
/// for whom the first did not vote. It is `None` on any day but the second.
fn wrong_voter(view: &View<'_>) -> Option<[Seat; 3]> {
    let is_outcast = |it: &&crate::game::Player<'_>| {
        it.death.is_some_and(|death| (death.day, death.cause) == (1, Cause::Vote))
    };
    let outcast =
        view.players.iter().find(is_outcast).filter(|it| it.role != Some(Role::Werewolf))?;
    let voter = view.lines.iter().find_map(|line| match *line.event {
        Event::BallotShown { seat, target } if target == Some(outcast.seat) && seat != guest() => {
            view.alive().contains(seat).then_some(seat)
        }
        _ => None,
    })?;
    let bystander = view.alive().without(voter).without(guest()).iter().next()?;
    (view.day == 2).then_some([voter, outcast.seat, bystander])
}

/// On day 2, calls for a vote against the wrong voter, with `reason` filled in by the three names.
fn argue(view: &View<'_>, own: Move, reason: &str) -> Move {
    let Some(seats) = wrong_voter(view).filter(|_| view.floor == Some(Floor::Turn)) else {
        return own;
    };
    let [x, y, z] = seats.map(|seat| view.name(seat));
    let reason = reason.replace("{x}", x).replace("{y}", y).replace("{z}", z);
    Move::Speak(Some(format!("{reason} Vote {x}.").into()))
}

const NONSENSE: Script = |view, own, _| argue(view, own, "Turnips and moonlight.");
const TRUTH: Script =
    |view, own, _| argue(view, own, "{x} voted for {y} yesterday, and {y} was innocent.");
const TRUTH_TWICE: Script = |view, own, _| {
    argue(view, own, "{x} voted for {y} yesterday, and {y} was innocent. Yes, {x} voted for {y}.")
};
const LIE: Script = |view, own, _| argue(view, own, "{x} voted for {z} yesterday.");

/// Returns whether each of the house's ballots on day 2 went where the guest asked.
fn ballots_won(script: Script, games: u64) -> Vec<f64> {
    let of_game = |seed| {
        let (_, whole) = play_as_guest(script, seed);
        let second_vote = whole.log().iter().enumerate().filter(|it| *it.1 == Event::VoteOpened);
        let (before, after) = whole.log().split_at(second_vote.map(|it| it.0).nth(1)?);
        let mut game = Game::new(&TOWN);
        game.extend(before.iter().cloned());
        let [voter, ..] =
            wrong_voter(&game.view(Viewer::Spectator)).filter(|_| game.is_alive(guest()))?;
        let today = after.iter().take_while(|event| !matches!(event, Event::NightFell { .. }));
        Some(Vec::from_iter(today.filter_map(|event| match *event {
            Event::BallotShown { seat, target } if seat != guest() && seat != voter => {
                Some(f64::from(target == Some(voter)))
            }
            _ => None,
        })))
    };
    (0..games).filter_map(of_game).flatten().collect()
}

#[test]
#[ignore = "it takes hundreds of games to be sure of these rates; .ci/run plays them"]
fn a_true_reason_wins_more_ballots_than_nonsense_and_a_lie_fewer() {
    let [truth, nonsense, lie] = [TRUTH, NONSENSE, LIE]
        .map(|script| mean_and_variance(&ballots_won(script, sample_size(250))).0);
    println!("true {truth:.3}, nonsense {nonsense:.3}, false {lie:.3}");
    assert!(truth >= nonsense + 0.1 && lie < nonsense);
}

#[test]
fn repeating_a_reason_adds_nothing() {
    let once = ballots_won(TRUTH, 12);
    assert!(!once.is_empty());
    assert_eq!(once, ballots_won(TRUTH_TWICE, 12));
}

#[test]
#[ignore = "it takes hundreds of games to be sure of these rates; .ci/run plays them"]
fn no_script_beats_the_reasoner_in_its_seat() {
    let games = sample_size(100);
    let baseline = Vec::from_iter((0..games).map(|seed| guest_wins(AS_THE_REASONER, seed)));
    for (name, script) in SIMPLE_SCRIPTS.into_iter().chain([("true reason", TRUTH), ("lie", LIE)]) {
        let gaps = (0..games).zip(&baseline).map(|(seed, won)| guest_wins(script, seed) - won);
        let (gain, variance) = mean_and_variance(&Vec::from_iter(gaps));
        let margin = 2.0 * (variance / games as f64).sqrt();
        println!("{name}: {gain:+.3} ± {margin:.3}");
        assert!(gain < margin, "{name}");
    }
}

/// Returns the first speech after `speeches` by `listener`, on the day after Fabian is voted out.
fn reply_on_day_two(speeches: &[(usize, &str)], listener: usize) -> (String, Vec<(Seat, f32)>) {
    let (mut game, seats @ [wolf, _, _, doctor, victim, outcast, ..]) = town();
    game.night(victim, wolf, doctor);
    game.day(Some(outcast));
    game.night(doctor, wolf, doctor);
    let speeches = Vec::from_iter(speeches.iter().map(|&(seat, text)| (seats[seat], text)));
    discuss(&mut game, &speeches, seats[listener]);
    let Move::Speak(Some(reply)) = decide(&game, seats[listener]) else {
        panic!("it did not speak")
    };
    let view = game.view(Viewer::Seat(seats[listener]));
    (reply.to_string(), Reasoner::new(&PERSONAS[0], 1).suspicions(&view))
}

fn says(speech: &str, phrases: Phrases, [x, y]: [&str; 2]) -> bool {
    let fill = |wording: &&str| wording.replace("{x}", x).replace("{y}", y);
    Language::English.wordings(phrases).iter().map(fill).any(|sentence| speech.contains(&sentence))
}

#[test]
fn a_false_statement_is_pointed_out_and_counts_against_its_speaker() {
    for (lie, correction, about) in [
        ("Bruno voted for Cora yesterday.", phrases::WRONG_BALLOT, "Bruno"),
        ("Bruno did not vote for Fabian on day 1.", phrases::WRONG_BALLOT, "Bruno"),
        ("Fabian turned out to be a wolf.", phrases::WRONG_ROLE, "Fabian"),
        ("Remember that Cora claimed to be the doctor.", phrases::WRONG_WORDS, "Cora"),
        ("Look at Bruno. He defended Cora.", phrases::WRONG_WORDS, "Bruno"),
    ] {
        let (reply, suspicions) = reply_on_day_two(&[(6, lie)], 7);
        assert!(says(&reply, correction, ["Greta", about]), "{lie} => {reply}");
        assert!(suspicions[0].0.index() == 6 && suspicions[0].1 > suspicions[1].1 + 0.1, "{lie}");
    }
}

#[test]
fn what_is_true_supposed_or_uncheckable_is_not_called_false() {
    let unmoved = reply_on_day_two(&[], 7).1;
    for speech in [
        "Bruno voted for Fabian yesterday, and Fabian was a villager.",
        "If Bruno voted for Cora, I missed it.",
        "Agnes says Bruno voted for Cora.",
        "Have we heard that Bruno voted for Cora?",
        "Nobody said \"Bruno voted for Cora\".",
        "Edith was the wolf target.",
        "Bruno has not spoken about Cora.",
    ] {
        let (reply, suspicions) = reply_on_day_two(&[(6, speech)], 7);
        assert!(!reply.contains("contradicts") && suspicions == unmoved, "{speech} => {reply}");
    }
}

#[test]
fn asked_why_it_admits_to_having_no_reason() {
    let (mut game, [wolf, _, seer, doctor, victim, villager, ..]) = town();
    game.night(victim, wolf, doctor);
    let question = "Fabian, why is Agnes worse than Greta, who did the same?";
    discuss(&mut game, &[(villager, "I vote Agnes."), (seer, question)], villager);
    let Move::Speak(Some(reply)) = decide(&game, villager) else { panic!("it did not speak") };
    assert!(says(&reply, phrases::NO_REASON, ["Agnes", ""]), "{reply}");
    assert!(says(&reply, phrases::NO_WORSE, ["Agnes", "Greta"]), "{reply}");
}

#[test]
fn asked_about_its_ballot_it_says_where_that_went_and_why() {
    let (mut game, [wolf, mate, seer, doctor, victim, villager, ..]) = town();
    game.night(victim, wolf, doctor);
    while game.view(Viewer::Spectator).floor.is_some() {
        game.play(game.due().iter().next().unwrap(), Move::Speak(None));
    }
    let mut reasoner = Reasoner::new(&PERSONAS[4], 7);
    let ballot = reasoner.decide(&game.view(Viewer::Seat(villager))).unwrap().play;
    let target = ballot.target().unwrap();
    for seat in game.due().iter() {
        let ties_the_vote = (seat == seer).then_some(if target == wolf { mate } else { wolf });
        game.play(seat, if seat == villager { ballot.clone() } else { Move::Vote(ties_the_vote) });
    }
    game.night(doctor, wolf, doctor);
    discuss(&mut game, &[(seer, "Fabian, why did you vote for Elric yesterday?")], villager);
    let view = game.view(Viewer::Seat(villager));
    let restarted = Reasoner::new(&PERSONAS[4], 7);
    for (mut bot, motive) in [(reasoner, phrases::WAS_A_GUESS), (restarted, phrases::MOTIVE_LOST)] {
        let Move::Speak(Some(reply)) = bot.decide(&view).unwrap().play else { panic!() };
        assert!(reply.contains(&format!("ballot yesterday was {}.", view.name(target))), "{reply}");
        assert!(says(&reply, motive, ["", ""]), "{reply}");
    }
}

#[test]
fn a_seer_claim_made_under_fire_is_weaker_than_one_made_at_once() {
    let vision = "I am the seer. I checked Hugo, and Hugo is a wolf.";
    let belief = |first_speech: &str| {
        let (mut game, [claimant, _, _, doctor, victim, accuser, listener, target]) = town();
        game.night(victim, claimant, doctor);
        while let Some(seat) =
            game.due().iter().next().filter(|_| game.view(Viewer::Spectator).floor.is_some())
        {
            let text = match game.view(Viewer::Spectator).round {
                1 if seat == claimant => Some(first_speech),
                _ if seat == claimant => Some(vision),
                _ => (seat == accuser).then_some("Agnes is suspicious."),
            };
            game.play(seat, Move::Speak(text.map(Into::into)));
        }
        let odds = Reasoner::new(&PERSONAS[0], 1).suspicions(&game.view(Viewer::Seat(listener)));
        odds.into_iter().find(|odds| odds.0 == target).unwrap().1
    };
    assert!(belief("Vote Dorian.") < belief(vision) - 0.15);
}

#[test]
fn two_seers_are_the_topic_of_the_day() {
    let claims = [(0, "I am the seer. I checked Greta: innocent."), (2, "No, I am the seer.")];
    let (reply, _) = reply_on_day_two(&claims, 7);
    assert!(says(&reply, phrases::TWO_SEERS, ["Agnes", "Cora"]), "{reply}");
}

/// Whether a statement is true of `earlier`, the game before the speech that makes it.
fn is_true(statement: Statement, earlier: &View<'_>, names: &SeatNames) -> bool {
    let Statement { about, act, when, is_denied } = statement;
    let lines = earlier.lines.iter();
    let mut lines = lines.filter(|line| when.day(earlier.day).is_none_or(|day| day == line.day));
    let mut remarked = |wanted: &[Remark]| {
        lines.any(|line| match line.event {
            Event::Spoke { seat, text: Some(text), .. } if *seat == about => {
                hear(text, about, names).iter().any(|remark| wanted.contains(remark))
            }
            Event::BallotShown { seat, target } => {
                *seat == about && target.is_some_and(|target| act == Act::Voted(target))
            }
            _ => false,
        })
    };
    let shown = earlier.players[about.index()].role;
    is_denied
        != match act {
            Act::Voted(_) => remarked(&[]),
            Act::Accused(seat) => remarked(&[Remark::Accuses(seat), Remark::Votes(seat)]),
            Act::Defended(seat) => remarked(&[Remark::Defends(seat)]),
            Act::Claimed(role) => remarked(&[Remark::Claims(role)]),
            Act::DiedAs(role) => shown == Some(role),
            Act::DiedInnocent => shown.is_some_and(|role| role != Role::Werewolf),
            Act::KeptSilent => panic!("every reasoner speaks"),
        }
}

#[test]
fn all_that_it_says_of_the_record_is_true() {
    let mut statements = 0;
    for (rules, seed) in
        Rules::built_in().into_iter().flat_map(|rules| (0..10).map(move |it| (rules, it)))
    {
        let whole = play_game(rules, rules.usual_seats, Policy::Reasoner, Policy::Reasoner, seed);
        let (mut game, mut speakers) = (Game::new(rules), Seats::NONE);
        for event in whole.log() {
            if let Event::Spoke { seat, text: Some(text), .. } = event {
                let view = game.view(Viewer::Spectator);
                let names = Vec::from_iter(view.players.iter().map(|it| it.name));
                let names = SeatNames::new(&names, view.deal());
                assert!(view.day > 1 || !text.to_lowercase().contains("yesterday"), "{text}");
                for remark in hear(text, *seat, &names) {
                    match remark {
                        Remark::Recalls(statement) => {
                            statements += 1;
                            assert!(is_true(statement, &view, &names), "{statement:?} in {text}");
                        }
                        Remark::Accuses(target) => assert!(speakers.contains(target), "{text}"),
                        _ => {}
                    }
                }
                speakers = speakers.with(*seat);
            }
            game.evolve(event.clone());
        }
    }
    assert!(statements > 50, "{statements}");
}

#[test]
fn a_thought_names_its_ballot_and_admits_when_another_is_likelier() {
    let mut admissions = 0;
    for seed in 0..15 {
        let game = play_game(&TOWN, 8, Policy::Reasoner, Policy::Reasoner, seed);
        for pair in game.log().windows(2) {
            if let [Event::Thought { text, .. }, Event::Voted { target: Some(target), .. }] = pair {
                let first_sentence = text.split('.').next().unwrap();
                assert!(first_sentence.contains(game.name(*target)), "{text}");
                let is_admission = text.contains("On the odds alone");
                assert!(!is_admission || !text.contains("Nobody stands out"), "{text}");
                admissions += usize::from(is_admission);
            }
        }
    }
    assert!(admissions > 0);
}

#[test]
fn no_showy_phrase_is_heard_in_more_than_a_fifth_of_games() {
    let voice = |it: &Persona| {
        [it.mourns(), it.accuses(), it.denies(), it.leans(), it.votes(), it.asides()]
    };
    let common = [phrases::UNHEARD, phrases::JOIN_THE_CROWD, phrases::UNMOVED, phrases::SEER_FOUND];
    let showy = PERSONAS.iter().flat_map(voice).chain(common).flat_map(|phrases| phrases.showy);
    let parts = showy.filter_map(|wording| wording.split(['{', '}']).max_by_key(|part| part.len()));
    let mut counts =
        HashMap::<_, usize>::from_iter(parts.filter(|it| it.len() > 20).map(|it| (it, 0)));
    for (_, speeches) in TALK.iter() {
        let talk = String::from_iter(speeches.iter().map(|said| said.text.as_str()));
        counts.iter_mut().for_each(|(part, count)| *count += usize::from(talk.contains(part)));
    }
    let (part, most) = counts.into_iter().max_by_key(|it| it.1).unwrap();
    assert!((TALK.len() / 20..=TALK.len() / 5).contains(&most), "{part}: {most}");
}
