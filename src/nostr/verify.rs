//! Checks a game from its events alone, in the six steps of `docs/nostr.md`.
//!
//! Only what the host signed can make a game fail: its notices, and the events whose ids they name.
//! Any other event can at most leave a game incomplete or add a warning.

use super::phases::{PhaseOutcome, PhasedGame};
use super::wire::{
    self, EXT, Envelope, GameRef, NOTICE, Notice, Open, PhaseResult, PhaseStart, RULESET, Reveal,
    Roster, SIGNUP, SKEW, Seconds, Secret, Speech, Start,
};
use crate::game::{Game, Move, Rules, Seat, UnknownRules, Winner};
use crate::{proof, text};
use nostr_sdk::{Event, EventId, Keys, PublicKey, SecretKey};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

pub struct Verified {
    pub game: Game,
    /// In seat order.
    pub players: Vec<PublicKey>,
    pub commit: String,
    pub is_test: bool,
    pub warnings: Vec<String>,
}

/// Why a game was not verified. It quotes at most an excerpt of any text of the host's.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum VerifyError {
    #[error("failed at step {step}: {reason}")]
    Failed { step: u8, reason: String },
    #[error("incomplete: {0}")]
    Incomplete(String),
    #[error("unsupported: the host's events do not have \"ext\":1, the layout that can be checked")]
    Unsupported,
    #[error("unsupported: {0}")]
    UnknownRules(#[from] UnknownRules),
}

type Checked<T = ()> = Result<T, VerifyError>;

fn failed(step: u8, reason: impl Into<String>) -> VerifyError {
    VerifyError::Failed { step, reason: reason.into() }
}

fn require(condition: bool, step: u8, otherwise: impl Into<String>) -> Checked {
    if condition { Ok(()) } else { Err(failed(step, otherwise)) }
}

/// Verifies one game among `events`, each of which must have passed [`wire::is_sound`].
pub fn verify(game: &GameRef, events: &[Event]) -> Checked<Verified> {
    let by_id = EventsById(events.iter().map(|event| (event.id, event)).collect());
    let notices = notices(game, &by_id)?;
    let published = GameNotices::of(game, &notices)?;
    let rules = wire::rules_at(published.open.rules_version)?;
    let engine = check_deal(game, rules, &published, &by_id)?;
    let dm_keys = check_keys(&published, &engine.roster)?;
    let speeches = by_id.0.values().filter_map(|event| engine.roster.read_speech(event)).collect();
    let mut replay = Replay { engine, dm_keys, by_id, speeches, warnings: Vec::new() };
    replay.check_dms(&published.start.dms, replay.engine.role_secrets().collect(), "role DM")?;
    for phase in &published.phases {
        replay.check_phase(phase, published.reveal)?;
    }
    let nights = published.phases.iter().filter(|phase| !phase.opening.phase.is_day).count();
    require(published.reveal.nights.len() == nights, 6, "the reveal has a night that never was")?;
    let winner = replay.engine.game.winner().map(Winner::word);
    let reason = match winner {
        Some(winner) => format!("the end names the wrong winner: the rules give {winner}"),
        None => "the host ended a game that was undecided".to_owned(),
    };
    require(winner == Some(published.winner), 6, reason)?;
    let record = replay.engine.game.record().unwrap_or_default();
    Ok(Verified {
        game: proof::replay(rules, record).map_err(|flaw| failed(6, flaw.to_string()))?,
        players: replay.engine.roster.keys,
        commit: published.start.commit.clone(),
        is_test: published.open.test,
        warnings: replay.warnings,
    })
}

struct EventsById<'a>(BTreeMap<EventId, &'a Event>);

impl<'a> EventsById<'a> {
    fn named(&self, id: &EventId, what: &str) -> Checked<&'a Event> {
        let missing = || VerifyError::Incomplete(format!("{what} is missing: event {id}"));
        self.0.get(id).copied().ok_or_else(missing)
    }
}

