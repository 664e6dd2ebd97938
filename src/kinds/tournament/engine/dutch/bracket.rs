//! One bracket: its graph, and the check that a candidate which was found in a part of the field holds in all of it.

use std::ops::Range;

use itertools::Itertools;

use super::costs::EdgeCosts;
use super::order::CandidateOrder;
use super::thinning::thinned_then_whole;
use super::{DutchField, DutchPlayer, criteria};

/// A score group, with those who came down to it.
pub struct ScoreBracket<'a> {
    field: &'a DutchField,
    movers: Vec<usize>,
    pub residents: Range<usize>,
    next_group: Range<usize>,
    /// The points of whoever gets the bye (C5), if anyone does.
    bye_points: Option<i64>,
}

/// How much of the field a bracket's graph holds. Short of the whole, it is hoped that all goes well below.
#[derive(Clone, Copy, PartialEq)]
pub enum Horizon {
    Bracket,
    NextGroup,
    Field,
}

/// A way to pair a bracket, by ranks.
pub struct BracketCandidate {
    /// The upper first.
    pub pairs: Vec<[usize; 2]>,
    pub floaters: Vec<usize>,
}

/// Where a vertex of a bracket's graph stands. They come in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tier {
    Mover,
    Resident,
    NextGroup,
    Lower,
    /// The last vertex of a graph with an odd number of players: the bye, or all that lies beyond the horizon.
    Exit,
}

/// A vertex for each player within the horizon. An edge is a pair, or else two who both leave the horizon unpaired.
pub struct BracketGraph<'a> {
    pub field: &'a DutchField,
    pub ranks: Vec<usize>,
    pub tiers: Vec<Tier>,
    /// By `upper * tiers.len() + lower`.
    is_pair: Vec<bool>,
}

/// C5: `Some(None)` if the field is even, and `None` if it cannot be paired at all (C4).
pub fn least_points_for_the_bye(field: &DutchField) -> Option<Option<i64>> {
    let lowest = field.players.iter().rfind(|player| player.may_have_bye);
    let mut least = None;
    for ranks in thinned_then_whole(field, 0, 0) {
        least = least_points_among(field, &ranks);
        if least.is_some_and(|least| least <= lowest.map(|player| player.points)) {
            break;
        }
    }
    least
}

/// The same for a part of the field.
fn least_points_among(field: &DutchField, ranks: &[usize]) -> Option<Option<i64>> {
    let (count, size) = (ranks.len(), ranks.len().next_multiple_of(2));
    let player = |vertex: usize| &field.players[ranks[vertex]];
    let mut costs = EdgeCosts::new(size, |upper, lower| match lower < count {
        true => field.may_meet(ranks[upper], ranks[lower]),
        false => player(upper).may_have_bye,
    });
    let below = |own: usize| {
        count - ranks.partition_point(|rank| field.players[*rank].points >= player(own).points)
    };
    if size > count {
        costs.then_prefer(
            count,
            count,
            |mate| if mate < count { below(mate) } else { 0 },
        );
    }
    let edges = costs.cheapest(&Vec::from_iter(0..size))?;
    let bye = edges.into_iter().find(|[_, lower]| *lower == count);
    Some(bye.map(|[vertex, _]| player(vertex).points))
}

impl<'a> ScoreBracket<'a> {
    /// That of the score group which starts at the rank `first`.
    pub fn new(
        field: &'a DutchField,
        movers: Vec<usize>,
        first: usize,
        bye_points: Option<i64>,
    ) -> Self {
        let group_from = |first: usize| {
            let rest = &field.players[first..];
            first
                ..first
                    + rest
                        .iter()
                        .take_while(|player| player.points == rest[0].points)
                        .count()
        };
        let residents = group_from(first);
        Self {
            field,
            movers,
            next_group: group_from(residents.end),
            residents,
            bye_points,
        }
    }

    /// The first of the best candidates. `None` if the horizon is too near to be sure of it.
    ///
    /// A near horizon only drops constraints. So its best candidate is the true one, if the rest can be paired as well as it hoped.
    pub fn best_candidate(&self, horizon: Horizon) -> Option<BracketCandidate> {
        let points = self.field.players[self.residents.start].points;
        let has_the_bye = self
            .bye_points
            .is_some_and(|bye_points| bye_points >= points);
        let is_near = self.end_at(horizon) < self.field.players.len();
        if is_near && has_the_bye || !is_near && horizon != Horizon::Field {
            return None;
        }
        let within = Vec::from_iter(self.residents.start..self.end_at(horizon));
        let (graph, mut costs) = self.graph(horizon, &within);
        criteria::for_downfloaters(&graph, &mut costs);
        criteria::for_next_bracket(&graph, &mut costs);
        if has_the_bye
            && graph
                .floaters(&costs.cheapest(&graph.vertices())?, Tier::Resident)
                .len()
                == 1
        {
            criteria::for_the_bye(&graph, &mut costs);
        }
        criteria::for_colours(&graph, &mut costs);
        criteria::for_repeated_floats(&graph, &mut costs);
        let edges = CandidateOrder::first_of_the_best(&graph, costs)?;

        let floaters = graph.floaters(&edges, Tier::Resident);
        let hoped = match horizon {
            Horizon::Bracket => Vec::from_iter(
                self.next_group
                    .clone()
                    .take((floaters.len() + self.next_group.len()) % 2),
            ),
            Horizon::NextGroup | Horizon::Field => graph.floaters(&edges, Tier::NextGroup),
        };
        if is_near && !self.can_next_send_down(&floaters, &hoped) {
            return None;
        }
        let pairs = edges
            .into_iter()
            .filter(|&[upper, lower]| graph.is_paired_in(Tier::Resident, upper, lower));
        let pairs = pairs
            .map(|pair| pair.map(|vertex| graph.ranks[vertex]))
            .collect();
        Some(BracketCandidate { pairs, floaters })
    }

