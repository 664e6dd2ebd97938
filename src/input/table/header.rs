//! Finds a table's header, telling it from a title above it and from a fighter.

use itertools::Itertools;

use super::cells::{self, DecimalMark};
use super::grid::Row;
use super::titles::{self, CLASS, NAME};
use crate::error::{Error, Result};
use crate::input::ImportOptions;
use crate::message::{Message, Setting};
use crate::model::words::{excerpt, same_name};
use crate::model::{HERO_STATS, RosterKind};

pub fn commonest(widths: impl Iterator<Item = usize>) -> usize {
    let counts = widths.counts().into_iter();
    let most = counts.max_by_key(|&(width, rows)| (rows, width));
    most.map_or(0, |(width, _)| width)
}

/// Whether more than half of the items pass the test.
fn are_mostly<T>(items: &[T], test: impl Fn(&T) -> bool) -> bool {
    items.iter().filter(|item| test(item)).count() * 2 > items.len()
}

pub fn is_comment(row: Row) -> bool {
    // A fighter may be called #1 Fan.
    let is_number = |rest: &str| rest.starts_with(|c: char| c.is_ascii_digit());
    let first = row.cell(0);
    let is_remark = |rest| !is_number(rest) && !cells::is_error(first);
    first.strip_prefix('#').is_some_and(is_remark) || first.starts_with("//")
}

fn is_known_class(cell: &str, options: &ImportOptions) -> bool {
    options.known_classes.iter().any(|it| same_name(it, cell))
}

fn names(row: Row, field: &str) -> bool {
    row.cells()
        .any(|cell| titles::match_rank(cell, field).is_some())
}

fn names_class_or_stats(row: Row) -> bool {
    names(row, CLASS) || HERO_STATS.iter().filter(|stat| names(row, stat)).count() >= 4
}

/// The row that has a title for the name column.
fn titled_row(top: &[Row], width: usize, options: &ImportOptions) -> Option<usize> {
    let mapped_title = mapped(options, NAME).filter(|column| !is_by_number(column));
    let is_wanted = |cell: &str| {
        let wanted = mapped_title.unwrap_or(NAME);
        titles::is_called(cell, wanted)
            || wanted.split('+').any(|part| titles::is_called(cell, part))
    };
    let is_participant = |row: Row| !is_comment(row) && class_column(&[row], options).is_some();
    let is_header = |&at: &usize| {
        let (row, above) = (top[at], &top[..at]);
        let has_title = row.cells().any(is_wanted);
        let has_name = has_title || mapped_title.is_none() && names(row, NAME);
        // A fighter's cells may look like titles (`Hero`, `Speed`), so below full rows a header must be beyond doubt.
        let is_below_titles = above
            .iter()
            .all(|above| is_comment(*above) || above.filled() < row.filled());
        let is_evident =
            (has_title || names_class_or_stats(row)) && !above.iter().copied().any(is_participant);
        has_name
            // pandas leaves the column of its row numbers untitled.
            && (row.filled() > 1 || width == 1 || width == 2 && has_title && row.cell(0).is_empty())
            && !is_participant(row)
            && (is_below_titles || is_evident)
    };
    let candidates = (0..top.len()).filter(is_header);
    let best =
        candidates.min_by_key(|&at| (top[at].used_width() < width, !names_class_or_stats(top[at])));
    best.or_else(|| {
        let first = first_plain_row(top, width)?;
        // `Student` after a name would be a class, but after a rank it heads the names.
        let is_ranked = top.get(first + 1).is_some_and(|row| is_number(row.cell(0)));
        let row = top[first];
        let heads_names =
            |title| titles::is_entrant_title(title) || width > 1 && titles::is_list_title(title);
        let mut leading = row.cells().take(1 + usize::from(is_ranked));
        let has_name = row.cells().any(titles::ends_in_name) || leading.any(heads_names);
        (has_name && mapped(options, NAME).is_none() && !is_participant(row)).then_some(first)
    })
}

/// The first row that is neither a comment nor the table's title.
fn first_plain_row(top: &[Row], width: usize) -> Option<usize> {
    top.iter()
        .position(|row| row.filled() >= width.min(2) && !is_comment(*row))
}

/// Whether columns are given by number, as in `2` or `1+2`.
fn is_by_number(columns: &str) -> bool {
    columns
        .split('+')
        .all(|at| at.trim().parse::<usize>().is_ok())
}

