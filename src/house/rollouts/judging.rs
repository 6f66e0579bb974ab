//! Judges one move for a review, and says why it was worth what it was.

use super::estimate::Estimate;
use super::played::PlayedMove;
use super::playout::Playout;
use super::review::{JudgedMove, Why};
use super::worth::Outcome;
use crate::game::{Move, Power, Remark, Seat, Speech};
use crate::house::voice::what_was_heard;
use std::collections::BTreeMap;

/// How many remarks stand for a speech that the reasoner would have made.
const GIST: usize = 2;
/// A move that the reasoner makes less often than this, in percent, is not worth naming.
const RARE: usize = 10;

/// A move, and the rollouts so far that compare it with the reasoner's.
pub struct Trial {
    played: PlayedMove,
    line: usize,
    position: Playout,
    /// How each pair ended: with this move, and with the reasoner's.
    outcomes: Vec<[Outcome; 2]>,
    /// How often the reasoner has made each move.
    rivals: BTreeMap<String, usize>,
}

impl Trial {
    pub fn new(played: PlayedMove, line: usize, position: Playout) -> Self {
        Self { played, line, position, outcomes: Vec::new(), rivals: BTreeMap::new() }
    }

    pub fn roll_out(&mut self, seed: u64) {
        let (rival, outcomes) = self.played.compare(&self.position, seed);
        self.outcomes.push(outcomes);
        if let Some(rival) = rival {
            *self.rivals.entry(self.describe(&rival)).or_default() += 1;
        }
    }

    pub fn verdict(mut self) -> JudgedMove {
        let worth = self.difference(|outcome| outcome.has_won(self.played.side));
        let why =
            Why { instead: self.instead(), changed: self.changed(worth), heard: self.heard() };
        JudgedMove { seat: self.played.seat.index(), line: self.line, worth, why }
    }

    fn difference(&self, score: impl Fn(Outcome) -> i8) -> Estimate {
        Estimate::of_difference(self.outcomes.iter().map(|&[own, rival]| score(own) - score(rival)))
    }

    /// Plays the speech, since a statement is judged by the record just after it.
    fn heard(&mut self) -> Option<Vec<String>> {
        let speech = self.played.play.speech()?;
        self.position.play(self.played.command.clone()).ok()?;
        self.position.catch_up();
        let Playout { game, record, .. } = &self.position;
        Some(what_was_heard(speech, self.played.seat, game.names(), Some(record)))
    }

    fn instead(&self) -> Option<String> {
        let own = self.describe(&self.played.play);
        let shares =
            self.rivals.iter().map(|(it, count)| (it, (100 * count).div_ceil(self.outcomes.len())));
        let (rival, share) =
            shares.max_by_key(|&(it, share)| (*it != own && share >= RARE, share))?;
        Some(format!("{} ({share}% of the time)", if *rival == own { "the same" } else { rival }))
    }

    /// The clearest change in a player's fate, of those that tell the same way as the move's worth.
    fn changed(&self, worth: Estimate) -> Option<String> {
        let Playout { game, record, .. } = &self.position;
        let fate = |seat| (seat, self.difference(|outcome| outcome.soon_out.contains(seat).into()));
        let fates = record.alive.iter().map(fate).filter(|&(seat, change)| {
            let is_foe = game.sight(seat).role().side() != self.played.side;
            change.is_clear() && is_foe == (change.mean * worth.mean > 0.0)
        });
        let (seat, change) = fates.max_by(|a, b| a.1.mean.abs().total_cmp(&b.1.mean.abs()))?;
        let who = match seat == self.played.seat {
            true => "you were".to_owned(),
            false => {
                format!("{}, {}, was", game.name(seat), game.sight(seat).role().with_article())
            }
        };
        let (points, way) =
            (100.0 * change.mean.abs(), if change.mean > 0.0 { "more" } else { "less" });
        Some(format!("{who} {points:.0} points {way} likely to be out by the end of the next vote"))
    }

    fn describe(&self, play: &Move) -> String {
        let (me, names) = (self.played.seat, self.position.game.names());
        let name = |seat: Seat| if seat == me { "yourself" } else { &names[seat.index()] };
        match *play {
            Move::Speak(Some(ref speech)) | Move::Whisper(_, ref speech) => {
                let points = speech.remarks().filter(|it| {
                    !matches!(
                        it,
                        Remark::Recalls(_)
                            | Remark::Accuses(_)
                            | Remark::Defends(_)
                            | Remark::Asks(_)
                    )
                });
                let gist = Speech::meaning("", &Vec::from_iter(points.take(GIST)));
                match what_was_heard(&gist, me, names, None).join(", and ") {
                    phrases if phrases.is_empty() => {
                        "you claim nothing, and name no vote yet".to_owned()
                    }
                    phrases => phrases,
                }
            }
            Move::Speak(None) => "you say nothing".to_owned(),
            Move::Vote(Some(seat)) => format!("you vote for {}", name(seat)),
            Move::Use(Power::Peek, seat) => format!("you check {}", name(seat)),
            Move::Use(power, seat) => format!("you {} {}", power.word(), name(seat)),
            Move::Vote(None) => "you abstain".to_owned(),
            Move::Pass => "you pass".to_owned(),
            Move::Resign => "you resign".to_owned(),
        }
    }
}
