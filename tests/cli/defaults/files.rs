//! What `-o` and its like may replace, and what they write.

use super::manual;
use crate::sandbox::{Sandbox, assert_says, heroes};

const TUNE: &str = "tune --by alignment --target 45..55 --adjust durability=0.5..2";

#[track_caller]
fn keeps(sandbox: &Sandbox, file: &str, command: &str, reason: &str) {
    let before = sandbox.bytes(file);
    let refusal = sandbox.shell(&format!("tourney {command}")).exits(2).stderr;
    assert_says(&refusal, &[reason, "--force"]);
    assert!(sandbox.bytes(file) == before, "{command}");
}

#[test]
fn a_file_that_something_came_from_is_replaced_only_by_force() {
    let sandbox = Sandbox::new();
    sandbox.import("club.csv", heroes(6));
    sandbox.write("my.toml", sandbox.ok("show rules heroes"));
    sandbox.write("picks.txt", "Hero 1\nHero 2\n");
    sandbox.write("past.csv", "winner,loser\nAnn,Bob\n");
    sandbox.ok("battle royale --rules my.toml --pick-file picks.txt");
    sandbox.ok("import past.csv --as results");
    // A copy of the folder knows its own files.
    let sandbox = sandbox.fork();
    sandbox.shell("ln -s club.csv link.csv").exits(0);
    for (file, command, owner) in [
        ("club.csv", "report 1 -o club.csv", "the roster `club`"),
        ("club.csv", "ratings -o ./link.csv", "the roster `club`"),
        (
            "club.csv",
            "list fighters --roster club --format table -o club.csv",
            "the roster `club`",
        ),
        (
            "club.csv",
            &format!("{TUNE} --roster-out club.csv"),
            "the roster `club`",
        ),
        (
            "my.toml",
            &format!("{TUNE} --rules-out my.toml"),
            "battle 1",
        ),
        ("picks.txt", "replay 1 -o picks.txt", "battle 1"),
        ("past.csv", "report 2 -o past.csv", "battle 2"),
    ] {
        keeps(&sandbox, file, command, &format!("that {owner} came from"));
    }
    sandbox.ok("report 1 -o club.csv --force");
    assert!(sandbox.text("club.csv").starts_with("place,"));
    sandbox.ok("delete battle 1 --yes");
    sandbox.ok("list -o picks.txt");
}

#[test]
fn the_file_of_a_roster_of_release_2_is_known_too() {
    let sandbox = Sandbox::with_fixture("format-2.db");
    sandbox.query("UPDATE _rosters SET source = 'guests.txt' WHERE name = 'guests'");
    sandbox.write("guests.txt", "Fay,Mage\nGus,Rogue\n");
    keeps(
        &sandbox,
        "guests.txt",
        "report -o guests.txt",
        "the roster `guests`",
    );
}

#[test]
fn a_database_is_replaced_only_by_force_and_the_one_in_use_never() {
    let sandbox = Sandbox::after(&["battle", "backup safe.db", "backup safe.png"]);
    sandbox.write("safe.db-wal", "rows");
    keeps(
        &sandbox,
        "safe.db",
        "report --format csv -o safe.db",
        "is a database",
    );
    keeps(
        &sandbox,
        "safe.db-wal",
        "list --format csv -o safe.db-wal",
        "is a database",
    );
    keeps(&sandbox, "safe.png", "render -o safe.png", "is a database");
    sandbox.fails("backup safe.png", 1, &["exists already", "--force"]);
    sandbox.ok("battle");
    sandbox.ok("backup safe.png --force");
    assert_says(&sandbox.ok("verify --all --db safe.png"), &["2 battles"]);

    let own = "--format csv -o tourney.db --force";
    sandbox.fails(&format!("report {own}"), 2, &["the database itself"]);
    sandbox.fails("backup tourney.db --force", 1, &["choose a new name"]);
    let sweep = format!("sweep --rules heroes --vary brawn=0,1 {own}");
    Sandbox::new().fails(&sweep, 2, &["the database itself"]);
}

#[test]
fn a_command_does_not_write_over_what_it_reads() {
    let sandbox = Sandbox::new();
    sandbox.write("my.toml", sandbox.ok("show rules heroes"));
    sandbox.write("query.txt", "SELECT 1");
    for (file, command) in [
        (
            "my.toml",
            &*format!("{TUNE} --rules my.toml --rules-out my.toml"),
        ),
        ("query.txt", "sql --file query.txt -o query.txt"),
        ("query.txt", "sql - -o query.txt < query.txt"),
    ] {
        keeps(&sandbox, file, command, "is read by this command");
    }
}

