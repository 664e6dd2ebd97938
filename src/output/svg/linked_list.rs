//! The steps of a ring: its nodes on a circle, with `next` around the outside and `prev` around the inside.
//!
//! A step is a list of parts, most of which it shares with others. So a page holds each part once, and a GIF sets its type once.

use std::f64::consts::TAU;

use indexmap::IndexMap;
use itertools::Itertools;
use maud::{Markup, PreEscaped, html};

use super::Drawing;
use super::lettering::{fitted, widest};
use crate::report::{
    LinkKind, LinkState, RingLink, RingPhase, RingPlace, RingStep, RingSteps, Walker,
};

const NODE: f64 = 16.0;
/// How far a link runs from the circle through the nodes' centres.
const TRACK: f64 = 7.0;
const TIP: f64 = 9.0;
/// How far inside the circle a walker stands, or a node that is unlinked.
const INSET: f64 = 42.0;
const TEXT: f64 = 16.0;
const WIDEST_NAME: f64 = 150.0;
const TAG: f64 = 42.0;

/// Where everything is, in all steps of one ring.
pub struct ListLayout<'a> {
    places: &'a [RingPlace],
    radius: f64,
    pub width: f64,
    pub height: f64,
}

/// Links lie below nodes, and those below marks.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum DrawingLayer {
    Links,
    Nodes,
    Marks,
}

/// All steps in one drawing. Each part lists the steps that show it, and only those of the first are shown.
pub fn all_steps(ring: &RingSteps) -> Drawing {
    let layout = ListLayout::new(&ring.places);
    let mut parts = IndexMap::<_, Vec<usize>>::new();
    for (number, step) in ring.steps.iter().enumerate() {
        for (layer, part) in layout.parts(step) {
            parts.entry((layer, part.0)).or_default().push(number);
        }
    }
    let runs = |steps: &[usize]| {
        let runs = steps.chunk_by(|a, b| a + 1 == *b);
        runs.map(|run| format!("{}-{}", run[0], run[run.len() - 1]))
            .join(" ")
    };
    let layers = [
        DrawingLayer::Links,
        DrawingLayer::Nodes,
        DrawingLayer::Marks,
    ];
    Drawing {
        width: layout.width,
        height: layout.height,
        label: "The ring's linked list, step by step",
        body: html! { g transform=(format!("translate({} {})", layout.width / 2.0, layout.height / 2.0)) {
            @for layer in layers { @for ((_, part), steps) in parts.iter().filter(|((own, _), _)| *own == layer) {
                g data-steps=(runs(steps)) hidden[steps[0] > 0] { (PreEscaped(part)) }
            } }
        } },
    }
}

impl<'a> ListLayout<'a> {
    pub fn new(places: &'a [RingPlace]) -> Self {
        let radius = (places.len() as f64 * 11.0).max(130.0);
        let names = widest(places.iter().map(|one| &one.name), TEXT).min(WIDEST_NAME);
        Self {
            places,
            radius,
            width: 2.0 * (radius + NODE + 14.0 + TAG + names),
            height: 2.0 * (radius + NODE + 32.0),
        }
    }

    /// Around the point 0, 0, and the lowest first.
    pub fn parts(&self, step: &RingStep) -> Vec<(DrawingLayer, Markup)> {
        use DrawingLayer::*;
        let mut parts = Vec::from_iter(step.links().map(|link| (Links, self.link(link))));
        for place in 0..self.places.len() {
            parts.extend(self.node(step, place).map(|node| (Nodes, node)));
            parts.push((Nodes, self.label(step, place)));
        }
        let are_together = step.walkers.iter().map(|one| one.at).all_equal();
        for walker in &step.walkers {
            parts.push((Marks, self.walker(walker, are_together)));
        }
        for kind in LinkKind::BOTH {
            parts.push((
                Marks,
                key(kind, step.walkers.iter().find(|one| one.follows == kind)),
            ));
        }
        parts
    }

    /// Clockwise from the top, which lies between the last place and the first.
    fn angle(&self, place: usize) -> f64 {
        (place as f64 + 0.5) * TAU / self.places.len() as f64
    }

