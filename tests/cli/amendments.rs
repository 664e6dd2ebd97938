//! `tourney amend`, and the scores, boards, days and stations of a real event.

use crate::sandbox::{Sandbox, assert_says};

/// With a manual tournament called `cup` of the first so many of these.
pub fn club(size: usize, flags: &str) -> Sandbox {
    let names = "Ann Bob Cleo Dev Eli Fay Gus Hal Ida Jon Kim Lou Max Ned".split(' ');
    let sandbox = Sandbox::new();
    sandbox.import("club.txt", names.take(size).collect::<Vec<_>>().join("\n"));
    sandbox.ok(&format!("battle {flags} --manual --name cup"));
    sandbox
}

/// Side a wins every match that is ready, or becomes so.
pub fn play_out(sandbox: &Sandbox, battle: &str) {
    let ready = format!(
        "SELECT match FROM matches m JOIN battles b USING (battle_id) WHERE b.name = '{battle}' AND m.status = 'ready' LIMIT 1"
    );
    while let Some(next) = sandbox.query(&ready).pop() {
        sandbox.ok(&format!("result {battle} {next} --score 2-0"));
    }
}

fn pairs(sandbox: &Sandbox, condition: &str) -> String {
    let sql = format!(
        "SELECT ifnull(a_name, '?') || '-' || ifnull(b_name, status) FROM matches WHERE {condition} ORDER BY match"
    );
    sandbox.query(&sql).join(" ")
}

fn run_all(sandbox: &Sandbox, commands: &[&str]) {
    commands.iter().for_each(|command| _ = sandbox.ok(command));
}

#[test]
fn a_latecomer_misses_rounds_for_its_points_and_announced_pairs_stand() {
    let sandbox = club(4, "swiss --rounds 3 --bye-points 0.5");
    run_all(
        &sandbox,
        &["result cup 1 --score 1-0", "result cup 2 --score ½-½"],
    );
    let announced = pairs(&sandbox, "round = 2");
    let said = sandbox.ok("amend cup --add Zoe --points 1");
    assert_says(
        &said,
        &[
            "Zoe joins as seed 5",
            "joins the roster `club`",
            "amend cup --pair",
        ],
    );
    assert_eq!(
        pairs(&sandbox, "round = 2"),
        format!("{announced} Zoe-absent")
    );

    sandbox.ok("amend cup --pair");
    assert_eq!(pairs(&sandbox, "status = 'absent'"), "Zoe-absent");
    assert_eq!(pairs(&sandbox, "round = 2"), "Bob-Ann Zoe-Dev Cleo-bye");
    // The bye counts once its round has a result.
    let table = || {
        sandbox.section(
            "report cup",
            "standings",
            "name byes absence_points match_points",
        )
    };
    assert!(
        table().contains(&"Cleo|0|0.0|0.0".into()) && table().contains(&"Zoe|0|1.0|1.0".into())
    );
    sandbox.ok("result cup --winner Zoe");
    assert!(table().contains(&"Cleo|1|0.0|0.5".into()));
    sandbox.ok("verify cup");
}

#[test]
fn a_late_entry_is_seeded_as_the_others_were_and_an_undo_leaves_no_trace() {
    let sandbox = Sandbox::new();
    sandbox.import(
        "club.csv",
        "name,elo\nAnn,1900\nBob,1700\nCleo,1500\nDev,1800\n",
    );
    sandbox.ok("battle knockout --manual --pick Ann Bob Cleo --seed-by elo --name cup");
    sandbox.ok("amend cup --add Dev Zoe");
    let seeds = || {
        sandbox
            .query("SELECT name || seat FROM entrants ORDER BY seed")
            .join(" ")
    };
    assert_eq!(seeds(), "Ann1 Dev4 Bob2 Cleo3 Zoe5");
    assert_says(
        &sandbox.ok("result cup --undo"),
        &["the late entry of Zoe", "Zoe leaves the roster"],
    );
    assert_eq!(
        sandbox.number("SELECT count(*) FROM fighters WHERE is_current"),
        4
    );
    assert_eq!(sandbox.number("SELECT count(*) FROM standings"), 4);

    // Zoe's seat is not given to another, so the log keeps its meaning.
    sandbox.ok("amend cup --add Yan");
    assert_eq!(seeds(), "Ann1 Dev4 Bob2 Cleo3 Yan6");
    assert_eq!(
        sandbox.query("SELECT a_name FROM entries WHERE action = 'add'"),
        ["Dev", "Zoe", "Yan"]
    );
    assert_eq!(
        sandbox
            .section("odds --battle cup", "fighters", "name")
            .len(),
        5
    );
    play_out(&sandbox, "cup");
    run_all(
        &sandbox,
        &[
            "verify cup",
            "replay cup",
            "battle league --from-battle cup",
            "report compare 1 2",
            "ratings",
        ],
    );
    assert_eq!(
        sandbox.number("SELECT count(*) FROM standings WHERE battle_id = 2"),
        5
    );
}

