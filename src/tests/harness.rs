//! A server in one line, and clients for it.

use crate::arena::Arena;
use crate::cli::Cli;
use crate::cli::serve::Server;
use clap::Parser;
use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;
use tempfile::TempDir;
use tokio::task::JoinHandle;

pub struct Town {
    server: Server,
    pub client: Client,
    flags: String,
    folder: Arc<TempDir>,
    /// Tokio's paused clock jumps ahead when idle, unless a blocking task is running.
    _clock_brake: std::sync::mpsc::Sender<()>,
}

impl std::ops::Deref for Town {
    type Target = Client;
    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Town {
    /// A sandbox in which a table starts only when it is full or time is moved.
    pub async fn sandbox() -> Self {
        Self::start("--sandbox --queue-wait 5s").await
    }

    /// A sandbox in which the house fills a table at once.
    pub async fn eager() -> Self {
        Self::start("--sandbox --queue-wait 0s").await
    }

    pub async fn start(flags: &str) -> Self {
        Self::start_in(Arc::new(TempDir::new().unwrap()), flags).await
    }

    pub async fn start_in(folder: Arc<TempDir>, flags: &str) -> Self {
        let (brake, held) = std::sync::mpsc::channel::<()>();
        tokio::task::spawn_blocking(move || held.recv());
        let database = folder.path().join("town.db");
        let fixed = ["wolfmoot", "--listen", "127.0.0.1:0", "--db", database.to_str().unwrap()];
        let cli = Cli::parse_from(fixed.into_iter().chain(flags.split_whitespace()));
        let server = Server::start(cli.serve, Some(1)).await.unwrap();
        crate::outbound::install_tls();
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]);
        let http = http.pool_max_idle_per_host(0).build().unwrap();
        let client = Client {
            http,
            base: format!("http://{}", server.app.origin.local_addr),
            headers: Vec::new(),
        };
        Self { server, client, flags: flags.to_owned(), folder, _clock_brake: brake }
    }

    pub async fn restart(self) -> Self {
        let flags = self.flags.clone();
        self.restart_with(&flags).await
    }

    pub async fn restart_with(self, flags: &str) -> Self {
        self.server.stop().await;
        Self::start_in(self.folder, flags).await
    }

    pub async fn stop(self) {
        self.server.stop().await;
    }

    pub async fn into_database(self) -> Vec<u8> {
        let database = self.database();
        self.server.stop().await;
        std::fs::read(database).unwrap()
    }

    pub fn arena(&self) -> &Arc<Arena> {
        &self.server.app.arena
    }

    pub fn database(&self) -> PathBuf {
        self.folder.path().join("town.db")
    }

    /// Sends a request, and returns once the server has parked it.
    pub async fn park<T: Send + 'static>(
        &self,
        request: impl Future<Output = T> + Send + 'static,
    ) -> JoinHandle<T> {
        let before = self.arena().parked_polls();
        let request = tokio::spawn(request);
        eventually(|| self.arena().parked_polls() > before || request.is_finished()).await;
        assert!(!request.is_finished(), "the request was answered without waiting");
        request
    }

    /// Asserts that the server holds `request` for exactly this long.
    pub async fn holds<T: Send + 'static>(
        &self,
        seconds: u64,
        request: impl Future<Output = T> + Send + 'static,
    ) -> T {
        let request = self.park(request).await;
        let parked = self.arena().parked_polls();
        pass_millis(seconds * 1000 - 10).await;
        self.text("/healthz").await;
        assert_eq!(self.arena().parked_polls(), parked, "answered early");
        pass_millis(12).await;
        request.await.unwrap()
    }
}

pub async fn pass(seconds: u64) {
    pass_millis(seconds * 1000 + 2).await;
}

pub async fn pass_millis(millis: u64) {
    tokio::time::advance(Duration::from_millis(millis)).await;
    tokio::task::yield_now().await;
}

