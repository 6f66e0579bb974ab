//! The remarks of speeches, which the log keeps beside its events.
//!
//! A remark is spelt as its kind and then what it names, as in `recalls_voted:2:5` or `claims:seer`,
//! with a `?` unless it is sure. Add kinds; never alter one.

use super::{Error, GameKey, Result, Store};
use crate::game::{Act, Event, Heard, Remark, Role, Seat, Speech, Statement};
use crate::proof::Stored;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// Speeches by their places among a game's events.
#[derive(Clone, Default)]
pub struct Speeches(BTreeMap<usize, Speech>);

/// One speech's remarks, with spaces between them.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredRemarks {
    Meant(String),
    Heard(String),
}

impl Speeches {
    /// The speeches among `events` that have no remarks yet.
    pub fn unheard_in<'a>(events: impl IntoIterator<Item = &'a Event>) -> Self {
        let mut speeches = Self::default();
        speeches.add(0, events);
        speeches.0.retain(|_, speech| speech.heard().is_none());
        speeches
    }

    /// Adds the speeches among `events`, of which the first has the place `start`.
    pub fn add<'a>(&mut self, start: usize, events: impl IntoIterator<Item = &'a Event>) {
        let speeches = (start..).zip(events).filter_map(|(at, it)| Some((at, it.speech()?.1)));
        self.0.extend(speeches.map(|(at, speech)| (at, speech.clone())));
    }

    /// Splits off those that have remarks by now.
    pub fn take_heard(&mut self) -> Self {
        Self(self.0.extract_if(.., |_, speech| speech.heard().is_some()).collect())
    }

    /// Their remarks as a row keeps them. It is `None` if none has any.
    pub(super) fn column(&self) -> Option<String> {
        let stored = self.0.iter().filter_map(|(at, speech)| {
            let spelt = Vec::from_iter(speech.heard()?.iter().map(spell)).join(" ");
            let form = if speech.is_meant() { StoredRemarks::Meant } else { StoredRemarks::Heard };
            Some((at, form(spelt)))
        });
        let stored = Some(BTreeMap::from_iter(stored)).filter(|stored| !stored.is_empty())?;
        serde_json::to_string(&stored).ok()
    }
}

impl Store {
    /// Keeps what has been heard in a game since it ended. What is kept already stays as it is.
    pub async fn keep_remarks(&self, game: GameKey, heard: &Speeches) -> Result<()> {
        let Some(remarks) = heard.column() else { return Ok(()) };
        let keep = sqlx::query(
            "UPDATE log SET remarks = json_patch(?1, coalesce(remarks, '{}'))
             WHERE game = ?2 AND seq = (SELECT max(seq) FROM log WHERE game = ?2)",
        );
        self.write(keep.bind(remarks).bind(game)).await
    }

    /// Gives the speeches of a game that was read earlier the remarks that are kept by now.
    pub async fn restore_remarks(&self, game: GameKey, events: &[Event]) -> Result<()> {
        let columns = sqlx::query_scalar("SELECT remarks FROM log WHERE game = ? ORDER BY seq");
        restore(events, columns.bind(game).fetch_all(&self.readers).await?)
    }
}

/// Gives the speeches among all of a game's `events` the remarks in its rows' `columns`.
pub(super) fn restore<'a>(
    events: impl IntoIterator<Item = &'a Event>,
    columns: Vec<Option<String>>,
) -> Result<()> {
    let events = Vec::from_iter(events);
    let Some(Event::Seated { names }) = events.first() else { return Ok(()) };
    let restore_column = |column: &str| {
        for (at, stored) in serde_json::from_str::<BTreeMap<usize, StoredRemarks>>(column).ok()? {
            let (StoredRemarks::Meant(spelt) | StoredRemarks::Heard(spelt)) = &stored;
            let heard = spelt.split_whitespace().map(|spelt| read(spelt, names.len()));
            let (heard, (_, speech)) = (heard.collect::<Option<_>>()?, events.get(at)?.speech()?);
            match stored {
                StoredRemarks::Meant(_) => speech.set_meaning(heard),
                StoredRemarks::Heard(_) => _ = speech.heard_or(|| heard),
            }
        }
        Some(())
    };
    let restored = columns.iter().flatten().try_for_each(|column| restore_column(column));
    restored.ok_or_else(|| Error::Unreadable("the stored remarks of a speech".to_owned()))
}

fn spell(&Heard { remark, is_sure }: &Heard) -> String {
    let (about, target, role) = remark.parts();
    let seats = about.into_iter().chain(target).map(|seat| seat.index().to_string());
    let parts = [remark.kind().to_owned()].into_iter().chain(seats).chain(role.to_form());
    Vec::from_iter(parts).join(":") + if is_sure { "" } else { "?" }
}

/// Reads what [`spell`] wrote at a table of so many `seats`.
fn read(spelt: &str, seats: usize) -> Option<Heard> {
    let parts = Vec::from_iter(spelt.trim_end_matches('?').split(':'));
    let seat = |part: &str| Seat::new(part.parse().ok().filter(|&index| index < seats)?);
    let last = *parts.last()?;
    let (target, role) = (seat(last), Role::from_form(last.to_owned()));
    let recalls = |act| Some(Remark::Recalls(Statement { about: seat(parts.get(1)?)?, act }));
    let remark = match parts[0] {
        "claims" => Remark::Claims(role?),
        "reports_wolf" => Remark::Reports { target: target?, is_wolf: true },
        "reports_clear" => Remark::Reports { target: target?, is_wolf: false },
        "saved" => Remark::Saved(target?),
        "poisoned" => Remark::Poisoned(target?),
        "accuses" => Remark::Accuses(target?),
        "defends" => Remark::Defends(target?),
        "votes" => Remark::Votes(target?),
        "asks" => Remark::Asks(target?),
        "kills" => Remark::Kills(target?),
        "recalls_voted" => recalls(Act::Voted(target?))?,
        "recalls_spared" => recalls(Act::Spared(target?))?,
        "recalls_accused" => recalls(Act::Accused(target?))?,
        "recalls_defended" => recalls(Act::Defended(target?))?,
        "recalls_claimed" => recalls(Act::Claimed(role?))?,
        "recalls_died_as" => recalls(Act::DiedAs(role?))?,
        "recalls_died_innocent" => recalls(Act::DiedInnocent)?,
        "recalls_kept_silent" => recalls(Act::KeptSilent)?,
        _ => return None,
    };
    Some(Heard { remark, is_sure: !spelt.ends_with('?') })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_remark_keeps_its_spelling() {
        let all = "claims:werewolf reports_wolf:1 reports_clear:2? saved:0 poisoned:3 accuses:4? \
            defends:5 votes:11 asks:1 kills:2 recalls_voted:1:2 recalls_spared:2:1? \
            recalls_accused:3:4 recalls_defended:4:3 recalls_claimed:5:seer \
            recalls_died_as:6:witch recalls_died_innocent:7 recalls_kept_silent:8";
        for spelt in all.split(' ') {
            assert_eq!(spell(&read(spelt, 12).unwrap()), spelt);
        }
        let [about, target] = [1, 2].map(|index| Seat::new(index).unwrap());
        let remark = Remark::Recalls(Statement { about, act: Act::Voted(target) });
        assert_eq!(read("recalls_voted:1:2?", 3), Some(Heard { remark, is_sure: false }));
    }

    #[test]
    fn a_damaged_remark_is_refused() {
        for spelt in ["", "votes", "votes:8", "claims:1", "sings:1", "recalls_voted:8:1"] {
            assert_eq!(read(spelt, 8), None, "{spelt}");
        }
    }
}
