//! What the forms do, with no script.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use itertools::Itertools;

use super::Served;
use super::client::{Client, Reply};
use crate::sandbox::{Sandbox, wait_until};

const FOUR: &str = "names=Ann\r\nBob\r\nLee, Cy\r\n<b>Dee</b>&shared=on";

fn hosted(fields: &str) -> (Sandbox, Served, Client) {
    let sandbox = Sandbox::new();
    let served = Served::start(&sandbox, "");
    let host = served.client("host");
    host.submit("/start", fields);
    (sandbox, served, host)
}

/// A refusal is in the page's own words.
#[track_caller]
fn refused(reply: Reply, status: u16, phrases: &[&str]) -> Reply {
    let reply = reply.is(status).says(phrases);
    let words = reply
        .text
        .split("class=\"refused\"")
        .nth(1)
        .unwrap()
        .split("</div>")
        .next()
        .unwrap();
    assert!(
        !words.contains("--") && !words.contains("tourney") && !words.contains('`'),
        "{words}"
    );
    reply
}

fn amend(host: &Client, fields: &str) -> Reply {
    let page = host.get("/battles/1/manage").is(200);
    host.post(
        "/battles/1/amend",
        &format!("seen={}&{fields}", page.hidden("seen")),
    )
}

#[test]
fn a_scorer_saves_a_result_once_and_keeps_what_was_refused() {
    let (sandbox, served, _) = hosted(&format!("kind=knockout&{FOUR}"));
    let scorer = served.client("scorer");
    let page = scorer.get("/battles/1").says(&[
        "&lt;b&gt;Dee&lt;/b&gt;",
        "Lee, Cy",
        r#"action="/battles/1/matches/2""#,
    ]);
    assert!(!page.text.contains("<b>Dee"));
    let first = |fields: &str| {
        scorer.post(
            "/battles/1/matches/1",
            &format!("a_seat=1&b_seat=4&{fields}"),
        )
    };
    for (fields, phrases) in [
        ("score=two nil", &["is no score", r#"value="two nil""#][..]),
        ("a_score=2", &["Only one side", r#"value="2""#]),
        ("a_score=2&b_score=x", &["“x” is no score"]),
        ("score=", &["no result"]),
        ("score=1-1", &["cannot be a tie"]),
        (
            "a_score=1&b_score=2&ending=a-wins",
            &["has the higher score", r#"value="a-wins" checked"#],
        ),
        ("score=2-1&ending=tie", &["its score has a winner"]),
        (
            "a_score=2&b_score=1&score=11-9,11-5",
            &["say 2-1", "say 2-0"],
        ),
    ] {
        refused(first(fields), 422, phrases);
    }
    refused(
        scorer.post("/battles/1/matches/1", "a_seat=1&b_seat=3&score=2-1"),
        409,
        &["by now", "2-1 was not saved"],
    );
    refused(
        scorer.post("/battles/1/matches/3", "a_seat=1&b_seat=2&score=2-1"),
        409,
        &["not ready"],
    );
    assert_eq!(sandbox.steps(), 0);

    first("a_score=2&b_score=1").is(303);
    scorer
        .get("/battles/1")
        .says(&["Saved.", "Ann beats &lt;b&gt;Dee&lt;/b&gt; 2-1"]);
    assert!(!scorer.get("/battles/1").text.contains("Saved."));
    first("score=2-1").is(303);
    scorer
        .post("/battles/1/matches/1", "a_seat=4&b_seat=1&score=1-2")
        .is(303);
    refused(
        first("score=0-2&replaces=1"),
        409,
        &["decided already", "tell the host"],
    );
    scorer.submit(
        "/battles/1/matches/2",
        "a_seat=3&b_seat=2&ending=b-forfeits",
    );
    scorer.get("/battles/1/seats/1").says(&["Next: Lee, Cy."]);
    scorer
        .submit(
            "/battles/1/matches/3",
            "a_seat=3&b_seat=1&score=11-9,9-11,11-5",
        )
        .says(&["Champion: Lee, Cy"]);
    assert_eq!(
        sandbox.query("SELECT status, a_score, b_score, winner_seat FROM matches"),
        ["entered|2|1|1", "forfeit|||3", "entered|1|2|3"]
    );
    assert_eq!(sandbox.steps(), 3);
}

#[test]
fn a_correction_that_takes_back_results_lists_them_and_asks() {
    let (sandbox, _served, host) = hosted(&format!("kind=knockout&{FOUR}"));
    (1..=3).for_each(|id| _ = sandbox.ok(&format!("result 1 {id} --score 2-1")));
    let page = host.get("/battles/1/matches/1");
    let correction = format!(
        "a_seat=1&b_seat=4&score=0-2&replaces={}",
        page.hidden("replaces")
    );
    let question = refused(
        host.post("/battles/1/matches/1", &correction),
        409,
        &[
            "takes back 1 result",
            "final: Ann beats Bob 2-1",
            "Go ahead",
        ],
    );
    let agreed = format!("{correction}&agreed={}", question.hidden("agreed"));

    // The yes was to losing that result, and to no other.
    sandbox.ok("result 1 3 --score 0-5 --replace");
    let question = refused(
        host.post("/battles/1/matches/1", &agreed),
        409,
        &["Bob beats Ann 5-0"],
    );
    host.submit(
        "/battles/1/matches/1",
        &format!("{agreed}&agreed={}", question.hidden("agreed")),
    )
    .says(&["as corrected", "Taken back"]);
    refused(
        host.post("/battles/1/matches/1", &correction.replace("0-2", "3-0")),
        409,
        &["decided already"],
    );
    assert_eq!(
        sandbox.query("SELECT winner_seat FROM matches"),
        ["4", "2", ""]
    );
}

#[test]
fn every_amendment_has_a_form_and_one_that_is_sent_twice_counts_once() {
    let (sandbox, served, host) = hosted(&format!(
        "kind=swiss&rounds=3&hold=on&sides=White,Black&{FOUR}"
    ));
    served
        .client("watcher")
        .get("/battles/1/seats/2")
        .says(&["Waits for the next round"]);
    refused(
        amend(&host, "what=withdraw&fighter=Anne"),
        422,
        &["Did you mean “Ann”?", r#"value="Anne""#],
    );
    refused(
        amend(&host, "what=adjust&fighter=Ann&points=a lot"),
        422,
        &["“Points” cannot be “a lot”"],
    );
    refused(
        amend(&host, "what=avoid&fighter=Ann&fighter="),
        422,
        &["two names"],
    );
    for (fields, told) in [
        ("what=add&fighter=Eve", "Eve joins"),
        ("what=rename&fighter=Eve&fighter=Eva", "now called Eva"),
        ("what=absent&fighter=Eva&points=0.5", "left out of round 1"),
        ("what=avoid&fighter=Ann&fighter=Bob", "kept apart"),
        ("what=pair", "Round 1 is paired"),
        ("what=swap&fighter=Ann&fighter=Bob", "change places"),
        ("what=withdraw&fighter=Eva", "Eva withdraws"),
        ("what=rejoin&fighter=Eva", "is back"),
        ("what=rounds&rounds=2", "2 rounds"),
    ] {
        host.get(amend(&host, fields).is(303).header("location"))
            .says(&[told]);
    }
    let adjustment = "seen=9&what=adjust&fighter=Ann&points=-1&why=late";
    sandbox.ok("result 1 1 --score 1-0");
    host.submit("/battles/1/amend", adjustment)
        .says(&["Ann loses 1 point (late)"]);
    refused(
        host.post("/battles/1/amend", adjustment),
        409,
        &["entered meanwhile"],
    );
    host.get("/battles/1/manage")
        .says(&["Taken back: the adjustment of -1 point for Ann"]);
    sandbox.ok("result 1 2 --score 1-0");
    refused(
        host.post("/battles/1/amend", "seen=11&what=undo"),
        409,
        &["entered meanwhile"],
    );
    amend(&host, "what=undo").is(303);
    assert_eq!(
        sandbox.query("SELECT action FROM entries").join(" "),
        "add rename absent avoid pair swap withdraw rejoin rounds result adjust result undo"
    );
    sandbox.ok("verify 1");
}

#[test]
fn pages_are_drawn_while_latecomers_join() {
    let (_sandbox, served, host) = hosted(&format!("kind=league&{FOUR}"));
    let is_over = AtomicBool::new(false);
    std::thread::scope(|scope| {
        for page in ["", "/screen", "/print", "/matches"] {
            let (watcher, is_over) = (served.client("watcher"), &is_over);
            scope.spawn(move || {
                while !is_over.load(SeqCst) {
                    watcher.get(&format!("/battles/1{page}")).is(200);
                }
            });
        }
        let add = |seen| {
            host.post(
                "/battles/1/amend",
                &format!("seen={seen}&what=add&fighter=Late {seen}"),
            )
            .status
        };
        let statuses = (0..40).map(add).dedup().collect_vec();
        is_over.store(true, SeqCst);
        assert_eq!(statuses, [303]);
    });
}

#[test]
fn only_the_host_overrules_a_simulation() {
    let (_sandbox, served, host) = hosted(&format!("kind=knockout&manual=no&{FOUR}"));
    let (scorer, result) = (served.client("scorer"), "a_seat=1&b_seat=4&score=2-1");
    assert!(!scorer.get("/battles/1/matches/1").text.contains("<form"));
    scorer.post("/battles/1/matches/1", result).is(403);
    host.submit("/battles/1/matches/1", result);
}

#[test]
fn pasted_lists_are_read_as_they_come() {
    for (pasted, names) in [
        ("1. Ann\n2) Bob\n\n3. J. Cy", "Ann|Bob|J. Cy"),
        ("J. Ann\n2. Bob", "J. Ann|2. Bob"),
        ("Ann\t1500\nBob\t1400", "Ann|Bob"),
        ("1\tAnn\t1500\n2\tBob\t1400", "Ann|Bob"),
    ] {
        let (sandbox, ..) = hosted(&format!("kind=swiss&names={pasted}"));
        assert_eq!(sandbox.query("SELECT name FROM fighters").join("|"), names);
    }
    let (_sandbox, _served, host) = hosted("kind=swiss&names=Ann\nBob");
    host.submit("/start", "kind=swiss&names=Ann\nBob\nAnn")
        .says(&["More than one fighter is called Ann"]);
    host.submit("/start", "kind=double&manual=no")
        .says(&["sample-participants"]);
}

#[test]
fn groups_go_on_to_a_knockout() {
    let names = (1..=8).map(|number| format!("Player {number}")).join("\n");
    let (sandbox, served, host) = hosted(&format!(
        "kind=league&name=cup&groups=2&shared=on&names={names}"
    ));
    refused(
        host.post("/start", "kind=knockout&from_event=cup"),
        422,
        &["cup-A"],
    );
    let scorer = served.client("scorer");
    scorer.get("/").says(&[
        "/battles/1/matches/1",
        "/battles/2/matches/1",
        "cup-B, Round 1",
    ]);
    scorer
        .get("/screen")
        .says(&["cup-A: Standings", "cup-B: Standings"]);
    for (battle, id) in itertools::iproduct!(1..=2, 1..=6) {
        sandbox.ok(&format!("result {battle} {id} --score {id}-0"));
    }
    host.get("/event?event=cup").says(&[
        "/start?from_event=cup&amp;event=cup&amp;name=cup+knockout",
        "cup-B",
    ]);
    host.get("/start?from_event=cup")
        .says(&["Who goes on from cup"]);
    host.submit(
        "/start",
        "kind=knockout&from_event=cup&name=finals&shared=on",
    )
    .says(&["A knockout of 4"]);
    served
        .client("scorer")
        .get("/battles/3")
        .says(&[r#"action="/battles/3/matches/1""#]);
    assert!(
        sandbox
            .ok("result 1 6 --score 0-9 --replace")
            .contains("Battle 3 (finals) keeps its fighters")
    );
}

#[test]
fn every_kind_starts_from_names_or_a_sample_and_is_stepped_through_or_run() {
    let (sandbox, _served, host) = hosted(&format!("kind=ring&{FOUR}"));
    host.submit("/battles/1/play", "how=step");
    wait_until(|| host.get("/battles/1").text.contains("Next round"));
    host.get("/battles/1")
        .says(&["1 of 3 rounds", "Round 1: j =", "is eliminated"]);
    let kinds = [
        "ring",
        "royale",
        "landscape",
        "knockout",
        "double",
        "swiss",
        "league",
    ];
    for (kind, source) in itertools::iproduct!(kinds, [FOUR, "roster=sample-heroes&challengers=5"])
    {
        // A browser sends the fields that are hidden for this kind too.
        let fields =
            format!("kind={kind}&manual=no&scenario=hawks&ticks=5&rounds=2&legs=2&{source}");
        let page = host
            .post("/start", &fields)
            .is(303)
            .header("location")
            .to_owned();
        host.submit(&format!("{page}/play"), "how=end");
        wait_until(|| !host.get(&page).text.contains("play-pause"));
    }
    assert_eq!(
        sandbox.number("SELECT count(*) FROM battles WHERE status = 'finished'"),
        14
    );

    host.submit("/start", "kind=landscape&ticks=1000000&frames_every=10000");
    for how in ["paced", "end"] {
        let before = sandbox.steps();
        host.submit("/battles/16/play", &format!("how={how}"))
            .says(&["Pause"]);
        wait_until(|| sandbox.steps() > before);
        refused(
            host.post("/battles/16/play", "how=step"),
            409,
            &["still being played"],
        );
        host.submit("/battles/16/play", "how=pause");
        wait_until(|| host.get("/battles/16").text.contains("Next tick"));
    }
    sandbox.ok("verify --all");
}

#[test]
fn a_start_that_is_refused_says_why_and_keeps_the_names() {
    let (sandbox, _served, host) = hosted(&format!("kind=swiss&name=taken&{FOUR}"));
    for (fields, phrases) in [
        ("kind=swiss&rounds=many", &["“Rounds” cannot be “many”"][..]),
        ("kind=swiss&rounds=50", &["“Rounds”"]),
        (
            "kind=swiss&name=taken",
            &["already called “taken”", "“Name”"],
        ),
        ("kind=league&groups=2", &["Groups need a name", "“Event”"]),
        ("kind=knockout&best_of=2", &["“Best of” an odd number"]),
        ("kind=ring&roster=sample-heroes", &["more than one list"]),
        ("kind=ring&definition=name = ", &["line 1"]),
        ("kind=results", &["No kind"]),
    ] {
        refused(
            host.post("/start", &format!("{fields}&{FOUR}")),
            422,
            phrases,
        )
        .says(&["Lee, Cy\r\n&lt;b&gt;Dee"]);
    }
    refused(host.post("/start", "kind=swiss"), 422, &["no names yet"]);
    refused(host.post("/start", "kind=swiss&names=Ann"), 422, &["2"]);
    refused(
        host.post(
            "/start",
            "kind=landscape&ticks=1000000&set=broccoli.count=5000",
        ),
        422,
        &["more than a page may start"],
    );
    refused(
        host.upload(
            "/start",
            "swiss",
            "club.csv",
            b"name,elo\nAnn,1\n,2\nBob,3\n",
        ),
        422,
        &[
            "club.csv has 1 faulty row",
            "line 3",
            "“Leave faulty rows out”",
        ],
    );
    refused(
        host.upload(
            "/start",
            "swiss",
            "photo.png",
            b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
        ),
        422,
        &["photo.png"],
    );
    assert_eq!(
        sandbox.query("SELECT count(*) FROM battles UNION ALL SELECT count(*) FROM rosters"),
        ["1", "1"]
    );

    host.upload(
        "/start",
        "league",
        "club.csv",
        b"name;elo\nZo\xeb;1\nAndr\xe9;2\n",
    )
    .is(303);
    host.submit(
        "/start",
        "kind=league&seed_by=elo&names=Name\tElo\nAnn\t1\nBob\t2",
    );
    assert_eq!(
        sandbox.query("SELECT name FROM standings WHERE battle_id > 1 ORDER BY battle_id, seat"),
        ["Zoë", "André", "Bob", "Ann"]
    );
}

#[test]
fn each_download_is_what_the_command_writes_and_every_link_leads_somewhere() {
    let sandbox = Sandbox::after(&[
        "battle swiss --challengers 5 --seed 1 --name Été --event day",
        "battle landscape --ticks 3 --seed 1",
        "battle --challengers 3",
    ]);
    let served = Served::start(&sandbox, "");
    let host = served.client("host");
    for (battle, command, ending) in [
        (1, "report", "txt"),
        (1, "report", "md"),
        (1, "report", "csv"),
        (1, "report", "json"),
        (1, "report", "html"),
        (1, "report", "trf"),
        (1, "render", "svg"),
        (1, "render", "png"),
        (2, "render", "gif"),
        (2, "render", "png"),
    ] {
        sandbox.ok(&format!("{command} {battle} -o {battle}.{ending}"));
        let file = host
            .get(&format!("/battles/{battle}/files/report.{ending}"))
            .is(200);
        assert!(
            file.bytes == sandbox.bytes(&format!("{battle}.{ending}")),
            "{ending}"
        );
        assert!(file.header("content-disposition").starts_with("attachment"));
    }
    let (mut pending, mut seen) = (vec!["/".to_owned()], Vec::new());
    while let Some(path) = pending.pop() {
        let page = host.get(&path).is(200);
        seen.push(path);
        for link in page
            .text
            .split("href=\"")
            .skip(1)
            .map(|rest| rest.split('"').next().unwrap().replace("&amp;", "&"))
        {
            if link.starts_with('/') && !seen.contains(&link) && !pending.contains(&link) {
                pending.push(link);
            }
        }
    }
    for part in [
        "/seats/",
        "/matches/",
        "/careers/",
        "/versus/",
        "/ratings?roster=",
        "/event?",
        "/files/matches.csv",
    ] {
        assert!(seen.iter().any(|path| path.contains(part)), "{part}");
    }
}
