//! The report of a tournament: its standings, its matches, and what has been entered.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;

use super::drawing;
use super::engine::Tournament;
use super::engine::log::Entry;
use super::engine::ranking::{PARTS_OF_ONE, TableLine};
use super::engine::scoreboard::{Match, SeatTotals, Status};
use super::settings::{Tiebreak, in_points};
use super::wording::Wording;
use crate::error::Result;
use crate::kinds::duels::report::{best_places, record, standing_row, with_shared_sections};
use crate::kinds::duels::{Lineup, Standing};
use crate::kinds::{Battle, Request};
use crate::message::Message;
use crate::model::words::{count, first_few};
use crate::model::{Cell, MatchId, Named, Score, Seat, Table, halves_cell, row};
use crate::report::{Audience, Report, Section};
use crate::sorting::Ordered;
use crate::store::Store;

const PREVIEWED_MATCHES: usize = 40;

/// A stored tournament, with the names of its fighters.
pub(super) struct StoredTournament {
    pub tournament: Tournament,
    pub lineup: Lineup,
    labels: Vec<String>,
}

pub fn report(store: &Store, battle: &Battle, request: &Request) -> Result<Report> {
    let stored = Rc::new(StoredTournament::new(store, battle)?);
    let (wording, tournament) = (stored.wording(), &stored.tournament);
    let (standings, drawing) = match &tournament.bracket {
        Some(bracket) => (
            stored.finishing_order(request.top),
            drawing::bracket(wording, bracket),
        ),
        None => {
            let table = tournament.table();
            (
                stored.table(&table, request.top),
                drawing::cross_table(wording, &table),
            )
        }
    };
    let entries: Rc<[Entry]> = Entry::all(store, battle.id)?.into();
    let sections = vec![
        standings.topped(request.top),
        drawing,
        stored.fixtures(),
        stored.matches(entries.clone()),
        stored.entries(&entries),
    ];
    let settings = format!(
        "{}.",
        tournament.settings.summary(tournament.scoreboard.size())
    );
    let outcome = battle.is_finished().then(|| stored.outcome());
    let mut outcome = outcome.into_iter().flatten();
    let report = battle.report("standings", sections);
    let report = report.crowning(outcome.next()).leading(outcome);
    with_shared_sections(report.leading([settings]), store, battle)
}

pub fn outcome(store: &Store, battle: &Battle) -> Result<Vec<String>> {
    StoredTournament::new(store, battle).map(|stored| stored.outcome())
}

/// In words, the results that stand and that no duel decided.
pub fn entered(store: &Store, battle: &Battle) -> Result<BTreeMap<MatchId, String>> {
    let stored = StoredTournament::new(store, battle)?;
    let matches = stored.tournament.scoreboard.numbered();
    Ok(matches
        .filter(|(_, one)| matches!(one.status, Status::Entered | Status::Forfeit))
        .map(|(id, one)| (id, stored.wording().result(one)))
        .collect())
}

/// Cells with as many decimals as any of the numbers needs, so that they line up.
fn column_of(numbers: impl Iterator<Item = f64>) -> Vec<Cell> {
    let numbers = numbers.collect_vec();
    let decimals = |number: &f64| Some(number.to_string().split_once('.')?.1.len());
    let most = numbers.iter().filter_map(decimals).max().unwrap_or(0);
    let cell = |number| Cell::Rounded(number, most);
    numbers.into_iter().map(cell).collect()
}

impl StoredTournament {
    pub fn new(store: &Store, battle: &Battle) -> Result<Self> {
        let lineup = Lineup::read(store, battle)?;
        Ok(Self {
            tournament: Tournament::read(store, battle)?,
            labels: lineup.labels(),
            lineup,
        })
    }

