//! The reasoner understands what it says, in each language.

use super::*;
use crate::game::tests::{NAMES, seats};
use crate::house::listen::{Plan, hear_plan};
use crate::house::reasoner::phrases::Phrases;

const NUMBERS: [&str; 6] = ["No.1", "No.2", "No.3", "No.4", "No.5", "No.6"];
const TABLES: [(Language, &[&str]); 3] =
    [(Language::English, &NAMES), (Language::English, &NUMBERS), (Language::Chinese, &NUMBERS)];

fn seat_names(names: &[&str]) -> SeatNames {
    SeatNames::new(names, &Rules::named("witch").unwrap().deck)
}

/// Each wording, about the second and third players.
fn sentences(language: Language, names: &[&str], phrases: Phrases) -> Vec<String> {
    let fill = |phrase: &&str| {
        phrase
            .replace("{x}", &language.name(names[1]))
            .replace("{y}", &language.name(names[2]))
            .replace("{role}", language.role(Role::Seer))
            .replace("{day}", &language.day(1, 2))
    };
    language.wordings(phrases).iter().map(fill).collect()
}

#[test]
fn every_phrase_is_heard_as_it_is_meant() {
    let [me, x, ..] = seats();
    let mut misheard = Vec::new();
    let mut check = |phrases: Phrases, meant: &[Remark]| {
        for (language, names) in TABLES {
            for text in sentences(language, names, phrases) {
                let heard = hear(&text, me, &seat_names(names));
                let is_binding = |remark: &&Remark| {
                    !matches!(
                        remark,
                        Remark::Accuses(_)
                            | Remark::Defends(_)
                            | Remark::Asks(_)
                            | Remark::Recalls(_)
                    )
                };
                if !meant.iter().all(|remark| heard.contains(remark))
                    || !heard.iter().filter(is_binding).all(|remark| meant.contains(remark))
                {
                    misheard.push(format!("{text} => {heard:?}"));
                }
            }
        }
    };
    for persona in &PERSONAS {
        check(persona.leans(), &[Remark::Votes(x)]);
        check(persona.votes(), &[Remark::Votes(x)]);
        check(persona.accuses(), &[Remark::Accuses(x)]);
        check(persona.trusts(), &[Remark::Defends(x)]);
        check(persona.asks(), &[Remark::Asks(x)]);
        for phrases in [persona.mourns(), persona.denies(), persona.retracts(), persona.asides()] {
            check(phrases, &[]);
        }
    }
    for about_a_ballot in [phrases::MY_BALLOT, phrases::WAS_A_REASON, phrases::WAS_THE_NUMBERS] {
        check(about_a_ballot, &[]);
    }
    check(phrases::LAST_WISH, &[Remark::Votes(x)]);
    let (seer, witch) = (Remark::Claims(Role::Seer), Remark::Claims(Role::Witch));
    for phrases in
        [phrases::CLAIM, phrases::CLAIM_UNDER_FIRE, phrases::COUNTERCLAIM, phrases::LAST_CLAIM]
    {
        check(phrases, &[seer]);
    }
    check(phrases::SAW_A_WOLF, &[seer, Remark::Reports { target: x, is_wolf: true }]);
    check(phrases::SAW_AN_INNOCENT, &[seer, Remark::Reports { target: x, is_wolf: false }]);
    check(phrases::SAVED, &[witch, Remark::Saved(x)]);
    check(phrases::SAVED_MYSELF, &[witch, Remark::Saved(me)]);
    check(phrases::POISONED, &[witch, Remark::Poisoned(x)]);
    assert!(misheard.is_empty(), "{}", misheard.join("\n"));
}

#[test]
fn a_wolf_understands_its_partner() {
    let [me, x, ..] = seats();
    let (vote, kill) = (Plan { vote: Some(x), kill: None }, Plan { vote: None, kill: Some(x) });
    for (phrases, meant) in [
        (phrases::PACK_KILL, kill),
        (phrases::PACK_VOTE, vote),
        (phrases::PACK_SORRY, vote),
        (phrases::PACK_AGREED, Plan::default()),
        (phrases::PACK_REASON, Plan::default()),
    ] {
        for (language, names) in TABLES {
            for text in sentences(language, names, phrases) {
                let pack = crate::game::Seats::only(me);
                assert_eq!(hear_plan(&text, &seat_names(names), pack, false), meant, "{text}");
            }
        }
    }
}

#[test]
fn whole_speeches_fit_the_rules_and_an_innocent_is_never_heard_to_lie() {
    for (rules, language) in [
        ("seven", Language::English),
        ("witch", Language::English),
        ("witch", Language::Chinese),
        ("commons", Language::English),
    ] {
        let rules = Rules::named(rules).unwrap();
        for seed in 0..30 {
            let game = crate::house::rollouts::play_game_with(
                |record, persona, seed| {
                    let mut reasoner = Reasoner::sharing(record, persona, seed);
                    reasoner.speak_in(language);
                    reasoner
                },
                rules,
                rules.usual_seats,
                [Policy::Reasoner; 2],
                seed,
            );
            let view = game.view(Viewer::Spectator);
            let seat_names =
                SeatNames::new(&Vec::from_iter(view.players.iter().map(|it| it.name)), view.deal());
            let role = |seat: Seat| view.players[seat.index()].role.unwrap();
            let used = |power, target| {
                let witch = view.players.iter().find(|it| it.role == Some(Role::Witch)).unwrap();
                game.answers(witch.seat).any(|answer| answer.played == Move::Use(power, target))
            };
            for event in game.log() {
                let Event::Spoke { seat, text: Some(text), .. } = event else { continue };
                assert!(text.chars().count() <= rules.speech_limit, "{text}");
                assert_eq!(
                    text.contains(|c: char| c.is_ascii_alphabetic()),
                    language == Language::English,
                    "{text}"
                );
                let heard = hear(text, *seat, &seat_names);
                let votes = heard.iter().filter(|remark| matches!(remark, Remark::Votes(_)));
                assert_eq!(votes.count(), 1, "{text}");
                let is_true = |remark: &Remark| match *remark {
                    Remark::Claims(claimed) => claimed == role(*seat),
                    Remark::Reports { target, is_wolf } => {
                        is_wolf == (role(target) == Role::Werewolf)
                    }
                    Remark::Saved(target) => used(Power::Save, target),
                    Remark::Poisoned(target) => used(Power::Poison, target),
                    _ => true,
                };
                assert!(role(*seat) == Role::Werewolf || heard.iter().all(is_true), "{text}");
            }
        }
    }
}
