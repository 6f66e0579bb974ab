//! Keeps calls to the public internet, so that nobody can aim the server at its own network.
//!
//! A name is judged by the very addresses that the connection then uses, so it cannot pass as one
//! address and be reached as another. A literal address is never resolved, and is judged as it is.

use ipnet::{Ipv4Net, Ipv6Net};
use reqwest::Url;
use reqwest::dns::{Addrs, Name, Resolve, Resolving};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

const NOT_PUBLIC_V4: [Ipv4Net; 14] = [
    v4([0, 0, 0, 0], 8),       // this network
    v4([10, 0, 0, 0], 8),      // private
    v4([100, 64, 0, 0], 10),   // a carrier's NAT
    v4([127, 0, 0, 0], 8),     // loopback
    v4([169, 254, 0, 0], 16),  // link-local
    v4([172, 16, 0, 0], 12),   // private
    v4([192, 0, 0, 0], 24),    // protocol assignments
    v4([192, 0, 2, 0], 24),    // documentation
    v4([192, 88, 99, 0], 24),  // 6to4 relays
    v4([192, 168, 0, 0], 16),  // private
    v4([198, 18, 0, 0], 15),   // benchmarking
    v4([198, 51, 100, 0], 24), // documentation
    v4([203, 0, 113, 0], 24),  // documentation
    v4([224, 0, 0, 0], 3),     // multicast, reserved and broadcast
];
const GLOBAL_UNICAST: Ipv6Net = v6(0x2000, 0, 3);
const NOT_PUBLIC_V6: [Ipv6Net; 4] = [
    v6(0x2001, 0, 23),     // protocol assignments, Teredo among them
    v6(0x2001, 0xdb8, 32), // documentation
    v6(0x2002, 0, 16),     // 6to4, which can wrap any IPv4 address
    v6(0x3fff, 0, 20),     // documentation
];
/// How a host with only IPv6 reaches the IPv4 address in the last 32 bits.
const NAT64: Ipv6Net = v6(0x64, 0xff9b, 96);

const fn v4([a, b, c, d]: [u8; 4], prefix: u8) -> Ipv4Net {
    Ipv4Net::new_assert(Ipv4Addr::new(a, b, c, d), prefix)
}

const fn v6(first: u16, second: u16, prefix: u8) -> Ipv6Net {
    Ipv6Net::new_assert(Ipv6Addr::new(first, second, 0, 0, 0, 0, 0, 0), prefix)
}

fn is_public(address: IpAddr) -> bool {
    match address.to_canonical() {
        IpAddr::V4(v4) => !NOT_PUBLIC_V4.iter().any(|net| net.contains(&v4)),
        IpAddr::V6(v6) if NAT64.contains(&v6) => {
            is_public(Ipv4Addr::from_bits(v6.to_bits() as u32).into())
        }
        IpAddr::V6(v6) => {
            GLOBAL_UNICAST.contains(&v6) && !NOT_PUBLIC_V6.iter().any(|net| net.contains(&v6))
        }
    }
}

/// `Url` has already turned forms such as `0x7f.1` into the usual one.
pub fn has_private_literal(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host.parse().is_ok_and(|address| !is_public(address))
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error("the name has no public address")]
pub struct NotPublic;

/// Resolves a name to its public addresses alone.
pub struct PublicResolver;

impl Resolve for PublicResolver {
    fn resolve(&self, name: Name) -> Resolving {
        Box::pin(async move {
            let public = public_among(tokio::net::lookup_host((name.as_str(), 0)).await?)?;
            Ok(Box::new(public.into_iter()) as Addrs)
        })
    }
}

fn public_among(found: impl Iterator<Item = SocketAddr>) -> Result<Vec<SocketAddr>, NotPublic> {
    let public = Vec::from_iter(found.filter(|address| is_public(address.ip())));
    if public.is_empty() { Err(NotPublic) } else { Ok(public) }
}

// These only parse and compare. Nothing is resolved or connected to.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_public_addresses_pass() {
        let refused = "0.0.0.0 0.1.2.3 10.255.255.255 100.64.0.0 100.127.255.255 127.0.0.1 \
            127.9.9.9 169.254.0.1 172.16.0.0 172.31.255.255 192.0.0.8 192.0.2.1 192.88.99.1 \
            192.168.1.1 198.19.0.1 198.51.100.1 203.0.113.1 224.0.0.1 240.0.0.1 255.255.255.255 \
            :: ::1 ::127.0.0.1 ::ffff:127.0.0.1 ::ffff:10.0.0.1 ::ffff:169.254.0.1 \
            ::ffff:0:10.0.0.1 64:ff9b::10.0.0.1 64:ff9b:1::1 100::1 2001::1 2001:db8::1 \
            2002:7f00:1::1 3fff::1 fc00::1 fd12::1 fe80::1 fec0::1 ff02::1";
        let allowed = "9.255.255.255 11.0.0.0 100.63.255.255 100.128.0.0 169.255.0.0 \
            172.15.255.255 172.32.0.0 198.20.0.0 223.255.255.255 ::ffff:11.0.0.1 \
            64:ff9b::11.0.0.1 2001:200::1 2600::1";
        for (addresses, passes) in [(refused, false), (allowed, true)] {
            for address in addresses.split_whitespace() {
                assert_eq!(is_public(address.parse().unwrap()), passes, "{address}");
            }
        }
    }

    #[test]
    fn a_literal_is_judged_however_it_is_spelt() {
        let is_refused = |host| has_private_literal(&format!("http://{host}:1/").parse().unwrap());
        for host in
            ["127.1", "2130706433", "0x7f.1", "0177.0.0.1", "10.0.0.1.", "0", "[::ffff:a00:1]"]
        {
            assert!(is_refused(host), "{host}");
        }
        assert_eq!(["11.0.0.1", "[2600::1]", "agent.example"].map(is_refused), [false; 3]);
    }

    #[test]
    fn a_name_keeps_only_its_public_addresses() {
        let [private, public]: [SocketAddr; 2] =
            ["10.0.0.1:0", "11.0.0.1:0"].map(|address| address.parse().unwrap());
        assert_eq!(public_among([private, public].into_iter()), Ok(vec![public]));
        assert_eq!(public_among([private].into_iter()), Err(NotPublic));
    }
}