    /// Whether, given these floaters, the round can be completed with only such as `hoped` going down from the next bracket.
    fn can_next_send_down(&self, floaters: &[usize], hoped: &[usize]) -> bool {
        let (field, first) = (self.field, self.residents.end);
        let next = Self::new(field, floaters.to_vec(), first, self.bye_points);
        thinned_then_whole(field, first, floaters.len()).any(|ranks| {
            let (graph, mut costs) = next.graph(Horizon::Field, &ranks);
            criteria::for_downfloaters(&graph, &mut costs);
            costs.cheapest(&graph.vertices()).is_some_and(|edges| {
                self.points_of(&graph.floaters(&edges, Tier::Resident)) == self.points_of(hoped)
            })
        })
    }

    fn points_of(&self, ranks: &[usize]) -> Vec<i64> {
        let players = ranks.iter().map(|rank| &self.field.players[*rank]);
        players.map(|player| player.points).collect()
    }

    fn end_at(&self, horizon: Horizon) -> usize {
        match horizon {
            Horizon::Bracket => self.residents.end,
            Horizon::NextGroup => self.next_group.end,
            Horizon::Field => self.field.players.len(),
        }
    }

    /// Of the movers and these ranks, with the edges that C1 to C5 allow.
    /// A perfect matching of the whole field is a round that can be completed (C4).
    fn graph(&self, horizon: Horizon, within: &[usize]) -> (BracketGraph<'a>, EdgeCosts) {
        let (field, ranks) = (self.field, [&self.movers, within].concat());
        let tier = |rank: &usize| match *rank {
            rank if rank < self.residents.start => Tier::Mover,
            rank if rank < self.residents.end => Tier::Resident,
            rank if rank < self.next_group.end => Tier::NextGroup,
            _ => Tier::Lower,
        };
        let mut tiers = ranks.iter().map(tier).collect_vec();
        tiers.resize(ranks.len().next_multiple_of(2), Tier::Exit);
        let size = tiers.len();
        let mut is_pair = vec![false; size * size];
        for upper in 0..ranks.len() {
            // Two who came down never meet each other.
            for lower in (upper + 1).max(self.movers.len())..ranks.len() {
                is_pair[upper * size + lower] = field.may_meet(ranks[upper], ranks[lower]);
            }
        }
        let graph = BracketGraph {
            field,
            ranks,
            tiers,
            is_pair,
        };
        let may_have_bye =
            |player: &DutchPlayer| player.may_have_bye && Some(player.points) == self.bye_points;
        let costs = EdgeCosts::new(size, |upper, lower| match graph.tiers[lower] {
            _ if horizon != Horizon::Field => true,
            Tier::Exit => may_have_bye(graph.player(upper)),
            _ => graph.is_pair[upper * size + lower],
        });
        (graph, costs)
    }
}

impl BracketGraph<'_> {
    pub fn vertices(&self) -> Vec<usize> {
        (0..self.tiers.len()).collect()
    }

    #[inline]
    pub fn player(&self, vertex: usize) -> &DutchPlayer {
        &self.field.players[self.ranks[vertex]]
    }

    /// How many vertices are of this tier or a higher one.
    pub fn down_to(&self, tier: Tier) -> usize {
        self.tiers.partition_point(|own| *own <= tier)
    }

    /// Whether an edge is a pair that is made by the time that the bracket of this tier is done.
    #[inline]
    pub fn is_paired_in(&self, tier: Tier, upper: usize, lower: usize) -> bool {
        self.tiers[lower] <= tier && self.is_pair[upper * self.tiers.len() + lower]
    }

    /// Those of an edge's two who go down from the bracket of this tier.
    #[inline]
    pub fn going_down(
        &self,
        tier: Tier,
        upper: usize,
        lower: usize,
    ) -> impl Iterator<Item = usize> {
        let is_paired = self.is_paired_in(tier, upper, lower);
        [upper, lower]
            .into_iter()
            .filter(move |vertex| !is_paired && self.tiers[*vertex] <= tier)
    }

    /// The ranks, in order, of all who go down from the bracket of this tier.
    fn floaters(&self, edges: &[[usize; 2]], tier: Tier) -> Vec<usize> {
        let vertices = edges
            .iter()
            .flat_map(|&[upper, lower]| self.going_down(tier, upper, lower));
        vertices
            .map(|vertex| self.ranks[vertex])
            .sorted_unstable()
            .collect()
    }
}
