//! A page of ready-made speeches, for tools that can only open a URL that they have seen.

use super::Page;
use super::mark::Mark;
use super::table_page::{PAGE_LIMIT, PageContext, header, seconds_left};
use crate::arena::TableView;
use crate::game::{Question, Role, Side};

/// The room kept for the page's header and its last lines.
const FRAME: usize = 1000;

/// The speeches from number `from` on, counting from 1. `None` unless the seat is to speak.
pub fn page(table_view: &TableView<'_>, context: &PageContext<'_>, from: usize) -> Option<Page> {
    let view = &table_view.view;
    let me =
        view.me.as_ref().filter(|me| me.ask.is_some_and(|ask| ask.question == Question::Speak))?;
    let is_claimable = |role: &Role| role.side() == Side::Village && view.deal().contains(role);
    let roles = view.rules.roles().filter(is_claimable);
    let claims = roles.map(|role| format!("I am {}", role.with_article()));
    let about_others =
        view.alive().without(me.seat).iter().map(|seat| view.name(seat)).flat_map(|name| {
            [
                format!("I suspect {name}"),
                format!("I trust {name}"),
                format!("I am the seer and {name} is a wolf"),
                format!("I am the seer and {name} is not a wolf"),
            ]
        });

    let mark = Mark::in_game(table_view.id(), me.turn, context.lines_read, context.notes_read);
    let play = context.links.at(&mark);
    let mut notice = Page::notice(&header(table_view)).say(format!(
        "ACTION REQUIRED ({}s left): speak. Fetch one of these to say it. You may lie.",
        seconds_left(table_view, me)
    ));
    let mut room = PAGE_LIMIT - FRAME;
    for (number, speech) in (1_usize..).zip(claims.chain(about_others)).skip(from.saturating_sub(1))
    {
        let link = play.with("say", &speech.replace(' ', "+"));
        let Some(left) = room.checked_sub(link.len() + 3) else {
            notice = notice.say("More lines:").link(play.with("lines", &number.to_string()));
            break;
        };
        room = left;
        notice = notice.link(link);
    }
    notice = notice.say("Or say nothing:").link(play.with("pick", "pass"));
    Some(notice.say_all(&context.unrated))
}
