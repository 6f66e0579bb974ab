//! The public record of a game: who said and did what, and the beliefs that follow from it.
//!
//! It reads only the events that everyone sees, so it is the same from whichever seat it is built.
//! The reasoners at one table can therefore share one, and weigh each speech once.

mod deaths;
mod speeches;
mod statements;
mod votes;

use super::beliefs::{Beliefs, Knowledge, Odds, Verdicts};
use super::evidence::{Cue, Deed, Kind, Supposition};
use super::observation::{Observation, Parties};
use super::weights::{Row, Setting, Settings, Weights, add, row};
use crate::game::{
    Ballots, Bookmark, Cause, Event, MAX_SEATS, Moment, Role, Rules, Seat, Seats, Sight, Stall,
    Statement, Vote,
};
use enum_map::EnumMap;
use std::sync::Arc;

/// Below this public chance of being a wolf, a player is trusted.
const TRUSTED: f32 = 0.1;
/// Above this one, a player is as good as caught.
const CAUGHT: f32 = 0.55;
/// And above this one, nothing is left to argue.
const PROVEN: f32 = 0.78;

/// One player's public record.
#[derive(Clone, Copy, Default)]
pub struct Conduct {
    /// The role that they claim now.
    pub claim: Option<Role>,
    has_claimed: EnumMap<Role, bool>,
    /// The roles that another player claimed, and that they did not dispute in their next speech.
    pub let_stand: EnumMap<Role, bool>,
    /// Whom they say they saved and poisoned.
    pub saved: Seats,
    pub poisoned: Seats,
    pub accused: Seats,
    pub defended: Seats,
    /// Whom they promised to vote for, and then did not.
    pub let_off: Seats,
    /// The day and cause of their death.
    pub death: Option<(u8, Cause)>,
    pub today: Today,
}

/// What one player has said and been told today.
#[derive(Clone, Copy, Default)]
pub struct Today {
    pub turns: u8,
    /// How many different calls for a vote they have made.
    calls: u8,
    /// Who has accused, defended or questioned them.
    pub accusers: Seats,
    pub defenders: Seats,
    pub askers: Seats,
    /// Those of the accusers and askers who were new when they last spoke, or have come since.
    pub unanswered: Seats,
    /// Who first called for a vote against them.
    pub first_caller: Option<Seat>,
    /// Another player has made a claim or a report since they last spoke.
    pub has_news: bool,
    /// The first thing that they surely said and that the record refutes.
    pub false_statement: Option<Statement>,
}

#[derive(Clone)]
pub struct Record {
    pub rules: &'static Rules,
    pub seats: Seats,
    pub alive: Seats,
    pub now: Moment,
    pub beliefs: Beliefs,
    /// The roles that have been shown.
    pub known: Knowledge,
    /// A spectator's odds as of the last death, vote, claim or report, and who stood out then.
    pub odds: Odds,
    pub trusted: Seats,
    pub caught: Seats,
    pub settings: Settings,
    /// All the evidence so far.
    pub observations: Vec<Observation>,
    pub votes: Vec<Vote>,
    /// Whom each player says today that they will vote for.
    pub promises: Ballots,
    /// The same, replaced by their ballots as those are shown.
    pub pledges: Ballots,
    /// Who has spoken of their vote since the latest claim or report.
    pub firm: Seats,
    /// The true reasons that have been given today against a player, each with its first speaker.
    pub reasons: Vec<(Seat, Statement)>,
    /// The first player to be accused today.
    pub first_named: Option<Seat>,
    /// Who has had a turn to speak, and has never said anything.
    pub silent: Seats,
    pub has_spoken: Seats,
    /// Who called for a vote in their first speech of the game, and claimed no power in it.
    pub hasty: Seats,
    /// How many nights have passed on which the wolves attacked and nobody died.
    pub quiet_nights: u8,
    conduct: [Conduct; MAX_SEATS],
    claimants: EnumMap<Role, Seats>,
    /// Who claims any of the village's powers.
    pub power_claimants: Seats,
    /// The victims of a dawn that has yet to be weighed.
    dawn: Option<Seats>,
    votes_weighed: usize,
    weights: Arc<Weights>,
    bookmark: Bookmark,
}

