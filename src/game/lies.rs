//! Which speeches of a finished game held a false claim or a false report of a check.

use super::{Event, Remark, Role, Seat, Side, Speech, View};

/// What was false in one speech or whisper.
#[derive(Debug, PartialEq)]
pub struct Lie {
    /// The speech's index among the view's lines.
    pub line: usize,
    pub speaker: Seat,
    /// A role that the speaker claimed and did not have.
    pub claim: Option<Role>,
    /// Each check that was made up or misreported: whom it was of, and whether it showed a wolf.
    pub reports: Vec<(Seat, bool)>,
}

impl View<'_> {
    /// The lies in the order in which they were told, and none until the game has ended. Only a
    /// sure remark counts, and nothing that the wolves say among themselves.
    pub fn lies(&self) -> Vec<Lie> {
        let lines = self.lines.iter().enumerate().filter(|_| self.winner.is_some());
        let told = lines.filter(|(_, line)| !matches!(line.event, Event::PackSpoke { .. }));
        told.filter_map(|(at, line)| self.lie_in(at, line.event.speech()?)).collect()
    }

    fn lie_in(&self, line: usize, (speaker, speech): (Seat, &Speech)) -> Option<Lie> {
        let role_of = |seat: Seat| self.players.get(seat.index())?.role;
        let (role, mut lie) =
            (role_of(speaker)?, Lie { line, speaker, claim: None, reports: vec![] });
        let has_report = speech.remarks().any(|remark| matches!(remark, Remark::Reports { .. }));
        for heard in speech.heard()?.iter().filter(|heard| heard.is_sure) {
            match heard.remark {
                // "A villager" often means only the side.
                Remark::Claims(Role::Villager) if role.side() == Side::Village => {}
                // A report with no claim is heard as the seer's, though it may be the medium's.
                Remark::Claims(Role::Seer) if role.checks() && has_report => {}
                Remark::Claims(claimed) if claimed != role => lie.claim = Some(claimed),
                Remark::Reports { target, is_wolf }
                    if !role.checks() || role_of(target)?.looks_like_wolf() != is_wolf =>
                {
                    lie.reports.push((target, is_wolf));
                }
                _ => {}
            }
        }
        (lie.claim.is_some() || !lie.reports.is_empty()).then_some(lie)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::tests::{rng, town};
    use crate::game::{Command, Heard, Move, Viewer};

    #[test]
    fn only_a_sure_and_false_claim_or_check_is_a_lie_and_only_once_the_game_is_over() {
        let (mut game, [wolf, mate, seer, doctor, guesser, misheard, ..]) = town();
        let wolf_in = |target| Remark::Reports { target, is_wolf: true };
        let says = |seat| match seat {
            _ if seat == wolf => vec![Remark::Claims(Role::Seer), wolf_in(doctor)],
            _ if seat == seer => vec![Remark::Claims(Role::Seer), wolf_in(wolf), wolf_in(guesser)],
            _ if seat == guesser => vec![wolf_in(mate)],
            _ if seat == misheard => vec![Remark::Claims(Role::Seer)],
            _ => vec![Remark::Claims(Role::Villager)],
        };
        game.night(doctor, wolf, doctor);
        for _ in 0..8 {
            let (seat, speech) = (game.due().iter().next().unwrap(), Speech::from("Well."));
            let heard =
                says(seat).into_iter().map(|remark| Heard { remark, is_sure: seat != misheard });
            speech.heard_or(|| heard.collect());
            game.play(seat, Move::Speak(Some(speech)));
        }
        assert_eq!(game.view(Viewer::Seat(wolf)).lies(), []);

        game.run(Command::Abort, &mut rng(0));
        let view = game.view(Viewer::Spectator);
        let mut lies = view.lies();
        assert!(lies.iter().all(|it| view.lines[it.line].author() == Some(view.name(it.speaker))));
        lies.sort_by_key(|lie| lie.speaker);
        assert_eq!(
            Vec::from_iter(lies.into_iter().map(|lie| (lie.speaker, lie.claim, lie.reports))),
            [
                (wolf, Some(Role::Seer), vec![(doctor, true)]),
                (mate, Some(Role::Villager), vec![]),
                (seer, None, vec![(guesser, true)]),
                (guesser, None, vec![(mate, true)]),
            ]
        );
    }
}
