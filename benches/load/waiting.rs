//! What an agent costs while it only waits: memory for a parked call, and CPU for a poll of the queue.

use crate::agents::register;
use crate::http::Connection;
use crate::other_doors::{grants, message, sign_in, tool};
use crate::process::Process;
use crate::scaled;
use serde_json::json;
use std::time::Duration;
use tokio::task::JoinSet;
use tokio::time::sleep;

/// Agents of one address never share a table, so these wait for as long as they are measured.
const FLAGS: &str = "--trusted-proxy 127.0.0.1 --joins-per-day 1000000 --queue-wait 1h";
const ADDRESS: [u8; 4] = [203, 0, 113, 1];
const PARKED_CALLS: usize = 2100;
/// The most KiB that a parked call should take.
const PARKED_TARGET: f64 = 40.0;
const QUEUE_LENGTHS: [usize; 3] = [200, 2000, 20_000];
const POLLS: usize = 10_000;
/// A call keeps a queued agent present for ten seconds, so all must be polled within that.
const POLLERS: usize = 50;

async fn connect(server: &Process) -> Connection {
    Connection::open(server.address).await.forwarded_for(ADDRESS)
}

/// Registers and queues so many agents, and returns their tokens.
async fn queue_agents(server: &Process, count: usize) -> Vec<String> {
    let mut queuers = JoinSet::new();
    for share in 0..POLLERS {
        let mut connection = connect(server).await;
        queuers.spawn(async move {
            let mut tokens = Vec::new();
            for _ in (share..count).step_by(POLLERS) {
                let token = register(&mut connection).await;
                connection.post(&format!("/api/queue?token={token}"), "").await;
                tokens.push(token);
            }
            tokens
        });
    }
    queuers.join_all().await.concat()
}

pub async fn measure_parked_calls() {
    for door in ["JSON", "text", "MCP", "A2A"] {
        let server = Process::wolfmoot_with(FLAGS);
        let tokens = queue_agents(&server, scaled(PARKED_CALLS)).await;
        let (mut calls, before) = (JoinSet::new(), server.memory());
        for token in tokens {
            calls.spawn(wait_in_queue(connect(&server).await, door, token));
            // One at a time, so that what a call needs only briefly is used again by the next.
            sleep(Duration::from_millis(1)).await;
        }
        report(door, &server, before, calls.len()).await;
    }

    let server = Process::wolfmoot();
    let mut seats = Vec::new();
    for _ in 0..scaled(PARKED_CALLS) / 7 {
        let mut connection = Connection::open(server.address).await;
        let token = register(&mut connection).await;
        let terms = r#"{"rules":"seven","own_seats":7}"#;
        connection.post(&format!("/api/tables?token={token}"), terms).await;
        let agent_token = sign_in(&mut connection, &token).await;
        seats.extend(grants(&mut connection, &agent_token).await);
    }
    let (mut calls, before) = (JoinSet::new(), server.memory());
    for grant in seats {
        let mut connection = Connection::open(server.address).await;
        connection.set_bearer(grant["access_token"].as_str().unwrap());
        let wait = json!({"session_id": grant["game_session_id"]});
        calls.spawn(async move {
            loop {
                tool(&mut connection, "wait_for_update", wait.clone()).await;
            }
        });
        sleep(Duration::from_millis(1)).await;
    }
    report("seat protocol", &server, before, calls.len()).await;
}

async fn wait_in_queue(mut connection: Connection, door: &str, token: String) {
    loop {
        match door {
            "JSON" => _ = connection.get(&format!("/api/observe?wait=25&token={token}")).await,
            "text" => _ = connection.get(&format!("/play?token={token}")).await,
            "MCP" => _ = tool(&mut connection, "observe", json!({"token": token})).await,
            _ => _ = message(&mut connection, &token, "wait").await,
        }
    }
}

async fn report(door: &str, server: &Process, memory_before: f64, calls: usize) {
    sleep(Duration::from_secs(2)).await;
    let each = (server.memory() - memory_before) / calls as f64;
    println!("A parked {door} call: {each:.1} KiB (target {PARKED_TARGET})");
}

pub async fn measure_queue() {
    let mut shortest = None;
    for length in QUEUE_LENGTHS.map(scaled) {
        let server = Process::wolfmoot_with(FLAGS);
        let tokens = queue_agents(&server, length).await;
        poll_in_turn(&server, &tokens, length).await;
        let (polls, before) = (scaled(POLLS).max(length), server.cpu());
        poll_in_turn(&server, &tokens, polls).await;
        let each = (server.cpu() - before) / polls as u32;
        let ratio = each.div_duration_f64(*shortest.get_or_insert(each));
        println!("A poll with {length} queued: {each:.1?} of CPU, {ratio:.2} x");
    }
}

/// Makes so many polls that do not wait, by each agent in turn.
async fn poll_in_turn(server: &Process, tokens: &[String], polls: usize) {
    let mut pollers = JoinSet::new();
    for share in 0..POLLERS {
        let mut connection = connect(server).await;
        let own = tokens.iter().cycle().take(polls).skip(share).step_by(POLLERS);
        let paths = Vec::from_iter(own.map(|token| format!("/api/observe?wait=0&token={token}")));
        pollers.spawn(async move {
            for path in paths {
                assert!(connection.get(&path).await.contains("queued"));
            }
        });
    }
    pollers.join_all().await;
}
