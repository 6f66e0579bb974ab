//! The `wolfmoot` command.

fn main() -> std::process::ExitCode {
    wolfmoot::run(std::env::args_os()).into()
}
