//! Parses the dates and times of matches. An ambiguous date is never guessed.

use std::str::FromStr;
use std::sync::LazyLock;

use chrono::format::StrftimeItems;
use chrono::{
    DateTime, Datelike, FixedOffset, NaiveDate, NaiveDateTime, NaiveTime, Timelike, Weekday,
};
use itertools::Itertools;

use crate::message::{Message, Setting};
use crate::model::time::today;
use crate::model::words::excerpt;
use crate::model::{Named, named_enum};

named_enum! {
    /// The order of day, month and year in a date.
    DateOrder { Dmy = "dmy", Mdy = "mdy", Ymd = "ymd" }
}

/// A year of two digits comes first only if the user says so.
const UNASKED: [DateOrder; 2] = [DateOrder::Dmy, DateOrder::Mdy];

/// The date format that the user has chosen.
#[derive(Clone, Debug)]
pub enum DateFormat {
    Order(DateOrder),
    /// As for `strftime`.
    Pattern(String),
    /// Dates are ignored.
    None,
}

/// The parser for the dates of one column.
pub enum DateReader<'a> {
    /// The orders in which the column's dates may be written.
    Orders(Vec<DateOrder>),
    Pattern(&'a str),
    None,
}

/// The day, month and year of a date, in an order that is not yet known.
struct DateParts<'a>([&'a str; 3]);

impl FromStr for DateFormat {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let word = text.to_lowercase();
        // So `DD/MM/YYYY` is `dmy`.
        let letters: String = word.matches(char::is_alphabetic).dedup().collect();
        match (text.contains('%'), DateOrder::from_name(&letters)) {
            (true, _) if StrftimeItems::new(text).parse().is_ok() => {
                Ok(Self::Pattern(text.to_owned()))
            }
            (false, Some(order)) => Ok(Self::Order(order)),
            _ if word == "none" => Ok(Self::None),
            _ => Err("give dmy, mdy, ymd, a pattern such as %d/%m/%Y, or none"),
        }
    }
}

impl<'a> DateReader<'a> {
    /// Without a format, the dates that can be read in only one order settle it for the others.
    pub fn new<'c>(
        format: Option<&'a DateFormat>,
        cells: impl Iterator<Item = &'c str>,
        notes: &mut Vec<Message>,
    ) -> Self {
        match format {
            Some(DateFormat::Order(order)) => return Self::Orders(vec![*order]),
            Some(DateFormat::Pattern(pattern)) => return Self::Pattern(pattern),
            Some(DateFormat::None) => return Self::None,
            None => {}
        }
        let (mut orders, mut witness, mut has_doubts) = (UNASKED.to_vec(), "", false);
        for (cell, parts) in cells.filter_map(|cell| Some((cell, DateParts::of(cell)?))) {
            let readings = if parts.is_unambiguous() {
                0
            } else {
                parts.readings(&UNASKED).len()
            };
            if readings > 0 {
                has_doubts |= readings > 1;
                let before = orders.len();
                orders.retain(|order| parts.read(*order).is_some());
                witness = if orders.len() < before { cell } else { witness };
            }
        }
        match orders[..] {
            [] => orders = UNASKED.to_vec(),
            [order] if has_doubts => notes.push(message!(
                "dates are read as {order}, because of {}; {} chooses otherwise",
                excerpt(witness),
                Setting::DateFormat
            )),
            _ => {}
        }
        Self::Orders(orders)
    }

    /// An error says what is wrong with the cell.
    pub fn read(&self, cell: &str) -> Result<Option<NaiveDate>, String> {
        let readings = match (self, DateParts::of(cell)) {
            (Self::None, _) => return Ok(None),
            (Self::Orders(_), Some(parts)) if parts.starts_with_year() => {
                parts.readings(&[DateOrder::Ymd])
            }
            (Self::Orders(orders), Some(parts))
                if parts.is_unambiguous() && orders != &[DateOrder::Ymd] =>
            {
                parts.readings(&[DateOrder::Dmy, DateOrder::Mdy])
            }
            (Self::Orders(orders), Some(parts)) => parts.readings(orders),
            (Self::Orders(_), None) => Vec::from_iter(counted(cell).map(|moment| moment.date())),
            (Self::Pattern(pattern), _) => {
                let mut date = NaiveDate::parse_from_str(cell, pattern).ok();
                let two_digit_years = ["%y", "%D", "%x"];
                if two_digit_years.iter().any(|code| pattern.contains(code)) {
                    date = date.and_then(|it| it.with_year(latest_year_ending_in(it.year() % 100)));
                }
                Vec::from_iter(date.filter(|date| YEARS.contains(&date.year())))
            }
        };
        match readings[..] {
            [only] => Ok(Some(only)),
            [] if is_part_of_a_date(cell)
                && !cell.contains(':')
                && cell.parse::<u32>().is_err() =>
            {
                Err(format!(
                    "{} is no whole date: it needs a day, a month and a year",
                    excerpt(cell)
                ))
            }
            [] => Err(format!("{} cannot be read as a date", excerpt(cell))),
            _ => {
                let mut spelt = readings.iter().map(|date| date.format("%-d %B %Y"));
                let choices = spelt.join(" or ");
                Err(format!("the date {} could be {choices}", excerpt(cell)))
            }
        }
    }
}

