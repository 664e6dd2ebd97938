//! Finds the header of a results file and its columns, or says what was found and what is lacking.

use itertools::Itertools;

use super::Destination;
use super::choice::{ColumnChooser, ColumnDoubt};
use super::columns::{ResultColumns, ResultField};
use super::dates::looks_like_a_date;
use super::reshape::{reshaped, with_score};
use super::row::RowReader;
use super::sample::{Sample, is_name, is_number, is_surely_a_score, most};
use super::titles::is_untitled;
use crate::error::{Error, Result};
use crate::input::ImportOptions;
use crate::input::table::grid::{Grid, Row};
use crate::input::table::header::commonest;
use crate::input::table::titles::{choose_by_number, is_called, locate, normalise};
use crate::message::{Message, Setting};
use crate::model::Named;
use crate::model::definition::Override;
use crate::model::words::{excerpt, first_few, fold};

/// How many rows are searched for the header, which may have titles and notes above it.
const ROWS_SEARCHED: usize = 30;

/// A row that may be the header.
#[derive(Clone)]
struct HeaderCandidate {
    titles: Vec<String>,
    /// The index of the row after it.
    first_row: usize,
}

/// What was made of one candidate.
struct Attempt {
    columns: ResultColumns,
    first_row: usize,
    doubt: Option<ColumnDoubt>,
}

/// The columns, and the index of the first row that is a match. A table whose sides have no columns is given them.
pub fn find(
    grid: &mut Grid,
    options: &ImportOptions,
    destination: Destination,
    notes: &mut Vec<Message>,
) -> Result<(ResultColumns, usize)> {
    let mut found = best_attempt(grid, options, destination, notes)?;
    if !found.columns.has(&found.columns.sides())
        && found.doubt.is_none()
        && let Some((table, note)) = reshaped(grid, &found.columns.titles, found.first_row)?
    {
        *grid = table;
        notes.push(note);
        found = best_attempt(
            grid,
            &ImportOptions {
                has_header: None,
                ..options.clone()
            },
            destination,
            notes,
        )?;
    }
    if !found.columns.says_who() || !found.columns.says_how() {
        return Err(found.refusal(grid, destination));
    }
    check_twins(&found.columns, &options.maps)?;
    Ok((found.columns, found.first_row))
}

fn best_attempt(
    grid: &Grid,
    options: &ImportOptions,
    destination: Destination,
    notes: &mut Vec<Message>,
) -> Result<Attempt> {
    let field_of = |map: &Override| {
        let unknown = || {
            Error::usage(message!(
                "{}: a result has no field `{}`",
                Setting::Map,
                map.key
            ))
        };
        let names = ResultField::ALL.iter().map(|field| field.name());
        ResultField::from_name(&fold(&map.key)).ok_or_else(|| unknown().suggest(&map.key, names))
    };
    let maps: Vec<_> = options
        .maps
        .iter()
        .map(|map| field_of(map).map(|field| (field, &*map.value)))
        .try_collect()?;
    let candidates = candidates(grid);
    let usual =
        usual_candidate(grid, &candidates).ok_or_else(|| Error::failed("it has no rows"))?;
    let attempt = |candidate: &HeaderCandidate, goes_by_cells| {
        candidate.attempt(grid, &maps, destination, goes_by_cells)
    };
    let is_by_title = |column: &str| {
        candidates
            .iter()
            .any(|one| one.titles.iter().any(|title| is_called(title, column)))
    };

    let mut titled = candidates
        .iter()
        .filter(|_| options.has_header != Some(false))
        .filter_map(|one| attempt(one, false).ok());
    let only_numbered = |found: &Attempt| {
        !maps.is_empty()
            && found.columns.meanings().len() == maps.len()
            && !maps.iter().any(|(_, column)| is_by_title(column))
    };
    match titled.find(|found| {
        found.columns.says_who() && !only_numbered(found) && found.is_under_titles(grid)
    }) {
        // By its cells, a file that says who won may also have a score.
        Some(found) => attempt(
            &HeaderCandidate {
                titles: found.columns.titles,
                first_row: found.first_row,
            },
            true,
        ),
        None => untitled(grid, usual, options, notes, &|candidate| {
            attempt(candidate, true)
        }),
    }
}

