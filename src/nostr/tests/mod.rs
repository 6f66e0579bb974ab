//! A host with scripted players, on a clock that the test moves.

mod hosting;
mod playing;
mod relays;
mod vectors;
mod verifying;

use super::host::{GameSettings, Host};
use super::verify::{Verified, VerifyError, verify};
use super::wire::{self, GameRef, NOTICE, Seconds, Secret, VOTE, WireRole, signup};
use nostr_sdk::{Event, Keys};
use serde_json::{Value, json};

const START: Seconds = 1_700_000_000;
const PHASE: Seconds = 1800;
const SETTINGS: GameSettings =
    GameSettings { min: 5, max: 7, signup_secs: 600, phase_secs: PHASE, is_test: false, house: 0 };

/// The keys whose secret is this small number.
pub fn keys(secret: usize) -> Keys {
    Keys::parse(&format!("{secret:064x}")).unwrap()
}

/// A profile of key 1 with 20 bits of work, on a date for which the work is quickly done.
pub fn worked_profile() -> Event {
    super::profile(&keys(1), "ada", 1_700_001_267)
}

pub struct ScriptedGame {
    host: Host,
    host_keys: Keys,
    pub game: GameRef,
    now: Seconds,
    /// Whatever the players sent, counted or not.
    sent: Vec<Event>,
}

impl ScriptedGame {
    fn open(host_keys: Keys, settings: GameSettings) -> Self {
        let host = Host::open(host_keys.clone(), settings, START);
        Self { game: host.game.clone(), host, host_keys, now: START, sent: Vec::new() }
    }

    /// The first night, and the players: the wolves in seat order, the seer, the doctor, the rest.
    fn seven() -> (Self, [Keys; 7]) {
        Self::open(keys(1), SETTINGS).seat_seven()
    }

    fn seat_seven(mut self) -> (Self, [Keys; 7]) {
        let mut players: [Keys; 7] = std::array::from_fn(|seat| keys(100 + seat));
        players.iter().for_each(|player| assert!(self.join(player, None)));
        players.sort_by_key(|player| self.role(player) as u8);
        (self, players)
    }

    /// The village wins on day 2, after one vote against an innocent.
    pub fn finished(host_keys: Keys, is_test: bool, speech: &str) -> (Self, [Keys; 7]) {
        let (mut scripted, players) =
            Self::open(host_keys, GameSettings { is_test, ..SETTINGS }).seat_seven();
        let [wolf, mate, seer, doctor, first, second, third] = &players;
        scripted.night(&players, first, wolf, doctor);
        scripted.say(seer, speech);
        scripted.vote(second, Some(doctor));
        scripted.vote(wolf, Some(seer));
        scripted.vote_all(&[mate, seer, doctor, third], Some(wolf));
        scripted.night(&players, second, mate, doctor);
        scripted.vote(mate, None);
        scripted.vote_all(&[seer, doctor, third], Some(mate));
        (scripted, players)
    }

    /// Sends an event to the host, and returns whether the host counted it.
    fn send(&mut self, event: Event) -> bool {
        let counts = self.host.hear(&event, self.now);
        self.sent.push(event);
        if self.host.has_everyone() {
            self.advance();
        }
        counts
    }

    fn advance(&mut self) {
        self.host.advance(self.now, &mut crate::game::tests::rng(7));
    }

    fn run_out_the_clock(&mut self) {
        self.now = self.host.saved.deadline.unwrap();
        self.advance();
    }

    fn restart(&mut self) {
        let stored = serde_json::to_string(&self.host.saved).unwrap();
        let saved = serde_json::from_str(&stored).unwrap();
        self.host = Host::resume(self.host_keys.clone(), saved).unwrap();
    }

    fn phase(&self) -> String {
        self.host.period().map_or("none".to_owned(), |period| period.to_string())
    }

    fn join(&mut self, player: &Keys, name: Option<&str>) -> bool {
        self.send(signup(&self.game, player, name, self.now))
    }

