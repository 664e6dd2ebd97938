//! `import --as results`.

use crate::sandbox::{Sandbox, assert_says};

const SEASON: &str = "date,home,away,home_score,away_score
2026-03-08,Ann,Bob,2,1
2026-03-01,Cy,Ann,0,0
2026-03-15,Bob,Cy,1,3
2026-03-22,Ann,Cy,,
";
const MATCHES: &str =
    "SELECT a_name, b_name, a_score, b_score, winner_name, status, played_on FROM matches";

fn with_season() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("season.csv", SEASON);
    let said = sandbox.ok("import season.csv --as results");
    assert_says(
        &said,
        &["3 matches among 3 fighters", "1 row with no result yet"],
    );
    sandbox
}

#[test]
fn each_shape_of_file_gives_the_same_duels() {
    for (text, flags) in [
        ("a,b,a_score,b_score\nAnn,Bob,2,1\nCy,Ann,0,5", ""),
        (
            "Spring\n\nhome_team;away_team;home_score;away_score\nAnn;Bob;2;1\nCy;Ann;0;5",
            "",
        ),
        ("player1\tplayer2\tresult\nAnn\tBob\t1\nCy\tAnn\t0", ""),
        ("White,Black,Result\nAnn,Bob,1-0\nCy,Ann,0-1", ""),
        ("a,b,result\nAnn,Bob,Ann\nCy,Ann,ann", ""),
        ("white,black,result\nAnn,Bob,white\nCy,Ann,Black", ""),
        (
            "match,winner_name,loser_name\nThe opener,Ann,Bob\nThe final,Ann,Cy",
            "",
        ),
        (
            "{\"winner\": \"Ann\", \"loser\": \"Bob\"}\n{\"winner\": \"Ann\", \"loser\": \"Cy\"}",
            "",
        ),
        (
            "Red,Blue,End,When\nAnn,Bob,1,1 May 2026\nCy,Ann,0,",
            "--map a=Red --map b=2 --map result=End --map date=When",
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("past.txt", text);
        sandbox.ok(&format!("import past.txt --as results {flags}"));
        let wins =
            sandbox.query("SELECT name, foe_name FROM duels WHERE result = 'win' ORDER BY step");
        assert_eq!(wins, ["Ann|Bob", "Ann|Cy"], "{text}");
    }
}

#[test]
fn ties_shoot_outs_forfeits_and_byes_are_told_apart() {
    let sandbox = Sandbox::new();
    let rows =
        "Ann,Bob,0.5,\nAnn,Bob,tie,\nAnn,Bob,draw,\nAnn,Bob,1-1,Bob\nAnn,Cy,-/+,\nDi,(BYE),1,";
    sandbox.write("2026.csv", format!("a,b,result,winner\n{rows}"));
    assert_says(
        &sandbox.ok("import 2026.csv --as results"),
        &["(results-2026)", "1 row with a bye"],
    );
    assert_eq!(
        sandbox.query("SELECT name, wins, losses, ties FROM standings"),
        ["Ann|0|1|3", "Bob|1|0|3", "Cy|0|0|0"]
    );
    assert_eq!(
        sandbox.query(&format!("{MATCHES} WHERE match > 3")),
        ["Ann|Bob|1|1|Bob|entered|", "Ann|Cy|||Cy|forfeit|"]
    );
    assert_says(
        &sandbox.ok("replay --from 4"),
        &[
            "Bob beats Ann in a shoot-out, after 1-1",
            "Ann forfeits to Cy",
        ],
    );

    sandbox.ok("report --section matches -o again.csv");
    sandbox.ok("import again.csv --as results");
    assert_eq!(
        sandbox.query(&format!("{MATCHES} WHERE battle_id = 2")),
        sandbox.query(&format!("{MATCHES} WHERE battle_id = 1"))
    );
}

#[test]
fn a_workbook_keeps_its_dates() {
    let (sandbox, mut workbook) = (Sandbox::new(), rust_xlsxwriter::Workbook::new());
    let sheet = workbook.add_worksheet();
    sheet.write(0, 0, "Club night").unwrap();
    sheet
        .write_row(2, 0, ["Winner", "Loser", "Date"])
        .unwrap()
        .write_row(3, 0, ["Ann", "Bob"])
        .unwrap();
    let day = rust_xlsxwriter::ExcelDateTime::from_ymd(2026, 3, 4).unwrap();
    let format = rust_xlsxwriter::Format::new().set_num_format("dd/mm/yyyy");
    sheet.write_with_format(3, 2, day, &format).unwrap();
    sandbox.write("night.xlsx", workbook.save_to_buffer().unwrap());
    sandbox.ok("import night.xlsx --as results");
    assert_eq!(sandbox.query(MATCHES), ["Ann|Bob|||Ann|entered|2026-03-04"]);
}

#[test]
fn they_show_in_history_and_careers_and_give_no_title() {
    let sandbox = with_season();
    assert_eq!(
        sandbox.section("report history", "battles", "name kind"),
        ["season|results"]
    );
    assert_eq!(
        sandbox.section("report fighter Ann", "career", "titles wins losses ties"),
        ["0|1|0|1"]
    );
    assert_eq!(
        sandbox.section(
            "report fighter Bob --versus Ann",
            "duels",
            "result played_on score foe_score"
        ),
        ["loss|2026-03-08|1|2"]
    );
    sandbox.ok("report compare 1 1");
    sandbox.ok("verify");
    sandbox
        .database()
        .execute("UPDATE _matches SET a_score = 7 WHERE match = 1", [])
        .unwrap();
    sandbox.fails("verify", 3, &["a_score is 7, not 2"]);
    sandbox.ok("delete battle season --yes");
    sandbox.ok("verify --all");
}

#[test]
fn the_same_file_changes_nothing_and_another_needs_replace() {
    let sandbox = with_season();
    let before = sandbox.digest();
    for again in ["", "--replace"] {
        assert_says(
            &sandbox.ok(&format!("import season.csv --as results {again}")),
            &["unchanged"],
        );
    }
    let careers = "SELECT career_id, name FROM fighters WHERE is_current";
    assert_eq!(sandbox.query(careers), ["1|Ann", "2|Bob", "3|Cy"]);

    sandbox.write("season.csv", SEASON.replace("2026", "2027"));
    sandbox.fails(
        "import season.csv --as results",
        1,
        &["share no day", "to 2027-03-15"],
    );
    sandbox.write("season.csv", SEASON.replace("Bob", "Rob"));
    sandbox.fails(
        "import season.csv --as results",
        1,
        &["differs from battle 1", "--replace"],
    );
    assert_says(
        &sandbox.ok("import season.csv --as results --replace --dry-run"),
        &["1 new name: Rob"],
    );
    assert_eq!(sandbox.digest(), before);
    sandbox.ok("import season.csv --as results --replace");
    assert_eq!(sandbox.query(careers), ["1|Ann", "3|Cy", "6|Rob"]);
    assert_eq!(sandbox.number("SELECT count(*) FROM duels"), 6);

    let twice = sandbox
        .run("import season.csv --as results --name copy")
        .exits(0);
    assert_says(&twice.stdout, &["nothing new", "its 3 matches already"]);
    sandbox.ok("verify --all");
}

#[test]
fn a_roster_of_names_grows_and_is_no_default_for_a_simulation() {
    let sandbox = with_season();
    sandbox.write("cup.csv", "winner,loser\nDi,Ann\nBob,Di");
    let apart = sandbox.run("import cup.csv --as results").exits(0);
    assert_says(&apart.stderr, &["--replace --roster season"]);
    sandbox.ok("import cup.csv --as results --replace --roster season");
    assert_eq!(
        sandbox.query("SELECT name, size FROM rosters WHERE is_current"),
        ["season|4"]
    );
    assert_eq!(
        sandbox.section("report fighter Ann", "career", "battles"),
        ["2"]
    );

    assert_says(&sandbox.ok("battle royale -q"), &["roster sample-heroes"]);
    assert_says(&sandbox.ok("battle league --manual"), &["roster season"]);
    sandbox.fails("battle --roster season", 2, &["only the names", "--manual"]);
    sandbox.fails("battle results", 2, &["--as results"]);
    sandbox.fails("battle knockout --from-battle season", 2, &["no places"]);
    sandbox.fails("result season 1 --tie", 2, &["--replace"]);
}

#[test]
fn names_join_the_careers_of_a_roster_from_a_file() {
    let sandbox = Sandbox::new();
    sandbox.import("club.csv", "name,age\nAnn Lee,30\nBob,40\nCy,20\nCy,50");
    sandbox.import("club.csv", "name,age\nAnn Lee,31\nCy,20\nCy,50");
    sandbox.write("past.csv", "winner,loser\nAnn Lea,Bob\nCy,Bob\nBob,Ann Lea");
    let phrases = [
        "lines 2, 4: `Ann Lea` is not in the roster; did you mean `Ann Lee`?",
        "line 3: `Cy` could be any of id:6, id:7",
    ];
    sandbox.fails("import past.csv --as results --roster club", 1, &phrases);

    sandbox.write("past.csv", "winner,loser\nann  lee,Bob\nid:7,Bob");
    sandbox.ok("import past.csv --as results --roster club");
    assert_eq!(
        sandbox.query("SELECT career_id, name FROM standings"),
        ["1|Ann Lee", "2|Bob", "4|Cy"]
    );
    assert_eq!(sandbox.number("SELECT count(*) FROM rosters"), 2);
    sandbox.import("club.csv", "name,age\nAnn Lee,32\nCy,20\nCy,50");
    assert_says(&sandbox.ok("import past.csv --as results"), &["unchanged"]);
    sandbox.ok("verify");
}

#[test]
fn names_that_nearly_agree_are_pointed_out() {
    let sandbox = Sandbox::new();
    sandbox.write("past.csv", "winner,loser\nAnn Lee,De Witt\nann  lee,DeWitt");
    let warned = sandbox.run("import past.csv --as results").exits(0).stderr;
    assert_says(
        &warned,
        &[
            "one fighter",
            "`Ann Lee` (line 2), `ann",
            "different fighters",
            "`DeWitt` (line 3)",
        ],
    );
    assert_eq!(
        sandbox.query("SELECT name FROM fighters"),
        ["Ann Lee", "De Witt", "DeWitt"]
    );
}

#[test]
fn faulty_rows_are_listed_and_nothing_is_stored() {
    let sandbox = Sandbox::new();
    let rows = "Ann,ann,1,,\nAnn,Bob,2,,\nAnn,Bob,1,,03/04/2026\nAnn,Bob,3-1,Bob,\nAnn,Bob,0,,";
    sandbox.write("past.csv", format!("a,b,result,winner,date\n{rows}"));
    let phrases = [
        "4 faulty rows",
        "line 2: `Ann` cannot meet itself",
        "line 3: result is `2`",
        "line 4: the date `03/04/2026` could be 4 March 2026 or 3 April 2026",
        "line 5: its winner has the lower score",
        "--date-format",
    ];
    sandbox.fails("import past.csv --as results", 1, &phrases);
    assert_eq!(sandbox.files(), ["past.csv"]);
    sandbox.ok("import past.csv --as results --date-format dmy --skip-bad");
    assert_eq!(
        sandbox.query("SELECT winner_name, played_on FROM matches"),
        ["Ann|2026-04-03", "Bob|"]
    );

    sandbox.write("none.csv", "a,b,result\nAnn,Bob,");
    sandbox.fails("import none.csv --as results", 1, &["no row with a result"]);
    sandbox.fails("import none.csv --replace", 2, &["--as results"]);
}

#[test]
fn results_that_are_taken_for_a_roster_get_a_hint() {
    let sandbox = Sandbox::new();
    sandbox.write("season.csv", SEASON);
    sandbox.fails("import season.csv", 1, &["give --as results"]);
    let said = sandbox.import(
        "games.csv",
        "player,opponent,result\nAnn,Bob,win\nCy,Di,loss",
    );
    assert_says(&said, &["tourney import --as results games.csv"]);
    assert_says(
        &sandbox.ok("import --as results games.csv"),
        &["2 matches among 4 fighters"],
    );
}

#[test]
fn a_walkover_needs_a_winner() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "week.csv",
        "a,b,score,status\nAnn,Cy,2-1,\nAnn,Bob,,walkover\n",
    );
    sandbox.fails("import week.csv --as results", 1, &["line 3", "who won"]);
}

#[test]
fn a_row_of_totals_is_no_match() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "past.csv",
        "date,a,b,a_score,b_score\n2026-03-14,Ann,Bob,2,1\nTotal,,,2,1",
    );
    sandbox.ok("import past.csv --as results");
    assert_eq!(
        sandbox.query("SELECT a_name, a_score, b_score, b_name FROM matches"),
        ["Ann|2|1|Bob"]
    );
}
