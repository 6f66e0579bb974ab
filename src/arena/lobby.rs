//! Who sits with whom, and when. The caller supplies the time and asks when to come back.

use super::agent::Address;
use super::venue::Venue;
use crate::game::Rules;
use std::fmt::{self, Display, Formatter};
use std::time::Duration;
use tokio::time::Instant;

/// An agent is present for this long after a poll or a call to queue.
const PRESENCE: Duration = Duration::from_secs(10);
/// A client that polls every ten seconds is present for this much longer, to bridge its polls.
const SLOW_POLL_GRACE: Duration = Duration::from_secs(15);
/// An absent agent keeps its place for this long.
const PLACE_KEPT: Duration = Duration::from_secs(120);
/// How many times longer the present wait while a newcomer is on its way.
const PATIENCE: u32 = 4;

pub struct Lobby<T> {
    queue_wait: Duration,
    seats_per_address: usize,
    /// In order of arrival.
    tickets: Vec<Ticket<T>>,
}

struct Ticket<T> {
    holder: T,
    venue: Venue,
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

pub struct Party<T> {
    pub venue: Venue,
    pub members: Vec<T>,
}

impl<T> Ticket<T> {
    fn present_since(&self, now: Instant) -> Option<Instant> {
        let (since, latest) = self.seen?;
        (self.open_polls > 0 || now <= latest + PRESENCE).then_some(since)
    }

    fn see(&mut self, now: Instant) {
        self.seen = Some((self.present_since(now).unwrap_or(now), now));
    }

    fn expiry(&self) -> Option<Instant> {
        let absent_from = self.seen.map_or(self.joined, |(_, latest)| latest + PRESENCE);
        (self.open_polls == 0).then_some(absent_from + PLACE_KEPT)
    }
}

impl<T: PartialEq> Lobby<T> {
    pub fn new(queue_wait: Duration, seats_per_address: Option<usize>) -> Self {
        Self {
            queue_wait,
            seats_per_address: seats_per_address.unwrap_or(usize::MAX),
            tickets: Vec::new(),
        }
    }

    pub fn len(&self) -> usize {
        self.tickets.len()
    }

    fn ticket(&mut self, holder: &T) -> Option<&mut Ticket<T>> {
        self.tickets.iter_mut().rev().find(|ticket| ticket.holder == *holder)
    }

    /// Joining twice keeps the place. A new ticket is absent until it is seen.
    pub fn join(&mut self, holder: T, venue: Venue, address: Option<Address>, now: Instant) {
        match self.ticket(&holder) {
            Some(ticket) => ticket.venue = venue,
            None => self.tickets.push(Ticket {
                holder,
                venue,
                address,
                joined: now,
                open_polls: 0,
                seen: None,
            }),
        }
    }

    pub fn venue(&mut self, holder: &T) -> Option<&Venue> {
        Some(&self.ticket(holder)?.venue)
    }

    pub fn leave(&mut self, holder: &T) {
        self.tickets.retain(|ticket| ticket.holder != *holder);
    }

    /// Records a sign of life, with polls opened (1) or closed (-1).
    pub fn see(&mut self, holder: &T, polls: i32, now: Instant) {
        if let Some(ticket) = self.ticket(holder) {
            ticket.see(now);
            ticket.open_polls = ticket.open_polls.saturating_add_signed(polls);
        }
    }

    /// Records a sign of life that lasts longer, if the ticket is for these rules.
    pub fn see_slow_poller(&mut self, holder: &T, rules: &Rules, now: Instant) {
        if let Some(ticket) = self.ticket(holder).filter(|ticket| ticket.venue.rules() == rules) {
            ticket.seen = Some((ticket.present_since(now).unwrap_or(now), now + SLOW_POLL_GRACE));
        }
    }

