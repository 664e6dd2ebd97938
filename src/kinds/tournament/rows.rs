//! What a tournament stores.

use itertools::{Itertools, chain};
use rusqlite::Row;

use super::engine::board::{Match, Outcome, Round, Status};
use super::engine::log::{Action, Decision, Entry};
use super::engine::swiss::Pair;
use super::engine::{Script, Tournament};
use super::terms::{Format, Points, Shape, Terms, Tiebreak, Wishes};
use crate::error::Result;
use crate::kinds::duels::fights::{FightRow, StrikeRow};
use crate::kinds::duels::rows::{Class, Foes, Seating, Seats, duel_fields};
use crate::kinds::duels::{Bout, Standing};
use crate::kinds::{Battle, Headway};
use crate::model::{BattleId, BattleRow, Duel, MatchId, Named, Seat, Side};
use crate::store::{EVERY, Field, Layout, Readable, Record, Role, Store, fields, read_day};

/// The last is only a Swiss's.
pub const TABLES: [&Layout; 12] = [
    Class::LAYOUT,
    Seating::LAYOUT,
    Foes::LAYOUT,
    Standing::LAYOUT,
    StoredTerms::LAYOUT,
    Numbered::LAYOUT,
    Score::LAYOUT,
    Game::LAYOUT,
    FightRow::LAYOUT,
    StrikeRow::LAYOUT,
    Entry::LAYOUT,
    Pairing::LAYOUT,
];

/// With NULL for what the format does not have.
#[derive(Clone)]
pub struct StoredTerms {
    terms: Terms,
    tiebreaks: Option<String>,
}

impl StoredTerms {
    pub fn new(terms: Terms) -> Self {
        let has_table = !terms.format().is_bracket();
        Self {
            tiebreaks: has_table.then(|| terms.tiebreaks.iter().join(",")),
            terms,
        }
    }
}

impl Record for StoredTerms {
    const LAYOUT: &Layout = &Layout {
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
        ],
        order: &["best_of"],
        role: Role::Opening,
    };

    fn fields(&self) -> impl IntoIterator<Item = Field<'_>> {
        let Terms {
            shape,
            best_of,
            is_manual,
            points,
            ..
        } = self.terms;
        let of_shape = match shape {
            Shape::Knockout { has_third_place } => {
                fields![has_third_place, Field::Null, Field::Null, Field::Null]
            }
            Shape::Double { has_reset } => {
                fields![Field::Null, has_reset, Field::Null, Field::Null]
            }
            Shape::Swiss { rounds } => fields![Field::Null, Field::Null, rounds, Field::Null],
            Shape::League { legs } => fields![Field::Null, Field::Null, Field::Null, legs],
        };
        let points = [points.win, points.tie, points.loss];
        let points = points.map(|points| self.tiebreaks.as_ref().map(|_| points).into());
        chain!(
            fields![best_of, is_manual],
            of_shape,
            points,
            fields![self.tiebreaks.as_ref()]
        )
    }
}

/// As the wishes that give those terms, so that they pass the checks of new ones.
fn read_wishes(row: &Row) -> rusqlite::Result<Option<Wishes>> {
    let (win, tie, loss): (Option<i64>, Option<i64>, Option<i64>) = (
        row.get("win_points")?,
        row.get("tie_points")?,
        row.get("loss_points")?,
    );
    let points = win
        .zip(tie)
        .zip(loss)
        .map(|((win, tie), loss)| Points { win, tie, loss });
    let tiebreaks: Option<String> = row.get("tiebreaks")?;
    let tiebreaks = tiebreaks.iter().flat_map(|names| names.split(','));
    let Some(tiebreaks) = tiebreaks.map(Tiebreak::from_name).collect() else {
        return Ok(None);
    };
    let wishes = Wishes {
        best_of: row.get("best_of")?,
        is_manual: row.get("is_manual")?,
        has_third_place: row.get::<_, Option<bool>>("has_third_place")? == Some(true),
        has_no_reset: row.get::<_, Option<bool>>("has_reset")? == Some(false),
        rounds: row.get("rounds")?,
        legs: row.get("legs")?,
        points,
        tiebreaks,
    };
    Ok(points.is_none_or(Points::are_in_order).then_some(wishes))
}

