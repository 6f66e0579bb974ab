//! A game's closing transaction: its last events, its result and its rating changes, together
//! and once. Ratings are read inside it, because house bots sit at many tables.

use super::agents::IDENTITY;
use super::engine::{LogRow, insert_rows};
use super::models::count_model_moves;
use super::ratings::{RatingRow, save_ratings};
use super::records::record_seats;
use super::summary::elo_columns;
use super::{
    AgentId, Elos, Error, GameKey, Identity, Millis, Outcome, Result, SeatResult, Store, Unrated,
};
use crate::game::{Game, Role, Rules, Viewer, Winner};
use crate::house::model::stand_in_share;
use crate::proof::Stored;
use crate::rating::{self, Conduct, Points, RatedSeat, Rating, Share};
use sqlx::{AssertSqlSafe, FromRow, QueryBuilder, SqliteConnection};

/// The result of a finished game and of each seat, read from its events.
pub struct Closing {
    rules: &'static Rules,
    winner: Winner,
    days: u8,
    seats: Vec<ClosingSeat>,
    aborted: Option<Unrated>,
    is_forfeit: bool,
}

struct ClosingSeat {
    name: String,
    role: Role,
    survived: bool,
    resigned: bool,
    timeouts: u32,
    points: Points,
    conduct: Conduct,
    /// Its moves that are marked as the reasoner's. It means nothing unless a model had the seat.
    stand_in: Share,
}

impl Closing {
    /// Reads the result of a game, or returns `None` while it runs. `aborted` is why it was not
    /// played out, if it was not.
    pub fn of(game: &Game, aborted: Option<Unrated>) -> Option<Self> {
        let view = game.view(Viewer::Spectator);
        let seats = view.players.iter().zip(rating::points(&view)).map(|(player, points)| {
            Some(ClosingSeat {
                name: player.name.to_owned(),
                role: player.role?,
                survived: player.is_alive(),
                resigned: player.has_resigned(),
                timeouts: game.answers(player.seat).map(|answer| u32::from(answer.missed)).sum(),
                points,
                conduct: Conduct::of(&view, player.seat),
                stand_in: stand_in_share(game.record()?, player.seat),
            })
        });
        let seats = seats.collect::<Option<_>>()?;
        let (winner, is_forfeit) = (view.winner?, rating::is_forfeit(game));
        Some(Self { rules: view.rules, winner, days: view.day, seats, aborted, is_forfeit })
    }

    /// The agents whose win does not count, because the other side did not play.
    fn winners_by_forfeit(&self, agents: &[Identity]) -> Vec<AgentId> {
        let has_won = |seat: &ClosingSeat| self.winner.is_win_for(seat.role.side(), seat.resigned);
        let seats = agents.iter().zip(&self.seats);
        seats.filter(|(_, seat)| self.is_forfeit && has_won(seat)).map(|(it, _)| it.id).collect()
    }
}

impl Store {
    pub async fn close_game(&self, last: LogRow, closing: Closing) -> Result<Outcome> {
        let outcome = self.writer.run(|db| Box::pin(close(db, last, closing))).await?;
        if outcome.unrated.is_none() {
            self.new_results.notify_one();
        }
        Ok(outcome)
    }
}

async fn close(db: &mut SqliteConnection, last: LogRow, closing: Closing) -> Result<Outcome> {
    let (game, finished_at) = (last.game, last.at);
    let (ended_at, why_unrated) = mark_ended(db, game, last.at, &closing).await?;
    insert_rows(db, &[last]).await?;

    let (agents, before): (Vec<_>, Vec<_>) =
        players(db, game, closing.rules).await?.into_iter().unzip();
    let table = closing.seats.iter().zip(&before).map(|(seat, &rating)| RatedSeat {
        side: seat.role.side(),
        rating,
        resigned: seat.resigned,
    });
    let after = rating::rate(&table.collect::<Vec<_>>(), closing.winner);
    let shares = closing.seats.iter().map(|seat| seat.stand_in);
    let replaced_models = count_model_moves(db, agents.iter().zip(shares).collect()).await?;
    let unrated = match why_unrated {
        Some(_) => agents.iter().map(|agent| agent.id).collect(),
        None => {
            let find = "SELECT agent FROM autopilot_games WHERE game = ? AND NOT is_rated";
            let autopiloted = sqlx::query_scalar(find).bind(game).fetch_all(&mut *db).await?;
            [autopiloted, closing.winners_by_forfeit(&agents), replaced_models].concat()
        }
    };
    let rows = agents.iter().zip(&after).zip(&closing.seats).map(|((agent, &rating), seat)| {
        let ClosingSeat { timeouts, points, .. } = *seat;
        (agent.id, closing.rules.name, RatingRow { rating, timeouts, points })
    });
    let rated = Vec::from_iter(rows.filter(|(agent, ..)| !unrated.contains(agent)));
    save_ratings(db, &rated).await?;

    let seats = closing.seats.iter().zip(agents).zip(before.into_iter().zip(after));
    let seats = seats.map(|((seat, agent), (before, after))| SeatResult {
        elos: (!unrated.contains(&agent.id)).then(|| [before, after].map(Elos::of)),
        agent,
        name: seat.name.clone(),
        role: seat.role,
        survived: seat.survived,
        resigned: seat.resigned,
    });
    let mut outcome = Outcome {
        ended_at,
        finished_at,
        is_forfeit: closing.is_forfeit,
        winner: closing.winner,
        days: closing.days,
        unrated: why_unrated,
        seats: seats.collect(),
    };
    save_seats(db, game, &closing, &outcome).await?;
    record_seats(db, game, &mut outcome).await?;
    Ok(outcome)
}

