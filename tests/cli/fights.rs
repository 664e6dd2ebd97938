//! Duels of attrition, in every kind of battle.

use crate::sandbox::{Sandbox, assert_says, heroes};

const SLOG: &str = "name = 'slog'\nverdict = 'attrition'\nmax_turns = 40
    [[class]]\nname = 'Unit'\nhealth = 'me.hp'\nattack = 'me.might'\ndefend = 'me.armour'";

fn slog() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("slog.toml", SLOG);
    sandbox.import(
        "units.csv",
        "name,hp,might,armour\nWall,50,1,5\nGate,60,2,5\nAxe,100,6,0\nPike,12,6,0",
    );
    sandbox
}

fn of_every_kind() -> Sandbox {
    let sandbox = Sandbox::new();
    for kind in ["ring", "royale --strikes", "double --best-of 3", "swiss"] {
        sandbox.ok(&format!(
            "battle {kind} --rules arena --challengers 9 --seed 1 --steps 5"
        ));
        sandbox.ok("battle --resume");
    }
    sandbox
}

#[test]
fn every_strikes_health_follows_from_the_one_before() {
    let sandbox = of_every_kind();
    sandbox.ok("result 3 1 --score 0-2 --replace --yes");
    sandbox.ok("result 3 2 --score 2-0 --replace --yes");
    sandbox.ok("battle --resume 3");
    sandbox.ok("verify --all");
    let followed = "SELECT battle_id, count(*) > 50, sum(foe_health != max(0, before - damage) OR before = 0) FROM (
        SELECT *, lag(foe_health) OVER (PARTITION BY battle_id, step, game, seat ORDER BY strike) AS before FROM strikes) GROUP BY 1";
    assert_eq!(
        sandbox.query(followed),
        ["1|1|0", "2|1|0", "3|1|0", "4|1|0"]
    );

    for (view, step, game) in [
        ("rounds", "round", "1"),
        ("combats", "combat", "1"),
        ("games", "match", "d.game"),
    ] {
        let of_duel = format!(
            "FROM strikes s WHERE s.battle_id = d.battle_id AND s.step = d.{step} AND s.game = {game}"
        );
        let agreeing = format!(
            "SELECT min(turns IS (SELECT max(turn) {of_duel}) AND a_attack ISNULL
                AND a_health IS (SELECT min(foe_health) {of_duel} AND seat = b_seat)
                AND b_health IS (SELECT min(foe_health) {of_duel} AND name = a_name)) FROM {view} d"
        );
        assert_eq!(sandbox.number(&agreeing), 1, "{view}");
    }
    assert_eq!(
        sandbox.section("report 3", "fights", "fights"),
        sandbox.query("SELECT count(*) FROM games WHERE battle_id = 3")
    );
}

#[test]
fn a_replay_tells_the_blows_that_were_told_live() {
    for kind in ["ring", "knockout --best-of 3", "royale --strikes --ask"] {
        let sandbox = Sandbox::new();
        let command = format!("battle {kind} --rules arena --pick Thor Loki Odin --seed 1");
        let live = sandbox.run_with_input(&command, "a\n").exits(0).stdout;
        assert_says(&live, &["Turn 2: ", "hits for", "is down", "health left"]);
        assert_eq!(
            sandbox.ok("replay"),
            live.replace("See more with: tourney report 1\n", "")
        );
    }
}

#[test]
fn a_long_fight_is_abridged_and_reports_say_how_many_ran_out_of_turns() {
    let sandbox = slog();
    let told = sandbox.ok("battle --rules slog.toml --pick Wall Axe --seed 1");
    assert_says(
        &told,
        &[
            "Turn 5: ",
            "… 30 more turns …",
            "Turn 36: ",
            "Time is up after 40 turns: Axe wins, with 60.0% of its health to 20.0%.",
        ],
    );
    assert!(!told.contains("Turn 6: "));

    sandbox.ok("battle royale --rules slog.toml");
    assert_eq!(
        sandbox.query("SELECT turns FROM combats"),
        ["40", "40", "12", "40", "6", "2"]
    );
    assert_says(
        &sandbox.ok("report"),
        &["Fights lasted 23.3 turns on average, from 2 to 40, and 50.0% ran out of turns."],
    );
    assert_eq!(
        sandbox.number("SELECT count(*) FROM strikes WHERE battle_id = 2"),
        0
    );
    assert_eq!(
        sandbox.section(
            "sweep --rules slog.toml --vary max_turns=2,100",
            "fights",
            "setting most_turns"
        ),
        ["max_turns=2|2", "max_turns=100|100"]
    );
}

