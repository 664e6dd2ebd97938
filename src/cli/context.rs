//! The command line as a front end: which database it uses, and how it words advice, warns and asks.

use std::io::IsTerminal;
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;

use itertools::Itertools;

use super::args::flags::refuse_if;
use super::command_line::{Command, flag, flag_of};
use super::ui::{prompt, signals, terminal};
use crate::actions::FrontEnd;
use crate::actions::find::{self, BattleRef};
use crate::error::{DatabaseFault, Error, ErrorParts, Reason, Result};
use crate::kinds::{self, Battle, Kind};
use crate::message::{Action, Message, MessageRenderer, Setting};
use crate::store::{Access, Notice, Store};

const DEFAULT_PATH: &str = "tourney.db";

/// What every command is run with.
#[derive(Clone, Default)]
pub struct Context {
    /// The database, if the user has named one.
    path: Option<PathBuf>,
    /// Whether `--yes` has answered every question beforehand.
    has_yes: bool,
    /// Every flag of the command, with whether it is given.
    flags: Vec<(String, bool)>,
}

impl Context {
    pub fn new(path: Option<PathBuf>, flags: Vec<(String, bool)>) -> Self {
        let has_yes = flags.contains(&("--yes".to_owned(), true));
        Self {
            path,
            has_yes,
            flags,
        }
    }

    pub fn with_yes(&self, has_yes: bool) -> Self {
        Self {
            has_yes,
            ..self.clone()
        }
    }

    /// The first that is given of these flags, which have spaces between them.
    pub fn first_given<'a>(&self, flags: &'a str) -> Option<&'a str> {
        flags.split_whitespace().find(|flag| {
            debug_assert!(self.flags.iter().any(|(own, _)| own == flag), "{flag}");
            self.flags.contains(&(flag.to_string(), true))
        })
    }

    /// Refuses the first that is given of these flags, since none of them applies to `what`.
    pub fn refuse(&self, flags: &[&str], what: &str) -> Result<()> {
        let given = flags.iter().find_map(|flags| self.first_given(flags));
        given.map_or(Ok(()), |flag| refuse_if(true, flag, what))
    }

    /// Refuses the first flag that is given, and that only other kinds take.
    pub fn refuse_foreign(&self, kind: &Kind) -> Result<()> {
        for (flag, _) in self.flags.iter().filter(|(_, is_given)| *is_given) {
            let takes = |kind: &&Kind| kind.settings().any(|own| flag_of(own) == *flag);
            let takers = kinds::ALL.into_iter().filter(takes).join(", ");
            if !takers.is_empty() && !takes(&kind) {
                let error = Error::usage(format!("{flag} does not apply to a {kind} battle"));
                return Err(error.hint(format!("leave it out; it is for: {takers}")));
            }
        }
        Ok(())
    }

    pub fn path(&self) -> &Path {
        self.path.as_deref().unwrap_or(Path::new(DEFAULT_PATH))
    }

    /// A command to advise. It names this database, or it would reach another.
    pub fn command(&self, words: &'static str) -> Command {
        Command::new(words, self.named_path())
    }

    fn named_path(&self) -> Option<String> {
        self.path
            .as_ref()
            .map(|path| path.to_string_lossy().into_owned())
    }

    /// Runs `read` on one snapshot of the database.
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
            let path = self.path().display();
            let error = Error::failed(format!(
                "there is no database at {path}, and so no battle yet"
            ));
            let (start, import) = (self.command("battle"), self.command("import FILE"));
            return Err(error.hint(format!(
                "start one with `{start}` or `{import}`, or give --db the right path"
            )));
        }
        Ok(store)
    }

    /// A failure of the database file is told with its path, and what to do about it.
    pub fn show_error(&self, mut error: Error) {
        if let Reason::Database(fault) = error.reason {
            error.hints.insert(0, remedy(fault, self).into());
            error = error.at(self.path().display());
        }
        terminal::error(&error.cause.render(self));
        self.explain(&error);
    }

    fn explain(&self, ErrorParts { details, hints, .. }: &ErrorParts) {
        details
            .iter()
            .for_each(|line| terminal::detail(&line.render(self)));
        hints
            .iter()
            .for_each(|hint| terminal::hint(&hint.render(self)));
    }
}