/// Step 1: the host's notices by `seq`, each with its date.
fn notices(game: &GameRef, by_id: &EventsById<'_>) -> Checked<Vec<(Notice, Seconds)>> {
    let (mut by_seq, mut has_other_layout) = (BTreeMap::new(), false);
    for event in by_id.0.values().filter(|event| game.owns(event, NOTICE)) {
        let content: Value = serde_json::from_str(&event.content).unwrap_or_default();
        if content["ext"] != EXT || content["ruleset"] != RULESET {
            has_other_layout = true;
            continue;
        }
        let dm_pubkey = content.get("dm_pubkey").cloned();
        let envelope =
            serde_json::from_value(content).ok().filter(|it: &Envelope| it.game == game.id);
        let Envelope { seq, notice, .. } = envelope
            .ok_or_else(|| failed(1, format!("the host's event {} is malformed", event.id)))?;
        let earlier = by_seq.insert(seq, (notice, event.created_at.as_secs(), dm_pubkey));
        require(earlier.is_none(), 1, format!("the host signed two events with seq {seq}"))?;
    }
    let mut dm_pubkeys = by_seq.values().filter_map(|entry| entry.2.as_ref());
    let first = dm_pubkeys.next();
    require(dm_pubkeys.all(|key| Some(key) == first), 1, "dm_pubkey changes")?;
    if by_seq.is_empty() && has_other_layout {
        return Err(VerifyError::Unsupported);
    }
    match (0..by_seq.len().max(1)).find(|seq| !by_seq.contains_key(seq)) {
        Some(seq) => {
            Err(VerifyError::Incomplete(format!("the host's event with seq {seq} is missing")))
        }
        None => Ok(by_seq.into_values().map(|(notice, at, _)| (notice, at)).collect()),
    }
}

/// The notices of a whole game.
struct GameNotices<'a> {
    open: &'a Open,
    start: &'a Start,
    phases: Vec<PhaseNotices<'a>>,
    winner: &'a str,
    reveal: &'a Reveal,
}

struct PhaseNotices<'a> {
    opening: &'a PhaseStart,
    closing: &'a PhaseResult,
    closed_at: Seconds,
}

impl<'a> GameNotices<'a> {
    fn of(game: &GameRef, notices: &'a [(Notice, Seconds)]) -> Checked<Self> {
        let disorder = || failed(1, "the host's events are out of order");
        if !notices.iter().any(|(notice, _)| matches!(notice, Notice::Reveal(_))) {
            return Err(VerifyError::Incomplete(match notices.last() {
                Some((Notice::Cancel { reason }, _)) => {
                    format!("the host cancelled the game ({})", text::excerpt(reason))
                }
                _ => "there is no reveal".to_owned(),
            }));
        }
        let [
            (Notice::Open(open), _),
            (Notice::Start(start), _),
            middle @ ..,
            (Notice::End { winner }, _),
            (Notice::Reveal(reveal), _),
        ] = notices
        else {
            return Err(disorder());
        };
        require(open.moderator == game.host, 1, "the moderator is not who signed the open")?;
        let phases = middle.chunks(2).map(|pair| match pair {
            [(Notice::Phase(opening), _), (Notice::Result(closing), closed_at)]
                if opening.phase == closing.phase =>
            {
                Ok(PhaseNotices { opening, closing, closed_at: *closed_at })
            }
            _ => Err(disorder()),
        });
        Ok(Self { open, start, phases: phases.collect::<Checked<_>>()?, winner, reveal })
    }
}

