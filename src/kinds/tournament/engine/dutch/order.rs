//! Among a bracket's best candidates, finds the one that the rules would try first, one choice at a time.

use itertools::Itertools;

use super::bracket::{BracketGraph, Tier};
use super::costs::EdgeCosts;
use super::transposition;

/// A best matching, which each choice narrows down by barring the edges that go against it.
pub struct CandidateOrder<'a> {
    graph: &'a BracketGraph<'a>,
    costs: EdgeCosts,
    /// The vertices whose foe is not settled.
    open: Vec<usize>,
    /// By vertex.
    mates: Vec<usize>,
}

/// How late a candidate comes in which a vertex has this mate.
type Lateness<'a> = &'a dyn Fn(usize, usize) -> usize;

impl<'a> CandidateOrder<'a> {
    /// The edges of its matching. `None` if there is no matching.
    pub fn first_of_the_best(
        graph: &'a BracketGraph<'a>,
        costs: EdgeCosts,
    ) -> Option<Vec<[usize; 2]>> {
        let (open, mates) = (graph.vertices(), graph.vertices());
        let mut order = Self {
            graph,
            costs,
            open,
            mates,
        };
        order.solve(None)?;
        order.pair_movers()?;
        order.pair_remainder()?;
        let edges = order
            .mates
            .into_iter()
            .enumerate()
            .filter(|(own, mate)| own < mate);
        Some(edges.map(Into::into).collect())
    }

    /// The highest-ranked movers are paired, and each in turn has the highest-ranked foe that it can.
    fn pair_movers(&mut self) -> Option<()> {
        let graph = self.graph;
        let mut movers = (0..graph.down_to(Tier::Mover)).collect_vec();
        self.choose(&movers, 1, &|mover, mate| {
            usize::from(!is_upper(graph, mover, mate))
        })?;
        movers.retain(|&mover| is_upper(graph, mover, self.mates[mover]));
        self.choose_foes(&movers)
    }

    /// The residents who are left are split in halves, S1 and S2. Exchanges between those come first, and then the order of S2.
    fn pair_remainder(&mut self) -> Option<()> {
        let graph = self.graph;
        let is_resident = |vertex: &usize| graph.tiers[*vertex] == Tier::Resident;
        let remainder = self.open.iter().copied().filter(is_resident).collect_vec();
        let (s1, s2) = remainder.split_at(self.uppers(&remainder).len());
        let in_bracket = graph.down_to(Tier::Resident);
        let is_upper = |own, mate| is_upper(graph, own, mate);

        // The upper of each pair is the one that stands in S1. First: as few are exchanged as can be.
        // Counting those who leave S2 and those who leave S1 gives the solver a better start than either alone.
        let leaves_s1 = |own, mate| s1.binary_search(&own).is_ok() && !is_upper(own, mate);
        self.costs.then_minimise(in_bracket, &|upper, lower| {
            let leaves_s2 =
                s2.first().is_some_and(|first| upper >= *first) && is_upper(upper, lower);
            usize::from(leaves_s2)
                + usize::from(leaves_s1(upper, lower))
                + usize::from(leaves_s1(lower, upper))
        });
        if self.uppers(&remainder) != s1 {
            self.solve(None)?;
        }
        if self.uppers(&remainder) != s1 {
            // Then: the least difference in the sums of their numbers.
            let number = |vertex| remainder.partition_point(|other| *other < vertex);
            self.costs.then_minimise(in_bracket, &|upper, lower| {
                number(upper) * usize::from(is_upper(upper, lower))
            });
            self.solve(None)?;
            // Then: the lowest-ranked leave S1, and the highest-ranked leave S2.
            self.choose(&s1.iter().rev().copied().collect_vec(), 1, &|own, mate| {
                is_upper(own, mate).into()
            })?;
            self.choose(s2, 1, &|own, mate| usize::from(!is_upper(own, mate)))?;
        }
        remainder
            .iter()
            .for_each(|&vertex| self.keep(vertex, &|own, mate| is_upper(own, mate).into()));

        let uppers = self.uppers(&remainder);
        let (rows, columns): (Vec<_>, Vec<_>) = self.open.iter().partition(|vertex| {
            uppers.binary_search(vertex).is_ok() || graph.tiers[**vertex] == Tier::Exit
        });
        if rows.len() == columns.len() && self.costs.has_one_digit() {
            transposition::make_first(&self.costs, &rows, &columns, &mut self.mates);
            return Some(());
        }
        self.choose_foes(&uppers)
    }

    fn uppers(&self, among: &[usize]) -> Vec<usize> {
        let is_upper = |vertex: &usize| is_upper(self.graph, *vertex, self.mates[*vertex]);
        among.iter().copied().filter(is_upper).collect()
    }

    fn choose_foes(&mut self, uppers: &[usize]) -> Option<()> {
        let last = self.graph.down_to(Tier::Resident);
        self.choose(uppers, last, &|_, mate| mate.min(last))?;
        self.open
            .retain(|vertex| !uppers.contains(vertex) && !uppers.contains(&self.mates[*vertex]));
        Some(())
    }

    /// Gives each vertex in turn the least lateness that a best matching still allows. One solving settles as many as fit a weight.
    fn choose(&mut self, mut vertices: &[usize], most: usize, lateness: Lateness) -> Option<()> {
        while let Some((&first, later)) = vertices.split_first() {
            let mates = self
                .open
                .iter()
                .filter(|&&mate| self.costs.is_allowed(first, mate));
            if mates.map(|&mate| lateness(first, mate)).min()
                == Some(lateness(first, self.mates[first]))
            {
                self.keep(first, lateness);
                vertices = later;
                continue;
            }
            let (mut costs, mut count) = (self.costs.clone(), 0);
            while count < vertices.len() && (count == 0 || costs.has_room_for(most)) {
                costs.then_prefer(vertices[count], most, |mate| {
                    lateness(vertices[count], mate)
                });
                count += 1;
            }
            self.solve(Some(&costs))?;
            vertices[..count]
                .iter()
                .for_each(|&vertex| self.keep(vertex, lateness));
            vertices = &vertices[count..];
        }
        Some(())
    }

    /// Bars the edges of a vertex that would give it another lateness than it has now.
    fn keep(&mut self, vertex: usize, lateness: Lateness) {
        let own = lateness(vertex, self.mates[vertex]);
        for &mate in self
            .open
            .iter()
            .filter(|&&mate| lateness(vertex, mate) != own)
        {
            self.costs.bar(vertex, mate);
        }
    }

    /// With these costs, or else its own.
    fn solve(&mut self, costs: Option<&EdgeCosts>) -> Option<()> {
        for [a, b] in costs.unwrap_or(&self.costs).cheapest(&self.open)? {
            (self.mates[a], self.mates[b]) = (b, a);
        }
        Some(())
    }
}

/// Whether a vertex with this mate is the higher-ranked of a pair within the bracket.
fn is_upper(graph: &BracketGraph, vertex: usize, mate: usize) -> bool {
    vertex < mate && graph.is_paired_in(Tier::Resident, vertex, mate)
}
