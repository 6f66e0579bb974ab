//! The extension module `wolfmoot._native`. It converts arguments, results and errors, and holds no
//! logic. `python/wolfmoot` gives it its public shape.

use crate::cli::config::{read_template, rules_named_or_in};
use crate::game::{Role, Rules, Seat, Side, Viewer};
use crate::house::episode::{self, EpisodeError, EpisodeError::*, Part, ReplyReport, SeatReport};
use crate::proof::SeatView;
use parking_lot::Mutex;
use pyo3::exceptions::{PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use serde::Deserialize;
use serde::de::value::{Error, StrDeserializer};
use serde_json::json;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

type Result<T> = std::result::Result<T, EpisodeError>;

impl From<EpisodeError> for PyErr {
    fn from(error: EpisodeError) -> Self {
        match error {
            BadArgument(why) => PyValueError::new_err(why),
            OutOfOrder(why) => PyRuntimeError::new_err(why),
        }
    }
}

#[pyclass(frozen)]
struct Terms(episode::Terms);

#[pymethods]
impl Terms {
    #[new]
    fn new(
        rules: &str,
        role: Option<&str>,
        side: Option<&str>,
        house: bool,
        prompt: Option<PathBuf>,
        instructions: String,
    ) -> Result<Self> {
        let rules = rules_named_or_in(rules, Path::new("")).map_err(BadArgument)?;
        let part = match (role, side, house) {
            (role, None, true) => Part::Seat(role.map(parse::<Role>).transpose()?),
            (None, Some(side), true) => Part::Side(parse::<Side>(side)?),
            (None, None, false) => Part::Table,
            _ => return Err(BadArgument("give only one of role, side and house=False".into())),
        };
        let prompter = prompt.map(|path| read_template(&path, &[rules]));
        let mut prompter = prompter.transpose().map_err(BadArgument)?.unwrap_or_default();
        prompter.instructions = instructions;
        let terms = episode::Terms { rules, part, prompter };
        terms.table_size(Some(rules.seats()))?;
        Ok(Self(terms))
    }

    fn start(&self, py: Python<'_>, size: Option<usize>, seed: u64) -> Result<Episode> {
        py.detach(|| self.0.start(size, seed).map(|episode| Episode(episode.into())))
    }
}

fn parse<'a, T: Deserialize<'a>>(word: &str) -> Result<T> {
    T::deserialize(StrDeserializer::<Error>::new(word)).map_err(|it| BadArgument(it.to_string()))
}

/// A call that releases the GIL locks and unlocks without it, so the two cannot deadlock.
#[pyclass(frozen)]
struct Episode(Mutex<episode::Episode>);

#[pymethods]
impl Episode {
    fn copy(&self) -> Self {
        Self(self.0.lock().clone().into())
    }

    fn seats(&self) -> Vec<usize> {
        self.0.lock().seats.iter().map(Seat::index).collect()
    }

    fn redeals(&self) -> u32 {
        self.0.lock().redeals
    }

    fn observation(&self) -> Result<(usize, String)> {
        let mut episode = self.0.lock();
        Ok((episode.seat.index(), episode.prompt()?.text()))
    }

    fn messages(&self) -> Result<Vec<(&'static str, String)>> {
        Ok(self.0.lock().prompt()?.messages().map(|it| (it.role, it.content.into())).collect())
    }

    fn options(&self) -> Vec<String> {
        self.0.lock().options()
    }

    fn view(&self) -> String {
        let episode = self.0.lock();
        json!(SeatView::of(&episode.game().sight(episode.seat).view(), 0)).to_string()
    }

    fn step(&self, py: Python<'_>, reply: &str) -> Result<(bool, ReplyReport)> {
        py.detach(|| {
            let mut episode = self.0.lock();
            let report = episode.reply(reply)?;
            Ok((episode.game().winner().is_some(), report))
        })
    }

    fn worth(&self, py: Python<'_>, rollouts: u32) -> Result<f64> {
        py.detach(|| self.0.lock().worth(rollouts))
    }

    fn results(&self) -> Result<Vec<(usize, i8, SeatReport)>> {
        self.0.lock().results()
    }

    fn transcript(&self) -> Result<String> {
        Ok(self.0.lock().finished_game()?.view(Viewer::Spectator).transcript())
    }

    fn export(&self, py: Python<'_>) -> Result<String> {
        py.detach(|| Ok(json!(self.0.lock().export()?).to_string()))
    }
}

#[pyfunction]
fn rulesets() -> Vec<&'static str> {
    Rules::built_in().map(|rules| rules.name).into()
}

/// Runs a command line, and exits with its status.
#[pyfunction]
fn run(py: Python<'_>, args: Vec<OsString>) {
    std::process::exit(py.detach(|| crate::cli::run(args)).into())
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Episode, Terms, rulesets, run};
    #[pymodule_export]
    const USUAL_ROLLOUTS: u32 = crate::house::USUAL_ROLLOUTS;
}
