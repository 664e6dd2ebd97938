//! Simulated tournaments: starting, chaining and reporting them.

use crate::sandbox::{Sandbox, assert_says, participants};

const KINDS: [&str; 4] = ["knockout", "double", "swiss", "league"];

#[test]
fn each_kind_runs_in_an_empty_folder_pauses_replays_and_is_one_title() {
    for kind in KINDS {
        let sandbox = Sandbox::new();
        let told = sandbox.ok(&format!("battle {kind} --seed-by 1 --seed 3"));
        assert_says(&told, &["Match 1, round 1: ", "An upset: seed", "hampion"]);
        assert_eq!(
            sandbox.ok("replay"),
            told.replace("See more with: tourney report 1\n", "")
        );
        sandbox.ok("verify");

        let paused = Sandbox::after(&[
            &format!("battle {kind} --seed-by 1 --seed 3 --steps 9"),
            "battle --resume --next-round",
        ]);
        let in_round_one =
            paused.number("SELECT count(*) FROM matches WHERE stage = 'main' AND round = 1");
        assert_eq!(paused.steps(), in_round_one);
        paused.ok("battle --resume --quiet");
        assert_eq!(paused.digest(), sandbox.digest());

        let titles = sandbox.section("report history", "hall_of_fame", "titles");
        let champions = sandbox.number("SELECT count(winner_seat) FROM battles");
        assert_eq!(
            titles
                .iter()
                .map(|titles| titles.parse::<i64>().unwrap())
                .sum::<i64>(),
            champions
        );
        assert_eq!(
            sandbox.number("SELECT count(*) FROM duels"),
            2 * sandbox.steps()
        );
    }
}

#[test]
fn other_names_of_the_formats_are_understood() {
    let names = [
        "bracket",
        "single-elimination",
        "double-elimination",
        "round-robin",
    ];
    let sandbox = Sandbox::new();
    names
        .iter()
        .for_each(|name| _ = sandbox.ok(&format!("battle {name} -q")));
    assert_eq!(
        sandbox.query("SELECT kind FROM battles"),
        ["knockout", "knockout", "double", "league"]
    );
}

#[test]
fn a_match_ends_when_the_lead_exceeds_the_games_left() {
    let sandbox = Sandbox::after(&[
        "battle league --rules heroes --challengers 12 --set luck=90 --best-of 5 --seed 1",
    ]);
    let lengths = "SELECT DISTINCT max(a_score, b_score), (SELECT count(*) FROM games g WHERE g.match = m.match)
                   FROM matches m WHERE a_score + b_score = (SELECT count(*) FROM games g WHERE g.match = m.match) ORDER BY 2";
    assert_eq!(sandbox.query(lengths), ["3|3", "3|4", "3|5"]);
    assert_says(
        &sandbox.run("battle knockout --best-of 3").exits(0).stderr,
        &["the rules `classic` have no luck"],
    );
}

#[test]
fn bad_terms_are_refused_before_a_file_is_made() {
    let sandbox = Sandbox::new();
    for (flags, code, phrase) in [
        (
            "league --third-place",
            2,
            "--third-place does not apply to a league battle",
        ),
        ("knockout --points 3,1,0", 2, "it is for: swiss, league"),
        (
            "ring --manual",
            2,
            "--manual does not apply to a ring battle",
        ),
        ("swiss --challengers 6 --rounds 6", 2, "from 1 to 5"),
        ("league --legs 0", 2, "cannot have 0 legs"),
        ("double --best-of 4", 2, "an odd number"),
        ("swiss --points 1,2,0", 2, "a tie lies between them"),
        ("swiss --points 1,0.333,0", 2, "two decimals"),
        ("swiss --tiebreak wins,wins", 2, "names wins twice"),
        ("swiss --seed-by class", 1, "not a number"),
        ("swiss --seed-by rating", 1, "no attribute `rating`"),
        ("knockout --advance 2", 2, "--from-battle"),
    ] {
        sandbox.fails(&format!("battle {flags}"), code, &[phrase]);
        assert_eq!(sandbox.files(), [""; 0], "{flags}");
    }
    sandbox.import("crowd.txt", participants(2049));
    sandbox.fails("battle swiss", 2, &["at most 2,048 fighters"]);
    sandbox.fails(
        "battle league --challengers 1000 --legs 6",
        2,
        &["from 1 to 5"],
    );
    assert_eq!(sandbox.number("SELECT count(*) FROM battles"), 0);
}

