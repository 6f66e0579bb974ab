//! The files that an operator writes. A mistake in one is a single line that names its place.

mod blocklist_file;
mod endpoint_fields;
mod house_file;
mod match_file;
mod rules_file;
mod text_file;
mod toml_file;

pub use blocklist_file::read_blocklist;
pub use endpoint_fields::read_template;
pub use house_file::{model_from_flags, read_house_file};
pub use match_file::read_match_file;
pub use rules_file::rules_named_or_in;
