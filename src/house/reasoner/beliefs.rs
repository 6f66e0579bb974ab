//! How likely each way of dealing the roles is.
//!
//! A deal's weight is a product of factors: one for each seat's role, and one for each pair of
//! wolves. Given the pack, the other roles are placed independently of each other, so summing visits
//! 28 packs in `town` and not 840 deals, and stays quick at twelve seats. That allows one seat two
//! roles, which costs little: a claim to one role is evidence against the others.

use crate::game::{MAX_SEATS, Role, Seat, Seats};

/// The likelihood of a false report from a real seer or medium, who may slip or be misheard.
const MISREPORT: f64 = 0.01;
/// Each factor stays within this and its inverse, so that no product overflows.
const LARGEST_FACTOR: f64 = 1e12;

type BySeat<T> = [T; MAX_SEATS];

/// The weight of every possible deal. Private knowledge is applied as a filter in
/// [`Beliefs::odds`], so one set of weights serves every seat.
#[derive(Clone)]
pub struct Beliefs {
    seats: Seats,
    dealt: [usize; Role::COUNT],
    packs: Vec<Seats>,
    /// How much likelier the evidence is if the seat has the role than if it is a villager.
    roles: [BySeat<f64>; Role::COUNT],
    /// The further factor for two seats both being wolves, by the lower seat and then the higher.
    pairs: BySeat<BySeat<f64>>,
    /// The results that each seat says it has seen, and who has reported any.
    reports: BySeat<Verdicts>,
    reporters: Seats,
}

/// Who is a wolf and who is not, as far as somebody knows or says.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Verdicts {
    pub wolves: Seats,
    pub humans: Seats,
}

impl Verdicts {
    pub fn add(&mut self, seat: Seat, is_wolf: bool) {
        let seats = if is_wolf { &mut self.wolves } else { &mut self.humans };
        *seats = seats.with(seat);
    }

    pub fn of(self, is_wolf: bool) -> Seats {
        if is_wolf { self.wolves } else { self.humans }
    }

    pub fn seats(self) -> Seats {
        self.wolves.or(self.humans)
    }

    pub fn or(self, other: Self) -> Self {
        Self { wolves: self.wolves.or(other.wolves), humans: self.humans.or(other.humans) }
    }

    pub fn fit(self, pack: Seats) -> bool {
        self.wolves.except(pack).is_empty() && self.humans.among(pack).is_empty()
    }
}

/// What is known of the deal, or supposed.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Knowledge {
    pub verdicts: Verdicts,
    holders: [Seats; Role::COUNT],
}

impl Knowledge {
    pub fn with_role(mut self, seat: Seat, role: Role) -> Self {
        self.verdicts.add(seat, role.is_in_pack());
        self.holders[role as usize] = self.holders(role).with(seat);
        self
    }

    pub fn and(self, other: Self) -> Self {
        let holders = std::array::from_fn(|role| self.holders[role].or(other.holders[role]));
        Self { verdicts: self.verdicts.or(other.verdicts), holders }
    }

    pub fn holders(&self, role: Role) -> Seats {
        self.holders[role as usize]
    }

    pub fn role_of(&self, seat: Seat) -> Option<Role> {
        Role::ALL.into_iter().find(|&role| self.holders(role).contains(seat))
    }
}

/// The chance that each seat has each role but villager.
#[derive(Clone, Copy, Default)]
pub struct Odds([BySeat<f32>; Role::COUNT]);

impl Odds {
    pub fn of(&self, seat: Seat, role: Role) -> f32 {
        self.0[role as usize][seat.index()]
    }

    pub fn wolf(&self, seat: Seat) -> f32 {
        self.of(seat, Role::Werewolf)
    }

    /// How many of `seats` are expected to have the role.
    pub fn among(&self, seats: Seats, role: Role) -> f32 {
        seats.iter().map(|seat| self.of(seat, role)).sum()
    }
}

impl Beliefs {
    /// Makes every deal of `deck` equally likely.
    pub fn new(deck: &[Role]) -> Self {
        let dealt = Role::ALL.map(|role| deck.iter().filter(|&&it| it == role).count());
        let seats = Seats::first(deck.len());
        Self {
            seats,
            dealt,
            packs: seats.subsets(dealt[Role::Werewolf as usize]).collect(),
            roles: [[1.0; MAX_SEATS]; Role::COUNT],
            pairs: [[1.0; MAX_SEATS]; MAX_SEATS],
            reports: Default::default(),
            reporters: Seats::NONE,
        }
    }

