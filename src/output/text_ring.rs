//! A step of a ring in characters: a loop that runs down on the right and up on the left.

use console::{Alignment, Style, measure_text_width, pad_str, truncate_str};
use itertools::{Itertools, chain};

use crate::model::words::printable;
use crate::report::{LinkKind, LinkState, RingPhase, RingPlace, RingStep};

/// Between the two sides of the loop.
const INSIDE: usize = 12;
/// A side's two tracks, with a seat's number between them.
const SIDE: usize = 4;
const CAPTION_LINES: usize = 2;
/// The room for ` (j) loses HEAD` beside a name.
const MARKS: usize = 15;

struct TextRing<'a> {
    places: &'a [RingPlace],
    step: &'a RingStep,
    /// For `next` and then `prev`: the link that passes from each place to the one after it.
    gaps: [Vec<LinkState>; 2],
    /// The room beside the loop.
    margin: usize,
}

/// All steps of a ring have the same height, so that each can be drawn over the last.
pub fn draw(places: &[RingPlace], step: &RingStep, [columns, rows]: [usize; 2]) -> Vec<String> {
    let size = places.len();
    let mut gaps = [0, 1].map(|_| vec![LinkState::Plain; size]);
    for link in step.links() {
        let (start, length) = link.arc(size);
        (start..start + length).for_each(|at| gaps[link.kind as usize][at % size] = link.state);
    }
    let longest = places.iter().map(|one| measure_text_width(&one.name));
    let margin = (longest.max().unwrap_or(0) + 1 + MARKS)
        .min(columns.saturating_sub(INSIDE + 2 * SIDE + 1) / 2);
    let ring = TextRing {
        places,
        step,
        gaps,
        margin,
    };

    let progress = step.walkers.iter().map(|one| {
        let style = color(one.follows, LinkState::Walked);
        style.apply_to(one.progress()).to_string()
    });
    let heading = Style::new().bold().apply_to(step.heading()).to_string();
    let mut lines = vec![String::new(), chain([heading], progress).join("   ")];
    let (depth, last) = (size.div_ceil(2), size - 1);
    let has_link_rows = 2 * depth + 6 + CAPTION_LINES < rows;
    lines.push(ring.bend("╭ next → ╮", LinkKind::Next, last));
    lines.push(ring.bend("╭ ← prev ╮", LinkKind::Prev, last));
    for row in 0..depth {
        if row > 0 && has_link_rows {
            lines.push(ring.link_row(row));
        }
        lines.push(ring.node_row(row, has_link_rows));
    }
    lines.push(ring.bend("╰ prev → ╯", LinkKind::Prev, depth - 1));
    lines.push(ring.bend("╰ ← next ╯", LinkKind::Next, depth - 1));
    let caption = printable(&step.caption);
    let caption = textwrap::wrap(&caption, columns.max(20) - 1);
    let (first, rest) = caption.split_at(caption.len().min(CAPTION_LINES - 1));
    lines.extend([first.join(" "), rest.join(" ")]);
    let fitted =
        |line: String| truncate_str(line.trim_end(), columns.saturating_sub(1), "…").into_owned();
    lines.into_iter().map(fitted).collect()
}

fn color(kind: LinkKind, state: LinkState) -> Style {
    let style = match (state, kind) {
        (LinkState::Joined, _) => Style::new().green(),
        (_, LinkKind::Next) => Style::new().cyan(),
        (_, LinkKind::Prev) => Style::new().yellow(),
    };
    match state {
        LinkState::Plain => style.dim(),
        _ => style.bold(),
    }
}

