//! The spatial index: square cells that halve as they fill.
//!
//! No answer depends on the size of the cells or the order within one, so a grid that is
//! rebuilt on resuming behaves as the first did. The benchmark includes this file, so it imports nothing of the crate.

use std::ops::ControlFlow;

use smallvec::SmallVec;

/// The average number of entries in a cell above which the cells are halved.
const MOST_IN_A_CELL: usize = 3;

/// A position `[x, y]`, from 0 to the size of the grid.
pub type Spot = [i32; 2];

/// Most cells hold their entries inline, which saves a cache miss for each.
type Bucket<K> = SmallVec<[(Spot, K); 4]>;

/// A uniform grid of keys by position, for searches within a radius.
pub struct SpatialGrid<K> {
    size: Spot,
    /// A cell's side is 2 to this power.
    shift: u32,
    columns: usize,
    cells: Vec<Bucket<K>>,
    len: usize,
}

impl<K: Copy + PartialEq> SpatialGrid<K> {
    pub fn new(size: Spot) -> Self {
        Self::with_cells(size, size[0].max(size[1]).max(1).ilog2() + 1)
    }

    fn with_cells(size: Spot, shift: u32) -> Self {
        let [columns, rows] = size.map(|extent| (extent >> shift) as usize + 1);
        Self {
            size,
            shift,
            columns,
            cells: vec![Bucket::new(); columns * rows],
            len: 0,
        }
    }

    pub fn insert(&mut self, at: Spot, key: K) {
        if self.len >= MOST_IN_A_CELL * self.cells.len() && self.shift > 0 {
            let crowded = std::mem::replace(self, Self::with_cells(self.size, self.shift - 1));
            for (at, key) in crowded.cells.into_iter().flatten() {
                self.insert(at, key);
            }
        }
        self.cell_mut(at).push((at, key));
        self.len += 1;
    }

    pub fn remove(&mut self, at: Spot, key: K) {
        let cell = self.cell_mut(at);
        if let Some(position) = cell.iter().position(|(_, other)| *other == key) {
            cell.swap_remove(position);
            self.len -= 1;
        }
    }

    pub fn rekey(&mut self, new_key: impl Fn(K) -> K) {
        let entries = self.cells.iter_mut().flatten();
        entries.for_each(|(_, key)| *key = new_key(*key));
    }

    /// Whether at least `count` entries, which is one or more, lie within the radius.
    pub fn has_within(&self, centre: Spot, radius: i32, count: usize) -> bool {
        let mut found = 0;
        let tally = |_, _, _| {
            found += 1;
            if found >= count {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        self.visit(centre, radius, tally).is_break()
    }

    /// The nearest entry within the radius that `accept` takes, with its squared distance.
    /// Of equally near ones, it is the one with the lowest rank.
    pub fn nearest<R: Ord>(
        &self,
        centre: Spot,
        radius: i32,
        accept: impl Fn(Spot, K) -> bool,
        rank: impl Fn(K) -> R,
    ) -> Option<(i64, K)> {
        let mut best: Option<(i64, K)> = None;
        // Doubling the search radius keeps a long sight cheap where there are entries nearby.
        let mut searched = radius.min(1 << self.shift);
        loop {
            let _ = self.visit(centre, searched, |distance, at, key| {
                let beats = |(nearest, rival)| {
                    distance < nearest || distance == nearest && rank(key) < rank(rival)
                };
                if best.is_none_or(beats) && accept(at, key) {
                    best = Some((distance, key));
                }
                ControlFlow::Continue(())
            });
            if best.is_some() || searched == radius {
                return best;
            }
            searched = radius.min(2 * searched);
        }
    }

    /// Calls `each` for every entry within the radius, with its squared distance.
    fn visit(
        &self,
        centre: Spot,
        radius: i32,
        mut each: impl FnMut(i64, Spot, K) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let cell = |axis: usize, offset: i32| {
            ((centre[axis] + offset).clamp(0, self.size[axis]) >> self.shift) as usize
        };
        let (left, right) = (cell(0, -radius), cell(0, radius));
        for row in cell(1, -radius)..=cell(1, radius) {
            for cell in &self.cells[row * self.columns..][left..=right] {
                for &(at, key) in cell {
                    let distance =
                        i64::from(at[0] - centre[0]).pow(2) + i64::from(at[1] - centre[1]).pow(2);
                    if distance <= i64::from(radius).pow(2) {
                        each(distance, at, key)?;
                    }
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn cell_mut(&mut self, [x, y]: Spot) -> &mut Bucket<K> {
        &mut self.cells[(y >> self.shift) as usize * self.columns + (x >> self.shift) as usize]
    }
}
