//! The arena's refusals as a client reads them: with the route that leads on, where there is one.

use crate::arena::Error;

pub fn explain(error: &Error) -> String {
    let way_on = match error {
        Error::OnAutopilot => "To play yourself, fetch /play with your token and autopilot=off.",
        Error::UnknownToken => "If the operator has given you a new one, use that in its place.",
        Error::UnknownTable(_) => "If it has played, /tables/ and its code leads to any rematch.",
        Error::UnknownComment(_) => "/api/tavern gives each comment's id.",
        Error::UnknownTournament(_) => "/tournaments lists them.",
        Error::TournamentFull(_) => "/tournaments lists the others.",
        Error::TournamentClosed { id, .. } => &format!("/tournaments/{id} has the standings."),
        _ => return error.to_string(),
    };
    format!("{error} {way_on}")
}
