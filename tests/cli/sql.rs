//! `tourney sql`, and the views as other clients see them.

use itertools::Itertools;
use serde_json::json;

use crate::sandbox::{Outcome, Sandbox, assert_says, piped, read_until};

pub const ENDLESS: &str = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n)";

pub fn one_of_everything() -> Sandbox {
    Sandbox::after(&[
        "battle",
        "battle royale --challengers 9",
        "battle landscape --ticks 3 --set fiend.traits.speed.spread=0.1",
        "sweep --rules heroes --vary brawn=1,2 --where 'speed > 90'",
        "battle swiss --rules arena --challengers 5 --name cup --steps 1",
        "result cup 2 --score 2-1",
    ])
}

#[test]
#[ignore = "needs the sqlite3 shell on PATH"]
fn the_sqlite3_shell_reads_every_view() {
    let sandbox = one_of_everything();
    sandbox.ok("result cup 2 --score 11-9,9-11,11-5 --replace");
    let views =
        sandbox.query("SELECT name FROM sqlite_schema WHERE type = 'view' AND name NOT GLOB '_*'");
    assert_eq!(views.len(), 25);
    for view in views {
        let sql = format!("SELECT * FROM {view}");
        let shown = Outcome::of(piped(sandbox.program("sqlite3").args([
            "-json",
            "tourney.db",
            &sql,
        ])))
        .exits(0)
        .stdout;
        let rows: Vec<serde_json::Value> = serde_json::from_str(&shown).expect(&view);
        assert_eq!(rows.len(), sandbox.query(&sql).len(), "{view}");
    }
}

#[test]
fn the_schema_describes_every_column() {
    let columns = Sandbox::new().json("sql --schema");
    assert!(columns.as_array().unwrap().len() > 150);
    for column in columns.as_array().unwrap() {
        assert!(
            column.as_object().unwrap().values().all(|text| text != ""),
            "{column}"
        );
    }
}

#[test]
fn parameters_are_bound_as_values() {
    let sandbox = Sandbox::after(&["battle"]);
    let rows = sandbox
        .json("sql 'SELECT :n + 1 AS n, :code AS code, :t AS t' --param n=1 --param code=007 --param \"t=';--\"");
    assert_eq!(rows, json!([{"n": 2, "code": "007", "t": "';--"}]));
    sandbox.fails("sql 'SELECT :n'", 2, &["--param n="]);
    sandbox.fails("sql 'SELECT * FROM round'", 1, &["did you mean `rounds`"]);
    sandbox.fails(
        "sql 'SELECT \"winer_name\" FROM rounds'",
        1,
        &["winer_name"],
    );
    let piped_in = sandbox.run_with_input(
        "sql - --format csv",
        "SELECT sum(value) AS n FROM json_each('[1, 2]');\n",
    );
    assert_eq!(piped_in.exits(0).stdout, "n\n3\n");
}

#[test]
fn it_cannot_write_attach_or_create_a_file() {
    let sandbox = Sandbox::after(&["battle"]);
    let before = (sandbox.files(), sandbox.bytes("tourney.db"));
    for statement in [
        "DELETE FROM _rounds",
        "DELETE FROM _rounds RETURNING *",
        "UPDATE battles SET seed = 1",
        "CREATE TABLE t AS SELECT 1",
        "CREATE VIEW main.v AS SELECT 1",
        "CREATE INDEX i ON _rounds (j)",
        "CREATE TEMP TRIGGER t AFTER INSERT ON _rounds BEGIN SELECT 1; END",
        "CREATE TEMP TABLE t (a); INSERT INTO _rounds SELECT * FROM _rounds",
        "ALTER TABLE _rounds ADD x",
        "UPDATE sqlite_master SET sql = ''",
        "REINDEX",
        "COMMIT",
        "DROP VIEW duels",
        "ATTACH 'other.db' AS other",
        "VACUUM",
        "VACUUM INTO 'copy.db'",
        "PRAGMA user_version = 9",
        "PRAGMA journal_mode = DELETE",
        "ANALYZE",
    ] {
        sandbox.fails(&format!("sql \"{statement}\""), 1, &["only reads"]);
    }
    sandbox.fails("sql 'SELECT 1; DELETE FROM _rounds'", 1, &["only reads"]);

    assert_eq!((sandbox.files(), sandbox.bytes("tourney.db")), before);
}

#[test]
fn rows_stream_and_a_closed_pipe_ends_quietly() {
    let sandbox = Sandbox::after(&["battle"]);
    for format in ["csv", "json"] {
        let mut child = sandbox.spawn(&format!(
            "sql '{ENDLESS} SELECT i FROM n' --format {format}"
        ));
        read_until(&mut child.stdout.take().unwrap(), "5000");
        assert_eq!(Outcome::of(child).exits(0).stderr, "");
    }
}

#[test]
fn a_timeout_stops_a_query_and_leaves_no_half_written_file() {
    let sandbox = Sandbox::after(&["battle"]);
    let before = sandbox.files();
    let outcome = sandbox.run(&format!(
        "sql '{ENDLESS} SELECT i FROM n' --timeout 0.05 -o rows.csv"
    ));
    assert_says(&outcome.exits(1).stderr, &["timeout"]);
    assert_eq!(sandbox.files(), before);
}

