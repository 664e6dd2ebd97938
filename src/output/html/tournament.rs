//! A bracket as SVG, and a cross-table.

use console::truncate_str;
use maud::{Markup, html};

use crate::model::words::printable;
use crate::report::{CrossTable, Mark, Placed, Tree};

const BOX_WIDTH: usize = 176;
const SLOT_HEIGHT: usize = 22;
const GAP: usize = 30;
/// Two boxes of a column are at least four of these apart.
const ROW_HEIGHT: usize = 16;
const HEADING_HEIGHT: usize = 40;

fn left(column: usize) -> usize {
    column * (BOX_WIDTH + GAP) + 1
}

fn level(row: usize) -> usize {
    HEADING_HEIGHT + ROW_HEIGHT / 2 + row * ROW_HEIGHT
}

pub fn tree(tree: &Tree) -> Markup {
    let placed = tree.lay_out(0..tree.rounds.len());
    let width = left(tree.rounds.len()) - GAP + 1;
    let height = placed
        .iter()
        .map(|one| level(one.middle()) + SLOT_HEIGHT + 2)
        .max()
        .unwrap_or(0);
    html! {
        figure {
            @if !tree.title.is_empty() { h3 { (tree.title) } }
            div.pan {
                // It shrinks to fit, while it can still be read.
                svg.tree style={ "max-width:" (width) "px;min-width:" (width * 2 / 3) "px" } viewBox={ "0 0 " (width) " " (height) } role="img" aria-label="The bracket" {
                    @for (column, heading) in tree.rounds.iter().enumerate() {
                        text.heading x=(left(column)) y="10" { (heading) }
                    }
                    @for one in &placed { (branch(one)) }
                }
            }
        }
    }
}

fn branch(one: &Placed) -> Markup {
    let (branch, x, y) = (one.branch, left(one.branch.column), level(one.middle()));
    let top = y - SLOT_HEIGHT;
    html! {
        text.number x=(x + 2) y=(top - 7) {
            "#" (branch.number)
            @if branch.is_upset { tspan.upset { " ! upset" } }
        }
        rect x=(x) y=(top) width=(BOX_WIDTH) height=(2 * SLOT_HEIGHT) rx="5" {}
        path d={ "M" (x) " " (y) "h" (BOX_WIDTH) } {}
        @for (side, slot) in branch.slots.iter().enumerate() {
            @let middle = top + side * SLOT_HEIGHT + SLOT_HEIGHT / 2;
            @if slot.from.is_some() {
                path.link d={ "M" (x - GAP) " " (level(one.rows[side])) "h" (GAP / 2) "V" (middle) "H" (x) } {}
            }
            g.won[slot.is_winner].unknown[slot.seed.is_none()] {
                title { (printable(&slot.label)) }
                @if let Some(seed) = slot.seed { text.seed x=(x + 26) y=(middle) { (seed) } }
                text x=(x + 31) y=(middle) { (truncate_str(&printable(&slot.label), 17usize.saturating_sub(slot.score.len()), "…")) }
                text.score x=(x + BOX_WIDTH - 6) y=(middle) { (slot.score) }
            }
        }
    }
}

pub fn cross_table(table: &CrossTable) -> Markup {
    let tint = |mark: &Mark| match mark.tally.wins.cmp(&mark.tally.losses) {
        std::cmp::Ordering::Greater => Some("won"),
        std::cmp::Ordering::Less => Some("lost"),
        std::cmp::Ordering::Equal => None,
    };
    html! {
        figure {
            div.scroll {
                div.cross style={ "--columns:" (table.headings.len()) } {
                    span.label {}
                    @for heading in &table.headings { span.over { (heading) } }
                    @for (row, (label, marks)) in table.labels.iter().zip(&table.marks).enumerate() {
                        span.label { small { (row + 1) } (printable(label)) }
                        @for (column, mark) in marks.iter().enumerate() {
                            @let is_own = table.has_diagonal && row == column;
                            span class=[is_own.then_some("own").or(tint(mark))] { (mark.text) }
                        }
                    }
                }
            }
        }
    }
}
