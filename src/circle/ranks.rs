//! An order-statistic index for a circle: which of its original members is now n steps from the head.

/// A Fenwick tree over `0..size` that counts the members still present.
pub struct Ranks {
    /// Entry `i`, from 1, counts the `lowest_bit(i)` members that end at `i`.
    counts: Vec<u32>,
}

impl Ranks {
    pub fn full(size: usize) -> Self {
        Self {
            counts: (0..=size).map(|entry| lowest_bit(entry) as u32).collect(),
        }
    }

    pub fn remove(&mut self, member: usize) {
        let mut entry = member + 1;
        while let Some(count) = self.counts.get_mut(entry) {
            *count -= 1;
            entry += lowest_bit(entry);
        }
    }

    /// The member that has `rank` present members before it, in O(log n).
    pub fn nth(&self, rank: usize) -> usize {
        let (mut passed, mut to_pass) = (0, rank as u32);
        for bit in (0..=self.counts.len().ilog2()).rev() {
            let entry = passed + (1 << bit);
            if let Some(&count) = self.counts.get(entry).filter(|&&count| count <= to_pass) {
                (passed, to_pass) = (entry, to_pass - count);
            }
        }
        passed
    }
}

fn lowest_bit(number: usize) -> usize {
    number & number.wrapping_neg()
}
