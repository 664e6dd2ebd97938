//! From the bytes of a file to the results of matches.

use itertools::Itertools;

use super::cells::{self, Decimal};
use super::grid::Row;
use super::titles::{is_called, squash};
use super::{Options, RowFault, header, read_grid};
use crate::error::{Error, Result};
use crate::model::definition::Override;
use crate::model::spreadsheet::unguarded;
use crate::model::words::{excerpt, fold, same_name};
use crate::model::{
    Claim, FighterRef, MatchId, Named, Side, Slip, Winner, named_enum, parse_score,
};

/// The header may have titles and notes above it, up to so many.
const ROWS_SEARCHED: usize = 30;

named_enum! {
    Field {
        Match = "match",
        A = "a",
        B = "b",
        AScore = "a_score",
        BScore = "b_score",
        Result = "result",
        Winner = "winner",
        Loser = "loser",
    }
}

impl Field {
    /// Squashed, the best first.
    fn titles(self) -> &'static str {
        match self {
            Self::Match => "match matchno matchnumber",
            Self::A => {
                "a aname hometeam home player1 playera team1 teama fighter1 fightera p1 white"
            }
            Self::B => {
                "b bname awayteam away visitor player2 playerb team2 teamb fighter2 fighterb p2 black"
            }
            Self::AScore => {
                "ascore scorea homescore homegoals score1 player1score team1score p1score"
            }
            Self::BScore => {
                "bscore scoreb awayscore awaygoals score2 player2score team2score p2score"
            }
            Self::Result => "result score outcome",
            Self::Winner => "winner winnername",
            Self::Loser => "loser losername",
        }
    }
}

pub struct Results {
    /// Each with its line.
    pub slips: Vec<(u32, Slip)>,
    /// How many rows have no result yet.
    pub unplayed: usize,
    pub faults: Vec<RowFault>,
    pub notes: Vec<String>,
}

struct Columns {
    titles: Vec<String>,
    /// By field.
    positions: Vec<Option<usize>>,
}

/// What a cell says of who won.
#[derive(PartialEq)]
enum Verdict {
    Won(Winner),
    Tie,
}

pub fn read_results(bytes: Vec<u8>, options: &Options) -> Result<Results> {
    let mut notes = Vec::new();
    let (grid, _) = read_grid(bytes, options, &mut notes, &|_| ())?;
    let headers = match &grid.keys {
        Some(keys) => vec![(keys.clone(), 0)],
        None => {
            let titles = |row: Row| row.cells().map(str::to_owned).collect_vec();
            grid.rows_from(0)
                .take(ROWS_SEARCHED)
                .map(titles)
                .zip(1..)
                .collect()
        }
    };
    let (columns, first_row) = find_columns(headers, &options.maps)?;

    let mut results = Results {
        slips: Vec::new(),
        unplayed: 0,
        faults: grid.faults.clone(),
        notes,
    };
    for row in grid.rows_from(first_row).filter(|row| !is_remark(*row)) {
        match columns.slip(row) {
            Ok(Some(slip)) => results.slips.push((row.line(), slip)),
            Ok(None) => results.unplayed += 1,
            Err(problem) => results.faults.push(RowFault {
                line: row.line(),
                problem,
            }),
        }
    }
    Ok(results)
}

/// The first of these rows whose titles say who played and how it ended, with the row after it.
fn find_columns(headers: Vec<(Vec<String>, usize)>, maps: &[Override]) -> Result<(Columns, usize)> {
    let names = || Field::ALL.iter().map(|field| field.name());
    if let Some(map) = maps
        .iter()
        .find(|map| Field::from_name(&fold(&map.key)).is_none())
    {
        return Err(
            Error::usage(format!("--map: a result has no field `{}`", map.key))
                .suggest(&map.key, names()),
        );
    }
    let widest = headers.iter().rev().max_by_key(|(titles, _)| titles.len());
    let seen = widest.map(|(titles, _)| {
        format!(
            "its columns are {}",
            titles
                .iter()
                .take(30)
                .map(|title| excerpt(title))
                .join(", ")
        )
    });
    let mut candidates = headers
        .into_iter()
        .filter_map(|(titles, next)| Some((Columns::new(titles, maps)?, next)));
    candidates.find(|(columns, _)| columns.suffice()).ok_or_else(|| {
        Error::failed("no row of titles says who played and how it ended")
            .details(seen)
            .hint("a results file has `a` and `b` or `match`, with `a_score` and `b_score` or `result`; or `winner` and `loser`")
            .hint("--map names a column for a field, as in --map a=Red")
    })
}

