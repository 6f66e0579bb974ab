//! Reading the text door's pages.

/// Every `/play` or `/join` link on a page.
pub fn links(page: &str) -> Vec<&str> {
    page.lines().filter_map(|line| line.strip_prefix("  ")).collect()
}

/// The first link that contains `part`.
#[track_caller]
pub fn link<'a>(page: &'a str, part: &str) -> &'a str {
    links(page)
        .into_iter()
        .find(|link| link.contains(part))
        .unwrap_or_else(|| panic!("no link with {part} in:\n{page}"))
}

/// The first line, which names the game and its phase.
pub fn header(page: &str) -> &str {
    page.lines().next().unwrap()
}

pub fn token_in(page: &str) -> String {
    page[page.find("lt_").unwrap()..].split_whitespace().next().unwrap().to_owned()
}

pub fn game_id(page: &str) -> &str {
    header(page).split_once("game ").unwrap().1.split_once(' ').unwrap().0
}
