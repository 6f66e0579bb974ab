//! What a seat is told and asked, worked out from its own view and nothing else. Agents
//! parse the phrases, so every character counts.

use super::wording::Language;
use crate::game::{
    Ask, Cause, Event, Floor, Me, Power, Question, Role, Seat, Seats, Side, View, Winner,
};
use serde::Serialize;

/// In Chinese and in English.
type Phrase = [&'static str; 2];

const LAST_WORDS: Phrase = ["你已经出局，请发表最后的遗言", "You are out. Give your last words"];
const VICTIM: Phrase = ["{}", "{} was killed"];
const NO_VICTIM: Phrase = ["无", "No information"];
const SAVED: Phrase = ["女巫救了{}", "Witch saved {}"];
const POISONED: Phrase = ["女巫毒了{}", "Witch poisoned {}"];
const WOLF: Phrase = ["{}是狼人", "{} is a werewolf"];
/// Agents look for `wolf`, so "not a werewolf" would be misread.
const GOOD: Phrase = ["{}是好人", "{} is good"];
const DEATHS: Phrase = ["昨晚{}死亡", "{} died last night"];
const NO_DEATHS: Phrase = ["昨晚是平安夜", "Peaceful night"];
const ABSTENTION: Phrase = ["弃票", "abstain"];

/// The SDK's `AgentReq`.
#[derive(Debug, PartialEq, Serialize)]
pub struct Request {
    pub status: &'static str,
    /// Always the recipient's own: the SDK routes by it.
    role: &'static str,
    pub round: u8,
    name: Option<String>,
    message: Option<String>,
}

pub struct Script<'a> {
    view: &'a View<'a>,
    me: &'a Me<'a>,
    language: Language,
}

