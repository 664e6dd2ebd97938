//! `tourney fork`, and how a fork shows elsewhere.

use crate::sandbox::{Sandbox, assert_says};

const ROYALE: &str = "battle royale --rules heroes --challengers 20 --seed 1 -q";
const WORLD: &str = "battle landscape --scenario hawks --ticks 60 --frames-every 7 --seed 1 -q";

#[test]
fn later_steps_are_those_of_the_changed_rules_and_seed() {
    let sandbox = Sandbox::after(&[
        "battle royale --rules heroes --all --seed 1 -q",
        "battle royale --rules heroes --all --set luck=50 --seed 9 -q",
        "fork 1 --at 1000 --set luck=50 --seed 9 -q",
    ]);
    let combats = |battle: u32, which: &str| {
        sandbox.query(&format!(
            "SELECT combat, winner_seat, a_attack FROM combats
             WHERE battle_id = {battle} AND combat {which} 1000 ORDER BY 1"
        ))
    };
    assert_eq!(combats(3, "<="), combats(1, "<="));
    assert_eq!(combats(3, ">"), combats(2, ">"));
    assert_ne!(combats(3, ">"), combats(1, ">"));
    let sql = "SELECT seed, forked_from, forked_at FROM battles WHERE battle_id = 3";
    assert_eq!(sandbox.query(sql), ["9|1|1000"]);
    let sql =
        "SELECT from_step, seed, definition LIKE '%luck = 50%' FROM segments WHERE battle_id = 3";
    assert_eq!(sandbox.query(sql), ["0|1|0", "1001|9|1"]);
}

#[test]
fn an_intervention_comes_before_the_next_tick_as_an_event_does() {
    let sandbox = Sandbox::after(&[WORLD]);
    sandbox.ok("fork 1 --at 31 --cull squirrel=0.5 --add hawk=3 --set oak.growth=0.1 --ticks 80");
    let event = "[[event]]\ntick = 32\nset.oak.growth = 0.1\ncull.squirrel = 0.5\nadd.hawk = 3";
    sandbox.write("same.toml", sandbox.ok("show scenario hawks") + event);
    sandbox.ok("battle --scenario same.toml --ticks 80 --seed 1 -q");
    let ticks = |battle: u32| {
        let sql = "SELECT tick, species, population, energy FROM ticks WHERE battle_id =";
        sandbox.query(&format!("{sql} {battle}"))
    };
    assert_eq!(ticks(2), ticks(3));
    let culled = "SELECT DISTINCT died_tick FROM agents WHERE battle_id = 2 AND cause = 'culled'";
    assert_eq!(sandbox.query(culled), ["32"]);
}

#[test]
fn what_if_the_other_had_won() {
    let sandbox = Sandbox::after(&["battle knockout --challengers 4 --seed 1 --name cup -q"]);
    let loser = "SELECT iif(winner_seat = a_seat, b_name, a_name) FROM matches WHERE match = 3";
    let loser = sandbox.query(loser).remove(0);
    sandbox.ok("fork cup --at 2 --steps 0 --name other");
    sandbox.ok(&format!("result other --winner '{loser}'"));
    let champions = sandbox.query("SELECT winner_name FROM battles ORDER BY battle_id");
    assert!(champions[0] != loser && champions[1] == loser);
    sandbox.ok("verify --all");
}

#[test]
fn a_fork_counts_in_no_history_career_or_rating() {
    let sandbox = Sandbox::after(&[ROYALE]);
    let names = sandbox.query("SELECT name FROM standings LIMIT 2");
    let fighter = format!("report fighter '{}'", names[0]);
    let versus = format!("{fighter} --versus '{}'", names[1]);
    let reports = || ["report history", "ratings", &fighter, &versus].map(|it| sandbox.json(it));
    let before = reports();
    sandbox.ok("fork 1 --at 10 --set luck=50 -q");
    assert_eq!(reports(), before);
    assert_eq!(sandbox.json("list battles")[1]["forked_at"], 10);
}

