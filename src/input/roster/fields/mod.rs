//! Which column is the name, which are the stats, and what the others are called.

mod columns;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::layout::RosterLayout;
use crate::error::{Error, Result};
use crate::input::ImportOptions;
use crate::input::table::cells::{self, DeclaredType};
use crate::input::table::grid::{Grid, Row};
use crate::input::table::titles::{CLASS, NAME, attribute_name};
use crate::message::{Message, Setting};
use crate::model::{HERO_FIELDS, HERO_STATS, RosterKind};
use columns::RosterColumns;

/// The kind of a roster, and where its file has the name and each attribute.
pub struct RosterFields {
    pub kind: RosterKind,
    pub name: FieldSource,
    /// The column of career ids, in a list of fighters that tourney wrote itself.
    pub career_column: Option<usize>,
    pub attributes: Vec<RosterField>,
}

/// One attribute of a roster, and where the file has it.
pub struct RosterField {
    pub name: String,
    pub source: FieldSource,
    pub role: FieldRole,
    /// The type that the user has declared, if any.
    pub declared: Option<DeclaredType>,
}

/// The place in the file that a field's text comes from.
pub enum FieldSource {
    /// For an optional field that the file lacks.
    Absent,
    Column(usize),
    /// Several columns joined by spaces: one text for each row of the grid.
    Joined(Vec<String>),
}

impl FieldSource {
    #[inline]
    pub fn text<'a>(&'a self, row: Row<'a>) -> &'a str {
        match self {
            Self::Absent => "",
            Self::Column(column) => row.cell(*column),
            Self::Joined(texts) => &texts[row.index()],
        }
    }
}

impl RosterField {
    /// `None` where the value is missing.
    #[inline]
    pub fn cell<'a>(&'a self, row: Row<'a>) -> Option<&'a str> {
        Some(self.source.text(row)).filter(|cell| match self.declared {
            Some(DeclaredType::Text) => !cell.is_empty() && !cells::is_error(cell),
            Some(DeclaredType::Number) => {
                !cells::is_missing(cell) && cell.contains(char::is_numeric)
            }
            None => !cells::is_missing(cell),
        })
    }

    pub fn is_fraction(&self, row: Row) -> bool {
        matches!(self.source, FieldSource::Column(column) if row.is_fraction(column))
    }

    fn new(name: String, source: FieldSource, role: FieldRole) -> Self {
        Self {
            name,
            source,
            role,
            declared: None,
        }
    }
}

/// What a field means to the roster, which restricts its type.
#[derive(Clone, Copy, PartialEq)]
pub enum FieldRole {
    /// Must be a number.
    Stat,
    /// A height or a weight in these units.
    Measure(&'static [(&'static str, f64)]),
    Class,
    /// Its type is inferred from its cells.
    Other,
}

pub fn assign(
    grid: &Grid,
    layout: &RosterLayout,
    options: &ImportOptions,
    notes: &mut Vec<Message>,
) -> Result<RosterFields> {
    let mut columns = RosterColumns::new(grid, layout, options)?;
    let name = columns.name(options, notes)?;
    let stats = HERO_STATS.iter().map(|stat| columns.find(stat));
    let stats: Vec<Option<usize>> = stats.try_collect()?;
    let has_class = columns.find(CLASS)?.is_some() || columns.joins.contains_key(CLASS);
    let kind = match (options.kind, stats.iter().flatten().count()) {
        (Some(RosterKind::Heroes), ..6) | (None, 4..6) => return Err(columns.too_few_stats(&stats)),
        (Some(RosterKind::Participants), _) if !has_class => {
            let error = Error::failed("participants need a class, and no column is called that");
            return Err(error.hint(message!(
                "name it with {}",
                Setting::Map.with("class=COLUMN")
            )));
        }
        (Some(kind), _) => kind,
        (None, 6) => RosterKind::Heroes,
        (None, _) if has_class => RosterKind::Participants,
        (None, _) => RosterKind::Custom,
    };
    let fixed = match kind {
        RosterKind::Heroes => HERO_STATS.iter().chain(&HERO_FIELDS).copied().collect(),
        RosterKind::Participants => vec![CLASS],
        RosterKind::Custom | RosterKind::Results => Vec::new(),
    };
    let fixed = fixed.iter().map(|field| columns.fixed_field(field, notes));
    let mut attributes: Vec<RosterField> = fixed.try_collect()?;
    let career_column = columns.claim_exported_ids(notes);
    let mut taken = FxHashSet::from_iter(attributes.iter().map(|field| field.name.clone()));
    taken.insert(NAME.to_owned());
    for column in (0..layout.header.len()).filter(|&column| !columns.claimed[column]) {
        if columns.is_filler(column, notes) {
            continue;
        }
        let mapped = columns.maps.iter().find(|(_, mapped)| *mapped == column);
        let wanted = mapped.map_or_else(
            || attribute_name(&layout.header[column], column),
            |(field, _)| field.clone(),
        );
        let mut name = wanted.clone();
        for repeat in 2.. {
            if taken.insert(name.clone()) {
                break;
            }
            name = format!("{}_{repeat}", wanted.trim_end_matches('_'));
        }
        if name != wanted {
            notes.push(message!(
                "the title `{wanted}` is taken, so column {} is kept as `{name}`",
                column + 1
            ));
        }
        let source = FieldSource::Column(column);
        attributes.push(RosterField::new(name, source, FieldRole::Other));
    }
    for (name, parts) in std::mem::take(&mut columns.joins) {
        if taken.contains(&name) {
            let cause = message!("{}: there is a column `{name}` already", Setting::Map);
            return Err(Error::usage(cause).hint("give the joined one another name"));
        }
        let source = columns.join(&parts);
        attributes.push(RosterField::new(name, source, FieldRole::Other));
    }
    for (wanted, declared) in &options.types {
        columns.declare(&mut attributes, wanted, *declared)?;
    }
    Ok(RosterFields {
        kind,
        name,
        career_column,
        attributes,
    })
}
