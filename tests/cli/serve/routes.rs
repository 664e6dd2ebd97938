//! Who may ask what, and what a reply may hold.

use itertools::{Itertools, chain, iproduct};

use super::{ROLES, Served};
use crate::sandbox::{Sandbox, project};

/// The method, the path, the least role, the fields, and the status for those who may, of the shared knockout.
#[rustfmt::skip]
const TABLE: [(&str, &str, &str, &str, u16); 29] = [
    ("GET", "/app.css", "none", "", 200),
    ("GET", "/app.js", "none", "", 200),
    ("GET", "/join/{secret}", "none", "", 403),
    ("GET", "/", "watcher", "", 200),
        ("GET", "/screen", "watcher", "", 200),
    ("GET", "/battles/{battle}", "watcher", "", 200),
    ("GET", "/battles/{battle}/json", "watcher", "", 200),
    ("GET", "/battles/{battle}/print", "watcher", "round=1", 200),
    ("GET", "/battles/{battle}/screen", "watcher", "", 200),
    ("GET", "/battles/{battle}/seats", "watcher", "seat=1", 303),
    ("GET", "/battles/{battle}/seats/{seat}", "watcher", "", 200),
    ("GET", "/battles/{battle}/matches", "watcher", "", 200),
    ("GET", "/battles/{battle}/matches/{match}", "watcher", "", 200),
    ("POST", "/battles/{battle}/matches/{match}", "scorer", "a_seat=1&b_seat=4&score=2-1", 303),
    ("GET", "/battles/{battle}/manage", "host", "", 200),
    ("POST", "/battles/{battle}/amend", "host", "what=undo&seen=99", 303),
    ("POST", "/battles/{battle}/share", "host", "shared=on", 303),
    ("POST", "/battles/{battle}/play", "host", "how=pause", 303),
    ("GET", "/battles/{battle}/files/{file}", "host", "", 200),
    ("GET", "/start", "host", "", 200),
    ("POST", "/start", "host", "kind=ring", 303),
    ("GET", "/event", "host", "event=Secret-season", 200),
    ("GET", "/history", "host", "", 200),
    ("GET", "/careers", "host", "name=Ann", 303),
    ("GET", "/careers/{career}", "host", "", 200),
    ("GET", "/careers/{career}/versus/{foe}", "host", "", 200),
    ("GET", "/ratings", "host", "", 200),
    ("GET", "/sql", "host", "", 200),
    ("POST", "/sql", "host", "query=SELECT * FROM fighters", 200),
];

/// Every value of the roster but the names, the names of its columns, and all of the battle that is not shared.
const PRIVATE: [&str; 10] = [
    "Secret",
    "Warrior",
    "Mage",
    "Rogue",
    "phone_no",
    "555019",
    "91827",
    "ranking",
    "tourney.db",
    ".csv",
];
const SHARED: [u32; 8] = [1, 3, 4, 5, 6, 7, 8, 9];
const UNSHARED: u32 = 2;

fn club() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.import(
        "Secret-club.csv",
        "name,class,phone_no,ranking\nAnn,Warrior,0555019-1,918274\nBob,Mage,0555019-2,918273\nCy,Rogue,0555019-3,918272\n\
         Dee,Mage,0555019-4,918271\nSecret Sitter,Mage,0555019-5,\n",
    );
    sandbox.write("Secret-rules.toml", "name = 'Secret rules'\nneeds = ['ranking']\n[[class]]\nname = 'Secret class'\nattack = 'me.ranking'\ndefend = '0'\n");
    sandbox.write("Secret-past.csv", "a,b,score\nAnn,Bob,2-1\n");
    for command in [
        "battle knockout --manual --where 'ranking > 0' --seed-by ranking --name cup --event Secret-season",
        "battle knockout --manual --pick 'Secret Sitter' Ann --name Secret-cup --event Secret-season",
        "battle ring --pick Ann Bob Cy Dee",
        "battle ring --all --rules Secret-rules.toml",
        "battle royale --rules Secret-rules.toml",
        "battle swiss --rules Secret-rules.toml --seed-by ranking --steps 3",
        "battle landscape --ticks 3",
        "fork 3 --at 1 --seed 918270",
        "import Secret-past.csv --as results --roster Secret-club --name past",
    ] {
        sandbox.ok(command);
    }
    sandbox
}

fn filled(path: &str, battle: u32) -> String {
    let path = path
        .replace("/{battle}/json", "/{battle}.json")
        .replace("{battle}", &battle.to_string());
    let parts = [
        ("{secret}", "0123"),
        ("{seat}", "1"),
        ("{match}", "1"),
        ("{file}", "report.csv"),
        ("{career}", "1"),
        ("{foe}", "2"),
    ];
    parts
        .iter()
        .fold(path, |path, (name, value)| path.replace(name, value))
}

