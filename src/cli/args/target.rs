//! Writing a file whole or not at all.

use std::fs::{self, File, Metadata};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::overwrite::{self, Content, Overwrite};
use crate::cli::context::Context;
use crate::cli::ui::signals;
use crate::error::{Error, Result};
use crate::store::{SUFFIXES, beside};

/// A file to be written. It is tried before the long job, so that a bad path is found at once.
pub struct OutputFile {
    path: PathBuf,
    way: WriteMode,
}

#[derive(Clone, Copy)]
enum WriteMode {
    Stdout,
    Stderr,
    /// A device, a pipe or an open descriptor cannot be replaced, only added to.
    Stream,
    Replace,
}

impl OutputFile {
    pub fn new(path: &Path, overwrite: Overwrite, context: &Context) -> Result<Self> {
        Self::for_content(Content::Other, path, overwrite, context)
    }

    pub fn for_content(
        content: Content,
        path: &Path,
        overwrite: Overwrite,
        context: &Context,
    ) -> Result<Self> {
        let unwritable = |cause: io::Error| match cause.kind() {
            io::ErrorKind::NotFound => {
                Error::failed(format!("the folder of {} does not exist", path.display()))
                    .hint("create it first")
            }
            // Only the kind, since the cause names the draft.
            kind => Error::file("write", path, &kind.into()),
        };
        let way = match (descriptor(path), path.metadata()) {
            (_, Ok(found)) if found.is_dir() => {
                return Err(unwritable(io::ErrorKind::IsADirectory.into()));
            }
            (Some(1), _) => WriteMode::Stdout,
            (Some(2), _) => WriteMode::Stderr,
            (Some(_), _) => WriteMode::Stream,
            (None, Ok(found)) if !found.is_file() => WriteMode::Stream,
            (None, _) => WriteMode::Replace,
        };
        let real_path = real(path).map_err(unwritable)?;
        let is_database = |own: PathBuf| {
            SUFFIXES
                .iter()
                .any(|suffix| real_path == beside(&own, suffix))
        };
        if real(context.path()).is_ok_and(is_database) {
            let cause = format!("{} is the database itself", real_path.display());
            return Err(Error::usage(cause).hint("write to another file"));
        }
        if matches!(way, WriteMode::Replace) && path.exists() && !overwrite.force {
            overwrite::check(path, content, context)?;
        }
        let path = match way {
            WriteMode::Replace => draft_of(&real_path, None)
                .map(|_| real_path)
                .map_err(unwritable)?,
            WriteMode::Stdout | WriteMode::Stderr | WriteMode::Stream => path.to_owned(),
        };
        Ok(Self { path, way })
    }

    /// A file that is replaced keeps its permissions.
    pub fn write(self, fill: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
        let write_to = |out: &mut dyn Write| {
            let mut out = BufWriter::new(out);
            fill(&mut out)?;
            Ok(out.flush()?)
        };
        match self.way {
            WriteMode::Stdout => write_to(&mut io::stdout().lock()),
            WriteMode::Stderr => write_to(&mut io::stderr()),
            WriteMode::Stream => {
                let stream = File::options().append(true).open(&self.path);
                write_to(&mut stream.map_err(|cause| self.failure(&cause))?)
            }
            WriteMode::Replace => self.make(&self.path, |draft| write_to(&mut draft.as_file())),
        }
    }

    /// Like [`Self::write`]. A file that is not all ASCII gets a byte order mark, without which Excel garbles it.
    pub fn write_for_spreadsheets(
        self,
        fill: impl FnOnce(&mut dyn Write) -> Result<()>,
    ) -> Result<()> {
        let WriteMode::Replace = self.way else {
            return self.write(fill);
        };
        self.make(&self.path, |draft| {
            let mut out = BufWriter::new(BomWriter {
                file: draft.as_file(),
                is_marked: false,
            });
            fill(&mut out)?;
            Ok(out.flush()?)
        })
    }

    /// Has `fill` write a draft, and then puts that in place, with the permissions of `model` if that exists.
    pub fn make(
        &self,
        model: &Path,
        fill: impl FnOnce(&NamedTempFile) -> Result<()>,
    ) -> Result<()> {
        // A signal that ended the process now would leave the draft behind.
        signals::catch();
        let model = model.metadata().ok();
        let draft = draft_of(&self.path, model.as_ref()).map_err(|cause| self.failure(&cause))?;
        let draft_path = draft.path().to_owned();
        signals::if_cut_short(|| _ = fs::remove_file(draft_path));
        fill(&draft)?;
        put_in_place(draft, model, &self.path).map_err(|cause| self.failure(&cause))
    }

    fn failure(&self, cause: &io::Error) -> Error {
        Error::file("write", &self.path, cause)
    }
}

/// Puts a byte order mark before all that a file holds, as soon as that is more than ASCII.
struct BomWriter<'a> {
    file: &'a File,
    is_marked: bool,
}

impl Write for BomWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if !self.is_marked && !bytes.is_ascii() {
            let mut so_far = tempfile::tempfile()?;
            self.file.rewind()?;
            io::copy(&mut self.file, &mut so_far)?;
            so_far.rewind()?;
            self.file.rewind()?;
            self.file.write_all("\u{feff}".as_bytes())?;
            io::copy(&mut so_far, &mut self.file)?;
            self.is_marked = true;
        }
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// The path with symbolic links resolved, even if the file does not exist yet.
fn real(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    let in_real_folder = || Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?));
    Ok(path
        .canonicalize()
        .ok()
        .or_else(in_real_folder)
        .unwrap_or(path))
}

/// The open descriptor that a path stands for, as `/dev/stdout` does for 1.
fn descriptor(path: &Path) -> Option<u32> {
    const MOST_LINKS: usize = 40;
    let descriptors = Path::new("/dev/fd").canonicalize().ok()?;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    let mut links = std::iter::successors(std::path::absolute(path).ok(), follow).take(MOST_LINKS);
    let entry = links.find(|link| {
        link.parent()
            .and_then(|folder| folder.canonicalize().ok())
            .as_ref()
            == Some(&descriptors)
    })?;
    entry.file_name()?.to_str()?.parse().ok()
}

fn draft_of(path: &Path, model: Option<&Metadata>) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    let (builder, folder) = (builder.prefix(".tourney-"), path.parent().unwrap_or(path));
    match model {
        // Private to its owner, until it gets the model's permissions.
        Some(_) => builder.tempfile_in(folder),
        None => builder.make_in(folder, |draft| File::create_new(draft)),
    }
}

fn put_in_place(draft: NamedTempFile, model: Option<Metadata>, path: &Path) -> io::Result<()> {
    if let Some(model) = model {
        // Not everyone may give a file away, and not every file system has owners or modes.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            _ = fchown(draft.as_file(), None, Some(model.gid()));
            _ = fchown(draft.as_file(), Some(model.uid()), None);
        }
        _ = draft.as_file().set_permissions(model.permissions());
    }
    // Otherwise a power cut could leave an empty file where the old one was.
    draft.as_file().sync_all()?;
    draft.persist(path)?;
    // Windows cannot open a folder, and there the new name needs no flush.
    _ = path.parent().map(|folder| File::open(folder)?.sync_all());
    Ok(())
}
