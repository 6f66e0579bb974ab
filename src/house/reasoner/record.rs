//! The public record of a game: who said and did what, and the beliefs that follow from it.
//!
//! It reads only the lines that everyone sees, so it is the same from whichever seat it is built.
//! The reasoners at one table can therefore share one, and hear and weigh each speech once.

use super::beliefs::{Beliefs, protector_among};
use super::evidence;
use super::said::Said;
use crate::game::{Cause, Event, Line, LineKind, MAX_SEATS, Power, Role, Seat, Seats, Talk, View};
use crate::house::listen::{self, Remark, SeatNames, Statement};

/// One player's public record.
#[derive(Clone, Default)]
pub struct PlayerRecord {
    /// The role that they claim now.
    pub claim: Option<Role>,
    /// Whether they have ever claimed each role.
    has_claimed: [bool; Role::COUNT],
    /// The visions that they have reported, as a target and whether it was a wolf.
    pub reports: Vec<(Seat, bool)>,
    /// The potions that they say they have used.
    pub potions: Vec<(Power, Seat)>,
    pub accused: Seats,
    pub defended: Seats,
    /// Whether they claimed to be the seer only after pushing another player and being accused.
    pub has_claimed_late: bool,
    /// How many turns to speak they have had, and the last day on which they used one.
    pub turns: u16,
    pub last_spoke_on: Option<u8>,
    /// The day and cause of their death, and the role that it showed.
    pub death: Option<(u8, Cause)>,
    pub shown: Option<Role>,
    pub today: Today,
    /// The roles that another player has claimed, and that this player did not dispute in a later
    /// speech.
    pub undisputed: Vec<Role>,
}

impl PlayerRecord {
    pub fn has_claimed(&self, role: Role) -> bool {
        self.has_claimed[role as usize]
    }
}

/// What one player has said today.
#[derive(Clone, Copy, Default)]
pub struct Today {
    pub turns: u8,
    pub plan: Option<Seat>,
    /// The number of the line in which they last gave their plan.
    pub planned_at: usize,
    pub accused: Seats,
    pub defended: Seats,
    /// Whether anyone has put a question to them.
    pub was_asked: bool,
    /// The first thing that they said today which the record refutes.
    pub false_statement: Option<Statement>,
    /// Who has accused or questioned this player since it last spoke.
    pub accusers: Seats,
    pub askers: Seats,
    /// The players whose accusation or question this player has had a turn to answer.
    pub answered: Seats,
}

#[derive(Clone, Copy)]
pub struct Ballot {
    pub day: u8,
    pub voter: Seat,
    pub target: Option<Seat>,
    pub promised: Option<Seat>,
}

/// The first call of a day to vote somebody out.
#[derive(Clone, Copy)]
struct VoteCall {
    day: u8,
    by: Seat,
    against: Seat,
}

#[derive(Clone)]
pub struct Record {
    pub beliefs: Beliefs,
    players: [PlayerRecord; MAX_SEATS],
    pub ballots: Vec<Ballot>,
    vote_calls: Vec<VoteCall>,
    /// The true and incriminating statements with which players have backed their votes today, each
    /// with the player who made it first.
    reasons: Vec<(Seat, Statement)>,
    /// The remarks of the next speech, if a rollout has left out its words.
    pub unworded: Option<Vec<Remark>>,
    pub said: Said,
    /// The player who has just claimed a power or reported a vision. It is cleared when somebody
    /// else speaks.
    pub latest_claimant: Option<Seat>,
    /// The number of the line that holds the latest claim to a power or reported vision.
    latest_claim_at: usize,
    /// The numbers of the lines that hold a new claim to a power.
    pub power_claims_at: Vec<usize>,
    pub seat_names: SeatNames,
    /// Who was alive at the last line read.
    alive: Seats,
    /// The night's victims. They are kept until the day's talk begins, and then weighed together.
    night_victims: Option<Seats>,
    has_had_quiet_night: bool,
    /// How many lines have been read. The record numbers lines by counting the public ones.
    lines_read: usize,
}

impl Record {
    /// Makes an empty record for the view's table.
    pub fn new(view: &View<'_>) -> Self {
        let names = Vec::from_iter(view.players.iter().map(|player| player.name));
        Self {
            beliefs: Beliefs::new(view.deal()),
            players: Default::default(),
            ballots: Vec::new(),
            vote_calls: Vec::new(),
            reasons: Vec::new(),
            unworded: None,
            said: Said::default(),
            latest_claimant: None,
            latest_claim_at: 0,
            power_claims_at: Vec::new(),
            seat_names: SeatNames::new(&names, view.deal()),
            alive: Seats::first(view.players.len()),
            night_victims: None,
            has_had_quiet_night: false,
            lines_read: 0,
        }
    }