/// Step 2: checks the players, their signups, the deal and its commit.
fn check_deal(
    game: &GameRef,
    rules: &'static Rules,
    published: &GameNotices<'_>,
    by_id: &EventsById<'_>,
) -> Checked<PhasedGame> {
    let GameNotices { open, start, reveal, .. } = published;
    let seats = start.players.iter().map(|it| (it.pubkey, it.name.clone().unwrap_or_default()));
    let roster = Roster::new(game.clone(), rules, open.dm_pubkey, seats.collect())
        .filter(|roster| (open.min..=open.max).contains(&roster.keys.len()))
        .ok_or_else(|| failed(2, "the players are too few, too many or not all different"))?;
    let is_seated = |key| roster.seat(key).is_some();
    require(!is_seated(&game.host) && !is_seated(&open.dm_pubkey), 2, "the host took a seat")?;
    let wire_roles: Option<Vec<_>> =
        roster.keys.iter().map(|key| reveal.roles.get(key).copied()).collect();
    let wire_roles = wire_roles
        .filter(|wire_roles| wire_roles.len() == reveal.roles.len())
        .ok_or_else(|| failed(2, "the roles are not those of exactly the players"))?;
    let engine = PhasedGame::deal(roster, wire_roles)
        .ok_or_else(|| failed(2, "the roles are no legal deal"))?;
    let is_committed = wire::commit(&reveal.roles, &reveal.salt) == start.commit;
    require(is_committed, 2, "the roles and the salt do not reproduce the commit")?;
    for (player, name) in start.players.iter().zip(&engine.roster.names) {
        let signup = by_id.named(&player.signup, &format!("{name}'s signup"))?;
        let is_own = signup.pubkey == player.pubkey && game.owns(signup, SIGNUP);
        require(is_own, 2, format!("{name} did not sign up for this game"))?;
    }
    Ok(engine)
}

/// Step 3: checks the revealed DM secret and conversation keys, and returns the DM keys.
fn check_keys(published: &GameNotices<'_>, roster: &Roster) -> Checked<Keys> {
    let dm_keys = SecretKey::from_hex(&published.reveal.dm_secret).ok().map(Keys::new);
    let dm_keys = dm_keys
        .filter(|keys| keys.public_key() == roster.dm_pubkey)
        .ok_or_else(|| failed(3, "dm_secret is not the secret of dm_pubkey"))?;
    let keys = &published.reveal.keys;
    for (player, name) in roster.keys.iter().zip(&roster.names) {
        let is_true = keys.get(player) == wire::conversation_key(&dm_keys, player).as_ref();
        require(is_true, 3, format!("{name}'s conversation key is false"))?;
    }
    require(keys.len() == roster.keys.len(), 3, "a conversation key is no player's")?;
    Ok(dm_keys)
}

/// Steps 4 to 6: replays the game phase by phase, and checks the DMs, the actions and the results.
struct Replay<'a> {
    engine: PhasedGame,
    dm_keys: Keys,
    by_id: EventsById<'a>,
    speeches: BTreeSet<Speech>,
    warnings: Vec<String>,
}

