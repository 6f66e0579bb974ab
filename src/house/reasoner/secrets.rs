//! What a reasoner knows that the table does not: its own nights, whispers and its pack's plan.

use super::beliefs::{Beliefs, Knowledge, Verdicts};
use super::evidence::{Cue, Deed, Kind, Timing};
use super::observation::Parties;
use super::record::Record;
use super::weights::Weights;
use crate::game::{Bookmark, Cause, Event, Power, Remark, Role, Seat, Seats, Sight, Speech};
use std::borrow::Cow;

#[derive(Clone, Default)]
pub struct Secrets {
    pub known: Knowledge,
    /// All the wolves, for a wolf.
    pub pack: Seats,
    /// The results of its checks.
    pub visions: Verdicts,
    /// Whom it has saved, or as a wolf failed to kill.
    pub saved: Seats,
    pub poisoned: Seats,
    /// Whom the witch knows the wolves to have attacked.
    pub attacked: Seats,
    /// Whom it protected last, or the pack attacked.
    pub last_target: Option<Seat>,
    pub plan: Plan,
    /// The checks that players outside its pack have reported in whispers. It never quotes them.
    whispered: Vec<(Seat, Seat, bool)>,
    bookmark: Bookmark,
}

/// What the pack has said that it will do today, or tonight.
#[derive(Clone, Copy, Default)]
pub struct Plan {
    pub vote: Option<Seat>,
    pub kill: Option<Seat>,
    /// How often this wolf has spoken of it.
    pub times_spoken: u8,
    /// A partner has changed it since this wolf last spoke.
    pub is_unanswered: bool,
}

impl Secrets {
    /// Reads the seat's events that it has not read yet.
    pub fn catch_up(&mut self, sight: Sight<'_>) {
        sight.since(&mut self.bookmark).for_each(|event| self.read(event, sight.seat));
    }

    /// The record's beliefs, weighed by what has been whispered to this seat.
    pub fn beliefs<'a>(&self, record: &'a Record, weights: &Weights) -> Cow<'a, Beliefs> {
        let mut beliefs = Cow::Borrowed(&record.beliefs);
        for &(speaker, target, is_wolf) in &self.whispered {
            let told = beliefs.reports_of(speaker).seats();
            let claim = told.is_empty().then_some(Cue::Claims(Role::Seer, Timing::Ever));
            let report = Cue::Does(if is_wolf { Deed::Finds } else { Deed::Clears }, Kind::Anyone);
            for cue in claim.into_iter().chain((!told.contains(target)).then_some(report)) {
                let parties = Parties::of(speaker).and((cue == report).then_some(target));
                let evidence = weights.evidence.row(cue, record.settings);
                parties.being(Role::Seer).weigh(&evidence, beliefs.to_mut());
            }
            beliefs.to_mut().note_report(speaker, target, is_wolf);
        }
        beliefs
    }

    fn read(&mut self, event: &Event, me: Seat) {
        match *event {
            Event::Dealt { seat, role } => self.known = self.known.with_role(seat, role),
            Event::PackMet { pack } => {
                self.pack = pack;
                pack.iter().for_each(|wolf| self.known.verdicts.add(wolf, true));
            }
            Event::Saw { target, is_wolf, role, .. } => {
                self.visions.add(target, is_wolf);
                self.known.verdicts.add(target, is_wolf);
                self.known = role.map_or(self.known, |role| self.known.with_role(target, role));
            }
            Event::Chose { power: Power::Protect, target, .. } | Event::PackChose { target } => {
                self.last_target = Some(target);
            }
            Event::Chose { power: Power::Poison, target, .. } => {
                self.poisoned = Seats::only(target)
            }
            Event::Chose { power: Power::Save, target, .. } | Event::Saved { target, .. } => {
                self.saved = self.saved.with(target);
            }
            Event::Passed { .. } => self.last_target = None,
            Event::NobodyDied => self.saved = self.saved.or(Seats::from_iter(self.last_target)),
            Event::VictimShown { victim: Some(victim), .. } => {
                self.attacked = self.attacked.with(victim)
            }
            Event::Died { seat, cause: Cause::Night, .. }
                if !self.poisoned.without(seat).is_empty() =>
            {
                self.attacked = self.attacked.with(seat);
            }
            Event::DayBroke => self.plan = Plan::default(),
            Event::NightFell { .. } => self.plan = Plan { kill: self.plan.kill, ..Plan::default() },
            // The pack chose its victim without knowing of this claim.
            Event::Spoke { text: Some(ref speech), .. }
                if speech
                    .remarks()
                    .any(|it| matches!(it, Remark::Claims(role) if role.is_power())) =>
            {
                self.plan.kill = None;
            }
            Event::PackBallotShown { target, .. } => self.plan.kill = target.or(self.plan.kill),
            Event::PackSpoke { seat, text: Some(ref speech), .. } => {
                self.adopt(speech, seat == me, true)
            }
            Event::Whispered { seat, to, ref text }
                if self.pack.contains(seat) && self.pack.contains(to) =>
            {
                self.adopt(text, seat == me, false);
            }
            Event::Whispered { seat, ref text, .. } if seat != me => {
                for remark in text.remarks() {
                    if let Remark::Reports { target, is_wolf } = remark
                        && !self.whispered.contains(&(seat, target, is_wolf))
                    {
                        self.whispered.push((seat, target, is_wolf));
                    }
                }
            }
            _ => {}
        }
    }

    /// Merges a wolf's proposal into the plan. By night, whoever it wants rid of is the victim.
    fn adopt(&mut self, speech: &Speech, is_own: bool, is_night: bool) {
        let (mut vote, mut kill) = (None, None);
        for remark in speech.remarks() {
            match remark {
                Remark::Votes(seat) => vote = vote.or(Some(seat)),
                Remark::Kills(seat) => kill = kill.or(Some(seat)),
                _ => {}
            }
        }
        let (vote, kill) = if is_night { (None, kill.or(vote)) } else { (vote, kill) };
        let (old, plan) = ((self.plan.vote, self.plan.kill), &mut self.plan);
        (plan.vote, plan.kill) = (vote.or(old.0), kill.or(old.1));
        plan.is_unanswered = !is_own && (plan.is_unanswered || (plan.vote, plan.kill) != old);
        plan.times_spoken += u8::from(is_own);
    }
}
