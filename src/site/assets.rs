//! Styles, scripts and pictures, compiled into the binary.

use super::page::{Cache, Failure, PageRequest, Result, SVG};
use axum::extract::Path;

const CSS: &str = "text/css; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";

macro_rules! assets {
    ($($name:literal: $type:expr),+ $(,)?) => {
        &[$(($name, $type, include_bytes!(concat!("../../templates/assets/", $name)))),+]
    };
}

static ASSETS: &[(&str, &str, &[u8])] = assets! {
    "site.css": CSS, "table.css": CSS,
    "site.js": SCRIPT, "browser.js": SCRIPT, "storage.js": SCRIPT, "refresh.js": SCRIPT,
    "stage.js": SCRIPT, "suspects.js": SCRIPT, "live.js": SCRIPT, "updates.js": SCRIPT,
    "position.js": SCRIPT, "playback.js": SCRIPT, "replay.js": SCRIPT, "review.js": SCRIPT,
    "api.js": SCRIPT, "players.js": SCRIPT, "seat.js": SCRIPT, "seat_entry.js": SCRIPT,
    "seat_results.js": SCRIPT, "seat_speech.js": SCRIPT, "seat_table.js": SCRIPT, "seat_turn.js": SCRIPT,
    "player_fields.js": SCRIPT, "table_form.js": SCRIPT, "tournament.js": SCRIPT, "lies.js": SCRIPT,
    "icon.svg": SVG, "fire.svg": SVG, "roofs.svg": SVG, "card.png": "image/png",
};

pub async fn asset(request: PageRequest, Path(file): Path<String>) -> Result {
    let &(_, content_type, body) =
        ASSETS.iter().find(|(name, ..)| *name == file).ok_or(Failure::NoSuchPage)?;
    // The lifetime is short, so that pages and their scripts agree soon after an upgrade.
    Ok(request.send(content_type, Cache::Seconds(300), body))
}
