//! Importing, and the versions of a roster. The forms of file are tested beside the reader.

use crate::sandbox::{Sandbox, assert_says, heroes, participants};

#[test]
fn each_bad_file_gets_its_own_message_and_leaves_the_database_as_it_was() {
    let sandbox = Sandbox::new();
    sandbox.import("good.txt", participants(3));
    sandbox.write("other.txt", participants(4));
    let before = sandbox.bytes("tourney.db");
    let third = |row: &str| {
        format!(
            "{}\r\n{row}\r\nLast,1,2,3,4,5,6\r\n",
            heroes(2).replace('\n', "\r\n")
        )
        .into_bytes()
    };
    for (content, phrases) in [
        (third("\"Open,1,2,3,4,5,6"), ["line 5", "quote"]),
        (third("Short,1,2"), ["line 5", "3 cells"]),
        (third("Odd,1,abc,3,4,5,6"), ["line 5", "`abc`"]),
        (Vec::new(), ["bad.csv", "empty"]),
        (heroes(0).into_bytes(), ["bad.csv", "header"]),
        (
            b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR".to_vec(),
            ["bad.csv", "is not text"],
        ),
    ] {
        sandbox.write("bad.csv", content);
        sandbox.fails(
            "import other.txt bad.csv",
            1,
            &[&phrases[..], &["hint:"]].concat(),
        );
    }
    std::fs::create_dir(sandbox.path("rosters")).unwrap();
    sandbox.fails("import rosters", 1, &["rosters", "folder", "hint:"]);
    sandbox.fails("import absent.csv", 1, &["absent.csv", "hint:"]);
    assert_eq!(sandbox.bytes("tourney.db"), before);
}

#[test]
fn a_dry_run_and_a_refused_import_create_no_database() {
    let sandbox = Sandbox::new();
    sandbox.write("team.csv", heroes(5));
    assert_says(
        &sandbox.ok("import team.csv --dry-run"),
        &["5 heroes", "Hero 3", "nothing was written"],
    );
    sandbox.fails("import team.csv --key powr", 2, &["did you mean `power`"]);
    assert_eq!(sandbox.files(), ["team.csv"]);
}

#[test]
fn skip_bad_stores_the_good_rows_and_lists_the_rest() {
    let sandbox = Sandbox::new();
    let outcome = sandbox.run_with_input(
        "import - --roster team --skip-bad",
        &(heroes(2) + "Odd,1,abc,3,4,5,6\n"),
    );
    assert_says(&outcome.exits(0).stderr, &["line 4", "`abc`"]);
    assert_eq!(
        sandbox.query("SELECT roster, name FROM heroes"),
        ["team|Hero 1", "team|Hero 2"]
    );
}

#[test]
fn an_edit_makes_a_version_and_earlier_battles_keep_their_fighters() {
    let sandbox = Sandbox::new();
    let first = "Ann,Mage\nBob,Rogue\nCy,Warrior\n";
    sandbox.import("club.txt", first);
    sandbox.ok("battle --all");
    let before = sandbox.digest();
    assert_says(&sandbox.import("club.txt", first), &["unchanged"]);
    assert_eq!(sandbox.digest(), before);

    let summary = sandbox.import("club.txt", "Di,Mage\nBob,Warrior\nAnn,Mage\n");
    assert_says(&summary, &["version 2", "1 added, 1 removed, 1 changed"]);
    assert_eq!(
        sandbox.query("SELECT p.name, p.class, is_current FROM standings JOIN participants p USING (fighter_id)"),
        ["Ann|Mage|0", "Bob|Rogue|0", "Cy|Warrior|0"]
    );
    assert_eq!(
        sandbox.query("SELECT name, career_id FROM fighters WHERE is_current"),
        ["Di|4", "Bob|2", "Ann|1"]
    );
    sandbox.ok("verify");
}

#[test]
fn a_key_follows_a_fighter_through_a_change_of_name() {
    let sandbox = Sandbox::new();
    sandbox.import("club.csv", "name,class,badge\nAnn,Mage,7\nBob,Rogue,8\n");
    sandbox.write("club.csv", "name,class,badge\nBob,Rogue,9\nAnna,Mage,7\n");
    sandbox.ok("import club.csv --key badge");
    assert_eq!(
        sandbox.query("SELECT name, career_id FROM fighters WHERE is_current"),
        ["Bob|3", "Anna|1"]
    );
}

#[test]
fn an_exported_roster_comes_back_unchanged_and_a_renamed_fighter_keeps_its_career() {
    let sandbox = Sandbox::new();
    sandbox.import("team.csv", heroes(3).replace("Hero 3", "@Bob"));
    sandbox.ok("list fighters --roster team -o team.csv");
    assert_says(&sandbox.ok("import team.csv"), &["unchanged"]);
    assert_says(
        &sandbox.import(
            "team.csv",
            sandbox.text("team.csv").replace("Hero 2", "Ace"),
        ),
        &["0 removed, 1 changed"],
    );
    sandbox.ok("battle --pick id:2 id:4");
    assert_eq!(
        sandbox.query("SELECT name, fighter_id, career_id FROM standings"),
        ["Ace|5|2", "Hero 1|4|1"]
    );
}

#[test]
fn namesakes_keep_their_careers_when_a_column_changes_its_type() {
    let sandbox = Sandbox::new();
    let roster = "name,class,level\nA,Rogue,2\nB,Warrior,3\nA,Mage,1\n";
    sandbox.import("club.csv", roster);
    assert_says(
        &sandbox.import("club.csv", roster.replace('3', "x")),
        &["0 added, 0 removed, 1 changed"],
    );
}

#[test]
fn a_failed_import_of_several_files_says_that_none_was_stored() {
    let sandbox = Sandbox::after(&["battle"]);
    sandbox.write("good.csv", "name,hp\nAnn,1\n");
    sandbox.write("other.csv", "name,mp\nBob,1\n");
    for faulty in ["missing.csv", "other.csv --key hp"] {
        let outcome = sandbox.run(&format!("import good.csv {faulty}"));
        assert_ne!(outcome.code, Some(0));
        assert_says(&outcome.stderr, &["none of the 2 files was stored"]);
        assert_eq!(
            sandbox.query("SELECT name FROM rosters"),
            ["sample-participants"]
        );
    }
}

#[test]
fn a_roster_that_is_indexed_afterwards_leaves_the_schema_whole_and_every_name_findable() {
    let sandbox = Sandbox::new();
    sandbox.import("club.txt", participants(3));
    let sql = "SELECT name, sql FROM sqlite_schema UNION ALL SELECT idx, stat FROM sqlite_stat1 ORDER BY 1, 2";
    let schema = || sandbox.query(sql);
    let before = schema();
    sandbox.import("crowd.txt", participants(50_000));
    assert_eq!(schema(), before);
    assert_eq!(sandbox.query("PRAGMA integrity_check"), ["ok"]);
    assert_eq!(
        sandbox
            .number("SELECT count(*) FROM _fighters INDEXED BY _fighters_by_name WHERE name > ''"),
        50_003
    );
}
