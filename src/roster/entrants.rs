//! Checks each row, finds the type of each attribute, and packs the fighters.

use std::fmt::Write;

use itertools::Itertools;
use rayon::iter::Either;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::cells::{self, Decimal};
use super::fields::{Field, Fields, Role};
use super::grid::{Grid, Row};
use super::layout::Layout;
use super::{Options, Reading, RowFault};
use crate::error::{Error, Result};
use crate::model::words::{count, excerpt};
use crate::model::{Attribute, AttributeType, Draft, Entrant, Packed};

pub fn read(
    grid: &Grid,
    layout: &Layout,
    fields: &Fields,
    options: &Options,
    format: String,
    mut notes: Vec<String>,
) -> Result<Reading> {
    let (rows, faults): (Vec<Row>, Vec<RowFault>) =
        (layout.first_row..grid.len()).into_par_iter().partition_map(|index| {
            let row = grid.row(index);
            match layout
                .misshapen(row)
                .or_else(|| bad_cell(row, fields, options))
                .or_else(|| total(row, fields).filter(|_| index + 1 == grid.len()))
            {
                Some(problem) => Either::Right(RowFault { line: row.line(), problem }),
                None => Either::Left(row),
            }
        });
    let surveys = survey(&rows, fields);
    let typist = Typist { options, delimiter: grid.delimiter, surveys: &surveys };
    let columns: Vec<Column> = fields
        .attributes
        .iter()
        .zip(&surveys)
        .map(|(field, survey)| typist.column(field, survey, &mut notes))
        .try_collect()?;
    if let Some(classless) = fields
        .attributes
        .iter()
        .find(|field| field.role == Role::Class)
        .and_then(|class| rows.iter().find(|row| class.cell(**row).is_none()))
    {
        notes.push(format!(
            "the class is missing, first on line {}; the default rules need one for everybody",
            classless.line()
        ));
    }
    let spellings = class_spellings(&rows, fields, options, &mut notes);
    let entrant =
        |row: &Row| Entrant { name: row.cell(fields.name_column).to_owned(), values: pack(*row, &columns, &spellings) };
    let missing = fields
        .attributes
        .iter()
        .zip(&surveys)
        .filter(|(field, survey)| field.column.is_some() && survey.present < rows.len());
    Ok(Reading {
        missing: missing.map(|(field, survey)| (field.name.clone(), rows.len() - survey.present)).collect(),
        draft: Draft {
            kind: fields.kind,
            attributes: columns
                .iter()
                .map(|column| Attribute { name: column.field.name.clone(), holds: column.holds })
                .collect(),
            entrants: rows.par_iter().map(entrant).collect(),
        },
        faults,
        format,
        notes,
    })
}

impl Field {
    /// `None` where the value is missing.
    fn cell<'a>(&self, row: Row<'a>) -> Option<&'a str> {
        self.column.map(|column| row.cell(column)).filter(|cell| !cells::is_missing(cell))
    }
}

/// Reads a number in the given style, or else in the only style that fits it.
fn any_number(cell: &str, preferred: Decimal) -> Option<f64> {
    [preferred, Decimal::Point, Decimal::Comma].into_iter().find_map(|decimal| cells::number(cell, decimal))
}

fn bad_cell(row: Row, fields: &Fields, options: &Options) -> Option<String> {
    if row.cell(fields.name_column).is_empty() {
        return Some("the name is blank; give the fighter one".into());
    }
    let is_number = |cell| match options.decimal {
        _ if cells::is_plain_integer(cell) => true,
        Some(decimal) => cells::number(cell, decimal).is_some(),
        None => any_number(cell, Decimal::Point).is_some(),
    };
    fields.attributes.iter().filter(|field| field.role == Role::Stat).find_map(|field| {
        let cell = field.cell(row).filter(|cell| !is_number(cell))?;
        Some(format!("{} is {}, not a number; correct it or leave it blank", field.name, excerpt(cell)))
    })
}

/// The row of sums that a spreadsheet may end with.
fn total(row: Row, fields: &Fields) -> Option<String> {
    let name = row.cell(fields.name_column);
    let is_total = ["total", "totals", "grand total", "sum", "average"]
        .iter()
        .any(|word| name.trim_end_matches(':').eq_ignore_ascii_case(word));
    is_total
        .then(|| format!("`{name}` in the last row looks like a sum; delete the row, or move it up if it is a fighter"))
}

