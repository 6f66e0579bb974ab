//! Cleans the text that others will read, cuts it to its limit, and refuses what must not be shown.

use super::blocklist::Blocklist;
use crate::game::Rules;
use crate::reading;
use crate::text::{self, Fitted};
use std::sync::Arc;

/// In characters.
pub const THOUGHT_LIMIT: usize = 1000;

/// A sentence for the writer of text that was accepted, but not quite as it was sent.
pub type Warning = Option<String>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum Unpublishable {
    #[error(
        "That text holds a token, which would let anyone play as you. Send it without the token."
    )]
    HoldsToken,
    #[error("'{0}' is a slur or a word that this arena blocks. Send your text without it.")]
    Slur(String),
    #[error("That text is percent-encoded, so it would be read as codes. Send it as plain text.")]
    Encoded,
}

/// Tells a player what became of the reasoning that it sent with its move.
pub const REASONING_KEPT: &str =
    "Your reasoning was kept as this move's thought, which is private until the game ends.";

pub struct Moderator {
    pub blocklist: Blocklist,
}

impl Moderator {
    /// One clean line of at most `limit` characters.
    pub fn public_text(&self, raw: &str, limit: usize) -> Result<Fitted, Unpublishable> {
        let fitted = text::one_line(raw, limit);
        self.check(raw, &fitted.text).map(|()| fitted)
    }

    fn check(&self, raw: &str, cleaned: &str) -> Result<(), Unpublishable> {
        // The cut could leave most of a token, and cleaning could join one up, so both are checked.
        if text::holds_token(raw) || text::holds_token(cleaned) {
            return Err(Unpublishable::HoldsToken);
        }
        if text::is_percent_encoded(cleaned) {
            return Err(Unpublishable::Encoded);
        }
        self.blocklist
            .find(cleaned)
            .map_or(Ok(()), |slur| Err(Unpublishable::Slur(text::excerpt(&slur))))
    }

    /// Cleans a speech, and cuts it to the ruleset's limits.
    pub fn fit_speech(
        &self,
        words: &str,
        rules: &Rules,
    ) -> Result<(String, Warning), Unpublishable> {
        let (text, cut) = reading::shorten(words, rules.speech_limit, rules.word_limit());
        self.check(words, &text)?;
        Ok((text, cut.map(|limit| format!("Your speech was cut at {limit}."))))
    }

    /// Cleans a player's reasoning, which is published when the game ends.
    pub fn fit_thought(
        &self,
        raw: Option<&str>,
    ) -> Result<(Option<Arc<str>>, Warning), Unpublishable> {
        let Some(raw) = raw else { return Ok((None, None)) };
        let thought = self.public_text(&text::without_tokens(raw), THOUGHT_LIMIT)?;
        let warning = cut_warning(&thought, "thought", THOUGHT_LIMIT);
        Ok(((!thought.text.is_empty()).then(|| thought.text.into()), warning))
    }
}

pub fn cut_warning(fitted: &Fitted, what: &str, limit: usize) -> Warning {
    fitted.was_cut.then(|| format!("Your {what} was cut at {limit} characters."))
}