#[test]
fn a_comparison_marks_where_two_battles_part() {
    let sandbox = Sandbox::after(&[
        WORLD,
        "fork 1 --at 30 --cull squirrel=1 -q",
        "fork 2 --at 40 --seed 2 -q",
        "fork 1 --at 20 --seed 3 -q",
        WORLD,
    ]);
    let parting = |pair| {
        sandbox.section(
            &format!("report compare {pair}"),
            "fork",
            "last_shared_step",
        )
    };
    let found = ["1 2", "3 2", "1 3", "3 4", "1 5"].map(|pair| parting(pair).join(""));
    assert_eq!(found, ["30", "40", "30", "20", ""]);

    let text = sandbox.ok("report compare 1 2");
    assert_says(
        &text,
        &[
            "They part after tick 30.",
            "they part at 30",
            "event at 31.cull.squirrel",
        ],
    );
    let top_of = |curve| {
        text.lines()
            .skip_while(|line| *line != curve)
            .nth(1)
            .unwrap()[..7]
            .to_owned()
    };
    assert_eq!(top_of("squirrel in a"), top_of("squirrel in b"));
    let page = sandbox.ok("report compare 1 2 --format html");
    assert_eq!(page.matches(">they part at 30<").count(), 3);
}

#[test]
fn a_comparison_names_the_result_that_was_entered_in_a_fork() {
    let sandbox = Sandbox::after(&[
        "battle knockout --pick Loki Merlin Circe Medea --seed 1 -q",
        "fork 1 --at 0 --steps 0 -q",
        "result 2 1 --score 2-0",
    ]);
    let winner_and_loser = sandbox.query(
        "SELECT a_name || ' beats ' || b_name FROM matches WHERE battle_id = 2 AND match = 1",
    );
    let differences = || sandbox.section("report compare 1 2", "definitions", "key a b");
    assert_eq!(
        differences(),
        [format!("entered for match 1||{} 2-0", winner_and_loser[0])]
    );
    sandbox.ok("result 2 --undo");
    assert!(differences().is_empty());
}

#[test]
fn a_fork_that_cannot_be_is_refused_and_nothing_is_stored() {
    let sandbox = Sandbox::after(&[ROYALE, WORLD, "battle league --manual --challengers 3 -q"]);
    let rules =
        "name = 'sizes'\nparams.bar = 50\n[[class]]\nname = 'Big'\nwhen = 'me.strength > bar'
                 [[class]]\nname = 'Small'";
    sandbox.write("sizes.toml", rules);
    sandbox.ok("battle royale --roster sample-heroes --rules sizes.toml -q");
    sandbox.write("past.csv", "winner,loser\nAda,Bo\n");
    sandbox.ok("import past.csv --as results");
    let before = sandbox.digest();
    for (flags, code, phrase) in [
        ("1 --at 191", 2, "only 190 combats"),
        ("1 --at 190 --seed 2", 2, "would alter nothing"),
        ("1 --at 5 --set brwan=1", 1, "brawn"),
        (
            "1 --at 5 --add oak=1",
            2,
            "--add does not apply to a royale",
        ),
        (
            "2 --at 5 --add owl=1",
            1,
            "--add: there is no species `owl`",
        ),
        ("2 --at 5 --add oak=1 --add oak=2", 2, "names oak twice"),
        ("2 --at 5 --cull oak=50", 1, "--cull: 50 is out of range"),
        (
            "2 --at 5 --set oak.count=3",
            1,
            "`oak.count` may not change",
        ),
        ("2 --at 5 --set width=30", 1, "`width` may not change"),
        ("2 --at 5 --ticks 5", 2, "cannot end at tick 5"),
        ("3 --at 0 --seed 2", 2, "people play"),
        (
            "4 --at 5 --set bar=90",
            2,
            "bar=90 would change the class of",
        ),
        ("5 --at 1", 2, "imported results"),
    ] {
        sandbox.fails(&format!("fork {flags}"), code, &[phrase]);
    }
    assert_eq!(sandbox.digest(), before);
}

#[test]
fn verify_notices_a_changed_segment() {
    let sandbox = Sandbox::after(&[WORLD, "fork 1 --at 30 --seed 2 -q", "verify 2"]);
    let changed = sandbox
        .database()
        .execute("UPDATE _segments SET last_step = 29", []);
    assert_eq!(changed, Ok(1));
    sandbox.run("verify 2").exits(3);
}

#[test]
fn a_species_is_named_once_in_whatever_case() {
    let sandbox = Sandbox::after(&["battle landscape --ticks 3"]);
    sandbox.fails(
        "fork 1 --at 1 --cull fiend=0.5 --cull Fiend=0.5",
        2,
        &["twice"],
    );
}

