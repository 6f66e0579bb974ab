//! A ruleset is a short description of the choices in which games differ.

use super::{Role, Seat, Seats, Side, Winner};
use std::ops::RangeInclusive;
use std::time::Duration;

#[derive(Debug)]
pub struct Rules {
    pub name: &'static str,
    /// The version of this ruleset, from 1. Each game records the one that it was played under.
    pub version: u32,
    /// The rules in three lines, for a player who has never seen them.
    pub summary: [&'static str; 3],
    /// The roles at the largest table. A smaller table takes its roles from the front of the list.
    pub deck: &'static [Role],
    pub fewest_seats: usize,
    /// The house fills a table up to this size.
    pub usual_seats: usize,
    pub names: Names,
    /// Play starts only once every seat has come.
    pub gathers: bool,
    pub first_night: &'static [NightStep],
    pub night: &'static [NightStep],
    pub pack: PackRule,
    pub talk: Talk,
    /// The length of the longest speech, in Unicode scalar values.
    pub speech_limit: usize,
    /// Night choices and ballots are taken one at a time, in seat order.
    pub in_turn: bool,
    pub death_reveals_role: bool,
    /// Whether last words are given to whoever is voted out, and to the first night's victims.
    pub last_words: bool,
    pub may_resign: bool,
    pub missed: Missed,
    /// A seat that keeps missing its turns gets shorter ones.
    pub hurries_the_quiet: bool,
    /// The transcript tells a missed speech or vote from a chosen silence or abstention.
    pub tells_of_misses: bool,
    pub stall: Stall,
    /// Who wins a stalled game.
    pub stalemate: Winner,
    /// The points that a wolf, and anyone else, wins or loses by the result.
    pub stakes: Option<(i32, i32)>,
    pub speak_time: Duration,
    pub act_time: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Names {
    /// Names are drawn at random from [`super::VILLAGE_NAMES`].
    Village,
    Numbered {
        prefix: &'static str,
        first: usize,
    },
}

/// One step of the night. A night runs its steps in order.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NightStep {
    /// Each wolf says one thing to the pack. Chance picks who opens.
    PackTalk,
    Wake(&'static [Role]),
}

/// How the victim is chosen when the wolves name different ones.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PackRule {
    Chance,
    LowestTarget,
    /// The wolf who opened the night's talk decides.
    Opener,
    FirstWolf,
}

impl PackRule {
    /// The wolf whose choice is the pack's whatever the others choose. It is `None` under a rule
    /// that needs every wolf's choice.
    pub fn deciding_wolf(self, living_pack: Seats, opener: Option<Seat>) -> Option<Seat> {
        match self {
            Self::Opener => opener,
            Self::FirstWolf => living_pack.iter().next(),
            Self::Chance | Self::LowestTarget => None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Talk {
    /// Everyone speaks this many times, in a random order.
    Rounds(u8),
    /// Everyone speaks once, by ascending seat, counting on from the night's last victim.
    Circle,
    Open(OpenTalk),
}

/// Anyone may speak at any time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OpenTalk {
    /// How many times one seat may chat in one day, whispers included.
    pub chats: u8,
    pub word_limit: Option<usize>,
    pub has_whispers: bool,
    /// Ballots are cast while the talk runs, and the last one ends the day.
    pub holds_the_vote: bool,
}

/// What becomes of a night action whose time runs out. A missed vote always abstains.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Missed {
    RandomTarget,
    FirstTarget,
    /// Nothing is done, and a player may also choose that.
    Pass,
    /// Nothing is done, and it is a strike, as is a missed vote. This many remove the player.
    Strike(u8),
}

/// When an undecided game ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stall {
    AfterDay(u8),
    /// The game ends after this many days running on which nobody left it.
    QuietDays(u8),
}

/// What may differ between two tables of one ruleset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setup {
    pub seats: usize,
    pub gathers: bool,
    /// The witch may drink her own antidote.
    pub self_save: bool,
}

/// Compares names only, so that a game under any version of `seven` is equal to `SEVEN`.
impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Rules {
    /// The number of seats at the largest table.
    pub fn seats(&self) -> usize {
        self.deck.len()
    }

    pub fn sizes(&self) -> RangeInclusive<usize> {
        self.fewest_seats..=self.seats()
    }

    pub fn usual_setup(&self) -> Setup {
        Setup { seats: self.usual_seats, gathers: self.gathers, self_save: true }
    }

    /// The roles at a table of this size.
    pub fn deal(&self, seats: usize) -> &'static [Role] {
        &self.deck[..seats.min(self.seats())]
    }

    pub fn wolves(&self, seats: usize) -> usize {
        self.deal(seats).iter().filter(|&&role| role == Role::Werewolf).count()
    }

    /// Lists each role in the deck once.
    pub fn roles(&self) -> impl Iterator<Item = Role> + use<> {
        let deck = self.deck;
        Role::ALL.into_iter().filter(move |role| deck.contains(role))
    }

    pub fn open_talk(&self) -> Option<OpenTalk> {
        if let Talk::Open(open) = self.talk { Some(open) } else { None }
    }

    pub fn word_limit(&self) -> Option<usize> {
        self.open_talk()?.word_limit
    }

    pub(super) fn night_steps(&self, day: u8) -> &'static [NightStep] {
        if day == 1 { self.first_night } else { self.night }
    }

    /// How a side wins, addressed to one of its members.
    pub fn goal(&self, side: Side) -> &'static str {
        match side {
            Side::Village => "You win when every werewolf is dead.",
            Side::Wolves => "You win when the werewolves equal or outnumber the rest.",
        }
    }

    /// How an undecided game ends, as a sentence.
    pub fn stall_rule(&self) -> String {
        let result = self.stalemate.headline();
        match self.stall {
            Stall::AfterDay(day) => format!("{result} if day {day} ends undecided."),
            Stall::QuietDays(days) => {
                format!("{result} after {days} days running with nobody out.")
            }
        }
    }
}
