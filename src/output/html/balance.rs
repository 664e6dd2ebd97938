//! A tier list, and win rate against cost.

use itertools::Itertools;
use maud::{Markup, html};

use crate::model::statistics::Trend;
use crate::model::words::{percent, printable, thousands};
use crate::report::Axis;
use crate::sorting::Ordered;

/// The most names listed in a tier. The table below has them all.
const MOST_LISTED: usize = 36;
/// So many of the points furthest from the trend are named.
const NAMED: usize = 8;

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
    let trend = Trend::of(&places);
    let named = outliers(&places, trend);
    html! {
        figure {
            div.scatter style={ "--spaces:" (axis.ticks.len() - 1) } {
                div.scale { @for share in [100, 75, 50, 25, 0] { span { (share) "%" } } }
                div.plot {
                    @if let Some(trend) = trend {
                        @let [left, right] = [0.0, 1.0].map(|x| format!("{:.2}", 100.0 * (1.0 - trend.at(x))));
                        svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true" { line x1="0" y1=(left) x2="100" y2=(right) {} }
                    }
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
                "Win rate against " (printable(across)) ". "
                @if trend.is_some() { "The line is the trend: those above it win more than is usual at their cost. The furthest from it are named." }
            }
        }
    }
}

/// The points furthest from the trend, but for those whose labels would cover that of a further one.
fn outliers(places: &[[f64; 2]], trend: Option<Trend>) -> Vec<usize> {
    let distance =
        |at: usize| (places[at][1] - trend.map_or(0.5, |trend| trend.at(places[at][0]))).abs();
    let furthest_first = (0..places.len()).ordered_by(|&a, &b| distance(b).total_cmp(&distance(a)));
    let mut named: Vec<usize> = Vec::new();
    for at in furthest_first.take(NAMED) {
        let apart = |other: usize, axis: usize| (places[at][axis] - places[other][axis]).abs();
        let is_clear_of = |&other: &usize| apart(other, 1) > 0.055 || apart(other, 0) > 0.45;
        named.extend(named.iter().all(is_clear_of).then_some(at));
    }
    named
}
