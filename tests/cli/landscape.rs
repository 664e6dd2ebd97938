//! Landscapes: their report, pictures and replay. The ecosystem's laws are tested beside its engine.

use std::io::Cursor;

use itertools::Itertools;

use crate::sandbox::{Sandbox, assert_says};

#[test]
fn the_default_gif_is_small_and_has_every_frame() {
    let sandbox = Sandbox::after(&["battle landscape --seed 1", "render -o run.gif"]);
    let bytes = sandbox.bytes("run.gif");
    assert!(bytes.len() < 3_000_000, "{} bytes", bytes.len());
    let decoder = gif::DecodeOptions::new().read_info(&bytes[..]).unwrap();
    assert_eq!(decoder.width(), 800);
    let frames = decoder
        .into_iter()
        .map(|frame| frame.unwrap().buffer)
        .collect_vec();
    assert_eq!((frames.len(), frames.iter().all_unique()), (101, true));
}

#[test]
fn frames_are_thinned_and_sized() {
    let sandbox =
        Sandbox::after(&["battle landscape --scenario hawks --ticks 25 --frames-every 5"]);
    sandbox.ok("render --frames . --every 2 --size 320");
    let pictures = sandbox
        .files()
        .into_iter()
        .filter(|name| name.ends_with(".png"))
        .collect_vec();
    assert_eq!(
        pictures,
        [
            "tick-0000.png",
            "tick-0010.png",
            "tick-0020.png",
            "tick-0025.png"
        ]
    );
    let picture = png::Decoder::new(Cursor::new(sandbox.bytes(&pictures[3])))
        .read_info()
        .unwrap();
    assert_eq!(picture.info().width, 320);
}

#[test]
fn a_paused_and_lengthened_run_has_the_rows_of_an_unbroken_one() {
    let start = "battle landscape --scenario hawks --seed 4 --frames-every 10";
    let unbroken = Sandbox::after(&[&format!("{start} --ticks 60")]);
    let pieced = Sandbox::after(&[
        &format!("{start} --ticks 35 --steps 13"),
        "battle --resume",
        "battle --resume --ticks 60",
    ]);
    assert_eq!(pieced.digest(), unbroken.digest());
    pieced.fails("battle --resume 1 --ticks 50", 2, &["tick 60 already"]);
}

#[test]
fn the_report_has_the_figures_of_the_rows() {
    let sandbox = Sandbox::after(&["battle landscape --scenario hawks --seed 2"]);
    assert_eq!(
        sandbox.section("report", "species", "species first last peak lowest births deaths"),
        sandbox.query(
            "SELECT species, sum(population * (tick = 0)), sum(population * (tick = 100)), max(population),
                    min(population), sum(births), sum(deaths) FROM ticks GROUP BY 1 ORDER BY 2 DESC"
        )
    );
    assert_eq!(
        sandbox.section("report", "deaths", "starved overharvested eaten crushed"),
        sandbox.query(
            "SELECT sum(cause IS 'starved'), sum(cause IS 'overharvested'), sum(cause IS 'eaten'), sum(cause IS 'crushed')
             FROM agents GROUP BY species ORDER BY min(agent_id)"
        )
    );
}

#[test]
fn the_report_says_when_a_species_died_out() {
    let sandbox = Sandbox::after(&["battle landscape --set broccoli.count=0"]);
    let tick = sandbox.number("SELECT max(died_tick) FROM agents");
    assert_says(
        &sandbox.ok("report"),
        &["last agent died", &format!("died out at tick {tick}")],
    );
    sandbox.fails("battle --resume 1 --ticks 200", 1, &["last agent died"]);
}

#[test]
fn a_replay_shows_what_watching_showed() {
    let sandbox = Sandbox::new();
    let watched = sandbox.ok("battle landscape --scenario hawks --ticks 5 --watch");
    assert_says(&watched, &["Tick 0", "Tick 5", "squirrel"]);
    assert!(watched.starts_with(&sandbox.ok("replay")));
}
