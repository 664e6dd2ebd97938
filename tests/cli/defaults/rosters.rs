//! Rosters that could be misread.

use std::io::Write;

use rust_xlsxwriter::{Formula, Workbook, Worksheet};

use crate::sandbox::{Outcome, Sandbox, assert_says, project};

fn import(content: impl AsRef<[u8]>, flags: &str) -> (Sandbox, Outcome) {
    let sandbox = Sandbox::new();
    sandbox.write("file", content);
    let outcome = sandbox.run(&format!("import file {flags}"));
    (sandbox, outcome)
}

/// Imports with these notes, and as these fighters.
#[track_caller]
fn check(content: impl AsRef<[u8]>, flags: &str, notes: &[&str], fighters: &[&str]) {
    let (sandbox, outcome) = import(content, flags);
    assert_says(&outcome.exits(0).stderr, notes);
    let stored = sandbox.query("SELECT name || ' ' || replace(attributes, '\"', '') FROM fighters");
    assert_eq!(stored, fighters);
}

pub fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(project(&format!("tests/fixtures/faults/{name}"))).unwrap()
}

/// `name,hp` for Ann and Bob, and then what `finish` does.
fn workbook(finish: impl FnOnce(&mut Worksheet)) -> Vec<u8> {
    let mut workbook = Workbook::new();
    let sheet = workbook.add_worksheet();
    sheet
        .write_row_matrix(0, 0, [["name", "hp"], ["Ann", "1"], ["Bob", "2"]])
        .unwrap();
    finish(sheet);
    workbook.save_to_buffer().unwrap()
}

#[test]
fn a_code_keeps_its_zeros() {
    let codes = "name,code\nAnn,0042\nBob,42\n";
    check(
        codes,
        "",
        &["kept as text"],
        &["Ann {code:0042}", "Bob {code:42}"],
    );
    check(
        codes,
        "--type code=number",
        &[],
        &["Ann {code:42}", "Bob {code:42}"],
    );
    check(
        "name;zip\nAnn;10115\nBob;01067\n",
        "",
        &[],
        &["Ann {zip:10115}", "Bob {zip:01067}"],
    );
    check(
        "name,phone,bonus\nAnn,+46701234567,+3\n",
        "",
        &[],
        &["Ann {phone:+46701234567,bonus:3}"],
    );
    let hero = "name,intelligence,strength,speed,durability,power,combat\nAnn,05,1,1,1,1,1\n";
    assert_eq!(
        import(hero, "").0.query("SELECT intelligence FROM heroes"),
        ["5"]
    );
}

#[test]
fn na_and_none_are_text_unless_the_numbers_use_them() {
    let rows = |hp| format!("name,region,item,hp\nAnn,NA,None,{hp}\nBob,EU,Sword,4\n");
    let bob = "Bob {region:EU,item:Sword,hp:4}";
    check(rows("3"), "", &[], &["Ann {region:NA,item:None,hp:3}", bob]);
    check(
        rows("NA"),
        "",
        &["`NA` in `region`"],
        &["Ann {region:null,item:None,hp:null}", bob],
    );
    check(
        rows("None"),
        "",
        &["`None` in `item`"],
        &["Ann {region:NA,item:null,hp:null}", bob],
    );
    assert!(!import(rows("3"), "").1.stdout.contains("Missing"));
}

#[test]
fn an_untitled_column_is_left_out_only_if_it_counts_the_rows() {
    check(
        "name,,club\nAnn,1850,N\nBob,1720,S\n",
        "",
        &[],
        &["Ann {column_2:1850,club:N}", "Bob {column_2:1720,club:S}"],
    );
    check(
        ",name\n1,Ann\n25,Bob\n",
        "",
        &[],
        &["Ann {column_1:1}", "Bob {column_1:25}"],
    );
    check(
        ",name\n0,Ann\n2,Bob\n",
        "",
        &["only numbers the rows"],
        &["Ann {}", "Bob {}"],
    );
}

#[test]
fn a_word_among_numbers_is_missing_once_the_type_is_given() {
    for word in ["unrated", "new player"] {
        let file = format!("name,rating\nAnn,1210\nBob,{word}\nCy,1475\n");
        assert_says(&import(&file, "").1.stderr, &["--type rating=number"]);
        let fighters = ["Ann {rating:1210}", "Bob {rating:null}", "Cy {rating:1475}"];
        check(
            &file,
            "--type rating=number",
            &[&format!("`{word}` in `rating` as missing")],
            &fighters,
        );
    }
    import("name,rating\nAnn,1210\nBob,12l0\n", "--type rating=number")
        .1
        .exits(1);
    import("name,club\nAnn,North\n", "--type club=number")
        .1
        .exits(2);
}

