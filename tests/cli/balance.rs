//! `balance`, `tune`, and a sweep as a check.

use itertools::Itertools;
use nix::sys::signal::Signal;

use crate::sandbox::{Outcome, Sandbox, assert_says, heroes, read_until};
use crate::signals::send;

const UNITS: &str = r#"name = "units"   # keep me
verdict = "attrition"

[params]
idle = 3
elite = 60

[table.buff]     # and me
default = 1

[table.buff.values]
tank = 1
mage = 1         # and me too
ghost = 1

[let]
d20 = "roll(1, 20)"

[[class]]
name = "Unit"
health = "me.hp * buff(me.role)"
initiative = "me.speed + roll(1, 6)"
attack = "iif(d20 + 4 >= foe.armour, roll(1, 6) + me.damage, 0)"
defend = "0"

[[class]]
name = "Elite"
extends = "Unit"
when = "hp >= elite"
"#;

fn with_units(count: u32) -> Sandbox {
    let unit = |n: u32| {
        let (role, hp) = [("tank", 55), ("mage", 35)][n as usize % 2];
        format!(
            "Unit {n},{role},{},{},{},{},{}",
            hp + n * 7 % 16,
            10 + n * 5 % 6,
            4 + n * 3 % 7,
            n % 8,
            10 + n % 5
        )
    };
    let sandbox = Sandbox::new();
    sandbox.import(
        "units.csv",
        format!(
            "name,role,hp,armour,damage,speed,price\n{}",
            (0..count).map(unit).join("\n")
        ),
    );
    sandbox.write("units.toml", UNITS);
    sandbox
}

#[test]
fn without_dice_the_rates_are_those_of_a_recorded_royale() {
    let sandbox = Sandbox::after(&["battle royale --rules heroes"]);
    for by in ["", "--by alignment", "--by hair_color,eye_color"] {
        for (section, fields) in [
            ("groups", "group members wins losses ties win_rate"),
            ("matchups", "group foe wins losses ties"),
        ] {
            let [played, recorded] = ["balance --rules heroes", "report"]
                .map(|command| sandbox.section(&format!("{command} {by}"), section, fields));
            assert!(played.len() > 1);
            assert_eq!(played, recorded, "{by} {section}");
        }
    }
    let played = sandbox.json("balance --rules heroes")["fighters"].clone();
    for fighter in played.as_array().unwrap() {
        let halves = sandbox.number(&format!(
            "SELECT 2 * wins + ties FROM standings WHERE fighter_id = {}",
            fighter["fighter_id"]
        ));
        assert_eq!(fighter["win_rate"], halves as f64 / 318.0);
        assert!(fighter["low"].is_null());
    }
    sandbox.fails(
        "balance --rules heroes --fail-outside 45..55",
        3,
        &["outside 45..55%"],
    );
}

#[test]
fn a_trial_has_the_dice_of_a_royale_on_any_number_of_threads() {
    let sandbox = with_units(12);
    sandbox.ok("battle royale --rules units.toml --seed 5");
    let played = sandbox.section(
        "balance --rules units.toml --trials 1 --seed 5",
        "pairs",
        "fighter_id foe_id wins",
    );
    let recorded = sandbox.query("SELECT fighter_id, foe_id, result = 'win' FROM duels");
    itertools::assert_equal(played.iter().sorted(), recorded.iter().sorted());
    for command in [
        "balance --trials 50 --cost price",
        "tune --each --target 40..60 --adjust hp=0.5..2",
    ] {
        let on = |threads| {
            sandbox
                .shell(&format!(
                    "RAYON_NUM_THREADS={threads} tourney {command} --rules units.toml --format json"
                ))
                .exits(0)
                .stdout
        };
        assert_eq!(on(1), on(3));
    }
}