/// For a file whose titles do not say who played, or that has none.
fn untitled(
    grid: &Grid,
    usual: &HeaderCandidate,
    options: &ImportOptions,
    notes: &mut Vec<Message>,
    attempt: &dyn Fn(&HeaderCandidate) -> Result<Attempt>,
) -> Result<Attempt> {
    let below_titles = attempt(usual);
    let Some(row) = usual
        .first_row
        .checked_sub(1)
        .map(|at| grid.row(at))
        .filter(|_| options.has_header != Some(true))
    else {
        return below_titles;
    };
    let titles = (1..=usual.titles.len())
        .map(|number| format!("column {number}"))
        .collect();
    let numbered = attempt(&HeaderCandidate {
        titles,
        first_row: row.index(),
    });
    let is_a_match = has_figures(row)
        || numbered
            .as_ref()
            .is_ok_and(|found| RowReader::new(&found.columns, row).is_surely_a_match());
    if options.has_header == Some(false) || is_a_match {
        return numbered;
    }
    if numbered.is_ok() && !options.maps.is_empty() {
        notes.push(message!(
            "line {} is read as the header; if it is a match, give {}",
            row.line(),
            Setting::NoHeader
        ));
    }
    below_titles
}

/// Titles have no scores and no dates among them.
fn has_figures(row: Row) -> bool {
    row.cells().any(|cell| {
        is_surely_a_score(cell) || looks_like_a_date(cell) || with_score(cell).is_some()
    })
}

/// Whether a table has the titles of results.
pub fn looks_like_results(grid: &Grid) -> bool {
    let attempts = candidates(grid)
        .into_iter()
        .filter_map(|one| one.attempt(grid, &[], Destination::History, false).ok());
    attempts.take(3).any(|found| {
        found.columns.says_who() && found.columns.says_how() && found.is_under_titles(grid)
    })
}

fn candidates(grid: &Grid) -> Vec<HeaderCandidate> {
    let of_row = |row: Row| HeaderCandidate {
        titles: row.cells().map(str::to_owned).collect(),
        first_row: row.index() + 1,
    };
    match &grid.keys {
        Some(keys) => vec![HeaderCandidate {
            titles: keys.clone(),
            first_row: 0,
        }],
        None => grid
            .rows_from(0)
            .take(ROWS_SEARCHED)
            .filter(|row| row.filled() > 1 || row.index() == 0)
            .map(of_row)
            .collect(),
    }
}

/// The first that is as wide as the table, and so no heading above it.
fn usual_candidate<'a>(
    grid: &Grid,
    candidates: &'a [HeaderCandidate],
) -> Option<&'a HeaderCandidate> {
    let width = commonest(grid.rows_from(0).take(ROWS_SEARCHED).map(Row::filled));
    let is_full = |one: &&HeaderCandidate| {
        one.titles.iter().filter(|title| !title.is_empty()).count() * 3 > width * 2
    };
    candidates.iter().find(is_full).or(candidates.first())
}

impl HeaderCandidate {
    /// Fails if it lacks a column that the user has named.
    fn attempt(
        &self,
        grid: &Grid,
        maps: &[(ResultField, &str)],
        destination: Destination,
        goes_by_cells: bool,
    ) -> Result<Attempt> {
        let mut columns = ResultColumns::new(self.titles.clone());
        for &(field, wanted) in maps {
            let unknown = || {
                Error::failed(format!("there is no column {}", excerpt(wanted)))
                    .suggest(wanted, &self.titles)
            };
            columns.set(
                field,
                Some(locate(&self.titles, wanted).ok_or_else(unknown)?),
            );
        }
        columns.are_sides_named = columns.has(&[ResultField::A]) || columns.has(&[ResultField::B]);
        let sample = Sample::below(grid, self.first_row, &self.titles);
        let ColumnChooser { columns, doubt, .. } =
            ColumnChooser::choose(columns, &sample, destination, goes_by_cells);
        Ok(Attempt {
            columns,
            first_row: self.first_row,
            doubt,
        })
    }
}

impl Attempt {
    /// Fighters called `Team 1` and `Team 2` make a match look like titles.
    fn is_under_titles(&self, grid: &Grid) -> bool {
        self.first_row == 0 || !has_figures(grid.row(self.first_row - 1))
    }

