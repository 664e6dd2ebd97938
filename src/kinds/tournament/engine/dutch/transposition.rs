//! The first order of S2 that is as good as the best, found without solving again. This is what keeps large brackets quick.
//!
//! Once S1 is settled and at most one goes down, what is left is an assignment problem. Its best solutions are exactly
//! the perfect matchings of the edges that are tight under the potentials of any one of them.

use itertools::Itertools;

use super::costs::EdgeCosts;

/// Gives each row in turn the first column that it can have. `mates` is a best matching, by vertex, and stays one.
pub fn make_first(costs: &EdgeCosts, rows: &[usize], columns: &[usize], mates: &mut [usize]) {
    let column_of = |row: &usize| columns.partition_point(|column| *column < mates[*row]);
    let mut held = rows.iter().map(column_of).collect_vec();
    let is_tight = tight_edges(
        &|row, column| costs.of_edge(rows[row], columns[column]),
        &held,
    );
    let mut is_taken = vec![false; columns.len()];
    for row in 0..rows.len() {
        let is_open = |column: &usize| is_tight[row][*column] && !is_taken[*column];
        let first = (0..held[row]).find(is_open).unwrap_or(held[row]);

        // A breadth-first search back from the column that this row gives up: which later rows could move, and whereto.
        let mut moves: Vec<Option<(usize, usize)>> = vec![None; columns.len()];
        let (mut freed, mut staying) = (vec![held[row]], (row + 1..rows.len()).collect_vec());
        let mut searched = 0;
        while let Some(&column) = freed
            .get(searched)
            .filter(|_| first != held[row] && moves[first].is_none())
        {
            for other in staying.extract_if(.., |other| is_tight[*other][column]) {
                moves[held[other]] = Some((other, column));
                freed.push(held[other]);
            }
            searched += 1;
        }
        let mut column = freed.into_iter().filter(is_open).min().unwrap_or(held[row]);
        (held[row], is_taken[column]) = (column, true);
        while let Some((other, next)) = moves[column] {
            (held[other], column) = (next, next);
        }
    }
    for (&row, column) in rows.iter().zip(held) {
        (mates[row], mates[columns[column]]) = (columns[column], row);
    }
}

/// By row and column. The potentials are shortest paths (Bellman-Ford), over moves of a row into another's column.
fn tight_edges(cost: &dyn Fn(usize, usize) -> Option<i128>, held: &[usize]) -> Vec<Vec<bool>> {
    let size = held.len();
    // By column: what it costs with the row that holds it, and that row.
    let mut holders = vec![(0, 0); size];
    for (row, &column) in held.iter().enumerate() {
        holders[column] = (cost(row, column).unwrap_or(0), row);
    }
    let mut potentials = vec![0; size];
    let slack = |potentials: &[i128], row: usize, column: usize| {
        let (present, holder) = holders[column];
        Some(potentials[row] + cost(row, column)? - present - potentials[holder])
    };
    let mut is_settled = false;
    while !std::mem::replace(&mut is_settled, true) {
        for (row, column) in (0..size).cartesian_product(0..size) {
            if let Some(slack @ ..0) = slack(&potentials, row, column) {
                potentials[holders[column].1] += slack;
                is_settled = false;
            }
        }
    }
    let row = |row| {
        (0..size)
            .map(|column| slack(&potentials, row, column) == Some(0))
            .collect()
    };
    (0..size).map(row).collect()
}
