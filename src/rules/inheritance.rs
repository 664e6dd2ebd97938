//! Evaluates an inherited formula, such as a class's attack: its ancestors' formulas first, then its own.

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::formula::{FormulaValue, LaneBatch, Perspective, Program, Registers};
use crate::model::ClassId;
use crate::model::words::excerpt;

const MAX_RESULT: f64 = (1u64 << 31) as f64;

/// Compiled formulas from ancestor to descendant, each with its class. Each result is the next one's `super`.
#[derive(Clone, Default)]
pub struct FormulaChain(pub Vec<(ClassId, Arc<Program>)>);

impl FormulaChain {
    /// Leaves the results in `batch.values`, with NaN in each lane that needs [`Self::walk`].
    pub fn run<const N: usize>(&self, batch: &mut LaneBatch<N>, registers: &mut Registers) {
        batch.values = [0.0; N];
        for (_, program) in &self.0 {
            program.run(batch, registers);
        }
        for number in &mut batch.values {
            let is_in_range = number.abs() <= MAX_RESULT;
            *number = if is_in_range { *number } else { f64::NAN };
        }
        if batch.has_doubts() {
            for lane in 0..N {
                if batch.is_doubtful(lane) {
                    batch.values[lane] = f64::NAN;
                }
            }
        }
    }

    /// One result by the tree interpreter, or the error and the class whose formula is to blame.
    pub fn walk(&self, mut view: Perspective, own: ClassId) -> Result<f64, (Error, ClassId)> {
        // The class whose formula first gave a NULL that lasted, or else the last one.
        let mut culprit = None;
        view.inherited = FormulaValue::Real(0.0);
        for (written_in, program) in &self.0 {
            let result = program.walk(&view).map_err(|error| (error, *written_in))?;
            if result != FormulaValue::Null || view.inherited != FormulaValue::Null {
                culprit = Some(*written_in);
            }
            view.inherited = match result {
                FormulaValue::Integer(number) => FormulaValue::Real(number as f64),
                other => other,
            };
        }
        number(view.inherited).map_err(|error| (error, culprit.unwrap_or(own)))
    }
}

/// Rounds half up and clamps at 0. `f64::round` is a library call that costs more than a formula.
#[inline]
pub fn rounded(number: f64) -> u32 {
    // An `f64` this large has no fraction, so adding it rounds half to even and leaves the integer in the low bits.
    const WHOLE: f64 = (1u64 << 52) as f64;
    let number = if number > 0.0 { number } else { 0.0 };
    let shifted = number + WHOLE;
    let was_half_down = number - (shifted - WHOLE) == 0.5;
    (shifted.to_bits() as u32).wrapping_add(was_half_down.into())
}

fn number(result: FormulaValue) -> Result<f64> {
    let (cause, hint) = match result {
        FormulaValue::Real(number) if number.abs() <= MAX_RESULT => return Ok(number),
        FormulaValue::Real(number) => (
            format!("the result {number:e} is beyond 2^31"),
            "scale it down, or cap it with min(...)",
        ),
        FormulaValue::Text(text) => (
            format!("the result is the text {}, not a number", excerpt(&text)),
            "turn text into a number with iif(...) or a table, and throw dice with roll(...)",
        ),
        FormulaValue::Null | FormulaValue::Integer(_) => (
            "the result is NULL, from a missing value or a division by zero".to_owned(),
            "give it a stand-in with coalesce(..., 0), or list the attribute under `needs`",
        ),
    };
    Err(Error::failed(cause).hint(hint))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_are_rounded_as_the_library_rounds() {
        let small = [-7.5, 0.0, 0.5, 1.5, 2.5];
        for edge in small
            .into_iter()
            .chain([1e6 + 0.5, MAX_RESULT - 0.5, MAX_RESULT])
        {
            for number in [edge.next_down(), edge, edge.next_up()] {
                assert_eq!(rounded(number), number.round() as u32, "{number}");
            }
        }
    }
}
