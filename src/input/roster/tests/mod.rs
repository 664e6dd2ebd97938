//! A roster gives the same fighters however it is saved.

mod damaged;

use encoding_rs::WINDOWS_1252;
use itertools::Itertools;
use rust_xlsxwriter::Workbook;

use super::*;
use crate::input::table::cells::DecimalMark;
use crate::input::table::{cells, grid};
use crate::model::{AttributeType, Value};
use crate::testing::{real_data, settings};

const HEADER: &str = "name,intelligence,strength,speed,durability,power,combat,eye_color,weight_kg";
const ROWS: [&str; 3] = [
    "Zoë la Féroce,80,10,20,30,40,105,blue,80.5",
    "Señor Muñoz,1,2,3,4,5,6,,1200",
    "Héloïse d'Été,7,8,9,10,11,,grey,",
];
const PARTICIPANTS: &str = "Harry Potter,Mage\nConan,Warrior\nBilbo,Rogue";

fn clean() -> String {
    format!("{HEADER}\n{}\n", ROWS.join("\n"))
}

fn usual() -> ImportOptions {
    ImportOptions {
        known_classes: ["Warrior", "Mage", "Rogue"].map(String::from).into(),
        ..ImportOptions::default()
    }
}

/// The usual options, with one change.
fn usual_but(change: impl FnOnce(&mut ImportOptions)) -> ImportOptions {
    let mut options = usual();
    change(&mut options);
    options
}

fn try_read(bytes: impl Into<Vec<u8>>, options: &ImportOptions) -> Result<RosterReading> {
    read(bytes.into(), options, &|_| ())
}

#[track_caller]
fn draft(bytes: impl Into<Vec<u8>>, options: &ImportOptions) -> RosterDraft {
    let reading = try_read(bytes, options).unwrap_or_else(|error| panic!("{error}"));
    assert_eq!(reading.faults, []);
    reading.draft
}

#[track_caller]
fn assert_clean<B: Into<Vec<u8>>>(forms: impl IntoIterator<Item = (&'static str, B)>) {
    for (form, bytes) in forms {
        let reading = try_read(bytes, &usual()).unwrap_or_else(|error| panic!("{form}: {error}"));
        assert_eq!(reading.draft, draft(clean(), &usual()), "{form}");
        assert_eq!(reading.faults, [], "{form}");
    }
}

#[track_caller]
fn assert_refused(bytes: impl Into<Vec<u8>>, words: &str) {
    let message = try_read(bytes, &usual()).unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}

fn each_line(change: impl Fn(usize, &str) -> String) -> String {
    let numbered = |(index, line)| change(index, line);
    clean().lines().enumerate().map(numbered).join("\n")
}

fn workbook(title_rows: u32, first_sheet: Option<&str>) -> Vec<u8> {
    let mut book = Workbook::new();
    if let Some(text) = first_sheet {
        book.add_worksheet().write(0, 0, text).unwrap();
    }
    let sheet = book.add_worksheet().set_name("Heroes").unwrap();
    sheet.write(0, 0, "Our heroes").unwrap();
    for (line, row) in clean().lines().zip(title_rows..) {
        let cells = line.split(',').zip(0..);
        for (cell, column) in cells.filter(|(cell, _)| !cell.is_empty()) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number).unwrap(),
                Err(_) => sheet.write(row, column, cell).unwrap(),
            };
        }
    }
    book.save_to_buffer().unwrap()
}

fn json_lines() -> [&'static str; 3] {
    [
        r#"{"name": "Zoë la Féroce", "eyeColor": "blue", "weight_kg": 80.5, "stats":
            {"intelligence": 80, "strength": 10, "speed": 20, "durability": 30, "power": 40, "combat": 105}}"#,
        r#"{"name": "Se\u00f1or Muñoz", "eyeColor": null, "weight_kg": 1200, "stats":
            {"intelligence": "1", "strength": 2, "speed": 3, "durability": 4, "power": 5, "combat": 6.0}}"#,
        r#"{"eyeColor": "grey", "name": "Héloïse d'Été", "stats":
            {"intelligence": 7, "strength": 8, "speed": 9, "durability": 10, "power": 11}}"#,
    ]
}

