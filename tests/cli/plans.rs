//! How SQLite goes about the usual questions.

use itertools::Itertools;

use crate::docs::{blocks, page};
use crate::sandbox::Sandbox;
use crate::sql::one_of_everything;

/// The stored tables that a query reads from one end. Its plan would name them only by their aliases.
fn scanned_tables(sandbox: &Sandbox, query: &str) -> Vec<String> {
    let database = sandbox.database();
    let mut program = database.prepare(&format!("EXPLAIN {query}")).unwrap();
    let steps = program.query_map([], |row| Ok((row.get(1)?, row.get(2)?, row.get(3)?)));
    let steps: Vec<(String, i64, i64)> = steps.unwrap().try_collect().unwrap();
    let is_scanned = |cursor| {
        steps
            .iter()
            .any(|(code, own, _)| *own == cursor && ["Rewind", "Last"].contains(&&**code))
    };
    let opened = steps
        .iter()
        .filter(|(code, cursor, _)| code == "OpenRead" && is_scanned(*cursor));
    let table_at = |page| {
        sandbox.query(&format!(
            "SELECT tbl_name FROM sqlite_schema WHERE rootpage = {page}"
        ))
    };
    opened.flat_map(|(.., page)| table_at(page)).collect()
}

#[test]
fn a_battle_id_reaches_the_key_of_every_history_table() {
    let sandbox = one_of_everything();
    assert_eq!(
        scanned_tables(&sandbox, "SELECT * FROM ticks WHERE births = 2"),
        ["_ticks"]
    );
    for view in
        "standings matchups rounds combats duels matches games entries strikes ticks agents traits positions obstacles".split(' ')
    {
        let query = format!("SELECT * FROM {view} WHERE battle_id = 2");
        assert_eq!(scanned_tables(&sandbox, &query), [""; 0], "{view}");
    }
}

#[test]
fn no_usual_question_scans_a_history_table() {
    // These have a row or so for each battle or roster.
    const SMALL: [&str; 3] = ["_battles", "_rosters", "_settings"];
    let sandbox = one_of_everything();
    let listed = include_str!("../fixtures/questions.txt")
        .lines()
        .map(|line| line.split_once(": ").unwrap().1);
    let manual = page("docs/sql.md");
    let in_manual = blocks(&manual)
        .filter(|(fence, _)| *fence == "sql")
        .map(|(_, query)| query);
    for query in listed.chain(in_manual) {
        let mut scanned = scanned_tables(&sandbox, query);
        scanned.retain(|table| !SMALL.contains(&table.as_str()));
        // A question about all fighters may go through them.
        scanned.retain(|table| !(table == "_fighters" && query.contains("is_current")));
        assert_eq!(scanned, [""; 0], "{query}");
    }
}
