//! The queue: who sits with whom, and when. It is pure. The caller supplies the time, and is told
//! when to look again.

use super::game_kind::GameKind;
use crate::arena::agents::Address;
use indexmap::IndexMap;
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

/// `T` names an agent.
pub struct Queue<T> {
    queue_wait: Duration,
    seats_per_address: usize,
    /// In order of arrival.
    tickets: IndexMap<T, Ticket>,
    /// Those whose table has been formed, while its game is being stored.
    being_seated: HashMap<T, Ticket>,
}

struct Ticket {
    kind: GameKind,
    address: Option<Address>,
    joined: Instant,
    open_polls: u32,
    /// The start of its latest spell of presence, and the latest sign of life in it.
    seen: Option<(Instant, Instant)>,
}

/// A place in the queue.
#[derive(Clone, Copy, Debug, PartialEq)]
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
    const BEING_SEATED: Self = Self {
        position: 1,
        eta: Duration::ZERO,
        is_kept_apart: false,
        missing: 0,
        is_for_tournament: false,
    };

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

impl Ticket {
    fn new(kind: GameKind, address: Option<Address>, now: Instant) -> Self {
        Self { kind, address, joined: now, open_polls: 0, seen: None }
    }

    fn present_since(&self, now: Instant) -> Option<Instant> {
        let (since, latest) = self.seen?;
        (self.open_polls > 0 || now <= latest + PRESENCE).then_some(since)
    }

    /// `None` while a poll is open.
    fn expiry(&self) -> Option<Instant> {
        let absent_from = self.seen.map_or(self.joined, |(_, latest)| latest + PRESENCE);
        (self.open_polls == 0).then_some(absent_from + PLACE_KEPT)
    }
}

impl<T: Clone + Eq + Hash> Queue<T> {
    pub fn new(queue_wait: Duration, seats_per_address: Option<usize>) -> Self {
        Self {
            queue_wait,
            seats_per_address: seats_per_address.unwrap_or(usize::MAX),
            tickets: IndexMap::new(),
            being_seated: HashMap::new(),
        }
    }

    /// How many are waiting for a table to be formed.
    pub fn len(&self) -> usize {
        self.tickets.len()
    }

    /// Joining twice keeps the place. A new ticket is absent until it is marked present.
    pub fn join(&mut self, holder: T, kind: GameKind, address: Option<Address>, now: Instant) {
        match self.tickets.get_mut(&holder) {
            Some(ticket) => ticket.kind = kind,
            None => _ = self.tickets.insert(holder, Ticket::new(kind, address, now)),
        }
    }

    /// What the holder waits for. `None` once its table has been formed.
    pub fn kind_wanted(&self, holder: &T) -> Option<&GameKind> {
        Some(&self.tickets.get(holder)?.kind)
    }

    /// Everyone who waits for `kind`, in order of arrival, and whether each is present.
    pub fn waiting_for(&self, kind: &GameKind, now: Instant) -> Vec<(T, bool)> {
        let wanting = self.tickets.iter().filter(|(_, ticket)| ticket.kind == *kind);
        wanting.map(|(holder, it)| (holder.clone(), it.present_since(now).is_some())).collect()
    }

    pub fn is_being_seated(&self, holder: &T) -> bool {
        self.being_seated.contains_key(holder)
    }

    /// Says whether the holder was waiting. One that is being seated cannot leave.
    pub fn leave(&mut self, holder: &T) -> bool {
        self.tickets.shift_remove(holder).is_some()
    }

    /// Removes the holder, even while it is being seated.
    pub fn remove(&mut self, holder: &T) {
        if self.being_seated.remove(holder).is_none() {
            self.leave(holder);
        }
    }

    /// Puts one whose game could not be stored at the back of the queue, absent.
    pub fn put_back(&mut self, holder: T, now: Instant) {
        if let Some(Ticket { kind, address, .. }) = self.being_seated.remove(&holder) {
            self.join(holder, kind, address, now);
        }
    }

    /// Records a sign of life, which keeps the holder present for `grace` longer than usual.
    pub fn mark_present(&mut self, holder: &T, grace: Duration, now: Instant) {
        if let Some(ticket) = self.tickets.get_mut(holder) {
            ticket.seen = Some((ticket.present_since(now).unwrap_or(now), now + grace));
        }
    }

    /// Records that a poll opened (1) or closed (-1). Either is a sign of life.
    pub fn count_poll(&mut self, holder: &T, change: i32, now: Instant) {
        self.mark_present(holder, Duration::ZERO, now);
        if let Some(ticket) = self.tickets.get_mut(holder) {
            ticket.open_polls = ticket.open_polls.saturating_add_signed(change);
        }
    }

