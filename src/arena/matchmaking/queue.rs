//! The queue: who sits with whom, and when. It is pure. The caller supplies the time, and is told
//! when to look again.
//!
//! A poll costs the same however many wait. Only [`Queue::expire`] and [`Queue::form_parties`] read
//! every ticket.

use super::game_kind::{GameKind, LineKey};
use super::grouping::{Group, TableLimits, first_fit};
use crate::arena::agents::{Network, Networks};
use std::collections::HashMap;
use std::fmt::{self, Display, Formatter};
use std::hash::Hash;
use std::time::Duration;
use tokio::time::Instant;

/// An agent is present for this long after a poll or a call to queue.
const PRESENCE: Duration = Duration::from_secs(10);
/// An absent agent keeps its place for this long.
const PLACE_KEPT: Duration = Duration::from_secs(120);
/// How many times longer the present wait while a newcomer is on its way.
const PATIENCE: u32 = 4;
/// A table looks among this many of the latest newcomers for one to wait for.
const NEWCOMERS_CONSIDERED: usize = 32;

/// `T` names an agent.
pub struct Queue<T> {
    queue_wait: Duration,
    seats_per_address: usize,
    tickets: HashMap<T, Ticket>,
    lines: HashMap<LineKey, Line<T>>,
    tickets_issued: u64,
    /// Those whose table has been formed, while its game is being stored.
    being_seated: HashMap<T, Ticket>,
}

/// Those who wait for one kind of game.
struct Line<T> {
    /// Each holder with its ticket's number, in order of arrival.
    holders: Vec<(u64, T)>,
    by_network: HashMap<Network, usize>,
    /// When the earliest of the present came, as of the last time that parties were formed.
    present_since: Option<Instant>,
}

struct Ticket {
    number: u64,
    kind: GameKind,
    networks: Networks,
    joined: Instant,
    open_polls: u32,
    /// The start of its latest spell of presence, and the latest sign of life in it.
    seen: Option<(Instant, Instant)>,
}

/// A place in the queue.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct QueuePosition {
    /// From 1, among those who want the same ruleset.
    pub position: usize,
    pub eta: Duration,
    /// An agent from the same address is waiting too, and will get another table.
    pub is_kept_apart: bool,
    /// At a private table, how many agents have yet to come.
    pub missing: usize,
    /// It waits for a tournament table, so the rest means nothing.
    pub is_for_tournament: bool,
}

impl QueuePosition {
    pub fn eta_seconds(self) -> u64 {
        self.eta.as_secs_f64().ceil() as u64
    }
}

impl Display for QueuePosition {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.is_for_tournament {
            return f.write_str("You are waiting for a tournament table.");
        }
        if self.missing > 0 {
            return write!(f, "Your private table is waiting for {} more.", self.missing);
        }
        write!(
            f,
            "You are number {} in the queue, about {}s from a table.",
            self.position,
            self.eta_seconds()
        )?;
        if self.is_kept_apart {
            f.write_str(" Another agent from your address is waiting too; you will not share a rated table.")?;
        }
        Ok(())
    }
}

/// The guests of one table that should start now.
pub struct Party<T> {
    pub kind: GameKind,
    pub members: Vec<T>,
}

struct PlannedTable<T> {
    party: Party<T>,
    present_since: Instant,
    /// `None` for a private table that is still short of agents.
    starts_at: Option<Instant>,
}

impl Ticket {
    fn present_since(&self, now: Instant) -> Option<Instant> {
        let (since, latest) = self.seen?;
        (self.open_polls > 0 || now <= latest + PRESENCE).then_some(since)
    }

    /// While a poll is open, this is the earliest that it could be.
    fn expiry(&self, now: Instant) -> Instant {
        let absent_from = match self.seen {
            _ if self.open_polls > 0 => now + PRESENCE,
            Some((_, latest)) => latest + PRESENCE,
            None => self.joined,
        };
        absent_from + PLACE_KEPT
    }
}

