//! What the landscape's spatial index gains over looking at every agent.

#[path = "../../src/kinds/landscape/engine/grid.rs"]
mod grid;

use std::hint::black_box;
use std::time::Instant;

use self::grid::{SpatialGrid, Spot};
use crate::inputs::dice;
use crate::measure::{Cost, in_turns};

const SIGHT: i32 = 4000;
const CROWD: usize = 4;
const QUERIES: usize = 2000;

pub fn compare() {
    for agents in [1000, 100_000] {
        let (mut below, side) = (dice(), (agents as f64 * 9.0).sqrt() as i32 * 1000);
        let mut spot = || [0, 1].map(|_| below(side as u64) as i32);
        let spots: Vec<Spot> = (0..agents).map(|_| spot()).collect();
        let centres: Vec<Spot> = (0..QUERIES).map(|_| spot()).collect();
        let mut grid = SpatialGrid::new([side, side]);
        spots
            .iter()
            .enumerate()
            .for_each(|(agent, at)| grid.insert(*at, agent));
        // Every method is used, as it is in the engine.
        grid.remove(spots[0], 0);
        grid.rekey(|agent| agent);

        let indexed = |centre| {
            (
                grid.nearest(centre, SIGHT, |_, _| true, |agent| agent)
                    .map(|(_, agent)| agent),
                grid.has_within(centre, SIGHT, CROWD),
            )
        };
        let brute_force = |[x, y]: Spot| {
            let distances = spots.iter().enumerate().skip(1).map(|(agent, at)| {
                (
                    i64::from(at[0] - x).pow(2) + i64::from(at[1] - y).pow(2),
                    agent,
                )
            });
            let near: Vec<_> = distances
                .filter(|(distance, _)| *distance <= i64::from(SIGHT).pow(2))
                .collect();
            (
                near.iter().min().map(|(_, agent)| *agent),
                near.len() >= CROWD,
            )
        };
        assert!(
            centres
                .iter()
                .all(|centre| indexed(*centre) == brute_force(*centre))
        );
        let time = |search: &dyn Fn(Spot) -> (Option<usize>, bool)| {
            let started = Instant::now();
            centres
                .iter()
                .for_each(|centre| _ = black_box(search(*centre)));
            Cost {
                seconds: started.elapsed().as_secs_f64() / QUERIES as f64,
                ..Cost::default()
            }
        };
        let [fast, slow] =
            in_turns([&|| time(&indexed), &|| time(&brute_force)]).map(|cost| cost.seconds * 1e6);
        println!(
            "  a search among {agents}: {fast:.2} µs indexed, {slow:.2} µs by brute force, {:.0} times as long",
            slow / fast
        );
    }
}
