//! SIGKILL at seeded moments. `TOURNEY_KILLS` sets the number of kills in each test.

use std::os::unix::process::ExitStatusExt;
use std::time::{Duration, Instant};

use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};

use crate::sandbox::{Sandbox, heroes, participants};

enum Recovery {
    StartAgain,
    Resume(&'static str),
    Needless,
}

/// Runs `command` on copies of `start` and kills it, then kills its recovery, and so on until one gets through.
/// `recovery` sees what a kill has left.
fn survives_kills(start: &Sandbox, command: &str, recovery: impl Fn(&Sandbox) -> Recovery) {
    let wanted: u32 = std::env::var("TOURNEY_KILLS").map_or(8, |kills| kills.parse().unwrap());
    let unbroken = start.fork();
    let started = Instant::now();
    unbroken.ok(command);
    let (mut duration, expected) = (started.elapsed(), unbroken.digest());

    let mut moments = ChaCha8Rng::seed_from_u64(2026);
    let all_steps = unbroken.steps();
    let (mut kills, mut midway, mut runs) = (0, 0, 0);
    // A kill before the first commit or after the last proves little, so those are not enough.
    let is_one_commit = all_steps == 0 || command.contains("result") || command.contains("amend");
    let is_enough =
        |kills, midway| kills >= wanted && (is_one_commit || midway >= wanted.div_ceil(4));
    while !is_enough(kills, midway) {
        assert!(
            runs < 50 * wanted,
            "only {midway} of {kills} kills landed in mid-battle"
        );
        let sandbox = start.fork();
        let mut next = Some(command);
        while let Some(arguments) = next {
            let mut child = sandbox.spawn(arguments);
            if !is_enough(kills, midway) {
                std::thread::sleep(duration.mul_f64(moments.random()));
                child.kill().unwrap();
            }
            let output = child.wait_with_output().unwrap();
            if output.status.signal() == Some(9) {
                kills += 1;
                next = match recovery(&sandbox) {
                    Recovery::StartAgain => Some(command),
                    Recovery::Resume(resume) => Some(resume),
                    Recovery::Needless => None,
                };
                midway += u32::from((1..all_steps).contains(&sandbox.steps()));
            } else {
                assert!(
                    output.status.success(),
                    "{}",
                    String::from_utf8_lossy(&output.stderr)
                );
                // The kill came too late, as it would every time if the first run was slowed by other tests.
                duration = duration.mul_f64(0.99).max(Duration::from_millis(10));
                next = None;
            }
        }
        runs += 1;
        assert_eq!(sandbox.digest(), expected, "after {kills} kills");
        assert_eq!(sandbox.query("PRAGMA integrity_check"), ["ok"]);
    }
    println!(
        "{command}: {kills} kills ({midway} in mid-battle) in {runs} runs, each with the rows of an unbroken one"
    );
}

fn resuming(sandbox: &Sandbox, resume: &'static str) -> Recovery {
    let (battles, experiments) = (
        sandbox.json("list battles"),
        sandbox.json("list experiments"),
    );
    if battles.get(0).or(experiments.get(0)).is_some() {
        Recovery::Resume(resume)
    } else {
        Recovery::StartAgain
    }
}

#[test]
fn a_ring_survives() {
    let start = Sandbox::new();
    start.import("crowd.txt", participants(60_000));
    survives_kills(&start, "battle --all --seed 1", |left| {
        resuming(left, "battle --resume 1")
    });
}

#[test]
fn a_royale_survives() {
    let start = Sandbox::new();
    start.import("team.csv", heroes(500));
    survives_kills(&start, "battle royale --set luck=9 --seed 1", |left| {
        resuming(left, "battle --resume 1")
    });
}

#[test]
fn a_landscape_survives() {
    let command = "battle landscape --scenario hawks --ticks 400 --frames-every 7 --seed 1";
    survives_kills(&Sandbox::new(), command, |left| {
        resuming(left, "battle --resume 1")
    });
}

#[test]
fn a_sweep_survives() {
    let command = "sweep --scenario broccoli --vary fiend.speed=1,2 --seeds 1..3 --ticks 300";
    survives_kills(&Sandbox::new(), command, |left| {
        resuming(left, "sweep --resume 1")
    });
}

#[test]
fn an_import_is_whole_or_absent() {
    let start = Sandbox::new();
    start.write("army.csv", heroes(50_000));
    start.write("crowd.txt", participants(10_000));
    survives_kills(&start, "import army.csv crowd.txt", |left| {
        let rosters = left.json("list rosters").as_array().unwrap().len();
        if rosters == 0 {
            return Recovery::StartAgain;
        }
        assert_eq!(
            (rosters, left.number("SELECT count(*) FROM fighters")),
            (2, 60_000)
        );
        Recovery::Needless
    });
}

#[test]
fn a_double_knockout_survives() {
    let start = Sandbox::new();
    start.import("crowd.txt", participants(8000));
    survives_kills(&start, "battle double --best-of 3 --seed 1", |left| {
        resuming(left, "battle --resume 1")
    });
}

#[test]
fn a_swiss_survives() {
    let start = Sandbox::new();
    start.import("crowd.txt", participants(151));
    survives_kills(&start, "battle swiss --rounds 25 --seed 1", |left| {
        resuming(left, "battle --resume 1")
    });
}

#[test]
fn results_are_entered_whole_or_not_at_all() {
    let start = Sandbox::after(&["battle league --manual --roster sample-heroes --seed 1"]);
    let rows = (1..=5000).map(|number| format!("{number},{}-1\n", number % 3));
    start.write(
        "week.csv",
        format!("match,score\n{}", rows.collect::<String>()),
    );
    survives_kills(&start, "result 1 --file week.csv", |left| {
        let entered = left.number("SELECT count(*) FROM entries");
        assert!([0, 5000].contains(&entered) && left.steps() == entered);
        Recovery::StartAgain
    });
}

#[test]
fn an_amendment_and_its_version_of_the_roster_are_stored_whole_or_not_at_all() {
    let start = Sandbox::new();
    start.import("crowd.txt", participants(5000));
    start.ok("battle league --manual --challengers 150 --seed 1 -q");
    for (amendment, entries) in [("--add Ann Bob Cleo", 3), ("--rename id:5001 Dev", 1)] {
        let amendment = amendment.replace(
            "5001",
            &start.query("SELECT min(fighter_id) FROM entrants")[0],
        );
        survives_kills(&start, &format!("amend 1 {amendment}"), |left| {
            left.ok("verify 1");
            match left.query("SELECT (SELECT count(*) FROM entries), count(*) FROM rosters")[0]
                .as_str()
            {
                "0|1" => Recovery::StartAgain,
                whole => {
                    assert_eq!(whole, format!("{entries}|2"));
                    Recovery::Needless
                }
            }
        });
    }
}

#[test]
fn groups_are_started_all_or_none() {
    let start = Sandbox::new();
    start.import("crowd.txt", participants(800));
    survives_kills(
        &start,
        "battle league --manual --groups 8 --event cup --seed 1 -q",
        |left| {
            let battles = left.number("SELECT count(*) FROM battles");
            assert!([0, 8].contains(&battles));
            if battles == 0 {
                Recovery::StartAgain
            } else {
                Recovery::Needless
            }
        },
    );
}

#[test]
fn a_royale_of_fights_survives() {
    let start = Sandbox::new();
    start.import("team.csv", heroes(120));
    survives_kills(
        &start,
        "battle royale --rules arena --strikes --seed 1",
        |left| resuming(left, "battle --resume 1"),
    );
}

#[test]
fn results_are_imported_whole_or_not_at_all() {
    let start = Sandbox::new();
    let file = |first: u32| {
        (first..20_000)
            .map(|n| format!("P{},Q{}\n", n % 50, n % 37))
            .collect::<String>()
    };
    start.write("past.csv", format!("winner,loser\n{}", file(1)));
    start.ok("import past.csv --as results");
    start.write("past.csv", format!("winner,loser\n{}", file(0)));
    survives_kills(&start, "import past.csv --as results --replace", |_| {
        Recovery::StartAgain
    });
}
