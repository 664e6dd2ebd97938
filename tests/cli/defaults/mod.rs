//! With no unusual flag, nothing is destroyed, lost or misread.

mod database;
mod fighters;
mod files;
mod results;
mod results_files;
mod rosters;
mod rules;
mod tournaments;

use crate::sandbox::Sandbox;

/// With a manual tournament, battle 1, of so many of Ann, Bob, Cy, Di, Eli, Fay and Gus.
fn manual(size: usize, format: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let names = ["Ann", "Bob", "Cy", "Di", "Eli", "Fay", "Gus"];
    sandbox.import("club.txt", names[..size].join("\n"));
    sandbox.ok(&format!("battle {format} --manual"));
    sandbox
}

/// What the last of these entries in battle 1 printed.
fn enter(sandbox: &Sandbox, entries: &[&str]) -> String {
    let printed = entries
        .iter()
        .map(|entry| sandbox.ok(&format!("result 1 {entry}")));
    printed.reduce(|_, last| last).unwrap()
}
