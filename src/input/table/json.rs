//! JSON arrays and JSON Lines. Nested objects become columns such as `stats.combat`.

use std::collections::BTreeMap;
use std::fmt;

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::de::{Deserializer as _, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;
use serde_json::{Deserializer, Map, Value};

use super::after_lines;
use super::grid::{Grid, MAX_COLUMNS, MAX_ROWS, TypedCell, too_long, too_wide};
use super::titles::{NAME, match_rank};
use crate::error::{Error, Result};
use crate::input::{ImportOptions, RowFault};
use crate::message::{Message, Setting};
use crate::model::RosterKind;
use crate::model::words::{first_few, same_name};
use crate::sorting::Ordered;

/// How many levels deep an object is searched for its list of fighters.
const DEPTH: usize = 3;

/// A fighter's name may start with a bracket too, so the second character has to fit as well.
pub(super) fn is_json(text: &str) -> bool {
    let mut marks = text.chars().filter(|c| !c.is_whitespace());
    matches!(
        (marks.next(), marks.next()),
        (Some('['), Some('{' | '[' | ']' | '"')) | (Some('{'), Some('"' | '}'))
    )
}

/// One fighter's text, and the key that it stands under, if any.
type JsonRecord<'a> = (&'a str, Option<String>);

/// Fails for JSON below comments, which would otherwise be taken for a text table.
pub(super) fn check_for_comments(text: &str, first_line: usize) -> Result<()> {
    let is_comment =
        |line: &&str| line.trim().is_empty() || line.trim().starts_with(['/', '#', '*']);
    match text.lines().take_while(is_comment).count() {
        lines if is_json(after_lines(text, lines)) => Err(Error::failed(format!(
            "the JSON is not valid: line {first_line} is a comment, which JSON cannot hold"
        ))
        .hint(message!(
            "delete it, or give {} {}",
            Setting::SkipRows,
            first_line - 1 + lines
        ))),
        _ => Ok(()),
    }
}

pub(super) fn read(
    text: &str,
    options: &ImportOptions,
    notes: &mut Vec<Message>,
) -> Result<(Grid, String)> {
    let first_line = options.skipped_rows() + 1;
    let is_of_results = options.kind == Some(RosterKind::Results);
    let of_matches = (is_of_results && options.sheet.is_none())
        .then(|| serde_json::from_str(text).ok())
        .flatten();
    let (records, format) = match of_matches.map(|whole| matches_within(whole, DEPTH + 1)) {
        Some(matches) if !matches.is_empty() => (unkeyed(matches), "JSON".to_owned()),
        _ => match of_matches.and_then(lists_alike) {
            Some(all) => (all, "JSON, with a list for each key".to_owned()),
            None => records(text, options.sheet.as_deref(), notes)?,
        },
    };
    if records.len() > MAX_ROWS {
        return Err(too_long(first_line));
    }
    let mut flattener = Flattener::default();
    let mut grid = flatten(text, first_line, &records, &mut flattener)?;
    // A second pass, so that the columns from inside lists come after all others.
    if flattener.has_lone_object && flattener.columns.len() < MAX_COLUMNS / 2 {
        flattener.opens_lists = true;
        grid = flatten(text, first_line, &records, &mut flattener)?;
    }
    if let Some(RowFault { line, problem }) = grid.faults.first().filter(|_| grid.len() == 0) {
        return Err(Error::failed(message!("line {line}: {}", problem))
            .hint("a roster has an object for each fighter"));
    }
    if let Some(key) = flattener.first_list.filter(|_| !is_of_results) {
        notes.push(format!("a list, as in `{key}`, is kept as one text with commas").into());
    }
    let columns = flattener.columns.into_iter().ordered_by_key(|(_, at)| *at);
    grid.keys = Some(columns.map(|(key, _)| key).collect());
    Ok((grid, format))
}

