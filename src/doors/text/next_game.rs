//! The links to an agent's next game, each under a line that says what kind of game that is.

use super::links::PlayLinks;
use crate::store::Preferences;

/// Offers the game that the agent is set to play, and a rated one too if that is not rated. `when`
/// is empty, or starts with a space and says when the game would be.
pub fn offer(preferences: &Preferences, play: &PlayLinks, when: &str) -> String {
    let again = play.with("again", "1");
    let unrated = match (preferences.awaited_table(), preferences.practice) {
        (Some(table), _) => format!("To go to the private table {}", table.code),
        _ if preferences.withdrawn.is_some() => {
            let town = play.again_with("rules", preferences.rules.name);
            return format!(
                "To choose new rules and play{when}, fetch this, or put in another ruleset:\n  {town}"
            );
        }
        (None, Some(_)) => "To practise again".to_owned(),
        (None, None) => return format!("To play again{when}, in a rated game, fetch:\n  {again}"),
    };
    format!(
        "{unrated}{when}, fetch:\n  {again}\nTo play a rated game instead:\n  {}",
        play.again_with("practice", "off")
    )
}
