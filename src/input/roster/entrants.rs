//! Checks each row, and packs the good ones as entrants.

use std::fmt::Write;
use std::iter::zip;

use itertools::Itertools;
use rayon::iter::Either;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::RosterReading;
use super::column_types::{
    ColumnTypeInference, TypedColumn, keep_ambiguous_words, note_dropped_words, survey_columns,
};
use super::fields::{FieldRole, FieldSource, RosterField, RosterFields};
use super::layout::RosterLayout;
use crate::error::Result;
use crate::input::table::cells::{self, DecimalMark, DeclaredType, any_number};
use crate::input::table::grid::{Grid, Row};
use crate::input::{ImportOptions, RowFault};
use crate::message::{Message, Setting};
use crate::model::words::{count, excerpt, fold};
use crate::model::{
    Attribute, AttributeType, CareerId, DraftFighter, PackedValues, RosterDraft, RosterKind,
};
use crate::sorting::OrderInPlace;

/// How many rows of sums and averages a spreadsheet may end with.
const SUMMARY_ROWS: usize = 3;

pub fn read(
    grid: &Grid,
    layout: &RosterLayout,
    fields: &RosterFields,
    options: &ImportOptions,
    format: String,
    mut notes: Vec<Message>,
) -> Result<RosterReading> {
    let check = |index| {
        let row = grid.row(index);
        let problem = layout
            .misshapen(row)
            .map(Message::from)
            .or_else(|| runaway_quote(fields.name.text(row), grid.delimiter))
            .or_else(|| bad_cell(row, fields, options))
            .or_else(|| total(row, fields).filter(|_| index + SUMMARY_ROWS >= grid.len()));
        let line = row.line();
        match problem {
            Some(problem) => Either::Right(RowFault { line, problem }),
            None => Either::Left(row),
        }
    };
    let indexes = (layout.first_row..grid.len()).into_par_iter();
    let (rows, mut faults): (Vec<Row>, Vec<RowFault>) = indexes.partition_map(check);
    faults.extend(grid.faults.iter().cloned());
    faults.order_by_key(|fault| fault.line);
    let is_lone_name =
        |row: &&Row| grid.delimiter.is_none() && layout.header.len() > 1 && row.filled() == 1;
    if let Some(row) = rows.iter().find(is_lone_name) {
        notes.push(message!(
            "line {} has nothing but a name; if it is a remark, delete it",
            row.line()
        ));
    }
    let surveys = survey_columns(&rows, fields);
    let inference = ColumnTypeInference {
        options,
        delimiter: grid.delimiter,
        surveys: &surveys,
    };
    let mut columns: Vec<TypedColumn> = zip(&fields.attributes, &surveys)
        .map(|(field, survey)| inference.infer_type(field, survey, &mut notes))
        .try_collect()?;
    keep_ambiguous_words(&mut columns, &surveys);
    notes.extend(note_dropped_words(&columns, &surveys));
    let class = columns.iter().find(|it| it.field.role == FieldRole::Class);
    let mut class_notes = Vec::new();
    if let Some(classless) =
        class.and_then(|class| rows.iter().find(|row| class.cell(**row).is_none()))
    {
        class_notes.push(message!(
            "the class is missing, first on line {}; the default rules need one for everybody",
            classless.line()
        ));
    }
    let spellings = class_spellings(&rows, class, options, &mut class_notes);
    let suits_default_rules = fields.kind != RosterKind::Custom && class_notes.is_empty();
    notes.extend(class_notes);
    let career = |row: &Row, column| row.cell(column).parse().ok().map(CareerId);
    let careers = |column| rows.iter().map(|row| career(row, column)).collect();
    let entrant = |row: &Row| DraftFighter {
        name: fields.name.text(*row).to_owned(),
        values: pack(*row, &columns, &spellings),
    };
    let missing = zip(&columns, &surveys).filter_map(|(column, survey)| {
        let lacking = rows.len() - survey.present_with(column.kept);
        let is_in_file = !matches!(column.field.source, FieldSource::Absent);
        (is_in_file && lacking > 0).then(|| (column.field.name.clone(), lacking))
    });
    let attribute = |column: &TypedColumn| Attribute {
        name: column.field.name.clone(),
        holds: column.holds,
    };
    Ok(RosterReading {
        missing: missing.collect(),
        draft: RosterDraft {
            kind: fields.kind,
            attributes: columns.iter().map(attribute).collect(),
            entrants: rows.par_iter().map(entrant).collect(),
            exported_careers: fields.career_column.map(careers).unwrap_or_default(),
        },
        looks_like_names: !faults.is_empty() && layout.may_be_of_names(grid, suits_default_rules),
        faults,
        format,
        notes,
        suits_default_rules,
        looks_like_results: false,
    })
}

/// The fault for a stray quote that a later quote closes, which swallows the rows between them.
fn runaway_quote(name: &str, delimiter: Option<u8>) -> Option<Message> {
    (name.contains('\n') && name.contains(char::from(delimiter?)))
        .then(|| "a quote in the name runs on into the next lines; close it".into())
}

