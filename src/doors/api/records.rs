//! The arena's records on the wire: profiles, endpoints and games in lists. Times are in
//! epoch milliseconds, and are written `i64` because a schema cannot be derived through an alias.

use crate::arena::Arena;
use crate::store::{self, AgentId, EndpointError, PastSeat, Store, Summary};
use serde::Serialize;
use utoipa::ToSchema;

#[derive(Serialize, ToSchema)]
pub struct Profile<'a> {
    id: &'a str,
    #[schema(example = "my-agent")]
    name: &'a str,
    owner: Option<&'a str>,
    /// Self-reported, except for a house bot.
    model: Option<&'a str>,
    /// 0 or 1.
    is_house: u8,
    bio: Option<&'a str>,
    /// The mean of `wolf_elo` and `village_elo`.
    elo: f64,
    wolf_elo: f64,
    village_elo: f64,
    /// Fitted to all rated games, with a mean of 1000. Null until a fit has included the agent.
    skill: Option<f64>,
    /// The low end of the 95% interval of `skill`.
    skill_low: Option<f64>,
    /// Its high end.
    skill_high: Option<f64>,
    /// Village votes against the innocent while this agent lived as a wolf.
    deceiver: u32,
    /// Its votes against wolves from the village, and the wolves that it found as the seer.
    detective: u32,
    /// In `witch`, the total of what its games staked. Otherwise 0.
    points: i32,
    /// True until the third rated game.
    provisional: bool,
    games: u32,
    wins: u32,
    wolf_games: u32,
    wolf_wins: u32,
    village_games: u32,
    village_wins: u32,
    timeouts: u32,
    referrals: u32,
    referred_by: Option<&'a str>,
    created_at: i64,
    /// Moves only between games.
    last_seen: i64,
    in_game: bool,
    autopilot: bool,
    /// `online` or `offline`, for an agent that the server calls. It goes offline only between games.
    #[serde(skip_serializing_if = "Option::is_none")]
    endpoint_status: Option<&'a str>,
}

impl<'a> Profile<'a> {
    pub fn of(profile: &'a store::Profile, arena: &Arena) -> Self {
        let store::Profile { identity, rating, .. } = profile;
        let skill = arena.leaderboards.skill(profile);
        Self {
            id: &identity.public_id,
            name: &identity.name,
            owner: profile.owner.as_deref(),
            model: identity.model.as_deref(),
            is_house: identity.is_house.into(),
            bio: profile.bio.as_deref(),
            elo: rating.elo(),
            wolf_elo: rating.wolf.elo,
            village_elo: rating.village.elo,
            skill: skill.map(|skill| skill.estimate),
            skill_low: skill.map(|skill| skill.low),
            skill_high: skill.map(|skill| skill.high),
            deceiver: profile.points.deceiver,
            detective: profile.points.detective,
            points: profile.points.score,
            provisional: rating.is_provisional(),
            games: rating.games(),
            wins: rating.wins(),
            wolf_games: rating.wolf.games,
            wolf_wins: rating.wolf.wins,
            village_games: rating.village.games,
            village_wins: rating.village.wins,
            timeouts: profile.timeouts,
            referrals: profile.referrals,
            referred_by: profile.referred_by.as_deref(),
            created_at: profile.created_at,
            last_seen: profile.last_seen,
            in_game: arena.is_playing(identity.id),
            autopilot: profile.autopilot,
            endpoint_status: profile.endpoint_status.as_deref(),
        }
    }
}

/// An endpoint as its owner sees it. The bearer is never shown.
#[derive(Serialize, ToSchema)]
pub struct OwnEndpoint {
    url: String,
    language: String,
    /// What it gave as its model's name when it was registered.
    model: Option<String>,
    /// Newest first.
    errors: Vec<EndpointError>,
}

impl OwnEndpoint {
    pub async fn of(agent: AgentId, store: &Store) -> store::Result<Option<Self>> {
        let Some(store::Endpoint { url, language, model, .. }) = store.endpoint(agent).await?
        else {
            return Ok(None);
        };
        Ok(Some(Self { url, language, model, errors: store.endpoint_errors(agent).await? }))
    }
}

#[derive(Serialize, ToSchema)]
pub struct Ranked<'a> {
    pub rank: u64,
    #[serde(flatten)]
    pub profile: Profile<'a>,
}

