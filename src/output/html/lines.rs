//! Lines on two marked axes. The drawing stretches, and its labels stay HTML.

use itertools::Itertools;
use maud::{Markup, html};

use crate::model::words::{printable, thousands};
use crate::report::{Axis, LineChart, Series};

/// Further marks are drawn without their labels.
const MOST_NAMED_MARKS: usize = 4;

pub fn draw(chart: &LineChart) -> Markup {
    let height = |value: f64| match chart.is_logarithmic {
        true => value.max(1.0).log10(),
        false => value,
    };
    let all = || chart.series.iter();
    let points = || all().flat_map(|series| Series::thinned(&series.points));
    let bands = all().flat_map(|series| Series::thinned(&series.band).flatten());
    let heights = points().map(|[_, y]| y).chain(bands).map(height);
    let across = Axis::spanning(points().map(|[x, _]| x));
    let (up, labels) = match chart.is_logarithmic {
        true => {
            let (least, most) = heights.minmax().into_option().unwrap_or_default();
            let powers = least as u32..=(most.ceil() as u32).max(least as u32 + 1);
            let labels = powers.clone().map(|power| thousands(10u64.pow(power)));
            (
                Axis::of(powers.map(f64::from).collect()),
                labels.collect_vec(),
            )
        }
        false => {
            let axis = Axis::spanning(heights);
            let labels = axis.labels().collect();
            (axis, labels)
        }
    };
    let place = |[x, y]: [f64; 2]| [100.0 * across.share(x), 100.0 * (1.0 - up.share(height(y)))];
    let path = |points: &[[f64; 2]]| {
        let places = Series::thinned(points).map(place);
        places.map(|[x, y]| format!("{x:.2},{y:.2}")).collect_vec()
    };
    let outline = |Series { points, band, .. }: &Series| {
        let [low, high] = [0, 1].map(|side| {
            let edge = points
                .iter()
                .zip(band)
                .map(|([x, _], ends)| [*x, ends[side]]);
            path(&edge.collect_vec())
        });
        low.iter().chain(high.iter().rev()).join(" ")
    };
    html! {
        figure.lines style={ "--across:" (across.ticks.len() - 1) ";--up:" (up.ticks.len() - 1) } {
            div.legend {
                b { (printable(&chart.y_title)) @if chart.is_logarithmic { ", by powers of ten" } }
                @for series in chart.series.iter().filter(|series| !series.name.is_empty()) {
                    " " span.key { i.stroke.dotted[series.is_dotted] style={ "color:" (series.color) } {} (printable(&series.name)) }
                }
            }
            div.scale { @for label in labels.iter().rev() { span { (label) } } }
            div.field {
                svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img"
                    aria-label={ (printable(&chart.y_title)) " by " (printable(&chart.x_title)) } {
                    @for series in chart.series.iter().filter(|series| !series.band.is_empty()) {
                        polygon points=(outline(series)) fill=(series.color) {}
                    }
                    @for series in &chart.series {
                        polyline.dotted[series.is_dotted] points=(path(&series.points).join(" ")) stroke=(series.color) {}
                    }
                }
                @for series in chart.series.iter().filter(|series| series.ends_in_a_dot) {
                    @for [x, y] in series.points.last().copied().map(place).into_iter() {
                        i.dot style=(format!("left:{x:.2}%;top:{y:.2}%")) {}
                    }
                }
                @for (row, (at, label)) in chart.marks.iter().enumerate() {
                    @let left = 100.0 * across.share(*at);
                    i.mark style=(format!("left:{left:.2}%")) title=(printable(label)) {
                        @if row < MOST_NAMED_MARKS {
                            span.label.before[left > 60.0] style={ "top:" (row * 17) "px" } { (printable(label)) }
                        }
                    }
                }
            }
            div.scale.across { @for label in across.labels() { span { (label) } } }
            b.title { (printable(&chart.x_title)) }
            @if !chart.caption.is_empty() { figcaption { (chart.caption) } }
        }
    }
}
