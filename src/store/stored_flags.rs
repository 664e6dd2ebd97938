//! For the migration to format 3: format 2 kept a roster's import options as a command line.

use rusqlite::Connection;
use rusqlite::functions::FunctionFlags;
use serde_json::{Map, Value, json};

/// Registers the SQL function `options_of_flags(flags)`, which the migration calls.
pub fn register(connection: &Connection) -> rusqlite::Result<()> {
    connection.create_scalar_function("options_of_flags", 1, FunctionFlags::SQLITE_UTF8, |call| {
        let flags: String = call.get(0)?;
        // What was never written by tourney is kept, and refused when it is next needed.
        Ok(options_of(&flags).map_or(flags, |options| Value::Object(options).to_string()))
    })
}

fn options_of(flags: &str) -> Option<Map<String, Value>> {
    let (mut words, mut options) = (shlex::split(flags)?.into_iter(), Map::new());
    let (mut maps, mut types) = (Vec::new(), Vec::new());
    while let Some(word) = words.next() {
        let (flag, text) = match word.split_once('=') {
            Some((flag, text)) => (flag, text.to_owned()),
            None if word.ends_with("header") => (&*word, String::new()),
            None => (&*word, words.next()?),
        };
        let (name, value) = match (flag, &*text) {
            ("--as", _) => ("kind", json!(text)),
            ("--decimal" | "--encoding" | "--sheet", _) => (&flag[2..], json!(text)),
            ("--key", _) => ("key", text.split(',').collect()),
            ("--header" | "--no-header", _) => ("has_header", json!(flag == "--header")),
            ("--skip-rows", _) => ("skip_rows", json!(text.parse::<u32>().ok()?)),
            ("--delimiter", "tab") => ("delimiter", json!(b'\t')),
            ("--delimiter", "none") => ("delimiter", json!(0)),
            ("--delimiter", _) => ("delimiter", json!(text.as_bytes().first()?)),
            ("--map", _) => {
                let (key, value) = text.split_once('=')?;
                maps.push(json!({ "key": key, "value": value }));
                ("maps", json!(maps))
            }
            ("--type", _) => {
                types.push(json!(text.rsplit_once('=')?));
                ("types", json!(types))
            }
            _ => return None,
        };
        options.insert(name.to_owned(), value);
    }
    Some(options)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::ImportOptions;
    use crate::message::Message;

    #[test]
    fn every_stored_flag_becomes_the_option_that_it_stood_for() {
        for flags in [
            "",
            "--as custom --key 'a b,c' --decimal comma --type x=text --type 'a=b c=number' --header",
            "--map name=1 --map 'class=A b+C' --delimiter ';' --encoding windows-1252 --no-header",
            "--delimiter tab --sheet=-1 --skip-rows 0",
            "--delimiter none --sheet \"Ann's\"",
        ] {
            let json = Value::Object(options_of(flags).unwrap());
            let options: ImportOptions = serde_json::from_value(json).unwrap();
            assert_eq!(Message::joined(options.settings(), " ").shown(), flags);
        }
    }
}
