//! What the reasoner chooses among, and the numbers that describe each option to the weights.

use crate::game::{Role, Side};
use enum_map::Enum;

/// Whose interest a player serves, and with what knowledge.
#[derive(Clone, Copy, Debug, PartialEq, Enum)]
pub enum Camp {
    Village,
    Pack,
    /// On the wolves' side, without knowing them.
    Ally,
}

impl Camp {
    pub fn of(role: Role) -> Self {
        match role.side() {
            Side::Village => Self::Village,
            Side::Wolves if role.is_in_pack() => Self::Pack,
            Side::Wolves => Self::Ally,
        }
    }
}

/// A choice of one player among several.
#[derive(Clone, Copy, Debug, PartialEq, Enum)]
pub enum Aim {
    Vote(Camp),
    Kill,
    Check,
    Protect,
    /// Whom to poison or shoot.
    Strike,
    /// Whom a false seer calls a wolf, or innocent.
    Frame(Camp),
    Vouch(Camp),
}

/// Something that a player may do or leave undone.
#[derive(Clone, Copy, Debug, PartialEq, Enum)]
pub enum Step {
    Claim(Camp, Role),
    /// Call for a vote before its last speech of the day.
    Commit(Camp),
    /// Make a false report name a wolf, as a seer or as a medium.
    InventWolf(Camp),
    InventExiledWolf(Camp),
    Save,
    Poison,
    Shoot,
}

/// Something about a player who might be chosen.
#[derive(Clone, Copy, Debug, PartialEq, Enum)]
pub enum Mark {
    /// The chance of being a wolf, as it is and as a logarithm. For a wolf's choices by day, these
    /// are the odds that an innocent in its seat would have.
    Suspicion,
    LogSuspicion,
    Likeliest,
    /// How much a check would tell.
    Doubt,
    SeerOdds,
    /// The chance of being the seer, with no doctor left.
    UnguardedSeer,
    ProtectorOdds,
    OtherPowerOdds,
    AllyOdds,
    ClaimsSeer,
    ClaimsPower,
    Rival,
    /// Another player has reported them as a wolf, or as innocent.
    Found,
    Cleared,
    /// The chooser has.
    OwnFind,
    OwnClear,
    /// The votes pledged against them, by how far their pledgers are trusted. Old ones were pledged
    /// before the latest claim.
    Support,
    OldSupport,
    FrontRunner,
    Majority,
    /// The chooser's vote and its partners' would put them ahead.
    WithinReach,
    /// As [`Mark::Support`], where the chooser is a front runner or a tie loses.
    UrgentSupport,
    Accusers,
    Defenders,
    Reasons,
    /// The chooser could open a push against them with a new reason.
    ReasonAtHand,
    FirstNamed,
    /// The chooser has said that it will vote for them.
    Promised,
    /// The chooser has accused them today.
    Doubted,
    /// They want the chooser or its partner out.
    Enemy,
    Partner,
    PartnersChoice,
    PacksPlan,
    Silent,
    Misspoke,
    YetToSpeak,
    Myself,
    Dead,
    LastTarget,
    Saved,
}

/// Something about the moment of a step.
#[derive(Clone, Copy, Debug, PartialEq, Enum)]
pub enum Circumstance {
    Always,
    FirstSpeech,
    FinalSpeech,
    /// The only speech of the day.
    OnlySpeech,
    LastWords,
    /// The share of the others who have had more turns today.
    Lateness,
    Pressure,
    UnderFire,
    Suspected,
    Found,
    Cleared,
    SeerHasClaimed,
    /// The share of the others who have spoken today and claim no power.
    Unclaimed,
    /// The chance that a doctor lives who may guard one player night after night.
    LastingGuard,
    OddTable,
    LastWolf,
    PartnerFound,
    PartnerUnderFire,
    PartnerClaims,
    KnowsWolf,
    KnownInnocents,
    InnocentUnderFire,
    KnowsOfSave,
    /// These two are about the role that would be claimed.
    Contested,
    LetStand,
    /// These four are about the step's target.
    Case,
    Backed,
    TargetIsOwn,
    TargetClaims,
}