impl Terms {
    pub fn read(store: &Store, battle: &Battle) -> Result<Self> {
        let size = Seats::read(store, battle.id)?.count();
        let sql = "SELECT * FROM _tournaments WHERE battle_id = ?";
        let wishes = store
            .all(sql, [battle.id], |row| Ok(read_wishes(row).ok().flatten()))?
            .pop()
            .flatten();
        let stored = Format::from_name(battle.kind.name)
            .zip(wishes)
            .filter(|_| size >= 2);
        let terms = stored.and_then(|(format, wishes)| Self::new(format, &wishes, size).ok());
        terms.ok_or_else(|| Store::damaged(battle.id))
    }
}

#[derive(Clone)]
pub struct Numbered(pub MatchId, pub Match);

impl Record for Numbered {
    const LAYOUT: &Layout = &Layout {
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
            "winner_seat",
            "status",
            "step",
        ],
        order: &["match"],
        role: Role::Tally,
    };

    fn fields(&self) -> impl IntoIterator<Item = Field<'_>> {
        let Self(
            id,
            Match {
                round,
                sides: [a, b],
                status,
                outcome,
                step,
            },
        ) = *self;
        chain!(
            fields![id, round.stage.name(), round.number, a, b],
            outcome_fields(outcome),
            fields![status.name(), step]
        )
    }
}

impl Readable for Numbered {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        let one = Match {
            round: Round {
                stage: read_named(row, 1)?,
                number: row.get(2)?,
            },
            sides: [row.get(3)?, row.get(4)?],
            outcome: read_outcome(row, 5)?,
            status: read_named(row, 8)?,
            step: row.get(9)?,
        };
        Ok(Self(row.get(0)?, one))
    }
}

fn outcome_fields(Outcome { score, winner }: Outcome) -> [Field<'static>; 3] {
    fields![score.map(|[a, _]| a), score.map(|[_, b]| b), winner]
}

fn read_outcome(row: &Row, first: usize) -> rusqlite::Result<Outcome> {
    let (a, b): (Option<u32>, Option<u32>) = (row.get(first)?, row.get(first + 1)?);
    Ok(Outcome {
        score: a.zip(b).map(Into::into),
        winner: row.get(first + 2)?,
    })
}

fn read_named<T: Named>(row: &Row, column: usize) -> rusqlite::Result<T> {
    T::from_name(row.get_ref(column)?.as_str()?).ok_or(rusqlite::Error::InvalidColumnIndex(column))
}

/// What a tournament adds to a fighter's standing.
#[derive(Clone, Copy, PartialEq)]
pub struct Score {
    pub seat: Seat,
    /// In hundredths. A bracket has none.
    pub points: Option<i64>,
    pub has_withdrawn: bool,
}

impl Record for Score {
    const LAYOUT: &Layout = &Layout {
        table: "_scores",
        view: "standings",
        columns: &["seat", "match_points", "has_withdrawn"],
        order: &["seat"],
        role: Role::Tally,
    };

    fn fields(&self) -> impl IntoIterator<Item = Field<'_>> {
        fields![self.seat, self.points, self.has_withdrawn]
    }
}

impl Readable for Score {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        let (seat, points, has_withdrawn) = row.try_into()?;
        Ok(Self {
            seat,
            points,
            has_withdrawn,
        })
    }
}

/// Goes by the step that played it, so those of a match that was opened again can stay.
#[derive(Clone)]
pub struct Game {
    pub step: u64,
    pub game: u32,
    pub duel: Duel,
}

