//! The figures of each chart. Every output draws those that it can.

use super::{Axis, BracketTree, LineChart, RingSteps};
use crate::model::Tally;
use crate::model::statistics::Estimate;

/// The data of one chart, with no layout.
pub enum Chart {
    Boxes(Boxes),
    /// Shares with their intervals.
    Bars(Vec<(String, Estimate)>),
    /// Win rates with their intervals, against the line of an even chance.
    Rates(Vec<(String, Estimate)>),
    /// Figures on one scale, each with its interval.
    Intervals(Vec<(String, Estimate)>),
    /// Names by tier, the best first.
    Tiers(Vec<(&'static str, Vec<String>)>),
    /// Points, each with a name, a value of the attribute `across`, and a win rate.
    Scatter {
        across: String,
        points: Vec<(String, f64, f64)>,
    },
    /// The win rate of each row against each column.
    Heat {
        labels: Vec<String>,
        rates: Vec<Vec<Option<f64>>>,
    },
    /// Without classes, it has no key.
    Ring {
        classes: Vec<String>,
        seats: Vec<RingSeat>,
    },
    RingSteps(RingSteps),
    Lines(LineChart),
    Tree(BracketTree),
    Cross(CrossTable),
    /// Ticks, each with a PNG to lay over the earlier ones. A report leaves this empty, and the caller fills it for a page.
    Animation(Vec<(u64, Vec<u8>)>),
}

/// A set of box plots.
pub struct Boxes {
    /// Each with its least value, quartiles and greatest.
    pub plots: Vec<(String, [f64; 5])>,
    /// The shared axis. Without one, each plot runs from its own least value to its own greatest.
    pub axis: Option<Axis>,
}

/// A table of how each fighter did against each other, or in each round.
pub struct CrossTable {
    pub labels: Vec<String>,
    pub headings: Vec<String>,
    /// By label, then by heading.
    pub marks: Vec<Vec<CrossCell>>,
    /// Whether the columns are the fighters too.
    pub has_diagonal: bool,
}

/// One cell of a cross-table.
#[derive(Clone, Default)]
pub struct CrossCell {
    pub text: String,
    pub tally: Tally,
}

/// One fighter in the drawing of a ring.
pub struct RingSeat {
    pub label: String,
    pub class: usize,
    /// The round, and the index of the seat that won it.
    pub eliminated: Option<(u64, usize)>,
}

impl Boxes {
    /// Where the five numbers of a plot lie, from 0 to 1.
    pub fn shares(&self, numbers @ [min, .., max]: [f64; 5]) -> [f64; 5] {
        numbers.map(|number| match &self.axis {
            Some(axis) => axis.share(number),
            None if max > min => (number - min) / (max - min),
            None => 0.5,
        })
    }
}
