//! Rulesets as users write them, and games under random ones.

use super::twins::can_tell;
use super::*;
use rand::seq::{IndexedRandom, SliceRandom};

const TEN: &str = r#"name = "ten"
extends = "town"
deck = ["werewolf", "werewolf", "werewolf", "seer", "hunter", "villager", "villager", "villager", "villager", "villager"]
"#;

/// Rules in which every key has a random value, drawn again until they are valid.
pub fn random_rules(rng: &mut SmallRng) -> &'static Rules {
    const VOTING: &str = "'hidden' 'shown_at_dawn' 'open' 'spoken'";
    let flags = "gathers pack_may_kill_own seer_sees_role seer_may_repeat doctor_may_self \
        doctor_may_repeat doctor_learns_of_save whispers may_abstain in_turn death_reveals_role \
        last_words may_resign";
    let keys = [
        ("names", "'village' 'Player0' 'No.1'"),
        ("smaller_tables", "[] [] [4] [5,7]"),
        ("first_kill", "1 1 2 3"),
        ("first_peek", "1 1 2 3"),
        ("first_vote", "1 1 2 3"),
        ("pack_talk", "0 1 2"),
        ("pack_ballots", VOTING),
        ("pack", "'plurality' 'clear_plurality' 'lowest_target' 'opener' 'first_wolf'"),
        ("witch_may_self", "'always' 'first_night' 'never'"),
        ("may_pass", "[] ['werewolf'] ['seer','doctor']"),
        ("talk", "'rounds' 'circle' 'open' 'open_until_voted'"),
        ("speeches", "1 2"),
        ("ballots", VOTING),
        ("tie", "'nobody' 'lot' 'runoff'"),
        ("wolves_win", "'parity' 'slaughter'"),
        ("stall", "{after_day=3} {after_day=30} {quiet_days=3}"),
        ("missed", "'random_target' 'first_target' 'pass' {strikes=1} {strikes=3}"),
    ];
    loop {
        let mut deck = vec!["werewolf"; rng.random_range(1..4)];
        deck.extend((0..rng.random_range(3..10)).map(|_| Role::ALL.choose(rng).unwrap().word()));
        deck.shuffle(rng);
        let mut night = vec![vec![]; 3];
        for role in ["werewolf", "seer", "doctor", "witch"] {
            night.get_mut(rng.random_range(0..4)).into_iter().for_each(|step| step.push(role));
        }
        let mut file = format!("name = 'random'\ndeck = {deck:?}\nnight = {night:?}\n");
        for (key, values) in flags.split(' ').map(|flag| (flag, "true false")).chain(keys) {
            file += &format!("{key} = {}\n", values.split(' ').choose(rng).unwrap());
        }
        if let Ok(rules) = Rules::parse(&file) {
            return rules;
        }
    }
}

/// Plays a game under random rules, and checks what each seat can see along the way.
fn check_random_game(seed: u64) {
    let rng = &mut rng(seed);
    let rules = random_rules(rng);
    let mut game = any_deal_under(rules, rng);
    for step in 0..5000 {
        let Some(command) = random_command(&game, rng) else { break };
        let (due, view) = (game.due(), game.view(Viewer::Spectator));
        let is_secret = |seat| game.ask(seat).is_some_and(|ask| ask.question.is_night_action());
        assert!(view.pending.among(due.filter(is_secret)).is_empty(), "seed {seed}");
        let seat = game.state.seats.iter().nth(step % (view.players.len() + 1));
        let view = seat.map_or(view, |seat| game.view(Viewer::Seat(seat)));
        assert!(view.lines.iter().all(|line| can_tell(&game, seat, line.event)), "seed {seed}");
        for player in view.players.iter().filter(|player| player.role.is_some()) {
            let is_shown = rules.death_reveals_role || player.role == Some(Role::Hunter);
            assert!(is_shown && !player.is_alive(), "seed {seed}");
        }
        game.run(command, rng);
    }
    assert!(game.winner().is_some(), "seed {seed} does not end");
    assert_eq!(replay(rules, game.log()).err(), None, "seed {seed}");
    let view = game.view(Viewer::Spectator);
    let voted_out =
        view.players.iter().filter(|it| it.death.is_some_and(|it| it.cause == Cause::Vote));
    let counted = view.votes().into_iter().filter_map(|vote| {
        vote.out.filter(|&out| {
            game.log.contains(&Event::Ended { winner: Winner::Draw, ending: Ending::Aborted })
                || !vote.ballots.against(out).is_empty()
        })
    });
    assert_eq!(Seats::from_iter(counted), voted_out.map(|it| it.seat).collect(), "seed {seed}");
}

#[test]
fn games_under_random_rules_end_keep_their_secrets_and_replay() {
    (0..300).for_each(check_random_game);
}

#[test]
#[ignore = "it plays 10,000 games; .ci/run plays them"]
fn many_more_games_under_random_rules_do_too() {
    (300..10_300).for_each(check_random_game);
}

#[test]
fn rules_read_back_from_their_file_and_their_json_as_the_same_copy() {
    let rng = &mut rng(0);
    for rules in (0..100).map(|_| random_rules(rng)) {
        assert!(std::ptr::eq(Rules::parse(&rules.to_toml()).unwrap(), rules));
    }
    for rules in Rules::built_in() {
        let json = serde_json::to_value(rules).unwrap();
        assert!(std::ptr::eq(Rules::from_json(json).unwrap(), rules));
    }
}

#[test]
fn changing_only_the_deck_is_enough() {
    assert_eq!(Rules::parse(TEN).unwrap().usual_seats, 10);
    let deck = "deck = ['Wolf', 'witch', 'bodyguard', 'villager', 'villager', 'villager']";
    for base in Rules::built_in() {
        let rules = Rules::parse(&format!("name = 'six'\nextends = '{}'\n{deck}", base.name));
        let rules = rules.unwrap();
        assert_eq!((Vec::from_iter(rules.sizes()), rules.usual_seats), (vec![6], 6));
        assert!(rules.step_of(Role::Doctor).is_some());
        assert!(rules.step_of(Role::Witch) > rules.step_of(Role::Werewolf));
    }
}

#[test]
fn a_mistake_names_its_line_and_what_is_allowed() {
    let mistakes = [
        ("tie = 'coin'", "expected one of `nobody`, `lot`, `runoff`"),
        ("speeches = 0", "in a day, 1 to 20"),
        ("speeches = 'two'", "in a day, 1 to 20"),
        ("speaches = 1", "no key speaches. The keys are name,"),
        ("deck = ['seer', 'villager', 'villager', 'villager']", "there is no werewolf"),
        ("deck = ['wolf', 'wolf', 'seer', 'villager']", "have won at the deal"),
        ("deck = ['wolf', 'cupid', 'seer', 'villager']", "\"hunter\", \"medium\""),
        ("deck = ['wolf', 'seer', 'villager']", "4 to 12 seats"),
        ("night = [['witch', 'wolf']]", "later step than the wolves"),
        ("extends = 'city'", "town, seven"),
        ("stalemate = 'nobody'", "\"wolves\" or \"draw\""),
        ("act_time = 45", "\"1s\" to \"24h\""),
        ("tie = lot", "quoted"),
    ];
    for (line, advice) in mistakes {
        let error = Rules::parse(&format!("name = 'mine'\n\n{line}\n")).unwrap_err().to_string();
        assert!(error.starts_with("line 3: ") && error.contains(advice), "{error}");
    }
    let error = Rules::parse("\nname = 'Town'").unwrap_err().to_string();
    assert!(error.starts_with("line 2: name: Town is built in"), "{error}");
}
