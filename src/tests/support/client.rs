//! HTTP clients for a test server: an anonymous one, and one for a registered agent.

use reqwest::{Method, RequestBuilder};
use serde_json::{Value, json};

#[derive(Clone)]
pub struct Client {
    http: reqwest::Client,
    pub base: String,
    headers: Vec<(&'static str, String)>,
}

impl Client {
    /// Makes a client that opens a new connection for each request.
    pub fn new(base: String) -> Self {
        crate::outbound::install_tls();
        let http = reqwest::Client::builder().no_proxy().tls_certs_only([]);
        Self { http: http.pool_max_idle_per_host(0).build().unwrap(), base, headers: Vec::new() }
    }

    /// Returns a copy that also sends this header.
    pub fn with(&self, header: &'static str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.push((header, value.to_owned()));
        client
    }

    /// Starts a request for `target`, which is a path or a whole URL that a page printed.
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

/// A registered agent, which can use the JSON API and the text door.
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
