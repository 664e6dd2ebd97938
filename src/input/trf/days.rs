//! The days of a TRF's rounds, which programs write in several ways, or not at all.

use chrono::{Datelike, NaiveDate};
use itertools::Itertools;

use crate::message::Message;

/// What the lines 042, 052 and 132 say.
#[derive(Default)]
pub struct TrfDays {
    pub first: Option<NaiveDate>,
    pub last: Option<NaiveDate>,
    /// By round, as they are written.
    pub cells: Vec<String>,
}

/// Every day that a text could mean, the likeliest first.
pub fn readings(text: &str) -> impl Iterator<Item = NaiveDate> {
    let mut forms = ["%y/%m/%d", "%d/%m/%y", "%Y/%m/%d", "%d/%m/%Y", "%b %d, %Y"];
    // The standard has the year first, and those who write dots have it last.
    if text.contains('.') {
        forms.swap(0, 1);
    }
    let text = text.trim().replace(['.', '-'], "/");
    let days = forms
        .into_iter()
        .filter_map(move |form| NaiveDate::parse_from_str(&text, form).ok());
    days.filter(|day| day.year() >= 1900)
}

impl TrfDays {
    /// A round without a day of its own within the event has that of the round before, or the event's first.
    pub fn of_rounds(&self, rounds: usize, notes: &mut Vec<Message>) -> Vec<Option<NaiveDate>> {
        let is_within = |day: &NaiveDate| {
            self.first.is_none_or(|first| first <= *day)
                && self.last.is_none_or(|last| *day <= last)
        };
        let own = (0..rounds)
            .map(|index| readings(self.cells.get(index)?).find(is_within))
            .collect_vec();
        let mut before = self
            .first
            .or(own.iter().flatten().next().copied())
            .or(self.last);
        let is_one_day = self.first.is_some() && self.first == self.last;
        if own.contains(&None) && !is_one_day {
            notes.push(match before {
                Some(_) => "its line 132 has no day within the event for some rounds, so those have the last day known before them".into(),
                None => "it has no days, so its games count as played today".into(),
            });
        }
        let day = |own: Option<NaiveDate>| {
            before = own.or(before);
            before
        };
        own.into_iter().map(day).collect()
    }
}