impl Record {
    /// Makes the record of a table at which nothing has happened.
    pub fn new(rules: &'static Rules, seats: usize, weights: Arc<Weights>) -> Self {
        let beliefs = Beliefs::new(rules.deal(seats));
        Self {
            rules,
            seats: Seats::first(seats),
            alive: Seats::first(seats),
            now: Moment::OPENING,
            odds: beliefs.odds(&Knowledge::default()).unwrap_or_default(),
            beliefs,
            known: Knowledge::default(),
            trusted: Seats::NONE,
            caught: Seats::NONE,
            settings: row! { Setting::Always => true },
            hasty: Seats::NONE,
            observations: Vec::with_capacity(256),
            votes: Vec::new(),
            promises: Ballots::default(),
            pledges: Ballots::default(),
            firm: Seats::NONE,
            reasons: Vec::new(),
            first_named: None,
            silent: Seats::NONE,
            has_spoken: Seats::NONE,
            quiet_nights: 0,
            conduct: Default::default(),
            claimants: EnumMap::default(),
            power_claimants: Seats::NONE,
            dawn: None,
            votes_weighed: 0,
            weights,
            bookmark: Bookmark::default(),
        }
    }

    /// The same for the table at which a seat sits, with the shipped weights.
    pub fn of_table(sight: Sight<'_>) -> Self {
        Self::new(sight.rules(), sight.names().len(), Weights::shipped())
    }

    /// Reads the public events that it has not read yet.
    pub fn catch_up(&mut self, sight: Sight<'_>) {
        sight.public_since(&mut self.bookmark).for_each(|event| self.read(event));
    }

    /// Reads the next public event.
    pub fn read(&mut self, event: &Event) {
        self.now = self.now.after(event);
        self.follow_vote(event);
        match *event {
            Event::Spoke { seat, text: Some(ref speech), .. } => self.hear(seat, speech),
            Event::Spoke { seat, .. } | Event::TalkEnded { seat, .. } => {
                self.conduct[seat.index()].today.turns += u8::from(!self.rules.has_open_floor());
                self.silent = self.silent.with(seat).except(self.has_spoken);
            }
            Event::DayBroke => self.dawn = Some(Seats::NONE),
            Event::Died { seat, cause, role } => self.note_death(seat, cause, role),
            Event::Shot { hunter, .. } => self.known = self.known.with_role(hunter, Role::Hunter),
            Event::NightFell { .. } | Event::LastWordsOpened { .. } => self.take_stock(),
            Event::RoundOpened { round: 1, .. } | Event::TalkOpened => {
                self.take_stock();
                self.conduct.iter_mut().for_each(|conduct| conduct.today = Today::default());
                (self.promises, self.pledges) = Default::default();
                self.reasons.clear();
                self.first_named = None;
            }
            _ => {}
        }
    }

    pub fn of(&self, seat: Seat) -> &Conduct {
        &self.conduct[seat.index()]
    }

    pub fn claimants(&self, role: Role) -> Seats {
        self.claimants[role]
    }

    /// The players other than `seat` who claim a power, if they and those who have been shown to
    /// hold it leave no place for `seat`.
    pub fn rivals_for(&self, role: Role, seat: Seat) -> Seats {
        let others = self.claimants(role).or(self.known.holders(role)).without(seat);
        if role.is_power() && others.len() >= self.beliefs.dealt(role) {
            others
        } else {
            Seats::NONE
        }
    }

    pub fn rivals_of(&self, seat: Seat) -> Seats {
        self.of(seat).claim.map_or(Seats::NONE, |role| self.rivals_for(role, seat))
    }

    pub fn reports_of(&self, seat: Seat) -> Verdicts {
        self.beliefs.reports_of(seat)
    }

    /// All that has been reported by anyone but `seat`, and but those shown to have lied.
    pub fn reported_to(&self, seat: Seat) -> Verdicts {
        let checkers = self.claimants(Role::Seer).or(self.claimants(Role::Medium)).without(seat);
        let unrefuted = checkers.except(self.known.verdicts.wolves).iter();
        unrefuted.fold(Verdicts::default(), |all, it| all.or(self.reports_of(it)))
    }

    /// How many checks a real seer has made by now.
    pub fn checks_so_far(&self) -> usize {
        (self.now.day + 1).saturating_sub(self.rules.first_peek).into()
    }

    /// The living players with the most votes pledged against them.
    pub fn front_runners(&self) -> Seats {
        self.pledges.leaders(self.alive)
    }

    /// Whether `seat` leads the pledged votes, with two or more.
    pub fn is_under_fire(&self, seat: Seat) -> bool {
        self.pledges.against(seat).len() > 1 && self.front_runners().contains(seat)
    }

    pub fn is_proven(&self, seat: Seat) -> bool {
        self.odds.wolf(seat) > PROVEN
    }

