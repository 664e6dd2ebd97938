//! The sections that list a tournament's matches: the fixtures, a round's pairing sheet, all matches, and the entries.

use std::rc::Rc;

use itertools::Itertools;

use super::amendment_rows::AmendmentRow;
use super::engine::log::{Decision, Entry};
use super::engine::scoreboard::{Match, Status};
use super::report::StoredTournament;
use crate::model::words::first_few;
use crate::model::{Cell, MatchId, Named, Score, Seat, Table, in_points, row};
use crate::report::{Audience, Section, column_of};

const PREVIEWED_MATCHES: usize = 40;

/// The cells `board station scheduled_on`.
fn whereabouts(one: &Match) -> Vec<Cell> {
    row![
        one.board,
        one.station,
        one.scheduled_on.map(|day| day.to_string())
    ]
}

impl StoredTournament {
    /// A seat and its name.
    fn fighter(&self, seat: Option<Seat>) -> Vec<Cell> {
        row![seat, seat.map(|seat| &self.lineup.at(seat).name)]
    }

    fn match_at(&self, id: MatchId) -> &Match {
        &self.tournament.scoreboard.matches()[id.index()]
    }

    /// `match stage round a_seat a_name b_seat b_name`.
    fn pairing(&self, id: MatchId) -> Vec<Cell> {
        let one = self.match_at(id);
        let [a, b] = one.sides.map(|side| self.fighter(side));
        [row![id, one.round.stage.name(), one.round.number], a, b].concat()
    }

    fn stages(&self, section: Section) -> Section {
        let matches = self.tournament.scoreboard.matches();
        let stages = matches.iter().map(|one| one.round.stage);
        self.with_side_names(section)
            .hiding_if(stages.dedup().count() <= 1, "stage")
    }

    fn with_side_names(&self, section: Section) -> Section {
        match &self.tournament.settings.sides {
            Some([a, b]) => section.titling(&[("a_name", a), ("b_name", b)]),
            None => section,
        }
    }

    /// Exported and with its scores filled in, this section is a results file. Those come last, unless it has stations or days.
    pub(super) fn fixtures(self: &Rc<Self>) -> Section {
        let scoreboard = &self.tournament.scoreboard;
        let (stored, ready) = (
            self.clone(),
            scoreboard.ready().map(|(id, _)| id).collect_vec(),
        );
        let count = ready.len();
        let has_days = scoreboard
            .ready()
            .any(|(_, one)| one.scheduled_on.is_some());
        let is_placed = has_days || self.tournament.settings.stations.is_some();
        let row = move |at: usize| {
            let mut cells = [stored.pairing(ready[at]), Score::cells(None)].concat();
            cells.extend(
                is_placed
                    .then(|| whereabouts(stored.match_at(ready[at])))
                    .into_iter()
                    .flatten(),
            );
            cells
        };
        let places = if is_placed {
            "board station scheduled_on"
        } else {
            ""
        };
        let columns =
            &format!("match stage round a_seat a_name b_seat b_name a_score b_score {places}");
        let in_round = scoreboard.ready_in_round().count();
        self.stages(Section::empty("fixtures", "To be played", columns))
            .streaming(count, row)
            .hiding("a_score b_score board")
            .hiding_if(self.tournament.settings.stations.is_none(), "station")
            .hiding_if(!has_days, "scheduled_on")
            .sparing("a_seat b_seat stage round")
            .hiding(self.seats("a_seat b_seat"))
            .previewing(in_round.clamp(PREVIEWED_MATCHES / 4, PREVIEWED_MATCHES))
    }

