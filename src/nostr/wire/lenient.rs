//! Reads a notice of any layout, so that a host without `ext` needs only what `ww-2` describes.

use super::messages::{Period, RULESET, Seconds, rules_at};
use crate::game::{FIRST_RULES_VERSION, MAX_SEATS, Rules, UnknownRules};
use nostr_sdk::{EventId, PublicKey};
use serde::Deserialize;
use serde_json::Value;

/// A notice of any layout.
pub struct LenientNotice {
    pub id: EventId,
    content: Value,
    pub at: Seconds,
    pub period: Option<Period>,
}

impl LenientNotice {
    pub fn read(event: &nostr_sdk::Event) -> Option<Self> {
        let content: Value = serde_json::from_str(&event.content).ok()?;
        let period = content["phase"].as_str().and_then(Period::named).or(Period::of(event));
        let at = event.created_at.as_secs();
        (content["ruleset"] == RULESET).then_some(Self { id: event.id, content, at, period })
    }

    pub fn kind(&self) -> &str {
        self.content["type"].as_str().unwrap_or_default()
    }

    pub fn field<'a, T: Deserialize<'a>>(&'a self, name: &str) -> Option<T> {
        T::deserialize(self.content.get(name)?).ok()
    }

    /// The rules that an `open` notice names.
    pub fn rules(&self) -> Result<&'static Rules, UnknownRules> {
        rules_at(self.field("rules_version").unwrap_or(FIRST_RULES_VERSION))
    }

    /// A list of players, each a key or an object that has one.
    pub fn people(&self, name: &str) -> impl Iterator<Item = (PublicKey, &Value)> {
        let entries = self.content[name].as_array().into_iter().flatten().take(MAX_SEATS + 1);
        entries.filter_map(|entry| {
            Some((PublicKey::deserialize(entry.get("pubkey").unwrap_or(entry)).ok()?, entry))
        })
    }

    /// Whether the notice names this DM as the one sent to `to`. A host without `ext` names none,
    /// so any DM of its passes.
    pub fn names_dm(&self, to: PublicKey, id: EventId) -> bool {
        self.content.get("ext").is_none() || self.content["dms"][to.to_hex()] == id.to_hex()
    }
}
