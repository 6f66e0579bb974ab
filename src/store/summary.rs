//! A game without its events: when it was played, how it ended, and how each seat did.

use super::agents::IDENTITY;
use super::columns::word_columns;
use super::{GameKey, Identity, Millis, Result, Rulesets};
use crate::game::{Role, Rules, Side, Winner};
use crate::proof::{Stored, stored_as_words};
use crate::rating::Rating;
use crate::text;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, FromRow, Row, SqliteConnection};
use std::fmt::{self, Display, Formatter};

/// A game as lists show it. It says who played only once it has ended.
#[derive(Clone, Debug)]
pub struct Summary {
    pub key: GameKey,
    pub id: String,
    /// The rules that the game was played by. A list still shows a game whose rules cannot be read,
    /// with the newest of that name here, but such a game cannot be opened.
    pub rules: &'static Rules,
    pub seat_count: u8,
    pub tempo: Tempo,
    pub started_at: Millis,
    /// Why the game will not be rated, as far as was known when it was read.
    pub unrated: Option<Unrated>,
    pub outcome: Option<Outcome>,
    /// The hash of the deal, which is public from the start.
    pub commit: String,
    pub(super) salt: String,
}

impl Summary {
    /// The salt of `commit`. It is `None` until the game has ended.
    pub fn salt(&self) -> Option<&str> {
        self.outcome.as_ref().map(|_| self.salt.as_str())
    }
}

#[derive(Clone, Debug)]
pub struct Outcome {
    /// The game's place in the order of ends, which is what clients page by. It is the time of the
    /// end, unless the clock has been set back since an earlier game ended.
    pub ended_at: Millis,
    /// The time of the end by the clock. Show this one.
    pub finished_at: Millis,
    pub winner: Winner,
    pub days: u8,
    pub unrated: Option<Unrated>,
    /// The whole losing side resigned or missed most of its turns, so the winners were not rated.
    pub is_forfeit: bool,
    /// In seat order.
    pub seats: Vec<SeatResult>,
}

impl Outcome {
    /// Says in a sentence why this game did not change the seat's rating. It is `None` if the seat
    /// was rated.
    pub fn why_unrated(&self, seat: &SeatResult) -> Option<String> {
        seat.elos.is_none().then(|| match self.unrated {
            Some(reason) => reason.to_string(),
            None if self.is_forfeit && seat.has_won(self.winner) => {
                "The whole losing side resigned or missed most of its turns, so the winners gain \
                 nothing."
                    .to_owned()
            }
            None if seat.agent.is_house => {
                "The built-in reasoner made more than a fifth of this model's moves.".to_owned()
            }
            None => "Autopilot played this seat without a model.".to_owned(),
        })
    }

    /// The kind of game in one word: `rated`, or else the reason that it is not.
    pub fn kind(&self) -> String {
        self.unrated.map_or("rated".to_owned(), |reason| reason.to_form())
    }

    /// Says who won and when, or that the game is void. It has no full stop.
    pub fn headline(&self) -> String {
        if self.is_void() {
            "The game is void".to_owned()
        } else {
            format!("{} on day {}", self.winner.headline(), self.days)
        }
    }

    /// The time of the end, if `ended_at` is over a second ahead of it.
    pub fn corrected_end(&self) -> Option<Millis> {
        (self.ended_at - self.finished_at > 1000).then_some(self.finished_at)
    }

    /// Whether the game is void, and so counts in no total.
    pub fn is_void(&self) -> bool {
        matches!(self.unrated, Some(Unrated::Voided | Unrated::Fault | Unrated::NoShow))
    }
}

impl Display for Outcome {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let wolves = self.seats.iter().filter(|seat| seat.role.is_in_pack());
        let wolves =
            text::listed(wolves.map(|seat| format!("{} ({})", seat.name, seat.agent.name)));
        write!(f, "{}. The pack: {wolves}.", self.headline())
    }
}

#[derive(Clone, Debug)]
pub struct SeatResult {
    /// The agent, with the model that it had when the game ended.
    pub agent: Identity,
    pub name: String,
    pub role: Role,
    pub survived: bool,
    pub resigned: bool,
    /// The agent's ratings before and after the game, if the seat was rated.
    pub elos: Option<[Elos; 2]>,
}

impl SeatResult {
    pub fn has_won(&self, winner: Winner) -> bool {
        winner.is_win_for(self.role.side(), self.resigned)
    }
}

/// An agent's two ratings at one time.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Elos {
    pub wolf: f64,
    pub village: f64,
}

impl Elos {
    pub(super) fn of(rating: Rating) -> Self {
        Self { wolf: rating.wolf.elo, village: rating.village.elo }
    }

    pub fn overall(self) -> f64 {
        f64::midpoint(self.wolf, self.village)
    }

    pub fn on(self, side: Side) -> f64 {
        if side == Side::Wolves { self.wolf } else { self.village }
    }
}

/// Why a game moves nobody's rating.
#[derive(Clone, Copy, Debug, PartialEq, strum::IntoStaticStr, thiserror::Error)]
#[strum(serialize_all = "snake_case")]
pub enum Unrated {
    #[error("An exhibition game of house bots is not rated.")]
    Exhibition,
    #[error("A practice game is not rated.")]
    Practice,
    #[error("A game at a private table is not rated.")]
    Private,
    #[error("A tournament game counts in its standings, not in the ratings.")]
    Tournament,
    /// `wolfmoot match` played it.
    #[error("A game of a match counts in its report, not in the ratings.")]
    Match,
    /// The operator voided it, while it ran or afterwards.
    #[error("The operator voided this game.")]
    Voided,
    /// Its dealer panicked.
    #[error("A fault in the server ended this game.")]
    Fault,
    /// Somebody never came, so it was not played.
    #[error("Not every player came, so this game was not played.")]
    NoShow,
}

