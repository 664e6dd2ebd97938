//! From the bytes of a file to the results of matches.

mod columns;
mod dates;
mod row;
mod sequence;

use itertools::Itertools;

use self::columns::{ResultColumns, ResultField};
pub use self::dates::DateFormat;
use self::dates::DateReader;
use self::row::RowReader;
use self::sequence::PlayedRow;
use super::table::grid::{Grid, Row};
use super::table::{cells, header, read_grid};
use super::{ImportOptions, RowFault};
use crate::error::{Error, Result};
use crate::message::{Message, Setting};
use crate::model::words::{count, excerpt, first_few, thousands};
use crate::model::{FullScore, ReportedResult, ScheduledMatch, SideOrder};

pub const MAX_RESULTS_BYTES: u64 = 256 << 20;
/// As many as the largest league has matches.
const MOST_ROWS: usize = 2_500_000;
/// How many rows are searched for the header, which may have titles and notes above it.
const ROWS_SEARCHED: usize = 30;

/// Where the results that are read will go. Only a tournament has match numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Destination {
    Tournament,
    History,
}

/// The contents of a results file, with the faults of its bad rows.
pub struct Results {
    /// Each result, with its line in the file.
    pub rows: Vec<(u32, ReportedResult)>,
    /// How many rows have no result yet.
    pub unplayed: usize,
    /// Those of them that have a day, if they are for a tournament.
    pub scheduled: Vec<ScheduledMatch>,
    /// Whether the file has a column of match numbers.
    pub has_numbers: bool,
    pub side_order: SideOrder,
    pub faults: Vec<RowFault>,
    /// Whether a date is among the faults.
    has_faulty_date: bool,
    pub notes: Vec<Message>,
    /// Such as `comma-separated text, UTF-8`.
    pub format: String,
}

pub fn read_results(
    bytes: Vec<u8>,
    options: &ImportOptions,
    destination: Destination,
) -> Result<Results> {
    if bytes.trim_ascii().is_empty() {
        return Err(Error::failed("the file is empty")
            .hint("it needs a row of titles, such as home,away,result, and a row for each match"));
    }
    let mut notes = Vec::new();
    let (grid, format) = read_grid(bytes, options, &mut notes, &|_| ())?;
    let (columns, first_row) = find_columns(&grid, options, destination, &mut notes)?;
    if grid.len() - first_row > MOST_ROWS {
        let cause = format!("it has more than {} rows", thousands(MOST_ROWS));
        return Err(Error::failed(cause).hint("split it into several files"));
    }
    let rows = || {
        let rows = grid.rows_from(first_row).filter(|row| !is_remark(*row));
        rows.map(|row| (row.line(), RowReader::new(&columns, row)))
    };
    check_letters(rows())?;
    let dates = || rows().filter_map(|(_, reader)| reader.date().or(reader.scheduled_date()));
    let date_reader = DateReader::new(options.date_format.as_ref(), dates(), &mut notes);
    let mut results = Results {
        rows: Vec::new(),
        unplayed: 0,
        scheduled: Vec::new(),
        side_order: columns.side_order(),
        has_numbers: columns.has(&[ResultField::Match]),
        faults: grid.faults.clone(),
        has_faulty_date: false,
        notes,
        format,
    };
    let (mut played, mut unread_scores) = (Vec::new(), 0);
    for (line, reader) in rows() {
        unread_scores += usize::from(reader.has_unread_score());
        match reader.reported(&date_reader) {
            Ok(Some(reported)) => played.push(PlayedRow {
                line,
                time: reader.time(),
                reported,
            }),
            Ok(None) => {
                results.unplayed += 1;
                if destination == Destination::Tournament {
                    results.scheduled.extend(reader.scheduled(&date_reader));
                }
            }
            Err(problem) => {
                results.has_faulty_date |= reader.date().is_some_and(|cell| {
                    date_reader
                        .read(cell)
                        .is_err_and(|own| problem == own.into())
                });
                results.faults.push(RowFault { line, problem });
            }
        }
    }
    if unread_scores > 0 {
        results.notes.push(message!(
            "{} without a score, since it is neither two numbers as in 2-1, nor finished sets",
            count(unread_scores, "win")
        ));
    }
    if columns.has_opponents() {
        sequence::drop_second_listings(&mut played, &mut results.faults, &mut results.notes);
    }
    let played = sequence::order_within_days(played, &mut results.notes);
    let has_scores = played.iter().any(|row| row.reported.claim.has_score());
    results.rows = Vec::from_iter(played.into_iter().map(|row| (row.line, row.reported)));
    results.notes.extend(match has_scores {
        true => note_away_first(&columns),
        false => note_unread_scores(&columns, grid.rows_from(first_row)),
    });
    Ok(results)
}

