//! Tells a player in a practice game what the reasoners heard in its speech.

use super::record::Record;
use crate::game::{Event, Seat, View};
use crate::house::listen::{Act, Remark, Statement, hear};

/// Lists what is heard in a public speech of the viewer's, a short phrase for each remark. It
/// uses nothing secret. It is `None` if the viewer made no such speech.
pub fn heard_in_speech(view: &View<'_>, speech: &str) -> Option<Vec<String>> {
    let me = view.me.as_ref()?.seat;
    let (at, text) =
        view.lines.iter().enumerate().rev().find_map(|(at, line)| match line.event {
            Event::Spoke { seat, text: Some(text), .. } if *seat == me && **text == *speech => {
                Some((at, text))
            }
            _ => None,
        })?;
    let mut record = Record::new(view);
    record.read_lines(view, &view.lines[..=at]);
    let name = |seat: Seat| if seat == me { "you" } else { view.name(seat) };
    let describe = |remark| match remark {
        Remark::Claims(role) => format!("you claim to be {}", role.with_article()),
        Remark::Reports { target, is_wolf: true } => format!("you saw {} as a wolf", name(target)),
        Remark::Reports { target, .. } => format!("you saw {} as innocent", name(target)),
        Remark::Accuses(seat) => format!("you accuse {}", name(seat)),
        Remark::Defends(seat) => format!("you defend {}", name(seat)),
        Remark::Votes(seat) => format!("you call for a vote on {}", name(seat)),
        Remark::Asks(seat) => format!("you ask {} a question", name(seat)),
        Remark::Saved(seat) => format!("you saved {}", view.name(seat)),
        Remark::Poisoned(seat) => format!("you poisoned {}", name(seat)),
        Remark::Recalls(statement @ Statement { about, act, is_denied, .. }) => {
            let act = match act {
                Act::Voted(seat) => format!("voted for {}", name(seat)),
                Act::Accused(seat) => format!("accused {}", name(seat)),
                Act::Defended(seat) => format!("defended {}", name(seat)),
                Act::Claimed(role) => format!("claimed to be {}", role.with_article()),
                Act::DiedAs(role) => format!("died as {}", role.with_article()),
                Act::DiedInnocent => "died innocent".to_owned(),
                Act::KeptSilent => "kept silent".to_owned(),
            };
            let verdict = match record.check(view, statement, view.lines[at].day) {
                Some(true) if record.was_cited(statement) => "true, and a reason for a vote",
                Some(true) => "true",
                Some(false) => "false",
                None => "the record cannot tell",
            };
            format!("{} {}{act} ({verdict})", name(about), if is_denied { "never " } else { "" })
        }
    };
    Some(hear(text, me, &record.seat_names).into_iter().map(describe).collect())
}
