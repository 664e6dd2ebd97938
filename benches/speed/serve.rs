//! A full room on loopback: 500 watchers who ask each second about a Swiss of 256, and a result each second.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use itertools::Itertools;
use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;
use ureq::Agent;

use crate::inputs;
use crate::measure::Lab;

const WATCHERS: u32 = 500;
const SECONDS: u32 = 20;
const SECOND: Duration = Duration::from_secs(1);
/// The matches of three rounds, less a few, so that a round is paired while the room watches.
const PLAYED: u32 = 3 * 128 - SECONDS / 2;

/// One browser, with a connection that it keeps.
struct Visitor {
    agent: Agent,
    origin: String,
    cookie: String,
}

impl Visitor {
    fn following(link: &str) -> Self {
        let agent: Agent = Agent::config_builder()
            .proxy(None)
            .http_status_as_error(false)
            .max_redirects(0)
            .build()
            .into();
        let joined = agent.get(link).call().unwrap();
        let cookie = joined.headers()["set-cookie"]
            .to_str()
            .unwrap()
            .split(';')
            .next()
            .unwrap()
            .to_owned();
        Self {
            agent,
            origin: link.split("/join").next().unwrap().to_owned(),
            cookie,
        }
    }

    fn post(&self, path: &str, fields: &[(&str, &str)]) -> u16 {
        let request = self
            .agent
            .post(format!("{}{path}", self.origin))
            .header("cookie", &self.cookie);
        request
            .send_form(fields.iter().copied())
            .unwrap()
            .status()
            .as_u16()
    }

    /// For each second, how long the reply took from when it was due, and its size.
    fn watch(&self, path: &str, first: Instant) -> Vec<(Duration, usize)> {
        let mut etag = "\"none\"".to_owned();
        let ask = |second| {
            let due = wait_for(first + SECOND * second);
            let request = self
                .agent
                .get(format!("{}{path}", self.origin))
                .header("cookie", &self.cookie);
            let mut reply = request
                .header("accept-encoding", "gzip")
                .header("if-none-match", &etag)
                .call()
                .unwrap();
            assert!([200, 304].contains(&reply.status().as_u16()));
            if let Some(new) = reply.headers().get("etag") {
                etag = new.to_str().unwrap().to_owned();
            }
            let bytes = reply.body_mut().read_to_vec().unwrap().len();
            (due.elapsed(), bytes)
        };
        (0..SECONDS).map(ask).collect()
    }
}

fn wait_for(moment: Instant) -> Instant {
    std::thread::sleep(moment.saturating_duration_since(Instant::now()));
    moment
}

pub fn compare(lab: &Lab) {
    lab.write("heroes.csv", &inputs::heroes(8000));
    lab.write(
        "open.txt",
        &(1..=256)
            .map(|number| format!("Player {number}\n"))
            .join(""),
    );
    let rows =
        (1..=PLAYED).map(|id| format!("{id},{}\n", ["1-0", "0-1", "0.5-0.5"][id as usize % 3]));
    lab.write("rounds.csv", &format!("match,score\n{}", rows.format("")));
    for command in [
        "import open.txt",
        "battle swiss --manual -q",
        "result 1 --file rounds.csv",
        "import heroes.csv",
        "battle royale --steps 0 -q --yes",
    ] {
        lab.tourney(&format!("{command} --db room.db"));
    }
    for (what, is_busy) in [
        ("a room", false),
        ("beside a royale at full speed and endless queries", true),
    ] {
        lab.tourney_on_copy("room.db", "list");
        print!("  {what}: ");
        room(lab, is_busy);
    }
}

