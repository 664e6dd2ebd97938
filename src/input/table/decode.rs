//! From bytes to text whose lines end in `\n`.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

use crate::error::{Error, Result};
use crate::message::{Message, Setting};
use crate::model::words::excerpt;

pub fn decode(
    bytes: Vec<u8>,
    chosen: Option<&'static Encoding>,
    notes: &mut Vec<Message>,
) -> Result<(String, &'static Encoding)> {
    let (text, encoding, is_malformed) = chosen.unwrap_or_else(|| guess(&bytes)).decode(&bytes);
    // Ctrl-Z is how DOS programs end a file.
    let text = unify_line_ends(text.trim_end_matches('\x1a'));
    if is_malformed || text.contains('\0') {
        let before = text.split(['\0', char::REPLACEMENT_CHARACTER]).next();
        let line = before.unwrap_or_default().matches('\n').count() + 1;
        let cause = format!("line {line} is not text in {}", encoding.name());
        return Err(Error::failed(cause).hint(message!(
            "give a text table such as CSV, a workbook, or JSON; {} names another encoding",
            Setting::Encoding
        )));
    }
    if chosen.is_none() && encoding.output_encoding() != UTF_8 {
        let mut cells = text.split([',', ';', '\t', '|', '\n']);
        notes.push(message!(
            "guessed the encoding {}; if {} is misspelt, give {}",
            encoding.name(),
            excerpt(cells.find(|cell| !cell.is_ascii()).unwrap_or_default()),
            Setting::Encoding
        ));
    }
    Ok((text, encoding))
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    // The detector would say UTF-8 too, but far more slowly.
    if str::from_utf8(bytes).is_ok() {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    detector.guess(None, Utf8Detection::Allow)
}

fn unify_line_ends(text: &str) -> String {
    let mut pieces = text.split('\r');
    let mut unified = String::with_capacity(text.len());
    unified.extend(pieces.next());
    pieces.for_each(|piece| unified.extend(["\n", piece.strip_prefix('\n').unwrap_or(piece)]));
    unified
}