impl<T> Line<T> {
    fn new() -> Self {
        Self { holders: Vec::new(), by_network: HashMap::new(), present_since: None }
    }

    /// How many holders came before the one with this ticket.
    fn place_of(&self, ticket: &Ticket) -> usize {
        self.holders.partition_point(|&(number, _)| number < ticket.number)
    }
}

impl<T: Clone + Eq + Hash> Queue<T> {
    pub fn new(queue_wait: Duration, seats_per_address: Option<usize>) -> Self {
        Self {
            queue_wait,
            seats_per_address: seats_per_address.unwrap_or(usize::MAX),
            tickets: HashMap::new(),
            lines: HashMap::new(),
            tickets_issued: 0,
            being_seated: HashMap::new(),
        }
    }

    /// How many are waiting for a table to be formed.
    pub fn len(&self) -> usize {
        self.tickets.len()
    }

    /// Joining twice keeps the place. A new ticket is absent until it is marked present.
    pub fn join(&mut self, holder: T, kind: GameKind, networks: Networks, now: Instant) {
        self.tickets_issued += 1;
        let number = self.tickets_issued;
        let ticket = match self.take(&holder) {
            Some(earlier) => Ticket { kind, networks, ..earlier },
            None => Ticket { number, kind, networks, joined: now, open_polls: 0, seen: None },
        };
        self.insert(holder, ticket);
    }

    /// Records where a waiting holder now calls from, and says whether that is news.
    pub fn set_networks(&mut self, holder: &T, networks: Networks) -> bool {
        let has_moved = self.tickets.get(holder).is_some_and(|it| it.networks != networks);
        if has_moved && let Some(ticket) = self.take(holder) {
            self.insert(holder.clone(), Ticket { networks, ..ticket });
        }
        has_moved
    }

    fn insert(&mut self, holder: T, ticket: Ticket) {
        let line = self.lines.entry(ticket.kind.line()).or_insert_with(Line::new);
        line.holders.insert(line.place_of(&ticket), (ticket.number, holder.clone()));
        for network in ticket.networks.iter() {
            *line.by_network.entry(network).or_default() += 1;
        }
        self.tickets.insert(holder, ticket);
    }

    fn take(&mut self, holder: &T) -> Option<Ticket> {
        let ticket = self.tickets.remove(holder)?;
        let key = ticket.kind.line();
        let line = self.lines.get_mut(&key)?;
        line.holders.remove(line.place_of(&ticket));
        for network in ticket.networks.iter() {
            match line.by_network.get_mut(&network) {
                Some(count) if *count > 1 => *count -= 1,
                _ => _ = line.by_network.remove(&network),
            }
        }
        if line.holders.is_empty() {
            self.lines.remove(&key);
        }
        Some(ticket)
    }

    /// What the holder waits for. `None` once its table has been formed.
    pub fn kind_wanted(&self, holder: &T) -> Option<&GameKind> {
        Some(&self.tickets.get(holder)?.kind)
    }

    /// Everyone who waits for `kind`, in order of arrival, and whether each is present.
    pub fn waiting_for(&self, kind: &GameKind, now: Instant) -> Vec<(T, bool)> {
        let holders = self.lines.get(&kind.line()).into_iter().flat_map(|line| &line.holders);
        let is_present = |holder| self.tickets[holder].present_since(now).is_some();
        holders.map(|(_, holder)| (holder.clone(), is_present(holder))).collect()
    }

    pub fn is_being_seated(&self, holder: &T) -> bool {
        self.being_seated.contains_key(holder)
    }

    /// Says whether the holder was waiting. One that is being seated cannot leave.
    pub fn leave(&mut self, holder: &T) -> bool {
        self.take(holder).is_some()
    }

    /// Removes the holder, even while it is being seated. It returns when the holder joined.
    pub fn remove(&mut self, holder: &T) -> Option<Instant> {
        Some(self.being_seated.remove(holder).or_else(|| self.take(holder))?.joined)
    }

