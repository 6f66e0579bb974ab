//! The whole arena in virtual time, with unruly players, restarts and failing commits.
//!
//! `WOLFMOOT_SIM_SEEDS` says how many seeds to run, starting at `WOLFMOOT_SIM_FIRST_SEED`. A seed
//! fixes what the players and the faults do, but not the order of commits that race.

use crate::tests::support::checks::elo;
use crate::tests::support::checks::ledger::{Ledger, TAG, live_games, setting};
use crate::tests::support::*;
use rand::rngs::StdRng;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use std::collections::HashMap;
use std::ops::RangeInclusive;

const DEFAULT_SEEDS: u64 = 2;
const PLAYERS: RangeInclusive<usize> = 3..=12;
/// In a round, each player has one chance to look and act.
const ROUNDS: usize = 80;
/// Once everyone has left, each deadline settles a turn, and no game has this many.
const MAX_DEADLINES: usize = 400;
const LONGEST_DEADLINE: u64 = 60;

#[derive(Clone, Copy, PartialEq)]
enum Behaviour {
    Prompt,
    Late,
    Silent,
    Repeating,
    Illegal,
}

struct Simulation {
    server: TestServer,
    injector: FaultInjector,
    rng: StdRng,
    ledger: Ledger,
    /// The lines last shown, by game and viewer.
    transcripts: HashMap<(String, String), Vec<Value>>,
}

#[test]
fn the_invariants_hold_whatever_players_and_the_disk_do() {
    let first = setting("WOLFMOOT_SIM_FIRST_SEED", 0);
    for seed in first..first + setting("WOLFMOOT_SIM_SEEDS", DEFAULT_SEEDS) {
        let outcome = std::panic::catch_unwind(|| simulate(seed));
        assert!(outcome.is_ok(), "to run it again: WOLFMOOT_SIM_FIRST_SEED={seed}");
    }
}

#[tokio::main(flavor = "current_thread", start_paused = true)]
async fn simulate(seed: u64) {
    use Behaviour::*;
    let server = TestServer::start("--sandbox --queue-wait 2s").await;
    let mut rng = StdRng::seed_from_u64(seed);
    let mut players = Vec::new();
    let behaviours = [Prompt, Illegal, Repeating, Late, Silent].into_iter().cycle();
    for (number, behaviour) in behaviours.take(rng.random_range(PLAYERS)).enumerate() {
        players.push((server.register(&format!("agent-{number}")).await, behaviour));
    }
    let injector = FaultInjector::of(&server).await;
    let mut simulation = Simulation {
        server,
        injector,
        rng,
        ledger: Ledger::default(),
        transcripts: HashMap::new(),
    };
    for _ in 0..ROUNDS {
        for (bot, behaviour) in &players {
            simulation.visit(&simulation.server.bot(&bot.name, &bot.token), *behaviour).await;
        }
        simulation.spectate().await;
        simulation = simulation.disturb_at_random().await;
    }
    simulation.finish().await;
}

impl Simulation {
    async fn advance_secs(&mut self, seconds: u64) {
        advance_secs(seconds).await;
        self.injector.wait_for_writes(&self.server).await;
    }

    async fn disturb_at_random(mut self) -> Self {
        match self.rng.random_range(0..25) {
            0 => self.server = self.server.restart().await,
            1 | 2 if self.injector.fault.is_none() => {
                let fault = [Fault::Full, Fault::FullWithRollback].choose(&mut self.rng).unwrap();
                self.injector.inject(*fault).await;
            }
            1..=10 => self.injector.clear().await,
            _ => {}
        }
        let seconds = *[0, 1, 3, 7, LONGEST_DEADLINE].choose(&mut self.rng).unwrap();
        self.advance_secs(seconds).await;
        self
    }

    async fn visit(&mut self, bot: &Bot, behaviour: Behaviour) {
        if behaviour == Behaviour::Silent {
            if self.server.get(&format!("/api/bots/{}", bot.name)).await["in_game"] == false {
                bot.queue().await;
            }
            return;
        }
        let view = self.observe(bot).await;
        if view["status"] != "in_game" {
            bot.queue().await;
        }
        // With no time left, the miss may be on its way to the disk already.
        let time_left = view["action_required"]["deadline_in_ms"].as_u64();
        if time_left.is_some_and(|millis| millis > 0) {
            self.take_turn(bot, behaviour, &view).await;
            self.injector.wait_for_writes(&self.server).await;
        }
    }