/// A cell and its line.
type Example<'a> = Option<(u32, &'a str)>;

/// What one column holds.
#[derive(Clone, Default)]
struct Survey<'a> {
    present: usize,
    flags: usize,
    numbers: usize,
    text: Example<'a>,
    /// A number that only a decimal point explains, such as 80.5.
    with_point: Example<'a>,
    /// One that only a decimal comma explains, such as 80,5.
    with_comma: Example<'a>,
    /// One that differs between the two, such as 1,200.
    ambiguous: Example<'a>,
}

impl<'a> Survey<'a> {
    fn add(&mut self, line: u32, cell: &'a str) {
        self.present += 1;
        if cells::is_plain_integer(cell) {
            self.numbers += 1;
            return;
        }
        let example = match (cells::number(cell, Decimal::Point), cells::number(cell, Decimal::Comma)) {
            (None, None) => {
                self.flags += usize::from(cells::flag(cell).is_some());
                self.text.get_or_insert((line, cell));
                return;
            }
            (Some(_), None) => Some(&mut self.with_point),
            (None, Some(_)) => Some(&mut self.with_comma),
            (point, comma) => (point != comma).then_some(&mut self.ambiguous),
        };
        if let Some(example) = example {
            example.get_or_insert((line, cell));
        }
        self.numbers += 1;
    }

    fn merge(self, later: Self) -> Self {
        Self {
            present: self.present + later.present,
            flags: self.flags + later.flags,
            numbers: self.numbers + later.numbers,
            text: self.text.or(later.text),
            with_point: self.with_point.or(later.with_point),
            with_comma: self.with_comma.or(later.with_comma),
            ambiguous: self.ambiguous.or(later.ambiguous),
        }
    }

    fn evident_decimal(&self) -> Option<Decimal> {
        match (self.with_point, self.with_comma) {
            (Some(_), None) => Some(Decimal::Point),
            (None, Some(_)) => Some(Decimal::Comma),
            _ => None,
        }
    }
}

fn survey<'a>(rows: &[Row<'a>], fields: &Fields) -> Vec<Survey<'a>> {
    let blank = || vec![Survey::default(); fields.attributes.len()];
    let survey_chunk = |chunk: &[Row<'a>]| {
        let mut surveys = blank();
        for row in chunk {
            for (field, survey) in fields.attributes.iter().zip(&mut surveys) {
                if let Some(cell) = field.cell(*row) {
                    survey.add(row.line(), cell);
                }
            }
        }
        surveys
    };
    rows.par_chunks(10_000)
        .map(survey_chunk)
        .reduce(blank, |a, b| a.into_iter().zip(b).map(|(a, b)| a.merge(b)).collect())
}

struct Column<'a> {
    field: &'a Field,
    holds: AttributeType,
    decimal: Decimal,
}

struct Typist<'a> {
    options: &'a Options,
    delimiter: Option<u8>,
    surveys: &'a [Survey<'a>],
}

