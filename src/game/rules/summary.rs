//! The rules in words. Every player and model that is told the rules is told them from here.

use super::{Missed, PackRule, Rules, SelfSave, Stall, Talk, Tie, Voting, WolvesWin};
use crate::game::{Role, Side};
use crate::text::listed;

/// Joins the sentences that are not empty.
fn sentences<T: AsRef<str>>(parts: impl IntoIterator<Item = T>) -> String {
    let parts = Vec::from_iter(parts);
    Vec::from_iter(parts.iter().map(T::as_ref).filter(|part| !part.is_empty())).join(" ")
}

fn when(holds: bool, words: impl Into<String>) -> String {
    if holds { words.into() } else { String::new() }
}

fn times(count: u8) -> String {
    match count {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        _ => format!("{count} times"),
    }
}

impl Rules {
    /// The rules at a table of this size, for a player who has never seen them: a line each for the
    /// deck, the night, the day and the end.
    pub fn summary(&self, seats: usize) -> [String; 4] {
        let shown = match self.death_reveals_role {
            true => "Every death reveals a role.",
            false => "Roles stay hidden until the end.",
        };
        let dealt = self.roles().filter(|role| self.deal(seats).contains(role));
        [
            format!("{seats} players: {}. {shown}", self.cast(seats)),
            sentences(dealt.map(|role| self.describe_role(role, self.wolves(seats)))),
            sentences([self.describe_talk(), self.describe_vote()]),
            sentences([self.describe_win(), self.describe_stall()]),
        ]
    }

    /// The roles at a table of this size, as in `2 werewolves, a seer, 4 villagers`.
    pub fn cast(&self, seats: usize) -> String {
        let cards = self.roles().filter_map(|role| {
            match self.deal(seats).iter().filter(|&&card| card == role).count() {
                0 => None,
                1 => Some(format!("a {}", role.word())),
                count => Some(format!("{count} {}", role.plural())),
            }
        });
        Vec::from_iter(cards).join(", ")
    }

    /// The size of table that a user asked for, or else the usual one. The error says what is played.
    pub fn size_or_usual(&self, asked: Option<usize>) -> Result<usize, String> {
        let seats = asked.unwrap_or(self.usual_seats);
        let refusal =
            || format!("{} is played at {} seats, not {seats}", self.name, self.sizes_in_words());
        self.has_size(seats).then_some(seats).ok_or_else(refusal)
    }

    /// The sizes of table, as in `5 or 9`.
    pub fn sizes_in_words(&self) -> String {
        listed(self.sizes().map(|size| size.to_string())).replace(" and ", " or ")
    }

    /// How a side wins, addressed to one of its members.
    pub fn goal(&self, side: Side) -> String {
        format!("You win when {}.", self.win_condition(side))
    }

