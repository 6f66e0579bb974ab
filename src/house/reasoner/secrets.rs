//! What a reasoner knows that the table does not: its own nights, whispers and its pack's plan.

use super::beliefs::Beliefs;
use super::decision::Motive;
use super::evidence;
use super::record::Record;
use crate::game::{Cause, Event, LineKind, Power, Role, Seat, Seats, View};
use crate::house::listen::{Plan, Remark, SeatNames, hear, hear_plan};
use std::borrow::Cow;
use std::collections::BTreeSet;

#[derive(Clone, Default)]
pub struct Secrets {
    /// The seer's results, oldest first, as a target and whether it is a wolf.
    pub visions: Vec<(Seat, bool)>,
    pub potions: Vec<(Power, Seat)>,
    /// Whom this seat protected on a night when nobody died, or as a wolf failed to kill.
    pub saved: Seats,
    /// Whom the witch knows the wolves to have attacked.
    pub attacked: Seats,
    /// What the pack has said that it will do today and tonight.
    pub plan: Plan,
    /// Who last changed the plan, and so may change it again.
    pub planner: Option<Seat>,
    /// Whether a partner has proposed something since this seat last answered.
    pub owes_answer: bool,
    /// The wolf who speaks first tonight.
    pub opener: Option<Seat>,
    /// What decided its last ballot. It serves only to answer a question, and a restart loses it.
    pub ballot_motive: Option<Motive>,
    /// What players outside its pack have whispered to this seat. The reasoner never quotes it.
    whispers_heard: BTreeSet<(Seat, Remark)>,
    target_tonight: Option<Seat>,
    poisoned_tonight: Option<Seat>,
    lines_read: usize,
    /// How many of those lines were public, which is how [`Record`] numbers them.
    public_lines_read: usize,
}

impl Secrets {
    /// Reads the view's new lines. `record` must have read them already.
    pub fn catch_up(&mut self, view: &View<'_>, record: &Record) {
        while let Some(line) = view.lines.get(self.lines_read) {
            self.read(view, line.event, &record.seat_names);
            self.lines_read += 1;
            if line.kind != LineKind::Private {
                // The pack chose its victim without knowing of this claim.
                if record.power_claims_at.contains(&self.public_lines_read) {
                    self.plan.kill = None;
                }
                self.public_lines_read += 1;
            }
        }
    }

    /// Returns the record's beliefs, weighed by the claims and visions whispered to this seat.
    pub fn beliefs<'a>(&self, record: &'a Record) -> Cow<'a, Beliefs> {
        let mut beliefs = Cow::Borrowed(&record.beliefs);
        for &(speaker, remark) in &self.whispers_heard {
            match remark {
                Remark::Claims(seer @ Role::Seer) if record.of(speaker).claim != Some(seer) => {
                    beliefs.to_mut().weigh_role(speaker, |role, _| evidence::claim(role, seer));
                }
                Remark::Reports { target, is_wolf }
                    if !record.of(speaker).reports.contains(&(target, is_wolf)) =>
                {
                    beliefs.to_mut().weigh_role(speaker, |role, wolves| {
                        evidence::report(role, wolves, target, is_wolf)
                    });
                }
                _ => {}
            }
        }
        beliefs
    }

    fn read(&mut self, view: &View<'_>, event: &Event, seat_names: &SeatNames) {
        let Some(me) = &view.me else { return };
        match *event {
            Event::NightFell { .. } => (self.target_tonight, self.poisoned_tonight) = (None, None),
            Event::Saw { target, is_wolf, .. } => self.visions.push((target, is_wolf)),
            Event::Chose { power: Power::Protect, target, .. } | Event::PackChose { target } => {
                self.target_tonight = Some(target);
            }
            Event::Chose { power: power @ (Power::Save | Power::Poison), target, .. } => {
                self.potions.push((power, target));
                self.poisoned_tonight = (power == Power::Poison).then_some(target);
            }
            Event::VictimShown { victim: Some(victim), .. } => {
                self.attacked = self.attacked.with(victim);
            }
            Event::Died { seat, cause: Cause::Night, .. }
                if self.poisoned_tonight.is_some_and(|poisoned| poisoned != seat) =>
            {
                self.attacked = self.attacked.with(seat);
            }
            Event::NobodyDied => self.saved = self.saved.or(Seats::from_iter(self.target_tonight)),
            Event::Conferred { ref order } => self.opener = order.first().copied(),
            Event::TalkOpened | Event::RoundOpened { .. } => {
                (self.plan, self.planner, self.owes_answer) = (Plan::default(), None, false);
            }
            Event::PackSpoke { seat, text: Some(ref text), .. } => {
                self.adopt(hear_plan(text, seat_names, me.pack, true), seat, me.seat);
            }
            Event::Whispered { seat, to, ref text }
                if me.pack.contains(seat) && me.pack.contains(to) =>
            {
                self.adopt(hear_plan(text, seat_names, me.pack, false), seat, me.seat);
            }
            Event::Whispered { seat, ref text, .. } if seat != me.seat => {
                let remarks = hear(text, seat, seat_names);
                self.whispers_heard.extend(remarks.into_iter().map(|remark| (seat, remark)));
            }
            _ => {}
        }
    }

    /// Merges a proposal into the pack's plan, replacing the parts that it names. One that only
    /// repeats the plan needs no answer.
    fn adopt(&mut self, heard: Plan, speaker: Seat, me: Seat) {
        let plan =
            Plan { vote: heard.vote.or(self.plan.vote), kill: heard.kill.or(self.plan.kill) };
        self.owes_answer &= speaker != me;
        if plan != self.plan {
            (self.plan, self.planner, self.owes_answer) = (plan, Some(speaker), speaker != me);
        }
    }
}
