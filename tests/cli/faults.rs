//! Ordinary files that are easy to misread. Each is a small, made-up copy of a fault that a public file has.

use std::io::{Cursor, Write};

use zip::write::SimpleFileOptions;

use crate::sandbox::{Outcome, Sandbox, assert_says, project};

/// A sandbox with all of the files.
fn faults() -> Sandbox {
    let sandbox = Sandbox::new();
    for file in project("tests/fixtures/faults")
        .read_dir()
        .unwrap()
        .flatten()
    {
        std::fs::copy(file.path(), sandbox.path("").join(file.file_name())).unwrap();
    }
    sandbox
}

/// Each current fighter's name and these attributes.
fn stored(sandbox: &Sandbox, attributes: &str) -> String {
    let values: String = attributes
        .split_whitespace()
        .map(|name| format!(", attributes ->> '{name}'"))
        .collect();
    sandbox
        .query(&format!(
            "SELECT name{values} FROM fighters WHERE is_current"
        ))
        .join(", ")
}

fn import_within(megabytes: u32, sandbox: &Sandbox, file: &str) -> Outcome {
    // The cap is on address space, of which each thread's arena would reserve 64 MB.
    let kilobytes = megabytes * 1000;
    sandbox.shell(&format!(
        "ulimit -v {kilobytes}; MALLOC_ARENA_MAX=1 tourney import {file}"
    ))
}

#[test]
fn these_need_no_flag() {
    for (file, note, attributes, fighters) in [
        (
            "names-only.txt",
            "--header",
            "",
            "Orla Finch, Bram Tolley, Ivo Marsh, Nessa Quill",
        ),
        (
            "first-last.csv",
            "joined",
            "",
            "Orla Finch, Orla Tolley, Ivo Finch",
        ),
        (
            "unit-name.csv",
            "`Unit Name` as `name`",
            "attack",
            "pikeman|4, skiff|3",
        ),
        (
            "keyed-in-wrapper.json",
            "under `data`",
            "stats_hp",
            "Orla|600, Bram|540",
        ),
        (
            "list-of-one-object.json",
            "2 custom",
            "armor_kind armor_value",
            "Mudling|hide|11, Mire Troll|hide|15",
        ),
        (
            "merged-team.xlsx",
            "merged cell",
            "team",
            "Orla|Otters, Bram|Otters, Ivo|Herons, Nessa|Herons",
        ),
        (
            "merged-header.xlsx",
            "2 custom",
            "base_atk growth_atk",
            "Orla|6|0.4, Bram|8|0.55",
        ),
        (
            "uncalculated.xlsx",
            "G2, has no saved value",
            "combat",
            "Ada|, Bob|6",
        ),
        ("hidden-sheet.xlsx", "sheet `Roster`", "hp", "Ada|1, Bob|2"),
        (
            "feet-only.csv",
            "height_cm 2, weight_kg 1",
            "height_cm",
            "Orla|, Bram|, Ivo|180",
        ),
        (
            "gbk.csv",
            "guessed the encoding GBK",
            "class",
            "战士|Mage, 魔法师|Rogue",
        ),
    ] {
        let sandbox = faults();
        let outcome = sandbox.run(&format!("import {file}")).exits(0);
        assert_says(&(outcome.stdout + &outcome.stderr), &[note]);
        assert_eq!(stored(&sandbox, attributes), fighters, "{file}");
    }
}

#[test]
fn the_flag_that_a_message_names_gives_the_right_result() {
    for (file, code, flags, attributes, fighters) in [
        (
            "leading-zeros.csv",
            0,
            "--type member=number",
            "member",
            "Orla|42, Bram|107, Ivo|2210, Nessa|42",
        ),
        (
            "fractions.csv",
            0,
            "--type cr=number",
            "cr",
            "Mudling|0.125, Fen Hound|0.5, Mire Troll|1, Bog Queen|3",
        ),
        (
            "percent.csv",
            0,
            "--type accuracy=number",
            "accuracy",
            "Orla|0.8, Bram|1, Ivo|0.09",
        ),
        (
            "text-decimal-comma.xlsx",
            0,
            "--decimal comma",
            "fee",
            "Orla|1250.5, Bram|980.25, Ivo|15300.75",
        ),
        (
            "names-with-tags.txt",
            1,
            "--delimiter none",
            "",
            "OXN | Orla, Bram, ZZ | Ivo, Nessa",
        ),
        (
            "two-lists.json",
            1,
            "--sheet heroes",
            "hp",
            "Orla|40, Bram|35",
        ),
        (
            "comment-first.json",
            1,
            "--skip-rows 1",
            "hp",
            "Orla|40, Bram|35",
        ),
        (
            "short-header.xlsx",
            1,
            "--map name=Einheit",
            "leben",
            "Pikenier|10, Reiter|14, Schütze|8",
        ),
    ] {
        let sandbox = faults();
        let said = sandbox.run(&format!("import {file}")).exits(code).stderr;
        assert!(
            said.contains(flags) && !said.contains("--skip-bad"),
            "{said}"
        );
        sandbox.ok(&format!("import {file} {flags}"));
        assert_eq!(stored(&sandbox, attributes), fighters, "{file}");
    }
}