    fn ballot(&self, voter: &Keys, phase: &str, target: &str, at: Seconds) -> Event {
        self.game.sign(voter, VOTE, &[["phase", phase], ["p", target]], "", at)
    }

    fn vote(&mut self, voter: &Keys, target: Option<&Keys>) -> bool {
        let target = target.map_or("abstain".to_owned(), hex);
        self.send(self.ballot(voter, &self.phase(), &target, self.now))
    }

    fn vote_all(&mut self, voters: &[&Keys], target: Option<&Keys>) {
        voters.iter().for_each(|voter| assert!(self.vote(voter, target)));
    }

    fn say(&mut self, speaker: &Keys, text: &str) {
        let tags = [["phase", &self.phase()]];
        self.send(self.game.sign(speaker, wire::SPEECH, &tags, text, self.now));
    }

    fn dm(&self, player: &Keys, body: Value) -> Event {
        let dm_pubkey = serde_json::from_value(self.notice("open")["dm_pubkey"].clone()).unwrap();
        self.game.encrypt_dm(player, dm_pubkey, body, self.now).unwrap()
    }

    fn act(&mut self, player: &Keys, action: &str, target: &Keys) -> bool {
        let body = json!({"phase": self.phase(), "action": action, "target": hex(target)});
        self.send(self.dm(player, body))
    }

    fn rest(&mut self, player: &Keys) -> bool {
        self.send(self.dm(player, json!({"phase": self.phase(), "action": "none"})))
    }

    /// Sends a night action for every player. The host ignores those of the dead.
    fn night(&mut self, players: &[Keys; 7], kill: &Keys, see: &Keys, protect: &Keys) {
        let [wolf, mate, seer, doctor, villagers @ ..] = players;
        villagers.iter().for_each(|villager| _ = self.rest(villager));
        self.act(wolf, "kill", kill);
        self.act(mate, "kill", kill);
        self.act(seer, "see", see);
        self.act(doctor, "protect", protect);
    }

    fn secrets(&self, player: &Keys) -> Vec<Secret> {
        self.host.saved.signed.iter().filter_map(|dm| self.game.decrypt_dm(player, dm)).collect()
    }

    fn role(&self, player: &Keys) -> WireRole {
        let Secret::Role { role, .. } = self.secrets(player)[0] else { panic!("no role") };
        role
    }

    fn notices(&self) -> impl Iterator<Item = Value> {
        let notices = self.host.saved.signed.iter().filter(|event| event.kind == NOTICE);
        notices.map(|event| serde_json::from_str(&event.content).unwrap())
    }

    /// The latest notice of that type.
    fn notice(&self, kind: &str) -> Value {
        self.notices().filter(|notice| notice["type"] == kind).last().unwrap()
    }

    pub fn events(&self) -> Vec<Event> {
        self.host.saved.signed.iter().chain(&self.sent).cloned().collect()
    }

    /// The events, with the first notice of that type changed and signed anew by the host.
    pub fn forged(&self, kind: &str, change: impl FnOnce(&mut Value)) -> Vec<Event> {
        let seq = self.notices().position(|notice| notice["type"] == kind).unwrap();
        self.forged_at(seq, change)
    }

    fn forged_at(&self, seq: usize, change: impl FnOnce(&mut Value)) -> Vec<Event> {
        let mut events = self.events();
        let event = events.iter_mut().filter(|event| event.kind == NOTICE).nth(seq).unwrap();
        let mut content = serde_json::from_str(&event.content).unwrap();
        change(&mut content);
        let at = event.created_at.as_secs();
        *event = self.game.sign(&self.host_keys, NOTICE, &[], &content.to_string(), at);
        events
    }

    fn verify(&self) -> Result<Verified, VerifyError> {
        verify(&self.game, &self.events())
    }
}

pub fn hex(keys: &Keys) -> String {
    keys.public_key().to_hex()
}

fn died(player: &Keys, cause: &str) -> Value {
    json!({"pubkey": hex(player), "cause": cause})
}
