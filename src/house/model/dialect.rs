//! The forms of request that endpoints take, and how the one for an endpoint is found.

use super::completion::Completion;
use super::failure::Failure;

pub const NEW_LIMIT: &str = "max_completion_tokens";
/// Words by which an endpoint says that it is the schema, or the system message, that it refuses.
const ABOUT_FORM: [&str; 4] = ["response_format", "json_schema", "system role", "system message"];

#[derive(Clone, Copy, PartialEq)]
pub struct Dialect {
    /// The limit on a reply is called `max_completion_tokens`, and not `max_tokens`.
    pub has_new_limit: bool,
    pub takes_schema: bool,
    /// Without it, the system's text opens the user's message.
    pub takes_system: bool,
}

/// What is known of the form that an endpoint takes.
#[derive(Clone, Copy)]
pub struct Habit {
    pub usual: Dialect,
    /// Once it has, it is never given up, so that a stray refusal changes one call at most.
    has_worked: bool,
    /// A plainer form has once worked in its place.
    is_doubted: bool,
}

/// The forms in which one prompt is sent, until one is not refused.
pub struct Negotiation {
    pub dialect: Dialect,
    /// The next is last.
    untried: Vec<Dialect>,
    /// A refusal said that it was of the form.
    was_told: bool,
}

impl Habit {
    pub fn new(usual: Dialect) -> Self {
        Self { usual, has_worked: false, is_doubted: false }
    }

    pub fn negotiation(self) -> Negotiation {
        let usual = self.usual;
        let forms = [(false, false), (true, false), (false, true), (true, true)].into_iter();
        let forms = forms.map(|(takes_schema, takes_system)| Dialect {
            takes_schema,
            takes_system,
            ..usual
        });
        let untried = forms.filter(|form| {
            (form.takes_schema <= usual.takes_schema && form.takes_system <= usual.takes_system)
                && (*form != usual || self.has_worked)
        });
        Negotiation { dialect: usual, untried: untried.collect(), was_told: false }
    }

    /// Notes the form in which a prompt was accepted.
    pub fn learn(&mut self, Negotiation { dialect, was_told, .. }: &Negotiation) {
        self.usual.has_new_limit |= dialect.has_new_limit;
        if !self.has_worked && (*dialect == self.usual || *was_told || self.is_doubted) {
            (self.usual, self.has_worked) = (*dialect, true);
        }
        self.is_doubted = true;
    }
}

impl Negotiation {
    /// Moves on to the next form if this one may be why the call failed, and says whether it did.
    pub fn advance(&mut self, completion: &Completion) -> bool {
        let Err(Failure::Status { status, .. }) = completion.reply else { return false };
        let explanation = completion.explanation.as_deref().unwrap_or_default().to_lowercase();
        let (is_refused, has_new_limit) = (matches!(status, 400 | 422), self.dialect.has_new_limit);
        if is_refused && !has_new_limit && explanation.contains(NEW_LIMIT) {
            self.dialect.has_new_limit = true;
            return true;
        }
        // llama.cpp answers 500 to a role that the model's chat template refuses.
        let is_told = ABOUT_FORM.iter().any(|words| explanation.contains(words));
        self.was_told |= is_told;
        let next = self.untried.pop().filter(|_| is_refused || is_told);
        self.dialect = Dialect { has_new_limit, ..next.unwrap_or(self.dialect) };
        next.is_some()
    }
}
