//! What can be known before a battle from one fighter's values: the table keys looked up, and invalid dice.

use std::sync::Arc;

use itertools::Itertools;

use super::dice::ThrowKind;
use super::tree::{Function, Input, Node, Op, Whose};
use super::walk::Bindings;
use super::{FighterColumns, Formula, FormulaValue, Perspective, Vocabulary};
use crate::error::{Error, Result};

impl Formula {
    /// The lower-case keys that the formula looks up in a one-key table, where they depend on one fighter only.
    pub fn keys_of(
        &self,
        table: &str,
        vocabulary: &Arc<Vocabulary>,
        columns: &FighterColumns,
    ) -> Vec<String> {
        let bindings = Bindings::new(self, vocabulary, columns);
        let table = vocabulary.table(table).map(Op::Table);
        let nodes = self.tree.descendants();
        let keys = nodes
            .filter(|node| Some(&node.op) == table.as_ref())
            .filter_map(|call| call.args.iter().exactly_one().ok())
            .filter(|key| is_known(key, Whose::Me) || is_known(key, Whose::Foe));
        let text_of = |(key, fighter)| {
            let value = bindings.walk(key, &Perspective::between(fighter, fighter));
            Some(value.ok()?.as_key()?.to_string())
        };
        let lookups = keys.cartesian_product(0..columns.size());
        lookups.filter_map(text_of).unique().collect()
    }

    /// Fails with the first fighter whose values make a reachable throw invalid. `users` are those who may be `me`.
    pub fn try_dice(
        &self,
        vocabulary: &Arc<Vocabulary>,
        columns: &FighterColumns,
        users: &[usize],
    ) -> Result<(), (usize, Error)> {
        let bindings = Bindings::new(self, vocabulary, columns);
        let everyone = (0..columns.size()).collect_vec();
        for (whose, fighters) in [(Whose::Me, users), (Whose::Foe, &everyone)] {
            let mut throws = Vec::new();
            collect(&self.tree, whose, &mut Vec::new(), &mut throws);
            let vital = vital_throws(&self.tree);
            for (fighter, (throw, guards)) in fighters.iter().copied().cartesian_product(&throws) {
                let view = Perspective::between(fighter, fighter);
                let lets_through = |guard: &Guard| {
                    let value = bindings.walk(guard.condition, &view);
                    value.is_ok_and(|value| (value.as_truth() == Some(true)) == guard.must_hold)
                };
                if guards.iter().all(lets_through) {
                    let is_vital = vital.iter().any(|part| std::ptr::eq(*part, *throw));
                    try_throw(&bindings, throw, &view, is_vital)
                        .map_err(|error| (fighter, error))?;
                }
            }
        }
        Ok(())
    }
}

fn try_throw(bindings: &Bindings, throw: &Node, view: &Perspective, is_vital: bool) -> Result<()> {
    if bindings.walk(throw, view)? == FormulaValue::Null && is_vital {
        return Err(Error::failed("its dice are missing").hint(
            "fill them in, give a stand-in with coalesce(..., 0), or list \
             the attribute under `needs`",
        ));
    }
    // A computed chance may be meant to saturate, but a chance read straight from the roster is not.
    if matches!(throw.op, Op::Throw(throw) if throw.kind == ThrowKind::Chance)
        && matches!(throw.args[0].op, Op::Input(Input::Field(..)))
        && let Some(chance) = bindings.walk(&throw.args[0], view)?.number()
        && !(0.0..=1.0).contains(&chance)
    {
        let cause = format!("a chance is from 0 to 1, and this is {chance}");
        return Err(Error::failed(cause).hint("if it is in percent, divide it by 100"));
    }
    Ok(())
}

/// The throws whose NULL would be the formula's result.
fn vital_throws(node: &Node) -> Vec<&Node> {
    use Function::{Abs, Ceil, Floor, Max, Min};
    let passes_null = |position: &usize| match node.op {
        Op::Arithmetic(_) | Op::Call(Abs | Ceil | Floor | Max | Min) => true,
        Op::Case => node.may_return(*position),
        _ => false,
    };
    match node.op {
        Op::Throw(_) => vec![node],
        _ => (0..node.args.len())
            .filter(passes_null)
            .flat_map(|position| vital_throws(&node.args[position]))
            .collect(),
    }
}

/// A condition that must be true, or false, for a throw to be reached.
#[derive(Clone, Copy)]
struct Guard<'a> {
    condition: &'a Node,
    must_hold: bool,
}

/// Whether the node's value depends on nothing but this one fighter.
fn is_known(node: &Node, whose: Whose) -> bool {
    let is_of_it = |input| !matches!(input, Input::Field(other, _) if other != whose);
    node.is_fixed() && node.inputs().all(is_of_it)
}

/// Collects the throws whose dice depend on one fighter only, each with the guards that do too.
fn collect<'a>(
    node: &'a Node,
    whose: Whose,
    guards: &mut Vec<Guard<'a>>,
    throws: &mut Vec<(&'a Node, Vec<Guard<'a>>)>,
) {
    let before = guards.len();
    let guard = |condition, must_hold| {
        is_known(condition, whose).then_some(Guard {
            condition,
            must_hold,
        })
    };
    match node.op {
        Op::Throw(_) if node.args.iter().all(|arg| is_known(arg, whose)) => {
            let reads_it = node.inputs().any(|input| matches!(input, Input::Field(..)));
            throws.extend((reads_it || whose == Whose::Me).then(|| (node, guards.clone())));
        }
        Op::Case => {
            let (pairs, otherwise) = node.args.as_chunks();
            for [when, then] in pairs {
                collect(when, whose, guards, throws);
                let passed = guards.len();
                let parts = match when.op {
                    Op::And => &when.args[..],
                    _ => std::slice::from_ref(when),
                };
                guards.extend(parts.iter().filter_map(|part| guard(part, true)));
                collect(then, whose, guards, throws);
                guards.truncate(passed);
                guards.extend(guard(when, false));
            }
            collect(&otherwise[0], whose, guards, throws);
        }
        // These short-circuit, so only the first argument is sure to be reached.
        Op::Switch | Op::And | Op::Or | Op::Call(Function::Coalesce) => {
            collect(&node.args[0], whose, guards, throws)
        }
        _ => node
            .args
            .iter()
            .for_each(|arg| collect(arg, whose, guards, throws)),
    }
    guards.truncate(before);
}