impl Record for Game {
    const LAYOUT: &Layout = &Layout {
        table: "_games",
        view: "games",
        columns: &[
            "step", "game", "a_seat", "b_seat", "outcome", "a_attack", "a_guard", "b_attack",
            "b_guard",
        ],
        order: &["step", "game"],
        role: Role::Steps,
    };

    fn fields(&self) -> impl IntoIterator<Item = Field<'_>> {
        chain(fields![self.step, self.game], duel_fields(&self.duel))
    }
}

impl Record for Entry {
    const LAYOUT: &Layout = &Layout {
        table: "_entries",
        view: "entries",
        columns: &[
            "step",
            "entry",
            "action",
            "match",
            "a_seat",
            "b_seat",
            "a_score",
            "b_score",
            "winner_seat",
            "is_correction",
            "undoes",
            "entered_at",
            "played_on",
        ],
        order: &["step"],
        role: Role::Steps,
    };

    fn fields(&self) -> impl IntoIterator<Item = Field<'_>> {
        let (decision, [a, b]) = (self.action.decision(), self.action.sides());
        let (id, outcome) = decision
            .map(|decision| (decision.id, decision.outcome))
            .unzip();
        chain!(
            fields![self.step, self.number, self.action.name(), id, a, b],
            outcome_fields(outcome.unwrap_or_default()),
            fields![
                self.is_correction,
                self.undoes,
                &self.entered_at,
                decision.and_then(|decision| decision.played_on)
            ]
        )
    }
}

impl Readable for Entry {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        let action = match row.get_ref(2)?.as_str()? {
            "undo" => Action::Undo,
            "withdraw" => Action::Withdraw(row.get(4)?),
            name => Action::Decide(Decision {
                id: row.get(3)?,
                sides: [row.get(4)?, row.get(5)?],
                outcome: read_outcome(row, 6)?,
                is_forfeit: name == "forfeit",
                played_on: read_day(row, 12)?,
            }),
        };
        Ok(Self {
            step: row.get(0)?,
            number: row.get(1)?,
            action,
            is_correction: row.get(9)?,
            undoes: row.get(10)?,
            entered_at: row.get(11)?,
        })
    }
}

impl Entry {
    pub fn all(store: &Store, battle: BattleId) -> Result<Vec<Self>> {
        let seats = Seats::read(store, battle)?;
        store.collect(battle, EVERY, |entry: &Self| {
            let winner = entry
                .action
                .decision()
                .and_then(|decision| decision.outcome.winner);
            chain(entry.action.sides(), [winner])
                .flatten()
                .all(|seat| seats.has(seat))
        })
    }
}

/// One pair of a round of a Swiss, as it was drawn. Another solver may draw another that is as good.
#[derive(Clone)]
pub struct Pairing {
    pub step: u64,
    position: u32,
    pub pair: Pair,
}

impl Pairing {
    pub fn all_of(step: u64, pairs: &[Pair]) -> impl Iterator<Item = Self> {
        pairs.iter().zip(1..).map(move |(&pair, position)| Self {
            step,
            position,
            pair,
        })
    }
}

impl Record for Pairing {
    const LAYOUT: &Layout = &Layout {
        table: "_pairings",
        view: "matches",
        columns: &["step", "position", "a_seat", "b_seat"],
        order: &["step", "position"],
        role: Role::Steps,
    };

    fn fields(&self) -> impl IntoIterator<Item = Field<'_>> {
        fields![self.step, self.position, self.pair.0, self.pair.1]
    }
}

impl Readable for Pairing {
    fn read(row: &Row) -> rusqlite::Result<Self> {
        let (step, position, a, b) = row.try_into()?;
        Ok(Self {
            step,
            position,
            pair: (a, b),
        })
    }
}

