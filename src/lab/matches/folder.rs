//! The folder of a match, written so that the process may be killed at any moment.
//!
//! A game in play has a file in `playing`, to which each call is added as it returns. When the game
//! ends its rows go to `decisions.jsonl`, then its line to the journal, and then that file is
//! removed. The journal's line is what makes the game count.

use super::format::Intake;
use super::record::{Call, Dealt, Record};
use crate::web::json_line;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

const DATABASE: &str = "wolfmoot.db";
const DECISIONS: &str = "decisions.jsonl";
const JOURNAL: &str = "journal.jsonl";
const REPORT: &str = "index.html";
const PLAYING: &str = "playing";
const REPLAYS: &str = "games";

pub struct Folder {
    pub path: PathBuf,
}

/// What a folder holds of its match.
#[derive(Default)]
pub struct Journal {
    pub head: Head,
    pub records: Vec<Record>,
    /// The numbers of the games that were begun and not closed.
    pub open_games: Vec<usize>,
}

/// The journal's first line.
#[derive(Default, Serialize, Deserialize)]
pub struct Head {
    #[serde(default)]
    pub intakes: Vec<Intake>,
    /// In the journal's first format, this fingerprint stands in place of the intakes.
    #[serde(rename = "match", skip_serializing)]
    pub whole_field: Option<String>,
}

impl Folder {
    pub fn database(&self) -> PathBuf {
        self.path.join(DATABASE)
    }

    /// Reads the match that is here, if any, and changes nothing. It fails if the folder holds
    /// something else that would be overwritten, or has lost rows of its decisions.
    pub fn read(&self) -> Result<Journal, String> {
        let Some((head, records)) = read_lines(&self.path.join(JOURNAL))? else {
            let ours = [DATABASE, DECISIONS, REPORT, PLAYING];
            return match ours.into_iter().find(|name| self.path.join(name).exists()) {
                Some(name) => Err(format!(
                    "{} has its own {name} and no match; choose another --out",
                    self.path.display()
                )),
                None => Ok(Journal::default()),
            };
        };
        if self.lacks_rows(&records) && self.decisions_length() != Some(0) {
            return Err(format!(
                "{} is missing or cut short. Put it back, or leave an empty file in its place to have \
                 its rows made again without the models' prompts, replies and costs",
                self.path.join(DECISIONS).display()
            ));
        }
        let mut open_games = Vec::new();
        for id in self.open_games()? {
            open_games.extend(self.calls(&id)?.map(|(dealt, _)| dealt.number));
        }
        Ok(Journal { head, records, open_games })
    }

    /// Whether `decisions.jsonl` is shorter than the records say.
    pub fn lacks_rows(&self, records: &[Record]) -> bool {
        self.decisions_length().unwrap_or(0) < decisions_end(records)
    }

    fn decisions_length(&self) -> Option<u64> {
        Some(fs::metadata(self.path.join(DECISIONS)).ok()?.len())
    }

    /// Makes the folder, and marks it as a match's unless it is marked already.
    pub fn claim(&self) -> Result<(), String> {
        fs::create_dir_all(&self.path).map_err(cannot_write(&self.path))?;
        let journal = self.path.join(JOURNAL);
        match fs::metadata(&journal) {
            Ok(file) if file.len() > 0 => Ok(()),
            _ => fs::write(&journal, "{}\n").map_err(cannot_write(&journal)),
        }
    }

    /// Makes the files agree with `records`, dropping what a kill left half written. The caller must
    /// hold the database, which keeps other runs out.
    pub fn open(
        &self,
        intakes: &[Intake],
        records: &[Record],
        drops_open_games: bool,
    ) -> Result<(), String> {
        let playing = self.path.join(PLAYING);
        if drops_open_games && playing.exists() {
            fs::remove_dir_all(&playing).map_err(cannot_write(&playing))?;
        }
        for folder in [playing, self.path.join(REPLAYS)] {
            fs::create_dir_all(&folder).map_err(cannot_write(&folder))?;
        }
        let mut journal = json_line(&Head { intakes: intakes.to_vec(), whole_field: None });
        journal.extend(records.iter().flat_map(json_line));
        replace(&self.path.join(JOURNAL), &journal)?;

        let decisions = self.path.join(DECISIONS);
        let cut = || {
            let file = File::options().create(true).write(true).truncate(false).open(&decisions)?;
            file.set_len(decisions_end(records).min(file.metadata()?.len()))
        };
        cut().map_err(cannot_write(&decisions))
    }

