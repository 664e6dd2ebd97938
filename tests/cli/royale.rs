//! Royales and their report.

use crate::sandbox::{Sandbox, assert_says, heroes};

#[test]
fn each_pair_meets_once_and_the_tallies_are_those_of_the_combats() {
    let sandbox = Sandbox::after(&[
        "battle royale --set luck=15 --steps 5000",
        "battle --resume",
    ]);
    let pairs = "SELECT count(*), count(DISTINCT a_seat * 1000 + b_seat), min(b_seat - a_seat) FROM combats";
    assert_eq!(sandbox.query(pairs), ["12720|12720|1"]);
    let record = "sum(result = 'win'), sum(result = 'loss'), sum(result = 'tie') FROM duels";
    assert_eq!(
        sandbox.query("SELECT seat, wins, losses, ties FROM standings ORDER BY 1"),
        sandbox.query(&format!("SELECT seat, {record} GROUP BY 1"))
    );
    for (section, fields, sql) in [
        (
            "classes",
            "class",
            format!("SELECT class, {record} GROUP BY 1"),
        ),
        (
            "groups",
            "group",
            format!("SELECT class, {record} WHERE class <> foe_class GROUP BY 1"),
        ),
        (
            "matchups",
            "group foe",
            format!("SELECT class, foe_class, {record} WHERE class <> foe_class GROUP BY 1, 2"),
        ),
    ] {
        let mut reported =
            sandbox.section("report", section, &format!("{fields} wins losses ties"));
        reported.sort();
        assert_eq!(reported, sandbox.query(&sql), "{section}");
    }
}

#[test]
fn standings_ascend_and_equals_share_a_place() {
    let sandbox = Sandbox::new();
    sandbox.import(
        "five.csv",
        "name,combat,durability\nTop,0,9\nLow,0,1\nTwin,0,9\nMid,0,5\nAlso,0,5\n",
    );
    sandbox.ok("battle royale --rules plain");
    let fields = "place name wins losses ties ratio";
    let expected = [
        "5|Low|0|4|0|0.0",
        "3|Mid|1|2|1|0.5",
        "3|Also|1|2|1|0.5",
        "1|Top|3|0|1|",
        "1|Twin|3|0|1|",
    ];
    assert_eq!(sandbox.section("report", "standings", fields), expected);
    assert_eq!(
        sandbox.section("report --top 1", "standings", fields),
        expected[3..]
    );
    assert!(
        sandbox
            .ok("report --format csv")
            .ends_with("Twin,SuperHero,3,0,1,inf\n")
    );
    assert_eq!(
        sandbox.query("SELECT winner_name ISNULL FROM battles"),
        ["1"]
    );
}

#[test]
fn the_format_follows_the_extension() {
    let sandbox = Sandbox::after(&["battle royale"]);
    for (file, phrases) in [
        (
            "results.txt",
            ["Child class with the most wins", "ascending order"],
        ),
        ("results.md", ["## Classes", "| SuperHero |"]),
        ("results.csv", ["place,seat,fighter_id", ",Thor,"]),
        ("results.json", ["\"classes\"", "\"standings\""]),
    ] {
        assert_eq!(sandbox.ok(&format!("report -o {file}")), "");
        assert_says(&sandbox.text(file), &phrases);
    }
    sandbox.fails("report -o results.pdf", 2, &[".pdf", "--format"]);
    sandbox.fails(
        "report -o tourney.db --format csv",
        2,
        &["the database itself"],
    );
}

#[test]
fn a_formula_without_a_result_stops_the_battle_after_its_last_good_step() {
    let sandbox = Sandbox::new();
    sandbox.import("team.csv", heroes(3) + "Vague,1,2,-,4,5,6\n");
    sandbox.write(
        "quick.toml",
        "name = 'quick'\n[[class]]\nname = 'Runner'\nattack = 'me.speed'\ndefend = '1'\n",
    );
    let phrases = ["Runner", "attack", "Vague", "coalesce", "needs"];
    sandbox.fails("check quick.toml --roster team", 1, &phrases);
    sandbox.fails("battle royale --rules quick.toml", 1, &phrases);
    assert_eq!(
        sandbox.query("SELECT status, steps FROM battles"),
        ["unfinished|2"]
    );
    sandbox.ok("verify");
}

#[test]
fn a_battle_of_more_than_a_gigabyte_needs_a_yes() {
    let sandbox = Sandbox::new();
    sandbox.import("army.csv", heroes(10_000));
    sandbox.fails("battle royale", 2, &["GB", "--yes"]);
    sandbox.fails("battle landscape --ticks 1000000", 2, &["GB", "--yes"]);
    assert_eq!(sandbox.number("SELECT count(*) FROM battles"), 0);
    sandbox.ok("battle royale --yes --steps 1");
}

#[test]
fn a_syntax_error_quotes_nothing_that_the_user_did_not_write() {
    let sandbox = Sandbox::new();
    for (condition, phrase) in [
        ("speed > 50 power", "a name stands where an operator should"),
        ("speed >", "a value is missing"),
        ("speed > > 1", "near \">\""),
    ] {
        let outcome = sandbox.run(&format!("battle royale --where '{condition}'"));
        assert_says(&outcome.stderr, &[phrase]);
    }
}
