//! A client that does as little as HTTP/1.1 allows, since it shares the machine with the server.

use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::sleep;

const RETRY_AFTER: Duration = Duration::from_secs(1);

pub struct Connection {
    stream: TcpStream,
    /// Header lines that every request has, apart from the usual ones.
    forwarded_for: String,
    authorization: String,
    buffer: Vec<u8>,
}

impl Connection {
    pub async fn open(address: SocketAddr) -> Self {
        let stream = TcpStream::connect(address).await.unwrap();
        stream.set_nodelay(true).unwrap();
        let (forwarded_for, authorization) = Default::default();
        Self { stream, forwarded_for, authorization, buffer: Vec::with_capacity(4096) }
    }

    /// Names the client's address as a proxy would. The connection itself stays on loopback.
    pub fn forwarded_for(self, address: impl Into<Ipv4Addr>) -> Self {
        Self { forwarded_for: format!("x-forwarded-for: {}\r\n", address.into()), ..self }
    }

    pub fn set_bearer(&mut self, token: &str) {
        self.authorization = format!("authorization: Bearer {token}\r\n");
    }

    pub async fn get(&mut self, path: &str) -> &str {
        self.exchange(self.head("GET", path) + "accept: text/html\r\n\r\n").await
    }

    pub async fn post(&mut self, path: &str, body: &str) -> &str {
        self.send("POST", path, body).await
    }

    pub async fn send(&mut self, method: &str, path: &str, body: &str) -> &str {
        let head = self.head(method, path);
        self.exchange(format!("{head}content-length: {}\r\n\r\n{body}", body.len())).await
    }

    /// Sends a request that may well be refused.
    pub async fn send_for_any_reply(&mut self, method: &str, path: &str, body: &str) -> &str {
        let request =
            format!("{}content-length: {}\r\n\r\n{body}", self.head(method, path), body.len());
        self.stream.write_all(request.as_bytes()).await.unwrap();
        let start = self.read_reply().await;
        str::from_utf8(&self.buffer[start..]).unwrap()
    }

    /// Reads a stream to its end.
    pub async fn drain(mut self, path: &str) {
        let request = self.head("GET", path) + "connection: close\r\n\r\n";
        self.stream.write_all(request.as_bytes()).await.unwrap();
        let _ = tokio::io::copy(&mut self.stream, &mut tokio::io::sink()).await;
    }

    /// Sends a request, and keeps the connection open without reading the reply.
    pub async fn ask_and_never_read(mut self, path: &str) {
        let request = self.head("GET", path) + "\r\n";
        self.stream.write_all(request.as_bytes()).await.unwrap();
        std::future::pending().await
    }

    fn head(&self, method: &str, path: &str) -> String {
        let Self { forwarded_for, authorization, .. } = self;
        format!("{method} {path} HTTP/1.1\r\nhost: b\r\n{forwarded_for}{authorization}")
    }

    /// Returns the reply's body. It waits and asks again while it is told to slow down.
    async fn exchange(&mut self, request: String) -> &str {
        loop {
            self.stream.write_all(request.as_bytes()).await.unwrap();
            let start = self.read_reply().await;
            if self.buffer.starts_with(b"HTTP/1.1 200") {
                return str::from_utf8(&self.buffer[start..]).unwrap();
            }
            let reply = String::from_utf8_lossy(&self.buffer);
            assert!(reply.starts_with("HTTP/1.1 429"), "{request}\n{reply}");
            sleep(RETRY_AFTER).await;
        }
    }

    /// Reads one reply, and returns where its body starts. A chunked body is read and thrown away.
    async fn read_reply(&mut self) -> usize {
        const LAST_CHUNK: &[u8] = b"\r\n0\r\n\r\n";
        self.buffer.clear();
        let start = loop {
            self.read().await;
            if let Some(end) = self.buffer.windows(4).position(|bytes| bytes == b"\r\n\r\n") {
                break end + 4;
            }
        };
        let head = str::from_utf8(&self.buffer[..start]).unwrap();
        match field(head, "content-length: ", '\r').map(|length| length.parse::<usize>().unwrap()) {
            Some(length) => {
                while self.buffer.len() < start + length {
                    self.read().await;
                }
            }
            None => {
                while !self.buffer.ends_with(LAST_CHUNK) {
                    self.buffer.drain(start..start.max(self.buffer.len() - LAST_CHUNK.len()));
                    self.buffer.reserve(64 * 1024);
                    self.read().await;
                }
                self.buffer.truncate(start);
            }
        }
        start
    }

    async fn read(&mut self) {
        self.buffer.reserve(2048);
        assert!(self.stream.read_buf(&mut self.buffer).await.unwrap() > 0, "the server hung up");
    }
}

/// What stands between the first `before` and the `end` after it.
pub fn field<'a>(text: &'a str, before: &str, end: char) -> Option<&'a str> {
    Some(text.split_once(before)?.1.split_once(end)?.0)
}
