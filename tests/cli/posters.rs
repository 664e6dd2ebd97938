//! Brackets, rings and standings as pictures.

use std::io::Cursor;

use resvg::usvg::roxmltree::Document;

use crate::sandbox::{Sandbox, assert_says, heroes};

/// Every text of a well-formed SVG, in its order.
fn texts(sandbox: &Sandbox, arguments: &str) -> Vec<String> {
    sandbox.ok(&format!("render {arguments} -o picture.svg"));
    let svg = sandbox.text("picture.svg");
    let document = Document::parse(&svg).unwrap();
    assert!(
        !document
            .descendants()
            .any(|node| node.has_tag_name("script"))
    );
    let texts = document
        .descendants()
        .filter(|node| node.has_tag_name("text"));
    texts
        .filter_map(|node| node.text().map(str::to_owned))
        .collect()
}

/// Its width, and its pixels.
fn png(sandbox: &Sandbox, arguments: &str) -> (u32, Vec<u8>) {
    sandbox.ok(&format!("render {arguments} -o picture.png"));
    let mut reader = png::Decoder::new(Cursor::new(sandbox.bytes("picture.png")))
        .read_info()
        .unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    (reader.next_frame(&mut pixels).unwrap().width, pixels)
}

#[test]
fn every_picture_shows_a_script_as_text_under_its_title() {
    let sandbox = Sandbox::new();
    sandbox.import(
        "odd.txt",
        "<script>,Mage\n{winner},Rogue\nZoë & 孫悟空,Warrior\nA\u{1}\u{ffff},Mage\n",
    );
    for kind in [
        "ring --all",
        "knockout",
        "double",
        "royale",
        "league",
        "swiss --manual",
    ] {
        sandbox.ok(&format!("battle {kind} --seed 1"));
        let texts = texts(&sandbox, "--title '</text> cup'");
        assert_eq!(texts[0], "</text> cup");
        for name in ["<script>", "{winner}", "Zoë & 孫悟空", "A\u{fffd}\u{fffd}"] {
            assert!(texts.iter().any(|text| text == name), "{kind}: {texts:?}");
        }
    }
}

#[test]
fn standings_are_drawn_best_first_and_say_how_many_are_left_out() {
    let sandbox = Sandbox::after(&["battle royale --seed 1 --name spring"]);
    let texts = texts(&sandbox, "--top 3");
    let position = |text: &str| texts.iter().position(|own| own == text).unwrap();
    assert!(texts[0] == "spring" && texts[1].starts_with("Champion: Athena"));
    assert!(
        ["Athena", "Scathach", "Sojobo", "and 157 more"]
            .map(position)
            .is_sorted()
    );
}

#[test]
fn a_picture_says_who_has_withdrawn_and_that_rounds_are_left_out() {
    let sandbox = Sandbox::after(&[
        "battle swiss --manual --pick Loki Merlin Circe Medea",
        "result 1 --withdraw Loki",
        "battle knockout --rules heroes -q",
    ]);
    assert!(texts(&sandbox, "1").contains(&"Withdrawn: Loki.".to_owned()));
    assert!(texts(&sandbox, "2").concat().contains("early rounds"));
}

#[test]
fn a_picture_of_imported_results_holds_no_command() {
    let sandbox = Sandbox::new();
    sandbox.write("past.csv", "winner,loser\nAda,Bo\n");
    sandbox.ok("import past.csv --as results");
    let shown = texts(&sandbox, "1").join(" ");
    assert!(
        shown.contains("Ada") && !shown.contains("tourney"),
        "{shown}"
    );
}

#[test]
fn a_page_holds_the_drawing_of_the_picture() {
    let sandbox = Sandbox::new();
    for kind in ["ring", "knockout --challengers 6"] {
        sandbox.ok(&format!("battle {kind}"));
        sandbox.ok("render -o picture.svg");
        let page = sandbox.ok("report --format html");
        let (_, from_drawing) = page.rsplit_once("<svg class=\"drawing\"").unwrap();
        let (_, body) = from_drawing
            .split_once("</svg>")
            .unwrap()
            .0
            .split_once('>')
            .unwrap();
        assert!(body.len() > 1000 && sandbox.text("picture.svg").contains(body));
    }
}

#[test]
fn a_png_has_the_width_that_is_asked_for_and_its_letters_need_no_installed_font() {
    let sandbox = Sandbox::after(&["battle knockout --challengers 4 --seed 1"]);
    let (width, pixels) = png(&sandbox, "--size 600 --title Ωmega");
    assert_eq!(width, 600);
    assert_ne!(pixels, png(&sandbox, "--size 600 --title Жmega").1);
    // The last letter of Unicode's private planes is in no font.
    sandbox.fails(
        "render -o a.png --title \u{10fffd}",
        0,
        &["no installed font has", ".svg"],
    );

    sandbox.ok("battle landscape --ticks 2");
    assert_eq!(png(&sandbox, "").0, 800);
}

#[test]
fn what_a_battle_does_not_have_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.import("team.csv", heroes(70));
    sandbox.ok("battle ring --all");
    assert_says(&sandbox.ok("render -o large.svg"), &["the standings"]);
    sandbox.ok("battle landscape --ticks 1");
    for (arguments, phrase) in [
        ("1 --section ring -o a.png", "up to 64"),
        ("1 --section bracket -o a.png", "--section standings"),
        ("1 -o a.jpg", ".png, .svg or .gif"),
        ("1 -o a.png --fps 3", "--fps"),
        ("1 -o a.gif --every 2", "--every"),
        ("2 -o a.svg", ".gif or a .png"),
        ("2 -o a.png --title x", "--title"),
    ] {
        let outcome = sandbox.run(&format!("render {arguments}"));
        assert_ne!(outcome.code, Some(0));
        assert_says(&outcome.stderr, &[phrase]);
    }
    assert!(sandbox.files().iter().all(|file| !file.starts_with("a.")));
}
