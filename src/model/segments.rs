//! Values that change at some of a battle's steps.

use std::ops::RangeInclusive;

/// A value for each stretch of a battle's steps. Only a fork has more than one.
#[derive(Clone, Debug, PartialEq)]
pub struct Segments<T> {
    /// The earlier values, each with its last step, in rising order.
    pub earlier: Vec<(u64, T)>,
    pub last: T,
}

impl<T> Segments<T> {
    #[cfg(test)]
    pub fn single(last: T) -> Self {
        Self {
            earlier: Vec::new(),
            last,
        }
    }

    fn position(&self, step: u64) -> usize {
        self.earlier.partition_point(|(end, _)| *end < step)
    }

    pub fn at(&self, step: u64) -> &T {
        let earlier = self.earlier.get(self.position(step));
        earlier.map_or(&self.last, |(_, own)| own)
    }

    pub fn at_mut(&mut self, step: u64) -> &mut T {
        let position = self.position(step);
        let earlier = self.earlier.get_mut(position);
        earlier.map_or(&mut self.last, |(_, own)| own)
    }

    /// How many steps are left in this step's segment, itself included.
    pub fn steps_alike(&self, step: u64) -> u64 {
        let earlier = self.earlier.get(self.position(step));
        earlier.map_or(u64::MAX, |(end, _)| end - step + 1)
    }
}

impl<T: Clone + PartialEq> Segments<T> {
    /// The stretches from a step on in which neither this nor the other changes. The last has no end.
    pub fn stretches(&self, other: &Self, from: u64) -> impl Iterator<Item = RangeInclusive<u64>> {
        let from_on = |first: u64| {
            let length = self.steps_alike(first).min(other.steps_alike(first));
            first..=(first - 1).saturating_add(length)
        };
        std::iter::successors(Some(from_on(from)), move |last| {
            last.end().checked_add(1).map(from_on)
        })
    }

    /// The first step, from this one on, at which the other has another value.
    pub fn first_difference(&self, other: &Self, from: u64) -> Option<u64> {
        let mut firsts = self.stretches(other, from).map(|steps| *steps.start());
        firsts.find(|step| self.at(*step) != other.at(*step))
    }

    /// The same up to `step`, and `last` after it.
    pub fn branch(&self, step: u64, last: T) -> Self {
        let mut earlier = self.earlier[..self.position(step)].to_vec();
        if *self.at(step) != last {
            earlier.push((step, self.at(step).clone()));
        }
        Self { earlier, last }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_branch_keeps_what_held_up_to_its_step_and_drops_the_rest() {
        let trunk = Segments::single('a').branch(3, 'b').branch(6, 'c');
        let letters = |all: &Segments<char>| String::from_iter((1..=8).map(|step| all.at(step)));
        assert_eq!(letters(&trunk), "aaabbbcc");
        assert_eq!(letters(&trunk.branch(4, 'x')), "aaabxxxx");
        assert_eq!(letters(&trunk.branch(3, 'x')), "aaaxxxxx");
        assert_eq!(trunk.branch(2, 'a'), Segments::single('a'));
        assert_eq!([4, 6, 7].map(|at| trunk.steps_alike(at)), [3, 1, u64::MAX]);

        let other = trunk.branch(4, 'c');
        itertools::assert_equal(
            trunk.stretches(&other, 2),
            [2..=3, 4..=4, 5..=6, 7..=u64::MAX],
        );
        assert_eq!(
            [1, 6, 7].map(|from| trunk.first_difference(&other, from)),
            [Some(5), Some(6), None]
        );
    }
}
