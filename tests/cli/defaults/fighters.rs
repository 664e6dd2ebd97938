//! Which roster is taken, and who of it.

use crate::sandbox::{Sandbox, assert_says, heroes, participants};

#[test]
fn a_check_never_measures_a_sample_beside_an_import() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.csv", heroes(6).replace("strength", "strenght"));
    sandbox.ok("import mine.csv --as custom");
    for command in [
        "check arena",
        "balance --rules arena --fail-outside 1..99",
        "sweep --rules heroes --vary brawn=0,1 --fail-outside 1..99",
        "tune --rules heroes --target 1..99 --range brawn=0..1",
    ] {
        sandbox.fails(command, 1, &["no attribute `strength`", "`mine`"]);
        let with_an_earlier = Sandbox::new();
        with_an_earlier.import("sound.csv", heroes(6));
        with_an_earlier.write("mine.csv", sandbox.text("mine.csv"));
        with_an_earlier.ok("import mine.csv --as custom");
        with_an_earlier.fails(command, 1, &["`mine`"]);
    }
    let checked = sandbox.run("check classic").exits(0);
    assert_says(&checked.stderr, &["`mine`", "no attribute `class`"]);
    assert!(!checked.stdout.contains("sample"));

    let unchecked = sandbox.run("balance --rules arena").exits(0);
    assert_says(
        &unchecked.stderr,
        &["Passed over the roster `mine` for `sample-heroes`"],
    );
    for command in ["battle", "balance", "odds"] {
        let picking = format!("{command} --rules arena --pick 'Hero 1' 'Hero 2'");
        sandbox.fails(
            &picking,
            1,
            &["called `Hero 1` in the roster `sample-heroes`"],
        );
    }
    sandbox.ok("balance --rules heroes --fail-outside 1..99 --roster sample-heroes");
}

#[test]
fn a_bare_battle_always_runs_and_says_what_it_passed_over() {
    for (roster, reason) in [
        (
            "name,class\nAnn,Tank\nBob,Healer\n",
            "no class for 2 fighters",
        ),
        ("name,hp\nAnn,1\nBob,2\n", "need rules of their own"),
        ("name,class\nAnn,Mage\n", "a battle needs two fighters"),
    ] {
        let sandbox = Sandbox::new();
        for taken in ["sample-participants", "good"] {
            sandbox.write("odd.csv", roster);
            sandbox.ok(&format!("import odd.csv --roster before-{taken}"));
            let outcome = sandbox.run("battle").exits(0);
            assert_says(&outcome.stdout, &[&format!("roster {taken}")]);
            assert_says(
                &outcome.stderr,
                &[&format!("the roster `before-{taken}`"), reason],
            );
            sandbox.import("good.txt", participants(5));
        }
    }
    // A forgotten --manual does not play the sample in a club's place.
    let sandbox = Sandbox::new();
    sandbox.import("club.txt", "Ann\nBob\n");
    sandbox.fails("battle swiss", 2, &["--manual"]);
}

#[test]
fn a_file_that_has_changed_since_its_import_is_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.write("my sheet.csv", heroes(6));
    let import = "import 'my sheet.csv' --roster mine";
    sandbox.ok(import);
    let commands = ["balance", "battle -q", "battle league --manual", "odds"];
    let warnings = || commands.map(|command| sandbox.run(command).exits(0).stderr);

    sandbox.write("my sheet.csv", heroes(6).replace('\n', "\r\n"));
    assert_eq!(warnings(), [""; 4]);
    for edited in [heroes(6).replace(",7,", ",70,"), heroes(7)] {
        sandbox.write("my sheet.csv", edited);
        for warning in warnings() {
            assert_says(
                &warning,
                &["my sheet.csv has changed", &format!("tourney {import}")],
            );
        }
        sandbox.ok(import);
        assert_eq!(warnings(), [""; 4]);
    }
}

#[test]
fn those_who_sit_out_are_counted_and_named() {
    let sandbox = Sandbox::new();
    sandbox.import("club.csv", heroes(5) + "Gap,1,,3,4,5,6\nVoid,1,2,3,4,-,-\n");
    for kind in ["royale", "ring", "knockout"] {
        sandbox.ok(&format!("battle {kind}"));
    }
    for command in [
        "report 1",
        "report 2",
        "report 3",
        "balance",
        "odds",
        "sweep --rules heroes --vary brawn=0,1",
    ] {
        assert_says(&sandbox.ok(command), &["2 fighters of the roster sat out"]);
        assert_eq!(
            sandbox.section(command, "sitting_out", "name lacks"),
            ["Gap|strength", "Void|power, combat"]
        );
    }
    assert_says(
        &sandbox.ok("report 1 --format html"),
        &["2 fighters of the roster sat out", "Void"],
    );
}

#[test]
#[ignore = "needs TOURNEY_REAL_DATA"]
fn the_heroes_of_a_real_file_who_sit_out_are_named() {
    let sandbox = Sandbox::new();
    let file = crate::sandbox::real_data("rosters/kaggle_SuperheroDataset.csv");
    sandbox.ok(&format!("import {}", file.display()));
    sandbox.ok("battle royale");
    assert_eq!(sandbox.section("report", "sitting_out", "name").len(), 78);
}

#[test]
fn a_name_with_invisible_marks_can_be_typed() {
    for pasted in [
        "\u{202a}Ann Lee\u{202c}",
        "\u{200e}An\u{ad}n\u{200f}\u{202f}Lee",
    ] {
        let sandbox = Sandbox::new();
        sandbox.import("club.txt", format!("{pasted}\nBob\nCy\n"));
        sandbox.ok("battle league --manual --pick 'Ann Lee' Bob '\u{2066}Cy\u{2069}'");
        sandbox.ok("result 1 2 --winner 'Ann Lee'");
        sandbox.write("week.csv", format!("a,b,winner\n{pasted},Bob,ann lee\n"));
        sandbox.ok("result 1 --file week.csv");
        sandbox.write("past.csv", "winner,loser\nAnn Lee,Bob\n");
        sandbox.ok("import past.csv --as results --roster club");
        assert_eq!(
            sandbox.section("report fighter 'Ann Lee'", "career", "wins"),
            ["3"]
        );
    }
}

#[test]
fn a_name_in_a_hint_is_quoted() {
    let sandbox = Sandbox::after(&["battle"]);
    sandbox.write("club.txt", "Ann\nBob\n");
    sandbox.ok("import club.txt --roster 'my club'");
    sandbox.write("past.csv", "winner,loser\nAnn,Bob\n");
    let warning = sandbox.run("import past.csv --as results").exits(0).stderr;
    assert_says(&warning, &["--roster 'my club'"]);
    sandbox.fails("report 'my week.csv'", 1, &["-o 'my week.csv'"]);
}

#[test]
fn a_landscape_letters_any_script() {
    let picture = |name: &str| {
        let battle =
            format!("battle landscape --scenario foxes --ticks 2 --seed 1 --set name={name}");
        let species = format!("--set rabbit.name={name} --set 'fox.diet=[\"{name}\"]'");
        let sandbox = Sandbox::after(&[&format!("{battle} {species}"), "render -o run.png"]);
        sandbox.bytes("run.png")
    };
    // With a `?` for each letter, names of one length would look alike.
    assert!(picture("кролик") != picture("лисица"));
    assert!(picture("λαγός") != picture("λύκος"));
}
