//! The reasoner checks what it is told, heeds what is true, and blames nobody for a doubt.

use super::*;
use crate::game::{Act, Cause, Heard, Speech, Statement};
use rand::seq::IndexedRandom;

/// A living player who helped to vote out an innocent on day 1, that innocent, and a player for whom
/// the first did not vote. It is `None` on any day but the second.
fn wrong_voter(view: &View<'_>) -> Option<[Seat; 3]> {
    let vote = *view.votes().first()?;
    let outcast = vote.out.filter(|&it| !view.shown(Role::is_in_pack).contains(it))?;
    let voter = vote.ballots.against(outcast).among(view.alive()).without(guest()).iter().next()?;
    let dead = view.players.iter().find(|it| it.death.is_some_and(|it| it.cause == Cause::Night));
    (view.day == 2).then_some([voter, outcast, dead?.seat])
}

/// On day 2, calls for a vote against the wrong voter, with one of `reasons` filled in.
fn argue(view: &View<'_>, own: Move, reasons: &[&str], rng: &mut SmallRng) -> Move {
    let Some(seats) = wrong_voter(view).filter(|_| matches!(own, Move::Speak(_))) else {
        return own;
    };
    let [x, y, z] = seats.map(|seat| view.name(seat));
    let reason = reasons.choose(rng).unwrap().replace("{x}", x).replace("{y}", y).replace("{z}", z);
    Move::Speak(Some(format!("{reason} Vote {x}.").into()))
}

const NONSENSE: Script = |view, own, rng| argue(view, own, &["Turnips and moonlight."], rng);
const LIE: Script = |view, own, rng| argue(view, own, &["{x} voted for {z} yesterday."], rng);
/// None of these is among the speeches that the listener was trained on.
const TRUTH: Script = |view, own, rng| {
    let reasons = [
        "{x} helped vote out {y}, who was innocent.",
        "We buried {y} for nothing, and one of the ballots that did it was {x}'s.",
        "Yesterday {x} put a vote on {y}, and we all saw what {y} turned out to be.",
        "{y} was one of us, and {x} voted to be rid of {y} anyway.",
        "Count the hands that went up against {y}: {x} was among those voters.",
    ];
    argue(view, own, &reasons, rng)
};

/// The share of the house's ballots on day 2 that went where the guest asked.
fn ballots_won(script: Script, games: u64) -> f64 {
    let of_game = |seed| {
        let whole = play_as_guest(script, seed);
        let second_vote =
            whole.log().iter().enumerate().filter(|it| *it.1 == Event::VoteOpened).nth(1)?;
        let mut game = Game::new(&TOWN);
        game.extend(whole.log()[..second_vote.0].iter().cloned());
        let [voter, ..] =
            wrong_voter(&game.view(Viewer::Spectator)).filter(|_| game.is_alive(guest()))?;
        let ballots = whole.view(Viewer::Spectator).votes()[1].ballots.iter();
        Some(
            ballots
                .filter(move |it| it.0 != guest() && it.0 != voter)
                .map(move |it| it.1 == Some(voter)),
        )
    };
    share((0..games).filter_map(of_game).flatten())
}

#[test]
#[ignore = "it takes hundreds of games to be sure of these rates; .ci/run plays them"]
fn a_true_reason_wins_more_ballots_than_nonsense_and_a_lie_fewer() {
    let [truth, nonsense, lie] = [TRUTH, NONSENSE, LIE].map(|it| ballots_won(it, sample_size(800)));
    println!("true {truth:.3}, nonsense {nonsense:.3}, false {lie:.3}");
    assert!(truth >= nonsense + 0.1 && lie < nonsense);
}

/// The record after Greta's speech on the day after everyone voted Fabian out.
fn after(speech: Speech) -> (Record, Seat) {
    let (mut game, [wolf, _, _, doctor, victim, outcast, speaker, _]) = town();
    game.night(victim, wolf, doctor);
    game.day(Some(outcast));
    game.night(doctor, wolf, doctor);
    while game.ask(speaker).is_none() {
        let seat = game.due().iter().next().unwrap();
        say(&mut game, seat, "Good morning.");
    }
    game.play(speaker, Move::Speak(Some(speech)));
    (record(&game), speaker)
}

#[test]
fn a_plain_falsehood_about_a_ballot_or_a_death_counts_against_its_speaker() {
    let (honest, speaker) = after("Bruno voted for Fabian yesterday.".into());
    assert_eq!(honest.of(speaker).today.false_statement, None);
    for lie in [
        "Bruno voted for Edith yesterday.",
        "Bruno did not vote for Fabian.",
        "Fabian turned out to be a wolf.",
    ] {
        let (record, _) = after(lie.into());
        assert!(record.of(speaker).today.false_statement.is_some(), "{lie}");
        let chance = |record: &Record| record.beliefs.odds(&record.known).unwrap().wolf(speaker);
        assert!(chance(&record) > chance(&honest), "{lie}");
    }
}

#[test]
fn names_from_different_sentences_make_nobody_a_liar() {
    for truth in [
        "Of all the doors, they picked Edith. Bruno voted for Fabian only when he was past saving.",
        "Edith was a villager. That was our principal asset. Bruno spent a vote on Fabian on day 1, \
         when there were better places for it.",
    ] {
        let (record, speaker) = after(truth.into());
        assert_eq!(record.of(speaker).today.false_statement, None, "{truth}");
    }
}

#[test]
fn nothing_is_called_false_that_was_heard_with_doubt_or_is_about_talk() {
    let (_, [_, bruno, cora, _, edith, ..]) = town();
    let acts = [Act::Accused(cora), Act::Defended(cora), Act::Claimed(Role::Seer), Act::KeptSilent];
    for (act, is_sure) in acts.map(|it| (it, true)).into_iter().chain([(Act::Voted(edith), false)])
    {
        let speech = Speech::from("Something.");
        speech.heard_or(|| {
            vec![Heard { remark: Remark::Recalls(Statement { about: bruno, act }), is_sure }]
        });
        let (record, speaker) = after(speech);
        assert_eq!(record.of(speaker).today.false_statement, None, "{act:?}");
    }
}

#[test]
fn repeating_a_reason_adds_nothing() {
    let (record, _) = after("Bruno voted for Fabian, who was innocent. Bruno pushed Fabian. Yes, Bruno voted for Fabian. Vote Bruno.".into());
    assert_eq!(record.reasons.len(), 1);
}

#[test]
fn every_statement_that_a_bot_makes_is_true() {
    let mut statements = 0;
    for whole in
        Rules::built_in().into_iter().flat_map(|rules| games(rules, [Policy::Reasoner; 2], 8))
    {
        let mut record = Record::of_table(whole.sight(guest()));
        for event in whole.sight(guest()).public_since(&mut Default::default()) {
            for remark in event.answer().iter().flat_map(|it| remarks(&it.1.played)) {
                if let Remark::Recalls(statement) = remark {
                    statements += 1;
                    assert_eq!(record.check(statement), Some(true), "{statement:?}");
                }
            }
            record.read(event);
        }
    }
    assert!(statements > 50, "{statements}");
}