#[test]
fn check_warns_of_pairs_that_never_hurt_each_other() {
    let sandbox = slog();
    assert_says(
        &sandbox
            .run("check slog.toml --roster units")
            .exits(0)
            .stderr,
        &["1 pair never hurt each other: Wall and Gate"],
    );
    // They seldom do, which one short fight would not show.
    sandbox.write(
        "rare.toml",
        SLOG.replace("'me.might'", "'me.might + 9 * chance(0.01)'"),
    );
    assert_eq!(
        sandbox
            .run("check rare.toml --roster units --set max_turns=3")
            .exits(0)
            .stderr,
        ""
    );
    assert_says(
        &sandbox
            .run("check slog.toml --set verdict=margin")
            .exits(0)
            .stderr,
        &["play no part"],
    );
}

#[test]
fn bad_dice_are_refused_before_a_battle_is_stored_or_stop_it_after_its_last_good_step() {
    let sandbox = Sandbox::new();
    sandbox.import(
        "units.csv",
        "name,hp,might,armour\nAnn,9,1d6,0\nBob,9,1d6,0\nCy,90,2x6,0\nDee,900,1d6,0",
    );
    sandbox.write("dice.toml", SLOG.replace("'me.might'", "'roll(me.might)'"));
    for command in [
        "battle --all",
        "battle royale",
        "battle league",
        "odds",
        "sweep",
    ] {
        sandbox.fails(
            &format!("{command} --rules dice.toml"),
            1,
            &["for Cy (id:3): `2x6` is not a throw of dice", "2d6 + 3"],
        );
    }
    assert_eq!(sandbox.number("SELECT count(*) FROM battles"), 0);

    sandbox.write(
        "late.toml",
        SLOG.replace("'me.might'", "'roll(turn * foe.hp, 1) / 900'"),
    );
    sandbox.fails(
        "battle royale --rules late.toml --pick Ann Bob Dee",
        1,
        &[
            "for Ann (id:1) against Dee (id:4) in turn 2",
            "stands at 1 of 3 combats",
        ],
    );
    sandbox.ok("verify");
}

#[test]
fn rules_with_dice_count_as_lucky_on_any_number_of_threads() {
    let run = |threads: u32| {
        let sandbox = Sandbox::new();
        let commands = "tourney sweep --rules arena --where 'speed > 90' --vary vigour=50,90 && tourney odds --rules arena --challengers 5 --trials 2000 \
                        && tourney battle knockout --rules arena --challengers 8 --seed 1 --steps 2 && tourney odds --battle 21 --trials 999";
        let shown = sandbox
            .shell(&format!("export RAYON_NUM_THREADS={threads}; {commands}"))
            .exits(0)
            .stdout;
        (shown, sandbox.digest())
    };
    let (shown, rows) = run(1);
    assert_says(
        &shown,
        &[
            "2 settings on 10 seeds",
            "2,000 simulated battles",
            "999 simulated battles",
        ],
    );
    assert_eq!(run(5), (shown, rows));
}

#[test]
fn odds_for_two_fighters_show_win_tie_and_loss() {
    let sandbox = slog();
    let of_duel =
        |flags: &str| sandbox.section(&format!("odds {flags}"), "duel", "name win tie loss");
    assert_eq!(
        of_duel("--rules slog.toml --pick Wall Gate"),
        ["Wall|0.0|1.0|0.0", "Gate|0.0|1.0|0.0"]
    );
    // Equal blows, each with 0 or 1 of luck.
    assert_eq!(
        of_duel("--rules slog.toml --set verdict=margin --set luck=1 --pick Axe Pike")[0],
        "Axe|0.25|0.5|0.25"
    );
}

#[test]
fn strikes_count_in_the_question_about_a_gigabyte() {
    let sandbox = Sandbox::new();
    sandbox.import("team.csv", heroes(3000));
    sandbox.ok("battle royale --rules arena --steps 1");
    sandbox.fails(
        "battle royale --rules arena --steps 1 --strikes",
        2,
        &["GB", "--yes"],
    );
    sandbox.fails(
        "battle royale --rules plain --strikes",
        2,
        &["one exchange"],
    );
}

#[test]
fn a_battle_of_release_1_with_a_parameter_turn_and_a_table_roll_verifies() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "tourney.db",
        include_bytes!("../fixtures/format-1-names.db"),
    );
    let definition = sandbox.query("SELECT definition FROM battles");
    assert_says(
        &definition[0],
        &["turn = 3", "[table.roll]", "roll(me.name, turn)"],
    );
    sandbox.ok("battle --resume");
    sandbox.ok("verify");

    // No new key is written unless it is used, so a paused sweep is still known by its text.
    sandbox.write("again.toml", &definition[0]);
    sandbox.ok("battle royale --rules again.toml");
    assert_eq!(
        sandbox.query("SELECT DISTINCT definition FROM battles"),
        definition
    );
}
