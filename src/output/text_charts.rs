//! Charts in characters. Those that only repeat their table are left to the page.

use console::{Alignment, pad_str};

use super::text_tournament;
use crate::model::words::printable;
use crate::report::{Axis, Boxes, Chart, Curve};

/// `room` is the width that it has to fit, if there is one, and `rows` how many of a table it shows.
pub fn draw(chart: &Chart, room: Option<usize>, rows: usize) -> Vec<String> {
    let width = room.unwrap_or(80).clamp(40, 100);
    match chart {
        Chart::Curves(curves) => curves
            .iter()
            .map(|curve| population(curve, width))
            .collect::<Vec<_>>()
            .join(&String::new()),
        Chart::Boxes(boxes) => box_plots(boxes, width),
        Chart::Tree(tree) => text_tournament::tree(tree, room.unwrap_or(usize::MAX)),
        Chart::Cross(table) => {
            text_tournament::cross_table(table, room.unwrap_or(usize::MAX), rows)
        }
        Chart::Course { values, ends } => course(values, ends, width),
        Chart::Bars(_)
        | Chart::Rates(_)
        | Chart::Intervals(_)
        | Chart::Tiers(_)
        | Chart::Plot(_)
        | Chart::Scatter { .. }
        | Chart::Heat { .. }
        | Chart::Ring { .. }
        | Chart::Animation(_) => Vec::new(),
    }
}

fn population(curve: &Curve, width: usize) -> Vec<String> {
    let columns = width - 10;
    let mut lines = vec![printable(&curve.name).into_owned()];
    lines.extend(skyline(&curve.top.to_string(), columns, |column| {
        curve.height(column, columns)
    }));
    let end = format!(" tick {}", curve.last_tick);
    lines.push(format!("{:>7} └{end:─>columns$}", 0));
    if let Some(tick) = curve.parting {
        let column = tick as usize * columns / (curve.last_tick as usize + 1);
        let label = format!("they part at {tick}");
        lines.push(match column > columns / 2 {
            true => format!("{label:>0$} ▲", column + 8),
            false => format!("{:1$}▲ {label}", "", column + 9),
        });
    }
    lines
}

fn course(values: &[f64], [first, last]: &[String; 2], width: usize) -> Vec<String> {
    if values.len() < 3 {
        return Vec::new();
    }
    let (axis, columns) = (Axis::spanning(values.iter().copied()), width - 10);
    let [least, most] = [axis.labels().next(), axis.labels().last()].map(Option::unwrap_or_default);
    let share = |column: usize| axis.share(values[((column + 1) * values.len() - 1) / columns]);
    let (mut lines, rest) = (skyline(&most, columns, share), columns - first.len() - 2);
    lines.push(format!(
        "{least:>7} └ {first} {:─>rest$}",
        format!(" {last}")
    ));
    lines
}

/// Columns that each fill a share of the height, whose top is labelled.
fn skyline(top: &str, columns: usize, share: impl Fn(usize) -> f64) -> Vec<String> {
    const ROWS: usize = 5;
    const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let height = |column: usize| (share(column) * (8 * ROWS) as f64).ceil() as usize;
    let line = |row: usize| {
        let label = if row + 1 == ROWS { top } else { "" };
        let bars: String = (0..columns)
            .map(|column| EIGHTHS[height(column).saturating_sub(8 * row).min(8)])
            .collect();
        format!("{label:>7} │{bars}").trim_end().to_owned()
    };
    (0..ROWS).rev().map(line).collect()
}

fn box_plots(boxes: &Boxes, width: usize) -> Vec<String> {
    let columns = width - 34;
    let column = |share: f64| (share * (columns - 1) as f64).round() as usize;
    let plot = |(name, numbers @ [least, .., most]): &(String, [f64; 5])| {
        let [min, q1, median, q3, max] = boxes.shares(*numbers).map(column);
        let mark = |at: usize| match at {
            _ if at == median => '█',
            _ if (q1..=q3).contains(&at) => '▒',
            _ if at == min => '├',
            _ if at == max => '┤',
            _ if (min..max).contains(&at) => '─',
            _ => ' ',
        };
        let name = pad_str(&printable(name), 14, Alignment::Left, Some("…")).into_owned();
        let marks: String = (0..columns).map(mark).collect();
        match boxes.axis {
            Some(_) => format!("{name}{:10}{}", "", marks.trim_end()),
            None => format!("{name} {:>8} {marks} {}", short(*least), short(*most)),
        }
    };
    let scale = boxes.axis.as_ref().map(|axis| {
        axis.ticks.iter().fold(String::new(), |line, tick| {
            let start = 24 + column(axis.share(*tick));
            if line.len() < start {
                format!("{line:start$}{}", short(*tick))
            } else {
                line
            }
        })
    });
    boxes.plots.iter().map(plot).chain(scale).collect()
}

/// A number in at most eight characters.
pub fn short(number: f64) -> String {
    let plain = ((number * 100.0).round() / 100.0).to_string();
    if plain.len() <= 8 {
        plain
    } else {
        format!("{number:.1e}")
    }
}
