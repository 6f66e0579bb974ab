//! How likely each way of dealing the roles is: 840 deals at a `town` table, and 1,512 at the
//! largest.
//!
//! No evidence ties the seer's seat to the protector's, except that they differ. A deal's weight is
//! therefore a product of three factors: one for its pack, and given that pack, one for the seer's
//! seat and one for the protector's. Only the factors are kept, so weighing and summing visit 28
//! packs instead of 840 deals, and give the same odds.

use crate::game::{MAX_SEATS, Role, Seat, Seats};

/// A number for each seat.
type BySeat = [f64; MAX_SEATS];

/// Every deal in which the same seats are the wolves.
#[derive(Clone, Copy)]
struct Pack {
    wolves: Seats,
    weight: f64,
    /// The factor for each seat being the seer. It is 0 where that is impossible.
    seer: BySeat,
    /// The same for the doctor or the witch. It is 0 throughout at a table with neither.
    protector: BySeat,
}

/// The weight of every possible deal. Private knowledge is applied as a filter in
/// [`Beliefs::odds`], so one set of weights serves every seat.
#[derive(Clone)]
pub struct Beliefs {
    packs: Vec<Pack>,
    protector: Option<Role>,
}

/// What one player knows of the deal, or supposes.
#[derive(Clone, Copy, Default)]
pub struct Knowledge {
    role: Option<(Seat, Role)>,
    wolves: Seats,
    innocents: Seats,
}

impl Knowledge {
    /// Knows one seat's role and nothing else.
    pub fn of_role(seat: Seat, role: Role) -> Self {
        Self { role: Some((seat, role)), ..Self::default() }
            .with_visions(&[(seat, role == Role::Werewolf)])
    }

    pub fn with_wolves(self, wolves: Seats) -> Self {
        Self { wolves: self.wolves.or(wolves), ..self }
    }

    pub fn with_innocents(self, innocents: Seats) -> Self {
        Self { innocents: self.innocents.or(innocents), ..self }
    }

    /// Adds results of checks, each a target and whether it is a wolf.
    pub fn with_visions(self, visions: &[(Seat, bool)]) -> Self {
        visions.iter().fold(self, |known, &(seat, is_wolf)| match is_wolf {
            true => known.with_wolves(Seats::only(seat)),
            false => known.with_innocents(Seats::only(seat)),
        })
    }

    fn allows(&self, wolves: Seats) -> bool {
        self.wolves.except(wolves).is_empty() && self.innocents.among(wolves).is_empty()
    }
}

/// The probability of each role for each seat.
#[derive(Clone, Copy, Default)]
pub struct Odds([[f32; Role::COUNT]; MAX_SEATS]);

impl Odds {
    pub fn of(&self, seat: Seat, role: Role) -> f32 {
        self.0[seat.index()][role as usize]
    }

    pub fn wolf(&self, seat: Seat) -> f32 {
        self.of(seat, Role::Werewolf)
    }

    /// Returns how many of `seats` are expected to have the role.
    pub fn among(&self, seats: Seats, role: Role) -> f32 {
        seats.iter().map(|seat| self.of(seat, role)).sum()
    }
}

impl Pack {
    /// Keeps only the deals in which `seat` has `role`, given that the pack allows it.
    fn fix_role(&mut self, seat: Seat, role: Role, protector: Option<Role>) {
        let holders = [(&mut self.seer, Some(Role::Seer)), (&mut self.protector, protector)];
        for (factors, held) in holders {
            let own = std::mem::take(&mut factors[seat.index()]);
            if held == Some(role) {
                *factors = [0.0; MAX_SEATS];
                factors[seat.index()] = own;
            }
        }
    }
}

