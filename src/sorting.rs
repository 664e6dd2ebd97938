//! Stable sorting for lists that are short or sorted once.
//!
//! The standard sort is compiled anew for each comparison, at about 10 kB of code each. These methods share one copy.

use std::cmp::Ordering;
use std::vec::IntoIter;

/// Like `Itertools::sorted_by` and its kin, but with a dynamic call for each comparison.
pub trait Ordered: Iterator + Sized {
    fn ordered_by(
        self,
        compare: impl Fn(&Self::Item, &Self::Item) -> Ordering,
    ) -> IntoIter<Self::Item> {
        let mut items = Vec::from_iter(self);
        items.order_by(compare);
        items.into_iter()
    }

    fn ordered_by_key<K: Ord>(self, key: impl Fn(&Self::Item) -> K) -> IntoIter<Self::Item> {
        self.ordered_by(|a, b| key(a).cmp(&key(b)))
    }

    fn ordered(self) -> IntoIter<Self::Item>
    where
        Self::Item: Ord,
    {
        self.ordered_by(Ord::cmp)
    }
}

impl<I: Iterator> Ordered for I {}

/// The same in place, like `sort_by` and `sort_by_key`.
pub trait OrderInPlace<T> {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering);

    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> OrderInPlace<T> for [T] {
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) {
        let order = order(self.len(), &|a, b| compare(&self[a], &self[b]));
        swaps_into(order, &mut |a, b| self.swap(a, b));
    }
}

#[inline(never)]
fn order(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut positions = Vec::from_iter(0..count);
    positions.sort_by(|a, b| compare(*a, *b));
    positions
}

/// Applies a permutation in place, one cycle at a time.
#[inline(never)]
fn swaps_into(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut at = start;
        while order[at] != start {
            let from = std::mem::replace(&mut order[at], at);
            swap(at, from);
            at = from;
        }
        order[at] = at;
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded(256))]

        #[test]
        fn the_order_is_that_of_the_standard_stable_sort(items: Vec<u8>) {
            let key = |item: &&u8| **item % 7;
            itertools::assert_equal(items.iter().ordered_by_key(key), items.iter().sorted_by_key(key));
        }
    }
}