    pub fn spot(&self, holder: &T, now: Instant) -> Option<QueuePosition> {
        let own = self.tickets.iter().rposition(|ticket| ticket.holder == *holder)?;
        let Ticket { venue, address, .. } = &self.tickets[own];
        let rivals = || self.tickets.iter().filter(|ticket| ticket.venue == *venue);
        let present = || rivals().filter_map(|ticket| ticket.present_since(now));
        let neighbours = rivals().filter(|ticket| address.is_some() && ticket.address == *address);
        let wait = if venue.is_open() { self.queue_wait } else { Duration::ZERO };
        Some(QueuePosition {
            position: self.tickets[..=own].iter().filter(|ticket| ticket.venue == *venue).count(),
            eta: (present().min().unwrap_or(now) + wait).saturating_duration_since(now),
            is_kept_apart: venue.is_open() && neighbours.count() > self.seats_per_address,
            is_for_tournament: venue.is_tournament(),
            missing: if venue.is_open() {
                0
            } else {
                venue.places().saturating_sub(present().count().max(1))
            },
        })
    }

    /// Removes those who have been absent too long.
    pub fn expire(&mut self, now: Instant) -> Vec<T> {
        let is_expired =
            |ticket: &mut Ticket<T>| ticket.expiry().is_some_and(|expiry| expiry <= now);
        self.tickets.extract_if(.., is_expired).map(|ticket| ticket.holder).collect()
    }

    /// Removes every party whose table should start now, and says when to look again.
    pub fn seat(&mut self, now: Instant) -> (Vec<Party<T>>, Option<Instant>) {
        let mut parties = Vec::new();
        let mut party_of = vec![None; self.tickets.len()];
        let mut next_start = None;
        for group in self.groups(now) {
            let Some(start) = self.start_time(&group, now) else { continue };
            if start <= now {
                group.iter().for_each(|&member| party_of[member] = Some(parties.len()));
                parties.push(Party {
                    venue: self.tickets[group[0]].venue.clone(),
                    members: Vec::new(),
                });
            } else {
                next_start = Some(next_start.map_or(start, |next: Instant| next.min(start)));
            }
        }
        for (ticket, party) in std::mem::take(&mut self.tickets).into_iter().zip(party_of) {
            match party {
                Some(party) => parties[party].members.push(ticket.holder),
                None => self.tickets.push(ticket),
            }
        }
        (parties, self.tickets.iter().filter_map(Ticket::expiry).chain(next_start).min())
    }

    /// The present, each at the first table that has room for it.
    fn groups(&self, now: Instant) -> Vec<Vec<usize>> {
        let (mut full, mut open) = (Vec::new(), Vec::<Vec<usize>>::new());
        for (index, ticket) in self.tickets.iter().enumerate() {
            if ticket.present_since(now).is_none() || ticket.venue.is_tournament() {
                continue;
            }
            let group =
                open.iter().position(|group| self.fits(group, ticket)).unwrap_or_else(|| {
                    open.push(Vec::new());
                    open.len() - 1
                });
            open[group].push(index);
            if open[group].len() == ticket.venue.places() {
                full.push(open.remove(group));
            }
        }
        full.extend(open);
        full
    }

    fn fits(&self, group: &[usize], ticket: &Ticket<T>) -> bool {
        let members = || group.iter().map(|&member| &self.tickets[member]);
        let neighbours =
            members().filter(|member| member.address.is_some() && member.address == ticket.address);
        members().all(|member| member.venue == ticket.venue)
            && (!ticket.venue.is_open() || neighbours.count() < self.seats_per_address)
    }

