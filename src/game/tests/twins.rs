//! Pairs of games that differ only in what one viewer may not know.

use super::*;
use rand::seq::SliceRandom;

/// A game in progress, and a twin with another deal, other night choices, other hidden ballots
/// and other players still to act, in which the same things happened as far as `viewer` can tell.
///
/// The twin is found by playing real commands, so it is a legal game. This module judges what a
/// viewer can tell by its own list, not by the audiences under test.
pub fn twins(seed: u64, viewer: Option<Seat>) -> (Game, Game) {
    let rng = &mut rng(seed);
    loop {
        let mut game = dealt(&shuffled(rng));
        for _ in 0..(0..70).choose(rng).unwrap() {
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

fn shuffled(rng: &mut SmallRng) -> Vec<Role> {
    let mut roles = TOWN.deal.to_vec();
    roles.shuffle(rng);
    roles
}

fn can_tell(game: &Game, viewer: Option<Seat>, event: &Event) -> bool {
    match *event {
        Event::Woke { .. } => false,
        Event::PackMet { .. } | Event::PackChose { .. } => {
            viewer.is_some_and(|seat| game.state.wolves.contains(seat))
        }
        Event::Dealt { seat, .. } | Event::Chose { seat, .. } | Event::Saw { seer: seat, .. } => {
            viewer == Some(seat)
        }
        // That a seat has voted is public. Its ballot is checked when it is shown.
        Event::Voted { seat, .. } => viewer == Some(seat),
        _ => true,
    }
}

fn told(game: &Game, viewer: Option<Seat>) -> Vec<&Event> {
    game.log.iter().filter(|event| can_tell(game, viewer, event)).collect()
}

fn shadow(game: &Game, viewer: Option<Seat>, rng: &mut SmallRng) -> Option<Game> {
    let target = told(game, viewer);
    let mut twin = dealt(&shuffled(rng));
    if game
        .dead()
        .iter()
        .any(|seat| twin.state.roles[seat.index()] != game.state.roles[seat.index()])
    {
        return None;
    }
    let agrees = |twin: &Game| target.starts_with(&told(twin, viewer));
    let mut opening = None;
    while agrees(&twin) {
        let Some(next) = next_command(game, &twin, viewer, rng) else { break };
        let at_night = twin.state.now.phase == Phase::Night;
        let before = opening.get_or_insert_with(|| twin.clone()).clone();
        let mut events = twin.decide(next, rng).unwrap();
        copy_speaking_order(game, &twin, &mut events);
        twin.extend(events);
        if at_night && !agrees(&twin) && (0..30).choose(rng) != Some(0) {
            twin = before; // Try the night again: most choices kill somebody else.
        } else if twin.state.now.phase != Phase::Night || !at_night {
            opening = None;
        }
    }
    (told(&twin, viewer) == target).then_some(twin)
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
    let is_last_phase =
        (twin.state.now.day, twin.state.now.phase) == (game.state.now.day, game.state.now.phase);
    let original = |seat: Seat| {
        game.answers(seat).filter(is_by_day).nth(twin.answers(seat).filter(is_by_day).count())
    };
    if twin.state.now.phase != Phase::Night {
        let (seat, answer) = twin.due().iter().find_map(|seat| Some((seat, original(seat)?)))?;
        let is_hidden =
            is_last_phase && twin.state.now.phase == Phase::Vote && viewer != Some(seat);
        let play = if is_hidden { twin.ask(seat)?.options().choose(rng)? } else { answer.played };
        let missed = answer.missed && !is_hidden;
        return Some(if missed {
            Command::Miss { seat }
        } else {
            Command::Play { seat, play, thought: None }
        });
    }
    if let Some(seat) = viewer.filter(|&seat| twin.due().contains(seat))
        && let Some(answer) = game.answers(seat).nth(twin.answers(seat).count())
    {
        return Some(if answer.missed {
            Command::Miss { seat }
        } else {
            Command::Play { seat, play: answer.played, thought: None }
        });
    }
    if is_last_phase && (twin.due().len() == 1 || (0..3).choose(rng) == Some(0)) {
        return None;
    }
    let seat = twin.due().filter(|seat| viewer != Some(seat)).draw(rng)?;
    Some(Command::Play { seat, play: twin.ask(seat)?.options().choose(rng)?, thought: None })
}

fn is_by_day(answer: &Answer) -> bool {
    !matches!(answer.played, Move::Use(..))
}