fn seeds(sandbox: &Sandbox, battle: u32) -> String {
    sandbox
        .query(&format!(
            "SELECT name FROM standings WHERE battle_id = {battle} ORDER BY seat"
        ))
        .join(" ")
}

#[test]
fn seeds_come_from_a_formula_a_lot_or_a_list() {
    let sandbox = Sandbox::new();
    sandbox.import(
        "club.csv",
        "name,rating\nAnn,\nBob,1500\nCy,1800\nDee,1500\nEli,900",
    );
    sandbox.write("picks.txt", "\u{feff}eli\r\n\r\nid:1\r\nCy\r\n");
    let unrated = sandbox
        .run("battle swiss --manual --seed-by rating")
        .exits(0)
        .stderr;
    assert_says(&unrated, &["no value for 1 fighter (Ann)"]);
    for flags in [
        "--seed-by=-rating",
        "--pick-file picks.txt",
        "--seed-by random --seed 1",
        "--seed-by random --seed 1",
    ] {
        sandbox.ok(&format!("battle knockout --manual {flags}"));
    }
    assert_eq!(
        [1, 2, 3].map(|battle| seeds(&sandbox, battle)),
        ["Cy Bob Dee Eli Ann", "Eli Bob Dee Cy Ann", "Eli Ann Cy"]
    );
    assert!(seeds(&sandbox, 4) == seeds(&sandbox, 5) && seeds(&sandbox, 4) != "Ann Bob Cy Dee Eli");
}

#[test]
fn groups_lead_to_a_knockout_under_their_rules() {
    let sandbox = Sandbox::new();
    let players = (1..=9)
        .map(|n| format!("P{n},{}\n", 100 - n))
        .collect::<String>();
    sandbox.import("club.csv", format!("name,skill\n{players}"));
    sandbox.write(
        "skill.toml",
        "name = 'skill'\nclass = [{ name = 'Player', attack = 'me.skill', defend = '0' }]",
    );
    for group in ["P1 P4 P7", "P2 P5 P8", "P3 P6 P9"] {
        sandbox.ok(&format!("battle league --rules skill.toml --pick {group}"));
    }
    sandbox.ok("battle knockout --from-battle 1 --from-battle 2 3 --advance 2");
    // No group has both of its fighters in one half.
    assert_eq!(seeds(&sandbox, 4), "P1 P2 P3 P5 P6 P4");
    assert_eq!(
        sandbox.query("SELECT rules, winner_name FROM battles WHERE battle_id = 4"),
        ["skill|P1"]
    );

    sandbox.fails(
        "battle league --from-battle 4 --advance 3",
        1,
        &["place 3 of battle 4 is shared by P3, P5", "--advance 4"],
    );
    sandbox.fails(
        "battle league --from-battle 1 --advance 4",
        2,
        &["which has 3 fighters"],
    );
    sandbox.ok("battle swiss --roster sample-heroes --challengers 4 --steps 1");
    sandbox.fails(
        "battle league --from-battle 5",
        1,
        &["unfinished", "--resume 5"],
    );
    sandbox.fails("battle league --from-battle 1 5", 1, &["different rosters"]);
}

