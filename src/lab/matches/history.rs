//! Sets a match file against what its folder holds: who has played, and who is new.

use super::field::Field;
use super::folder::Journal;
use super::format::{Format, Intake};
use super::record::Record;

pub struct History {
    /// The file's field, with the players in the order in which they came.
    pub field: Field,
    pub format: Format,
    pub records: Vec<Record>,
    /// Players who never finished a game were left out, so the open games mean nothing now.
    pub has_dropped_players: bool,
}

impl History {
    /// Fails if the journal has a finished game that `file` and `seed` would not have played. The
    /// error is the end of a sentence about the folder.
    pub fn of(file: &Field, seed: u64, journal: Journal) -> Result<Self, String> {
        let Journal { head, mut records, open_games } = journal;
        let intakes = match head.whole_field {
            Some(fingerprint) => vec![founders(file, seed, fingerprint)],
            None => head.intakes,
        };
        let (mut format, mut has_dropped_players) =
            (Format { is_mixed: file.is_mixed, seed, intakes }, false);
        let finished = Vec::from_iter(records.iter().filter_map(|it| Some(it.scored()?.0)));
        while let Err(problem) = check(file, &format) {
            let first = format.before_latest_intake().map_or(0, |(_, first)| first);
            if finished.iter().any(|&number| number >= first) {
                return Err(problem);
            }
            format.intakes.pop();
            has_dropped_players = true;
        }
        let stayers = format.players();
        records.iter_mut().for_each(|it| it.tallies.retain(|&player, _| player < stayers));
        records.retain(|_| stayers > 0);

        let mut names = names(&format);
        let newcomers = file.players.iter().map(|it| &it.name).filter(|it| !names.contains(it));
        let newcomers = Vec::from_iter(newcomers.cloned());
        names.extend_from_slice(&newcomers);
        let field = only(file, &names)?;
        if !newcomers.is_empty() {
            let begun = open_games.iter().filter(|_| stayers > 0 && !has_dropped_players);
            let deals = begun.chain(&finished).map(|&number| format.pairing(number).deal + 1);
            let deals = deals.chain(format.intakes.last().map(|it| it.deals)).max().unwrap_or(0);
            let fingerprint = field.fingerprint(seed);
            format.intakes.push(Intake { names: newcomers, deals, fingerprint });
        }
        Ok(Self { field, format, records, has_dropped_players })
    }
}

fn names(format: &Format) -> Vec<String> {
    format.intakes.iter().flat_map(|intake| intake.names.clone()).collect()
}

/// Checks that the file has all the format's players, as they were.
fn check(file: &Field, format: &Format) -> Result<(), String> {
    let Some(latest) = format.intakes.last() else { return Ok(()) };
    if only(file, &names(format))?.fingerprint(format.seed) == latest.fingerprint {
        return Ok(());
    }
    Err("holds a match with other players, rules or seed; choose another --out, or leave its \
         players and their prompts as they were, and add new ones after them"
        .to_owned())
}

/// The file's field with these players alone, in this order.
fn only(file: &Field, names: &[String]) -> Result<Field, String> {
    let players = names.iter().map(|name| {
        file.players.iter().find(|player| player.name == *name).cloned().ok_or_else(|| {
            format!(
                "holds a match in which {name} has played; put it back, or choose another --out"
            )
        })
    });
    Ok(Field { players: players.collect::<Result<_, _>>()?, ..*file })
}

/// Finds the players of a journal that has their fingerprint and not their names, by leaving out
/// each run of the file's players in turn. It names nobody if none fits.
fn founders(file: &Field, seed: u64, fingerprint: String) -> Intake {
    let all = Vec::from_iter(file.players.iter().map(|player| player.name.clone()));
    let runs = (0..=all.len()).flat_map(|end| (0..=end).map(move |start| (start, end)));
    let mut choices = runs.map(|(start, end)| [&all[..start], &all[end..]].concat());
    let fits =
        |names: &Vec<_>| only(file, names).is_ok_and(|it| it.fingerprint(seed) == fingerprint);
    Intake { names: choices.find(fits).unwrap_or_default(), deals: 0, fingerprint }
}
