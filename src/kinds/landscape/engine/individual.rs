//! What sets an agent apart from its species: its age, and its traits.

use std::ops::RangeInclusive;

use crate::model::{AgentId, Seed};
use crate::rng::{Dice, Purpose};
use crate::scenario::{Consumer, Milli, Species, Trait, UNIT};

/// A trait is positive, and small enough that its square cannot overflow.
pub const TRAIT_VALUES: RangeInclusive<Milli> = 1..=100_000 * UNIT;

/// An agent's tick of birth and its own values of the inherited traits.
#[derive(Clone, Copy, Debug, Default)]
pub struct Individual {
    pub born: u64,
    /// Indexed by [`Trait`]. Only the traits that its species inherits are set.
    pub traits: [Milli; 3],
}

/// A consumer's speed, sight, bite and upkeep, with its individual traits applied.
#[derive(Clone, Copy)]
pub struct Abilities {
    pub speed: Milli,
    pub sight: Milli,
    pub bite: Milli,
    pub upkeep: Milli,
}

impl Individual {
    /// The dice are keyed by the agent's id, so traits shift no other random draw.
    pub fn new(
        id: AgentId,
        born: u64,
        species: &Species,
        parent: Option<Self>,
        seed: Seed,
    ) -> Self {
        let mut traits = [0; 3];
        for heredity in &species.heredity {
            let at = heredity.of as usize;
            let (from, most) = match parent {
                Some(parent) => (parent.traits[at], heredity.mutation),
                None => (heredity.usual, heredity.spread),
            };
            let change = Dice::for_subject(seed, Purpose::Heredity, id.0 as u64, at as u64)
                .between(-most, most);
            traits[at] = (from + change).clamp(*TRAIT_VALUES.start(), *TRAIT_VALUES.end());
        }
        Self { born, traits }
    }
}

impl Abilities {
    pub fn of(species: &Species, consumer: &Consumer, own: Individual) -> Self {
        let mut abilities = Self {
            speed: consumer.speed,
            sight: consumer.sight,
            bite: consumer.bite,
            upkeep: consumer.upkeep,
        };
        for heredity in &species.heredity {
            let value = own.traits[heredity.of as usize];
            abilities.upkeep += heredity.cost * (value - heredity.usual) / UNIT;
            *match heredity.of {
                Trait::Speed => &mut abilities.speed,
                Trait::Sight => &mut abilities.sight,
                Trait::Bite => &mut abilities.bite,
            } = value;
        }
        abilities.upkeep = abilities.upkeep.max(0);
        abilities
    }
}
