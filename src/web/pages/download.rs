//! A battle as a file, in any format that the commands write.

use axum::http::{StatusCode, header};
use axum::response::Response;
use maud::{Markup, html};

use crate::animation::animate;
use crate::animation::{self, Style};
use crate::error::{Error, Result};
use crate::kinds::landscape::past;
use crate::kinds::{self, Battle, Overview, Request};
use crate::message::Setting;
use crate::model::words::thousands;
use crate::output::svg::Poster;
use crate::output::{Format, Printer, trf};
use crate::report::{Report, RingStep, Section};
use crate::store::Store;
use crate::web::reply::response;
use crate::web::visit::Visit;
use crate::web::wording::{PageWords, for_a_page};

/// A file is held in memory until it is sent.
const MOST_ROWS: usize = 500_000;
const MOST_FRAMES: usize = 600;
const ROWS_OF_A_POSTER: usize = 20;

/// A file is `report`, or the key of one section, with the ending of its format.
pub fn links(battle: &Battle, overview: Option<&Overview>, report: &Report) -> Markup {
    let link = |file: &str, words: &str| html! { a href={ "/battles/" (battle.id) "/files/" (file) } { (words) } };
    let tables = report
        .sections
        .iter()
        .filter(|section| !section.key.is_empty() && section.row_count() > 0);
    html! {
        p.files { b { "The report" }
            (link("report.html", "Page")) (link("report.txt", "Text")) (link("report.md", "Markdown")) (link("report.json", "JSON"))
            @if overview.is_some_and(|overview| overview.offers(Setting::Rounds)) { (link("report.trf", "FIDE TRF")) }
        }
        p.files { b { "A picture" }
            @if report.ring_steps().is_some() { (link("report.gif", "Animated GIF")) }
            @if battle.kind.has_fighters() { (link("report.png", "PNG")) (link("report.svg", "SVG")) }
            @else { (link("report.gif", "Animated GIF")) (link("report.png", "PNG")) }
        }
        p.files { b { "A table as CSV" } @for section in tables { (link(&format!("{}.csv", section.key), &section.key.replace('_', " "))) } }
    }
}

pub fn file(visit: &Visit) -> Result<Response> {
    let no_such = || Error::missing("there is no such file");
    let (stem, ending) = visit
        .params
        .text("file")
        .and_then(|file| file.rsplit_once('.'))
        .ok_or_else(no_such)?;
    let (battle, bytes) = visit.read_battle(|store, battle| {
        let mut report = for_a_page((battle.kind.report)(store, battle, &Request::default())?);
        if stem != "report" {
            report.narrow_to(stem)?;
        }
        let poster = |report| Poster::new(report, None, ROWS_OF_A_POSTER, &PageWords);
        let mut bytes = Vec::new();
        match (
            ending,
            Format::EXTENSIONS.iter().find(|(own, _)| *own == ending),
        ) {
            (_, Some(&(_, format))) => {
                if format == Format::Html {
                    animate(&mut report, true, store, battle, visit)?;
                }
                bytes = printed(&report, format, MOST_ROWS)?;
            }
            ("trf", _) => trf::write(&mut bytes, &kinds::export_trf(store, battle, None)?)?,
            ("png" | "gif", _) if !battle.kind.has_fighters() => {
                bytes = landscape(ending == "gif", visit, store, battle)?
            }
            ("gif", _) => {
                let (ring, width) = (
                    report.ring_steps().ok_or_else(no_such)?,
                    Style::default().size,
                );
                animation::write_ring_gif(&mut bytes, ring, width, RingStep::USUAL_BEAT, visit)?
            }
            ("png", _) => bytes = poster(&report)?.png(None)?.bytes,
            ("svg", _) => bytes = poster(&report)?.svg.into_bytes(),
            _ => return Err(no_such()),
        }
        Ok((battle.clone(), bytes))
    })?;
    // Only these letters are safe in the header, and on every system.
    let name =
        format!("{}-{stem}", battle.label()).replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    let attachment = format!(
        "attachment; filename=\"{:.80}.{ending}\"",
        name.trim_start_matches('-')
    );
    let headers = [
        (header::CONTENT_TYPE, "application/octet-stream"),
        (header::CONTENT_DISPOSITION, &*attachment),
    ];
    Ok(response(StatusCode::OK, &headers, bytes))
}

pub fn printed(report: &Report, format: Format, most_rows: usize) -> Result<Vec<u8>> {
    if report
        .sections
        .iter()
        .map(Section::row_count)
        .sum::<usize>()
        > most_rows
    {
        let cause = format!(
            "this report has more than the {} rows that a page sends",
            thousands(most_rows)
        );
        return Err(Error::failed(cause).hint("the command line writes one of any size"));
    }
    let mut bytes = Vec::new();
    Printer {
        out: &mut bytes,
        format,
        width: None,
        is_raw: false,
        is_terminal: false,
        renderer: &PageWords,
    }
    .report(report)?;
    // Without the mark, a spreadsheet takes it for a legacy encoding.
    if format == Format::Csv && !bytes.is_ascii() {
        bytes.splice(0..0, "\u{feff}".bytes());
    }
    Ok(bytes)
}

fn landscape(is_animated: bool, visit: &Visit, store: &Store, battle: &Battle) -> Result<Vec<u8>> {
    let (scenario, ticks) = (past::scenario(battle)?, past::frame_ticks(store, battle)?);
    let style = Style {
        every: ticks.len().div_ceil(MOST_FRAMES).max(1),
        ..Style::default()
    };
    let (mut painter, mut bytes) = (
        animation::painter(store, battle, &scenario, &style, visit)?,
        Vec::new(),
    );
    if is_animated {
        animation::write_gif(&mut bytes, store, battle, &mut painter, &style, visit)?;
    } else {
        let frame = past::frame(store, battle.id, ticks.last().copied().unwrap_or(0))?;
        crate::output::raster::encode::png(&mut bytes, painter.paint(&frame))?;
    }
    Ok(bytes)
}
