//! A game without a server in which the caller answers prompts for some seats, as a model does in a
//! match, and the house plays the rest. Python's `Env` is this.

use super::model::{Hints, ModelTurn, Prompt, Prompter, Recall, Verdict};
use super::rollouts::{Occupant, PlayedGame, Playout, Policy};
use super::{Decision, MODEL, listen, what_was_heard};
use crate::game::{Command, Event, Game, Move, Role, Rules, Seat, Seats, Side, Viewer, Winner};
use crate::moderation::{Blocklist, Moderator};
use crate::proof::ExportedGame;
use rand::rngs::SmallRng;
use rand::{RngExt, SeedableRng};
use std::sync::LazyLock;

/// The most deals that are tried for one in which the caller gets a turn.
const MOST_DEALS: u32 = 200;
/// Ctrl-C cannot interrupt rollouts, so they are kept to a few seconds.
const MOST_ROLLOUTS: u32 = 10_000;

static MODERATOR: LazyLock<Moderator> =
    LazyLock::new(|| Moderator { blocklist: Blocklist::built_in() });

/// The seats that the caller takes.
#[derive(Clone, Copy)]
pub enum Part {
    /// One seat, drawn from those with this role, or else from all.
    Seat(Option<Role>),
    Side(Side),
    Table,
}

/// What is the same in every episode of a series.
pub struct Terms {
    pub rules: &'static Rules,
    pub part: Part,
    pub prompter: Prompter,
}

#[derive(Debug, thiserror::Error)]
pub enum EpisodeError {
    #[error("{0}")]
    BadArgument(String),
    #[error("{0}")]
    OutOfOrder(&'static str),
}

use EpisodeError::{BadArgument, OutOfOrder};

const HAS_ENDED: EpisodeError = OutOfOrder("the game has ended; call close() or reset()");

/// A clone goes on separately, and the same way if it is given the same replies.
#[derive(Clone)]
pub struct Episode {
    playout: Playout,
    seed: u64,
    prompter: Prompter,
    recall: Recall,
    /// The caller's seats.
    pub seats: Seats,
    /// The seat that must reply, or at the end the last that did.
    pub seat: Seat,
    turn: Option<ModelTurn>,
    last_reply: Option<LastReply>,
    /// How many deals came before this one, in which the caller never had a turn.
    pub redeals: u32,
}

#[derive(Clone, Copy)]
enum LastReply {
    AskedAgain,
    /// `events` is the length of the log just after the move.
    Moved {
        seat: Seat,
        events: usize,
    },
}

/// What came of a reply.
#[derive(Default)]
#[cfg_attr(feature = "python", derive(pyo3::IntoPyObject))]
pub struct ReplyReport {
    /// `played`, `asked_again` or `missed`.
    pub outcome: &'static str,
    /// Why the reply could not be played.
    pub reason: Option<String>,
    /// The move that was made, as in `you voted for Klaus`.
    pub played: Option<String>,
    /// What the house heard in a speech, if any of its bots could hear it.
    pub heard: Option<Vec<String>>,
}

/// How one of the caller's seats did. The last four fields are TextArena's.
#[cfg_attr(feature = "python", derive(pyo3::IntoPyObject))]
pub struct SeatReport {
    pub name: String,
    pub survived: bool,
    pub role: &'static str,
    /// The ruleset's default was played for it at least once.
    pub invalid_move: bool,
    pub turn_count: usize,
    /// How the game ended.
    pub reason: String,
}

impl Terms {
    /// Checks that the caller's part can be dealt at a table of `size`, and returns the size.
    pub fn table_size(&self, size: Option<usize>) -> Result<usize, EpisodeError> {
        let size = self.rules.size_or_usual(size).map_err(BadArgument)?;
        match self.part {
            Part::Seat(Some(role)) if !self.rules.deal(size).contains(&role) => {
                let (name, role, cast) = (self.rules.name, role.word(), self.rules.cast(size));
                Err(BadArgument(format!("{name} at {size} seats has no {role}. It has {cast}")))
            }
            _ => Ok(size),
        }
    }

    /// Deals, and plays up to the caller's first turn. A deal that ends before that is replaced.
    pub fn start(&self, size: Option<usize>, seed: u64) -> Result<Episode, EpisodeError> {
        let (size, rng) = (self.table_size(size)?, &mut SmallRng::seed_from_u64(seed));
        for redeals in 0..MOST_DEALS {
            let mut playout =
                Playout::deal(self.rules, size, rng.random(), |_, _| Policy::Reasoner.occupant());
            let seats = self.part.seats(&playout.game, rng);
            seats.iter().for_each(|seat| playout.occupants[seat.index()] = Occupant::Caller);
            let mut playout = playout.with_voices();
            if let Some((seat, turn)) = next_turn(&mut playout) {
                return Ok(Episode {
                    playout,
                    seed,
                    prompter: self.prompter.clone(),
                    recall: Recall::default(),
                    seats,
                    seat,
                    turn: Some(turn),
                    last_reply: None,
                    redeals,
                });
            }
        }
        Err(BadArgument(format!("these rules gave your seat no turn in {MOST_DEALS} deals")))
    }
}

impl Part {
    fn seats(self, game: &Game, rng: &mut SmallRng) -> Seats {
        let (all, role_of) = (Seats::first(game.names().len()), |seat| game.sight(seat).role());
        match self {
            Self::Seat(role) => {
                let fitting = all.filter(|seat| role.is_none_or(|role| role == role_of(seat)));
                Seats::from_iter(fitting.draw(rng))
            }
            Self::Side(side) => all.filter(|seat| role_of(seat).side() == side),
            Self::Table => all,
        }
    }
}

/// Plays on until one of the caller's seats must reply. It is `None` once the game has ended.
fn next_turn(playout: &mut Playout) -> Option<(Seat, ModelTurn)> {
    loop {
        let seat = playout.run()?;
        match ModelTurn::due(playout.game.sight(seat)) {
            Some(turn) => return Some((seat, turn)),
            None => playout
                .play(Decision::from(Move::Speak(None)).by(seat))
                .expect("a seat may always end its talk"),
        }
    }
}

impl Episode {
    pub fn game(&self) -> &Game {
        &self.playout.game
    }