#[test]
fn a_flag_settles_what_would_be_guessed() {
    for (arguments, fighters) in [
        (
            "names-only.txt --header",
            "Bram Tolley, Ivo Marsh, Nessa Quill",
        ),
        (
            "names-only.txt --no-header --map name=1",
            "Orla Finch, Bram Tolley, Ivo Marsh, Nessa Quill",
        ),
        (
            "first-last.csv --map 'name=Last Name+First Name'",
            "Finch Orla, Tolley Orla, Finch Ivo",
        ),
        ("gbk.csv --encoding gbk", "战士, 魔法师"),
        ("two-lists.json --sheet skills", "Lunge, Parry, Feint"),
        ("leading-zeros.csv --key member", "Orla, Bram, Ivo, Nessa"),
    ] {
        let sandbox = faults();
        sandbox.ok(&format!("import {arguments}"));
        assert_eq!(stored(&sandbox, ""), fighters, "{arguments}");
    }
}

#[test]
fn digits_in_json_can_be_kept_as_they_are_written() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "club.json",
        r#"[{"name": "Orla", "badge": "007", "id": 76561198012345679}]"#,
    );
    sandbox.ok("import club.json");
    assert_eq!(stored(&sandbox, "badge id"), "Orla|007|76561198012345679");
}

#[test]
fn a_sheet_that_cannot_be_read_is_never_replaced_by_another() {
    let sandbox = faults();
    sandbox.fails(
        "import stray-cell.xlsx",
        1,
        &["sheet `Roster`", "XFD1", "--sheet"],
    );
    assert!(!sandbox.path("tourney.db").exists());
}

#[test]
fn faulty_rules_name_their_cause_and_store_no_battle() {
    let sandbox = faults();
    sandbox.ok("import list-of-one-object.json");
    sandbox.fails(
        "battle royale --rules list-of-one-object.toml",
        1,
        &["line 5", "`armor`", "is text"],
    );
    sandbox.fails("check nbsp-rules.toml", 1, &["line 1", "no-break space"]);
    assert_eq!(sandbox.number("SELECT count(*) FROM battles"), 0);

    sandbox.ok("import fractions.csv");
    sandbox.fails(
        "battle royale --rules fractions-cast.toml",
        1,
        &["`1/8`", "--type cr=number"],
    );
    sandbox.ok("import fractions.csv --type cr=number");
    sandbox.ok("battle royale --rules fractions-cast.toml");
    let wins = sandbox.query("SELECT wins FROM standings WHERE battle_id = 1 ORDER BY seat");
    assert_eq!(wins, ["0", "1", "2", "3"]);
}

