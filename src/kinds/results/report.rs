//! The report of imported results.

use itertools::Itertools;

use super::{ImportedMatches, Scoring, played};
use crate::error::Result;
use crate::kinds::duels::Lineup;
use crate::kinds::tournament::engine::log::Decision;
use crate::kinds::tournament::{self, engine::Tournament};
use crate::kinds::{Battle, Request};
use crate::message::Action;
use crate::model::words::count;
use crate::model::{Cell, FullScore, Named, Score, Seat, Table, Tally, row};
use crate::report::{Order, Report, Section};
use crate::store::Store;

struct StoredResults {
    imported: ImportedMatches,
    lineup: Lineup,
}

pub fn report(store: &Store, battle: &Battle, request: &Request) -> Result<Report> {
    let stored = StoredResults::new(store, battle)?;
    let summary = stored.summary();
    let ratings = Action::Rate(battle.id.0);
    let advice = message!(
        "`{}` weighs each result by the strength of the foe.",
        ratings
    );
    let [standings, cross_table] = stored.table(&Scoring::read(store, battle.id)?, request.top)?;
    let sections = vec![standings, cross_table, stored.matches()];
    Ok(battle
        .report("standings", sections)
        .leading([summary.into(), advice]))
}

pub fn outcome(store: &Store, battle: &Battle) -> Result<Vec<String>> {
    Ok(vec![StoredResults::new(store, battle)?.summary()])
}

impl StoredResults {
    fn new(store: &Store, battle: &Battle) -> Result<Self> {
        Ok(Self {
            imported: ImportedMatches::read(store, battle.id)?,
            lineup: Lineup::read(store, battle)?,
        })
    }

    fn summary(&self) -> String {
        summary(&self.imported.decisions, self.lineup.contenders.len()) + "."
    }

    /// The standings and the cross-table that a league of these matches would have.
    fn table(&self, scoring: &Scoring, top: Option<usize>) -> Result<[Section; 2]> {
        let decisions = &self.imported.decisions;
        let matches = decisions.iter().map(played).collect();
        let league = Tournament::of(
            scoring.settings(decisions)?,
            self.lineup.contenders.len(),
            matches,
        );
        let [mut standings, cross_table] =
            tournament::table_sections(league, self.lineup.clone(), top);
        let table = &mut standings.table;
        let tally = |row: &Vec<Cell>| {
            let [wins, losses, ties] = ["wins", "losses", "ties"].map(|name| {
                match table
                    .columns
                    .iter()
                    .position(|own| own == name)
                    .map(|at| &row[at])
                {
                    Some(Cell::Integer(number)) => *number as u64,
                    _ => 0,
                }
            });
            Tally { wins, losses, ties }
        };
        let rates = table
            .rows
            .iter()
            .map(|row| tally(row).win_rate().map(Cell::Share).into())
            .collect();
        table.add_column("win_rate", rates);
        // Programs find these where they have always been.
        table.lead_with(
            "seat fighter_id career_id name wins losses ties win_rate score_for score_against",
        );
        Ok([
            standings
                .retaining(|column| !["class", "seed", "has_withdrawn"].contains(&column))
                .hiding("win_rate"),
            cross_table,
        ])
    }

    /// Exported as a file, this section can be imported again.
    fn matches(self) -> Section {
        let decisions = self.imported.decisions.clone();
        let row = move |at: usize| {
            let one = &self.imported.decisions[at];
            let fighter =
                |seat: Option<Seat>| row![seat, seat.map(|seat| &self.lineup.at(seat).name)];
            let [a, b] = one.sides;
            [
                row![one.id, one.played_on.map(|day| day.to_string())],
                fighter(Some(a)),
                fighter(Some(b)),
                Score::cells(one.outcome().score),
                fighter(one.winner),
                row![
                    one.status().name(),
                    one.score.as_ref().and_then(FullScore::detail)
                ],
            ]
            .concat()
        };
        let columns = "match played_on a_seat a_name b_seat b_name a_score b_score winner_seat \
                       winner_name status in_detail";
        let has_forfeit = decisions.iter().any(|one| one.is_forfeit);
        Section::new("matches", "Matches", Table::new(columns, []))
            .streaming(decisions.len(), row)
            .hiding("a_seat b_seat winner_seat")
            .sparing("in_detail status played_on winner_name")
            .hiding_if(!has_forfeit, "status")
            .hiding_if_empty("played_on a_score b_score in_detail")
            .titling(&[("a_score", "a"), ("b_score", "b")])
            .ordered(Order::LatestLast)
            .previewing(10)
            .noting("A match without a winner is a tie.")
    }
}

/// `3 matches among 4 fighters, from 2026-03-01 to 2026-03-08`.
pub fn summary(decisions: &[Decision], fighters: usize) -> String {
    let days = decisions.iter().filter_map(|one| one.played_on);
    let span = match days.minmax().into_option() {
        Some((first, last)) if first == last => format!(", on {first}"),
        Some((first, last)) => format!(", from {first} to {last}"),
        None => String::new(),
    };
    let matches = count(decisions.len(), "match");
    format!("{matches} among {}{span}", count(fighters, "fighter"))
}
