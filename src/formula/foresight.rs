//! Finds, before a battle, the dice that a fighter's own values would spoil.

use std::sync::Arc;

use itertools::Itertools;

use super::tree::{Function, Input, Node, Op, Whose};
use super::walk::Scope;
use super::{Bout, Formula, Sheet, Value, Vocabulary};
use crate::error::{Error, Result};

impl Formula {
    /// Fails with the first fighter for whom dice that may be thrown cannot be. `users` are those who may be `me`.
    pub fn try_dice(
        &self,
        vocabulary: &Arc<Vocabulary>,
        sheet: &Sheet,
        users: &[usize],
    ) -> Result<(), (usize, Error)> {
        let scope = Scope::new(self, vocabulary, sheet);
        let everyone = (0..sheet.size()).collect_vec();
        for (whose, fighters) in [(Whose::Me, users), (Whose::Foe, &everyone)] {
            let mut throws = Vec::new();
            collect(&self.tree, whose, &mut Vec::new(), &mut throws);
            for (fighter, (throw, guards)) in fighters.iter().copied().cartesian_product(&throws) {
                let bout = Bout::between(fighter, fighter);
                let lets_through = |guard: &Guard| {
                    let holds = scope
                        .walk(guard.condition, &bout)
                        .map(|value| value.as_truth() == Some(true));
                    holds.is_ok_and(|holds| holds == guard.must_hold)
                };
                if guards.iter().all(lets_through) {
                    scope
                        .walk(throw, &bout)
                        .map(drop::<Value>)
                        .map_err(|error| (fighter, error))?;
                }
            }
        }
        Ok(())
    }
}

/// A condition on the way to a throw.
#[derive(Clone, Copy)]
struct Guard<'a> {
    condition: &'a Node,
    must_hold: bool,
}

/// Whether one fighter's values settle it.
fn is_known(node: &Node, whose: Whose) -> bool {
    let is_of_it = |input| !matches!(input, Input::Field(other, _) if other != whose);
    node.is_fixed() && node.inputs().all(is_of_it)
}

/// The throws whose dice one fighter's values settle, each with those of its guards that they settle too.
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
                let parts = if when.op == Op::And {
                    &when.args[..]
                } else {
                    std::slice::from_ref(when)
                };
                guards.extend(parts.iter().filter_map(|part| guard(part, true)));
                collect(then, whose, guards, throws);
                guards.truncate(passed);
                guards.extend(guard(when, false));
            }
            collect(&otherwise[0], whose, guards, throws);
        }
        // The other arguments may never be reached.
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