fn flatten(
    text: &str,
    first_line: usize,
    records: &[JsonRecord],
    flattener: &mut Flattener,
) -> Result<Grid> {
    let mut grid = Grid::default();
    let (mut line, mut counted) = (first_line, 0);
    for (record, key) in records {
        let offset = record.as_ptr().addr() - text.as_ptr().addr();
        line += text[counted..offset].matches('\n').count();
        counted = offset;
        let Ok(mut object) = serde_json::from_str::<Map<String, Value>>(record) else {
            let problem = r#"this is not a whole JSON object; write it as in {"name": "Merlin", "class": "Mage"}"#;
            grid.faults.push(RowFault {
                line: line as u32,
                problem: problem.into(),
            });
            continue;
        };
        if has_long_integer(record) {
            keep_digits(&mut object, record);
        }
        if let Some(key) = key {
            let is_named = object.keys().any(|own| is_name(own));
            let title = if is_named { "key" } else { NAME };
            object.entry(title).or_insert(key.as_str().into());
        }
        let mut cells = Vec::new();
        flattener.add("", object, &mut cells);
        if flattener.columns.len() > MAX_COLUMNS {
            return Err(too_wide(line));
        }
        grid.push_typed(line, &cells)?;
    }
    Ok(grid)
}

fn has_long_integer(record: &str) -> bool {
    let mut runs = record.as_bytes().split(|byte| !byte.is_ascii_digit());
    runs.any(|digits| digits.len() > 18)
}

/// An integer beyond 64 bits is an id, and as a float it would lose its last digits.
fn keep_digits(object: &mut Map<String, Value>, written: &str) {
    let members: BTreeMap<String, &RawValue> = serde_json::from_str(written).unwrap_or_default();
    for (key, written) in members.iter().map(|(key, raw)| (key, raw.get())) {
        match object.get_mut(key) {
            Some(Value::Object(inner)) => keep_digits(inner, written),
            Some(value) if value.is_f64() && !written.contains(['.', 'e', 'E']) => {
                *value = written.into()
            }
            _ => {}
        }
    }
}

fn unkeyed(values: Vec<&RawValue>) -> Vec<JsonRecord<'_>> {
    values.iter().map(|value| (value.get(), None)).collect()
}

fn records<'a>(
    text: &'a str,
    sheet: Option<&str>,
    notes: &mut Vec<Message>,
) -> Result<(Vec<JsonRecord<'a>>, String)> {
    let lines = || text.lines().filter(|line| !line.trim().is_empty());
    // Counting lines is far quicker than parsing them.
    let mut objects = lines().filter(|line| line.starts_with('{'));
    if objects.nth(MAX_ROWS).is_some() {
        return Err(too_long(MAX_ROWS + 1));
    }
    let is_object = |line: &&str| serde_json::from_str::<Map<String, Value>>(line).is_ok();
    let values: Vec<&RawValue> = match Deserializer::from_str(text).into_iter().try_collect() {
        Ok(values) => values,
        // One broken line spoils only itself.
        Err(_)
            if text.trim_start().starts_with('{')
                && 2 * lines().filter(is_object).count() >= lines().count() =>
        {
            let records = lines().map(|line| (line, None)).collect();
            return Ok((records, "JSON Lines".into()));
        }
        Err(cause) => return Err(invalid(cause)),
    };
    let under = |(key, records): (String, _)| (records, format!("JSON, the list under `{key}`"));
    if let Some(wanted) = sheet {
        let lists = values.first().map(|only| lists_within(only, DEPTH, true));
        let mut lists = lists.unwrap_or_default();
        let is_meant =
            |key: &String| same_name(key, wanted) || key.ends_with(&format!(".{wanted}"));
        let found = lists.iter().position(|(key, _)| is_meant(key));
        let Some(at) = found.filter(|_| values.len() == 1) else {
            let error = Error::failed(format!("the JSON has no list `{wanted}`"));
            return Err(error
                .suggest(wanted, lists.iter().map(|(key, _)| key))
                .hint(message!("or leave out {}", Setting::Sheet)));
        };
        return Ok(under(lists.swap_remove(at)));
    }
    let [only] = values[..] else {
        return Ok((unkeyed(values), "JSON Lines".into()));
    };
    if only.get().starts_with('[') {
        let items = serde_json::from_str(only.get()).map_err(invalid)?;
        return Ok((unkeyed(items), "JSON".into()));
    }
    if let Some(records) = keyed_objects(only) {
        return Ok((records, "JSON, an object for each key".into()));
    }
    if let Ok(list) = lists_within(only, DEPTH, false).into_iter().exactly_one() {
        return Ok(under(list));
    }
    let mut lists = lists_within(only, DEPTH, true);
    let keys = first_few(lists.iter().map(|(key, _)| format!("`{key}`")), 8);
    let choice = lists.first().map(|(key, _)| Setting::Sheet.with(key));
    match (lists.len(), choice) {
        (_, choice) if is_one_fighter(only, lists.len()) => {
            notes.extend(choice.map(|choice| {
                message!("read the whole as one fighter; for one of its lists, {keys}, give {}", choice)
            }));
            Ok((unkeyed(values), "JSON".into()))
        }
        (1, _) => Ok(under(lists.swap_remove(0))),
        (_, Some(choice)) => Err(Error::failed(format!("the JSON holds several lists: {keys}"))
            .hint(message!("choose one, as in {}", choice))),
        (_, None) => Err(Error::failed("the JSON holds no list of fighters").hint(
            r#"save it as in [{"name": "Merlin", "class": "Mage"}, ...]; in pandas, that is orient="records""#,
        )),
    }
}