#[test]
fn the_clean_file_is_read_as_written() {
    let RosterDraft { kind, entrants, .. } = draft(clean(), &usual());
    assert_eq!((kind, entrants.len()), (RosterKind::Heroes, 3));
    assert_eq!(entrants[0].name, "Zoë la Féroce");
    assert_eq!(
        entrants[0].values.0,
        r#"[80,10,20,30,40,105,null,null,null,null,null,80.5,"blue",null,null]"#
    );
}

#[test]
fn every_format_gives_the_same_fighters() {
    let semicolons = clean().replace(',', ";");
    let one_a_line = json_lines().map(|object| object.replace('\n', ""));
    assert_clean([
        ("a sep line", format!("sep=;\r\n{semicolons}")),
        ("semicolons", semicolons),
        ("tabs", clean().replace(',', "\t")),
        ("pipes", clean().replace(',', "|")),
        ("a JSON array", format!("[{}]", json_lines().join(","))),
        ("JSON Lines", one_a_line.join("\n")),
    ]);
    assert_clean([
        ("a workbook", workbook(0, None)),
        ("a workbook with a title", workbook(2, None)),
    ]);
    let second_sheet = usual_but(|it| it.sheet = Some("heroes".into()));
    let chosen = draft(workbook(0, Some("Read me")), &second_sheet);
    assert_eq!(chosen, draft(clean(), &usual()));
}

#[test]
fn every_encoding_gives_the_same_fighters() {
    let marked = format!("\u{feff}{}", clean());
    let utf16 = |bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(bytes).collect();
    let decomposed = clean().replace('ë', "e\u{308}");
    assert_clean::<Vec<u8>>([
        ("UTF-8 with a mark", marked.clone().into()),
        ("UTF-16LE with a mark", utf16(u16::to_le_bytes)),
        ("UTF-16BE with a mark", utf16(u16::to_be_bytes)),
        ("Windows-1252", WINDOWS_1252.encode(&clean()).0.into()),
        ("decomposed accents", decomposed.into()),
    ]);
    let mac = usual_but(|it| it.encoding = Some(encoding_rs::MACINTOSH));
    let named = draft(encoding_rs::MACINTOSH.encode(&clean()).0, &mac);
    assert_eq!(named, draft(clean(), &usual()));
}

#[test]
fn every_layout_gives_the_same_fighters() {
    let titled = format!("Our heroes,,,,,,,,\n# saved in May, by me\n\n{}", clean());
    let padded_quote = clean().replace(",blue", ", \"blue\"");
    let indexed = each_line(|number, line| match number {
        0 => format!(",{line}"),
        _ => format!("{},{line}", number - 1),
    });
    let reversed = each_line(|_, line| line.rsplit(',').join(","));
    assert_clean([
        ("CRLF", clean().replace('\n', "\r\n")),
        ("CR", clean().replace('\n', "\r")),
        ("a title and a comment", titled),
        ("blank rows", clean().replace('\n', "\n\n,,,,,,,,\n")),
        ("trailing separators", clean().replace('\n', ",,\n")),
        ("a space before a quote", padded_quote),
        ("an index column", indexed),
        ("columns in reverse", reversed),
    ]);
}

#[test]
fn every_spelling_gives_the_same_fighters() {
    assert_clean([
        ("capitals", clean().replace(HEADER, &HEADER.to_uppercase())),
        ("Eye color", clean().replace("eye_color", "Eye color")),
        ("eye-colour", clean().replace("eye_color", "eye-colour")),
        ("EyeColor", clean().replace("eye_color", "EyeColor")),
        ("stats.combat", clean().replace("combat", "stats.combat")),
        ("Hero", clean().replace("name", "Hero")),
        ("Character", clean().replace("name", "Character")),
        ("padding", clean().replace(',', " ,  ")),
        ("80.0", clean().replace(",80,", ",80.0,")),
        ("80,5", clean().replace(',', ";").replace("80.5", "80,5")),
        ("1,200", clean().replace("1200", "\"1,200\"")),
    ]);
    assert_clean(
        ["-", "null", "NA", "N/A", "NaN", "None"]
            .map(|word| (word, clean().replace(",,", &format!(",{word},")))),
    );
}

