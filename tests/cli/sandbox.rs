//! An empty folder, and a sealed environment in which to run commands there.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use itertools::Itertools;
use rusqlite::Connection;
use rusqlite::types::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_tourney");

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn real_data(path: &str) -> PathBuf {
    let folder =
        std::env::var_os("TOURNEY_REAL_DATA").expect("TOURNEY_REAL_DATA names the real files");
    Path::new(&folder).join(path).canonicalize().expect(path)
}

/// A roster of made-up heroes, as CSV.
pub fn heroes(count: u32) -> String {
    let stats = |hero: u32| {
        [7, 11, 13, 17, 19, 23]
            .map(|stride| hero * stride % 101)
            .iter()
            .join(",")
    };
    let rows = (1..=count)
        .map(|hero| format!("Hero {hero},{}\n", stats(hero)))
        .join("");
    format!("name,intelligence,strength,speed,durability,power,combat\n{rows}")
}

pub fn participants(count: usize) -> String {
    (1..=count)
        .map(|n| format!("Player {n},{}\n", ["Warrior", "Mage", "Rogue"][n % 3]))
        .join("")
}

#[track_caller]
pub fn assert_says(text: &str, phrases: &[&str]) {
    phrases
        .iter()
        .for_each(|phrase| assert!(text.contains(phrase), "`{phrase}` is not in:\n{text}"));
}

