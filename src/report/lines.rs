//! Lines on two marked axes.

use itertools::Itertools;

use crate::scenario::Color;

/// More points than this cannot be told apart.
const MOST_POINTS: usize = 1000;

/// A chart of one or more lines on the same axes.
#[derive(Default)]
pub struct LineChart {
    pub x_title: String,
    pub y_title: String,
    pub series: Vec<Series>,
    /// Labelled places on the x axis, at which something happened.
    pub marks: Vec<(f64, String)>,
    /// Whether the y axis is logarithmic.
    pub is_logarithmic: bool,
    pub caption: &'static str,
    /// Without one, the chart is for pages only.
    pub text_layout: Option<TextLayout>,
}

/// How a line chart is laid out in characters, where each series needs a panel of its own.
pub enum TextLayout {
    /// Counts at x = 0, 1, 2 and so on. Each panel runs from 0 to its own peak.
    Counts,
    /// Such counts on shared axes, with the marks.
    ComparedCounts { last_x: usize },
    /// A value whose axis need not start at 0, with labels for the two ends of the x axis.
    Trend([String; 2]),
}

/// One line of a [`LineChart`].
pub struct Series {
    /// For the legend. Empty if the chart has only this line.
    pub name: String,
    pub color: Color,
    pub points: Vec<[f64; 2]>,
    /// Empty, or a low and a high value for each point.
    pub band: Vec<[f64; 2]>,
    pub ends_in_a_dot: bool,
    /// Marks a baseline, which another line is measured against.
    pub is_dotted: bool,
}

impl Series {
    pub fn line(name: &str, color: Color, points: Vec<[f64; 2]>) -> Self {
        Self {
            name: name.to_owned(),
            color,
            points,
            band: Vec::new(),
            ends_in_a_dot: false,
            is_dotted: false,
        }
    }

    /// Samples the points or the band of a series evenly, keeping the last.
    pub fn thinned(all: &[[f64; 2]]) -> impl DoubleEndedIterator<Item = [f64; 2]> {
        let stride = all.len().div_ceil(MOST_POINTS).max(1);
        all.iter().step_by(stride).chain(all.last()).copied()
    }
}

impl LineChart {
    pub fn new(x_title: &str, y_title: &str, series: impl IntoIterator<Item = Series>) -> Self {
        Self {
            x_title: x_title.to_owned(),
            y_title: y_title.to_owned(),
            series: series.into_iter().collect(),
            ..Self::default()
        }
    }

    pub fn captioned(self, caption: &'static str) -> Self {
        Self { caption, ..self }
    }

    pub fn in_text(mut self, layout: TextLayout) -> Self {
        self.text_layout = Some(layout);
        self
    }

    /// For counts: makes the y axis logarithmic if the lowest line would otherwise be lost along the bottom.
    pub fn scaled_for_all(mut self) -> Self {
        let peak =
            |line: &Series| Series::thinned(&line.points).fold(0.0, |top, [_, y]| y.max(top));
        let peaks = self.series.iter().map(peak).filter(|peak| *peak > 0.0);
        let range = peaks.minmax().into_option();
        self.is_logarithmic = range.is_some_and(|(least, most)| most > 8.0 * least);
        self
    }
}