    fn refusal(&self, grid: &Grid, destination: Destination) -> Error {
        let (columns, sample) = (
            &self.columns,
            Sample::below(grid, self.first_row, &self.columns.titles),
        );
        let listed = |some: &[usize]| first_few(some.iter().map(|at| columns.quoted(*at)), 30);
        let holding = |is_such| {
            columns
                .unused()
                .filter(|at| sample.holds(*at, is_such) == Some(true))
                .collect_vec()
        };
        let map = |field: ResultField, column: Option<&usize>| {
            Setting::Map.with(format!(
                "{field}={}",
                column.map_or("COLUMN".to_owned(), |at| columns.way_to_name(*at))
            ))
        };
        let both = |[a, b]: [ResultField; 2], found: &[usize]| {
            // Of more than two, none is offered, since a wrong hint would be followed.
            let found = if found.len() == 2 { found } else { &[] };
            message!("{} {}", map(a, found.first()), map(b, found.get(1)))
        };
        let is_a_title = |cell: &str| columns.titles.iter().skip(1).any(|title| title == cell);
        if !columns.says_who() && most(sample.cells(0).map(is_a_title)) == Some(true) {
            return Error::failed(
                "this is a cross-table, and results are read from a list of matches",
            )
            .hint("write one match in each row, under titles such as a,b,score");
        }
        let error = match (&self.doubt, columns.says_who()) {
            (Some(ColumnDoubt::Sides(several)), false) => Error::failed(format!(
                "{} all hold fighters, and a match has two sides",
                listed(several)
            ))
            .hint(message!(
                "if two of them are the sides, give {}",
                both([ResultField::A, ResultField::B], &[])
            )),
            (_, false) => {
                let or_match = if destination == Destination::Tournament {
                    ", or a column `match`"
                } else {
                    ""
                };
                Error::failed("no columns say who played")
                    .details([format!(
                        "it lacks: `a` and `b`, or `winner` and `loser`{or_match}"
                    )])
                    .hint(message!(
                        "name them, with {}",
                        both([ResultField::A, ResultField::B], &holding(is_name))
                    ))
            }
            (Some(ColumnDoubt::Scores(several)), true) => {
                Error::failed(format!("{} could each be the score", listed(several))).hint(
                    message!(
                        "say which is the final one, as in {}",
                        map(ResultField::Score, several.first())
                    ),
                )
            }
            (_, true) => Error::failed("no column says how the matches ended")
                .details(["it lacks: `a_score` and `b_score`, or `score`, `result` or `winner`"])
                .hint(message!(
                    "name them, with {}; or {} or {}",
                    both(
                        [ResultField::AScore, ResultField::BScore],
                        &holding(is_number)
                    ),
                    map(ResultField::Result, None),
                    map(ResultField::Winner, None)
                )),
        };
        let (found, others) = (columns.reading(), columns.unused().collect_vec());
        error
            .details((!found.is_empty()).then(|| format!("it has: {found}")))
            .details(
                (!others.is_empty()).then(|| format!("its other columns are {}", listed(&others))),
            )
    }
}

impl ResultColumns {
    /// Its title, or its number if that does not tell it from the others.
    fn way_to_name(&self, column: usize) -> String {
        let title = &self.titles[column];
        match locate(&self.titles, title) == Some(column) && !is_untitled(title) {
            true => title.clone(),
            false => (column + 1).to_string(),
        }
    }

    pub fn quoted(&self, column: usize) -> String {
        let title = &self.titles[column];
        match self.titles.iter().filter(|own| *own == title).count() {
            _ if is_untitled(title) => {
                format!("column {}", column + 1)
            }
            1 => excerpt(title),
            _ => format!("{} (column {})", excerpt(title), column + 1),
        }
    }

    /// `` `Home` as a, `Away` as b ``.
    pub fn reading(&self) -> String {
        let meanings = self
            .meanings()
            .into_iter()
            .chunk_by(|(_, meaning)| meaning.clone());
        let told = meanings.into_iter().map(|(meaning, columns)| {
            format!(
                "{} as {meaning}",
                columns.map(|(at, _)| self.quoted(at)).join(" and ")
            )
        });
        told.collect_vec().join(", ")
    }
}

/// Fails if a field's title appears twice, since nothing says which column is meant.
fn check_twins(columns: &ResultColumns, maps: &[Override]) -> Result<()> {
    use ResultField::*;
    let is_guessed = |field: &&ResultField| {
        maps.iter().all(|map| fold(&map.key) != field.name()) && ![Time, Status].contains(field)
    };
    for (field, column) in ResultField::ALL
        .iter()
        .filter(is_guessed)
        .filter_map(|field| Some((field, columns.position(*field)?)))
    {
        let title = normalise(&columns.titles[column]);
        let is_twin = |other: &usize| {
            !title.is_empty()
                && normalise(&columns.titles[*other]) == title
                && !columns.extra_fighters.contains(other)
        };
        if let Some(twin) = columns.unused().find(is_twin) {
            let (first, second) = (column.min(twin) + 1, column.max(twin) + 1);
            let cause = format!("columns {first} and {second} could both be `{field}`");
            return Err(Error::failed(cause).hint(choose_by_number(field.name(), first)));
        }
    }
    Ok(())
}