fn room(lab: &Lab, is_busy: bool) {
    let entries = || lab.number("SELECT count(*) FROM _entries") as u32;
    assert_eq!(entries(), PLAYED);
    let mut command = Command::new(&lab.binary);
    command
        .args(["serve", "1", "--port", "0", "--format", "json", "--db"])
        .arg(lab.path("run.db"));
    let mut server = command.stdout(Stdio::piped()).spawn().unwrap();
    let links = BufReader::new(server.stdout.take().unwrap())
        .lines()
        .next()
        .unwrap()
        .unwrap();
    let links: serde_json::Value = serde_json::from_str(&links).unwrap();
    let following = |role: &str| Visitor::following(links[role].as_str().unwrap());
    let watchers = (0..WATCHERS).map(|_| following("watcher")).collect_vec();
    let (scorer, host, start) = (
        following("scorer"),
        following("host"),
        Instant::now() + 2 * SECOND,
    );

    let (replies, saves) = std::thread::scope(|scope| {
        let watching = watchers.iter().zip(0..).map(|(watcher, number)| {
            // Half follow the whole tournament, and half their own seat, which is a page for each.
            let path = match number % 2 {
                0 => "/battles/1".to_owned(),
                _ => format!("/battles/1/seats/{}", number / 2 + 1),
            };
            scope.spawn(move || watcher.watch(&path, start + SECOND * number / WATCHERS))
        });
        let watching = watching.collect_vec();
        if is_busy {
            scope.spawn(|| {
                assert_eq!(host.post("/battles/2/play", &[("how", "end")]), 303);
                let endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n";
                while start.elapsed() < SECOND * SECONDS {
                    assert_eq!(host.post("/sql", &[("query", endless)]), 422);
                }
            });
        }
        let save = |second: u32| {
            let id = PLAYED + second + 1;
            let [a, b] = ["a", "b"].map(|side| {
                lab.number(&format!(
                    "SELECT {side}_seat FROM _matches WHERE battle_id = 1 AND match = {id}"
                ))
                .to_string()
            });
            let due = wait_for(start + SECOND * second);
            assert_eq!(
                scorer.post(
                    &format!("/battles/1/matches/{id}"),
                    &[("a_seat", &a), ("b_seat", &b), ("score", "1-0")]
                ),
                303
            );
            due.elapsed()
        };
        let saves = (0..SECONDS).map(save).sorted().collect_vec();
        (
            watching
                .into_iter()
                .flat_map(|watcher| watcher.join().unwrap())
                .collect_vec(),
            saves,
        )
    });
    let status =
        std::fs::read_to_string(format!("/proc/{}/status", server.id())).unwrap_or_default();
    let peak = status.lines().find_map(|line| {
        line.strip_prefix("VmHWM:")?
            .trim_end_matches("kB")
            .trim()
            .parse::<f64>()
            .ok()
    });
    kill(Pid::from_raw(server.id() as i32), Signal::SIGTERM).unwrap();
    server.wait().unwrap();
    assert_eq!(entries(), PLAYED + SECONDS);

    let times = replies
        .iter()
        .map(|(time, _)| time)
        .chain(&saves)
        .sorted()
        .collect_vec();
    let (median, slow) = (times[times.len() / 2], times[times.len() * 99 / 100]);
    let megabytes = peak.unwrap_or(f64::NAN) * 1024.0 / 1e6;
    let word = |is_met| if is_met { "met" } else { "MISSED" };
    println!(
        "half of {} replies within {median:.1?}, and 99% within {slow:.1?} (under 50 ms: {})",
        times.len(),
        word(slow.as_millis() < 50)
    );
    println!(
        "    peak memory {megabytes:.0} MB (under 100: {})",
        word(megabytes < 100.0)
    );
    let sent: usize = replies.iter().map(|(_, bytes)| bytes).sum();
    println!(
        "    a result is saved in {:.1?}, and at worst {:.1?}; {:.1} MB are sent a second",
        saves[saves.len() / 2],
        saves[saves.len() - 1],
        sent as f64 / 1e6 / f64::from(SECONDS)
    );
    if is_busy {
        println!(
            "    the royale has played {} of its {} combats",
            lab.number("SELECT steps FROM _battles WHERE battle_id = 2"),
            8000 * 7999 / 2
        );
    }
}
