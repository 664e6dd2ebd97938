//! The flags of every command that prints a table, and where that table goes.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use super::flags;
use super::overwrite::{Content, Overwrite};
use super::target::OutputFile;
use crate::actions::FrontEnd;
use crate::cli::context::Context;
use crate::cli::ui::terminal;
use crate::error::{Error, Reason, Result};
use crate::model::words::first_few;
use crate::output::{Format, Printer};
use crate::report::{Report, Section};

#[derive(clap::Args)]
pub struct OutputArgs {
    /// The format [default: by the extension of -o, else table]
    #[arg(long, global = true, value_parser = flags::named::<Format>(), display_order = 800)]
    format: Option<Format>,
    /// Write to this file: .txt, .md, .csv, .json or .html
    #[arg(short, long, global = true, value_name = "FILE", display_order = 801)]
    output: Option<PathBuf>,
    /// In CSV, do not escape text that a spreadsheet would run as a formula
    #[arg(long, global = true, display_order = 802)]
    raw: bool,
    #[command(flatten)]
    overwrite: Overwrite,
}

#[derive(clap::Args)]
pub struct SectionArgs {
    /// Give only this section, in full
    #[arg(long, global = true, value_name = "NAME", display_order = 700)]
    section: Option<String>,
    #[command(flatten)]
    output: OutputArgs,
}

/// Where a command's tables go, and in which format.
pub struct Output {
    pub format: Format,
    file: Option<(PathBuf, OutputFile)>,
    is_raw: bool,
    section: Option<String>,
    context: Context,
}

impl OutputArgs {
    /// As `-o` alone would have it.
    pub fn to_file(path: &Path, overwrite: Overwrite) -> Self {
        Self {
            format: None,
            output: Some(path.to_owned()),
            raw: false,
            overwrite,
        }
    }

    /// As `--format` alone would have it.
    pub fn in_format(format: Format) -> Self {
        Self {
            format: Some(format),
            output: None,
            raw: false,
            overwrite: Overwrite::default(),
        }
    }

    pub fn prepare(&self, context: &Context) -> Result<Output> {
        self.prepare_for(Content::Other, context)
    }

    pub fn prepare_for(&self, content: Content, context: &Context) -> Result<Output> {
        let path = self.output.as_ref().filter(|path| path.as_os_str() != "-");
        let format = match (self.format, path.and_then(|path| path.extension())) {
            (Some(format), _) => format,
            (None, None) => Format::Table,
            (None, Some(extension)) => {
                let known = Format::EXTENSIONS
                    .iter()
                    .find(|(known, _)| extension.eq_ignore_ascii_case(known));
                let unknown = || {
                    Error::usage(format!("no format ends in .{}", extension.display()))
                        .hint("use .txt, .md, .csv, .json or .html, or give --format")
                };
                known.ok_or_else(unknown)?.1
            }
        };
        let content = match content {
            Content::Fighters(_) if format.is_for_people() => Content::Other,
            _ => content,
        };
        let target = |path| OutputFile::for_content(content, path, self.overwrite, context);
        let file = path
            .map(|path| target(path).map(|target| (path.clone(), target)))
            .transpose()?;
        Ok(Output {
            format,
            file,
            is_raw: self.raw,
            context: context.clone(),
            section: None,
        })
    }
}

impl SectionArgs {
    pub fn prepare(&self, context: &Context) -> Result<Output> {
        let content = match &self.section {
            Some(section) if section.eq_ignore_ascii_case("fixtures") => Content::Fixtures,
            _ => Content::Other,
        };
        Ok(Output {
            section: self.section.clone(),
            ..self.output.prepare_for(content, context)?
        })
    }

    /// The file, if it is to be a TRF, which is no table.
    pub fn trf(&self) -> Option<&Path> {
        let is_trf = |path: &&Path| {
            path.extension()
                .is_some_and(|extension| extension.eq_ignore_ascii_case("trf"))
        };
        self.output.output.as_deref().filter(is_trf)
    }

    pub fn overwrite(&self) -> Overwrite {
        self.output.overwrite
    }
}

impl Output {
    pub fn is_a_file(&self) -> bool {
        self.file.is_some()
    }

    pub fn path(&self) -> Option<&Path> {
        self.file.as_ref().map(|(path, _)| path.as_path())
    }

    pub fn section(&self) -> Option<&str> {
        self.section.as_deref()
    }

    pub fn print(self, print: impl FnOnce(&mut Printer) -> Result<()>) -> Result<()> {
        let Self {
            format,
            file,
            is_raw,
            context,
            ..
        } = self;
        let Some((path, target)) = file else {
            let mut out = BufWriter::new(io::stdout().lock());
            print(&mut Printer {
                out: &mut out,
                format,
                width: terminal::width(),
                is_raw,
                is_terminal: io::stdout().is_terminal(),
                renderer: &context,
            })?;
            return Ok(out.flush()?);
        };
        let fill = |out: &mut dyn Write| {
            print(&mut Printer {
                out,
                format,
                width: None,
                is_raw,
                is_terminal: false,
                renderer: &context,
            })
        };
        match format {
            Format::Csv => target.write_for_spreadsheets(fill)?,
            _ => target.write(fill)?,
        }
        terminal::note(format!("Wrote {}.", path.display()));
        Ok(())
    }

    pub fn report(self, mut report: Report) -> Result<()> {
        let context = self.context.clone();
        let is_narrowed = self
            .section
            .as_ref()
            .map(|key| report.narrow_to(key))
            .transpose()?
            .is_some();
        if let Some(caveat) = report
            .caveat
            .as_ref()
            .filter(|_| !self.format.is_for_people())
        {
            context.warn(&Error::failed(caveat));
        }
        if !self.format.is_for_people() {
            report
                .basis
                .iter()
                .for_each(|basis| context.note(basis.into()));
        }
        report
            .warnings
            .iter()
            .for_each(|warning| context.warn(warning));
        let check = report.check.take();
        let printed = self.print(|printer| match &report.sections[..] {
            [only] if is_narrowed && printer.format == Format::Json => printer.section(only),
            _ => printer.report(&report),
        });
        match printed {
            // A failed check must give its exit code even if the reader of the table has gone.
            Err(error) if error.reason != Reason::ClosedPipe => Err(error),
            _ => check.map_or(Ok(()), |check| check.map(terminal::note)),
        }
    }

    /// A list whose last columns a terminal can do without.
    pub fn wide_list(self, mut section: Section) -> Result<()> {
        let mut left_out = Vec::new();
        self.print(|printer| {
            left_out = printer.trim(&mut section);
            printer.section(&section)
        })?;
        if !left_out.is_empty() {
            let columns = first_few(&left_out, 12);
            terminal::note("");
            terminal::note(format!(
                "There is no room for {columns}. For all, give -o FILE.csv."
            ));
        }
        Ok(())
    }

    pub fn list(self, section: &Section) -> Result<()> {
        if section.row_count() == 0 && self.format == Format::Table && self.file.is_none() {
            section
                .notes
                .iter()
                .for_each(|note| self.context.note(note.into()));
            return Ok(());
        }
        self.print(|printer| printer.section(section))
    }
}