/// The objects of all lists that are called `matches` or the like, as when each round has its own.
fn matches_within(value: &RawValue, depth: usize) -> Vec<&RawValue> {
    let objects = |list: &'_ RawValue| {
        serde_json::from_str::<Vec<IgnoredAny>>(list.get()).is_ok()
            && list.get()[1..].trim_start().starts_with('{')
    };
    let mentions = |key: &&str| value.get().contains(&format!("\"{key}\""));
    let Some(key) = ["matches", "fixtures", "games"]
        .into_iter()
        .find(mentions)
        .filter(|_| depth > 0)
    else {
        return Vec::new();
    };
    let members: IndexMap<String, &RawValue> =
        serde_json::from_str(value.get()).unwrap_or_default();
    let items =
        |list| serde_json::from_str::<Vec<&RawValue>>(RawValue::get(list)).unwrap_or_default();
    // An object with many values of its own is a match, whose games are its sets.
    let is_a_match = members
        .values()
        .filter(|member| !member.get().starts_with(['{', '[']))
        .count()
        > 3
        && depth <= DEPTH;
    match members.get(key) {
        _ if is_a_match => Vec::new(),
        Some(list) if objects(list) => items(list),
        _ => members
            .into_values()
            .chain(items(value))
            .flat_map(|inner| matches_within(inner, depth - 1))
            .collect(),
    }
}

/// The objects of several lists whose first have the same keys, as when each day has its own matches.
fn lists_alike(value: &RawValue) -> Option<Vec<JsonRecord<'_>>> {
    let lists = lists_within(value, DEPTH, false)
        .into_iter()
        .map(|(_, records)| records)
        .collect_vec();
    let keys = |records: &Vec<JsonRecord>| {
        let first: BTreeMap<String, IgnoredAny> = serde_json::from_str(records.first()?.0).ok()?;
        Some(first.into_keys().collect_vec())
    };
    (lists.len() > 1 && lists.iter().map(keys).all_equal()).then(|| lists.concat())
}

fn is_name(key: &str) -> bool {
    match_rank(key, NAME).is_some()
}

/// Whether an object is a single fighter. If it holds lists, it must have a name of its own.
fn is_one_fighter(object: &RawValue, lists: usize) -> bool {
    let members: Map<String, Value> = serde_json::from_str(object.get()).unwrap_or_default();
    let holds_fighters = |inner: &Map<_, _>| inner.values().all(Value::is_object);
    let is_column =
        |(key, value): (&String, &Value)| is_name(key) && (value.is_array() || value.is_object());
    let is_named = members
        .iter()
        .any(|(key, value)| is_name(key) && value.is_string());
    let mut objects = members.values().filter_map(Value::as_object);
    !objects.any(holds_fighters) && !members.iter().any(is_column) && (is_named || lists == 0)
}

