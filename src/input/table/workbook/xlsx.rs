//! What calamine does not tell of an `.xlsx`: what its sheets hide, and whether its formulas were ever worked out.

use std::io::{BufReader, Cursor};

use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashMap;

use super::hidden::HiddenRanges;
use super::{attribute, unreadable};
use crate::error::Result;

/// A workbook's zip archive, in memory.
pub type Archive<'a> = zip::ZipArchive<Cursor<&'a [u8]>>;

const WORKBOOK: &str = "xl/workbook.xml";

/// Whether the workbook asks to be recalculated when it is opened, as one that a program has written does.
pub fn asks_to_be_calculated(archive: &mut Archive) -> Result<bool> {
    let mut asks = false;
    each_tag(archive, WORKBOOK, |name, tag| {
        asks |= name == "calcPr" && is_set(tag, "fullCalcOnLoad")
    })?;
    Ok(asks)
}

pub fn hidden_in(archive: &mut Archive, sheet: &str) -> Result<HiddenRanges> {
    let (mut targets, mut path) = (FxHashMap::default(), None);
    each_tag(archive, "xl/_rels/workbook.xml.rels", |_, tag| {
        targets.extend(attribute(tag, "Id").zip(attribute(tag, "Target")));
    })?;
    each_tag(archive, WORKBOOK, |name, tag| {
        if name == "sheet" && attribute(tag, "name").is_some_and(|own| own == sheet) {
            path = attribute(tag, "r:id").and_then(|id| targets.remove(&id));
        }
    })?;
    let path = path.unwrap_or_default();
    let path = path
        .strip_prefix('/')
        .map_or_else(|| format!("xl/{path}"), str::to_owned);

    let (mut hidden, mut row) = (HiddenRanges::default(), 0u64);
    each_tag(archive, &path, |name, tag| {
        let number = |key| attribute(tag, key)?.parse::<u32>().ok().map(u64::from);
        match name {
            "row" => {
                row = number("r").unwrap_or(row + 1);
                let rows = is_set(tag, "hidden").then(|| row.saturating_sub(1)..row);
                hidden.rows.extend(rows);
            }
            "col" if is_set(tag, "hidden") => {
                let span = number("min").zip(number("max"));
                let columns = span.map(|(first, last)| first.saturating_sub(1)..last);
                hidden.columns.extend(columns);
            }
            _ => {}
        }
    })?;
    Ok(hidden)
}

fn is_set(tag: &BytesStart, key: &str) -> bool {
    matches!(attribute(tag, key).as_deref(), Some("1" | "true"))
}

/// Calls `each` with every opening tag of an XML file in the archive. A missing file has no tags.
fn each_tag(
    archive: &mut Archive,
    member: &str,
    mut each: impl FnMut(&str, &BytesStart),
) -> Result<()> {
    let Ok(member) = archive.by_name(member) else {
        return Ok(());
    };
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(member));
    let mut buffer = Vec::new();
    reader.config_mut().check_end_names = false;
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(unreadable)? {
            Event::Eof => return Ok(()),
            Event::Start(tag) | Event::Empty(tag) => each(tag.local_name().as_ref(), &tag),
            _ => {}
        }
    }
}
