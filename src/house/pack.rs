//! What a wolf tells its partner: by night in the pack's own talk, and by day in a whisper.

use super::case::Fact;
use super::listen::Plan;
use super::mind::Mind;
use super::{night, phrases, speech};
use rand::Rng;

/// Names tonight's victim, and agrees with its partner if it can.
pub fn confer(mind: &Mind<'_>, rng: &mut impl Rng) -> Option<String> {
    let victim = night::wish(mind)?;
    let role = night::likeliest_power(mind, victim);
    let mut facts = vec![Fact::new(phrases::PACK_KILL, victim)];
    if night::planned_victim(mind) == Some(victim) {
        facts.insert(0, Fact::new(phrases::PACK_AGREED, victim));
    } else if mind.known.of(victim, role) > 0.5 {
        facts.push(Fact::new(phrases::PACK_REASON, victim).being(role));
    }
    Some(speech::plainly(mind, &facts, rng))
}

/// Whether the plan that stands is no longer the one that it would make.
pub fn has_new_plan(mind: &Mind<'_>) -> bool {
    proposal(mind) != mind.memory.secrets.plan
}

pub fn whisper(mind: &Mind<'_>, rng: &mut impl Rng) -> String {
    let (secrets, plan) = (&mind.memory.secrets, proposal(mind));
    let agrees = secrets.owes_answer && plan.vote == secrets.plan.vote.or(plan.vote);
    let vote = plan.vote.filter(|&seat| seat != mind.me).map(|seat| {
        let is_partner = mind.partners.contains(seat);
        Fact::new(if is_partner { phrases::PACK_SORRY } else { phrases::PACK_VOTE }, seat)
    });
    let facts = [
        agrees.then(|| Fact::new(phrases::PACK_AGREED, mind.me)),
        vote,
        plan.kill.map(|seat| Fact::new(phrases::PACK_KILL, seat)),
    ];
    speech::plainly(mind, &Vec::from_iter(facts.into_iter().flatten()), rng)
}

/// It keeps what its partner has proposed, fills the gaps, and may think again about its own vote.
fn proposal(mind: &Mind<'_>) -> Plan {
    let secrets = &mind.memory.secrets;
    let is_partners = secrets.planner != Some(mind.me);
    let standing =
        secrets.plan.vote.filter(|&seat| is_partners && mind.view.alive().contains(seat));
    let vote = standing.or_else(|| mind.best_for_the_pack());
    let kill = night::planned_victim(mind).filter(|&seat| is_partners || Some(seat) != vote);
    Plan { vote, kill: kill.or_else(|| night::prey(mind, vote)) }
}
