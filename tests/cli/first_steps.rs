//! What a newcomer meets first: the short help, a ring to watch, and rules for the file at hand.

use itertools::Itertools;

use crate::sandbox::{Sandbox, assert_says};

#[test]
fn the_short_help_fits_a_screen_and_names_only_what_there_is() {
    let sandbox = Sandbox::new();
    let words = |text: &str| {
        text.split([' ', ',', '\n', ';'])
            .map(str::to_owned)
            .collect_vec()
    };
    for command in ["", "battle", "--db x.db battle"] {
        let [brief, whole] = ["-h", "--help"].map(|flag| sandbox.ok(&format!("{command} {flag}")));
        assert!(
            brief.lines().count() < 24 && brief.lines().all(|line| line.len() < 80),
            "{brief}"
        );
        let known = words(&(whole + &sandbox.ok("battle --help")));
        let mut flags = words(&brief)
            .into_iter()
            .filter(|word| word.starts_with("--"));
        assert_eq!(flags.find(|flag| !known.contains(flag)), None);
    }
    let (overview, whole) = (sandbox.ok("-h"), sandbox.ok("--help"));
    let listed = whole
        .lines()
        .skip_while(|line| *line != "Commands:")
        .skip(1);
    for command in listed.map_while(|line| {
        line.split_whitespace()
            .next()
            .filter(|name| *name != "help")
    }) {
        assert!(words(&overview).contains(&command.to_owned()), "{command}");
    }
    assert_eq!(sandbox.run("").exits(2).stderr, overview);

    let [swiss, landscape] =
        ["swiss", "landscape"].map(|kind| sandbox.ok(&format!("battle {kind} -h")));
    assert_says(&swiss, &["--rounds N", "--manual  "]);
    assert_says(&landscape, &["--ticks N", "--watch  "]);
    assert!(
        !swiss.contains("--ticks")
            && !swiss.contains("--third-place")
            && !landscape.contains("--roster")
    );
}

#[test]
fn a_ring_is_watched_in_the_same_steps_live_and_again() {
    let sandbox = Sandbox::new();
    let live = sandbox.ok("battle --challengers 4 --seed 7 --watch");
    assert_says(
        &live,
        &[
            "j moves on: Robin Hood.next is Aladdin.",
            "k moves on: Robin Hood.prev is Prospero.",
            "Robin Hood is unlinked: Prospero.next = Baba Yaga",
            "Robin Hood (j) (k) HEAD",
            "Prospero is the champion",
        ],
    );
    assert!(live.starts_with(&sandbox.ok("replay --watch")));
    assert!(!sandbox.ok("replay").contains("unlinked"));
    sandbox.fails("battle royale --watch", 2, &["ring, landscape"]);
}

#[test]
fn a_rings_gif_has_a_frame_for_each_link_and_four_more_for_each_round() {
    let sandbox = Sandbox::after(&[
        "battle landscape --ticks 1",
        "battle --challengers 3 --seed 7",
        "battle knockout",
    ]);
    sandbox.ok("render -o ring.gif --size 200");
    let bytes = sandbox.bytes("ring.gif");
    let frames = gif::Decoder::new(&bytes[..]).unwrap().into_iter().count();
    assert_eq!(
        frames as i64,
        sandbox.number("SELECT 1 + sum(j + k + 4) FROM rounds")
    );
    sandbox.fails("render 3 -o cup.gif", 2, &["a ring or a landscape"]);
    sandbox.ok("battle --challengers 30 --steps 9");
    sandbox.fails("render -o large.gif", 1, &["too large"]);
}

#[test]
fn a_small_royale_tells_its_combats() {
    let sandbox = Sandbox::new();
    assert_says(
        &sandbox.ok("battle royale --challengers 3"),
        &["Combat 1\n", "Combat 3\n"],
    );
    assert!(
        !sandbox
            .ok("battle royale --challengers 9")
            .contains("Combat 1")
    );
}

#[test]
fn plain_names_battle_by_luck_but_a_tournament_asks() {
    let sandbox = Sandbox::new();
    sandbox.import("club.txt", "Ann\nBob\nCy\nDi\n");
    for kind in ["ring", "royale"] {
        assert_says(
            &sandbox.ok(&format!("battle {kind}")),
            &["roster club, rules luck"],
        );
    }
    for kind in ["swiss", "knockout --roster club"] {
        let refused = sandbox.run(&format!("battle {kind}"));
        assert!(!refused.stdout.contains("roster club"), "{refused:?}");
        assert_says(&refused.stderr, &["--manual", "--rules luck"]);
    }
}

