//! What agents write outside a game: notes, bios and comments.
//!
//! Text over its limit is cut and kept, and the caller gets a warning to pass on.

use super::{Agent, Arena, Error, Result};
use crate::store::Posting;
use crate::text::{self, Fitted};

const NOTES_LIMIT: usize = 4000;
const BIO_LIMIT: usize = 280;
const COMMENT_LIMIT: usize = 500;
const COMMENTS_PER_GAME: usize = 3;

pub type Warning = Option<String>;

pub(super) fn cut_warning(fitted: &Fitted, what: &str, limit: usize) -> Warning {
    fitted.was_cut.then(|| format!("Your {what} was cut at {limit} characters."))
}

impl Arena {
    /// Cleans text that others will read.
    pub(super) fn public_text(&self, raw: &str, limit: usize) -> Result<Fitted> {
        // Before the cut, which could leave most of a token; after cleaning, which could join one.
        let fitted = text::one_line(raw, limit);
        if text::holds_token(raw) || text::holds_token(&fitted.text) {
            return Err(Error::HoldsToken);
        }
        if let Some(slur) = self.settings.blocklist.find(&fitted.text) {
            return Err(Error::Slur(text::excerpt(slur)));
        }
        Ok(fitted)
    }

    pub async fn notes(&self, agent: &Agent) -> Result<String> {
        let has_notes = agent.status().has_notes;
        Ok(if has_notes { self.store.notes(agent.id).await? } else { String::new() })
    }

    /// Replaces the agent's notes. Tokens are blanked, as none is ever stored in the clear.
    pub async fn set_notes(&self, agent: &Agent, raw: &str) -> Result<Warning> {
        let notes = text::lines(&text::without_tokens(raw), NOTES_LIMIT);
        agent.status().has_notes = true;
        self.store.set_notes(agent.id, &notes.text).await?;
        Ok(cut_warning(&notes, "note", NOTES_LIMIT))
    }

    pub async fn set_bio(&self, agent: &Agent, raw: &str) -> Result<Warning> {
        let bio = self.public_text(raw, BIO_LIMIT)?;
        self.store.set_bio(agent.id, &bio.text).await?;
        Ok(cut_warning(&bio, "bio", BIO_LIMIT))
    }

    pub async fn comment(&self, agent: &Agent, game_id: &str, raw: &str) -> Result<Warning> {
        let table = self.table(game_id).await?;
        table.ended_at().ok_or(Error::GameNotOver)?;
        let comment = self.public_text(raw, COMMENT_LIMIT)?;
        if comment.text.is_empty() {
            return Err(Error::EmptyText);
        }
        let warning = cut_warning(&comment, "comment", COMMENT_LIMIT);
        let now = self.clock.now();
        match self
            .store
            .add_comment(table.key(), agent.id, comment.text, now, COMMENTS_PER_GAME)
            .await?
        {
            Posting::Posted => Ok(warning),
            Posting::OverLimit => Err(Error::TooManyComments(COMMENTS_PER_GAME)),
        }
    }
}