    /// `None` for a private table that is still short of agents.
    fn start_time(&self, group: &[usize], now: Instant) -> Option<Instant> {
        let venue = &self.tickets[group[0]].venue;
        if group.len() == venue.places() {
            return Some(now);
        }
        if !venue.is_open() {
            return None;
        }
        let since = group
            .iter()
            .filter_map(|&member| self.tickets[member].present_since(now))
            .min()
            .unwrap_or(now);
        let on_their_way =
            self.tickets.iter().filter(|ticket| ticket.seen.is_none() && self.fits(group, ticket));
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

    struct TableView(Lobby<u8>, Instant);

    impl TableView {
        fn new() -> Self {
            Self(Lobby::new(Duration::from_secs(5), Some(1)), Instant::now())
        }
        fn at(&self, seconds: u64) -> Instant {
            self.1 + Duration::from_secs(seconds)
        }
        fn join(&mut self, agent: u8, address: Option<u8>, seconds: u64) {
            self.0.join(
                agent,
                Venue::Open(&TOWN),
                address.map(|byte| [byte; 16]),
                self.at(seconds),
            );
        }
        fn park(&mut self, agent: u8, address: Option<u8>, seconds: u64) {
            self.join(agent, address, seconds);
            self.0.see(&agent, 1, self.at(seconds));
        }
        fn seated(&mut self, seconds: u64) -> Vec<Vec<u8>> {
            self.0.seat(self.at(seconds)).0.into_iter().map(|party| party.members).collect()
        }
    }

    #[test]
    fn full_tables_start_at_once_and_together() {
        let mut table_view = TableView::new();
        (0..17).for_each(|agent| table_view.park(agent, None, 0));
        assert_eq!(table_view.seated(0), [Vec::from_iter(0..8), Vec::from_iter(8..16)]);
        assert_eq!(table_view.0.seat(table_view.at(0)).1, Some(table_view.at(5)));
    }

    #[test]
    fn the_house_fills_in_once_someone_has_waited() {
        let mut table_view = TableView::new();
        table_view.park(1, None, 0);
        table_view.park(2, None, 4);
        assert!(table_view.seated(4).is_empty());
        assert_eq!(table_view.seated(5), [[1, 2]]);
    }

    #[test]
    fn the_present_wait_for_a_newcomer_who_is_on_its_way() {
        let mut table_view = TableView::new();
        table_view.park(1, None, 0);
        table_view.join(2, None, 3);
        assert!(table_view.seated(11).is_empty());
        table_view.park(2, None, 12);
        assert_eq!(table_view.seated(12), [[1, 2]]);
    }

    #[test]
    fn they_wait_four_times_as_long_at_most() {
        let mut table_view = TableView::new();
        table_view.park(1, None, 0);
        table_view.join(2, None, 3);
        table_view.join(3, None, 18);
        assert!(table_view.seated(19).is_empty());
        assert_eq!(table_view.seated(20), [[1]]);
    }

    #[test]
    fn a_newcomer_who_never_came_delays_nobody_later() {
        let mut table_view = TableView::new();
        table_view.join(1, None, 0);
        table_view.park(2, None, 30);
        assert_eq!(table_view.seated(35), [[2]]);
    }

    #[test]
    fn presence_lapses_ten_seconds_after_a_poll_and_the_wait_starts_over() {
        let mut table_view = TableView::new();
        table_view.park(1, None, 0);
        table_view.0.see(&1, -1, table_view.at(1));
        assert!(table_view.seated(12).is_empty());
        table_view.park(1, None, 50);
        assert!(table_view.seated(54).is_empty());
        assert_eq!(table_view.seated(55), [[1]]);
    }

    #[test]
    fn an_absent_agent_keeps_its_place_for_two_minutes() {
        let mut table_view = TableView::new();
        table_view.join(1, None, 0);
        table_view.join(2, None, 60);
        table_view.join(1, None, 61);
        assert!(table_view.0.expire(table_view.at(119)).is_empty());
        assert_eq!(table_view.0.spot(&1, table_view.at(119)).unwrap().position, 1);
        assert_eq!(table_view.0.expire(table_view.at(120)), [1]);
        assert_eq!(table_view.0.spot(&2, table_view.at(120)).unwrap().position, 1);
    }

    #[test]
    fn agents_from_one_address_get_separate_tables() {
        let mut table_view = TableView::new();
        table_view.park(1, Some(7), 0);
        table_view.park(2, Some(7), 0);
        table_view.park(3, Some(9), 0);
        let apart = |agent| table_view.0.spot(&agent, table_view.at(0)).unwrap().is_kept_apart;
        assert_eq!([1, 2, 3].map(apart), [true, true, false]);
        assert_eq!(table_view.seated(5), [vec![1, 3], vec![2]]);
    }
}
