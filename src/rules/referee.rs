//! Decides duels between the members of a cast.

use std::sync::Arc;

use itertools::Itertools;
use rusqlite::types::{Value as SqlValue, ValueRef};

use super::Cast;
use super::calculator::Calculator;
use super::formula::{Input, Purpose, Whose};
use crate::error::{Error, Result};
use crate::model::words::excerpt;
use crate::model::{Blows, ClassId, DecidedBy, Duel, Seat, Side};
use crate::rng::Dice;

const MAX_RESULT: f64 = (1u64 << 31) as f64;

/// How a duel between two classes is decided.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ruling {
    Beats(Side),
    Formulas,
    Tie,
}

pub struct Referee {
    cast: Arc<Cast>,
    calculator: Calculator,
    /// By the class of `a`, then the class of `b`.
    rulings: Vec<Vec<Ruling>>,
    /// The attack and the guard of each class.
    recipes: Vec<[Recipe; 2]>,
    class_names: Vec<String>,
}

/// All that goes into one class's attack or guard.
struct Recipe {
    purpose: Purpose,
    steps: Vec<Step>,
    /// Each distinct input that varies, with how many values it can take.
    varying: Vec<(Input<usize>, u64)>,
    /// Recent results by key. Allocated on first use; stays empty if the inputs do not fit in a key.
    memo: Vec<(u64, u32)>,
    memo_slots: usize,
}

struct Step {
    written_in: ClassId,
    sql: String,
    inputs: Vec<Input<usize>>,
}

impl Referee {
    pub fn new(cast: Arc<Cast>) -> Result<Self> {
        let rules = &cast.rules;
        let recipes = rules
            .class_ids()
            .map(|class| {
                [Purpose::Attack, Purpose::Defend].map(|purpose| Recipe::new(&cast, class, purpose))
            })
            .collect_vec();
        let has_formulas = |class: ClassId| !recipes[class.index()][0].steps.is_empty();
        let ruling = |a, b| match (rules.beats(a, b), rules.beats(b, a)) {
            (true, false) => Ruling::Beats(Side::A),
            (false, true) => Ruling::Beats(Side::B),
            _ if has_formulas(a) && has_formulas(b) => Ruling::Formulas,
            _ => Ruling::Tie,
        };
        Ok(Self {
            calculator: Calculator::new(rules)?,
            rulings: rules
                .class_ids()
                .map(|a| rules.class_ids().map(|b| ruling(a, b)).collect())
                .collect(),
            class_names: rules
                .class_ids()
                .map(|class| rules.class(class).name.to_lowercase())
                .collect(),
            recipes,
            cast,
        })
    }

    pub fn cast(&self) -> &Arc<Cast> {
        &self.cast
    }

    pub fn ruling(&self, a: ClassId, b: ClassId) -> Ruling {
        self.rulings[a.index()][b.index()]
    }

    /// Decides one duel. `roll_luck` is called only if luck plays a part, with the most that it may add.
    pub fn duel(
        &mut self,
        a: Seat,
        b: Seat,
        roll_luck: impl FnOnce(i64) -> [i64; 2],
    ) -> Result<Duel> {
        let (decision, blows) = match self.ruling(self.cast.class(a), self.cast.class(b)) {
            Ruling::Beats(side) => (Some((side, DecidedBy::Beats)), None),
            Ruling::Tie => (None, None),
            Ruling::Formulas => {
                let mut blows = self.blows(a, b)?;
                let rules = &self.cast.rules;
                if rules.luck() > 0 {
                    let [for_a, for_b] = roll_luck(rules.luck());
                    blows.a_attack += for_a;
                    blows.b_attack += for_b;
                }
                (
                    rules
                        .verdict()
                        .winner(blows)
                        .map(|side| (side, DecidedBy::Formula)),
                    Some(blows),
                )
            }
        };
        Ok(Duel {
            a,
            b,
            decision,
            blows,
        })
    }

