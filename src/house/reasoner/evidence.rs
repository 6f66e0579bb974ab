//! What counts as evidence. Each cue is something public that a player did or suffered, and the
//! weights say how much likelier it is under each supposition about the deal.

use crate::game::Role;
use enum_map::Enum;

#[derive(Clone, Copy, Debug, PartialEq, Enum)]
pub enum Cue {
    Claims(Role, Timing),
    ChangesClaim,
    /// Speaks without disputing the target's claim.
    LetsStand(Role),
    /// Speaks without claiming a power.
    ClaimsNothing(Timing),
    /// Does something to a target of this kind.
    Does(Deed, Kind),
    /// Has reported more or fewer checks than there have been nights.
    ReportsTooMany,
    ReportsTooFew,
    Accuses,
    Defends,
    TellsOfSave,
    TellsOfPoison,
    /// Tells of a potion that the deaths so far contradict.
    TellsOfImpossiblePotion,
    /// Makes a statement that the record refutes.
    Misspeaks,
    /// Does not vote for the target, after promising to.
    BreaksWord,
    DiesAtNight(Night),
    /// Dies at night after calling for a vote against the target.
    DiesAfterCalling,
    DiesClaiming(Role),
    /// Lives through a night after claiming the role.
    Survives(Role, Night),
    /// Was dead already on a night when somebody was saved.
    DeadOnQuietNight,
    IsShot,
}

/// When a player speaks. Several may hold at once.
#[derive(Clone, Copy, Debug, PartialEq, Enum)]
pub enum Timing {
    Ever,
    /// The target has claimed the same role.
    Second,
    /// It has spoken today already, and still claims nothing.
    Late,
    AfterLettingStand,
    UnderFire,
    WhenFound,
    InLastWords,
}

#[derive(Clone, Copy, Debug, PartialEq, Enum)]
pub enum Deed {
    Finds,
    Clears,
    Calls,
    /// Calls for a vote against somebody else.
    PassesOver,
    Votes,
    /// Votes for somebody else.
    Spares,
}

/// What the target of a deed is. Several may hold at once.
#[derive(Clone, Copy, Debug, PartialEq, Enum)]
pub enum Kind {
    Anyone,
    /// It claims the same role as the actor.
    Rival,
    ClaimsSeer,
    ClaimsPower,
    Dead,
    /// It wants the actor out.
    Enemy,
    FrontRunner,
    /// The front runner by one vote at most.
    CloseRunner,
    Unbacked,
    /// Another player has reported it as a wolf, or as innocent.
    Found,
    Cleared,
    Trusted,
    Caught,
}

#[derive(Clone, Copy, Debug, PartialEq, Enum)]
pub enum Night {
    Quiet,
    /// One player died, and a doctor may have been alive.
    Guarded,
    /// One player died, at a table with a witch and no doctor.
    Bewitched,
    Unguarded,
    SeveralDied,
}

/// Something that may be true of the deal.
#[derive(Clone, Copy, Debug, PartialEq, Enum)]
pub enum Supposition {
    ActorIsWolf,
    TargetIsWolf,
    BothAreWolves,
    /// The actor has the role that the cue is about.
    ActorHasRole,
    ActorIsSeer,
    /// The actor has one of the village's other powers.
    ActorHasPower,
    ActorIsPossessed,
}
