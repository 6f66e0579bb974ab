//! Events in words. Prose is never stored, and no rule reads it.

use super::rules::{Missed, PackRule, Rules, Tie};
use super::{
    Answer, Cause, Ending, Event, Game, Line, LineKind, Move, Phase, Power, Seat, View, Viewer,
};
use crate::text::{self, listed};
use std::fmt::{self, Display, Formatter};

impl<'a> Line<'a> {
    pub fn is_private(&self) -> bool {
        self.kind == LineKind::Private
    }

    /// Who spoke, voted or thought.
    pub fn author(&self) -> Option<&'a str> {
        match *self.event {
            Event::BallotShown { seat, .. } => Some(self.name(seat)),
            _ => self.event.words().map(|(seat, _)| self.name(seat)),
        }
    }

    /// The line's text, if a player wrote it. Such text is never to be trusted.
    pub fn players_words(&self) -> Option<&'a str> {
        self.event.words().map(|(_, words)| words)
    }

    /// The words that follow the author's name, such as ` thinks`. They are empty for plain speech.
    pub fn manner(&self) -> String {
        match *self.event {
            Event::Thought { .. } => " thinks".to_owned(),
            Event::PackSpoke { .. } => " tells the pack".to_owned(),
            Event::Whispered { to, .. } => format!(" whispers to {}", self.name(to)),
            _ => String::new(),
        }
    }

    /// The line as plain text in which a player cannot pass for the moderator.
    pub fn quoted(self) -> impl Display {
        fmt::from_fn(move |f| {
            let mark = if self.is_private() { "[private] " } else { "" };
            let Some((author, words)) = self.event.words() else {
                return f.write_str(mark).and_then(|()| self.fmt(f));
            };
            let words =
                self.event.speech().map_or_else(|| text::defuse(words), |it| it.1.defused().into());
            let pieces = [mark, self.name(author), &self.manner(), ": \"", &words, "\""];
            pieces.into_iter().try_for_each(|piece| f.write_str(piece))
        })
    }

    pub fn name(&self, seat: Seat) -> &'a str {
        self.names.get(seat.index()).map_or("", String::as_str)
    }

    fn list(&self, seats: impl IntoIterator<Item = Seat>) -> String {
        listed(seats.into_iter().map(|seat| self.name(seat)))
    }

    fn you_or_name(&self, seat: Seat) -> &'a str {
        if self.is_viewer(seat) { "You" } else { self.name(seat) }
    }

    fn is_viewer(&self, seat: Seat) -> bool {
        self.viewer == Viewer::Seat(seat)
    }
}

