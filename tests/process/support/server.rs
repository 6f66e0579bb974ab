//! The binary as a running server, and a client for it.

use super::wolfmoot;
use serde_json::{Value, json};
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::{Child, Command};

pub struct Server {
    child: Child,
    pub client: Client,
}

impl Server {
    pub async fn start(folder: &Path, flags: &str) -> Self {
        Self::spawn(wolfmoot(folder, &format!("serve --listen 127.0.0.1:0 {flags}"))).await
    }

    pub async fn spawn(command: Command) -> Self {
        Self::spawn_logging(command, Stdio::null()).await
    }

    pub async fn spawn_logging(mut command: Command, log: Stdio) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap())
            .lines()
            .next_line()
            .await
            .unwrap()
            .unwrap();
        let base = line.strip_prefix("listening on ").unwrap().to_owned();
        #[allow(
            deprecated,
            reason = "ring has no post-quantum key exchange, but is light to build"
        )]
        let _ = rustls::crypto::ring::default_provider().install_default();
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().unwrap();
        Self { child, client: Client { base, http } }
    }

    pub fn id(&self) -> u32 {
        self.child.id().unwrap()
    }

    /// Ends the process with SIGKILL.
    pub async fn kill(mut self) {
        self.child.kill().await.unwrap();
    }

    pub async fn signal(mut self, name: &str) -> ExitStatus {
        let kill = format!("kill -{name} {}", self.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().await.unwrap().success());
        self.child.wait().await.unwrap()
    }
}

#[derive(Clone)]
pub struct Client {
    pub base: String,
    pub http: reqwest::Client,
}

impl Client {
    pub async fn get(&self, path: &str) -> reqwest::Result<Value> {
        self.http.get(format!("{}{path}", self.base)).send().await?.json().await
    }

    pub async fn post(&self, path: &str, body: Value) -> reqwest::Result<Value> {
        self.http.post(format!("{}{path}", self.base)).json(&body).send().await?.json().await
    }

    pub async fn register(&self, name: &str) -> String {
        self.post("/api/bots", json!({"name": name})).await.unwrap()["token"]
            .as_str()
            .unwrap()
            .to_owned()
    }
}
