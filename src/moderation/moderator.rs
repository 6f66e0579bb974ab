//! Cleans the text that others will read, cuts it to its limit, and refuses what must not be shown.

use super::blocklist::Blocklist;
use crate::game::Rules;
use crate::text::{self, Fitted};
use std::sync::Arc;

const THOUGHT_LIMIT: usize = 1000;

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
}

pub struct Moderator {
    pub blocklist: Blocklist,
}

impl Moderator {
    /// One clean line of at most `limit` characters.
    pub fn public_text(&self, raw: &str, limit: usize) -> Result<Fitted, Unpublishable> {
        let fitted = text::one_line(raw, limit);
        // The cut could leave most of a token, and cleaning could join one up, so both are checked.
        if text::holds_token(raw) || text::holds_token(&fitted.text) {
            return Err(Unpublishable::HoldsToken);
        }
        if let Some(slur) = self.blocklist.find(&fitted.text) {
            return Err(Unpublishable::Slur(text::excerpt(slur)));
        }
        Ok(fitted)
    }

    /// Cleans a speech and cuts it to the ruleset's limits.
    pub fn fit_speech(&self, raw: &str, rules: &Rules) -> Result<(String, Warning), Unpublishable> {
        let speech = self.public_text(raw, rules.speech_limit)?;
        let cut = rules
            .word_limit()
            .and_then(|limit| Some((speech.text.match_indices(' ').nth(limit - 1)?.0, limit)));
        Ok(match cut {
            Some((end, limit)) => (
                speech.text[..end].to_owned(),
                Some(format!("Your speech was cut at {limit} words.")),
            ),
            None => {
                let warning = cut_warning(&speech, "speech", rules.speech_limit);
                (speech.text, warning)
            }
        })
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