    pub fn dealt(&self, role: Role) -> usize {
        self.dealt[role as usize]
    }

    /// Adds to the logarithm of the weight of every deal that gives `seat` this role.
    pub fn weigh_role(&mut self, seat: Seat, role: Role, evidence: f32) {
        if self.dealt(role) > 0 && evidence != 0.0 {
            scale(&mut self.roles[role as usize][seat.index()], evidence);
        }
    }

    /// The same for every deal in which both seats are wolves.
    pub fn weigh_pair(&mut self, one: Seat, other: Seat, evidence: f32) {
        scale(&mut self.pairs[one.min(other).index()][one.max(other).index()], evidence);
    }

    pub fn reports_of(&self, seat: Seat) -> Verdicts {
        self.reports[seat.index()]
    }

    /// Notes a reported check, which must be true in any deal where `seat` really checks.
    pub fn note_report(&mut self, seat: Seat, target: Seat, is_wolf: bool) {
        self.reports[seat.index()].add(target, is_wolf);
        self.reporters = self.reporters.with(seat);
    }

    pub fn rule_out(&mut self, is_impossible: impl Fn(Seats) -> bool) {
        self.packs.retain(|&pack| !is_impossible(pack));
    }

    /// The odds over the deals that agree with `known`, or `None` if none does.
    pub fn odds(&self, known: &Knowledge) -> Option<Odds> {
        self.odds_by_pack(known, |_, _| {})
    }

    /// Like [`Beliefs::odds`], and also hands `visit` each possible pack with its weight.
    pub fn odds_by_pack(
        &self,
        known: &Knowledge,
        mut visit: impl FnMut(Seats, f64),
    ) -> Option<Odds> {
        let unknown = known.holders.iter().fold(self.seats, |seats, &it| seats.except(it));
        let mut unplaced = Vec::with_capacity(Role::COUNT);
        for role in Role::ALL.into_iter().filter(|&it| !it.is_in_pack() && it != Role::Villager) {
            let count = self.dealt(role).saturating_sub(known.holders(role).len());
            unplaced.extend((count > 0).then(|| Unplaced::new(role, count)));
        }
        let checkers = known.holders(Role::Seer).or(known.holders(Role::Medium));
        let (mut wolves, mut total) = ([0.0; MAX_SEATS], 0.0);
        for &pack in self.packs.iter().filter(|&&pack| known.verdicts.fit(pack)) {
            let humans = unknown.except(pack);
            let belied = self.reporters.filter(|seat| !self.reports_of(seat).fit(pack));
            let mut weight =
                belied.among(checkers).iter().fold(self.weight_of(pack), |it, _| it * MISREPORT);
            for role in &mut unplaced {
                weight *= role.place(&self.roles[role.role as usize], humans, belied);
            }
            if weight > 0.0 {
                unplaced.iter_mut().for_each(|role| role.credit(weight, humans));
                pack.iter().for_each(|seat| wolves[seat.index()] += weight);
                total += weight;
                visit(pack, weight);
            }
        }
        let (mut odds, scale) = (Odds::default(), (total > 0.0).then(|| total.recip())?);
        for (role, sums) in
            unplaced.iter().map(|it| (it.role, &it.sums)).chain([(Role::Werewolf, &wolves)])
        {
            odds.0[role as usize] = sums.map(|sum| (sum * scale) as f32);
        }
        for (odds, holders) in odds.0.iter_mut().zip(known.holders) {
            holders.iter().for_each(|seat| odds[seat.index()] = 1.0);
        }
        Some(odds)
    }

    fn weight_of(&self, pack: Seats) -> f64 {
        let of_wolf = |wolf: Seat| {
            let lower = pack.among(Seats::first(wolf.index())).iter();
            let pairs: f64 = lower.map(|it| self.pairs[it.index()][wolf.index()]).product();
            self.roles[Role::Werewolf as usize][wolf.index()] * pairs
        };
        pack.iter().map(of_wolf).product()
    }
}

