//! Charts in characters. Charts that only repeat their table are drawn on pages only.

use console::{Alignment, pad_str, truncate_str};

use super::text_tournament;
use crate::model::words::printable;
use crate::report::{Axis, Boxes, Chart, LineChart, Series, TextLayout};

/// `room` is the width to fit, if any, and `rows` is how many rows of a cross-table to show.
pub fn draw(chart: &Chart, room: Option<usize>, rows: usize) -> Vec<String> {
    let width = room.unwrap_or(80).clamp(40, 100);
    match chart {
        Chart::Lines(chart) => line_chart(chart, width - 10),
        Chart::Boxes(boxes) => box_plots(boxes, width),
        Chart::Tree(tree) => text_tournament::tree(tree, room.unwrap_or(usize::MAX)),
        Chart::Cross(table) => {
            text_tournament::cross_table(table, room.unwrap_or(usize::MAX), rows)
        }
        Chart::Bars(_)
        | Chart::Rates(_)
        | Chart::Intervals(_)
        | Chart::Tiers(_)
        | Chart::Scatter { .. }
        | Chart::Heat { .. }
        | Chart::Ring { .. }
        | Chart::RingSteps(_)
        | Chart::Animation(_) => Vec::new(),
    }
}

/// A panel for each series, `columns` wide without its labels.
fn line_chart(chart: &LineChart, columns: usize) -> Vec<String> {
    let peak = |series: &Series| series.points.iter().fold(0.0, |top, [_, y]| y.max(top));
    let panel = |series: &Series| match chart.text_layout.as_ref()? {
        TextLayout::Trend(ends) => {
            let across = [series.points.first()?[0], series.points.last()?[0]];
            Some([trend(series, ends, columns)?, marks(chart, across, columns)].concat())
        }
        TextLayout::Counts => {
            let ends = (series.points.len() - 1, peak(series));
            let lines = counts(&series.name, series, &chart.x_title, ends, columns);
            Some([lines, marks(chart, [0.0, ends.0 as f64], columns)].concat())
        }
        &TextLayout::ComparedCounts { last_x } => {
            let heading = format!("{} in {}", chart.y_title, series.name);
            let top = chart.series.iter().map(peak).fold(0.0, f64::max);
            let lines = counts(&heading, series, &chart.x_title, (last_x, top), columns);
            Some([lines, marks(chart, [0.0, last_x as f64], columns)].concat())
        }
    };
    let panels: Vec<_> = chart.series.iter().filter_map(panel).collect();
    panels.join(&String::new())
}

/// A line for each of the first few marks, below a panel from `first` to `last`.
fn marks(chart: &LineChart, [first, last]: [f64; 2], columns: usize) -> Vec<String> {
    const MOST: usize = 4;
    let line = |(x, label): &(f64, String)| {
        let column = ((x - first) * columns as f64 / (last - first + 1.0)) as usize;
        let label = printable(label);
        let label = truncate_str(&label, columns / 2 - 3, "…");
        match column > columns / 2 {
            true => format!("{} ▲", pad_str(&label, column + 8, Alignment::Right, None)),
            false => format!("{:1$}▲ {label}", "", column + 9),
        }
    };
    let within = chart
        .marks
        .iter()
        .filter(|(x, _)| (first..=last).contains(x));
    within.take(MOST).map(line).collect()
}

/// Each column shows the mean of its stretch of the x axis.
fn counts(
    heading: &str,
    series: &Series,
    x_title: &str,
    (last_x, top): (usize, f64),
    columns: usize,
) -> Vec<String> {
    let start = |column: usize| column * (last_x + 1) / columns;
    let share = |column: usize| {
        let end = start(column + 1).max(start(column) + 1);
        let points = series.points.iter().take(end).skip(start(column));
        let count = points.len().max(1) as f64;
        points.map(|[_, y]| y).sum::<f64>() / count / top.max(1.0)
    };
    let mut lines = vec![printable(heading).into_owned()];
    lines.extend(column_chart(&top.to_string(), columns, &share));
    let end = format!(" {x_title} {last_x}");
    lines.push(format!("{:>7} └{end:─>columns$}", 0));
    lines
}

/// Each column shows the last value of its stretch. `None` for too few points to show a trend.
fn trend(series: &Series, [first, last]: &[String; 2], columns: usize) -> Option<Vec<String>> {
    let points = Some(&series.points).filter(|points| points.len() >= 3)?;
    let axis = Axis::spanning(points.iter().map(|[_, y]| *y));
    let (least, most) = (axis.labels().next()?, axis.labels().last()?);
    let share = |column: usize| axis.share(points[((column + 1) * points.len() - 1) / columns][1]);
    let mut lines = column_chart(&most, columns, &share);
    let (end, rest) = (format!(" {last}"), columns - first.len() - 2);
    lines.push(format!("{least:>7} └ {first} {end:─>rest$}"));
    Some(lines)
}

/// Bars of block characters. `share` gives each column's height from 0 to 1, and `top` labels the full height.
fn column_chart(top: &str, columns: usize, share: &dyn Fn(usize) -> f64) -> Vec<String> {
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
