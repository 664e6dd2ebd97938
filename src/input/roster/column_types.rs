//! Infers the type of each column (number, flag or text) and its decimal mark.

use std::iter::zip;

use itertools::Itertools;
use rayon::prelude::*;

use super::fields::{FieldRole, RosterField, RosterFields};
use crate::error::{Error, Result};
use crate::input::ImportOptions;
use crate::input::table::cells::{self, AmbiguousWords, DecimalMark, DeclaredType, any_number};
use crate::input::table::grid::Row;
use crate::message::{Message, Setting};
use crate::model::AttributeType;
use crate::model::words::{excerpt, first_few};

/// How many words or columns a note names.
const LISTED: usize = 3;

/// A cell and its line.
type Example<'a> = Option<(u32, &'a str)>;

/// Counts and examples of the kinds of cell in one column.
#[derive(Clone, Default)]
pub struct ColumnSurvey<'a> {
    present: usize,
    flags: usize,
    numbers: usize,
    /// Fractions and percentages, such as `1/8` and `80%`.
    shares: usize,
    text: Example<'a>,
    code: Example<'a>,
    /// The first few words, such as `NA`, that were taken for missing.
    dropped: Vec<&'a str>,
    /// The column's ambiguous words, and how many cells have each.
    ambiguous_counts: Vec<(AmbiguousWords, usize)>,
    /// How many cells have any other word, in a column that is declared to hold numbers.
    words: usize,
    /// A number that only a decimal point explains, such as 80.5.
    with_point: Example<'a>,
    /// A number that only a decimal comma explains, such as 80,5.
    with_comma: Example<'a>,
    /// A number whose value depends on the decimal mark, such as 1,200.
    ambiguous: Example<'a>,
}

impl<'a> ColumnSurvey<'a> {
    fn add(&mut self, field: &'a RosterField, row: Row<'a>) {
        let line = row.line();
        let Some(cell) = field.cell(row) else {
            let written = field.source.text(row);
            if written.starts_with(char::is_alphabetic) && !cells::is_error(written) {
                self.drop_word(written);
                self.count_ambiguous(AmbiguousWords::of(written), 1);
                self.words += usize::from(!cells::is_missing(written));
            }
            return;
        };
        self.present += 1;
        if cells::is_plain_integer(cell) || field.is_fraction(row) {
            self.numbers += 1;
            return;
        }
        if cells::is_a_code(cell) {
            self.code.get_or_insert((line, cell));
        }
        let figure = match field.declared {
            Some(DeclaredType::Number) => cell.trim_end_matches(['%', ' ']),
            _ => cell,
        };
        let by_point = cells::number(figure, DecimalMark::Point);
        let example = match (by_point, cells::number(figure, DecimalMark::Comma)) {
            (None, None) => {
                if let FieldRole::Measure(units) = field.role {
                    self.present -= usize::from(cells::measure(cell, units).is_none());
                }
                self.shares +=
                    usize::from(cells::fraction_or_percent(cell, DecimalMark::Point).is_some());
                self.flags += usize::from(cells::flag(cell).is_some());
                self.text.get_or_insert((line, cell));
                return;
            }
            (Some(_), None) => Some(&mut self.with_point),
            (None, Some(_)) => Some(&mut self.with_comma),
            (point, comma) => (point != comma).then_some(&mut self.ambiguous),
        };
        if let Some(example) = example {
            example.get_or_insert((line, figure));
        }
        self.numbers += 1;
    }

    fn drop_word(&mut self, word: &'a str) {
        if self.dropped.len() < 2 * LISTED && !self.dropped.contains(&word) {
            self.dropped.push(word);
        }
    }

    fn count_ambiguous(&mut self, word: AmbiguousWords, cells: usize) {
        match self
            .ambiguous_counts
            .iter_mut()
            .find(|(own, _)| *own == word)
        {
            Some((_, count)) => *count += cells,
            None => self.ambiguous_counts.push((word, cells)),
        }
    }

    fn ambiguous_words(&self) -> AmbiguousWords {
        let words = self.ambiguous_counts.iter().map(|(word, _)| *word);
        words.fold(AmbiguousWords::default(), AmbiguousWords::and)
    }

    /// How many cells have a value, if the `kept` words count as values.
    pub fn present_with(&self, kept: AmbiguousWords) -> usize {
        let is_kept = |(word, _): &&(AmbiguousWords, usize)| word.without(kept) != *word;
        let kept_words = self.ambiguous_counts.iter().filter(is_kept);
        self.present + kept_words.map(|(_, cells)| cells).sum::<usize>()
    }

