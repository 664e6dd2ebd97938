//! The one error type: a typed reason, the cause in words, and advice.

use std::io;
use std::ops::{Deref, DerefMut};
use std::path::Path;

use itertools::Itertools;

use crate::message::Message;
use crate::sorting::Ordered;

/// A result that fails with an [`Error`], unless it says otherwise.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something failed. A front end picks its exit code or status by this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Failed,
    /// A failure of the database file. The command line adds its path, and what to do.
    Database(DatabaseFault),
    /// What was named is not there.
    Missing,
    /// The record has moved on since the request was made, or the request needs a yes.
    Conflict,
    Usage,
    CheckFailed,
    Interrupted,
    ClosedPipe,
}

/// What is wrong with the database file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DatabaseFault {
    Folder,
    NotADatabase,
    /// Another program's.
    Foreign,
    /// Of a later format.
    Newer,
    CannotOpen,
    ReadOnly,
    Locked,
    /// Under a reader that could take no lock.
    Changed,
    DiskFull,
    Memory,
    Io,
    /// In the rows of the battle with this id, or else somewhere.
    Damaged(Option<i64>),
}

/// An error, or a warning, as the user is told it.
///
/// It is boxed, and its methods are never inlined, since the code of every `?` and every refusal grows with it.
#[derive(Clone, Debug)]
pub struct Error(Box<ErrorParts>);

impl Deref for Error {
    type Target = ErrorParts;

    fn deref(&self) -> &ErrorParts {
        &self.0
    }
}

impl DerefMut for Error {
    fn deref_mut(&mut self) -> &mut ErrorParts {
        &mut self.0
    }
}

/// The fields of an [`Error`].
#[derive(Clone, Debug)]
pub struct ErrorParts {
    pub reason: Reason,
    pub cause: Message,
    /// One line each, such as the faulty rows of a file.
    pub details: Vec<Message>,
    pub hints: Vec<Message>,
}

impl Error {
    #[inline(never)]
    pub fn new(reason: Reason, cause: impl Into<Message>) -> Self {
        Self(Box::new(ErrorParts {
            reason,
            cause: cause.into(),
            details: Vec::new(),
            hints: Vec::new(),
        }))
    }

    pub fn because(mut self, reason: Reason) -> Self {
        self.reason = reason;
        self
    }

    pub fn failed(cause: impl Into<Message>) -> Self {
        Self::new(Reason::Failed, cause)
    }

    pub fn usage(cause: impl Into<Message>) -> Self {
        Self::new(Reason::Usage, cause)
    }

    pub fn database(trouble: DatabaseFault, cause: impl Into<Message>) -> Self {
        Self::new(Reason::Database(trouble), cause)
    }

    pub fn missing(cause: impl Into<Message>) -> Self {
        Self::new(Reason::Missing, cause)
    }

    pub fn conflict(cause: impl Into<Message>) -> Self {
        Self::new(Reason::Conflict, cause)
    }

    pub fn interrupted() -> Self {
        Self::new(Reason::Interrupted, "interrupted")
    }

    /// A file that could not be read or written; `action` is the verb.
    pub fn file(action: &str, path: &Path, cause: &io::Error) -> Self {
        let hint = match cause.kind() {
            io::ErrorKind::NotFound => "check the spelling of the path, and that its folder exists",
            io::ErrorKind::IsADirectory => "this is a folder; name a file",
            io::ErrorKind::StorageFull => "free some disk space and try again",
            _ => "check the permissions of the file and its folder",
        };
        Self::failed(format!("cannot {action} {}: {cause}", path.display())).hint(hint)
    }

    #[inline(never)]
    pub fn hint(mut self, hint: impl Into<Message>) -> Self {
        self.hints.push(hint.into());
        self
    }

    pub fn details(mut self, lines: impl IntoIterator<Item = impl Into<Message>>) -> Self {
        self.details.extend(lines.into_iter().map(Into::into));
        self
    }

    /// Puts the place of the fault in front of its cause.
    #[inline(never)]
    pub fn at(mut self, place: impl Into<Message>) -> Self {
        self.cause = message!("{}: {}", place.into(), self.cause);
        self
    }

    /// Hints at the real names nearest to a misspelt one, or lists them when none is near.
    pub fn suggest<S: AsRef<str>>(self, typed: &str, known: impl IntoIterator<Item = S>) -> Self {
        let known = known.into_iter().collect_vec();
        self.suggest_among(typed, &known.iter().map(AsRef::as_ref).collect_vec())
    }

    fn suggest_among(self, typed: &str, known: &[&str]) -> Self {
        const LISTED: usize = 30;
        let names = || known.iter().copied();
        let near = nearest(typed, names());
        if !near.is_empty() {
            return self.hint(format!("did you mean {}?", quoted(near, " or ")));
        }
        match names().unique().take(LISTED + 1).count() {
            1..=LISTED => self.hint(format!("choose from {}", quoted(names().unique(), ", "))),
            _ => self,
        }
    }
}

/// Up to three of the names that are nearest to `typed`, best first.
pub fn nearest<'a>(typed: &str, names: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let typed = typed.to_lowercase();
    let likeness = |name: &str| {
        let name = name.to_lowercase();
        let part = if typed.len() >= 3 && name.contains(&typed) {
            0.6
        } else {
            0.0
        };
        // Edit distance is quadratic, and a name may be a megabyte long.
        if name.len().max(typed.len()) > 200 {
            return part;
        }
        strsim::normalized_damerau_levenshtein(&typed, &name).max(part)
    };
    let scored = names
        .map(|name| (likeness(name), name))
        .filter(|(score, _)| *score >= 0.6);
    let ranked = scored.ordered_by(|a, b| b.0.total_cmp(&a.0)).collect_vec();
    let best = ranked.first().map_or(0.0, |(score, _)| *score);
    let close = ranked.into_iter().filter(|(score, _)| *score >= best - 0.1);
    close.map(|(_, name)| name).unique().take(3).collect()
}

fn quoted<'a>(names: impl IntoIterator<Item = &'a str>, separator: &str) -> String {
    names
        .into_iter()
        .map(|name| format!("`{name}`"))
        .join(separator)
}

/// For writing results. Files that are read or created go through [`Error::file`].
impl From<io::Error> for Error {
    fn from(cause: io::Error) -> Self {
        match cause.kind() {
            io::ErrorKind::BrokenPipe => Self::new(Reason::ClosedPipe, cause),
            io::ErrorKind::StorageFull | io::ErrorKind::FileTooLarge => {
                Self::failed(format!("cannot write the output: {cause}"))
                    .hint("free some disk space and try again")
            }
            _ => Self::failed(format!("cannot write the output: {cause}")),
        }
    }
}
