//! Roles, their sides and their night powers. The words are those that clients see.

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    Werewolf,
    Seer,
    Doctor,
    Witch,
    Villager,
}

impl Role {
    pub const ALL: [Self; 5] =
        [Self::Werewolf, Self::Seer, Self::Doctor, Self::Witch, Self::Villager];
    pub const COUNT: usize = Self::ALL.len();

    pub fn side(self) -> Side {
        if self == Self::Werewolf { Side::Wolves } else { Side::Village }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Werewolf => "werewolf",
            Self::Seer => "seer",
            Self::Doctor => "doctor",
            Self::Witch => "witch",
            Self::Villager => "villager",
        }
    }

    /// The role with its article, as in `a werewolf` or `the seer`.
    pub fn with_article(self) -> &'static str {
        match self {
            Self::Werewolf => "a werewolf",
            Self::Seer => "the seer",
            Self::Doctor => "the doctor",
            Self::Witch => "the witch",
            Self::Villager => "a villager",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Power {
    Kill,
    Peek,
    Protect,
    Save,
    Poison,
}

impl Power {
    pub fn word(self) -> &'static str {
        match self {
            Self::Kill => "kill",
            Self::Peek => "peek",
            Self::Protect => "protect",
            Self::Save => "save",
            Self::Poison => "poison",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Village,
    Wolves,
}

impl Side {
    /// The side as an adjective, as in `wolf rating`.
    pub fn word(self) -> &'static str {
        if self == Self::Wolves { "wolf" } else { "village" }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Winner {
    Side(Side),
    Draw,
}

impl Winner {
    pub fn word(self) -> &'static str {
        match self {
            Self::Side(Side::Village) => "village",
            Self::Side(Side::Wolves) => "wolves",
            Self::Draw => "draw",
        }
    }

    pub fn headline(self) -> &'static str {
        match self {
            Self::Side(Side::Village) => "The village wins",
            Self::Side(Side::Wolves) => "The wolves win",
            Self::Draw => "It is a draw",
        }
    }

    pub fn is(self, side: Side) -> bool {
        self == Self::Side(side)
    }

    /// Whether a player on `side` has won: its side won, and it did not resign. Every rating,
    /// record and reply that credits a win asks this function.
    pub fn is_win_for(self, side: Side, has_resigned: bool) -> bool {
        self.is(side) && !has_resigned
    }
}