    fn merge(mut self, later: Self) -> Self {
        later.dropped.iter().for_each(|word| self.drop_word(word));
        for (word, cells) in later.ambiguous_counts {
            self.count_ambiguous(word, cells);
        }
        Self {
            words: self.words + later.words,
            present: self.present + later.present,
            flags: self.flags + later.flags,
            numbers: self.numbers + later.numbers,
            shares: self.shares + later.shares,
            text: self.text.or(later.text),
            code: self.code.or(later.code),
            with_point: self.with_point.or(later.with_point),
            with_comma: self.with_comma.or(later.with_comma),
            ambiguous: self.ambiguous.or(later.ambiguous),
            ..self
        }
    }

    /// The note for a column that is mostly numbers but kept as text, with the setting that would change that.
    fn why_text(&self, name: &str, (line, cell): (u32, &str)) -> Option<Message> {
        let numbers = self.numbers + self.shares;
        let share = cells::fraction_or_percent(cell, DecimalMark::Point);
        let way_out = match (share, cells::number(cell, DecimalMark::Comma)) {
            (None, _) if !cell.contains(char::is_numeric) => {
                message!("; {} {name}=number reads that as missing", Setting::Type)
            }
            _ if numbers < self.present => Message::default(),
            (Some(number), _) => message!("; {} {name}=number reads it as {number}", Setting::Type),
            (_, Some(number)) if self.with_point.is_none() => {
                message!("; {} reads it as {number}", Setting::Decimal.with("comma"))
            }
            _ => Message::default(),
        };
        (numbers * 2 > self.present).then(|| {
            message!(
                "`{name}` is kept as text, because line {line} holds {}{}",
                excerpt(cell),
                way_out
            )
        })
    }

    fn evident_decimal(&self) -> Option<DecimalMark> {
        match (self.with_point, self.with_comma) {
            (Some(_), None) => Some(DecimalMark::Point),
            (None, Some(_)) => Some(DecimalMark::Comma),
            _ => None,
        }
    }
}

pub fn survey_columns<'a>(rows: &[Row<'a>], fields: &'a RosterFields) -> Vec<ColumnSurvey<'a>> {
    let blank = || vec![ColumnSurvey::default(); fields.attributes.len()];
    let survey_chunk = |chunk: &[Row<'a>]| {
        let mut surveys = blank();
        for row in chunk {
            for (field, survey) in fields.attributes.iter().zip(&mut surveys) {
                survey.add(field, *row);
            }
        }
        surveys
    };
    let merge = |a: Vec<_>, b| zip(a, b).map(|(a, b)| ColumnSurvey::merge(a, b)).collect();
    let chunks = rows.par_chunks(10_000);
    chunks.map(survey_chunk).reduce(blank, merge)
}

/// A field of a roster, with the type and the decimal mark inferred for it.
pub struct TypedColumn<'a> {
    pub field: &'a RosterField,
    pub holds: AttributeType,
    pub decimal: DecimalMark,
    /// The words that are values here, though they could mean "missing".
    pub kept: AmbiguousWords,
}

impl<'a> TypedColumn<'a> {
    /// `None` where the value is missing.
    pub fn cell(&self, row: Row<'a>) -> Option<&'a str> {
        let kept = || Some(self.field.source.text(row)).filter(|cell| self.kept.has(cell));
        self.field.cell(row).or_else(kept)
    }
}

/// In columns of text, `NA` and `None` stay, unless the file's other columns have that word for a missing value.
pub fn keep_ambiguous_words(columns: &mut [TypedColumn], surveys: &[ColumnSurvey]) {
    let for_missing = zip(&*columns, surveys)
        .filter(|(column, _)| column.holds != AttributeType::Text)
        .map(|(_, survey)| survey.ambiguous_words())
        .fold(AmbiguousWords::default(), AmbiguousWords::and);
    for (column, survey) in columns.iter_mut().zip(surveys) {
        if column.holds == AttributeType::Text && survey.present > 0 {
            column.kept = survey.ambiguous_words().without(for_missing);
        }
    }
}

/// One note for all columns of text in which a word was taken for a missing value.
pub fn note_dropped_words(columns: &[TypedColumn], surveys: &[ColumnSurvey]) -> Option<Message> {
    let of_text = zip(columns, surveys).filter(|(column, _)| column.holds == AttributeType::Text);
    let dropped = of_text.filter_map(|(column, survey)| {
        let word = survey.dropped.iter().find(|word| !column.kept.has(word))?;
        Some((&column.field.name, word))
    });
    let words = dropped
        .clone()
        .map(|(name, word)| format!("`{word}` in `{name}`"));
    let words = first_few(words, LISTED);
    let as_text = |(name, _)| message!("{} {name}=text", Setting::Type);
    let settings = Message::joined(dropped.take(LISTED).map(as_text), " ");
    (!words.is_empty())
        .then(|| message!("read {} as missing; {} keeps such words", words, settings))
}

/// The evidence from the whole file by which each column's type is decided.
pub struct ColumnTypeInference<'a> {
    pub options: &'a ImportOptions,
    pub delimiter: Option<u8>,
    pub surveys: &'a [ColumnSurvey<'a>],
}

