//! Turns steps into the rows that they add, change and take away.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::log::Entry;
use super::scoreboard::Match;
use super::swiss_pairing::Pair;
use super::{Step, StepKind, Tournament};
use crate::kinds::duels::Standing;
use crate::kinds::duels::fights::FightRows;
use crate::kinds::duels::rows::Foes;
use crate::kinds::tournament::rows::{Game, MatchRow, Pairing, ScoreRow};
use crate::model::{MatchId, Seat};
use crate::store::{Batch, BattleState};

/// The rows that the steps since the last batch have added or changed.
#[derive(Default)]
pub struct PendingRows {
    /// How many steps are already in a batch.
    steps: u64,
    /// By seat, as of the last batch.
    standings: Vec<(Standing, ScoreRow)>,
    /// Each match that has changed since the last batch, as it was then.
    matches: BTreeMap<MatchId, Option<Match>>,
    games: Vec<Game>,
    fights: FightRows,
    entries: Vec<Entry>,
    pairings: Vec<Pairing>,
}

impl PendingRows {
    /// For a tournament whose rows are all written.
    pub fn after(tournament: &Tournament) -> Self {
        Self {
            steps: tournament.step,
            standings: standings(tournament),
            ..Self::default()
        }
    }

    pub fn open(&mut self, batch: Batch, tournament: &Tournament, pairs: &[Pair]) -> Batch {
        *self = Self::after(tournament);
        let scoreboard = &tournament.scoreboard;
        let matches = scoreboard.numbered().map(|(id, one)| MatchRow(id, *one));
        let (standings, scores): (Vec<_>, Vec<_>) = self.standings.iter().copied().unzip();
        let batch = batch.with(matches.collect()).with(standings).with(scores);
        batch.with(Pairing::all_of(0, pairs).collect())
    }

    pub fn is_full(&self) -> bool {
        self.games.len() + self.fights.count() + self.entries.len() >= Batch::FULL_AT_ROWS
    }

    pub fn note(&mut self, number: u64, step: &Step) {
        for &(id, before) in &step.changes {
            self.matches.entry(id).or_insert(before);
        }
        self.pairings.extend(Pairing::all_of(number, &step.pairs));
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

    pub fn close(&mut self, tournament: &Tournament, progress: BattleState) -> Batch {
        let past = std::mem::replace(self, Self::after(tournament));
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
        let now_and_then = self.standings.iter().zip(&past.standings);
        let changed = now_and_then.filter(|(now, then)| now != then);
        let (standings, scores): (Vec<_>, Vec<_>) = changed.map(|(now, _)| *now).unzip();
        let batch = past
            .fights
            .add_to(Batch::new(past.steps..tournament.step, progress))
            .without(gone)
            .without(Foes::of_duels(old_duels))
            .with(written)
            .with(Foes::of_duels(new_duels))
            .with(standings)
            .with(scores)
            .with(past.games)
            .with(past.pairings);
        Entry::add_to(batch, past.entries)
    }
}

fn standings(tournament: &Tournament) -> Vec<(Standing, ScoreRow)> {
    let finishes = Seat::all(tournament.scoreboard.size()).zip(tournament.finishes());
    let counted = tournament.as_counted();
    let rows = finishes.map(|(seat, finish)| {
        let account = counted.scoreboard.account(seat);
        let standing = Standing {
            seat,
            tally: account.tally,
            place: finish.place,
            eliminated_round: tournament.eliminated_round(finish),
        };
        let score = ScoreRow {
            seat,
            points: tournament.bracket.is_none().then_some(account.points),
            has_withdrawn: account.has_withdrawn,
        };
        (standing, score)
    });
    rows.collect_vec()
}