#[test]
fn a_header_of_teams_or_tags_is_no_fighter() {
    let teams = "Team,Players\nOps,\"Ann, Bob\"\nHR,\"Cy, Di\"\n";
    check(
        teams,
        "",
        &[],
        &["Ops {players:Ann, Bob}", "HR {players:Cy, Di}"],
    );
    check(
        "Rank,Club\n1,Ops\n2,HR\n",
        "",
        &[],
        &["Ops {rank:1}", "HR {rank:2}"],
    );
    for title in ["Team", "Tag", "Username"] {
        check(format!("{title}\nOps\nHR\n"), "", &[], &["Ops {}", "HR {}"]);
    }
    check(
        "Team,Player\nOps,Ann\nHR,Bob\n",
        "--header",
        &[],
        &["Ann {team:Ops}", "Bob {team:HR}"],
    );
}

#[test]
fn the_first_hint_for_a_file_without_a_header_keeps_everyone() {
    for file in [
        "otter7,1810,on\nwren22,1640,on\nmole3,1555,off\n",
        "otter,n,on\nwren,s,on\nmole,e,off\n",
    ] {
        let refusal = import(file, "").1.exits(1).stderr;
        assert_says(refusal.split("hint:").nth(1).unwrap(), &["--no-header"]);
        assert_eq!(
            import(file, "--no-header")
                .0
                .number("SELECT count(*) FROM fighters"),
            3
        );
    }
}

#[test]
fn a_formula_that_was_never_worked_out_is_missing() {
    let fighters = ["Ann {hp:5,atk:null}", "Bob {hp:7,atk:null}"];
    check(
        fixture("uncalc.xlsx"),
        "",
        &["has no saved value"],
        &fighters,
    );
    let with_results = |results: [&str; 2]| {
        workbook(|sheet| {
            for (row, result) in (1..).zip(results) {
                sheet
                    .write(row, 1, Formula::new("=ROW()-2").set_result(result))
                    .unwrap();
            }
        })
    };
    check(
        with_results(["0", "0"]),
        "",
        &["has no saved value"],
        &["Ann {hp:null}", "Bob {hp:null}"],
    );
    check(
        with_results(["0", "1"]),
        "",
        &[],
        &["Ann {hp:0}", "Bob {hp:1}"],
    );
}

#[test]
fn an_error_of_a_spreadsheet_is_a_faulty_name_or_a_missing_value() {
    let as_text = "name,hp,team\nAnn,1,x\nBob,#VALUE!,Err:502\n#N/A,3,y\n#REF!,4,y\n";
    for file in [fixture("errors.xlsx"), as_text.into()] {
        assert_says(
            &import(&file, "").1.exits(1).stderr,
            &["line 4", "#N/A", "line 5", "#REF!"],
        );
        check(
            file,
            "--skip-bad",
            &["4 cells"],
            &["Ann {hp:1,team:x}", "Bob {hp:null,team:null}"],
        );
    }
    assert_says(
        &import("#REF!\nAnn\nBob\n", "").1.exits(1).stderr,
        &["line 1"],
    );
}

#[test]
fn hidden_rows_and_columns_are_counted() {
    let notes = |file| import(file, "").1.exits(0).stderr;
    assert_says(
        &notes(fixture("hidden.xlsx")),
        &["1 hidden row and 1 hidden column"],
    );
    let hiding = workbook(|sheet| {
        [1, 2, 9]
            .into_iter()
            .for_each(|row| _ = sheet.set_row_hidden(row))
    });
    assert_says(&notes(hiding), &["read 2 hidden rows like"]);
    assert_eq!(notes(workbook(|_| ())), "");

    let row = |text: &str, visibility: &str| {
        let cell = format!(
            r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
        );
        format!(r#"<table:table-row table:visibility="{visibility}">{cell}</table:table-row>"#)
    };
    let rows = [
        row("name", "visible"),
        row("Ann", "filter"),
        row("Bob", "visible"),
    ]
    .concat();
    let mut ods = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, text) in [
        (
            "mimetype",
            "application/vnd.oasis.opendocument.spreadsheet".to_owned(),
        ),
        ("META-INF/manifest.xml", "<manifest:manifest/>".to_owned()),
        (
            "content.xml",
            format!(r#"<table:table table:name="A">{rows}</table:table>"#),
        ),
    ] {
        ods.start_file(name, zip::write::SimpleFileOptions::default())
            .unwrap();
        ods.write_all(text.as_bytes()).unwrap();
    }
    assert_says(
        &notes(ods.finish().unwrap().into_inner()),
        &["read 1 hidden row like"],
    );
}
