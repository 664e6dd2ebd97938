//! A short way to show that a large field can be paired: most pair off within their score groups, and only the rest are matched.

use itertools::Itertools;

use super::DutchField;

/// How many of a score group are left to the matching, besides one for each mover.
const LEFT_IN_A_GROUP: usize = 8;

/// The ranks from `first` on: those of the thinned field, and then all of them.
///
/// What can be done with the former can be done with the latter, but not the other way round.
pub fn thinned_then_whole(
    field: &DutchField,
    first: usize,
    movers: usize,
) -> impl Iterator<Item = Vec<usize>> {
    let whole = (first..field.players.len()).collect_vec();
    let groups = whole.chunk_by(|a, b| field.players[*a].points == field.players[*b].points);
    let thinned = groups.flat_map(|group| thin(field, group, LEFT_IN_A_GROUP + movers));
    [thinned.collect(), whole].into_iter().dedup()
}

/// Who is left of a group, in order, once all but about so many have paired off.
fn thin(field: &DutchField, group: &[usize], left: usize) -> Vec<usize> {
    let (to_pair, spared) = group.split_at(group.len().saturating_sub(left));
    let mut waiting = Vec::new();
    for &rank in to_pair {
        match waiting
            .iter()
            .position(|&upper| field.may_meet(upper, rank))
        {
            Some(foe) => _ = waiting.remove(foe),
            None => waiting.push(rank),
        }
    }
    [&waiting, spared].concat()
}
