//! A database of every released format still opens, reports, resumes and verifies.
//!
//! `tests/fixtures/format-N.db` was written by a tourney of format N, with `make.sh`. Never remake a released one.

use std::os::unix::process::CommandExt;
use std::time::Instant;

use itertools::Itertools;

use crate::golden::released_views;
use crate::sandbox::{BINARY, Outcome, Sandbox, assert_says, piped};

/// The latest that is released. The next may still change, and so has no fixture.
const RELEASED: i64 = 3;

fn fixture(format: i64) -> Sandbox {
    Sandbox::with_fixture(&format!("format-{format}.db"))
}

fn format_of(sandbox: &Sandbox) -> i64 {
    sandbox.number("PRAGMA user_version")
}

#[test]
fn every_released_format_has_a_fixture_that_opens_whole() {
    assert!(format_of(&Sandbox::after(&["battle"])) <= RELEASED + 1);
    for format in 1..=RELEASED {
        let sandbox = fixture(format);
        assert_eq!(format_of(&sandbox), format);
        let battles = sandbox.number("SELECT count(*) FROM battles");
        assert_says(
            &sandbox.ok("verify --all"),
            &[&format!("{battles} battles")],
        );
        let mut shown =
            sandbox.query("SELECT name, kind, status, steps FROM battles WHERE name NOTNULL");
        for name in sandbox.query("SELECT name FROM battles WHERE name NOTNULL") {
            let is_paused = name.ends_with("-paused");
            let report = sandbox.ok(&format!("report {name}"));
            assert_eq!(report.contains("unfinished"), is_paused, "{report}");
            if is_paused {
                sandbox.ok(&format!("battle --resume {name}"));
            }
        }
        sandbox.ok("battle --resume landscape-done --ticks 20");
        sandbox.ok("report experiment 1");
        sandbox.ok("verify --all");
        shown.extend(
            sandbox
                .query("SELECT name, status, steps, winner_name FROM battles WHERE name NOTNULL"),
        );
        shown.extend(
            sandbox
                .query("SELECT battle_id, species, population, energy FROM ticks WHERE tick = 12"),
        );
        shown.extend(sandbox.section(
            "report history --top 3",
            "hall_of_fame",
            "name titles wins losses ties",
        ));
        insta::assert_snapshot!(format!("format-{format}"), shown.join("\n"));
    }
}

#[test]
fn the_latest_fixture_has_rows_of_every_kind_and_in_every_view() {
    let sandbox = fixture(RELEASED);
    assert_eq!(
        sandbox
            .query("SELECT kind, count(DISTINCT status) FROM battles GROUP BY kind")
            .join(" "),
        "double|2 knockout|2 landscape|2 league|2 results|1 ring|2 royale|2 swiss|2"
    );
    assert_eq!(sandbox.number("SELECT count(forked_from) FROM battles"), 4);
    for view in
        sandbox.query("SELECT name FROM sqlite_schema WHERE type = 'view' AND name NOT GLOB '_*'")
    {
        assert!(
            sandbox.number(&format!("SELECT count(*) FROM {view}")) > 0,
            "{view}"
        );
    }
}

#[test]
fn the_flags_that_a_roster_of_format_2_remembers_still_read_its_file() {
    let sandbox = fixture(2);
    let flags = "--as custom --type hp=text --map 'name=Die Einheit' --delimiter ';' --skip-rows 1";
    let sql = "UPDATE _rosters SET flags = ? WHERE roster_id = 1";
    sandbox.database().execute(sql, [flags]).unwrap();
    let roster = sandbox
        .query("SELECT name FROM _rosters WHERE roster_id = 1")
        .remove(0);
    sandbox.write("new.csv", "a;b\nDie Einheit;hp\nReiter;3\n");
    sandbox.fails(
        &format!("import new.csv --roster {roster}"),
        0,
        &["--skip-rows 1"],
    );
    let listed = sandbox.json(&format!("list fighters --roster {roster}"));
    assert_eq!([&listed[0]["name"], &listed[0]["hp"]], ["Reiter", "3"]);
}

#[test]
fn every_view_has_the_same_rows_and_columns_after_the_upgrade() {
    keeps_its_views(&fixture(1), 1, 15);
    keeps_its_views(&fixture(2), 2, 23);
    keeps_its_views(&Sandbox::with_fixture("format-2-tournaments.db"), 2, 11);
}

