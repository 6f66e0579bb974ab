//! Where an agent comes from, for the rules that keep one owner's agents apart and within a share.

/// A keyed hash of an IPv4 address or of an IPv6 /48, which is the most that one customer gets.
pub type Network = [u8; 16];

/// The networks that an agent is known by. Loopback and invited agents have none, and so are exempt.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Networks {
    pub registered_from: Option<Network>,
    /// Where its latest call from outside a game came from.
    pub plays_from: Option<Network>,
}

impl Networks {
    /// Lists each network once.
    pub fn iter(self) -> impl Iterator<Item = Network> {
        let other = self.plays_from.filter(|&network| Some(network) != self.registered_from);
        self.registered_from.into_iter().chain(other)
    }
}
