//! What a reasoner remembers: who said and did what, and the beliefs that follow from it.

use super::beliefs::Beliefs;
use super::evidence;
use super::listen::{self, Remark, Roster};
use super::secrets::Secrets;
use crate::game::{Cause, Event, MAX_SEATS, Power, Role, Seat, Seats, Talk, View};

/// One player's public record.
#[derive(Default)]
pub struct Dossier {
    pub claim: Option<Role>,
    /// The visions that they have reported, as a target and whether it was a wolf.
    pub reports: Vec<(Seat, bool)>,
    /// The potions that they say they have used.
    pub potions: Vec<(Power, Seat)>,
    pub accused: Seats,
    pub defended: Seats,
    pub today: Today,
    /// The roles that others have claimed, and that they have spoken since without claiming.
    pub let_stand: Vec<Role>,
}

#[derive(Clone, Copy, Default)]
pub struct Today {
    pub turns: u8,
    pub plan: Option<Seat>,
    /// The number of the line in which they last gave their plan.
    pub planned_at: usize,
    pub accused: Seats,
    pub defended: Seats,
    pub asked: Seats,
    /// Those whose accusation or question they have had a turn to answer.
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
pub struct Push {
    pub day: u8,
    pub by: Seat,
    pub against: Seat,
}

pub struct Memory {
    pub beliefs: Beliefs,
    dossiers: [Dossier; MAX_SEATS],
    pub ballots: Vec<Ballot>,
    pub pushes: Vec<Push>,
    /// Every speech so far, so that none is repeated.
    pub said: String,
    said_before_today: usize,
    /// Who has accused or questioned this seat since it last spoke.
    pub accusers: Seats,
    pub askers: Seats,
    /// Who has just claimed a power or reported a vision, until somebody else speaks.
    pub newsmaker: Option<Seat>,
    /// The number of the line in which anyone last did so.
    news_at: usize,
    pub secrets: Secrets,
    roster: Roster,
    /// As of the last line read.
    alive: Seats,
    /// The night's victims, until the day's talk begins.
    fallen: Option<Seats>,
    has_had_quiet_night: bool,
    lines_read: usize,
}

impl Memory {
    /// The memory in `slot`, once it has read every line of the view.
    pub fn caught_up<'a>(slot: &'a mut Option<Self>, view: &View<'_>) -> &'a Self {
        let memory = slot.get_or_insert_with(|| Self {
            beliefs: Beliefs::new(view.deal()),
            dossiers: Default::default(),
            ballots: Vec::new(),
            pushes: Vec::new(),
            said: String::new(),
            said_before_today: 0,
            accusers: Seats::NONE,
            askers: Seats::NONE,
            newsmaker: None,
            news_at: 0,
            secrets: Secrets::default(),
            roster: Roster::new(
                &Vec::from_iter(view.players.iter().map(|it| it.name)),
                view.deal(),
            ),
            alive: Seats::first(view.players.len()),
            fallen: None,
            has_had_quiet_night: false,
            lines_read: 0,
        });
        while let Some(line) = view.lines.get(memory.lines_read) {
            memory.read(view, line.event, line.day);
            memory.lines_read += 1;
        }
        memory
    }

    pub fn of(&self, seat: Seat) -> &Dossier {
        &self.dossiers[seat.index()]
    }

    pub fn said_today(&self) -> &str {
        &self.said[self.said_before_today..]
    }

    pub fn claimants(&self, role: Role) -> Seats {
        Seats::first(MAX_SEATS).filter(|seat| self.of(seat).claim == Some(role))
    }

    /// Who says that they will vote for `target` today.
    pub fn backers(&self, target: Seat) -> Seats {
        Seats::first(MAX_SEATS).filter(|seat| self.of(seat).today.plan == Some(target))
    }

    pub fn firm_backers(&self, view: &View<'_>, target: Seat) -> Seats {
        self.backers(target).filter(|seat| !self.is_outdated(view, seat))
    }

    /// Whether a player's plan was made before the latest claim, so that they may have dropped it
    /// without a word. A second round of talk leaves no such doubt.
    fn is_outdated(&self, view: &View<'_>, seat: Seat) -> bool {
        let dossier = self.of(seat);
        !matches!(view.rules.talk, Talk::Rounds(_))
            && dossier.today.planned_at < self.news_at
            && dossier.today.plan.is_none_or(|target| !dossier.reports.contains(&(target, true)))
    }

