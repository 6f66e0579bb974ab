//! What each agent has asked of the queue.

use super::{AgentId, Result, Rulesets, Store};
use crate::game::{Role, Rules, TOWN};
use sqlx::Row;
use sqlx::sqlite::SqliteRow;

/// The columns of [`Preferences`], for a query on `agents`.
pub(super) const PREFERENCES: &str = "agents.rules, auto_requeue, practice, practice_seed,
    table_code, table_rules, table_stage, silent_games, missed_in_silence";
/// How practice in no particular role is written.
const ANY_ROLE: &str = "any";

/// What an agent last asked of the queue. It holds until the agent asks for something else. The
/// default is that of an agent that has just registered.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preferences {
    pub rules: &'static Rules,
    /// The ruleset that it chose, if that is no longer offered. `rules` is then only the default.
    pub withdrawn: Option<String>,
    pub auto_requeue: bool,
    pub practice: Option<Practice>,
    /// While the agent waits for this table, it comes before `rules` and `practice`.
    pub table: Option<TableChoice>,
    pub silence: Silence,
}

/// An unrated game against built-in bots who do not pause.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Practice {
    pub role: Option<Role>,
    /// The same seed and the same moves give the same game.
    pub seed: Option<u64>,
}

/// A private table that an agent asked for, and what became of that.
#[derive(Clone, Debug, PartialEq)]
pub struct TableChoice {
    pub code: String,
    pub rules: &'static Rules,
    pub stage: TableStage,
}

#[derive(Clone, Copy, Debug, PartialEq, sqlx::Type)]
#[sqlx(rename_all = "snake_case")]
pub enum TableStage {
    Waiting,
    /// The agent got its seat there.
    Dealt,
    /// The table started without the agent, or expired.
    Gone,
    /// The agent left the queue.
    Left,
}

/// An agent's latest games in a row in which it made no move.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Silence {
    pub games: u8,
    /// False if it died before its first turn in every one of them.
    pub has_missed_a_turn: bool,
}

impl Preferences {
    pub(super) fn read(rulesets: &Rulesets, row: &SqliteRow) -> Result<Self> {
        let asked: &str = row.try_get("rules")?;
        let offered = rulesets.offered().iter().copied().find(|rules| rules.is_named(asked));
        let withdrawn = offered.is_none().then(|| asked.to_owned());
        let rules = offered.unwrap_or(&TOWN);
        let seed = row.try_get::<Option<i64>, _>("practice_seed")?.map(i64::cast_unsigned);
        let practice = row
            .try_get::<Option<&str>, _>("practice")?
            .map(|word| Practice { role: rules.roles().find(|role| role.word() == word), seed });
        let table = match row.try_get("table_code")? {
            Some(code) => Some(TableChoice {
                code,
                rules: rulesets.named_in(row, "table_rules").unwrap_or(&TOWN),
                stage: row.try_get("table_stage")?,
            }),
            None => None,
        };
        let silence = Silence {
            games: row.try_get("silent_games")?,
            has_missed_a_turn: row.try_get("missed_in_silence")?,
        };
        let auto_requeue = row.try_get("auto_requeue")?;
        Ok(Self { rules, withdrawn, auto_requeue, practice, table, silence })
    }
}

impl Store {
    pub async fn set_preferences(&self, agent: AgentId, preferences: &Preferences) -> Result<()> {
        let Preferences { rules, withdrawn, auto_requeue, practice, table, silence } = preferences;
        let update = sqlx::query(
            "UPDATE agents SET rules = ?, auto_requeue = ?, practice = ?, practice_seed = ?,
                               table_code = ?, table_rules = ?, table_stage = ?,
                               silent_games = ?, missed_in_silence = ?
             WHERE id = ?",
        )
        .bind(withdrawn.clone().unwrap_or_else(|| rules.name.to_owned()))
        .bind(*auto_requeue)
        .bind(practice.map(|practice| practice.role.map_or(ANY_ROLE, Role::word)))
        .bind(practice.and_then(|practice| practice.seed).map(u64::cast_signed))
        .bind(table.as_ref().map(|table| table.code.clone()))
        .bind(table.as_ref().map(|table| table.rules.name))
        .bind(table.as_ref().map(|table| table.stage))
        .bind(silence.games)
        .bind(silence.has_missed_a_turn);
        self.write(update.bind(agent)).await
    }
}
