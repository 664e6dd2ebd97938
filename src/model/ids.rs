//! One type for each kind of id, so that a seat cannot stand in for a fighter.

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident($number:ty);)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub $number);

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.0.fmt(f)
            }
        }
    )+};
}

ids! {
    /// One version of a roster.
    RosterId(i64);
    /// A fighter in one version of a roster.
    FighterId(i64);
    /// A fighter through all versions of a roster: the id that it had first.
    CareerId(i64);
    /// A battle's number in the database.
    BattleId(i64);
    /// An experiment's number in the database.
    ExperimentId(i64);
    /// An agent's number in its landscape.
    AgentId(i64);
    /// The seed of a battle's random draws, from 0 to 2^63-1.
    Seed(i64);
    /// A fighter's position in one battle, from 1.
    Seat(u32);
    /// A match's number in its tournament, from 1.
    MatchId(u32);
    /// A class's position in its rules, from 0.
    ClassId(u16);
    /// A species' position in its scenario, from 0.
    SpeciesId(u16);
    /// An obstacle's position in its scenario, from 1.
    ObstacleId(u16);
}

impl Seat {
    pub fn from_index(index: usize) -> Self {
        Self(index as u32 + 1)
    }

    pub fn index(self) -> usize {
        self.0 as usize - 1
    }

    /// The seats of a cast of this size, in order.
    pub fn all(size: usize) -> impl DoubleEndedIterator<Item = Self> {
        (0..size).map(Self::from_index)
    }
}

impl MatchId {
    pub fn from_index(index: usize) -> Self {
        Self(index as u32 + 1)
    }

    pub fn index(self) -> usize {
        self.0 as usize - 1
    }
}

impl ClassId {
    pub fn index(self) -> usize {
        self.0.into()
    }
}

impl SpeciesId {
    pub fn index(self) -> usize {
        self.0.into()
    }
}
