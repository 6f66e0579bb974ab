//! Why a reasoner chose its suspect, for its answers and for the thought behind its ballot.

use super::beliefs::best;
use super::decision::Motive;
use super::situation::Situation;
use crate::game::Seat;

/// Chances of being a wolf that are closer than this count as the same.
const SAME_ODDS: f32 = 0.02;
/// A player stands out at this multiple of the others' mean chance of being a wolf.
const STANDS_OUT: f32 = 1.15;

impl Situation<'_> {
    pub fn motive(&self, suspect: Seat) -> Motive {
        let rest = self.others.without(suspect);
        let mean = rest.iter().map(|seat| self.public_odds.wolf(seat)).sum::<f32>()
            / rest.len().max(1) as f32;
        let stands_out = self.public_odds.wolf(suspect) > STANDS_OUT * mean;
        let backers = self.record.backers(suspect).among(self.others).len();
        match self.record.arguers(suspect).find(|&seat| seat != self.me) {
            _ if stands_out && self.likelier_than(suspect).is_none() => Motive::Evidence,
            Some(arguer) => Motive::Argument(arguer),
            None if backers > 0 => Motive::Support(backers),
            None if stands_out => Motive::Evidence,
            None => Motive::Hunch,
        }
    }

    /// Whether `one` is clearly likelier than `other` to be a wolf, as this seat would say in public.
    pub fn looks_worse(&self, one: Seat, other: Seat) -> bool {
        self.public_odds.wolf(one) > self.public_odds.wolf(other) + SAME_ODDS
    }

    /// Returns the likeliest wolf, if that is clearly not `suspect`.
    fn likelier_than(&self, suspect: Seat) -> Option<Seat> {
        best(self.others, |seat| self.public_odds.wolf(seat))
            .filter(|&seat| self.looks_worse(seat, suspect))
    }

    /// Explains this seat's ballot, for the private thought that goes with it.
    pub fn explain_ballot(&self, target: Seat) -> String {
        let name = |seat| self.view.name(seat);
        let percent = |seat| (100.0 * self.private_odds.wolf(seat)).round();
        if self.partners.contains(target) {
            return format!("{} is lost. Voting with the table buys me trust.", name(target));
        }
        if self.is_wolf() {
            return format!("{} is the easiest innocent to be rid of.", name(target));
        }
        let why = match self.motive(target) {
            _ if self.a_tie_loses() && self.front_runner() == Some(target) => {
                "A tie would lose the game, so I join the leading vote.".to_owned()
            }
            Motive::Evidence => "The record points that way.".to_owned(),
            Motive::Argument(by) => format!("{} gave a reason, and it is true.", name(by)),
            Motive::Support(1) => {
                "One other is voting that way, and a split vote fails.".to_owned()
            }
            Motive::Support(count) => {
                format!("{count} others are voting that way, and a split vote fails.")
            }
            Motive::Hunch if self.likelier_than(target).is_some() => {
                "I am going by a hunch.".to_owned()
            }
            Motive::Hunch => "Nobody stands out, so it is a guess.".to_owned(),
        };
        let likelier = self.likelier_than(target).map(|seat| {
            format!(" On the odds alone I would pick {}, at {}%.", name(seat), percent(seat))
        });
        let (target, odds, likelier) =
            (name(target), percent(target), likelier.unwrap_or_default());
        format!("I put {target} at {odds}% to be a werewolf. {why}{likelier}")
    }
}
