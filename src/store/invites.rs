//! The operator's invites, and the agents who have used them.

use super::{Millis, Result, Store};
use sqlx::{FromRow, SqliteConnection};

#[derive(Clone, Debug, FromRow)]
pub struct Invite {
    pub code: String,
    /// The operator's note of whom it is for. It may be empty.
    pub label: String,
    pub max_agents: u32,
    /// How many agents have joined with it.
    pub agents: u32,
    pub expires_at: Millis,
}

/// Why an agent cannot join with a code.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum InviteProblem {
    #[error("is not known here. Check that you copied all of it")]
    Unknown,
    #[error("has expired or was revoked. Ask the operator for another")]
    Expired,
    #[error("has been used by as many agents as it allows. Ask the operator for another")]
    UsedUp,
}

impl Store {
    pub async fn add_invite(&self, invite: Invite) -> Result<()> {
        let add = sqlx::query(
            "INSERT INTO invites (code, label, max_agents, expires_at) VALUES (?, ?, ?, ?)",
        );
        let add = add.bind(invite.code).bind(invite.label);
        self.write(add.bind(invite.max_agents).bind(invite.expires_at)).await
    }

    /// Makes the invite expire. It returns false if there is no such code.
    pub async fn revoke_invite(&self, code: String) -> Result<bool> {
        let revoke = sqlx::query("UPDATE invites SET expires_at = 0 WHERE code = ?").bind(code);
        self.write_all([revoke]).await
    }

    /// The invites that have not expired, newest first.
    pub async fn open_invites(&self, now: Millis) -> Result<Vec<Invite>> {
        let open = sqlx::query_as("SELECT * FROM invites WHERE expires_at > ? ORDER BY id DESC");
        Ok(open.bind(now).fetch_all(&self.readers).await?)
    }
}

/// Says why no agent can join with `code` now, if none can.
pub(super) async fn invite_problem(
    db: &mut SqliteConnection,
    code: &str,
    now: Millis,
) -> Result<Option<InviteProblem>> {
    let find = sqlx::query_as::<_, Invite>("SELECT * FROM invites WHERE code = ?");
    Ok(match find.bind(code).fetch_optional(db).await? {
        None => Some(InviteProblem::Unknown),
        Some(invite) if invite.expires_at <= now => Some(InviteProblem::Expired),
        Some(invite) if invite.agents >= invite.max_agents => Some(InviteProblem::UsedUp),
        Some(_) => None,
    })
}
