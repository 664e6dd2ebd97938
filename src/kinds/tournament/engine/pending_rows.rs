//! Turns steps into the rows that they add, change and take away.

use std::collections::BTreeMap;

use super::entrants::Identity;
use super::log::Entry;
use super::scoreboard::Match;
use super::swiss_pairing::RoundPairs;
use super::{Step, StepKind, Tournament};
use crate::kinds::duels::Standing;
use crate::kinds::duels::fights::FightRows;
use crate::kinds::duels::rows::{Foes, SeatRow};
use crate::kinds::tournament::rows::{EntrantRow, Game, MatchRow, Pairing, SettingsRow};
use crate::model::{ClassId, MatchId, Seat};
use crate::store::{Batch, BattleState};

/// The rows that the steps since the last batch have added or changed.
#[derive(Default)]
pub struct PendingRows {
    /// How many steps are already in a batch.
    steps: u64,
    /// By seat, as of the last batch.
    seats: Vec<SeatRows>,
    /// As of the last batch.
    swiss_rounds: Option<u32>,
    /// Each match that has changed since the last batch, as it was then.
    matches: BTreeMap<MatchId, Option<Match>>,
    games: Vec<Game>,
    fights: FightRows,
    entries: Vec<Entry>,
    pairings: Vec<Pairing>,
}

/// What the rows of seats need beyond the tournament's state.
pub struct Seating {
    /// The fighters that it opened with.
    pub opening: Vec<Identity>,
    /// By seat, latecomers included.
    pub classes: Vec<ClassId>,
}

/// The rows of one seat. One whose late entry was undone has no standing.
#[derive(Clone, PartialEq)]
struct SeatRows {
    seat: SeatRow,
    standing: Option<(Standing, EntrantRow)>,
}

impl PendingRows {
    /// For a tournament whose rows are all written.
    pub fn after(tournament: &Tournament, seating: &Seating) -> Self {
        Self {
            steps: tournament.step,
            seats: seat_rows(tournament, seating),
            swiss_rounds: tournament.swiss_rounds(),
            ..Self::default()
        }
    }

    pub fn open(
        &mut self,
        batch: Batch,
        tournament: &Tournament,
        seating: &Seating,
        pairs: Option<&RoundPairs>,
    ) -> Batch {
        *self = Self::after(tournament, seating);
        let matches = tournament
            .scoreboard
            .numbered()
            .map(|(id, one)| MatchRow(id, *one));
        self.add_seats(batch, &[])
            .with(vec![SettingsRow::new(tournament)])
            .with(matches.collect())
            .with(Pairing::all_of(0, pairs).collect())
    }

    /// Adds what differs from these earlier rows of the seats.
    fn add_seats(&self, batch: Batch, earlier: &[SeatRows]) -> Batch {
        let (mut seated, mut unseated, mut written, mut gone) =
            (Vec::new(), Vec::new(), Vec::new(), Vec::new());
        for (index, now) in self.seats.iter().enumerate() {
            let then = earlier.get(index);
            if then.is_none_or(|then| then.seat != now.seat) {
                unseated.extend(then.map(|then| then.seat.clone()));
                seated.push(now.seat.clone());
            }
            match (then.and_then(|then| then.standing), now.standing) {
                (then, now) if then == now => {}
                (_, Some(now)) => written.push(now),
                (then, None) => gone.extend(then),
            }
        }
        let [written, gone]: [(Vec<_>, Vec<_>); 2] =
            [written, gone].map(|rows| rows.into_iter().unzip());
        let batch = batch.without(unseated).without(gone.0).without(gone.1);
        batch.with(seated).with(written.0).with(written.1)
    }

    pub fn is_full(&self) -> bool {
        self.games.len() + self.fights.count() + self.entries.len() >= Batch::FULL_AT_ROWS
    }

    pub fn note(&mut self, number: u64, step: &Step) {
        for &(id, before) in &step.changes {
            self.matches.entry(id).or_insert(before);
        }
        self.pairings
            .extend(Pairing::all_of(number, step.pairs.as_ref()));
        match &step.kind {
            StepKind::Entered(entry) => self.entries.push(entry.clone()),
            StepKind::Played(_, duels) => {
                for ((duel, fight), game) in duels.iter().cloned().zip(1..) {
                    self.games.push(Game {
                        step: number,
                        game,
                        duel,
                    });
                    self.fights.add((number, game), fight);
                }
            }
        }
    }

    pub fn close(
        &mut self,
        tournament: &Tournament,
        seating: &Seating,
        progress: BattleState,
    ) -> Batch {
        let past = std::mem::replace(self, Self::after(tournament, seating));
        let (mut written, mut gone) = (Vec::new(), Vec::new());
        let (mut new_duels, mut old_duels) = (Vec::new(), Vec::new());
        for (id, before) in past.matches {
            let after = tournament.scoreboard.get(id).copied();
            match (before, after) {
                _ if before == after => {}
                (_, Some(after)) => written.push(MatchRow(id, after)),
                (before, None) => gone.extend(before.map(|before| MatchRow(id, before))),
            }
            let duel = |one: Option<Match>| Some((id.0.into(), one?.duellists()?));
            if duel(before) != duel(after) {
                old_duels.extend(duel(before));
                new_duels.extend(duel(after));
            }
        }
        let settings =
            (self.swiss_rounds != past.swiss_rounds).then(|| SettingsRow::new(tournament));
        let batch = self.add_seats(
            Batch::new(past.steps..tournament.step, progress),
            &past.seats,
        );
        let batch = past
            .fights
            .add_to(batch)
            .without(gone)
            .without(Foes::of_duels(old_duels))
            .with(written)
            .with(Foes::of_duels(new_duels))
            .with(Vec::from_iter(settings))
            .with(past.games)
            .with(past.pairings);
        Entry::add_to(batch, past.entries)
    }
}

fn seat_rows(tournament: &Tournament, seating: &Seating) -> Vec<SeatRows> {
    let finishes = Seat::all(tournament.entrants.len()).zip(tournament.finishes());
    let counted = tournament.as_counted();
    let rows = finishes.filter_map(|(seat, finish)| {
        let (entrant, is_in) = (tournament.entrant(seat), tournament.has_entrant(seat));
        let standing = Standing {
            seat,
            tally: tournament.scoreboard.account(seat).tally,
            place: finish.place,
            eliminated_round: tournament.eliminated_round(finish),
        };
        let points = tournament.bracket.is_none().then(|| counted.points(seat));
        let identity = entrant
            .identity
            .or(seating.opening.get(seat.index()).copied())?;
        let career = if is_in {
            identity.career
        } else {
            SeatRow::NO_CAREER
        };
        Some(SeatRows {
            seat: SeatRow::new(
                seat,
                identity.fighter,
                career,
                *seating.classes.get(seat.index())?,
            ),
            standing: is_in.then_some((
                standing,
                EntrantRow {
                    seat,
                    points,
                    entrant: *entrant,
                },
            )),
        })
    });
    rows.collect()
}
