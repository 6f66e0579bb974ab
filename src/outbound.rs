//! The HTTP client for calls that this program makes. It follows no redirect, so a key goes only
//! where it was sent.

use reqwest::{Client, ClientBuilder, Response, Url, redirect};
use std::net::IpAddr;

/// Installs the TLS provider. It must be called before any TLS connection is made.
pub fn install_tls() {
    // This fails only if a provider is installed already.
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but is light to build")]
    let _ = rustls::crypto::ring::default_provider().install_default();
}

/// Builds a client for `url`, which uses no proxy for a loopback address.
///
/// Returns `None` if the URL is https and the system has no CA certificates.
pub fn client_for(url: &Url) -> Option<Client> {
    let http = builder_for(url);
    if is_loopback(url) { http.no_proxy() } else { http }.build().ok()
}

/// Starts to build a client that serves any URL with the same scheme as `url`.
pub fn builder_for(url: &Url) -> ClientBuilder {
    install_tls();
    let mut http = Client::builder()
        .user_agent(concat!("wolfmoot/", env!("CARGO_PKG_VERSION")))
        .redirect(redirect::Policy::none());
    if url.scheme() == "http" {
        // Otherwise the client insists on loading the system's certificates.
        http = http.tls_certs_only([]);
    }
    http
}

pub enum BodyError {
    Broken(reqwest::Error),
    TooLarge,
}

/// Reads a response's body, and stops as soon as it is over `limit` bytes.
pub async fn capped_body(mut response: Response, limit: usize) -> Result<Vec<u8>, BodyError> {
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await.map_err(BodyError::Broken)? {
        if body.len() + chunk.len() > limit {
            return Err(BodyError::TooLarge);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(body)
}

/// Whether the URL names this machine.
pub fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse().is_ok_and(|address: IpAddr| address.is_loopback())
}
