//! What a reasoner remembers: who said and did what, and the beliefs that follow from it.

use super::beliefs::Beliefs;
use super::evidence;
use super::secrets::Secrets;
use crate::game::{Cause, Event, MAX_SEATS, Power, Role, Seat, Seats, Talk, View};
use crate::house::listen::{self, Remark, SeatNames};

/// One player's public record.
#[derive(Default)]
pub struct PlayerRecord {
    pub claim: Option<Role>,
    /// The visions that they have reported, as a target and whether it was a wolf.
    pub reports: Vec<(Seat, bool)>,
    /// The potions that they say they have used.
    pub potions: Vec<(Power, Seat)>,
    pub accused: Seats,
    pub defended: Seats,
    pub today: Today,
    /// The roles that another player has claimed, and that this player did not dispute in a later
    /// speech.
    pub undisputed: Vec<Role>,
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
    pub asked: Seats,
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
pub struct VoteCall {
    pub day: u8,
    pub by: Seat,
    pub against: Seat,
}

pub struct Memory {
    pub beliefs: Beliefs,
    records: [PlayerRecord; MAX_SEATS],
    pub ballots: Vec<Ballot>,
    pub vote_calls: Vec<VoteCall>,
    /// Every speech so far, so that none is repeated.
    pub said: String,
    said_before_today: usize,
    /// Who has accused or questioned this seat since it last spoke.
    pub accusers: Seats,
    pub askers: Seats,
    /// The player who has just claimed a power or reported a vision. It is cleared when somebody
    /// else speaks.
    pub latest_claimant: Option<Seat>,
    /// The number of the line that holds the latest claim to a power or reported vision.
    latest_claim_at: usize,
    pub secrets: Secrets,
    seat_names: SeatNames,
    /// Who was alive at the last line read.
    alive: Seats,
    /// The night's victims. They are kept until the day's talk begins, and then weighed together.
    night_victims: Option<Seats>,
    has_had_quiet_night: bool,
    lines_read: usize,
}

impl Memory {
    /// Reads the view's new lines into the memory in `slot`, and returns it. An empty slot gets a
    /// new memory.
    pub fn catch_up<'a>(slot: &'a mut Option<Self>, view: &View<'_>) -> &'a Self {
        let memory = slot.get_or_insert_with(|| Self {
            beliefs: Beliefs::new(view.deal()),
            records: Default::default(),
            ballots: Vec::new(),
            vote_calls: Vec::new(),
            said: String::new(),
            said_before_today: 0,
            accusers: Seats::NONE,
            askers: Seats::NONE,
            latest_claimant: None,
            latest_claim_at: 0,
            secrets: Secrets::default(),
            seat_names: SeatNames::new(
                &Vec::from_iter(view.players.iter().map(|it| it.name)),
                view.deal(),
            ),
            alive: Seats::first(view.players.len()),
            night_victims: None,
            has_had_quiet_night: false,
            lines_read: 0,
        });
        while let Some(line) = view.lines.get(memory.lines_read) {
            memory.read(view, line.event, line.day);
            memory.lines_read += 1;
        }
        memory
    }

    pub fn of(&self, seat: Seat) -> &PlayerRecord {
        &self.records[seat.index()]
    }

    pub fn said_today(&self) -> &str {
        &self.said[self.said_before_today..]
    }

    pub fn claimants(&self, role: Role) -> Seats {
        Seats::first(MAX_SEATS).filter(|seat| self.of(seat).claim == Some(role))
    }

    /// Returns the players who say that they will vote for `target` today.
    pub fn backers(&self, target: Seat) -> Seats {
        Seats::first(MAX_SEATS).filter(|seat| self.of(seat).today.plan == Some(target))
    }

    /// Returns the backers of `target` whose plan is not outdated.
    pub fn firm_backers(&self, view: &View<'_>, target: Seat) -> Seats {
        self.backers(target).filter(|seat| !self.is_outdated(view, seat))
    }

    /// Whether a player's vote plan was made before the latest claim, so that they may have dropped
    /// it without saying so. Where talk goes in rounds, everyone speaks again and no plan is
    /// outdated.
    fn is_outdated(&self, view: &View<'_>, seat: Seat) -> bool {
        let record = self.of(seat);
        !matches!(view.rules.talk, Talk::Rounds(_))
            && record.today.planned_at < self.latest_claim_at
            && record.today.plan.is_none_or(|target| !record.reports.contains(&(target, true)))
    }

