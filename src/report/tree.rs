//! A bracket, and where each of its lines goes in a drawing.

use std::ops::Range;

/// A bracket: matches that lead, round by round, to a final.
pub struct BracketTree {
    pub title: String,
    /// The heading of each column.
    pub rounds: Vec<String>,
    pub branches: Vec<Branch>,
}

/// One match in the drawing of a bracket.
pub struct Branch {
    pub number: u32,
    pub column: usize,
    pub slots: [Slot; 2],
    pub is_upset: bool,
}

/// One side of a match in the drawing of a bracket.
pub struct Slot {
    /// `None` while the fighter is not known.
    pub seed: Option<u32>,
    pub label: String,
    pub score: String,
    pub is_winner: bool,
    /// The branch whose winner fills this slot.
    pub from: Option<usize>,
}

/// A branch with the rows of its two slots. Slots that no match leads to are two rows apart.
pub struct Placed<'a> {
    pub branch: &'a Branch,
    pub rows: [usize; 2],
}

impl Placed<'_> {
    /// The row at which the winner's line leaves.
    pub fn middle(&self) -> usize {
        self.rows[0].midpoint(self.rows[1])
    }
}

impl BracketTree {
    /// Keeps so many rounds from the one in play on, but none with more than so many matches.
    pub fn crop(&mut self, most_matches: usize, most_rounds: usize) {
        let rounds = self.branches.chunk_by(|a, b| a.column == b.column);
        let too_large = rounds.rev().find(|round| round.len() > most_matches);
        let is_open = |branch: &&Branch| {
            let is_blank = |slot: &Slot| !slot.is_winner && slot.score.is_empty();
            branch.slots.iter().all(is_blank)
        };
        let in_play = self
            .branches
            .iter()
            .find(is_open)
            .map_or(usize::MAX, |branch| branch.column);
        let columns = in_play
            .min(self.rounds.len().saturating_sub(most_rounds))
            .max(too_large.map_or(0, |round| round[0].column + 1));
        self.rounds.truncate(columns + most_rounds);
        self.branches
            .retain(|branch| branch.column < columns + most_rounds);
        let dropped = self
            .branches
            .partition_point(|branch| branch.column < columns);
        self.rounds.drain(..columns);
        self.branches.drain(..dropped);
        for branch in &mut self.branches {
            branch.column -= columns;
            for slot in &mut branch.slots {
                slot.from = slot.from.and_then(|from| from.checked_sub(dropped));
            }
        }
    }

    /// The branches of these columns, as if there were no others.
    pub fn lay_out(&self, columns: Range<usize>) -> Vec<Placed<'_>> {
        let (mut placed, mut next_row) = (Vec::new(), 0);
        for root in self
            .branches
            .iter()
            .filter(|branch| branch.column + 1 == columns.end)
        {
            self.place(root, columns.start, &mut next_row, &mut placed);
        }
        placed
    }

    /// Places a branch after the branches that feed it, and returns its middle row.
    fn place<'a>(
        &'a self,
        branch: &'a Branch,
        first_column: usize,
        next_row: &mut usize,
        placed: &mut Vec<Placed<'a>>,
    ) -> usize {
        let rows = branch.slots.each_ref().map(|slot| {
            match slot
                .from
                .map(|from| &self.branches[from])
                .filter(|from| from.column >= first_column)
            {
                Some(from) => self.place(from, first_column, next_row, placed),
                None => std::mem::replace(next_row, *next_row + 2),
            }
        });
        let one = Placed { branch, rows };
        let middle = one.middle();
        placed.push(one);
        middle
    }
}
