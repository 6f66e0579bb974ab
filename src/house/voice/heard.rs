//! Tells a player what the house heard in its speech.

use crate::game::{Act, Remark, Seat, Speech, Statement};
use crate::house::reasoner::Record;

/// A short phrase for each remark of `me`'s speech. Given the `record` just after the speech, each
/// statement comes with a verdict. Nothing secret goes into either.
pub fn what_was_heard(
    speech: &Speech,
    me: Seat,
    names: &[String],
    record: Option<&Record>,
) -> Vec<String> {
    let name = |seat: Seat| if seat == me { "you" } else { &names[seat.index()] };
    let describe = |remark, is_sure| match remark {
        Remark::Claims(role) => format!("you claim to be {}", role.with_article()),
        Remark::Reports { target, is_wolf: true } => format!("you saw {} as a wolf", name(target)),
        Remark::Reports { target, .. } => format!("you saw {} as innocent", name(target)),
        Remark::Accuses(seat) => format!("you accuse {}", name(seat)),
        Remark::Defends(seat) => format!("you defend {}", name(seat)),
        Remark::Votes(seat) => format!("you call for a vote on {}", name(seat)),
        Remark::Asks(seat) => format!("you ask {} a question", name(seat)),
        Remark::Saved(seat) => format!("you saved {}", names[seat.index()]),
        Remark::Poisoned(seat) => format!("you poisoned {}", name(seat)),
        Remark::Kills(seat) => format!("you propose to kill {}", name(seat)),
        Remark::Recalls(statement @ Statement { about, act }) => {
            let act = match act {
                Act::Voted(seat) => format!("voted for {}", name(seat)),
                Act::Spared(seat) => format!("never voted for {}", name(seat)),
                Act::Accused(seat) => format!("accused {}", name(seat)),
                Act::Defended(seat) => format!("defended {}", name(seat)),
                Act::Claimed(role) => format!("claimed to be {}", role.with_article()),
                Act::DiedAs(role) => format!("died as {}", role.with_article()),
                Act::DiedInnocent => "died innocent".to_owned(),
                Act::KeptSilent => "kept silent".to_owned(),
            };
            let verdict = record.map_or("", |record| match record.check(statement) {
                Some(true) if record.was_cited(statement) => " (true, and a reason for a vote)",
                Some(true) => " (true)",
                Some(false) if is_sure => " (false)",
                Some(false) => " (perhaps misheard, so it counts for nothing)",
                None => " (the record cannot tell)",
            });
            format!("{} {act}{verdict}", name(about))
        }
    };
    speech.heard().unwrap_or_default().iter().map(|it| describe(it.remark, it.is_sure)).collect()
}