#[test]
fn a_sheet_with_dice_is_tuned_and_keeps_its_careers() {
    let sandbox = with_units(40);
    let check = "balance --rules units.toml --each --seed 9 --trials 300 --fail-outside 45..55";
    sandbox.fails(check, 3, &["outside"]);
    sandbox.ok("tune --rules units.toml --each --target 45..55 --adjust hp=0.5..2 --adjust damage=0.7..1.4 --roster-out new.csv");
    assert_says(
        &sandbox.ok("import new.csv --roster units"),
        &["0 added, 0 removed"],
    );
    sandbox.ok(check);
    let factors = "SELECT min(b.attributes ->> 'damage' * 1.0 / (a.attributes ->> 'damage')) >= 0.7, max(b.attributes ->> 'damage' * 1.0 / (a.attributes ->> 'damage')) <= 1.4,
                   sum(typeof(b.attributes ->> 'hp') = 'integer'), sum(b.attributes ->> 'price' = a.attributes ->> 'price')
                   FROM fighters a JOIN fighters b USING (career_id) WHERE b.is_current AND NOT a.is_current";
    assert_eq!(sandbox.query(factors), ["1|1|40|40"]);
}

#[test]
fn tuned_rules_keep_their_comments_and_fair_ones_come_back_unchanged() {
    let sandbox = with_units(16);
    let tune = "tune --by role --target 47..53 --range 'buff.*=0.5..2'";
    sandbox.ok(&format!(
        "{tune} --rules units.toml --set max_turns=50 --rules-out new.toml"
    ));
    let tuned = sandbox.text("new.toml");
    let changed = tuned
        .lines()
        .filter(|line| !UNITS.contains(line))
        .map(|line| line.replace(|c: char| c.is_numeric() || c == '.', ""));
    assert_eq!(
        changed.collect_vec(),
        ["max_turns = ", "mage =          # and me too"]
    );
    sandbox.ok("sweep --rules new.toml --by role --seeds 1..60 --fail-outside 46..54");

    assert_says(
        &sandbox.ok(&format!("{tune} --rules new.toml --rules-out same.toml")),
        &["Nothing is changed"],
    );
    assert_eq!(sandbox.text("same.toml"), tuned);
}

#[test]
fn a_group_that_wins_everything_is_brought_down() {
    let sandbox = Sandbox::new();
    sandbox.import("three.csv", "name,kind,hp\nA,a,100\nB,b,110\nC,c,200");
    let class = "[[class]]\nname = 'Any'\nhealth = 'me.hp * buff(me.kind)'\nattack = '10 + roll(1, 6)'\ndefend = '0'";
    sandbox.write("my.toml", format!("name = 'my'\nverdict = 'attrition'\ntable.buff = {{ default = 1, values.a = 1 }}\n{class}"));
    for ranges in [
        "--range buff.*=0.5..2",
        "--range buff.*=0..100",
        "--adjust hp=0.2..5",
    ] {
        sandbox.ok(&format!(
            "tune --rules my.toml --by kind --target 45..55 {ranges}"
        ));
    }
}

#[test]
fn chance_makes_no_finding_among_equals() {
    let sandbox = Sandbox::new();
    sandbox.import("twins.csv", "name,sides\nA,6\nB,6");
    sandbox.write(
        "my.toml",
        "name = 'my'\n[[class]]\nname = 'Any'\nattack = 'roll(1, me.sides)'\ndefend = '0'",
    );
    assert_says(
        &sandbox.ok("balance --rules my.toml"),
        &["too close", "Nobody is dominated"],
    );
}

#[test]
fn an_impossible_target_gives_the_best_found_and_exits_3() {
    let sandbox = with_units(16);
    let tune = "tune --rules units.toml --by role --target 47..53 --range buff.mage=0.9..1.1";
    sandbox.fails(
        &format!("{tune} --rules-out best.toml"),
        3,
        &["tank: ", "mage: ", "whose ends it has reached: buff.mage"],
    );
    assert!(sandbox.text("best.toml").contains("mage = 1.1 "));
    sandbox.fails(&format!("{tune} --budget 1"), 3, &["a larger --budget"]);
}

#[test]
fn ctrl_c_keeps_the_best_so_far() {
    let sandbox = with_units(16);
    let tune = "tune --rules units.toml --each --target 50..50 --adjust hp=0.5..2 --trials 500 --roster-out best.csv --verbose";
    let mut child = sandbox.spawn(tune);
    read_until(child.stderr.as_mut().unwrap(), "Better after");
    send(&child, Signal::SIGINT);
    assert_says(&Outcome::of(child).exits(130).stdout, &["Stopped after"]);
    assert_ne!(
        sandbox.text("best.csv"),
        sandbox.ok("list fighters --roster units --format csv")
    );
}

