//! The names of the options on offer.

use super::{Ask, Game, Move, Power, Question, Seats};
use std::borrow::Cow;

pub const ABSTAIN: &str = "abstain";

impl Game {
    pub fn option_name(&self, option: &Move) -> Cow<'_, str> {
        match (option, option.target()) {
            (Move::Use(power @ (Power::Save | Power::Poison), _), Some(target)) => {
                format!("{} {}", power.word(), self.name(target)).into()
            }
            (_, Some(target)) => self.name(target).into(),
            (Move::Vote(_), None) => ABSTAIN.into(),
            (_, None) => "pass".into(),
        }
    }

    pub fn option_names(&self, ask: Ask) -> Vec<Cow<'_, str>> {
        let choices = ask.options().filter(|_| ask.question != Question::Speak);
        choices.map(|option| self.option_name(&option)).collect()
    }

    pub fn option_list(&self, ask: Ask) -> String {
        self.option_names(ask).join(", ")
    }

    pub fn name_list(&self, seats: Seats) -> String {
        Vec::from_iter(seats.iter().map(|seat| self.name(seat))).join(", ")
    }
}