impl MessageRenderer for Context {
    fn setting(&self, setting: Setting, value: Option<&str>) -> String {
        let name = flag_of(setting);
        value.map(|value| flag(&name, value)).unwrap_or(name)
    }

    fn action(&self, action: &Action) -> String {
        Command::of(action, self.named_path()).to_string()
    }
}

impl FrontEnd for Context {
    fn open(&self, access: Access) -> Result<Store> {
        Store::open(self.path(), access, tell_notice)
    }

    fn note(&self, note: Message) {
        terminal::note(note.render(self));
    }

    fn warn(&self, warning: &Error) {
        terminal::warn(warning.cause.render(self));
        self.explain(warning);
    }

    fn confirm(&self, question: Error) -> Result<()> {
        if self.has_yes {
            return Ok(());
        }
        if !std::io::stdin().is_terminal() {
            return Err(question.hint("give --yes to go ahead"));
        }
        self.warn(&question);
        prompt::go_ahead()
    }

    fn progress(&self, label: &str, length: u64) -> Box<dyn Fn(u64)> {
        let bar = match length {
            0 => terminal::spinner(label),
            _ => terminal::progress(label, length),
        };
        Box::new(move |done| bar.set_position(done))
    }

    fn check_is_wanted(&self) -> Result<()> {
        signals::check()
    }

    fn battle_begins(&self) {
        signals::catch();
    }
}

fn remedy(fault: DatabaseFault, context: &Context) -> String {
    let advice = match fault {
        DatabaseFault::Folder => "give --db the path of a file",
        DatabaseFault::NotADatabase => &format!(
            "give --db another path; a roster is read with `{}`, and a ruined database replaced with `{}`",
            context.command("import FILE").without_database(),
            context.command("restore FILE")
        ),
        DatabaseFault::Foreign => "give --db another path",
        DatabaseFault::Newer => "upgrade tourney, or give --db another path",
        DatabaseFault::CannotOpen => {
            "check that its folder exists, and that you may read and write there"
        }
        DatabaseFault::ReadOnly => "make both writable, or work on a copy; reading works as it is",
        DatabaseFault::Locked => "close that program and try again",
        DatabaseFault::Changed => {
            "try again; with permission to write to the file and its folder, this cannot happen"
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
            context.command("verify --all"),
            context.command("restore FILE")
        ),
        DatabaseFault::Damaged(Some(battle)) => &format!(
            "`{}` shows where",
            context.command("verify").operand(battle)
        ),
    };
    advice.to_owned()
}

fn tell_notice(notice: Notice) -> Result<()> {
    static WARNED: Once = Once::new();
    match notice {
        Notice::Waiting(waited) => return wait_for_turn(waited),
        Notice::Upgraded { from, to } => terminal::note(format!(
            "Upgraded the database from format {from} to format {to}, which earlier releases cannot open."
        )),
        Notice::NoQueue(path, cause) => WARNED.call_once(|| {
            terminal::warn(format!("cannot lock {}: {cause}", path.display()));
            terminal::hint("the data is safe, but writers do not take turns; remove that file");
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
        let of_kind = kind.map(|kind| format!(" {kind}")).unwrap_or_default();
        terminal::note(format!("Using battle {battle}, the latest{of_kind}."));
        return Ok(battle);
    };
    let battle = find::battle(store, named)?;
    match kind {
        Some(kind) if kind != battle.kind => Err(wrong_kind(&battle, kind.name)),
        _ => Ok(battle),
    }
}

pub fn wrong_kind(battle: &Battle, needed: &str) -> Error {
    let kind = battle.kind;
    let cause = format!("battle {battle} is a {kind}, and this needs a {needed}");
    let list = Action::List("battles");
    Error::usage(cause).hint(message!("`{}` shows each one's kind", list))
}
