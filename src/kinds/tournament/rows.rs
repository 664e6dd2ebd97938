//! What a tournament stores.

use std::collections::BTreeSet;
use std::sync::Arc;

use itertools::{Itertools, chain};
use rusqlite::Row;

use super::TournamentFormat;
use super::amendment_rows::AmendmentRow;
use super::engine::Tournament;
use super::engine::entrants::{Entrant, EntrantStatus};
use super::engine::log::Entry;
use super::engine::scoreboard::{Match, Outcome, Round};
use super::engine::swiss_pairing::{Pair, PairedBy, RoundPairs};
use super::entry_rows::SetRow;
use super::settings::{FormatSettings, TournamentSettings};
use crate::error::Result;
use crate::kinds::SeedBy;
use crate::kinds::duels::Standing;
use crate::kinds::duels::fights::{FightRow, StrikeRow};
use crate::kinds::duels::rows::{ClassRow, Foes, SeatRow, duel_fields};
use crate::model::{BattleId, Duel, MatchId, Named, Seat};
use crate::store::{
    Readable, Record, Store, StoredValue, TableLayout, TableRole, fields, read_day, read_score,
    score_fields,
};

/// Only a Swiss writes to the last table.
pub const TABLES: [&TableLayout; 14] = [
    ClassRow::LAYOUT,
    SeatRow::LAYOUT,
    Foes::LAYOUT,
    Standing::LAYOUT,
    SettingsRow::LAYOUT,
    MatchRow::LAYOUT,
    EntrantRow::LAYOUT,
    Game::LAYOUT,
    FightRow::LAYOUT,
    StrikeRow::LAYOUT,
    Entry::LAYOUT,
    SetRow::LAYOUT,
    AmendmentRow::LAYOUT,
    Pairing::LAYOUT,
];

/// A row of `_tournaments`: the settings, with NULL for those that the format does not have.
#[derive(Clone)]
pub struct SettingsRow {
    settings: Arc<TournamentSettings>,
    tiebreaks: Option<String>,
    amended_rounds: Option<u32>,
}

impl SettingsRow {
    pub fn new(tournament: &Tournament) -> Self {
        let settings = tournament.settings.clone();
        let has_table = !settings.format().is_bracket();
        let is_amended = |&rounds: &u32| settings.shape != FormatSettings::Swiss { rounds };
        Self {
            tiebreaks: has_table.then(|| settings.tiebreaks.iter().join(",")),
            amended_rounds: tournament.swiss_rounds().filter(is_amended),
            settings,
        }
    }
}

impl Record for SettingsRow {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_tournaments",
        view: "tournaments",
        columns: &[
            "best_of",
            "is_manual",
            "has_third_place",
            "has_reset",
            "rounds",
            "legs",
            "win_points",
            "tie_points",
            "loss_points",
            "tiebreaks",
            "finals_best_of",
            "bye_points",
            "is_held",
            "stations",
            "first_station",
            "seed_by",
            "has_ranked_seeds",
            "amended_rounds",
            "given_rounds",
            "first_side",
            "a_side",
            "b_side",
        ],
        order: &["best_of"],
        role: TableRole::Tally,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        let settings = &self.settings;
        let null = || StoredValue::Null;
        let of_shape = match settings.shape {
            FormatSettings::Knockout { has_third_place } => {
                fields![has_third_place, null(), null(), null()]
            }
            FormatSettings::Double { has_reset } => fields![null(), has_reset, null(), null()],
            FormatSettings::Swiss { rounds } => fields![null(), null(), rounds, null()],
            FormatSettings::League { legs } => fields![null(), null(), null(), legs],
        };
        let points = settings.points.as_array();
        let points = points.map(|points| self.tiebreaks.as_ref().map(|_| points).into());
        chain!(
            fields![settings.best_of, settings.is_manual],
            of_shape,
            points,
            fields![
                self.tiebreaks.as_ref(),
                settings.finals_best_of,
                (settings.format() == TournamentFormat::Swiss).then_some(settings.points.bye),
                settings.is_held,
                settings.stations.map(|stations| stations.count),
                settings.stations.map(|stations| stations.first),
                settings.seed_by.as_ref().map(SeedBy::as_text),
                settings.has_ranked_seeds,
                self.amended_rounds,
                settings.given_rounds,
                settings.first_side.name(),
                settings.sides.as_ref().map(|[a, _]| a),
                settings.sides.as_ref().map(|[_, b]| b)
            ]
        )
    }
}

/// A row of `_matches`: a match with its number.
#[derive(Clone)]
pub struct MatchRow(pub MatchId, pub Match);

