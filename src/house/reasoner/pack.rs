//! What a wolf tells its partner: by night in the pack's own talk, and by day in a whisper.

use super::arguments::Fact;
use super::draft::state_facts;
use super::situation::Situation;
use super::{night, phrases};
use crate::house::listen::Plan;
use rand::Rng;

/// Writes a wolf's turn in the pack's talk. It names tonight's victim, agreeing with its partner if
/// it can.
pub fn confer(situation: &Situation<'_>, rng: &mut impl Rng) -> Option<String> {
    let victim = night::preferred_victim(situation)?;
    let role = night::likeliest_power(situation, victim);
    let mut facts = vec![Fact::new(phrases::PACK_KILL, victim)];
    if night::planned_victim(situation) == Some(victim) {
        facts.insert(0, Fact::new(phrases::PACK_AGREED, victim));
    } else if situation.private_odds.of(victim, role) > 0.5 {
        facts.push(Fact::new(phrases::PACK_REASON, victim).being(role));
    }
    Some(state_facts(situation, &facts, rng))
}

/// Whether this wolf would now propose something other than the pack's current plan.
pub fn has_new_plan(situation: &Situation<'_>) -> bool {
    proposal(situation) != situation.secrets.plan
}

pub fn whisper(situation: &Situation<'_>, rng: &mut impl Rng) -> String {
    let (secrets, plan) = (&situation.secrets, proposal(situation));
    let agrees = secrets.owes_answer && plan.vote == secrets.plan.vote.or(plan.vote);
    let vote = plan.vote.filter(|&seat| seat != situation.me).map(|seat| {
        let is_partner = situation.partners.contains(seat);
        Fact::new(if is_partner { phrases::PACK_SORRY } else { phrases::PACK_VOTE }, seat)
    });
    let facts = [
        agrees.then(|| Fact::new(phrases::PACK_AGREED, situation.me)),
        vote,
        plan.kill.map(|seat| Fact::new(phrases::PACK_KILL, seat)),
    ];
    state_facts(situation, &Vec::from_iter(facts.into_iter().flatten()), rng)
}

/// Returns the plan that this wolf would propose. It keeps what its partner has proposed and adds
/// what is missing. Only its own earlier proposals may change.
fn proposal(situation: &Situation<'_>) -> Plan {
    let secrets = &situation.secrets;
    let is_partners = secrets.planner != Some(situation.me);
    let standing =
        secrets.plan.vote.filter(|&seat| is_partners && situation.view.alive().contains(seat));
    let vote = standing.or_else(|| situation.best_for_the_pack());
    let kill = night::planned_victim(situation).filter(|&seat| is_partners || Some(seat) != vote);
    Plan { vote, kill: kill.or_else(|| night::best_victim(situation, vote)) }
}
