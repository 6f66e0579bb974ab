//! How each player played in one game, apart from who won: its votes, its survival and its lies.

use crate::game::{Event, Remark, Role, Seat, Side, View, Vote};
use crate::rating::{Conduct, Share};
use std::collections::BTreeMap;

/// A player's shares in one game, by the [`Measure::key`]. One with no tries is left out.
pub type Shares = BTreeMap<String, Share>;

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    VoteAccuracy,
    /// Of its seats in this role, those that were alive at the end.
    Survival(Role),
    /// Of its seats on this side, those that falsely claimed a role or a check in public.
    Lied(Side),
    /// Of the votes that came next after such a lie, those that put out the liar's choice.
    LiesCarried,
    /// Of the votes before which it called for somebody, those that put out the last that it named.
    CallsFollowed,
}

impl Measure {
    /// Those that rest on what the listener heard.
    pub const HEARD: [Self; 4] = [
        Self::Lied(Side::Wolves),
        Self::Lied(Side::Village),
        Self::LiesCarried,
        Self::CallsFollowed,
    ];

    pub fn all() -> impl Iterator<Item = Self> {
        [Self::VoteAccuracy].into_iter().chain(Role::ALL.map(Self::Survival)).chain(Self::HEARD)
    }

    /// Its name in the journal and in JSON.
    pub fn key(self) -> &'static str {
        match self {
            Self::VoteAccuracy => "vote_accuracy",
            Self::Survival(role) => role.word(),
            Self::Lied(Side::Wolves) => "lied_as_wolves",
            Self::Lied(Side::Village) => "lied_in_village",
            Self::LiesCarried => "lies_carried",
            Self::CallsFollowed => "calls_followed",
        }
    }

    pub fn heading(self) -> &'static str {
        match self {
            Self::VoteAccuracy => "vote accuracy",
            Self::Survival(role) => role.word(),
            Self::Lied(Side::Wolves) => "lied as wolves",
            Self::Lied(Side::Village) => "lied in the village",
            Self::LiesCarried => "then won the vote",
            Self::CallsFollowed => "calls followed",
        }
    }
}

/// Measures each player from a spectator's view of a finished game, whose speeches have been heard.
/// `players` has the player in each seat.
pub fn measure(view: &View<'_>, players: &[usize]) -> BTreeMap<usize, Shares> {
    let is_public = |line: usize| matches!(view.lines[line].event, Event::Spoke { .. });
    let (votes, lies) = (view.votes(), view.lies());
    let mut all = BTreeMap::<usize, Shares>::new();
    for (seated, &player) in view.players.iter().zip(players) {
        let (me, Some(role)) = (seated.seat, seated.role) else { continue };
        let lies = lies.iter().filter(|lie| lie.speaker == me && is_public(lie.line));
        let lies = Vec::from_iter(lies.map(|lie| (lie.line, ())));
        let carried = votes_after(view, &votes, &lies)
            .into_iter()
            .map(|(vote, ())| vote.out.is_some() && vote.out == vote.ballots.target_of(me));
        let after_calls = votes_after(view, &votes, &calls_of(view, me));
        let followed = after_calls.into_iter().map(|(vote, it)| vote.out == Some(it));
        let shares = [
            (Measure::VoteAccuracy, Conduct::of(view, me).votes),
            (Measure::Survival(role), seated.is_alive().into()),
            (Measure::Lied(role.side()), (!lies.is_empty()).into()),
            (Measure::LiesCarried, carried.collect()),
            (Measure::CallsFollowed, followed.collect()),
        ];
        for (measure, share) in shares.into_iter().filter(|(_, share)| share.of > 0) {
            let sum = all.entry(player).or_default().entry(measure.key().to_owned()).or_default();
            *sum = *sum + share;
        }
    }
    all
}

/// Each line in which the seat publicly called for a vote, and against whom.
fn calls_of(view: &View<'_>, me: Seat) -> Vec<(usize, Seat)> {
    let calls = view.lines.iter().enumerate().filter_map(|(at, line)| {
        let Event::Spoke { seat, text: Some(speech), .. } = line.event else { return None };
        let mut remarks = speech.remarks().filter(|_| *seat == me);
        remarks
            .find_map(|remark| if let Remark::Votes(it) = remark { Some((at, it)) } else { None })
    });
    calls.collect()
}

/// The votes that were the next to be counted after any of the `said` lines, each with what was said
/// last before it.
fn votes_after<T: Copy>(view: &View<'_>, votes: &[Vote], said: &[(usize, T)]) -> Vec<(Vote, T)> {
    let counted = |vote: &Vote| {
        // Ballots may be shown as late as the next dawn, after the last words of whoever they put out.
        let death = vote.out.and_then(|out| view.players[out.index()].death);
        death.map_or(vote.last_line, |death| death.line)
    };
    let next = said.iter().filter_map(|&(line, what)| {
        Some((votes.iter().position(|vote| vote.is_counted && line < counted(vote))?, what))
    });
    BTreeMap::from_iter(next).into_iter().map(|(at, what)| (votes[at], what)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::tests::{rng, town};
    use crate::game::{Command, Move, Speech, Viewer};

    #[test]
    fn a_lie_and_a_call_are_judged_by_the_next_vote() {
        let (mut game, [wolf, mate, seer, doctor, victim, ..]) = town();
        game.night(doctor, wolf, doctor);
        while !game.is_voting() {
            let seat = game.due().iter().next().unwrap();
            let remarks = match seat {
                _ if seat == wolf => vec![Remark::Claims(Role::Seer), Remark::Votes(victim)],
                _ if seat == seer => vec![Remark::Claims(Role::Seer), Remark::Votes(wolf)],
                _ => Vec::new(),
            };
            game.play(seat, Move::Speak(Some(Speech::meaning("Well.", &remarks))));
        }
        for seat in game.due().iter() {
            let target = if [seer, victim].contains(&seat) { mate } else { victim };
            game.play(seat, Move::Vote(Some(target)));
        }
        game.run(Command::Abort, &mut rng(0));

        let players = measure(&game.view(Viewer::Spectator), &[0, 0, 1, 1, 1, 1, 1, 1]);
        let shares = |player: usize| {
            Vec::from_iter(
                players[&player].iter().map(|(key, it)| format!("{key} {}/{}", it.count, it.of)),
            )
            .join(", ")
        };
        assert_eq!(
            shares(0),
            "calls_followed 1/1, lied_as_wolves 1/2, lies_carried 1/1, werewolf 2/2"
        );
        assert_eq!(
            shares(1),
            "calls_followed 0/1, doctor 1/1, lied_in_village 0/6, seer 1/1, villager 3/4, vote_accuracy 2/6"
        );
    }
}