fn keeps_its_views(sandbox: &Sandbox, format: i64, views_with_rows: usize) {
    let columns_of = |view| sandbox.query(&format!("SELECT name FROM pragma_table_info('{view}')"));
    let widths: Vec<usize> = released_views(format)
        .map(|(view, _)| columns_of(view).len())
        .collect();
    let shown = || {
        let of_view = |((view, _), &width)| {
            // New columns come after the old.
            let columns = columns_of(view)[..width].to_vec();
            let quoted = columns
                .iter()
                .map(|column| format!("quote({column})"))
                .join(", ");
            let rows = sandbox.query(&format!("SELECT {quoted} FROM {view}"));
            (view, columns, rows.into_iter().sorted().collect_vec())
        };
        released_views(format)
            .zip(&widths)
            .map(of_view)
            .collect_vec()
    };
    let before = shown();
    assert_eq!(
        before.iter().filter(|(.., rows)| !rows.is_empty()).count(),
        views_with_rows
    );

    assert_says(
        &sandbox.run("list").exits(0).stderr,
        &[&format!("Upgraded the database from format {format}")],
    );
    assert_eq!(sandbox.run("list").exits(0).stderr, "");
    assert!(format_of(sandbox) > format);
    before
        .into_iter()
        .zip_eq(shown())
        .for_each(|(before, after)| assert_eq!(before, after));
}

#[test]
fn backup_verify_and_a_dry_run_leave_the_format_as_it_is() {
    let sandbox = fixture(1);
    let before = sandbox.bytes("tourney.db");
    sandbox.write("club.csv", "name,hp\nAda,1\n");
    for command in [
        "backup copy.db",
        "verify --all",
        "import club.csv --dry-run",
        "restore tourney.db --db other.db",
    ] {
        assert!(!sandbox.run(command).exits(0).stderr.contains("Upgraded"));
        assert!(sandbox.bytes("tourney.db") == before, "{command}");
    }
    sandbox.ok("list");
    sandbox.ok("restore copy.db --yes");
    assert_eq!(format_of(&sandbox), 1);
}

#[test]
fn a_read_only_file_of_an_older_format_still_reports() {
    const NOBODY: u32 = 65534;
    let (sandbox, upgraded) = (fixture(1), fixture(1));
    sandbox
        .shell(&format!(
            "cp '{BINARY}' . && chmod 755 . tourney && chmod 444 tourney.db"
        ))
        .exits(0);
    for arguments in [
        "report ring-paused",
        "report fighter Ada",
        "report history",
        "verify --all",
        "sql 'SELECT * FROM duels'",
    ] {
        let mut command = sandbox.program(sandbox.path("tourney"));
        if nix::unistd::geteuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        let outcome = Outcome::of(piped(command.args(shlex::split(arguments).unwrap())));
        assert_eq!(outcome.exits(0).stdout, upgraded.ok(arguments));
    }
    assert!(sandbox.bytes("tourney.db") == fixture(1).bytes("tourney.db"));
}

#[test]
fn a_kill_during_the_upgrade_leaves_either_format_whole() {
    let of_a_ring = ["_rounds", "_standings"];
    survives_kills_in_upgrade(fixture(1), &of_a_ring, 10_000);
    let of_a_swiss = ["_tournaments", "_matches", "_scores", "_pairings"];
    survives_kills_in_upgrade(
        Sandbox::with_fixture("format-2-tournaments.db"),
        &of_a_swiss,
        3000,
    );
}

/// With so many copies of the first battle's rows, so that the upgrade takes a while.
fn survives_kills_in_upgrade(start: Sandbox, own_tables: &[&str], copies: u32) {
    let old_format = format_of(&start);
    for &table in ["_battles", "_definitions", "_classes", "_seats"]
        .iter()
        .chain(own_tables)
    {
        let unnamed = if table == "_battles" {
            ", name = NULL"
        } else {
            ""
        };
        let copy = format!(
            "CREATE TEMP TABLE copies AS WITH RECURSIVE n(i) AS (SELECT 100 UNION ALL SELECT i + 1 FROM n LIMIT {copies})
             SELECT {table}.* FROM n, {table} WHERE battle_id = 1 ORDER BY i;
             UPDATE copies SET battle_id = 100 + (rowid - 1) / (SELECT count(*) / {copies} FROM copies){unnamed};
             INSERT INTO {table} SELECT * FROM copies"
        );
        start.database().execute_batch(&copy).unwrap();
    }
    let unbroken = start.fork();
    let started = Instant::now();
    unbroken.ok("list rosters");
    let (duration, either) = (started.elapsed(), [start.digest(), unbroken.digest()]);

    let mut midway = 0;
    for attempt in 0.. {
        assert!(attempt < 200, "no kill landed within the upgrade");
        let sandbox = start.fork();
        let mut child = sandbox.spawn("list rosters");
        std::thread::sleep(duration * (attempt * 3 % 8 + 1) / 8 / (1 + attempt / 8));
        child.kill().unwrap();
        child.wait().unwrap();
        let has_written = sandbox
            .path("tourney.db-wal")
            .metadata()
            .is_ok_and(|log| log.len() > 0);
        let format = format_of(&sandbox);
        assert_eq!(sandbox.digest(), either[usize::from(format > old_format)]);
        assert_eq!(sandbox.query("PRAGMA integrity_check"), ["ok"]);
        midway += u32::from(has_written && format == old_format);
        if attempt >= 3 && midway > 0 {
            break;
        }
    }
}
