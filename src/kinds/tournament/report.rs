//! The report of a tournament: its standings, its matches, and what has been entered.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;

use super::engine::Tournament;
use super::engine::amendment::Amendment;
use super::engine::log::Entry;
use super::engine::scoreboard::{Match, Status};
use super::wording::Wording;
use super::{Error, drawing};
use crate::error::Result;
use crate::kinds::duels::Lineup;
use crate::kinds::duels::report::{record, with_shared_sections};
use crate::kinds::{Battle, Engine, Remainder, Request, Setting};
use crate::model::words::{count, first_few};
use crate::model::{MatchId, count_points};
use crate::report::{Audience, Report, Section};
use crate::store::Store;

/// A stored tournament, with the names of its fighters.
pub(super) struct StoredTournament {
    pub tournament: Tournament,
    pub lineup: Lineup,
    labels: Vec<String>,
}

pub fn report(store: &Store, battle: &Battle, request: &Request) -> Result<Report> {
    let stored = Rc::new(StoredTournament::new(store, battle)?);
    let (wording, tournament) = (stored.wording(), &stored.tournament);
    let sections = match request.round {
        Some(round) => stored.of_round(round, request.top)?,
        None => {
            let drawing = match &tournament.bracket {
                Some(bracket) => drawing::bracket(wording, bracket),
                None => drawing::cross_table(wording, &tournament.table()),
            };
            let entries: Rc<[Entry]> = Entry::all(store, battle.id)?.into();
            let round = stored.round_in_play();
            let sheet = stored.pairing_sheet(round).only_for(Audience::Programs);
            let mut sections = vec![
                stored.standings(tournament, request.top),
                drawing,
                stored.fixtures(),
                sheet,
            ];
            sections.extend(tournament.swiss_rounds().map(|_| stored.explanation(round)));
            sections.extend([stored.matches(entries.clone()), stored.entries(&entries)]);
            sections
        }
    };
    let settings = tournament.summary() + ".";
    if request.round.is_some() {
        let report = battle.report("standings", sections).leading([settings]);
        return Ok(Report {
            caveat: None,
            ..report
        });
    }
    let outcome = battle.is_finished().then(|| stored.outcome());
    let mut outcome = outcome.into_iter().flatten();
    let report = battle.report("standings", sections);
    let report = report.crowning(outcome.next()).leading(outcome);
    with_shared_sections(report.leading([settings]), store, battle, request)
}

/// The standings and the cross-table of matches that are no stored tournament.
pub fn table_sections(tournament: Tournament, lineup: Lineup, top: Option<usize>) -> [Section; 2] {
    let stored = StoredTournament::of(tournament, lineup);
    let table = stored.tournament.table();
    [
        stored.standings(&stored.tournament, top),
        drawing::cross_table(stored.wording(), &table),
    ]
}

pub fn outcome(store: &Store, battle: &Battle, engine: Option<&dyn Engine>) -> Result<Vec<String>> {
    let tournament = match engine.and_then(Engine::remainder) {
        Some(Remainder::Matches(_, played)) if played.step == battle.steps => played.clone(),
        _ => Tournament::read(store, battle)?,
    };
    Ok(StoredTournament::of(tournament, Lineup::read(store, battle)?).outcome())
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

impl StoredTournament {
    pub fn new(store: &Store, battle: &Battle) -> Result<Self> {
        let lineup = Lineup::read(store, battle)?;
        Ok(Self::of(Tournament::read(store, battle)?, lineup))
    }

    fn of(tournament: Tournament, lineup: Lineup) -> Self {
        Self {
            labels: tournament.labels(lineup.contenders.iter().map(|one| &*one.name)),
            tournament,
            lineup,
        }
    }

    pub fn wording(&self) -> Wording<'_> {
        Wording {
            tournament: &self.tournament,
            labels: &self.labels,
        }
    }

    /// Or the last, if none is.
    pub fn round_in_play(&self) -> u32 {
        let current = self.tournament.current_round();
        let round = current.map_or(1, |round| self.tournament.main_round_of(round));
        round.min(self.last_round().max(1))
    }

    /// The latest round that has matches.
    pub fn last_round(&self) -> u32 {
        let matches = self.tournament.scoreboard.matches().iter();
        matches
            .map(|one| self.tournament.main_round_of(one.round))
            .max()
            .unwrap_or(0)
    }

    /// A round's pairing sheet, and the standings as far as that round has been played.
    fn of_round(&self, round: u32, top: Option<usize>) -> Result<Vec<Section>> {
        let (tournament, last) = (&self.tournament, self.last_round());
        if !(1..=last).contains(&round) {
            let hint = match tournament.waiting_round() {
                Some(waiting) if waiting == round || last == 0 => message!(
                    "round {waiting} waits for an amendment with {}",
                    Setting::Pair
                ),
                _ => message!("give {} a number from 1 to {last}", Setting::Round),
            };
            return Err(Error::usage(format!("round {round} has no matches")).hint(hint));
        }
        let matches = tournament.scoreboard.matches().iter();
        let mut own = matches.filter(|one| tournament.main_round_of(one.round) == round);
        let when = match (
            own.clone().all(Match::is_decided),
            own.any(Match::has_result),
        ) {
            (true, _) => "after",
            (false, true) => "during",
            (false, false) => "before",
        };
        let mut standings = self.standings(&tournament.after_round(round), top);
        standings.title += &format!(" {when} round {round}");
        let explanation = tournament.swiss_rounds().map(|_| self.explanation(round));
        Ok(itertools::chain([self.pairing_sheet(round), standings], explanation).collect())
    }

    /// The seat columns to hide: these, or none if they are needed to tell namesakes apart.
    pub fn seats(&self, columns: &'static str) -> &'static str {
        let mut names = self
            .tournament
            .seats()
            .map(|seat| &self.lineup.at(seat).name);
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
                let counted = tournament.as_counted();
                let points = match tournament.bracket {
                    Some(_) => String::new(),
                    None => format!("{} from ", count_points(counted.points(seat))),
                };
                let (name, record) = (
                    wording.label(seat),
                    record(counted.scoreboard.account(seat).tally),
                );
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
            let has_swaps = tournament
                .amendments()
                .any(|one| matches!(one, Amendment::Swap(_)));
            let why = if has_swaps {
                ""
            } else {
                " could not be avoided"
            };
            sentences.push(format!("{many}{why}: match {which}."));
        }
        sentences
    }
}