impl Display for Line<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let day = self.day;
        match *self.event {
            Event::Spoke { seat, .. } | Event::PackSpoke { seat, .. } if self.is_miss => {
                write!(f, "{} missed the turn to speak.", self.name(seat))
            }
            Event::TalkEnded { seat, .. } if self.is_miss => {
                write!(f, "{} ran out of time to talk.", self.name(seat))
            }
            Event::BallotShown { seat, .. } if self.is_miss => {
                write!(f, "{} missed the vote.", self.name(seat))
            }
            Event::Seated { ref names } => write!(f, "At the table: {}.", listed(names)),
            Event::Dealt { seat, role } if self.is_viewer(seat) => {
                write!(f, "You are {}, {}.", self.name(seat), role.with_article())
            }
            Event::Dealt { seat, role } => {
                write!(f, "{} is {}.", self.name(seat), role.with_article())
            }
            Event::PackMet { pack } => write!(f, "The pack: {}.", self.list(pack.iter())),
            Event::SelfSaveBanned => f.write_str("At this table the witch may not save herself."),
            Event::Gathering => f.write_str("Play starts when everyone has come."),
            Event::NeverCame { seats } => write!(f, "{} never came.", self.list(seats.iter())),
            Event::Conferred { ref order } => {
                write!(f, "The pack talks: {}.", self.list(order.iter().copied()))?;
                let decides = self.rules.pack == PackRule::Opener;
                f.write_str(if decides { " The first has the last word on the kill." } else { "" })
            }
            Event::TurnsDrawn { ref order, at_night } => {
                let what = if at_night { "The pack chooses in turn" } else { "Voting order" };
                write!(f, "{what}: {}.", self.list(order.iter().copied()))
            }
            Event::PackBallotShown { seat, target } => {
                let target = target.map_or("nobody", |seat| self.name(seat));
                write!(f, "{} names {target} for the kill.", self.name(seat))
            }
            Event::Saved { target, .. } => {
                write!(f, "Night {day}: the doctor stopped an attack on {}.", self.name(target))
            }
            Event::Armed { hunter } => {
                write!(f, "{} may take a last shot.", self.you_or_name(hunter))
            }
            Event::Shot { hunter, target } => {
                write!(
                    f,
                    "{} is the hunter, and fires at {}.",
                    self.name(hunter),
                    self.name(target)
                )
            }
            Event::Tied { tied } if self.rules.tie == Tie::Lot => {
                write!(f, "{} are tied: chance decides.", self.list(tied.iter()))
            }
            Event::Tied { tied } => {
                write!(
                    f,
                    "{} are tied: they speak again, and the others choose.",
                    self.list(tied.iter())
                )
            }
            Event::Passed { seat, missed } => {
                let how = if missed { "ran out of time, and did" } else { "chose to do" };
                write!(f, "{} {how} nothing.", self.you_or_name(seat))
            }
            Event::VictimShown { victim, .. } => {
                write!(
                    f,
                    "Night {day}: the wolves attacked {}.",
                    victim.map_or("nobody", |seat| self.name(seat))
                )
            }
            Event::Struck { seat, at_night } => {
                let what = if at_night { "night action" } else { "vote" };
                write!(f, "{} got a strike for a missed {what}.", self.name(seat))
            }
            Event::LastWordsOpened { ref order } => {
                write!(f, "Last words: {}.", self.list(order.iter().copied()))
            }
            Event::TalkOpened => f.write_str("The floor is open."),
            Event::TalkEnded { seat, .. } => write!(f, "{} has finished talking.", self.name(seat)),
            Event::NightFell { day } => write!(f, "Night {day} falls."),
            Event::Chose { seat, power, target, missed } => {
                f.write_str(self.you_or_name(seat))?;
                if missed {
                    write!(f, " ran out of time, and {}", self.rules.default_chooser())?;
                }
                write!(f, " chose to {} {}.", verb(power), self.name(target))
            }
            Event::PackChose { target } => {
                write!(f, "Night {day}: the pack goes for {}.", self.name(target))
            }
            Event::Saw { target, role: Some(role), .. } => {
                write!(f, "Night {day}: {} is {}.", self.name(target), role.with_article())
            }
            Event::Saw { target, is_wolf, .. } => {
                let not = if is_wolf { "" } else { "not " };
                write!(f, "Night {day}: {} is {not}a werewolf.", self.name(target))
            }
            Event::NobodyDied => write!(f, "Day {day} breaks. Nobody died in the night."),
            Event::Died { seat, cause, role } => {
                let name = self.name(seat);
                match cause {
                    Cause::Night if self.follows_death => write!(f, "{name} was killed too")?,
                    Cause::Night => write!(f, "Day {day} breaks. {name} was killed in the night")?,
                    Cause::Vote => write!(f, "{name} was voted out")?,
                    Cause::Shot => write!(f, "{name} was shot")?,
                    Cause::Resigned => write!(f, "{name} resigned")?,
                    Cause::Strikes => write!(f, "{name} was removed for missing turns")?,
                }
                role.map_or(Ok(()), |role| write!(f, ", and was {}", role.with_article()))?;
                f.write_str(".")
            }
            Event::RoundOpened { round: 1, ref order } => {
                write!(f, "Speaking order: {}.", self.list(order.iter().copied()))
            }
            Event::RoundOpened { round, .. } => write!(f, "Round {round} of talk."),
            Event::Spoke { text: Some(ref text), .. }
            | Event::PackSpoke { text: Some(ref text), .. }
            | Event::Whispered { ref text, .. } => f.write_str(text),
            Event::Thought { ref text, .. } => f.write_str(text),
            Event::Spoke { seat, text: None, .. } | Event::PackSpoke { seat, text: None, .. } => {
                write!(f, "{} stays silent.", self.name(seat))
            }
            Event::VoteOpened => f.write_str("The vote opens."),
            Event::BallotShown { seat, target } => match (target, self.phase == Phase::Night) {
                (Some(target), true) => {
                    write!(f, "{} voted for {} yesterday.", self.name(seat), self.name(target))
                }
                (Some(target), false) => {
                    write!(f, "{} votes for {}.", self.name(seat), self.name(target))
                }
                (None, _) => write!(f, "{} abstains.", self.name(seat)),
            },
            Event::VoteFailed { tied } if tied.is_empty() => {
                f.write_str("No votes: nobody is out.")
            }
            Event::VoteFailed { tied } => {
                write!(f, "{} are tied: nobody is out.", self.list(tied.iter()))
            }
            Event::Ended { winner, ending: Ending::Stalemate } => {
                write!(f, "{}: day {day} ended undecided.", winner.headline())
            }
            Event::Ended { winner, ending } => {
                write!(f, "{}: {}.", winner.headline(), ending.reason())
            }
            Event::RolesShown { ref roles } => {
                let cast = self.names.iter().zip(roles);
                let cast = cast.map(|(name, role)| format!("{name} was {}", role.with_article()));
                write!(f, "{}.", listed(cast))
            }
            Event::Arrived { .. } | Event::Woke { .. } | Event::DayBroke | Event::Voted { .. } => {
                Ok(())
            }
        }
    }
}