    /// Reads the view's public lines that it has not read yet.
    pub fn catch_up(&mut self, view: &View<'_>) {
        self.read_lines(view, &view.lines);
    }

    /// Like [`Record::catch_up`], for a transcript that may stop before the view's does.
    pub fn read_lines(&mut self, view: &View<'_>, transcript: &[Line<'_>]) {
        for line in public_lines(transcript).skip(self.lines_read) {
            self.read(view, line.event, line.day);
            self.lines_read += 1;
        }
    }

    /// Yields the view's lines that it has read.
    pub fn lines_read<'a>(&self, view: &'a View<'a>) -> impl Iterator<Item = &'a Line<'a>> {
        public_lines(&view.lines).take(self.lines_read)
    }

    pub fn of(&self, seat: Seat) -> &PlayerRecord {
        &self.players[seat.index()]
    }

    pub fn claimants(&self, role: Role) -> Seats {
        Seats::first(MAX_SEATS).filter(|seat| self.of(seat).claim == Some(role))
    }

    /// Returns the players who say that they will vote for `target` today.
    pub fn backers(&self, target: Seat) -> Seats {
        Seats::first(MAX_SEATS).filter(|seat| self.of(seat).today.plan == Some(target))
    }

    /// Returns who was first to call for a vote against `target` on `day`.
    pub fn first_to_call(&self, day: u8, target: Seat) -> Option<Seat> {
        self.vote_calls
            .iter()
            .find(|call| (call.day, call.against) == (day, target))
            .map(|it| it.by)
    }

    /// Yields the author of each reason given against `target` today, unless it has since been
    /// caught in a false statement.
    pub fn arguers(&self, target: Seat) -> impl Iterator<Item = Seat> {
        let against = self.reasons.iter().filter(move |reason| reason.1.about == target);
        against.map(|reason| reason.0).filter(|&seat| self.of(seat).today.false_statement.is_none())
    }

    /// Whether the statement has counted as a reason today, with whatever day it named.
    pub fn was_cited(&self, statement: Statement) -> bool {
        self.reasons
            .iter()
            .any(|&(_, cited)| Statement { when: statement.when, ..cited } == statement)
    }

    /// Returns the backers of `target` whose plan is not outdated.
    pub fn firm_backers(&self, view: &View<'_>, target: Seat) -> Seats {
        self.backers(target).filter(|seat| !self.is_outdated(view, seat))
    }

    /// Whether a player's vote plan was made before the latest claim, so that they may have dropped
    /// it without saying so. Where talk goes in rounds, everyone speaks again and no plan is
    /// outdated.
    fn is_outdated(&self, view: &View<'_>, seat: Seat) -> bool {
        let player = self.of(seat);
        view.rules.talk != Talk::Rounds
            && player.today.planned_at < self.latest_claim_at
            && player.today.plan.is_none_or(|target| !player.reports.contains(&(target, true)))
    }

    fn read(&mut self, view: &View<'_>, event: &Event, day: u8) {
        match *event {
            Event::Spoke { seat, ref text, .. } => {
                self.hear(view, seat, text.as_deref().unwrap_or_default(), day)
            }
            Event::BallotShown { seat, target } => self.note_ballot(view, seat, target, day),
            Event::Died { seat, cause, role } => self.note_death(seat, cause, role, day),
            Event::NobodyDied => {
                (self.night_victims, self.has_had_quiet_night) = (Some(Seats::NONE), true)
            }
            Event::NightFell { .. } | Event::LastWordsOpened { .. } => {
                self.weigh_hidden_deaths(view)
            }
            Event::RoundOpened { round: 1, .. } | Event::TalkOpened => {
                self.weigh_hidden_deaths(view);
                self.players.iter_mut().for_each(|player| player.today = Today::default());
                self.reasons.clear();
                self.latest_claimant = None;
            }
            _ => {}
        }
    }

    /// Learns from the night's deaths, and from the fact that the game has not ended. It does
    /// nothing where deaths show roles, since those say more.
    fn weigh_hidden_deaths(&mut self, view: &View<'_>) {
        let (alive, night_victims) = (self.alive, self.night_victims.take());
        if view.rules.death_reveals_role {
            return;
        }
        if let Some((victims, protector)) = night_victims.zip(protector_among(view.deal())) {
            self.beliefs.weigh_protector(alive.or(victims), |has_protector, wolves| {
                evidence::dawn(has_protector, wolves, victims, protector)
            });
        }
        self.beliefs
            .rule_out(|wolves| !(1..alive.len().div_ceil(2)).contains(&wolves.among(alive).len()));
    }

    fn hear(&mut self, view: &View<'_>, speaker: Seat, text: &str, day: u8) {
        let remarks = self.unworded.take().unwrap_or_else(|| {
            self.said.add(view, text, day);
            listen::hear(text, speaker, &self.seat_names)
        });
        let player = &mut self.players[speaker.index()];
        let (earlier, had_claimed) = (player.today, player.has_claimed(Role::Seer));
        player.turns += 1;
        player.last_spoke_on = (!text.is_empty()).then_some(day).or(player.last_spoke_on);
        player.today.turns += 1;
        player.today.answered = earlier.answered.or(earlier.accusers).or(earlier.askers);
        (player.today.accusers, player.today.askers) = (Seats::NONE, Seats::NONE);
        self.latest_claimant = self.latest_claimant.filter(|&seat| seat == speaker);
        for &remark in &remarks {
            self.note_remark(view, speaker, remark, day);
        }
        // A reason backs the vote that the speech calls for, which may come after it.
        for remark in remarks {
            if let Remark::Recalls(statement) = remark {
                self.note_statement(view, speaker, statement, day);
            }
        }
        if !had_claimed && self.of(speaker).has_claimed(Role::Seer) {
            self.weigh_timing_of_claim(view, speaker, earlier);
        }
        for role in [Role::Seer, Role::Witch] {
            let claimants = self.claimants(role);
            let undisputed = &mut self.players[speaker.index()].undisputed;
            if !claimants.is_empty() && !claimants.contains(speaker) && !undisputed.contains(&role)
            {
                undisputed.push(role);
                self.beliefs.weigh_role(speaker, |held, _| evidence::undisputed_claim(held, role));
            }
        }
    }

    fn note_remark(&mut self, view: &View<'_>, speaker: Seat, remark: Remark, day: u8) {
        match remark {
            Remark::Claims(role) if view.deal().contains(&role) => self.note_claim(speaker, role),
            Remark::Claims(_) | Remark::Recalls(_) => {}
            Remark::Reports { target, is_wolf } => self.note_report(speaker, target, is_wolf, day),
            Remark::Saved(target) => self.note_potion(speaker, Power::Save, target),
            Remark::Poisoned(target) => self.note_potion(speaker, Power::Poison, target),
            Remark::Accuses(target) => self.note_accusation(speaker, target),
            Remark::Defends(target) => self.note_defence(speaker, target),
            Remark::Votes(target) => self.note_plan(speaker, target, day),
            Remark::Asks(target) => {
                let today = &mut self.players[target.index()].today;
                (today.askers, today.was_asked) = (today.askers.with(speaker), true);
            }
        }
        if let Remark::Accuses(target)
        | Remark::Votes(target)
        | Remark::Reports { target, is_wolf: true } = remark
        {
            let today = &mut self.players[target.index()].today;
            today.accusers = today.accusers.with(speaker);
        }
    }

    /// Counts a false statement against its speaker, once a day. A true one becomes a reason if it
    /// is new, and tells against the player whom the speaker wants out.
    fn note_statement(&mut self, view: &View<'_>, speaker: Seat, statement: Statement, day: u8) {
        let today = self.of(speaker).today;
        match self.check(view, statement, day) {
            Some(false) if today.false_statement.is_none() => {
                self.players[speaker.index()].today.false_statement = Some(statement);
                self.beliefs.weigh(|wolves| evidence::false_statement(wolves, speaker));
            }
            Some(true)
                if today.plan == Some(statement.about)
                    && !self.was_cited(statement)
                    && self.is_incriminating(speaker, statement, day) =>
            {
                self.reasons.push((speaker, statement));
            }
            _ => {}
        }
    }

    /// Weighs when a player first claims to be the seer. `earlier` is their day before that speech.
    fn weigh_timing_of_claim(&mut self, view: &View<'_>, speaker: Seat, earlier: Today) {
        let is_found = self.players.iter().any(|other| other.reports.contains(&(speaker, true)));
        // This evidence is left out of `town`, where it would tip an even match towards the
        // village.
        if is_found && view.rules.talk != Talk::Rounds {
            self.beliefs.weigh(|wolves| evidence::claim_when_found(wolves, speaker));
        }
        let found =
            self.of(speaker).reports.iter().filter(|report| report.1).map(|report| report.0);
        let found = Seats::from_iter(found);
        if !earlier.accusers.is_empty() && !earlier.accused.except(found).is_empty() {
            self.players[speaker.index()].has_claimed_late = true;
            let hid_a_wolf = !found.except(earlier.accused).is_empty();
            self.beliefs.weigh_role(speaker, |role, _| evidence::late_claim(role, hid_a_wolf));
        }
    }

    fn note_potion(&mut self, speaker: Seat, power: Power, target: Seat) {
        let potions = &mut self.players[speaker.index()].potions;
        if potions.iter().any(|&(used, _)| used == power) {
            return;
        }
        potions.push((power, target));
        let is_possible = match power {
            Power::Save => self.has_had_quiet_night,
            _ => !self.alive.contains(target),
        };
        if !is_possible {
            self.beliefs.weigh_role(speaker, |role, _| evidence::impossible_potion(role));
        } else if power == Power::Save {
            self.beliefs.weigh_role(speaker, |role, wolves| evidence::save(role, wolves, target));
        }
    }

    /// Records a claim. Going back to an earlier one adds no evidence.
    fn note_claim(&mut self, speaker: Seat, claimed: Role) {
        let player = &mut self.players[speaker.index()];
        // "A villager" often means only "on the village's side", so it does not replace an earlier
        // claim.
        if player.claim == Some(claimed) || (claimed == Role::Villager && player.claim.is_some()) {
            return;
        }
        player.claim = Some(claimed);
        if !std::mem::replace(&mut player.has_claimed[claimed as usize], true) {
            self.beliefs.weigh_role(speaker, |role, _| evidence::claim(role, claimed));
        }
        if claimed != Role::Villager {
            (self.latest_claimant, self.latest_claim_at) = (Some(speaker), self.lines_read);
            self.power_claims_at.push(self.lines_read);
        }
    }

    fn note_report(&mut self, speaker: Seat, target: Seat, is_wolf: bool, day: u8) {
        self.note_claim(speaker, Role::Seer);
        let reports = &mut self.players[speaker.index()].reports;
        if !reports.contains(&(target, is_wolf)) {
            reports.push((target, is_wolf));
            (self.latest_claimant, self.latest_claim_at) = (Some(speaker), self.lines_read);
            self.beliefs.weigh_role(speaker, |role, wolves| {
                evidence::report(role, wolves, target, is_wolf)
            });
            if reports.len() > day.into() {
                self.beliefs.weigh_role(speaker, |role, _| evidence::too_many_reports(role));
            }
        }
    }

    /// Records an accusation. Repeating one adds no evidence.
    fn note_accusation(&mut self, speaker: Seat, target: Seat) {
        let player = &mut self.players[speaker.index()];
        if !player.accused.contains(target) {
            self.beliefs.weigh(|wolves| evidence::accusation(wolves, speaker, target));
        }
        player.accused = player.accused.with(target);
        player.today.accused = player.today.accused.with(target);
    }

    fn note_defence(&mut self, speaker: Seat, target: Seat) {
        let player = &mut self.players[speaker.index()];
        if !player.defended.contains(target) {
            self.beliefs.weigh(|wolves| evidence::defence(wolves, speaker, target));
        }
        player.defended = player.defended.with(target);
        player.today.defended = player.today.defended.with(target);
    }

    fn note_plan(&mut self, speaker: Seat, target: Seat, day: u8) {
        self.note_accusation(speaker, target);
        let today = &mut self.players[speaker.index()].today;
        (today.plan, today.planned_at) = (Some(target), self.lines_read);
        if self.first_to_call(day, target).is_none() {
            self.vote_calls.push(VoteCall { day, by: speaker, against: target });
        }
    }

    fn note_ballot(&mut self, view: &View<'_>, voter: Seat, target: Option<Seat>, day: u8) {
        let promised = self.of(voter).today.plan.filter(|_| !self.is_outdated(view, voter));
        self.ballots.push(Ballot { day, voter, target, promised });
        if let Some(target) = target {
            self.beliefs.weigh(|wolves| evidence::ballot(wolves, voter, target));
        }
        let speakers = Seats::first(MAX_SEATS).filter(|seat| self.of(seat).today.turns > 0);
        let agreed =
            speakers.iter().find(|&seat| 2 * self.firm_backers(view, seat).len() > speakers.len());
        if promised
            .or(agreed.filter(|&agreed| agreed != voter))
            .is_some_and(|expected| target != Some(expected))
        {
            self.beliefs.weigh(|wolves| evidence::stray_ballot(wolves, voter));
        }
    }

    fn note_death(&mut self, seat: Seat, cause: Cause, role: Option<Role>, day: u8) {
        let player = &mut self.players[seat.index()];
        (player.death, player.shown) = (Some((day, cause)), role);
        self.alive = self.alive.without(seat);
        if cause == Cause::Night {
            self.night_victims = Some(self.night_victims.unwrap_or_default().with(seat));
        }
        if let Some(role) = role {
            self.beliefs.reveal(seat, role);
        }
        if let Some(accused) = self.of(seat).today.plan.filter(|_| cause == Cause::Night) {
            self.beliefs.weigh(|wolves| evidence::killed_after_accusing(wolves, accused));
        }
    }
}

fn public_lines<'a>(lines: &'a [Line<'a>]) -> impl Iterator<Item = &'a Line<'a>> {
    lines.iter().filter(|line| line.kind != LineKind::Private)
}
