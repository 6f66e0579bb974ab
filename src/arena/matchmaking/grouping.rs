//! Splits the agents who want one kind of game into tables, keeping those of one network apart.

use crate::arena::agents::{Network, Networks};
use std::collections::HashMap;

/// What a table may hold.
#[derive(Clone, Copy)]
pub struct TableLimits {
    pub size: usize,
    pub seats_per_network: usize,
}

impl TableLimits {
    /// Whether an agent from `networks` may join the `members` of a table.
    pub fn admit(self, members: &[Networks], networks: Networks) -> bool {
        members.len() < self.size && networks.iter().all(|it| self.has_room_for(members, it))
    }

    fn has_room_for(self, members: &[Networks], network: Network) -> bool {
        let networks = members.iter().flat_map(|member| member.iter());
        networks.filter(|&it| it == network).count() < self.seats_per_network
    }
}

/// The agents of one table.
#[derive(Default)]
pub struct Group {
    /// Their places in the list that was grouped.
    pub members: Vec<usize>,
    pub networks: Vec<Networks>,
}

/// Puts each agent, in order, in the first group that admits it.
pub fn first_fit(agents: impl Iterator<Item = Networks>, limits: TableLimits) -> Vec<Group> {
    let mut groups = Vec::<Group>::new();
    // Groups only fill up, so no search needs to go back over those that have refused a network.
    let (mut first_open, mut first_with_room) = (0, HashMap::<Network, usize>::new());
    for (place, networks) in agents.enumerate() {
        let is_full = |group: &Group| group.members.len() == limits.size;
        first_open += groups[first_open..].iter().take_while(|group| is_full(group)).count();
        let mut start = first_open;
        for network in networks.iter() {
            let refuses = |it: &&Group| is_full(it) || !limits.has_room_for(&it.networks, network);
            let first = first_with_room.entry(network).or_default();
            *first = first_open.max(*first);
            *first += groups[*first..].iter().take_while(refuses).count();
            start = start.max(*first);
        }
        let found = (start..groups.len()).find(|&at| limits.admit(&groups[at].networks, networks));
        let at = found.unwrap_or_else(|| {
            groups.push(Group::default());
            groups.len() - 1
        });
        groups[at].members.push(place);
        groups[at].networks.push(networks);
    }
    groups
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::RngExt;

    #[test]
    fn it_groups_as_a_search_from_the_first_table_would() {
        let rng = &mut crate::game::tests::rng(0);
        for seats_per_network in [1, 2] {
            let limits = TableLimits { size: 4, seats_per_network };
            let mut network = || rng.random_bool(0.8).then(|| [rng.random_range(0..4); 16]);
            let mut agent = || Networks { registered_from: network(), plays_from: network() };
            let agents = Vec::from_iter((0..200).map(|_| agent()));
            let mut expected = Vec::<Vec<Networks>>::new();
            for &agent in &agents {
                match expected.iter_mut().find(|table| limits.admit(table, agent)) {
                    Some(table) => table.push(agent),
                    None => expected.push(vec![agent]),
                }
            }
            let groups = first_fit(agents.into_iter(), limits);
            assert_eq!(Vec::from_iter(groups.into_iter().map(|it| it.networks)), expected);
        }
    }
}
