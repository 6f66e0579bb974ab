//! A ruleset: the choices in which games differ, as data.
//!
//! Each field of [`Rules`] is a key of a ruleset's file, and `rules/town.toml` says what it means.
//! The same keys are stored with every game as JSON, so never change what one does. A new one needs
//! a serde default under which stored games play as they did.

mod built_in;
mod check;
mod file;
mod summary;

pub use built_in::{
    COMMONS, FIRST_RULES_VERSION, SEVEN, TOWN, UnknownRules, WITCH, first_rules_version,
};

use super::{Ending, Role, Seat, Seats, Side, Winner};
use serde::{Deserialize, Serialize};
use std::time::Duration;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    /// It is read apart from the rest, so that only the name of accepted rules is ever kept.
    #[serde(skip_deserializing)]
    pub name: &'static str,
    #[serde(default)]
    pub about: String,
    #[serde(default = "first_rules_version")]
    pub version: u32,
    pub deck: Vec<Role>,
    #[serde(default)]
    smaller_tables: Vec<usize>,
    #[serde(default)]
    pub usual_seats: usize,
    pub names: Names,
    pub gathers: bool,
    pub night: Vec<Vec<Role>>,
    pub first_kill: u8,
    pub first_peek: u8,
    pub first_vote: u8,
    pub pack_talk: u8,
    pub pack_ballots: Voting,
    pub pack: PackRule,
    pub pack_may_kill_own: bool,
    pub seer_sees_role: bool,
    pub seer_may_repeat: bool,
    pub doctor_may_self: bool,
    pub doctor_may_repeat: bool,
    pub doctor_learns_of_save: bool,
    pub witch_may_self: SelfSave,
    pub may_pass: Vec<Role>,
    pub talk: Talk,
    pub speeches: u8,
    pub whispers: bool,
    /// In Unicode scalar values.
    pub speech_limit: usize,
    word_limit: usize,
    pub ballots: Voting,
    pub may_abstain: bool,
    pub tie: Tie,
    pub in_turn: bool,
    pub death_reveals_role: bool,
    pub last_words: bool,
    pub wolves_win: WolvesWin,
    pub stall: Stall,
    pub stalemate: Winner,
    stakes: [u8; 2],
    pub may_resign: bool,
    pub missed: Missed,
    pub hurries_the_quiet: bool,
    #[serde(with = "file::duration")]
    pub speak_time: Duration,
    #[serde(with = "file::duration")]
    pub act_time: Duration,
}

/// Declares the enums whose values a file gives as words.
macro_rules! choices {
    ($($choice:item)+) => {$(
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        $choice
    )+};
}

choices! {
    pub enum Names {
        Village,
        #[serde(rename = "Player0")]
        FromPlayer0,
        #[serde(rename = "No.1")]
        FromNo1,
    }

    /// How ballots are cast and when they are seen, by day or within the pack.
    pub enum Voting { Hidden, ShownAtDawn, Open, Spoken }

    /// How the victim is chosen when the wolves name different ones.
    pub enum PackRule { Plurality, ClearPlurality, LowestTarget, Opener, FirstWolf }

    pub enum SelfSave { Always, FirstNight, Never }

    pub enum Talk { Rounds, Circle, Open, OpenUntilVoted }

    pub enum Tie { Nobody, Lot, Runoff }

    pub enum WolvesWin { Parity, Slaughter }

    /// When an undecided game ends.
    pub enum Stall { AfterDay(u8), QuietDays(u8) }

    /// What becomes of a night action whose time runs out. A missed vote always abstains.
    pub enum Missed { RandomTarget, FirstTarget, Pass, Strikes(u8) }
}

impl Names {
    /// The number of the first seat. It is `None` where names are drawn at random.
    pub fn first_number(self) -> Option<usize> {
        match self {
            Self::Village => None,
            Self::FromPlayer0 => Some(0),
            Self::FromNo1 => Some(1),
        }
    }

    /// The name of the seat with this index, where seats are numbered.
    pub fn of(self, index: usize) -> Option<String> {
        let title = if self == Self::FromNo1 { "No." } else { "Player" };
        Some(format!("{title}{}", self.first_number()? + index))
    }
}

