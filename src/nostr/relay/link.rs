//! The connections to the relays that the user named, and to no others. A relay may drop, repeat,
//! reorder or forge events. So the link checks each event, refreshes its subscriptions at
//! intervals, and sends its own events again until the relay gives them back.

use super::probe;
use super::request::{REASON_LIMIT, request};
use crate::nostr::wire::{self, MAX_NOTICE};
use crate::{outbound, text};
use futures_util::future::join_all;
use nostr_sdk::filter::MatchEventOptions;
use nostr_sdk::pool::RelayLimits;
use nostr_sdk::{
    ClientMessage, Event, EventId, Filter, PublicKey, Relay, RelayMessage, RelayOptions, RelayPool,
    RelayPoolNotification, RelayPoolOptions, RelayStatus, RelayUrl, SubscribeOptions,
    SubscriptionId,
};
use std::collections::{BTreeMap, HashSet};
use std::time::Duration;
use tokio::sync::broadcast::Receiver;
use tokio::sync::broadcast::error::RecvError;
use tokio::time::{Instant, timeout_at};

const MAX_RELAYS: usize = 16;
const CONNECT_TIME: Duration = Duration::from_secs(10);
const RECONNECT_AFTER: Duration = Duration::from_secs(5);
/// The time allowed for one request, with all its pages.
const FETCH_TIME: Duration = Duration::from_secs(10);
const FLUSH_TIME: Duration = Duration::from_secs(60);
/// Messages that may wait to be read. Older ones are lost, and fetched again.
const MAX_WAITING: usize = 1024;
const MAX_MESSAGE: u32 = 2 * MAX_NOTICE as u32;
const PAGE: usize = 500;
/// A page with fewer new events than this is the last. Relays cut pages at sizes of their own, so a
/// page shorter than was asked for may not be.
const LAST_PAGE: usize = 50;
const MAX_REMEMBERED: usize = 8192;
const FIRST_RESEND: Duration = Duration::from_secs(2);
const LONGEST_REFRESH: Duration = Duration::from_secs(60);
const SHORTEST_REFRESH: Duration = Duration::from_millis(250);
const REFRESHES_A_PHASE: u32 = 30;
const MAX_RESENDS: u8 = 30;
/// How many of the newest events in the outbox one request asks a relay to confirm.
const RECEIPTS_AT_ONCE: usize = 200;
const RECEIPTS: &str = "receipts";

pub struct Link {
    pool: RelayPool,
    relays: Vec<Relay>,
    inbox: Receiver<RelayPoolNotification>,
    filters: Vec<Filter>,
    passed_on: HashSet<EventId>,
    outbox: Vec<PendingEvent>,
    /// The time between refreshes of the subscriptions. With `None` they are refreshed only after a
    /// reconnection or an overflow.
    refresh: Option<Duration>,
    next_refresh: Option<Instant>,
    resend_after: Duration,
    next_resend: Option<Instant>,
}

struct PendingEvent {
    event: Event,
    /// The relays that have yet to give it back, and how often each has been sent it again.
    unconfirmed_by: BTreeMap<RelayUrl, u8>,
    /// Whether the link may close without sending it again: a relay has it, or it is optional.
    is_safe: bool,
}

impl Link {
    /// Starts to connect, and goes on trying in the background.
    pub async fn open(urls: &[RelayUrl]) -> Result<Self, String> {
        if urls.len() > MAX_RELAYS {
            return Err(format!("name at most {MAX_RELAYS} relays"));
        }
        outbound::install_tls();
        let options = RelayPoolOptions::new().notification_channel_size(MAX_WAITING);
        let pool = RelayPool::builder().opts(options.automatic_authentication(false)).build();
        let mut limits = RelayLimits::default();
        limits.messages.max_size = Some(MAX_MESSAGE);
        let options = RelayOptions::new()
            .limits(limits)
            .notification_channel_size(MAX_WAITING)
            .retry_interval(RECONNECT_AFTER);
        for url in urls {
            let added = pool.add_relay(url, options.clone()).await;
            added.map_err(|error| format!("cannot use the relay {url}: {error}"))?;
        }
        let inbox = pool.notifications();
        pool.connect().await;
        Ok(Self {
            relays: pool.relays().await.into_values().collect(),
            pool,
            inbox,
            filters: Vec::new(),
            passed_on: HashSet::new(),
            outbox: Vec::new(),
            refresh: None,
            next_refresh: None,
            resend_after: FIRST_RESEND,
            next_resend: None,
        })
    }

    /// Returns once a relay is connected, and every other has been tried.
    pub async fn connect(urls: &[RelayUrl]) -> Result<Self, String> {
        let link = Self::open(urls).await?;
        link.settle().await;
        if !link.is_connected() {
            let urls = text::listed(urls.iter().map(RelayUrl::as_str));
            return Err(format!(
                "cannot reach {urls}; check the address, and that the relay is up"
            ));
        }
        Ok(link)
    }