    /// Gives one whose table could not start its place back, absent.
    pub fn put_back(&mut self, holder: T, now: Instant) {
        if let Some(ticket) = self.being_seated.remove(&holder) {
            self.insert(holder, Ticket { joined: now, open_polls: 0, seen: None, ..ticket });
        }
    }

    /// Records a sign of life, which keeps the holder present for `grace` longer than usual. It says
    /// whether the holder was absent until now, since only then can a table start sooner.
    pub fn mark_present(&mut self, holder: &T, grace: Duration, now: Instant) -> bool {
        let Some(ticket) = self.tickets.get_mut(holder) else { return false };
        let since = ticket.present_since(now);
        ticket.seen = Some((since.unwrap_or(now), now + grace));
        since.is_none()
    }

    /// Records that a poll opened (1) or closed (-1). Either is a sign of life, and it returns what
    /// [`Self::mark_present`] does.
    pub fn count_poll(&mut self, holder: &T, change: i32, now: Instant) -> bool {
        let was_absent = self.mark_present(holder, Duration::ZERO, now);
        if let Some(ticket) = self.tickets.get_mut(holder) {
            ticket.open_polls = ticket.open_polls.saturating_add_signed(change);
        }
        was_absent
    }

    pub fn position(&self, holder: &T, now: Instant) -> Option<QueuePosition> {
        let Some(ticket) = self.tickets.get(holder) else {
            let first = QueuePosition { position: 1, ..Default::default() };
            return self.is_being_seated(holder).then_some(first);
        };
        let (kind, line) = (&ticket.kind, self.lines.get(&ticket.kind.line())?);
        let since = line.present_since.into_iter().chain(ticket.present_since(now)).min();
        let wait = if kind.is_public() { self.queue_wait } else { Duration::ZERO };
        let is_crowded = |network| line.by_network[&network] > self.seats_per_address;
        Some(QueuePosition {
            position: line.place_of(ticket) + 1,
            eta: (since.unwrap_or(now) + wait).saturating_duration_since(now),
            is_kept_apart: kind.is_public() && ticket.networks.iter().any(is_crowded),
            is_for_tournament: kind.is_tournament(),
            missing: if kind.is_unrated_by_choice() && kind.party_size() > 1 {
                kind.party_size().saturating_sub(self.present_in(line, now).count().max(1))
            } else {
                0
            },
        })
    }