stored_as_words!(Unrated {
    "exhibition" = [Unrated::Exhibition], "voided" = [Unrated::Voided], "fault" = [Unrated::Fault],
    "practice" = [Unrated::Practice], "private" = [Unrated::Private], "no_show" = [Unrated::NoShow],
    "tournament" = [Unrated::Tournament], "match" = [Unrated::Match],
});
word_columns!(Unrated);

impl Unrated {
    /// Tells a player that its seat is not rated, and why: for its game's reason, or else for the
    /// only one that a single seat can have.
    pub fn notice(of_game: Option<Self>) -> String {
        match of_game {
            Some(reason @ (Self::Voided | Self::Fault | Self::NoShow)) => {
                format!("{reason} This game was not rated.")
            }
            Some(reason) => reason.to_string(),
            None => "A seat that autopilot began without a model is not rated.".to_owned(),
        }
    }
}

#[derive(Clone, Copy, Debug, FromRow)]
pub struct Tempo {
    /// Deadlines are this many times the usual.
    pub clock: f64,
    pub house_pauses: bool,
}

impl Tempo {
    pub const USUAL: Self = Self { clock: 1.0, house_pauses: true };
}

/// Reads rows of `games`, and fetches the seats of the finished ones in one query.
pub(super) async fn summaries(
    db: &mut SqliteConnection,
    rulesets: &Rulesets,
    games: &[SqliteRow],
) -> Result<Vec<Summary>> {
    let mut summaries =
        games.iter().map(|row| summary(rulesets, row)).collect::<Result<Vec<_>>>()?;
    if summaries.iter().all(|summary| summary.outcome.is_none()) {
        return Ok(summaries);
    }
    let keys: Vec<i64> = summaries.iter().map(|summary| summary.key.0).collect();
    let seats = sqlx::query(AssertSqlSafe(format!(
        "SELECT wanted.key AS place, {IDENTITY}, {SEAT_RESULT}
         FROM json_each(?) AS wanted
         JOIN seats ON seats.game = wanted.value AND seats.ended_at IS NOT NULL
         JOIN agents ON agents.id = seats.agent ORDER BY wanted.key, seats.seat"
    )));
    for row in seats.bind(format!("{keys:?}")).fetch_all(db).await? {
        let summary = summaries.get_mut(row.try_get::<u32, _>("place")? as usize);
        if let Some(outcome) = summary.and_then(|summary| summary.outcome.as_mut()) {
            outcome.seats.push(SeatResult::from_row(&row)?);
        }
    }
    Ok(summaries)
}

fn summary(rulesets: &Rulesets, row: &SqliteRow) -> Result<Summary> {
    let outcome = row.try_get::<Option<Millis>, _>("ended_at")?.map(|ended_at| -> Result<_> {
        Ok(Outcome {
            ended_at,
            finished_at: row.try_get::<Option<_>, _>("finished_at")?.unwrap_or(ended_at),
            is_forfeit: row.try_get("is_forfeit")?,
            winner: row.try_get("winner")?,
            days: row.try_get("days")?,
            unrated: row.try_get("unrated")?,
            seats: Vec::new(),
        })
    });
    let id: String = row.try_get("public_id")?;
    let rules = rulesets.of_game(row, &id).or_else(|_| rulesets.named_in(row, "rules"))?;
    Ok(Summary {
        key: row.try_get("id")?,
        id,
        rules,
        seat_count: row.try_get("seat_count")?,
        tempo: Tempo::from_row(row)?,
        started_at: row.try_get("started_at")?,
        unrated: row.try_get("unrated")?,
        outcome: outcome.transpose()?,
        commit: row.try_get("deal_commit")?,
        salt: row.try_get("deal_salt")?,
    })
}

/// The columns that a [`SeatResult`] reads beside the agent's identity.
pub(super) const SEAT_RESULT: &str = "seats.name AS seat_name, role, survived, resigned,
    declared_model, wolf_elo_before, village_elo_before, wolf_elo_after, village_elo_after";

impl FromRow<'_, SqliteRow> for SeatResult {
    fn from_row(row: &SqliteRow) -> sqlx::Result<Self> {
        Ok(Self {
            agent: Identity { model: row.try_get("declared_model")?, ..Identity::from_row(row)? },
            name: row.try_get("seat_name")?,
            role: row.try_get("role")?,
            survived: row.try_get("survived")?,
            resigned: row.try_get("resigned")?,
            elos: elos_in(row)?,
        })
    }
}

/// The ratings before and after the game in a row of `seats`, if that seat was rated.
pub(super) fn elos_in(row: &SqliteRow) -> sqlx::Result<Option<[Elos; 2]>> {
    let elos = |wolf, village| -> sqlx::Result<Option<Elos>> {
        let both = Option::zip(row.try_get(wolf)?, row.try_get(village)?);
        Ok(both.map(|(wolf, village)| Elos { wolf, village }))
    };
    let before = elos("wolf_elo_before", "village_elo_before")?;
    Ok(before.zip(elos("wolf_elo_after", "village_elo_after")?).map(Into::into))
}

/// What [`elos_in`] reads, in the order of the columns.
pub(super) fn elo_columns(elos: Option<[Elos; 2]>) -> [Option<f64>; 4] {
    let Some([before, after]) = elos else { return [None; 4] };
    [before.wolf, before.village, after.wolf, after.village].map(Some)
}
