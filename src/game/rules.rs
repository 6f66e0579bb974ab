//! A ruleset is a short description of the choices in which games differ.

use super::rulesets::{COMMONS, SEVEN, TOWN, WITCH};
use super::{Role, Side, Winner};
use std::ops::RangeInclusive;
use std::time::Duration;

#[derive(Debug)]
pub struct Rules {
    pub name: &'static str,
    /// The rules in three lines, for a player who has never seen them.
    pub summary: [&'static str; 3],
    /// One role a seat at the largest table. A smaller table takes its roles from the front.
    pub deck: &'static [Role],
    pub fewest_seats: usize,
    /// The house fills a table up to this size.
    pub usual_seats: usize,
    pub names: Names,
    /// Play starts only once every seat has come.
    pub gathers: bool,
    pub first_night: &'static [Stage],
    pub night: &'static [Stage],
    pub pack: PackRule,
    pub talk: Talk,
    /// In Unicode scalar values.
    pub speech_limit: usize,
    /// Night choices and ballots are taken one at a time, in seat order.
    pub in_turn: bool,
    pub death_reveals_role: bool,
    /// For whoever is voted out, and for the first night's victims.
    pub last_words: bool,
    pub may_resign: bool,
    pub missed: Missed,
    /// A seat that keeps missing its turns gets shorter ones.
    pub hurries_the_quiet: bool,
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
    /// Drawn at random.
    Village,
    Numbered {
        prefix: &'static str,
        first: usize,
    },
}

/// A part of the night.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stage {
    /// Each wolf says one thing to the pack. Chance picks who opens.
    Confer,
    Wake(&'static [Role]),
}

/// Whose word counts when the wolves name different victims.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PackRule {
    Chance,
    LowestTarget,
    /// The wolf who opened the night's talk.
    Opener,
    FirstWolf,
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
    /// For one seat in one day, whispers included.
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
    /// This many days running on which nobody left the game.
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

/// There is one ruleset of each name.
impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Rules {
    pub const ALL: [&'static Self; 4] = [&TOWN, &SEVEN, &WITCH, &COMMONS];

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.into_iter().find(|rules| rules.name.eq_ignore_ascii_case(name.trim()))
    }

    /// The largest table.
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

    /// Each of its roles once.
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

    pub(super) fn stages(&self, day: u8) -> &'static [Stage] {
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