/// Whether `row` has words above several numbers of `next`, though it leaves some columns untitled.
fn is_short_header(row: Row, next: Row) -> bool {
    let is_title = |(above, below): &(&str, &str)| {
        !cells::is_missing(above) && !is_number(above) && is_number(below)
    };
    row.filled() * 2 > next.filled() && row.cells().zip(next.cells()).filter(is_title).count() > 1
}

/// For when the user has said whether the first row that is no title or comment is a header.
fn start_as_told(
    top: &[Row],
    width: usize,
    has_header: bool,
    options: &ImportOptions,
) -> TableStart {
    let first = first_plain_row(top, width).unwrap_or(0);
    let numbers = top[first..].iter().filter(|row| is_number(row.cell(1)));
    let are_words = numbers.count() * 2 < top.len() - first;
    let has_classes = class_column(&top[first..], options).is_some() || width == 2 && are_words;
    let may_be_participants = matches!(options.kind, None | Some(RosterKind::Participants));
    match has_header {
        true => TableStart::Header(titled_row(top, width, options).unwrap_or(first)),
        false if width == 1 => TableStart::Names(first),
        false if has_classes && may_be_participants && options.maps.is_empty() => {
            TableStart::Participants
        }
        false => TableStart::Numbered(first),
    }
}

fn mapped<'a>(options: &'a ImportOptions, field: &str) -> Option<&'a str> {
    let map = options.maps.iter().find(|map| same_name(&map.key, field))?;
    Some(&map.value)
}

/// How a table starts: with a header, or with which sort of row.
pub enum TableStart {
    /// JSON names its columns in every record.
    Keys(Vec<String>),
    Header(usize),
    /// No header: names and classes.
    Participants,
    /// No header: a name on each line, from this row on.
    Names(usize),
    /// No header: fighters from this row on, whose columns the user has mapped by number.
    Numbered(usize),
}

pub fn find(top: &[Row], options: &ImportOptions, notes: &mut Vec<Message>) -> Result<TableStart> {
    let width = commonest(top.iter().map(|row| row.used_width()));
    if let Some(has_header) = options.has_header {
        return Ok(start_as_told(top, width, has_header, options));
    }
    let name = mapped(options, NAME);
    let is_numbered = name.is_some_and(is_by_number);
    let wants_participants = options.kind == Some(RosterKind::Participants)
        || is_numbered && mapped(options, CLASS).is_some();
    match titled_row(top, width, options) {
        Some(0)
            if may_be_header_or_fighter(top, width)
                && wants_participants
                && (name.is_none() || is_numbered) => {}
        Some(0) if may_be_header_or_fighter(top, width) && name.is_none() => {
            return Err(header_or_fighter(top[0]));
        }
        Some(at) => return Ok(TableStart::Header(at)),
        None => {}
    }
    let may_be_names = name.is_none_or(|column| column == "1")
        && options.kind.is_none_or(|kind| kind == RosterKind::Custom);
    if width == 1 && may_be_names && !have_unsplit_classes(top, options) {
        let is_title = |row: Row| is_comment(row) || titles::is_list_title(row.cell(0));
        let first = top.iter().position(|row| !is_title(*row)).unwrap_or(0);
        notes.push(message!(
            "took {} for a fighter; if it is a title, give {}",
            excerpt(top[first].cell(0)),
            Setting::Header
        ));
        return Ok(TableStart::Names(first));
    }
    let is_full = |row: &Row| match is_numbered {
        true => row.filled() > 1 && row.width() >= width && !is_comment(*row),
        false => row.used_width() >= width,
    };
    let first = top.iter().position(is_full).unwrap_or(0);
    if first > 0 && !is_comment(top[first - 1]) && is_short_header(top[first - 1], top[first]) {
        return Ok(TableStart::Header(first - 1));
    }
    let is_pair = width <= 2 && (name.is_none() || wants_participants);
    if (name.is_none() || is_numbered)
        && (is_pair || name.is_none() && class_column(&top[first..=first], options).is_some())
        && matches!(options.kind, None | Some(RosterKind::Participants))
    {
        return Ok(TableStart::Participants);
    }
    let line = top[first].line();
    let is_value = |cell| is_number(cell) || is_known_class(cell, options);
    Ok(if !is_numbered {
        TableStart::Header(first)
    } else if class_column(&top[first..=first], options).is_some() {
        TableStart::Participants
    } else if top[first].cells().any(is_value) {
        notes.push(message!(
            "took line {line} for a fighter; if it is a header, give {}",
            Setting::Header
        ));
        TableStart::Numbered(first)
    } else {
        notes.push(message!(
            "took line {line} for the header; if it is a fighter, give {}",
            Setting::NoHeader
        ));
        TableStart::Header(first)
    })
}