#[test]
fn a_latecomer_takes_a_bye_and_results_keep_their_fighters() {
    let sandbox = club(6, "double");
    run_all(
        &sandbox,
        &[
            "result cup --winner Dev",
            "result cup --winner Cleo",
            "result cup 4 --winner Cleo",
        ],
    );
    let results = || {
        sandbox.query("SELECT a_name, b_name, winner_name FROM matches WHERE status = 'entered' ORDER BY 1, 2")
    };
    let before = results();
    // Bob's bye is the worse seed's, but he has played.
    assert_says(
        &sandbox.ok("amend cup --add Zoe"),
        &["in place of a bye", "Ann v Zoe"],
    );
    assert_eq!(results(), before);
    sandbox.fails("amend cup --add Yan", 1, &["no bye left for Yan"]);
    assert_eq!(
        sandbox.number("SELECT count(*) FROM fighters WHERE name = 'Yan'"),
        0
    );
    play_out(&sandbox, "cup");
    assert_eq!(
        sandbox.number("SELECT count(*) FROM standings WHERE losses = 2"),
        6
    );
    sandbox.ok("verify cup");
}

#[test]
fn a_latecomer_to_an_odd_league_meets_those_who_sat_out() {
    let sandbox = club(3, "league --legs 2");
    sandbox.ok("amend cup --add Zoe");
    assert_eq!(
        sandbox.query("SELECT count(*), max(round), max(board) FROM matches"),
        ["12|6|2"]
    );
    assert_eq!(
        sandbox.number("SELECT count(DISTINCT a_name || b_name) FROM matches"),
        12
    );
    assert_eq!(
        sandbox.section("report cup", "fixtures", "round")[..3],
        ["1", "1", "2"]
    );
}

#[test]
fn a_new_name_holds_here_and_for_the_career_but_not_in_earlier_battles() {
    let sandbox = club(3, "league");
    play_out(&sandbox, "cup");
    run_all(
        &sandbox,
        &[
            "battle knockout --manual --name next",
            "amend next --rename cleo Chloé",
        ],
    );
    let names =
        || sandbox.query("SELECT name, career_id FROM standings WHERE seat = 3 ORDER BY battle_id");
    assert_eq!(names(), ["Cleo|3", "Chloé|3"]);
    assert_eq!(
        sandbox.query("SELECT name FROM fighters WHERE is_current AND career_id = 3"),
        ["Chloé"]
    );
    run_all(
        &sandbox,
        &[
            "result next --winner Chloé",
            "verify --all",
            "fork next --at 1 --steps 0",
        ],
    );
    assert_eq!(names(), ["Cleo|3", "Chloé|3", "Chloé|3"]);
    run_all(
        &sandbox,
        &["result next --undo", "result next --undo", "verify --all"],
    );
    assert_eq!(
        sandbox.query("SELECT name FROM fighters WHERE is_current AND career_id = 3"),
        ["Cleo"]
    );
}

#[test]
fn a_new_name_does_not_change_duels_under_rules_that_read_it() {
    let sandbox = Sandbox::new();
    sandbox.import("club.txt", "Al\nBobby\nCleo\n");
    sandbox.write(
        "my.toml",
        "name = 'my'\n[[class]]\nname = 'Any'\nattack = 'length(me.name)'\ndefend = '0'",
    );
    run_all(
        &sandbox,
        &[
            "battle league --rules my.toml --steps 1",
            "amend 1 --rename Al Alexander",
            "battle --resume 1",
            "verify 1",
        ],
    );
    assert_eq!(
        sandbox.query("SELECT name FROM standings ORDER BY place"),
        ["Bobby", "Cleo", "Alexander"]
    );
}

