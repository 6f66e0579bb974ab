//! Pairs of games that differ only in what one viewer may not know.

use super::*;
use rand::RngExt;
use rand::seq::SliceRandom;

/// A game in progress, and a twin with another deal, other night choices, other whispers, other
/// hidden ballots and other players still to act, in which the same things happened as far as
/// `viewer` can tell.
///
/// The twin is found by playing real commands, so it is a legal game. This module judges what a
/// viewer can tell by its own list, not by the audiences under test.
pub fn twins(rules: &'static Rules, seed: u64, viewer: Option<Seat>) -> (Game, Game) {
    let rng = &mut rng(seed);
    loop {
        let mut game = shuffled(rules, rng);
        for _ in 0..rng.random_range(0..70) {
            if let Some(command) = random_command(&game, rng) {
                game.run(command, rng);
            }
        }
        if game.winner().is_some() {
            continue;
        }
        let twin = (0..400).find_map(|_| shadow(&game, viewer, rng));
        if let Some(twin) = twin.filter(|twin| twin.log != game.log) {
            return (game, twin);
        }
    }
}

fn shuffled(rules: &'static Rules, rng: &mut SmallRng) -> Game {
    let mut roles = rules.deal(rules.usual_seats).to_vec();
    roles.shuffle(rng);
    dealt_under(rules, &roles, rng)
}

pub(super) fn can_tell(game: &Game, viewer: Option<Seat>, event: &Event) -> bool {
    match *event {
        Event::Woke { .. } | Event::Arrived { .. } => false,
        Event::PackMet { .. }
        | Event::PackChose { .. }
        | Event::Conferred { .. }
        | Event::TurnsDrawn { at_night: true, .. }
        | Event::PackBallotShown { .. }
        | Event::PackSpoke { .. } => viewer.is_some_and(|seat| game.state.wolves.contains(seat)),
        Event::Whispered { seat, to, .. } => viewer == Some(seat) || viewer == Some(to),
        Event::Dealt { seat, .. }
        | Event::Chose { seat, .. }
        | Event::Passed { seat, .. }
        | Event::Struck { seat, at_night: true }
        | Event::VictimShown { witch: seat, .. }
        | Event::Saved { doctor: seat, .. }
        | Event::Armed { hunter: seat }
        | Event::Saw { seer: seat, .. } => viewer == Some(seat),
        // That a seat has voted is public. Its ballot is checked when it is shown.
        Event::Voted { seat, .. } => viewer == Some(seat),
        _ => true,
    }
}

fn told(game: &Game, viewer: Option<Seat>) -> Vec<&Event> {
    game.log.iter().filter(|event| can_tell(game, viewer, event)).collect()
}

/// The moves that the viewer knows were made, each with the day and whether it was night.
fn known_moves(game: &Game, viewer: Option<Seat>) -> Vec<((u8, bool), Seat, Answer)> {
    let mut now = state::Moment::OPENING;
    let known = game.log.iter().filter_map(|event| {
        now = now.after(event);
        let (seat, answer) = event.answer()?;
        let is_known = can_tell(game, viewer, event) || matches!(event, Event::Voted { .. });
        is_known.then_some(((now.day, now.phase == Phase::Night), seat, answer))
    });
    known.collect()
}

fn time_of(game: &Game) -> (u8, bool) {
    (game.state.now.day, game.state.now.phase == Phase::Night)
}

fn shadow(game: &Game, viewer: Option<Seat>, rng: &mut SmallRng) -> Option<Game> {
    let target = told(game, viewer);
    let mut twin = shuffled(game.rules(), rng);
    let differs = |seat: &Seat| twin.state.roles[seat.index()] != game.state.roles[seat.index()];
    if game.rules().death_reveals_role && game.dead().iter().any(differs) {
        return None;
    }
    let agrees = |twin: &Game| target.starts_with(&told(twin, viewer));
    let mut dusk = None;
    while agrees(&twin) {
        let Some(next) = next_command(game, &twin, viewer, rng) else { break };
        let at_night = time_of(&twin).1;
        let before = dusk.get_or_insert_with(|| twin.clone()).clone();
        let mut events = twin.decide(next, rng).ok()?;
        copy_speaking_order(game, &twin, &mut events);
        twin.extend(events);
        if at_night && !agrees(&twin) && rng.random_range(0..30) != 0 {
            twin = before; // Try the night again: most choices kill somebody else.
        } else if !time_of(&twin).1 || !at_night {
            dusk = None;
        }
    }
    // How far a night has got is timing, which a seat learns by being asked.
    let is_asked = |game: &Game| viewer.is_some_and(|seat| game.due().contains(seat));
    (told(&twin, viewer) == target && is_asked(&twin) == is_asked(game)).then_some(twin)
}

/// The order is a random draw, so any order is a legal one.
fn copy_speaking_order(game: &Game, twin: &Game, events: &mut [Event]) {
    let is_round = |event: &&Event| matches!(event, Event::RoundOpened { .. });
    let original = game.log.iter().filter(is_round).nth(twin.log.iter().filter(is_round).count());
    if let (Some(last @ Event::RoundOpened { .. }), Some(original)) = (events.last_mut(), original)
    {
        *last = original.clone();
    }
}

fn next_command(
    game: &Game,
    twin: &Game,
    viewer: Option<Seat>,
    rng: &mut SmallRng,
) -> Option<Command> {
    let (now, is_last) = (time_of(twin), time_of(twin) == time_of(game));
    let others = twin.state.alive.filter(|seat| viewer != Some(seat));
    let play = |seat, play| Command::Play { seat, play, thought: None };
    let known = known_moves(game, viewer).into_iter().nth(known_moves(twin, viewer).len());
    let known = known.filter(|(time, seat, answer)| {
        *time == now && (!now.1 || answer.played == Move::Resign || twin.due().contains(*seat))
    });
    if let Some((from, to)) = others.draw(rng).zip(others.draw(rng))
        && let whisper = Move::Whisper(to, "Another secret.".into())
        && twin.check(from, &whisper).is_ok()
        && rng.random_range(0..8) == 0
    {
        return Some(play(from, whisper));
    }
    if let Some((_, seat, answer)) = known {
        let is_hidden = is_last && game.state.is_voting() && viewer != Some(seat);
        return Some(match answer.played {
            Move::Vote(_) if is_hidden => {
                play(seat, twin.ask_about(seat, Question::Vote).ok()?.options().choose(rng)?)
            }
            _ if answer.missed => Command::Miss { seat },
            played => play(seat, played),
        });
    }
    if !now.1 || (is_last && rng.random_range(0..3) == 0) {
        return None;
    }
    random_move(twin, twin.due().among(others).draw(rng)?, rng)
}
