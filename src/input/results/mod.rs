//! From the bytes of a file to the results of matches.

mod choice;
mod columns;
mod conventions;
mod dates;
mod facts;
mod header;
mod outcome;
mod reshape;
mod row;
mod sample;
mod sequence;
mod titles;

use itertools::Itertools;

use self::columns::{ResultColumns, ResultField};
pub use self::dates::DateFormat;
use self::dates::DateReader;
pub use self::header::looks_like_results;
use self::row::RowReader;
use self::sample::{Sample, is_number, is_surely_a_score, match_rows};
use self::sequence::PlayedRow;
use super::table::read_grid;
use super::{ImportOptions, RowFault};
use crate::error::{Error, Result};
use crate::message::{Message, Setting};
use crate::model::words::{count, excerpt, first_few, thousands};
use crate::model::{ReportedResult, RosterKind, ScheduledMatch, SideOrder};

pub const MAX_RESULTS_BYTES: u64 = 256 << 20;
/// As many as the largest league has matches.
const MOST_ROWS: usize = 2_500_000;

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
    /// Which column was read as what.
    pub reading: String,
    /// The other columns that have cells.
    pub left_out: Vec<String>,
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
    let options = &ImportOptions {
        kind: Some(RosterKind::Results),
        ..options.clone()
    };
    let (mut grid, format) = read_grid(bytes, options, &mut notes, &|_| ())?;
    let (mut columns, first_row) = header::find(&mut grid, options, destination, &mut notes)?;
    if grid.len() - first_row > MOST_ROWS {
        let cause = format!("it has more than {} rows", thousands(MOST_ROWS));
        return Err(Error::failed(cause).hint("split it into several files"));
    }
    let titles = columns.titles.clone();
    conventions::settle(
        &mut columns,
        match_rows(&grid, first_row, &titles),
        &mut notes,
    );
    let rows = || {
        match_rows(&grid, first_row, &titles).map(|row| (row.line(), RowReader::new(&columns, row)))
    };
    let sample = Sample::below(&grid, first_row, &titles);
    let is_worth_telling =
        |at: &usize| !titles[*at].is_empty() || sample.cells(*at).next().is_some();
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
        reading: columns.reading(),
        left_out: columns
            .unused()
            .filter(is_worth_telling)
            .map(|at| columns.quoted(at))
            .collect(),
    };
    let (mut played, mut unread_scores) = (Vec::new(), 0);
    for (line, reader) in rows() {
        match reader.reported(&date_reader) {
            Ok(Some(reported)) => {
                unread_scores += usize::from(
                    reported.claim.score().is_none()
                        && !reported.claim.is_forfeit()
                        && reader.has_text_for_a_score(),
                );
                played.push(PlayedRow {
                    line,
                    time: reader.time(),
                    reported,
                });
            }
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
            "{} without a score, since it is of a match that was given up, or cannot be read",
            count(unread_scores, "win")
        ));
    }
    if columns.has_opponents() {
        sequence::drop_second_listings(&mut played, &mut results.faults, &mut results.notes);
    }
    let played = sequence::order_within_days(played, &mut results.notes);
    let has_scores = played
        .iter()
        .any(|row| row.reported.claim.score().is_some());
    results.rows = Vec::from_iter(played.into_iter().map(|row| (row.line, row.reported)));
    results.notes.extend(match has_scores {
        true => note_away_first(&columns),
        false => note_unread_scores(&columns, &sample),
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
        .conventions
        .is_away_first
        .then(|| columns.title(ResultField::A))??;
    Some(message!(
        "the first number of a score goes to {}, whose column comes first; {} gives it to the other",
        excerpt(away),
        Setting::Map.with("a=COLUMN")
    ))
}

/// For results without scores: a note on the unused columns that could hold them.
fn note_unread_scores(columns: &ResultColumns, sample: &Sample) -> Option<Message> {
    if columns.has_scores() {
        return None;
    }
    let unused_holding = |is_such| {
        columns
            .unused()
            .filter(|at| sample.holds(*at, is_such) == Some(true))
            .collect_vec()
    };
    let (whole, halves) = (unused_holding(is_surely_a_score), unused_holding(is_number));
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
    fn sides_that_share_a_cell_or_have_a_column_each_are_told_apart() {
        for text in [
            "Fixture,Score\nAnn v Bob,3-1\nCy vs. Di,0-2",
            "Game,home_score,away_score\nBob @ Ann,3,1\nDi at Cy,0,2",
            "Ann 3-1 Bob\nCy 0 - 2 aet Di",
            "score,points\nAnn (3) - Bob (1),2\nCy (0) - Di (2) OT,0",
            "Team A,Team B,Home Score,Away Score\nAnn,Bob,3,1\nCy,Di,0,2",
            "a,b,score\nMarch,March,March\nAnn,Bob,3-1\nCy,Di,0-2",
        ] {
            assert_eq!(read(text, &[]), ["Ann Bob 3-1", "Cy Di 0-2"], "{text}");
        }
        let wide = read("Ann,Bob,Cy\n3,1,\n,0,2\n1,,1\n1,2,3", &[]);
        assert_eq!(wide[..3], ["Ann Bob 3-1", "Bob Cy 0-2", "Ann Cy 1-1"]);
        assert!(wide[3].contains("a match has two sides"));
        let headless = read("Ann,Bob,Hall,3-1\nBob,Ann,Barn,0-2", &[]);
        assert_eq!(headless, ["Ann Bob 3-1", "Bob Ann 0-2"]);
    }

    #[test]
    fn slashes_deciders_and_dates_without_a_year_need_no_flag() {
        for (text, expected) in [
            (
                "22/11/16,Ann,Bob,2/0,25/22 25/17\n15/11/16,Bob,Ann,1/2,14/25 25/23 13/25",
                ["Ann Bob 2-0", "Bob Ann 1-2"],
            ),
            (
                "a,b,result\nAnn,Bob,1-0\nCy,Di,1/2",
                ["Ann Bob 1-0", "Cy Di"],
            ),
            (
                "spieler1,spieler2,satz1,satz2,tiebreak\nAnn,Bob,7:6,6:3,7:5\nCy,Di,6:0,3:6,8:10",
                ["Ann Bob 2-0", "Cy Di 1-2"],
            ),
            (
                "t1,t2,winner,date\nAnn,Bob,1,11-10\nCy,Di,2,10-12",
                ["Ann Bob A", "Cy Di B"],
            ),
            (
                "Date,Home,Score,Away\nSaturday 5 April,Ann,3–1,Bob\nSun 6 Apr,Cy,0–2,Di",
                ["Ann Bob 3-1", "Cy Di 0-2"],
            ),
            (
                "Event,Bout,Outcome\nNight: A vs. B,Ann vs. Bob,W/L\nNight: A vs. B,Cy vs. Di,L/W",
                ["Ann Bob A", "Cy Di B"],
            ),
        ] {
            assert_eq!(read(text, &[]), expected, "{text}");
        }
    }

    #[test]
    fn other_columns_of_each_side_are_not_taken_for_the_sides_or_the_score() {
        for text in [
            "id1,id2,k1,k2\nAnn,Bob,2,0\nBob,Cy,2,1\nTotal,,4,1",
            "2020-02-02,Ann,http://a.example/1,2,Bob,http://a.example/2,0,2-0\n2020-02-03,Bob,http://a.example/2,2,Cy,http://a.example/3,1,2-1",
            "2020-02-02,Ann,2,Bob,0\n2020-02-03,Bob,2,Cy,1",
            "winners,nation1,score,runnersUp,nation2\nAnn,Spain,2–0,Bob,Italy\nBob,Italy,2–1,Cy,Spain",
            "rank1,shikona1,rank2,shikona2,score\nM1e,Ann,M1w,Bob,2-0\nM1w,Bob,M2e,Cy,2-1",
            "a,b,a_points,b_points,game_1,game_2,game_3\nAnn,Bob,22,9,11-4,11-5,\nBob,Cy,23,29,11-9,1-11,11-9",
            r#"{"7_16": [{"a": "Ann", "b": "Bob", "score": "2-0"}], "7_17": [{"a": "Bob", "b": "Cy", "score": "2-1"}]}"#,
        ] {
            let rows = read(text, &[])
                .into_iter()
                .map(|row| row.trim_end_matches(" A").to_owned());
            assert_eq!(rows.collect_vec(), ["Ann Bob 2-0", "Bob Cy 2-1"], "{text}");
        }
    }

    #[test]
    fn a_rank_or_a_count_is_no_part_of_a_name_but_a_namesakes_number_is() {
        let counted = "a,b,winner\nAnn (1),Bob (1),Ann (1)\nCy (1),Di (1),Di\n(9) Ann,Cy (2),Cy (2)\nBob,Di (2),Bob";
        assert_eq!(
            read(counted, &[]),
            ["Ann Bob A", "Cy Di B", "Ann Cy B", "Bob Di A"]
        );
        let namesakes = read("a,b,score\nAnn (1),Bob,1-0\nAnn (2),Bob,0-1", &[]);
        assert_eq!(namesakes, ["Ann (1) Bob 1-0", "Ann (2) Bob 0-1"]);
    }

    proptest::proptest! {
        #![proptest_config(crate::testing::seeded(600))]

        #[test]
        fn damaged_scores_dates_and_tags_give_sound_results_or_faults(
            file in 0..4usize,
            damage in proptest::collection::vec((0..300usize, 0..4usize, r#"[-0-9½é:/ ,.()\[\]{}"\n?T]{0,3}"#), 1..6),
        ) {
            let mut text = [
                "Date,Home,Away,Score\n14/08/21 7:30 pm,Ann,Bob,2-2 (3-4 pens)\nMon 4th Mar 2024,Cy,Di,7-6(5) 3-6 6-2\n45355.8,Ann,Di,½-½\n",
                "[Date \"2026.02.07\"]\n[White \"Ann\"]\n[Black \"Bob\"]\n[Result \"1-0\"]\n\n1. e4 {a} 1-0\n\n[White \"Cy\"]\n[Black \"Di\"]\n[Result \"1/2-1/2\"]\n",
                r#"[{"date": "2026-02-07T19:30:00+01:00", "team1": "Ann", "team2": "Bob", "score": {"ft": [1, 1], "et": [1, 1], "p": [3, 4]}}]"#,
                "date,match\n2026-02-07,Ann 3-1 Bob\n2026-02-08,Cy (0) - Di (2) OT\n",
            ][file].chars().collect_vec();
            for (at, lost, gained) in damage {
                let at = at % text.len();
                text.splice(at..(at + lost).min(text.len()), gained.chars());
            }
            let read = read_results(String::from_iter(text).into(), &ImportOptions::default(), Destination::History);
            for (_, one) in read.iter().flat_map(|results| &results.rows) {
                assert!(one.sides.is_some());
                assert!(one.claim.score().is_none_or(|score| score.shootout.is_none() || score.total.is_level()));
            }
        }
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
