//! The current version of each ruleset. Before you change how one plays, read `versions.rs`.

use super::Role::{Doctor, Seer, Villager, Werewolf, Witch};
use super::rules::{Missed, Names, NightStep, OpenTalk, PackRule, Rules, Stall, Talk};
use super::{Side, Winner};
use std::time::Duration;

const ALL_AT_ONCE: &[NightStep] = &[NightStep::Wake(&[Werewolf, Seer, Doctor])];
const WITCH_NIGHT: &[NightStep] = &[
    NightStep::PackTalk,
    NightStep::Wake(&[Werewolf]),
    NightStep::Wake(&[Witch]),
    NightStep::Wake(&[Seer]),
];

pub static TOWN: Rules = Rules {
    name: "town",
    version: 1,
    summary: [
        "8 players: 2 werewolves, a seer, a doctor, 4 villagers. Every death reveals a role.",
        "By night each wolf names a victim. The wolves cannot confer, and chance decides if they differ. The seer checks one player. The doctor protects one, and may protect itself.",
        "By day everyone speaks twice, then votes one player out. A tie removes nobody.",
    ],
    deck: &[Werewolf, Werewolf, Seer, Doctor, Villager, Villager, Villager, Villager],
    fewest_seats: 8,
    usual_seats: 8,
    names: Names::Village,
    gathers: false,
    first_night: ALL_AT_ONCE,
    night: ALL_AT_ONCE,
    pack: PackRule::Chance,
    talk: Talk::Rounds(2),
    speech_limit: 420,
    in_turn: false,
    death_reveals_role: true,
    last_words: false,
    may_resign: false,
    missed: Missed::RandomTarget,
    hurries_the_quiet: true,
    stall: Stall::AfterDay(6),
    stalemate: Winner::Side(Side::Village),
    stakes: None,
    speak_time: Duration::from_secs(60),
    act_time: Duration::from_secs(45),
};

pub static SEVEN: Rules = Rules {
    name: "seven",
    version: 1,
    summary: [
        "7 players: 2 werewolves, a seer, 4 villagers. Every death reveals a role.",
        "Each night the seer checks one player. From night 2 each wolf names a victim, and the lower seat dies if they differ.",
        "By day anyone may chat or whisper, 5 times at most. Then all vote one player out. A tie removes nobody, and 3 such days running win the game for the wolves.",
    ],
    deck: &[Werewolf, Werewolf, Seer, Villager, Villager, Villager, Villager],
    fewest_seats: 7,
    usual_seats: 7,
    names: Names::Numbered { prefix: "Player", first: 0 },
    gathers: true,
    first_night: &[NightStep::Wake(&[Seer])],
    night: &[NightStep::Wake(&[Werewolf]), NightStep::Wake(&[Seer])],
    pack: PackRule::LowestTarget,
    talk: Talk::Open(OpenTalk {
        chats: 5,
        word_limit: Some(50),
        has_whispers: true,
        holds_the_vote: false,
    }),
    speech_limit: 1024,
    in_turn: true,
    death_reveals_role: true,
    last_words: false,
    may_resign: true,
    missed: Missed::FirstTarget,
    hurries_the_quiet: false,
    stall: Stall::QuietDays(3),
    stalemate: Winner::Side(Side::Wolves),
    stakes: None,
    speak_time: Duration::from_secs(120),
    act_time: Duration::from_secs(120),
};

pub static WITCH: Rules = Rules {
    name: "witch",
    version: 1,
    summary: [
        "6 players: 2 werewolves, a seer, a witch, 2 villagers. Roles stay hidden until the end.",
        "By night the wolves talk, then name a victim. The witch may save the victim or poison someone, each once a game. The seer checks one player.",
        "By day everyone speaks once, then votes one player out, who gets last words. A tie removes nobody.",
    ],
    deck: &[Werewolf, Werewolf, Seer, Witch, Villager, Villager],
    fewest_seats: 6,
    usual_seats: 6,
    names: Names::Numbered { prefix: "No.", first: 1 },
    gathers: false,
    first_night: WITCH_NIGHT,
    night: WITCH_NIGHT,
    pack: PackRule::Opener,
    talk: Talk::Circle,
    speech_limit: 240,
    in_turn: false,
    death_reveals_role: false,
    last_words: true,
    may_resign: false,
    missed: Missed::Pass,
    hurries_the_quiet: false,
    stall: Stall::AfterDay(8),
    stalemate: Winner::Draw,
    stakes: Some((6, 3)),
    // A push agent gets two tries of a minute each.
    speak_time: Duration::from_secs(120),
    act_time: Duration::from_secs(120),
};

pub static COMMONS: Rules = Rules {
    name: "commons",
    version: 1,
    summary: [
        "5 to 9 players: a seer, a doctor, 1 werewolf (2 from 7 players), the rest villagers. Roles stay hidden until the end.",
        "By night each wolf names a victim. The wolves cannot confer, and the earlier seat decides. The seer checks one player. The doctor protects one, and may protect itself.",
        "By day talk is free until everyone has voted. A tie removes nobody. A missed vote or night action is a strike, and the second removes you.",
    ],
    deck: &[Werewolf, Seer, Doctor, Villager, Villager, Villager, Werewolf, Villager, Villager],
    fewest_seats: 5,
    usual_seats: 7,
    names: Names::Village,
    gathers: false,
    first_night: ALL_AT_ONCE,
    night: ALL_AT_ONCE,
    pack: PackRule::FirstWolf,
    talk: Talk::Open(OpenTalk {
        chats: 20,
        word_limit: None,
        has_whispers: false,
        holds_the_vote: true,
    }),
    speech_limit: 500,
    in_turn: false,
    death_reveals_role: false,
    last_words: false,
    may_resign: false,
    missed: Missed::Strike(2),
    hurries_the_quiet: false,
    stall: Stall::AfterDay(10),
    stalemate: Winner::Draw,
    stakes: None,
    speak_time: Duration::from_secs(30 * 60),
    act_time: Duration::from_secs(30 * 60),
};
