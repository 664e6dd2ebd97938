//! The ring, with an arrow from each round's winner to its loser.

use std::f64::consts::TAU;

use itertools::Itertools;
use maud::{Markup, html};

use crate::model::words::printable;
use crate::report::RingSeat;

const RADIUS: f64 = 150.0;
const COLORS: [&str; 8] = [
    "#3d7fd6", "#e0782c", "#2f9e6b", "#c8508f", "#8b63d1", "#a8901a", "#2499ad", "#d14b45",
];

pub fn draw(classes: &[String], seats: &[RingSeat]) -> Markup {
    let turn = |seat: usize| seat as f64 / seats.len() as f64;
    let point = |seat: usize, radius: f64| {
        (
            radius * (turn(seat) * TAU).sin(),
            -radius * (turn(seat) * TAU).cos(),
        )
    };
    let dot = (RADIUS * TAU / seats.len() as f64 * 0.42).min(13.0);
    let color = |class: usize| COLORS[class % COLORS.len()];
    let arrow = |from: usize, to: usize| {
        let ((x1, y1), (x2, y2)) = (point(from, RADIUS - dot), point(to, RADIUS - dot - 3.0));
        format!(
            "M{x1:.1} {y1:.1}Q{:.1} {:.1} {x2:.1} {y2:.1}",
            (x1 + x2) * 0.22,
            (y1 + y2) * 0.22
        )
    };
    // Names point away from the centre, and on the left they are turned so as not to stand on their heads.
    let label_at = |seat: usize| {
        let (degrees, distance) = (turn(seat) * 360.0 - 90.0, RADIUS + dot + 5.0);
        format!(
            "rotate({degrees:.1}) translate({distance:.1}){}",
            if turn(seat) > 0.5 { " rotate(180)" } else { "" }
        )
    };
    html! {
        figure {
            svg.ring viewBox="-290 -290 580 580" role="img" aria-label="The ring and its eliminations" font-size=(format!("{:.1}", (dot * 1.7).min(15.0))) {
                marker #tip viewBox="0 0 6 6" refX="5" refY="3" markerWidth="5" markerHeight="5" orient="auto" { path d="M0 0L6 3L0 6z" fill="context-stroke" {} }
                circle.rim r=(RADIUS) {}
                @for (index, seat) in seats.iter().enumerate() {
                    @if let Some((_, winner)) = seat.eliminated { path.blow d=(arrow(winner, index)) stroke=(color(seats[winner].class)) marker-end="url(#tip)" {} }
                }
                @for (index, seat) in seats.iter().enumerate() {
                    @let (x, y) = point(index, RADIUS);
                    g class=[seat.eliminated.is_none().then_some("in")] transform=(format!("translate({x:.1} {y:.1})")) {
                        title { (printable(&seat.label)) " (" (printable(&classes[seat.class])) ")" }
                        circle r=(format!("{dot:.1}")) fill=(color(seat.class)) {}
                        text.round font-size=(format!("{dot:.1}")) { @match seat.eliminated { Some((round, _)) => (round), None => "★" } }
                    }
                    text class=[seat.eliminated.is_none().then_some("in")] transform=(label_at(index)) text-anchor=(if turn(index) > 0.5 { "end" } else { "start" }) {
                        (console::truncate_str(&printable(&seat.label), 16, "…"))
                    }
                }
            }
            figcaption {
                @for class in seats.iter().map(|seat| seat.class).sorted().dedup() {
                    span.key { i style={ "background:" (color(class)) } {} (printable(&classes[class])) } " "
                }
                br;
                "Seat 1 is at the top. Arrows run from winner to loser, and a number is the round in which a fighter left."
            }
        }
    }
}
