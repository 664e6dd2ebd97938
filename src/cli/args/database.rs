//! Which database a command uses, and how it waits for its turn.

use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;

use crate::actions::find::{self, BattleRef};
use crate::cli::ui::{signals, terminal};
use crate::command::{command, name_the_database};
use crate::error::{DatabaseFault, Error, Reason, Result};
use crate::kinds::{Battle, Kind};
use crate::store::{Access, Notice, Store};

const DEFAULT_PATH: &str = "tourney.db";

pub struct Database(Option<PathBuf>);

impl Database {
    pub fn new(path: Option<PathBuf>) -> Self {
        if let Some(path) = &path {
            name_the_database(path);
        }
        Self(path)
    }

    pub fn path(&self) -> &Path {
        self.0.as_deref().unwrap_or(Path::new(DEFAULT_PATH))
    }

    pub fn open(&self, access: Access) -> Result<Store> {
        Store::open(self.path(), access, heed)
    }

    /// What `read` makes of one moment of the database.
    pub fn read<T>(&self, read: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        let store = self.open(Access::Read)?;
        store.in_snapshot(|| read(&store))
    }

    /// Like [`Self::read`], where there has to be a database.
    pub fn read_existing<T>(&self, read: impl FnOnce(&Store) -> Result<T>) -> Result<T> {
        let store = self.open_existing(Access::Read)?;
        store.in_snapshot(|| read(&store))
    }

    /// For a command that is pointless on an empty stand-in.
    pub fn open_existing(&self, access: Access) -> Result<Store> {
        let store = self.open(access)?;
        if store.path().is_none() {
            return Err(Error::failed(format!(
                "there is no database at {}, and so no battle yet",
                self.path().display()
            ))
            .hint(format!(
                "start one with `{}` or `{}`, or give --db the right path",
                command("battle"),
                command("import FILE")
            )));
        }
        Ok(store)
    }

    /// Adds to a failure of the file its path, and what to do about it.
    pub fn explain(&self, mut error: Error) -> Error {
        let Reason::Database(trouble) = error.reason else {
            return error;
        };
        error.hints.insert(0, remedy(trouble));
        error.at(self.path().display())
    }
}

fn remedy(trouble: DatabaseFault) -> String {
    let advice = match trouble {
        DatabaseFault::Folder => "give --db the path of a file",
        DatabaseFault::NotADatabase => &format!(
            "give --db another path; a roster is read with `{}`, and a ruined database replaced with `{}`",
            command("import FILE").without_database(),
            command("restore FILE")
        ),
        DatabaseFault::Foreign => "give --db another path",
        DatabaseFault::Newer => "upgrade tourney, or give --db another path",
        DatabaseFault::CannotOpen => {
            "check that its folder exists, and that you may read and write there"
        }
        DatabaseFault::ReadOnly => "make both writable, or work on a copy; reading works as it is",
        DatabaseFault::Locked => "close that program and try again",
        DatabaseFault::Changed => {
            "try again; with leave to write to the file and its folder, this cannot happen"
        }
        DatabaseFault::DiskFull => {
            "free some space, in the temporary folder too, and go on; all that was committed is safe"
        }
        DatabaseFault::Memory => {
            "close other programs, or ask for less; all that was committed is safe"
        }
        DatabaseFault::Io => {
            "it may be full, or at a quota or size limit; all that was committed is safe"
        }
        DatabaseFault::Damaged(None) => &format!(
            "`{}` shows where; `{}` puts a backup in its place",
            command("verify --all"),
            command("restore FILE")
        ),
        DatabaseFault::Damaged(Some(battle)) => {
            &format!("`{}` shows where", command("verify").operand(battle))
        }
    };
    advice.to_owned()
}

fn heed(notice: Notice) -> Result<()> {
    static WARNED: Once = Once::new();
    match notice {
        Notice::Waiting(waited) => return wait_for_turn(waited),
        Notice::Upgraded { from, to } => terminal::note(format!(
            "Upgraded the database from format {from} to format {to}, which earlier releases cannot open."
        )),
        Notice::NoQueue(path, cause) => WARNED.call_once(|| {
            let warning = Error::failed(format!("cannot lock {}: {cause}", path.display()));
            terminal::show_warning(
                &warning.hint("the data is safe, but writers do not take turns; remove that file"),
            );
        }),
    }
    Ok(())
}

fn wait_for_turn(waited: Duration) -> Result<()> {
    static TOLD: Once = Once::new();
    if waited >= Duration::from_secs(2) {
        TOLD.call_once(|| {
            terminal::note("Waiting for another process to finish writing; Ctrl-C gives up.")
        });
    }
    // After a signal, a short wait is still worth it for the batch in hand.
    if waited >= Duration::from_millis(500) {
        signals::check()
    } else {
        Ok(())
    }
}

/// The battle named, or else the latest that suits, of which the user is told.
pub fn choose_battle(
    store: &Store,
    named: Option<&BattleRef>,
    kind: Option<&'static Kind>,
) -> Result<Battle> {
    let Some(named) = named else {
        let battle = find::latest(store, kind)?;
        terminal::note(format!(
            "Using battle {battle}, the latest{}.",
            kind.map(|kind| format!(" {kind}")).unwrap_or_default()
        ));
        return Ok(battle);
    };
    let battle = find::battle(store, named)?;
    match kind {
        Some(kind) if kind != battle.kind => Err(Error::usage(format!(
            "battle {battle} is a {}, and this needs a {kind}",
            battle.kind
        ))
        .hint(format!(
            "`{}` shows each one's kind",
            command("list battles")
        ))),
        _ => Ok(battle),
    }
}
