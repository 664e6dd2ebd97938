//! From rows to titled tables and charts. Reports only read, and know no output format.

mod axis;
mod chart;
mod lines;
mod section;
mod tree;

pub use self::axis::Axis;
pub use self::chart::{Boxes, Chart, CrossCell, CrossTable, RingSeat};
pub use self::lines::{LineChart, Series, TextLayout};
pub use self::section::{Audience, Order, PosterColumns, Section};
pub use self::tree::{Branch, Placed, Slot, Tree};
use crate::error::{Error, Result};
use crate::message::Message;
use crate::model::Cell;
use crate::model::statistics::Estimate;

pub struct Report {
    pub title: String,
    /// What a page or a picture of a battle is headed with. The title then comes below.
    pub name: Option<String>,
    /// Who has won, in a sentence.
    pub champion: Option<String>,
    /// What figures from ratings rest on. It is told even in a format that has no room for sentences.
    pub basis: Option<Message>,
    /// Sentences that stand below the title.
    pub lead: Vec<Message>,
    pub sections: Vec<Section>,
    /// The key of the section that CSV gives.
    pub main: &'static str,
    /// What a reader must know even in a format that has no room for sentences.
    pub caveat: Option<Message>,
    /// Of what was asked for, but hardly meant. They are no part of the report itself.
    pub warnings: Vec<Error>,
    /// How a check that was asked for came out. It is told after the report.
    pub check: Option<Result<String>>,
}

impl Report {
    pub fn new(title: impl Into<String>, main: &'static str, sections: Vec<Section>) -> Self {
        Self {
            title: title.into(),
            name: None,
            champion: None,
            basis: None,
            lead: Vec::new(),
            sections,
            main,
            caveat: None,
            warnings: Vec::new(),
            check: None,
        }
    }

    pub fn crowning(self, champion: Option<String>) -> Self {
        Self { champion, ..self }
    }

    /// All that stands between the title and the sections of a text.
    pub fn sentences(&self) -> impl Iterator<Item = Message> {
        let champion = self.champion.iter().map(Message::from);
        itertools::chain!(
            self.caveat.clone(),
            champion,
            self.basis.clone(),
            self.lead.clone()
        )
    }

    pub fn leading(mut self, sentences: impl IntoIterator<Item = impl Into<Message>>) -> Self {
        self.lead.extend(sentences.into_iter().map(Into::into));
        self
    }

    /// Keeps one section, in full.
    pub fn narrow_to(&mut self, key: &str) -> Result<()> {
        let Some(position) = self
            .sections
            .iter()
            .position(|section| section.key.eq_ignore_ascii_case(key))
        else {
            return Err(Error::usage(format!("this report has no section `{key}`"))
                .suggest(key, self.sections.iter().map(|section| section.key)));
        };
        let section = Section {
            audience: Audience::Everyone,
            preview: Some(usize::MAX),
            ..self.sections.swap_remove(position)
        };
        (self.main, self.sections) = (section.key, vec![section]);
        Ok(())
    }
}

/// A figure with its interval for people, then the two ends for programs.
pub fn with_interval(estimate: Estimate, cell: impl Fn(f64) -> Cell) -> Vec<Cell> {
    let [value, low, high] = [estimate.value, estimate.low, estimate.high].map(cell);
    vec![
        Cell::Ranged(Box::new([value, low.clone(), high.clone()])),
        low,
        high,
    ]
}
