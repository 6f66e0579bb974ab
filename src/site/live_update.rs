//! What the script of a live table is told, whether it listens to a stream or polls.

use super::ending::Ending;
use super::page::{Cache, PageRequest, Result, render};
use super::table::time_left;
use super::transcript::transcript;
use crate::arena::TableView;
use crate::game::Floor;
use axum::extract::Path;
use serde_json::{Value, json};
use tokio::time::Instant;

/// Everything public about a table but its lines.
#[derive(Default)]
pub struct TableStatus {
    /// Who is still to act.
    pub due: Vec<String>,
    /// Whether whoever is due has the floor alone.
    is_speaking: bool,
    deadline: Option<Instant>,
    /// The closing card as HTML, once the game has ended.
    pub ending: Option<String>,
}

impl TableStatus {
    pub fn of(table_view: &TableView<'_>) -> Self {
        let view = &table_view.view;
        Self {
            due: view.pending.iter().map(|seat| view.name(seat).to_owned()).collect(),
            is_speaking: view.floor.is_some_and(|floor| floor != Floor::Open),
            deadline: time_left(table_view).map(|left| Instant::now() + left),
            ending: Ending::of_table(table_view, Some(table_view.id())).as_ref().map(render),
        }
    }

    /// The update for a viewer who lacks `lines`.
    pub fn update_with(&self, lines: &[String]) -> Value {
        let left = self.deadline.map(|at| at.saturating_duration_since(Instant::now()).as_millis());
        json!({
            "lines": lines.concat(),
            "due": self.due,
            "is_speaking": self.is_speaking,
            "deadline_in_ms": left,
            "ending": self.ending,
        })
    }
}

/// The public lines after the first `since`, as HTML.
pub fn public_lines(table_view: &TableView<'_>, since: usize) -> Vec<String> {
    let view = &table_view.view;
    let lines = Vec::from_iter(view.lines.iter().filter(|line| !line.is_private()).copied());
    transcript(view, &lines).iter().skip(since).map(render).collect()
}

/// Answers a viewer whom no event stream reaches with one update at once. It has `since` lines.
pub async fn poll(Path(id): Path<String>, request: PageRequest) -> Result {
    let since = request.param("since")?.unwrap_or(0);
    let table = request.arena.tables.find(&id).await?;
    let update = request.arena.hearing.watch(&table, None, |table_view| {
        TableStatus::of(table_view).update_with(&public_lines(table_view, since))
    });
    Ok(request.send("application/json", Cache::Private, update.await.to_string()))
}
