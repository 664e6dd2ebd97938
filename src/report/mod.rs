//! From rows to titled tables and charts. Reports only read, and know no output format.

mod axis;
mod plot;
mod tree;

pub use self::axis::Axis;
pub use self::plot::{Plot, Series};
pub use self::tree::{Branch, Placed, Slot, Tree};
use crate::error::{Error, Result};
use crate::model::statistics::Estimate;
use crate::model::{Cell, Table, Tally};

pub struct Report {
    pub title: String,
    /// Sentences that stand below the title.
    pub lead: Vec<String>,
    pub sections: Vec<Section>,
    /// The key of the section that CSV gives.
    pub main: &'static str,
    /// What a reader must know even in a format that has no room for sentences.
    pub caveat: Option<String>,
    /// Of what was asked for, but hardly meant. They are no part of the report itself.
    pub warnings: Vec<Error>,
    /// How a check that was asked for came out. It is told after the report.
    pub check: Option<Result<String>>,
}

pub struct Section {
    pub key: &'static str,
    pub title: String,
    pub table: Table,
    pub audience: Audience,
    /// Columns that only programs are given, so that the rest fit a terminal.
    pub hidden: Vec<String>,
    /// Columns, each with the shorter title that people see.
    pub titles: &'static [(&'static str, &'static str)],
    /// People get only its charts, and programs its table.
    pub is_only_drawn: bool,
    /// How many rows a text shows unless the section is asked for.
    pub preview: Option<usize>,
    pub charts: Vec<Chart>,
    /// Sentences that stand below the table.
    pub notes: Vec<String>,
}

/// Who gets a section without asking for it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Audience {
    Programs,
    /// And programs.
    Pages,
    Everyone,
}

pub enum Chart {
    /// Populations by tick, for a text.
    Curves(Vec<Curve>),
    /// Each with its least value, quartiles and greatest.
    Boxes(Vec<(String, [f64; 5])>),
    /// Shares with their intervals.
    Bars(Vec<(String, Estimate)>),
    /// Figures on one scale, each with its interval.
    Intervals(Vec<(String, Estimate)>),
    /// A figure from step to step, with what the first and the last step are called.
    Course {
        values: Vec<f64>,
        ends: [String; 2],
    },
    /// Names by tier, the best first.
    Tiers(Vec<(&'static str, Vec<String>)>),
    /// Each point has a name, a figure of what is named `across`, and a win rate.
    Scatter {
        across: String,
        points: Vec<(String, f64, f64)>,
    },
    /// The win rate of each row against each column.
    Heat {
        labels: Vec<String>,
        rates: Vec<Vec<Option<f64>>>,
    },
    Ring {
        classes: Vec<String>,
        seats: Vec<RingSeat>,
    },
    Plot(Plot),
    Tree(Tree),
    Cross(CrossTable),
    /// A GIF of the battle. A report leaves it empty, for the caller to draw.
    Animation(Vec<u8>),
}

pub struct Curve {
    pub name: String,
    pub values: Vec<u64>,
    /// Where its two axes end.
    pub top: u64,
    pub last_tick: u64,
    /// The tick after which it parts from another.
    pub parting: Option<u64>,
}

/// How each fighter did against each other, or in each round.
pub struct CrossTable {
    pub labels: Vec<String>,
    pub headings: Vec<String>,
    /// By label, then by heading.
    pub marks: Vec<Vec<Mark>>,
    /// Whether the columns are the fighters too.
    pub has_diagonal: bool,
}

#[derive(Clone, Default)]
pub struct Mark {
    pub text: String,
    pub tally: Tally,
}

pub struct RingSeat {
    pub label: String,
    pub class: usize,
    /// The round, and the index of the seat that won it.
    pub eliminated: Option<(u64, usize)>,
}

impl Report {
    pub fn new(title: impl Into<String>, main: &'static str, sections: Vec<Section>) -> Self {
        Self {
            title: title.into(),
            lead: Vec::new(),
            sections,
            main,
            caveat: None,
            warnings: Vec::new(),
            check: None,
        }
    }

    pub fn leading(mut self, sentences: impl IntoIterator<Item = String>) -> Self {
        self.lead.extend(sentences);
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
            preview: None,
            ..self.sections.swap_remove(position)
        };
        (self.main, self.sections) = (section.key, vec![section]);
        Ok(())
    }
}

impl Section {
    pub fn new(key: &'static str, title: impl Into<String>, table: Table) -> Self {
        let (hidden, charts, notes) = Default::default();
        Self {
            key,
            title: title.into(),
            table,
            audience: Audience::Everyone,
            hidden,
            titles: &[],
            is_only_drawn: false,
            preview: None,
            charts,
            notes,
        }
    }

    pub fn only_for(self, audience: Audience) -> Self {
        Self { audience, ..self }
    }

    /// `columns` are names with spaces between them.
    pub fn hiding(mut self, columns: &str) -> Self {
        self.hidden
            .extend(columns.split_whitespace().map(str::to_owned));
        self
    }

    /// Hides those of these columns that no row has a value in.
    pub fn hiding_if_empty(mut self, columns: &'static str) -> Self {
        let Table { columns: all, rows } = &self.table;
        let is_empty = |name: &&str| {
            all.iter()
                .position(|own| own == name)
                .is_some_and(|at| rows.iter().all(|row| row[at] == Cell::Null))
        };
        self.hidden.extend(
            columns
                .split_whitespace()
                .filter(is_empty)
                .map(str::to_owned),
        );
        self
    }

    pub fn titling(self, titles: &'static [(&'static str, &'static str)]) -> Self {
        Self { titles, ..self }
    }

    pub fn only_drawn(self) -> Self {
        Self {
            is_only_drawn: true,
            ..self
        }
    }

    pub fn previewing(self, rows: usize) -> Self {
        Self {
            preview: Some(rows),
            ..self
        }
    }

    pub fn charting(mut self, chart: Chart) -> Self {
        self.charts.push(chart);
        self
    }

    pub fn noting(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// The positions of the columns that people are shown.
    pub fn visible_columns(&self) -> Vec<usize> {
        (0..self.table.columns.len())
            .filter(|&at| !self.hidden.contains(&self.table.columns[at]))
            .collect()
    }
}

impl Curve {
    /// The mean of one of so many equal stretches of its axis, as a share of the top.
    pub fn height(&self, stretch: usize, stretches: usize) -> f64 {
        let start = |stretch: usize| stretch * (self.last_tick as usize + 1) / stretches;
        let ticks = start(stretch)..start(stretch + 1).max(start(stretch) + 1);
        let values = self.values.iter().take(ticks.end).skip(ticks.start);
        let count = values.len().max(1) as f64;
        values.sum::<u64>() as f64 / count / self.top.max(1) as f64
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
