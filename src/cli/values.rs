//! Parsers for flags' values. Each error shows a value that would do.

use super::config::rules_named_or_in;
use crate::game::Rules;
use axum::http::Uri;
use ipnet::IpNet;
use std::net::{IpAddr, SocketAddr, ToSocketAddrs};
use std::path::Path;
use std::time::Duration;

const MAX_DURATION: Duration = Duration::from_secs(24 * 60 * 60);
/// Some fetch tools refuse a URL over 250 characters, and links add up to 130 to the base.
const MAX_PUBLIC_URL: usize = 120;

pub fn duration(value: &str) -> Result<Duration, &'static str> {
    match humantime::parse_duration(value) {
        Ok(duration) if duration <= MAX_DURATION => Ok(duration),
        Ok(_) => Err("the longest duration is 24h"),
        Err(_) => Err("write a duration with its unit, such as 250ms, 45s or 2m"),
    }
}

pub fn deadline(value: &str) -> Result<Duration, &'static str> {
    Some(duration(value)?).filter(|time| !time.is_zero()).ok_or("a deadline must be longer than 0s")
}

pub fn listen_address(value: &str) -> Result<SocketAddr, &'static str> {
    let first = value.to_socket_addrs().ok().and_then(|addresses| addresses.min());
    first.ok_or("write an address and a port, such as 127.0.0.1:8080 or 0.0.0.0:8080")
}

pub fn network(value: &str) -> Result<IpNet, &'static str> {
    let value = value.trim();
    let network = value.parse().or_else(|_| value.parse::<IpAddr>().map(IpNet::from));
    network.map_err(|_| "write an address or a CIDR block, such as 127.0.0.1 or 10.0.0.0/8")
}

pub fn public_url(value: &str) -> Result<String, &'static str> {
    let url = value.trim().trim_end_matches('/');
    let is_plain =
        url.bytes().all(|byte| byte.is_ascii_alphanumeric() || b":/.-_[]".contains(&byte));
    let is_origin = url
        .parse::<Uri>()
        .is_ok_and(|uri| matches!(uri.scheme_str(), Some("http" | "https")) && uri.path() == "/");
    let is_usable = is_plain && is_origin && url.len() <= MAX_PUBLIC_URL;
    is_usable
        .then(|| url.to_owned())
        .ok_or("write a scheme and a host with no path, such as https://arena.example")
}

/// An empty key is no key. Clap does not call this, as its errors repeat the value.
pub fn admin_key(value: Option<&str>) -> Result<Option<&str>, &'static str> {
    match value.map(str::trim).filter(|key| !key.is_empty()) {
        Some(key) if !key.bytes().all(|byte| byte.is_ascii_graphic()) => {
            Err("the admin key must be ASCII with no spaces; `openssl rand -hex 32` makes one")
        }
        key => Ok(key),
    }
}

pub fn rules(value: &str) -> Result<&'static Rules, String> {
    rules_named_or_in(value, Path::new(""))
}
