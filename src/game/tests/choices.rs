use super::*;

fn vote(typed: &str) -> Result<Move, &'static str> {
    let (mut game, [wolf, _, _, doctor, victim, ..]) = town();
    game.night(victim, wolf, doctor);
    game.run_out_the_phase();
    let play = game.read_choice(wolf, game.ask(wolf).unwrap(), typed).map_err(|no| no.code())?;
    game.try_play(wolf, play.clone()).map_err(|no| no.code())?;
    Ok(play)
}

#[test]
fn a_name_is_read_as_a_model_types_it() {
    let forms = [
        "Cora",
        " cORA ",
        "\"Cora\"",
        "**Cora**",
        "@Cora",
        "Cora.",
        "I vote for Cora",
        "_Cora_",
        "“Cora”, yes Cora",
        "投Cora",
    ];
    for typed in forms {
        assert_eq!(vote(typed), Ok(Move::Vote(Some(seats()[2]))), "{typed}");
    }
    for typed in ["abstain", "I ABSTAIN.", "nobody", "no one", "skip"] {
        assert_eq!(vote(typed), Ok(Move::Vote(None)), "{typed}");
    }
}

#[test]
fn a_bad_choice_names_its_cause() {
    assert_eq!(vote("Cora or Hugo"), Err("target_ambiguous"));
    assert_eq!(vote("Cora, else abstain"), Err("target_ambiguous"));
    assert_eq!(vote("Coral"), Err("target_unknown"));
    assert_eq!(vote(""), Err("target_unknown"));
    assert_eq!(vote("Edith"), Err("target_dead"));
    assert_eq!(vote("Agnes"), Err("target_not_allowed"));
}

#[test]
fn the_doctor_can_say_myself() {
    let (game, [_, _, _, doctor, ..]) = town();
    let choice = game.read_choice(doctor, game.ask(doctor).unwrap(), "myself");
    assert_eq!(choice, Ok(Move::Use(Power::Protect, doctor)));
}
