//! A whole server: the store, the arena, and the doors and the site on one listening socket.

use crate::arena::{Arena, Settings};
use crate::doors::{self, AdminKey};
use crate::game::Rules;
use crate::site;
use crate::store::Store;
use crate::web::{self, App, Gate, Origin};
use ipnet::IpNet;
use std::net::{IpAddr, SocketAddr};
use std::path::PathBuf;
use std::sync::Arc;
use tokio::net::{TcpListener, TcpSocket};
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;

/// Connections that may wait to be accepted, as when every agent returns after a restart.
const BACKLOG: u32 = 4096;

pub struct Config {
    pub listen: SocketAddr,
    pub db: PathBuf,
    pub arena: Settings,
    /// The rulesets to offer beside the built-in ones.
    pub rulesets: Vec<&'static Rules>,
    /// The base of every printed link. With none, it comes from each request's Host.
    pub public_url: Option<String>,
    pub trusted_proxies: Vec<IpNet>,
    pub admin_key: Option<AdminKey>,
    /// The push door may call addresses that are not public.
    pub allows_private_endpoints: bool,
}

pub struct Server {
    pub app: App,
    gate: Arc<Gate>,
    stop: CancellationToken,
    connections: JoinHandle<()>,
}

impl Server {
    /// Returns once it accepts connections. The error is one line for the operator.
    pub async fn start(config: Config) -> Result<Self, String> {
        let Config { listen: address, db, public_url, trusted_proxies, .. } = config;
        let (listener, local_addr) = listen(address).map_err(|error| {
            format!("cannot listen on {address}: {error}; choose another address with --listen")
        })?;
        let unusable = |error: &dyn std::error::Error| {
            format!("cannot use the database {}: {error}", db.display())
        };
        let store =
            Store::open_offering(&db, &config.rulesets).await.map_err(|error| unusable(&error))?;
        let arena = Arena::open(store, config.arena).await.map_err(|error| unusable(&error))?;
        let app =
            App { arena, origin: Arc::new(Origin { public_url, local_addr, trusted_proxies }) };
        let gate =
            doors::open(&app, site::routes(), config.admin_key, config.allows_private_endpoints);
        let gate = gate.await.map_err(|error| unusable(&error))?;
        app.arena.tables.start_clocks().await;
        let stop = CancellationToken::new();
        let connections = tokio::spawn(web::serve(listener, gate.clone(), None, stop.clone()));
        Ok(Self { app, gate, stop, connections })
    }

    /// Also listens on a free port, where every request counts as coming from `caller`. That tells
    /// programs on this machine apart.
    pub fn open_port_for(&self, caller: IpAddr) -> std::io::Result<SocketAddr> {
        let (listener, address) = listen((self.app.origin.local_addr.ip(), 0).into())?;
        tokio::spawn(web::serve(listener, self.gate.clone(), Some(caller), self.stop.clone()));
        Ok(address)
    }

    /// Answers parked polls, lets open requests finish, and closes the database.
    pub async fn stop(self) {
        self.stop.cancel();
        self.app.arena.tasks.begin_stopping();
        let _ = self.connections.await;
        self.app.arena.close().await;
    }
}

fn listen(address: SocketAddr) -> std::io::Result<(TcpListener, SocketAddr)> {
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    // On Windows this option would let two servers share a port.
    socket.set_reuseaddr(cfg!(unix))?;
    socket.bind(address)?;
    let bound = socket.local_addr()?;
    Ok((socket.listen(BACKLOG)?, bound))
}
