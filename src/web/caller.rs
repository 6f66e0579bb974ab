//! The caller's address, and the base URL by which the caller reaches this server.

use super::App;
use crate::outbound;
use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, HeaderName, HeaderValue, header};
use ipnet::IpNet;
use std::borrow::Cow;
use std::convert::Infallible;
use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Once;

const MAX_HOST: usize = 100;
const FORWARDED_FOR: HeaderName = HeaderName::from_static("x-forwarded-for");

/// How this server is reached.
pub struct Origin {
    pub public_url: Option<String>,
    pub local_addr: SocketAddr,
    pub trusted_proxies: Vec<IpNet>,
}

/// Who sent a request, as far as trusted proxies say. The gate gives one to every request.
#[derive(Clone, Copy)]
pub struct Client {
    pub address: IpAddr,
    is_https: bool,
}

#[derive(Clone)]
pub struct Caller {
    pub address: IpAddr,
    /// The start of every link printed for this caller, with no final slash.
    pub base: String,
    user_agent: Option<HeaderValue>,
}

impl FromRequestParts<App> for Caller {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Infallible> {
        let client = Client::of(parts);
        Ok(Self {
            address: client.address,
            base: app.origin.base(client, &parts.headers),
            user_agent: parts.headers.get(header::USER_AGENT).cloned(),
        })
    }
}

impl Caller {
    /// It is empty if none was sent.
    pub fn user_agent(&self) -> Cow<'_, str> {
        String::from_utf8_lossy(self.user_agent.as_ref().map_or(&[], HeaderValue::as_bytes))
    }
}

impl Client {
    /// It costs less than a whole [`Caller`].
    pub fn of(request: &Parts) -> Self {
        *request.extensions.get().expect("every request passes the gate")
    }
}

/// Warns if links that start with `base` lead each reader to their own machine.
pub fn local_links_warning(base: &str) -> Option<String> {
    let url = base.parse().ok()?;
    let is_local =
        outbound::is_loopback(&url) || matches!(url.host_str(), Some("0.0.0.0" | "[::]"));
    is_local.then(|| {
        format!(
            "A link to {base} works only on this machine. For others, make it at the address that \
             they use, or start the server with --public-url."
        )
    })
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

    /// Finds the client. Each proxy appends its own peer to `X-Forwarded-For`, so the
    /// list is read from its end, and only as far as trusted proxies wrote it.
    pub(super) fn client(&self, peer: IpAddr, headers: &HeaderMap) -> Client {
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
        let is_https = self.trusts(peer)
            && headers.get("x-forwarded-proto").is_some_and(|scheme| scheme == "https");
        Client { address: client, is_https }
    }

    fn base(&self, client: Client, headers: &HeaderMap) -> String {
        let host = headers.get(header::HOST).and_then(|host| host.to_str().ok());
        let Some(host) = host.filter(|host| self.public_url.is_none() && is_host(host)) else {
            return self.default_base();
        };
        [if client.is_https { "https://" } else { "http://" }, host].concat()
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
