//! The report of imported results.

use std::cmp::Reverse;

use itertools::Itertools;

use super::ImportedMatches;
use crate::error::Result;
use crate::kinds::duels::Lineup;
use crate::kinds::tournament::engine::log::Decision;
use crate::kinds::{Battle, Request};
use crate::message::Action;
use crate::model::words::count;
use crate::model::{Cell, FullScore, Named, Score, Seat, Table, Tally, halves_cell, row};
use crate::report::{Order, Report, Section};
use crate::sorting::Ordered;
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
    let sections = vec![stored.standings(request.top), stored.matches()];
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

    fn standings(&self, top: Option<usize>) -> Section {
        let scoreboard = self.imported.scoreboard(self.lineup.contenders.len());
        let accounts = Seat::all(scoreboard.size()).map(|seat| (seat, scoreboard.account(seat)));
        let most_wins_first = accounts
            .ordered_by_key(|(_, account)| (Reverse(account.tally.wins), account.tally.losses));
        let kept = most_wins_first.take(top.unwrap_or(usize::MAX));
        let rows = kept.map(|(seat, account)| {
            let contender = self.lineup.at(seat);
            let tally @ Tally { wins, losses, ties } = account.tally;
            row![
                seat,
                contender.fighter,
                contender.career,
                &contender.name,
                wins,
                losses,
                ties,
                tally.win_rate().map(Cell::Share),
                halves_cell(account.score_for),
                halves_cell(account.score_against)
            ]
        });
        let columns =
            "seat fighter_id career_id name wins losses ties win_rate score_for score_against";
        let decisions = &self.imported.decisions;
        let has_scores = decisions.iter().any(|one| one.score.is_some());
        let table = Table::new(columns, rows);
        Section::standings("Records, the most wins first", table)
            .hiding("seat fighter_id career_id")
            .sparing("score_for score_against ties losses wins")
            .hiding_if(!has_scores, "score_for score_against")
            .titling(&[("score_for", "for"), ("score_against", "against")])
            .topped(top)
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