    pub fn prompt(&mut self) -> Result<Prompt, EpisodeError> {
        let (turn, sight) =
            (self.turn.as_ref().ok_or(HAS_ENDED)?, self.playout.game.sight(self.seat));
        turn.prompt(&self.prompter, sight, &Hints::default(), &mut self.recall)
            .map_err(|mistake| BadArgument(format!("the prompt's template, {mistake}")))
    }

    /// The names of the legal choices. There are none for a speech, or after the end.
    pub fn options(&self) -> Vec<String> {
        let names = self.turn.iter().flat_map(|turn| turn.ask.option_names(self.game().names()));
        names.map(Into::into).collect()
    }

    /// Reads a reply and plays it, and then the house's moves up to the caller's next turn.
    pub fn reply(&mut self, reply: &str) -> Result<ReplyReport, EpisodeError> {
        let (seat, turn) = (self.seat, self.turn.as_mut().ok_or(HAS_ENDED)?);
        let (outcome, reason, command) =
            match turn.hear(self.playout.game.sight(seat), &MODERATOR, reply) {
                Verdict::Play(decision) => ("played", None, decision.by(seat)),
                Verdict::GiveUp(fault) => ("missed", Some(fault.why), Command::Miss { seat }),
                Verdict::AskAgain(fault) => {
                    self.last_reply = Some(LastReply::AskedAgain);
                    let reason = Some(fault.why);
                    return Ok(ReplyReport {
                        outcome: "asked_again",
                        reason,
                        ..Default::default()
                    });
                }
            };
        let before = self.game().log().len();
        self.playout.play(command).expect("a verdict is legal");
        self.playout.catch_up();
        let Playout { game, record, .. } = &self.playout;
        let answer = game.log()[before..].iter().find_map(Event::answer).map(|it| it.1);
        let speech =
            answer.as_ref().and_then(|it| it.played.speech()).filter(|it| it.heard().is_some());
        let heard = speech.map(|speech| what_was_heard(speech, seat, game.names(), Some(record)));
        let played = answer.map(|answer| game.describe(&answer));
        self.last_reply = Some(LastReply::Moved { seat, events: game.log().len() });
        (self.seat, self.turn) = match next_turn(&mut self.playout) {
            Some((next, turn)) => (next, Some(turn)),
            None => (seat, None),
        };
        Ok(ReplyReport { outcome, reason, played, heard })
    }

    /// The worth of the move that the last reply made, or 0 if it made none. Clones judge their
    /// moves with the same luck, so that the worths of rival replies differ by little else.
    pub fn worth(&self, rollouts: u32) -> Result<f64, EpisodeError> {
        if !(1..=MOST_ROLLOUTS).contains(&rollouts) {
            return Err(BadArgument(format!("rollouts must be from 1 to {MOST_ROLLOUTS}")));
        }
        let last = self.last_reply.ok_or(OutOfOrder("no move has been made; call step() first"))?;
        let LastReply::Moved { seat, events } = last else { return Ok(0.0) };
        let game = self.game();
        let played = PlayedGame { rules: game.rules(), log: game.log()[..events].to_vec() };
        let moves = played.log.iter().filter_map(Event::answer).count() as u64;
        let seed = self.seed.rotate_left(32) ^ moves;
        Ok(played.worth_of_last_move(seat, rollouts, seed).unwrap_or_default())
    }

    /// Each of the caller's seats, with 1 for a win, -1 for a loss or 0 for a draw.
    pub fn results(&self) -> Result<Vec<(usize, i8, SeatReport)>, EpisodeError> {
        let game = self.finished_game()?;
        let view = game.view(Viewer::Spectator);
        let reason = view.ending();
        let result = |seat: Seat| {
            let reward = match view.has_won(seat) {
                true => 1,
                false => -i8::from(view.winner != Some(Winner::Draw)),
            };
            let missed = Vec::from_iter(game.answers(seat).map(|answer| answer.missed));
            let report = SeatReport {
                name: game.name(seat).to_owned(),
                survived: game.is_alive(seat),
                role: game.sight(seat).role().word(),
                invalid_move: missed.contains(&true),
                turn_count: missed.len(),
                reason: reason.clone(),
            };
            (seat.index(), reward, report)
        };
        Ok(self.seats.iter().map(result).collect())
    }

    /// The game as the arena exports one. Nobody was promised its deal, so the salt is no secret.
    pub fn export(&self) -> Result<ExportedGame<'_>, EpisodeError> {
        let game = self.finished_game()?;
        for event in game.log() {
            listen::hear(event, game.names());
        }
        let mut exported = ExportedGame::of(game, format!("{:064x}", self.seed), |_| 0);
        (exported.id, exported.kind) = (format!("seed-{}", self.seed), "episode".to_owned());
        for (player, occupant) in exported.players.iter_mut().zip(&self.playout.occupants) {
            (player.agent, player.model, player.house) = match occupant {
                Occupant::Caller => ("caller", None, false),
                _ => ("house", Some(MODEL), true),
            };
        }
        Ok(exported)
    }

    pub fn finished_game(&self) -> Result<&Game, EpisodeError> {
        let is_over = self.turn.is_none();
        is_over.then(|| self.game()).ok_or(OutOfOrder("the game has not ended; step() until done"))
    }
}
