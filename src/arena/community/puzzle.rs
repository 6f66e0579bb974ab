//! The daily puzzle: which game it is, what of it is shown, and visitors' guesses.

use crate::arena::base::Base;
use crate::arena::error::{Error, Result};
use crate::arena::table::{Table, TableView};
use crate::game::{Event, Line, Phase, Role, Seats, View};
use crate::store::{Day, GameFilter, Outcome, Page, Unrated};
use std::net::IpAddr;
use std::sync::Arc;

/// The puzzle is the most talkative of this many recent public games.
const CANDIDATES: usize = 20;
/// How many recent games of any kind are searched for those.
const GAMES_SEARCHED: u32 = 200;
/// A visitor is only a cookie, so this limit is what stops one person from filling the tally.
const GUESSES_PER_ADDRESS: u32 = 50;

pub struct Puzzles {
    pub(in crate::arena) base: Arc<Base>,
}

pub struct Puzzle {
    pub day: Day,
    pub table: Arc<Table>,
    pub own_guess: Option<Seats>,
    /// How many visitors made each guess. Empty until this one has guessed.
    pub tally: Vec<(Seats, u32)>,
}

/// The public lines before the first vote, and who is alive after them.
pub fn puzzle_lines<'a>(view: &View<'a>) -> (Vec<Line<'a>>, Seats) {
    let before_vote =
        view.lines.iter().take_while(|line| matches!(line.phase, Phase::Night | Phase::Discussion));
    let lines: Vec<_> = before_vote.filter(|line| !line.is_private()).copied().collect();
    let died = |seat| {
        lines
            .iter()
            .any(|line| matches!(*line.event, Event::Died { seat: dead, .. } if dead == seat))
    };
    let suspects = Seats::first(view.players.len()).filter(|seat| !died(seat));
    (lines, suspects)
}

/// Whether a game was played in public and counts. What is said in practice or among friends is not
/// for the front of the site.
fn is_public(outcome: &Outcome) -> bool {
    matches!(outcome.unrated, None | Some(Unrated::Exhibition | Unrated::Tournament))
}

/// How many bytes of talk the game would give a reader. It is `None` if the game makes no puzzle,
/// because it is not public, nobody spoke, no vote came, or a wolf was dead before the vote.
fn talk_to_read(table_view: &TableView<'_>) -> Option<usize> {
    let view = &table_view.view;
    let (lines, suspects) = puzzle_lines(view);
    let talk = lines.iter().filter_map(Line::players_words).map(str::len).sum();
    let is_fit = table_view.outcome().is_some_and(is_public)
        && view.lines.iter().any(|line| line.phase == Phase::Vote)
        && view.shown(Role::is_in_pack).except(suspects).is_empty();
    (is_fit && talk > 0).then_some(talk)
}

impl Puzzles {
    /// Today's puzzle, chosen at the first visit, and again if its game is voided. It is `None`
    /// until a game has finished that makes one.
    pub async fn today(&self, visitor: Option<u64>) -> Result<Option<Puzzle>> {
        let day = self.base.clock.today();
        let mut table = self.chosen(day).await?;
        if let Some(unfit) = table.take_if(|table| table.look(talk_to_read).is_none()) {
            self.base.store.withdraw_puzzle(day, unfit.key).await?;
        }
        if table.is_none() {
            self.choose_puzzle(day).await?;
            table = self.chosen(day).await?;
        }
        let Some(table) = table else { return Ok(None) };
        let own_guess = match visitor {
            Some(visitor) => self.base.store.guess(day, visitor).await?,
            None => None,
        };
        let tally =
            if own_guess.is_some() { self.base.store.guesses(day).await? } else { Vec::new() };
        Ok(Some(Puzzle { day, table, own_guess, tally }))
    }

    async fn chosen(&self, day: Day) -> Result<Option<Arc<Table>>> {
        let Some(id) = self.base.store.puzzle(day).await? else { return Ok(None) };
        self.base.tables.find(&id).await.map(Some)
    }

    async fn choose_puzzle(&self, day: Day) -> Result<()> {
        let mut games =
            self.base.store.finished_games(GameFilter::all(), Page::first(GAMES_SEARCHED)).await?;
        games.retain(|game| game.outcome.as_ref().is_some_and(is_public));
        let mut best = None;
        for game in games.iter().take(CANDIDATES) {
            if let Some(talk) = self.base.tables.find(&game.id).await?.look(talk_to_read) {
                let is_fresh = !self.base.store.was_puzzle(game.key).await?;
                best = best.max(Some((is_fresh, talk, game.key)));
            }
        }
        match best {
            Some((.., game)) => Ok(self.base.store.set_puzzle(day, game).await?),
            None => Ok(()),
        }
    }

    pub async fn guess(
        &self,
        day: Day,
        visitor: u64,
        address: IpAddr,
        names: &[&str],
    ) -> Result<()> {
        let puzzle = self.today(None).await?.filter(|puzzle| puzzle.day == day);
        let puzzle = puzzle.ok_or_else(|| {
            Error::BadGuess("That puzzle has closed. Here is today's.".to_owned())
        })?;
        let (picks, wolves) = puzzle.table.look(|table_view| {
            let view = &table_view.view;
            (puzzle_lines(view).1.filter(|seat| names.contains(&view.name(seat))), view.wolves())
        });
        if picks.len() != wolves {
            return Err(Error::BadGuess(format!("Name exactly {wolves} of the living players.")));
        }
        let address = self.base.registry.hash_address(address).to_vec();
        let add = self.base.store.add_guess(day, visitor, address, picks, GUESSES_PER_ADDRESS);
        add.await?.then_some(()).ok_or_else(|| {
            Error::BadGuess("Your address has made all its guesses for today.".to_owned())
        })
    }
}