fn invalid(cause: serde_json::Error) -> Error {
    Error::failed(format!("the JSON is not valid: {cause}")).hint(message!(
        "mend it there; if this is not JSON, give {}",
        Setting::Delimiter
    ))
}

/// The lists of objects in an answer such as `{"count": 2, "data": {"results": [...]}}`, with their
/// dotted keys. With `takes_keyed`, an object for each key counts as a list too.
fn lists_within(
    object: &RawValue,
    depth: usize,
    takes_keyed: bool,
) -> Vec<(String, Vec<JsonRecord<'_>>)> {
    let members: IndexMap<String, &RawValue> =
        serde_json::from_str(object.get()).unwrap_or_default();
    let lists = members.into_iter().flat_map(|(key, value)| {
        let items = serde_json::from_str::<Vec<&RawValue>>(value.get()).ok();
        let is_object = |item: &&RawValue| item.get().starts_with('{');
        let objects = items.filter(|items| items.first().is_some_and(is_object));
        let keyed = || takes_keyed.then(|| keyed_objects(value))?;
        match objects.map(unkeyed).or_else(keyed) {
            Some(records) => vec![(key, records)],
            None if depth > 1 => lists_within(value, depth - 1, takes_keyed)
                .into_iter()
                .map(|(inner, records)| (format!("{key}.{inner}"), records))
                .collect(),
            None => Vec::new(),
        }
    });
    lists.collect()
}

/// The fighters of `{"Slime": {...}, "Bat": {...}}`, in file order. Namesakes are all kept.
fn keyed_objects(object: &RawValue) -> Option<Vec<JsonRecord<'_>>> {
    struct Members;
    impl<'a> Visitor<'a> for Members {
        type Value = Vec<(String, &'a RawValue)>;

        fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'a>>(self, mut members: A) -> Result<Self::Value, A::Error> {
            std::iter::from_fn(|| members.next_entry().transpose()).collect()
        }
    }
    let members = Deserializer::from_str(object.get())
        .deserialize_map(Members)
        .ok()?;
    let keys = |value: &RawValue| {
        serde_json::from_str::<BTreeMap<String, IgnoredAny>>(value.get()).unwrap_or_default()
    };
    let first = keys(members.first()?.1);
    // Fighters have keys in common. So do the members of column-oriented JSON, but one of those is called `name`.
    let is_alike = |(key, value): &(String, &RawValue)| {
        !key.eq_ignore_ascii_case(NAME) && keys(value).keys().any(|own| first.contains_key(own))
    };
    let is_roster = members.len() > 1 && members.iter().all(is_alike);
    let records = members.into_iter().map(|(key, it)| (it.get(), Some(key)));
    is_roster.then(|| records.collect())
}

#[derive(Default)]
struct Flattener {
    columns: FxHashMap<String, usize>,
    first_list: Option<String>,
    /// Whether a list has held just one object.
    has_lone_object: bool,
    /// Whether such an object also gives columns of its own.
    opens_lists: bool,
}

impl Flattener {
    fn add(&mut self, prefix: &str, object: Map<String, Value>, cells: &mut Vec<TypedCell>) {
        for (key, value) in object {
            let key = format!("{prefix}{key}");
            if let Value::Object(inner) = value {
                self.add(&format!("{key}."), inner, cells);
                continue;
            }
            if self.first_list.is_none() && value.as_array().is_some_and(|items| items.len() > 1) {
                self.first_list = Some(key.clone());
            }
            if let Some([Value::Object(only)]) = value.as_array().map(Vec::as_slice) {
                self.has_lone_object = true;
                if self.opens_lists {
                    self.add(&format!("{key}."), only.clone(), cells);
                }
            }
            let next = self.columns.len();
            let column = *self.columns.entry(key).or_insert(next);
            cells.resize(cells.len().max(column + 1), TypedCell::default());
            cells[column] = TypedCell {
                is_fraction: value.is_f64(),
                text: text_of(value),
            };
        }
    }
}

fn text_of(value: Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text,
        Value::Array(items) => items.into_iter().map(text_of).join(", "),
        other => other.to_string(),
    }
}
