//! Writes a remark as a label of `training/speeches/README.md`, for training and scoring.

use crate::game::{Act, Remark, Role, Seat, Statement};

/// `names` are the players', in seat order.
pub fn label(remark: Remark, names: &[String]) -> String {
    let name = |seat: Option<Seat>| seat.map_or("", |it| &names[it.index()]);
    let word = |role: Role| role.word().replace("were", "");
    let mark = match remark {
        Remark::Claims(role) => return format!("claim={}", word(role)),
        Remark::Recalls(Statement { about, act }) => {
            let verb = match act {
                Act::Voted(_) => "voted>".into(),
                Act::Spared(_) => "spared>".into(),
                Act::Accused(_) => "accused>".into(),
                Act::Defended(_) => "defended>".into(),
                Act::Claimed(role) => format!("claimed>{}", word(role)),
                Act::DiedAs(role) => format!("was>{}", word(role)),
                Act::DiedInnocent => "was>innocent".into(),
                Act::KeptSilent => "silent".into(),
            };
            return format!("{}>{verb}{}", name(Some(about)), name(act.object()));
        }
        Remark::Reports { is_wolf: true, .. } => 'W',
        Remark::Reports { .. } => 'C',
        Remark::Saved(_) => 'S',
        Remark::Poisoned(_) => 'P',
        Remark::Accuses(_) => '-',
        Remark::Defends(_) => '+',
        Remark::Votes(_) => 'v',
        Remark::Asks(_) => '?',
        Remark::Kills(_) => 'k',
    };
    format!("{}:{mark}", name(remark.target()))
}