impl Voting {
    /// Whether ballots are cast in turns, and each is seen at once.
    pub fn is_open(self) -> bool {
        matches!(self, Self::Open | Self::Spoken)
    }
}

impl PackRule {
    /// The wolf whose choice is the pack's whatever the others choose. It is `None` under a rule
    /// that needs every wolf's choice.
    pub fn deciding_wolf(self, living_pack: Seats, opener: Option<Seat>) -> Option<Seat> {
        match self {
            Self::Opener => opener,
            Self::FirstWolf => living_pack.iter().next(),
            Self::Plurality | Self::ClearPlurality | Self::LowestTarget => None,
        }
    }
}

/// What may differ between two tables of one ruleset.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setup {
    pub seats: usize,
    pub gathers: bool,
    /// The witch may drink her own antidote, where the rules allow it.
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

    /// The sizes of table, smallest first.
    pub fn sizes(&self) -> impl Iterator<Item = usize> + Clone {
        self.smaller_tables.iter().copied().chain([self.seats()])
    }

    pub fn fewest_seats(&self) -> usize {
        self.smaller_tables.first().copied().unwrap_or(self.seats())
    }

    pub fn has_size(&self, seats: usize) -> bool {
        self.sizes().any(|size| size == seats)
    }

    /// The size of table at which this many players sit, with the house in the other seats.
    pub fn table_for(&self, players: usize) -> usize {
        self.sizes().find(|&size| size >= players.max(self.usual_seats)).unwrap_or(self.seats())
    }

    pub fn usual_setup(&self) -> Setup {
        Setup { seats: self.usual_seats, gathers: self.gathers, self_save: true }
    }

    /// The roles at a table of this size.
    pub fn deal(&self, seats: usize) -> &[Role] {
        &self.deck[..seats.min(self.seats())]
    }

    /// The size of the pack at a table of this size.
    pub fn wolves(&self, seats: usize) -> usize {
        self.deal(seats).iter().filter(|role| role.is_in_pack()).count()
    }

    /// Lists each role in the deck once.
    pub fn roles(&self) -> impl Iterator<Item = Role> {
        Role::ALL.into_iter().filter(|role| self.deck.contains(role))
    }

    /// Whether anyone may speak at any time of the day's talk.
    pub fn has_open_floor(&self) -> bool {
        matches!(self.talk, Talk::Open | Talk::OpenUntilVoted)
    }

    pub fn word_limit(&self) -> Option<usize> {
        (self.word_limit > 0).then_some(self.word_limit)
    }

    pub fn has_stakes(&self) -> bool {
        self.stakes != [0, 0]
    }

    /// The points that a player of this side wins or loses by the result.
    pub fn stake(&self, side: Side) -> i32 {
        self.stakes[usize::from(side == Side::Village)].into()
    }

    /// The first night on which a role with a night action wakes.
    pub fn first_night_of(&self, role: Role) -> u8 {
        if role == Role::Seer { self.first_peek } else { self.first_kill }
    }

    /// Who has won, and how, if exactly these roles are alive. It is `None` if the game goes on.
    pub fn decided(&self, living: impl IntoIterator<Item = Role>) -> Option<(Side, Ending)> {
        let (mut wolves, mut others, mut has_villager, mut has_power) = (0, 0, false, false);
        for role in living {
            *if role.counts_as_wolf() { &mut wolves } else { &mut others } += 1;
            has_villager |= role == Role::Villager;
            has_power |= role != Role::Villager && role.side() == Side::Village;
        }
        let ending = match self.wolves_win {
            _ if wolves == 0 => return Some((Side::Village, Ending::WolvesDead)),
            WolvesWin::Parity if wolves >= others => Ending::Parity,
            WolvesWin::Slaughter if !has_villager => Ending::VillagersDead,
            WolvesWin::Slaughter if !has_power => Ending::PowersDead,
            _ => return None,
        };
        Some((Side::Wolves, ending))
    }
}