impl Ending {
    pub(super) fn reason(self) -> &'static str {
        match self {
            Self::WolvesDead => "no werewolf is left",
            Self::Parity => "they can no longer be outvoted",
            Self::VillagersDead => "no plain villager is left",
            Self::PowersDead => "the village has no power left",
            Self::Stalemate => "it went on too long",
            Self::Aborted => "the game was called off, and is void",
        }
    }
}

fn verb(power: Power) -> &'static str {
    if power == Power::Peek { "check" } else { power.word() }
}

impl Rules {
    /// What chooses the target of a night action whose time ran out, as the subject of a sentence.
    fn default_chooser(&self) -> &'static str {
        if self.missed == Missed::FirstTarget { "the first-target rule" } else { "chance" }
    }
}

impl View<'_> {
    /// Every line, [quoted](Line::quoted), with no line break after the last.
    pub fn transcript(&self) -> String {
        Vec::from_iter(self.lines.iter().map(|line| line.quoted().to_string())).join("\n")
    }

    /// The sentence that says who won and why. It is empty while the game runs.
    pub fn ending(&self) -> String {
        let line = self.lines.iter().rfind(|line| matches!(line.event, Event::Ended { .. }));
        line.map(ToString::to_string).unwrap_or_default()
    }
}

impl Game {
    /// Describes a past turn to the player who took it, as in `you voted for Klaus`.
    pub fn describe(&self, answer: &Answer) -> String {
        match answer.played {
            Move::Speak(Some(_)) => "you spoke".to_owned(),
            Move::Speak(None) if self.rules().has_open_floor() => "you ended your talk".to_owned(),
            Move::Speak(None) => "you stayed silent".to_owned(),
            Move::Whisper(to, _) => format!("you whispered to {}", self.name(to)),
            Move::Pass => "you did nothing".to_owned(),
            Move::Resign => "you resigned".to_owned(),
            Move::Vote(Some(target)) => format!("you voted for {}", self.name(target)),
            Move::Vote(None) => "you abstained".to_owned(),
            Move::Use(power, target) => {
                let who = if answer.missed { self.rules().default_chooser() } else { "you" };
                format!("{who} chose to {} {}", verb(power), self.name(target))
            }
        }
    }
}
