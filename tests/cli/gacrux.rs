//! Has FIDE's checker, `gacrux`, judge events that were run here.
//!
//! `TOURNEY_PYTHON` names a Python that has it, and `TOURNEY_SWISS_SEEDS`, as in `0..760`, which events to run.

use std::cell::Cell;

use itertools::Itertools;

use crate::amendments::{club, play_out};
use crate::sandbox::{Outcome, Sandbox, assert_says, piped};
use crate::swiss::{FIDE_TIEBREAKS, assert_tiebreaks};

const CHECK_PAIRS: &str = "-m gacrux.pairingchecker -i event.trf -c -dT -m dutch";

/// A manual Swiss in which all that can go wrong does so now and then.
struct Event {
    sandbox: Sandbox,
    /// SplitMix64.
    state: Cell<u64>,
}

impl Event {
    fn roll(&self, below: usize) -> usize {
        self.state
            .set(self.state.get().wrapping_add(0x9e37_79b9_7f4a_7c15));
        let mix =
            |value: u64, (shift, factor): (u32, u64)| (value ^ value >> shift).wrapping_mul(factor);
        let steps = [
            (30, 0xbf58_476d_1ce4_e5b9),
            (27, 0x94d0_49bb_1331_11eb),
            (31, 1),
        ];
        (steps.into_iter().fold(self.state.get(), mix) % below as u64) as usize
    }

    fn any<'a>(&self, choices: &[&'a str]) -> &'a str {
        choices[self.roll(choices.len())]
    }

    fn play(seed: u64) -> Sandbox {
        let event = Self {
            sandbox: Sandbox::new(),
            state: seed.into(),
        };
        let (sandbox, size) = (&event.sandbox, 9 + event.roll(24));
        let rounds = (5 + event.roll(5)).min(size / 2 + 1);
        let roster =
            (0..size + rounds).map(|number| format!("P{number:02},{}\n", 1000 + event.roll(1500)));
        sandbox.import("club.csv", format!("name,rating\n{}", roster.format("")));
        let mut playing = (0..size)
            .map(|number| format!("P{number:02}"))
            .collect_vec();
        let (first_side, points) = (
            event.any(&["a", "b"]),
            event.any(&["1,0.5,0", "1,0.5,0", "1,0.5,0", "3,1,0"]),
        );
        let tie = points.split(',').nth(1).unwrap();
        let flags = format!(
            "--rounds {rounds} --first-side {first_side} --points {points} {FIDE_TIEBREAKS}"
        );
        sandbox.ok(&format!(
            "battle swiss --manual --seed-by rating {flags} --pick {}",
            playing.join(" ")
        ));
        for round in 1..=rounds {
            let one = event.roll(playing.len());
            match event.roll(8) {
                _ if round == rounds => {}
                0 | 1 => {
                    _ = sandbox.ok(&format!(
                        "amend 1 --absent {} --points {}",
                        playing[one],
                        event.any(&["0", tie, tie, &points[..1]])
                    ))
                }
                2 | 3 => {
                    playing.push(format!("P{:02}", size + round));
                    sandbox.ok(&format!(
                        "amend 1 --add P{:02} --points {}",
                        size + round,
                        event.any(&["0", tie])
                    ));
                }
                4 => _ = sandbox.ok(&format!("result 1 --withdraw {}", playing.remove(one))),
                _ => {}
            }
            let result = |fixture: &String| match event.roll(14) {
                0 => format!(
                    "{fixture},{}\n",
                    event.any(&["+/-", "+/-", "-/+", "-/+", "-/-"])
                ),
                _ => format!(
                    "{fixture},{}\n",
                    event.any(&["1-0", "0-1", "1-0", "0-1", "½-½"])
                ),
            };
            let ready =
                sandbox.query("SELECT match || ',' || a_name || ',' || b_name FROM matches WHERE status = 'ready'");
            sandbox.write(
                "round.csv",
                format!(
                    "match,white,black,result\n{}",
                    ready.iter().map(result).format("")
                ),
            );
            sandbox.ok("result 1 --file round.csv");
        }
        event.sandbox
    }
}

fn ask(sandbox: &Sandbox, arguments: &str) -> String {
    let python =
        std::env::var_os("TOURNEY_PYTHON").expect("TOURNEY_PYTHON names a Python with gacrux");
    Outcome::of(piped(sandbox.program(python).args(arguments.split(' ')))).stdout
}

#[test]
#[ignore = "needs TOURNEY_PYTHON"]
fn fides_checker_agrees_with_our_pairs_and_tiebreaks() {
    let seeds = std::env::var("TOURNEY_SWISS_SEEDS").unwrap_or("0..12".into());
    let (first, end) = seeds.split_once("..").unwrap();
    let (mut rounds, mut players) = (0, 0);
    for seed in first.parse().unwrap()..end.parse().unwrap() {
        let sandbox = Event::play(seed);
        let dutch = sandbox.number("SELECT ifnull(min(round) FILTER (WHERE paired_by = 'least-cost') - 1, max(round)) FROM matches");
        sandbox.ok(&format!("report -o event.trf --round {dutch}"));
        let (verdict, trf) = (ask(&sandbox, CHECK_PAIRS), sandbox.text("event.trf"));
        let is_agreed =
            verdict.contains("Check: True") && verdict.contains(&format!("Round #{dutch} "));
        assert!(is_agreed, "seed {seed}:\n{verdict}\n{trf}");
        rounds += dutch;

        sandbox.ok("report -o whole.trf");
        let table = ask(
            &sandbox,
            "-m gacrux.tiebreakchecker -i whole.trf -s -dT -t PTS BH BH/C1 SB",
        );
        players += assert_tiebreaks(
            &sandbox,
            &table,
            &format!("seed {seed}:\n{}", sandbox.text("whole.trf")),
        );
    }
    println!("gacrux agrees with {rounds} rounds, and with the tie-breaks of {players} players");
}

#[test]
#[ignore = "needs TOURNEY_PYTHON"]
fn fides_checker_notices_a_pair_that_was_changed() {
    let sandbox = club(8, "swiss");
    sandbox.ok("amend cup --swap Ann Bob");
    play_out(&sandbox, "cup");
    sandbox.ok("report -o event.trf");
    assert_says(&ask(&sandbox, CHECK_PAIRS), &["Check: False"]);
}
