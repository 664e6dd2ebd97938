//! The formulas of some rules, compiled for a cast.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Cast;
use super::inheritance::FormulaChain;
use crate::error::Result;
use crate::formula::{
    Bouts, Budget, FightState, FormulaKind, Perspective, Program, Registers, WIDE,
};
use crate::model::{ClassId, Seat};
use crate::rng::Key;

/// Below this many slots, filling lanes costs more than evaluating one by one.
const FEW: usize = 4;
const NARROW: usize = 16;

/// Every class's formulas, compiled for one cast. It evaluates slots: a slot is one side of one duel in a batch.
#[derive(Clone)]
pub struct Formulas {
    pub cast: Arc<Cast>,
    /// Indexed by formula kind, then by class. A class without members has empty chains.
    recipes: [Vec<FormulaChain>; FormulaKind::ALL.len()],
    registers: Registers,
}

/// The inputs of a formula for one side of a duel.
#[derive(Clone, Copy)]
pub struct Ask {
    pub me: Seat,
    pub foe: Seat,
    pub incoming: u32,
    pub moment: FightState,
}

/// The dice key of one formula for one side of a duel. Turn 0 is the start of a fight, or a single exchange.
#[inline(always)]
pub fn key_of(duel: Key, turn: u32, side: usize, purpose: FormulaKind) -> Key {
    duel.with(u64::from(turn) << 8 | (side as u64) << 4 | purpose as u64)
}

/// What luck adds to one side's attack, from 0 to `most`. It borrows the key of conditions, which throw no dice.
#[inline(always)]
pub fn luck_of(duel: Key, turn: u32, side: usize, most: u64) -> u64 {
    key_of(duel, turn, side, FormulaKind::Condition).below(most + 1)
}

impl Formulas {
    /// `uses` estimates the number of evaluations, which decides what is worth precomputing.
    pub fn new(cast: Arc<Cast>, uses: u64) -> Self {
        let (rules, census) = (&cast.rules, cast.census());
        let budget = &mut Budget::for_uses(uses);
        let mut compile = |formula| {
            Arc::new(Program::new(
                formula,
                &rules.vocabulary,
                &cast.sheet,
                budget,
            ))
        };
        let recipes = FormulaKind::ALL.map(|purpose| {
            let mut programs = BTreeMap::new();
            let recipe = |class: ClassId| {
                let chain = rules.chain(class, purpose).into_iter();
                let used = chain
                    .filter(|_| census[class.index()] > 0 && purpose != FormulaKind::Condition);
                let compiled = used.map(|(written_in, formula)| {
                    let entry = programs.entry(written_in);
                    let program = entry.or_insert_with(|| compile(formula));
                    (written_in, program.clone())
                });
                FormulaChain(compiled.collect())
            };
            rules.class_ids().map(recipe).collect()
        });
        Self {
            cast,
            recipes,
            registers: Registers::default(),
        }
    }

    /// The slots of these seats, grouped by class with a counting sort, as [`Self::run`] needs them.
    pub fn by_class(&self, seats: &[Seat]) -> Vec<u32> {
        let class = |bout: &u32| self.cast.class(seats[*bout as usize]).index();
        let mut bouts = Vec::from_iter(0..seats.len() as u32);
        let classes = self.recipes[0].len();
        if classes > 1 && seats.len() > 2 {
            let mut starts = vec![0; classes + 1];
            bouts.iter().for_each(|bout| starts[class(bout) + 1] += 1);
            (1..classes).for_each(|at| starts[at] += starts[at - 1]);
            for bout in 0..seats.len() as u32 {
                bouts[starts[class(&bout)]] = bout;
                starts[class(&bout)] += 1;
            }
        }
        bouts
    }

    /// Writes each slot's value to `results[slot]`, or NaN where the caller must fall back on [`Self::walk`].
    pub fn run(
        &mut self,
        purpose: FormulaKind,
        mut bouts: &[u32],
        ask: impl Fn(usize) -> Ask,
        results: &mut [f64],
    ) {
        let class_of = |bout: &u32| self.cast.class(ask(*bout as usize).me);
        while let Some(class) = bouts.first().map(class_of) {
            let of_class;
            (of_class, bouts) =
                bouts.split_at(bouts.partition_point(|bout| class_of(bout) == class));
            let mut lanes = Lanes {
                recipe: &self.recipes[purpose as usize][class.index()],
                ask: &ask,
                has_moments: self.cast.rules.has_dice || self.cast.rules.has_fights(),
                results,
                registers: &mut self.registers,
            };
            for chunk in of_class.chunks(WIDE) {
                match chunk.len() {
                    ..FEW => chunk.chunks(1).for_each(|one| lanes.run::<1>(one)),
                    length if length <= 2 * NARROW => chunk
                        .chunks(NARROW)
                        .for_each(|some| lanes.run::<NARROW>(some)),
                    _ => lanes.run::<WIDE>(chunk),
                }
            }
        }
    }

    /// Evaluates one slot with the tree interpreter, which is slow but handles text and reports errors.
    #[cold]
    pub fn walk(&self, purpose: FormulaKind, ask: Ask) -> Result<f64> {
        let class = self.cast.class(ask.me);
        let bout = Perspective {
            incoming: ask.incoming.into(),
            moment: ask.moment,
            ..Perspective::between(ask.me.index(), ask.foe.index())
        };
        let recipe = &self.recipes[purpose as usize][class.index()];
        recipe.walk(bout, class).map_err(|(error, culprit)| {
            let fighters = [ask.me, ask.foe].map(|seat| self.cast.fighter(seat));
            let [me, foe] = fighters.map(|fighter| format!("{} (id:{})", fighter.name, fighter.id));
            let error = error.at(match ask.moment.turn {
                0 => format!("for {me} against {foe}"),
                turn => format!("for {me} against {foe} in turn {turn}"),
            });
            self.cast.rules.blame(error, culprit, purpose.key())
        })
    }
}

/// Gathers the inputs of some slots into lanes, runs one class's chain, and scatters the results.
struct Lanes<'a, F> {
    recipe: &'a FormulaChain,
    ask: &'a F,
    has_moments: bool,
    results: &'a mut [f64],
    registers: &'a mut Registers,
}

impl<F: Fn(usize) -> Ask> Lanes<'_, F> {
    fn run<const N: usize>(&mut self, chunk: &[u32]) {
        // Spare lanes have the first fighter against itself.
        let mut lanes = Bouts::new([0; N], [0; N], [0.0; N]);
        for (lane, &bout) in (0..N).zip(chunk) {
            let Ask {
                me, foe, incoming, ..
            } = (self.ask)(bout as usize);
            (lanes.me[lane], lanes.foe[lane]) = (me.index() as u32, foe.index() as u32);
            lanes.incoming[lane] = incoming.into();
        }
        let mut moments;
        if self.has_moments {
            moments = [FightState::NONE; N];
            for (moment, &bout) in moments.iter_mut().zip(chunk) {
                *moment = (self.ask)(bout as usize).moment;
            }
            lanes.moments = &moments;
        }
        self.recipe.run(&mut lanes, self.registers);
        for (&bout, result) in chunk.iter().zip(&lanes.values) {
            self.results[bout as usize] = *result;
        }
    }
}
