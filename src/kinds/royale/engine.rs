//! Plays the combats of a royale, and keeps its tallies.

use itertools::Itertools;

use super::rows::{Combat, Matchup};
use crate::circle::{Circle, NodeId};
use crate::error::Result;
use crate::kinds::Engine;
use crate::kinds::duels::fights::FightRows;
use crate::kinds::duels::{Contestants, Referees, Standing};
use crate::model::{ClassId, Duel, Seat, Seed, Tally};
use crate::rng::{Dice, Key, Purpose};
use crate::rules::Referee;
use crate::store::{Batch, BattleState};

/// The engine that plays the combats of a royale.
pub struct RoyaleEngine {
    referees: Referees,
    circle: Circle<Seat>,
    /// Whom the head fought last; `None` before its first combat.
    last_foe: Option<NodeId>,
    combats: u64,
    standings: RunningTallies<Standing>,
    /// By class, then by the foe's class.
    matchups: RunningTallies<Matchup>,
    classes: usize,
}

impl Engine for RoyaleEngine {
    fn advance(&mut self, max_steps: u64) -> Result<Batch> {
        let (before, mut combats, mut fights) = (self.combats, Vec::new(), FightRows::default());
        // A batch rewrites nearly every standing, so a large field gets longer batches to amortise that.
        let room = (50 * self.circle.len()).clamp(Batch::FULL_AT_ROWS, 3 * Batch::FULL_AT_ROWS);
        let most = max_steps.min(room as u64) as usize;
        while self.next_pair().is_some() && combats.len() < most && fights.count() < room {
            match self.fight(most - combats.len(), &mut combats, &mut fights) {
                Ok(()) => {}
                Err(error) if combats.is_empty() => return Err(error),
                Err(_) => break,
            }
        }
        let progress = match self.next_pair() {
            Some(_) => BattleState::Playing,
            None => BattleState::Finished(self.award_places()),
        };
        Ok(fights
            .add_to(Batch::new(before..self.combats, progress))
            .with(combats)
            .with(self.standings.take_edited())
            .with(self.matchups.take_edited()))
    }
}

impl RoyaleEngine {
    pub fn start(contestants: &Contestants, seed: Seed) -> Self {
        let cast = &contestants.cast;
        let mut circle = Circle::new();
        for seat in Seat::all(cast.size()).rev() {
            circle.push_front(seat);
        }
        let classes = cast.rules.class_ids();
        let pairs = classes.clone().cartesian_product(classes.clone());
        let matchups = pairs.map(|(class, foe)| Matchup {
            class,
            foe,
            tally: Tally::default(),
        });
        Self {
            circle,
            last_foe: None,
            combats: 0,
            standings: RunningTallies::new(Seat::all(cast.size()).map(Standing::fresh).collect()),
            matchups: RunningTallies::new(matchups.collect()),
            classes: classes.count(),
            referees: contestants.referees(seed, cast.pairs()),
        }
    }

    /// The battle after this many combats, or `None` if the tallies do not belong to it.
    pub fn restore(
        mut self,
        combats: u64,
        standings: Vec<Standing>,
        matchups: &[Matchup],
    ) -> Option<Self> {
        let duels: u64 = standings.iter().map(|one| one.tally.duels()).sum();
        let seats = standings.iter().map(|standing| standing.seat);
        if duels != 2 * combats || !seats.eq(self.circle.iter()) {
            return None;
        }
        self.standings = RunningTallies::new(standings);
        for matchup in matchups {
            let index = self.pair(matchup.class, matchup.foe);
            *self.matchups.rows.get_mut(index)? = *matchup;
        }
        self.combats = combats;
        let mut to_skip = combats;
        while to_skip >= (self.circle.len() as u64).checked_sub(1)? {
            to_skip -= self.circle.len() as u64 - 1;
            self.circle.remove(self.circle.head()?);
        }
        for _ in 0..to_skip {
            self.last_foe = self.next_pair().map(|(_, foe)| foe);
        }
        Some(self)
    }

    pub fn standings(&self) -> &[Standing] {
        &self.standings.rows
    }

    /// Returns the champion, unless first place is shared.
    fn award_places(&mut self) -> Option<Seat> {
        let ranked = ranking(self.standings());
        for &(seat, place) in &ranked {
            self.standings.edit(seat.index()).place = Some(place);
        }
        let first = ranked.into_iter().filter(|(_, place)| *place == 1);
        first.map(|(seat, _)| seat).exactly_one().ok()
    }

    fn next_pair(&self) -> Option<(NodeId, NodeId)> {
        let head = self.circle.head().filter(|_| self.circle.len() > 1)?;
        Some((head, self.circle.clockwise(self.last_foe.unwrap_or(head))))
    }

    /// The pairs of the next combats, in order, without advancing.
    fn upcoming(&self) -> impl Iterator<Item = [Seat; 2]> {
        let following = |&(head, foe): &(NodeId, NodeId)| {
            let is_last = |node| self.circle.tail() == Some(node);
            let next_head = self.circle.clockwise(head);
            match is_last(foe) {
                false => Some((head, self.circle.clockwise(foe))),
                true if is_last(next_head) => None,
                true => Some((next_head, self.circle.clockwise(next_head))),
            }
        };
        std::iter::successors(self.next_pair(), following)
            .map(|(head, foe)| [self.circle[head], self.circle[foe]])
    }

