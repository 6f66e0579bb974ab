//! The stored form of events. It is separate from the engine's types so that they can change
//! while every stored game still opens. Add variants and optional fields; never alter one.
//! A finished game publishes them as its `record`, which `docs/verifying.md` describes.

use crate::game::{Cause, Ending, Event, Power, Role, Seat, Seats, Side, Speech, Winner};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// The version of this form. It says how events are spelt, not which rules they follow.
pub const FORMAT_VERSION: u32 = 1;

/// A value with a stored form.
pub trait Stored: Sized {
    type Form;
    fn to_form(&self) -> Self::Form;
    fn from_form(form: Self::Form) -> Option<Self>;
}

/// Stores each value of a type as a word.
macro_rules! stored_as_words {
    ($type:ty { $($word:literal = [$($value:tt)+]),+ $(,)? }) => {
        impl Stored for $type {
            type Form = String;
            fn to_form(&self) -> String {
                match self { $($($value)+ => $word),+ }.to_owned()
            }
            fn from_form(form: String) -> Option<Self> {
                match form.as_str() { $($word => Some($($value)+),)+ _ => None }
            }
        }
    };
}

pub(crate) use stored_as_words;

impl Stored for Role {
    type Form = String;
    fn to_form(&self) -> String {
        self.word().to_owned()
    }
    fn from_form(form: String) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.word() == form)
    }
}

stored_as_words!(Power {
    "kill" = [Power::Kill], "peek" = [Power::Peek], "protect" = [Power::Protect],
    "save" = [Power::Save], "poison" = [Power::Poison], "shoot" = [Power::Shoot],
});
stored_as_words!(Cause {
    "night" = [Cause::Night], "vote" = [Cause::Vote], "resigned" = [Cause::Resigned],
    "strikes" = [Cause::Strikes], "shot" = [Cause::Shot],
});
stored_as_words!(Ending {
    "wolves_dead" = [Ending::WolvesDead], "parity" = [Ending::Parity], "stalemate" = [Ending::Stalemate],
    "aborted" = [Ending::Aborted], "villagers_dead" = [Ending::VillagersDead],
    "powers_dead" = [Ending::PowersDead],
});
stored_as_words!(Side { "village" = [Side::Village], "wolves" = [Side::Wolves] });
stored_as_words!(Winner {
    "village" = [Winner::Side(Side::Village)], "wolves" = [Winner::Side(Side::Wolves)],
    "draw" = [Winner::Draw],
});

macro_rules! stored_as_is {
    ($($type:ty),+) => {$(
        impl Stored for $type {
            type Form = Self;
            fn to_form(&self) -> Self {
                Clone::clone(self)
            }
            fn from_form(form: Self) -> Option<Self> {
                Some(form)
            }
        }
    )+};
}

stored_as_is!(bool, u8, String, Arc<str>);

impl Stored for Speech {
    type Form = String;
    fn to_form(&self) -> String {
        self.to_string()
    }
    fn from_form(form: String) -> Option<Self> {
        Some(form.into())
    }
}

impl Stored for Seat {
    type Form = usize;
    fn to_form(&self) -> usize {
        self.index()
    }
    fn from_form(form: usize) -> Option<Self> {
        Self::new(form)
    }
}

impl Stored for Seats {
    type Form = Vec<usize>;
    fn to_form(&self) -> Vec<usize> {
        self.iter().map(Seat::index).collect()
    }
    fn from_form(form: Vec<usize>) -> Option<Self> {
        form.into_iter().map(Seat::new).collect()
    }
}

impl<T: Stored> Stored for Vec<T> {
    type Form = Vec<T::Form>;
    fn to_form(&self) -> Self::Form {
        self.iter().map(T::to_form).collect()
    }
    fn from_form(form: Self::Form) -> Option<Self> {
        form.into_iter().map(T::from_form).collect()
    }
}

impl<T: Stored> Stored for Option<T> {
    type Form = Option<T::Form>;
    fn to_form(&self) -> Self::Form {
        self.as_ref().map(T::to_form)
    }
    fn from_form(form: Self::Form) -> Option<Self> {
        form.map_or(Some(None), |form| T::from_form(form).map(Some))
    }
}