impl Record for MatchRow {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_matches",
        view: "matches",
        columns: &[
            "match",
            "stage",
            "round",
            "a_seat",
            "b_seat",
            "a_score",
            "b_score",
            "halves",
            "winner_seat",
            "status",
            "step",
            "board",
            "station",
            "scheduled_on",
            "absence_points",
            "paired_by",
        ],
        order: &["match"],
        role: TableRole::Tally,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        let Self(id, one) = *self;
        let [a, b] = one.sides;
        chain!(
            fields![id, one.round.stage.name(), one.round.number, a, b],
            score_fields(one.outcome.score),
            fields![
                one.outcome.winner,
                one.status.name(),
                one.step,
                one.board,
                one.station,
                one.scheduled_on,
                one.absence_points,
                one.paired_by.map(Named::name)
            ]
        )
    }
}

impl Readable for MatchRow {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        let one = Match {
            round: Round {
                stage: read_named(row, 1)?,
                number: row.get(2)?,
            },
            sides: [row.get(3)?, row.get(4)?],
            outcome: Outcome {
                score: read_score(row, [5, 6, 7])?,
                winner: row.get(8)?,
            },
            status: read_named(row, 9)?,
            step: row.get(10)?,
            board: row.get(11)?,
            station: row.get(12)?,
            scheduled_on: read_day(row, 13)?,
            absence_points: row.get(14)?,
            paired_by: row
                .get::<_, Option<String>>(15)?
                .map(|_| read_named(row, 15))
                .transpose()?,
            is_by_withdrawal: false,
        };
        Ok(Self(row.get(0)?, one))
    }
}

fn read_named<T: Named>(row: &Row, column: usize) -> rusqlite::Result<T> {
    T::from_name(row.get_ref(column)?.as_str()?).ok_or(rusqlite::Error::InvalidColumnIndex(column))
}

/// A row of `_scores`: an entrant, with its points.
#[derive(Clone, Copy, PartialEq)]
pub struct EntrantRow {
    pub seat: Seat,
    /// In hundredths. A bracket has none.
    pub points: Option<i64>,
    pub entrant: Entrant,
}

impl EntrantRow {
    /// The seats of those who have withdrawn from a battle of any kind.
    pub fn withdrawn(store: &Store, battle: BattleId) -> Result<BTreeSet<Seat>> {
        let sql = "SELECT seat FROM _scores WHERE battle_id = ? AND has_withdrawn";
        Ok(BTreeSet::from_iter(
            store.all(sql, [battle], |row| row.get::<_, Seat>(0))?,
        ))
    }
}

impl Record for EntrantRow {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_scores",
        view: "standings",
        columns: &[
            "seat",
            "match_points",
            "has_withdrawn",
            "is_void",
            "seed",
            "joined_round",
            "adjustment",
        ],
        order: &["seat"],
        role: TableRole::Tally,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        let entrant = self.entrant;
        fields![
            self.seat,
            self.points,
            entrant.has_withdrawn(),
            entrant.status == EntrantStatus::Void,
            entrant.seed,
            entrant.joined_round,
            entrant.adjustment
        ]
    }
}

/// A row of `_games`: one duel of a match. It is keyed by step, so the games of a reopened match can stay.
#[derive(Clone)]
pub struct Game {
    pub step: u64,
    pub game: u32,
    pub duel: Duel,
}

impl Record for Game {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_games",
        view: "games",
        columns: &[
            "step", "game", "a_seat", "b_seat", "outcome", "a_attack", "a_guard", "b_attack",
            "b_guard",
        ],
        order: &["step", "game"],
        role: TableRole::Steps,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        chain(fields![self.step, self.game], duel_fields(&self.duel))
    }
}

/// A row of `_pairings`: one pair of a Swiss round, stored so that a replay need not pair it again.
#[derive(Clone)]
pub struct Pairing {
    pub step: u64,
    position: u32,
    pub pair: Pair,
    pub paired_by: PairedBy,
}

impl Pairing {
    pub fn all_of(step: u64, round: Option<&RoundPairs>) -> impl Iterator<Item = Self> {
        round
            .into_iter()
            .flat_map(move |RoundPairs { pairs, paired_by }| {
                pairs.iter().zip(1..).map(move |(&pair, position)| Self {
                    step,
                    position,
                    pair,
                    paired_by: *paired_by,
                })
            })
    }
}

impl Record for Pairing {
    const LAYOUT: &TableLayout = &TableLayout {
        table: "_pairings",
        view: "matches",
        columns: &["step", "position", "a_seat", "b_seat", "paired_by"],
        order: &["step", "position"],
        role: TableRole::Steps,
    };

    fn fields(&self) -> impl IntoIterator<Item = StoredValue<'_>> {
        fields![
            self.step,
            self.position,
            self.pair.0,
            self.pair.1,
            self.paired_by.name()
        ]
    }
}

impl Readable for Pairing {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        let (step, position, a, b) = row.try_into()?;
        Ok(Self {
            step,
            position,
            pair: (a, b),
            paired_by: read_named(row, 4)?,
        })
    }
}
