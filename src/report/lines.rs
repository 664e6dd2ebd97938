//! Lines on two marked axes.

use itertools::Itertools;

use crate::scenario::Color;

/// More points than this cannot be told apart.
const MOST_POINTS: usize = 1000;

pub struct Plot {
    /// What the two axes are called.
    pub across: String,
    pub up: String,
    pub series: Vec<Series>,
    /// Places on the first axis at which something happened.
    pub marks: Vec<(f64, String)>,
    /// Whether the second axis goes by powers of ten.
    pub is_logarithmic: bool,
    pub caption: &'static str,
}

pub struct Series {
    /// For the key. It is empty where there is only one.
    pub name: String,
    pub color: Color,
    pub points: Vec<[f64; 2]>,
    /// Empty, or a low and a high value for each point.
    pub band: Vec<[f64; 2]>,
    pub ends_in_a_dot: bool,
    /// For what another line is measured against.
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

    /// Evenly chosen points, with the last.
    fn thinned(self) -> Self {
        let stride = self.points.len().div_ceil(MOST_POINTS).max(1);
        let thin = |all: Vec<[f64; 2]>| {
            all.iter()
                .step_by(stride)
                .chain(all.last())
                .copied()
                .collect()
        };
        Self {
            points: thin(self.points),
            band: thin(self.band),
            ..self
        }
    }
}

impl Plot {
    pub fn new(across: &str, up: &str) -> Self {
        Self {
            across: across.to_owned(),
            up: up.to_owned(),
            series: Vec::new(),
            marks: Vec::new(),
            is_logarithmic: false,
            caption: "",
        }
    }

    pub fn with(mut self, series: impl IntoIterator<Item = Series>) -> Self {
        self.series.extend(series.into_iter().map(Series::thinned));
        self
    }

    /// For counts. They go by powers of ten if the smallest would otherwise be lost along the bottom.
    pub fn scaled_for_all(self) -> Self {
        let peaks = self
            .series
            .iter()
            .map(|series| series.points.iter().map(|[_, up]| *up).fold(0.0, f64::max));
        let peaks = peaks.filter(|peak| *peak > 0.0).minmax().into_option();
        Self {
            is_logarithmic: peaks.is_some_and(|(least, most)| most > 8.0 * least),
            ..self
        }
    }
}