impl Typist<'_> {
    fn column<'f>(&self, field: &'f Field, survey: &Survey, notes: &mut Vec<String>) -> Result<Column<'f>> {
        // Where commas separate cells, "1,2" is more likely a list than a fraction.
        let takes_commas = self
            .options
            .decimal
            .map_or(self.delimiter.is_some_and(|delimiter| delimiter != b','), |decimal| decimal == Decimal::Comma);
        let not_number = survey.text.or(survey.with_comma.filter(|_| !takes_commas));
        let holds = match (field.role, not_number) {
            (Role::Stat | Role::Measure(_), _) => AttributeType::Number,
            _ if field.role == Role::Class || survey.present == 0 => AttributeType::Text,
            _ if survey.flags == survey.present => AttributeType::Flag,
            (_, None) => AttributeType::Number,
            (_, Some((line, cell))) => {
                if survey.numbers * 2 > survey.present {
                    notes.push(format!(
                        "`{}` is kept as text, because line {line} holds {}",
                        field.name,
                        excerpt(cell)
                    ));
                }
                AttributeType::Text
            }
        };
        let decimal = if holds == AttributeType::Number { self.decimal(field, survey, notes)? } else { Decimal::Point };
        Ok(Column { field, holds, decimal })
    }

    fn decimal(&self, field: &Field, survey: &Survey, notes: &mut Vec<String>) -> Result<Decimal> {
        if let Some(chosen) = self.options.decimal {
            return Ok(chosen);
        }
        let in_file = || {
            self.surveys
                .iter()
                .filter(|other| other.text.is_none())
                .filter_map(Survey::evident_decimal)
                .all_equal_value()
                .ok()
        };
        let evident = if self.delimiter == Some(b';') {
            survey.evident_decimal().or_else(in_file)
        } else {
            survey.evident_decimal().or(Some(Decimal::Point))
        };
        if let (None, Some((line, cell))) = (evident, survey.ambiguous) {
            return Err(Error::failed(format!(
                "line {line}: {} is `{cell}`, which may be thousands or a fraction",
                field.name
            ))
            .hint("say which mark starts a fraction, with --decimal point or --decimal comma"));
        }
        let decimal = evident.unwrap_or(Decimal::Point);
        let guessed =
            survey.ambiguous.filter(|(_, cell)| cell.contains(',') || decimal == Decimal::Comma).or(survey.with_comma);
        if let Some((cell, number)) = guessed.and_then(|(_, cell)| Some((cell, any_number(cell, decimal)?))) {
            notes.push(format!(
                "read `{cell}` in `{}` as {number}; --decimal names the mark that starts a fraction",
                field.name
            ));
        }
        Ok(decimal)
    }
}

/// One spelling for each class, whatever its case in the file.
fn class_spellings<'a>(
    rows: &[Row<'a>],
    fields: &Fields,
    options: &'a Options,
    notes: &mut Vec<String>,
) -> FxHashMap<&'a str, &'a str> {
    let mut by_lower_case: FxHashMap<String, &str> =
        options.known_classes.iter().map(|class| (class.to_lowercase(), class.as_str())).collect();
    let (mut spellings, mut unknown) = (FxHashMap::default(), Vec::new());
    for field in fields.attributes.iter().filter(|field| field.role == Role::Class) {
        for (row, cell) in rows.iter().filter_map(|row| Some((row, field.cell(*row)?))) {
            spellings.entry(cell).or_insert_with(|| {
                *by_lower_case.entry(cell.to_lowercase()).or_insert_with(|| {
                    unknown.push((row.line(), cell));
                    cell
                })
            });
        }
    }
    if !unknown.is_empty() && !options.known_classes.is_empty() {
        let listed = unknown.iter().take(8).map(|(line, class)| format!("{} (line {line})", excerpt(class))).join(", ");
        let known = options.known_classes.join(", ");
        notes.push(format!(
            "{} unknown to the default rules, which have {known}: {listed}",
            count(unknown.len(), "class")
        ));
    }
    spellings
}

fn pack(row: Row, columns: &[Column], spellings: &FxHashMap<&str, &str>) -> Packed {
    let mut json = String::with_capacity(8 * columns.len() + 8);
    json.push('[');
    for (position, Column { field, holds, decimal }) in columns.iter().enumerate() {
        if position > 0 {
            json.push(',');
        }
        match (field.cell(row), holds) {
            (None, _) => json.push_str("null"),
            (Some(cell), AttributeType::Flag) => json.push(if cells::flag(cell) == Some(true) { '1' } else { '0' }),
            (Some(cell), AttributeType::Number) if cells::is_plain_integer(cell) => json.push_str(cell),
            (Some(cell), AttributeType::Number) => {
                let measure = || if let Role::Measure(units) = field.role { cells::measure(cell, units) } else { None };
                match any_number(cell, *decimal).or_else(measure) {
                    // Adding zero turns -0 into 0, and writing to a string cannot fail.
                    Some(number) => _ = write!(json, "{}", number + 0.0),
                    None => json.push_str("null"),
                }
            }
            (Some(cell), AttributeType::Text) if field.role == Role::Class => push_text(&mut json, spellings[cell]),
            (Some(cell), AttributeType::Text) => push_text(&mut json, cell),
        }
    }
    json.push(']');
    Packed(json)
}

fn push_text(json: &mut String, text: &str) {
    if text.bytes().any(|byte| byte < b' ' || byte == b'"' || byte == b'\\') {
        json.push_str(&serde_json::Value::from(text).to_string());
    } else {
        json.extend(["\"", text, "\""]);
    }
}
