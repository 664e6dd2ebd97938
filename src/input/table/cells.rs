//! Parses a single cell as a missing value, a number, a flag or a measure.

use crate::model::named_enum;

const MISSING: [&str; 14] = [
    "", "-", "--", "–", "—", "?", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "\\n",
];

named_enum! {
    /// The mark before the fraction of a number. The other one groups thousands.
    DecimalMark { Point = "point", Comma = "comma" }
}

named_enum! {
    /// The type that the user declares for a column.
    DeclaredType { Text = "text", Number = "number" }
}

/// The error values of Excel in several languages, and of LibreOffice.
const ERRORS: &str = "#REF! #N/A #DIV/0! #VALUE! #NAME? #NUM! #NULL! #SPILL! #CALC! #DATA! #ERROR! \
    #BEZUG! #NV #WERT! #ZAHL! #VALEUR! #NOM? #NOMBRE! #¡REF! #N/D #¡DIV/0! #¡VALOR! #¿NOMBRE?";

/// Words that mean "missing" in some files, and a region, an item or a name in others.
const AMBIGUOUS_WORDS: [&str; 3] = ["na", "none", "Nan"];

/// A bit set of the words that may or may not mean "missing".
#[derive(Clone, Copy, Default, PartialEq)]
pub struct AmbiguousWords(u8);

