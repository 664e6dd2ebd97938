//! The formulas of some rules, compiled for a cast.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Cast;
use super::inheritance::FormulaChain;
use crate::error::Result;
use crate::formula::{
    Budget, FightState, FormulaKind, LaneBatch, MAX_LANES, Perspective, Program, Registers,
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
    chains: [Vec<FormulaChain>; FormulaKind::ALL.len()],
    registers: Registers,
}

/// The inputs of a formula for one side of a duel.
#[derive(Clone, Copy)]
pub struct SlotInput {
    pub me: Seat,
    pub foe: Seat,
    pub incoming: u32,
    pub state: FightState,
}

/// The dice key of one formula for one side of a duel. Turn 0 is the start of a fight, or a single exchange.
#[inline(always)]
pub fn key_of(duel: Key, turn: u32, side: usize, kind: FormulaKind) -> Key {
    duel.with(u64::from(turn) << 8 | (side as u64) << 4 | kind as u64)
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
        let mut compile = |formula| Program::new(formula, &rules.vocabulary, &cast.columns, budget);
        let chains = FormulaKind::ALL.map(|kind| {
            let mut programs = BTreeMap::new();
            let chain_of = |class: ClassId| {
                let chain = rules.chain(class, kind).into_iter();
                let used =
                    chain.filter(|_| census[class.index()] > 0 && kind != FormulaKind::Condition);
                let compiled = used.map(|(written_in, formula)| {
                    let entry = programs.entry(written_in);
                    let program = entry.or_insert_with(|| Arc::new(compile(formula)));
                    (written_in, program.clone())
                });
                FormulaChain(compiled.collect())
            };
            rules.class_ids().map(chain_of).collect()
        });
        Self {
            cast,
            chains,
            registers: Registers::default(),
        }
    }

    /// The slots of these seats, grouped by class with a counting sort, as [`Self::run`] needs them.
    pub fn by_class(&self, seats: &[Seat]) -> Vec<u32> {
        let class = |slot: &u32| self.cast.class(seats[*slot as usize]).index();
        let mut slots = Vec::from_iter(0..seats.len() as u32);
        let classes = self.chains[0].len();
        if classes > 1 && seats.len() > 2 {
            let mut starts = vec![0; classes + 1];
            slots.iter().for_each(|slot| starts[class(slot) + 1] += 1);
            (1..classes).for_each(|at| starts[at] += starts[at - 1]);
            for slot in 0..seats.len() as u32 {
                slots[starts[class(&slot)]] = slot;
                starts[class(&slot)] += 1;
            }
        }
        slots
    }

    /// Writes each slot's value to `results[slot]`, or NaN where the caller must fall back on [`Self::walk`].
    pub fn run(
        &mut self,
        kind: FormulaKind,
        mut slots: &[u32],
        input: impl Fn(usize) -> SlotInput,
        results: &mut [f64],
    ) {
        let class_of = |slot: &u32| self.cast.class(input(*slot as usize).me);
        while let Some(class) = slots.first().map(class_of) {
            let of_class;
            (of_class, slots) =
                slots.split_at(slots.partition_point(|slot| class_of(slot) == class));
            let mut lanes = LaneRunner {
                chain: &self.chains[kind as usize][class.index()],
                input: &input,
                has_states: self.cast.rules.has_dice || self.cast.rules.has_fights(),
                results,
                registers: &mut self.registers,
            };
            for chunk in of_class.chunks(MAX_LANES) {
                match chunk.len() {
                    ..FEW => chunk.chunks(1).for_each(|one| lanes.run::<1>(one)),
                    length if length <= 2 * NARROW => chunk
                        .chunks(NARROW)
                        .for_each(|some| lanes.run::<NARROW>(some)),
                    _ => lanes.run::<MAX_LANES>(chunk),
                }
            }
        }
    }

    /// Evaluates one slot with the tree interpreter, which is slow but handles text and reports errors.
    #[cold]
    pub fn walk(&self, kind: FormulaKind, input: SlotInput) -> Result<f64> {
        let class = self.cast.class(input.me);
        let view = Perspective {
            incoming: input.incoming.into(),
            state: input.state,
            ..Perspective::between(input.me.index(), input.foe.index())
        };
        let chain = &self.chains[kind as usize][class.index()];
        chain.walk(view, class).map_err(|(error, culprit)| {
            let fighters = [input.me, input.foe].map(|seat| self.cast.fighter(seat));
            let [me, foe] = fighters.map(|fighter| format!("{} (id:{})", fighter.name, fighter.id));
            let error = error.at(match input.state.turn {
                0 => format!("for {me} against {foe}"),
                turn => format!("for {me} against {foe} in turn {turn}"),
            });
            self.cast.rules.blame(error, culprit, kind.key())
        })
    }
}

/// Gathers the inputs of some slots into lanes, runs one class's chain, and scatters the results.
struct LaneRunner<'a, F> {
    chain: &'a FormulaChain,
    input: &'a F,
    has_states: bool,
    results: &'a mut [f64],
    registers: &'a mut Registers,
}

impl<F: Fn(usize) -> SlotInput> LaneRunner<'_, F> {
    fn run<const N: usize>(&mut self, chunk: &[u32]) {
        // Spare lanes have the first fighter against itself.
        let mut lanes = LaneBatch::new([0; N], [0; N], [0.0; N]);
        for (lane, &slot) in (0..N).zip(chunk) {
            let SlotInput {
                me, foe, incoming, ..
            } = (self.input)(slot as usize);
            (lanes.me[lane], lanes.foe[lane]) = (me.index() as u32, foe.index() as u32);
            lanes.incoming[lane] = incoming.into();
        }
        let mut states;
        if self.has_states {
            states = [FightState::NONE; N];
            for (state, &slot) in states.iter_mut().zip(chunk) {
                *state = (self.input)(slot as usize).state;
            }
            lanes.states = &states;
        }
        self.chain.run(&mut lanes, self.registers);
        for (&slot, result) in chunk.iter().zip(&lanes.values) {
            self.results[slot as usize] = *result;
        }
    }
}