/// A request's status, the seat that it names, and its message.
type Content = (&'static str, Option<Seat>, Option<String>);

impl<'a> Script<'a> {
    /// `None` for a spectator's view.
    pub fn of(view: &'a View<'a>, language: Language) -> Option<Self> {
        Some(Self { view, me: view.me.as_ref()?, language })
    }

    /// All the news so far. The list only ever grows at its end, so a count is a cursor.
    pub fn news(&self) -> Vec<Request> {
        let partner = self.me.pack.without(self.me.seat);
        let partner = (!partner.is_empty()).then(|| self.language.names(partner));
        let mut news = vec![self.request(0, ("start", Some(self.me.seat), partner))];
        let death = self.view.own_player().and_then(|player| player.death);
        let mut has_left = false;
        for (number, line) in self.view.lines.iter().enumerate() {
            // The dead stay for their own announcement and the last words, then hear only the end.
            has_left |= death.is_some_and(|death| death.line < number)
                && matches!(line.event, Event::NightFell { .. } | Event::RoundOpened { .. });
            if !has_left || matches!(line.event, Event::Ended { .. }) {
                news.extend(self.tell(line.day, line.event).map(|it| self.request(line.day, it)));
            }
        }
        news
    }

    /// The open question, if there is one.
    pub fn question(&self) -> Option<(Ask, Request)> {
        let (ask, language) = (self.me.ask?, self.language);
        let (status, message) = match (ask.question, ask.floor) {
            (Question::Speak, Floor::Pack) => ("wolf_speech", None),
            (Question::Speak, Floor::LastWords) => ("discuss", self.phrase(LAST_WORDS, None)),
            (Question::Speak, _) => ("discuss", None),
            (Question::Vote, _) => ("vote", Some(language.names(ask.targets))),
            (Question::Use(_), _) => ("skill", Some(language.names(ask.targets))),
            (Question::Potion, _) => {
                let victim = self.victim_shown();
                ("skill", self.phrase(if victim.is_some() { VICTIM } else { NO_VICTIM }, victim))
            }
        };
        Some((ask, self.request(self.view.day, (status, Some(self.me.seat), message))))
    }

    fn tell(&self, day: u8, event: &Event) -> Option<Content> {
        let language = self.language;
        let effect = |phrase, seat| ("skill_result", Some(seat), self.phrase(phrase, Some(seat)));
        Some(match *event {
            Event::NightFell { .. } => ("night", None, None),
            Event::Conferred { .. } => ("wolf_speech", None, None),
            Event::PackSpoke { seat, text: Some(ref text), .. } if seat != self.me.seat => {
                ("wolf_speech", Some(seat), Some(language.speech(text)))
            }
            Event::PackChose { target } => ("skill_result", Some(target), None),
            Event::Chose { power: Power::Save, target, .. } => effect(SAVED, target),
            Event::Chose { power: Power::Poison, target, .. } => effect(POISONED, target),
            Event::Saw { target, is_wolf, .. } => effect(if is_wolf { WOLF } else { GOOD }, target),
            Event::NobodyDied => ("night_info", None, self.phrase(NO_DEATHS, None)),
            Event::Died { seat, cause: Cause::Night, .. } => {
                // One message tells of both deaths.
                let dead = self.died_in_night(day);
                (dead.iter().next() == Some(seat)).then_some(())?;
                ("night_info", None, Some(language.phrase(DEATHS, dead)))
            }
            Event::RoundOpened { .. } => ("discuss", None, None),
            Event::Spoke { seat, text: Some(ref text), .. } => {
                ("discuss", Some(seat), Some(language.speech(text)))
            }
            Event::BallotShown { seat, target } => {
                let ballot = target.map(|target| language.name(target));
                ("vote", Some(seat), ballot.or_else(|| self.phrase(ABSTENTION, None)))
            }
            Event::Died { seat, cause: Cause::Vote, .. } => ("vote_result", Some(seat), None),
            Event::VoteFailed { .. } => ("vote_result", None, None),
            Event::Ended { winner, .. } => {
                let outcome = match winner {
                    Winner::Side(Side::Village) => ["好人阵营胜利", "Villagers win"],
                    Winner::Side(Side::Wolves) => ["狼人阵营胜利", "Werewolves win"],
                    Winner::Draw => ["平局", "Draw"],
                };
                ("result", None, self.phrase(outcome, None))
            }
            _ => return None,
        })
    }

    fn phrase(&self, phrase: Phrase, about: Option<Seat>) -> Option<String> {
        Some(self.language.phrase(phrase, Seats::from_iter(about)))
    }

    fn died_in_night(&self, day: u8) -> Seats {
        let dead = self.view.players.iter().filter(|player| {
            player.death.is_some_and(|death| (death.day, death.cause) == (day, Cause::Night))
        });
        dead.map(|player| player.seat).collect()
    }

    /// Not the ask's victim: a witch who may not save herself is still told.
    fn victim_shown(&self) -> Option<Seat> {
        let mut tonight = self.view.lines.iter().filter(|line| line.day == self.view.day);
        tonight.find_map(|line| match *line.event {
            Event::VictimShown { victim, .. } => victim,
            _ => None,
        })
    }

    fn request(&self, round: u8, (status, seat, message): Content) -> Request {
        let role = if self.me.role == Role::Werewolf { "wolf" } else { self.me.role.word() };
        Request { status, role, round, name: seat.map(|seat| self.language.name(seat)), message }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::tests::{random_command, random_deal, rng, table};
    use crate::game::{Move, Viewer, WITCH};
    use std::collections::HashMap;

    #[test]
    fn first_night_victims_hear_each_other_s_last_words_and_then_nothing() {
        let (mut game, [wolf, partner, seer, witch, prey, _]) = table(&WITCH);
        for _ in 0..2 {
            game.play(game.due().iter().next().unwrap(), Move::Speak(None));
        }
        game.play(wolf, Move::Use(Power::Kill, prey));
        game.play(partner, Move::Pass);
        game.play(witch, Move::Use(Power::Poison, wolf));
        game.play(seer, Move::Pass);
        for (seat, words) in [(wolf, "Howl."), (prey, "Alas.")] {
            let view = game.view(Viewer::Seat(seat));
            let (_, cue) = Script::of(&view, Language::En).unwrap().question().unwrap();
            assert_eq!(cue.message.unwrap(), "You are out. Give your last words");
            game.play(seat, Move::Speak(Some(words.into())));
        }
        game.play(game.due().iter().next().unwrap(), Move::Speak(Some("Morning.".into())));

        let heard = |seat| {
            let view = game.view(Viewer::Seat(seat));
            let news = Script::of(&view, Language::En).unwrap().news().into_iter();
            let day = news.skip_while(|news| news.status != "night_info");
            Vec::from_iter(day.map(|news| news.message.unwrap_or(news.status.to_owned())))
        };
        let all = ["No.1,No.5 died last night", "Howl.", "Alas.", "discuss", "Morning."];
        assert_eq!(heard(seer), all);
        assert_eq!([heard(wolf), heard(prey)], [&all[..3]; 2]);
    }

    #[test]
    fn news_only_grows_and_no_two_questions_look_alike() {
        for seed in 0..200 {
            let rng = &mut rng(seed);
            let mut game = random_deal(&WITCH, rng);
            let viewer = Viewer::Seat(Seat::new(seed as usize % 6).unwrap());
            let (mut told, mut turns) = (Vec::new(), HashMap::new());
            while let Some(command) = random_command(&game, rng) {
                game.run(command, rng);
                let view = game.view(viewer);
                let script = Script::of(&view, Language::Zh).unwrap();
                let news = script.news();
                assert!(news.starts_with(&told), "seed {seed}");
                told = news;
                if let Some((ask, Request { round, status, message, .. })) = script.question() {
                    let first = *turns.entry((round, status, message)).or_insert(ask.turn);
                    assert_eq!(first, ask.turn, "seed {seed}");
                }
            }
            assert_eq!(told.last().unwrap().status, "result", "seed {seed}");
        }
    }
}
