//! Charts for the page. Labels are HTML beside the drawing, so that they stay readable on a phone.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use maud::{Markup, html};

use super::{balance, lines, tournament};
use crate::model::statistics::Estimate;
use crate::model::words::{percent, printable};
use crate::output::svg;
use crate::output::text_charts::short;
use crate::report::{Axis, Boxes, Chart, RingStep, RingSteps};

pub fn draw(chart: &Chart) -> Markup {
    match chart {
        Chart::Boxes(boxes) => box_plots(boxes),
        Chart::Bars(bars) => shares(bars),
        Chart::Rates(bars) => rates(bars),
        Chart::Intervals(estimates) => intervals(estimates),
        Chart::Tiers(tiers) => balance::tier_list(tiers),
        Chart::Scatter { across, points } => balance::scatter(across, points),
        Chart::Heat { labels, rates } => heat_map(labels, rates),
        Chart::Ring { classes, seats } => {
            html! { figure.round { (svg::ring(classes, seats).shrinking_to(0.0)) } }
        }
        Chart::RingSteps(ring) => stepper(ring),
        Chart::Lines(chart) => lines::draw(chart),
        Chart::Tree(tree) => html! { figure.pan { (svg::bracket(tree).shrinking_to(0.7)) } },
        Chart::Cross(table) => tournament::cross_table(table),
        Chart::Animation(layers) if layers.is_empty() => html! {},
        Chart::Animation(layers) => player(layers),
    }
}

/// Without scripts, the first step stands as a picture.
fn stepper(ring: &RingSteps) -> Markup {
    let button = |name: &str, sign: &str, label: &str| html! { button type="button" name=(name) title=(label) aria-label=(label) { (sign) } };
    html! {
        figure.stepper.round {
            (svg::all_steps(ring).shrinking_to(0.0))
            figcaption {
                @for (at, step) in ring.steps.iter().enumerate() {
                    @let time = RingStep::USUAL_BEAT * step.beats().into();
                    p data-round=(step.round) data-ms=(time.as_millis()) hidden[at > 0] { b { (step.heading()) ". " } (printable(&step.caption)) }
                }
            }
            div.controls hidden {
                (button("earlier", "«", "Back a round")) (button("back", "‹", "Back a step"))
                button type="button" name="play" title="Show the steps one after another" { "Show" }
                (button("on", "›", "On a step")) (button("later", "»", "On a round"))
                input type="range" min="0" max=(ring.steps.len() - 1) value="0" aria-label="Step";
            }
        }
    }
}

/// Without scripts, the first layer stands as a picture.
fn player(layers: &[(u64, Vec<u8>)]) -> Markup {
    let source = |png: &[u8]| format!("data:image/png;base64,{}", STANDARD.encode(png));
    html! {
        figure.player {
            @for (at, (tick, png)) in layers.iter().enumerate() {
                img src=(source(png)) data-tick=(tick) alt={ "The landscape at tick " (tick) } hidden[at > 0];
            }
            canvas role="img" aria-label="The landscape, tick by tick" hidden {}
            div.controls hidden {
                button type="button" { "Play" }
                input type="range" min="0" max=(layers.len().saturating_sub(1)) value="0" aria-label="Tick";
                output {}
            }
        }
    }
}

/// The CSS that places an element between two fractions of its track.
fn span(from: f64, to: f64) -> String {
    format!(
        "left:{:.2}%;width:{:.2}%",
        from * 100.0,
        (to - from) * 100.0
    )
}

fn box_plots(boxes: &Boxes) -> Markup {
    let spaces = boxes
        .axis
        .as_ref()
        .map(|axis| format!("--spaces:{}", axis.ticks.len() - 1));
    html! {
        figure {
            div.boxes.ruled[spaces.is_some()] style=[spaces] {
                @for (name, numbers) in &boxes.plots {
                    @let [min, q1, median, q3, max] = boxes.shares(*numbers);
                    span.label { (printable(name)) }
                    span.end.n { (short(numbers[0])) }
                    span.track { i.whisker style=(span(min, max)) {} i.box style=(span(q1, q3)) {} i.median style=(span(median, median)) {} }
                    span.end { (short(numbers[4])) }
                }
                @if let Some(axis) = &boxes.axis { span.scale { @for label in axis.labels() { span { (label) } } } }
            }
            figcaption {
                @if boxes.axis.is_none() { "Each plot has a scale of its own. " }
                "A line runs from the least value to the greatest. The box is the middle half, and the bar the median."
            }
        }
    }
}

fn shares(bars: &[(String, Estimate)]) -> Markup {
    let longest = bars
        .iter()
        .map(|(_, bar)| bar.high)
        .fold(f64::MIN_POSITIVE, f64::max);
    // Long odds are drawn against the best of them, or they could not be seen.
    let full = if longest > 0.4 { 1.0 } else { longest };
    html! { @if bars.len() > 1 { figure { div.bars { (bars_up_to(full, bars)) } } } }
}

fn rates(bars: &[(String, Estimate)]) -> Markup {
    html! { @if bars.len() > 1 {
        figure { div.bars.even { span {} span.end.half { "50%" } span {} (bars_up_to(1.0, bars)) } }
    } }
}

fn bars_up_to(full: f64, bars: &[(String, Estimate)]) -> Markup {
    html! { @for (name, Estimate { value, low, high }) in bars {
        span.label { (printable(name)) }
        span.track {
            i.bar style=(span(0.0, value / full)) {}
            @if low < high { i.whisker style=(span(low / full, high / full)) {} }
        }
        span.end.n { (percent(*value)) }
    } }
}

fn intervals(estimates: &[(String, Estimate)]) -> Markup {
    let axis = Axis::spanning(estimates.iter().flat_map(|(_, one)| [one.low, one.high]));
    let has_intervals = estimates.iter().any(|(_, one)| one.low < one.high);
    html! {
        @if estimates.len() > 1 {
            figure {
                div.intervals style={ "--spaces:" (axis.ticks.len() - 1) } {
                    span {}
                    span.scale { @for label in axis.labels() { span { (label) } } }
                    span {}
                    @for (name, Estimate { value, low, high }) in estimates {
                        span.label { (printable(name)) }
                        span.track {
                            i.whisker style=(span(axis.share(*low), axis.share(*high))) {}
                            i.dot style={ "left:" (format!("{:.2}%", 100.0 * axis.share(*value))) } {}
                        }
                        span.end.n { (format!("{value:.0}")) }
                    }
                }
                @if has_intervals {
                    figcaption { "A line is a 95% interval. Where two overlap much, their order is in doubt." }
                }
            }
        }
    }
}

fn heat_map(labels: &[String], rates: &[Vec<Option<f64>>]) -> Markup {
    let tint = |rate: f64| {
        format!(
            "background:rgb(var(--{})/{:.2})",
            if rate < 0.5 { "cold" } else { "hot" },
            (rate - 0.5).abs() * 1.5
        )
    };
    html! {
        figure {
            div.pan { div.heat style={ "--columns:" (labels.len()) } {
                span {}
                @for label in labels { span.over { (printable(label)) } }
                @for (label, row) in labels.iter().zip(rates) {
                    span.label { (printable(label)) }
                    @for (foe, rate) in labels.iter().zip(row) { @match rate {
                        Some(rate) => span.rate style=(tint(*rate)) title={ (printable(label)) " against " (printable(foe)) } { (format!("{:.0}", rate * 100.0)) },
                        None => span.rate {},
                    } }
                }
            } }
            figcaption { "The win rate, in percent, of each row against each column." }
        }
    }
}
