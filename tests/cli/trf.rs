//! A Swiss to and from FIDE's Tournament Report File.

use itertools::Itertools;

use crate::sandbox::{Sandbox, assert_says, real_data};

/// After two rounds of five, with a forfeit, a bye and absences, of which one is still to come.
const OPEN: &str = "\
012 Winter Open
001    1 m GM Müller, Jürgen                    2510 GER     4600001 1975/03/02  1.5    1     4 w 1     2 b =
001    2 wWIM Nowak, Żaneta                     2301 POL     1100002 1998/11/20  1.5    2     5 b +     1 w =
001    3      O'Neil, Pat                       2100                             1.5    3     6 w =     7 b 1
001    4      Diaz, Ana                         1950                             1.0    4     1 b 0  0000 - U  0000 - H
001    5      Eng, Li                                                            0.5    7     2 w -  0000 - H
001    6      Fox, Sam                          1700                             0.5    6     3 b =  0000 - Z
001    7      Gold, Uri                         1500                             1.0    5  0000 - U     3 w 0
XXR 5
";

/// The lines of the players.
pub fn players(trf: &str) -> Vec<&str> {
    let lines = trf.split(['\r', '\n']).map(str::trim_end);
    lines.filter(|line| line.starts_with("001")).collect()
}

/// All but the places, which go by the tie-breaks.
fn without_places(trf: &str) -> Vec<String> {
    let kept = |line: &str| String::from_iter(line.chars().take(84).chain(line.chars().skip(89)));
    players(trf).into_iter().map(kept).collect()
}

fn written_again(trf: impl AsRef<[u8]>) -> String {
    let sandbox = Sandbox::new();
    sandbox.import("open.trf", trf);
    sandbox.ok("verify");
    sandbox.ok("report open -o again.trf");
    sandbox.text("again.trf")
}

#[test]
fn an_import_keeps_the_rounds_and_pairs_the_next_without_the_absent() {
    let sandbox = Sandbox::new();
    assert_says(
        &sandbox.import("open.trf", OPEN),
        &["a Swiss of 7, in 5 rounds", "round 3"],
    );
    let rounds = "SELECT round, paired_by, group_concat(a_seat || '-' || ifnull(b_seat, status), ' ') FROM matches WHERE status <> 'absent' GROUP BY 1, 2";
    assert_eq!(
        sandbox.query(rounds),
        [
            "1|given|1-4 5-2 3-6 7-bye",
            "2|given|2-1 7-3 4-bye",
            "3|dutch|3-2 1-7 6-5"
        ]
    );
    assert_eq!(
        sandbox.section("report open", "standings", "seat match_points"),
        [
            "1|1.5", "3|1.5", "2|1.5", "4|1.0", "7|1.0", "6|0.5", "5|0.5"
        ]
    );
    assert_says(&sandbox.ok("report open --round 3"), &["White", "Black"]);
}

#[test]
fn a_file_that_is_read_and_written_again_is_the_same_however_it_was_saved() {
    let again = written_again(OPEN);
    assert_eq!(without_places(&again), without_places(OPEN));
    assert_says(&again, &["XXR 5\r\nXXC white1\r\n"]);

    let padded_by_bytes = OPEN
        .replace("Jürgen  ", "Jürgen")
        .replace("Żaneta ", "Żaneta");
    let with_long_lines = OPEN.replace('\n', &format!("{:30}\n", ""));
    for saved in [
        OPEN.replace('\n', "\r"),
        OPEN.replace('\n', "\r\n"),
        format!("\u{feff}{OPEN}"),
        padded_by_bytes,
        with_long_lines,
        again.clone(),
    ] {
        assert_eq!(players(&written_again(&saved)), players(&again), "{saved}");
    }
    let western = OPEN.replace('Ż', "Z");
    let (bytes, ..) = encoding_rs::WINDOWS_1252.encode(&western);
    assert_eq!(
        without_places(&written_again(bytes)),
        without_places(&western)
    );
}

#[test]
fn a_file_without_a_number_of_rounds_is_over_until_it_is_made_longer() {
    let sandbox = Sandbox::new();
    sandbox.import(
        "open.trf",
        OPEN.replace("XXR 5\n", "").replace("U  0000 - H", "U"),
    );
    assert_eq!(sandbox.query("SELECT status FROM battles"), ["finished"]);
    assert_says(&sandbox.ok("amend open --rounds 4 --pair"), &["Round 3"]);
    sandbox.ok("verify");
}

