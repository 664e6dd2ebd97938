//! The criteria C6 to C21, as costs on the edges of a bracket's graph. The absolute ones decide which edges there are.

use itertools::Itertools;

use super::bracket::{BracketGraph, Tier};
use super::costs::EdgeCosts;
use super::{DutchPlayer, Float, Preference, Strength};
use crate::model::Side;

/// C6: the fewest go down. C7: those with the lowest scores.
pub fn for_downfloaters(graph: &BracketGraph, costs: &mut EdgeCosts) {
    fewest_and_lowest_go_down(graph, costs, Tier::Resident);
}

/// C8: the same holds for the next bracket.
pub fn for_next_bracket(graph: &BracketGraph, costs: &mut EdgeCosts) {
    if graph.tiers.contains(&Tier::NextGroup) {
        fewest_and_lowest_go_down(graph, costs, Tier::NextGroup);
    }
}

/// C9: the one who goes down to the bye has the fewest unplayed rounds.
pub fn for_the_bye(graph: &BracketGraph, costs: &mut EdgeCosts) {
    let exit = graph.tiers.len() - 1;
    let unplayed = |vertex| {
        if vertex < exit {
            graph.player(vertex).unplayed_rounds
        } else {
            0
        }
    };
    costs.then_prefer(exit, (0..exit).map(unplayed).max().unwrap_or(0), unplayed);
}

/// C10 to C13.
pub fn for_colours(graph: &BracketGraph, costs: &mut EdgeCosts) {
    let mut fewest = |is_only_at_the_top: bool, is_counted: &dyn Fn(&DutchPlayer, Side) -> bool| {
        let in_bracket = graph.down_to(Tier::Resident);
        if is_only_at_the_top && !(0..in_bracket).any(|vertex| graph.player(vertex).is_top_scorer) {
            return;
        }
        costs.then_minimise(in_bracket, &|upper, lower| {
            if !graph.is_paired_in(Tier::Resident, upper, lower) {
                return 0;
            }
            let [a, b] = [upper, lower].map(|vertex| graph.player(vertex));
            if is_only_at_the_top && !a.is_top_scorer && !b.is_top_scorer {
                return 0;
            }
            let side = graph
                .field
                .side_of_upper(graph.ranks[upper], graph.ranks[lower]);
            usize::from(is_counted(a, side)) + usize::from(is_counted(b, side.other()))
        });
    };
    let missed = |player: &DutchPlayer, side: Side| {
        player.colours.preference().filter(|own| own.side != side)
    };
    // C10: top scorers and their foes whose colours end more than two apart.
    fewest(true, &|player, side| player.colours.would_be_lopsided(side));
    // C11: those of them who have one colour three times running.
    fewest(true, &|player, side| {
        player.colours.would_be_the_third(side)
    });
    // C12: players who miss their preference.
    fewest(false, &|player, side| missed(player, side).is_some());
    // C13: players who miss a strong one.
    fewest(false, &|player, side| {
        matches!(
            missed(player, side),
            Some(Preference {
                strength: Strength::Strong | Strength::Absolute,
                ..
            })
        )
    });
}

/// C14 to C21, each for the last round and then for the one before.
pub fn for_repeated_floats(graph: &BracketGraph, costs: &mut EdgeCosts) {
    let (movers, in_bracket) = (graph.down_to(Tier::Mover), graph.down_to(Tier::Resident));
    let has_floated = |vertex, ago: usize, float| graph.player(vertex).floats[ago] == Some(float);
    let down_again = |upper, lower, ago, is_meant: &dyn Fn(usize) -> bool| {
        let floaters = graph.going_down(Tier::Resident, upper, lower);
        floaters
            .filter(|&vertex| has_floated(vertex, ago, Float::Down) && is_meant(vertex))
            .count()
    };
    let up_again = |mover, lower, ago| {
        graph.is_paired_in(Tier::Resident, mover, lower) && has_floated(lower, ago, Float::Up)
    };
    for ago in [0, 1] {
        // C14 and C16: residents who go down again.
        costs.then_minimise(in_bracket, &|upper, lower| {
            down_again(upper, lower, ago, &|vertex| vertex >= movers)
        });
        // C15 and C17: movers' foes who go up again.
        costs.then_minimise(movers, &|mover, lower| up_again(mover, lower, ago).into());
    }
    for ago in [0, 1] {
        // C18 and C20: the differences in score of movers who went down before. One that goes further down has a larger one.
        for points in scores_among(graph, movers) {
            let has_them = |vertex| graph.player(vertex).points == points;
            costs.then_minimise(movers, &|upper, lower| {
                down_again(upper, lower, ago, &has_them)
            });
        }
        // C19 and C21: those of movers' foes who went up before.
        for points in scores_among(graph, movers) {
            let has_them = |vertex| graph.player(vertex).points == points;
            costs.then_minimise(movers, &|mover, lower| {
                (has_them(mover) && up_again(mover, lower, ago)).into()
            });
        }
    }
}

/// Scores are compared from the highest down, so each is a criterion of its own. The count settles those of the tier itself.
fn fewest_and_lowest_go_down(graph: &BracketGraph, costs: &mut EdgeCosts, tier: Tier) {
    costs.then_minimise(graph.down_to(tier), &|upper, lower| {
        graph.going_down(tier, upper, lower).count()
    });
    let above = graph.tiers.partition_point(|own| *own < tier);
    for points in scores_among(graph, above) {
        costs.then_minimise(above, &|upper, lower| {
            let floaters = graph.going_down(tier, upper, lower);
            floaters
                .filter(|vertex| graph.player(*vertex).points == points)
                .count()
        });
    }
}

/// The different points of the first so many vertices, the most first.
fn scores_among(graph: &BracketGraph, count: usize) -> impl Iterator<Item = i64> {
    (0..count).map(|vertex| graph.player(vertex).points).dedup()
}
