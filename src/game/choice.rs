//! Reads a choice as models type it, and names the options on offer.

use super::{Ask, Game, Move, Question, Refusal, Seat, Seats};
use crate::text;

pub const ABSTAIN: &str = "abstain";

const NOBODY: [&str; 8] =
    [ABSTAIN, "abstains", "abstaining", "abstention", "nobody", "none", "pass", "skip"];
const ONESELF: [&str; 3] = ["me", "myself", "self"];

impl Game {
    /// The seat's open question, or why it has none.
    pub fn open_ask(&self, seat: Seat) -> Result<Ask, Refusal> {
        self.ask(seat).ok_or_else(|| match self.winner() {
            Some(_) => Refusal::GameEnded,
            None if !self.is_alive(seat) => Refusal::Dead,
            None => Refusal::NotYourTurn,
        })
    }

    /// The move that `typed` means as an answer to `ask`. Its legality is judged later.
    pub fn read_choice(&self, seat: Seat, ask: Ask, typed: &str) -> Result<Move, Refusal> {
        let words = || typed.split(|c: char| !c.is_ascii_alphanumeric());
        let says = |wanted: &str| words().any(|word| word.eq_ignore_ascii_case(wanted));
        let declines = NOBODY.into_iter().any(says) || (says("no") && says("one"));
        if ask.question == Question::Speak {
            let passes = declines && words().filter(|word| !word.is_empty()).count() <= 2;
            return passes.then_some(Move::Speak(None)).ok_or(Refusal::WrongAction(ask.question));
        }

        let mut named = self.state.seats.filter(|seat| says(self.name(seat)));
        if named.is_empty() && !declines && ONESELF.into_iter().any(says) {
            named = Seats::only(seat);
        }
        let abstains = declines && ask.question == Question::Vote;
        let options = || self.option_list(ask);
        if named.len() + usize::from(abstains) > 1 {
            let names = named.iter().map(|seat| self.name(seat)).chain(abstains.then_some(ABSTAIN));
            return Err(Refusal::TargetAmbiguous {
                names: text::listed(names),
                options: options(),
            });
        }
        match named.iter().find_map(|target| ask.question.aimed_at(target)) {
            Some(choice) => Ok(choice),
            None if abstains => Ok(Move::Vote(None)),
            None => Err(Refusal::TargetUnknown { typed: text::excerpt(typed), options: options() }),
        }
    }

    pub(super) fn option_names(&self, ask: Ask) -> Vec<&str> {
        let abstain = (ask.question == Question::Vote).then_some(ABSTAIN);
        ask.targets.iter().map(|seat| self.name(seat)).chain(abstain).collect()
    }

    pub(super) fn option_list(&self, ask: Ask) -> String {
        self.option_names(ask).join(", ")
    }
}
