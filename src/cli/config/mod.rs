//! The files that an operator writes. A mistake in one is a single line that names its place.

mod blocklist_file;
mod house_file;
mod text_file;

pub use blocklist_file::read_blocklist;
pub use house_file::read_house_file;
