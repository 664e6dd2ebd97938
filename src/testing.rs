//! What the unit tests share.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::path::PathBuf;
use std::sync::Arc;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::actions::FrontEnd;
use crate::actions::import::UserFile;
use crate::cli::context::Context;
use crate::error::{Error, Result};
use crate::input::{ImportOptions, roster};
use crate::kinds::EntryRequest;
use crate::message::Message;
use crate::model::definition::{Override, Source};
use crate::model::{Claim, MatchId, MatchRef, ReportedResult};
use crate::rules::{Cast, Rules};
use crate::scenario::Scenario;
use crate::store::{Access, Notice, Store};

/// The same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        ..Config::default()
    }
}

pub fn settings(assignments: &[&str]) -> Vec<Override> {
    assignments
        .iter()
        .map(|assignment| assignment.parse().unwrap())
        .collect()
}

/// `rules` is a built-in name, or a file's text less its `name`.
pub fn rules(rules: &str, assignments: &[&str]) -> Result<Rules> {
    let source = Rules::built_in(rules)
        .unwrap_or_else(|_| Source::new("my.toml", format!("name = 'my'\n{rules}")));
    Rules::load(source, &settings(assignments))
}

pub fn cast(rules: Rules, csv: &str, condition: Option<&str>) -> Result<Cast> {
    let draft = roster::read(csv.into(), &ImportOptions::default(), &|_| ())?.draft;
    Cast::inspected(
        rules,
        &draft.attributes,
        draft.unstored_fighters(),
        condition,
    )
}

/// `scenario` is a built-in name, or a file's text.
pub fn scenario(scenario: &str, assignments: &[&str]) -> Result<Scenario> {
    let source = Scenario::built_in(scenario).unwrap_or_else(|_| Source::new("my.toml", scenario));
    Scenario::load(source, &settings(assignments))
}

/// Small worlds with a food chain of three, and obstacles of every sort that may move and overlap.
pub fn scenarios() -> impl Strategy<Value = Arc<Scenario>> {
    let shape = prop_oneof![
        (0.1..6.0).prop_map(|radius: f64| format!("shape = 'circle'\nradius = {radius}")),
        [0.01..15.0, 0.01..15.0]
            .prop_map(|[w, h]: [f64; 2]| format!("shape = 'rect'\nwidth = {w}\nheight = {h}")),
    ];
    let velocity = prop_oneof![Just([0.0; 2]), [-4.0..4.0, -4.0..4.0]];
    let blocks = prop::sample::select(&["", "blocks = ['hare']", "blocks = ['moss', 'fox']"]);
    let obstacle = (shape, [0.0..20.0, 0.0..20.0], velocity, blocks).prop_map(
        |(shape, [x, y], velocity, blocks)| {
            format!("{shape}\nx = {x}\ny = {y}\nvelocity = {velocity:?}\n{blocks}")
        },
    );
    let consumer = (0..15, 0.0..9.0, 0.0..20.0, 0.0..0.4).prop_map(|(count, speed, sight, chance)| {
        format!("role = 'consumer'\ncount = {count}\nspeed = {speed}\nsight = {sight}\nbreed_chance = {chance}")
    });
    let maybe = |text: &'static str| prop::sample::select(vec!["", text]);
    let lively = [
        maybe("flees = ['fox']\nmax_age = 25"),
        maybe(
            "traits.speed = { spread = 0.5, mutation = 0.3, cost = 0.1 }\nregion = [5, 5, 30, 12]",
        ),
        maybe("converts = true\ncatch_chance = 0.6"),
        maybe("traits = { sight.spread = 1, bite.mutation = 1 }"),
        maybe(
            "[[event]]\ntick = 7\nset = { moss.max_energy = 6, moss.max_age = 20 }\ncull.hare = 0.5",
        ),
        maybe("[[event]]\ntick = 19\ncull = { moss = 1, hare = 1 }\nadd = { fox = 4, moss = 200 }"),
    ];
    let parts = (
        [20..50, 20..50],
        0..60,
        consumer.clone(),
        consumer,
        prop::collection::vec(obstacle, 0..4),
        lively,
    );
    parts.prop_map(|([width, height], plants, hare, fox, obstacles, lively)| {
        let (hare, fox) = (
            [&*hare, lively[0], lively[1]].join("\n"),
            [&*fox, lively[2], lively[3]].join("\n"),
        );
        let obstacles = obstacles
            .iter()
            .enumerate()
            .map(|(n, keys)| format!("[[obstacle]]\nname = 'o{n}'\n{keys}\n"));
        let text = format!(
            "width = {width}\nheight = {height}\nmax_agents = 150
             [[species]]\nname = 'moss'\nrole = 'producer'\ncount = {plants}
             [[species]]\nname = 'hare'\ndiet = ['moss']\n{hare}
             [[species]]\nname = 'fox'\ndiet = ['hare', 'fox']\n{fox}\n{}",
            obstacles.format("").to_string() + &lively[4..].join("\n")
        );
        scenario(&text, &[]).unwrap().into()
    })
}