    /// The sheet to pin up: a round board by board, with the points that each had before it, and then who is not playing.
    pub(super) fn pairing_sheet(&self, round: u32) -> Section {
        let (tournament, wording) = (&self.tournament, self.wording());
        let is_in_round =
            |(_, one): &(MatchId, &Match)| tournament.main_round_of(one.round) == round;
        let mut matches = tournament
            .scoreboard
            .numbered()
            .filter(is_in_round)
            .collect_vec();
        matches.sort_by_key(|(_, one)| (one.round, one.board.is_none(), one.board));
        let rows = matches.iter().map(|&(id, one)| {
            let side = |side: usize| {
                let is_known = one.sides[side].is_some() || one.status == Status::Waiting;
                row![
                    one.sides[side],
                    is_known.then(|| wording.side(id, one, side))
                ]
            };
            let facts = row![
                id,
                one.round.stage.name(),
                one.round.number,
                one.status.name(),
                self.in_short(one)
            ];
            [facts, side(0), side(1), whereabouts(one)].concat()
        });
        let columns = "match stage round status result a_seat a_name b_seat b_name board station scheduled_on";
        let mut table = Table::new(columns, rows);
        let before = tournament.after_round(round.saturating_sub(1));
        let before = before.as_counted();
        let points = column_of(
            Seat::all(self.lineup.contenders.len()).map(|seat| in_points(before.points(seat))),
        );
        for (side, column) in ["a_total", "b_total"].into_iter().enumerate() {
            let seats = matches
                .iter()
                .map(|(_, one)| one.sides[side].filter(|_| tournament.bracket.is_none()));
            table.add_column(
                column,
                seats
                    .map(|seat| seat.map(|seat| points[seat.index()].clone()).into())
                    .collect(),
            );
        }

        let mut is_paired = vec![false; points.len()];
        matches
            .iter()
            .flat_map(|(_, one)| one.seats())
            .for_each(|seat| is_paired[seat.index()] = true);
        let idle = tournament
            .playing()
            .filter(|seat| !is_paired[seat.index()] && tournament.bracket.is_none());
        let idle = first_few(idle.map(|seat| wording.label(seat)), 12);
        let note = (!idle.is_empty()).then(|| format!("Not playing in this round: {idle}."));
        let section = Section::new("pairings", format!("Round {round}"), table)
            .leading_with(
                "stage board station match scheduled_on a_name a_total result b_name b_total",
            )
            .hiding("round status a_seat b_seat")
            .hiding_if(
                matches.iter().map(|(_, one)| one.round.stage).all_equal(),
                "stage",
            )
            .hiding_if_empty("station scheduled_on a_total b_total")
            .titling(&[
                ("a_name", "side a"),
                ("a_total", "points"),
                ("b_name", "side b"),
                ("b_total", "points"),
                ("scheduled_on", "day"),
            ])
            .sparing("match a_total b_total")
            .filled_in_by_hand("result")
            .previewing(usize::MAX);
        let notes = self.how_paired(round).into_iter().chain(note);
        notes.fold(self.with_side_names(section), Section::noting)
    }

    /// A decided match's result as a results file would have it.
    fn in_short(&self, one: &Match) -> Option<String> {
        let won = |side: usize| {
            if one.sides[side].is_some() && one.sides[side] == one.outcome.winner {
                '+'
            } else {
                '-'
            }
        };
        let winner = one
            .outcome
            .winner
            .map(|seat| self.wording().label(seat).to_owned());
        match (one.status, one.outcome.score) {
            (Status::Waiting | Status::Ready, _) => None,
            (Status::Bye | Status::Absent, _) => Some(one.status.to_string()),
            (Status::Forfeit, _) => Some(format!("{}/{}", won(0), won(1))),
            (_, Some(score)) if !score.is_level() || winner.is_none() => Some(score.to_string()),
            _ => winner.or(Some("tie".to_owned())),
        }
    }

