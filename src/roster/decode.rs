//! From bytes to text whose lines end in `\n`.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use crate::error::{Error, Result};
use crate::model::words::excerpt;

const SIGNATURES: [(&[u8], &str); 7] = [
    (b"\x89PNG", "a PNG image"),
    (b"\xff\xd8\xff", "a JPEG image"),
    (b"GIF8", "a GIF image"),
    (b"%PDF", "a PDF document"),
    (b"\x1f\x8b", "a gzip archive"),
    (b"SQLite format 3\0", "an SQLite database"),
    (b"\xff\xfe\0\0", "UTF-32 text"),
];

pub fn decode(
    bytes: Vec<u8>,
    chosen: Option<&'static Encoding>,
    notes: &mut Vec<String>,
) -> Result<(String, &'static Encoding)> {
    if let Some((_, what)) = SIGNATURES
        .iter()
        .find(|(signature, _)| bytes.starts_with(signature))
    {
        return Err(not_a_roster(what));
    }
    let marked = Encoding::for_bom(&bytes).map(|(encoding, _)| encoding);
    let known = marked.or(chosen).or_else(|| unicode_form(&bytes));
    let encoding = known.unwrap_or_else(|| guess_legacy(&bytes));
    let (text, malformed) = encoding.decode_with_bom_removal(&bytes);
    // Ctrl-Z is how DOS programs end a file.
    let text = unify_line_ends(text.trim_end_matches('\x1a'));
    if text.contains('\0') {
        return Err(not_a_roster("binary data"));
    }
    if malformed {
        let before = text
            .split(char::REPLACEMENT_CHARACTER)
            .next()
            .unwrap_or_default();
        return Err(Error::failed(format!(
            "line {} is not valid {}",
            before.matches('\n').count() + 1,
            encoding.name()
        ))
        .hint("mend that line, or name the file's encoding, as in --encoding windows-1252"));
    }
    if known.is_none() {
        let word = text
            .split([',', ';', '\t', '|', '\n'])
            .find(|word| !word.is_ascii())
            .unwrap_or_default();
        notes.push(format!(
            "guessed the encoding {}; if {} is misspelt, give --encoding",
            encoding.name(),
            excerpt(word)
        ));
    }
    Ok((text, encoding))
}

fn not_a_roster(what: &str) -> Error {
    Error::failed(format!(
        "this is {what}, not a roster that tourney can read"
    ))
    .hint("give a text table such as CSV in UTF-8, a workbook, or JSON")
}

fn unicode_form(bytes: &[u8]) -> Option<&'static Encoding> {
    // Separators and line ends are ASCII, which in UTF-16 puts zeros on one side of each pair.
    let zeros = |side: usize| {
        bytes
            .iter()
            .take(4096)
            .skip(side)
            .step_by(2)
            .filter(|byte| **byte == 0)
            .count()
    };
    let (even, odd) = (zeros(0), zeros(1));
    if even.max(odd) > 4 * even.min(odd) && even.max(odd) * 20 > bytes.len().min(4096) {
        return Some(if odd > even { UTF_16LE } else { UTF_16BE });
    }
    if std::str::from_utf8(bytes).is_ok() {
        return Some(UTF_8);
    }
    // UTF-8 with a few broken bytes is reported as such: any legacy encoding would garble the rest.
    let (mut sound, mut broken) = (0, 0);
    for chunk in bytes.utf8_chunks() {
        sound += chunk.valid().chars().filter(|c| !c.is_ascii()).count();
        broken += usize::from(!chunk.invalid().is_empty());
    }
    (sound >= 2 * broken).then_some(UTF_8)
}

fn guess_legacy(bytes: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for line in bytes
        .split_inclusive(|byte| *byte == b'\n')
        .filter(|line| !line.is_ascii())
        .take(2000)
    {
        detector.feed(&line[..line.len().min(4096)], false);
    }
    detector.guess(None, Utf8Detection::Deny)
}

fn unify_line_ends(text: &str) -> String {
    let mut pieces = text.split('\r');
    let mut unified = String::with_capacity(text.len());
    unified.extend(pieces.next());
    pieces.for_each(|piece| unified.extend(["\n", piece.strip_prefix('\n').unwrap_or(piece)]));
    unified
}
