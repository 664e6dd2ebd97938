//! Rules that cannot be meant, and work that is too much to start unasked.

use itertools::Itertools;

use crate::sandbox::{Sandbox, assert_says, heroes};

const ROSTER: &str = "name,level,power,share\nAnn,3,1.2,1/8\nBob,4,1.4,1/2\nCy,3,1.3,2\n";

fn with_rules(top: &str, class: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.import("club.csv", ROSTER);
    let defend = if class.starts_with("defend") {
        ""
    } else {
        "defend = '0'"
    };
    sandbox.write(
        "my.toml",
        format!("name = 'my'\n{top}\n[[class]]\nname = 'X'\n{defend}\n{class}\n"),
    );
    sandbox
}

#[track_caller]
fn is_refused(sandbox: &Sandbox, phrase: &str) {
    for command in [
        "check my.toml",
        "battle royale --rules my.toml",
        "balance --rules my.toml",
    ] {
        sandbox.fails(command, 1, &[phrase]);
    }
}

#[test]
fn a_number_is_joined_only_through_a_cast() {
    let table = "[table.bonus]\ndefault = 0\nvalues = { tier3 = 100, tier4 = 5 }";
    let joining = |number| with_rules(table, &format!("attack = \"bonus('tier' || {number})\""));
    is_refused(&joining("me.level"), "CAST(me.level AS INTEGER)");
    is_refused(&joining("(me.level + 1)"), "AS INTEGER");
    let sandbox = joining("CAST(me.level AS INTEGER)");
    sandbox.ok("battle royale --rules my.toml");
    assert_eq!(
        sandbox.query("SELECT losses FROM standings ORDER BY seat"),
        ["0", "2", "0"]
    );
}

#[test]
fn a_cast_does_not_cut_a_fraction() {
    is_refused(
        &with_rules("", "attack = '80 * CAST(me.share AS REAL)'"),
        "--type share=number",
    );
    let careful = "attack = \"iif(instr(me.share, '/'), 0, CAST(me.share AS REAL))\"";
    with_rules("", careful).ok("battle royale --rules my.toml");
}

#[test]
fn rounding_does_not_decide_most_duels_unless_it_is_written() {
    for (top, class) in [
        ("", "attack = 'me.power'"),
        ("", "defend = '50 + me.power'\nattack = '100'"),
        (
            "verdict = 'attrition'",
            "attack = 'me.power / 4'\nhealth = '20'",
        ),
    ] {
        is_refused(&with_rules(top, class), "scale the formulas up");
    }
    for class in ["attack = 'round(me.power)'", "attack = '10 * me.power'"] {
        with_rules("", class).ok("battle royale --rules my.toml");
    }
}

/// Each `let` names the one before it twice.
fn doubling(first: &str, times: u32) -> String {
    let lets = (1..=times)
        .map(|n| format!("l{n} = 'l{0} + l{0}'\n", n - 1))
        .join("");
    format!("verdict = 'attrition'\nmax_turns = 10000\n[let]\nl0 = '{first}'\n{lets}")
}

#[test]
fn lets_cannot_swell_a_whole_file_unless_a_battle_has_it() {
    let class =
        |n| format!("[[class]]\nname = 'C{n}'\nattack = 'l12'\ndefend = 'l12'\nhealth = '1'\n");
    let classes = format!("attack = '1'\nhealth = '1'\n{}", (0..8).map(class).join(""));
    let in_classes = with_rules(&doubling("turn", 12), &classes);
    is_refused(&in_classes, "the formulas of this file are too long");
    let more = (0..20).map(|n| format!("m{n} = 'l12'\n")).join("");
    is_refused(
        &with_rules(
            &(doubling("turn", 12) + &more),
            "attack = '1'\nhealth = '1'",
        ),
        "too long",
    );

    let stored = with_rules("verdict = 'attrition'", "attack = '1'\nhealth = '1'");
    stored.ok("battle royale --rules my.toml");
    let sql = "UPDATE _definitions SET definition = ?";
    stored
        .database()
        .execute(sql, [in_classes.text("my.toml")])
        .unwrap();
    stored.ok("report");
}

#[test]
fn long_work_is_asked_about_first() {
    let sandbox = with_rules(
        &doubling("roll(1000, 6)", 8),
        "attack = 'l8 * 0'\nhealth = '5'",
    );
    sandbox.ok("battle --rules my.toml --pick Ann Bob -q");
    sandbox.import("many.csv", heroes(2048));
    for command in ["battle royale", "sweep --seeds 1..2", "balance", "odds"] {
        sandbox.fails(
            &format!("{command} --rules my.toml"),
            2,
            &["would take about", "--yes"],
        );
    }
    for rules in ["--rules heroes --set luck=50", "--manual"] {
        let sandbox = sandbox.fork();
        sandbox.ok(&format!(
            "battle swiss {rules} --rounds 30 --steps 0 --name large -q"
        ));
        sandbox.ok("result large 1 --tie");
        sandbox.fails("odds --battle large", 2, &["would take about", "--yes"]);
    }
}

#[test]
fn too_many_rows_of_json_are_refused_before_they_are_read() {
    const ROWS: usize = 10_000_001;
    let sandbox = Sandbox::new();
    // Reading the first would be refused for its columns.
    let wide = (0..2001).map(|n| format!("\"c{n}\":1")).join(",");
    sandbox.write("lines.json", format!("{{{wide}}}\n{}", "{}\n".repeat(ROWS)));
    sandbox.write("list.json", format!("[{{{wide}}}{}]", ",{}".repeat(ROWS)));
    for file in ["lines.json", "list.json"] {
        assert_says(
            &sandbox.run(&format!("import {file}")).exits(1).stderr,
            &["10,000,000 rows"],
        );
    }
}
