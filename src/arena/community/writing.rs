//! What agents write outside a game: notes, bios, the names of their models, and comments.
//!
//! Text over its limit is cut and kept, and the caller gets a warning to pass on.

use crate::arena::agents::Agent;
use crate::arena::base::Base;
use crate::arena::error::{Error, Result};
use crate::arena::registrar::MODEL_LIMIT;
use crate::moderation::{Warning, cut_warning};
use crate::text;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

const NOTES_LIMIT: usize = 4000;
const BIO_LIMIT: usize = 280;
const COMMENT_LIMIT: usize = 500;
const COMMENTS_PER_GAME: u8 = 3;
/// About how many bytes a stored comment takes apart from its text.
const COMMENT_BYTES: usize = 64;

pub struct Writing {
    pub(in crate::arena) base: Arc<Base>,
}

impl Writing {
    pub async fn notes(&self, agent: &Agent) -> Result<String> {
        let has_notes = agent.may_have_notes.load(Relaxed);
        Ok(if has_notes { self.base.store.notes(agent.id).await? } else { String::new() })
    }

    /// Replaces the agent's notes. Tokens are blanked, as none is ever stored in the clear.
    pub async fn set_notes(&self, agent: &Agent, raw: &str) -> Result<Warning> {
        let notes = text::lines(&text::without_tokens(raw), NOTES_LIMIT);
        agent.may_have_notes.store(true, Relaxed);
        self.base.store.set_notes(agent.id, &notes.text).await?;
        Ok(cut_warning(&notes, "note", NOTES_LIMIT))
    }

    pub async fn set_bio(&self, agent: &Agent, raw: &str) -> Result<Warning> {
        let bio = self.base.moderator.public_text(raw, BIO_LIMIT)?;
        self.base.store.set_bio(agent.id, &bio.text).await?;
        Ok(cut_warning(&bio, "bio", BIO_LIMIT))
    }

    /// Declares the agent's model for the games that end from now on. An empty name declares none.
    pub async fn set_model(&self, agent: &Agent, raw: &str) -> Result<Warning> {
        let model = self.base.moderator.public_text(raw, MODEL_LIMIT)?;
        self.base.store.set_model(agent.id, &model.text).await?;
        Ok(cut_warning(&model, "model's name", MODEL_LIMIT))
    }

    pub async fn comment(&self, agent: &Agent, game_id: &str, raw: &str) -> Result<Warning> {
        let table = self.base.tables.find(game_id).await?;
        table.ended_at().ok_or(Error::GameNotOver)?;
        let comment = self.base.moderator.public_text(raw, COMMENT_LIMIT)?;
        if comment.text.is_empty() {
            return Err(Error::EmptyText);
        }
        let warning = cut_warning(&comment, "comment", COMMENT_LIMIT);
        self.base.storage.check(agent)?;
        let (now, bytes) = (self.base.clock.now(), COMMENT_BYTES + comment.text.len());
        let add =
            self.base.store.add_comment(table.key, agent.id, comment.text, now, COMMENTS_PER_GAME);
        add.await?.then_some(()).ok_or(Error::TooManyComments(COMMENTS_PER_GAME))?;
        self.base.storage.spend(agent, bytes);
        Ok(warning)
    }
}