fn zipped(members: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in members {
        archive
            .start_file(*name, SimpleFileOptions::default())
            .unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// A sheet with these rows.
fn ods(rows: &str) -> Vec<u8> {
    let content = format!(
        "<office:document-content><office:body><office:spreadsheet>\
         <table:table table:name='Roster'>{rows}</table:table>\
         </office:spreadsheet></office:body></office:document-content>"
    );
    zipped(&[
        ("mimetype", "application/vnd.oasis.opendocument.spreadsheet"),
        (
            "META-INF/manifest.xml",
            "<manifest:manifest></manifest:manifest>",
        ),
        ("content.xml", &content),
    ])
}

fn text_cell(text: &str, attributes: &str) -> String {
    format!(
        "<table:table-cell office:value-type='string' {attributes}><text:p>{text}</text:p></table:table-cell>"
    )
}

#[test]
fn an_xls_and_an_ods_give_the_same_durations_numbers_and_merged_cells() {
    let row = |cells: String| format!("<table:table-row>{cells}</table:table-row>");
    let fighter = |team: String, name: &str, lap: &str, hp: f64| {
        row(format!(
            "{team}{}<table:table-cell office:value-type='time' office:time-value='{lap}'/>\
             <table:table-cell office:value-type='float' office:value='{hp}'/>",
            text_cell(name, "")
        ))
    };
    let rows = [
        row(["team", "name", "lap", "hp"]
            .map(|title| text_cell(title, ""))
            .concat()),
        fighter(
            text_cell("Otters", "table:number-rows-spanned='2'"),
            "Orla",
            "PT36H05M00S",
            20.0,
        ),
        fighter(
            "<table:covered-table-cell/>".into(),
            "Bram",
            "-PT00H30M00S",
            18.5,
        ),
        fighter(text_cell("Herons", ""), "Ivo", "PT01H15M00S", 17.0),
    ];
    for file in ["laps.xls", "laps.ods"] {
        let sandbox = faults();
        sandbox.write("laps.ods", ods(&rows.concat()));
        sandbox.ok(&format!("import {file}"));
        let expected = "Orla|Otters|36:05:00|20, Bram|Otters|-0:30:00|18.5, Ivo|Herons|1:15:00|17";
        assert_eq!(stored(&sandbox, "team lap hp"), expected, "{file}");
    }
}

#[test]
fn a_small_workbook_that_would_unfold_to_gigabytes_is_refused_in_200_megabytes() {
    let sandbox = faults();
    let repeated = |cell: String| {
        format!("<table:table-row table:number-rows-repeated='1000000'>{cell}</table:table-row>")
    };
    sandbox.write(
        "wide.ods",
        ods(&repeated(text_cell(
            "x",
            "table:number-columns-repeated='1000'",
        ))),
    );
    sandbox.write(
        "long.ods",
        ods(&repeated(text_cell(&"x".repeat(10_000), ""))),
    );
    sandbox.write(
        "blank.ods",
        ods(&repeated(text_cell("<text:s text:c='2000000000'/>", ""))),
    );
    for file in [
        "far-cell.ods",
        "far-cell.xls",
        "wide.ods",
        "long.ods",
        "blank.ods",
    ] {
        assert_says(
            &import_within(200, &sandbox, file).exits(1).stderr,
            &["millions of cells", "hint:"],
        );
    }
}

#[test]
fn a_roster_remembers_its_flags_until_it_is_told_to_forget() {
    let sandbox = faults();
    sandbox.ok("import percent.csv --type accuracy=number");
    sandbox.write(
        "percent.csv",
        sandbox.text("percent.csv").replace("80%", "85%"),
    );
    let outcome = sandbox.run("import percent.csv").exits(0);
    assert_says(
        &(outcome.stdout + &outcome.stderr),
        &["--type accuracy=number", "1 changed"],
    );
    assert_eq!(stored(&sandbox, "accuracy"), "Orla|0.85, Bram|1, Ivo|0.09");

    sandbox.ok("import percent.csv --forget-flags");
    assert_eq!(stored(&sandbox, "accuracy"), "Orla|85%, Bram|100%, Ivo|9%");
    assert_says(&sandbox.ok("import percent.csv"), &["unchanged"]);
}

#[test]
fn remembered_flags_that_no_longer_fit_are_passed_over_with_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.write("club.csv", "Einheit,hp\nReiter,3\n");
    sandbox.ok("import club.csv --map name=Einheit");
    sandbox.write("club.csv", "name,hp\nReiter,4\n");
    sandbox.fails("import club.csv", 0, &["warning", "--map name=Einheit"]);
    assert_eq!(stored(&sandbox, "hp"), "Reiter|4");
}

#[test]
fn only_fighters_who_were_asked_for_are_said_to_sit_out() {
    let sandbox = faults();
    sandbox.import("team.csv", crate::sandbox::heroes(3) + "Idle,1,2,3,4,5,\n");
    sandbox.fails("battle royale", 0, &["sit out", "Idle"]);
    let picked = sandbox
        .run("battle royale --pick 'Hero 1' 'Hero 2'")
        .exits(0);
    assert!(!picked.stderr.contains("sit out"), "{}", picked.stderr);
}