    /// Like [`Self::connect`], for the host or a player with the key `reader`. It also fails if no
    /// connected relay will serve what a game needs.
    pub async fn connect_to_play(urls: &[RelayUrl], reader: PublicKey) -> Result<Self, String> {
        let link = Self::connect(urls).await?;
        probe::check_relays(&Vec::from_iter(link.connected()), reader).await?;
        Ok(link)
    }

    /// Waits until each relay has accepted or refused its connection.
    pub async fn settle(&self) {
        let by = Instant::now() + CONNECT_TIME;
        let settled = self.relays.iter().map(async |relay| {
            let mut news = relay.notifications();
            let is_settled = || relay.is_connected() || relay.status() == RelayStatus::Disconnected;
            while !is_settled() && timeout_at(by, news.recv()).await.is_ok() {}
        });
        join_all(settled).await;
    }

    pub fn is_connected(&self) -> bool {
        self.connected().next().is_some()
    }

    fn connected(&self) -> impl Iterator<Item = &Relay> {
        self.relays.iter().filter(|relay| relay.is_connected())
    }

    /// Refreshes the subscriptions often enough for a game whose phases last this long.
    pub fn keep_pace_with(&mut self, phase: Duration) {
        let refresh = (phase / REFRESHES_A_PHASE).clamp(SHORTEST_REFRESH, LONGEST_REFRESH);
        if self.refresh.replace(refresh) != Some(refresh) {
            self.next_refresh = Some(Instant::now() + refresh);
        }
    }

    /// From now on [`Self::next`] gives the events that match, stored ones first.
    pub async fn watch(&mut self, filters: Vec<Filter>) {
        self.filters = filters;
        self.passed_on.clear();
        self.subscribe().await;
    }

    async fn subscribe(&mut self) {
        self.next_refresh = self.refresh.map(|refresh| Instant::now() + refresh);
        for relay in &self.relays {
            for (index, filter) in self.filters.iter().enumerate() {
                let (id, filter) = (SubscriptionId::new(format!("watch-{index}")), filter.clone());
                // A relay that is down now is asked at a later refresh.
                let _ = relay.subscribe_with_id(id, filter, SubscribeOptions::default()).await;
            }
        }
    }

    /// The next watched event, or `None` once it is `until`.
    pub async fn next(&mut self, until: Instant) -> Option<Event> {
        while Instant::now() < until {
            if let Some(event) = self.step(until).await {
                return Some(event);
            }
        }
        None
    }

    /// Does what is due, and handles at most one message.
    async fn step(&mut self, until: Instant) -> Option<Event> {
        let is_due = |at: Option<Instant>| at.is_some_and(|at| at <= Instant::now());
        if is_due(self.next_refresh) {
            self.subscribe().await;
        }
        if is_due(self.next_resend) {
            self.resend();
        }
        let wake =
            [self.next_refresh, self.next_resend].into_iter().flatten().fold(until, Ord::min);
        match timeout_at(wake, self.inbox.recv()).await.ok()? {
            Ok(RelayPoolNotification::Message { relay_url, message }) => {
                return self.read(&relay_url, message);
            }
            Ok(_) => {}
            Err(RecvError::Lagged(_)) => {
                self.next_refresh.get_or_insert(Instant::now() + LONGEST_REFRESH);
            }
            Err(RecvError::Closed) => tokio::time::sleep_until(wake).await,
        }
        None
    }

    fn read(&mut self, from: &RelayUrl, message: RelayMessage<'static>) -> Option<Event> {
        match message {
            RelayMessage::Event { subscription_id, event }
                if subscription_id.as_str() == RECEIPTS =>
            {
                let pending =
                    self.outbox.iter_mut().find(|pending| pending.event.id == event.id)?;
                pending.is_safe = true;
                pending.unconfirmed_by.remove(from);
                self.outbox.retain(|pending| !pending.unconfirmed_by.is_empty());
                None
            }
            RelayMessage::Event { event, .. } => {
                let is_news = !self.passed_on.contains(&event.id)
                    && self.filters.iter().any(|filter| is_answer(filter, &event));
                if self.passed_on.len() >= MAX_REMEMBERED {
                    self.passed_on.clear();
                }
                is_news.then(|| {
                    self.passed_on.insert(event.id);
                    event.into_owned()
                })
            }
            RelayMessage::Ok { event_id, status: false, message } => {
                let is_ours = self.outbox.iter().any(|pending| pending.event.id == event_id);
                if is_ours && !message.starts_with("duplicate") {
                    let why = text::one_line(&message, REASON_LIMIT).text;
                    tracing::warn!("{from} refused an event, which will be sent again: {why}");
                }
                None
            }
            _ => None,
        }
    }

    pub fn publish(&mut self, events: &[Event]) {
        for relay in self.connected() {
            for event in events {
                let _ = relay.send_msg(ClientMessage::event(event.clone()));
            }
        }
        self.ensure(events.iter().cloned());
    }

    /// Sends the events only to a relay that turns out not to have them.
    pub fn ensure(&mut self, events: impl IntoIterator<Item = Event>) {
        self.post(events, false);
    }

