//! A tier list, and win rate against cost.

use itertools::Itertools;
use maud::{Markup, html};

use crate::model::words::{percent, printable, thousands};
use crate::report::Axis;
use crate::sorting::Ordered;

/// The most names listed in a tier. The table below has them all.
const MOST_LISTED: usize = 36;
/// This many points furthest above the trend are named, and as many below it.
const NAMED: usize = 3;

pub fn tier_list(tiers: &[(&str, Vec<String>)]) -> Markup {
    html! {
        figure {
            div.tiers {
                @for (tier, names) in tiers {
                    b class={ "tier-" (tier) } { (tier) }
                    div {
                        @for name in names.iter().take(MOST_LISTED) { span.label { (printable(name)) } }
                        @if names.len() > MOST_LISTED {
                            small { "and " (thousands(names.len() - MOST_LISTED)) " more" }
                        }
                    }
                }
            }
            figcaption { "S wins 80% or more, A 60%, B 40% and C 20%." }
        }
    }
}

pub fn scatter(across: &str, points: &[(String, f64, f64)]) -> Markup {
    let axis = Axis::spanning(points.iter().map(|(_, cost, _)| *cost));
    let places = points
        .iter()
        .map(|(_, cost, rate)| [axis.share(*cost), *rate])
        .collect_vec();
    let named = outliers(&places);
    html! {
        figure {
            div.scatter style={ "--spaces:" (axis.ticks.len() - 1) } {
                div.scale { @for share in [100, 75, 50, 25, 0] { span { (share) "%" } } }
                div.plot {
                    @for (at, ((name, cost, rate), [x, y])) in points.iter().zip(&places).enumerate() {
                        @let place = format!("left:{:.2}%;bottom:{:.2}%", 100.0 * x, 100.0 * y);
                        i.named[named.contains(&at)] style=(place)
                            title={ (printable(name)) ": " (cost) ", " (percent(*rate)) } {
                            @if named.contains(&at) { span.label.before[*x > 0.6] { (printable(name)) } }
                        }
                    }
                }
                div.scale.across { @for label in axis.labels() { span { (label) } } }
            }
            figcaption {
                "Win rate against " (printable(across)) ". Those furthest above and below the trend are named."
            }
        }
    }
}

/// The points furthest from the least-squares line, except those whose labels would overlap.
fn outliers(places: &[[f64; 2]]) -> Vec<usize> {
    let centre = places.iter().map(|[x, _]| x).sum::<f64>() / places.len() as f64;
    let moment =
        |of: fn(f64, f64) -> f64| places.iter().map(|[x, y]| of(x - centre, *y)).sum::<f64>();
    let slope = moment(|x, y| x * y) / moment(|x, _| x * x).max(1e-12);
    let excess = |at: usize| places[at][1] - slope * places[at][0];
    let ordered = (0..places.len())
        .ordered_by(|&a, &b| excess(a).total_cmp(&excess(b)))
        .collect_vec();
    let mut named: Vec<usize> = Vec::new();
    for &at in ordered
        .iter()
        .rev()
        .take(NAMED)
        .chain(ordered.iter().take(NAMED))
    {
        let is_clear_of = |&other: &usize| (places[at][1] - places[other][1]).abs() > 0.05;
        named.extend(named.iter().all(is_clear_of).then_some(at));
    }
    named
}
