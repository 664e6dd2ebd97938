//! The `tourney` binary. All of the program is in the library.

fn main() -> std::process::ExitCode {
    tourney::cli::main()
}