impl TextRing<'_> {
    /// A piece of track. One that stands out is heavier too, for a terminal without colours.
    fn track(&self, piece: &str, kind: LinkKind, gap: usize) -> String {
        let state = self.gaps[kind as usize][gap];
        let heavy = |light: char| match "─│╭╮╰╯↑↓".chars().position(|own| own == light)
        {
            Some(at) if state != LinkState::Plain => "━┃┏┓┗┛▲▼".chars().nth(at).unwrap_or(light),
            _ => light,
        };
        let piece: String = piece.chars().map(heavy).collect();
        color(kind, state).apply_to(piece).to_string()
    }

    /// The top or the bottom of a track. `drawn` is its label between its corners.
    fn bend(&self, drawn: &str, kind: LinkKind, gap: usize) -> String {
        let (left, rest) = drawn.split_at('╭'.len_utf8());
        let (label, right) = rest.split_at(rest.len() - left.len());
        let (span, outside) = match kind {
            LinkKind::Next => (INSIDE + 2 * SIDE - 2, [String::new(), String::new()]),
            LinkKind::Prev => {
                let outer = self.track("│", LinkKind::Next, gap);
                (INSIDE, [format!("{outer}  "), format!("  {outer}")])
            }
        };
        let bend = self.track(&format!("{left}{label:─^span$}{right}"), kind, gap);
        format!("{:1$}{2}", "", self.margin, outside.join(&bend))
    }

    /// Both tracks of one side, which is up on its left and down on its right on either side of the loop.
    fn tracks(&self, is_right: bool, gap: usize, [up, between, down]: [&str; 3]) -> String {
        let [first, second] = match is_right {
            true => [LinkKind::Prev, LinkKind::Next],
            false => LinkKind::BOTH,
        };
        [self.track(up, first, gap), self.track(down, second, gap)].join(between)
    }

    /// The place in a row of one side, if any, and the gap that leads to it from above.
    fn place_in(&self, row: usize, is_right: bool) -> (Option<usize>, usize) {
        let (size, depth) = (self.places.len(), self.places.len().div_ceil(2));
        match is_right {
            true => (Some(row), (row + size - 1) % size),
            false => (
                Some(size - 1 - row).filter(|at| *at >= depth),
                size - 1 - row,
            ),
        }
    }

    fn link_row(&self, row: usize) -> String {
        let [left, right] = [false, true].map(|is_right| {
            let arrow = |row: usize, head| match self.place_in(row, is_right).0 {
                Some(place) if self.step.has_node(place) => head,
                _ => "│",
            };
            let gap = self.place_in(row, is_right).1;
            self.tracks(is_right, gap, [arrow(row - 1, "↑"), "  ", arrow(row, "↓")])
        });
        format!("{:1$}{left}{0:INSIDE$}{right}", "", self.margin)
    }

    fn node_row(&self, row: usize, has_link_rows: bool) -> String {
        let [(left, before), (right, after)] = [false, true].map(|is_right| {
            let (place, gap) = self.place_in(row, is_right);
            let number = place.filter(|place| self.step.has_node(*place));
            // Seats that are too long to fit are told by their names alone.
            let number = number.map(|place| match self.places[place].seat {
                seat @ ..100 => format!("{seat:>2}"),
                _ => " •".to_owned(),
            });
            let node = match (number, has_link_rows) {
                (Some(number), true) => format!("[{number}]"),
                (Some(number), false) => self.tracks(is_right, gap, ["↑", &number, "↓"]),
                (None, _) => self.tracks(is_right, gap, ["│", "  ", "│"]),
            };
            (node, place.map(|place| self.label(place, is_right)))
        });
        let [before, after] = [before, after].map(Option::unwrap_or_default);
        let before = pad_str(
            &before,
            self.margin.saturating_sub(1),
            Alignment::Right,
            None,
        );
        format!("{before} {left}{:INSIDE$}{right} {after}", "")
    }

    /// The name next to its node, and then what is there.
    fn label(&self, place: usize, is_right: bool) -> String {
        let step = self.step;
        let (style, fate) = match step.phase {
            RingPhase::Duel { winner, .. } if winner == place => {
                (Style::new().green().bold(), Some("wins"))
            }
            RingPhase::Duel { loser, .. } if loser == place => (Style::new().red(), Some("loses")),
            RingPhase::Unlink(loser) if loser.place == place => {
                (Style::new().red(), Some("unlinked"))
            }
            _ if step.has_node(place) => (Style::new(), None),
            _ => (Style::new().dim().strikethrough(), None),
        };
        let walkers = step
            .walkers
            .iter()
            .filter(|one| one.at == place)
            .map(|one| {
                let style = color(one.follows, LinkState::Walked).reverse();
                style
                    .apply_to(format!("({})", one.follows.walker()))
                    .to_string()
            });
        let ends = step
            .ends_at(place)
            .map(|end| Style::new().bold().apply_to(end.to_uppercase()).to_string());
        let fate = fate.map(|word| style.apply_to(word).to_string());
        let mut parts = chain!(walkers, ends, fate).collect_vec();
        let taken: usize = parts.iter().map(|part| measure_text_width(part) + 1).sum();
        let name = printable(&self.places[place].name);
        let name = truncate_str(&name, self.margin.saturating_sub(taken + 1).max(1), "…");
        parts.insert(0, style.apply_to(name).to_string());
        if !is_right {
            parts.reverse();
        }
        parts.join(" ")
    }
}