impl Replay<'_> {
    fn name(&self, key: &PublicKey) -> &str {
        self.engine.roster.seat(key).map_or("a stranger", |seat| self.engine.game.name(seat))
    }

    fn names<'k>(&self, keys: impl IntoIterator<Item = &'k PublicKey>) -> String {
        let names = text::listed(keys.into_iter().map(|key| self.name(key)));
        if names.is_empty() { "nobody".to_owned() } else { names }
    }

    fn check_dms(
        &self,
        named: &BTreeMap<PublicKey, EventId>,
        due: Vec<(PublicKey, Secret)>,
        what: &str,
    ) -> Checked {
        let reason = format!("a {what} went to somebody who was due none");
        require(named.len() <= due.len(), 4, reason)?;
        for (to, secret) in due {
            let what = format!("{}'s {what}", self.name(&to));
            let id = named.get(&to).ok_or_else(|| failed(4, format!("{what} is not named")))?;
            let dm = self.by_id.named(id, &what)?;
            let is_true = dm.pubkey == self.dm_keys.public_key()
                && wire::recipient(dm) == Some(to)
                && self.engine.roster.game.decrypt_dm(&self.dm_keys, dm) == Some(secret);
            require(is_true, 4, format!("{what} is false"))?;
        }
        Ok(())
    }

    fn check_phase(&mut self, published: &PhaseNotices<'_>, reveal: &Reveal) -> Checked {
        let PhaseNotices { opening, closing, closed_at } = published;
        let period = opening.phase;
        require(self.engine.period() == Some(period), 6, format!("the rules lead to no {period}"))?;
        let alive = self.engine.roster.keys_of(self.engine.alive());
        let reason = format!("the living in {period} are {}", self.names(&alive));
        require(are_alike(&opening.alive, &alive), 6, reason)?;

        let (listed, strikes) = if period.is_day {
            let (votes, strikes) = (closing.votes.as_deref(), closing.strikes.as_deref());
            (votes.unwrap_or_default(), strikes.unwrap_or_default())
        } else {
            let night = reveal.nights.iter().find(|night| night.n == period.day);
            let night =
                night.ok_or_else(|| failed(5, format!("the reveal leaves out {period}")))?;
            (&night.actions[..], &night.strikes[..])
        };
        let actions = self.check_actions(listed, opening)?;
        self.warn_of_unlisted(&actions, opening);
        let is_heard =
            |it: &&Speech| it.period == period && it.at <= closed_at.saturating_add(SKEW);
        self.speeches.iter().filter(is_heard).for_each(|speech| self.engine.hear(speech));

        let PhaseOutcome { deaths, strikes: struck, dawn_secrets } = self.engine.close(&actions);
        let ran_out = struck.is_empty() || *closed_at >= opening.deadline;
        require(ran_out, 5, format!("{period} was closed early, with an action still due"))?;
        if !period.is_day {
            let named = closing.dms.clone().unwrap_or_default();
            self.check_dms(&named, dawn_secrets, &format!("DM after {period}"))?;
        }
        let dead = self.names(deaths.iter().map(|death| &death.pubkey));
        let reason = format!("the deaths of {period} are false: by the rules {dead} died");
        require(are_alike(&closing.deaths, &deaths), 6, reason)?;
        let reason =
            format!("the strikes of {period} are false: {} earned one", self.names(&struck));
        require(are_alike(strikes, &struck), 6, reason)
    }

    fn check_actions(
        &self,
        listed: &[EventId],
        opening: &PhaseStart,
    ) -> Checked<BTreeMap<Seat, Move>> {
        let (period, mut actions) = (opening.phase, BTreeMap::new());
        for id in listed {
            let event = self.by_id.named(id, &format!("an action of {period}"))?;
            let what = format!("{}'s action in {period}", self.name(&event.pubkey));
            let action = self.engine.action(event, &self.dm_keys);
            let (seat, play) = action.ok_or_else(|| failed(5, format!("{what} is not valid")))?;
            let is_in_time = event.created_at.as_secs() <= opening.deadline.saturating_add(SKEW);
            require(is_in_time, 5, format!("{what} is dated past the deadline"))?;
            require(actions.insert(seat, play).is_none(), 5, format!("{what} is one of two"))?;
        }
        Ok(actions)
    }

    fn warn_of_unlisted(&mut self, actions: &BTreeMap<Seat, Move>, opening: &PhaseStart) {
        for seat in self.engine.game.due().filter(|seat| !actions.contains_key(&seat)).iter() {
            let key = self.engine.roster.key(seat);
            let unlisted = self.by_id.0.values().find(|event| {
                event.pubkey == key
                    && event.created_at.as_secs() < opening.deadline
                    && self.engine.action(event, &self.dm_keys).is_some()
            });
            let (name, period) = (self.engine.game.name(seat), opening.phase);
            self.warnings.extend(unlisted.map(|event| {
                format!("{name} got a strike in {period} despite the valid action {}", event.id)
            }));
        }
    }
}

/// Whether the two lists have the same members, in any order.
fn are_alike<T: Ord + Clone>(claimed: &[T], actual: &[T]) -> bool {
    let [claimed, actual] = [claimed, actual].map(|list| {
        let mut sorted = list.to_vec();
        sorted.sort();
        sorted
    });
    claimed == actual
}
