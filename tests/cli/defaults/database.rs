//! What is flushed, erased and restored.

use super::manual;
use crate::sandbox::{Sandbox, assert_says};

#[test]
#[ignore = "needs strace on PATH"]
fn what_is_confirmed_is_flushed_even_while_another_program_has_the_file_open() {
    let sandbox = manual(4, "league");
    sandbox.write("more.txt", "Hal\nIda\n");
    sandbox.write("past.csv", "winner,loser\nJo,Kim\n");
    // So no command is the last to close the file, which would flush it anyway.
    let other = sandbox.database();
    other.execute_batch("SELECT * FROM battles").unwrap();
    sandbox.ok("result 1 1 --tie");
    for command in [
        "import more.txt",
        "import past.csv --as results",
        "battle knockout --manual",
        "fork 1 --at 1",
        "delete battle 3 --yes",
        "battle landscape --ticks 2",
    ] {
        let trace = "strace -f -y -o trace -e trace=fsync,fdatasync";
        sandbox
            .shell(&format!("{trace} tourney {command}"))
            .exits(0);
        assert!(
            sandbox.text("trace").contains("tourney.db-wal"),
            "{command}"
        );
    }
}

fn has_trace_of(sandbox: &Sandbox, text: &str) -> bool {
    // By another process, since closing a file here would drop this one's locks on it.
    let search = sandbox.shell(&format!("grep -l '{text}' tourney.db*"));
    search.code == Some(0)
}

#[test]
fn a_deleted_roster_cannot_be_read_in_the_file_or_its_log() {
    // The larger one has its indexes made anew, which leaves the old ones among the free pages.
    for size in [3, 60_000] {
        let sandbox = manual(4, "league");
        let other = sandbox.database();
        other.execute_batch("SELECT * FROM battles").unwrap();
        for version in [size, size + 1] {
            let rows = (0..version).map(|n| format!("Secret {},555-01{n}\n", n * 7919 % version));
            sandbox.import(
                "members.csv",
                format!("name,phone\n{}", String::from_iter(rows)),
            );
            sandbox.import("others.txt", format!("Hal {version}\nIda\n"));
        }
        assert!(has_trace_of(&sandbox, "Secret"));
        sandbox.ok("delete roster members --yes");
        for text in ["Secret", "555-01", "members"] {
            assert!(!has_trace_of(&sandbox, text), "{text}");
        }
        sandbox.ok("verify --all");
    }
}

#[test]
fn an_erasure_that_a_reader_holds_up_fails_and_is_finished_later() {
    let sandbox = Sandbox::new();
    sandbox.import("members.csv", "name,phone\nSecret,555-0100\n");
    let reader = sandbox.database();
    reader
        .execute_batch("BEGIN; SELECT * FROM fighters")
        .unwrap();
    let delete = "delete roster members --yes";
    sandbox.fails(
        delete,
        1,
        &["can still be read", "tourney delete roster members"],
    );
    reader.execute_batch("COMMIT").unwrap();
    assert_says(&sandbox.ok(delete), &["Nothing more to do"]);
    assert!(!has_trace_of(&sandbox, "Secret"));
    sandbox.fails(delete, 1, &["members"]);
}

#[test]
fn a_backup_with_another_page_size_is_restored() {
    for page_size in [1024, 16384] {
        let sandbox = manual(4, "league");
        sandbox.ok("backup safe.db");
        let resize =
            format!("PRAGMA journal_mode = DELETE; PRAGMA page_size = {page_size}; VACUUM");
        let backup = rusqlite::Connection::open(sandbox.path("safe.db")).unwrap();
        backup.execute_batch(&resize).unwrap();
        sandbox.ok("battle knockout --manual");
        sandbox.ok("restore safe.db --yes");
        sandbox.ok("restore safe.db --db new.db");
        assert_eq!(sandbox.query("SELECT kind FROM battles"), ["league"]);
        assert_eq!(sandbox.query("PRAGMA journal_mode"), ["wal"]);
        sandbox.ok("verify --all");
    }
}

#[test]
fn running_out_of_memory_is_not_called_damage() {
    let sandbox = manual(4, "league");
    for query in [
        "length(randomblob(900000000))",
        "length(hex(zeroblob(400000000)))",
    ] {
        let outcome = sandbox.shell(&format!("ulimit -v 600000; tourney sql 'SELECT {query}'"));
        let message = outcome.exits(1).stderr;
        assert_says(&message, &["not enough memory"]);
        assert!(!message.contains("restore"), "{message}");
    }
}
