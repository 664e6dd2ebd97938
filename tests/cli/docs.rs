//! Runs the examples of the README and the manual, each page in a folder of its own.
//!
//! - A `console` block is run. `...` in its output stands for any lines.
//!   A command must succeed, unless `echo $?` follows it.
//! - A block whose fence names a file, as in `toml file=my.toml`, is saved under that name.
//! - An `sql` block must return rows.

use itertools::Itertools;

use crate::sandbox::{Sandbox, project, real_data};

pub fn page(name: &str) -> String {
    std::fs::read_to_string(project(name)).unwrap()
}

/// Each block's fence, less its backticks, and its text.
pub fn blocks(page: &str) -> impl Iterator<Item = (&str, &str)> {
    page.split("\n```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.split_once('\n'))
}

fn follow(name: &str, sandbox: &Sandbox) {
    let mut examples = 0;
    for (fence, text) in blocks(&page(name)) {
        if let Some((_, file)) = fence.split_once(" file=") {
            sandbox.write(file, format!("{text}\n"));
        } else if fence == "sql" {
            let rows = sandbox
                .run_with_input("sql - --format csv", text)
                .exits(0)
                .stdout;
            assert!(rows.lines().count() > 1, "no rows from:\n{text}");
        } else if fence == "console" {
            examples += run_transcript(sandbox, text);
        }
    }
    assert!(examples > 0, "{name} has no examples");
}

fn run_transcript(sandbox: &Sandbox, transcript: &str) -> usize {
    let transcript = format!("\n{}", transcript.replace("\\\n", ""));
    let steps = transcript
        .split("\n$ ")
        .skip(1)
        .map(|step| step.split_once('\n').unwrap_or((step, "")))
        .collect_vec();
    for (at, (command, shown)) in steps
        .iter()
        .enumerate()
        .filter(|(_, (command, _))| *command != "echo $?")
    {
        let code = steps
            .get(at + 1)
            .filter(|(next, _)| *next == "echo $?")
            .map_or(0, |(_, it)| it.trim().parse().unwrap());
        let output = sandbox
            .shell(&format!("export COLUMNS=80; exec 2>&1; {command}"))
            .exits(code)
            .stdout;
        if !shown.is_empty() {
            let tidy = |text: &str| {
                text.trim_end()
                    .lines()
                    .map(|line| format!("{}\n", line.trim_end()))
                    .join("")
            };
            snapbox::Assert::new()
                .normalize_paths(false)
                .eq(tidy(&output), tidy(shown));
        }
    }
    steps.len()
}

macro_rules! pages {
    ($($(#[$mark:meta])* $test:ident: $path:literal,)+) => {
        $(#[test]
        $(#[$mark])*
        fn $test() {
            follow($path, &Sandbox::new());
        })+
    };
}

pages! {
    readme: "README.md",
    tutorial: "docs/tutorial.md",
    teaching: "docs/teaching.md",
    importing: "docs/importing.md",
    rules: "docs/rules.md",
    scenarios: "docs/scenarios.md",
    experiments: "docs/experiments.md",
    forks: "docs/forks.md",
    tournaments: "docs/tournaments.md",
    swiss: "docs/swiss.md",
    tournament_reference: "docs/tournament-reference.md",
    ratings: "docs/ratings.md",
    results: "docs/results.md",
    reports: "docs/reports.md",
    sharing: "docs/sharing.md",
    sql: "docs/sql.md",
    #[ignore = "needs the sqlite3 shell on PATH"]
    reliability: "docs/reliability.md",
}

#[test]
#[ignore = "needs TOURNEY_REAL_DATA"]
fn balancing() {
    let sandbox = Sandbox::new();
    std::fs::copy(
        real_data("rosters/pokemon_tab.txt"),
        sandbox.path("pokemon.txt"),
    )
    .unwrap();
    follow("docs/balancing.md", &sandbox);
}

#[test]
#[ignore = "needs TOURNEY_REAL_DATA"]
fn fights() {
    let sandbox = Sandbox::new();
    std::fs::copy(
        real_data("rosters/dnd5e_monsters.json"),
        sandbox.path("monsters.json"),
    )
    .unwrap();
    follow("docs/fights.md", &sandbox);
}

#[test]
fn the_sql_page_has_ten_queries_and_every_view() {
    let page = page("docs/sql.md");
    assert_eq!(
        blocks(&page).filter(|(fence, _)| *fence == "sql").count(),
        10
    );
    for column in Sandbox::new().json("sql --schema").as_array().unwrap() {
        let [view, name] = ["view", "column"].map(|field| column[field].as_str().unwrap());
        let row = page
            .lines()
            .find(|line| line.starts_with(&format!("| `{view}` |")))
            .expect(view);
        assert!(row.split([' ', ',']).contains(&name), "{view}.{name}");
    }
}

/// `SNAPSHOTS=overwrite cargo test` rewrites the page.
#[test]
fn the_command_reference_is_the_help_and_each_command_has_an_example() {
    let sandbox = Sandbox::new();
    let mut reference =
        "# Commands\n\nThe `--help` of every command. [Conventions](reports.md#formats) and \
                         [exit codes](reliability.md#exit-codes) hold for all.\n"
            .to_owned();
    let mut pending = vec!["tourney".to_owned()];
    while let Some(command) = pending.pop() {
        let help = sandbox
            .shell(&format!("COLUMNS=100 {command} --help"))
            .exits(0)
            .stdout;
        assert!(help.contains("\nExample"), "{command}");
        reference += &format!(
            "\n## {command}\n\n```text\n{}\n```\n",
            help.lines().map(str::trim_end).join("\n")
        );
        let listed = help
            .lines()
            .skip_while(|line| !["Commands:", "Other reports:"].contains(line))
            .skip(1);
        let names = listed
            .map_while(|line| line.split_whitespace().next())
            .filter(|name| *name != "help");
        pending.extend(
            names
                .map(|name| format!("{command} {name}"))
                .collect_vec()
                .into_iter()
                .rev(),
        );
    }
    let stored = snapbox::Data::read_from(&project("docs/commands.md"), None).raw();
    snapbox::Assert::new()
        .action_env("SNAPSHOTS")
        .eq(reference, stored);
}

#[test]
fn completions_know_the_flags() {
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(
            Sandbox::new()
                .ok(&format!("completions {shell}"))
                .contains("fail-outside"),
            "{shell}"
        );
    }
}
