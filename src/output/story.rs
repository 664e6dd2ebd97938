//! A battle's narration, as plain text or as Markdown.

use std::io::Write;

use super::markdown::{escape, paragraph};
use crate::error::Result;
use crate::kinds::Line;
use crate::model::named_enum;
use crate::model::words::printable;

named_enum! {
    /// A format in which a narration is written.
    Prose { Text = "text", Markdown = "markdown" }
}

/// A writer of a battle's narration.
pub struct Story<'a> {
    pub out: &'a mut dyn Write,
    pub prose: Prose,
}

impl Story<'_> {
    pub fn title(&mut self, title: &str) -> Result<()> {
        Ok(match self.prose {
            Prose::Text => writeln!(self.out, "{}", printable(title)),
            Prose::Markdown => writeln!(self.out, "# {}", escape(title)),
        }?)
    }

    pub fn tell(&mut self, lines: Vec<Line>) -> Result<()> {
        for line in lines {
            let written = match (self.prose, line) {
                (Prose::Text, Line::Heading(text)) => format!("\n{}", printable(&text)),
                (Prose::Text, line) => format!("  {}", printable(&line.into_text())),
                (Prose::Markdown, Line::Heading(text)) => format!("\n## {}\n", escape(&text)),
                (Prose::Markdown, Line::Result(text)) => format!("- **{}**", escape(text.trim())),
                (Prose::Markdown, Line::Flavour(text)) => format!("- *{}*", escape(text.trim())),
                (Prose::Markdown, line) => format!("- {}", paragraph(&line.into_text())),
            };
            writeln!(self.out, "{written}")?;
        }
        Ok(())
    }

    pub fn close(&mut self, sentences: &[String]) -> Result<()> {
        for (at, sentence) in sentences.iter().enumerate() {
            match self.prose {
                Prose::Text if at > 0 => writeln!(self.out, "{}", printable(sentence)),
                Prose::Text => writeln!(self.out, "\n{}", printable(sentence)),
                Prose::Markdown => writeln!(self.out, "\n{}", paragraph(sentence)),
            }?;
        }
        Ok(())
    }
}
