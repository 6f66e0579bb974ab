//! The operator's side of a server.

use super::*;

pub const ADMIN_KEY: &str = "a-key-for-tests";

/// Starts a sandbox that has an admin key, and returns it with a client that sends the key.
pub async fn server_with_admin() -> (TestServer, Client) {
    let server =
        TestServer::start(&format!("--sandbox --queue-wait 5s --admin-key {ADMIN_KEY}")).await;
    let admin = server.with("x-admin-key", ADMIN_KEY);
    (server, admin)
}

/// Reads one figure from `/metrics`.
pub async fn metric(admin: &Client, name: &str) -> u64 {
    let (page, start) = (admin.text("/metrics").await, format!("wolfmoot_{name} "));
    page.lines().find_map(|line| line.strip_prefix(&start)).unwrap().parse().unwrap()
}
