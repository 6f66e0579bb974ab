//! Reads a choice as models type it, and names the options on offer.

use super::rules::Names;
use super::{Ask, Game, Move, Power, Question, Refusal, Seat, Seats};
use crate::text;
use std::borrow::Cow;

pub const ABSTAIN: &str = "abstain";

const NOBODY: [&str; 9] =
    [ABSTAIN, "abstains", "abstaining", "abstention", "nobody", "none", "nothing", "pass", "skip"];
const ONESELF: [&str; 3] = ["me", "myself", "self"];

/// Whether the word means something in a choice, and so cannot be a player's name.
pub fn is_answer_word(word: &str) -> bool {
    Typed(word).says_any(&NOBODY) || Typed(word).says_any(&ONESELF)
}

struct Typed<'a>(&'a str);

impl Typed<'_> {
    fn words(&self) -> impl Iterator<Item = &str> {
        self.0.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
    }

    fn says(&self, wanted: &str) -> bool {
        self.words().any(|word| word.eq_ignore_ascii_case(wanted))
    }

    fn says_any(&self, wanted: &[&str]) -> bool {
        wanted.iter().any(|word| self.says(word))
    }

    fn has_number(&self, number: usize) -> bool {
        self.0.split(|c: char| !c.is_ascii_digit()).any(|digits| digits.parse() == Ok(number))
    }

    fn declines(&self) -> bool {
        self.says_any(&NOBODY)
            || (self.says("no") && self.says("one"))
            || ["弃票", "不使用"].iter().any(|word| self.0.contains(word))
    }

    /// The potion that the text asks for. It is `None` if the text names both or neither.
    fn potion(&self) -> Option<Power> {
        let saves = self.says_any(&["save", "heal", "antidote"]) || self.0.contains('救');
        let poisons = self.says("poison") || self.0.contains('毒');
        (saves != poisons).then_some(if saves { Power::Save } else { Power::Poison })
    }
}

impl Game {
    /// The move that `typed` means as an answer to `ask`. Its legality is judged later.
    pub fn read_choice(&self, seat: Seat, ask: Ask, typed: &str) -> Result<Move, Refusal> {
        let typed = Typed(typed);
        let declines = typed.declines();
        if ask.question == Question::Speak {
            let passes = declines && typed.words().count() <= 2;
            return passes.then_some(Move::Speak(None)).ok_or(Refusal::WrongAction(ask.question));
        }
        let mut named = self.named_in(&typed);
        if named.is_empty() && !declines && typed.says_any(&ONESELF) {
            named = Seats::only(seat);
        }
        let aimed = |target| match ask.question {
            Question::Potion => Some(Move::Use(typed.potion()?, target)),
            question => question.aimed_at(target),
        };
        let mut meant: Vec<Move> = named.iter().filter_map(aimed).collect();
        if declines {
            meant.extend(ask.options().filter(|option| option.target().is_none()));
        } else if named.is_empty() && typed.potion() == Some(Power::Save) {
            meant.extend(ask.victim.and_then(aimed));
        }
        let options = || self.option_list(ask);
        match meant.as_slice() {
            [choice] => Ok(choice.clone()),
            [] => Err(Refusal::TargetUnknown { typed: text::excerpt(typed.0), options: options() }),
            several => Err(Refusal::TargetAmbiguous {
                names: text::listed(several.iter().map(|choice| self.option_name(choice))),
                options: options(),
            }),
        }
    }

    /// The one player that `typed` names, as the recipient of a whisper from `seat`.
    pub fn read_recipient(&self, seat: Seat, typed: &str) -> Result<Seat, Refusal> {
        let (named, options) =
            (self.named_in(&Typed(typed)), self.name_list(self.state.seats.without(seat)));
        match named.iter().next() {
            Some(recipient) if named.len() == 1 => Ok(recipient),
            Some(_) => Err(Refusal::TargetAmbiguous { names: self.name_list(named), options }),
            None => Err(Refusal::TargetUnknown { typed: text::excerpt(typed), options }),
        }
    }

    /// The question that `played` answered, for reading a choice that is sent again.
    pub fn ask_answered_by(&self, seat: Seat, played: &Move) -> Ask {
        let by_role = self.state.roles[seat.index()].night_question();
        let question = played.question().or(by_role).unwrap_or(Question::Speak);
        let victim = played.target().filter(|_| question == Question::Potion);
        Ask { victim, may_pass: true, ..Ask::bare(0, question) }
    }

    fn named_in(&self, typed: &Typed<'_>) -> Seats {
        self.state.seats.filter(|seat| match self.rules().names {
            Names::Village => typed.says(self.name(seat)),
            Names::Numbered { first, .. } => typed.has_number(first + seat.index()),
        })
    }

    pub(super) fn option_name(&self, option: &Move) -> Cow<'_, str> {
        match (option, option.target()) {
            (Move::Use(power @ (Power::Save | Power::Poison), _), Some(target)) => {
                format!("{} {}", power.word(), self.name(target)).into()
            }
            (_, Some(target)) => self.name(target).into(),
            (Move::Vote(_), None) => ABSTAIN.into(),
            (_, None) => "pass".into(),
        }
    }

    pub(super) fn option_names(&self, ask: Ask) -> Vec<Cow<'_, str>> {
        let choices = ask.options().filter(|_| ask.question != Question::Speak);
        choices.map(|option| self.option_name(&option)).collect()
    }

    pub(super) fn option_list(&self, ask: Ask) -> String {
        self.option_names(ask).join(", ")
    }

    pub(super) fn name_list(&self, seats: Seats) -> String {
        Vec::from_iter(seats.iter().map(|seat| self.name(seat))).join(", ")
    }
}