/// Marks the game as ended. It returns the time of the end, which is later than any other game's,
/// and why the game is unrated if it is.
async fn mark_ended(
    db: &mut SqliteConnection,
    game: GameKey,
    now: Millis,
    closing: &Closing,
) -> Result<(Millis, Option<Unrated>)> {
    let ended = sqlx::query_as(
        "UPDATE games SET winner = ?1, days = ?2, unrated = coalesce(?3, unrated),
                ended_at = max(?4, (SELECT coalesce(max(ended_at), 0) + 1 FROM games)),
                finished_at = ?4, is_forfeit = ?6
         WHERE id = ?5 AND ended_at IS NULL RETURNING ended_at, unrated",
    )
    .bind(closing.winner.to_form())
    .bind(closing.days)
    .bind(closing.aborted.to_form())
    .bind(now)
    .bind(game)
    .bind(closing.is_forfeit)
    .fetch_optional(&mut *db)
    .await?;
    if closing.aborted.is_none() {
        sqlx::query(
            "INSERT INTO outcomes VALUES (?, ?, 1) ON CONFLICT DO UPDATE SET games = games + 1",
        )
        .bind(closing.rules.name)
        .bind(closing.winner.to_form())
        .execute(db)
        .await?;
    }
    ended.ok_or_else(|| Error::Unreadable("a live game to close".to_owned()))
}

async fn players(
    db: &mut SqliteConnection,
    game: GameKey,
    rules: &Rules,
) -> Result<Vec<(Identity, Rating)>> {
    // With a bare `?` here, SQLite compiles the statement again on every call.
    let players = sqlx::query(AssertSqlSafe(format!(
        "SELECT {IDENTITY}, ratings.* FROM seats JOIN agents ON agents.id = seats.agent
         LEFT JOIN ratings ON ratings.agent = seats.agent AND ratings.rules = +?
         WHERE game = +? ORDER BY seat"
    )));
    let rows = players.bind(rules.name).bind(game).fetch_all(db).await?;
    rows.iter().map(|row| Ok((Identity::from_row(row)?, Rating::from_row(row)?))).collect()
}

async fn save_seats(
    db: &mut SqliteConnection,
    game: GameKey,
    closing: &Closing,
    outcome: &Outcome,
) -> Result<()> {
    let mut save = QueryBuilder::new(
        "REPLACE INTO seats (game, seat, agent, ended_at, name, role, side, survived, resigned,
            timeouts, deceiver, detective, score, has_won, exit_cause, exit_day, ballots,
            ballots_for_wolves, wolf_elo_before, village_elo_before, wolf_elo_after,
            village_elo_after) ",
    );
    let seats = (0_u8..).zip(outcome.seats.iter().zip(&closing.seats));
    save.push_values(seats, |mut values, (index, (result, seat))| {
        values.push_bind(game).push_bind(index).push_bind(result.agent.id);
        values.push_bind(outcome.ended_at).push_bind(&seat.name);
        values.push_bind(seat.role.to_form()).push_bind(seat.role.side().to_form());
        values.push_bind(seat.survived).push_bind(seat.resigned).push_bind(seat.timeouts);
        values.push_bind(seat.points.deceiver).push_bind(seat.points.detective);
        values.push_bind(seat.points.score).push_bind(result.has_won(outcome.winner));
        let ((cause, day), votes) = (seat.conduct.exit.unzip(), seat.conduct.votes);
        values.push_bind(cause.to_form()).push_bind(day).push_bind(votes.of).push_bind(votes.count);
        for elo in elo_columns(result.elos) {
            values.push_bind(elo);
        }
    });
    save.build().execute(&mut *db).await?;
    // To an agent that has left, this end is not news for a poll, and hides no end that is.
    sqlx::query(
        "UPDATE agents SET last_seen = ?2, (last_game, end_unseen) = (
             SELECT iif(count(*) AND end_unseen, last_game, ?1), end_unseen OR NOT count(*)
             FROM departures WHERE agent = agents.id AND game = ?1)
         WHERE id IN (SELECT agent FROM seats WHERE game = ?1)",
    )
    .bind(game)
    .bind(outcome.finished_at)
    .execute(db)
    .await?;
    Ok(())
}