    fn win_condition(&self, side: Side) -> &'static str {
        match (side, self.wolves_win) {
            (Side::Village, _) => "every werewolf is dead",
            (_, WolvesWin::Parity) => "the werewolves equal or outnumber the rest",
            (_, WolvesWin::Slaughter) => {
                "all the plain villagers, or all the village's other roles, are dead"
            }
        }
    }

    fn describe_role(&self, role: Role, wolves: usize) -> String {
        let first = self.first_night_of(role);
        let is_nightly = first == 1;
        let nightly =
            if is_nightly { "By night".to_owned() } else { format!("From night {first}") };
        let or_pass = when(self.may_pass.contains(&role), ", or passes");
        match role {
            Role::Werewolf if wolves == 1 => format!("{nightly} the wolf names a victim{or_pass}."),
            Role::Werewolf => {
                let own = when(self.pack_may_kill_own, ", even a wolf");
                format!(
                    "{nightly} each wolf names a victim{own}{or_pass}. {}",
                    self.describe_pack()
                )
            }
            Role::Seer => format!(
                "{} seer learns {}{or_pass}.{}",
                if is_nightly { "The".to_owned() } else { format!("{nightly} the") },
                if self.seer_sees_role {
                    "one player's role"
                } else {
                    "if one player is a werewolf"
                },
                when(!self.seer_may_repeat, " Nobody is checked twice."),
            ),
            Role::Doctor => format!(
                "The doctor protects one player from the wolves, {}{}{or_pass}.{}",
                if self.doctor_may_self { "itself included" } else { "never itself" },
                when(!self.doctor_may_repeat, ", but nobody two nights running"),
                when(self.doctor_learns_of_save, " It is told of a save."),
            ),
            Role::Witch => format!(
                "The witch may save the victim or poison someone, each once a game.{}",
                match self.witch_may_self {
                    SelfSave::Always => String::new(),
                    SelfSave::FirstNight => format!(" She may save herself only on night {first}."),
                    SelfSave::Never => " She may not save herself.".to_owned(),
                }
            ),
            Role::Hunter => "The hunter may shoot someone on dying, unless poisoned.".to_owned(),
            Role::Medium => {
                "The medium learns at dawn if the last player voted out was a werewolf.".to_owned()
            }
            Role::Possessed => "The possessed wins with the wolves, but counts and is seen as no \
                werewolf, and neither knows them nor is known to them."
                .to_owned(),
            Role::Villager => String::new(),
        }
    }

    fn describe_pack(&self) -> String {
        let talk = when(
            self.pack_talk > 0,
            format!("Each first speaks to the pack {}.", times(self.pack_talk)),
        );
        let ballots = match self.pack_ballots {
            Voting::Hidden if self.pack_talk == 0 => "The wolves cannot confer.",
            Voting::Hidden => "",
            Voting::ShownAtDawn => "They see each other's choices at dawn.",
            Voting::Open => "They choose in turn, and see each other's choices.",
            Voting::Spoken => "They choose in turn, each after a word to the pack.",
        };
        let choice = match self.pack {
            PackRule::Plurality => "The most named dies, and chance breaks a tie.",
            PackRule::ClearPlurality => "The most named dies, and a tie kills nobody.",
            PackRule::LowestTarget => "If they differ, the lower seat dies.",
            PackRule::Opener if self.pack_talk > 0 => "If they differ, the first speaker decides.",
            PackRule::Opener | PackRule::FirstWolf => "If they differ, the earlier seat decides.",
        };
        sentences([&talk, ballots, choice])
    }

    fn describe_talk(&self) -> String {
        let (speeches, whisper) = (times(self.speeches), when(self.whispers, " or whisper"));
        match self.talk {
            Talk::Rounds | Talk::Circle => {
                format!("By day everyone speaks {speeches}, then votes one player out.")
            }
            Talk::Open => format!(
                "By day anyone may chat{whisper}, {speeches} at most. Then all vote one player out."
            ),
            Talk::OpenUntilVoted => {
                format!(
                    "By day anyone may chat{whisper}, {speeches} at most, until all have voted one player out."
                )
            }
        }
    }

    fn describe_vote(&self) -> String {
        let ballots = match self.ballots {
            Voting::Hidden => "",
            Voting::ShownAtDawn => "Ballots are shown the next morning.",
            Voting::Open => "Ballots are open, and cast in turn.",
            Voting::Spoken => "Ballots are open, and cast in turn, each after a speech.",
        };
        let tie = match self.tie {
            Tie::Nobody => "A tie removes nobody.",
            Tie::Lot => "Chance breaks a tie.",
            Tie::Runoff => {
                "After a tie the tied speak again, and the others choose among them once."
            }
        };
        let first_victims = format!("night {}'s victims", self.first_kill);
        sentences([
            &when(self.first_vote > 1, format!("There is no vote before day {}.", self.first_vote)),
            ballots,
            &when(!self.may_abstain, "Nobody may abstain."),
            tie,
            &when(
                self.last_words,
                format!("Those who die by day, and {first_victims}, get last words."),
            ),
        ])
    }

    fn describe_win(&self) -> String {
        let [village, wolves] = [Side::Village, Side::Wolves].map(|side| self.win_condition(side));
        format!("The village wins when {village}, and the wolves when {wolves}.")
    }

    fn describe_stall(&self) -> String {
        let result = self.stalemate.headline();
        let stall = match self.stall {
            Stall::AfterDay(day) => format!("{result} if day {day} ends undecided."),
            Stall::QuietDays(days) => {
                format!("{result} after {days} days running with nobody out.")
            }
        };
        let Missed::Strikes(limit) = self.missed else { return stall };
        format!("{stall} Missing a vote or a night action {} removes you.", times(limit))
    }
}
