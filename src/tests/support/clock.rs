//! Moving the paused clock, and waiting for the server while it stands still.

use std::time::Duration;

/// Moves the clock just beyond `seconds` from now, so that a timer set for then fires.
pub async fn advance_secs(seconds: u64) {
    advance_millis(seconds * 1000 + 2).await;
}

/// Moves the clock by exactly this much.
pub async fn advance_millis(millis: u64) {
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

/// Like [`eventually`], for a condition that takes a request to check.
pub async fn eventually_async(is_done: impl AsyncFn() -> bool) {
    let started = std::time::Instant::now();
    while !is_done().await {
        assert!(started.elapsed().as_secs() < 30, "the server never got there");
    }
}
