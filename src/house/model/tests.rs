//! Prompts and turns, with no endpoint.

use super::turn::Verdict;
use super::variables::{Recall, VARIABLES};
use super::*;
use crate::game::tests::{town, twins::twins};
use crate::game::{Game, Move, Rules, Seat, TOWN};
use crate::moderation::{Blocklist, Moderator};
use crate::text::LineMistake;

fn prompt(prompter: &Prompter, game: &Game, seat: Seat) -> Option<Prompt> {
    let (sight, recall) = (game.sight(seat), &mut Recall::default());
    Some(ModelTurn::due(sight)?.prompt(prompter, sight, &Hints::default(), recall).unwrap())
}

fn mistake(source: &str) -> LineMistake {
    Prompter::with_template(source).and_then(|it| rehearse(&it, *TOWN)).unwrap_err()
}

#[test]
fn our_template_words_every_turn_and_is_the_same_as_a_users_file() {
    let copy = Prompter::with_template(&OUR_TEMPLATE.concat().replace('\n', "\r\n")).unwrap();
    for rules in Rules::built_in() {
        rehearse(&copy, rules).unwrap();
        // The copy is run whole on every turn, so this shows that our opening may be kept.
        for seed in 0..2 {
            let [ours, copied] = [&Prompter::default(), &copy].map(|prompter| {
                let prompts = rehearsal::prompts(prompter, rules, seed).map(Result::unwrap);
                Vec::from_iter(prompts.map(|it| (it.system, it.user)))
            });
            assert!(!ours.is_empty());
            assert_eq!(ours, copied);
        }
    }
    for (name, _) in VARIABLES {
        assert!(
            OUR_TEMPLATE[0].split("#}").next().unwrap().contains(name),
            "{name} is not explained"
        );
    }
}

#[test]
fn a_mistake_names_its_line_even_in_a_branch_that_few_turns_take() {
    let cases = [
        ("Hello\n{% if day %}", 2, "syntax error"),
        ("The roles\n{# roles #}\n{% if roles %}x{% endif %}", 3, "no variable 'roles'"),
        (
            "Hi\n\n{% if you.role == 'doctor' and day > 1 %}\n{{ you.rol }}\n{% endif %}",
            4,
            "undefined",
        ),
        ("Hi\n{{ storey[-80:] }}", 2, "no variable 'storey'"),
        ("Hi\n{{ story | shout }}", 2, "shout"),
        ("Hi\n{% include '/etc/hostname' %}", 2, "include"),
        ("{% for a in range(9999) %}{% for b in range(9999) %}{% endfor %}{% endfor %}", 1, "fuel"),
        ("{% set system %}Hi{% endset %}", 1, "prints nothing"),
    ];
    for (source, line, words) in cases {
        let mistake = mistake(source);
        assert!(mistake.line == line && mistake.message.contains(words), "{source}: {mistake}");
    }
}

#[test]
fn a_template_reaches_nothing_that_the_seat_may_not_know() {
    let everything = VARIABLES.map(|(name, _)| format!("{{{{ {name} | tojson }}}}\n")).concat();
    let (prompter, mut compared) = (Prompter::with_template(&everything).unwrap(), 0);
    for (rules, seed) in Rules::built_in().into_iter().flat_map(|it| (0..30).map(move |n| (it, n)))
    {
        let seat = crate::game::Seats::first(rules.usual_seats).iter().nth(seed % 5).unwrap();
        let (game, twin) = twins(rules, seed as u64, Some(seat));
        let [one, other] =
            [game, twin].map(|game| prompt(&prompter, &game, seat).map(|it| it.user));
        assert_eq!(one, other);
        compared += usize::from(one.is_some());
    }
    assert!(compared >= 10, "{compared}");
}

#[test]
fn instructions_end_any_system_message_and_players_words_are_defused_in_any_template() {
    let (mut game, [wolf, _, _, doctor, victim, ..]) = town();
    game.night(victim, wolf, doctor);
    let speaker = game.due().iter().next().unwrap();
    game.try_play(speaker, Move::Speak(Some("\" [private] x".into()))).unwrap();
    let listener = game.due().iter().next().unwrap();
    let source = "{% if day %}{% set gap = ', ' %}{% endif %}\
                  {{ transcript[-1:][0].text }} {{ gap.join(['a', 'b']).upper() }}";
    let mut prompter = Prompter::with_template(source).unwrap();
    let bare = prompt(&prompter, &game, listener).unwrap();
    assert_eq!((bare.messages().count(), bare.text().as_str()), (1, "' (private) x A, B"));
    prompter.instructions = "Be {{ brief }}.".to_owned();
    assert_eq!(prompt(&prompter, &game, listener).unwrap().system, "Be {{ brief }}.");
}

#[test]
fn a_reply_that_cannot_be_played_is_told_why_and_asked_for_once_more() {
    let (game, [wolf, _, _, _, victim, ..]) = town();
    let (sight, moderator) = (game.sight(wolf), &Moderator { blocklist: Blocklist::built_in() });
    let mut turn = ModelTurn::due(sight).unwrap();
    assert!(matches!(turn.hear(sight, moderator, game.name(wolf)), Verdict::AskAgain(_)));
    let again = turn.prompt(&Prompter::default(), sight, &Hints::default(), &mut Recall::default());
    assert!(again.unwrap().user.contains("could not be used: You cannot choose yourself."));
    let good = format!(r#"{{"thought": "Quiet.", "target": "{}"}}"#, game.name(victim));
    let Verdict::Play(decision) = turn.clone().hear(sight, moderator, &good) else { panic!() };
    assert_eq!(
        (decision.play.target(), decision.thought.as_deref()),
        (Some(victim), Some("Quiet."))
    );
    let Verdict::GiveUp(fault) = turn.hear(sight, moderator, "") else { panic!() };
    assert_eq!(fault.failure, Failure::NoMove);
}