impl Beliefs {
    /// Makes every deal of `roles` equally likely. They must hold one seer, and at most one doctor
    /// or witch.
    pub fn new(roles: &[Role]) -> Self {
        let (table, protector) = (Seats::first(roles.len()), protector_among(roles));
        let mut packs = vec![Seats::NONE];
        for _ in roles.iter().filter(|&&role| role == Role::Werewolf) {
            // Wolves are added in seat order, or each pair would be counted twice.
            let larger = packs.iter().flat_map(|&pack| {
                let later = table.iter().filter(move |&seat| pack.iter().all(|wolf| wolf < seat));
                later.map(move |seat| pack.with(seat))
            });
            packs = larger.collect();
        }
        let weigh_evenly = |wolves| {
            let mut seer = [0.0; MAX_SEATS];
            table.except(wolves).iter().for_each(|seat| seer[seat.index()] = 1.0);
            let protector = if protector.is_some() { seer } else { [0.0; MAX_SEATS] };
            Pack { wolves, weight: 1.0, seer, protector }
        };
        Self { packs: packs.into_iter().map(weigh_evenly).collect(), protector }
    }

    /// Weighs something whose likelihood depends only on who the wolves are.
    pub fn weigh(&mut self, likelihood: impl Fn(Seats) -> f64) {
        for pack in &mut self.packs {
            pack.weight *= likelihood(pack.wolves);
        }
    }

    /// Weighs something whose likelihood depends on one seat's role and on who the wolves are. It
    /// must not be zero for a villager.
    pub fn weigh_role(&mut self, seat: Seat, likelihood: impl Fn(Role, Seats) -> f64) {
        for pack in &mut self.packs {
            if pack.wolves.contains(seat) {
                pack.weight *= likelihood(Role::Werewolf, pack.wolves);
                continue;
            }
            let as_villager = likelihood(Role::Villager, pack.wolves);
            pack.weight *= as_villager;
            pack.seer[seat.index()] *= likelihood(Role::Seer, pack.wolves) / as_villager;
            if let Some(role) = self.protector {
                pack.protector[seat.index()] *= likelihood(role, pack.wolves) / as_villager;
            }
        }
    }

    /// Weighs something whose likelihood depends on whether the doctor or witch is one of `seats`,
    /// and on who the wolves are.
    pub fn weigh_protector(&mut self, seats: Seats, likelihood: impl Fn(bool, Seats) -> f64) {
        for pack in &mut self.packs {
            for seat in Seats::first(MAX_SEATS).iter() {
                pack.protector[seat.index()] *= likelihood(seats.contains(seat), pack.wolves);
            }
        }
    }

    /// Drops every deal whose wolves are impossible.
    pub fn rule_out(&mut self, is_impossible: impl Fn(Seats) -> bool) {
        self.packs.retain(|pack| !is_impossible(pack.wolves));
    }

    /// Drops every deal in which `seat` has another role.
    pub fn reveal(&mut self, seat: Seat, role: Role) {
        self.rule_out(|wolves| wolves.contains(seat) != (role == Role::Werewolf));
        self.packs.iter_mut().for_each(|pack| pack.fix_role(seat, role, self.protector));
    }

    /// Returns the odds over the deals that agree with `known`, or `None` if none does.
    pub fn odds(&self, known: Knowledge) -> Option<Odds> {
        let ([mut wolf, mut seer, mut protector], mut total) = ([[0.0; MAX_SEATS]; 3], 0.0);
        for mut pack in self.packs.iter().filter(|pack| known.allows(pack.wolves)).copied() {
            if let Some((seat, role)) = known.role {
                pack.fix_role(seat, role, self.protector);
            }
            let seers: f64 = pack.seer.iter().sum();
            let protectors = self.protector.map_or(1.0, |_| pack.protector.iter().sum());
            let mut pack_total = 0.0;
            for at in 0..MAX_SEATS {
                // The other role may be in any seat but this one.
                let as_seer = pack.weight * pack.seer[at] * (protectors - pack.protector[at]);
                seer[at] += as_seer;
                protector[at] += pack.weight * pack.protector[at] * (seers - pack.seer[at]);
                pack_total += as_seer;
            }
            pack.wolves.iter().for_each(|seat| wolf[seat.index()] += pack_total);
            total += pack_total;
        }
        let of_seat = |at: usize| {
            let mut odds = [0.0; Role::COUNT];
            let villager = (total - wolf[at] - seer[at] - protector[at]).max(0.0);
            odds[Role::Villager as usize] = (villager / total) as f32;
            odds[Role::Werewolf as usize] = (wolf[at] / total) as f32;
            odds[Role::Seer as usize] = (seer[at] / total) as f32;
            if let Some(role) = self.protector {
                odds[role as usize] = (protector[at] / total) as f32;
            }
            odds
        };
        (total > 0.0).then(|| Odds(std::array::from_fn(of_seat)))
    }
}

