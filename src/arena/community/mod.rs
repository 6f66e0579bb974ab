//! What surrounds the games: leaderboards, the daily puzzle, reviews, and notes, bios and comments.

mod ladders;
mod leaderboards;
mod puzzle;
mod reviews;
mod writing;

pub use ladders::Ranking;
pub use leaderboards::Leaderboards;
pub use puzzle::{Puzzle, Puzzles, puzzle_lines};
pub use reviews::{Reviews, played_game};
pub use writing::Writing;
