//! A tournament at a glance: its bracket, or its cross-table.

use itertools::Itertools;

use super::engine::bracket::{Bracket, Feed};
use super::engine::ranking::TableLine;
use super::engine::scoreboard::{Match, Stage, Status};
use super::settings::TournamentFormat;
use super::wording::Wording;
use crate::model::words::capitalised;
use crate::model::{Cell, MatchId, Named, Seat, Table, Tally, row};
use crate::report::{BracketTree, Branch, Chart, CrossCell, CrossTable, Section, Slot};

/// A round with more matches is left out of a bracket, and so are those before it.
const MOST_IN_A_ROUND: usize = 32;
const MOST_IN_A_CROSS_TABLE: usize = 64;
/// A pair that has met more often has only its record there.
const MOST_SCORES_IN_A_CELL: u64 = 4;

const TREES: [(&str, &[Stage]); 3] = [
    ("", &[Stage::Main, Stage::GrandFinal]),
    ("Losers' bracket", &[Stage::Losers]),
    ("", &[Stage::ThirdPlace]),
];

/// The drawn bracket. Its table, for programs, says where each match takes its fighters from.
pub fn bracket(wording: Wording, bracket: &Bracket) -> Section {
    let scoreboard = &wording.tournament.scoreboard;
    let rows = scoreboard.numbered().map(|(id, one)| {
        let [a, b] = bracket
            .fixture(id)
            .feeds
            .map(|feed| feed.describe(wording.tournament));
        row![id, one.round.stage.name(), one.round.number, a, b]
    });
    let table = Table::new("match stage round a_from b_from", rows);
    let mut section = Section::new("bracket", "Bracket", table).only_drawn();
    let mut is_whole = true;
    for (title, stages) in TREES {
        let is_own = |(_, one): &(MatchId, &Match)| stages.contains(&one.round.stage);
        let own = scoreboard.numbered().filter(is_own).collect_vec();
        let rounds = own.chunk_by(|a, b| a.1.round == b.1.round).collect_vec();
        let too_large = rounds
            .iter()
            .rposition(|round| round.len() > MOST_IN_A_ROUND);
        let left_out = too_large.map_or(0, |at| at + 1);
        is_whole &= left_out == 0;
        if !own.is_empty() {
            let tree = tree(wording, bracket, title, &rounds[left_out..]);
            section = section.charting(Chart::Tree(tree));
        }
    }
    let section = section.noting(match wording.tournament.settings.has_ranked_seeds {
    true => "A number before a name is its seed, #1 is match 1, and ! marks an upset: a win of the worse seed.",
    false => "A number before a name is its seed, and #1 is match 1.",
});
    if is_whole {
        section
    } else {
        section.noting("The early rounds are too large to draw, and stand only among the matches.")
    }
}

fn tree(
    wording: Wording,
    bracket: &Bracket,
    title: &str,
    rounds: &[&[(MatchId, &Match)]],
) -> BracketTree {
    let columns = rounds.iter().enumerate();
    let drawn =
        columns.flat_map(|(column, round)| round.iter().map(move |&(id, one)| (column, id, one)));
    let branch = |(column, id, one): (usize, MatchId, &Match)| {
        let slot = |side: usize| {
            let seat = one.sides[side];
            let from = match bracket.fixture(id).feeds[side] {
                Feed::Winner(from) => drawn.clone().position(|(_, id, _)| id == from),
                Feed::Seed(_) | Feed::Loser(_) => None,
            };
            let is_winner = seat.is_some() && seat == one.outcome.winner;
            let score = match (one.outcome.score, one.status) {
                (_, Status::Forfeit) if seat.is_some() && !is_winner => "ff".to_owned(),
                (Some(score), _) => score.of_side(side),
                (None, _) => String::new(),
            };
            Slot {
                seed: seat.map(|seat| wording.tournament.entrant(seat).seed),
                label: wording.side(id, one, side),
                score,
                is_winner,
                from,
            }
        };
        Branch {
            number: id.0,
            column,
            slots: [0, 1].map(slot),
            is_upset: wording.tournament.is_notable_upset(one),
        }
    };
    let heading = |round: &&[(MatchId, &Match)]| {
        capitalised(&wording.tournament.round_name(round[0].1.round))
    };
    BracketTree {
        title: title.to_owned(),
        rounds: rounds.iter().map(heading).collect(),
        branches: drawn.clone().map(branch).collect(),
    }
}

