//! The HTTP client for calls that this program makes. It follows no redirect, so a key goes only
//! where it was sent.

use reqwest::{Client, Url, redirect};
use std::net::IpAddr;

/// Must come before any TLS connection.
pub fn install_tls() {
    // This fails only if a provider is installed already.
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but is light to build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// `None` if the URL is https and the system has no CA certificates.
pub fn client_for(url: &Url) -> Option<Client> {
    install_tls();
    let mut http = Client::builder()
        .user_agent(concat!("wolfmoot/", env!("CARGO_PKG_VERSION")))
        .redirect(redirect::Policy::none());
    if url.scheme() == "http" {
        // Otherwise the client insists on loading the system's certificates.
        http = http.tls_certs_only([]);
    }
    if is_loopback(url) {
        http = http.no_proxy();
    }
    http.build().ok()
}

fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}