    pub fn position(&self, holder: &T, now: Instant) -> Option<QueuePosition> {
        let Some((own, _, Ticket { kind, address, .. })) = self.tickets.get_full(holder) else {
            return self.is_being_seated(holder).then_some(QueuePosition::BEING_SEATED);
        };
        let is_rival = |ticket: &&Ticket| ticket.kind == *kind;
        let rivals = || self.tickets.values().filter(is_rival);
        let present = || rivals().filter_map(|ticket| ticket.present_since(now));
        let neighbours = rivals().filter(|ticket| address.is_some() && ticket.address == *address);
        let wait = if kind.is_public() { self.queue_wait } else { Duration::ZERO };
        Some(QueuePosition {
            position: self.tickets.values().take(own + 1).filter(is_rival).count(),
            eta: (present().min().unwrap_or(now) + wait).saturating_duration_since(now),
            is_kept_apart: kind.is_public() && neighbours.count() > self.seats_per_address,
            is_for_tournament: kind.is_tournament(),
            missing: if kind.is_public() {
                0
            } else {
                kind.party_size().saturating_sub(present().count().max(1))
            },
        })
    }

    /// Removes those who have been absent too long.
    pub fn expire(&mut self, now: Instant) -> Vec<T> {
        let is_expired =
            |_: &T, ticket: &mut Ticket| ticket.expiry().is_some_and(|expiry| expiry <= now);
        self.tickets.extract_if(.., is_expired).map(|(holder, _)| holder).collect()
    }

    /// Forms every party whose table should start now, and says when to look again.
    pub fn form_parties(&mut self, now: Instant) -> (Vec<Party<T>>, Option<Instant>) {
        let mut parties = Vec::new();
        let mut party_of = HashMap::new();
        let mut later_starts = Vec::new();
        for group in self.groups(now) {
            match self.start_time(&group, now) {
                Some(start) if start <= now => {
                    party_of.extend(group.iter().map(|&member| (member, parties.len())));
                    let kind = self.tickets[group[0]].kind.clone();
                    parties.push(Party { kind, members: Vec::new() });
                }
                start => later_starts.extend(start),
            }
        }
        if !parties.is_empty() {
            for (index, (holder, ticket)) in
                std::mem::take(&mut self.tickets).into_iter().enumerate()
            {
                if let Some(&party) = party_of.get(&index) {
                    parties[party].members.push(holder.clone());
                    self.being_seated.insert(holder, ticket);
                } else {
                    self.tickets.insert(holder, ticket);
                }
            }
        }
        (parties, self.tickets.values().filter_map(Ticket::expiry).chain(later_starts).min())
    }

    /// Groups the agents who are present into tables, first fit. A group lists tickets by index.
    fn groups(&self, now: Instant) -> Vec<Vec<usize>> {
        let (mut full, mut open) = (Vec::new(), Vec::<Vec<usize>>::new());
        for (index, ticket) in self.tickets.values().enumerate() {
            if ticket.present_since(now).is_none() || ticket.kind.is_tournament() {
                continue;
            }
            let group =
                open.iter().position(|group| self.fits(group, ticket)).unwrap_or_else(|| {
                    open.push(Vec::new());
                    open.len() - 1
                });
            open[group].push(index);
            if open[group].len() == ticket.kind.party_size() {
                full.push(open.remove(group));
            }
        }
        full.extend(open);
        full
    }

    fn fits(&self, group: &[usize], ticket: &Ticket) -> bool {
        let members = || group.iter().map(|&member| &self.tickets[member]);
        let neighbours =
            members().filter(|member| member.address.is_some() && member.address == ticket.address);
        members().all(|member| member.kind == ticket.kind)
            && (!ticket.kind.is_public() || neighbours.count() < self.seats_per_address)
    }

    /// When the group's table should start. `None` for a private one that is still short of agents.
    fn start_time(&self, group: &[usize], now: Instant) -> Option<Instant> {
        let kind = &self.tickets[group[0]].kind;
        if group.len() == kind.party_size() {
            return Some(now);
        }
        if !kind.is_public() {
            return None;
        }
        let since = group
            .iter()
            .filter_map(|&member| self.tickets[member].present_since(now))
            .min()
            .unwrap_or(now);
        let on_their_way = self
            .tickets
            .values()
            .filter(|ticket| ticket.seen.is_none() && self.fits(group, ticket));
        let usual = since + self.queue_wait;
        match on_their_way.map(|ticket| ticket.joined).max() {
            Some(joined) => Some(usual.max(since.min(joined) + self.queue_wait * PATIENCE)),
            None => Some(usual),
        }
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
                address.map(|byte| [byte; 16]),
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
