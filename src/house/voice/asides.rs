//! What a speech may say besides its remarks: an answer, a change of mind, news or what is at stake.

use super::pen::{Line, Pen, Slot, line};
use super::points::fresh;
use super::scene::{Said, Scene};
use crate::game::{Act, Remark, Role, Seat, Seats, Statement};
use crate::house::reasoner::weights::Setting;

impl Scene<'_> {
    pub fn aside(&self, remarks: &[Remark], pen: &mut Pen<'_>) -> Option<Line> {
        let (record, me, today) = (self.record, self.me, self.record.of(self.me).today);
        if !record.alive.contains(me) {
            return Some(line("aside.farewell", []));
        }
        let called = record.alive.filter(|it| remarks.contains(&Remark::Votes(it)));
        // The ground that it is about to give against a player is answer enough.
        let named = called.or(record.alive.filter(|it| remarks.contains(&Remark::Accuses(it))));
        let since = self.today().rev().take_while(|it| it.by != me);
        let challenges = since.filter(|it| today.unanswered.among(record.alive).contains(it.by));
        let answer = challenges.clone().find_map(|it| self.explanation(it, named));
        let mut challenges = challenges.filter(|it| !named.contains(it.by));
        let names_first = !named.is_empty()
            && !remarks.iter().any(|it| matches!(it, Remark::Defends(_) | Remark::Claims(_)));
        let asker = challenges.clone().find(|it| names_first && it.has(Remark::Asks(me)));
        // A claim is a denial already, and a report or a rival is answered by a call against it.
        let may_deny = !matches!(remarks, [Remark::Claims(_), ..])
            && self.reporter(me, true).is_none()
            && record.rivals_of(me).is_empty();
        let denial = (challenges.find(|it| may_deny && it.accuses(me)))
            .and_then(|it| Some(line("answer.deny", [it.by]).why(fresh(self.merits(me), pen)?)));
        let is_ahead = record.looks_ahead() && called.is_empty() && !named.is_empty();
        answer
            .or_else(|| self.change_of_mind(called.iter().next()?))
            .or_else(|| fresh(self.disputes(), pen))
            .or(denial)
            .or(asker.map(|it| line("answer.name", [it.by])))
            .or_else(|| self.news())
            .or_else(|| fresh(Vec::from_iter(is_ahead.then(|| line("aside.look_ahead", []))), pen))
    }

    /// Owns up to calling for `x` after naming somebody else today.
    fn change_of_mind(&self, x: Seat) -> Option<Line> {
        let (record, me) = (self.record, self.me);
        let promised = record.promises.target_of(me);
        let doubted = record.alive.filter(|it| record.of(it).today.accusers.contains(me));
        let y = promised.or(doubted.iter().next().filter(|_| !doubted.contains(x)));
        let y = y.filter(|&y| y != x && record.alive.contains(y))?;
        let key = match promised {
            _ if record.of(me).today.has_news => "aside.switch_on_news",
            None => "aside.drop_doubt",
            Some(_) if record.pledges.against(y).len() == 1 => "aside.switch_alone",
            Some(_) => "aside.switch",
        };
        Some(line(key, [y]))
    }

    /// A word on rival claims that others have just made.
    fn disputes(&self) -> Vec<Line> {
        let (record, in_doubt) = (self.record, self.in_doubt());
        let rivals = in_doubt.filter(|it| !record.rivals_of(it).among(in_doubt).is_empty());
        let roles = rivals.iter().filter_map(|it| record.of(it).claim);
        let roles = roles.filter(|_| record.of(self.me).today.has_news);
        roles.map(|role| line("news.dispute", []).role(role)).collect()
    }

    /// What hangs on the vote, once most of the table has settled on `x`.
    pub fn outlook(&self, x: Seat) -> Vec<Line> {
        let record = self.record;
        let is_settled = 2 * record.pledges.against(x).with(self.me).len() > record.alive.len();
        let at_large = record.beliefs.dealt(Role::Werewolf) - self.shown_wolves().len();
        let is_shown = record.rules.death_reveals_role;
        let is_test = self.reporter(x, true).is_some_and(|it| self.in_doubt().contains(it));
        let lines = [
            (is_shown && is_test, "ahead.test"),
            (at_large == 1, "ahead.last_wolf"),
            (is_shown && at_large > 1, "ahead.partner"),
            (record.settings[Setting::LastChance], "ahead.last_chance"),
        ];
        lines.into_iter().filter(|it| is_settled && it.0).map(|it| line(it.1, [])).collect()
    }

    /// An answer to what a speech has stated about the speaker.
    fn explanation(&self, challenge: &Said<'_>, named: Seats) -> Option<Line> {
        let (record, me, x) = (self.record, self.me, challenge.by);
        if record.of(x).today.false_statement.is_some_and(|it| it.about == me) {
            return Some(line("answer.correction", []).why(self.correction(x)?));
        }
        challenge.speech.remarks().find_map(|remark| {
            let Remark::Recalls(Statement { about, act }) = remark else { return None };
            let accusation = |y| self.speeches.iter().rfind(|it| it.by == me && it.accuses(y));
            let is_asked = challenge.has(Remark::Asks(me));
            let ballot = if is_asked { "answer.ballot" } else { "answer.blamed_ballot" };
            let (key, y, day) = match act {
                _ if about != me => return None,
                Act::Voted(y) => (ballot, y, self.day_of_ballot(me, y)?),
                Act::Accused(y) if !named.contains(y) => {
                    ("answer.accusation", y, accusation(y)?.day)
                }
                Act::Spared(spared) => {
                    let vote = record.votes_by(me).next_back()?;
                    (ballot, vote.ballots.target_of(me).filter(|&y| y != spared)?, vote.day)
                }
                _ => return None,
            };
            (y != x).then(|| line(key, [x, y]).why(self.motive(y, day)))
        })
    }

    /// What the speaker had to go on when it turned against `y` on that day.
    fn motive(&self, y: Seat, day: u8) -> Line {
        let of_day = self.speeches.iter().filter(|it| it.day == day);
        let mut before = of_day.take_while(|it| it.by != self.me || !it.accuses(y));
        let mut known = self.speeches.iter().filter(|it| it.day < day).chain(before.clone());
        let report = Remark::Reports { target: y, is_wolf: true };
        match known.find(|it| it.by != self.me && it.has(report)) {
            _ if self.shown_wolves().contains(y) => line("because.wolf", [y]),
            _ if self.record.rivals_of(self.me).contains(y) => line("because.rival", [y]),
            Some(finder) => line("because.found", [y, finder.by]),
            _ if before.clone().any(|it| it.by == y && it.accuses(self.me)) => {
                line("because.enemy", [y])
            }
            _ if before.any(|it| it.accuses(y)) => line("because.others", [y]),
            _ => line("because.guess", [y]),
        }
    }

    /// The day's first speakers each take one piece of its news.
    fn news(&self) -> Option<Line> {
        let (record, day, victims) = (self.record, self.record.now.day, self.victims());
        let night = match victims.iter().next().map(|x| (x, self.shown_innocent(x))) {
            None if day < record.rules.first_kill => line("news.no_attack", []),
            None => line("news.quiet", []),
            Some(_) if victims.len() > 1 => line("news.victims", []).with(Slot::Them(victims)),
            Some((x, Some(role))) if role.is_power() => line("news.power_lost", [x]).role(role),
            Some((x, _)) if self.shown_wolves().contains(x) => line("news.caught", [x]),
            Some((x, _)) => line("news.victim", [x]),
        };
        let vote = record.votes.last().filter(|vote| vote.day + 1 == day);
        let verdict = vote.and_then(|vote| match vote.out.map(|x| (x, self.shown_innocent(x))) {
            None => Some(line("news.nobody_out", [])),
            Some((x, Some(role))) if vote.ballots.target_of(self.me) == Some(x) => {
                Some(line("news.regret", [x]).role(role))
            }
            Some((x, Some(role))) => Some(line("news.wrong", [x]).role(role)),
            Some((x, _)) if self.shown_wolves().contains(x) => Some(line("news.caught", [x])),
            Some((x, _)) => record.known.role_of(x).is_none().then(|| line("news.unknown", [x])),
        });
        let stakes = match day > 1 && record.settings[Setting::LastChance] {
            _ if day < record.rules.first_vote => Some(line("news.no_vote", [])),
            _ if record.a_tie_loses() => Some(line("news.tie_loses", [])),
            true => Some(line("news.last_chance", []).with(Slot::Count(record.alive.len()))),
            false => None,
        };
        let spoken = self.today().filter(|it| record.alive.contains(it.by)).count();
        [Some(night), verdict, stakes].into_iter().flatten().nth(spoken)
    }
}
