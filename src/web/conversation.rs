//! HTTP/1.1 on one connection.
//!
//! hyper keeps 16 KiB of buffers for a connection, which is more than all else that a waiting
//! agent costs. So a GET that has waited a while dozes: hyper is dropped, the handler goes on,
//! and its reply leaves through a new hyper that is fed a stand-in for the request.

use super::caller::Peer;
use axum::body::{Body, Bytes, HttpBody};
use axum::extract::Request;
use axum::http::{Method, Version, header};
use axum::response::Response;
use futures_util::future::BoxFuture;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use parking_lot::Mutex;
use std::convert::Infallible;
use std::future::{pending, ready};
use std::sync::Arc;
use std::time::Duration;
use tokio::io::AsyncReadExt;
use tokio::net::TcpStream;
use tokio::sync::oneshot;
use tokio::time::timeout;
use tokio_util::sync::CancellationToken;

/// The time to send a request's head. It also closes a connection that is idle for this long.
const HEAD_TIME: Duration = Duration::from_secs(75);
/// Room for the longest URL and ordinary headers.
const MAX_HEAD: usize = 96 * 1024;
const DOZE_AFTER: Duration = Duration::from_millis(100);

pub type Reply = BoxFuture<'static, Response>;
pub type Handler = Arc<dyn Fn(Request) -> Reply + Send + Sync>;

pub struct Conversation {
    pub stream: TcpStream,
    pub peer: Peer,
    pub handler: Handler,
    pub stop: CancellationToken,
}

/// A request whose reply is still to come.
struct Dozing {
    reply: Reply,
    /// The stand-in, and whatever the client has sent after the real request.
    unread: Bytes,
}

impl Conversation {
    pub async fn run(mut self) {
        let _ = self.stream.set_nodelay(true);
        let (mut unread, mut owed) = (Bytes::new(), None);
        while let Some(dozing) = Box::pin(self.serve(unread, owed)).await {
            let response = tokio::select! {
                biased;
                response = dozing.reply => response,
                () = hung_up(&self.stream) => return,
            };
            (unread, owed) = (dozing.unread, Some(Box::pin(ready(response)) as Reply));
        }
    }

    /// Serves requests until the connection ends or one dozes. `owed` answers the first.
    async fn serve(&mut self, unread: Bytes, owed: Option<Reply>) -> Option<Dozing> {
        let (doze, dozed) = oneshot::channel();
        let (owed, doze) = (Mutex::new(owed), Mutex::new(Some(doze)));
        let service = service_fn(|mut request: Request<Incoming>| {
            let (stand_in, doze) = (stand_in(&request), &doze);
            request.extensions_mut().insert(self.peer);
            let mut reply =
                owed.lock().take().unwrap_or_else(|| (self.handler)(request.map(Body::new)));
            async move {
                let Some(stand_in) = stand_in else { return Ok::<_, Infallible>(reply.await) };
                if let Ok(response) = timeout(DOZE_AFTER, &mut reply).await {
                    return Ok(response);
                }
                let _ = doze.lock().take().map(|doze| doze.send((reply, stand_in)));
                pending().await
            }
        });
        let (reader, writer) = self.stream.split();
        let wire = tokio::io::join(AsyncReadExt::chain(&unread[..], reader), writer);
        let mut connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(HEAD_TIME)
            .max_buf_size(MAX_HEAD)
            .serve_connection(TokioIo::new(wire), service);
        tokio::select! {
            biased;
            _ = &mut connection => None,
            Ok((reply, stand_in)) = dozed => {
                let parts = connection.into_parts();
                let not_reached = parts.io.into_inner().into_inner().0.into_inner().0;
                Some(Dozing { reply, unread: [stand_in, &parts.read_buf, not_reached].concat().into() })
            }
            () = self.stop.cancelled() => {
                std::pin::Pin::new(&mut connection).graceful_shutdown();
                let _ = connection.await;
                None
            }
        }
    }
}

/// A request that hyper would answer in the same way. `None` for one that must not doze.
fn stand_in(request: &Request<Incoming>) -> Option<&'static [u8]> {
    let connection = request.headers().get(header::CONNECTION);
    let stays_open =
        connection.is_none_or(|wish| wish.as_bytes().eq_ignore_ascii_case(b"keep-alive"));
    (request.method() == Method::GET && request.body().is_end_stream()).then_some(
        match request.version() {
            Version::HTTP_10 => b"GET / HTTP/1.0\r\n\r\n",
            _ if stays_open => b"GET / HTTP/1.1\r\n\r\n",
            _ => b"GET / HTTP/1.1\r\nconnection: close\r\n\r\n",
        },
    )
}

/// Never returns if the client sends more first.
async fn hung_up(stream: &TcpStream) {
    if stream.peek(&mut [0]).await.is_ok_and(|waiting| waiting > 0) {
        pending::<()>().await;
    }
}