/// Fails on an unknown result letter, which puts all in doubt: D is a draw in one language and a defeat in another.
fn check_letters<'a>(rows: impl Iterator<Item = (u32, RowReader<'a>)>) -> Result<()> {
    let mut letters = rows.filter_map(|(line, reader)| Some((line, reader.letter()?)));
    match letters.find(|(_, (_, is_known))| !is_known) {
        None => Ok(()),
        Some((line, (letter, _))) => Err(Error::failed(format!(
            "line {line}: the result `{letter}` is no letter that is known, so no letter of that column can be trusted"
        ))
        .hint("write W, L and D for the first fighter's win, loss and draw, and nothing for a match that was not played")),
    }
}

fn note_away_first(columns: &ResultColumns) -> Option<Message> {
    let away = columns
        .is_away_first
        .then(|| columns.title(ResultField::A))??;
    Some(message!(
        "the first number of a score goes to {}, whose column comes first; {} gives it to the other",
        excerpt(away),
        Setting::Map.with("a=COLUMN")
    ))
}

/// For results without scores: a note on the unused columns that could hold them.
fn note_unread_scores<'a>(
    columns: &ResultColumns,
    rows: impl Iterator<Item = Row<'a>> + Clone,
) -> Option<Message> {
    if columns.has(&[ResultField::AScore, ResultField::BScore]) {
        return None;
    }
    let unused_holding = |is_such: fn(&str) -> bool| {
        let holds = |&at: &usize| {
            let cells = rows.clone().take(ROWS_SEARCHED).map(|row| row.cell(at));
            let mut present = cells.filter(|cell| !cells::is_missing(cell)).peekable();
            present.peek().is_some() && present.all(is_such)
        };
        columns.unused().filter(holds).collect_vec()
    };
    let whole = unused_holding(|cell| cell.parse::<FullScore>().is_ok());
    let halves = unused_holding(cells::is_plain_integer);
    let map = |field| Setting::Map.with(format!("{field}=COLUMN"));
    let (unread, maps) = match (whole.len(), halves.len()) {
        (1.., _) => (whole, message!("{} reads it", map("score"))),
        (_, 2..) => (
            halves,
            message!("{} {} reads them", map("a_score"), map("b_score")),
        ),
        _ => return None,
    };
    let titles = first_few(unread.iter().map(|at| excerpt(&columns.titles[*at])), 6);
    Some(message!(
        "found no scores, and left out {titles}; if the score is there, {}",
        maps
    ))
}

/// The columns, and the index of the first row that is a match.
fn find_columns(
    grid: &Grid,
    options: &ImportOptions,
    destination: Destination,
    notes: &mut Vec<Message>,
) -> Result<(ResultColumns, usize)> {
    let (mut columns, mut first_row) = columns::find(headers(grid), &options.maps, destination)?;
    if let Some(row) = grid.rows_from(first_row.saturating_sub(1)).next()
        && first_row > 0
        && columns.are_only_numbered(&options.maps)
    {
        let numbers = 1..=columns.titles.len();
        columns.titles = numbers.map(|number| format!("column {number}")).collect();
        let is_a_match = RowReader::new(&columns, row).is_surely_a_match();
        match (options.has_header, is_a_match) {
            (Some(true), _) => {}
            (Some(false), _) | (None, true) => first_row -= 1,
            (None, false) => notes.push(message!(
                "line {} is taken for titles; if it is a match, give {}",
                row.line(),
                Setting::NoHeader
            )),
        }
    } else if options.has_header == Some(false) {
        let [a, b, result] = ["a=1", "b=2", "result=3"].map(|map| Setting::Map.with(map));
        let error = Error::usage("without a header, every column goes by its number");
        return Err(error.hint(message!("give them as in {} {} {}", a, b, result)));
    }
    Ok((columns, first_row))
}

/// Whether a table has the titles of results.
pub fn looks_like_results(grid: &Grid) -> bool {
    columns::find(headers(grid), &[], Destination::History).is_ok()
}

