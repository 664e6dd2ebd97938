//! Drives the binary as a user does. Each test has a folder of its own.

mod backups;
mod docs;
mod formats;
mod golden;
mod hints;
mod history;
mod import;
mod kills;
mod landscape;
mod layers;
mod limits;
mod meanwhile;
mod pages;
mod prompts;
mod real_data;
mod ring;
mod royale;
mod sandbox;
mod sharing;
mod signals;
mod sql;
mod text;
mod unfit_files;
mod upkeep;
mod verify;
mod workbench;
