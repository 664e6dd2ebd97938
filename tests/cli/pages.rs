//! The HTML pages, in a real browser.

use crate::sandbox::{Outcome, Sandbox, assert_says, heroes, piped};

const SCRIPT_NAME: &str = "<script>alert(1)</script>";

/// Runs a page with `probe.js` after it, and gives what the probe found and what reached the console.
fn browse(sandbox: &Sandbox, page: &str) -> (String, Vec<String>) {
    let probed = page.replace(
        "</body>",
        &format!("<script>{}</script></body>", include_str!("probe.js")),
    );
    // An alert would otherwise stop a browser that has nobody to close it.
    sandbox.write(
        "probed.html",
        probed.replacen("<body>", "<body><script>alert = console.error</script>", 1),
    );
    let mut browser = sandbox.program("chromium");
    browser.env("HOME", sandbox.path("")).args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
        "--user-data-dir=profile",
        "--enable-logging=stderr",
        "--window-size=500,800",
        "--dump-dom",
    ]);
    // Chromium's own sandbox refuses to start as root.
    browser.args(nix::unistd::geteuid().is_root().then_some("--no-sandbox"));
    let outcome = Outcome::of(piped(browser.arg(sandbox.path("probed.html")))).exits(0);
    let found = outcome
        .stdout
        .split_once("data-probe=\"")
        .and_then(|(_, rest)| rest.split('"').next());
    let console = outcome
        .stderr
        .lines()
        .filter(|line| line.contains(":CONSOLE"))
        .map(str::to_owned)
        .collect();
    (
        found.unwrap_or("the probe did not finish").to_owned(),
        console,
    )
}

#[test]
#[ignore = "needs chromium on PATH"]
fn every_page_sorts_searches_and_shows_a_script_as_text() {
    let sandbox = Sandbox::new();
    sandbox.import(
        "team.csv",
        format!("{}{SCRIPT_NAME},99,99,99,99,99,99\n", heroes(11)),
    );
    for battle in [
        "ring --all",
        "royale",
        "royale --set haste=3",
        "landscape --ticks 5 --scenario finches --set drought.tick=2",
        "double --rules arena",
        "league",
        "knockout --third-place",
        "swiss --manual",
    ] {
        sandbox.ok(&format!("battle {battle} --seed 1"));
    }
    sandbox.write(
        "past.csv",
        format!("a,b,score\n{SCRIPT_NAME},A,2-1\nA,B,0-0\nB,C,1-3\nC,A,1-0\n"),
    );
    sandbox.ok("import past.csv --as results --roster past");
    sandbox.ok("fork 4 --at 2 --cull finch=0.5");
    for (command, phrases) in [
        ("report 1", &["sorted", "searched", "named", "ranked"][..]),
        ("report 2", &["sorted", "searched", "named", "ranked"]),
        ("report 4", &["sorted", "pictured", "scrubbed"]),
        ("report 5", &["sorted", "searched", "named", "narrow"]),
        ("report 6", &["sorted", "searched", "named", "narrow"]),
        ("report 7", &["sorted", "named", "ranked"]),
        ("report 8", &["sorted", "named", "ranked"]),
        ("report 9", &["sorted", "searched", "named"]),
        ("report compare 4 10", &["sorted", "filled"]),
        ("report history", &["sorted", "searched", "named"]),
        ("report fighter id:12", &["sorted", "searched", "named"]),
        ("report fighter id:1 --versus id:12", &["sorted", "named"]),
        ("report roster team", &["sorted", "searched"]),
        ("report compare 2 3", &["sorted", "searched", "named"]),
        ("odds --all", &["sorted", "searched", "named"]),
        (
            "balance --cost power",
            &["sorted", "searched", "named", "narrow"],
        ),
        (
            "tune --each --target 0..100 --adjust power=0.1..2",
            &["sorted", "named"],
        ),
        ("ratings --roster team", &["sorted", "searched", "named"]),
        (
            "sweep --rules heroes --vary haste=1,2",
            &["sorted", "searched"],
        ),
        (
            "sweep --scenario broccoli --vary fiend.speed=1,2 --ticks 5",
            &["sorted", "searched"],
        ),
    ] {
        let page = sandbox.ok(&format!("{command} --format html"));
        assert!(
            !page.contains("src=\"http") && !page.contains("href=\"http"),
            "{command}"
        );
        let (found, console) = browse(&sandbox, &page);
        assert_eq!(console, [""; 0], "{command}");
        assert_says(&format!("{command}: {found}"), phrases);
    }
    let (_, console) = browse(&sandbox, &format!("<body>{SCRIPT_NAME}</body>"));
    assert_eq!(console.len(), 1, "a script that does run is noticed");
}
