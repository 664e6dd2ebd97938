//! `tourney completions`.

use std::io::{self, Write};

use clap::CommandFactory;

use crate::error::Result;

/// Print a script that lets your shell complete commands and flags
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(tourney completions bash)")]
pub struct CompletionsArgs {
    /// Your shell
    shell: clap_complete::Shell,
}

pub fn run(args: &CompletionsArgs) -> Result<()> {
    // clap_complete panics on a closed pipe, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(
        args.shell,
        &mut crate::cli::Cli::command(),
        "tourney",
        &mut script,
    );
    Ok(io::stdout().write_all(&script)?)
}