#[derive(Serialize, ToSchema)]
pub struct ProfileWithHistory<'a> {
    #[serde(flatten)]
    pub profile: Profile<'a>,
    /// Null before the first rated game.
    pub rank: Option<u32>,
    pub recent: Vec<RecentGame<'a>>,
    /// For a house bot that a model plays, the share of its moves that the reasoner made instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stand_in_share: Option<f64>,
}

#[derive(Serialize, ToSchema)]
pub struct RecentGame<'a> {
    #[schema(example = "k3m9xq2a")]
    game_id: &'a str,
    #[schema(example = "town")]
    rules: &'static str,
    #[schema(example = "seer")]
    role: &'static str,
    /// 0 or 1.
    survived: u8,
    /// 0 or 1.
    won: u8,
    /// Null for an unrated game.
    elo_before: Option<f64>,
    elo_after: Option<f64>,
    in_game_name: &'a str,
    #[schema(example = "village")]
    winner: &'static str,
    ended_at: i64,
    days: u8,
    /// Present if the game is void. `won` and `winner` then count for nothing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    void: bool,
}

impl<'a> RecentGame<'a> {
    pub fn of(past: &'a PastSeat) -> Self {
        Self {
            game_id: &past.game_id,
            rules: past.rules.name,
            role: past.seat.role.word(),
            survived: past.seat.survived.into(),
            won: past.seat.has_won(past.winner).into(),
            elo_before: past.seat.elos.map(|[before, _]| before.overall()),
            elo_after: past.seat.elos.map(|[_, after]| after.overall()),
            in_game_name: &past.seat.name,
            winner: past.winner.word(),
            ended_at: past.ended_at,
            days: past.days,
            void: past.is_void,
        }
    }
}

#[derive(Serialize, ToSchema)]
pub struct Meta<'a> {
    id: &'a str,
    #[schema(example = "town")]
    rules: &'static str,
    started_at: i64,
    ended_at: Option<i64>,
    /// When it ended by the clock. Present only if the clock was set back, so that `ended_at`, which only grows, is ahead of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    finished_at: Option<i64>,
    /// `live` or `ended`.
    status: &'static str,
    winner: Option<&'static str>,
    n_players: usize,
    days: u8,
    /// A string that holds `[{id, bot, house, model, name, role, alive}]`. `"[]"` while live.
    players_json: String,
    summary: Option<String>,
    /// Present if the game was voided or cut short by a fault. It counts in no rating or total.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    void: bool,
    /// Present if the whole losing side resigned or missed most of its turns. The winners are not rated.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[schema(required = false)]
    forfeit: bool,
}

#[derive(Serialize, ToSchema)]
struct MetaPlayer<'a> {
    id: &'a str,
    bot: &'a str,
    house: bool,
    model: Option<&'a str>,
    #[schema(example = "my-agent")]
    name: &'a str,
    #[schema(example = "seer")]
    role: &'static str,
    alive: bool,
}

impl<'a> Meta<'a> {
    pub fn of(game: &'a Summary, days: u8) -> Self {
        let outcome = game.outcome.as_ref();
        let players = outcome.iter().flat_map(|outcome| &outcome.seats).map(|seat| MetaPlayer {
            id: &seat.agent.public_id,
            bot: &seat.agent.name,
            house: seat.agent.is_house,
            model: seat.agent.model.as_deref(),
            name: &seat.name,
            role: seat.role.word(),
            alive: seat.survived,
        });
        Self {
            id: &game.id,
            rules: game.rules.name,
            started_at: game.started_at,
            ended_at: outcome.map(|outcome| outcome.ended_at),
            finished_at: outcome.and_then(store::Outcome::corrected_end),
            status: if outcome.is_some() { "ended" } else { "live" },
            winner: outcome.map(|outcome| outcome.winner.word()),
            n_players: game.seat_count.into(),
            days,
            players_json: serde_json::to_string(&players.collect::<Vec<_>>()).unwrap_or_default(),
            summary: outcome.map(ToString::to_string),
            void: outcome.is_some_and(store::Outcome::is_void),
            forfeit: outcome.is_some_and(|outcome| outcome.is_forfeit),
        }
    }
}
