//! The costs of a complete graph's edges under criteria that each outrank all later ones, and its cheapest perfect matching.

use std::collections::VecDeque;

use integer_blossom::{Weight, min_weight_perfect_matching};

use super::wide::WideWeight;

/// The most that a matching may cost in one digit. The solver needs the rest of an `i128` for its sums.
const MOST_IN_A_DIGIT: i128 = 1 << 108;
/// Enough for hundreds of different scores in one bracket. Any criterion after that is left out.
const MOST_DIGITS: usize = 8;

/// Criteria are packed into mixed-radix numbers, with each base too large for a sum to carry.
#[derive(Clone)]
pub struct EdgeCosts {
    size: usize,
    /// The most significant first, each by `upper * size + lower`.
    digits: Vec<Vec<i128>>,
    /// For each digit, more than any matching costs in it.
    bounds: Vec<i128>,
    is_barred: Vec<bool>,
}

impl EdgeCosts {
    /// Of `size` vertices, with no criterion yet. Here and below, an edge is given by its upper vertex and then its lower.
    pub fn new(size: usize, is_allowed: impl Fn(usize, usize) -> bool) -> Self {
        let mut is_barred = vec![true; size * size];
        for upper in 0..size {
            (upper + 1..size)
                .for_each(|lower| is_barred[upper * size + lower] = !is_allowed(upper, lower));
        }
        Self {
            size,
            digits: vec![vec![0; size * size]],
            bounds: vec![1],
            is_barred,
        }
    }

    fn index(&self, a: usize, b: usize) -> usize {
        a.min(b) * self.size + a.max(b)
    }

    pub fn is_allowed(&self, a: usize, b: usize) -> bool {
        !self.is_barred[self.index(a, b)]
    }

    pub fn bar(&mut self, a: usize, b: usize) {
        let edge = self.index(a, b);
        self.is_barred[edge] = true;
    }

    /// The cost of an edge as one number. `None` if it is barred.
    pub fn of_edge(&self, a: usize, b: usize) -> Option<i128> {
        self.is_allowed(a, b)
            .then(|| self.digits[0][self.index(a, b)])
    }

    pub fn has_one_digit(&self) -> bool {
        self.digits.len() == 1
    }

    /// Whether a criterion whose sum is at most this would need no new digit.
    pub fn has_room_for(&self, most: usize) -> bool {
        self.bounds[self.bounds.len() - 1].saturating_mul(most as i128 + 1) <= MOST_IN_A_DIGIT
    }

    /// Adds a criterion below all earlier ones. Only edges whose upper vertex is among the first `uppers` have a cost in it.
    pub fn then_minimise(&mut self, uppers: usize, cost: &dyn Fn(usize, usize) -> usize) {
        let (size, mut most) = (self.size, 0);
        let mut costs = vec![0; uppers * size];
        for (upper, row) in costs.chunks_mut(size).enumerate() {
            for lower in (upper + 1..size).filter(|lower| !self.is_barred[upper * size + lower]) {
                row[lower] = cost(upper, lower);
            }
            // A vertex is in only one edge of a matching.
            most += row.iter().max().unwrap_or(&0);
        }
        if let Some(digit) = self.make_room(most) {
            digit
                .iter_mut()
                .zip(costs)
                .for_each(|(sum, cost)| *sum += cost as i128);
        }
    }

    /// Adds a criterion that depends only on the mate of one vertex, and is at most `most`.
    pub fn then_prefer(&mut self, vertex: usize, most: usize, cost: impl Fn(usize) -> usize) {
        let edges = Vec::from_iter((0..self.size).map(|mate| self.index(vertex, mate)));
        if let Some(digit) = self.make_room(most) {
            edges
                .into_iter()
                .enumerate()
                .for_each(|(mate, edge)| digit[edge] += cost(mate) as i128);
        }
    }

    /// Shifts the last digit up, or starts another. `None` for a criterion that tells nothing apart.
    fn make_room(&mut self, most: usize) -> Option<&mut Vec<i128>> {
        if most == 0 || !self.has_room_for(most) && self.digits.len() == MOST_DIGITS {
            return None;
        }
        if !self.has_room_for(most) {
            self.digits.push(vec![0; self.size * self.size]);
            self.bounds.push(1);
        }
        let (digit, base) = (self.digits.last_mut()?, most as i128 + 1);
        *self.bounds.last_mut()? *= base;
        digit.iter_mut().for_each(|cost| *cost *= base);
        Some(digit)
    }

    /// The cheapest perfect matching of these vertices, as its edges. `None` if each has a barred one.
    pub fn cheapest(&self, vertices: &[usize]) -> Option<Vec<[usize; 2]>> {
        if let Some(edges) = self.costless(vertices) {
            return Some(edges);
        }
        // A barred edge costs more than any matching without one.
        let digit = |at: usize, edge: usize| match (self.is_barred[edge], self.digits.get(at)) {
            (true, _) if at == 0 => self.bounds[0],
            (false, Some(digit)) => digit[edge],
            _ => 0,
        };
        let mates = match self.digits.len() {
            1 if self.bounds[0] < 1 << 56 => self.solve(vertices, |edge| digit(0, edge) as i64),
            1 => self.solve(vertices, |edge| digit(0, edge)),
            2 => self.solve(vertices, |edge| {
                WideWeight([0, 1].map(|at| digit(at, edge)))
            }),
            _ => self.solve(vertices, |edge| {
                WideWeight::<MOST_DIGITS>(std::array::from_fn(|at| digit(at, edge)))
            }),
        };
        let upper_first = mates
            .into_iter()
            .enumerate()
            .filter(|(own, mate)| own < mate);
        let edges = upper_first.map(|(own, mate)| [vertices[own], vertices[mate]]);
        edges
            .map(|[a, b]| self.is_allowed(a, b).then_some([a, b]))
            .collect()
    }

    /// Gives each vertex in turn the first mate that costs nothing. If all get one, as in round 1, no solver is needed.
    fn costless(&self, vertices: &[usize]) -> Option<Vec<[usize; 2]>> {
        let is_costless =
            |edge: usize| !self.is_barred[edge] && self.digits.iter().all(|digit| digit[edge] == 0);
        let (mut left, mut edges) = (VecDeque::from(vertices.to_vec()), Vec::new());
        while let Some(upper) = left.pop_front() {
            let mate = left
                .iter()
                .position(|&lower| is_costless(self.index(upper, lower)))?;
            edges.push([upper, left.remove(mate)?]);
        }
        Some(edges)
    }

    fn solve<W: Weight>(&self, vertices: &[usize], weight: impl Fn(usize) -> W) -> Vec<usize> {
        let count = vertices.len();
        let mut weights = vec![W::ZERO; count * count];
        for (upper, &a) in vertices.iter().enumerate() {
            for (lower, &b) in vertices.iter().enumerate().skip(upper + 1) {
                weights[upper * count + lower] = weight(self.index(a, b));
            }
        }
        min_weight_perfect_matching(&weights, count)
    }
}