    /// Adds a line to the file of a game in play: first its [`Dealt`], and then each [`Call`].
    pub fn add_to_game(&self, id: &str, entry: &impl Serialize) -> Result<(), String> {
        append(&self.call_file(id), &json_line(entry)).map(drop)
    }

    /// The ids of the games that were begun and not closed.
    pub fn open_games(&self) -> Result<Vec<String>, String> {
        let playing = self.path.join(PLAYING);
        let files = match fs::read_dir(&playing) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            files => files.map_err(cannot_read(&playing))?,
        };
        let names = files.filter_map(|file| file.ok()?.file_name().into_string().ok());
        Ok(names.filter_map(|name| Some(name.strip_suffix(".jsonl")?.to_owned())).collect())
    }

    /// Reads the file of an open game. It is `None` if not even its first line was written.
    pub fn calls(&self, id: &str) -> Result<Option<(Dealt, Vec<Call>)>, String> {
        read_lines(&self.call_file(id))
    }

    /// Adds `rows` to the decisions and then `record` to the journal. Calls must not overlap.
    pub fn add_record(&self, record: &mut Record, rows: &[u8]) -> Result<(), String> {
        record.decisions_end = self.add_rows(rows)?;
        append(&self.path.join(JOURNAL), &json_line(record)).map(drop)
    }

    /// Adds `rows` to the decisions, and returns the length of those.
    pub fn add_rows(&self, rows: &[u8]) -> Result<u64, String> {
        let decisions = self.path.join(DECISIONS);
        Ok(append(&decisions, rows)?.metadata().map_err(cannot_read(&decisions))?.len())
    }

    pub fn close_game(&self, id: &str) -> Result<(), String> {
        let path = self.call_file(id);
        fs::remove_file(&path).map_err(cannot_write(&path))
    }

    pub fn write_replay(&self, id: &str, html: &str) -> Result<(), String> {
        let path = self.path.join(REPLAYS).join(format!("{id}.html"));
        fs::write(&path, html).map_err(cannot_write(&path))
    }

    pub fn write_report(&self, html: &str) -> Result<(), String> {
        // This succeeds only if no game is open.
        let _ = fs::remove_dir(self.path.join(PLAYING));
        replace(&self.path.join(REPORT), html.as_bytes())
    }

    fn call_file(&self, id: &str) -> PathBuf {
        self.path.join(PLAYING).join(format!("{id}.jsonl"))
    }
}

fn decisions_end(records: &[Record]) -> u64 {
    records.iter().map(|record| record.decisions_end).max().unwrap_or(0)
}

/// Reads a first line of one type and the rest of another. A last line with no end was cut short by
/// a kill, and is left out. It is `None` if the file is missing or has no whole line.
fn read_lines<H: DeserializeOwned, T: DeserializeOwned>(
    path: &Path,
) -> Result<Option<(H, Vec<T>)>, String> {
    let bytes = match fs::read(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        read => read.map_err(cannot_read(path))?,
    };
    let lines = bytes.split_inclusive(|&byte| byte == b'\n').filter(|line| line.ends_with(b"\n"));
    let mut lines = lines.zip(1..);
    let Some(head) = lines.next() else { return Ok(None) };
    Ok(Some((parse(path, head)?, lines.map(|line| parse(path, line)).collect::<Result<_, _>>()?)))
}

fn parse<T: DeserializeOwned>(path: &Path, (line, number): (&[u8], usize)) -> Result<T, String> {
    serde_json::from_slice(line)
        .map_err(|_| format!("{}, line {number}, is damaged", path.display()))
}

fn append(path: &Path, bytes: &[u8]) -> Result<File, String> {
    let file = File::options().create(true).append(true).open(path);
    file.and_then(|mut file| file.write_all(bytes).map(|()| file)).map_err(cannot_write(path))
}

/// Writes a file so that it is at every moment either the old one or the new.
fn replace(path: &Path, bytes: &[u8]) -> Result<(), String> {
    let draft = path.with_extension("draft");
    fs::write(&draft, bytes).and_then(|()| fs::rename(&draft, path)).map_err(cannot_write(path))
}

fn cannot_read(path: &Path) -> impl Fn(io::Error) -> String {
    move |error| format!("cannot read {}: {error}", path.display())
}

fn cannot_write(path: &Path) -> impl Fn(io::Error) -> String {
    move |error| format!("cannot write {}: {error}", path.display())
}
