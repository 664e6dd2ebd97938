//! The command, its links, and what it keeps between runs.

use std::os::unix::fs::PermissionsExt;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use super::{ROLES, Served};
use crate::sandbox::Sandbox;

#[test]
fn it_starts_in_an_empty_folder_and_leaves_the_database_as_one_file() {
    let sandbox = Sandbox::new();
    let mut served = Served::start(&sandbox, "");
    let host = served.client("host");
    host.get("/").is(200).says(&["Start a battle"]);
    for page in ["/history", "/ratings", "/sql", "/start"] {
        assert!(!host.get(page).is(200).text.contains("tourney "), "{page}");
    }
    host.submit("/start", "kind=ring");
    sandbox.fails(
        &format!("serve --port {} --new-links", served.port()),
        1,
        &["is in use", "--port"],
    );
    sandbox.fails("serve nothing --port 0", 1, &["no battle `nothing`"]);
    host.get("/").is(200);

    kill(Pid::from_raw(served.child.id() as i32), Signal::SIGINT).unwrap();
    assert_eq!(served.child.wait().unwrap().code(), Some(130));
    assert_eq!(
        sandbox.files(),
        ["tourney.db", "tourney.db.links", "tourney.db.lock"]
    );
    assert_eq!(
        sandbox
            .path("tourney.db.links")
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777,
        0o600
    );
    sandbox.fails(
        "sql 'SELECT 1' --format csv -o tourney.db.links",
        2,
        &["database"],
    );
}

#[test]
fn links_and_sharing_outlast_a_restart_until_new_links_are_asked_for() {
    let sandbox = Sandbox::after(&[
        "battle -q --event day",
        "battle -q --event day",
        "battle -q",
    ]);
    let paths = ROLES.map({
        let first = Served::start(&sandbox, "--event day");
        move |role| first.join_path(role)
    });
    let second = Served::start(&sandbox, "");
    assert_eq!(ROLES.map(|role| second.join_path(role)), paths);
    let watcher = second.client("watcher");
    assert_eq!(
        [1, 2, 3].map(|id| watcher.get(&format!("/battles/{id}")).status),
        [200, 200, 404]
    );
    sandbox.ok("backup copy.db");
    assert!(!String::from_utf8_lossy(&sandbox.bytes("copy.db")).contains(&paths[2][6..]));

    let third = Served::start(&sandbox, "--new-links");
    watcher.get("/").is(403).says(&["need a link"]);
    third.stranger().get(&paths[2]).is(403).says(&["new ones"]);
    third.client("watcher").get("/battles/1").is(200);
    third.client("host").submit("/battles/1/share", "");
    third.client("watcher").get("/battles/1").is(404);

    sandbox.write(
        "tourney.db.links",
        r#"{"watcher": "", "scorer": "", "host": "", "shared": []}"#,
    );
    sandbox.fails("serve --port 0", 1, &["is damaged", "--new-links"]);
}

#[test]
fn another_battle_with_the_id_of_a_shared_one_is_not_shared() {
    let sandbox = Sandbox::after(&[
        "battle -q --seed 1",
        "backup before.db",
        "battle -q --seed 2",
    ]);
    let served = Served::start(&sandbox, "2");
    let watcher = served.client("watcher");
    watcher.get("/battles/2").is(200);
    sandbox.fails("restore before.db --yes", 1, &["has the file open"]);
    drop(served);
    sandbox.ok("restore before.db --yes");
    let served = Served::start(&sandbox, "");
    let watcher = served.client("watcher");
    sandbox.ok("battle -q --seed 3 --name private");
    assert_eq!(
        sandbox.query("SELECT battle_id FROM battles WHERE name = 'private'"),
        ["2"]
    );
    watcher.get("/battles/2").is(404);
    assert!(!watcher.get("/").text.contains("private"));
}

#[test]
fn a_lesser_link_never_lowers_a_role() {
    let sandbox = Sandbox::new();
    let served = Served::start(&sandbox, "");
    let client = served.client("host");
    let joined = client.get(&served.join_path("watcher")).is(303);
    assert!(
        joined
            .header("set-cookie")
            .ends_with("HttpOnly; SameSite=Lax")
    );
    client.get("/sql").is(200);
}

#[test]
fn a_page_is_sent_again_only_when_it_has_changed_by_a_form_or_by_a_command() {
    let sandbox = Sandbox::after(&["battle knockout --manual --challengers 4 --seed 1"]);
    let served = Served::start(&sandbox, "1");
    let watcher = served.client("watcher");
    let again = |etag: &str| {
        watcher
            .send("GET", "/battles/1", &[("if-none-match", etag)], &[])
            .unwrap()
    };
    let first = watcher.get("/battles/1");
    sandbox.ok("battle -q");
    // Were the battle read, this would be an error.
    let database = sandbox.database();
    database
        .execute(
            "UPDATE _matches SET a_seat = a_seat + 90 WHERE battle_id = 1",
            [],
        )
        .unwrap();
    again(first.header("etag")).is(304);
    watcher
        .get("/battles/1/matches")
        .is(503)
        .says(&["tell the host"]);
    database
        .execute(
            "UPDATE _matches SET a_seat = a_seat - 90 WHERE battle_id = 1",
            [],
        )
        .unwrap();
    sandbox.ok("result 1 1 --score 7-3");
    let second = again(first.header("etag"))
        .is(200)
        .says(&["1 of 3 matches"]);
    again(second.header("etag")).is(304);
    let zipped = watcher
        .send("GET", "/battles/1", &[("accept-encoding", "gzip")], &[])
        .unwrap();
    assert_eq!(
        std::io::read_to_string(flate2::read::GzDecoder::new(&zipped.bytes[..])).unwrap(),
        second.text
    );
}