impl Columns {
    /// `None` unless every column that `maps` names is there.
    fn new(titles: Vec<String>, maps: &[Override]) -> Option<Self> {
        let mapped = |map: &Override| {
            let by_number = map
                .value
                .parse::<usize>()
                .ok()
                .filter(|number| (1..=titles.len()).contains(number));
            titles
                .iter()
                .position(|title| is_called(title, &map.value))
                .or(by_number.map(|number| number - 1))
        };
        let taken: Vec<usize> = maps.iter().map(mapped).collect::<Option<_>>()?;
        let position = |field: &Field| {
            let called = |word| titles.iter().position(|title| squash(title) == word);
            match maps
                .iter()
                .position(|map| same_name(&map.key, field.name()))
            {
                Some(at) => Some(taken[at]),
                None => field
                    .titles()
                    .split(' ')
                    .filter_map(called)
                    .find(|column| !taken.contains(column)),
            }
        };
        Some(Self {
            positions: Field::ALL.iter().map(position).collect(),
            titles,
        })
    }

    fn position(&self, field: Field) -> Option<usize> {
        self.positions[field as usize]
    }

    fn has(&self, fields: &[Field]) -> bool {
        fields.iter().all(|field| self.position(*field).is_some())
    }

    fn suffice(&self) -> bool {
        use Field::*;
        let says_who = self.has(&[A, B]) || self.has(&[Match]);
        let says_how = self.has(&[AScore, BScore]) || self.has(&[Result]) || self.has(&[Winner]);
        says_who && says_how || self.has(&[Winner, Loser])
    }

    fn text<'a>(&self, row: Row<'a>, field: Field) -> Option<&'a str> {
        Some(row.cell(self.position(field)?)).filter(|cell| !cell.is_empty())
    }

    /// A name may well be `Nan`, but no number is.
    fn number(&self, row: Row, field: Field) -> Result<Option<u32>, String> {
        let Some(cell) = self
            .text(row, field)
            .filter(|cell| !cells::is_missing(cell))
        else {
            return Ok(None);
        };
        let whole = cell.strip_suffix(".0").unwrap_or(cell).parse();
        whole.map(Some).map_err(|_| {
            format!(
                "{field} is {}, and not a whole number from 0",
                excerpt(cell)
            )
        })
    }

    /// `None` for a match that has no result yet.
    fn slip(&self, row: Row) -> Result<Option<Slip>, String> {
        if row.used_width() > self.titles.len() {
            return Err("it has more cells than there are titles".to_owned());
        }
        let is_by_winner =
            !self.has(&[Field::A, Field::B]) && self.has(&[Field::Winner, Field::Loser]);
        let fields = if is_by_winner {
            [Field::Winner, Field::Loser]
        } else {
            [Field::A, Field::B]
        };
        let names = fields.map(|field| self.text(row, field));
        let claim = match is_by_winner {
            true => names.iter().any(Option::is_some).then_some(Claim::Sides {
                score: None,
                winner: Some(Winner::Side(Side::A)),
            }),
            false => self.claim(row, names)?,
        };
        let Some(claim) = claim else { return Ok(None) };
        let number = self.number(row, Field::Match)?.map(MatchId);
        let sides = match (names, number) {
            ([Some(a), Some(b)], _) => Some([fighter(a)?, fighter(b)?]),
            ([None, None], Some(_)) => None,
            _ => return Err("it has a result, but not both of its fighters".to_owned()),
        };
        Ok(Some(Slip {
            number,
            sides,
            claim,
        }))
    }

    fn claim(&self, row: Row, names: [Option<&str>; 2]) -> Result<Option<Claim>, String> {
        let mut scores = match [
            self.number(row, Field::AScore)?,
            self.number(row, Field::BScore)?,
        ] {
            [Some(a), Some(b)] => vec![[a, b]],
            [None, None] => Vec::new(),
            _ => return Err("it has only one of its two scores".to_owned()),
        };
        let mut verdicts = Vec::new();
        for field in [Field::Result, Field::Winner] {
            let is_said = |cell: &&str| {
                names.contains(&Some(cell)) || !cells::is_missing(cell) && *cell != "*"
            };
            let Some(cell) = self.text(row, field).filter(is_said) else {
                continue;
            };
            match parse_score(cell) {
                // Beside scores, 1-0 says only who won.
                Ok([1, 0]) if !scores.is_empty() => {
                    verdicts.push(Verdict::Won(Winner::Side(Side::A)))
                }
                Ok([0, 1]) if !scores.is_empty() => {
                    verdicts.push(Verdict::Won(Winner::Side(Side::B)))
                }
                Ok(score) if !names.contains(&Some(cell)) => scores.push(score),
                _ => verdicts.push(self.verdict(field, cell, names)?),
            }
        }
        let is_level = scores.iter().all(|[a, b]| a == b);
        if !scores.iter().all_equal()
            || !verdicts.iter().all_equal()
            || verdicts.contains(&Verdict::Tie) && !is_level
        {
            return Err("its cells disagree about the result".to_owned());
        }
        Ok(match (scores.pop(), verdicts.pop()) {
            (None, None) => None,
            (score, Some(Verdict::Won(winner))) => Some(Claim::Sides {
                score,
                winner: Some(winner),
            }),
            (score, Some(Verdict::Tie) | None) => Some(Claim::Sides {
                score,
                winner: None,
            }),
        })
    }

    fn verdict(
        &self,
        field: Field,
        cell: &str,
        names: [Option<&str>; 2],
    ) -> Result<Verdict, String> {
        let titles = [Field::A, Field::B]
            .map(|side| self.position(side).map(|column| &*self.titles[column]));
        for words in [names, titles] {
            match words.map(|word| word.is_some_and(|word| same_name(word, cell))) {
                [true, false] => return Ok(Verdict::Won(Winner::Side(Side::A))),
                [false, true] => return Ok(Verdict::Won(Winner::Side(Side::B))),
                _ => {}
            }
        }
        let is_tie = ["tie", "draw", "½", "½-½", "1/2-1/2", "0.5-0.5"]
            .contains(&&*fold(cell).replace('–', "-").replace(' ', ""));
        match cells::any_number(cell, Decimal::Point).filter(|_| field == Field::Result) {
            _ if is_tie => Ok(Verdict::Tie),
            Some(0.5) => Ok(Verdict::Tie),
            Some(1.0) => Ok(Verdict::Won(Winner::Side(Side::A))),
            Some(0.0) => Ok(Verdict::Won(Winner::Side(Side::B))),
            None if names == [None, None] => Ok(Verdict::Won(Winner::Named(fighter(cell)?))),
            _ => Err(format!(
                "{field} is {}, which is no score, no tie and not one of its fighters",
                excerpt(cell)
            )),
        }
    }
}

