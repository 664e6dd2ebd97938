//! Finds the one type of each column, and the mark that starts its fractions.

use itertools::Itertools;
use rayon::prelude::*;

use super::Options;
use super::cells::{self, Decimal, any_number};
use super::fields::{Field, Fields, Role};
use super::grid::Row;
use crate::error::{Error, Result};
use crate::model::AttributeType;
use crate::model::words::excerpt;

/// A cell and its line.
type Example<'a> = Option<(u32, &'a str)>;

/// What one column holds.
#[derive(Clone, Default)]
pub struct Survey<'a> {
    pub present: usize,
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
    fn add(&mut self, field: &Field, row: Row<'a>) {
        let Some(cell) = field.cell(row) else { return };
        let line = row.line();
        self.present += 1;
        if cells::is_plain_integer(cell) || field.is_fraction(row) {
            self.numbers += 1;
            return;
        }
        let example = match (
            cells::number(cell, Decimal::Point),
            cells::number(cell, Decimal::Comma),
        ) {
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

pub fn survey<'a>(rows: &[Row<'a>], fields: &Fields) -> Vec<Survey<'a>> {
    let blank = || vec![Survey::default(); fields.attributes.len()];
    let survey_chunk = |chunk: &[Row<'a>]| {
        let mut surveys = blank();
        for row in chunk {
            fields
                .attributes
                .iter()
                .zip(&mut surveys)
                .for_each(|(field, survey)| survey.add(field, *row));
        }
        surveys
    };
    rows.par_chunks(10_000)
        .map(survey_chunk)
        .reduce(blank, |a, b| {
            a.into_iter().zip(b).map(|(a, b)| a.merge(b)).collect()
        })
}

pub struct Column<'a> {
    pub field: &'a Field,
    pub holds: AttributeType,
    pub decimal: Decimal,
}

pub struct Typist<'a> {
    pub options: &'a Options,
    pub delimiter: Option<u8>,
    pub surveys: &'a [Survey<'a>],
}

impl Typist<'_> {
    pub fn column<'f>(
        &self,
        field: &'f Field,
        survey: &Survey,
        notes: &mut Vec<String>,
    ) -> Result<Column<'f>> {
        let takes_commas = self
            .options
            .decimal
            .map_or(self.commas_are_free(), |decimal| decimal == Decimal::Comma);
        let not_number = survey
            .text
            .or(survey.with_comma.filter(|_| !takes_commas))
            .or(survey
                .with_point
                .filter(|_| self.options.decimal == Some(Decimal::Comma)));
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
        let decimal = if holds == AttributeType::Number {
            self.decimal(field, survey, notes)?
        } else {
            Decimal::Point
        };
        Ok(Column {
            field,
            holds,
            decimal,
        })
    }

    /// Where commas separate cells, "1,2" is more likely a list than a fraction.
    fn commas_are_free(&self) -> bool {
        self.delimiter.is_some_and(|delimiter| delimiter != b',')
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
        let evident = survey
            .evident_decimal()
            .or_else(|| self.commas_are_free().then(in_file).flatten());
        if let (Some(b';'), None, Some((line, cell))) = (self.delimiter, evident, survey.ambiguous)
        {
            return Err(Error::failed(format!(
                "line {line}: {} is `{cell}`, which may be thousands or a fraction",
                field.name
            ))
            .hint("say which mark starts a fraction, with --decimal point or --decimal comma"));
        }
        let decimal = evident.unwrap_or(Decimal::Point);
        let is_blind = matches!(self.delimiter, Some(b'\t' | b'|')) && evident.is_none();
        let is_doubtful =
            |(_, cell): &(u32, &str)| is_blind || cell.contains(',') || decimal == Decimal::Comma;
        let guessed = survey.ambiguous.filter(is_doubtful).or(survey.with_comma);
        if let Some((cell, number)) =
            guessed.and_then(|(_, cell)| Some((cell, any_number(cell, decimal)?)))
        {
            notes.push(format!(
                "read `{cell}` in `{}` as {number}; --decimal names the mark that starts a fraction",
                field.name
            ));
        }
        Ok(decimal)
    }
}
