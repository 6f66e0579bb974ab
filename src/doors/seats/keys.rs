//! The seat protocol's credentials. A key buys agent tokens, an agent token buys seat tokens, and
//! revoking the key revokes them all.

use crate::arena::{
    Agent, Arena, Error, RateLimit, Result, SeatHandle, Table, TokenCache, hash_secret, network_of,
    new_secret,
};
use crate::store::{AgentId, Millis, NewGrant, NewToken, SeatKeyId, TokenRow};
use crate::text::{AGENT_TOKEN_PREFIX, SEAT_KEY_PREFIX, SEAT_TOKEN_PREFIX};
use crate::web::iso_time;
use axum::http::request::Parts;
use serde::Serialize;
use std::net::IpAddr;
use std::sync::Arc;

const HOUR: Millis = 60 * 60 * 1000;
const AGENT_TOKEN_LIFE: Millis = HOUR;
const SEAT_TOKEN_LIFE: Millis = 12 * HOUR;
/// For each agent that an address is taken to run.
const SIGN_INS_A_MINUTE: u32 = 3;

pub struct Keyring {
    arena: Arc<Arena>,
    tokens: TokenCache<TokenRow>,
    /// This and `seats` are `None` in a sandbox.
    sign_ins: Option<RateLimit<IpAddr>>,
    seats: Option<RateLimit<(AgentId, usize)>>,
}

/// A token, shown only once.
#[derive(Serialize)]
pub struct Issued {
    access_token: String,
    expires_at: String,
}

/// The bearer of an agent token.
pub struct SignedIn {
    pub agent: Arc<Agent>,
    seat_key: SeatKeyId,
}

/// The bearer of a seat token.
#[derive(Clone)]
pub struct SeatBearer {
    pub game_id: String,
    agent: AgentId,
    position: usize,
}

impl SeatBearer {
    /// `None` at any table but its own.
    pub fn seat_at(&self, table: &Arc<Table>) -> Option<SeatHandle> {
        table.seat_at(self.position, self.agent).filter(|_| table.id() == self.game_id)
    }
}

impl Keyring {
    pub fn new(arena: Arc<Arena>) -> Self {
        let agents = arena.limits.as_ref().map(|limits| limits.agents_per_address);
        let sign_ins = agents.map(|it| RateLimit::per_minute(SIGN_INS_A_MINUTE.saturating_mul(it)));
        let seats = arena.limits.is_some().then(RateLimit::for_tokens);
        Self { tokens: TokenCache::new(arena.registry.clone()), sign_ins, seats, arena }
    }

    /// The keyring that the door's router gives each request.
    pub fn of(request: &Parts) -> Result<&Self> {
        request.extensions.get::<Arc<Self>>().map(Arc::as_ref).ok_or(Error::Unavailable)
    }

    /// Gives the agent a new key. The old one and its tokens are dead before this returns.
    pub async fn replace_key(&self, agent: Arc<Agent>) -> Result<String> {
        // The protocol's clients refuse any key but 64 hex digits.
        let (high, low) = rand::random::<(u128, u128)>();
        let (arena, key) = (self.arena.clone(), format!("{SEAT_KEY_PREFIX}{high:032x}{low:032x}"));
        let replace = async move {
            let is_stored = arena.store.replace_seat_key(agent.id, hash_secret(&key)).await?;
            arena.registry.revoke_cached_tokens(&agent);
            is_stored.then_some(key).ok_or(Error::UnknownToken)
        };
        self.arena.tasks.spawn_to_completion(replace).await
    }

    /// An agent token, or `None` for a wrong key.
    pub async fn sign_in(&self, key: &str, address: IpAddr) -> Result<Option<Issued>> {
        let is_invited =
            self.arena.limits.as_ref().is_some_and(|limits| limits.is_invited(address));
        let rate = self.sign_ins.as_ref().filter(|_| !is_invited);
        rate.map_or(Ok(()), |rate| rate.admit(&network_of(address)))?;
        let Some(seat_key) = self.arena.store.seat_key(hash_secret(key)).await? else {
            return Ok(None);
        };
        self.issue(seat_key, None).await
    }

    /// Checks an agent token, and counts the call against its agent's rate.
    pub async fn signed_in(&self, token: &str) -> Result<SignedIn> {
        let found = self.live_token(token).await?.filter(|(_, row)| row.game.is_none());
        let (agent, TokenRow { seat_key, .. }) = found.ok_or(Error::UnknownToken)?;
        self.arena.limits.as_ref().map_or(Ok(()), |limits| limits.admit_token(agent.id))?;
        Ok(SignedIn { agent, seat_key })
    }

    /// Checks a seat token.
    pub async fn seat_bearer(&self, token: &str) -> Result<SeatBearer> {
        let bearer = self.live_token(token).await?.and_then(|(_, row)| {
            Some(SeatBearer { game_id: row.game?, agent: row.agent, position: row.seat?.into() })
        });
        bearer.ok_or(Error::UnknownToken)
    }

    /// Counts a call against its seat's rate.
    pub fn admit_seat(&self, bearer: &SeatBearer) -> Result<()> {
        let seat = (bearer.agent, bearer.position);
        self.seats.as_ref().map_or(Ok(()), |rate| rate.admit(&seat))
    }

    /// A new seat token. Older ones stay valid.
    pub async fn issue_seat_token(&self, to: &SignedIn, grant: NewGrant) -> Result<Issued> {
        self.issue(to.seat_key, Some(grant)).await?.ok_or(Error::UnknownToken)
    }

    /// `None` if the key has been revoked meanwhile.
    async fn issue(&self, seat_key: SeatKeyId, grant: Option<NewGrant>) -> Result<Option<Issued>> {
        let (prefix, life) = match grant {
            Some(_) => (SEAT_TOKEN_PREFIX, SEAT_TOKEN_LIFE),
            None => (AGENT_TOKEN_PREFIX, AGENT_TOKEN_LIFE),
        };
        let (token, now) = (new_secret(prefix), self.arena.clock.now());
        let expires_at = now + life;
        let new = NewToken { hash: hash_secret(&token), seat_key, expires_at, grant };
        let is_stored = self.arena.store.add_seat_token(new, now).await?;
        Ok(is_stored.then_some(Issued { access_token: token, expires_at: iso_time(expires_at) }))
    }

    async fn live_token(&self, token: &str) -> Result<Option<(Arc<Agent>, TokenRow)>> {
        let read = |hash| async move {
            let Some(row) = self.arena.store.seat_token(hash).await? else { return Ok(None) };
            Ok(Some((self.arena.registry.admit(row.agent).await?, row)))
        };
        let found = self.tokens.find(token, read).await?;
        Ok(found.filter(|(_, row)| self.arena.clock.now() < row.expires_at))
    }
}
