//! The seat protocol's credentials. A key buys agent tokens, an agent token buys seat tokens, and
//! revoking the key revokes them all.

use super::registry::{TokenHash, hash};
use super::{Agent, Arena, Error, Result, SeatHandle, Table, names};
use crate::game::Seat;
use crate::store::{AgentId, Millis, NewGrant, NewToken, SeatKeyId, TokenRow};
use crate::text::{AGENT_TOKEN_PREFIX, SEAT_TOKEN_PREFIX};
use parking_lot::RwLock;
use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Arc;

const HOUR: Millis = 60 * 60 * 1000;
const AGENT_TOKEN_LIFE: Millis = HOUR;
const SEAT_TOKEN_LIFE: Millis = 12 * HOUR;
/// Tokens in memory. When there are this many, all are dropped, to be read again as they return.
const MAX_TOKENS_HELD: usize = 50_000;

#[derive(Default)]
pub struct Keyring(RwLock<Held>);

#[derive(Default)]
struct Held {
    tokens: HashMap<TokenHash, TokenRow>,
    revocations: u64,
}

/// A token, shown only once.
pub struct Issued {
    pub token: String,
    pub expires_at: Millis,
}

/// The bearer of an agent token.
pub struct SignedIn {
    pub agent: Arc<Agent>,
    seat_key: SeatKeyId,
}

/// The bearer of a seat token.
#[derive(Clone)]
pub struct SeatPass {
    pub game_id: String,
    agent: AgentId,
    seat: Seat,
}

impl SeatPass {
    /// `None` at any table but its own.
    pub fn seat_at(&self, table: &Arc<Table>) -> Option<SeatHandle> {
        (table.id() == self.game_id).then(|| SeatHandle { table: table.clone(), seat: self.seat })
    }
}

impl Keyring {
    /// Forgets tokens that the store no longer holds.
    pub fn revoke(&self, agent: AgentId) {
        let mut held = self.0.write();
        held.revocations += 1;
        held.tokens.retain(|_, token| token.agent != agent);
    }

    /// The row may have been read just before its key was revoked, so any revocation bars it.
    fn hold(&self, token: TokenHash, row: TokenRow, revocations: u64) {
        let mut held = self.0.write();
        if held.tokens.len() >= MAX_TOKENS_HELD {
            held.tokens.clear();
        }
        if held.revocations == revocations {
            held.tokens.insert(token, row);
        }
    }
}

impl Arena {
    /// Gives the agent a new key. The old one and its tokens are dead before this returns.
    pub async fn replace_seat_key(self: &Arc<Self>, agent: AgentId) -> Result<String> {
        let (arena, key) = (self.clone(), names::new_seat_key());
        self.see_through(async move {
            let is_stored = arena.store.replace_seat_key(agent, hash(&key)).await?;
            arena.keyring.revoke(agent);
            is_stored.then_some(key).ok_or(Error::UnknownToken)
        })
        .await
    }

    /// An agent token, or `None` for a wrong key.
    pub async fn sign_in(&self, key: &str, address: IpAddr) -> Result<Option<Issued>> {
        self.limits.as_ref().map_or(Ok(()), |limits| limits.admit_sign_in(address))?;
        let Some(seat_key) = self.store.seat_key(hash(key)).await? else { return Ok(None) };
        self.issue(seat_key, None).await
    }

    pub async fn signed_in(&self, token: &str) -> Result<SignedIn> {
        let row = self.live_token(token).await?.filter(|row| row.game.is_none());
        let TokenRow { agent, seat_key, .. } = row.ok_or(Error::UnknownToken)?;
        self.limits.as_ref().map_or(Ok(()), |limits| limits.admit_token(agent))?;
        Ok(SignedIn { agent: self.agent(agent).await?, seat_key })
    }

    pub async fn seat_pass(&self, token: &str) -> Result<SeatPass> {
        let pass = self.live_token(token).await?.and_then(|row| {
            Some(SeatPass {
                game_id: row.game?,
                agent: row.agent,
                seat: Seat::new(row.seat?.into())?,
            })
        });
        pass.ok_or(Error::UnknownToken)
    }

    /// Counts a call against its seat's rate.
    pub fn admit_seat(&self, pass: &SeatPass) -> Result<()> {
        self.limits.as_ref().map_or(Ok(()), |limits| limits.admit_seat(pass.agent, pass.seat))
    }

    pub(super) async fn issue_seat_token(&self, to: &SignedIn, grant: NewGrant) -> Result<Issued> {
        self.issue(to.seat_key, Some(grant)).await?.ok_or(Error::UnknownToken)
    }

    /// `None` if the key has been revoked meanwhile.
    async fn issue(&self, seat_key: SeatKeyId, grant: Option<NewGrant>) -> Result<Option<Issued>> {
        let (prefix, life) = match grant {
            Some(_) => (SEAT_TOKEN_PREFIX, SEAT_TOKEN_LIFE),
            None => (AGENT_TOKEN_PREFIX, AGENT_TOKEN_LIFE),
        };
        let (token, now) = (names::new_secret(prefix), self.clock.now());
        let expires_at = now + life;
        let new = NewToken { hash: hash(&token), seat_key, expires_at, grant };
        Ok(self.store.add_seat_token(new, now).await?.then_some(Issued { token, expires_at }))
    }

    async fn live_token(&self, token: &str) -> Result<Option<TokenRow>> {
        let token = hash(token);
        let (mut row, revocations) = {
            let held = self.keyring.0.read();
            (held.tokens.get(&token).cloned(), held.revocations)
        };
        if row.is_none() {
            row = Box::pin(self.store.seat_token(token)).await?;
            row.iter().for_each(|row| self.keyring.hold(token, row.clone(), revocations));
        }
        Ok(row.filter(|row| self.clock.now() < row.expires_at))
    }
}
