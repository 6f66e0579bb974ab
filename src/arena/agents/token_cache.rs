//! Remembers whose a token is, so that a request needs no query to be authenticated.

use super::agent::Agent;
use super::registry::Registry;
use crate::arena::error::Result;
use crate::store::AgentId;
use dashmap::DashMap;
use sha2::{Digest, Sha256};
use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

/// At this many tokens all are dropped, to be read again as they return.
const MAX_TOKENS: usize = 100_000;

/// The only form in which a secret is kept.
pub type TokenHash = [u8; 32];

pub fn hash_secret(secret: &str) -> TokenHash {
    Sha256::digest(secret).into()
}

/// `T` is whatever else a kind of token stands for.
pub struct TokenCache<T> {
    registry: Arc<Registry>,
    tokens: DashMap<TokenHash, Cached<T>>,
}

struct Cached<T> {
    agent: AgentId,
    details: T,
    /// The registry's count from before the token was read. A revocation that raced with the read
    /// has a higher number, and so cannot be missed.
    revocations: u64,
}

impl<T: Clone> TokenCache<T> {
    pub fn new(registry: Arc<Registry>) -> Self {
        Self { registry, tokens: DashMap::new() }
    }

    /// The token's agent and details. `read` looks in the store, and runs only on a miss.
    pub async fn find<Read: Future<Output = Result<Option<(Arc<Agent>, T)>>>>(
        &self,
        token: &str,
        read: impl FnOnce(TokenHash) -> Read,
    ) -> Result<Option<(Arc<Agent>, T)>> {
        let token = hash_secret(token);
        if let Some(found) = self.cached(&token) {
            return Ok(Some(found));
        }
        let revocations = self.registry.revocations();
        let Some((agent, details)) = Box::pin(read(token)).await? else { return Ok(None) };
        if self.tokens.len() >= MAX_TOKENS {
            self.tokens.clear();
        }
        let cached = Cached { agent: agent.id, details: details.clone(), revocations };
        self.tokens.insert(token, cached);
        Ok(Some((agent, details)))
    }

    fn cached(&self, token: &TokenHash) -> Option<(Arc<Agent>, T)> {
        let cached = self.tokens.get(token)?;
        let agent = self.registry.loaded(cached.agent)?;
        let is_current = agent.last_revocation.load(SeqCst) <= cached.revocations;
        is_current.then(|| (agent, cached.details.clone()))
    }
}
