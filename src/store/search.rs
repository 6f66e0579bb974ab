//! Finds agents by a part of their name, or by the model that they declare.

use super::{AgentId, Result, Store};

impl Store {
    /// Up to `limit` agents whose names hold `part`, in any case. Those that start with it come
    /// first, in order, and then the others, newest first. A part of one or two characters is found
    /// only at the start. Retired agents are left out.
    pub async fn agents_named_like(&self, part: &str, limit: u32) -> Result<Vec<AgentId>> {
        // Every character that a name may hold sorts before `~`.
        let starting = sqlx::query_scalar(
            "SELECT id FROM agents WHERE name >= ?1 AND name < ?1 || '~'
               AND id NOT IN (SELECT agent FROM retirements) ORDER BY name LIMIT ?2",
        );
        let mut found: Vec<AgentId> =
            starting.bind(part).bind(limit).fetch_all(&self.readers).await?;
        // No name holds any other character, and some of them mean something in a search.
        let could_match = part.chars().all(|c| c.is_ascii_alphanumeric() || "_.-".contains(c));
        if could_match && found.len() < limit as usize {
            let holding = sqlx::query_scalar(
                "SELECT rowid FROM agent_names WHERE agent_names MATCH ? ORDER BY rowid DESC LIMIT ?",
            );
            let mut holding: Vec<AgentId> =
                holding.bind(format!("\"{part}\"")).bind(limit).fetch_all(&self.readers).await?;
            holding.retain(|agent| !found.contains(agent));
            found.extend(holding);
            found.truncate(limit as usize);
        }
        Ok(found)
    }

    /// Up to `limit` agents who now declare `model`, in any case, newest first.
    pub async fn agents_with_model(&self, model: &str, limit: u32) -> Result<Vec<AgentId>> {
        let declaring = sqlx::query_scalar(
            "SELECT id FROM agents WHERE model = ? COLLATE NOCASE ORDER BY id DESC LIMIT ?",
        );
        Ok(declaring.bind(model).bind(limit).fetch_all(&self.readers).await?)
    }
}