#[test]
fn a_held_swiss_waits_and_pairs_around_absences_and_siblings() {
    let sandbox = club(6, "swiss --hold --rounds 2");
    assert_eq!(sandbox.number("SELECT count(*) FROM matches"), 0);
    sandbox.fails(
        "result cup 1 --tie",
        1,
        &["round 1 is not paired yet", "amend 1 --pair"],
    );
    run_all(
        &sandbox,
        &[
            "amend cup --absent Eli Fay --points 0.5",
            "amend cup --rejoin Eli",
            "amend cup --avoid Ann Cleo --pair",
        ],
    );
    assert_eq!(
        pairs(&sandbox, "true"),
        "Ann-Dev Cleo-Bob Eli-bye Fay-absent"
    );
    assert_says(
        &sandbox.ok("amend cup --swap Dev Cleo"),
        &["Ann and Cleo were to be kept apart"],
    );
    sandbox.ok("amend cup --swap Eli Cleo");
    assert_eq!(
        pairs(&sandbox, "true"),
        "Ann-Eli Dev-Bob Cleo-bye Fay-absent"
    );
    sandbox.ok("result cup --board 1 --tie");
    assert_says(
        &sandbox.ok("result cup --board 2 --tie"),
        &["Pair round 2 with: tourney amend cup --pair"],
    );
    assert_eq!(
        sandbox
            .section("odds --battle cup", "fighters", "name")
            .len(),
        6
    );
    assert_says(&sandbox.ok("amend cup --rounds 1"), &["Champion: Cleo"]);
    assert_eq!(sandbox.query("SELECT rounds FROM tournaments"), ["1"]);
    sandbox.ok("verify cup");
}

#[test]
fn a_table_takes_adjustments_and_leaves_a_void_fighter_out() {
    let sandbox = club(4, "league");
    sandbox.write(
        "week.csv",
        "a,b,score\nAnn,Dev,5-0\nBob,Cleo,1-1\nAnn,Bob,0-1\n",
    );
    run_all(
        &sandbox,
        &["result cup --file week.csv", "result cup --withdraw Dev"],
    );
    let table = |flags: &str| {
        sandbox.section(
            &format!("report cup {flags}"),
            "standings",
            "name match_points played forfeit_wins adjustment score_for",
        )
    };
    assert_eq!(table("--top 1"), ["Bob|7.0|2|1|0.0|2"]);
    run_all(
        &sandbox,
        &[
            "amend cup --void Dev",
            "amend cup --adjust Bob=-3.5 --why late",
        ],
    );
    assert_eq!(
        table(""),
        [
            "Cleo|1.0|1|0|0.0|1",
            "Bob|0.5|2|0|-3.5|2",
            "Ann|0.0|1|0|0.0|0"
        ]
    );
    assert_eq!(
        table("--round 1 --top 1"),
        ["Bob|1.0|1|0|0.0|1", "Cleo|1.0|1|0|0.0|1"]
    );
    assert_says(
        &sandbox.ok("report cup"),
        &[
            "Adjusted: Bob by -3.5 points (late)",
            "their matches left out: Dev",
        ],
    );
    sandbox.ok("amend cup --rejoin Dev");
    assert_eq!(
        sandbox.number("SELECT count(*) FROM matches WHERE status = 'ready'"),
        3
    );
}