impl Script {
    /// Up to the battle's last step.
    pub fn read(store: &Store, battle: &Battle) -> Result<Self> {
        let seats = Seats::read(store, battle.id)?;
        let fits = |&Pairing { pair: (a, b), .. }: &Pairing| {
            seats.has(a) && b.is_none_or(|b| seats.has(b))
        };
        let mut entries = Entry::all(store, battle.id)?;
        entries.retain(|entry| entry.step <= battle.steps);
        Ok(Self {
            battle: battle.id,
            entries: entries.into(),
            pairings: store.collect(battle.id, 0..=battle.steps, fits)?.into(),
            is_doubted: false,
        })
    }
}

impl Tournament {
    /// From its stored matches, with nothing played again.
    pub fn read(store: &Store, battle: &Battle) -> Result<Self> {
        let seats = Seats::read(store, battle.id)?;
        let fits = |Numbered(_, one): &Numbered| {
            let is_open = matches!(one.status, Status::Waiting | Status::Ready);
            one.seats().all(|seat| seats.has(seat))
                && one
                    .outcome
                    .winner
                    .is_none_or(|winner| one.seats().contains(&winner))
                && is_open != one.is_decided()
        };
        let stored = store.collect(battle.id, EVERY, fits)?;
        let has_no_gap = stored
            .iter()
            .zip(1..)
            .all(|(Numbered(id, _), number)| id.0 == number);
        let matches = stored.into_iter().map(|Numbered(_, one)| one).collect();
        let mut tournament = Self::of(Terms::read(store, battle)?, seats.count(), matches);
        for score in store.collect(battle.id, EVERY, |score: &Score| seats.has(score.seat))? {
            tournament
                .board
                .set_withdrawn(score.seat, score.has_withdrawn);
        }

        let rounds = tournament.board.matches().iter().map(|one| one.round);
        let follows_bracket = tournament.bracket.as_ref().is_none_or(|bracket| {
            let fixtures = bracket.fixtures.iter();
            let needed = fixtures
                .filter(|fixture| !fixture.is_reset() || rounds.len() == bracket.fixtures.len());
            needed.map(|fixture| fixture.round).eq(rounds.clone())
        });
        if !has_no_gap || !follows_bracket {
            return Err(Store::damaged(battle.id));
        }
        Ok(tournament)
    }
}

/// In matches, since a correction or an undo is a step too.
pub fn headway(store: &Store, battle: &BattleRow) -> Result<Headway> {
    let sql = "SELECT count(step), count(*) FROM _matches WHERE battle_id = ? AND status != 'bye'";
    let counts = store.all(sql, [battle.id], |row| row.try_into())?;
    let (done, known): (u64, u64) = counts.into_iter().next().unwrap_or_default();
    let is_all_known = battle.is_finished() || battle.setup.kind != Format::Swiss.name();
    let planned = if is_all_known {
        known
    } else {
        known.max(battle.setup.planned_steps)
    };
    Ok(Headway {
        done,
        planned,
        noun: "match",
    })
}

pub fn bouts(store: &Store, battle: BattleId, each: &mut dyn FnMut(Bout)) -> Result<()> {
    let seats = Seats::read(store, battle)?;
    let bout = |row: &Row| {
        let (step, a, b, winner, is_entered, day): (_, _, _, Option<Seat>, _, Option<String>) =
            row.try_into().ok()?;
        let bout = Bout {
            step,
            sides: [a, b],
            winner: winner.map(|winner| if winner == a { Side::A } else { Side::B }),
            is_entered,
            played_on: day.map(|day| day.parse()).transpose().ok()?,
        };
        (seats.has(a) && seats.has(b)).then_some(bout)
    };
    let sql =
        "SELECT match, a_seat, b_seat, winner_seat, status = 'entered', played_on FROM matches
               WHERE battle_id = ? AND status IN ('played', 'entered') ORDER BY match";
    let shown = store.all(sql, [battle], |row| Ok(bout(row).map(&mut *each)))?;
    shown
        .into_iter()
        .collect::<Option<()>>()
        .ok_or_else(|| Store::damaged(battle))
}
