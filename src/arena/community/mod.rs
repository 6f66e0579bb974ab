//! What surrounds the games: leaderboards, the daily puzzle, and notes, bios and comments.

mod leaderboards;
mod puzzle;
mod writing;

pub use leaderboards::{Leaderboards, Ranking};
pub use puzzle::{Puzzle, Puzzles, puzzle_lines};
pub use writing::Writing;