#[test]
fn a_forks_matches_are_rated_under_the_rules_of_their_steps() {
    // Three of the first four matches are byes, so the one step before the fork is no match 1.
    let sandbox = Sandbox::after(&[
        "battle knockout --challengers 5 --seed 1 -q",
        "fork 1 --at 1 --set luck=50 -q",
    ]);
    assert_says(
        &sandbox.ok("ratings --battle 2"),
        &["4 duels", "classic (2 versions)"],
    );
}

#[test]
fn a_species_that_was_released_again_has_died_out_only_when_it_is_gone_for_good() {
    let sandbox = Sandbox::after(&[
        "battle landscape --scenario foxes --ticks 20 --seed 1 -q",
        "fork 1 --at 5 --cull fox=1 -q",
    ]);
    assert!(
        !sandbox
            .ok("fork 2 --at 10 --add fox=20 -q")
            .contains("died out")
    );
    assert_says(
        &sandbox.ok("fork 3 --at 15 --cull fox=1 -q"),
        &["fox died out at tick 16."],
    );
    let of_foxes = |battle: u32| {
        let rows = sandbox.section(
            &format!("report {battle}"),
            "species",
            "species died_out_tick",
        );
        rows.into_iter().find(|row| row.starts_with("fox")).unwrap()
    };
    assert_eq!([2, 4].map(of_foxes), ["fox|6", "fox|16"]);
}

#[test]
fn a_fork_leaves_the_roster_alone() {
    let sandbox = Sandbox::new();
    sandbox.import("club.txt", "Ann\nBob\nCy\nDee\n");
    sandbox.ok("battle league --manual --pick Ann Bob Cy -q");
    sandbox.ok("fork 1 --at 0 -q");
    let before = sandbox.digest();
    for change in ["--add Gus", "--rename Ann Anna"] {
        sandbox.fails(
            &format!("amend 2 {change}"),
            1,
            &["a fork", "the roster `club`"],
        );
    }
    assert_eq!(sandbox.digest(), before);
    sandbox.ok("amend 2 --add Dee");
}

#[test]
fn two_battles_part_only_where_an_input_differs() {
    let sandbox = Sandbox::after(&[
        "battle royale --rules heroes --challengers 8 --seed 1 -q",
        "fork 1 --at 5 -q",
        "fork 1 --at 20 --set luck=200 -q",
    ]);
    let rates = |pair: &str| {
        sandbox.section(
            &format!("report compare {pair}"),
            "fighters",
            "name a_win_rate b_win_rate",
        )
    };
    assert_says(
        &sandbox.ok("report compare 2 3"),
        &["They part after combat 20."],
    );
    assert_eq!(rates("2 3"), rates("1 3"));
    assert_says(
        &sandbox.ok("report compare 1 2"),
        &["They are the same in every combat."],
    );
}

#[test]
fn a_comparison_names_what_differed_only_for_a_while() {
    let sandbox = Sandbox::after(&[
        "battle royale --rules heroes --challengers 8 --seed 1 -q",
        "fork 1 --at 14 --set luck=200 -q",
        "fork 1 --at 20 --set luck=200 --seed 5 -q",
    ]);
    assert_eq!(
        sandbox.section("report compare 2 3", "definitions", "key a b"),
        ["seed|1|5", "luck, from combat 15 to 20|200|0"]
    );
}

#[test]
fn what_a_fork_shares_with_its_parent_is_rated_once() {
    let sandbox = Sandbox::after(&[
        "battle league --rules heroes --challengers 7 --set luck=50 --seed 1 -q",
        "fork 1 --at 15 --seed 2 -q",
        "battle league --manual --roster sample-heroes --challengers 3 --seed 1 -q",
        "result 3 1 --score 1-0",
        "result 3 2 --score 1-0",
        "fork 3 --at 1 -q",
        "result 4 2 --score 0-1",
    ]);
    assert_says(
        &sandbox.ok("ratings --battle 1 2"),
        &["27 duels in 2 battles", "15 repeats"],
    );
    assert_says(
        &sandbox.ok("ratings --battle 3 4"),
        &["3 duels in 2 battles"],
    );
}

#[test]
fn a_change_to_one_who_is_not_in_the_battle_says_who_is() {
    let sandbox = Sandbox::after(&["battle royale --rules heroes --pick Thor Loki Odin -q"]);
    sandbox.fails(
        "fork 1 --at 1 --set Zeus.combat=3",
        1,
        &["only the fighters of battle 1", "Loki"],
    );
}
