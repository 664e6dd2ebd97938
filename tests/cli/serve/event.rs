//! An event in real browsers: a host, a scorer's phone and a projector at once.

use std::time::Instant;

use super::Served;
use super::browser::{Driver, Window};
use crate::sandbox::Sandbox;

const SCRIPT_NAME: &str = "<img src=x onerror=console.error(1)>";
const NOTHING_STICKS_OUT: &str = "document.documentElement.scrollWidth <= innerWidth";
/// WebDriver's key for Enter.
const ENTER: char = '\u{e007}';

fn field(id: u32, name: &str) -> String {
    format!("form[action$='/matches/{id}'] [name={name}]")
}

fn save(id: u32) -> String {
    format!("form[action$='/matches/{id}'] button:not([type=reset])")
}

#[track_caller]
fn assert_holds(window: &Window, selector: &str, text: &str) {
    assert_eq!(
        window.value(&format!("document.querySelector({selector:?}).value")),
        text
    );
}

/// A page asks each second, so what its next two requests bring is there within two. Counting them needs no clock.
#[track_caller]
fn assert_follows(windows: [&Window; 2], phrase: &str) {
    let saved = Instant::now();
    let shows = format!("document.querySelector('main').innerText.includes({phrase:?})");
    for window in windows {
        window.value(&format!(
            "(turns = null, before = asked, note = () => turns ??= {shows} ? asked - before : null, note(), document.addEventListener('merged', note))"
        ));
    }
    for window in windows {
        window.wait_for("turns !== null");
        assert!(window.value("turns").as_u64().unwrap() <= 2);
    }
    println!("`{phrase}` was on both within {:.2?}", saved.elapsed());
}

fn run_a_cup(name: &str) {
    let sandbox = Sandbox::new();
    let (served, driver) = (Served::start(&sandbox, ""), Driver::start(&sandbox));
    let [host, phone, screen] =
        [[1280, 900], [360, 740], [1920, 1080]].map(|size| driver.window(size, name));
    let (port, origin) = (served.port(), format!("http://{name}:{}", served.port()));
    for (window, role) in [(&host, "host"), (&phone, "scorer"), (&screen, "watcher")] {
        window.go(&format!("{origin}{}", served.join_path(role)));
        window.shows("Nothing is being played");
        assert_eq!(window.value("document.cookie + location.pathname"), "/");
    }

    host.click("main a[href='/start']");
    host.fill(
        "[name=names]",
        &format!("Ann\nZoë\nBartholomew-Maximilian Featherstonehaugh-Cholmondeley\n{SCRIPT_NAME}"),
    );
    host.fill("[name=name]", "2026");
    host.click("#start .large");
    host.shows("cannot be “2026”");
    host.fill("[name=name]", &format!("Friday cup{ENTER}"));
    host.shows("A knockout of 4");
    phone.click("a[href='/battles/1']");
    screen.go(&format!("{origin}/battles/1/screen"));
    screen.shows(SCRIPT_NAME);

    // What is typed outlasts a refusal, other people's results, a reload and a lost server.
    phone.fill("[type=search]", "zoe");
    phone.wait_for("document.querySelectorAll('form.match:not([hidden])').length === 1");
    phone.fill(&field(2, "a_score"), "3");
    phone.click(&save(2));
    phone.shows("Only one side has a score");
    host.click("form[action$='/matches/1'] [value=a-wins]");
    host.click(&save(1));
    host.shows("Saved.");
    assert_follows([&phone, &screen], "1 of 3 matches");
    assert_holds(&phone, &field(2, "a_score"), "3");
    assert_holds(&phone, "[type=search]", "zoe");
    phone.reload();
    assert_holds(&phone, &field(2, "a_score"), "3");
    drop(served);
    phone.fill(&field(2, "b_score"), &format!("1{ENTER}"));
    phone.shows("may not be saved");
    screen.shows("cannot be reached");
    let _served = Served::on_port(&sandbox, port, "");
    screen.wait_for("document.getElementById('lost').hidden");
    phone.click(&save(2));
    phone.shows("Zoë beats Bartholomew");
    assert_follows([&host, &screen], "2 of 3 matches");
    assert_eq!(phone.value(NOTHING_STICKS_OUT), true);

    phone.click("form[action$='/matches/3'] [value=b-wins]");
    phone.click(&save(3));
    phone.shows("Champion: Zoë");
    assert_follows([&host, &screen], "Champion: Zoë");

    host.click(".tabs a[href$='/matches']");
    host.click("a[href='/battles/1/matches/1']");
    host.click("#correction [value=b-wins]");
    assert_holds(&host, &field(1, "a_score"), "");
    host.click(&save(1));
    host.shows("takes back 1 result");
    host.click("#notice .danger");
    host.shows("as corrected");
    assert_follows([&phone, &screen], "2 of 3 matches");
    host.click("#notice .close");
    host.click(".tabs a[href$='/manage']");
    host.click("#amend-undo button");
    host.shows("is undone");
    screen.shows("Champion: Zoë");
    assert_eq!(
        screen.value(&format!(
            "{NOTHING_STICKS_OUT} && document.documentElement.scrollHeight <= innerHeight"
        )),
        true
    );

    host.click("#share button");
    phone.shows("it is not shared");
    screen.wait_for("!document.body.innerText.includes('Zoë')");
    for window in [host, phone, screen] {
        assert_eq!(window.faults(), [(); 0].map(|()| serde_json::Value::Null));
    }
    assert_eq!(
        sandbox.query("SELECT action FROM entries").join(" "),
        "result result result result undo"
    );
    sandbox.ok("verify 1");
}

