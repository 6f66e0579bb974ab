//! A ruleset is a short description of the choices in which games differ.

use super::{Power, Question, Role, Side, Winner};
use std::time::Duration;

#[derive(Debug)]
pub struct Rules {
    pub name: &'static str,
    /// The rules in three lines, for a player who has never seen them.
    pub summary: [&'static str; 3],
    /// One role a seat.
    pub deal: &'static [Role],
    /// The stages of a night, in order. The powers of one stage act at the same time.
    pub night: &'static [&'static [Power]],
    /// How often each living player speaks in a day.
    pub talk_rounds: u8,
    /// In Unicode scalar values.
    pub speech_limit: usize,
    pub death_reveals_role: bool,
    /// A game still undecided after this day goes to `stalemate`.
    pub last_day: u8,
    pub stalemate: Winner,
    pub speak_time: Duration,
    pub act_time: Duration,
}

pub static TOWN: Rules = {
    use Role::{Doctor, Seer, Villager, Werewolf};
    Rules {
        name: "town",
        summary: [
            "8 players: 2 werewolves, a seer, a doctor, 4 villagers. Every death reveals a role.",
            "By night each wolf names a victim, and chance decides if they differ. The seer checks one player and the doctor protects one.",
            "By day everyone speaks twice, then votes one player out. A tie removes nobody.",
        ],
        deal: &[Werewolf, Werewolf, Seer, Doctor, Villager, Villager, Villager, Villager],
        night: &[&[Power::Kill, Power::Peek, Power::Protect]],
        talk_rounds: 2,
        speech_limit: 420,
        death_reveals_role: true,
        last_day: 6,
        stalemate: Winner::Side(Side::Village),
        speak_time: Duration::from_secs(60),
        act_time: Duration::from_secs(45),
    }
};

/// There is one ruleset of each name.
impl PartialEq for Rules {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name
    }
}

impl Rules {
    pub const ALL: [&'static Self; 1] = [&TOWN];

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.into_iter().find(|rules| rules.name.eq_ignore_ascii_case(name.trim()))
    }

    pub fn seats(&self) -> usize {
        self.deal.len()
    }

    pub fn wolves(&self) -> usize {
        self.deal.iter().filter(|&&role| role == Role::Werewolf).count()
    }

    pub fn time_for(&self, question: Question) -> Duration {
        if question == Question::Speak { self.speak_time } else { self.act_time }
    }

    /// How a side wins, addressed to one of its members.
    pub fn goal(&self, side: Side) -> &'static str {
        match side {
            Side::Village => "You win when every werewolf is dead.",
            Side::Wolves => "You win when the werewolves equal or outnumber the rest.",
        }
    }
}