    /// Fails with the first pair for which a formula has no result. `progress` is told of each fighter.
    /// Returns how many foes each was tried against, if there are too many pairs to try all.
    pub fn try_pairs(&mut self, progress: impl Fn()) -> Result<Option<usize>> {
        const MOST_PAIRS: usize = 50_000_000;
        let size = self.cast.size();
        let foes_each = (self.cast.pairs() > MOST_PAIRS as u64).then(|| (MOST_PAIRS / size).max(1));
        for a in Seat::all(size) {
            for b in (a.index() + 1..size)
                .map(Seat::from_index)
                .take(foes_each.unwrap_or(size))
            {
                self.duel(a, b, |_| [0, 0])?;
            }
            progress();
        }
        Ok(foes_each)
    }

    /// The luck of both fighters, each from 0 to `most`.
    pub fn roll(dice: &mut Dice, most: i64) -> [i64; 2] {
        [dice.between(0, most), dice.between(0, most)]
    }

    /// The chance that `a` eliminates `b` in a ring, where a tie goes to a coin.
    pub fn chance(&mut self, a: Seat, b: Seat) -> Result<f64> {
        Ok(match self.ruling(self.cast.class(a), self.cast.class(b)) {
            Ruling::Beats(Side::A) => 1.0,
            Ruling::Beats(Side::B) => 0.0,
            Ruling::Tie => 0.5,
            Ruling::Formulas => {
                let blows = self.blows(a, b)?;
                self.cast
                    .rules
                    .verdict()
                    .chance_of_a(blows, self.cast.rules.luck())
            }
        })
    }

    /// The four numbers before luck.
    fn blows(&mut self, a: Seat, b: Seat) -> Result<Blows> {
        let a_attack = self.number(
            Purpose::Attack,
            Bout {
                me: a,
                foe: b,
                incoming: 0,
            },
        )?;
        let b_attack = self.number(
            Purpose::Attack,
            Bout {
                me: b,
                foe: a,
                incoming: 0,
            },
        )?;
        let a_guard = self.number(
            Purpose::Defend,
            Bout {
                me: a,
                foe: b,
                incoming: b_attack,
            },
        )?;
        let b_guard = self.number(
            Purpose::Defend,
            Bout {
                me: b,
                foe: a,
                incoming: a_attack,
            },
        )?;
        Ok(Blows {
            a_attack: a_attack.into(),
            a_guard: a_guard.into(),
            b_attack: b_attack.into(),
            b_guard: b_guard.into(),
        })
    }

    /// A formula is pure, so it is asked only about inputs that it has not seen lately.
    fn number(&mut self, purpose: Purpose, bout: Bout) -> Result<u32> {
        let recipe = &mut self.recipes[self.cast.class(bout.me).index()]
            [usize::from(purpose == Purpose::Defend)];
        let evaluate = |recipe: &Recipe| {
            recipe.evaluate(bout, &self.cast, &self.calculator, &self.class_names)
        };
        if recipe.memo_slots == 0 {
            return evaluate(recipe);
        }
        if recipe.memo.is_empty() {
            recipe.memo = vec![(0, 0); recipe.memo_slots];
        }
        let key = recipe.key(bout, &self.cast);
        let slot =
            (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as usize & (recipe.memo_slots - 1);
        if recipe.memo[slot].0 != key {
            recipe.memo[slot] = (key, evaluate(recipe)?);
        }
        Ok(recipe.memo[slot].1)
    }
}

/// One side's view of a duel.
#[derive(Clone, Copy)]
struct Bout {
    me: Seat,
    foe: Seat,
    incoming: u32,
}

impl Bout {
    fn seat(self, whose: Whose) -> Seat {
        if whose == Whose::Me {
            self.me
        } else {
            self.foe
        }
    }
}

impl Recipe {
    /// Shared among all recipes: 32 MB at most.
    const MEMO_SLOTS: usize = 1 << 21;

