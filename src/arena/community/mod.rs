//! What surrounds the games: leaderboards, the daily puzzle, and notes, bios and comments.

mod ladders;
mod leaderboards;
mod puzzle;
mod writing;

pub use ladders::Ranking;
pub use leaderboards::Leaderboards;
pub use puzzle::{Puzzle, Puzzles, puzzle_lines};
pub use writing::Writing;