pub fn real_data(path: &str) -> PathBuf {
    PathBuf::from(
        std::env::var_os("TOURNEY_REAL_DATA").expect("TOURNEY_REAL_DATA names the real files"),
    )
    .join(path)
}

impl Message {
    /// As the command line words it.
    pub fn shown(&self) -> String {
        self.render(&Context::default())
    }

    pub fn contains(&self, words: &str) -> bool {
        self.shown().contains(words)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let lines = itertools::chain!([&self.cause], &self.details, &self.hints);
        lines.map(Message::shown).format("\n").fmt(f)
    }
}

/// A front end that agrees to everything, over a database in a temporary folder. It keeps what it is told.
pub struct Agreeable {
    folder: tempfile::TempDir,
    pub told: RefCell<Vec<String>>,
    /// Done while a question is open, once.
    pub meanwhile: Cell<Option<fn(&Self)>>,
}

impl Agreeable {
    pub fn new() -> Self {
        Self {
            folder: tempfile::tempdir().unwrap(),
            told: Default::default(),
            meanwhile: Default::default(),
        }
    }
}

impl FrontEnd for Agreeable {
    fn open(&self, access: Access) -> Result<Store> {
        let never_wait = |_: Notice| Err(Error::failed("the write lock is held"));
        Store::open(&self.folder.path().join("test.db"), access, never_wait)
    }

    fn note(&self, note: Message) {
        self.told.borrow_mut().push(note.shown());
    }

    fn warn(&self, warning: &Error) {
        self.note(warning.into());
    }

    fn confirm(&self, question: Error) -> Result<()> {
        self.warn(&question);
        self.meanwhile.take().into_iter().for_each(|job| job(self));
        Ok(())
    }
}

/// A match's result, with side a's score first.
pub fn score(number: u32, score: [u32; 2]) -> EntryRequest {
    EntryRequest::Result(ReportedResult {
        number: Some(MatchRef::Number(MatchId(number))),
        sides: None,
        claim: Claim::Sides {
            score: Some(score.into()),
            winner: None,
        },
        played_on: None,
    })
}

pub fn file(stem: &str, text: &str) -> impl ExactSizeIterator<Item = Result<UserFile>> {
    let (source, stem) = (format!("{stem}.csv"), stem.to_owned());
    std::iter::once(Ok(UserFile {
        source,
        stem,
        bytes: text.into(),
        input: None,
    }))
}

/// Makes the samples rosters like any other, which take new names.
pub fn adopt_samples(store: &Store) {
    let sql = "UPDATE _rosters SET is_sample = 0 RETURNING 1";
    store
        .write(|writer| writer.all(sql, [], |_| Ok(())))
        .unwrap();
}