#[test]
fn sets_halves_and_shoot_outs_are_stored_as_the_match_has_its_sides() {
    let sandbox = club(4, "knockout --best-of 3 --finals-best-of 5");
    sandbox.fails(
        "result cup 1 --score 3-0",
        1,
        &["best of 3, and cannot end 3-0", "has won 2"],
    );
    sandbox.fails("result cup 1 --score 11-9", 1, &["cannot end 11-9"]);
    let said = sandbox.ok("result cup --winner Dev --score 11-9,9-11,11-5");
    assert_says(&said, &["Dev beats Ann 2-1 (11-9, 9-11, 11-5)"]);
    assert_eq!(
        sandbox.query("SELECT match, set_number, a_points, b_points FROM sets"),
        ["1|1|9|11", "1|2|11|9", "1|3|5|11"]
    );
    sandbox.fails(
        "result cup 1 --score 9-11,11-9,6-11",
        1,
        &["decided already"],
    );
    sandbox
        .run_with_input("battle --resume cup --ask --steps 1", "1½-1½ (3-4)\n")
        .exits(0);
    assert_eq!(sandbox.query("SELECT a_score, b_score, a_shootout, b_shootout, winner_name FROM matches WHERE match = 2"), ["1.5|1.5|3|4|Cleo"]);
    sandbox.fails("result cup 3 --score 2-0", 1, &["best of 5"]);
    sandbox.write("final.csv", "a,b,score\nCleo,Dev,11-1 11-2 11-3\n");
    sandbox.ok("result cup --file final.csv");
    assert_eq!(
        sandbox.query("SELECT a_points FROM sets WHERE match = 3"),
        ["1", "2", "3"]
    );
    sandbox.ok("verify cup");
}

#[test]
fn a_match_keeps_its_day_and_its_station() {
    let sandbox = club(6, "league --stations 2");
    let on = || {
        sandbox
            .query("SELECT station, match FROM matches WHERE station NOTNULL ORDER BY 1")
            .join(" ")
    };
    assert_eq!(on(), "1|1 2|2");
    assert_says(
        &sandbox.ok("result cup 1 --tie --date 2026-03-01"),
        &["Now on: Match 3", "at station 1"],
    );
    assert_eq!(on(), "1|3 2|2");
    sandbox.write(
        "days.csv",
        "date,match,score,status\n2026-04-01,4,,\n2026-04-02,5,,postponed\nTBD,6,,\n",
    );
    assert_says(
        &sandbox.ok("result cup --file days.csv"),
        &["Entered 0 results; 3 not played yet; 1 of those given a day"],
    );
    run_all(
        &sandbox,
        &[
            "result cup --board 1 --round 3 --date 2026-04-08",
            "result cup --file days.csv",
        ],
    );
    let days = "SELECT match, played_on, scheduled_on FROM matches WHERE ifnull(played_on, scheduled_on) NOTNULL";
    assert_eq!(
        sandbox.query(days),
        ["1|2026-03-01|", "4||2026-04-01", "7||2026-04-08"]
    );
    assert_eq!(sandbox.steps(), 3);
    sandbox.fails("result cup 2 --tie --date 2999-01-01", 1, &["yet to come"]);
}

#[test]
fn a_pairing_sheet_has_the_points_before_its_round_and_can_be_filled_in() {
    let sandbox = club(5, "swiss");
    run_all(
        &sandbox,
        &["result cup 1 --score 1-0", "result cup 2 --score ½-½"],
    );
    let sheet = |round: u32| {
        sandbox.section(
            &format!("report cup --round {round}"),
            "pairings",
            "board a_name a_total result b_name b_total",
        )
    };
    assert_eq!(
        sheet(1),
        [
            "1|Ann|0.0|1-0|Cleo|0.0",
            "2|Dev|0.0|½-½|Bob|0.0",
            "|Eli|0.0|bye||"
        ]
    );
    assert_eq!(sheet(2)[0], "1|Bob|0.5||Ann|1.0");
    assert_says(
        &sandbox.ok("report cup --round 2 --title Friday --format html"),
        &["<h1>Friday", "blank", "Standings before round 2"],
    );
    sandbox.fails(
        "report cup --round 3",
        2,
        &["round 3 has no matches", "from 1 to 2"],
    );
    sandbox.write(
        "sheet.csv",
        sandbox
            .ok("report cup --section pairings --format csv")
            .replace("ready,,", "ready,0-1,"),
    );
    assert_says(
        &sandbox.ok("result cup --file sheet.csv"),
        &["Entered 2 results"],
    );
}

