//! The standings of a tournament: a bracket's finishing order, or a table whose rows add up.

use itertools::Itertools;

use super::engine::Tournament;
use super::engine::amendment::Amendment;
use super::engine::entrants::EntrantStatus;
use super::engine::ranking::{PARTS_OF_ONE, TableLine};
use super::report::StoredTournament;
use super::settings::Tiebreak;
use crate::kinds::duels::Standing;
use crate::kinds::duels::report::{best_places, standing_row};
use crate::message::Message;
use crate::model::words::first_few;
use crate::model::{Cell, Named, Seat, Table, count_points, halves_cell, in_points, row};
use crate::report::{Section, column_of};
use crate::sorting::Ordered;

/// The columns that a table shows only if they are not all 0.
const OCCASIONAL: &str = "byes forfeit_wins forfeit_losses absences absence_points adjustment";

fn column_name(tiebreak: Tiebreak) -> String {
    tiebreak.name().replace('-', "_")
}

impl StoredTournament {
    /// The standings of this state of the tournament, which may be an earlier one.
    pub(super) fn standings(&self, state: &Tournament, top: Option<usize>) -> Section {
        let (section, note) = match state.bracket {
            Some(_) => self.finishing_order(state, top),
            None => self.table(state, top),
        };
        let mut classes = self.lineup.contenders.iter().map(|one| one.class);
        let section = section
            .hiding("fighter_id career_id has_withdrawn")
            .hiding_if(classes.all_equal(), "class")
            .topped(top);
        let with_status = |status, what: &str| {
            let seats = state
                .seats()
                .filter(|seat| state.entrant(*seat).status == status);
            let names = first_few(seats.map(|seat| self.wording().label(seat)), 12);
            (!names.is_empty()).then(|| Message::from(format!("{what}: {names}.")))
        };
        let withdrawn = with_status(EntrantStatus::Withdrawn, "Withdrawn");
        let void = with_status(EntrantStatus::Void, "Withdrawn, and their matches left out");
        let by_hand = state
            .amendments_in_force()
            .into_iter()
            .filter_map(|one| self.note_on(one));
        let section =
            itertools::chain!(note, withdrawn, void, by_hand).fold(section, Section::noting);
        scoring(state)
            .into_iter()
            .fold(section, Section::ending_in_legend)
    }

    fn note_on(&self, amendment: &Amendment) -> Option<Message> {
        let names = first_few(
            amendment
                .seats()
                .iter()
                .map(|seat| self.wording().label(*seat)),
            12,
        );
        match amendment {
            Amendment::Adjust { points, why, .. } => {
                let why = why
                    .as_ref()
                    .map_or(String::new(), |why| format!(" ({why})"));
                Some(message!(
                    "Adjusted: {names} by {}{why}.",
                    count_points(*points)
                ))
            }
            Amendment::Order(_) => Some(message!("Put in order by hand: {names}.")),
            _ => None,
        }
    }

    /// The cells `place seat fighter_id career_id name class wins losses ties`, followed by `last`.
    fn standing(
        &self,
        state: &Tournament,
        seat: Seat,
        place: Option<u32>,
        last: Cell,
    ) -> Vec<Cell> {
        let standing = Standing {
            tally: state.scoreboard.account(seat).tally,
            ..Standing::fresh(seat)
        };
        standing_row(place, &standing, &self.lineup, last)
    }

    /// Those who are still in come first.
    fn finishing_order(
        &self,
        state: &Tournament,
        top: Option<usize>,
    ) -> (Section, Option<Message>) {
        let finishes = state.finishes();
        let by_seed = state
            .by_seed()
            .into_iter()
            .map(|seat| (seat, finishes[seat.index()]));
        let ordered = by_seed.ordered_by_key(|(_, finish)| (finish.place, finish.out_in.is_some()));
        let places = ordered.clone().map(|(_, finish)| finish.place);
        let (kept, note) = best_places(&places.collect_vec(), top);
        let rows = ordered.take(kept).map(|(seat, finish)| {
            let eliminated_round = state.eliminated_round(finish);
            let mut cells = self.standing(state, seat, finish.place, eliminated_round.into());
            let (out_in, entrant) = (
                finish.out_in.map(|round| state.round_name(round)),
                state.entrant(seat),
            );
            cells.extend(row![out_in, entrant.has_withdrawn(), entrant.seed]);
            cells
        });
        let columns = "place seat fighter_id career_id name class wins losses ties eliminated_round last_match has_withdrawn seed";
        let section = Section::standings("Finishing order", Table::new(columns, rows))
            .leading_with("place seed seat")
            .hiding("ties eliminated_round")
            .hiding(self.seats("seat"))
            .hiding_if_empty("place last_match");
        (section, note)
    }

