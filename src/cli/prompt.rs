//! `wolfmoot prompt`: prints our prompt's template to start from, or what a template gives.

use super::config::read_template;
use super::{Failure, print, values};
use crate::game::Rules;
use crate::house::model::{OUR_TEMPLATE, trial_prompt};
use clap::Args;
use std::path::PathBuf;

#[derive(Args)]
pub struct Flags {
    /// A template to check. The prompt that it gives for the first move of a game is printed
    file: Option<PathBuf>,

    /// The ruleset to check it under: a name, or a file
    #[arg(long, default_value = "town", value_parser = values::rules, requires = "file")]
    rules: &'static Rules,
}

pub fn run(flags: &Flags) -> Result<(), Failure> {
    let Some(file) = &flags.file else { return print(&OUR_TEMPLATE.concat()) };
    let prompt = trial_prompt(&read_template(file, &[flags.rules])?, flags.rules);
    let messages = prompt.iter().flat_map(|prompt| prompt.messages());
    print(&String::from_iter(messages.map(|it| format!("== {} ==\n{}\n", it.role, it.content))))
}
