//! Scans an OpenDocument spreadsheet before calamine expands its repeated rows and columns.

use std::io::{BufReader, Read};

use quick_xml::events::{BytesStart, Event};
use rustc_hash::FxHashMap;

use super::hidden::HiddenRanges;
use super::{BYTES_A_CELL, attribute, too_sparse, unreadable};
use crate::error::Result;
use crate::input::table::grid::Merge;

/// The merged and hidden cells of a sheet, which calamine does not report.
#[derive(Default)]
pub struct SheetOutline {
    pub merges: Vec<Merge>,
    pub hidden: HiddenRanges,
}

/// Each sheet's outline, by its name. Fails if the cells would take more than `allowance` bytes.
pub fn survey(content: impl Read, allowance: u64) -> Result<FxHashMap<String, SheetOutline>> {
    let mut reader = quick_xml::Reader::from_reader(BufReader::new(content));
    reader.config_mut().check_end_names = false;
    let (mut survey, mut buffer) = (OdsSurvey::default(), Vec::new());
    loop {
        buffer.clear();
        match reader.read_event_into(&mut buffer).map_err(unreadable)? {
            Event::Eof => return Ok(survey.outlines),
            Event::Start(tag) | Event::Empty(tag) => survey.enter(&tag),
            _ => {}
        }
        // The content of a repeated cell is copied for each repeat.
        survey.spend((buffer.len() as u64).saturating_mul(survey.copies));
        if survey.bytes.saturating_add(survey.area() * BYTES_A_CELL) > allowance {
            return Err(too_sparse());
        }
    }
}

#[derive(Default)]
struct OdsSurvey {
    outlines: FxHashMap<String, SheetOutline>,
    sheet: String,
    /// How many columns the `table-column` elements have covered so far.
    described: u64,
    /// The rows that the current row element stands for, from 0.
    rows: std::ops::Range<u64>,
    /// Where the current cell ends, and how many columns it stands for.
    column: u64,
    repeats: u64,
    /// How many cells the current cell element stands for, or 0 if it is empty.
    copies: u64,
    /// The rows and columns that this sheet uses so far.
    used: [u64; 2],
    /// The memory needed so far, apart from that of the `used` area.
    bytes: u64,
}

impl OdsSurvey {
    fn area(&self) -> u64 {
        self.used[0] * self.used[1]
    }

    fn spend(&mut self, bytes: u64) {
        self.bytes = self.bytes.saturating_add(bytes);
    }

    fn outline(&mut self) -> &mut SheetOutline {
        self.outlines.entry(self.sheet.clone()).or_default()
    }

    fn enter(&mut self, tag: &BytesStart) {
        const MOST: u64 = 1 << 24;
        let text = |key: &str| attribute(tag, key);
        let is_hidden = || text("table:visibility").is_some_and(|it| it != "visible");
        let parsed = |key| text(key)?.parse::<u64>().ok();
        let number = |key| parsed(key).map_or(1, |number| number.min(MOST));
        match tag.name().as_ref() {
            "table:table" => {
                self.spend(self.area() * BYTES_A_CELL);
                self.sheet = text("table:name").unwrap_or_default();
                (self.rows, self.used, self.copies) = (0..0, [0, 0], 0);
                self.described = 0;
            }
            "table:table-column" => {
                let columns =
                    self.described..self.described + number("table:number-columns-repeated");
                self.described = columns.end;
                if is_hidden() {
                    self.outline().hidden.columns.push(columns);
                }
            }
            "table:table-row" => {
                let end = self.rows.end + number("table:number-rows-repeated");
                self.rows = self.rows.end..end.min(MOST);
                (self.column, self.repeats, self.copies) = (0, 0, 0);
                if is_hidden() {
                    let rows = self.rows.clone();
                    self.outline().hidden.rows.push(rows);
                }
            }
            "table:table-cell" | "table:covered-table-cell" => {
                // Even empty cells are expanded once another follows them.
                self.spend(self.repeats * BYTES_A_CELL);
                let (first, line) = (self.column as usize, self.rows.start as u32 + 1);
                self.repeats = number("table:number-columns-repeated");
                self.column = (self.column + self.repeats).min(MOST);
                let is_content = |key: &str| key.contains("value") || key == "table:formula";
                let mut attributes = tag.attributes();
                let mut attributes = attributes.with_checks(false).flatten();
                self.copies = 0;
                if attributes.any(|it| is_content(it.key.as_ref())) {
                    self.copies = self.repeats * (self.rows.end - self.rows.start).max(1);
                    self.used = [self.rows.end, self.column.max(self.used[1])];
                }
                let [down, across] = ["table:number-rows-spanned", "table:number-columns-spanned"]
                    .map(|key| number(key).max(1));
                if down * across > 1 {
                    self.outline().merges.push(Merge {
                        lines: line..=line + down as u32 - 1,
                        columns: first..=first + across as usize - 1,
                    });
                }
            }
            "text:s" => self.spend(number("text:c").saturating_mul(self.copies)),
            _ => {}
        }
    }
}
