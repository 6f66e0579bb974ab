//! Finds the tournament and the round that a game belongs to.

use super::Result;
use super::columns::built_in_rules;
use crate::tournament::Format;
use sqlx::sqlite::SqliteRow;
use sqlx::{Row, SqliteConnection};

/// The tournament and the round that a game belongs to.
#[derive(Clone, Debug)]
pub struct TournamentRound {
    pub tournament_id: String,
    pub tournament_name: String,
    pub round_label: String,
}

/// The round in which the game with this public id is played. It is `None` outside a tournament,
/// and in one whose row is damaged, since the game itself is sound.
pub(super) async fn tournament_round(
    db: &mut SqliteConnection,
    game: &str,
) -> Result<Option<TournamentRound>> {
    let find = sqlx::query(
        "SELECT tournaments.*, round FROM fixtures JOIN tournaments ON tournaments.id = tournament
         WHERE game = ?",
    );
    let row = find.bind(game).fetch_optional(db).await?;
    Ok(row.and_then(|row| round_in(&row).ok()))
}

fn round_in(row: &SqliteRow) -> Result<TournamentRound> {
    Ok(TournamentRound {
        tournament_id: row.try_get("public_id")?,
        tournament_name: row.try_get("name")?,
        round_label: format_in(row)?.label(row.try_get::<u32, _>("round")? as usize),
    })
}

/// The format in a row of `tournaments`.
pub(super) fn format_in(row: &SqliteRow) -> Result<Format> {
    let count = |column| row.try_get::<u32, _>(column).map(|count| count as usize);
    Ok(Format {
        table_size: built_in_rules(row)?.usual_seats,
        swiss_rounds: count("swiss_rounds")?,
        top_cut: count("top_cut")?,
        finals_games: count("finals_games")?,
    })
}
