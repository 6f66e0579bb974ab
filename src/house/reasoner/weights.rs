//! The reasoner's numbers. `training/reasoner` fits them, and writes `weights.toml`.

use super::evidence::{Cue, Supposition};
use super::features::{Aim, Camp, Circumstance, Mark, Step};
use enum_map::{Enum, EnumArray, EnumMap};
use std::collections::HashMap;
use std::fmt::Debug;
use std::sync::{Arc, LazyLock};

/// A condition under which further weights are added to a row's. These let one file serve any deck.
#[derive(Clone, Copy, Debug, PartialEq, Enum)]
pub enum Setting {
    Always,
    /// Deaths show no role.
    RolesHidden,
    /// Nobody has voted yet.
    FirstVote,
    /// One more wrong vote may lose the game.
    LastChance,
    /// Most of the table says nothing.
    MuteTable,
    /// Others have called for votes as soon as they first spoke, with nothing to go on.
    HastyTable,
    /// The wolves' side only announces its vote. The village always says what it means.
    Talking,
}

pub type Settings = EnumMap<Setting, bool>;
pub type Row<C> = EnumMap<C, f32>;

/// Builds a map by enum, whose other entries have their defaults. It compiles to plain stores, where
/// `enum_map!` loops over a match.
macro_rules! row {
    ($($key:expr => $value:expr),+ $(,)?) => {{
        let mut row = enum_map::EnumMap::default();
        $(row[$key] = $value;)+
        row
    }};
}
pub(super) use row;

/// A row of weights for each `R` and each setting.
pub struct Table<R, C: EnumArray<f32>>(Vec<EnumMap<Setting, Row<C>>>, std::marker::PhantomData<R>);

#[derive(Clone, Default)]
pub struct Weights {
    /// How much likelier each cue is under each supposition, as a logarithm.
    pub evidence: Table<Cue, Supposition>,
    /// How much each mark draws each aim to a player.
    pub aims: Table<Aim, Mark>,
    /// How much each circumstance favours each step over doing nothing.
    pub steps: Table<Step, Circumstance>,
}

static SHIPPED: LazyLock<Arc<Weights>> = LazyLock::new(|| {
    Arc::new(Weights::read(include_str!("weights.toml")).expect("a test reads this file"))
});

impl Weights {
    pub fn shipped() -> Arc<Self> {
        SHIPPED.clone()
    }

    /// The weights of an aim. The wolves' side votes as the village does, but for its own rows.
    pub fn aim(&self, aim: Aim, settings: Settings) -> Row<Mark> {
        let mut row = self.aims.row(aim, settings);
        if matches!(aim, Aim::Vote(Camp::Pack | Camp::Ally)) {
            add(&mut row, &self.aims.row(Aim::Vote(Camp::Village), settings));
        }
        row
    }

    /// Reads a weights file. What it leaves out is zero.
    pub fn read(text: &str) -> Result<Self, toml::de::Error> {
        let rows = toml::from_str(text)?;
        let (evidence, aims, steps) = (Table::read(&rows), Table::read(&rows), Table::read(&rows));
        Ok(Self { evidence, aims, steps })
    }
}

impl<R: Enum + Debug, C: EnumArray<f32> + Debug> Table<R, C> {
    /// Adds up the rows of `key` for the settings that hold.
    pub fn row(&self, key: R, settings: Settings) -> Row<C> {
        let mut sum = Row::default();
        let rows = self.0[key.into_usize()].values().zip(settings.values());
        rows.filter(|it| *it.1).for_each(|(row, _)| add(&mut sum, row));
        sum
    }

    pub fn rows_of(&mut self, key: R) -> &mut EnumMap<Setting, Row<C>> {
        &mut self.0[key.into_usize()]
    }

    /// Yields every weight: by row, then by setting, then by column.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut f32> {
        self.0.iter_mut().flat_map(EnumMap::values_mut).flat_map(EnumMap::values_mut)
    }

    /// Yields every row, with its name in the file.
    pub fn named_rows(&mut self) -> impl Iterator<Item = (String, &mut Row<C>)> {
        self.0.iter_mut().enumerate().flat_map(|(at, rows)| {
            let name = move |setting| format!("{:?} {setting:?}", R::from_usize(at));
            rows.iter_mut().map(move |(setting, row)| (name(setting), row))
        })
    }

    fn read(file: &HashMap<String, HashMap<String, f32>>) -> Self {
        let mut table = Self::default();
        for (name, row) in table.named_rows() {
            let Some(given) = file.get(&name) else { continue };
            *row = Row::from_fn(|column| given.get(&format!("{column:?}")).map_or(0.0, |&it| it));
        }
        table
    }
}

impl<R, C: EnumArray<f32, Array: Clone>> Clone for Table<R, C> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), self.1)
    }
}

impl<R: Enum, C: EnumArray<f32>> Default for Table<R, C> {
    fn default() -> Self {
        Self(Vec::from_iter((0..R::LENGTH).map(|_| EnumMap::default())), Default::default())
    }
}

pub fn add<C: EnumArray<f32>>(sum: &mut Row<C>, row: &Row<C>) {
    sum.as_mut_slice().iter_mut().zip(row.as_slice()).for_each(|(sum, it)| *sum += it);
}

pub fn dot<C: EnumArray<f32>>(weights: &Row<C>, values: &Row<C>) -> f32 {
    // Four running sums, so that no addition waits for the one before it.
    let mut sums = [0.0; 4];
    for (weights, values) in weights.as_slice().chunks(4).zip(values.as_slice().chunks(4)) {
        sums.iter_mut()
            .zip(weights)
            .zip(values)
            .for_each(|((sum, weight), value)| *sum += weight * value);
    }
    sums.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_weight_in_the_file_is_one_that_the_reasoner_has() {
        let text = include_str!("weights.toml");
        let Weights { mut evidence, mut aims, mut steps } = Weights::read(text).unwrap();
        let read = evidence.values_mut().chain(aims.values_mut()).chain(steps.values_mut());
        let given = text.matches(" = ").count() - text.matches(" = {").count();
        assert_eq!(read.filter(|weight| **weight != 0.0).count(), given);
    }
}
