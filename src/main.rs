//! The `wolfmoot` command.

// The system's allocator took a ninth of the server's time under load.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    wolfmoot::run()
}