    /// Plays one block of at most `most` combats, and stops before a combat that fails.
    fn fight(
        &mut self,
        most: usize,
        combats: &mut Vec<Combat>,
        fights: &mut FightRows,
    ) -> Result<()> {
        let (first, start) = (self.combats + 1, combats.len());
        let size = most.min(self.referees.at(first).0.block()) as u64;
        let size = size.min(self.referees.steps_alike(first)) as usize;
        let mut pairs = Vec::with_capacity(size);
        pairs.extend(self.upcoming().take(size));
        let &mut (ref mut referee, seed) = self.referees.at_mut(first);
        let roll_luck = |at: usize, most| {
            Referee::roll(&mut Dice::new(seed, Purpose::Luck, first + at as u64), most)
        };
        let key = |at: usize| Key::of_duel(seed, first + at as u64, 1);
        let outcome = referee.duels(&pairs, key, roll_luck, |duel, fight| {
            let combat = first + (combats.len() - start) as u64;
            combats.push(Combat { combat, duel });
            fights.add((combat, 1), fight);
        });
        combats[start..]
            .iter()
            .for_each(|combat| self.count(&combat.duel));
        outcome
    }

    /// Enters the next combat in the tallies, and moves on along the circle.
    fn count(&mut self, duel: &Duel) {
        let (of_a, of_b) = duel.tallies();
        for (me, other, tally) in [(duel.a, duel.b, of_a), (duel.b, duel.a, of_b)] {
            let cast = self.referees.cast();
            let pair = self.pair(cast.class(me), cast.class(other));
            self.standings.edit(me.index()).tally += tally;
            self.matchups.edit(pair).tally += tally;
        }
        self.combats += 1;
        if let Some((head, foe)) = self.next_pair() {
            self.last_foe = Some(foe).filter(|_| self.circle.tail() != Some(foe));
            if self.last_foe.is_none() {
                self.circle.remove(head);
            }
        }
    }

    fn pair(&self, class: ClassId, foe: ClassId) -> usize {
        class.index() * self.classes + foe.index()
    }
}

/// Seats with their places, in ascending order of win/loss ratio, then wins, then seat.
pub fn ranking(standings: &[Standing]) -> Vec<(Seat, u32)> {
    let mut sorted = standings.iter().collect_vec();
    sorted.sort_by(|a, b| {
        let by_ratio = a.tally.cmp_ratio(b.tally);
        by_ratio.then((a.tally.wins, a.seat).cmp(&(b.tally.wins, b.seat)))
    });
    // "Nearly equal" is not transitive, so it forms groups after an exact sort and is never its comparator.
    let mut group: Option<(Tally, u32)> = None;
    let mut ranked = Vec::with_capacity(sorted.len());
    for (standing, position) in sorted.iter().rev().zip(1..) {
        let joined = group.filter(|(best, _)| is_nearly_equal(*best, standing.tally));
        let (_, place) = *group.insert(joined.unwrap_or((standing.tally, position)));
        ranked.push((standing.seat, place));
    }
    ranked.reverse();
    ranked
}

/// Whether a ratio is within 0.0001 of a better one, in whole numbers so that the edge is exact.
fn is_nearly_equal(best: Tally, other: Tally) -> bool {
    if best.ratio().is_infinite() {
        return other.ratio().is_infinite();
    }
    let [wins, losses] = [best.wins, best.losses.max(1)].map(u128::from);
    let [other_wins, other_losses] = [other.wins, other.losses.max(1)].map(u128::from);
    10_000 * (wins * other_losses - other_wins * losses) <= losses * other_losses
}

/// Tallies with a dirty flag each, so that a batch carries only those that changed.
struct RunningTallies<T> {
    rows: Vec<T>,
    is_edited: Vec<bool>,
}

impl<T: Copy> RunningTallies<T> {
    fn new(rows: Vec<T>) -> Self {
        Self {
            is_edited: vec![false; rows.len()],
            rows,
        }
    }

    fn edit(&mut self, index: usize) -> &mut T {
        self.is_edited[index] = true;
        &mut self.rows[index]
    }

    fn take_edited(&mut self) -> Vec<T> {
        let rows = self.rows.iter().zip(&mut self.is_edited);
        let edited = rows.filter_map(|(row, is_edited)| std::mem::take(is_edited).then_some(*row));
        edited.collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Seats and places from the best down, for records of wins and losses.
    fn ranked(records: &[(u64, u64)]) -> Vec<(u32, u32)> {
        let mut standings = Seat::all(records.len()).map(Standing::fresh).collect_vec();
        for (standing, record) in standings.iter_mut().zip(records) {
            (standing.tally.wins, standing.tally.losses) = *record;
        }
        let best_first = ranking(&standings).into_iter().rev();
        best_first.map(|(seat, place)| (seat.0, place)).collect()
    }

    #[test]
    fn the_unbeaten_share_first_place_and_the_winless_last() {
        assert_eq!(
            ranked(&[(0, 0), (9, 0), (2, 0), (8, 1), (0, 5)]),
            [(2, 1), (3, 1), (4, 3), (5, 4), (1, 4)]
        );
    }

    #[test]
    fn a_place_is_shared_within_a_ten_thousandth_of_the_best_in_its_group() {
        let records = [
            (100_020, 100_000),
            (100_010, 100_000),
            (100_009, 100_000),
            (100_000, 100_000),
        ];
        assert_eq!(ranked(&records), [(1, 1), (2, 1), (3, 3), (4, 3)]);
    }
}