fn is_remark(row: Row) -> bool {
    header::is_comment(row) && row.filled() == 1
}

/// Our own list of fixtures has kept a spreadsheet from running the name.
fn fighter(cell: &str) -> Result<FighterRef, String> {
    unguarded(cell).parse()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each row as `match a b score winner`, or its fault.
    fn read(text: &str, maps: &[&str]) -> Vec<String> {
        let options = Options {
            maps: crate::testing::settings(maps),
            ..Options::default()
        };
        let results = read_results(text.into(), &options).unwrap();
        let slips = results.slips.iter().map(
            |(
                _,
                Slip {
                    number,
                    sides,
                    claim,
                },
            )| {
                let Claim::Sides { score, winner } = claim else {
                    panic!("{claim:?}")
                };
                let winner = winner.as_ref().map(|winner| match winner {
                    Winner::Side(side) => format!("{side:?}"),
                    Winner::Named(name) => name.to_string(),
                });
                let parts = [
                    number.map(|id| id.to_string()),
                    sides.as_ref().map(|sides| sides.iter().join(" ")),
                    score.map(|score| score.iter().join("-")),
                    winner,
                ];
                parts.into_iter().flatten().join(" ").replace('`', "")
            },
        );
        slips
            .chain(
                results
                    .faults
                    .iter()
                    .map(|fault| format!("{}: {}", fault.line, fault.problem)),
            )
            .collect()
    }

    #[test]
    fn each_shape_of_file_is_read() {
        let cases: [(&str, &[&str]); 7] = [
            (
                "home_team,away_team,home_score,away_score\nAnn,Bob,2,1\nCy,Di,,\nNan,'=Ed,0.0,3.0",
                &["Ann Bob 2-1", "Nan =Ed 0-3"],
            ),
            (
                "Club night\n\nWhite;Black;Result\nAnn;Bob;1-0\nCy;Di;½-½\nEd;Flo;*\nGus;Hal;0,5",
                &["Ann Bob 1-0", "Cy Di", "Gus Hal"],
            ),
            (
                "player1,player2,result\nAnn,Bob,0\nCy,Di,cy\nEd,Flo,Player2\nGus,Hal,Draw",
                &["Ann Bob B", "Cy Di A", "Ed Flo B", "Gus Hal"],
            ),
            (
                "winner_name,loser_name,score\nAnn,Bob,6-4 6-3",
                &["Ann Bob A"],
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
        assert_eq!(
            read("Red,Blue,End\nAnn,Bob,2:0", &["a=red", "b=2", "result=End"]),
            ["Ann Bob 2-0"]
        );
    }

    #[test]
    fn a_row_that_means_nothing_is_a_fault() {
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