pub fn looks_like_a_date(cell: &str) -> bool {
    // Eight digits alone may be any id.
    DateParts::of(cell).is_some_and(|parts| !parts.readings(DateOrder::ALL).is_empty())
        && cell.parse::<u32>().is_err()
}

/// Whether it lacks its year, as `Saturday 5 April` and `10-11` do, or its day. No format could make a date of it.
pub fn is_part_of_a_date(cell: &str) -> bool {
    let is_a_part = |word: &str| word.len() <= 4 || month_called(word).is_some();
    split_off_time(cell).is_some_and(|(date, _)| {
        let parts = parts_of(date).collect_vec();
        (1..=2).contains(&parts.len()) && parts.into_iter().all(is_a_part)
    })
}

/// What comes before the time, and what follows its first colon.
fn split_off_time(cell: &str) -> Option<(&str, &str)> {
    Some(match cell.split_once(':') {
        Some((to_the_hour, after)) => (to_the_hour.rsplit_once([' ', 'T'])?.0, after),
        None => (cell, ""),
    })
}

/// The numbers and the month. Any other word before them is a weekday, in whatever language.
fn parts_of(date: &str) -> impl Iterator<Item = &str> {
    let is_a_word = |word: &str| word.starts_with(char::is_alphabetic);
    let words = date
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty());
    let is_filler = move |&(at, word): &(usize, &str)| {
        at == 0 && is_a_word(word) && month_called(word).is_none()
            || is_a_word(word) && word.parse::<Weekday>().is_ok()
            || ["of", "de"].contains(&word)
    };
    words
        .enumerate()
        .filter(move |word| !is_filler(word))
        .map(|(_, word)| word)
}

/// Whether a number is a date, under a title that says so.
pub fn is_a_count_of_days(cell: &str) -> bool {
    counted(cell).is_some()
        || DateParts::of(cell).is_some_and(|parts| parts.read(DateOrder::Ymd).is_some())
}

/// A spreadsheet's count of days from 1927 to 2119, or the seconds or milliseconds since 1970 in UTC. Smaller numbers are years or rounds.
fn counted(cell: &str) -> Option<NaiveDateTime> {
    let number: f64 = cell.replace(',', ".").parse().ok()?;
    let seconds = match number {
        1e4..8e4 => (number - 25_569.0) * 86_400.0,
        1e8..5e9 => number,
        1e11..5e12 => number / 1000.0,
        _ => return None,
    };
    Some(DateTime::from_timestamp(seconds.round() as i64, 0)?.naive_utc())
}

/// A day that is yet to come has lost a century, if its year had two digits.
pub fn in_the_future(day: NaiveDate, cell: &str) -> Option<NaiveDate> {
    let is_short = !cell.contains(&day.year().to_string()) && day.year() + 90 < today().year();
    day.with_year(day.year() + if is_short { 100 } else { 0 })
}

/// Expands a two-digit year. Results lie in the past, so the year is never a future one.
fn latest_year_ending_in(digits: i32) -> i32 {
    static THIS_YEAR: LazyLock<i32> = LazyLock::new(|| today().year());
    *THIS_YEAR - (*THIS_YEAR - digits).rem_euclid(100)
}

