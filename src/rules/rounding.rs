//! Attacks, guards and health are whole numbers. Rules whose values are too fine for that are refused.

use std::cmp::Ordering;
use std::sync::Arc;

use itertools::Itertools;

use super::formulas::{Formulas, SlotInput, key_of, luck_of};
use super::inheritance::rounded;
use super::{Cast, DryRun, Referee, Ruling, Verdict};
use crate::error::{Error, Result};
use crate::formula::{FightState, FormulaKind};
use crate::model::{Seat, Seed};
use crate::rng::Key;

const MOST_PAIRS: u64 = 60;
/// Rounding may decide the odd duel under any rules, so fewer than this prove nothing unless attacks are `SMALL`.
const MIN_FLIPPED_PAIRS: usize = 3;
const SMALL: f64 = 10.0;

/// One side's unrounded numbers in an exchange, or in the first turn of a fight.
#[derive(Clone, Copy, Default)]
struct UnroundedSide {
    attack: f64,
    guard: f64,
    health: f64,
}

/// Fails if most sampled duels would end differently without rounding. A formula that calls `round` passes.
pub fn check(cast: &Arc<Cast>) -> Result<()> {
    let key = |number| Key::of_duel(Seed(0), number, 0);
    let seats = (0..cast.size()).map(Seat::from_index);
    let random_pair = |number| DryRun::any_pair(cast, key(number));
    let mut contested: Vec<[Seat; 2]> = match cast.pairs() {
        ..=MOST_PAIRS => seats.array_combinations().collect(),
        _ => (0..MOST_PAIRS).map(random_pair).collect(),
    };
    let referee = Referee::new(cast.clone(), 0);
    let formulas = Formulas::new(cast.clone(), 0);
    contested.retain(|&[a, b]| referee.ruling(cast.class(a), cast.class(b)) == Ruling::Formulas);
    // A failing formula is skipped here, and reported when its duel is played.
    let evaluate = |(pair, number)| Some((pair, values(&formulas, pair, key(number)).ok()?));
    let tried = Vec::from_iter(contested.into_iter().zip(0..).filter_map(evaluate));
    let is_flipped = |(_, sides): &&(_, [UnroundedSide; 2])| {
        ahead(cast, *sides) != ahead(cast, sides.map(UnroundedSide::rounded))
    };
    let flipped = tried.iter().filter(is_flipped).collect_vec();
    let Some((pair, sides)) = flipped.first().filter(|_| 2 * flipped.len() > tried.len()) else {
        return Ok(());
    };
    if flipped.len() < MIN_FLIPPED_PAIRS && sides.iter().any(|side| side.attack >= SMALL) {
        return Ok(());
    }
    let examples = pair.iter().zip(sides).map(|(seat, side)| {
        let name = &cast.fighter(*seat).name;
        let UnroundedSide { attack, guard, .. } = side;
        format!("{name} has an attack of {attack:.2} and a guard of {guard:.2}")
    });
    Err(Error::failed(format!(
        "under `{}`, rounding to whole numbers would decide {} of the {} duels tried",
        cast.rules.name(),
        flipped.len(),
        tried.len()
    ))
    .details(examples)
    .hint("scale the formulas up, as in 100 * (...); if that rounding is meant, write round(...)"))
}

fn values(formulas: &Formulas, pair: [Seat; 2], duel: Key) -> Result<[UnroundedSide; 2]> {
    let rules = &formulas.cast.rules;
    let mut sides = [UnroundedSide::default(); 2];
    let walk = |sides: [UnroundedSide; 2], side: usize, kind| {
        let turn = u32::from(rules.has_fights() && kind != FormulaKind::Health);
        let healths = [side, side ^ 1].map(|side| rounded(sides[side].health));
        let input = SlotInput {
            me: pair[side],
            foe: pair[side ^ 1],
            incoming: rounded(sides[side ^ 1].attack),
            state: FightState {
                key: key_of(duel, turn, side, kind),
                turn,
                healths,
            },
        };
        formulas.walk(kind, input).map(|value| value.max(0.0))
    };
    for side in (0..2).filter(|_| rules.has_fights()) {
        sides[side].health = walk(sides, side, FormulaKind::Health)?;
    }
    for side in 0..2 {
        sides[side].attack = walk(sides, side, FormulaKind::Attack)?;
    }
    for side in 0..2 {
        sides[side].guard = walk(sides, side, FormulaKind::Defend)?;
    }
    for (side, values) in sides.iter_mut().enumerate() {
        values.attack += luck_of(duel, 0, side, rules.luck() as u64) as f64;
    }
    Ok(sides)
}

impl UnroundedSide {
    fn rounded(self) -> Self {
        Self {
            attack: rounded(self.attack).into(),
            guard: rounded(self.guard).into(),
            health: rounded(self.health).into(),
        }
    }
}

/// How side a compares with side b. A fight is extrapolated from its first turn.
fn ahead(cast: &Cast, [a, b]: [UnroundedSide; 2]) -> Option<Ordering> {
    let score =
        |me: UnroundedSide, foe: UnroundedSide| match (cast.rules.verdict(), me.attack - foe.guard)
        {
            (Verdict::Margin, excess) => excess,
            (Verdict::Damage, excess) => excess.max(0.0),
            (Verdict::Attrition, excess) => -(foe.health.max(1.0) / excess.max(0.0)).ceil(),
        };
    // Rounded, so that floating-point error breaks no tie.
    let [of_a, of_b] = [score(a, b), score(b, a)].map(|score| (score * 1e9).round());
    of_a.partial_cmp(&of_b)
}
