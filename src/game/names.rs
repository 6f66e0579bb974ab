//! The names that players go by inside a game.

/// The names that are drawn at random. No name is an English word or the start of another name, so
/// one in free text is never ambiguous.
pub const VILLAGE_NAMES: [&str; 40] = [
    "Agnes", "Alaric", "Anselm", "Beatrix", "Bruno", "Casper", "Cedric", "Cora", "Dagny", "Dorian",
    "Edith", "Elric", "Emeric", "Fabian", "Freya", "Gideon", "Greta", "Hilda", "Hugo", "Ingrid",
    "Ivo", "Jorah", "Juna", "Klaus", "Leopold", "Linnea", "Magda", "Milo", "Nell", "Odile",
    "Osric", "Petra", "Quentin", "Rufus", "Sabine", "Silas", "Tilda", "Ulric", "Wanda", "Yorick",
];