/// A row for each fighter, the best first. A league has a column for each of them, and a Swiss for each round.
pub fn cross_table(wording: Wording, table: &[TableLine]) -> Section {
    let tournament = wording.tournament;
    let is_league = tournament.settings.format() == TournamentFormat::League;
    let section = |table| Section::new("cross_table", "Cross-table", table).only_drawn();
    if is_league && table.len() > MOST_IN_A_CROSS_TABLE {
        let too_many = format!("A league of more than {MOST_IN_A_CROSS_TABLE} has no cross-table.");
        return section(Table::new("row seat name", [])).noting(too_many);
    }
    let mut rows_by_seat = vec![None; tournament.entrants.len()];
    for (row, line) in table.iter().enumerate() {
        rows_by_seat[line.seat.index()] = Some(row);
    }
    let row_of = |seat: Seat| rows_by_seat[seat.index()];

    let columns = if is_league {
        table.len()
    } else {
        tournament.rounds_paired() as usize
    };
    let mut marks = vec![vec![CrossCell::default(); columns]; table.len()];
    // A void entrant has no row, and its matches are left out.
    let matches = tournament.scoreboard.matches().iter();
    for one in matches.filter(|one| one.seats().all(|seat| row_of(seat).is_some())) {
        for seat in one.seats() {
            let foe = one.foe_of(seat).and_then(row_of);
            let (column, text) = if is_league {
                if !one.is_decided() {
                    continue;
                }
                match one.score_for(seat) {
                    Some(score) => (foe, score.to_string()),
                    None => (foe, letter(one, seat).to_owned()),
                }
            } else {
                let column = (one.round.number as usize).checked_sub(1);
                match foe {
                    Some(foe) => (column, format!("{}{}", letter(one, seat), foe + 1)),
                    None if one.status == Status::Bye => (column, "bye".to_owned()),
                    None => (column, "abs".to_owned()),
                }
            };
            if let Some(mark) = column.and_then(|column| marks[row_of(seat)?].get_mut(column)) {
                mark.tally += one.result_for(seat);
                mark.text = match mark.tally {
                    Tally { wins, losses, ties } if mark.tally.duels() > MOST_SCORES_IN_A_CELL => {
                        format!("{wins}W {losses}L {ties}T")
                    }
                    _ => format!("{} {text}", mark.text).trim_start().to_owned(),
                };
            }
        }
    }

    let prefix = if is_league { "" } else { "R" };
    let headings = Vec::from_iter((1..=columns).map(|number| format!("{prefix}{number}")));
    let labels = Vec::from_iter(table.iter().map(|line| wording.label(line.seat).to_owned()));
    let rows = table.iter().enumerate().map(|(row, line)| {
        let cell = |mark: &CrossCell| Cell::from(Some(&mark.text).filter(|text| !text.is_empty()));
        let mut cells = row![row + 1, line.seat, &labels[row]];
        cells.extend(marks[row].iter().map(cell));
        cells
    });
    let for_programs = Table::new(&format!("row seat name {}", headings.join(" ")), rows);
    section(for_programs)
        .charting(Chart::Cross(CrossTable {
            labels,
            headings,
            marks,
            has_diagonal: is_league,
        }))
        .noting(match is_league {
            true => {
                "Each row has its own score first. W, L and T are a win, a loss \
             and a tie without one; + and - a forfeit."
            }
            false => {
                "W3 is a win against row 3, L3 a loss and T3 a tie; +3 and -3 \
             are forfeits, abs is an absence, and v3 is to be played."
            }
        })
}

fn letter(one: &Match, seat: Seat) -> &'static str {
    match (one.status, one.result_for(seat)) {
        (Status::Waiting | Status::Ready, _) => "v",
        (Status::Forfeit | Status::Bye, Tally { wins: 1, .. }) => "+",
        (Status::Forfeit | Status::Bye | Status::Absent, _) => "-",
        (_, Tally { wins: 1, .. }) => "W",
        (_, Tally { losses: 1, .. }) => "L",
        _ => "T",
    }
}