#[test]
#[ignore = "needs chromium and chromedriver on PATH"]
fn a_cup_is_run_from_pasted_names_to_its_champion() {
    run_a_cup("localhost");
    // Under any other name a browser sends no `Sec-Fetch-Site`, and treats cookies and `Origin` otherwise.
    let machine = gethostname::gethostname()
        .into_string()
        .unwrap()
        .to_lowercase();
    run_a_cup(&format!("{}.local", machine.split('.').next().unwrap()));
}

#[test]
#[ignore = "needs chromium and chromedriver on PATH"]
fn a_form_whose_answer_was_lost_counts_once_and_an_overtaken_correction_is_refused() {
    let sandbox = Sandbox::after(&[
        "battle league --manual --challengers 4",
        "result 1 1 --score 2-1",
        "result 1 2 --score 2-1",
    ]);
    let (served, driver) = (Served::start(&sandbox, ""), Driver::start(&sandbox));
    let host = driver.window([1280, 900], "localhost");
    let go = |path: &str| {
        host.go(&format!(
            "http://127.0.0.1:{}/battles/1{path}",
            served.port()
        ))
    };
    let after_two_polls = || {
        host.value("(window.until = asked + 2)");
        host.wait_for("asked > until");
    };
    host.go(served.link("host"));
    go("/manage");
    host.click("#folded-adjust summary");
    host.fill(
        "#amend-adjust [name=fighter]",
        &sandbox.query("SELECT name FROM standings")[0],
    );
    host.fill("#amend-adjust [name=points]", "1");
    for form in ["#amend-adjust", "#amend-undo"] {
        // The next post arrives, and its answer is lost after the page has seen what it did.
        host.value(
            "(window.real ??= fetch, fetch = async (address, options) => {
                const reply = await real(address, options);
                if (options.method !== 'POST') return reply;
                await refresh();
                fetch = real;
                throw new Error('lost');
            })",
        );
        host.click(&format!("{form} button"));
        host.shows("may not be saved");
        after_two_polls();
        host.click(&format!("{form} button"));
        host.shows("entered meanwhile");
        host.click("#notice .close");
        after_two_polls();
    }
    go("/matches/1");
    assert_holds(&host, &field(1, "a_score"), "2");
    host.fill(&field(1, "a_score"), "5");
    sandbox.ok("result 1 1 --score 0-7 --replace");
    host.shows("7-0");
    host.click(&save(1));
    host.shows("5-1 was not saved");
    after_two_polls();
    host.click(&save(1));
    host.shows("as corrected");
    assert_eq!(
        sandbox.query("SELECT action FROM entries").join(" "),
        "result result adjust undo result result"
    );
}

#[test]
#[ignore = "needs chromium and chromedriver on PATH"]
fn the_screen_turns_pages_until_it_has_shown_everyone() {
    let sandbox = Sandbox::new();
    sandbox.import("club.txt", crate::sandbox::participants(100));
    sandbox.ok("battle swiss --manual");
    let (served, driver) = (Served::start(&sandbox, "1"), Driver::start(&sandbox));
    let screen = driver.window([1280, 720], "localhost");
    screen.go(served.link("watcher"));
    screen.go(&format!(
        "http://127.0.0.1:{}/battles/1/screen",
        served.port()
    ));
    let seen = screen.value(
        "(() => {
            const [seen, pages] = [new Set(), new Set()];
            for (let turn = 0; turn < 30; turn++) {
                Date.now = () => turn * 1000 * SECONDS_A_PAGE;
                turnPages();
                for (const item of document.querySelectorAll('#panels :is(li, tbody tr):not([hidden])')) {
                    if (item.getBoundingClientRect().bottom <= item.closest('section').getBoundingClientRect().bottom) seen.add(item);
                }
                pages.add(document.getElementById('now').dataset.page);
            }
            return [seen.size, pages.size > 1, document.documentElement.scrollHeight <= innerHeight];
        })()",
    );
    assert_eq!(seen, serde_json::json!([150, true, true]));
}