#[test]
fn the_mathematical_functions_have_sqlites_values() {
    let sandbox = Sandbox::after(&["battle"]);
    let answer = |query: &str| {
        sandbox
            .run_with_input("sql - --format csv", query)
            .exits(0)
            .stdout
    };
    for (expression, value) in [
        ("floor(7) / 2", "3"),
        ("floor(7.5) / 2", "3.5"),
        ("ceil('7')", "7"),
        ("ln(0)", "\"\""),
        ("sqrt('four')", "\"\""),
        ("log(100)", "2.0"),
        ("log(2, 8)", "3.0"),
        ("mod(7.5, 2)", "1.5"),
    ] {
        assert_eq!(
            answer(&format!("SELECT {expression} AS x")),
            format!("x\n{value}\n"),
            "{expression}"
        );
    }
    let sample = "SELECT median(column1) AS m, stddev(column1) AS s FROM (VALUES (1), (NULL), (1), (1), (5))";
    assert_eq!(answer(sample), "m,s\n1.0,2.0\n");
    assert_eq!(
        answer(&format!("{sample} WHERE column1 = 5")),
        "m,s\n5.0,\n"
    );
    sandbox.fails(
        "sql 'SELECT median(name) FROM fighters'",
        1,
        &["only numbers"],
    );
}

#[test]
#[ignore = "needs the sqlite3 shell on PATH"]
fn the_mathematical_functions_agree_with_the_shell() {
    let sandbox = Sandbox::after(&["battle"]);
    let unary = "acos acosh asin asinh atan atanh ceil ceiling cos cosh degrees exp floor ln log log10 log2 radians sin sinh sqrt tan tanh trunc";
    let calls = unary
        .split(' ')
        .map(|name| format!("{name}(x)"))
        .chain(["atan2", "log", "mod", "pow", "power"].map(|name| format!("{name}(x, 2.5)")));
    let shown = calls
        .chain(["pi()".to_owned()])
        .map(|call| format!("'{call} ' || typeof({call}) || printf(' %.9g', {call})"))
        .join(" || ' ' || ");
    let values = "(0), (1), (7), (-7), (0.5), (-7.5), (1e308), (-0.999999999), (NULL), ('3'), (' 2.5 '), ('3x'), ('inf'), (x'31')";
    sandbox.write(
        "query.sql",
        format!("WITH t(x) AS (VALUES {values}) SELECT replace({shown}, ',', '') FROM t"),
    );
    let ours = sandbox.ok("sql --file query.sql --format csv --raw");
    let shells = sandbox.shell("sqlite3 < query.sql").exits(0).stdout;
    assert_eq!(shells.lines().count(), 14);
    itertools::assert_equal(ours.lines().skip(1), shells.lines());
}

#[test]
fn a_pragma_that_only_describes_is_taken_in_any_case() {
    let sandbox = Sandbox::after(&["battle"]);
    assert_says(
        &sandbox.ok("sql 'PRAGMA TABLE_INFO(rounds)'"),
        &["ring_size"],
    );
    sandbox.fails("sql 'PRAGMA USER_VERSION = 9'", 1, &["only reads"]);
}

#[test]
fn a_script_runs_in_order_with_its_temporary_views_and_tables() {
    let sandbox = Sandbox::after(&["battle"]);
    let before = sandbox.bytes("tourney.db");
    let script = "DROP VIEW IF EXISTS best;
        CREATE TEMP VIEW best AS SELECT seat FROM standings WHERE place <= 3; -- a podium; of three
        CREATE TEMP TABLE notes (note TEXT); CREATE INDEX temp.by_note ON notes (note);
        INSERT INTO notes VALUES (:note), ('b'); DELETE FROM notes WHERE note = 'b';
        SELECT count(*) AS n FROM best; SELECT * FROM notes; DROP TABLE notes";
    let outcome = sandbox.run_with_input("sql --format csv --param 'note=a;b'", script);
    assert_eq!(outcome.exits(0).stdout, "n\n3\n\nnote\na;b\n");
    assert!(sandbox.bytes("tourney.db") == before);

    sandbox.fails("sql 'SELECT 1; SELECT nope'", 1, &["statement 2", "nope"]);
    sandbox.fails("sql 'SELECT 1; SELECT 2' -o two.html", 2, &["one result"]);
    assert!(!sandbox.path("two.html").exists());
}

#[test]
fn a_table_tells_null_from_empty_text() {
    let sandbox = Sandbox::after(&["battle"]);
    let query = "sql \"SELECT NULL AS a, '' AS b, 1 AS c\"";
    assert_eq!(sandbox.ok(query).lines().last(), Some("NULL     1"));
    assert_eq!(sandbox.ok(&format!("{query} --format csv")), "a,b,c\n,,1\n");
}

#[test]
fn a_parameter_without_a_name_has_the_number_that_sqlite_gives_it() {
    let query = "sql 'SELECT :a AS x, :a AS y, ? AS z' --param a=1 --param 2=b --format csv";
    assert_eq!(Sandbox::after(&["battle"]).ok(query), "x,y,z\n1,1,b\n");
}
