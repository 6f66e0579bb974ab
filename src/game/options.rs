//! The names of the options on offer, given the table's names in seat order.

use super::{Ask, Move, Power, Question, Seats};
use std::borrow::Cow;

pub const ABSTAIN: &str = "abstain";

impl Move {
    pub fn option_name<'a>(&self, names: &'a [String]) -> Cow<'a, str> {
        match (self, self.target().and_then(|target| names.get(target.index()))) {
            (Self::Use(power @ (Power::Save | Power::Poison), _), Some(name)) => {
                format!("{} {name}", power.word()).into()
            }
            (_, Some(name)) => name.into(),
            (Self::Vote(_), None) => ABSTAIN.into(),
            (_, None) => "pass".into(),
        }
    }
}

impl Ask {
    pub fn option_names(self, names: &[String]) -> Vec<Cow<'_, str>> {
        let choices = self.options().filter(|_| self.question != Question::Speak);
        choices.map(|option| option.option_name(names)).collect()
    }
}

impl Seats {
    pub fn names(self, names: &[String]) -> Vec<&str> {
        self.iter().filter_map(|seat| Some(names.get(seat.index())?.as_str())).collect()
    }
}