/// The time of day in a cell, in seconds. With a time zone, it is converted to UTC.
pub fn time_in(cell: &str) -> Option<i64> {
    let Some((to_the_hour, _)) = cell.split_once(':') else {
        return counted(cell)
            .map(|moment| moment.num_seconds_from_midnight().into())
            .filter(|seconds| *seconds > 0);
    };
    let before_hour = to_the_hour.trim_end_matches(|c: char| c.is_ascii_digit());
    let mut clock = cell[before_hour.len()..].replace(".m.", "m");
    // As in `7:30p`.
    clock.extend(clock.ends_with(['a', 'p']).then_some('m'));
    let layouts = ["%I:%M:%S %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];
    let read = |layout| NaiveTime::parse_and_remainder(&clock, layout).ok();
    let (time, zone) = layouts.into_iter().find_map(read)?;
    let zone = zone.trim().parse::<FixedOffset>();
    let offset = zone.map_or(0, |zone| zone.local_minus_utc());
    Some(i64::from(time.num_seconds_from_midnight()) - i64::from(offset))
}

/// Only four-digit years, so that dates sort as text.
const YEARS: std::ops::RangeInclusive<i32> = 1000..=9999;

impl<'a> DateParts<'a> {
    /// Splits a date, ignoring a weekday, a time, and what follows its three parts after a space.
    fn of(cell: &'a str) -> Option<Self> {
        let (date, after) = split_off_time(cell)?;
        if date.len() == 8 && date.bytes().all(|byte| byte.is_ascii_digit()) {
            return Some(Self([&date[..4], &date[4..6], &date[6..]]));
        }
        let is_a_month = |part: &str| month_called(part).is_some();
        // A match of several days has its first, unless that is in another year.
        match parts_of(date).collect_vec()[..] {
            [month, day, _, year] | [day, _, month, year]
                if is_a_month(month) && year.len() == 4 =>
            {
                return Some(Self([day, month, year]));
            }
            [month, day, last, _, year] | [day, month, _, last, year]
                if is_a_month(month) && is_a_month(last) && year.len() == 4 =>
            {
                return (month_called(month) <= month_called(last))
                    .then_some(Self([day, month, year]));
            }
            _ => {}
        }
        // As in `Mon Mar 4 19:30:00 UTC 2024`.
        let late_year = after
            .rsplit_once(' ')
            .map(|(_, last)| last)
            .filter(|last| last.len() == 4);
        let parts: [&str; 3] = parts_of(date).chain(late_year).next_array()?;
        let end = parts[2].as_ptr().addr() - cell.as_ptr().addr() + parts[2].len();
        (cell[end..].is_empty() || cell[end..].starts_with([' ', ',', 'T']) || &cell[end..] == ".")
            .then_some(Self(parts))
    }

    /// True of `2026-03-01` and `1 March 2026`, which therefore say nothing of how `01/03/2026` is meant.
    fn is_unambiguous(&self) -> bool {
        self.starts_with_year() || self.0.iter().any(|part| month_called(part).is_some())
    }

    fn starts_with_year(&self) -> bool {
        self.0[0].len() == 4 && self.0[0].parse::<u16>().is_ok()
    }

    fn readings(&self, orders: &[DateOrder]) -> Vec<NaiveDate> {
        let dates = orders.iter().filter_map(|order| self.read(*order));
        dates.sorted().dedup().collect()
    }

    fn read(&self, order: DateOrder) -> Option<NaiveDate> {
        let [first, second, third] = self.0;
        let (year, month, day) = match order {
            DateOrder::Dmy => (third, second, first),
            DateOrder::Mdy => (third, first, second),
            DateOrder::Ymd => (first, second, third),
        };
        let year = match (year.len(), year.parse().ok()?) {
            (2, short) => latest_year_ending_in(short),
            (_, year) => Some(year).filter(|year| YEARS.contains(year))?,
        };
        let bare_day = |ending| day.strip_suffix(ending);
        let day = ["st", "nd", "rd", "th"]
            .into_iter()
            .find_map(bare_day)
            .unwrap_or(day);
        NaiveDate::from_ymd_opt(
            year,
            month.parse().ok().or_else(|| month_called(month))?,
            day.parse().ok()?,
        )
    }
}

/// In English, German, French, Spanish, Portuguese, Italian or Dutch, whole or cut to three letters or more.
fn month_called(word: &str) -> Option<u32> {
    const MONTHS: [&str; 12] = [
        "january januar janvier enero janeiro gennaio januari",
        "february februar février febrero fevereiro febbraio februari",
        "march märz mars marzo março maart mrt",
        "april avril abril aprile",
        "may mai mayo maio maggio mei",
        "june juni juin junio junho giugno",
        "july juli juillet julio julho luglio",
        "august août agosto augustus",
        "september septembre septiembre setembro settembre",
        "october oktober octobre octubre outubro ottobre",
        "november novembre noviembre novembro",
        "december dezember décembre diciembre dezembro dicembre",
    ];
    let word =
        (word.len() >= 3 && word.starts_with(char::is_alphabetic)).then(|| word.to_lowercase())?;
    let is_meant = |names: &&str| names.split(' ').any(|name| name.starts_with(&word));
    let month = MONTHS.iter().positions(is_meant).exactly_one().ok()?;
    Some(month as u32 + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(cells: &[&str], format: Option<&str>) -> Vec<String> {
        let format = format.map(|text| text.parse().unwrap());
        let date_reader = DateReader::new(format.as_ref(), cells.iter().copied(), &mut Vec::new());
        let shown = |cell: &&str| date_reader.read(cell).map(|date| date.iter().join(""));
        let shown_or_fault = |cell| shown(cell).unwrap_or_else(|fault| fault);
        cells.iter().map(shown_or_fault).collect()
    }

    #[test]
    fn a_plain_date_needs_no_format() {
        for cell in [
            "2024-03-04",
            "2024/3/4",
            "2024.03.04",
            "20240304",
            "2024-03-04T23:30:00+01:00",
            "2024-03-04 9:30",
            "4 March 2024",
            "Mar 4, 2024",
            "Mon 4th Mar 2024 7:30 PM",
            "04-MAR-24",
            "04-MAR-24 1930",
            "Mar 4-16, 2024",
            "4–5 March 2024",
            "4 Mar - 2 Apr 2024",
            "Montag, 4. März 2024",
            "4 de marzo de 2024",
            "4th of March 2024",
            "(Mon) 4 Mar 2024 (10)",
            "Mon Mar 4 19:30:00 UTC 2024",
            "2024-03-04 19h30",
            "45355",
            "45355.8125",
            "1709580600",
            "1709580600000",
        ] {
            assert_eq!(read(&[cell], None), ["2024-03-04"], "{cell}");
            assert_eq!(read(&[cell], Some("mdy")), ["2024-03-04"], "{cell}");
        }
    }

    #[test]
    fn a_doubt_is_settled_by_the_other_dates_or_by_the_user() {
        let doubt = "the date `03/04/2024` could be 4 March 2024 or 3 April 2024";
        let unsettled = read(&["03/04/2024", "5/5/2024", "2024-01-13"], None);
        assert_eq!(unsettled, [doubt, "2024-05-05", "2024-01-13"]);
        let beside = |others: &[&str]| read(&[&["03/04/2024"], others].concat(), None).remove(0);
        assert_eq!(beside(&["13.04.2024"]), "2024-04-03");
        assert_eq!(beside(&["4/13/2024"]), "2024-03-04");
        assert_eq!(beside(&["4/13/2024", "13/4/2024"]), doubt);
        assert_eq!(beside(&["18-Mar-24"]), doubt);
        assert_eq!(
            read(&["17/08/19", "01/09/19 20:45"], None),
            ["2019-08-17", "2019-09-01"]
        );
        assert_eq!(read(&["17/08/19"], Some("ymd")), ["2017-08-19"]);
        assert!(read(&["07/08/19"], None)[0].contains("8 July 2019 or 7 August 2019"));
        assert_eq!(
            ["7:30p", "7:30 p.m.", "19:30", "45355.8125"].map(time_in),
            [Some(70_200); 4]
        );
        for (format, expected) in [
            ("DD/MM/YYYY", "1999-04-03"),
            ("mdy", "1999-03-04"),
            ("%d/%m/%y", "1999-04-03"),
            ("none", ""),
        ] {
            assert_eq!(read(&["03/04/99"], Some(format)), [expected]);
        }
    }

    #[test]
    fn what_is_no_date_is_a_fault() {
        for (cell, format) in [
            ("2023-02-29", None),
            ("2024", None),
            ("Jan 5 10:00", None),
            ("Dec 30-Jan 3, 2024", None),
            ("4500", None),
            ("2024-03-04-05", None),
            ("éé:é", None),
            ("13/04/2024", Some("mdy")),
            ("03/04/24", Some("%d/%m/%Y")),
        ] {
            let fault = format!("`{cell}` cannot be read as a date");
            assert_eq!(read(&[cell], format), [fault]);
        }
        assert!("%Q".parse::<DateFormat>().is_err() && "day".parse::<DateFormat>().is_err());
    }
}
