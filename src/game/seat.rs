//! Seats, and sets of them.

use rand::{Rng, RngExt};

/// The largest table of any ruleset.
pub const MAX_SEATS: usize = 12;

/// A place at a table. It can index any array of [`MAX_SEATS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seat(u8);

impl Seat {
    pub fn new(index: usize) -> Option<Self> {
        (index < MAX_SEATS).then_some(Self(index as u8))
    }

    pub fn index(self) -> usize {
        self.0.into()
    }
}

/// A set of seats. It iterates in seat order, so replays agree.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seats(u16);

impl Seats {
    pub const NONE: Self = Self(0);

    /// The first `count` seats.
    pub fn first(count: usize) -> Self {
        Self((1 << count.min(MAX_SEATS)) - 1)
    }

    pub fn only(seat: Seat) -> Self {
        Self(1 << seat.0)
    }

    pub fn with(self, seat: Seat) -> Self {
        Self(self.0 | 1 << seat.0)
    }

    pub fn without(self, seat: Seat) -> Self {
        self.except(Self::only(seat))
    }

    pub fn or(self, others: Self) -> Self {
        Self(self.0 | others.0)
    }

    pub fn except(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    pub fn among(self, others: Self) -> Self {
        Self(self.0 & others.0)
    }

    pub fn filter(self, mut keep: impl FnMut(Seat) -> bool) -> Self {
        self.iter().filter(|&seat| keep(seat)).collect()
    }

    pub fn contains(self, seat: Seat) -> bool {
        self.0 & 1 << seat.0 != 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn iter(mut self) -> impl Iterator<Item = Seat> + Clone {
        std::iter::from_fn(move || {
            let seat = (!self.is_empty()).then(|| Seat(self.0.trailing_zeros() as u8))?;
            self = self.without(seat);
            Some(seat)
        })
    }

    /// Every subset with `size` members.
    pub fn subsets(self, size: usize) -> impl Iterator<Item = Self> {
        (0..=self.0).map(Self).filter(move |it| it.len() == size && it.except(self).is_empty())
    }

    /// The members by ascending seat, from `start` round to the one before it.
    pub fn around_from(self, start: Seat) -> impl Iterator<Item = Seat> {
        let earlier = Self::first(start.index());
        self.except(earlier).iter().chain(self.among(earlier).iter())
    }

    /// Picks one member uniformly at random. It uses no randomness if there is no choice.
    pub fn draw(self, rng: &mut impl Rng) -> Option<Seat> {
        match self.len() {
            0 | 1 => self.iter().next(),
            len => self.iter().nth(rng.random_range(0..len)),
        }
    }
}

impl FromIterator<Seat> for Seats {
    fn from_iter<T: IntoIterator<Item = Seat>>(seats: T) -> Self {
        seats.into_iter().fold(Self::NONE, Self::with)
    }
}
