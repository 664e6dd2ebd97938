//! From rows to titled tables and charts. Reports only read, and know no output format.

mod axis;
mod chart;
mod lines;
mod ring_step;
mod section;
mod tree;

pub use self::axis::Axis;
pub use self::chart::{Boxes, Chart, CrossCell, CrossTable, RingSeat};
pub use self::lines::{LineChart, Series, TextLayout};
pub use self::ring_step::{
    LinkKind, LinkState, RingLink, RingNode, RingPhase, RingPlace, RingStep, RingSteps, Walker,
};
pub use self::section::{Audience, Order, PosterColumns, Section};
pub use self::tree::{BracketTree, Branch, Placed, Slot};
use crate::error::{Error, Result};
use crate::message::Message;
use crate::model::statistics::Estimate;
use crate::model::{Cell, Tally, row};

/// What every output draws: a title, sentences and sections.
#[derive(Default)]
pub struct Report {
    pub title: String,
    /// What a page or a picture of a battle is headed with. The title then comes below.
    pub name: Option<String>,
    /// Who has won, in a sentence.
    pub champion: Option<String>,
    /// The data that ratings rest on. It is shown even with a format that has no room for sentences.
    pub basis: Option<Message>,
    /// Sentences that stand below the title.
    pub lead: Vec<Message>,
    pub sections: Vec<Section>,
    /// The key of the section that CSV gives.
    pub main: &'static str,
    /// What a reader must know even in a format that has no room for sentences.
    pub caveat: Option<Message>,
    /// Warnings about likely mistakes in the request. They are no part of the report itself.
    pub warnings: Vec<Error>,
    /// The result of a check that was asked for, which is shown after the report.
    pub check: Option<Result<String>>,
}

impl Report {
    pub fn new(title: impl Into<String>, main: &'static str, sections: Vec<Section>) -> Self {
        Self {
            title: title.into(),
            sections,
            main,
            ..Self::default()
        }
    }

    pub fn crowning(self, champion: Option<String>) -> Self {
        Self { champion, ..self }
    }

    /// All that stands between the title and the sections of a text.
    pub fn sentences(&self) -> impl Iterator<Item = Message> {
        let champion = self.champion.iter().map(Message::from);
        let first = self.caveat.clone().into_iter().chain(champion);
        first.chain(self.basis.clone()).chain(self.lead.clone())
    }

    pub fn leading(mut self, sentences: impl IntoIterator<Item = impl Into<Message>>) -> Self {
        self.lead.extend(sentences.into_iter().map(Into::into));
        self
    }

    pub fn ring_steps(&self) -> Option<&RingSteps> {
        let mut charts = self.sections.iter().flat_map(|section| &section.charts);
        charts.find_map(|chart| match chart {
            Chart::RingSteps(steps) => Some(steps),
            _ => None,
        })
    }

    /// Keeps one section, in full.
    pub fn narrow_to(&mut self, key: &str) -> Result<()> {
        self.sections.retain(|section| !section.key.is_empty());
        let keys = self.sections.iter().map(|section| section.key);
        let Some(position) = keys.clone().position(|own| own.eq_ignore_ascii_case(key)) else {
            let cause = format!("this report has no section `{key}`");
            return Err(Error::usage(cause).suggest(key, keys));
        };
        let section = self.sections.swap_remove(position);
        self.main = section.key;
        self.sections = vec![section.only_for(Audience::Everyone).previewing(usize::MAX)];
        Ok(())
    }
}

/// `wins losses ties`.
pub fn tally_cells(tally: Tally) -> Vec<Cell> {
    row![tally.wins, tally.losses, tally.ties]
}

/// A figure with its interval for people, then the two ends for programs.
pub fn with_interval(estimate: Estimate, cell: impl Fn(f64) -> Cell) -> Vec<Cell> {
    let [value, low, high] = [estimate.value, estimate.low, estimate.high].map(cell);
    let ranged = Cell::Ranged(Box::new([value, low.clone(), high.clone()]));
    vec![ranged, low, high]
}

/// Cells with as many decimals as any of the numbers needs, up to three, so that they line up.
pub fn column_of(numbers: impl Iterator<Item = f64>) -> Vec<Cell> {
    let numbers = Vec::from_iter(numbers);
    let decimals = |number: &f64| Some(number.to_string().split_once('.')?.1.len());
    let most = numbers.iter().filter_map(decimals).max().unwrap_or(0);
    let cell = |number| Cell::Rounded(number, most.min(3));
    numbers.into_iter().map(cell).collect()
}
