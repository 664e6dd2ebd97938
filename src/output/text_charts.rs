//! Charts in characters. Those that only repeat their table are left to the page.

use console::{Alignment, pad_str};

use super::text_tournament;
use crate::model::words::printable;
use crate::report::{Chart, Curve};

/// `room` is the width that it has to fit, if there is one.
pub fn draw(chart: &Chart, room: Option<usize>) -> Vec<String> {
    let width = room.unwrap_or(80).clamp(40, 100);
    match chart {
        Chart::Curves(curves) => curves
            .iter()
            .map(|curve| population(curve, width))
            .collect::<Vec<_>>()
            .join(&String::new()),
        Chart::Boxes(boxes) => boxes
            .iter()
            .map(|(name, summary)| box_plot(name, *summary, width))
            .collect(),
        Chart::Tree(tree) => text_tournament::tree(tree, room.unwrap_or(usize::MAX)),
        Chart::Cross(table) => text_tournament::cross_table(table, room.unwrap_or(usize::MAX)),
        Chart::Bars(_) | Chart::Heat { .. } | Chart::Ring { .. } | Chart::Animation(_) => {
            Vec::new()
        }
    }
}

fn population(curve: &Curve, width: usize) -> Vec<String> {
    const ROWS: usize = 5;
    const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
    let (peak, columns) = (curve.peak(), width - 10);
    let values = curve.thinned(columns);
    let height = |column: usize| {
        (values[column * values.len() / columns] / peak.max(1) as f64 * (8 * ROWS) as f64).ceil()
            as usize
    };
    let mut lines = vec![curve.name.clone()];
    for row in (0..ROWS).rev() {
        let label = if row + 1 == ROWS {
            peak.to_string()
        } else {
            String::new()
        };
        let bars: String = (0..columns)
            .map(|column| EIGHTHS[height(column).saturating_sub(8 * row).min(8)])
            .collect();
        lines.push(format!("{label:>7} │{bars}").trim_end().to_owned());
    }
    lines.push(format!(
        "{:>7} └{:─>columns$}",
        0,
        format!(" tick {}", curve.values.len() - 1)
    ));
    lines
}

/// Each plot runs from its own least value to its own greatest.
fn box_plot(name: &str, [min, q1, median, q3, max]: [f64; 5], width: usize) -> String {
    let columns = width - 34;
    let column = |value: f64| {
        if max > min {
            ((value - min) / (max - min) * (columns - 1) as f64).round() as usize
        } else {
            0
        }
    };
    let mark = |at: usize| match at {
        _ if at == column(median) => '█',
        _ if (column(q1)..=column(q3)).contains(&at) => '▒',
        0 => '├',
        _ if at == column(max) => '┤',
        _ if at < column(max) => '─',
        _ => ' ',
    };
    let name = pad_str(&printable(name), 14, Alignment::Left, Some("…")).into_owned();
    format!(
        "{name} {:>8} {} {}",
        short(min),
        (0..columns).map(mark).collect::<String>(),
        short(max)
    )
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