#[test]
fn upsets_are_marked_only_where_seeds_are_a_ranking() {
    for (flags, is_marked) in [
        ("", false),
        ("--seed-by random", false),
        ("--seed-by 'length(name)'", true),
    ] {
        let sandbox = club(2, &format!("knockout {flags}"));
        sandbox.ok("result cup 1 --score 0-1");
        let said = sandbox.ok("report cup");
        assert_eq!(said.contains("! #1"), is_marked, "{said}");
        assert!(said.starts_with("Battle 1 (cup): knockout, roster club\n"));
        assert_eq!(
            sandbox.section("report cup", "matches", "is_upset remark"),
            ["true|upset"]
        );
    }
}

#[test]
fn what_cannot_be_done_is_refused_with_a_way_out_and_writes_nothing() {
    let sandbox = club(4, "swiss --rounds 2");
    run_all(
        &sandbox,
        &[
            "result cup 1 --score 1-0",
            "battle league --manual --name league",
            "battle knockout --manual --name ko",
            "result ko 1 --score 1-0",
            "battle swiss --rules heroes --challengers 4 --roster sample-heroes --name heroes --steps 0",
        ],
    );
    let before = sandbox.digest();
    for (command, code, phrases) in [
        (
            "cup --absent Zed",
            1,
            &["`Zed` is not in this tournament"][..],
        ),
        ("cup --absent Cloe", 1, &["did you mean `Cleo`"]),
        ("cup --absent Ann Ann", 1, &["absent from round 2 already"]),
        (
            "cup --absent Ann --round 1",
            1,
            &["round 1 has begun", "--forfeit Ann"],
        ),
        (
            "cup --absent Ann Bob Cleo",
            1,
            &["fewer than two", "--rounds"],
        ),
        ("cup --absent Ann --points 2", 2, &["from 0 to 1"]),
        (
            "cup --add Zoe zoe",
            1,
            &["Zoe is in this tournament already"],
        ),
        (
            "cup --add ann",
            1,
            &["Ann is in this tournament already", "an initial"],
        ),
        ("cup --add ' '", 2, &["cannot be blank"]),
        (
            "cup --rename Ann bob",
            1,
            &["name of a fighter in this tournament already"],
        ),
        (
            "cup --swap Ann Bob",
            1,
            &["match 1 is decided", "result 1 --undo"],
        ),
        ("cup --swap Bob Bob", 2, &["Bob is named twice"]),
        ("cup --pair", 1, &["round 1 has begun", "--swap"]),
        ("cup --rejoin Ann", 1, &["has not withdrawn"]),
        ("cup --rounds 4", 1, &["from 1 to 3"]),
        ("cup --order Ann Bob", 1, &["not over"]),
        ("cup --void Ann", 2, &["only a league", "--adjust"]),
        ("cup --adjust Ann=0", 2, &["other than 0"]),
        ("cup --adjust Ann", 2, &["as in Ann=-1"]),
        ("cup --add Zoe --why late", 2, &["--why does not apply"]),
        ("cup --add Zoe --void Ann", 2, &["cannot be used with"]),
        ("league --absent Ann", 2, &["only a Swiss", "--forfeit Ann"]),
        ("league --swap Ann Bob", 2, &["any order"]),
        ("league --void Ann", 1, &["result 2 --withdraw Ann"]),
        ("league --add Zoe --points 1", 2, &["leave out --points"]),
        ("ko --add Zoe", 1, &["no bye left", "--undo"]),
        ("ko --adjust Ann=1", 2, &["no points to adjust"]),
        ("ko --avoid Ann Bob", 2, &["--swap"]),
        ("ko --swap Ann Bob", 1, &["different rounds"]),
        ("heroes --add Zoe", 1, &["has to be in its roster"]),
    ] {
        sandbox.fails(&format!("amend {command}"), code, phrases);
    }
    assert_eq!(sandbox.digest(), before);
}

