//! Evaluates a formula about a single fighter, for each fighter of a list.

use std::array;
use std::sync::Arc;

use super::{
    Budget, FighterColumns, Formula, FormulaValue, LaneBatch, MAX_LANES, Perspective, Program,
    Registers, Vocabulary,
};
use crate::error::{Error, Result};
use crate::message::Setting;
use crate::model::words::excerpt;

impl Formula {
    /// The formula's value for each fighter. Fails on text, and gives `None` for NULL.
    pub fn numbers(
        &self,
        vocabulary: &Arc<Vocabulary>,
        columns: &FighterColumns,
    ) -> Result<Vec<Option<f64>>> {
        let size = columns.size();
        let program = Program::new(
            self,
            vocabulary,
            columns,
            &mut Budget::for_uses(size as u64),
        );
        let number = |fighter| match program.walk(&Perspective::between(fighter, fighter))? {
            FormulaValue::Text(text) => Err(not_a_number(&text)),
            value => Ok(value.number()),
        };
        (0..size).map(number).collect()
    }

    /// Whether this condition holds for each fighter. NULL counts as false.
    pub fn test(
        &self,
        vocabulary: &Arc<Vocabulary>,
        columns: &FighterColumns,
    ) -> Result<Vec<bool>> {
        let size = columns.size();
        let program = Program::new(
            self,
            vocabulary,
            columns,
            &mut Budget::for_uses(size as u64),
        );
        let walk = |fighter| match program.walk(&Perspective::between(fighter, fighter))? {
            FormulaValue::Text(_) => {
                Err(Error::failed("the condition gives text, not true or false")
                    .hint("compare it with something, as in alignment = 'good'"))
            }
            value => Ok(value.as_truth() == Some(true)),
        };
        let mut registers = Registers::default();
        let mut holds = Vec::with_capacity(size);
        for first in (0..size).step_by(MAX_LANES) {
            let fighters = array::from_fn(|lane| (first + lane).min(size - 1) as u32);
            let mut batch = LaneBatch::<MAX_LANES>::new(fighters, fighters, [0.0; MAX_LANES]);
            program.run(&mut batch, &mut registers);
            for (lane, fighter) in (first..size).take(MAX_LANES).enumerate() {
                holds.push(match batch.is_doubtful(lane) {
                    true => walk(fighter)?,
                    false => batch.values[lane].abs() > 0.0,
                });
            }
        }
        Ok(holds)
    }
}

fn not_a_number(text: &str) -> Error {
    let cause = format!("it gives the text {}, not a number", excerpt(text));
    Error::failed(cause).hint(message!(
        "name a column of numbers; an import with {} COLUMN=number makes one, and takes its words for missing",
        Setting::Type
    ))
}
