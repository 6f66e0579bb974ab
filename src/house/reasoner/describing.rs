//! Works out the [`features`](super::features) of each option, from a seat's situation.

use super::features::{Aim, Circumstance, Mark};
use super::situation::Situation;
use super::weights::{Row, row};
use crate::game::{Role, Seat, Seats};

/// More reasons than this against one player add nothing.
const REASONS_COUNTED: usize = 2;

fn flag(holds: bool) -> f32 {
    f32::from(u8::from(holds))
}

impl Situation<'_> {
    /// Returns a function that gives any player's marks.
    pub fn marker(&self, aim: Aim, is_talking: bool) -> impl Fn(Seat) -> Row<Mark> {
        let Situation { record, secrets, me, others, partners, .. } = *self;
        let is_by_day = matches!(aim, Aim::Vote(_) | Aim::Frame(_) | Aim::Vouch(_));
        let odds =
            if is_by_day && self.role.is_in_pack() { self.told_odds() } else { self.own_odds() };
        // A wolf at night knows the truth, and wants to know what the table suspects.
        let suspicion =
            move |seat| if aim == Aim::Kill { record.odds.wolf(seat) } else { odds.wolf(seat) };
        let most = others.iter().map(suspicion).fold(0.0, f32::max);
        let credit = move |seats: Seats| -> f32 {
            let honest = seats
                .among(others)
                .iter()
                .filter(|&it| record.of(it).today.false_statement.is_none());
            honest.map(|it| 1.0 - suspicion(it)).sum()
        };
        let (allies, pledges) = (partners.with(me), record.pledges.by(others));
        let outsiders = pledges.by(others.except(partners));
        let (_, to_beat) = outsiders.lead(record.alive);
        let (leaders, rivals) = (pledges.leaders(record.alive), record.rivals_of(me));
        let (reported, told) = (record.reported_to(me), record.reports_of(me));
        let (powers, table) = (record.power_claimants, others.len().max(1) as f32);
        let is_urgent = leaders.contains(me) || record.a_tie_loses();
        let unguarded = flag(!is_by_day) * (1.0 - odds.among(record.alive, Role::Doctor)).max(0.0);
        let plan = if aim == Aim::Kill { secrets.plan.kill } else { secrets.plan.vote };
        move |seat| {
            let (chance, today, backers) =
                (suspicion(seat), &record.of(seat).today, pledges.against(seat));
            // Neither numbers nor a reason can make a suspect of a player who is all but cleared.
            let doubt = (5.0 * chance).min(1.0);
            let support = 4.0 * doubt * credit(backers.among(record.firm)) / table;
            let arguers =
                record.reasons.iter().filter(|it| it.1.about == seat).take(REASONS_COUNTED);
            row! {
                Mark::Suspicion => 4.0 * chance,
                Mark::LogSuspicion => 0.5 * (chance + 0.01).ln(),
                Mark::Likeliest => flag(chance > most - 0.02),
                Mark::Doubt => 4.0 * chance * (1.0 - chance),
                Mark::SeerOdds => 2.0 * odds.of(seat, Role::Seer),
                Mark::UnguardedSeer => 2.0 * unguarded * odds.of(seat, Role::Seer),
                Mark::ProtectorOdds => 2.0 * (odds.of(seat, Role::Doctor) + odds.of(seat, Role::Witch)),
                Mark::OtherPowerOdds => 2.0 * (odds.of(seat, Role::Hunter) + odds.of(seat, Role::Medium)),
                Mark::AllyOdds => 2.0 * odds.of(seat, Role::Possessed),
                Mark::ClaimsSeer => flag(record.claimants(Role::Seer).contains(seat)),
                Mark::ClaimsPower => flag(powers.contains(seat)),
                Mark::Rival => flag(rivals.contains(seat)),
                Mark::Found => flag(reported.wolves.contains(seat)),
                Mark::Cleared => flag(reported.humans.contains(seat)),
                Mark::OwnFind => flag(told.wolves.contains(seat)),
                Mark::OwnClear => flag(told.humans.contains(seat)),
                Mark::Support => support,
                Mark::OldSupport => 4.0 * doubt * credit(backers.except(record.firm)) / table,
                Mark::FrontRunner => flag(leaders.contains(seat)),
                Mark::Majority => flag(2 * backers.len() > record.alive.len()),
                Mark::WithinReach => flag(outsiders.against(seat).len() + allies.len() > to_beat),
                Mark::UrgentSupport => support * flag(is_urgent),
                Mark::Accusers => 4.0 * doubt * credit(today.accusers.except(backers)) / table,
                Mark::Defenders => 4.0 * credit(today.defenders) / table,
                Mark::Reasons => doubt * credit(arguers.map(|it| it.0).collect()),
                Mark::ReasonAtHand => flag(is_talking && doubt > 0.25 && self.opening_reason(seat).is_some()),
                Mark::FirstNamed => flag(record.first_named == Some(seat)),
                Mark::Promised => flag(record.promises.target_of(me) == Some(seat)),
                Mark::Doubted => flag(today.accusers.contains(me)),
                Mark::Enemy => flag(record.promises.target_of(seat).is_some_and(|it| allies.contains(it))),
                Mark::Partner => flag(secrets.pack.without(me).contains(seat)),
                Mark::PartnersChoice => flag(!backers.among(partners).is_empty()),
                Mark::PacksPlan => flag(plan == Some(seat)),
                Mark::Silent => flag(record.silent.contains(seat)),
                Mark::Misspoke => flag(today.false_statement.is_some()),
                Mark::YetToSpeak => flag(today.turns < self.turns_a_day()),
                Mark::Myself => flag(seat == me),
                Mark::Dead => flag(!record.alive.contains(seat)),
                Mark::LastTarget => flag(secrets.last_target == Some(seat)),
                Mark::Saved => flag(secrets.saved.contains(seat)),
            }
        }
    }

    /// The circumstances of a step that has this target, if any.
    pub fn circumstances(&self, target: Option<Seat>) -> Row<Circumstance> {
        let Situation { record, secrets, me, others, partners, .. } = *self;
        let (turns, reported) = (record.of(me).today.turns, record.reported_to(me));
        let share = |seats: Seats| seats.len() as f32 / others.len().max(1) as f32;
        let any_under_fire = |seats: Seats| seats.iter().any(|it| record.is_under_fire(it));
        let (rules, is_alive) = (record.rules, record.alive.contains(me));
        let odds = || if self.role.is_in_pack() { self.told_odds() } else { self.own_odds() };
        let of_target = |value: &dyn Fn(Seat) -> f32| target.map_or(0.0, value);
        row! {
            Circumstance::Always => 1.0,
            Circumstance::FirstSpeech => flag(turns == 0),
            Circumstance::FinalSpeech => flag(self.is_final_speech()),
            Circumstance::OnlySpeech => flag(self.turns_a_day() == 1),
            Circumstance::LastWords => flag(!is_alive),
            Circumstance::Lateness => share(others.filter(|it| record.of(it).today.turns > turns)),
            Circumstance::Pressure => 3.0 * share(record.pledges.against(me)),
            Circumstance::UnderFire => flag(record.is_under_fire(me)),
            Circumstance::Suspected => 2.0 * record.odds.wolf(me),
            Circumstance::Found => flag(reported.wolves.contains(me)),
            Circumstance::Cleared => flag(reported.humans.contains(me)),
            Circumstance::SeerHasClaimed => flag(!record.claimants(Role::Seer).among(others).is_empty()),
            Circumstance::Unclaimed => share(others.except(record.power_claimants).filter(|it| record.of(it).today.turns > 0)),
            Circumstance::LastingGuard => flag(rules.doctor_may_repeat) * record.odds.among(record.alive, Role::Doctor).min(1.0),
            Circumstance::OddTable => flag(record.alive.len() % 2 == 1),
            Circumstance::LastWolf => flag(!secrets.pack.is_empty() && partners.is_empty()),
            Circumstance::PartnerFound => flag(!reported.wolves.among(partners).is_empty()),
            Circumstance::PartnerUnderFire => flag(any_under_fire(partners)),
            Circumstance::PartnerClaims => flag(!record.power_claimants.among(partners).is_empty()),
            Circumstance::KnowsWolf => flag(!secrets.visions.or(record.reports_of(me)).wolves.among(others).is_empty()),
            Circumstance::KnownInnocents => secrets.visions.humans.among(others).len() as f32,
            Circumstance::InnocentUnderFire => flag(any_under_fire(secrets.visions.humans)),
            Circumstance::KnowsOfSave => flag(!secrets.saved.among(record.alive).is_empty()),
            Circumstance::Case => of_target(&|it| 4.0 * odds().wolf(it) - 1.0),
            Circumstance::Backed => of_target(&|it| 3.0 * share(record.pledges.against(it))),
            Circumstance::TargetIsOwn => of_target(&|it| flag(it == me || secrets.pack.contains(it))),
            Circumstance::TargetClaims => of_target(&|it| flag(record.power_claimants.contains(it))),
        }
    }

    /// The circumstances of a claim, given those of a step with no target.
    pub fn circumstances_of_claim(
        &self,
        role: Role,
        mut common: Row<Circumstance>,
    ) -> Row<Circumstance> {
        common[Circumstance::Contested] = flag(!self.record.rivals_for(role, self.me).is_empty());
        common[Circumstance::LetStand] = flag(self.record.of(self.me).let_stand[role]);
        common
    }
}