#[test]
fn every_route_takes_only_its_roles_and_tells_the_room_only_names_and_results() {
    let source = std::fs::read_to_string(project("src/web/routes.rs")).unwrap();
    let declared = source.split("route(\"").skip(1).map(|rest| {
        let method = if rest.lines().next().unwrap().contains("Post(") {
            "POST"
        } else {
            "GET"
        };
        (method, rest.split('"').next().unwrap())
    });
    itertools::assert_equal(declared, TABLE.map(|(method, path, ..)| (method, path)));

    let sandbox = club();
    let served = Served::start(&sandbox, &SHARED.iter().join(" "));
    let folder = sandbox.path("").display().to_string();
    let all_roles = || chain(["none"], ROLES);
    let rank = |role| all_roles().position(|own| own == role);
    for role in all_roles() {
        let client = if role == "none" {
            served.stranger()
        } else {
            served.client(role)
        };
        let before = sandbox.digest();
        for ((method, route, least, fields, status), battle) in
            iproduct!(TABLE, chain(SHARED, [UNSHARED, 99]))
        {
            if battle != 1 && (!route.contains("{battle}") || role == "host" && method == "POST") {
                continue;
            }
            let path = filled(route, battle);
            let reply = match method {
                "GET" => client.get(&format!("{path}?{fields}")),
                _ => client.post(&path, fields),
            };
            let what = format!("{role}: {method} {path}: {}", reply.text);
            match battle {
                _ if rank(role) < rank(least) => assert_eq!(reply.status, 403, "{what}"),
                1 => assert_eq!(reply.status, status, "{what}"),
                99 => assert_eq!(reply.status, 404, "{what}"),
                UNSHARED if role != "host" => {
                    assert_eq!(reply.text, client.get("/battles/99").is(404).text)
                }
                // Only a tournament has seats and matches.
                _ if route.contains("/seats") || route.contains("/matches") => {
                    assert!(reply.status < 500, "{what}")
                }
                _ => assert_eq!(reply.status, status, "{what}"),
            }
            if role != "host" || route.ends_with("/screen") {
                let secrets = ROLES[1..]
                    .iter()
                    .map(|role| served.join_path(role))
                    .collect_vec();
                let all = format!(
                    "{:?} {}",
                    reply.headers,
                    reply
                        .text
                        .split("base64,")
                        .map(|part| part.split_once('"').map_or(part, |(_, rest)| rest))
                        .join("")
                );
                for private in chain!(PRIVATE, [&*folder], secrets.iter().map(|path| &path[6..])) {
                    assert!(!all.contains(private), "{private} in {what}");
                }
            }
            assert_eq!(reply.header("referrer-policy"), "same-origin");
        }
        assert_eq!(
            sandbox.digest() == before,
            rank(role) < rank("scorer"),
            "{role}"
        );
    }
    // So the search above is one that can find something.
    served.client("host").get("/battles/4.json").says(&[
        "Secret class",
        "91827",
        "Secret Sitter",
        "ranking",
    ]);
}

#[test]
fn a_strange_host_or_origin_and_a_body_that_is_too_large_are_refused() {
    let sandbox = club();
    let served = Served::start(&sandbox, "cup");
    let (host, scorer, before) = (
        served.client("host"),
        served.client("scorer"),
        sandbox.digest(),
    );
    let result = b"a_seat=1&b_seat=4&score=2-1";
    for path in ["/", "/app.js", &served.join_path("host")] {
        host.send("GET", path, &[("host", "rebound.example")], &[])
            .unwrap()
            .is(403)
            .says(&["that name"]);
    }
    let other_port = format!("http://127.0.0.1:{}", served.port() ^ 1);
    for header in [
        ("origin", "http://other.example"),
        ("origin", "null"),
        ("origin", &other_port),
        ("sec-fetch-site", "same-site"),
    ] {
        host.send("POST", "/battles/1/matches/1", &[header], result)
            .unwrap()
            .is(403)
            .says(&["another site"]);
    }
    let padded =
        |bytes: usize| format!("a_seat=1&b_seat=4&score=2-1&padding={}", "x".repeat(bytes));
    scorer
        .post("/battles/1/matches/1", &padded(17_000))
        .is(413)
        .says(&["nothing was done"]);
    host.post("/battles/1/matches/1", &padded(4_000_000))
        .is(413);
    assert_eq!(sandbox.digest(), before);
    let own = format!("http://127.0.0.1:{}", served.port());
    scorer
        .send("POST", "/battles/1/matches/1", &[("origin", &own)], result)
        .unwrap()
        .is(303);
}

#[test]
fn the_hosts_sql_only_reads_and_has_limits() {
    let sandbox = club();
    let served = Served::start(&sandbox, "");
    let host = served.client("host");
    let (before, files) = (sandbox.digest(), sandbox.files());
    let ask = |sql: &str| host.post("/sql", &format!("query={sql}"));
    for sql in [
        "DELETE FROM _battles",
        "UPDATE _fighters SET name = 'x'",
        "DROP VIEW battles",
        "ATTACH 'other.db' AS other",
        "VACUUM INTO 'copy.db'",
        "PRAGMA user_version = 1",
        "COMMIT",
    ] {
        ask(sql).is(422).says(&["only reads", sql]);
    }
    assert_eq!(sandbox.digest(), before);
    assert!(
        sandbox
            .files()
            .iter()
            .all(|file| files.contains(file) || file.starts_with("tourney.db-"))
    );
    let endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT";
    ask(&format!("{endless} i FROM n"))
        .is(200)
        .says(&["1,000 rows, and there are more"]);
    ask(&format!("{endless} count(*) FROM n"))
        .is(422)
        .says(&["more than 5 seconds"]);
    ask("SELECT zeroblob(900000000)").is(422).says(&["too big"]);
    ask("SELECT nam FROM fighters")
        .is(422)
        .says(&["Did you mean “name”?"]);
    ask("SELECT '<b>' AS \"<i>\"")
        .is(200)
        .says(&["&lt;b&gt;", "&lt;i&gt;"]);
}