#[test]
fn an_event_moves_between_any_two_rounds_and_goes_on_alike() {
    let sandbox = crate::amendments::club(
        9,
        "swiss --rounds 5 --points 3,1,0 --bye-points 2 --first-side b",
    );
    sandbox.ok("amend cup --avoid Ann Bob");
    sandbox.ok("amend cup --absent Cleo --round 3 --points 1");
    for round in 1..=5 {
        let pairs = format!(
            "SELECT a_name, b_name, status FROM matches WHERE round = {round} ORDER BY match"
        );
        let elsewhere = Sandbox::new();
        sandbox.ok("report cup -o cup.trf");
        elsewhere.import("cup.trf", sandbox.bytes("cup.trf"));
        assert_eq!(elsewhere.query(&pairs), sandbox.query(&pairs));
        for number in sandbox.query("SELECT match FROM matches WHERE status = 'ready'") {
            let score = ["1-0", "0-1", "½-½"][number.parse::<usize>().unwrap() % 3];
            sandbox.ok(&format!("result cup {number} --score {score}"));
        }
    }
}

#[test]
fn what_other_programs_write_is_read_for_what_it_means() {
    let day = "SELECT DISTINCT played_on FROM matches WHERE status = 'entered'";
    let days = |cells: &str| format!("042 05.03.2024\n052 2024/03/09\n{:91}{cells}", "132");
    for (lines, sql, expected) in [
        (
            "082 000\nXXC rank white1\nXXR 9",
            "SELECT rounds FROM tournaments",
            "7",
        ),
        (&days("24/03/05  24/03/06"), day, "2024-03-05 2024-03-06"),
        (&days("05.03.24  06.03.24"), day, "2024-03-05 2024-03-06"),
        (&days("2024/03/06"), day, "2024-03-06"),
        ("042 Mar 05, 2024", day, "2024-03-05"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.import("open.trf", format!("{OPEN}{lines}"));
        assert_eq!(sandbox.query(sql).join(" "), expected, "{lines}");
    }
}

#[test]
fn withdrawals_and_adjustments_come_back_and_a_list_of_members_is_left_alone() {
    let sandbox = crate::amendments::club(7, "swiss --rounds 3");
    sandbox.ok("result cup --withdraw Gus");
    ["Ann=1", "Bob=-1", "Cleo=2"]
        .iter()
        .for_each(|change| _ = sandbox.ok(&format!("amend cup --adjust {change}")));
    sandbox.ok("report cup -o club.trf");
    assert_says(&sandbox.ok("import club.trf"), &["Roster: club-trf"]);
    crate::amendments::play_out(&sandbox, "club");
    assert_eq!(sandbox.query("SELECT count(*) FROM matches WHERE battle_id = 2 AND a_name = 'Gus' AND status = 'absent'"), ["3"]);
    assert_eq!(
        sandbox
            .section("report club", "standings", "adjustment")
            .iter()
            .filter(|it| *it != "0.0")
            .count(),
        3
    );
}

#[test]
fn careers_go_by_fide_ids_where_all_have_one() {
    let sandbox = Sandbox::new();
    for (file, players) in [
        ("a", [("Wang, Li", 111), ("Mueller", 222)]),
        ("b", [("Wang, Li", 333), ("Müller", 222)]),
    ] {
        let line = |((name, id), number): (&(&str, u32), u32)| {
            format!("001 {number:4}      {name:43}{id:11}\n")
        };
        sandbox.write(
            &format!("{file}.trf"),
            players.iter().zip(1..).map(line).join(""),
        );
        sandbox.ok(&format!("import {file}.trf --roster rated"));
    }
    assert_eq!(
        sandbox.query("SELECT career_id FROM standings ORDER BY battle_id, seat"),
        ["1", "2", "3", "2"]
    );
}

#[test]
fn what_cannot_be_kept_is_refused_with_its_line_and_nothing_is_stored() {
    let edited = |old, new| OPEN.replacen(old, new, 1);
    for (trf, phrases) in [
        (
            edited("4 w 1", "4 w ="),
            [
                "line 2",
                "does not go with that of its foe, Diaz, Ana (line 5)",
            ],
        ),
        (edited("4 w 1", "4 b 1"), ["line 2", "the same colour"]),
        (
            edited("4 w 1", "6 w 1"),
            ["line 2", "Fox, Sam, who has another foe"],
        ),
        (
            edited("  4 w 1", " 44 w 1"),
            ["line 2", "no player with the start number 44"],
        ),
        (edited("4 w 1", "4 w ?"), ["line 2", "round 1 is `4 w ?`"]),
        (edited("001    7", "001    6"), ["line 8", "on line 7 too"]),
        (edited("XXR 5", "XXR 2"), ["is to have 2 rounds", "XXR"]),
        (
            edited("XXR 5", "013 Team A       1    2"),
            ["line 9", "teams"],
        ),
        (
            edited("XXR 5", "XXA    1  1.0  1.0"),
            ["line 9", "accelerated"],
        ),
        (edited("XXR 5", "192 FIDE_DUBOV"), ["line 9", "FIDE_DUBOV"]),
        (
            edited("XXR 5", "XXS WW=1 BW=1.5"),
            ["line 9", "one fixed value"],
        ),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("open.trf", trf);
        sandbox.fails("import open.trf", 1, &phrases);
        assert_eq!(sandbox.files(), ["open.trf"]);
    }
    Sandbox::after(&["battle league -q --challengers 4"]).fails(
        "report -o x.trf",
        2,
        &["a TRF holds a Swiss"],
    );
}

#[test]
fn seeded_damage_gives_a_swiss_that_verifies_or_an_error() {
    let (whole, mut outcomes) = (
        format!("{OPEN}XXC white1\nXXP 1 3\nXXS W=1 D=0.5\n240 H 4 6\n"),
        [0, 0],
    );
    for seed in 0..250u32 {
        let roll = |draw: u32, below: usize| {
            crc32fast::hash(format!("{seed} {draw} {}", seed * draw).as_bytes()) as usize % below
        };
        let mut bytes = whole.clone().into_bytes();
        for hit in 0..=seed % 3 {
            let marks = bytes
                .iter()
                .positions(|byte| !b" \n".contains(byte))
                .collect_vec();
            let (at, letters) = (
                marks[roll(hit, marks.len())],
                b"0123456789 wb+-=UHFZ.\n\xc3",
            );
            let letter = letters[roll(hit + 10, letters.len())];
            match roll(hit + 20, 8) {
                0 => _ = bytes.remove(at),
                1 => bytes.insert(at, letter),
                2 => bytes.truncate(at.max(20)),
                _ => bytes[at] = letter,
            }
        }
        let sandbox = Sandbox::new();
        sandbox.write("open.trf", &bytes);
        let outcome = sandbox.run("import open.trf");
        match outcome.code {
            Some(0) => _ = sandbox.ok("verify"),
            _ => assert!(
                outcome.code == Some(1) && outcome.stderr.contains("error: "),
                "seed {seed}: {outcome:?}"
            ),
        }
        outcomes[usize::from(outcome.code != Some(0))] += 1;
    }
    assert!(outcomes.iter().all(|times| *times > 40), "{outcomes:?}");
}

/// The names of the made-up tournaments that bbpPairings paired, and their files.
pub fn reference_events() -> Vec<(String, String)> {
    let files = real_data("swiss")
        .read_dir()
        .unwrap()
        .map(|file| file.unwrap().file_name().display().to_string());
    let names = files.filter_map(|file| Some(file.strip_suffix(".tiebreaks.tsv")?.to_owned()));
    let with_file = |name: String| {
        let trf = std::fs::read_to_string(real_data(&format!("swiss/{name}.trf")));
        (name, trf.unwrap())
    };
    names.sorted().map(with_file).collect()
}

#[test]
#[ignore = "needs TOURNEY_REAL_DATA"]
fn the_reference_events_are_written_again_as_they_were() {
    for (name, trf) in reference_events() {
        assert_eq!(
            without_places(&written_again(&trf)),
            without_places(&trf),
            "{name}"
        );
    }
}

#[test]
fn a_roster_gives_its_facts_under_usual_titles_even_after_the_event() {
    let (sandbox, list) = (
        Sandbox::new(),
        "Name,Elo,Fed,Born,Gender\nAnn,1900,NOR,1990-05-17,Female\nBob,1800,,,M\n",
    );
    assert_says(
        &sandbox.import("club.csv", list),
        &["If people play:", "--seed-by elo"],
    );
    sandbox.ok("battle swiss --manual --seed-by elo");
    assert_says(
        &sandbox.ok("amend 1 --add Cleo"),
        &["has no `elo`, and is seeded last"],
    );
    sandbox.import("club.csv", list.replace("1900", "2000") + "Cleo,1700,,,");
    assert_says(
        &sandbox.run("report -o club.trf").stderr,
        &["title, fide_id."],
    );
    let facts = |line: &&str| line[9..79].split_whitespace().join(" ");
    let written = players(&sandbox.text("club.trf"))
        .iter()
        .map(facts)
        .collect_vec();
    assert_eq!(
        written,
        ["w Ann 1900 NOR 1990/05/17", "m Bob 1800", "Cleo 1700"]
    );
}