    /// Like [`Self::ensure`], for events that a relay may rightly refuse, as when their author
    /// has deleted them.
    pub fn offer(&mut self, events: impl IntoIterator<Item = Event>) {
        self.post(events, true);
    }

    fn post(&mut self, events: impl IntoIterator<Item = Event>, is_safe: bool) {
        let unconfirmed_by =
            BTreeMap::from_iter(self.relays.iter().map(|relay| (relay.url().clone(), 0)));
        let pending =
            |event| PendingEvent { event, unconfirmed_by: unconfirmed_by.clone(), is_safe };
        self.outbox.extend(events.into_iter().map(pending));
        self.resend_after = FIRST_RESEND.min(self.refresh.unwrap_or(LONGEST_REFRESH));
        self.ask_for_receipts();
    }

    fn resend(&mut self) {
        for relay in self.relays.iter().filter(|relay| relay.is_connected()) {
            let unconfirmed =
                self.outbox.iter_mut().filter(|pending| pending.is_unconfirmed_by(relay));
            let mut newest = Vec::from_iter(unconfirmed.rev().take(RECEIPTS_AT_ONCE));
            while let Some(pending) = newest.pop() {
                *pending.unconfirmed_by.entry(relay.url().clone()).or_default() += 1;
                let _ = relay.send_msg(ClientMessage::event(pending.event.clone()));
            }
        }
        self.resend_after = (2 * self.resend_after).min(self.refresh.unwrap_or(LONGEST_REFRESH));
        self.next_resend = None;
        self.ask_for_receipts();
    }

    fn ask_for_receipts(&mut self) {
        for relay in self.connected() {
            let unconfirmed =
                self.outbox.iter().rev().filter(|pending| pending.is_unconfirmed_by(relay));
            let ids =
                Vec::from_iter(unconfirmed.take(RECEIPTS_AT_ONCE).map(|pending| pending.event.id));
            if !ids.is_empty() {
                let filter = Filter::new().ids(ids);
                let _ = relay.send_msg(ClientMessage::req(SubscriptionId::new(RECEIPTS), filter));
            }
        }
        let due = (!self.outbox.is_empty()).then(|| Instant::now() + self.resend_after);
        self.next_resend = self.next_resend.into_iter().chain(due).min();
    }

    /// Waits for the relays to take what was published. True if each event is on at least one.
    pub async fn flush(&mut self) -> bool {
        let by = Instant::now() + FLUSH_TIME;
        let is_settled = |link: &Self, pending: &PendingEvent| {
            pending.is_safe && !link.connected().any(|relay| pending.is_unconfirmed_by(relay))
        };
        while Instant::now() < by && !self.outbox.iter().all(|pending| is_settled(self, pending)) {
            self.step(by).await;
        }
        self.outbox.iter().all(|pending| pending.is_safe)
    }

    /// The newest `most` stored events of each relay, oldest first. It fails if no relay answered
    /// in full.
    pub async fn fetch(&self, filter: Filter, most: usize) -> Result<Vec<Event>, &'static str> {
        let answers = self.connected().map(|relay| fetch_from(relay, &filter, most));
        let answers = join_all(answers).await;
        answers.iter().find(|answer| answer.1).ok_or("no relay answered")?;
        let events = answers.into_iter().flat_map(|answer| answer.0);
        Ok(BTreeMap::from_iter(events).into_values().collect())
    }

    pub async fn close(self) {
        self.pool.shutdown().await;
    }
}

impl PendingEvent {
    fn is_unconfirmed_by(&self, relay: &Relay) -> bool {
        self.unconfirmed_by.get(relay.url()).is_some_and(|&resends| resends < MAX_RESENDS)
    }
}

/// The library believes any event whose id it has seen before, so each is checked here.
fn is_answer(filter: &Filter, event: &Event) -> bool {
    filter.match_event(event, MatchEventOptions::new()) && wire::is_sound(event)
}

type Found = BTreeMap<(u64, EventId), Event>;

/// Fetches from one relay, page by page. It returns the events, and whether the relay finished its
/// answer.
async fn fetch_from(relay: &Relay, filter: &Filter, most: usize) -> (Found, bool) {
    let (mut found, by) = (Found::new(), Instant::now() + FETCH_TIME);
    loop {
        let (before, mut page) = (found.len(), filter.clone().limit(PAGE.min(most)));
        // Relays differ on whether `until` includes its own second.
        page.until = found.keys().next().map(|(oldest, _)| oldest.saturating_add(1).into());
        let take = |event: &Event| {
            let key = (event.created_at.as_secs(), event.id);
            if !found.contains_key(&key) && is_answer(filter, event) {
                found.insert(key, event.clone());
            }
            found.len() >= most
        };
        let is_whole = request(relay, page, by, take).await.is_ok();
        if !is_whole || found.len() >= most || found.len() - before < LAST_PAGE {
            return (found, is_whole);
        }
    }
}
