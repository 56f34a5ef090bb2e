//! The `blockphase` command.

fn main() -> std::process::ExitCode {
    blockphase::cli::main()
}