/// Whether most rows are like `Merlin:Mage`: a participant with an unusual separator, and not just a name.
fn have_unsplit_classes(top: &[Row], options: &ImportOptions) -> bool {
    are_mostly(top, |row| {
        let mut words = row.cell(0).split(|c: char| !c.is_alphanumeric());
        words.any(|word| is_known_class(word, options))
    })
}

/// Whether the first row is ambiguous: `Ada,Fighter` is a participant, but `Team,Fighter` is a header.
fn may_be_header_or_fighter(top: &[Row], width: usize) -> bool {
    let title = top[0].cell(1).to_lowercase();
    width == 2
        && titles::match_rank(&title, NAME).is_some()
        && !title.contains("nam")
        && !title.contains("nom")
        && !names_class_or_stats(top[0])
        && !top.iter().any(|row| is_number(row.cell(0)))
}

fn is_number(cell: &str) -> bool {
    cells::number(cell, DecimalMark::Point).is_some()
}

fn header_or_fighter(row: Row) -> Error {
    let text = excerpt(&row.cells().take(2).join(","));
    let cause = format!("line {}: {text} may be a header or a fighter", row.line());
    Error::failed(cause).hint(message!(
        "say which, with {} or {}",
        Setting::Header,
        Setting::NoHeader
    ))
}

/// The column, if it is one of the first two, in which most of these rows have a known class.
fn class_column(rows: &[Row], options: &ImportOptions) -> Option<usize> {
    let has_classes = |&at: &usize| are_mostly(rows, |row| is_known_class(row.cell(at), options));
    [1, 0].into_iter().find(has_classes)
}

/// Makes up the header for participants that have none. Columns after the first two stay untitled.
pub fn of_participants(
    rows: &[Row],
    options: &ImportOptions,
    notes: &mut Vec<Message>,
) -> Result<Vec<String>> {
    let mut header = vec![NAME.to_owned(), CLASS.to_owned()];
    if class_column(rows, options) == Some(0) {
        header.reverse();
    } else {
        check_participants(rows, options)?;
        if !is_known_class(rows[0].cell(1), options) && options.has_header.is_none() {
            notes.push(message!(
                "took line {} for a fighter; if it is a header, give {}",
                rows[0].line(),
                Setting::Header
            ));
        }
    }
    let width = commonest(rows.iter().map(|row| row.used_width()));
    header.resize(width.max(2), String::new());
    Ok(header)
}

/// Refuses a file without a header unless it plainly holds names and classes.
fn check_participants(rows: &[Row], options: &ImportOptions) -> Result<()> {
    let classes = rows.iter().map(|row| row.cell(1));
    let classes = Vec::from_iter(classes.filter(|cell| !cells::is_missing(cell)));
    if classes.is_empty() {
        let error = Error::failed("there is one column and no header");
        return Err(error.hint(message!(
            "write participants as in Merlin,Mage; {} names an unusual separator",
            Setting::Delimiter
        )));
    }
    if are_mostly(&classes, |cell| is_number(cell)) {
        let [name, power] = ["name=1", "power=2"].map(|map| Setting::Map.with(map));
        let error = Error::failed("column 2 holds numbers, not classes, and there is no header");
        return Err(error
            .hint(message!("name the columns, as in {} {}", name, power))
            .hint("or add a first line that does, such as: name,power"));
    }
    if options.kind.is_some() || options.has_header.is_some() {
        return Ok(());
    }

    let first = rows[0];
    let is_a_class = |cell| {
        let alike = classes.iter().filter(|class| same_name(class, cell));
        is_known_class(cell, options) || alike.count() > 1
    };
    if first.filled() == 2
        && !is_a_class(first.cell(1))
        && !classes[1..].is_empty()
        && classes[1..].iter().all(|class| is_a_class(class))
    {
        return Err(header_or_fighter(first));
    }
    Ok(())
}