#[test]
fn a_bracket_is_drawn_whole_or_by_rounds() {
    let sandbox = Sandbox::after(&["battle knockout --seed-by 1 --seed 1 -q"]);
    let bracket = |columns: usize| {
        sandbox
            .shell(&format!(
                "COLUMNS={columns} tourney report --section bracket"
            ))
            .exits(0)
            .stdout
    };
    for columns in [30, 60, 200] {
        let drawn = bracket(columns);
        assert!(
            drawn
                .lines()
                .all(|line| console::measure_text_width(line) <= columns),
            "{drawn}"
        );
        assert!(
            (1..=29).all(|number| drawn.matches(&format!("#{number} ├")).count() == 1),
            "{drawn}"
        );
        let is_whole = drawn
            .lines()
            .any(|line| line.contains("Round 1") && line.contains("Final"));
        assert_eq!(is_whole, columns == 200);
        assert_eq!(
            drawn.matches("! #").count() as i64,
            sandbox.number("SELECT sum(winner_seat = max(a_seat, b_seat)) FROM matches")
        );
    }
}

#[test]
fn odds_are_exact_for_a_knockout_and_simulated_for_the_rest() {
    let sandbox = Sandbox::new();
    sandbox.import("four.txt", "Ann,Mage\nBob,Mage\nCy,Mage\nDee,Rogue");
    sandbox.ok("battle knockout --steps 0");
    assert_eq!(
        sandbox.section("odds --battle 1", "fighters", "name probability method"),
        [
            "Ann|0.5|exact",
            "Bob|0.25|exact",
            "Cy|0.25|exact",
            "Dee|0.0|exact"
        ]
    );
    assert_eq!(
        sandbox.section("odds --battle 1", "reach", "name final")[..2],
        ["Ann|1.0", "Bob|0.5"]
    );
    sandbox.ok("battle league --steps 0");
    assert_says(
        &sandbox.ok("odds --battle 2 --trials 50"),
        &[
            "50 simulated battles",
            "100.0%, nobody has first place alone",
        ],
    );
    sandbox.ok("battle league --manual");
    assert_says(&sandbox.ok("odds --battle 3"), &["to be equally strong"]);
}

#[test]
fn a_tampered_tournament_fails_verification_and_never_panics() {
    let start = Sandbox::after(&[
        "battle swiss --challengers 7 --seed 1 --steps 1",
        "result 1 2 --score 2-0",
        "battle --resume",
        "battle double --challengers 5 --seed 1",
    ]);
    for (edit, phrase) in [
        (
            "UPDATE _matches SET winner_seat = 9 WHERE match = 1",
            "a row of `matches` is altered (match 1)",
        ),
        (
            "DELETE FROM _matches WHERE match = 4",
            "a row of `matches` is missing (match 4)",
        ),
        ("UPDATE _entries SET a_score = 3", "a_score is 2, not 3"),
        (
            "UPDATE _entries SET match = 50",
            "the entry of step 2 cannot have been made",
        ),
        (
            "UPDATE _pairings SET b_seat = 9 - b_seat WHERE step = 0 AND position < 3",
            "round 1 does not pair everyone once",
        ),
        (
            "UPDATE _pairings SET a_seat = b_seat, b_seat = a_seat WHERE step = 0 AND position = 1",
            "round 1 is not paired as its rules have it",
        ),
        (
            "UPDATE _pairings SET b_seat = a_seat WHERE step = 0 AND position = 1",
            "round 1 does not pair everyone once",
        ),
        (
            "UPDATE _games SET outcome = 3 WHERE step = 1",
            "a row of `games` is altered",
        ),
        ("UPDATE _scores SET match_points = 1", "match_points is 1"),
        ("UPDATE _tournaments SET best_of = 0", "battle 1 differs"),
    ] {
        let sandbox = start.fork();
        sandbox.database().execute_batch(edit).unwrap();
        sandbox.fails("verify --all", 3, &[phrase]);
        for command in ["report 1", "report 2", "replay 1", "result 1 --undo"] {
            assert!(
                matches!(sandbox.run(command).code, Some(0 | 1)),
                "{command} after {edit}"
            );
        }
    }
}