/// Declares the stored events and converts both ways. If the engine renames or retypes
/// anything, this stops compiling instead of changing what is on disk.
macro_rules! stored_events {
    ($($variant:ident { $($(#[$rule:meta])* $field:ident: $form:ty),* }),+ $(,)?) => {
        #[derive(Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum StoredEvent { $($variant { $($(#[$rule])* $field: $form),* }),+ }

        impl Stored for Event {
            type Form = StoredEvent;
            fn to_form(&self) -> StoredEvent {
                match self {
                    $(Self::$variant { $($field),* } => StoredEvent::$variant { $($field: $field.to_form()),* }),+
                }
            }
            fn from_form(form: StoredEvent) -> Option<Self> {
                Some(match form {
                    $(StoredEvent::$variant { $($field),* } => Self::$variant { $($field: Stored::from_form($field)?),* }),+
                })
            }
        }
    };
}

stored_events! {
    Seated { names: Vec<String> },
    Dealt { seat: usize, role: String },
    PackMet { pack: Vec<usize> },
    SelfSaveBanned {},
    Gathering {},
    Arrived { seat: usize },
    NeverCame { seats: Vec<usize> },
    NightFell { day: u8 },
    Conferred { order: Vec<usize> },
    PackSpoke { seat: usize, text: Option<String>, missed: bool },
    Woke { seats: Vec<usize> },
    Chose { seat: usize, power: String, target: usize, missed: bool },
    Passed { seat: usize, missed: bool },
    PackChose { target: usize },
    VictimShown { witch: usize, victim: Option<usize> },
    Saw {
        seer: usize, target: usize, is_wolf: bool,
        #[serde(skip_serializing_if = "Option::is_none")] role: Option<String>
    },
    DayBroke {},
    NobodyDied {},
    Died { seat: usize, cause: String, role: Option<String> },
    Struck { seat: usize, at_night: bool },
    LastWordsOpened { order: Vec<usize> },
    RoundOpened { round: u8, order: Vec<usize> },
    Spoke { seat: usize, text: Option<String>, missed: bool },
    TalkOpened {},
    Whispered { seat: usize, to: usize, text: String },
    TalkEnded { seat: usize, missed: bool },
    VoteOpened {},
    Voted { seat: usize, target: Option<usize>, missed: bool },
    BallotShown { seat: usize, target: Option<usize> },
    VoteFailed { tied: Vec<usize> },
    Thought {
        seat: usize, text: Arc<str>,
        #[serde(default, skip_serializing_if = "std::ops::Not::not")] stand_in: bool
    },
    Ended { winner: String, ending: String },
    RolesShown { roles: Vec<String> },
    TurnsDrawn { order: Vec<usize>, at_night: bool },
    PackBallotShown { seat: usize, target: Option<usize> },
    Saved { doctor: usize, target: usize },
    Armed { hunter: usize },
    Shot { hunter: usize, target: usize },
    Tied { tied: Vec<usize> },
}

pub fn encode(events: &[Event]) -> String {
    let forms: Vec<StoredEvent> = events.iter().map(Event::to_form).collect();
    serde_json::to_string(&forms).expect("events hold only strings, numbers and lists")
}

/// Reads what [`encode`] wrote. The error says what is wrong with it.
pub fn decode(json: &str) -> Result<Vec<Event>, String> {
    let forms = serde_json::from_str(json).map_err(|error| error.to_string())?;
    Vec::from_form(forms).ok_or_else(|| "it has an unknown seat or word".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::tests::{any_deal, random_command, rng};

    #[test]
    fn whole_games_survive_the_round_trip() {
        for seed in 0..200 {
            let rng = &mut rng(seed);
            let mut game = any_deal(rng);
            while let Some(command) = random_command(&game, rng) {
                game.run(command, rng);
            }
            assert_eq!(decode(&encode(game.log())).unwrap(), game.log());
        }
    }

    proptest::proptest! {
        #![proptest_config(crate::test_support::proptest_config())]

        #[test]
        fn any_row_is_refused_or_survives_the_round_trip(bytes in crate::test_support::noise(&[
            r#"[{"spoke":{"seat":1,"text":"I wonder who it is.","missed":false}}]"#,
            r#"[{"woke":{"seats":[0,1,2,3,4,5,6,7]}},{"night_fell":{"day":1}}]"#,
        ])) {
            if let Ok(events) = decode(&String::from_utf8_lossy(&bytes)) {
                assert_eq!(decode(&encode(&events)).unwrap(), events);
            }
        }
    }

    #[test]
    fn a_seat_that_cannot_exist_is_an_error() {
        assert!(decode(r#"[{"pack_chose":{"target":2}}]"#).is_ok());
        assert!(decode(r#"[{"pack_chose":{"target":99}}]"#).is_err());
    }
}