#[test]
fn the_rules_for_a_roster_run_as_they_are_and_use_its_columns() {
    for (csv, used) in [
        (
            "name,hp,attack,armour\nOgre,60,12,2\nElf,25,9,4\nImp,9,3,",
            &["health: hp", "attack: attack", "defence: armour"][..],
        ),
        (
            "name,Hit Points,Damage,AC,Dex\nOgre,59,2d8+4,11,-1\nImp,10,1d4+3,13,3",
            &[
                "health: hit_points",
                "attack: damage",
                "defence: ac",
                "speed: dex",
            ],
        ),
        (
            "name,life,atk\nA,1.5,0.21\nB,0.4,0.34\nC,0,0.3",
            &["health: life"],
        ),
        (
            "name,hp,power\nA,9e12,3e11\nB,5e12,4e11",
            &["attack: power"],
        ),
        (
            "name,hp,cost\nA,10,1\nB,30,2",
            &["health: hp", "Not used: cost"],
        ),
        (
            "name,rating,born\nA,1850,1990\nB,1720,2001",
            &["attack: rating", "Not used: born"],
        ),
        ("name,wit,2nd wind,end\nA,3,4,1\nB,5,1,2", &["attack: wit"]),
        ("name,town\nA,Ely\nB,Rye", &["luck"]),
    ] {
        let sandbox = Sandbox::new();
        assert_says(
            &sandbox.import("units.csv", csv),
            &["tourney show rules --for units > my.toml"],
        );
        let shown = sandbox.run("show rules --for units").exits(0);
        assert_says(&shown.stderr, used);
        sandbox.write("my.toml", shown.stdout);
        let played = sandbox.run("battle royale --rules my.toml").exits(0);
        assert!(
            played.stdout.contains("roster units") && played.stderr.is_empty(),
            "{played:?}"
        );
    }
}

#[test]
fn under_those_rules_a_blow_is_about_the_attack_less_the_armour() {
    let sandbox = Sandbox::new();
    sandbox.import(
        "units.csv",
        "name,hp,attack,armour\nOgre,9000,100,0\nElf,9000,100,20\n",
    );
    sandbox.write("my.toml", sandbox.ok("show rules --for units"));
    sandbox.ok("battle --all --rules my.toml --seed 1");
    let sql = "SELECT min(attack) >= 70, max(attack) <= 130, round(avg(attack) / 10), min(guard), max(guard) FROM strikes";
    assert_eq!(sandbox.query(sql), ["1|1|10.0|0|20"]);
    assert_eq!(sandbox.query("SELECT winner_name FROM battles"), ["Elf"]);
}

#[test]
fn check_names_the_numbers_that_no_formula_uses() {
    let sandbox = Sandbox::new();
    sandbox.import(
        "units.csv",
        "name,hp,attack,town,cost\nOgre,60,12,Ely,3\nElf,25,9,Rye,2\n",
    );
    sandbox.write(
        "my.toml",
        "name = 'my'\n[[class]]\nname = 'A'\nattack = 'me.attack'\ndefend = '0'",
    );
    assert_says(&sandbox.ok("check my.toml"), &["No formula uses hp, cost."]);
}

#[test]
fn a_changed_fighter_fights_as_if_its_file_had_the_value() {
    let units = |hp: u32| format!("name,hp,attack\nOgre,{hp},12\nMr. Elf,25,9\nImp,30,7\n");
    let [changed, edited] = [60, 14].map(|hp| {
        let sandbox = Sandbox::new();
        sandbox.import("units.csv", units(hp));
        let formulas = "health = 'me.hp'\nattack = 'roll(1, me.attack)'\ndefend = '0'";
        sandbox.write(
            "my.toml",
            format!("name = 'my'\nverdict = 'attrition'\n[[class]]\nname = 'A'\n{formulas}"),
        );
        sandbox
    });
    for command in [
        "balance --section fighters",
        "odds --all --section fighters",
        "battle league --seed-by hp --seed 1 --section",
    ] {
        let command = format!(
            "{} --rules my.toml --format json",
            command.trim_end_matches(" --section")
        );
        let what_if = changed.ok(&format!("{command} --set ogre.HP=14"));
        assert_eq!(what_if, edited.ok(&command));
    }
    assert_eq!(
        changed.query("SELECT name FROM standings WHERE seat = 3"),
        ["Ogre"]
    );
    assert_ne!(
        changed.ok("balance --rules my.toml"),
        edited.ok("balance --rules my.toml")
    );

    changed.ok("battle royale --rules my.toml --seed 1 --steps 1 --set 'Mr. Elf.hp=1'");
    changed.ok("battle --resume");
    changed.ok("fork 2 --at 1 --set Ogre.attack=1");
    assert_says(&changed.ok("report compare 2 3"), &["Ogre.attack"]);
    let rates = changed.section(
        "sweep --rules my.toml --vary Imp.hp=1,9000",
        "groups",
        "group setting win_rate",
    );
    assert!(
        rates.contains(&"Imp|Imp.hp=9000|1.0".to_owned()),
        "{rates:?}"
    );
    changed.ok("verify --all");
    for (change, cause) in [
        ("Ogr.hp=1", "did you mean `Ogre`"),
        ("Ogre.hpp=1", "did you mean `hp`"),
        ("Ogre.hp=lots", "holds numbers"),
    ] {
        changed.fails(
            &format!("battle --rules my.toml --set {change}"),
            1,
            &[cause],
        );
    }
    changed.fails(
        "battle --rules my.toml --pick Imp Ogre --set 'Mr. Elf.hp=1'",
        0,
        &["Mr. Elf is changed, but does not fight"],
    );
}