    fn read(&mut self, view: &View<'_>, event: &Event, day: u8) {
        self.secrets.read(view, event, &self.roster);
        match *event {
            Event::Spoke { seat, ref text, .. } => {
                self.hear(view, seat, text.as_deref().unwrap_or_default(), day)
            }
            Event::Whispered { seat, ref text, .. } => self.hear_in_confidence(view, seat, text),
            Event::BallotShown { seat, target } => self.count(view, seat, target, day),
            Event::Died { seat, cause, role } => self.mourn(seat, cause, role),
            Event::NobodyDied => {
                (self.fallen, self.has_had_quiet_night) = (Some(Seats::NONE), true)
            }
            Event::NightFell { .. } | Event::LastWordsOpened { .. } => self.play_on(view),
            Event::RoundOpened { round: 1, .. } | Event::TalkOpened => {
                self.play_on(view);
                self.said_before_today = self.said.len();
                self.dossiers.iter_mut().for_each(|dossier| dossier.today = Today::default());
                (self.accusers, self.askers, self.newsmaker) = (Seats::NONE, Seats::NONE, None);
            }
            _ => {}
        }
    }

    /// Where deaths show no role, who died and that the game goes on are all there is to learn.
    fn play_on(&mut self, view: &View<'_>) {
        let (alive, fallen) = (self.alive, self.fallen.take());
        if view.rules.death_reveals_role {
            return;
        }
        if let Some((victims, guard)) = fallen.zip(guard(view)) {
            self.beliefs.weigh(|world| evidence::dawn(world, alive.or(victims), victims, guard));
        }
        self.beliefs
            .rule_out(|world| !(1..alive.len().div_ceil(2)).contains(&world.wolves_among(alive)));
    }

