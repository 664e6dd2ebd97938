//! The populations of two landscapes, on one scale.

use itertools::Itertools;

use super::change;
use crate::error::Result;
use crate::kinds::landscape::charts;
use crate::kinds::landscape::report::Lifeline;
use crate::kinds::{Battle, Medium};
use crate::model::{Cell, Table, row};
use crate::report::{Chart, Curve, Plot, Section, Series};
use crate::store::Store;

/// One species in battle a and in battle b.
struct SpeciesPair<'a> {
    name: &'a str,
    lives: [Option<&'a Lifeline>; 2],
}

/// `parting` is the last tick that they share.
pub fn section(
    store: &Store,
    [a, b]: [&Battle; 2],
    parting: Option<u64>,
    medium: Medium,
) -> Result<Section> {
    let sides = [Lifeline::all(store, a)?, Lifeline::all(store, b)?];
    let names = sides.iter().flatten().map(|life| &*life.species.name);
    let pair = |name| SpeciesPair {
        name,
        lives: sides
            .each_ref()
            .map(|side| side.iter().find(|life| life.species.name == name)),
    };
    let pairs = names.unique().map(pair).collect_vec();
    let rows = pairs.iter().map(
        |SpeciesPair {
             name,
             lives: [in_a, in_b],
         }| {
            let means = [in_a.map(|life| life.mean(a)), in_b.map(|life| life.mean(b))];
            let [a_mean, b_mean, change] = [means[0], means[1], change(means[0], means[1])]
                .map(|mean| mean.map(|mean| Cell::Rounded(mean, 1)));
            let [a_last, b_last] = [in_a, in_b].map(|life| life.map(Lifeline::last));
            row![*name, a_last, b_last, a_mean, b_mean, change]
        },
    );
    let table = Table::new("species a_last b_last a_mean b_mean change", rows);
    let last_tick = a.steps.max(b.steps);
    let charts = pairs.iter().map(|pair| match medium {
        Medium::Text => Chart::Curves(pair.curves(last_tick, parting)),
        Medium::Page => Chart::Plot(pair.plot(parting)),
    });
    let section = Section {
        charts: charts.collect(),
        ..Section::new("species", "Populations", table)
    };
    Ok(section.noting("The change is of the means: b_mean less a_mean."))
}

impl SpeciesPair<'_> {
    fn labelled(&self) -> impl Iterator<Item = (&'static str, &Lifeline)> {
        let labelled = ["a", "b"].into_iter().zip(self.lives);
        labelled.filter_map(|(label, life)| Some((label, life?)))
    }

    fn curves(&self, last_tick: u64, parting: Option<u64>) -> Vec<Curve> {
        let populations = self.labelled().flat_map(|(_, life)| life.populations());
        let top = populations.max().unwrap_or(0);
        let curve = |(label, life): (_, &Lifeline)| Curve {
            name: format!("{} in {label}", self.name),
            top,
            last_tick,
            parting,
            ..life.curve()
        };
        self.labelled().map(curve).collect()
    }

    fn plot(&self, parting: Option<u64>) -> Plot {
        let series = |(label, life): (&str, &Lifeline)| Series {
            name: label.to_owned(),
            is_dotted: label == "a",
            ..charts::population(life)
        };
        let mark = parting.map(|tick| (tick as f64, format!("they part at {tick}")));
        Plot {
            marks: mark.into_iter().collect(),
            ..Plot::new("tick", self.name)
        }
        .with(self.labelled().map(series))
    }
}
