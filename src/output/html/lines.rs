//! Lines on two marked axes. The drawing stretches, and its labels stay HTML.

use itertools::Itertools;
use maud::{Markup, html};

use crate::model::words::{printable, thousands};
use crate::report::{Axis, Plot, Series};

/// The others are drawn without their names.
const MOST_NAMED_MARKS: usize = 4;

pub fn draw(plot: &Plot) -> Markup {
    let height = |value: f64| {
        if plot.is_logarithmic {
            value.max(1.0).log10()
        } else {
            value
        }
    };
    let points = || plot.series.iter().flat_map(|series| &series.points);
    let bands = plot
        .series
        .iter()
        .flat_map(|series| series.band.iter().flatten());
    let heights = points()
        .map(|[_, up]| up)
        .chain(bands)
        .map(|value| height(*value));
    let across = Axis::spanning(points().map(|[across, _]| *across));
    let (up, labels) = match plot.is_logarithmic {
        true => {
            let (least, most) = heights.minmax().into_option().unwrap_or_default();
            let powers = least as u32..=(most.ceil() as u32).max(least as u32 + 1);
            let labels = powers
                .clone()
                .map(|power| thousands(10u64.pow(power)))
                .collect_vec();
            (Axis::of(powers.map(f64::from).collect()), labels)
        }
        false => {
            let axis = Axis::spanning(heights);
            let labels = axis.labels().collect();
            (axis, labels)
        }
    };
    let place = |[x, y]: [f64; 2]| [100.0 * across.share(x), 100.0 * (1.0 - up.share(height(y)))];
    let path = |points: &mut dyn Iterator<Item = [f64; 2]>| {
        points
            .map(place)
            .map(|[x, y]| format!("{x:.2},{y:.2}"))
            .join(" ")
    };
    let outline = |Series { points, band, .. }: &Series| {
        let edge = |side: usize| {
            points
                .iter()
                .zip(band)
                .map(move |([x, _], ends)| [*x, ends[side]])
        };
        path(&mut edge(0).chain(edge(1).rev()))
    };
    html! {
        figure.lines style={ "--across:" (across.ticks.len() - 1) ";--up:" (up.ticks.len() - 1) } {
            div.legend {
                b { (printable(&plot.up)) @if plot.is_logarithmic { ", by powers of ten" } }
                @for series in plot.series.iter().filter(|series| !series.name.is_empty()) {
                    " " span.key { i.stroke.dotted[series.is_dotted] style={ "color:" (series.color) } {} (printable(&series.name)) }
                }
            }
            div.scale { @for label in labels.iter().rev() { span { (label) } } }
            div.field {
                svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img"
                    aria-label={ (printable(&plot.up)) " by " (printable(&plot.across)) } {
                    @for series in plot.series.iter().filter(|series| !series.band.is_empty()) {
                        polygon points=(outline(series)) fill=(series.color) {}
                    }
                    @for series in &plot.series {
                        polyline.dotted[series.is_dotted] points=(path(&mut series.points.iter().copied())) stroke=(series.color) {}
                    }
                }
                @for series in plot.series.iter().filter(|series| series.ends_in_a_dot) {
                    @for [x, y] in series.points.last().copied().map(place).into_iter() {
                        i.dot style=(format!("left:{x:.2}%;top:{y:.2}%")) {}
                    }
                }
                @for (row, (at, label)) in plot.marks.iter().enumerate() {
                    @let left = 100.0 * across.share(*at);
                    i.mark style=(format!("left:{left:.2}%")) title=(printable(label)) {
                        @if row < MOST_NAMED_MARKS {
                            span.label.before[left > 60.0] style={ "top:" (row * 17) "px" } { (printable(label)) }
                        }
                    }
                }
            }
            div.scale.across { @for label in across.labels() { span { (label) } } }
            b.title { (printable(&plot.across)) }
            @if !plot.caption.is_empty() { figcaption { (plot.caption) } }
        }
    }
}
