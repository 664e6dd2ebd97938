//! tourney: ring battles, all-pairs royales and ecosystems, recorded in SQLite.
//! `docs/architecture.md` is the map of these modules.

mod casting;
mod circle;
mod cli;
#[deny(clippy::disallowed_methods, clippy::disallowed_types)]
mod engine;
mod error;
mod formula;
mod import;
mod model;
mod narrate;
mod odds;
mod output;
mod picture;
mod recall;
mod report;
mod rng;
mod roster;
mod rules;
mod runner;
mod scenario;
mod store;
mod sweep;
#[cfg(test)]
mod testing;
mod verify;

fn main() -> std::process::ExitCode {
    cli::main()
}
