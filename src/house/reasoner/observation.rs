//! A cue as it was seen in a game, and what it does to the beliefs.

use super::beliefs::Beliefs;
use super::evidence::{Cue, Supposition};
use super::weights::{Row, Settings};
use crate::game::{Role, Seat};

/// Whom a cue is about.
#[derive(Clone, Copy, Debug)]
pub struct Parties {
    pub actor: Seat,
    pub target: Option<Seat>,
    pub role: Option<Role>,
}

#[derive(Clone, Copy, Debug)]
pub struct Observation {
    pub cue: Cue,
    pub parties: Parties,
    pub settings: Settings,
}

impl Parties {
    pub fn of(actor: Seat) -> Self {
        Self { actor, target: None, role: None }
    }

    pub fn and(self, target: impl Into<Option<Seat>>) -> Self {
        Self { target: target.into().filter(|&target| target != self.actor), ..self }
    }

    pub fn being(self, role: impl Into<Option<Role>>) -> Self {
        Self { role: role.into().filter(|role| role.is_power()), ..self }
    }

    /// Yields each seat and role that would make a supposition true. The one about both parties is
    /// not among them.
    pub fn holders(self) -> impl Iterator<Item = (Supposition, Seat, Role)> {
        let of_actor = Role::ALL.into_iter().filter_map(move |role| {
            let supposition = match role {
                Role::Villager => return None,
                Role::Werewolf => Supposition::ActorIsWolf,
                Role::Possessed => Supposition::ActorIsPossessed,
                _ if self.role == Some(role) => Supposition::ActorHasRole,
                Role::Seer => Supposition::ActorIsSeer,
                _ => Supposition::ActorHasPower,
            };
            Some((supposition, self.actor, role))
        });
        of_actor.chain(self.target.map(|it| (Supposition::TargetIsWolf, it, Role::Werewolf)))
    }

    pub fn weigh(self, evidence: &Row<Supposition>, beliefs: &mut Beliefs) {
        self.holders().for_each(|(it, seat, role)| beliefs.weigh_role(seat, role, evidence[it]));
        if let Some(target) = self.target {
            beliefs.weigh_pair(self.actor, target, evidence[Supposition::BothAreWolves]);
        }
    }
}