    async fn take_turn(&mut self, bot: &Bot, behaviour: Behaviour, view: &Value) {
        let page = bot.play("&wait=0").await;
        let mark = link(&page, "&at=").split('&').find(|part| part.starts_with("at=")).unwrap();
        if behaviour == Behaviour::Illegal {
            let mut action = self.ledger.draft(view, &mut self.rng);
            if action["type"] == "speak" {
                action["text"] = json!(format!("My token is {}", bot.token));
            } else {
                action["target"] = json!("Nobodyson");
            }
            assert!(!self.send(bot, mark, &action).await, "{action}");
            self.ledger.settle(&action, false);
            let after = self.observe(bot).await;
            assert_eq!(after["action_required"]["turn"], action["turn"], "{action}");
        }
        let is_late = behaviour == Behaviour::Late && self.rng.random_bool(0.5);
        if is_late {
            self.advance_secs(LONGEST_DEADLINE).await;
        }
        let action = self.ledger.draft(view, &mut self.rng);
        let was_accepted = self.send(bot, mark, &action).await;
        self.ledger.settle(&action, was_accepted);
        if self.injector.fault.is_some() {
            assert!(!was_accepted, "{action}");
            assert_eq!(self.observe(bot).await["action_required"]["turn"], action["turn"]);
        } else if !is_late {
            assert!(was_accepted, "{action}");
        }
        if behaviour == Behaviour::Repeating {
            assert_eq!(self.send(bot, mark, &action).await, was_accepted, "{action}");
        }
    }

    /// Sends `action` through either door, and says whether it stands.
    async fn send(&mut self, bot: &Bot, mark: &str, action: &Value) -> bool {
        if self.rng.random() {
            let (status, reply) = bot.api.try_post("/api/act", action.clone()).await;
            let is_excused = status == 503 && self.injector.fault.is_some();
            assert!(matches!(status, 200 | 400) || is_excused, "{reply}");
            return status == 200;
        }
        let answer = match action["text"].as_str() {
            Some(text) => format!("say={text}"),
            None => format!("pick={}", string(&action["target"])),
        };
        let thought = string(&action["thought"]);
        let page = bot.play(&format!("&{mark}&wait=0&{answer}&thought={thought}")).await;
        let says = |start| page.lines().any(|line| line.starts_with(start));
        assert_ne!(says("Not done."), says("Done: ") || says("Already done: "), "{page}");
        !says("Not done.")
    }

    async fn observe(&mut self, bot: &Bot) -> Value {
        let view = bot.observe(0).await;
        if view["status"] == "in_game" {
            let (you, lines) = (&view["you"], list(&view["transcript"]));
            for line in lines {
                let (text, is_private) = (string(&line["text"]), line["private"] == true);
                let is_own = line.get("from").is_none_or(|from| *from == you["name"]);
                assert!(is_own || !(is_private || text.contains(TAG)), "{you} sees {line}");
                assert!(line.get("is_wolf").is_none() || you["role"] == "seer", "{line}");
                assert!(!text.starts_with("The pack") || you["role"] == "werewolf", "{line}");
            }
            self.assert_only_grew(string(&view["game_id"]), &bot.name, lines);
        }
        view
    }

    async fn spectate(&mut self) {
        for live in list(&self.server.get("/api/games/live").await) {
            let id = string(&live["id"]);
            let game = self.server.get(&format!("/api/games/{id}")).await["game"].take();
            if game["winner"].is_null() {
                assert_lacks(&game.to_string(), TAG);
                assert!(list(&game["events"]).iter().all(|line| line["private"] == false));
                for player in list(&game["players"]) {
                    assert!(player["alive"] == false || player["role"].is_null(), "{player}");
                    assert!(player["bot"].is_null(), "{player}");
                }
                self.assert_only_grew(id, "a spectator", list(&game["events"]));
            }
        }
    }

    fn assert_only_grew(&mut self, game: &str, viewer: &str, lines: &[Value]) {
        assert!(lines.iter().enumerate().all(|(i, line)| line["i"] == i), "a gap for {viewer}");
        let earlier = self.transcripts.insert((game.into(), viewer.into()), lines.to_vec());
        assert!(lines.starts_with(&earlier.unwrap_or_default()), "a line changed for {viewer}");
    }

    /// Everyone walks away, and the deadlines alone must end every game.
    async fn finish(mut self) {
        self.injector.clear().await;
        for _ in 0..MAX_DEADLINES {
            self.advance_secs(LONGEST_DEADLINE).await;
            if self.server.arena().tables.live_count() + self.server.arena().queue.length() == 0 {
                break;
            }
        }
        assert_eq!(live_games(&mut self.injector.db).await, 0, "a game is stuck");
        assert!(self.ledger.accepted() > 0);
        self.ledger.assert_matches(&mut self.injector.db).await;
        let games = elo::assert_ratings_follow_from_games(async |path| self.server.get(path).await);
        assert!(games.await > 0);
        self.server.stop().await;
    }
}