#[test]
fn tournaments_of_release_2_take_amendments_and_finish() {
    let sandbox = Sandbox::with_fixture("format-2-tournaments.db");
    run_all(
        &sandbox,
        &[
            "amend manual-paused --add Hal --points 0.5",
            "amend manual-paused --rename Bob Rob",
            "amend manual-paused --absent Ann",
            "amend manual-paused --swap Rob Dev",
            "amend manual-done --rejoin Bob",
            "amend manual-done --rounds 4",
            "amend simulated-paused --add Thor",
            "amend simulated-paused --adjust Thor=1",
            "battle --resume simulated-paused",
            "amend forfeited-done --order Dev Cleo",
        ],
    );
    ["manual-paused", "manual-done"]
        .iter()
        .for_each(|name| play_out(&sandbox, name));
    sandbox.ok("verify --all");
    assert_eq!(
        sandbox.query("SELECT DISTINCT status FROM battles"),
        ["finished"]
    );
    assert_eq!(
        pairs(&sandbox, "battle_id = 4 AND status = 'absent'"),
        "Hal-absent Hal-absent Ann-absent"
    );
    assert_eq!(
        sandbox.query("SELECT name FROM standings WHERE battle_id = 5 ORDER BY place"),
        ["Ann", "Bob", "Dev", "Cleo"]
    );
}

#[test]
fn a_board_is_refused_where_it_could_mean_several_matches() {
    let sandbox = club(3, "league");
    run_all(
        &sandbox,
        &[
            "result cup 1 --score 1-0",
            "result cup 2 --score 1-0",
            "amend cup --add Dev",
        ],
    );
    sandbox.fails(
        "result cup --board 1 --score 1-0",
        2,
        &["round 2 has begun", "--round"],
    );
    assert_says(
        &sandbox.ok("result cup --round 3 --board 1 --score 1-0"),
        &["Match 3"],
    );
    assert_says(
        &sandbox.ok("result cup --round 1 --board 1 --score 1-0"),
        &["there already", "Match 1"],
    );

    let sandbox = club(8, "double");
    (1..=4).for_each(|board| _ = sandbox.ok(&format!("result cup --board {board} --score 1-0")));
    sandbox.fails(
        "result cup --round 2 --board 1 --score 1-0",
        2,
        &["several matches on board 1"],
    );
}

#[test]
fn one_who_rejoins_between_rounds_leaves_the_finished_one_alone() {
    let sandbox = club(4, "swiss --hold --rounds 3");
    run_all(
        &sandbox,
        &[
            "amend cup --pair",
            "result cup --withdraw Bob",
            "result cup 1 --score 1-0",
            "amend cup --rejoin Bob --pair",
        ],
    );
    assert_eq!(
        sandbox.query("SELECT status FROM matches"),
        ["entered", "forfeit", "ready", "ready"]
    );
}

#[test]
fn a_correction_keeps_the_day_and_the_sets_that_it_does_not_change() {
    let sandbox = club(3, "league");
    let stored = || {
        sandbox.query("SELECT played_on, (SELECT count(*) FROM sets) FROM matches WHERE match = 1")
    };
    sandbox.ok("result cup 1 --score 11-9,11-5 --date 2024-12-01");
    sandbox.ok("result cup 1 --score 2-0 --date 2024-12-02 --replace");
    assert_eq!(stored(), ["2024-12-02|2"]);
    sandbox.ok("result cup 1 --score 2-1 --replace");
    assert_eq!(stored(), ["2024-12-02|0"]);
}

#[test]
fn an_order_by_hand_lapses_when_others_share_the_place() {
    let sandbox = club(3, "league --tiebreak wins");
    run_all(
        &sandbox,
        &[
            "result cup 1 --winner Bob",
            "result cup 2 --winner Ann",
            "result cup 3 --tie",
            "amend cup --order Bob",
        ],
    );
    assert_says(
        &sandbox.ok("report cup"),
        &["Champion: Bob", "Put in order by hand: Bob."],
    );
    run_all(
        &sandbox,
        &[
            "result cup 1 --tie --replace",
            "result cup 2 --winner Cleo --replace",
            "result cup 3 --winner Bob --replace",
        ],
    );
    assert_eq!(
        sandbox.query("SELECT name FROM standings WHERE place = 1 ORDER BY name"),
        ["Bob", "Cleo"]
    );
    assert!(!sandbox.ok("report cup").contains("by hand"));
}