#[test]
fn participants_come_with_or_without_a_header_and_in_any_case() {
    let expected = draft(PARTICIPANTS, &usual());
    assert_eq!(expected.kind, RosterKind::Participants);
    assert_eq!(expected.entrants.len(), 3);
    for text in [
        format!("Name,Class\n{PARTICIPANTS}"),
        PARTICIPANTS
            .replace("Mage", " MAGE ")
            .replace("Rogue", "rogue"),
        "class;name\nMage;Harry Potter\nWarrior;Conan\nRogue;Bilbo".into(),
    ] {
        assert_eq!(draft(&*text, &usual()), expected, "{text}");
    }
    let with_a_bard = try_read(format!("{PARTICIPANTS}\nLute,Bard"), &usual()).unwrap();
    assert_eq!(with_a_bard.draft.entrants[3].values.0, r#"["Bard"]"#);
}

#[test]
fn a_name_is_never_a_missing_value_or_a_number() {
    let names = names("name,class\nNone,Mage\nNan,Mage\n007,Rogue", &usual());
    assert_eq!(names, ["None", "Nan", "007"]);
}

#[test]
fn further_columns_get_safe_names_and_one_type_each() {
    use AttributeType::{Flag, Number, Text};
    let text =
        "#,Name,Sp. Atk,Group,Legendary,,Note,Note\n4,Imp,65,a,TRUE,x,1,b\n9,Elf,-,7,false,y,c,d";
    let draft = draft(text, &usual());
    assert_eq!(draft.kind, RosterKind::Custom);
    let attributes = draft.attributes.iter().map(|it| (&*it.name, it.holds));
    assert_eq!(
        attributes.collect_vec(),
        [
            ("column_1", Number),
            ("sp_atk", Number),
            ("group_", Text),
            ("legendary", Flag),
            ("column_6", Text),
            ("note", Text),
            ("note_2", Text)
        ]
    );
    assert_eq!(
        draft.entrants[1].values.unpack().unwrap()[1..4],
        [Value::Null, Value::Text("7".into()), Value::Number(0.0)]
    );
}

#[test]
fn five_stats_are_refused_with_the_map_that_fixes_them() {
    let text = clean().replace("combat", "kombat");
    assert_refused(&*text, "--map combat=kombat");
    assert_refused(&*text, "--as custom");
    let mapped = usual_but(|it| it.maps = settings(&["combat=kombat"]));
    assert_eq!(draft(&*text, &mapped), draft(clean(), &usual()));
    let custom = usual_but(|it| it.kind = Some(RosterKind::Custom));
    assert_eq!(draft(&*text, &custom).kind, RosterKind::Custom);
}

#[test]
fn faults_have_their_true_line_after_blank_lines_and_cells_of_several_lines() {
    for end in ["\n", "\r\n", "\r"] {
        let text = format!(
            "{HEADER}\n\nA,1,2,3,4,5,6,\"two\nlines\",1\n\nB,abc,2,3,4,5,6,,\nC,1,2\n{}",
            ROWS[0]
        );
        let text = text.replace('\n', end);
        assert_eq!(faulty_lines(&text), [6, 7], "{end:?}");
        assert_eq!(try_read(text, &usual()).unwrap().draft.entrants.len(), 2);
    }
}

/// Each fighter as its name and its values.
#[track_caller]
fn fighters(bytes: impl Into<Vec<u8>>, options: &ImportOptions) -> String {
    let entrants = draft(bytes, options).entrants.into_iter();
    entrants.map(|it| it.name + &it.values.0).join(" ")
}

fn names(text: &str, options: &ImportOptions) -> Vec<String> {
    let entrants = draft(text, options).entrants.into_iter();
    entrants.map(|entrant| entrant.name).collect()
}

fn faulty_lines(text: &str) -> Vec<u32> {
    let faults = try_read(text, &usual()).unwrap().faults;
    faults.iter().map(|fault| fault.line).collect()
}

#[test]
fn a_column_given_by_number_loses_no_fighter() {
    for (text, maps, expected) in [
        (
            "Conan,Warrior\nBob,Rogue",
            &["name=1", "class=2"][..],
            r#"Conan["Warrior"] Bob["Rogue"]"#,
        ),
        ("A,5,2\nB,7,4", &["name=1"], "A[5,2] B[7,4]"),
        ("A,5\nB,7", &["name=1", "might=2"], "A[5] B[7]"),
        (",title,hp\n0,A,2\n1,B,3", &["name=2"], "A[2] B[3]"),
        ("A,1,\nB,3,4\nC,5,6", &["name=1"], "A[1,null] B[3,4] C[5,6]"),
        (
            "A,x,Mage\nB,y,Rogue",
            &["name=1", "class=3"],
            r#"A["Mage","x"] B["Rogue","y"]"#,
        ),
        (
            "A,Fighter\nB,Wizard",
            &["name=1", "class=2"],
            r#"A["Fighter"] B["Wizard"]"#,
        ),
        ("who,level\nA,3\nB,1\nC,5", &["name=1"], "A[3] B[1] C[5]"),
    ] {
        let mapped = usual_but(|it| it.maps = settings(maps));
        assert_eq!(fighters(text, &mapped), expected, "{text}");
    }
}

#[test]
fn a_fighter_is_not_taken_for_a_header_or_a_title() {
    let untitled = "Title,Type,Best\nConan,Human,Luck\nFlash,Hero,Speed\nBob,Human,Luck";
    assert_refused(untitled, "--map name=");
    let late_header = "Merlin,Mage\nConan,Warrior\nname,class\nBob,Rogue";
    assert_eq!(faulty_lines(late_header), [3]);
    assert_eq!(faulty_lines("name,class\nA,Mage\nName,Class\nC,Mage"), [3]);
    let with_sums = "name,hp\nA,1\n# B,2\nTotal,3\nAverage,1.5";
    assert_eq!(faulty_lines(with_sums), [3, 4, 5]);
    let party = "Ada,Fighter\nBob,Wizard";
    assert_refused(party, "--no-header");
    let participants = usual_but(|it| it.kind = Some(RosterKind::Participants));
    assert_eq!(draft(party, &participants).entrants.len(), 2);
    let below_titles = "Name,Spring Cup\nDate,May\n\nname,class\nA,Mage";
    let like_a_comment = "#1 Fan,Mage\nConan,Warrior";
    for (text, expected) in [
        ("Monsters, 2024\nname,hp\nA,1\nB,2", "A[1] B[2]"),
        (below_titles, r#"A["Mage"]"#),
        (like_a_comment, r#"#1 Fan["Mage"] Conan["Warrior"]"#),
        ("index,name\n25,Pika\n6,Char", "Pika[25] Char[6]"),
    ] {
        assert_eq!(fighters(text, &usual()), expected);
    }
    let stray_quotes = "name,class\n\"Bob,Mage\nAl,Rogue\nDan 6\",Warrior\nEd,Rogue";
    assert_eq!(faulty_lines(stray_quotes), [2]);
}

#[test]
fn a_number_that_the_file_holds_as_one_is_never_guessed_at() {
    let mut book = Workbook::new();
    let sheet = book.add_worksheet();
    sheet.write_row(0, 0, ["name", "hp"]).unwrap();
    sheet.write_column(1, 0, ["A", "B"]).unwrap();
    sheet.write(1, 1, 1.125).unwrap();
    sheet.write(2, 1, "2,5").unwrap();
    book.add_worksheet();
    let with_commas = usual_but(|it| it.decimal = Some(DecimalMark::Comma));
    let json = r#"[{"name": "A", "hp": 1.125}, {"name": "B", "hp": "2,5"}]"#;
    for bytes in [book.save_to_buffer().unwrap(), json.into()] {
        assert_eq!(fighters(bytes, &with_commas), "A[1.125] B[2.5]");
    }
    let with_points = "name,hp\nA,1.200\nB,2.35";
    assert_eq!(
        fighters(with_points, &with_commas),
        r#"A["1.200"] B["2.35"]"#
    );
    let with_tabs = "name\thp\tw\nA\t1.200\t2,5";
    assert_eq!(fighters(with_tabs, &usual()), "A[1200,2.5]");
}

#[test]
fn a_measure_is_its_metric_figure() {
    for (cell, centimetres) in [
        ("6'2 // 188 cm", 188.0),
        ("6'2 188 cm", 188.0),
        ("1,880 m", 188.0),
        ("1 m 88 cm", 188.0),
        ("1 000 cm", 1000.0),
    ] {
        let measure = cells::measure(cell, &cells::CENTIMETRES);
        assert_eq!(measure, Some(centimetres), "{cell}");
    }
    assert_eq!(cells::measure("9,000 tons", &cells::KILOGRAMS), Some(9e6));
}

#[test]
fn json_has_faulty_rows_skipped_lines_and_keys_for_names() {
    let with_a_null = "[{\"name\": \"A\"},\nnull,\n{\"name\": \"C\"}]";
    assert_eq!(faulty_lines(with_a_null), [2]);
    let cut_short = "{\"name\": \"A\"}\n{\"name\": \n{\"name\": \"C\"}";
    assert_eq!(faulty_lines(cut_short), [2]);
    let commented = "# export\n{\"name\": \"A\", \"hp\": 1}";
    let skipping = usual_but(|it| it.skip_rows = Some(1));
    assert_eq!(fighters(commented, &skipping), "A[1]");
    let keyed = r#"{"Slime": {"hp": 3}, "Bat": {"hp": 1}, "Bat": {"hp": 2}}"#;
    assert_eq!(fighters(keyed, &usual()), "Slime[3] Bat[1] Bat[2]");
}

#[test]
fn json_that_is_no_list_of_fighters_is_refused() {
    let nested = r#"{"meta": {"n": 2}, "data": {"results": [{"name": "A", "hp": 1}, {"name": "B", "hp": 2}]}}"#;
    let keyed = r#"{"name": "Guild", "fighters": {"A": {"hp": 1}, "B": {"hp": 2}}}"#;
    for text in [nested, keyed] {
        assert_eq!(fighters(text, &usual()), "A[1] B[2]");
    }
    for text in [
        r#"{"name": {"0": "A", "1": "B"}, "hp": {"0": 1, "1": 2}}"#,
        r#"{"name": ["A", "B"], "hp": [1, 2]}"#,
    ] {
        assert_refused(text, "no list");
    }
}

#[test]
#[ignore = "needs TOURNEY_REAL_DATA"]
fn the_reader_matches_csv_spectrum() {
    let paths = std::fs::read_dir(real_data("csv-spectrum"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|it| it == "csv"))
        .collect_vec();
    assert!(paths.len() >= 10);
    for path in paths {
        let bytes = std::fs::read(&path).unwrap();
        let (grid, _) = read_grid(bytes, &usual(), &mut Vec::new(), &|_| ()).unwrap();
        let object =
            |row: grid::Row| serde_json::Value::from_iter(grid.row(0).cells().zip(row.cells()));
        let expected: serde_json::Value =
            serde_json::from_slice(&std::fs::read(path.with_extension("json")).unwrap()).unwrap();
        let found = serde_json::Value::from_iter(grid.rows_from(1).map(object));
        assert_eq!(found, expected, "{path:?}");
    }
}

#[test]
fn a_list_of_names_needs_no_header() {
    let options = usual_but(|it| it.known_classes = vec!["Mage".into()]);
    let commented = "# Friday\nOrla Finch\n\nHero\n42\n";
    assert_eq!(names(commented, &options), ["Orla Finch", "Hero", "42"]);
    assert_eq!(names("Players:\nAnn\nBob", &options), ["Ann", "Bob"]);
    let unsplit = try_read("Merlin:Mage\nCirce:Mage", &options);
    assert!(unsplit.unwrap_err().hints[0].contains("--delimiter"));
}

#[test]
fn a_list_of_one_object_also_gives_its_members_after_the_other_columns() {
    let json = r#"[{"name": "Mudling", "armor": [{"kind": "hide", "value": 11}], "hp": 5}, {"name": "Troll", "armor": [{"value": 1}, {"value": 2}], "hp": 30}]"#;
    let draft = try_read(json, &ImportOptions::default()).unwrap().draft;
    let names = draft.attributes.iter().map(|it| &*it.name).collect_vec();
    assert_eq!(names, ["armor", "hp", "armor_kind", "armor_value"]);
    assert!(draft.entrants[0].values.0.ends_with(r#",5,"hide",11]"#));
    assert!(draft.entrants[1].values.0.ends_with(",30,null,null]"));
}

#[test]
fn utf16_without_a_mark_is_read_only_when_it_is_named() {
    let units = "Åsa,Mage\nBo,Mage\n".encode_utf16();
    let bytes = units.flat_map(u16::to_le_bytes).collect_vec();
    assert!(try_read(&*bytes, &usual()).unwrap_err().hints[0].contains("--encoding"));
    let named = usual_but(|it| it.encoding = Some(encoding_rs::UTF_16LE));
    let reading = try_read(bytes, &named).unwrap();
    assert_eq!(reading.draft.entrants[0].name, "Åsa");
}
