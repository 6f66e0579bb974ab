//! A finished game read back from the store, and each decision that was made in it.

use crate::game::{Answer, Event, Game, Line, MAX_SEATS, Move, Question, Seat, Seats, Viewer};
use crate::proof::ExportedRemarks;
use crate::store::{self, AgentId, Entry, Millis, Outcome, Store, StoredGame, Summary};
use serde::Serialize;
use utoipa::ToSchema;

pub struct FinishedGame {
    pub summary: Summary,
    pub outcome: Outcome,
    pub game: Game,
    log: Vec<Entry>,
    /// When each event happened.
    times: Vec<Millis>,
    autopiloted: Vec<AgentId>,
}

/// One move of one seat, as a flat row of data.
#[derive(Serialize, ToSchema)]
pub struct DecisionRow {
    game: String,
    /// `rated`, or else why the game is not: `practice`, `private`, `tournament`, `match` and so on.
    #[schema(example = "rated")]
    kind: String,
    #[schema(example = "town")]
    rules: &'static str,
    /// When the game ended. It is the cursor for paging.
    ended_at: i64,
    pub agent: String,
    model: Option<String>,
    /// Counts from 0.
    pub seat: usize,
    /// The name that the seat played under.
    name: String,
    #[schema(example = "seer")]
    role: &'static str,
    day: u8,
    #[schema(example = "vote")]
    phase: &'static str,
    /// The seat's own count of its turns, from 1.
    pub turn: u16,
    /// How many lines of its own transcript the seat could see.
    pub seen: usize,
    /// `speak`, `whisper`, `end_talk`, `vote`, `kill`, `peek`, `protect`, `potion`, `shoot` or
    /// `resign`.
    #[schema(example = "vote")]
    pub action: &'static str,
    /// Empty unless the move is a choice.
    options: Vec<String>,
    /// The option that was chosen, or the words that were said. Null for silence.
    #[serde(rename = "move")]
    played: Option<String>,
    /// Whom the move was aimed at.
    target: Option<String>,
    /// That player's true role.
    target_role: Option<&'static str>,
    #[serde(flatten)]
    remarks: ExportedRemarks,
    thought: Option<String>,
    /// No move came in time, and this is the ruleset's default.
    pub missed: bool,
    /// The reasoner moved for a model, or autopilot played any part of this seat's game.
    pub stand_in: bool,
    /// When the move was made.
    t: i64,
    /// The seconds from being asked to moving. Null for a move that was not asked for.
    pub seconds: Option<f64>,
    #[schema(example = "village")]
    winner: &'static str,
    won: bool,
    survived: bool,
}

impl DecisionRow {
    /// The action of a seat that has nothing more to say on an open floor.
    pub const END_TALK: &str = "end_talk";
}

impl FinishedGame {
    /// Reads a game. It is `None` if there is no such game or it is still being played.
    pub async fn read(store: &Store, id: &str) -> store::Result<Option<Self>> {
        let Some(StoredGame { summary, log, .. }) = store.game(id).await? else { return Ok(None) };
        let Some(outcome) = summary.outcome.clone() else { return Ok(None) };
        let mut game = Game::new(summary.rules);
        game.extend(log.iter().flat_map(|entry| entry.events.iter().cloned()));
        if game.winner().is_none() || outcome.seats.len() != usize::from(summary.seat_count) {
            return Err(store::Error::Unreadable(format!("game {id}, of which rows are missing")));
        }
        let times = log.iter().flat_map(|entry| entry.events.iter().map(|_| entry.at)).collect();
        let autopiloted = store.autopiloted(summary.key).await?;
        Ok(Some(Self { summary, outcome, game, log, times, autopiloted }))
    }

    pub fn time_of(&self, line: &Line<'_>) -> Millis {
        line.entry_in(&self.times).copied().unwrap_or_default()
    }

    /// Lists every move in the order in which they were made, the missed ones too.
    pub fn decisions(&self) -> Vec<DecisionRow> {
        let (mut game, mut rows) = (Game::new(self.summary.rules), Vec::new());
        let mut asked_at = [None; MAX_SEATS];
        for entry in &self.log {
            if let Some((seat, answer)) = entry.events.iter().find_map(Event::answer) {
                rows.extend(self.row(&game, entry, seat, &answer, asked_at[seat.index()].take()));
            }
            game.extend(entry.events.iter().cloned());
            for (seat, since) in Seats::first(MAX_SEATS).iter().zip(&mut asked_at) {
                *since = game.ask(seat).map(|_| since.unwrap_or(entry.at));
            }
        }
        rows
    }

    /// Describes the move in `entry`. `before` is the game as it stood until then.
    fn row(
        &self,
        before: &Game,
        entry: &Entry,
        seat: Seat,
        Answer { played, missed }: &Answer,
        asked_at: Option<Millis>,
    ) -> Option<DecisionRow> {
        let (view, result) =
            (before.view(Viewer::Seat(seat)), self.outcome.seats.get(seat.index())?);
        let question = played.question().or(before.ask(seat).map(|ask| ask.question));
        let ends_talk = entry.events.iter().any(|event| matches!(event, Event::TalkEnded { .. }));
        let (action, options, words) = match played {
            Move::Resign => ("resign", Vec::new(), None),
            Move::Speak(None) if ends_talk => (DecisionRow::END_TALK, Vec::new(), None),
            Move::Speak(text) => {
                (Question::Speak.word(), Vec::new(), text.as_deref().map(Into::into))
            }
            Move::Whisper(_, text) => ("whisper", Vec::new(), Some(text.to_string())),
            Move::Vote(_) | Move::Use(..) | Move::Pass => {
                let ask = before.ask_about(seat, question?).ok()?;
                let options =
                    ask.option_names(before.names()).into_iter().map(Into::into).collect();
                (ask.question.word(), options, Some(played.option_name(before.names()).into()))
            }
        };
        let thought = entry.events.iter().find_map(|event| match event {
            Event::Thought { text, .. } => Some(text.to_string()),
            _ => None,
        });
        let speech = entry.events.iter().find_map(Event::speech).map(|(_, speech)| speech);
        let is_marked = matches!(entry.events[..], [Event::Thought { stand_in: true, .. }, ..]);
        let target = played.target().and_then(|target| self.outcome.seats.get(target.index()));
        Some(DecisionRow {
            game: self.summary.id.clone(),
            kind: self.outcome.kind(),
            rules: self.summary.rules.name,
            ended_at: self.outcome.ended_at,
            agent: result.agent.name.clone(),
            model: result.agent.model.clone(),
            seat: seat.index(),
            name: result.name.clone(),
            role: result.role.word(),
            day: view.day,
            phase: view.phase.word(),
            turn: before.turn(seat),
            seen: view.lines.len(),
            action,
            options,
            played: words,
            target: target.map(|target| target.name.clone()),
            target_role: target.map(|target| target.role.word()),
            remarks: ExportedRemarks::of(speech, |seat| view.name(seat)),
            thought,
            missed: *missed,
            stand_in: is_marked || self.autopiloted.contains(&result.agent.id),
            t: entry.at,
            seconds: asked_at.map(|since| entry.at.saturating_sub(since).max(0) as f64 / 1000.0),
            winner: self.outcome.winner.word(),
            won: result.has_won(self.outcome.winner),
            survived: result.survived,
        })
    }
}
