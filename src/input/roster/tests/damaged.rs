//! Files that are oversized or damaged are refused with a hint, and never panic.

use proptest::prelude::*;

use super::*;
use crate::testing::seeded;

#[test]
fn a_thousand_columns_and_a_megabyte_cell_fit_and_far_more_is_refused() {
    let wide = |columns: usize| {
        let titles = (1..columns).map(|n| format!("c{n}")).join(",");
        format!("name,{titles}\nA{}", ",1".repeat(columns - 1))
    };
    let long = |bytes: usize| format!("name,story\nA,{}", "x".repeat(bytes));
    assert_eq!(draft(wide(1000), &usual()).attributes.len(), 999);
    assert!(draft(long(1 << 20), &usual()).entrants[0].values.0.len() > 1 << 20);
    assert_refused(wide(3000), "2,000 columns");
    assert_refused(long(5 << 20), "4 MB");
}

/// The clean workbook, with the text of its sheet changed.
fn repacked(change: impl Fn(String) -> Vec<u8>) -> Vec<u8> {
    let mut original = zip::ZipArchive::new(std::io::Cursor::new(workbook(0, None))).unwrap();
    let mut copy = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    let names = original.file_names().map(|name| name.unwrap().to_string());
    for name in names.collect_vec() {
        let text = std::io::read_to_string(original.by_name(&name).unwrap()).unwrap();
        let bytes = match name.contains("sheet1") {
            true => change(text),
            false => text.into(),
        };
        copy.start_file(&name, zip::write::SimpleFileOptions::default())
            .unwrap();
        std::io::Write::write_all(&mut copy, &bytes).unwrap();
    }
    copy.finish().unwrap().into_inner()
}

#[test]
fn a_workbook_that_unpacks_to_far_more_than_its_size_is_refused() {
    let padded = repacked(|sheet| (sheet + &" ".repeat(60 << 20)).into());
    assert_refused(padded, "unpacks");
    let far_corner = repacked(|sheet| sheet.replace("\"I3\"", "\"XFD1048576\"").into());
    assert_refused(far_corner, "columns");
}

/// Where to cut, how much, and what to put there.
type Edit = (prop::sample::Index, usize, Vec<u8>);

fn edits() -> impl Strategy<Value = Vec<Edit>> {
    let insert = prop_oneof![
        prop::collection::vec(any::<u8>(), 0..3),
        "[\",;\t\r\n#{}:0-9A-Ze.é -]{0,9}".prop_map(Vec::from)
    ];
    prop::collection::vec((any::<prop::sample::Index>(), 0..9usize, insert), 1..6)
}

fn edited(mut bytes: Vec<u8>, edits: &[Edit]) -> Vec<u8> {
    for (at, cut, insert) in edits {
        let at = at.index(bytes.len() + 1);
        bytes.splice(at..bytes.len().min(at + cut), insert.iter().copied());
    }
    bytes
}

fn is_refused_with_a_hint_or_read_whole(bytes: Vec<u8>) -> Result<(), TestCaseError> {
    match try_read(bytes, &usual()) {
        Err(error) => prop_assert!(!error.hints.is_empty(), "{error}"),
        Ok(RosterReading { draft, .. }) => {
            for entrant in draft.entrants {
                prop_assert!(!entrant.name.is_empty());
                let values = entrant.values.unpack().unwrap();
                prop_assert_eq!(values.len(), draft.attributes.len());
            }
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn arbitrary_bytes_never_panic(bytes in prop::collection::vec(any::<u8>(), 0..200)) {
        is_refused_with_a_hint_or_read_whole(bytes)?;
    }

    #[test]
    fn mutated_rosters_never_panic(
        original in prop::sample::select(vec![
            clean().into(), PARTICIPANTS.into(), format!("[{}]", json_lines().join(",")).into(), workbook(0, None),
        ]),
        edits in edits(),
    ) {
        is_refused_with_a_hint_or_read_whole(edited(original, &edits))?;
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn mutated_sheets_never_panic(edits in edits()) {
        is_refused_with_a_hint_or_read_whole(repacked(|sheet| edited(sheet.into(), &edits)))?;
    }
}