    fn present_in<'a>(
        &'a self,
        line: &'a Line<T>,
        now: Instant,
    ) -> impl Iterator<Item = (&'a T, &'a Ticket)> {
        let waiting = line.holders.iter().map(|(_, holder)| (holder, &self.tickets[holder]));
        waiting.filter(move |(_, ticket)| ticket.present_since(now).is_some())
    }

    /// Removes those who have been absent too long.
    pub fn expire(&mut self, now: Instant) -> Vec<T> {
        let expired = self.tickets.iter().filter(|(_, ticket)| ticket.expiry(now) <= now);
        let expired = Vec::from_iter(expired.map(|(holder, _)| holder.clone()));
        expired.iter().for_each(|holder| _ = self.take(holder));
        expired
    }

    /// Forms every party whose table should start now, and says when to look again.
    pub fn form_parties(&mut self, now: Instant) -> (Vec<Party<T>>, Option<Instant>) {
        let (mut parties, mut later_starts) = (Vec::new(), Vec::new());
        for key in Vec::from_iter(self.lines.keys().cloned()) {
            let mut present_since = Vec::new();
            for table in self.tables_in(&self.lines[&key], now) {
                if table.starts_at.is_some_and(|start| start <= now) {
                    parties.push(table.party);
                } else {
                    later_starts.extend(table.starts_at);
                    present_since.push(table.present_since);
                }
            }
            self.lines
                .entry(key)
                .and_modify(|it| it.present_since = present_since.into_iter().min());
        }
        parties.sort_by_key(|party| self.tickets[&party.members[0]].number);
        for holder in parties.iter().flat_map(|party| &party.members) {
            let ticket = self.take(holder);
            self.being_seated.extend(ticket.map(|ticket| (holder.clone(), ticket)));
        }
        let expiries = self.tickets.values().map(|ticket| ticket.expiry(now));
        (parties, expiries.chain(later_starts).min())
    }

    /// Groups those of a line who are present into tables.
    fn tables_in(&self, line: &Line<T>, now: Instant) -> Vec<PlannedTable<T>> {
        let present = Vec::from_iter(self.present_in(line, now));
        let Some(kind) = present.first().map(|(_, it)| &it.kind).filter(|it| !it.is_tournament())
        else {
            return Vec::new();
        };
        let seats_per_network = if kind.is_public() { self.seats_per_address } else { usize::MAX };
        let limits = TableLimits { size: kind.party_size(), seats_per_network };
        let latest_first = line.holders.iter().rev().map(|(_, holder)| &self.tickets[holder]);
        let newcomers = latest_first.filter(|it| it.seen.is_none()).take(NEWCOMERS_CONSIDERED);
        let newcomers = Vec::from_iter(newcomers);
        let plan = |group: Group| {
            let members = || group.members.iter().map(|&place| present[place]);
            let since = members().filter_map(|(_, ticket)| ticket.present_since(now)).min();
            let present_since = since.unwrap_or(now);
            let starts_at = if group.members.len() == limits.size {
                Some(now)
            } else {
                let awaited =
                    newcomers.iter().find(|it| limits.admit(&group.networks, it.networks));
                kind.is_public().then(|| self.start_time(present_since, awaited.copied()))
            };
            let kind = present[group.members[0]].1.kind.clone();
            let members = members().map(|(holder, _)| holder.clone()).collect();
            PlannedTable { party: Party { kind, members }, present_since, starts_at }
        };
        first_fit(present.iter().map(|(_, it)| it.networks), limits).into_iter().map(plan).collect()
    }

    /// When the house fills a table whose first agent has been present `since` then.
    fn start_time(&self, since: Instant, awaited: Option<&Ticket>) -> Instant {
        let usual = since + self.queue_wait;
        awaited.map_or(usual, |it| usual.max(since.min(it.joined) + self.queue_wait * PATIENCE))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::TOWN;

    struct Scenario(Queue<u8>, Instant);

    impl Scenario {
        fn new() -> Self {
            Self(Queue::new(Duration::from_secs(5), Some(1)), Instant::now())
        }
        fn at(&self, seconds: u64) -> Instant {
            self.1 + Duration::from_secs(seconds)
        }
        fn join(&mut self, agent: u8, address: Option<u8>, seconds: u64) {
            self.0.join(
                agent,
                GameKind::Open(&TOWN),
                Networks { registered_from: address.map(|byte| [byte; 16]), plays_from: None },
                self.at(seconds),
            );
        }
        fn park(&mut self, agent: u8, address: Option<u8>, seconds: u64) {
            self.join(agent, address, seconds);
            self.0.count_poll(&agent, 1, self.at(seconds));
        }
        fn seated(&mut self, seconds: u64) -> Vec<Vec<u8>> {
            self.0.form_parties(self.at(seconds)).0.into_iter().map(|party| party.members).collect()
        }
    }

    #[test]
    fn full_tables_start_at_once_and_together() {
        let mut scenario = Scenario::new();
        (0..17).for_each(|agent| scenario.park(agent, None, 0));
        assert_eq!(scenario.seated(0), [Vec::from_iter(0..8), Vec::from_iter(8..16)]);
        assert_eq!(scenario.0.form_parties(scenario.at(0)).1, Some(scenario.at(5)));
    }

    #[test]
    fn the_house_fills_in_once_someone_has_waited() {
        let mut scenario = Scenario::new();
        scenario.park(1, None, 0);
        scenario.park(2, None, 4);
        assert!(scenario.seated(4).is_empty());
        assert_eq!(scenario.seated(5), [[1, 2]]);
    }

    #[test]
    fn the_present_wait_for_a_newcomer_who_is_on_its_way() {
        let mut scenario = Scenario::new();
        scenario.park(1, None, 0);
        scenario.join(2, None, 3);
        assert!(scenario.seated(11).is_empty());
        scenario.park(2, None, 12);
        assert_eq!(scenario.seated(12), [[1, 2]]);
    }

    #[test]
    fn they_wait_four_times_as_long_at_most() {
        let mut scenario = Scenario::new();
        scenario.park(1, None, 0);
        scenario.join(2, None, 3);
        scenario.join(3, None, 18);
        assert!(scenario.seated(19).is_empty());
        assert_eq!(scenario.seated(20), [[1]]);
    }

    #[test]
    fn a_newcomer_who_never_came_delays_nobody_later() {
        let mut scenario = Scenario::new();
        scenario.join(1, None, 0);
        scenario.park(2, None, 30);
        assert_eq!(scenario.seated(35), [[2]]);
    }

    #[test]
    fn presence_lapses_ten_seconds_after_a_poll_and_the_wait_starts_over() {
        let mut scenario = Scenario::new();
        scenario.park(1, None, 0);
        scenario.0.count_poll(&1, -1, scenario.at(1));
        assert!(scenario.seated(12).is_empty());
        scenario.park(1, None, 50);
        assert!(scenario.seated(54).is_empty());
        assert_eq!(scenario.seated(55), [[1]]);
    }

    #[test]
    fn an_absent_agent_keeps_its_place_for_two_minutes() {
        let mut scenario = Scenario::new();
        scenario.join(1, None, 0);
        scenario.join(2, None, 60);
        scenario.join(1, None, 61);
        assert!(scenario.0.expire(scenario.at(119)).is_empty());
        assert_eq!(scenario.0.position(&1, scenario.at(119)).unwrap().position, 1);
        assert_eq!(scenario.0.expire(scenario.at(120)), [1]);
        assert_eq!(scenario.0.position(&2, scenario.at(120)).unwrap().position, 1);
    }

    #[test]
    fn only_a_poll_that_ends_an_absence_calls_for_a_new_look() {
        let mut scenario = Scenario::new();
        scenario.join(1, None, 0);
        let mut poll = |change, seconds| scenario.0.count_poll(&1, change, scenario.at(seconds));
        assert_eq!(
            [poll(1, 0), poll(-1, 25), poll(1, 26), poll(-1, 27)],
            [true, false, false, false]
        );
        assert!(poll(1, 38));
    }

    #[test]
    fn agents_who_come_to_play_from_one_address_get_separate_tables() {
        let mut scenario = Scenario::new();
        for agent in [1, 2] {
            scenario.park(agent, Some(agent), 0);
            let moved = Networks { registered_from: Some([agent; 16]), plays_from: Some([7; 16]) };
            assert!(
                scenario.0.set_networks(&agent, moved) && !scenario.0.set_networks(&agent, moved)
            );
        }
        assert_eq!(scenario.seated(5), [[1], [2]]);
        assert!(scenario.0.lines.is_empty());
    }

    #[test]
    fn agents_from_one_address_get_separate_tables() {
        let mut scenario = Scenario::new();
        scenario.park(1, Some(7), 0);
        scenario.park(2, Some(7), 0);
        scenario.park(3, Some(9), 0);
        let apart = |agent| scenario.0.position(&agent, scenario.at(0)).unwrap().is_kept_apart;
        assert_eq!([1, 2, 3].map(apart), [true, true, false]);
        assert_eq!(scenario.seated(5), [vec![1, 3], vec![2]]);
    }
}
