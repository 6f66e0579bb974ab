//! `wolfmoot rules`: lists the built-in rulesets, or prints one as a file to start from.

use super::{Failure, print, values};
use crate::game::Rules;
use clap::Args;

#[derive(Args)]
pub struct Flags {
    /// A ruleset's name, or a file to check. It is printed with every key and what that means
    #[arg(value_name = "RULES", value_parser = values::rules)]
    rules: Option<&'static Rules>,
}

pub fn run(flags: &Flags) -> Result<(), Failure> {
    let row = |rules: &Rules| {
        let seats = format!("{}, {} seats", rules.name, rules.sizes_in_words());
        format!("{seats}\n  {}\n  {}\n", rules.about, rules.cast(rules.seats()))
    };
    print(&flags.rules.map_or_else(|| Rules::built_in().map(row).concat(), Rules::to_toml))
}
