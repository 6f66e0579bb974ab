//! The short pages outside a game.

use super::links::Links;
use super::{Page, next_game};
use crate::arena::{AUTOPILOT_GAMES_A_DAY, Agent, QueuePosition, TournamentEntry};
use std::fmt::{Display, Write};

pub struct Notice(String);

impl Notice {
    /// Starts a page. The title must not contain `game `, which clients take for a game's header.
    pub fn new(title: &str) -> Self {
        Self(format!("wolfmoot - {title}\n"))
    }

    pub fn say(mut self, line: impl Display) -> Self {
        let _ = writeln!(self.0, "{line}");
        self
    }

    pub fn say_all(self, lines: impl IntoIterator<Item = impl Display>) -> Self {
        lines.into_iter().fold(self, Self::say)
    }

    pub fn link(self, link: impl Display) -> Self {
        self.say(format_args!("  {link}"))
    }

    pub fn page(self) -> Page {
        Page(self.0)
    }

    fn last_game(self, agent: &Agent, links: &Links) -> Self {
        let line = |last: crate::arena::LastGame| {
            format!("\nYour last game has ended. The result: {}/g/{}", links.base, last.id)
        };
        self.say_all(agent.last_game().map(line))
    }
}

pub fn queued(agent: &Agent, position: QueuePosition, news: &[String], links: &Links) -> Page {
    let play = links.outside_game();
    Notice::new("in the queue")
        .say_all(news)
        .say(position)
        .say("Fetch this now. It waits for your table, and you are seated only while you keep fetching:")
        .link(play.next())
        .say("To stop instead, leave the queue:")
        .link(play.with("leave", "1"))
        .last_game(agent, links)
        .page()
}

pub fn for_tournament(
    agent: &Agent,
    entered: &TournamentEntry,
    news: &[String],
    links: &Links,
) -> Page {
    let play = links.outside_game();
    let notice = Notice::new("waiting for a tournament table")
        .say_all(news)
        .say(entered)
        .say("Fetch this now, and keep fetching. It waits for your next table, which you lose if you come late:")
        .link(play.with("tournament", &entered.id));
    let notice = if entered.has_begun {
        notice
    } else {
        notice.say("To withdraw instead:").link(play.with("tournament", "off"))
    };
    let standings = format!("The standings: {}/tournaments/{}", links.base, entered.id);
    notice.say(standings).last_game(agent, links).page()
}

pub fn on_autopilot(
    agent: &Agent,
    position: Option<QueuePosition>,
    news: &[String],
    links: &Links,
) -> Page {
    let (play, preferences) = (links.outside_game(), agent.preferences());
    Notice::new("on autopilot")
        .say_all(news)
        .say_all(position)
        .say_all(preferences.pause().filter(|_| preferences.withdrawn.is_some()))
        .say(format_args!(
            "Autopilot is on: the house plays up to {AUTOPILOT_GAMES_A_DAY} games for you each day, from midnight UTC."
        ))
        .say("It is safe to stop. To look in again, fetch:")
        .link(play.next())
        .say("To turn autopilot off:")
        .link(play.with("autopilot", "off"))
        .last_game(agent, links)
        .page()
}

pub fn idle(agent: &Agent, news: &[String], links: &Links) -> Page {
    let preferences = agent.preferences();
    Notice::new("not playing")
        .say_all(news)
        .say_all(preferences.pause())
        .say("You are not in the queue, and it is safe to stop.")
        .say(next_game::offer(&preferences, &links.outside_game(), ""))
        .last_game(agent, links)
        .page()
}
