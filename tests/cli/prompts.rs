//! The questions, through a real pseudo-terminal.

use std::time::Duration;

use rexpect::process::WaitStatus;
use rexpect::session::{PtySession, spawn_command};

use crate::sandbox::{Sandbox, assert_says};
use crate::sql::ENDLESS;

const HOW_MANY: &str = "How many challengers, 4 to 19? [12]";
const GO_ON: &str = "Next round? [Y]es, [a]ll, [n]o:";

struct Terminal(PtySession);

impl Terminal {
    fn open(sandbox: &Sandbox, arguments: &str) -> Self {
        Self(spawn_command(sandbox.command(arguments), Some(120_000)).unwrap())
    }

    /// What was printed before the question.
    fn answer(&mut self, question: &str, answer: &str) -> String {
        let before = self.0.exp_string(question).unwrap();
        self.0.send_line(answer).unwrap();
        before
    }

    fn press(&mut self, after: &str, key: &str) {
        self.0.exp_string(after).unwrap();
        self.0.send(key).unwrap();
        self.0.flush().unwrap();
    }

    fn press_control(&mut self, question: &str, key: char) {
        self.0.exp_string(question).unwrap();
        self.0.send_control(key).unwrap();
    }

    #[track_caller]
    fn ends(mut self, code: i32, phrase: &str) {
        assert_says(&self.0.exp_eof().unwrap(), &[phrase]);
        assert!(
            matches!(self.0.process().wait().unwrap(), WaitStatus::Exited(_, found) if found == code)
        );
    }
}

#[test]
fn a_person_gives_bad_counts_stops_and_resumes() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, "battle --seed 7");
    terminal.answer(HOW_MANY, "3");
    for answer in ["20", "many", "4.5", "6"] {
        assert_says(
            &terminal.answer(HOW_MANY, answer),
            &["Give a whole number from 4 to 19;", "--challengers N"],
        );
    }
    assert_says(
        &terminal.answer(GO_ON, ""),
        &["Ring of 6", "Round 1", "Ring of 5"],
    );
    assert_eq!(
        terminal.answer(GO_ON, "perhaps").matches("Round").count(),
        1
    );
    assert_says(&terminal.answer(GO_ON, "n"), &["Answer y"]);
    terminal.ends(
        0,
        "Paused after 2 of 5 rounds. Resume with: tourney battle --resume 1",
    );

    let mut terminal = Terminal::open(&sandbox, "battle --resume");
    assert_says(
        &terminal.answer(GO_ON, "a"),
        &["Ring of 4, from head to tail", "Round 3"],
    );
    terminal.ends(0, "Champion");
    assert_eq!(
        sandbox.digest(),
        Sandbox::after(&["battle --seed 7 --challengers 6"]).digest()
    );
}

#[test]
fn the_end_of_input_and_ctrl_c_pause() {
    for (key, code) in [('d', 0), ('c', 130)] {
        let sandbox = Sandbox::new();
        let mut terminal = Terminal::open(&sandbox, "battle");
        terminal.answer(HOW_MANY, "");
        terminal.press_control(GO_ON, key);
        terminal.ends(
            code,
            "Paused after 1 of 11 rounds. Resume with: tourney battle --resume 1",
        );
        assert_eq!(sandbox.steps(), 1);
    }
}

#[test]
fn the_end_of_input_at_the_first_question_starts_nothing() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, "battle");
    terminal.press_control(HOW_MANY, 'd');
    terminal.ends(2, "--challengers");
    assert_eq!(sandbox.files(), [""; 0]);
}

#[test]
fn among_several_unfinished_battles_it_asks_which() {
    let sandbox = Sandbox::after(&["battle --steps 1", "battle royale --steps 1"]);
    let mut terminal = Terminal::open(&sandbox, "battle --resume");
    terminal.answer("Resume which?", "9");
    terminal.answer("Resume which?", "2");
    terminal.ends(0, "tourney report 2");
}

#[test]
fn a_deletion_needs_a_yes() {
    let sandbox = Sandbox::after(&["battle"]);
    for (answer, code, phrase, left) in [("", 1, "cancelled", 1), ("y", 0, "Deleted", 0)] {
        let mut terminal = Terminal::open(&sandbox, "delete battle 1");
        terminal.answer("Go ahead? [y/N]", answer);
        terminal.ends(code, phrase);
        assert_eq!(sandbox.number("SELECT count(*) FROM battles"), left);
    }
}

#[test]
fn ask_reads_piped_answers() {
    let sandbox = Sandbox::new();
    assert_says(
        &sandbox
            .run_with_input("battle --ask", "5\ny\n\n")
            .exits(0)
            .stdout,
        &["Paused after 3 of 4 rounds"],
    );
}