/// Returns the one of `roles` that can prevent a death, if there is one.
pub fn protector_among(roles: &[Role]) -> Option<Role> {
    [Role::Doctor, Role::Witch].into_iter().find(|role| roles.contains(role))
}

/// Returns the seat with the highest score. The lowest seat wins a tie.
pub fn best(seats: Seats, mut score: impl FnMut(Seat) -> f32) -> Option<Seat> {
    let scored = seats.iter().map(|seat| (seat, score(seat)));
    scored.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(seat, _)| seat)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::tests::seats;
    use crate::game::{Rules, TOWN};

    #[test]
    fn every_ruleset_deals_the_roles_that_the_factors_stand_for() {
        for rules in &Rules::built_in()[..4] {
            for size in rules.sizes() {
                let count =
                    |of: &[Role]| rules.deal(size).iter().filter(|it| of.contains(it)).count();
                assert_eq!(count(&[Role::Seer]), 1);
                assert!(count(&[Role::Doctor, Role::Witch]) <= 1);
            }
        }
    }

    /// Lists the 840 deals of `town`, as each seat's role.
    fn town_deals() -> Vec<[Role; 8]> {
        let places = (0..8_usize.pow(4)).map(|code| [1, 8, 64, 512].map(|unit| code / unit % 8));
        let deals = places.filter(|places| places[0] < places[1]).filter_map(|places| {
            let mut deal = [Role::Villager; 8];
            let mut placings = places.into_iter().zip(&TOWN.deck);
            let is_free = |(at, &role)| std::mem::replace(&mut deal[at], role) == Role::Villager;
            placings.all(is_free).then_some(deal)
        });
        deals.collect()
    }

    #[test]
    fn the_factors_give_the_odds_that_weighing_each_deal_gives() {
        let [me, claimant, target, dead, voter, ..] = seats();
        let by_role = |role: Role, wolves: Seats| {
            1.0 + f64::from(role as u8) * if wolves.contains(target) { 3.0 } else { 0.1 }
        };
        let by_pack = |wolves: Seats| if wolves.contains(voter) { 1.8 } else { 1.0 };
        let by_doctor = |is_among: bool, _| if is_among { 1.0 } else { 0.05 };
        let guards = Seats::from_iter([claimant, voter]);
        let mut beliefs = Beliefs::new(&TOWN.deck);
        beliefs.weigh_role(claimant, by_role);
        beliefs.weigh(by_pack);
        beliefs.weigh_protector(guards, by_doctor);
        beliefs.reveal(dead, Role::Villager);

        let (deals, table) = (town_deals(), Seats::first(8));
        assert_eq!(deals.len(), 840);
        let weight = |deal: &[Role; 8]| {
            let holders = |role| table.filter(|seat| deal[seat.index()] == role);
            let wolves = holders(Role::Werewolf);
            by_role(deal[claimant.index()], wolves)
                * by_pack(wolves)
                * by_doctor(!holders(Role::Doctor).among(guards).is_empty(), wolves)
                * f64::from(deal[dead.index()] == Role::Villager)
        };
        for own in TOWN.roles() {
            let odds = beliefs.odds(Knowledge::of_role(me, own)).unwrap();
            let possible = deals.iter().filter(|deal| deal[me.index()] == own);
            let weighed = Vec::from_iter(possible.map(|deal| (deal, weight(deal))));
            let total: f64 = weighed.iter().map(|deal| deal.1).sum();
            for (seat, role) in table.iter().flat_map(|seat| Role::ALL.map(|role| (seat, role))) {
                let holds = weighed.iter().filter(|deal| deal.0[seat.index()] == role);
                let expected = holds.map(|deal| deal.1).sum::<f64>() / total;
                assert!(
                    (f64::from(odds.of(seat, role)) - expected).abs() < 1e-6,
                    "{own:?} {role:?}"
                );
            }
        }
    }
}
