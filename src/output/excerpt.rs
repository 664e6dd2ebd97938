//! How much of a section a text shows.

use std::ops::Range;

use crate::message::{MessageRenderer, Setting};
use crate::model::words::thousands;
use crate::report::{Chart, Order, Section};

/// A terminal shows this many rows of a table that has more than twice as many.
const PREVIEWED: usize = 20;

/// How much of a long table is printed.
#[derive(Clone, Copy)]
pub enum Extent {
    /// For a terminal, where a long table would scroll the head of its report away.
    Screenful,
    Whole,
}

/// The part of a section that is printed.
pub struct Excerpt {
    pub rows: Range<usize>,
    /// The sentences that go below the rows.
    pub notes: Vec<String>,
}

impl Extent {
    pub fn of(self, section: &Section, renderer: &dyn MessageRenderer) -> Excerpt {
        let is_drawn_by_row = section
            .charts
            .iter()
            .any(|chart| matches!(chart, Chart::Cross(_)));
        let all = if section.is_only_drawn && !is_drawn_by_row {
            0
        } else {
            section.row_count()
        };
        let kept = match (self, section.preview) {
            (Self::Screenful, Some(most)) => most.min(all),
            (Self::Screenful, None) if all > 2 * PREVIEWED => PREVIEWED,
            _ => all,
        };
        let (rows, which) = match section.order {
            Order::BestFirst => (0..kept, "first"),
            Order::Ascending(_) => (all - kept..all, "best"),
            Order::LatestLast => (all - kept..all, "last"),
        };
        let rest = (kept < all).then(|| {
            let (all, key) = (thousands(all), section.key);
            message!(
                "These are the {which} {kept} of {all}. For all, give {} {key} or {} FILE.",
                Setting::Section,
                Setting::Output
            )
        });
        Excerpt {
            rows,
            notes: rest
                .into_iter()
                .chain(section.notes.iter().cloned())
                .map(|note| note.render(renderer))
                .collect(),
        }
    }
}
