//! The ring, with an arrow from each round's winner to its loser.

use std::f64::consts::TAU;

use itertools::Itertools;
use maud::{Markup, html};

use super::Drawing;
use super::lettering::{fitted, widest, width};
use crate::report::RingSeat;
use crate::sorting::Ordered;

const COLORS: [&str; 8] = [
    "#3d7fd6", "#e0782c", "#2f9e6b", "#c8508f", "#8b63d1", "#a8901a", "#2499ad", "#d14b45",
];
const TEXT: f64 = 14.0;
const WIDEST_NAME: f64 = 150.0;
const DOT: f64 = 12.0;
const LINE_HEIGHT: f64 = 22.0;

pub fn ring(classes: &[String], seats: &[RingSeat]) -> Drawing {
    let radius = (seats.len() as f64 * 2.2 * DOT / TAU).max(140.0).round();
    let turn = |seat: usize| seat as f64 / seats.len() as f64;
    let point = |seat: usize, radius: f64| {
        let angle = turn(seat) * TAU;
        (radius * angle.sin(), -radius * angle.cos())
    };
    let arrow = |from: usize, to: usize| {
        let ((x1, y1), (x2, y2)) = (point(from, radius - DOT), point(to, radius - DOT - 3.0));
        let (x, y) = ((x1 + x2) * 0.22, (y1 + y2) * 0.22);
        format!("M{x1:.1} {y1:.1}Q{x:.1} {y:.1} {x2:.1} {y2:.1}")
    };
    let start = radius + DOT + 6.0;
    // Names point away from the centre, and on the left they are turned so as not to stand on their heads.
    let label_at = |seat: usize| {
        let (angle, is_left) = (turn(seat) * 360.0 - 90.0, turn(seat) > 0.5);
        let upright = if is_left { " rotate(180)" } else { "" };
        format!("rotate({angle:.1}) translate({start}){upright}")
    };
    let names = seats
        .iter()
        .map(|seat| fitted(&seat.label, TEXT, WIDEST_NAME))
        .collect_vec();
    let tips = names
        .iter()
        .enumerate()
        .map(|(seat, name)| point(seat, start + width(name, TEXT)));
    let reach = |along: fn((f64, f64)) -> f64| {
        (tips.clone().map(along).fold(start, f64::max) + TEXT / 2.0).ceil()
    };
    let side = reach(|(x, _)| x.abs());
    let (above, below) = (reach(|(_, y)| -y), reach(|(_, y)| y));
    let (key, key_height) = key(classes, seats, 2.0 * side);
    Drawing {
        width: 2.0 * side,
        height: above + below + key_height,
        label: "The ring and its eliminations",
        body: html! {
            marker #tip viewBox="0 0 6 6" refX="5" refY="3" markerWidth="5" markerHeight="5" orient="auto" { path d="M0 0L6 3L0 6z" fill="context-stroke" {} }
            g transform={ "translate(" (side) " " (above) ")" } font-size=(TEXT) {
                circle.rule r=(radius) stroke-width="2" {}
                @for (index, seat) in seats.iter().enumerate() {
                    @if let Some((_, winner)) = seat.eliminated {
                        path d=(arrow(winner, index)) fill="none" stroke=(color(seats[winner].class)) stroke-width="1.7" marker-end="url(#tip)" {}
                    }
                }
                @for (index, (seat, name)) in seats.iter().zip(&names).enumerate() {
                    @let ((x, y), is_in) = (point(index, radius), seat.eliminated.is_none());
                    g transform=(format!("translate({x:.1} {y:.1})")) {
                        @let class = classes.get(seat.class).map(|name| format!(" ({name})"));
                        title { (fitted(&(seat.label.clone() + &class.unwrap_or_default()), TEXT, f64::MAX)) }
                        circle.survivor[is_in] r=(DOT) fill=(color(seat.class)) {}
                        text.round font-size="11.5" text-anchor="middle" { @match seat.eliminated { Some((round, _)) => (round), None => "★" } }
                    }
                    text.strong[is_in].soft[!is_in] transform=(label_at(index)) text-anchor=(if turn(index) > 0.5 { "end" } else { "start" }) { (name) }
                }
            }
            g transform={ "translate(0 " (above + below) ")" } font-size="12" { (key) }
        },
    }
}

fn color(class: usize) -> &'static str {
    COLORS[class % COLORS.len()]
}

/// The colour of each class and what the marks mean, with its height.
fn key(classes: &[String], seats: &[RingSeat], room: f64) -> (Markup, f64) {
    let present = seats
        .iter()
        .map(|seat| seat.class)
        .filter(|class| *class < classes.len())
        .ordered()
        .dedup()
        .collect_vec();
    let name = |class: usize| fitted(&classes[class], 12.0, WIDEST_NAME);
    let each = widest(present.iter().map(|class| name(*class)), 12.0) + 26.0;
    let rows = present
        .chunks(((room / each) as usize).max(1))
        .collect_vec();
    let level = |row: usize| (row as f64 + 0.8) * LINE_HEIGHT;
    let key = html! {
        @for (row, in_row) in rows.iter().enumerate() {
            @for (at, class) in in_row.iter().enumerate() {
                @let x = (room - each * in_row.len() as f64) / 2.0 + each * at as f64;
                circle cx=(x + 10.0) cy=(level(row)) r="5" fill=(color(*class)) {}
                text x=(x + 20.0) y=(level(row)) { (name(*class)) }
            }
        }
        @for (row, line) in ["Arrows run from winner to loser.", "A number is the round of leaving; ★ is still in."].iter().enumerate() {
            text.soft x=(room / 2.0) y=(level(rows.len()) + 16.0 * row as f64) text-anchor="middle" { (line) }
        }
    };
    (key, level(rows.len() + 1) + 4.0)
}
