//! A client that does as little as HTTP/1.1 allows, since it shares the machine with the server.

use std::net::SocketAddr;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;

pub struct Connection {
    stream: TcpStream,
    buffer: Vec<u8>,
}

impl Connection {
    pub async fn open(address: SocketAddr) -> Self {
        let stream = TcpStream::connect(address).await.unwrap();
        stream.set_nodelay(true).unwrap();
        Self { stream, buffer: Vec::with_capacity(4096) }
    }

    pub async fn get(&mut self, path: &str) -> &str {
        self.exchange(format!("GET {path} HTTP/1.1\r\nhost: b\r\naccept: text/html\r\n\r\n")).await
    }

    pub async fn post(&mut self, path: &str, body: &str) -> &str {
        self.exchange(format!(
            "POST {path} HTTP/1.1\r\nhost: b\r\ncontent-length: {}\r\n\r\n{body}",
            body.len()
        ))
        .await
    }

    /// Reads a stream to its end.
    pub async fn drain(mut self, path: &str) {
        let request = format!("GET {path} HTTP/1.1\r\nhost: b\r\nconnection: close\r\n\r\n");
        self.stream.write_all(request.as_bytes()).await.unwrap();
        let _ = tokio::io::copy(&mut self.stream, &mut tokio::io::sink()).await;
    }

    async fn exchange(&mut self, request: String) -> &str {
        self.stream.write_all(request.as_bytes()).await.unwrap();
        self.buffer.clear();
        let start = loop {
            self.read().await;
            if let Some(end) = self.buffer.windows(4).position(|bytes| bytes == b"\r\n\r\n") {
                break end + 4;
            }
        };
        let head = str::from_utf8(&self.buffer[..start]).unwrap();
        assert!(
            head.starts_with("HTTP/1.1 200"),
            "{request}\n{}",
            String::from_utf8_lossy(&self.buffer)
        );
        let length: usize = field(head, "content-length: ", '\r').unwrap().parse().unwrap();
        while self.buffer.len() < start + length {
            self.read().await;
        }
        str::from_utf8(&self.buffer[start..]).unwrap()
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