#[test]
fn what_cannot_work_is_named_before_any_duel() {
    let sandbox = with_units(16);
    for (flags, code, phrase) in [
        ("--range elite=60..60", 2, "is empty"),
        ("--range elite=70..50", 2, "write 50..70"),
        ("--range idle=1..5", 1, "no formula reads `idle`"),
        (
            "--range buff.ghost=1..5",
            1,
            "`buff.ghost` matches no fighter's values",
        ),
        ("--range bufff.*=1..5", 1, "did you mean `buff.*`"),
        (
            "--range buff.*=1..5 --range buff.tank=1..2",
            2,
            "`buff.tank` is given twice",
        ),
        ("--range elite=50..70", 1, "from Unit to Elite"),
        ("--adjust hp=0.7..1.3", 1, "between classes"),
        ("--adjust price=0.7..1.3", 1, "no formula reads `price`"),
        ("--adjust role=0.7..1.3", 1, "holds text"),
        ("--adjust hp=0..2", 2, "above 0"),
        ("--adjust hp=0.7..1.3 --by role,speed", 2, "Unit 0 is in"),
        ("--adjust speed=0.7..1.3 --by speed", 2, "makes the groups"),
        (
            "--adjust speed=0.7..1.3 --set elite=99 --by class",
            2,
            "give --each",
        ),
        (
            "--adjust speed=0.7..1.3 --trials 1000000 --budget 5000",
            2,
            "which would take about",
        ),
        (
            "--adjust speed=0.7..1.3 --roster-out new.md",
            2,
            ".csv or .json",
        ),
    ] {
        sandbox.fails(
            &format!("tune --rules units.toml --target 45..55 --rules-out new.toml {flags}"),
            code,
            &[phrase],
        );
    }
    sandbox.fails(
        "tune --target 55..60 --range brawn=0..1",
        2,
        &["leaves out 50%"],
    );
    assert!(!sandbox.files().contains(&"new.toml".to_owned()));
    sandbox.import("many.csv", heroes(4001));
    sandbox.fails("balance", 2, &["the limit is", "--challengers"]);
}

#[test]
fn a_sweep_takes_a_range_names_the_fairest_and_is_a_check() {
    let sandbox = with_units(16);
    let sweep = "sweep --rules units.toml --by role --vary buff.mage=1..1.9:0.3 --vary idle=-1..0 --seeds 1..3";
    assert_says(
        &sandbox.ok(sweep),
        &["8 settings on 3 seeds", "The fairest is buff.mage=1.3"],
    );
    let runs = sandbox.section(
        "report experiment 1",
        "runs",
        "battle_id seed buff.mage idle",
    );
    assert_eq!(
        [&runs[0], &runs[7], &runs[23]],
        ["1|1|1|-1", "8|2|1.3|-1", "24|3|1.9|0"]
    );
    assert!(
        sandbox
            .ok("report experiment 1 --format csv")
            .starts_with("group,setting,members,wins,losses,ties,win_rate,low,high,buff.mage,idle")
    );
    sandbox.fails(
        "report experiment 1 --fail-outside 30..70",
        3,
        &["of 8 settings", "buff.mage=1.9 idle=-1: tank"],
    );
    sandbox.ok("report experiment 1 --fail-outside 1..99");
    for (range, phrase) in [
        ("2..1", "reversed"),
        ("0..0.5", "needs a step"),
        ("0..1:0", "above 0"),
        ("0..9:0.00001", "too many"),
    ] {
        sandbox.fails(
            &format!("sweep --rules units.toml --vary idle={range}"),
            2,
            &[phrase],
        );
    }
    sandbox.ok("sweep --scenario broccoli --vary fiend.speed=1,2 --seeds 4 --ticks 3");
    assert_eq!(
        sandbox.section(
            "report experiment 2",
            "runs",
            "seed steps survived fiend.speed"
        ),
        ["4|3|true|1", "4|3|true|2"]
    );
}
