//! A picture to post: a battle's drawings, under its name and its champion.

use maud::html;

use super::lettering::wrapped;
use super::standings::standings;
use super::{Drawing, bracket, document, ring};
use crate::error::{Error, Result};
use crate::message::{Message, MessageRenderer, Setting};
use crate::model::{Named, named_enum};
use crate::report::{Chart, Report};

const MARGIN: f64 = 28.0;
const NARROWEST: f64 = 480.0;

named_enum! {
    /// What a poster shows.
    PosterKind { Bracket = "bracket", Ring = "ring", Standings = "standings" }
}

/// A picture of a battle to share, as an SVG document.
pub struct Poster {
    pub svg: String,
    pub subject: PosterKind,
}

impl PosterKind {
    fn of(chart: &Chart) -> Option<(Self, Drawing)> {
        match chart {
            Chart::Tree(tree) => Some((Self::Bracket, bracket(tree))),
            Chart::Ring { classes, seats } => Some((Self::Ring, ring(classes, seats))),
            _ => None,
        }
    }
}

impl Poster {
    /// Draws what is `wanted`, or else the battle's bracket or ring, or else `rows` of its standings.
    pub fn new(
        report: &Report,
        wanted: Option<PosterKind>,
        rows: usize,
        renderer: &dyn MessageRenderer,
    ) -> Result<Self> {
        let drawn = report.sections.iter().find_map(|section| {
            let (subjects, drawings): (Vec<PosterKind>, Vec<Drawing>) =
                section.charts.iter().filter_map(PosterKind::of).unzip();
            Some((*subjects.first()?, section, drawings))
        });
        let own = drawn.as_ref().map(|(subject, ..)| *subject);
        let mut sections = report.sections.iter();
        let table = sections.find_map(|section| Some((section, section.poster?)));
        let subject = wanted.or(own).unwrap_or(PosterKind::Standings);
        let (section, drawings) = match (subject, table, drawn) {
            (PosterKind::Standings, Some((table, roles)), _) => {
                let is_final = report.champion.is_some();
                (table, vec![standings(table, roles, rows, is_final)?])
            }
            (.., Some((own, section, drawings))) if own == subject => (section, drawings),
            _ => {
                let own = own
                    .map(|own| format!("{} or ", own.name()))
                    .unwrap_or_default();
                return Err(
                    Error::usage(format!("this battle has no {} to draw", subject.name()))
                        .details(
                            (subject == PosterKind::Ring)
                                .then(|| "only a ring battle of up to 64 has one".to_owned()),
                        )
                        .hint(message!("give {} {own}standings", Setting::Section)),
                );
            }
        };
        Ok(Self {
            svg: framed(report, &drawings, &section.notes, renderer),
            subject,
        })
    }
}

fn framed(
    report: &Report,
    drawings: &[Drawing],
    notes: &[Message],
    renderer: &dyn MessageRenderer,
) -> String {
    let word = |message: &Message| message.render(renderer);
    let notes = Vec::from_iter(notes.iter().map(word));
    let room = drawings
        .iter()
        .map(|drawing| drawing.width)
        .fold(NARROWEST, f64::max);
    let mut y = MARGIN;
    let paragraph = |y: &mut f64, text: &str, size: f64, class: &str| {
        html! { @for line in wrapped(text, size, room, 3) {
            @let top = std::mem::replace(y, *y + (1.4 * size).round());
            text class=(class) x=(MARGIN) y=(top + size / 2.0) font-size=(size) { (line) }
        } }
    };
    let heading = report.name.as_ref().unwrap_or(&report.title);
    let mut parts = vec![paragraph(&mut y, heading, 26.0, "strong")];
    if let Some(champion) = &report.champion {
        parts.push(paragraph(&mut y, champion, 15.0, "won"));
    }
    if let Some(caveat) = &report.caveat {
        parts.push(paragraph(&mut y, &word(caveat), 13.0, "soft"));
    }
    for drawing in drawings {
        // Brackets line up on the left, and a lone drawing stands in the middle.
        let indent = if drawings.len() == 1 {
            (room - drawing.width) / 2.0
        } else {
            0.0
        };
        y += 18.0;
        parts.push(
            html! { g transform={ "translate(" (MARGIN + indent) " " (y) ")" } { (drawing.body) } },
        );
        y += drawing.height;
    }
    y += 20.0;
    let small_print = notes.iter().chain([&report.title]);
    parts.extend(small_print.map(|text| paragraph(&mut y, text, 10.0, "soft")));
    let (width, height) = ((room + 2.0 * MARGIN).ceil(), (y + MARGIN / 2.0).ceil());
    let body =
        html! { rect width=(width) height=(height) fill="#fff" {} @for part in parts { (part) } };
    document([width, height], body)
}