/// The limit only turns a hang into a failure.
#[track_caller]
pub fn wait_until(mut has_happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !has_happened() {
        assert!(
            started.elapsed() < Duration::from_secs(120),
            "it never happened"
        );
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// Reads until the phrase has come, and no further.
#[track_caller]
pub fn read_until(stream: &mut impl Read, phrase: &str) {
    let (mut seen, mut byte) = (Vec::new(), [0]);
    while !seen.ends_with(phrase.as_bytes()) {
        assert!(
            stream.read_exact(&mut byte).is_ok(),
            "`{phrase}` is not in:\n{}",
            String::from_utf8_lossy(&seen)
        );
        seen.push(byte[0]);
    }
}

#[derive(Debug)]
pub struct Outcome {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn of(child: Child) -> Self {
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self {
            code: output.status.code(),
            stdout,
            stderr,
        }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }
}

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// After these commands.
    #[track_caller]
    pub fn after(commands: &[&str]) -> Self {
        let sandbox = Self::new();
        commands.iter().for_each(|command| _ = sandbox.ok(command));
        sandbox
    }

    /// With a copy of this database from `tests/fixtures`.
    pub fn with_fixture(name: &str) -> Self {
        let sandbox = Self::new();
        let file = project(&format!("tests/fixtures/{name}"));
        sandbox.write("tourney.db", std::fs::read(file).unwrap());
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), content).unwrap();
    }

    pub fn bytes(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    pub fn files(&self) -> Vec<String> {
        self.0
            .path()
            .read_dir()
            .unwrap()
            .map(|file| file.unwrap().file_name().display().to_string())
            .sorted()
            .collect()
    }

    /// Another sandbox, with a copy of each file.
    pub fn fork(&self) -> Self {
        let fork = Self::new();
        self.files()
            .iter()
            .for_each(|name| fork.write(name, self.bytes(name)));
        fork
    }

    #[track_caller]
    pub fn import(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        self.write(name, content);
        self.ok(&format!("import {name}"))
    }

    /// Any program, with only `PATH` left of the environment, and the binary first on it.
    pub fn program(&self, program: impl AsRef<Path>) -> Command {
        let path = format!(
            "{}:{}",
            Path::new(BINARY).parent().unwrap().display(),
            std::env::var("PATH").unwrap()
        );
        let mut command = Command::new(program.as_ref());
        command
            .current_dir(self.0.path())
            .env_clear()
            .env("PATH", path)
            .env("NO_COLOR", "1");
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(BINARY);
        command.args(shlex::split(arguments).unwrap());
        command
    }

    pub fn spawn(&self, arguments: &str) -> Child {
        piped(&mut self.command(arguments))
    }

    pub fn run(&self, arguments: &str) -> Outcome {
        Outcome::of(self.spawn(arguments))
    }

    pub fn run_with_input(&self, arguments: &str, input: &str) -> Outcome {
        let mut child = self.spawn(arguments);
        child
            .stdin
            .take()
            .unwrap()
            .write_all(input.as_bytes())
            .unwrap();
        Outcome::of(child)
    }

    pub fn shell(&self, script: &str) -> Outcome {
        Outcome::of(piped(self.program("sh").args(["-c", script])))
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        self.run(arguments).exits(0).stdout
    }

    #[track_caller]
    pub fn fails(&self, arguments: &str, code: i32, phrases: &[&str]) {
        assert_says(&self.run(arguments).exits(code).stderr, phrases);
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.ok(&format!("{arguments} --format json"))).unwrap()
    }

    /// These fields of each row of a report's section, written as [`Self::query`] writes them.
    #[track_caller]
    pub fn section(&self, arguments: &str, section: &str, fields: &str) -> Vec<String> {
        let cell = |row: &serde_json::Value, field| match row.get(field).expect(field) {
            serde_json::Value::Null => String::new(),
            serde_json::Value::String(text) => text.clone(),
            other => other.to_string(),
        };
        let rows = self.json(&format!("{arguments} --section {section}"));
        rows.as_array()
            .unwrap()
            .iter()
            .map(|row| fields.split(' ').map(|field| cell(row, field)).join("|"))
            .collect()
    }

    pub fn database(&self) -> Connection {
        Connection::open(self.path("tourney.db")).unwrap()
    }

    /// Each row with `|` between its cells, read without the binary.
    #[track_caller]
    pub fn query(&self, sql: &str) -> Vec<String> {
        let cell = |value| match value {
            Value::Null | Value::Blob(_) => String::new(),
            Value::Integer(number) => number.to_string(),
            Value::Real(number) => format!("{number:?}"),
            Value::Text(text) => text,
        };
        let database = self.database();
        let mut statement = database.prepare(sql).unwrap();
        let width = statement.column_count();
        let rows = statement.query_map([], |row| {
            Ok((0..width).map(|at| cell(row.get_unwrap(at))).join("|"))
        });
        rows.unwrap().try_collect().unwrap()
    }

    #[track_caller]
    pub fn number(&self, sql: &str) -> i64 {
        self.database()
            .query_row(sql, [], |row| row.get(0))
            .unwrap()
    }

    /// The steps committed so far, in all battles, even while a process is creating the file.
    pub fn steps(&self) -> i64 {
        let ask = || {
            self.database()
                .query_row("SELECT sum(steps) FROM battles", [], |row| row.get(0))
                .ok()
        };
        self.path("tourney.db")
            .exists()
            .then(ask)
            .flatten()
            .unwrap_or(0)
    }

    /// A line for each table, of all in it but the times.
    pub fn digest(&self) -> Vec<String> {
        let tables = self.query(
            "SELECT t.name, group_concat('[' || c.name || ']')
             FROM sqlite_schema t, pragma_table_info(t.name) c
             WHERE t.type = 'table' AND c.name NOT GLOB '*_at' GROUP BY t.name",
        );
        let tables = tables.iter().filter_map(|table| table.split_once('|'));
        tables
            .map(|(table, columns)| self.digest_of(table, columns))
            .collect()
    }

    /// The size of a table or a view, and a checksum of these columns.
    pub fn digest_of(&self, table: &str, columns: &str) -> String {
        let mut rows = self.query(&format!("SELECT {columns} FROM {table}"));
        rows.sort();
        let checksum = crc32fast::hash(rows.join("\n").as_bytes());
        format!("{table}: {} rows, {checksum:08x}", rows.len())
    }
}

pub fn piped(command: &mut Command) -> Child {
    command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}
