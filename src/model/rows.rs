//! The rows of a battle's history, and the batch in which they travel.

use std::cmp::Ordering;
use std::ops::AddAssign;

use super::{AgentId, ClassId, ObstacleId, Seat, SpeciesId, named_enum};

/// Thousandths of a unit of length or energy. A landscape's whole state is such integers.
pub type Milli = i64;
pub const UNIT: Milli = 1000;

pub fn in_units(amount: Milli) -> f64 {
    amount as f64 / UNIT as f64
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    A,
    B,
}

named_enum! {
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Duel {
    pub a: Seat,
    pub b: Seat,
    /// `None` is a tie.
    pub decision: Option<(Side, DecidedBy)>,
    pub blows: Option<Blows>,
}

impl Duel {
    pub fn winner_and_loser(&self) -> Option<(Seat, Seat)> {
        self.decision.map(|(side, _)| {
            if side == Side::A {
                (self.a, self.b)
            } else {
                (self.b, self.a)
            }
        })
    }

    /// What the duel adds to the records of `a` and of `b`.
    pub fn tallies(&self) -> (Tally, Tally) {
        let of_a = match self.decision {
            Some((Side::A, _)) => Tally {
                wins: 1,
                losses: 0,
                ties: 0,
            },
            Some((Side::B, _)) => Tally {
                wins: 0,
                losses: 1,
                ties: 0,
            },
            None => Tally {
                wins: 0,
                losses: 0,
                ties: 1,
            },
        };
        (
            of_a,
            Tally {
                wins: of_a.losses,
                losses: of_a.wins,
                ties: of_a.ties,
            },
        )
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Round {
    pub round: u64,
    pub j: u32,
    pub k: u32,
    pub duel: Duel,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Combat {
    pub combat: u64,
    pub duel: Duel,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    pub wins: u64,
    pub losses: u64,
    pub ties: u64,
}

impl Tally {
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
        let fraction = |tally: Self| {
            if tally.wins == 0 {
                (0, 1)
            } else {
                (tally.wins, tally.losses)
            }
        };
        let ((wins, losses), (other_wins, other_losses)) = (fraction(self), fraction(other));
        (u128::from(wins) * u128::from(other_losses))
            .cmp(&(u128::from(other_wins) * u128::from(losses)))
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

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        let mut total = Self::default();
        tallies.for_each(|tally| total += tally);
        total
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Standing {
    pub seat: Seat,
    pub tally: Tally,
    pub place: Option<u32>,
    pub eliminated_round: Option<u64>,
}

impl Standing {
    pub fn fresh(seat: Seat) -> Self {
        Self {
            seat,
            tally: Tally::default(),
            place: None,
            eliminated_round: None,
        }
    }
}

/// How one class has done against another in a royale.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Matchup {
    pub class: ClassId,
    pub foe: ClassId,
    pub tally: Tally,
}

/// One species at the end of one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Census {
    pub tick: u64,
    pub species: SpeciesId,
    pub population: u64,
    pub births: u64,
    pub deaths: u64,
    pub refused_births: u64,
    pub energy: Milli,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Birth {
    pub tick: u64,
    pub agent: AgentId,
    pub species: SpeciesId,
    pub parent: Option<AgentId>,
}

named_enum! {
    Cause { Starved = "starved", Overharvested = "overharvested", Eaten = "eaten", Crushed = "crushed" }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Death {
    pub tick: u64,
    pub agent: AgentId,
    pub cause: Cause,
    pub eaten_by: Option<AgentId>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    pub x: Milli,
    pub y: Milli,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Agent {
    pub id: AgentId,
    pub species: SpeciesId,
    pub at: Point,
    pub energy: Milli,
}

/// An agent in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub tick: u64,
    pub agent: Agent,
}

/// An obstacle's centre in a frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Placement {
    pub tick: u64,
    pub obstacle: ObstacleId,
    pub centre: Point,
}

/// All that a landscape shows at one tick.
#[derive(Clone, Debug)]
pub struct Frame {
    pub tick: u64,
    pub agents: Vec<Agent>,
    /// In the scenario's order.
    pub obstacle_centres: Vec<Point>,
}

/// What some steps of a battle add to its record. A batch is committed whole or not at all.
#[derive(Debug, Default, PartialEq)]
pub struct Batch {
    pub steps_before: u64,
    pub steps_after: u64,
    pub finished: bool,
    pub winner: Option<Seat>,
    pub rounds: Vec<Round>,
    pub combats: Vec<Combat>,
    pub censuses: Vec<Census>,
    pub births: Vec<Birth>,
    pub deaths: Vec<Death>,
    pub positions: Vec<Position>,
    pub placements: Vec<Placement>,
    /// Replace the earlier rows of their seats.
    pub standings: Vec<Standing>,
    /// Replace the earlier rows of their pairs of classes.
    pub matchups: Vec<Matchup>,
}

impl Batch {
    /// Keeps each transaction short, and memory flat however long the battle.
    const FULL_AT_ROWS: usize = 50_000;

    pub fn after(steps: u64) -> Self {
        Self {
            steps_before: steps,
            steps_after: steps,
            ..Self::default()
        }
    }

    pub fn steps(&self) -> u64 {
        self.steps_after - self.steps_before
    }

    pub fn has_room(&self, max_steps: u64) -> bool {
        let landscape_rows = self.censuses.len()
            + self.births.len()
            + self.deaths.len()
            + self.positions.len()
            + self.placements.len();
        self.steps() < max_steps
            && self.rounds.len() + self.combats.len() + landscape_rows < Self::FULL_AT_ROWS
    }
}
