//! A bracket: a box for each match, and a line to where its winner goes.

use maud::{Markup, html};

use super::Drawing;
use super::lettering::{fitted, widest, width};
use crate::report::{BracketTree, Placed, Slot};

const TEXT: f64 = 13.0;
const SMALL: f64 = 10.5;
const WIDEST_NAME: f64 = 190.0;
const SLOT_HEIGHT: f64 = 23.0;
const PADDING: f64 = 7.0;
const GAP: f64 = 28.0;
/// Two boxes of a column are at least four rows apart.
const ROW_HEIGHT: f64 = 17.0;
const HEADING_HEIGHT: f64 = 24.0;

/// Where the parts of every box go.
struct Measures {
    seed: f64,
    width: f64,
    top: f64,
}

pub fn bracket(tree: &BracketTree) -> Drawing {
    let (placed, measures) = (tree.lay_out(0..tree.rounds.len()), Measures::of(tree));
    let lowest = placed
        .iter()
        .map(|one| measures.level(one.middle()))
        .fold(0.0, f64::max);
    Drawing {
        width: measures.left(tree.rounds.len()) - GAP + 1.0,
        height: lowest + SLOT_HEIGHT + 2.0,
        label: "The bracket",
        body: html! {
            g font-size=(TEXT) {
                @if !tree.title.is_empty() { text.strong x="1" y="10" font-size="16" { (tree.title) } }
                @for (column, heading) in tree.rounds.iter().enumerate() {
                    text.strong.soft x=(measures.left(column)) y=(measures.top + 9.0) { (heading) }
                }
                @for one in &placed { (measures.branch(one)) }
            }
        },
    }
}

impl Measures {
    fn of(tree: &BracketTree) -> Self {
        let slots = || tree.branches.iter().flat_map(|branch| &branch.slots);
        let seeds = slots().filter_map(|slot| slot.seed);
        let seed = widest(seeds.map(|seed| seed.to_string()), SMALL);
        let names = slots().map(|slot| fitted(&slot.label, TEXT, WIDEST_NAME));
        let name = widest(names, TEXT);
        let score = widest(slots().map(|slot| &slot.score), TEXT);
        Self {
            seed,
            width: (seed + name + score + 4.0 * PADDING)
                .max(widest(&tree.rounds, TEXT))
                .max(120.0),
            top: if tree.title.is_empty() { 0.0 } else { 30.0 },
        }
    }

    fn left(&self, column: usize) -> f64 {
        column as f64 * (self.width + GAP) + 1.0
    }

    fn level(&self, row: usize) -> f64 {
        self.top + HEADING_HEIGHT + (row as f64 + 1.0) * ROW_HEIGHT + 3.0
    }

    fn branch(&self, one: &Placed) -> Markup {
        let branch = one.branch;
        let (x, y) = (self.left(branch.column), self.level(one.middle()));
        let (top, number) = (y - SLOT_HEIGHT, format!("#{}", branch.number));
        html! {
            g font-size=(SMALL) {
                text.soft x=(x + 2.0) y=(top - 8.0) { (number) }
                @if branch.is_upset { text.upset x=(x + 8.0 + width(&number, SMALL).ceil()) y=(top - 8.0) { "! upset" } }
            }
            rect.cell x=(x) y=(top) width=(self.width) height=(2.0 * SLOT_HEIGHT) rx="5" {}
            path.rule d={ "M" (x) " " (y) "h" (self.width) } {}
            @for (side, slot) in branch.slots.iter().enumerate() {
                @let middle = top + (side as f64 + 0.5) * SLOT_HEIGHT;
                @if slot.from.is_some() {
                    path.link d={ "M" (x - GAP) " " (self.level(one.rows[side])) "h" (GAP / 2.0) "V" (middle) "H" (x) } {}
                }
                (self.slot(slot, x, middle))
            }
        }
    }

    fn slot(&self, slot: &Slot, x: f64, y: f64) -> Markup {
        let after_seed = x + PADDING + self.seed;
        html! {
            g {
                title { (fitted(&slot.label, TEXT, f64::MAX)) }
                @if let Some(seed) = slot.seed { text.soft x=(after_seed) y=(y) font-size=(SMALL) text-anchor="end" { (seed) } }
                text.won[slot.is_winner].soft[slot.seed.is_none()] x=(after_seed + PADDING) y=(y) { (fitted(&slot.label, TEXT, WIDEST_NAME)) }
                text.won[slot.is_winner] x=(x + self.width - PADDING) y=(y) text-anchor="end" { (slot.score) }
            }
        }
    }
}
