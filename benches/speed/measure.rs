//! A scratch folder, and the time and peak memory of a process run in it.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Instant;

use itertools::Itertools;
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use rusqlite::Connection;
use tempfile::TempDir;

const TURNS: usize = 5;

#[derive(Clone, Copy, Default)]
pub struct Cost {
    pub seconds: f64,
    /// On all cores together.
    pub cpu_seconds: f64,
    pub megabytes: f64,
}

impl Cost {
    /// For a verdict on CPU time.
    pub fn of_cpu(self) -> Self {
        Self {
            seconds: self.cpu_seconds,
            ..self
        }
    }
}

/// The median cost of each job. They take turns, so that a busy moment of the machine hits all alike.
pub fn in_turns<const N: usize>(jobs: [&dyn Fn() -> Cost; N]) -> [Cost; N] {
    let turns: [[Cost; N]; TURNS] = std::array::from_fn(|_| jobs.map(|job| job()));
    let median =
        |mut values: [f64; TURNS]| *values.select_nth_unstable_by(TURNS / 2, f64::total_cmp).1;
    std::array::from_fn(|job| Cost {
        seconds: median(turns.map(|turn| turn[job].seconds)),
        cpu_seconds: median(turns.map(|turn| turn[job].cpu_seconds)),
        megabytes: median(turns.map(|turn| turn[job].megabytes)),
    })
}

/// The least time of each job in more turns. Other work on the machine can only add time, so this tells a tenth from noise.
pub fn fastest_in_turns<const N: usize>(jobs: [&dyn Fn() -> Cost; N]) -> [Cost; N] {
    let turns: [[Cost; N]; 2 * TURNS] = std::array::from_fn(|_| jobs.map(|job| job()));
    std::array::from_fn(|job| {
        let costs = turns.map(|turn| turn[job]).into_iter();
        costs
            .min_by(|a, b| a.seconds.total_cmp(&b.seconds))
            .unwrap()
    })
}

pub fn verdict(what: &str, ours: Cost, baseline: Cost, at_most: f64) {
    let ratio = ours.seconds / baseline.seconds;
    let word = if ratio <= at_most { "met" } else { "MISSED" };
    println!(
        "  {what}: {:.3} s / {:.3} s = {ratio:.3} (at most {at_most:.3}: {word})",
        ours.seconds, baseline.seconds
    );
}

/// The system reports peak memory only over all children, so each run gets a parent of its own.
pub fn as_parent_of(command: &[String]) {
    let started = Instant::now();
    let output = Command::new(&command[0])
        .args(&command[1..])
        .stdout(Stdio::null())
        .output()
        .expect("the program is installed");
    let seconds = started.elapsed().as_secs_f64();
    assert!(
        output.status.success(),
        "{command:?}: {}",
        String::from_utf8_lossy(&output.stderr)
    );
    let unit = if cfg!(target_os = "macos") {
        1.0
    } else {
        1024.0
    };
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).unwrap();
    let cpu_seconds = (usage.user_time() + usage.system_time()).num_microseconds() as f64 / 1e6;
    println!(
        "{seconds} {cpu_seconds} {}",
        usage.max_rss() as f64 * unit / 1e6
    );
}

pub struct Lab {
    folder: TempDir,
    pub binary: String,
}

impl Lab {
    pub fn new() -> Self {
        Self::of(env!("CARGO_BIN_EXE_tourney"))
    }

    pub fn of(binary: &str) -> Self {
        Self {
            // Beside the build, because the system's temporary folder may be in memory.
            folder: TempDir::new_in(env!("CARGO_TARGET_TMPDIR")).unwrap(),
            binary: binary.to_owned(),
        }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn remove(&self, name: &str) {
        if self.path(name).exists() {
            std::fs::remove_file(self.path(name)).unwrap();
        }
    }

    pub fn run(&self, command: &[&str]) -> Cost {
        let mut parent = Command::new(std::env::current_exe().unwrap());
        let output = parent
            .arg("--measure")
            .args(command)
            .current_dir(self.folder.path())
            .stderr(Stdio::inherit())
            .output()
            .unwrap();
        let figures = String::from_utf8(output.stdout).unwrap();
        let figures = figures
            .split_whitespace()
            .map(|figure| figure.parse().unwrap());
        let [seconds, cpu_seconds, megabytes] = figures.collect_array().expect("the run succeeds");
        Cost {
            seconds,
            cpu_seconds,
            megabytes,
        }
    }

    pub fn tourney(&self, arguments: &str) -> Cost {
        let words = shlex::split(arguments).unwrap();
        self.run(
            &[&*self.binary]
                .into_iter()
                .chain(words.iter().map(String::as_str))
                .collect::<Vec<_>>(),
        )
    }

    /// Runs on `run.db`, a fresh copy of a database.
    pub fn tourney_on_copy(&self, database: &str, arguments: &str) -> Cost {
        std::fs::copy(self.path(database), self.path("run.db")).unwrap();
        std::fs::File::open(self.path("run.db"))
            .unwrap()
            .sync_all()
            .unwrap();
        self.tourney(&format!("{arguments} --db run.db"))
    }

    /// Asks `run.db`.
    pub fn number(&self, sql: &str) -> f64 {
        Connection::open(self.path("run.db"))
            .unwrap()
            .query_row(sql, [], |row| row.get(0))
            .unwrap()
    }

    pub fn bytes_of(&self, table: &str) -> f64 {
        self.number(&format!(
            "SELECT sum(pgsize) FROM dbstat WHERE name = '{table}'"
        ))
    }

    /// A number that changes with any value of any combat.
    pub fn combat_digest(&self, database: &str) -> i64 {
        let sql = "SELECT sum(combat % 97 * (a_seat + 2 * b_seat + 3 * ifnull(outcome, 2) + 5 * a_attack + 7 * a_guard
                                             + 11 * b_attack + 13 * b_guard)) FROM _combats";
        Connection::open(self.path(database))
            .unwrap()
            .query_row(sql, [], |row| row.get(0))
            .unwrap()
    }
}