impl AmbiguousWords {
    /// The set with just the cell's word, or the empty set.
    pub fn of(cell: &str) -> Self {
        // `Nan` may be a name, but `NaN` and `nan` always mean missing.
        let is_it =
            |word: &&str| cell == *word || *word != "Nan" && cell.eq_ignore_ascii_case(word);
        Self(
            AMBIGUOUS_WORDS
                .iter()
                .position(is_it)
                .map_or(0, |at| 1 << at),
        )
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    pub fn has(self, cell: &str) -> bool {
        self.0 != 0 && self.0 & Self::of(cell).0 != 0
    }
}

#[inline]
pub fn is_missing(cell: &str) -> bool {
    cell.len() <= 4
        && !cell.starts_with(|c: char| c.is_ascii_digit())
        && MISSING.iter().any(|word| cell.eq_ignore_ascii_case(word))
        || is_error(cell)
}

/// Whether a cell is what a spreadsheet shows for a formula that has failed.
#[inline]
pub fn is_error(cell: &str) -> bool {
    match cell.as_bytes() {
        [b'#', ..] => is_excel_error(cell),
        // LibreOffice's `Err:502`.
        [b'E', b'r', b'r', b':', code @ ..] => {
            code.len() == 3 && code.iter().all(u8::is_ascii_digit)
        }
        _ => false,
    }
}

/// Kept out of line, because `is_error` sees every cell and hardly any starts with `#`.
#[cold]
fn is_excel_error(cell: &str) -> bool {
    ERRORS.split_whitespace().any(|error| error == cell)
}

/// `1/8`, `2 1/2` or `80%`, which are numbers only if the user says so.
pub fn fraction_or_percent(cell: &str, decimal: DecimalMark) -> Option<f64> {
    // Most cells that get here are words, and are spared the searches.
    if cell.starts_with(char::is_alphabetic) {
        return None;
    }
    if let Some(percent) = cell.strip_suffix('%') {
        // Parsed with an exponent, since in floating point 0.7 / 100 is not 0.007.
        let percent = any_number(percent.trim_end(), decimal)?;
        return format!("{percent}e-2").parse().ok();
    }
    let unsigned = cell.trim_start_matches(['-', '−']);
    let (whole, fraction) = unsigned.split_once(' ').unwrap_or(("0", unsigned));
    let (over, under) = fraction.split_once('/')?;
    let [whole, over, under] =
        [whole, over, under].map(|part| part.parse::<u32>().ok().map(f64::from));
    let size = whole? + over? / under.filter(|under| *under > 0.0)?;
    Some(if unsigned == cell { size } else { -size })
}

/// Whether a cell is like `0042` or `+46701234567`, which would lose its first characters as a number.
pub fn is_a_code(cell: &str) -> bool {
    const SHORTEST_PHONE: usize = 8;
    let digits = cell.strip_prefix(['+', '-']).unwrap_or(cell);
    let is_a_phone = cell.starts_with('+') && digits.len() >= SHORTEST_PHONE;
    (digits.len() > 1 && digits.starts_with('0') || is_a_phone)
        && digits.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn flag(cell: &str) -> Option<bool> {
    let is_true = cell.eq_ignore_ascii_case("true");
    (is_true || cell.eq_ignore_ascii_case("false")).then_some(is_true)
}

/// Digits with no leading zero, which need no rewriting to be a JSON number.
pub fn is_plain_integer(cell: &str) -> bool {
    (1..16).contains(&cell.len())
        && cell.bytes().all(|byte| byte.is_ascii_digit())
        && (cell == "0" || !cell.starts_with('0'))
}

pub fn number(cell: &str, decimal: DecimalMark) -> Option<f64> {
    let (mark, grouping) = match decimal {
        DecimalMark::Point => ('.', ','),
        DecimalMark::Comma => (',', '.'),
    };
    let (sign, unsigned) = match cell.strip_prefix(['-', '−']) {
        Some(rest) => ("-", rest),
        None => ("", cell.strip_prefix('+').unwrap_or(cell)),
    };
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == mark) {
        return None;
    }
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let (whole, fraction) = mantissa.split_once(mark).unwrap_or((mantissa, ""));
    let groups: Vec<&str> = whole.split([grouping, ' ', '\u{202f}', '\'']).collect();
    let is_well_grouped = match groups[..] {
        [first, _, ..] => {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && groups[1..].iter().all(|group| group.len() == 3)
        }
        _ => true,
    };
    let whole = groups.concat();
    let mut digits = whole.bytes().chain(fraction.bytes());
    let is_digits = digits.all(|byte| byte.is_ascii_digit());
    // A longer whole number is an id, and would lose digits.
    if !is_well_grouped || !is_digits || whole.len() > 15 {
        return None;
    }
    let number = format!("{sign}{whole}.{fraction}e{exponent}").parse().ok();
    number.filter(|number: &f64| number.is_finite())
}

const METRE: f64 = 100.0;
pub const CENTIMETRES: [(&str, f64); 4] = [
    ("cm", 1.0),
    ("m", METRE),
    ("meters", METRE),
    ("metres", METRE),
];
pub const KILOGRAMS: [(&str, f64); 3] = [("kg", 1.0), ("tons", 1000.0), ("tonnes", 1000.0)];

/// Whether a cell holds no more than its measure: a number, perhaps with one of these units.
pub fn is_only_measure(cell: &str, units: &[(&str, f64)]) -> bool {
    let figure = cell.trim_end_matches(char::is_alphabetic).trim_end();
    let is_number = is_plain_integer(figure) || any_number(figure, DecimalMark::Point).is_some();
    is_missing(cell) || is_number && (figure == cell || measure(cell, units).is_some())
}

/// The metric figure in a cell such as `6'2 // 188 cm`. Sources write `0 cm` for "unknown".
pub fn measure(cell: &str, units: &[(&str, f64)]) -> Option<f64> {
    let cell = cell.trim_end_matches(|c: char| !c.is_alphanumeric());
    let before_unit = cell.trim_end_matches(char::is_alphabetic);
    let (_, scale) = units
        .iter()
        .find(|(unit, _)| cell[before_unit.len()..].eq_ignore_ascii_case(unit))?;
    let read = |figure: &str| {
        let marks = [DecimalMark::Point, DecimalMark::Comma];
        let mut readings = marks.into_iter().filter_map(|mark| number(figure, mark));
        // Nobody is 1,880 metres tall.
        if *scale == METRE {
            readings.reduce(f64::min)
        } else {
            readings.next()
        }
    };
    let figures = before_unit.trim_end();
    let rest = figures.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.' || c == ',');
    let metres = rest.trim_end().strip_suffix('m');
    let metres = metres.and_then(|metres| number(metres.trim_end(), DecimalMark::Point));
    let amount = read(figures)
        .or_else(|| Some(read(&figures[rest.len()..])? + METRE * metres.unwrap_or(0.0)))?;
    (amount > 0.0).then(|| (amount * scale * 1000.0).round() / 1000.0)
}

/// Reads a number in the given style, or else in the only style that fits it.
pub fn any_number(cell: &str, preferred: DecimalMark) -> Option<f64> {
    [preferred, DecimalMark::Point, DecimalMark::Comma]
        .into_iter()
        .find_map(|decimal| number(cell, decimal))
}