    fn read(&mut self, view: &View<'_>, event: &Event, day: u8) {
        self.secrets.read(view, event, &self.seat_names);
        match *event {
            Event::Spoke { seat, ref text, .. } => {
                self.hear(view, seat, text.as_deref().unwrap_or_default(), day)
            }
            Event::Whispered { seat, ref text, .. } => self.hear_whisper(view, seat, text),
            Event::BallotShown { seat, target } => self.note_ballot(view, seat, target, day),
            Event::Died { seat, cause, role } => self.note_death(seat, cause, role),
            Event::NobodyDied => {
                (self.night_victims, self.has_had_quiet_night) = (Some(Seats::NONE), true)
            }
            Event::NightFell { .. } | Event::LastWordsOpened { .. } => {
                self.weigh_hidden_deaths(view)
            }
            Event::RoundOpened { round: 1, .. } | Event::TalkOpened => {
                self.weigh_hidden_deaths(view);
                self.said_before_today = self.said.len();
                self.records.iter_mut().for_each(|record| record.today = Today::default());
                (self.accusers, self.askers, self.latest_claimant) =
                    (Seats::NONE, Seats::NONE, None);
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
        if let Some((victims, protector_role)) = night_victims.zip(protector_role(view)) {
            self.beliefs
                .weigh(|deal| evidence::dawn(deal, alive.or(victims), victims, protector_role));
        }
        self.beliefs
            .rule_out(|deal| !(1..alive.len().div_ceil(2)).contains(&deal.wolves_among(alive)));
    }

    fn hear(&mut self, view: &View<'_>, speaker: Seat, text: &str, day: u8) {
        let me = view.me.as_ref().map(|me| me.seat);
        let today = &mut self.records[speaker.index()].today;
        today.turns += 1;
        if me == Some(speaker) {
            today.answered = today.answered.or(self.accusers).or(self.askers);
            (self.accusers, self.askers) = (Seats::NONE, Seats::NONE);
        }
        self.said.extend([text, "\n"]);
        self.latest_claimant = self.latest_claimant.filter(|&seat| seat == speaker);
        let had_claimed = self.of(speaker).claim == Some(Role::Seer);
        for remark in listen::hear(text, speaker, &self.seat_names) {
            match remark {
                Remark::Claims(role) if view.deal().contains(&role) => {
                    self.note_claim(speaker, role)
                }
                Remark::Claims(_) => {}
                Remark::Reports { target, is_wolf } => {
                    self.note_report(speaker, target, is_wolf, day)
                }
                Remark::Saved(target) => self.note_potion(speaker, Power::Save, target),
                Remark::Poisoned(target) => self.note_potion(speaker, Power::Poison, target),
                Remark::Accuses(target) => self.note_accusation(speaker, target),
                Remark::Defends(target) => self.note_defence(speaker, target),
                Remark::Votes(target) => self.note_plan(speaker, target, day),
                Remark::Asks(target) => {
                    let today = &mut self.records[speaker.index()].today;
                    today.asked = today.asked.with(target);
                }
            }
            match remark {
                Remark::Asks(target) if me == Some(target) => {
                    self.askers = self.askers.with(speaker)
                }
                Remark::Accuses(target)
                | Remark::Votes(target)
                | Remark::Reports { target, is_wolf: true }
                    if me == Some(target) =>
                {
                    self.accusers = self.accusers.with(speaker);
                }
                _ => {}
            }
        }
        let claims_now = !had_claimed && self.of(speaker).claim == Some(Role::Seer);
        let is_found = self.records.iter().any(|other| other.reports.contains(&(speaker, true)));
        // This evidence is left out of `town`, where it would tip an even match towards the
        // village.
        if claims_now && is_found && !matches!(view.rules.talk, Talk::Rounds(_)) {
            self.beliefs.weigh(|deal| evidence::claim_when_found(deal, speaker));
        }
        for role in [Role::Seer, Role::Witch] {
            let claimants = self.claimants(role);
            let undisputed = &mut self.records[speaker.index()].undisputed;
            if !claimants.is_empty() && !claimants.contains(speaker) && !undisputed.contains(&role)
            {
                undisputed.push(role);
                self.beliefs.weigh(|deal| evidence::undisputed_claim(deal, speaker, role));
            }
        }
    }

    /// Weighs a claim or vision that was whispered to this seat. It enters no public record, so the
    /// reasoner never quotes it.
    fn hear_whisper(&mut self, view: &View<'_>, speaker: Seat, text: &str) {
        if view.me.as_ref().is_none_or(|me| me.seat == speaker || me.pack.contains(speaker)) {
            return;
        }
        for remark in listen::hear(text, speaker, &self.seat_names) {
            match remark {
                _ if !self.secrets.whispers_heard.insert((speaker, remark)) => {}
                Remark::Claims(role @ Role::Seer) if self.of(speaker).claim != Some(role) => {
                    self.beliefs.weigh(|deal| evidence::claim(deal, speaker, role));
                }
                Remark::Reports { target, is_wolf } => {
                    self.beliefs.weigh(|deal| evidence::report(deal, speaker, target, is_wolf));
                }
                _ => {}
            }
        }
    }

    fn note_potion(&mut self, speaker: Seat, power: Power, target: Seat) {
        let potions = &mut self.records[speaker.index()].potions;
        if potions.iter().any(|&(used, _)| used == power) {
            return;
        }
        potions.push((power, target));
        let is_possible = match power {
            Power::Save => self.has_had_quiet_night,
            _ => !self.alive.contains(target),
        };
        if !is_possible {
            self.beliefs.weigh(|deal| evidence::impossible_potion(deal, speaker));
        } else if power == Power::Save {
            self.beliefs.weigh(|deal| evidence::save(deal, speaker, target));
        }
    }

    fn note_claim(&mut self, speaker: Seat, role: Role) {
        let claim = &mut self.records[speaker.index()].claim;
        // "A villager" often means only "on the village's side", so it does not replace an earlier
        // claim.
        if *claim != Some(role) && (role != Role::Villager || claim.is_none()) {
            *claim = Some(role);
            self.beliefs.weigh(|deal| evidence::claim(deal, speaker, role));
            if role != Role::Villager {
                (self.latest_claimant, self.latest_claim_at) = (Some(speaker), self.lines_read);
                // The pack chose its victim without knowing this.
                self.secrets.plan.kill = None;
            }
        }
    }

    fn note_report(&mut self, speaker: Seat, target: Seat, is_wolf: bool, day: u8) {
        self.note_claim(speaker, Role::Seer);
        let reports = &mut self.records[speaker.index()].reports;
        if !reports.contains(&(target, is_wolf)) {
            reports.push((target, is_wolf));
            (self.latest_claimant, self.latest_claim_at) = (Some(speaker), self.lines_read);
            self.beliefs.weigh(|deal| evidence::report(deal, speaker, target, is_wolf));
            if reports.len() > day.into() {
                self.beliefs.weigh(|deal| evidence::too_many_reports(deal, speaker));
            }
        }
    }

    /// Records an accusation. Repeating one adds no evidence.
    fn note_accusation(&mut self, speaker: Seat, target: Seat) {
        let record = &mut self.records[speaker.index()];
        if !record.accused.contains(target) {
            self.beliefs.weigh(|deal| evidence::accusation(deal, speaker, target));
        }
        record.accused = record.accused.with(target);
        record.today.accused = record.today.accused.with(target);
    }

    fn note_defence(&mut self, speaker: Seat, target: Seat) {
        let record = &mut self.records[speaker.index()];
        if !record.defended.contains(target) {
            self.beliefs.weigh(|deal| evidence::defence(deal, speaker, target));
        }
        record.defended = record.defended.with(target);
        record.today.defended = record.today.defended.with(target);
    }

    fn note_plan(&mut self, speaker: Seat, target: Seat, day: u8) {
        self.note_accusation(speaker, target);
        let today = &mut self.records[speaker.index()].today;
        (today.plan, today.planned_at) = (Some(target), self.lines_read);
        if !self.vote_calls.iter().any(|call| (call.day, call.against) == (day, target)) {
            self.vote_calls.push(VoteCall { day, by: speaker, against: target });
        }
    }

    fn note_ballot(&mut self, view: &View<'_>, voter: Seat, target: Option<Seat>, day: u8) {
        let promised = self.of(voter).today.plan.filter(|_| !self.is_outdated(view, voter));
        self.ballots.push(Ballot { day, voter, target, promised });
        if let Some(target) = target {
            self.beliefs.weigh(|deal| evidence::ballot(deal, voter, target));
        }
        let speakers = Seats::first(MAX_SEATS).filter(|seat| self.of(seat).today.turns > 0);
        let agreed =
            speakers.iter().find(|&seat| 2 * self.firm_backers(view, seat).len() > speakers.len());
        if promised
            .or(agreed.filter(|&agreed| agreed != voter))
            .is_some_and(|expected| target != Some(expected))
        {
            self.beliefs.weigh(|deal| evidence::stray_ballot(deal, voter));
        }
    }

    fn note_death(&mut self, seat: Seat, cause: Cause, role: Option<Role>) {
        self.alive = self.alive.without(seat);
        if cause == Cause::Night {
            self.night_victims = Some(self.night_victims.unwrap_or_default().with(seat));
        }
        if let Some(role) = role {
            self.beliefs.rule_out(|deal| deal.role(seat) != role);
        }
        if let Some(accused) = self.of(seat).today.plan.filter(|_| cause == Cause::Night) {
            self.beliefs.weigh(|deal| evidence::killed_after_accusing(deal, accused));
        }
    }
}

/// Returns the role at this table that can prevent a death, if there is one.
pub fn protector_role(view: &View<'_>) -> Option<Role> {
    [Role::Doctor, Role::Witch].into_iter().find(|role| view.deal().contains(role))
}