    fn new(cast: &Cast, class: ClassId, purpose: Purpose) -> Self {
        let locate = |input: &Input| match *input {
            Input::Attribute(whose, ref name) => Input::Attribute(whose, cast.column(name)),
            Input::Class(whose) => Input::Class(whose),
            Input::Param(value) => Input::Param(value),
            Input::Super => Input::Super,
            Input::Incoming => Input::Incoming,
        };
        let chain = cast.rules.chain(class, purpose).into_iter();
        let steps = chain
            .map(|(written_in, formula)| Step {
                written_in,
                sql: formula.sql.clone(),
                inputs: formula.inputs.iter().map(locate).collect(),
            })
            .collect_vec();
        let classes = cast.rules.classes.len();
        let mut varying = Vec::new();
        for input in steps.iter().flat_map(|step| &step.inputs) {
            let values = match input {
                Input::Attribute(_, column) => cast.columns[*column].distinct.len() as u64,
                Input::Class(Whose::Foe) => classes as u64,
                Input::Incoming => MAX_RESULT as u64 + 1,
                Input::Class(Whose::Me) | Input::Param(_) | Input::Super => continue,
            };
            if !varying.contains(&(input.clone(), values)) {
                varying.push((input.clone(), values));
            }
        }
        // Twice the keys must fit, for the leading 1 that tells a key from an empty slot.
        let keys = varying
            .iter()
            .try_fold(2u64, |keys, (_, values)| keys.checked_mul(*values));
        let most = (Self::MEMO_SLOTS / (2 * classes))
            .min(cast.size().saturating_mul(cast.size()).max(1))
            .min(1 << 17);
        let memo_slots = keys.map_or(0, |keys| {
            1 << keys.saturating_mul(4).clamp(1, most as u64).ilog2()
        });
        Self {
            purpose,
            steps,
            varying,
            memo: Vec::new(),
            memo_slots,
        }
    }

    /// Equal for two bouts exactly when every input is.
    fn key(&self, bout: Bout, cast: &Cast) -> u64 {
        self.varying.iter().fold(1, |key, (input, values)| {
            let code = match input {
                Input::Attribute(whose, column) => {
                    cast.columns[*column].codes[bout.seat(*whose).index()]
                }
                Input::Class(whose) => cast.class(bout.seat(*whose)).0.into(),
                Input::Incoming => bout.incoming,
                Input::Param(_) | Input::Super => 0,
            };
            key * values + u64::from(code)
        })
    }

    fn evaluate(
        &self,
        bout: Bout,
        cast: &Cast,
        calculator: &Calculator,
        class_names: &[String],
    ) -> Result<u32> {
        let blame = |error: Error, class: ClassId| {
            let (me, foe) = (cast.fighter(bout.me), cast.fighter(bout.foe));
            let pair = format!(
                "for {} (id:{}) against {} (id:{})",
                me.name, me.id, foe.name, foe.id
            );
            cast.rules.blame(error.at(pair), class, self.purpose.key())
        };
        let mut value = SqlValue::Null;
        // The class whose formula first gave a NULL that lasted, or else the last one.
        let mut culprit = None;
        for step in &self.steps {
            let inputs = step.inputs.iter().map(|input| match input {
                Input::Attribute(whose, column) => cast.columns[*column]
                    .value(bout.seat(*whose).index())
                    .into(),
                Input::Class(whose) => class_names[cast.class(bout.seat(*whose)).index()]
                    .as_str()
                    .into(),
                Input::Param(number) => ValueRef::Real(*number),
                Input::Incoming => ValueRef::Real(bout.incoming.into()),
                Input::Super => (&value).into(),
            });
            let result = calculator.evaluate(&step.sql, inputs);
            let result = result.map_err(|error| blame(error, step.written_in))?;
            if culprit.is_none() || result != SqlValue::Null || value != SqlValue::Null {
                culprit = Some(step.written_in);
            }
            value = match result {
                SqlValue::Integer(number) => SqlValue::Real(number as f64),
                other => other,
            };
        }
        whole_number(value).map_err(|error| blame(error, culprit.unwrap_or(cast.class(bout.me))))
    }
}

fn whole_number(result: SqlValue) -> Result<u32> {
    match result {
        SqlValue::Real(number) if number.abs() <= MAX_RESULT => Ok(number.round().max(0.0) as u32),
        SqlValue::Real(number) => Err(Error::failed(format!(
            "the result {number:e} is beyond 2^31"
        ))
        .hint("scale it down, or cap it with min(...)")),
        SqlValue::Text(text) => Err(Error::failed(format!(
            "the result is the text {}, not a number",
            excerpt(&text)
        ))
        .hint("turn text into a number with iif(...) or a table")),
        _ => Err(
            Error::failed("the result is NULL, from a missing value or a division by zero").hint(
                "give it a stand-in with coalesce(..., 0), or list the attribute under `needs`",
            ),
        ),
    }
}
