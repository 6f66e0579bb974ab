//! Accepts rules: fills in what follows from the deck, refuses a game that cannot work, and keeps
//! one copy of each for the life of the process.

use super::{Missed, Rules, Stall, Talk};
use crate::game::{MAX_SEATS, Role, Side};
use parking_lot::Mutex;
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

const FEWEST_SEATS: usize = 4;
const NAME_LIMIT: usize = 20;
const ABOUT_LIMIT: usize = 200;
/// How many different rulesets one process may load. Each takes about 2 kB.
const MAX_RULESETS: usize = 20_000;

/// Every ruleset that has been accepted, by its JSON.
static KEPT: Mutex<BTreeMap<(String, String), &'static Rules>> = Mutex::new(BTreeMap::new());

/// Why rules were refused, and the key that is at fault.
pub(super) struct Fault {
    pub key: &'static str,
    pub reason: String,
}

fn require(holds: bool, key: &'static str, reason: impl Into<String>) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(Fault { key, reason: reason.into() }) }
}

impl Rules {
    /// The rules as a game carries them.
    pub fn to_json(&self) -> Value {
        json!(self)
    }

    /// Reads what [`Rules::to_json`] wrote.
    pub fn from_json(mut json: Value) -> Result<&'static Self, String> {
        let name = json.as_object_mut().and_then(|keys| keys.remove("name")).unwrap_or_default();
        let rules = Self::deserialize(json).map_err(|error| error.to_string())?;
        let accepted = rules.accept(name.as_str().unwrap_or_default());
        accepted.map_err(|Fault { key, reason }| format!("{key}: {reason}"))
    }

    /// Whether the two differ in nothing but their description.
    pub fn plays_as(&self, other: &Self) -> bool {
        json!(Self { about: other.about.clone(), ..self.clone() }) == json!(other)
    }

    /// Returns the kept copy of these rules under this name. Equal rules share one.
    pub(super) fn accept(mut self, name: &str) -> Result<&'static Self, Fault> {
        self.name = "";
        self.follow_the_deck();
        let is_plain = name.bytes().all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it));
        require(is_plain, "name", "it has a space or another character that a name cannot have")?;
        require((1..=NAME_LIMIT).contains(&name.len()), "name", "it is empty or too long")?;
        self.check_tables()?;
        self.check_night()?;
        self.check_ranges()?;
        self.check_talk()?;
        let key = (name.to_ascii_lowercase(), serde_json::to_string(&self).unwrap_or_default());
        let mut kept = KEPT.lock();
        let too_many = format!("one process may load {MAX_RULESETS} different rulesets");
        require(kept.len() < MAX_RULESETS || kept.contains_key(&key), "name", too_many)?;
        Ok(kept.entry(key).or_insert_with_key(|(name, _)| {
            Box::leak(Box::new(Self { name: name.clone().leak(), ..self }))
        }))
    }

    fn follow_the_deck(&mut self) {
        self.smaller_tables.sort_unstable();
        self.smaller_tables.dedup();
        self.usual_seats = if self.usual_seats == 0 { self.seats() } else { self.table_for(0) };
        self.may_pass.sort_unstable();
        self.may_pass.dedup();
        self.night.retain(|step| !step.is_empty());
        for role in Role::ALL.into_iter().filter(|role| role.night_question().is_some()) {
            if self.deck.contains(&role) && self.step_of(role).is_none() {
                self.night.push(vec![role]);
            }
        }
    }

    /// The index of the step of the night in which the role wakes.
    pub(in crate::game) fn step_of(&self, role: Role) -> Option<usize> {
        self.night.iter().position(|step| step.contains(&role))
    }

    fn check_tables(&self) -> Result<(), Fault> {
        let cards = self.seats();
        require(
            (FEWEST_SEATS..=MAX_SEATS).contains(&cards),
            "deck",
            format!("it has {cards} cards"),
        )?;
        let are_smaller = self.smaller_tables.iter().all(|it| (FEWEST_SEATS..cards).contains(it));
        let sizes = format!("each must seat at least {FEWEST_SEATS}, and fewer than {cards}");
        require(are_smaller, "smaller_tables", sizes)?;
        for size in self.sizes() {
            let Some((side, ending)) = self.decided(self.deal(size).iter().copied()) else {
                continue;
            };
            let reason = match side {
                Side::Village => "there is no werewolf".to_owned(),
                Side::Wolves => format!("the wolves have won at the deal: {}", ending.reason()),
            };
            let key = if size == cards { "deck" } else { "smaller_tables" };
            return Err(Fault { key, reason: format!("at {size} seats {reason}") });
        }
        Ok(())
    }

    fn check_night(&self) -> Result<(), Fault> {
        for role in Role::ALL {
            let (word, wakes) = (role.word(), role.night_question().is_some());
            let steps = self.night.iter().flatten().filter(|&&it| it == role).count();
            let idle = format!("the {word} does nothing at night");
            require(wakes || steps == 0, "night", &idle)?;
            require(wakes || !self.may_pass.contains(&role), "may_pass", idle)?;
            require(steps <= 1, "night", format!("the {word} is there twice"))?;
        }
        let [wolves, witch] = [Role::Werewolf, Role::Witch].map(|role| self.step_of(role));
        require(witch.is_none() || witch > wolves, "night", "the witch wakes too early")
    }

    fn check_ranges(&self) -> Result<(), Fault> {
        let times = 1..=24 * 60 * 60;
        let in_range = [
            ("about", self.about.chars().count() <= ABOUT_LIMIT),
            ("first_kill", (1..=3).contains(&self.first_kill)),
            ("first_peek", (1..=3).contains(&self.first_peek)),
            ("first_vote", (1..=3).contains(&self.first_vote)),
            ("pack_talk", self.pack_talk <= 5),
            ("speeches", (1..=20).contains(&self.speeches)),
            ("speech_limit", (100..=2000).contains(&self.speech_limit)),
            ("word_limit", matches!(self.word_limit, 0 | 20..=500)),
            ("stall", matches!(self.stall, Stall::AfterDay(3..=30) | Stall::QuietDays(3..=10))),
            ("stakes", self.stakes.iter().all(|&stake| stake <= 100)),
            ("missed", !matches!(self.missed, Missed::Strikes(0 | 11..))),
            ("speak_time", times.contains(&self.speak_time.as_secs())),
            ("act_time", times.contains(&self.act_time.as_secs())),
        ];
        in_range.into_iter().try_for_each(|(key, holds)| require(holds, key, "it is out of range"))
    }

    fn check_talk(&self) -> Result<(), Fault> {
        require(!self.whispers || self.has_open_floor(), "whispers", "they need an open floor")?;
        let clash = self.talk == Talk::OpenUntilVoted && self.ballots.is_open();
        require(!clash, "ballots", "they cannot go in turns while talk is \"open_until_voted\"")
    }
}