impl ColumnTypeInference<'_> {
    pub fn infer_type<'f>(
        &self,
        field: &'f RosterField,
        survey: &ColumnSurvey,
        notes: &mut Vec<Message>,
    ) -> Result<TypedColumn<'f>> {
        let chosen = self.options.decimal;
        let chose_commas = chosen == Some(DecimalMark::Comma);
        let takes_commas = chose_commas || chosen.is_none() && self.commas_are_free();
        let with_wrong_comma = survey.with_comma.filter(|_| !takes_commas);
        let with_wrong_point = survey.with_point.filter(|_| chose_commas);
        let not_number = survey.text.or(with_wrong_comma).or(with_wrong_point);
        if let Some(word) = survey.dropped.first().filter(|_| survey.words > 0) {
            if survey.present == 0 {
                let cause = message!(
                    "{}: `{}` holds words such as {}, and no number",
                    Setting::Type,
                    field.name,
                    excerpt(word)
                );
                return Err(Error::usage(cause).hint("name another column"));
            }
            let words = first_few(survey.dropped.iter().map(|word| excerpt(word)), LISTED);
            notes.push(message!("read {words} in `{}` as missing", field.name));
        }
        let holds = match (field.role, not_number) {
            (FieldRole::Stat | FieldRole::Measure(_), _) => AttributeType::Number,
            _ if field.declared == Some(DeclaredType::Number) => AttributeType::Number,
            _ if field.declared == Some(DeclaredType::Text) => AttributeType::Text,
            _ if field.role == FieldRole::Class || survey.present == 0 => AttributeType::Text,
            _ if survey.flags == survey.present => AttributeType::Flag,
            (_, None) => match (survey.code, &field.name) {
                (Some((_, code)), name) => {
                    notes.push(message!("`{name}` is kept as text, since `{code}` looks like a code; {} {name}=number reads numbers", Setting::Type));
                    AttributeType::Text
                }
                (None, _) => AttributeType::Number,
            },
            (_, Some(example)) => {
                notes.extend(survey.why_text(&field.name, example));
                AttributeType::Text
            }
        };
        let decimal = match holds {
            AttributeType::Number => self.infer_decimal_mark(field, survey, notes)?,
            _ => DecimalMark::Point,
        };
        Ok(TypedColumn {
            field,
            holds,
            decimal,
            kept: AmbiguousWords::default(),
        })
    }

    /// Where commas separate cells, "1,2" is more likely a list than a fraction.
    fn commas_are_free(&self) -> bool {
        self.delimiter.is_some_and(|delimiter| delimiter != b',')
    }

    fn infer_decimal_mark(
        &self,
        field: &RosterField,
        survey: &ColumnSurvey,
        notes: &mut Vec<Message>,
    ) -> Result<DecimalMark> {
        if let Some(chosen) = self.options.decimal {
            return Ok(chosen);
        }
        let in_file = || {
            let numeric = self.surveys.iter().filter(|other| other.text.is_none());
            let mut marks = numeric.filter_map(ColumnSurvey::evident_decimal);
            marks.all_equal_value().ok()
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
            .hint(message!(
                "say which mark starts a fraction, with {} or {}",
                Setting::Decimal.with("point"),
                Setting::Decimal.with("comma")
            )));
        }
        let decimal = evident.unwrap_or(DecimalMark::Point);
        let is_blind = matches!(self.delimiter, Some(b'\t' | b'|')) && evident.is_none();
        let is_doubtful = |(_, cell): &(u32, &str)| {
            is_blind || cell.contains(',') || decimal == DecimalMark::Comma
        };
        let guessed = survey.ambiguous.filter(is_doubtful).or(survey.with_comma);
        if let Some((cell, number)) =
            guessed.and_then(|(_, cell)| Some((cell, any_number(cell, decimal)?)))
        {
            notes.push(message!(
                "read `{cell}` in `{}` as {number}; {} names the mark that starts a fraction",
                field.name,
                Setting::Decimal
            ));
        }
        Ok(decimal)
    }
}
