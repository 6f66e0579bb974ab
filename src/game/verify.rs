//! Replays a record: each player's move goes through the rules again, and all that follows from
//! it must be what the record says. Only events that the rules produced are ever folded, so no
//! record can lead the game to a state that play could not.

use super::chance::{Chance, Draw};
use super::{
    Answer, Cause, Command, Ending, Event, Game, Refusal, Role, Rules, Seat, Seats, Setup, decide,
};
use std::sync::Arc;

/// The first event of a record that is false.
#[derive(Debug, PartialEq)]
pub struct Breach {
    /// The event's index in the record.
    pub at: usize,
    pub kind: BreachKind,
}

#[derive(Debug, PartialEq)]
pub enum BreachKind {
    /// The record does not open with a different name for each seat.
    Seating,
    /// This is no role that the ruleset has left to deal.
    Deal,
    /// The rules lead to this event instead.
    Expected(Event),
    Refused(Refusal),
    /// The game waits for a player here, and this is no player's move.
    NoMove,
    /// The record stops before the game does.
    Unfinished,
    AfterTheEnd,
}

/// Replays `record`, and returns the finished game if every event follows from `rules`.
pub fn replay(rules: &'static Rules, record: &[Event]) -> Result<Game, Breach> {
    let mut game = Game::new(rules);
    let names = seating(rules, record)?;
    let roles = deal(rules.deal(names.len()), record)?;
    let setup = Setup {
        seats: names.len(),
        gathers: record.contains(&Event::Gathering),
        self_save: !record.contains(&Event::SelfSaveBanned),
    };
    fold_if_recorded(
        &mut game,
        decide::open(rules, setup, names, &roles, &mut Recorded(record)),
        record,
    )?;
    loop {
        let at = game.log.len();
        let ahead = &record[at..];
        match (game.winner(), ahead) {
            (Some(_), []) => return Ok(game),
            (Some(_), _) => return Err(Breach { at, kind: BreachKind::AfterTheEnd }),
            (None, [] | [Event::Thought { .. }]) => {
                return Err(Breach { at: record.len(), kind: BreachKind::Unfinished });
            }
            (None, _) => {}
        }
        // A thought is judged by the move that follows it.
        let (thought, at, next) = match ahead {
            [Event::Thought { text, stand_in, .. }, next, ..] => {
                (Some((text.clone(), *stand_in)), at + 1, next)
            }
            _ => (None, at, &ahead[0]),
        };
        let command = command(next, thought).ok_or(Breach { at, kind: BreachKind::NoMove })?;
        let events = game
            .decide(command, &mut Recorded(ahead))
            .map_err(|refusal| Breach { at, kind: BreachKind::Refused(refusal) })?;
        if events.is_empty() {
            return Err(Breach { at, kind: BreachKind::NoMove });
        }
        fold_if_recorded(&mut game, events, record)?;
    }
}

fn seating(rules: &Rules, record: &[Event]) -> Result<Vec<String>, Breach> {
    let differ = |names: &[String]| (0..names.len()).all(|at| !names[..at].contains(&names[at]));
    match record.first() {
        Some(Event::Seated { names }) if rules.has_size(names.len()) && differ(names) => {
            Ok(names.clone())
        }
        _ => Err(Breach { at: 0, kind: BreachKind::Seating }),
    }
}

fn deal(roles: &[Role], record: &[Event]) -> Result<Vec<Role>, Breach> {
    let mut deck = roles.to_vec();
    let mut take = |event: Option<&Event>| {
        let Event::Dealt { role, .. } = event? else { return None };
        let card = deck.iter().position(|card| card == role)?;
        Some(deck.swap_remove(card))
    };
    (1..=roles.len())
        .map(|at| take(record.get(at)).ok_or(Breach { at, kind: BreachKind::Deal }))
        .collect()
}

/// The command that would have caused `event`, after a thought that may be a stand-in's.
fn command(event: &Event, thought: Option<(Arc<str>, bool)>) -> Option<Command> {
    Some(match *event {
        Event::Arrived { seat } => Command::Arrive { seat },
        Event::NeverCame { seats } => Command::Miss { seat: seats.iter().next()? },
        Event::Ended { ending: Ending::Aborted, .. } => Command::Abort,
        _ => match (event.answer()?, thought) {
            ((seat, Answer { missed: true, .. }), _) => Command::Miss { seat },
            ((seat, answer), Some((why, true))) => {
                Command::StandIn { seat, play: answer.played, why }
            }
            ((seat, answer), thought) => {
                Command::Play { seat, play: answer.played, thought: thought.map(|it| it.0) }
            }
        },
    })
}

/// Applies the events that the rules decided, and fails at the first that the record does not have.
fn fold_if_recorded(game: &mut Game, decided: Vec<Event>, record: &[Event]) -> Result<(), Breach> {
    for event in decided {
        let at = game.log.len();
        if record.get(at) != Some(&event) {
            return Err(Breach { at, kind: BreachKind::Expected(event) });
        }
        game.evolve(event);
    }
    Ok(())
}

/// Takes each random draw from the events that are still to be replayed. In place of an illegal
/// draw it makes a legal one, which the record then fails to match.
struct Recorded<'a>(&'a [Event]);

impl Chance for Recorded<'_> {
    fn seat(&mut self, draw: Draw, options: Seats) -> Option<Seat> {
        let drawn = self.0.iter().find_map(|event| match (draw, event) {
            (Draw::MissedTarget, Event::Chose { target, .. })
            | (Draw::Lot, Event::Died { seat: target, cause: Cause::Vote, .. })
            | (Draw::PackTarget, Event::PackChose { target }) => Some(*target),
            (Draw::Opener, Event::Conferred { order })
            | (Draw::FirstSpeaker, Event::RoundOpened { order, .. }) => order.first().copied(),
            _ => None,
        });
        drawn.filter(|&seat| options.contains(seat)).or_else(|| options.iter().next())
    }

    fn order(&mut self, seats: Seats) -> Vec<Seat> {
        let drawn = self.0.iter().find_map(|event| match event {
            Event::RoundOpened { order, .. } | Event::TurnsDrawn { order, .. } => Some(order),
            _ => None,
        });
        let legal = drawn.filter(|order| {
            order.len() == seats.len() && order.iter().copied().collect::<Seats>() == seats
        });
        legal.cloned().unwrap_or_else(|| seats.iter().collect())
    }

    fn spares(&mut self, _: usize) -> bool {
        let mut tonight = self.0.iter().take_while(|event| **event != Event::DayBroke);
        !tonight.any(|event| matches!(event, Event::PackChose { .. }))
    }
}
