//! Sorts fighters into pools, between which there is no chain of duels.

use std::cmp::Reverse;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::sorting::Ordered;

/// A union-find of fighters, whose sets are the connected components of the graph of duels.
#[derive(Default)]
pub struct Pools {
    /// Each fighter's parent, an earlier fighter of its pool. The first of a pool is its own parent.
    links: Vec<u32>,
}

impl Pools {
    pub fn join(&mut self, sides: [u32; 2]) {
        self.links
            .extend(self.links.len() as u32..=sides[0].max(sides[1]));
        let [a, b] = sides.map(|fighter| self.first_of(fighter));
        self.links[a.max(b) as usize] = a.min(b);
    }

    fn first_of(&mut self, mut fighter: u32) -> u32 {
        while self.links[fighter as usize] != fighter {
            let further = self.links[self.links[fighter as usize] as usize];
            self.links[fighter as usize] = further;
            fighter = further;
        }
        fighter
    }

    /// Each fighter's pool. They are numbered from 1, the largest first.
    pub fn numbers(mut self) -> Vec<usize> {
        let firsts = Vec::from_iter((0..self.links.len() as u32).map(|at| self.first_of(at)));
        let sizes = firsts.iter().copied().counts().into_iter();
        let largest_first = sizes.ordered_by_key(|&(first, size)| (Reverse(size), first));
        let numbers: FxHashMap<u32, usize> =
            largest_first.map(|(first, _)| first).zip(1..).collect();
        firsts.iter().map(|first| numbers[first]).collect()
    }
}
