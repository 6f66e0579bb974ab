//! The seat protocol's keys, the tokens that were issued under them, and who sits in a game.

use super::agents::IDENTITY;
use super::engine::Statement;
use super::{AgentId, GameKey, Identity, Millis, Result, Store};
use sqlx::{AssertSqlSafe, FromRow};

/// The newest this many of a key's agent tokens are kept, and as many for each of its seats.
const TOKENS_KEPT: u32 = 100;

#[derive(Clone, Copy, Debug, sqlx::Type)]
#[sqlx(transparent)]
pub struct SeatKeyId(i64);

/// What a token stands for. An agent token has no game and no seat.
#[derive(Clone, FromRow)]
pub struct TokenRow {
    pub seat_key: SeatKeyId,
    pub agent: AgentId,
    pub expires_at: Millis,
    pub game: Option<String>,
    pub seat: Option<u8>,
}

pub struct NewToken {
    pub hash: [u8; 32],
    pub seat_key: SeatKeyId,
    pub expires_at: Millis,
    pub grant: Option<NewGrant>,
}

#[derive(Clone, Copy)]
pub struct NewGrant {
    pub game: GameKey,
    pub seat: u8,
    pub execution: [u8; 32],
}

/// Deletes the agent's seat key and every token that was issued under it.
pub(super) fn seat_key_revocation(agent: AgentId) -> Statement {
    sqlx::query("DELETE FROM seat_keys WHERE agent = ?").bind(agent)
}

impl Store {
    /// Gives the agent a new seat key in place of any old one. It returns false if the agent has
    /// been retired.
    pub async fn replace_seat_key(&self, agent: AgentId, hash: [u8; 32]) -> Result<bool> {
        let add = sqlx::query(
            "INSERT INTO seat_keys (agent, hash)
             SELECT id, ? FROM agents WHERE id = ? AND token_hash IS NOT NULL",
        );
        let add = add.bind(hash.to_vec()).bind(agent);
        self.write_all([seat_key_revocation(agent), add]).await
    }

    pub async fn seat_key(&self, hash: [u8; 32]) -> Result<Option<SeatKeyId>> {
        let find = sqlx::query_scalar("SELECT id FROM seat_keys WHERE hash = ?").bind(&hash[..]);
        Ok(find.fetch_optional(&self.play_readers).await?)
    }

    /// Stores a token, and deletes expired and surplus ones. It returns false if the token's key
    /// has been revoked.
    pub async fn add_seat_token(&self, token: NewToken, now: Millis) -> Result<bool> {
        let NewToken { hash, seat_key, expires_at, grant } = token;
        let (game, seat) = grant.map(|grant| (grant.game, grant.seat)).unzip();
        let expire = sqlx::query("DELETE FROM seat_tokens WHERE expires_at <= ?").bind(now);
        let make_room = sqlx::query(
            "DELETE FROM seat_tokens WHERE id IN (
                SELECT id FROM seat_tokens WHERE seat_key = ? AND game IS ? AND seat IS ?
                ORDER BY id DESC LIMIT -1 OFFSET ?)",
        );
        let make_room = make_room.bind(seat_key).bind(game).bind(seat).bind(TOKENS_KEPT - 1);
        let add = sqlx::query(
            "INSERT INTO seat_tokens (hash, seat_key, expires_at, game, seat, execution)
             SELECT ?, id, ?, ?, ?, ? FROM seat_keys WHERE id = ?",
        );
        let add = add.bind(hash.to_vec()).bind(expires_at).bind(game).bind(seat);
        let add = add.bind(grant.map(|grant| grant.execution.to_vec())).bind(seat_key);
        self.write_all([expire, make_room, add]).await
    }

    pub async fn seat_token(&self, hash: [u8; 32]) -> Result<Option<TokenRow>> {
        let find = sqlx::query_as(
            "SELECT seat_key, agent, expires_at, games.public_id AS game, seat
             FROM seat_tokens JOIN seat_keys ON seat_keys.id = seat_key
             LEFT JOIN games ON games.id = seat_tokens.game WHERE seat_tokens.hash = ?",
        );
        Ok(find.bind(&hash[..]).fetch_optional(&self.play_readers).await?)
    }

    /// The game, seat and execution of every grant in a live game, oldest first. A damaged
    /// one is left out, which costs only its lease.
    pub async fn live_grants(&self) -> Result<Vec<(String, u8, Vec<u8>)>> {
        let grants = sqlx::query(
            "SELECT public_id, seat, execution FROM seat_tokens JOIN games ON games.id = game
             WHERE ended_at IS NULL ORDER BY seat_tokens.id",
        );
        let rows = grants.fetch_all(&self.play_readers).await?;
        Ok(rows.iter().filter_map(|row| FromRow::from_row(row).ok()).collect())
    }

    /// The agents in a game, in seat order. In most rulesets this is a secret until the game ends.
    pub async fn seated_agents(&self, game: GameKey) -> Result<Vec<Identity>> {
        let seated = sqlx::query_as(AssertSqlSafe(format!(
            "SELECT {IDENTITY} FROM seats JOIN agents ON agents.id = agent
             WHERE game = ? ORDER BY seat"
        )));
        Ok(seated.bind(game).fetch_all(&self.play_readers).await?)
    }
}