#[test]
fn the_sql_prompt_completes_remembers_and_outlives_errors_and_ctrl_c() {
    const PROMPT: &str = "sql> ";
    let sandbox = Sandbox::after(&["battle"]);
    let rows = sandbox.digest();
    let open = || {
        let mut command = sandbox.command("sql --format json");
        command.env("HOME", sandbox.path("")).env("TERM", "xterm");
        Terminal(spawn_command(command, Some(120_000)).unwrap())
    };
    // Each line waits for what the one before it printed, since the prompt is drawn more than once.
    let say = |terminal: &mut Terminal, keys: &str, reply: &str| {
        terminal.answer(PROMPT, keys);
        terminal.0.exp_string(reply).unwrap();
    };
    let mut terminal = open();
    say(&mut terminal, "DELETE FROM _rounds;", "only reads");
    say(&mut terminal, "VACUUM;", "only reads");
    say(
        &mut terminal,
        "CREATE TEMP VIEW v AS SELECT 6 * 7 AS n; SELECT *\rFROM v;",
        "42",
    );
    say(&mut terminal, ".schema rounds", "ring_size");
    say(
        &mut terminal,
        &format!("SELECT 8 * 8; {ENDLESS} SELECT max(i) FROM n;"),
        "64",
    );
    terminal.0.send_control('c').unwrap();
    terminal.0.exp_string("Interrupted.").unwrap();
    say(
        &mut terminal,
        "SELECT 1000 + max(ring_s\t) FROM rou\t;",
        "1012",
    );
    terminal.press_control(PROMPT, 'd');
    terminal.ends(0, "");

    let mut terminal = open();
    say(&mut terminal, "\x1b[A", "1012");
    terminal.answer(PROMPT, ".quit");
    terminal.ends(0, "");
    assert_eq!(sandbox.digest(), rows);
}

#[test]
fn a_simulated_tournament_asks_between_matches() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(&sandbox, "battle double --challengers 4");
    assert_says(&terminal.answer("Next match?", "n"), &["Match 1, round 1"]);
    terminal.ends(0, "Paused after 1 of 6 matches");
}

#[test]
fn a_host_is_asked_for_results_and_before_a_correction_takes_some_back() {
    let sandbox = Sandbox::new();
    sandbox.import("club.txt", "Ann\nBob\nCy\nDee");
    sandbox.ok("battle knockout --manual");
    let mut terminal = Terminal::open(&sandbox, "battle --resume");
    terminal.answer("Ann v Dee?", "tie");
    assert_says(
        &terminal.answer("Ann v Dee?", "dee 1-1"),
        &["cannot be a tie"],
    );
    terminal.answer("Bob v Cy?", "2-0");
    terminal.answer("Dee v Bob?", "Bob");
    terminal.ends(0, "Champion: Bob");

    for (answer, code, phrase) in [("n", 1, "cancelled"), ("y", 0, "Taken back")] {
        let mut terminal = Terminal::open(&sandbox, "result 1 1 --winner Ann --replace");
        assert_says(&terminal.answer("Go ahead?", answer), &["Bob beats Dee"]);
        terminal.ends(code, phrase);
    }
}

#[test]
fn a_terminal_gets_the_best_of_a_long_report_and_a_pipe_all_of_it() {
    let sandbox = Sandbox::after(&["battle royale --seed 1"]);
    let weakest = &sandbox.section("report", "standings", "name")[0];
    let shown = |arguments| Terminal::open(&sandbox, arguments).0.exp_eof().unwrap();
    let head = shown("report");
    assert_says(
        &head,
        &[
            "Champion: Athena",
            "Sojobo",
            "the best 20 of 160",
            "--section standings",
        ],
    );
    assert!(!head.contains(weakest));
    for whole in [
        shown("report --section standings"),
        shown("report --top 160"),
        sandbox.ok("report"),
    ] {
        assert!(whole.contains(weakest) && !whole.contains("the best 20"));
    }
}

#[test]
fn a_watcher_stops_with_q_or_ctrl_c_and_loses_nothing() {
    for (key, code) in [("q", 0), ("\x03", 130)] {
        let sandbox = Sandbox::new();
        let mut terminal = Terminal::open(&sandbox, "battle landscape --watch --delay 1000000");
        terminal.press("Tick 0 ", key);
        terminal.ends(code, "Paused after 0 of 100 ticks");
        sandbox.ok("battle --resume --steps 1");

        let mut terminal = Terminal::open(
            &sandbox,
            "battle --challengers 4 --watch --delay 1000000 --db ring.db",
        );
        terminal.press("Round 1", key);
        terminal.press("is eliminated.", "");
        terminal.ends(code, "Paused after 1 of 3 rounds");

        let mut terminal = Terminal::open(&sandbox, "replay --delay 1000000");
        terminal.press("Tick 0 ", key);
        terminal.ends(code, "small plant");
    }
}

#[test]
fn space_holds_a_watched_landscape_and_lets_it_go_on() {
    let sandbox = Sandbox::new();
    let mut terminal = Terminal::open(
        &sandbox,
        "battle landscape --watch --delay 5 --ticks 100000 --yes",
    );
    terminal.press("Tick 1 ", " ");
    terminal.press("Held; Space goes on.", "x");
    let held_at = sandbox.steps();
    std::thread::sleep(Duration::from_millis(300));
    assert_eq!(sandbox.steps(), held_at);
    terminal.press("", " ");
    terminal.press(&format!("Tick {} ", held_at + 2), "q");
    terminal.ends(0, "Paused after");
}

#[test]
fn a_terminal_lists_a_wide_roster_in_the_columns_that_fit() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("list fighters --roster sample-heroes");
    command.env("COLUMNS", "80");
    let shown = spawn_command(command, Some(120_000))
        .unwrap()
        .exp_eof()
        .unwrap();
    assert_says(&shown, &["strength", "no room for", "occupation"]);
    assert!(shown.lines().count() < 170, "{shown}");
}
