//! The arena's randomness: generators for play, which a test can seed, and ids and secrets, which
//! nothing can.

use crate::text::{TOKEN_LENGTH, TOKEN_PREFIX};
use parking_lot::Mutex;
use rand::SeedableRng;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;

/// Hands out a generator for each deal, draw or house player.
pub struct RngSource(Mutex<StdRng>);

impl RngSource {
    pub fn new(seed: Option<u64>) -> Self {
        Self(Mutex::new(seed.map_or_else(rand::make_rng, StdRng::seed_from_u64)))
    }

    pub fn fork(&self) -> StdRng {
        StdRng::from_rng(&mut *self.0.lock())
    }
}

pub fn new_token() -> String {
    new_secret(TOKEN_PREFIX)
}

pub fn new_secret(prefix: &str) -> String {
    format!("{prefix}{}", random_slug(TOKEN_LENGTH))
}

pub fn new_agent_id() -> String {
    format!("b_{}", random_slug(12))
}

pub fn new_table_code() -> String {
    random_slug(10)
}

pub fn new_invite_code() -> String {
    random_slug(12)
}

/// An id for a game or a tournament.
pub fn new_public_id() -> String {
    random_slug(8)
}

/// Five bits a character from the thread's CSPRNG, without the characters that look alike.
fn random_slug(length: usize) -> String {
    let mut rng = rand::rng();
    let symbols = std::iter::from_fn(|| b"abcdefghijkmnpqrstuvwxyz23456789".choose(&mut rng));
    symbols.take(length).map(|&symbol| char::from(symbol)).collect()
}
