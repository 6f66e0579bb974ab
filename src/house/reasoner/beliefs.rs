//! Every way that the roles could have been dealt, each with a weight: 840 at a `town` table,
//! and 1,512 at the largest.

use crate::game::{MAX_SEATS, Role, Seat, Seats};

/// One possible deal.
#[derive(Clone, Copy)]
pub struct Deal {
    roles: [Role; MAX_SEATS],
    weight: f64,
}

impl Deal {
    pub fn role(&self, seat: Seat) -> Role {
        self.roles[seat.index()]
    }

    pub fn is_wolf(&self, seat: Seat) -> bool {
        self.role(seat) == Role::Werewolf
    }

    pub fn wolves_among(&self, seats: Seats) -> usize {
        seats.iter().filter(|&seat| self.is_wolf(seat)).count()
    }
}

/// Every possible deal, weighted by public evidence alone. Private knowledge is applied as a filter
/// in [`Beliefs::odds`], so the same weights also give what an innocent player in this seat would
/// think.
pub struct Beliefs {
    deals: Vec<Deal>,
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

impl Beliefs {
    pub fn new(roles: &[Role]) -> Self {
        let mut deals = vec![Deal { roles: [Role::Villager; MAX_SEATS], weight: 1.0 }];
        for &role in roles.iter().filter(|&&role| role != Role::Villager) {
            let placements = deals.iter().flat_map(|deal| {
                // Two wolves are placed in seat order, or each pair would be counted twice.
                let after = deal
                    .roles
                    .iter()
                    .rposition(|&placed| placed == role)
                    .map_or(0, |last| last + 1);
                (after..roles.len()).filter(|&seat| deal.roles[seat] == Role::Villager).map(
                    move |seat| {
                        let mut deal = *deal;
                        deal.roles[seat] = role;
                        deal
                    },
                )
            });
            deals = placements.collect();
        }
        Self { deals }
    }

    /// Multiplies each deal's weight by the likelihood of something that happened. The weights are
    /// rescaled before they can underflow.
    pub fn weigh(&mut self, likelihood: impl Fn(&Deal) -> f64) {
        let mut total = 0.0;
        for deal in &mut self.deals {
            deal.weight *= likelihood(deal);
            total += deal.weight;
        }
        if total < 1e-50 {
            self.deals.iter_mut().for_each(|deal| deal.weight /= total);
        }
    }

    pub fn rule_out(&mut self, is_impossible: impl Fn(&Deal) -> bool) {
        self.deals.retain(|deal| !is_impossible(deal));
    }

    /// Returns the odds over the deals that `fits` accepts, or `None` if it accepts none.
    pub fn odds(&self, fits: impl Fn(&Deal) -> bool) -> Option<Odds> {
        let (mut sums, mut total) = ([[0.0; Role::COUNT]; MAX_SEATS], 0.0);
        for deal in self.deals.iter().filter(|deal| fits(deal)) {
            total += deal.weight;
            for (sum, role) in sums.iter_mut().zip(deal.roles) {
                sum[role as usize] += deal.weight;
            }
        }
        (total > 0.0).then(|| Odds(sums.map(|seat| seat.map(|sum| (sum / total) as f32))))
    }
}

/// Returns the seat with the highest score. The lowest seat wins a tie.
pub fn best(seats: Seats, mut score: impl FnMut(Seat) -> f32) -> Option<Seat> {
    let scored = seats.iter().map(|seat| (seat, score(seat)));
    scored.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(seat, _)| seat)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::TOWN;
    use crate::game::tests::seats;

    #[test]
    fn a_town_table_has_840_deals_and_knowledge_narrows_them() {
        let beliefs = Beliefs::new(TOWN.deck);
        assert_eq!(beliefs.deals.len(), 840);
        let [me, other, ..] = seats();
        assert_eq!(beliefs.odds(|_| true).unwrap().wolf(other), 0.25);
        assert_eq!(
            beliefs.odds(|deal| deal.role(me) == Role::Seer).unwrap().wolf(other),
            2.0 / 7.0
        );
    }
}
