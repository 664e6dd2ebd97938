//! The points and tie-breaks by which imported results make a table.

use itertools::Itertools;

use crate::error::Result;
use crate::kinds::tournament::engine::log::Decision;
use crate::kinds::tournament::settings::{
    Tiebreak, TournamentFormat, TournamentOptions, TournamentSettings,
};
use crate::model::{BattleId, Named, Points};
use crate::store::{Record, Store, StoredValue, TableLayout, TableRole, fields};

/// What the user has chosen for the table, as a row of `_result_tables`.
#[derive(Clone, Default, PartialEq)]
pub struct Scoring {
    points: Option<Points>,
    /// With commas between them.
    tiebreaks: Option<String>,
}

impl Scoring {
    pub fn new(points: Option<Points>, tiebreaks: &[Tiebreak]) -> Result<Self> {
        let tiebreaks = (!tiebreaks.is_empty()).then(|| tiebreaks.iter().join(","));
        let scoring = Self { points, tiebreaks };
        scoring.settings(&[]).map(|_| scoring)
    }

    pub fn read(store: &Store, battle: BattleId) -> Result<Self> {
        let mut rows = store.all(&Self::LAYOUT.select(""), [battle], |row| {
            let (win, tie, loss, tiebreaks): (Option<i64>, Option<i64>, Option<i64>, _) =
                row.try_into()?;
            let points = [win, tie, loss]
                .into_iter()
                .flatten()
                .collect_array()
                .map(Points::new);
            Ok(Self { points, tiebreaks })
        })?;
        let scoring = rows.pop().unwrap_or_default();
        let is_sound =
            scoring.points.is_none_or(Points::are_in_order) && scoring.tiebreaks().is_some();
        is_sound
            .then_some(scoring)
            .ok_or_else(|| Store::damaged(battle))
    }

    /// These choices, with the earlier ones for what they leave open.
    pub fn or(&self, earlier: Self) -> Self {
        Self {
            points: self.points.or(earlier.points),
            tiebreaks: self.tiebreaks.clone().or(earlier.tiebreaks),
        }
    }

    /// No row stands for no choice.
    pub fn rows(&self) -> Vec<Self> {
        Vec::from_iter((*self != Self::default()).then(|| self.clone()))
    }

    fn tiebreaks(&self) -> Option<Vec<Tiebreak>> {
        self.tiebreaks
            .iter()
            .flat_map(|names| names.split(','))
            .map(Tiebreak::from_name)
            .collect()
    }

    /// Those of a league. Games that are all 1-0 or ½-½ are worth just that, unless the user has chosen.
    pub fn settings(&self, decisions: &[Decision]) -> Result<TournamentSettings> {
        let mut scores = decisions
            .iter()
            .filter_map(|one| one.outcome().score)
            .peekable();
        let is_chess = scores.peek().is_some() && scores.all(|score| score.is_of_one_game());
        let options = TournamentOptions {
            points: self.points.or(is_chess.then_some(Points::CHESS)),
            tiebreaks: self.tiebreaks().unwrap_or_default(),
            ..TournamentOptions::default()
        };
        TournamentSettings::new(TournamentFormat::League, &options, 2)
    }
}

impl Record for Scoring {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_result_tables",
        view: "battles",
        columns: &["win_points", "tie_points", "loss_points", "tiebreaks"],
        order: &["win_points"],
        role: TableRole::Tally,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        let [win, tie, loss] = [0, 1, 2].map(|at| self.points.map(|points| points.as_array()[at]));
        fields![win, tie, loss, self.tiebreaks.as_ref()]
    }
}