#[test]
fn fixtures_are_replaced_once_their_scores_are_entered() {
    let sandbox = manual(4, "league");
    let export = "report 1 --section fixtures -o week.csv";
    let fill_in = |score: &str| {
        let blank = sandbox.text("week.csv");
        sandbox.write(
            "week.csv",
            blank.replacen(",,\n", &format!(",{score}\n"), 1),
        );
    };
    sandbox.ok(export);
    sandbox.ok(export);
    fill_in("2,1");
    keeps(&sandbox, "week.csv", export, "scores that are not entered");
    keeps(
        &sandbox,
        "week.csv",
        "report 1 -o week.csv",
        "scores that are not entered",
    );
    sandbox.ok("result 1 --file week.csv");
    sandbox.ok(export);

    fill_in("0,3");
    sandbox.write("week.csv", sandbox.text("week.csv").replace(',', ";"));
    keeps(&sandbox, "week.csv", export, "scores that are not entered");
    sandbox.ok("result 1 2 --score 0-3");
    sandbox.ok(export);

    fill_in("2,");
    keeps(&sandbox, "week.csv", export, "scores that are not entered");
    sandbox.ok(&format!("{export} --force"));
}

#[test]
fn an_earlier_report_is_replaced_and_a_roster_goes_round() {
    let sandbox = manual(4, "league");
    sandbox.ok("result 1 1 --score 2-1");
    sandbox.ok("report --section matches -o out.csv");
    sandbox.ok("result 1 --undo");
    sandbox.ok("report --section matches -o out.csv");

    sandbox.import("team.csv", "name,hp\nAnn,1\nBob,2\n");
    let export = "list fighters --roster team -o team.csv";
    sandbox.ok(export);
    sandbox.ok(export);
    sandbox.write("team.csv", sandbox.text("team.csv").replace("Ann", "Anna"));
    keeps(
        &sandbox,
        "team.csv",
        export,
        "changes that are not imported",
    );
    sandbox.ok("import team.csv");
    sandbox.ok(export);

    sandbox.write("team.csv", "name,hp\nAnn,1\nBob,2\nCy\n");
    sandbox.ok("import team.csv --skip-bad");
    keeps(
        &sandbox,
        "team.csv",
        export,
        "rows or changes that are not imported",
    );
}

#[test]
fn a_csv_file_beyond_ascii_has_a_byte_order_mark() {
    let sandbox = Sandbox::new();
    // In the second, the first such letter comes long after the first bytes are written.
    for (roster, mark) in [
        ("name\nÅsa\nBob\n".to_owned(), "\u{feff}"),
        (heroes(3000) + "Zoë,1,2,3,4,5,6\n", "\u{feff}"),
        (heroes(3), ""),
    ] {
        sandbox.import("club.csv", roster);
        let list = "list fighters --roster club --format csv";
        sandbox.ok(&format!("{list} -o out.csv --force"));
        let printed = sandbox.ok(list);
        assert!(printed.starts_with("fighter_id"));
        assert_eq!(sandbox.ok(&format!("{list} -o /dev/stdout")), printed);
        assert_eq!(sandbox.text("out.csv"), format!("{mark}{printed}"));
        assert_says(&sandbox.ok("import out.csv --roster club"), &["unchanged"]);
    }
}

#[test]
fn tune_writes_nothing_that_is_not_better() {
    let sandbox = Sandbox::new();
    for flags in [
        "--range brawn=5..9 --rules-out out.toml",
        "--range brawn=20..30 --roster-out out.csv",
    ] {
        let outcome = sandbox.run(&format!("tune --rules heroes --target 45..55 {flags}"));
        assert_says(&outcome.exits(3).stdout, &["stay 24.3% to 91.8%"]);
        assert_eq!(sandbox.files(), [""; 0]);
    }
}

#[test]
fn tuned_rules_keep_their_line_ends() {
    let sandbox = Sandbox::new();
    let rules = sandbox.ok("show rules heroes");
    let tuned = ["\n", "\r\n"].map(|end| {
        sandbox.write("my.toml", rules.replace('\n', end));
        sandbox.ok(&format!(
            "{TUNE} --rules my.toml --set brawn=0.4 --rules-out out.toml"
        ));
        sandbox.text("out.toml")
    });
    assert!(tuned[0] != rules && !tuned[0].contains('\r'));
    assert_eq!(tuned[0].replace('\n', "\r\n"), tuned[1]);
}