    pub(super) fn matches(self: &Rc<Self>, entries: Rc<[Entry]>) -> Section {
        let (stored, rematches) = (self.clone(), self.tournament.rematches());
        let decisions = entries.iter().filter_map(|entry| entry.action.decision());
        let has_details = decisions.into_iter().any(|one| !one.detail().is_empty());
        let row = move |at: usize| {
            let id = MatchId::from_index(at);
            let one = stored.match_at(id);
            let entry_at = |step| entries.binary_search_by_key(&step, |entry| entry.step).ok();
            let entry = one.step.and_then(entry_at).map(|at| &entries[at]);
            let entry = entry.filter(|_| one.has_result());
            let (is_upset, is_rematch) = (
                stored.tournament.is_upset(one),
                rematches.binary_search(&id).is_ok(),
            );
            let remark = match one.status {
                Status::Played | Status::Entered if is_upset => Some("upset"),
                Status::Played | Status::Entered => one.outcome.winner.is_none().then_some("tie"),
                _ => Some(one.status.name()),
            };
            let remarks = itertools::chain(remark, is_rematch.then_some("rematch")).join(", ");
            let decision = entry
                .and_then(|entry| entry.action.decision())
                .filter(|_| one.outcome.score.is_some());
            [
                stored.pairing(id),
                Score::cells(one.outcome.score),
                stored.fighter(one.outcome.winner),
                row![
                    one.status.name(),
                    entry.and_then(Entry::day).map(|day| day.to_string()),
                    is_upset,
                    one.outcome.score.map(|score| score.to_string()),
                    Some(remarks).filter(|text| !text.is_empty()),
                    decision.and_then(|decision| decision.score_in(one)?.detail())
                ],
                whereabouts(one),
            ]
            .concat()
        };
        let columns = "match stage round a_seat a_name b_seat b_name a_score b_score winner_seat \
                       winner_name status played_on is_upset score remark in_detail board station scheduled_on";
        let matches = self.tournament.scoreboard.matches();
        // Text output leaves this out, since the bracket or cross-table shows the same.
        let audience = match matches.iter().any(Match::has_result) {
            true => Audience::Pages,
            false => Audience::Programs,
        };
        let section = self
            .stages(Section::empty("matches", "Matches", columns))
            .streaming(matches.len(), row)
            .hiding("a_score b_score played_on is_upset board station scheduled_on")
            .hiding(self.seats("a_seat b_seat winner_seat"))
            .hiding_if(!has_details, "in_detail")
            .hiding_if_empty("score remark")
            .sparing("a_seat b_seat winner_seat stage remark status in_detail winner_name round")
            .only_for(audience);
        match self.tournament.settings.has_ranked_seeds {
            true => section
                .hiding("status")
                .noting("In an upset, the worse seed has won."),
            false => section.hiding("remark").hiding_if(
                matches.iter().all(|one| one.duellists().is_some()),
                "status",
            ),
        }
    }

    pub(super) fn entries(&self, entries: &[Entry]) -> Section {
        let rows = entries.iter().map(|entry| {
            let outcome = entry
                .action
                .decision()
                .map(Decision::outcome)
                .unwrap_or_default();
            let amendment = entry
                .action
                .amendment()
                .map(|one| AmendmentRow::new(entry.step, one));
            let (amendment, [a, b]) = (amendment.unwrap_or_default(), entry.action.sides());
            [
                row![
                    entry.number,
                    entry.step,
                    entry.action.match_id(),
                    entry.action.name()
                ],
                self.fighter(a),
                self.fighter(b),
                Score::cells(outcome.score),
                self.fighter(outcome.winner),
                row![entry.is_correction, entry.undoes, &entry.entered_at.utc],
                row![
                    amendment.round,
                    amendment.points.map(in_points),
                    amendment.note
                ],
            ]
            .concat()
        });
        let columns = "entry step match action a_seat a_name b_seat b_name a_score b_score winner_seat winner_name is_correction undoes entered_at for_round worth note";
        Section::new("entries", "What was entered", Table::new(columns, rows))
            .hiding("step a_seat b_seat winner_seat is_correction entered_at")
            .hiding_if_empty("undoes a_score b_score for_round worth note")
            .titling(&[("for_round", "round"), ("a_score", "a"), ("b_score", "b")])
            .sparing("winner_name")
            .only_for(Audience::Programs)
    }
}
