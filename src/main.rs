//! tourney: ring battles, all-pairs royales and ecosystems, recorded in SQLite.
//! `docs/architecture.md` is the map of these modules.

mod analysis;
mod battle;
mod circle;
mod cli;
mod command;
mod error;
mod formula;
mod import;
mod kinds;
mod model;
mod narration;
mod output;
mod picture;
mod report;
mod rng;
mod roster;
mod rules;
mod scenario;
mod store;
#[cfg(test)]
mod testing;

fn main() -> std::process::ExitCode {
    cli::main()
}