    pub fn wording(&self) -> Wording<'_> {
        Wording {
            tournament: &self.tournament,
            labels: &self.labels,
        }
    }

    fn account(&self, seat: Seat) -> &SeatTotals {
        self.tournament.scoreboard.account(seat)
    }

    /// A seat and its name.
    fn fighter(&self, seat: Option<Seat>) -> Vec<Cell> {
        row![seat, seat.map(|seat| &self.lineup.at(seat).name)]
    }

    /// The seat columns to hide: these, or none if they are needed to tell namesakes apart.
    fn seats(&self, columns: &'static str) -> &'static str {
        let mut names = self.lineup.contenders.iter().map(|one| &one.name);
        if names.all_unique() { columns } else { "" }
    }

    fn outcome(&self) -> Vec<String> {
        let (tournament, wording) = (&self.tournament, self.wording());
        let finishes = tournament.finishes();
        let in_place = |place| {
            let seats = finishes.iter().positions(|one| one.place == Some(place));
            seats.map(|index| &self.labels[index]).collect_vec()
        };
        let mut sentences = vec![match tournament.champion() {
            Some(seat) => {
                let account = self.account(seat);
                let points = match in_points(account.points) {
                    _ if tournament.bracket.is_some() => String::new(),
                    1.0 => "1 point from ".to_owned(),
                    points => format!("{points} points from "),
                };
                let (name, record) = (wording.label(seat), record(account.tally));
                format!("Champion: {name}, with {points}{record}.")
            }
            None if in_place(1).is_empty() => {
                "No champion: all who could have won it forfeited.".to_owned()
            }
            None => format!(
                "No champion: first place is shared by {}.",
                first_few(in_place(1), 12)
            ),
        }];
        let podium = [(2, "Second"), (3, "Third")].map(|(place, word)| (in_place(place), word));
        let podium = podium.iter().filter(|(names, _)| !names.is_empty());
        let podium = podium
            .map(|(names, word)| format!("{word}: {}.", first_few(names, 12)))
            .join(" ");
        sentences.extend((!podium.is_empty()).then_some(podium));
        let rematches = tournament.rematches();
        if !rematches.is_empty() {
            let (many, which) = (count(rematches.len(), "rematch"), first_few(&rematches, 12));
            sentences.push(format!("{many} could not be avoided: match {which}."));
        }
        sentences
    }

    /// The cells `place seat fighter_id career_id name class wins losses ties`, followed by `last`.
    fn standing(&self, seat: Seat, place: Option<u32>, last: Cell) -> Vec<Cell> {
        let standing = Standing {
            tally: self.account(seat).tally,
            ..Standing::fresh(seat)
        };
        standing_row(place, &standing, &self.lineup, last)
    }

    fn standings(&self, title: &str, table: Table, note: Option<Message>) -> Section {
        let mut classes = self.lineup.contenders.iter().map(|one| one.class);
        let withdrawn =
            Seat::all(self.labels.len()).filter(|seat| self.account(*seat).has_withdrawn);
        let withdrawn = first_few(withdrawn.map(|seat| self.wording().label(seat)), 12);
        let section = Section::standings(title, table)
            .hiding("fighter_id career_id has_withdrawn")
            .hiding_if(classes.all_equal(), "class");
        let withdrawn = (!withdrawn.is_empty()).then(|| format!("Withdrawn: {withdrawn}."));
        note.into_iter()
            .chain(withdrawn.map(Message::from))
            .fold(section, Section::noting)
    }

    /// Those who are still in come first.
    fn finishing_order(&self, top: Option<usize>) -> Section {
        let finishes = Seat::all(self.labels.len()).zip(self.tournament.finishes());
        let ordered =
            finishes.ordered_by_key(|(_, finish)| (finish.place, finish.out_in.is_some()));
        let places = ordered.clone().map(|(_, finish)| finish.place);
        let (kept, note) = best_places(&places.collect_vec(), top);
        let rows = ordered.take(kept).map(|(seat, finish)| {
            let eliminated_round = self.tournament.eliminated_round(finish);
            let mut cells = self.standing(seat, finish.place, eliminated_round.into());
            let out_in = finish.out_in.map(|round| self.tournament.round_name(round));
            cells.extend(row![out_in, self.account(seat).has_withdrawn]);
            cells
        });
        let columns = "place seat fighter_id career_id name class wins losses ties eliminated_round last_match has_withdrawn";
        self.standings("Finishing order", Table::new(columns, rows), note)
            .hiding("ties eliminated_round")
            .hiding_if_empty("place last_match")
    }

    fn table(&self, lines: &[TableLine], top: Option<usize>) -> Section {
        let places = lines.iter().map(|line| Some(line.place));
        let (kept, note) = best_places(&places.collect_vec(), top);
        let lines = &lines[..kept];
        let settings = &self.tournament.settings;
        let points = column_of(lines.iter().map(|line| in_points(line.points)));
        let rows = lines.iter().zip(points).map(|(line, points)| {
            let account = self.account(line.seat);
            let mut cells = self.standing(line.seat, Some(line.place), points);
            cells.extend(row![
                halves_cell(account.score_for),
                halves_cell(account.score_against),
                account.has_withdrawn
            ]);
            cells
        });
        let columns = "place seat fighter_id career_id name class wins losses ties match_points score_for score_against has_withdrawn";
        let mut table = Table::new(columns, rows);
        for (at, tiebreak) in settings.tiebreaks.iter().enumerate() {
            let name = tiebreak.name().replace('-', "_");
            if !table.columns.contains(&name) {
                let value = |line: &TableLine| line.tiebreaks[at] as f64 / PARTS_OF_ONE as f64;
                let cells = column_of(lines.iter().map(value));
                for (row, cell) in table.rows.iter_mut().zip(cells) {
                    row.push(cell);
                }
                table.columns.push(name);
            }
        }

        let [win, tie, loss] = settings.points.as_array().map(in_points);
        let worths = format!("A win is worth {win}, a tie {tie} and a loss {loss}.");
        let tiebreaks = settings.tiebreaks.iter().join(", then ");
        let ranks_by_score = settings.tiebreaks.contains(&Tiebreak::ScoreFor);
        self.standings("Standings", table, note)
            .hiding("class score_against")
            .sparing("seat sonneborn_berger head_to_head score_for ties losses wins")
            .hiding(self.seats("seat"))
            .hiding_if(!ranks_by_score, "score_for")
            .titling(&[
                ("wins", "won"),
                ("losses", "lost"),
                ("ties", "tied"),
                ("match_points", "points"),
                ("score_for", "for"),
                ("score_difference", "difference"),
                ("sonneborn_berger", "sonneborn"),
                ("head_to_head", "h2h"),
            ])
            .noting(format!("{worths} Those level on points go by {tiebreaks}."))
    }

    /// `match stage round a_seat a_name b_seat b_name`.
    fn pairing(&self, id: MatchId) -> Vec<Cell> {
        let one = &self.tournament.scoreboard.matches()[id.index()];
        let [a, b] = one.sides.map(|side| self.fighter(side));
        [row![id, one.round.stage.name(), one.round.number], a, b].concat()
    }

    fn stages(&self, section: Section) -> Section {
        let matches = self.tournament.scoreboard.matches();
        let stages = matches.iter().map(|one| one.round.stage);
        section.hiding_if(stages.dedup().count() <= 1, "stage")
    }

    /// Exported and with its scores filled in, this section is a results file.
    fn fixtures(self: &Rc<Self>) -> Section {
        let scoreboard = &self.tournament.scoreboard;
        let (stored, ready) = (
            self.clone(),
            scoreboard.ready().map(|(id, _)| id).collect_vec(),
        );
        let count = ready.len();
        let row = move |at: usize| [stored.pairing(ready[at]), vec![Cell::Null; 2]].concat();
        let columns = "match stage round a_seat a_name b_seat b_name a_score b_score";
        let table = Table::new(columns, []);
        let in_round = scoreboard.ready_in_round().count();
        self.stages(Section::new("fixtures", "To be played", table))
            .streaming(count, row)
            .hiding("a_score b_score")
            .sparing("a_seat b_seat stage round")
            .hiding(self.seats("a_seat b_seat"))
            .previewing(in_round.clamp(PREVIEWED_MATCHES / 4, PREVIEWED_MATCHES))
    }

    fn matches(self: &Rc<Self>, entries: Rc<[Entry]>) -> Section {
        let (stored, rematches) = (self.clone(), self.tournament.rematches());
        let row = move |at: usize| {
            let id = MatchId::from_index(at);
            let one = &stored.tournament.scoreboard.matches()[at];
            let entry_at = |step| entries.binary_search_by_key(&step, |entry| entry.step).ok();
            let entry = one.step.and_then(entry_at).map(|at| &entries[at]);
            let entry = entry.filter(|_| one.status != Status::Bye);
            let is_rematch = rematches.binary_search(&id).is_ok();
            let remark = match one.status {
                Status::Played | Status::Entered if one.is_upset() => Some("upset"),
                Status::Played | Status::Entered if one.outcome.winner.is_none() => Some("tie"),
                Status::Played | Status::Entered => None,
                Status::Waiting | Status::Ready | Status::Forfeit | Status::Bye => {
                    Some(one.status.name())
                }
            };
            let remarks = itertools::chain(remark, is_rematch.then_some("rematch")).join(", ");
            let played_on = entry.and_then(Entry::day).map(|day| day.to_string());
            [
                stored.pairing(id),
                Score::cells(one.outcome.score),
                stored.fighter(one.outcome.winner),
                row![
                    one.status.name(),
                    played_on,
                    one.is_upset(),
                    one.outcome.score.map(|score| score.to_string()),
                    Some(remarks).filter(|text| !text.is_empty()),
                    entry.and_then(|entry| entry.action.decision()?.score_in(one)?.detail())
                ],
            ]
            .concat()
        };
        let columns = "match stage round a_seat a_name b_seat b_name a_score b_score winner_seat \
                       winner_name status played_on is_upset score remark in_detail";
        let matches = self.tournament.scoreboard.matches();
        // Text output leaves this out, since the bracket or cross-table shows the same.
        let audience = match matches.iter().any(Match::has_result) {
            true => Audience::Pages,
            false => Audience::Programs,
        };
        self.stages(Section::new("matches", "Matches", Table::new(columns, [])))
            .streaming(matches.len(), row)
            .hiding("a_score b_score status played_on is_upset")
            .hiding(self.seats("a_seat b_seat winner_seat"))
            .hiding_if_empty("score remark in_detail")
            .sparing("a_seat b_seat winner_seat stage remark winner_name round")
            .only_for(audience)
            .noting("In an upset, the worse seed has won.")
    }

    fn entries(&self, entries: &[Entry]) -> Section {
        let rows = entries.iter().map(|entry| {
            let decision = entry.action.decision();
            let (id, outcome) = decision.map(|one| (one.id, one.outcome())).unzip();
            let (outcome, [a, b]) = (outcome.unwrap_or_default(), entry.action.sides());
            [
                row![entry.number, entry.step, id, entry.action.name()],
                self.fighter(a),
                self.fighter(b),
                Score::cells(outcome.score),
                self.fighter(outcome.winner),
                row![entry.is_correction, entry.undoes, &entry.entered_at.utc],
            ]
            .concat()
        });
        let columns = "entry step match action a_seat a_name b_seat b_name a_score b_score winner_seat winner_name is_correction undoes entered_at";
        Section::new("entries", "What was entered", Table::new(columns, rows))
            .hiding("step a_seat b_seat winner_seat is_correction entered_at")
            .hiding_if_empty("undoes a_score b_score")
            .sparing("winner_name")
            .only_for(Audience::Programs)
    }
}