    fn link(&self, link: RingLink) -> Markup {
        let (start, length) = link.arc(self.places.len());
        let (way, radius) = match link.kind {
            LinkKind::Next => (1.0, self.radius + TRACK),
            LinkKind::Prev => (-1.0, self.radius - TRACK),
        };
        let clear = NODE / radius;
        let mut ends = [
            self.angle(start) + clear,
            self.angle(start + length) - clear,
        ];
        if way < 0.0 {
            ends.reverse();
        }
        let ([from, to], base) = (ends, ends[1] - way * TIP / radius);
        let at = |angle: f64, radius: f64| {
            point(angle, radius)
                .map(|one| format!("{one:.1}"))
                .join(" ")
        };
        let flags = [(base - from).abs() > TAU / 2.0, way > 0.0].map(u8::from);
        let (class, thickness) = match link.state {
            LinkState::Plain => (link.kind.name(), 1.5),
            LinkState::Walked => (link.kind.name(), 4.5),
            LinkState::Joined => ("joined", 4.5),
        };
        let wing = 3.0 + thickness * 0.8;
        html! { g class=(class) {
            path.arc d=(format!("M{}A{radius} {radius} 0 {} {} {}", at(from, radius), flags[0], flags[1], at(base, radius))) stroke-width=(thickness) {}
            path.solid d=(format!("M{}L{}L{}z", at(base, radius + wing), at(to, radius), at(base, radius - wing))) {}
        } }
    }

    fn node(&self, step: &RingStep, place: usize) -> Option<Markup> {
        let (class, inset) = match step.phase {
            RingPhase::Unlink(loser) if loser.place == place => ("loser unlinked", INSET),
            RingPhase::Duel { loser, .. } if loser == place => ("loser", 0.0),
            RingPhase::Duel { winner, .. } if winner == place => ("winner", 0.0),
            RingPhase::Rest if step.nodes.len() == 1 && step.head == place => ("winner", 0.0),
            _ if step.has_node(place) => ("", 0.0),
            _ => return None,
        };
        let seat = self.places[place].seat.to_string();
        let size = if seat.len() > 2 { 42 / seat.len() } else { 15 };
        Some(
            html! { g class={ "node " (class) } transform=(moved(point(self.angle(place), self.radius - inset))) {
                circle r=(NODE) {}
                text font-size=(size) text-anchor="middle" { (seat) }
            } },
        )
    }

    /// The name, after a tag for the head or the tail.
    fn label(&self, step: &RingStep, place: usize) -> Markup {
        let angle = self.angle(place);
        let [x, y] = point(angle, self.radius + NODE + 10.0);
        // Near the top and the bottom, a name moves clear of its node's neighbour.
        let (way, y) = (
            if x < -1.0 { -1.0 } else { 1.0 },
            y - 8.0 * angle.cos().powi(9),
        );
        let ends = step.ends_at(place).collect_vec();
        // Two tags have to fit between the lowest node and the caption.
        let tall = if ends.len() == 2 { 14.0 } else { 19.0 };
        let name = fitted(&self.places[place].name, TEXT, WIDEST_NAME);
        let indent = if ends.is_empty() {
            0.0
        } else {
            way * (TAG + 4.0)
        };
        html! { g transform=(moved([x - way * 10.0 * angle.cos().powi(8), y])) {
            @for (at, end) in ends.iter().enumerate() {
                g.tag transform=(moved([way * TAG / 2.0, (tall + 1.0) * (at as f64 - (ends.len() - 1) as f64 / 2.0)])) {
                    rect x=(-TAG / 2.0) y=(-tall / 2.0) width=(TAG) height=(tall) rx="5" {}
                    text font-size="12.5" text-anchor="middle" { (end) }
                }
            }
            text.gone[!step.has_node(place)] x=(indent) font-size=(TEXT) text-anchor=(if way < 0.0 { "end" } else { "start" }) { (name) }
        } }
    }

    fn walker(&self, walker: &Walker, is_beside_other: bool) -> Markup {
        let radius = self.radius - INSET + 4.0;
        let aside = match (is_beside_other, walker.follows) {
            (false, _) => 0.0,
            (true, LinkKind::Next) => 13.0 / radius,
            (true, LinkKind::Prev) => -13.0 / radius,
        };
        html! { g class=(walker.follows.name()) transform=(moved(point(self.angle(walker.at) + aside, radius))) {
            circle.solid r="12" {}
            text.letter y="-1" font-size="15" text-anchor="middle" { (walker.follows.walker()) }
        } }
    }
}

/// In the middle: the colour and the direction of a kind of link, and how far its walker has got.
fn key(kind: LinkKind, walker: Option<&Walker>) -> Markup {
    let (turn, y) = match kind {
        LinkKind::Next => ('↻', -38.0),
        LinkKind::Prev => ('↺', 16.0),
    };
    html! { g class=(kind.name()) text-anchor="middle" {
        text.solid y=(if walker.is_some() { y } else { y / 2.0 + 5.0 }) font-size="16" { (kind.name()) " " (turn) }
        @if let Some(walker) = walker { text.solid.strong y=(y + 22.0) font-size="18" { (walker.progress()) } }
    } }
}

fn point(angle: f64, radius: f64) -> [f64; 2] {
    [radius * angle.sin(), -radius * angle.cos()]
}

fn moved([x, y]: [f64; 2]) -> String {
    format!("translate({x:.1} {y:.1})")
}