    fn table(&self, state: &Tournament, top: Option<usize>) -> (Section, Option<Message>) {
        let (lines, counted) = (state.table(), state.as_counted());
        let places = lines.iter().map(|line| Some(line.place));
        let (kept, note) = best_places(&places.collect_vec(), top);
        let lines = &lines[..kept];
        let account = |line: &TableLine| counted.scoreboard.account(line.seat);
        let in_points = |points: &dyn Fn(&TableLine) -> i64| {
            column_of(lines.iter().map(|line| in_points(points(line))))
        };
        let rows = lines
            .iter()
            .zip(in_points(&|line| line.points))
            .map(|(line, points)| {
                let (mut cells, account) = (
                    self.standing(&counted, line.seat, Some(line.place), points),
                    account(line),
                );
                let has_withdrawn = state.entrant(line.seat).has_withdrawn();
                cells.extend(row![
                    halves_cell(account.score_for),
                    halves_cell(account.score_against),
                    has_withdrawn
                ]);
                cells
            });
        let columns = "place seat fighter_id career_id name class wins losses ties match_points score_for score_against has_withdrawn";
        let mut table = Table::new(columns, rows);
        let tiebreaks = &state.settings.tiebreaks;
        for (at, tiebreak) in tiebreaks.iter().enumerate() {
            let name = column_name(*tiebreak);
            if !table.columns.contains(&name) {
                let value = |line: &TableLine| line.tiebreaks[at] as f64 / PARTS_OF_ONE as f64;
                table.add_column(&name, column_of(lines.iter().map(value)));
            }
        }
        let whole = |number: &dyn Fn(&TableLine) -> i64| {
            lines.iter().map(|line| number(line).into()).collect()
        };
        table.add_column("played", whole(&|line| account(line).tally.duels() as i64));
        table.add_column("byes", whole(&|line| account(line).byes));
        table.add_column("forfeit_wins", whole(&|line| account(line).forfeit_wins));
        table.add_column(
            "forfeit_losses",
            whole(&|line| account(line).forfeit_losses),
        );
        table.add_column("absences", whole(&|line| account(line).absences));
        table.add_column(
            "absence_points",
            in_points(&|line| account(line).absence_points),
        );
        table.add_column(
            "adjustment",
            in_points(&|line| state.entrant(line.seat).adjustment),
        );
        table.add_column("seed", whole(&|line| state.entrant(line.seat).seed.into()));

        // What the points are the sum of comes before them, and what breaks their ties after.
        let ranking = tiebreaks
            .iter()
            .filter(|one| **one != Tiebreak::Wins)
            .map(|one| column_name(*one))
            .join(" ");
        let order =
            format!("place seat name played wins losses ties {OCCASIONAL} match_points {ranking}");
        let order = order.replace("score_for", "score_for score_against");
        let has_scores = counted
            .scoreboard
            .matches()
            .iter()
            .filter_map(|one| one.outcome.score)
            .any(|score| !score.is_of_one_game());
        let section = Section::standings("Standings", table)
            .leading_with(&order)
            .hiding("class seed")
            .hiding(self.seats("seat"))
            .hiding_if_zero(OCCASIONAL)
            .hiding_if(!has_scores, "score_against")
            .hiding_if(!has_scores && !tiebreaks.contains(&Tiebreak::ScoreFor), "score_for")
            .sparing("score_against score_for absences forfeit_losses played sonneborn_berger head_to_head seat losses ties wins")
            .titling(&[
                ("wins", "won"),
                ("losses", "lost"),
                ("ties", "tied"),
                ("forfeit_wins", "ff+"),
                ("forfeit_losses", "ff-"),
                ("absences", "abs"),
                ("absence_points", "abs+"),
                ("adjustment", "adj"),
                ("match_points", "points"),
                ("score_for", "for"),
                ("score_against", "against"),
                                ("score_difference", "diff"),
                ("score_ratio", "ratio"),
                ("buchholz_cut_1", "cut-1"), ("sonneborn_berger", "sb"),
                ("head_to_head", "h2h"),
            ]);
        (section, note)
    }
}

/// How the columns of a table add up to its points, and what ranks those who are level.
fn scoring(state: &Tournament) -> Option<Message> {
    let settings = &state.settings;
    let [win, tie, loss] = settings.points.as_array().map(in_points);
    let counted = state.as_counted();
    let accounts = counted.seats().map(|seat| counted.scoreboard.account(seat));
    let mut sentences = vec![format!(
        "A win is worth {win}, a tie {tie} and a loss {loss}."
    )];
    if accounts.clone().any(|account| account.byes > 0) {
        sentences.push(format!(
            "A bye is worth {}.",
            in_points(settings.points.bye)
        ));
    }
    if accounts
        .clone()
        .any(|account| account.forfeit_wins + account.forfeit_losses > 0)
    {
        sentences.push(format!(
            "A forfeit won (ff+) is worth {win}, and one lost (ff-) 0."
        ));
    }
    if accounts.clone().any(|account| account.absences > 0) {
        let with_points = accounts.clone().any(|account| account.absence_points > 0);
        let worth = if with_points {
            "bring the points under abs+"
        } else {
            "are worth 0"
        };
        sentences.push(format!("Absences (abs) {worth}."));
    }
    let titled = |tiebreak: &Tiebreak| match tiebreak {
        Tiebreak::SonnebornBerger => format!("{tiebreak} (sb)"),
        _ => tiebreak.to_string(),
    };
    sentences.push(format!(
        "Those level on points go by {}.",
        settings.tiebreaks.iter().map(titled).join(", then ")
    ));
    state.bracket.is_none().then(|| sentences.join(" ").into())
}
