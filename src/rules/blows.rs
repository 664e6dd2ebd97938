//! The two attacks and the two guards of duels, before luck.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;

use super::Cast;
use super::recipe::{Quick, Recipe};
use crate::error::Result;
use crate::formula::{Bout, Bouts, Budget, Program, Purpose, Registers, WIDE};
use crate::model::{Blows, ClassId, Seat};

/// Below this many bouts, filling every lane costs more than taking them one by one.
const FEW: usize = 8;

/// The formulas of some rules, compiled for a cast.
#[derive(Clone)]
pub struct Calculator {
    cast: Arc<Cast>,
    /// By class. A class without members has empty ones.
    attacks: Vec<Recipe>,
    guards: Vec<Recipe>,
    registers: Registers,
}

impl Calculator {
    /// `duels` is about how many there will be, which settles what is worth working out beforehand.
    pub fn new(cast: Arc<Cast>, duels: u64) -> Self {
        let (rules, census) = (&cast.rules, cast.census());
        let mut budget = Budget::for_uses(duels.saturating_mul(2));
        let [attacks, guards] = [Purpose::Attack, Purpose::Defend].map(|purpose| {
            let mut programs = BTreeMap::new();
            let recipe = |class: ClassId| {
                let chain = rules.chain(class, purpose).into_iter();
                let used = chain.filter(|_| census[class.index()] > 0);
                let compiled = used.map(|(written_in, formula)| {
                    let program = programs.entry(written_in).or_insert_with(|| {
                        Arc::new(Program::new(
                            formula,
                            &rules.vocabulary,
                            &cast.sheet,
                            &mut budget,
                        ))
                    });
                    (written_in, program.clone())
                });
                Recipe(compiled.collect())
            };
            rules.class_ids().map(recipe).collect()
        });
        Self {
            cast,
            attacks,
            guards,
            registers: Registers::default(),
        }
    }

    pub fn cast(&self) -> &Arc<Cast> {
        &self.cast
    }

    pub fn blows(&mut self, a: Seat, b: Seat) -> Result<Blows> {
        let mut run = |recipes: &[Recipe], me: Seat, foe: Seat, incoming: Quick| {
            let bouts = Bouts::new([position(me)], [position(foe)], [incoming.as_incoming()]);
            recipes[self.cast.class(me).index()].run(bouts, &mut self.registers)[0]
        };
        let a_attack = run(&self.attacks, a, b, Quick::default());
        let b_attack = run(&self.attacks, b, a, Quick::default());
        let a_guard = run(&self.guards, a, b, b_attack);
        let b_guard = run(&self.guards, b, a, a_attack);
        known([a_attack, b_attack], [a_guard, b_guard]).map_or_else(|| self.walk(a, b), Ok)
    }

    /// Like [`Self::blows`] for each pair, and several times as fast.
    pub fn many_blows(&mut self, pairs: &[[Seat; 2]]) -> impl Iterator<Item = Result<Blows>> {
        // Bouts 2n and 2n + 1 are the two sides of pair n, so `bout ^ 1` is the foe's.
        let seats = pairs.as_flattened();
        let by_class = self.by_class(seats);
        let mut run = |recipes: &[Recipe], attacks: &[Quick]| {
            let mut lanes = Lanes {
                seats,
                attacks,
                results: vec![Quick::default(); seats.len()],
                registers: &mut self.registers,
            };
            for (recipe, bouts) in recipes.iter().zip(&by_class) {
                for chunk in bouts.chunks(WIDE) {
                    match chunk.len() {
                        ..FEW => chunk.chunks(1).for_each(|one| lanes.run::<1>(recipe, one)),
                        FEW.. => lanes.run::<WIDE>(recipe, chunk),
                    }
                }
            }
            lanes.results
        };
        let attacks = run(&self.attacks, &vec![Quick::default(); seats.len()]);
        let guards = run(&self.guards, &attacks);
        let sides = |results: Vec<Quick>| results.into_iter().tuples().map(|(a, b)| [a, b]);
        itertools::izip!(pairs, sides(attacks), sides(guards)).map(|(&[a, b], attacks, guards)| {
            known(attacks, guards).map_or_else(|| self.walk(a, b), Ok)
        })
    }

    /// For each class, the positions of its members among these seats.
    fn by_class(&self, seats: &[Seat]) -> Vec<Vec<usize>> {
        if self.attacks.len() == 1 {
            return vec![(0..seats.len()).collect()];
        }
        let mut by_class = vec![Vec::new(); self.attacks.len()];
        for (position, seat) in seats.iter().enumerate() {
            by_class[self.cast.class(*seat).index()].push(position);
        }
        by_class
    }

    /// The slow way, which can deal with text and say what is wrong.
    #[cold]
    pub fn walk(&self, a: Seat, b: Seat) -> Result<Blows> {
        let a_attack = self.walk_one(Purpose::Attack, a, b, 0)?;
        let b_attack = self.walk_one(Purpose::Attack, b, a, 0)?;
        Ok(Blows {
            a_attack,
            b_attack,
            a_guard: self.walk_one(Purpose::Defend, a, b, b_attack)?,
            b_guard: self.walk_one(Purpose::Defend, b, a, a_attack)?,
        })
    }

    fn walk_one(&self, purpose: Purpose, me: Seat, foe: Seat, incoming: i64) -> Result<i64> {
        let recipes = match purpose {
            Purpose::Defend => &self.guards,
            Purpose::Attack | Purpose::Condition => &self.attacks,
        };
        let class = self.cast.class(me);
        let bout = Bout {
            incoming: incoming as f64,
            ..Bout::between(me.index(), foe.index())
        };
        recipes[class.index()]
            .walk(bout, class)
            .map_err(|(error, culprit)| {
                let [me, foe] = [me, foe].map(|seat| self.cast.fighter(seat));
                let pair = format!(
                    "for {} (id:{}) against {} (id:{})",
                    me.name, me.id, foe.name, foe.id
                );
                self.cast
                    .rules
                    .blame(error.at(pair), culprit, purpose.key())
            })
    }
}

/// Gathers some of many bouts into lanes, and puts their results in their places.
struct Lanes<'a> {
    seats: &'a [Seat],
    attacks: &'a [Quick],
    results: Vec<Quick>,
    registers: &'a mut Registers,
}

impl Lanes<'_> {
    fn run<const N: usize>(&mut self, recipe: &Recipe, chunk: &[usize]) {
        // Spare lanes have the first fighter against itself.
        let mut lanes = Bouts::new([0; N], [0; N], [0.0; N]);
        for (lane, &bout) in (0..N).zip(chunk) {
            lanes.me[lane] = position(self.seats[bout]);
            lanes.foe[lane] = position(self.seats[bout ^ 1]);
            lanes.incoming[lane] = self.attacks[bout ^ 1].as_incoming();
        }
        for (bout, result) in chunk.iter().zip(recipe.run(lanes, self.registers)) {
            self.results[*bout] = result;
        }
    }
}

fn position(seat: Seat) -> u32 {
    seat.index() as u32
}

fn known([a_attack, b_attack]: [Quick; 2], [a_guard, b_guard]: [Quick; 2]) -> Option<Blows> {
    Some(Blows {
        a_attack: a_attack.known()?,
        a_guard: a_guard.known()?,
        b_attack: b_attack.known()?,
        b_guard: b_guard.known()?,
    })
}
