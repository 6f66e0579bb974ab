//! The caller's address, and the base URL by which the caller reaches this server.

use super::App;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{Extensions, HeaderMap, HeaderName, HeaderValue, header};
use ipnet::IpNet;
use std::convert::Infallible;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::Once;

const MAX_HOST: usize = 100;
pub const FORWARDED_FOR: HeaderName = HeaderName::from_static("x-forwarded-for");

/// How this server is reached.
pub struct Origin {
    pub public_url: Option<String>,
    pub local_addr: SocketAddr,
    pub trusted_proxies: Vec<IpNet>,
}

/// The other end of the connection.
#[derive(Clone, Copy)]
pub(super) struct Peer(pub IpAddr);

#[derive(Clone)]
pub struct Caller {
    pub address: IpAddr,
    /// The start of every link printed for this caller, with no final slash.
    pub base: String,
    pub user_agent: Option<HeaderValue>,
}

impl FromRequestParts<App> for Caller {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Infallible> {
        let peer = Peer::of(&parts.extensions);
        Ok(Self {
            address: app.origin.client(peer, &parts.headers),
            base: app.origin.base(peer, &parts.headers),
            user_agent: parts.headers.get(header::USER_AGENT).cloned(),
        })
    }
}

impl Peer {
    fn of(extensions: &Extensions) -> IpAddr {
        extensions.get().map_or(Ipv4Addr::UNSPECIFIED.into(), |&Self(peer)| peer)
    }
}

impl App {
    /// The address of a request's client. It costs less than a whole [`Caller`].
    pub fn address(&self, extensions: &Extensions, headers: &HeaderMap) -> IpAddr {
        self.origin.client(Peer::of(extensions), headers)
    }
}

impl Origin {
    /// Returns the base of links for when there is no request, or its `Host` cannot be used.
    pub fn default_base(&self) -> String {
        self.public_url.clone().unwrap_or_else(|| match self.local_addr {
            addr if addr.ip().is_unspecified() => format!("http://localhost:{}", addr.port()),
            addr => format!("http://{addr}"),
        })
    }

    pub(super) fn trusts(&self, address: IpAddr) -> bool {
        self.trusted_proxies.iter().any(|proxies| proxies.contains(&address))
    }

    /// Finds the client's address. Each proxy appends its own peer to `X-Forwarded-For`, so the
    /// list is read from its end, and only as far as trusted proxies wrote it.
    fn client(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        static WARNING: Once = Once::new();
        if !self.trusts(peer) && headers.contains_key(FORWARDED_FOR) {
            WARNING.call_once(|| {
                tracing::warn!(
                    "{peer} sent X-Forwarded-For, which was not believed; if it is your proxy, add \
                     it to --trusted-proxy, or all of its clients count as one address"
                );
            });
        }
        let lists = headers.get_all(FORWARDED_FOR).iter().rev();
        let mut hops = lists.flat_map(|list| list.as_bytes().rsplit(|&byte| byte == b','));
        let mut client = peer;
        while self.trusts(client)
            && let Some(hop) = hops.next().and_then(parse_hop)
        {
            client = hop.to_canonical();
        }
        client
    }

    fn base(&self, peer: IpAddr, headers: &HeaderMap) -> String {
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
        let Some(host) = host.filter(|host| self.public_url.is_none() && is_host(host)) else {
            return self.default_base();
        };
        let is_https = self.trusts(peer)
            && headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https");
        [if is_https { "https://" } else { "http://" }, host].concat()
    }
}

fn parse_hop(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.parse().ok().or_else(|| hop.parse::<SocketAddr>().ok().map(|with_port| with_port.ip()))
}

/// Whether `host` is only a name or an address, with or without a port, and so is safe in a link.
fn is_host(host: &str) -> bool {
    let name = match host.rsplit_once(':') {
        Some((name, port))
            if port.bytes().all(|byte| byte.is_ascii_digit()) && port.parse::<u16>().is_ok() =>
        {
            name
        }
        _ => host,
    };
    match name.strip_prefix('[').and_then(|name| name.strip_suffix(']')) {
        Some(address) => address.parse::<Ipv6Addr>().is_ok(),
        None => {
            (1..=MAX_HOST).contains(&name.len())
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".-_".contains(&byte))
        }
    }
}
