//! Matches the columns of a file to the fields of a roster.

use std::cmp::Reverse;

use indexmap::IndexMap;
use itertools::Itertools;

use super::{FieldRole, FieldSource, RosterField};
use crate::error::{Error, Result};
use crate::input::ImportOptions;
use crate::input::roster::layout::RosterLayout;
use crate::input::table::cells::{self, CENTIMETRES, DecimalMark, DeclaredType, KILOGRAMS};
use crate::input::table::grid::{Grid, Row};
use crate::input::table::titles::{
    CLASS, EXPORT_TITLES, NAME, NAME_PARTS, attribute_name, choose_by_number, ends_in_name,
    is_called, is_entrant_title, is_list_title, locate, match_rank, normalise,
};
use crate::message::{Message, Setting};
use crate::model::words::excerpt;
use crate::model::{HERO_FIELDS, HERO_STATS};

/// The columns of a roster's file, and which of them a field has claimed so far.
pub struct RosterColumns<'a> {
    grid: &'a Grid,
    layout: &'a RosterLayout,
    /// The user's mappings, each as an attribute name and a column.
    pub maps: Vec<(String, usize)>,
    /// The mappings that join several columns. Those columns stay attributes too.
    pub joins: IndexMap<String, Vec<usize>>,
    pub claimed: Vec<bool>,
}