/// The rows that may be the header, each with the index of the row after it.
fn headers(grid: &Grid) -> Vec<(Vec<String>, usize)> {
    let titles = |row: Row| row.cells().map(str::to_owned).collect_vec();
    let top = grid.rows_from(0).take(ROWS_SEARCHED);
    match &grid.keys {
        Some(keys) => vec![(keys.clone(), 0)],
        None => top.map(titles).zip(1..).collect(),
    }
}

impl Results {
    /// The error for a file with faulty rows: `cause`, the faults and a hint.
    pub fn refusal(&self, cause: String, faults: &[RowFault]) -> Error {
        let error = Error::failed(cause).details(RowFault::summary(faults));
        match (self.has_faulty_date, self.faults.is_empty()) {
            (true, _) => error.hint(message!(
                "say how dates are written, with {} dmy, mdy or ymd; \
                 none leaves them out",
                Setting::DateFormat
            )),
            (false, false) => error.hint(
                "a result is 2-1, a name or tie, a forfeit +/- or -/+, and a \
                 match to come blank",
            ),
            (false, true) => error,
        }
    }
}

fn is_remark(row: Row) -> bool {
    header::is_comment(row) && row.filled() == 1
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Claim, Winner};

    /// Each row as `match a b score winner`, or its fault.
    fn read(text: &str, maps: &[&str]) -> Vec<String> {
        let options = ImportOptions {
            maps: crate::testing::settings(maps),
            ..ImportOptions::default()
        };
        let results = read_results(text.into(), &options, Destination::Tournament).unwrap();
        let rows = results.rows.iter().map(|(_, reported)| {
            let claim = &reported.claim;
            let Claim::Sides { score, winner } = claim else {
                return format!("{} away", claim.fighters().iter().join(" ")).replace('`', "");
            };
            let winner = winner.as_ref().map(|winner| match winner {
                Winner::Side(side) => format!("{side:?}"),
                Winner::Named(name) => name.to_string(),
            });
            let parts = [
                reported
                    .number
                    .map(|number| format!("{number:?}").replace(|c: char| !c.is_numeric(), "")),
                reported.sides.as_ref().map(|sides| sides.iter().join(" ")),
                score.as_ref().map(|score| score.total.to_string()),
                winner,
            ];
            parts.into_iter().flatten().join(" ").replace('`', "")
        });
        let shown = |fault: &RowFault| format!("{}: {}", fault.line, fault.problem.shown());
        rows.chain(results.faults.iter().map(shown)).collect()
    }

    #[test]
    fn each_shape_of_file_is_read() {
        let cases: [(&str, &[&str]); 23] = [
            ("Away,Score,Home,Score\nAnn,1,Bob,3", &["Bob Ann 3-1"]),
            ("Away,Score1,Home,Score2\nAnn,1,Bob,3", &["Bob Ann 3-1"]),
            ("Away,Home,Score\nAnn,Bob,1-3", &["Ann Bob 1-3"]),
            ("Black,White,Result\nAnn,Bob,1-0", &["Bob Ann 1-0"]),
            (
                "player2,player1,score2,score1\nAnn,Bob,1,3",
                &["Bob Ann 3-1"],
            ),
            (
                "Home,Score,,Away\nAnn,1,3,Bob\nCy,0,0,Di\nEd,2-1,,Flo",
                &["Ann Bob 1-3", "Cy Di 0-0", "Ed Flo 2-1"],
            ),
            ("Home,Result,,,Away\nAnn,1,-,3,Bob", &["Ann Bob 1-3"]),
            (
                "a,b,score,status\nAnn,Bob,0-0,Postponed\nAnn,Cy,3-0,walkover\nAnn,Di,1-0,FINISHED",
                &["Cy away", "Ann Di 1-0"],
            ),
            (
                "a,b,winner,score,status\nAnn,Bob,,,entered\nAnn,Cy,Cy,W/O,",
                &["Ann Bob", "Ann away"],
            ),
            (
                "player,opponent,result\nAnn,Bob,W\nAnn,Cy,loss\nAnn,Di,d",
                &["Ann Bob A", "Ann Cy B", "Ann Di"],
            ),
            (
                "Home,Score,Score,Away\nAnn,1,3,Bob\nCy,0.5,½,Di",
                &["Ann Bob 1-3", "Cy Di ½-½"],
            ),
            ("winner,loser,score\nAnn,Bob,2-9", &["Ann Bob 9-2 A"]),
            (
                "winner,loser,winner_score,loser_score\nAnn,Bob,3,1",
                &["Ann Bob 3-1 A"],
            ),
            ("a,b,result,score\nAnn,Bob,1-0,3-2", &["Ann Bob 3-2 A"]),
            (
                "a,b,result\nAnn,Bob,+/-\nCy,Di,-/-",
                &["Bob away", "Cy Di away"],
            ),
            (
                "a_name,b_name,winner_name,status\nAnn,Bob,Bob,forfeit\nCy,,Cy,bye\nDi,Ed,,ready",
                &["Ann away"],
            ),
            (
                "home_team,away_team,home_score,away_score\nAnn,Bob,2,1\nCy,Di,,\nNan,'=Ed,0.0,3.0",
                &["Ann Bob 2-1", "Nan =Ed 0-3"],
            ),
            (
                "Club night\n\nWhite;Black;Result\nAnn;Bob;1-0\nCy;Di;½-½\nEd;Flo;*\nGus;Hal;0,5",
                &["Ann Bob 1-0", "Cy Di ½-½", "Gus Hal"],
            ),
            (
                "player1,player2,result\nAnn,Bob,0\nCy,Di,cy\nEd,Flo,Player2\nGus,Hal,Draw",
                &["Ann Bob B", "Cy Di A", "Ed Flo B", "Gus Hal"],
            ),
            (
                "winner_name,loser_name,score\nAnn,Bob,6-4 6-3\nCy,Di,6-4 2-1 RET",
                &["Ann Bob 2-0 A", "Cy Di A"],
            ),
            ("match,winner\n3,Ann\n4,", &["3 Ann"]),
            (
                "a,b,a_score,b_score,winner\nAnn,Bob,1,1,Bob",
                &["Ann Bob 1-1 B"],
            ),
            (
                r#"[{"match": 2, "a_score": 0, "b_score": 5}, {"match": 3, "a_score": null, "b_score": null}]"#,
                &["2 0-5"],
            ),
        ];
        for (text, expected) in cases {
            assert_eq!(read(text, &[]), expected, "{text}");
        }
        let mapped = read("Red,Blue,End\nAnn,Bob,2:0", &["a=red", "b=2", "result=End"]);
        assert_eq!(mapped, ["Ann Bob 2-0"]);
        let turned = "home,away,home_score,away_score\nAnn,Bob,1,0";
        assert_eq!(read(turned, &["a=away", "b=home"]), ["Bob Ann 0-1"]);
        let by_number = ["a=1", "b=2", "result=3"];
        let untitled = read("Ann,Bob,1-0\nCy,Di,0", &by_number);
        assert_eq!(untitled, ["Ann Bob 1-0", "Cy Di B"]);
        assert_eq!(read("Red,Blue,End\nCy,Di,0", &by_number), ["Cy Di B"]);
    }

    #[test]
    fn a_row_that_means_nothing_is_a_fault() {
        assert_eq!(
            read("a,b,winner,loser\nAnn,Bob,Ann,Cy\nAnn,Bob,Ann,Ann", &[]),
            [
                "2: loser is `Cy`, who is not one of its fighters",
                "3: its cells disagree about the result"
            ]
        );
        let twins = "a,b,result,Result\nAnn,Bob,1,0".into();
        let twins = read_results(twins, &ImportOptions::default(), Destination::History);
        let cause = "columns 3 and 4 could both be `result`";
        assert!(twins.is_err_and(|error| error.cause == cause.into()));
        let text = "a,b,a_score,b_score,result\nAnn,Bob,2,,\nAnn,Bob,-1,2,\nAnn,,2,1,\nAnn,Bob,2,1,tie\nAnn,Bob,,,Cy\nAnn,Bob,1,1,,9";
        assert_eq!(
            read(text, &[]),
            [
                "2: it has only one of its two scores",
                "3: a_score is `-1`, and not a whole number from 0",
                "4: it has a result, but not both of its fighters",
                "5: its cells disagree about the result",
                "6: result is `Cy`, which is no score, no tie and not one of its fighters",
                "7: it has more cells than there are titles",
            ]
        );
    }
}