fn scale(factor: &mut f64, evidence: f32) {
    *factor = (*factor * f64::from(evidence.exp())).clamp(1.0 / LARGEST_FACTOR, LARGEST_FACTOR);
}

/// A role whose holders are not all known, as it is placed beside one pack after another.
struct Unplaced {
    role: Role,
    count: usize,
    /// Each seat's factor beside the latest pack, and the sum over all placings.
    factors: BySeat<f64>,
    ways: f64,
    /// The weight so far of the deals that give each seat the role.
    sums: BySeat<f64>,
}

impl Unplaced {
    fn new(role: Role, count: usize) -> Self {
        Self { role, count, factors: [0.0; MAX_SEATS], ways: 0.0, sums: [0.0; MAX_SEATS] }
    }

    /// Returns the weight of all the ways to place it among `humans`. The reports of those who are
    /// `belied` do not fit the pack.
    fn place(&mut self, factors: &BySeat<f64>, humans: Seats, belied: Seats) -> f64 {
        self.factors = *factors;
        if self.role.checks() {
            belied.iter().for_each(|seat| self.factors[seat.index()] *= MISREPORT);
        }
        self.ways = self.placings(humans, self.count);
        self.ways
    }

    /// Shares the weight of the latest pack among the seats.
    fn credit(&mut self, weight: f64, humans: Seats) {
        let share = weight / self.ways;
        for seat in humans.iter() {
            let others = self.placings(humans.without(seat), self.count - 1);
            self.sums[seat.index()] += share * self.factors[seat.index()] * others;
        }
    }

    /// Sums, over every way to pick `count` of the seats, the product of their factors.
    #[inline]
    fn placings(&self, seats: Seats, count: usize) -> f64 {
        let factors = seats.iter().map(|seat| self.factors[seat.index()]);
        match count {
            0 => 1.0,
            1 => factors.sum(),
            _ => sum_of_products(factors, count),
        }
    }
}

fn sum_of_products(factors: impl Iterator<Item = f64>, count: usize) -> f64 {
    let mut by_count = [0.0; MAX_SEATS + 1];
    by_count[0] = 1.0;
    for factor in factors {
        (1..=count).rev().for_each(|it| by_count[it] += by_count[it - 1] * factor);
    }
    by_count[count]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::tests::seats;

    #[test]
    fn with_one_kind_of_power_the_odds_are_those_of_weighing_each_deal() {
        use Role::{Seer, Villager, Werewolf};
        let [me, claimant, target, dead, voter, ..] = seats();
        let mut beliefs =
            Beliefs::new(&[Werewolf, Werewolf, Seer, Seer, Villager, Villager, Villager]);
        beliefs.weigh_role(claimant, Seer, 3.0);
        beliefs.weigh_role(claimant, Werewolf, 1.0);
        beliefs.weigh_pair(voter, target, -0.5);
        beliefs.note_report(claimant, target, true);
        let odds = beliefs
            .odds(&Knowledge::default().with_role(me, Villager).with_role(dead, Seer))
            .unwrap();

        let open = Seats::first(7).without(me).without(dead);
        let deals =
            open.subsets(2).flat_map(|pack| open.except(pack).iter().map(move |seer| (pack, seer)));
        let weight = |&(pack, seer): &(Seats, Seat)| {
            let evidence = 3.0 * f64::from(seer == claimant) + f64::from(pack.contains(claimant))
                - 0.5 * f64::from(pack.contains(voter) && pack.contains(target));
            evidence.exp()
                * if seer == claimant && !pack.contains(target) { MISREPORT } else { 1.0 }
        };
        let deals = Vec::from_iter(deals);
        let chance = |holds: &dyn Fn(&&(Seats, Seat)) -> bool| {
            deals.iter().filter(holds).map(weight).sum::<f64>()
                / deals.iter().map(weight).sum::<f64>()
        };
        for seat in open.iter() {
            assert!((f64::from(odds.wolf(seat)) - chance(&|it| it.0.contains(seat))).abs() < 1e-6);
            assert!((f64::from(odds.of(seat, Seer)) - chance(&|it| it.1 == seat)).abs() < 1e-6);
        }
    }
}