impl<'a> RosterColumns<'a> {
    pub fn new(grid: &'a Grid, layout: &'a RosterLayout, options: &ImportOptions) -> Result<Self> {
        let header = &layout.header;
        let locate = |wanted: &str| {
            locate(header, wanted.trim()).ok_or_else(|| {
                Error::usage(message!("{}: there is no column `{wanted}`", Setting::Map))
                    .suggest(wanted, header)
            })
        };
        let (mut maps, mut joins) = (Vec::<(String, usize)>::new(), IndexMap::new());
        for map in &options.maps {
            if map.value.contains('+') && locate(&map.value).is_err() {
                let parts: Vec<usize> = map.value.split('+').map(locate).try_collect()?;
                joins.insert(attribute_name(&map.key, parts[0]), parts);
                continue;
            }
            let column = locate(&map.value)?;
            let field = attribute_name(&map.key, column);
            if maps.iter().any(|(key, at)| *key == field || *at == column) {
                let cause = message!("{} {map} repeats a field or a column", Setting::Map);
                return Err(Error::usage(cause).hint("map each of them once"));
            }
            maps.push((field, column));
        }
        Ok(Self {
            grid,
            layout,
            maps,
            joins,
            claimed: vec![false; header.len()],
        })
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &'a str> + use<'a> {
        let rows = self.grid.rows_from(self.layout.first_row);
        rows.map(move |row| row.cell(column))
    }

    pub fn join(&self, columns: &[usize]) -> FieldSource {
        let joined = |row: Row| {
            let parts = columns.iter().map(|column| row.cell(*column));
            parts.filter(|part| !part.is_empty()).join(" ")
        };
        FieldSource::Joined(self.grid.rows_from(0).map(joined).collect())
    }

    pub fn name(
        &mut self,
        options: &ImportOptions,
        notes: &mut Vec<Message>,
    ) -> Result<FieldSource> {
        if let Some(parts) = self.joins.shift_remove(NAME) {
            return Ok(self.join(&parts));
        }
        let (header, mut column) = (&self.layout.header, self.find(NAME)?);
        if column.is_none()
            && let [Ok(Some(first)), Ok(Some(last))] = NAME_PARTS.map(|part| self.find(part))
        {
            let [first_title, last_title] = [first, last].map(|column| excerpt(&header[column]));
            notes.push(message!(
                "joined {first_title} and {last_title} as `name`; {} chooses another",
                Setting::Map
            ));
            return Ok(self.join(&[first, last]));
        }
        let free = || (0..header.len()).filter(|column| !self.is_mapped(*column));
        let titled = |is_such: fn(&str) -> bool| free().filter(move |at| is_such(&header[*at]));
        column = column.or_else(|| titled(ends_in_name).exactly_one().ok());
        if titled(ends_in_name).next().is_none() {
            let mut likely = titled(is_entrant_title).chain(titled(is_list_title));
            column = column.or_else(|| likely.find(|at| self.cells(*at).take(100).all_unique()));
        }
        // If the user has said whether there is a header, guess the column of names from the cells.
        if options.has_header.is_some() && (header.len() <= 2 || !self.layout.has_header) {
            column = column.or_else(|| self.likeliest_name());
        }
        let column = column.ok_or_else(|| self.no_name())?;
        self.claim(column, NAME, notes);
        Ok(FieldSource::Column(column))
    }

    /// The column with the most distinct words in its first rows. A title that ends in `name` goes first.
    fn likeliest_name(&self) -> Option<usize> {
        let words = |column: usize| {
            let is_word = |cell: &&str| cell.contains(char::is_alphabetic);
            let top = self.cells(column).take(100);
            top.filter(is_word).unique().count()
        };
        let free = (0..self.claimed.len()).filter(|column| !self.is_mapped(*column));
        free.min_by_key(|&at| (!ends_in_name(&self.layout.header[at]), Reverse(words(at))))
    }

    /// Declares a field's type. `wanted` is the name of an attribute, or the title or the number of its column.
    pub fn declare(
        &self,
        fields: &mut [RosterField],
        wanted: &str,
        declared: DeclaredType,
    ) -> Result<()> {
        let column = locate(&self.layout.header, wanted);
        let is_there = |field: &RosterField| matches!(field.source, FieldSource::Column(at) if Some(at) == column);
        let found = fields.iter().position(|field| field.name == wanted);
        let Some(at) = found.or_else(|| fields.iter().rposition(is_there)) else {
            if declared == DeclaredType::Text && (column.is_some() || wanted == NAME) {
                return Ok(());
            }
            let names = fields.iter().map(|field| &field.name);
            let cause = message!("{}: there is no attribute `{wanted}`", Setting::Type);
            return Err(Error::usage(cause).suggest(wanted, names));
        };
        let field = &mut fields[at];
        match (field.role, declared) {
            (FieldRole::Stat | FieldRole::Measure(_), DeclaredType::Text)
            | (FieldRole::Class, DeclaredType::Number) => Err(Error::usage(message!(
                "{}: `{}` cannot hold {declared}s in this kind of roster",
                Setting::Type,
                field.name
            ))
            .hint(message!("give {} too", Setting::As.with("custom")))),
            _ => {
                field.declared = Some(declared);
                Ok(())
            }
        }
    }

    fn is_mapped(&self, column: usize) -> bool {
        self.maps.iter().any(|(_, mapped)| *mapped == column)
    }

    pub fn find(&self, field: &str) -> Result<Option<usize>> {
        if let Some((_, column)) = self.maps.iter().find(|(mapped, _)| mapped == field) {
            return Ok(Some(*column));
        }
        let best = (0..self.claimed.len())
            .filter(|&column| !self.claimed[column] && !self.is_mapped(column))
            .filter_map(|column| Some((match_rank(&self.layout.header[column], field)?, column)))
            .min_set_by_key(|(rank, _)| *rank);
        match best[..] {
            [(_, first), (_, second), ..]
                if !HERO_FIELDS.contains(&field) && !self.cells(first).eq(self.cells(second)) =>
            {
                let (first, second) = (first + 1, second + 1);
                let cause = format!("columns {first} and {second} could both be the {field}");
                Err(Error::failed(cause).hint(choose_by_number(field, first)))
            }
            _ => Ok(best.first().map(|(_, column)| *column)),
        }
    }

    fn claim(&mut self, column: usize, field: &str, notes: &mut Vec<Message>) {
        self.claimed[column] = true;
        let title = &self.layout.header[column];
        let is_evident = normalise(title).ends_with(&normalise(field)) && field != NAME
            || is_called(title, field);
        if !is_evident && !self.is_mapped(column) {
            let which = match title.is_empty() {
                true => format!("column {}", column + 1),
                false => format!("the column {}", excerpt(title)),
            };
            notes.push(message!(
                "read {which} as `{field}`; {} chooses another",
                Setting::Map
            ));
        }
    }

    /// Claims the two id columns of tourney's own export, which are not attributes. Returns the career id's column.
    pub fn claim_exported_ids(&mut self, notes: &mut Vec<Message>) -> Option<usize> {
        let is_export = self.layout.header.iter().take(3).eq(EXPORT_TITLES);
        (is_export && !self.is_mapped(0) && !self.is_mapped(1)).then(|| {
            notes.push("fighter_id and career_id are tourney's own, and serve only to follow a renamed fighter".into());
            self.claimed[..2].fill(true);
            1
        })
    }

    pub fn fixed_field(&mut self, field: &str, notes: &mut Vec<Message>) -> Result<RosterField> {
        let role = match field {
            CLASS => FieldRole::Class,
            "height_cm" => FieldRole::Measure(&CENTIMETRES),
            "weight_kg" => FieldRole::Measure(&KILOGRAMS),
            _ if HERO_STATS.contains(&field) => FieldRole::Stat,
            _ => FieldRole::Other,
        };
        if let Some(parts) = self.joins.shift_remove(field) {
            return Ok(RosterField::new(field.to_owned(), self.join(&parts), role));
        }
        let column = self.find(field)?;
        if let Some(column) = column {
            self.claim(column, field, notes);
            if let FieldRole::Measure(units) = role
                && self
                    .cells(column)
                    .any(|cell| !cells::is_only_measure(cell, units))
            {
                notes.push(message!(
                    "`{field}` is the metric figure in each cell, where there is one; the text is kept too"
                ));
                self.claimed[column] = false;
            }
        }
        let source = column.map_or(FieldSource::Absent, FieldSource::Column);
        Ok(RosterField::new(field.to_owned(), source, role))
    }

    /// Whether an untitled column is empty, or only numbers the rows.
    pub fn is_filler(&self, column: usize, notes: &mut Vec<Message>) -> bool {
        let written = &self.layout.header[column];
        let title = normalise(written);
        let is_untitled = written.is_empty() || title.starts_with("unnamed") || title == "index";
        if !is_untitled || self.is_mapped(column) {
            return false;
        }
        if self.cells(column).all(str::is_empty) {
            return true;
        }
        // A column that is called `index` may hold a fighter's own number.
        let numbers = || self.cells(column).map(|cell| cell.parse::<usize>().ok());
        let counts_up = |first: usize| numbers().zip(first..).all(|(own, row)| own == Some(row));
        let numbers_rows = match title.as_str() {
            "index" => counts_up(0) || counts_up(1),
            // Some rows may have been filtered out, and a spreadsheet's first is row 2.
            _ => numbers().collect::<Option<Vec<_>>>().is_some_and(|all| {
                all.is_sorted_by(|a, b| a < b)
                    && all.first() <= Some(&2)
                    && all.last() <= Some(&(2 * all.len() + 1))
            }),
        };
        let is_index = column < 2 && self.layout.has_header && numbers_rows;
        if is_index {
            let number = column + 1;
            notes.push(message!(
                "column {number} only numbers the rows and is left out; {} keeps it",
                Setting::Map.with(format!("row={number}"))
            ));
        }
        is_index
    }

    fn no_name(&self) -> Error {
        let header = &self.layout.header;
        let titles = header.iter().take(12).map(|it| excerpt(it)).join(", ");
        let column = self.likeliest_name().unwrap_or(0);
        let map = Setting::Map.with(match header.get(column) {
            Some(title) if !title.is_empty() && locate(header, title) == Some(column) => {
                format!("name={title}")
            }
            _ => format!("name={}", column + 1),
        });
        let mut hints = [
            message!("say which it is, by title or number, as in {}", map),
            message!(
                "if that is not the header, give {}, or {} for the lines above it",
                Setting::NoHeader,
                Setting::SkipRows
            ),
        ];
        // A number, or a value that comes again below, is hardly a title.
        let is_a_value = |(column, title): (usize, &String)| {
            cells::number(title, DecimalMark::Point).is_some()
                || !title.is_empty() && self.cells(column).take(100).contains(title.as_str())
        };
        if header.iter().enumerate().any(is_a_value) {
            hints = [
                message!(
                    "that looks like a fighter; if the file has no header, give {}",
                    Setting::NoHeader
                ),
                message!("or else {}", hints[0]),
            ];
        }
        let cause = format!("no column is called `name`; the header holds {titles}");
        hints.into_iter().fold(Error::failed(cause), Error::hint)
    }

    pub fn too_few_stats(&self, stats: &[Option<usize>]) -> Error {
        let spare = (0..self.claimed.len())
            .filter(|column| !self.claimed[*column] && !stats.contains(&Some(*column)));
        let holds_numbers = |column: &usize| {
            self.cells(*column)
                .take(20)
                .any(|cell| cells::number(cell, DecimalMark::Point).is_some())
        };
        let mut spare = spare
            .filter(holds_numbers)
            .map(|column| &self.layout.header[column])
            .filter(|title| !title.is_empty())
            .collect_vec();
        let lacking = stats.iter().positions(Option::is_none);
        let lacking = lacking.map(|at| HERO_STATS[at]).collect_vec();
        let map = |stat: &&str| {
            let score = |title: &String| strsim::jaro_winkler(&normalise(title), stat);
            let likeliest = spare
                .iter()
                .position_max_by(|a, b| score(a).total_cmp(&score(b)));
            let title = likeliest.map_or("COLUMN", |at| spare.remove(at));
            Setting::Map.with(format!("{stat}={title}"))
        };
        let maps = Message::joined(lacking.iter().map(map), " ");
        let lacking = lacking.join(", ");
        let cause = format!("heroes have six stats, and there is no column for {lacking}");
        let as_custom = Setting::As.with("custom");
        Error::failed(cause)
            .hint(message!("name the right column, as in {}", maps))
            .hint(message!("or import the file as it is with {}", as_custom))
    }
}
