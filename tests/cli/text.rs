//! Users' text stays text, and fits.

use crate::sandbox::{Sandbox, assert_says};

fn with_awkward_names() -> Sandbox {
    let sandbox = Sandbox::new();
    let names = [
        "Red\\u001b[31m\\u0007\\u009b\\u202e",
        "=SUM(A1)",
        "a|*b*<i>[c](d)",
        "Bobby'); DROP TABLE _rounds;--",
    ];
    let rows = names.map(|name| {
        format!("{{\"name\": \"{name}\", \"class\": \"Mage\", \"motto\": \"{name}\"}}\n")
    });
    sandbox.import("odd.jsonl", rows.concat());
    sandbox
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let sandbox = with_awkward_names();
    let printing = [
        "report 1",
        "report 2 --by motto",
        "report 3",
        "report 4",
        "report history",
        "report roster odd",
        "odds",
        "list fighters",
    ];
    let in_every_format = printing.iter().flat_map(|command| {
        ["table", "markdown", "csv", "json"].map(|format| format!("{command} --format {format}"))
    });
    let others = [
        "battle --all --odds --name 'x\x1b[2J'",
        "battle royale",
        "replay 2",
        "battle double",
        "battle league --manual",
        "result 4 1 --tie",
        "result 4 --winner id:1",
        "import odd.jsonl --dry-run",
        "report fighter Red",
        "sql 'SELECT char(27, 7), name FROM fighters'",
        "battle --rules '\x1b[2J'",
        "battle --seed '\x1b[2J\x07'",
    ];
    let mut all = String::new();
    for command in others.map(str::to_owned).into_iter().chain(in_every_format) {
        let outcome = sandbox.run(&command);
        all += &(outcome.stdout + &outcome.stderr);
        assert!(
            !all.contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']),
            "{command:?}"
        );
    }
    assert!(all.matches("[31m").count() > 20);
}

#[test]
fn csv_starts_no_formula_and_markdown_no_markup() {
    let sandbox = with_awkward_names();
    let query = "sql 'SELECT name, -1 AS n FROM fighters WHERE fighter_id > 1'";
    assert_says(
        &sandbox.ok(&format!("{query} --format csv")),
        &["\n'=SUM(A1),-1\n", "Bobby'); DROP"],
    );
    assert_says(
        &sandbox.ok(&format!("{query} --format csv --raw")),
        &["\n=SUM(A1),-1\n"],
    );
    assert_says(
        &sandbox.ok(&format!("{query} --format markdown")),
        &[r"| a\|\*b\*&lt;i&gt;\[c\](d) |"],
    );
}

#[test]
fn every_report_fits_eighty_columns_with_wide_names() {
    let sandbox = Sandbox::new();
    let names = [
        "孫悟空",
        "スーパーサイヤ人ゴッドスーパーサイヤ人・ベジータ王子殿下",
        "🐉 Dragon",
        "홍길동",
    ];
    sandbox.import(
        "east.csv",
        crate::sandbox::heroes(4)
            .replace("Hero ", "")
            .lines()
            .enumerate()
            .fold(String::new(), |all, (at, line)| {
                all + if at == 0 { "" } else { names[at - 1] } + line + "\n"
            }),
    );
    for command in [
        "battle --all --odds",
        "battle royale",
        "battle royale --set brawn=1",
        "battle landscape --scenario hawks --ticks 3 --watch",
        "report 1",
        "report 2",
        "report 2 --section matchups",
        "report 4",
        "report history",
        "report fighter id:2",
        "report fighter id:2 --versus id:1",
        "report roster east",
        "report compare 2 3",
        "odds",
        "sweep --rules heroes --vary brawn=1,2",
        "sweep --scenario hawks --vary hawk.speed=1,2 --seeds 1..2 --ticks 3",
        "check heroes --roster east",
        "list",
        "sql --schema",
        "battle double --name d",
        "report d",
        "battle league --name l",
        "report l",
        "battle swiss --manual --name s",
        "report s",
    ] {
        let shown = sandbox
            .shell(&format!("COLUMNS=80 tourney {command}"))
            .exits(0)
            .stdout;
        assert!(
            shown
                .lines()
                .all(|line| console::measure_text_width(line) <= 80),
            "{command}:\n{shown}"
        );
    }
}

#[test]
fn names_are_found_in_any_case_in_any_script() {
    let sandbox = Sandbox::after(&["battle --name Été"]);
    assert_eq!(sandbox.ok("report été"), sandbox.ok("report 1"));
    sandbox.fails("battle --name ÉTÉ", 1, &["battle 1 is already called"]);
    sandbox.import("ΘΕΟΣ.csv", "name,class\nΔΙΑΣ,Mage\nΑΡΗΣ,Rogue\n");
    assert_says(
        &sandbox.ok("battle --roster θεος --pick διας αρης"),
        &["ΔΙΑΣ", "ΑΡΗΣ"],
    );
}

#[test]
fn no_formula_starts_where_a_spreadsheet_may_split_a_cell() {
    let sandbox = Sandbox::new();
    sandbox.import(
        "odd.json",
        r#"[{"name": "x;=1+1", "hp": 1}, {"name": "y; \"@z;ok", "hp": 2}]"#,
    );
    sandbox.ok("list fighters --roster odd -o odd.csv");
    assert_says(&sandbox.text("odd.csv"), &["x;'=1+1", "y;' \"\"@z;ok"]);
    assert_says(&sandbox.ok("import odd.csv"), &["unchanged"]);

    let query = "sql \"SELECT 'a' || char(9) || '=1' || char(10) || '+2' AS cell\" --format csv";
    assert_eq!(sandbox.ok(query), "cell\n\"a\t'=1\n'+2\"\n");
    assert_eq!(
        sandbox.ok(&format!("{query} --raw")),
        "cell\n\"a\t=1\n+2\"\n"
    );
}