    /// Whether today's vote is for a proven wolf, and another is still to be found.
    pub fn looks_ahead(&self) -> bool {
        let proven = self.alive.filter(|it| self.is_proven(it));
        !proven.is_empty() && self.odds.among(self.alive.except(proven), Role::Werewolf) > 0.5
    }

    /// Whether the wolves win if nobody is voted out today.
    pub fn a_tie_loses(&self) -> bool {
        let Stall::QuietDays(days) = self.rules.stall else { return false };
        let exits = self.conduct.iter().filter_map(|it| it.death).filter(|it| it.1 != Cause::Night);
        self.now.day.saturating_sub(exits.map(|(day, _)| day).max().unwrap_or(0)) >= days
    }

    /// The odds of a player in `seat` who has told the truth, and who is a villager unless it has
    /// claimed otherwise. They depend on nothing secret.
    pub fn odds_as_told(&self, seat: Seat) -> Odds {
        let role = self.of(seat).claim.filter(|role| role.is_power()).unwrap_or(Role::Villager);
        self.beliefs.odds(&self.known.with_role(seat, role)).unwrap_or(self.odds)
    }

    fn update_settings(&mut self) {
        let wolves = self.odds.among(self.alive, Role::Werewolf);
        self.settings = row! {
            Setting::Always => true,
            Setting::RolesHidden => !self.rules.death_reveals_role,
            Setting::FirstVote => self.now.day <= self.rules.first_vote,
            Setting::LastChance => self.alive.len() as f32 <= 2.0 * wolves + 2.5,
        }
    }

    /// Weighs several cues about the same parties.
    fn observe(&mut self, parties: Parties, cues: impl IntoIterator<Item = Cue>) {
        let (settings, mut evidence) = (self.settings, Row::<Supposition>::default());
        for cue in cues {
            add(&mut evidence, &self.weights.evidence.row(cue, settings));
            self.observations.push(Observation { cue, parties, settings });
        }
        parties.weigh(&evidence, &mut self.beliefs);
    }

    /// Weighs a deed by what its target is. `others` are the other players' pledges or ballots.
    fn observe_deed(&mut self, deed: Deed, actor: Seat, target: Seat, others: &Ballots) {
        let (reported, votes) = (self.reported_to(actor), others.against(target).len());
        let (_, next_most) = others.lead(self.seats.without(target));
        let kinds: EnumMap<Kind, bool> = row! {
            Kind::Anyone => true,
            Kind::Rival => self.rivals_of(actor).contains(target),
            Kind::ClaimsSeer => self.claimants(Role::Seer).contains(target),
            Kind::ClaimsPower => self.power_claimants.contains(target),
            Kind::Dead => matches!(deed, Deed::Finds | Deed::Clears) && !self.alive.contains(target),
            Kind::Enemy => self.promises.target_of(target) == Some(actor),
            Kind::FrontRunner => votes > 0 && votes >= next_most,
            Kind::CloseRunner => votes > 0 && (next_most..=next_most + 1).contains(&votes),
            Kind::Unbacked => votes == 0,
            Kind::Found => reported.wolves.contains(target),
            Kind::Cleared => reported.humans.contains(target),
            Kind::Trusted => self.trusted.contains(target),
            Kind::Caught => self.caught.contains(target),
        };
        let cues = kinds.into_iter().filter(|it| it.1).map(|(kind, _)| Cue::Does(deed, kind));
        self.observe(Parties::of(actor).and(target).being(self.of(actor).claim), cues);
    }

    /// Weighs a choice of whom to be rid of, and the sparing of the obvious alternatives.
    fn observe_choice(
        &mut self,
        [chooses, spares]: [Deed; 2],
        actor: Seat,
        target: Seat,
        all: Ballots,
    ) {
        let others = all.by(self.seats.without(actor));
        self.observe_deed(chooses, actor, target, &others);
        let found = self.reported_to(actor).wolves.or(self.caught).among(self.alive);
        for spared in others.leaders(self.seats).or(found).without(actor).without(target).iter() {
            self.observe_deed(spares, actor, spared, &others);
        }
    }

    fn update_odds(&mut self) {
        self.odds = self.beliefs.odds(&self.known).unwrap_or(self.odds);
        self.trusted = self.seats.filter(|seat| self.odds.wolf(seat) < TRUSTED);
        self.caught = self.seats.filter(|seat| self.odds.wolf(seat) > CAUGHT);
        self.update_settings();
    }
}
