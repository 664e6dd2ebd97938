mod grammar;
mod oracle;

use std::array;
use std::sync::Arc;

use itertools::Itertools;

use self::grammar::Grammar;
use self::oracle::Oracle;
use super::*;
use crate::model::{Attribute, AttributeType, CareerId, Fighter, FighterId, PackedValues, Seed};
use crate::rng::{self, Dice};

const CHART: [(&str, &str, f64); 4] = [
    ("a", "ab", 2.0),
    ("3", "a", -0.5),
    ("3", "0", 7.0),
    ("0.5", "3.0", 9.0),
];
const FIGHTERS: [(&str, &str); 8] = [
    ("Ada", r#"[3, 0.5, "A"]"#),
    ("Bo", r#"[0, -2.5, "3"]"#),
    ("Cy", r#"[null, 0.15, null]"#),
    ("7", r#"[-7, null, " 12 "]"#),
    ("Éa", r#"[85, 1e-7, "Inferno"]"#),
    ("ab", r#"[3, 49.47, "7.5 kg"]"#),
    ("Di", r#"[1, 1234567.891, "a%b"]"#),
    ("Ed", r#"[2, -0.0, "ab"]"#),
];
const WEIGHT: f64 = 0.3;
const NAMES: &str = "me.whole me.part me.word foe.whole foe.part foe.word \
                     me.name me.class foe.class weight super incoming";

struct World {
    vocabulary: Arc<Vocabulary>,
    columns: FighterColumns,
}

impl World {
    fn new() -> Self {
        let mut vocabulary = Vocabulary::default();
        vocabulary.add_param("weight", WEIGHT);
        vocabulary.add_class("Any", ["Any"].into_iter());
        vocabulary.add_class("Mage", ["Mage", "Any"].into_iter());
        let mut chart = LookupTable::new("chart", 1.0);
        CHART
            .iter()
            .for_each(|(row, column, value)| chart.set(row, column, *value));
        vocabulary.add_table(chart);

        let attributes = ["whole", "part", "word"].map(|name| Attribute {
            name: name.into(),
            holds: match name {
                "word" => AttributeType::Text,
                _ => AttributeType::Number,
            },
        });
        let fighters = FIGHTERS.map(|(name, values)| Fighter {
            id: FighterId(1),
            career: CareerId(1),
            name: name.into(),
            values: PackedValues(values.into()),
        });
        let names = ["whole", "part", "word", "name"].map(String::from).to_vec();
        let mut columns = FighterColumns::read(names, &attributes, &fighters).unwrap();
        let classes = (0..8).map(|at| at % 2).collect();
        columns.set_classes(["Any", "Mage"].into_iter(), classes);
        Self {
            vocabulary: vocabulary.into(),
            columns,
        }
    }

    fn program(&self, text: &str, uses: u64) -> Result<Program> {
        let formula = Formula::new(text, FormulaKind::Defend, &self.vocabulary)?;
        let budget = &mut Budget::for_uses(uses);
        let program = Program::new(&formula, &self.vocabulary, &self.columns, budget);
        Ok(program)
    }

    fn value(&self, text: &str) -> FormulaValue {
        let program = self.program(text, 0).unwrap();
        program.walk(&Perspective::between(0, 1)).unwrap()
    }

    /// What each of `NAMES` stands for.
    fn inputs(&self, view: &Perspective) -> Vec<FormulaValue> {
        let read = |name: &str, fighter| self.columns.attribute(name).value(fighter).clone();
        let attributes = [view.me, view.foe]
            .into_iter()
            .flat_map(|fighter| ["whole", "part", "word"].map(|name| read(name, fighter)));
        let class = |fighter: usize| text(["any", "mage"][fighter % 2]);
        let others = [
            read("name", view.me),
            class(view.me),
            class(view.foe),
            WEIGHT.into(),
            view.inherited.clone(),
            view.incoming.into(),
        ];
        attributes.chain(others).collect()
    }
}

fn text(text: &str) -> FormulaValue {
    FormulaValue::Text(text.into())
}

/// Every pair of fighters, each with some `super` and `incoming`.
fn every_view() -> [Perspective; MAX_LANES] {
    array::from_fn(|lane| Perspective {
        incoming: (lane % 5) as f64,
        inherited: [2.5, 0.0, f64::NAN, -1.0, 3.0, 40.0, -0.0][lane % 7].into(),
        ..Perspective::between(lane / 8, lane % 8)
    })
}

fn drawn_formulas(count: u64) -> impl Iterator<Item = Vec<&'static str>> {
    (0..count).map(|number| {
        let mut grammar = Grammar {
            dice: Dice::new(Seed(2026), rng::Purpose::Trial, number),
            texts: [0, 2, 5][number as usize % 3],
        };
        grammar.formula(1 + number as usize / 3 % 4)
    })
}

#[test]
fn drawn_formulas_have_the_values_that_sqlite_gives() {
    let (world, oracle) = (World::new(), Oracle::new(&CHART, 1.0));
    let (views, mut compared) = (every_view(), 0);
    for tokens in drawn_formulas(12_000) {
        let (formula, sql) = (tokens.join(" "), Oracle::translate(&tokens, NAMES));
        let program = world.program(&formula, 0);
        // What stands before an empty list is never looked at, and need not be sound.
        let may_be_lenient = program.is_ok() && formula.contains("in ( )");
        let agrees = program.is_ok() == oracle.accepts(&sql);
        assert!(agrees || may_be_lenient, "{formula}");
        let Ok(program) = program else { continue };
        for view in views.iter().step_by(3) {
            let inputs = world.inputs(view);
            // SQLite also fails for some branches that it does not take.
            let Ok(expected) = oracle.evaluate(&sql, &inputs) else {
                continue;
            };
            let found = program.walk(view).map_err(|error| error.cause.clone());
            // SQLite skips some operands that the walk evaluates, such as the rest of a row that differs already.
            if found.as_ref().is_err_and(|cause| cause.contains("ESCAPE")) {
                continue;
            }
            assert_eq!(found, Ok(expected), "{formula} with {inputs:?}");
            compared += 1;
        }
    }
    assert!(compared > 200_000, "only {compared} values were compared");
}

#[test]
fn lanes_give_what_a_walk_gives_with_grids_and_without() {
    let (world, views) = (World::new(), every_view());
    let (mut registers, mut trusted) = (Registers::default(), 0);
    for (tokens, uses) in drawn_formulas(6_000).cartesian_product([0, 100, 1_000_000]) {
        let formula = tokens.join(" ");
        let Ok(program) = world.program(&formula, uses) else {
            continue;
        };
        let mut lanes = LaneBatch::new(
            views.each_ref().map(|view| view.me as u32),
            views.each_ref().map(|view| view.foe as u32),
            views.each_ref().map(|view| view.incoming),
        );
        let inherited = |view: &Perspective| view.inherited.number().unwrap_or(f64::NAN);
        lanes.values = views.each_ref().map(inherited);
        program.run(&mut lanes, &mut registers);
        for lane in (0..MAX_LANES).filter(|lane| !lanes.is_doubtful(*lane)) {
            let walked = program.walk(&views[lane]).unwrap();
            let walked = walked.number().map_or(walked, FormulaValue::Real);
            let in_lane = FormulaValue::from(lanes.values[lane]);
            assert_eq!(in_lane, walked, "{formula} in lane {lane}");
            trusted += 1;
        }
    }
    assert!(trusted > 800_000, "only {trusted} lanes were trusted");
}

#[test]
fn numbers_are_spelt_and_rounded_as_sqlite_does_it() {
    let (world, oracle) = (World::new(), Oracle::new(&CHART, 1.0));
    let mut dice = Dice::new(Seed(2026), rng::Purpose::Trial, 0);
    for formula in ["super || ''", "round ( super , incoming )"] {
        let sql = Oracle::translate(&formula.split(' ').collect_vec(), NAMES);
        let program = world.program(formula, 0).unwrap();
        for _ in 0..20_000 {
            let length = dice.between(1, 17) as u32;
            let digits = dice.between(10i64.pow(length - 1), 10i64.pow(length) - 1);
            let exponent = dice.between(-9, 18) - i64::from(length);
            let view = Perspective {
                inherited: FormulaValue::Real(format!("-{digits}e{exponent}").parse().unwrap()),
                incoming: dice.between(-1, 20) as f64,
                ..Perspective::between(0, 0)
            };
            let inputs = world.inputs(&view);
            let expected = oracle.evaluate(&sql, &inputs).unwrap();
            assert_eq!(program.walk(&view).unwrap(), expected, "{inputs:?}");
        }
    }
}

/// Unlike the tests above, these values do not depend on the version of SQLite.
#[test]
fn remainders_rounding_and_numbers_as_text_are_pinned() {
    use FormulaValue::{Integer, Null, Real};
    let world = World::new();
    for (formula, expected) in [
        ("7.5 % 2", Real(1.0)),
        ("-7 % 3", Real(-1.0)),
        ("7 % -3", Real(1.0)),
        ("7 % 0.5", Null),
        ("1e30 % 7", Real(0.0)),
        ("'1e3' % 7", Real(1.0)),
        ("TRUE % (TRUE + TRUE)", Integer(1)),
        ("round(2.5)", Real(3.0)),
        ("round(-2.5)", Real(-3.0)),
        ("round(0.15, 1)", Real(0.1)),
        ("round(0.25, 1)", Real(0.3)),
        ("round(2.675, 2)", Real(2.67)),
        ("round(1234.5, -2)", Real(1235.0)),
        ("round(1, NULL)", Null),
        ("3 || ''", text("3.0")),
        ("(0.1 + 0.2) || ''", text("0.30000000000000004")),
        ("(1 / 3) || ''", text("0.33333333333333332")),
        ("49.47 || ''", text("49.47")),
        ("1e16 || ''", text("10000000000000000.0")),
        ("1e17 || ''", text("1.0e+17")),
        ("0.0001 || ''", text("0.0001")),
        ("-0.00001 || ''", text("-1.0e-05")),
        ("1e999 || ''", text("Inf")),
        ("CAST(3.9 AS INTEGER) || ''", text("3")),
        ("length(3)", Real(1.0)),
        ("3 LIKE '3.0'", Integer(1)),
        ("chart(3, 'a')", Real(-0.5)),
        ("'12abc' + 1", Real(13.0)),
        ("2 * 3 || 1", Real(6.02)),
        ("'a' > 1e308", Integer(1)),
        ("(1, 2) = (1, 2)", Integer(1)),
        ("1 / 0", Null),
        ("sqrt(-1)", Null),
        ("max(1, NULL)", Null),
        ("2 IN (1, NULL)", Null),
        ("iif(TRUE, 1, 'a' LIKE 'a' ESCAPE 'too long')", Real(1.0)),
    ] {
        assert_eq!(world.value(formula), expected, "{formula}");
    }
}

#[test]
fn the_deepest_formulas_fit_a_thread_and_deeper_ones_are_refused() {
    let world = World::new();
    let sum = |length: usize| vec!["super"; length].join("+");
    let program = world.program(&sum(1000), 0).unwrap();
    let view = Perspective {
        inherited: FormulaValue::Real(2.0),
        ..Perspective::between(0, 0)
    };
    assert_eq!(program.walk(&view).unwrap(), FormulaValue::Real(2000.0));
    let bracketed = format!("{}1{}", "(".repeat(4999), ")".repeat(4999));
    assert_eq!(world.value(&bracketed), FormulaValue::Real(1.0));
    let nested = format!("{}'a'{}", "abs(".repeat(999), ")".repeat(999));
    assert_eq!(world.value(&nested), FormulaValue::Real(0.0));
    for too_deep in [sum(1001), "- ".repeat(4999) + "1"] {
        let error = world.program(&too_deep, 0).err().unwrap();
        assert!(error.cause.contains("1,000 steps deep"), "{error}");
    }
}
