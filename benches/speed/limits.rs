//! Inputs at the stated limits, and how soon a signal is obeyed.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use itertools::Itertools;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::measure::{Cost, Lab, in_turns, verdict};

/// Each fox looks at every hare in vain, so that one tick takes many minutes.
const SLOW_WORLD: &str = "width = 1000\nheight = 1000\nmax_agents = 1000000
    species = [{ name = 'hare', role = 'producer', count = 100000 }, { name = 'fox', role = 'consumer', count = 100000, diet = ['hare'], sight = 2000 }]
    obstacle = [{ name = 'field', shape = 'rect', x = 250, y = 500, width = 600, height = 1100, blocks = ['fox'] },
                { name = 'wood', shape = 'rect', x = 800, y = 500, width = 600, height = 1100, blocks = ['hare'] }]";

pub fn compare(lab: &Lab) {
    for species in [64, 256] {
        lab.write(&format!("{species}.toml"), &crowded_scenario(species));
    }
    let [large, small] =
        [256, 64].map(|species| move || lab.tourney(&format!("check {species}.toml")));
    let [large, small] = in_turns([&large, &small]);
    verdict(
        "1,000 obstacles with 256 species / with 64",
        large,
        small,
        5.0,
    );

    for megabytes in [1, 4] {
        let name = "n".repeat(megabytes << 20);
        lab.write("long.txt", &format!("{name},Mage\nAnn,Rogue\n"));
        lab.tourney(&format!("import long.txt --db {megabytes}.db"));
        lab.tourney(&format!("battle -q --db {megabytes}.db"));
    }
    let [large, small] = ["4.db", "1.db"].map(|database| {
        move || lab.run(&["env", "COLUMNS=80", &lab.binary, "report", "--db", database])
    });
    let [large, small] = in_turns([&large, &small]);
    verdict(
        "`report` with a name of 4 MiB / of 1 MiB",
        large,
        small,
        5.0,
    );

    lab.write("slow.toml", SLOW_WORLD);
    let [Cost { seconds, .. }] = in_turns([&|| stop_a_slow_tick(lab)]);
    println!(
        "  from SIGTERM within a slow tick to the end of the process: {seconds:.2} s (at most 1)"
    );
}

fn crowded_scenario(species: usize) -> String {
    let species = (0..species)
        .map(|n| format!("[[species]]\nname = 'plant{n}'\nrole = 'producer'\ncount = 1"));
    let obstacles = (0..1000).map(|n| {
        format!("[[obstacle]]\nname = 'rock{n}'\nshape = 'circle'\nx = 1\ny = 1\nradius = 1")
    });
    format!(
        "width = 50\nheight = 50\n{}",
        species.chain(obstacles).join("\n")
    )
}

fn stop_a_slow_tick(lab: &Lab) -> Cost {
    let mut battle = Command::new(&lab.binary);
    battle
        .args(["battle", "--scenario", "slow.toml", "--ticks", "1"])
        .current_dir(lab.path(""))
        .stdout(Stdio::null());
    let mut child = battle.spawn().unwrap();
    std::thread::sleep(Duration::from_secs(2));
    let signalled = Instant::now();
    kill(Pid::from_raw(child.id() as i32), Signal::SIGTERM).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(143));
    Cost {
        seconds: signalled.elapsed().as_secs_f64(),
        ..Cost::default()
    }
}
