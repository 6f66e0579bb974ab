//! Every way that the roles could have been dealt, each with a weight: 840 at a `town` table,
//! and 1,512 at the largest.

use crate::game::{MAX_SEATS, Role, Seat, Seats};

/// One possible deal.
#[derive(Clone, Copy)]
pub struct World {
    roles: [Role; MAX_SEATS],
    weight: f64,
}

impl World {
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

/// Weighed by public evidence alone. Private knowledge is a filter on top, so one set of worlds
/// answers both "what do I know?" and "what would an innocent in my seat think?".
pub struct Beliefs {
    worlds: Vec<World>,
}

/// Each seat's chance of having each role.
#[derive(Clone, Copy, Default)]
pub struct Odds([[f32; Role::COUNT]; MAX_SEATS]);

impl Odds {
    pub fn of(&self, seat: Seat, role: Role) -> f32 {
        self.0[seat.index()][role as usize]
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
    pub fn new(deal: &[Role]) -> Self {
        let mut worlds = vec![World { roles: [Role::Villager; MAX_SEATS], weight: 1.0 }];
        for &role in deal.iter().filter(|&&role| role != Role::Villager) {
            let placements = worlds.iter().flat_map(|world| {
                // Two wolves are placed in seat order, or each pair would be counted twice.
                let after = world
                    .roles
                    .iter()
                    .rposition(|&placed| placed == role)
                    .map_or(0, |last| last + 1);
                (after..deal.len()).filter(|&seat| world.roles[seat] == Role::Villager).map(
                    move |seat| {
                        let mut world = *world;
                        world.roles[seat] = role;
                        world
                    },
                )
            });
            worlds = placements.collect();
        }
        Self { worlds }
    }

    /// Multiplies each world's weight by how well it explains something that happened.
    pub fn weigh(&mut self, likelihood: impl Fn(&World) -> f64) {
        let mut total = 0.0;
        for world in &mut self.worlds {
            world.weight *= likelihood(world);
            total += world.weight;
        }
        if total < 1e-50 {
            self.worlds.iter_mut().for_each(|world| world.weight /= total);
        }
    }

    pub fn rule_out(&mut self, is_impossible: impl Fn(&World) -> bool) {
        self.worlds.retain(|world| !is_impossible(world));
    }

    /// The odds over the worlds that fit. `None` if none does.
    pub fn odds(&self, fits: impl Fn(&World) -> bool) -> Option<Odds> {
        let (mut sums, mut total) = ([[0.0; Role::COUNT]; MAX_SEATS], 0.0);
        for world in self.worlds.iter().filter(|world| fits(world)) {
            total += world.weight;
            for (sum, role) in sums.iter_mut().zip(world.roles) {
                sum[role as usize] += world.weight;
            }
        }
        (total > 0.0).then(|| Odds(sums.map(|seat| seat.map(|sum| (sum / total) as f32))))
    }
}

/// The seat with the highest score. The lowest seat wins a tie.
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
        assert_eq!(beliefs.worlds.len(), 840);
        let [me, other, ..] = seats();
        assert_eq!(beliefs.odds(|_| true).unwrap().wolf(other), 0.25);
        assert_eq!(
            beliefs.odds(|world| world.role(me) == Role::Seer).unwrap().wolf(other),
            2.0 / 7.0
        );
    }
}
