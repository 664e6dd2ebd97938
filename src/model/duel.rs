//! A duel between two seats, and the tally of many.

use std::cmp::Ordering;
use std::ops::{AddAssign, SubAssign};

use super::{Seat, named_enum};

named_enum! {
    /// One of the two sides of a duel or a match.
    Side { A = "a", B = "b" }
}

impl Side {
    pub fn other(self) -> Self {
        self.of([Self::B, Self::A])
    }

    /// This side's one of a pair.
    pub fn of<T>(self, [a, b]: [T; 2]) -> T {
        match self {
            Self::A => a,
            Self::B => b,
        }
    }
}

named_enum! {
    /// The part of the rules that decided a duel.
    DecidedBy { Beats = "beats", Formula = "formula", Coin = "coin" }
}

/// The numbers of a duel that formulas decided, luck included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Blows {
    pub a_attack: i64,
    pub a_guard: i64,
    pub b_attack: i64,
    pub b_guard: i64,
}

impl Blows {
    /// As four columns, which are NULL for a duel without formulas.
    pub fn spread(blows: Option<Self>) -> [Option<i64>; 4] {
        blows.map_or([None; 4], |blows| {
            [blows.a_attack, blows.a_guard, blows.b_attack, blows.b_guard].map(Some)
        })
    }
}

/// One meeting of two seats, and its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Duel {
    pub a: Seat,
    pub b: Seat,
    /// `None` is a tie.
    pub decision: Option<(Side, DecidedBy)>,
    pub blows: Option<Blows>,
}

/// How a duel of attrition went. Each pair of numbers is side a's, then side b's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Fight {
    pub turns: u32,
    pub full_healths: [u32; 2],
    /// The health left at the end.
    pub healths: [u32; 2],
    /// Empty unless they are kept.
    pub strikes: Vec<Strike>,
}

/// One attack in a fight.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Strike {
    pub turn: u32,
    pub side: Side,
    /// Luck included. 0 is a miss.
    pub attack: u32,
    pub guard: u32,
    /// The foe's health after this strike.
    pub foe_health: u32,
}

impl Fight {
    /// Whether a side lost all its health. If not, the fight ran out of turns.
    pub fn has_knockout(&self) -> bool {
        self.healths[0].min(self.healths[1]) == 0
    }

    /// Whoever has the larger share of its health left.
    pub fn winner(&self) -> Option<Side> {
        let share =
            |side: usize| u64::from(self.healths[side]) * u64::from(self.full_healths[1 - side]);
        match share(0).cmp(&share(1)) {
            Ordering::Greater => Some(Side::A),
            Ordering::Less => Some(Side::B),
            Ordering::Equal => None,
        }
    }
}

impl Strike {
    pub fn damage(&self) -> u32 {
        self.attack.saturating_sub(self.guard)
    }
}

impl Duel {
    pub fn winner_and_loser(&self) -> Option<(Seat, Seat)> {
        self.decision.map(|(side, _)| match side {
            Side::A => (self.a, self.b),
            Side::B => (self.b, self.a),
        })
    }

    /// What the duel adds to the records of `a` and of `b`.
    #[inline]
    pub fn tallies(&self) -> (Tally, Tally) {
        Tally::of_both(self.decision.map(|(side, _)| side)).into()
    }
}

/// A count of wins, losses and ties.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub wins: u64,
    pub losses: u64,
    pub ties: u64,
}

impl Tally {
    /// What one duel adds to the records of side a and of side b.
    #[inline]
    pub fn of_both(winner: Option<Side>) -> [Self; 2] {
        let tally = |wins, losses, ties| Self { wins, losses, ties };
        match winner {
            Some(Side::A) => [tally(1, 0, 0), tally(0, 1, 0)],
            Some(Side::B) => [tally(0, 1, 0), tally(1, 0, 0)],
            None => [tally(0, 0, 1); 2],
        }
    }

    pub fn duels(self) -> u64 {
        self.wins + self.losses + self.ties
    }

    /// Wins over losses: 0 with no wins, and otherwise infinite with no losses.
    pub fn ratio(self) -> f64 {
        if self.wins == 0 {
            0.0
        } else {
            self.wins as f64 / self.losses as f64
        }
    }

    /// Compares ratios exactly, without dividing.
    pub fn cmp_ratio(self, other: Self) -> Ordering {
        let fraction = |tally: Self| match tally.wins {
            0 => (0, 1),
            wins => (u128::from(wins), u128::from(tally.losses)),
        };
        let ((wins, losses), (other_wins, other_losses)) = (fraction(self), fraction(other));
        (wins * other_losses).cmp(&(other_wins * losses))
    }

    /// A tie counts as half a win.
    pub fn win_rate(self) -> Option<f64> {
        (self.duels() > 0)
            .then(|| (self.wins as f64 + self.ties as f64 / 2.0) / self.duels() as f64)
    }
}

impl AddAssign for Tally {
    fn add_assign(&mut self, other: Self) {
        self.wins += other.wins;
        self.losses += other.losses;
        self.ties += other.ties;
    }
}

impl SubAssign for Tally {
    fn sub_assign(&mut self, other: Self) {
        self.wins -= other.wins;
        self.losses -= other.losses;
        self.ties -= other.ties;
    }
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        let mut total = Self::default();
        tallies.for_each(|tally| total += tally);
        total
    }
}
