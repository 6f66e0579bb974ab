//! Two arenas that differ only in what a viewer may not know answer it with the same bytes.

use crate::game::tests::{rng, twins::twins};
use crate::game::{Game, Rules, Seat, Seats};
use crate::store::{Entry, NewGame};
use crate::tests::support::*;
use rand::seq::SliceRandom;

const GAME: &str = "twingame";

/// Resumes `game` in a copy of `registered`, with the viewer in its seat and the others anywhere.
async fn server_with_game(game: &Game, registered: &[u8], viewer: usize, seed: u64) -> TestServer {
    let folder = std::sync::Arc::new(tempfile::TempDir::new().unwrap());
    std::fs::write(folder.path().join("arena.db"), registered).unwrap();
    let server = TestServer::start_in(folder, "--sandbox --public-url http://host").await;
    let store = &server.arena().store;
    let mut agents = Vec::new();
    for number in 0..game.rules().usual_seats {
        agents.push(
            store
                .profile(&format!("agent-{number}"), Some(game.rules()))
                .await
                .unwrap()
                .unwrap()
                .identity
                .id,
        );
    }
    agents[1..].shuffle(&mut rng(seed));
    agents.swap(0, viewer);
    store
        .start_game(NewGame {
            id: GAME.to_owned(),
            rules: game.rules(),
            agents,
            has_guests: true,
            tempo: crate::store::Tempo::USUAL,
            unrated: None,
            autopilots: Vec::new(),
            opening: Entry { at: 1, events: game.log().to_vec() },
        })
        .await
        .unwrap();
    server.restart().await
}

async fn commit(server: &TestServer) -> String {
    server
        .arena()
        .tables
        .find(GAME)
        .await
        .unwrap()
        .look(|table_view| table_view.summary().commit.clone())
}

/// Timing is exempt, and so is the random nonce that ends a mark.
fn without_timing(reply: &str) -> String {
    let mut pieces = reply.split("&at=");
    let start = pieces.next().unwrap().to_owned();
    let reply = pieces.fold(start, |reply, piece| reply + &piece[..10] + &piece[14..]);
    let mut pieces = reply.split("deadline\":");
    let start = pieces.next().unwrap().to_owned();
    pieces
        .fold(start, |reply, piece| reply + piece.trim_start_matches(|c: char| c.is_ascii_digit()))
}

#[tokio::test(start_paused = true)]
async fn twin_games_give_a_seat_and_the_public_the_same_bytes() {
    let server = TestServer::sandbox().await;
    let token = server.register("agent-0").await.token;
    for number in 1..9 {
        server.register(&format!("agent-{number}")).await;
    }
    let registered = server.into_database().await;

    let public = [
        "/api/games/twingame",
        "/api/games/live",
        "/api/games/recent",
        "/api/stats",
        "/api/leaderboard",
        "/",
        "/games",
        "/g/twingame",
        "/leaderboard",
    ];
    let profiles = (0..9)
        .flat_map(|number| [format!("/api/bots/agent-{number}"), format!("/b/agent-{number}")]);
    let public: Vec<String> = public.map(String::from).into_iter().chain(profiles).collect();
    let own = [
        "/play?wait=0",
        "/play?wait=0&at=new",
        "/play?lines=1",
        "/play?pick=Nobodyson",
        "/api/observe?wait=0",
        "/api/me?",
    ];
    let own = own.map(|path| format!("{path}&token={token}"));

    for (seed, rules) in (0..72).zip(Rules::built_in().into_iter().cycle()) {
        let seat =
            Seats::first(rules.usual_seats).iter().nth(seed as usize / 8 % (rules.usual_seats + 1));
        let (game, twin) = twins(rules, seed, seat);
        let viewer = seat.map_or(0, Seat::index);
        let servers = [
            server_with_game(&game, &registered, viewer, seed).await,
            server_with_game(&twin, &registered, viewer, !seed).await,
        ];
        // Each arena's own commit is exempt. It differs even between equal deals.
        let commits = [commit(&servers[0]).await, commit(&servers[1]).await];
        assert_ne!(commits[0], commits[1]);
        for path in public.iter().chain(own.iter().filter(|_| seat.is_some())) {
            assert_eq!(
                without_timing(&servers[0].html(path).await).replace(&commits[0], "COMMIT"),
                without_timing(&servers[1].html(path).await).replace(&commits[1], "COMMIT"),
                "seed {seed}: {path}"
            );
        }
        for server in servers {
            server.stop().await;
        }
    }
}