    fn hear(&mut self, view: &View<'_>, speaker: Seat, text: &str, day: u8) {
        let me = view.me.as_ref().map(|me| me.seat);
        let today = &mut self.dossiers[speaker.index()].today;
        today.turns += 1;
        if me == Some(speaker) {
            today.answered = today.answered.or(self.accusers).or(self.askers);
            (self.accusers, self.askers) = (Seats::NONE, Seats::NONE);
        }
        self.said.extend([text, "\n"]);
        self.newsmaker = self.newsmaker.filter(|&seat| seat == speaker);
        let had_claimed = self.of(speaker).claim == Some(Role::Seer);
        for remark in listen::hear(text, speaker, &self.roster) {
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
                    let today = &mut self.dossiers[speaker.index()].today;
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
        let is_found = self.dossiers.iter().any(|other| other.reports.contains(&(speaker, true)));
        // `town` is tuned to an even match without this, which would tip it to the village.
        if claims_now && is_found && !matches!(view.rules.talk, Talk::Rounds(_)) {
            self.beliefs.weigh(|world| evidence::claim_when_found(world, speaker));
        }
        for role in [Role::Seer, Role::Witch] {
            let claimants = self.claimants(role);
            let let_stand = &mut self.dossiers[speaker.index()].let_stand;
            if !claimants.is_empty() && !claimants.contains(speaker) && !let_stand.contains(&role) {
                let_stand.push(role);
                self.beliefs.weigh(|world| evidence::let_a_claim_stand(world, speaker, role));
            }
        }
    }

    /// A vision that is whispered sways its beliefs, but enters no record, so it is never quoted.
    fn hear_in_confidence(&mut self, view: &View<'_>, speaker: Seat, text: &str) {
        if view.me.as_ref().is_none_or(|me| me.seat == speaker || me.pack.contains(speaker)) {
            return;
        }
        for remark in listen::hear(text, speaker, &self.roster) {
            match remark {
                _ if !self.secrets.confided.insert((speaker, remark)) => {}
                Remark::Claims(role @ Role::Seer) if self.of(speaker).claim != Some(role) => {
                    self.beliefs.weigh(|world| evidence::claim(world, speaker, role));
                }
                Remark::Reports { target, is_wolf } => {
                    self.beliefs.weigh(|world| evidence::report(world, speaker, target, is_wolf));
                }
                _ => {}
            }
        }
    }

    fn note_potion(&mut self, speaker: Seat, power: Power, target: Seat) {
        let potions = &mut self.dossiers[speaker.index()].potions;
        if potions.iter().any(|&(used, _)| used == power) {
            return;
        }
        potions.push((power, target));
        let is_possible = match power {
            Power::Save => self.has_had_quiet_night,
            _ => !self.alive.contains(target),
        };
        if !is_possible {
            self.beliefs.weigh(|world| evidence::impossible_potion(world, speaker));
        } else if power == Power::Save {
            self.beliefs.weigh(|world| evidence::save(world, speaker, target));
        }
    }

    fn note_claim(&mut self, speaker: Seat, role: Role) {
        let claim = &mut self.dossiers[speaker.index()].claim;
        // "A villager" often means only "on the village's side", so it takes nothing back.
        if *claim != Some(role) && (role != Role::Villager || claim.is_none()) {
            *claim = Some(role);
            self.beliefs.weigh(|world| evidence::claim(world, speaker, role));
            if role != Role::Villager {
                (self.newsmaker, self.news_at) = (Some(speaker), self.lines_read);
                // The pack chose its victim without knowing this.
                self.secrets.plan.kill = None;
            }
        }
    }

    fn note_report(&mut self, speaker: Seat, target: Seat, is_wolf: bool, day: u8) {
        self.note_claim(speaker, Role::Seer);
        let reports = &mut self.dossiers[speaker.index()].reports;
        if !reports.contains(&(target, is_wolf)) {
            reports.push((target, is_wolf));
            (self.newsmaker, self.news_at) = (Some(speaker), self.lines_read);
            self.beliefs.weigh(|world| evidence::report(world, speaker, target, is_wolf));
            if reports.len() > day.into() {
                self.beliefs.weigh(|world| evidence::too_many_reports(world, speaker));
            }
        }
    }

    /// Saying a thing again adds no evidence.
    fn note_accusation(&mut self, speaker: Seat, target: Seat) {
        let dossier = &mut self.dossiers[speaker.index()];
        if !dossier.accused.contains(target) {
            self.beliefs.weigh(|world| evidence::accusation(world, speaker, target));
        }
        dossier.accused = dossier.accused.with(target);
        dossier.today.accused = dossier.today.accused.with(target);
    }

    fn note_defence(&mut self, speaker: Seat, target: Seat) {
        let dossier = &mut self.dossiers[speaker.index()];
        if !dossier.defended.contains(target) {
            self.beliefs.weigh(|world| evidence::defence(world, speaker, target));
        }
        dossier.defended = dossier.defended.with(target);
        dossier.today.defended = dossier.today.defended.with(target);
    }

    fn note_plan(&mut self, speaker: Seat, target: Seat, day: u8) {
        self.note_accusation(speaker, target);
        let today = &mut self.dossiers[speaker.index()].today;
        (today.plan, today.planned_at) = (Some(target), self.lines_read);
        if !self.pushes.iter().any(|push| (push.day, push.against) == (day, target)) {
            self.pushes.push(Push { day, by: speaker, against: target });
        }
    }

    fn count(&mut self, view: &View<'_>, voter: Seat, target: Option<Seat>, day: u8) {
        let promised = self.of(voter).today.plan.filter(|_| !self.is_outdated(view, voter));
        self.ballots.push(Ballot { day, voter, target, promised });
        if let Some(target) = target {
            self.beliefs.weigh(|world| evidence::ballot(world, voter, target));
        }
        let speakers = Seats::first(MAX_SEATS).filter(|seat| self.of(seat).today.turns > 0);
        let agreed =
            speakers.iter().find(|&seat| 2 * self.firm_backers(view, seat).len() > speakers.len());
        if promised
            .or(agreed.filter(|&agreed| agreed != voter))
            .is_some_and(|expected| target != Some(expected))
        {
            self.beliefs.weigh(|world| evidence::stray_ballot(world, voter));
        }
    }

    fn mourn(&mut self, seat: Seat, cause: Cause, role: Option<Role>) {
        self.alive = self.alive.without(seat);
        if cause == Cause::Night {
            self.fallen = Some(self.fallen.unwrap_or_default().with(seat));
        }
        if let Some(role) = role {
            self.beliefs.rule_out(|world| world.role(seat) != role);
        }
        if let Some(accused) = self.of(seat).today.plan.filter(|_| cause == Cause::Night) {
            self.beliefs.weigh(|world| evidence::killed_after_accusing(world, accused));
        }
    }
}

/// The role at this table that can prevent a death.
pub fn guard(view: &View<'_>) -> Option<Role> {
    [Role::Doctor, Role::Witch].into_iter().find(|role| view.deal().contains(role))
}