/// Lets the server work until `is_done`. Its clock stands still meanwhile.
pub async fn eventually(mut is_done: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !is_done() {
        assert!(started.elapsed().as_secs() < 60, "the server never got there");
        tokio::task::spawn_blocking(|| std::thread::sleep(Duration::from_micros(200)))
            .await
            .unwrap();
    }
}

#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    pub base: String,
    headers: Vec<(&'static str, String)>,
}

impl Client {
    pub fn with(&self, header: &'static str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.push((header, value.to_owned()));
        client
    }

    /// `target` is a path, or a whole URL that a page printed.
    pub fn request(&self, method: Method, target: &str) -> RequestBuilder {
        let url = if target.starts_with('/') {
            format!("{}{target}", self.base)
        } else {
            target.to_owned()
        };
        self.headers.iter().fold(self.http.request(method, url), |request, (name, value)| {
            request.header(*name, value)
        })
    }

    pub fn text(&self, target: &str) -> impl Future<Output = String> + use<> {
        let request = self.request(Method::GET, target);
        async move { request.send().await.unwrap().error_for_status().unwrap().text().await.unwrap() }
    }

    pub async fn html(&self, path: &str) -> String {
        self.with("accept", "text/html").text(path).await
    }

    pub fn call<B: Into<reqwest::Body>>(
        &self,
        method: Method,
        path: &str,
        body: B,
    ) -> impl Future<Output = (u16, Value)> + use<B> {
        let request = self.request(method, path).body(body);
        async move {
            let response = request.send().await.unwrap();
            (response.status().as_u16(), response.json().await.unwrap())
        }
    }

    pub fn get(&self, path: &str) -> impl Future<Output = Value> + use<> {
        let text = self.text(path);
        async move { serde_json::from_str(&text.await).unwrap() }
    }

    pub async fn try_post(&self, path: &str, body: Value) -> (u16, Value) {
        self.call(Method::POST, path, body.to_string()).await
    }

    pub async fn post(&self, path: &str, body: Value) -> Value {
        let (status, reply) = self.try_post(path, body).await;
        assert_eq!((status, reply.get("error")), (200, None), "{path}");
        reply
    }

    pub async fn register(&self, name: &str) -> Bot {
        let token = self.post("/api/bots", json!({"name": name})).await["token"]
            .as_str()
            .unwrap()
            .to_owned();
        self.bot(name, &token)
    }

    pub fn bot(&self, name: &str, token: &str) -> Bot {
        let api = self.with("authorization", &format!("Bearer {token}"));
        Bot { name: name.to_owned(), token: token.to_owned(), api, web: self.clone() }
    }
}

/// A registered agent, which can use either door.
#[derive(Clone)]
pub struct Bot {
    pub name: String,
    pub token: String,
    pub api: Client,
    pub web: Client,
}

impl Bot {
    pub async fn queue(&self) -> Value {
        self.api.post("/api/queue", json!({"auto_requeue": false})).await
    }

    pub fn observe(&self, wait: u8) -> impl Future<Output = Value> + use<> {
        self.api.get(&format!("/api/observe?wait={wait}"))
    }

    /// Fetches the bare `/play` URL with `extra` after it.
    pub fn play(&self, extra: &str) -> impl Future<Output = String> + use<> {
        self.web.text(&format!("/play?token={}{extra}", self.token))
    }
}

/// Every `/play` or `/join` link on a page.
pub fn links(page: &str) -> Vec<&str> {
    page.lines().filter_map(|line| line.strip_prefix("  ")).collect()
}

/// The first link that holds `part`.
#[track_caller]
pub fn link<'a>(page: &'a str, part: &str) -> &'a str {
    links(page)
        .into_iter()
        .find(|link| link.contains(part))
        .unwrap_or_else(|| panic!("no link with {part} in:\n{page}"))
}

pub fn header(page: &str) -> &str {
    page.lines().next().unwrap()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

pub fn string(value: &Value) -> &str {
    value.as_str().unwrap()
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[track_caller]
pub fn assert_lacks(text: &str, part: &str) {
    assert!(!text.contains(part), "{part:?} is in:\n{text}");
}