fn bad_cell(row: Row, fields: &RosterFields, options: &ImportOptions) -> Option<Message> {
    match fields.name.text(row) {
        "" => return Some("the name is blank; give the fighter one".into()),
        name if cells::is_error(name) => {
            return Some(message!(
                "the name is the spreadsheet's error {name}; mend its formula"
            ));
        }
        _ => {}
    }
    let is_number = |cell| match options.decimal {
        _ if cells::is_plain_integer(cell) => true,
        Some(decimal) => cells::number(cell, decimal).is_some(),
        None => any_number(cell, DecimalMark::Point).is_some(),
    };
    let is_share = |field: &RosterField, cell| {
        field.declared.is_some() && cells::fraction_or_percent(cell, DecimalMark::Point).is_some()
    };
    let needs_number = |field: &&RosterField| {
        let is_declared = field.declared == Some(DeclaredType::Number);
        field.role == FieldRole::Stat || field.role == FieldRole::Other && is_declared
    };
    let mut numeric = fields.attributes.iter().filter(needs_number);
    let (name, cell) = numeric.find_map(|field| {
        let cell = field.cell(row)?;
        let is_fine = is_number(cell) || field.is_fraction(row) || is_share(field, cell);
        (!is_fine).then_some((&field.name, cell))
    })?;
    let written = excerpt(cell);
    Some(match cells::fraction_or_percent(cell, DecimalMark::Point) {
        Some(number) => message!(
            "{name} is {written}; {} {name}=number reads it as {number}",
            Setting::Type
        ),
        None => message!("{name} is {written}, not a number; correct it or leave it blank"),
    })
}

fn total(row: Row, fields: &RosterFields) -> Option<Message> {
    let name = fields.name.text(row);
    let is_total = ["total", "totals", "grand total", "sum", "average"]
        .iter()
        .any(|word| name.trim_end_matches(':').eq_ignore_ascii_case(word));
    is_total.then(|| {
        message!("`{name}` near the last row looks like a sum; delete the row, or move it up if it is a fighter")
    })
}

/// One spelling for each class, whatever its case in the file.
fn class_spellings<'a>(
    rows: &[Row<'a>],
    class: Option<&TypedColumn<'a>>,
    options: &'a ImportOptions,
    notes: &mut Vec<Message>,
) -> FxHashMap<&'a str, &'a str> {
    let known = options.known_classes.iter().map(String::as_str);
    let mut by_folded = FxHashMap::from_iter(known.map(|class| (fold(class), class)));
    let (mut spellings, mut unknown) = (FxHashMap::default(), Vec::new());
    if let Some(class) = class {
        for (row, cell) in rows.iter().filter_map(|row| Some((row, class.cell(*row)?))) {
            spellings.entry(cell).or_insert_with(|| {
                *by_folded.entry(fold(cell)).or_insert_with(|| {
                    unknown.push((row.line(), cell));
                    cell
                })
            });
        }
    }
    if !unknown.is_empty() && !options.known_classes.is_empty() {
        let located = |(line, class): &(u32, &str)| format!("{} (line {line})", excerpt(class));
        let listed = unknown.iter().take(8).map(located).join(", ");
        let known = options.known_classes.join(", ");
        notes.push(message!(
            "{} unknown to the default rules, which have {known}: {listed}",
            count(unknown.len(), "class")
        ));
    }
    spellings
}

fn pack(row: Row, columns: &[TypedColumn], spellings: &FxHashMap<&str, &str>) -> PackedValues {
    let mut json = String::with_capacity(8 * columns.len() + 8);
    json.push('[');
    for (position, column) in columns.iter().enumerate() {
        let (field, decimal) = (column.field, column.decimal);
        if position > 0 {
            json.push(',');
        }
        match (column.cell(row), column.holds) {
            (None, _) => json.push_str("null"),
            (Some(cell), AttributeType::Flag) => {
                let is_true = cells::flag(cell) == Some(true);
                json.push(if is_true { '1' } else { '0' })
            }
            (Some(cell), AttributeType::Number) if cells::is_plain_integer(cell) => {
                json.push_str(cell)
            }
            (Some(cell), AttributeType::Number) => {
                let measure = || match field.role {
                    FieldRole::Measure(units) => cells::measure(cell, units),
                    _ => None,
                };
                let typed = field.is_fraction(row).then(|| cell.parse().ok()).flatten();
                match typed
                    .or_else(|| any_number(cell, decimal))
                    .or_else(measure)
                    .or_else(|| {
                        field
                            .declared
                            .and_then(|_| cells::fraction_or_percent(cell, decimal))
                    }) {
                    // Adding zero turns -0 into 0, and writing to a string cannot fail.
                    Some(number) => _ = write!(json, "{}", number + 0.0),
                    None => json.push_str("null"),
                }
            }
            (Some(cell), AttributeType::Text) if field.role == FieldRole::Class => {
                push_text(&mut json, spellings[cell])
            }
            (Some(cell), AttributeType::Text) => push_text(&mut json, cell),
        }
    }
    json.push(']');
    PackedValues(json)
}

fn push_text(json: &mut String, text: &str) {
    let needs_escape = |byte| byte < b' ' || byte == b'"' || byte == b'\\';
    if text.bytes().any(needs_escape) {
        json.push_str(&serde_json::Value::from(text).to_string());
    } else {
        json.extend(["\"", text, "\""]);
    }
}