#[test]
fn rows_that_are_at_odds_or_unfinished_are_not_taken_for_results() {
    let sandbox = club(4, "league");
    for (file, phrase) in [
        ("white,black,result,winner\nAnn,Bob,½-½,Ann", "disagree"),
        ("white,black,score,result\nAnn,Bob,½-½,0-1", "disagree"),
        ("home,away,score\nAnn,Bob,3-1 0-1", "no score"),
    ] {
        sandbox.write("week.csv", file);
        sandbox.fails("result cup --file week.csv", 1, &[phrase]);
    }
    sandbox.write(
        "week.csv",
        "winner,loser,score\nBob,Dev,3-6 1-2\nCleo,Dev,6-4 3-6",
    );
    sandbox.ok("result cup --file week.csv");
    let decided = "SELECT winner_name, a_score FROM matches WHERE status = 'entered' ORDER BY 1";
    assert_eq!(sandbox.query(decided), ["Bob|", "Cleo|"]);

    // As release 2 stored a result in sets.
    sandbox.write("week.csv", "winner,loser,score\nBob,Dev,6-3 6-2");
    assert_says(
        &sandbox.ok("result cup --file week.csv"),
        &["1 there already"],
    );
}

#[test]
fn a_pairing_sheet_with_every_sort_of_result_is_read_back() {
    let sandbox = club(8, "knockout");
    run_all(
        &sandbox,
        &[
            "result cup 1 --forfeit Ann",
            "result cup 2 --forfeit Eli --score 3-0",
            "result cup 3 --score '2-2 (4-3)'",
        ],
    );
    sandbox.ok("report cup --round 1 --section pairings -o sheet.csv");
    assert_says(
        &sandbox.ok("result cup --file sheet.csv"),
        &["Entered 0 results; 3 there already"],
    );
}

#[test]
fn a_latecomer_leaves_no_trace_when_undone_and_is_told_of_points_that_go() {
    let sandbox = club(3, "swiss");
    run_all(
        &sandbox,
        &[
            "amend cup --add Clio",
            "result cup --undo",
            "amend cup --rename Cleo Clio",
        ],
    );
    assert!(!sandbox.ok("report cup --round 1").contains('#'));
    let said = sandbox.ok("amend cup --add Dev --points 1 --pair");
    assert_says(&said, &["Dev no longer has 1 point for missing round 1."]);
}

#[test]
fn a_sample_keeps_its_names_and_a_qualifier_who_left_the_roster_is_named() {
    let sandbox =
        Sandbox::after(&["battle knockout --manual --roster sample-heroes --pick Thor Loki"]);
    sandbox.fails("amend 1 --rename Thor Tor", 1, &["is a sample"]);

    let sandbox = club(2, "league");
    sandbox.ok("amend cup --add Gus");
    play_out(&sandbox, "cup");
    sandbox.import("club.txt", "Ann\nBob");
    sandbox.fails(
        "battle knockout --from-battle cup",
        1,
        &["no longer has Gus"],
    );
    sandbox.import("club.txt", "Ann\nBob\nGus");
    sandbox.ok("battle knockout --from-battle cup");
}

#[test]
fn each_battle_of_an_event_keeps_its_own_notes_and_the_scoring_is_told_once() {
    let sandbox = club(3, "league --event club");
    run_all(
        &sandbox,
        &[
            "battle league --manual --event club",
            "result 1 --withdraw Bob",
            "result 2 --withdraw Bob",
        ],
    );
    let report = sandbox.ok("report --event club");
    assert_eq!(
        ["Withdrawn: Bob.", "A win is worth"].map(|note| report.matches(note).count()),
        [2, 1]
    );
}

#[test]
fn a_new_name_in_one_night_holds_for_a_season_of_several_rosters() {
    let sandbox = club(2, "league --event club");
    sandbox.import("guests.txt", "Ann\nZoe");
    for (night, roster) in [("two", "guests"), ("three", "club")] {
        sandbox.ok(&format!(
            "battle league --manual --event club --name {night} --roster {roster}"
        ));
    }
    sandbox.ok("amend three --rename Bob Rob");
    ["cup", "two", "three"]
        .iter()
        .for_each(|night| play_out(&sandbox, night));
    let mut season = sandbox.section(
        "report --event club --place-points 2,1",
        "season",
        "name battles",
    );
    season.sort();
    assert_eq!(season, ["Ann|3", "Rob|2", "Zoe|1"]);
}
