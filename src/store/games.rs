//! Games: starting one, appending to its log, and ending one that cannot be read.

use super::autopilot::book;
use super::engine::{LogRow, Write, insert_rows};
use super::summary::{Summary, Tempo, Unrated};
use super::{AgentId, Booking, Category, Entry, Millis, Result, Speeches, Store, StoredGame};
use crate::game::Rules;
use crate::proof::{self, Stored};
use sqlx::{QueryBuilder, SqliteConnection};

pub struct NewGame {
    pub tempo: Tempo,
    pub id: String,
    pub rules: &'static Rules,
    /// In seat order.
    pub agents: Vec<AgentId>,
    pub has_guests: bool,
    pub unrated: Option<Unrated>,
    pub autopilots: Vec<Booking>,
    pub opening: Entry,
}

impl Store {
    /// Stores a new game with its seats and its opening events.
    pub async fn start_game(&self, game: NewGame) -> Result<StoredGame> {
        self.writer.run(|db| Box::pin(insert_game(db, game))).await
    }

    /// Adds a row to a game's log.
    pub async fn append(&self, row: LogRow) -> Result<()> {
        self.writer.commit(Write::Append(row)).await
    }

    /// Ends a live game that cannot be read, as a void draw with no players.
    pub async fn void_unreadable(&self, id: String, now: Millis) -> Result<()> {
        let end = sqlx::query(
            "UPDATE games SET winner = 'draw', days = 0, unrated = 'voided', finished_at = ?1,
                    ended_at = max(?1, (SELECT coalesce(max(ended_at), 0) + 1 FROM games))
             WHERE public_id = ?2 AND ended_at IS NULL",
        );
        self.write(end.bind(now).bind(id)).await
    }
}

pub(super) async fn insert_game(db: &mut SqliteConnection, game: NewGame) -> Result<StoredGame> {
    let NewGame { tempo, id, rules, agents, has_guests, unrated, autopilots, opening } = game;
    let (salt, seat_count) = (proof::new_salt(), agents.len() as u8);
    let commit = proof::commit_to(&opening.events, &salt);
    let key = sqlx::query_scalar(
        "INSERT INTO games (public_id, rules, format, has_guests, unrated, seat_count,
                            clock, house_pauses, started_at, deal_commit, deal_salt,
                            rules_version, category, ruleset)
         VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, (SELECT id FROM rulesets WHERE json = ?))
         RETURNING id",
    )
    .bind(&id)
    .bind(rules.name)
    .bind(proof::FORMAT_VERSION)
    .bind(has_guests)
    .bind(unrated.to_form())
    .bind(seat_count)
    .bind(tempo.clock)
    .bind(tempo.house_pauses)
    .bind(opening.at)
    .bind(&commit)
    .bind(&salt)
    .bind(rules.version)
    .bind(Category::of_new_game(has_guests, unrated).word())
    .bind(rules.to_json().to_string())
    .fetch_one(&mut *db)
    .await?;
    let mut seats = QueryBuilder::new("INSERT INTO seats (game, seat, agent) ");
    seats.push_values((0..).zip(&agents), |mut values, (seat, agent): (u8, _)| {
        values.push_bind(key).push_bind(seat).push_bind(agent);
    });
    seats.build().execute(&mut *db).await?;
    let unrated_agents =
        autopilots.iter().filter(|it| !it.terms.is_rated).map(|it| it.agent).collect();
    for booking in autopilots {
        book(db, key, booking).await?;
    }
    insert_rows(db, &[opening.row(key, 0, &Speeches::default())]).await?;
    let summary = Summary {
        key,
        id,
        rules,
        seat_count,
        tempo,
        started_at: opening.at,
        unrated,
        outcome: None,
        commit,
        salt,
    };
    Ok(StoredGame { summary, agents, unrated_agents, log: vec![opening], tournament_round: None })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Command;
    use crate::game::Game;
    use crate::game::tests::rng;
    use crate::store::{Closing, GameFilter, Page};

    #[tokio::test]
    async fn a_game_is_read_by_its_own_version_of_the_rules_or_not_at_all() {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open_offering(&folder.path().join("town.db"), &[]).await.unwrap();
        let rules = Rules::at_version("town", 1).unwrap();
        let mut agents = Vec::new();
        for seat in 0..rules.usual_seats {
            let name = || format!("bot-{seat}");
            agents.push(store.enrol_house_bot(name(), name(), name(), name(), 0).await.unwrap());
        }
        let events = Game::deal(rules, rules.usual_setup(), &mut rng(0));
        let mut game = Game::new(rules);
        game.extend(events.clone());
        let new = NewGame {
            tempo: Tempo::USUAL,
            id: "old".to_owned(),
            rules,
            agents,
            has_guests: false,
            unrated: None,
            autopilots: Vec::new(),
            opening: Entry { at: 0, events },
        };
        let key = store.start_game(new).await.unwrap().summary.key;
        let version = async || store.game("old").await.map(|it| it.unwrap().summary.rules.version);
        assert_eq!(version().await.unwrap(), rules.version, "while it is live");

        let last = Entry { at: 1, events: game.decide(Command::Abort, &mut rng(0)).unwrap() };
        game.extend(last.events.clone());
        let closing = Closing::of(&game, Some(Unrated::Voided)).unwrap();
        store.close_game(last.row(key, 1, &Speeches::default()), closing).await.unwrap();
        assert_eq!(version().await.unwrap(), rules.version, "once it has ended");

        store.write(sqlx::query("UPDATE games SET rules_version = 99")).await.unwrap();
        let refusal = version().await.unwrap_err().to_string();
        assert!(refusal.contains("game old") && refusal.contains("version 99"), "{refusal}");
        assert_eq!(store.finished_games(GameFilter::all(), Page::first(9)).await.unwrap().len(), 1);
    }
}
