//! A game's commitment to its deal: a hash that is public from the start, and a salt that is
//! secret until the end.

use super::format::Stored;
use crate::game::Event;
use serde::Serialize;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;

const SALT_BYTES: usize = 32;

/// Makes a salt from the system's randomness. It never comes from a game's own generator: a seed
/// can be guessed, and there are few enough deals to try them all.
pub fn new_salt() -> String {
    hex(&rand::random::<[u8; SALT_BYTES]>())
}

/// The commit to the deal in `record`, by the players' names.
pub fn commit_to(record: &[Event], salt: &str) -> String {
    let names = match record.first() {
        Some(Event::Seated { names }) => names.as_slice(),
        _ => &[],
    };
    let cast = record.iter().filter_map(|event| match event {
        Event::Dealt { seat, role } => Some((names.get(seat.index())?.clone(), role.to_form())),
        _ => None,
    });
    commit_to_cast(cast, salt)
}

/// The SHA-256 of the compact JSON object from player to role, keys sorted, and then the salt.
pub fn commit_to_cast(cast: impl Iterator<Item = (String, impl Serialize)>, salt: &str) -> String {
    let cast =
        serde_json::to_string(&BTreeMap::from_iter(cast)).expect("a cast holds only strings");
    hex(&Sha256::digest(cast + salt))
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}
