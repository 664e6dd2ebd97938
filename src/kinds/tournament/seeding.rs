//! Who is which seed: by a formula, by lot, or from the places of earlier battles.

use std::cmp::Ordering;
use std::convert::Infallible;
use std::str::FromStr;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::engine::bracket::seed_order;
use super::rows::Score;
use super::terms::{Format, Terms, Wishes};
use crate::command::command;
use crate::error::{Error, Result};
use crate::kinds::duels::{Lineup, Standing};
use crate::kinds::{Battle, Recipe};
use crate::model::definition::Source;
use crate::model::words::{count, first_few};
use crate::model::{Attribute, FighterId, Seed};
use crate::rng::{Dice, Purpose};
use crate::rules::Cast;
use crate::store::{EVERY, Store};

#[derive(Clone, Debug)]
pub enum SeedBy {
    Random,
    /// By their ratings.
    History,
    /// The highest first.
    Formula(String),
}

impl FromStr for SeedBy {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        Ok(match &*text.trim().to_lowercase() {
            "random" => Self::Random,
            "history" => Self::History,
            _ => Self::Formula(text.to_owned()),
        })
    }
}

/// A fighter who comes from an earlier battle.
#[derive(Clone, Copy, Debug)]
pub struct Qualifier {
    /// In the present version of its roster.
    pub fighter: FighterId,
    /// Which of the battles.
    pub group: usize,
    /// How many of its group come before it.
    pub tier: usize,
}

/// All that the user has said of a new tournament, but who is in it.
pub struct Setup<'a> {
    pub format: Format,
    pub wishes: Wishes,
    pub seed_by: Option<&'a SeedBy>,
    /// Empty, or one for each of the cast in its order.
    pub qualifiers: &'a [Qualifier],
}

impl Setup<'_> {
    /// Puts a cast in the order of its seeds. What the user should know is added to `warnings`.
    ///
    /// `ratings` are by seat, and needed only to seed by history.
    pub fn settle(
        &self,
        cast: &mut Cast,
        attributes: &[Attribute],
        ratings: &[Option<f64>],
        seed: Seed,
        warnings: &mut Vec<Error>,
    ) -> Result<Terms> {
        let terms = Terms::new(self.format, &self.wishes, cast.size())?;
        if terms.best_of > 1 && !terms.is_manual && !cast.rules.has_chance() {
            let (games, rules) = (terms.best_of, cast.rules.name());
            let pointless = format!(
                "best of {games} changes no fighter's chances, since the rules `{rules}` have no luck"
            );
            warnings.push(
                Error::failed(pointless)
                    .hint("rules with formulas take some, as in --rules heroes --set luck=20"),
            );
        }
        if self.wishes.has_third_place && cast.size() < 4 {
            warnings.push(Error::failed(
                "--third-place is passed over, since there are not two semi-finals",
            ));
        }

        let mut order = match self.seed_by {
            None => (0..cast.size()).collect(),
            Some(SeedBy::Random) => {
                Dice::new(seed, Purpose::Seeding, 0).sample(cast.size(), cast.size())
            }
            Some(SeedBy::History) => highest_first(ratings),
            Some(SeedBy::Formula(formula)) => by_formula(cast, formula, attributes, warnings)?,
        };
        if !self
            .qualifiers
            .iter()
            .map(|qualifier| qualifier.group)
            .all_equal()
        {
            let clashes = self.keep_groups_apart(&mut order);
            let names = clashes.iter().map(|&fighter| &cast.fighters[fighter].name);
            let unavoidable = format!(
                "no order of the seeds was found that spares these a group-mate in round 1: {}",
                first_few(names, 8)
            );
            warnings.extend((!clashes.is_empty()).then(|| Error::failed(unavoidable)));
        }
        cast.reseat(&order);
        Ok(terms)
    }

    /// Swaps seeds, each with the nearest that will do. Returns those who meet a group-mate all the same.
    pub(super) fn keep_groups_apart(&self, order: &mut [usize]) -> Vec<usize> {
        let foes = first_foes(self.format, order.len());
        let clashes = |order: &[usize], seed: usize| {
            let group = |seed: usize| self.qualifiers[order[seed]].group;
            foes[seed].is_some_and(|foe| group(foe) == group(seed))
        };
        // Tiers stay in their order, unless --seed-by has mixed them anyway.
        let tier = |fighter: usize| {
            self.seed_by
                .is_none()
                .then_some(self.qualifiers[fighter].tier)
        };
        for seed in (0..order.len()).rev() {
            let nearest = (0..seed)
                .rev()
                .interleave(seed + 1..order.len())
                .take(MOST_SWAPS_TRIED);
            for other in nearest {
                if !clashes(order, seed) {
                    break;
                }
                let clashed = clashes(order, other);
                order.swap(seed, other);
                if tier(order[seed]) != tier(order[other])
                    || clashes(order, seed)
                    || clashes(order, other) && !clashed
                {
                    order.swap(seed, other);
                }
            }
        }
        (0..order.len())
            .filter(|&seed| clashes(order, seed))
            .map(|seed| order[seed])
            .collect()
    }
}

/// Keeps a field that is mostly one group from taking the square of its size.
const MOST_SWAPS_TRIED: usize = 512;

/// By seed, from 0: whom it meets in round 1. In a league everyone meets anyway.
pub(super) fn first_foes(format: Format, size: usize) -> Vec<Option<usize>> {
    let pairs = match format {
        Format::Knockout | Format::Double => {
            let slots = seed_order(size).into_iter().tuples();
            slots
                .filter_map(|(a, b)| Some((a?.index(), b?.index())))
                .collect()
        }
        Format::Swiss => (0..size / 2)
            .map(|upper| (upper, upper + size / 2))
            .collect(),
        Format::League => Vec::new(),
    };
    let mut foes = vec![None; size];
    for (a, b) in pairs {
        (foes[a], foes[b]) = (Some(b), Some(a));
    }
    foes
}

fn by_formula(
    cast: &Cast,
    formula: &str,
    attributes: &[Attribute],
    warnings: &mut Vec<Error>,
) -> Result<Vec<usize>> {
    let values = cast
        .numbers(formula, attributes)
        .map_err(|error| error.at("--seed-by"))?;
    let lacking = values.iter().positions(Option::is_none).collect_vec();
    if !lacking.is_empty() {
        let names = first_few(
            lacking.iter().map(|&fighter| &cast.fighters[fighter].name),
            3,
        );
        let fighters = count(lacking.len(), "fighter");
        warnings.push(Error::failed(format!(
            "--seed-by has no value for {fighters} ({names}), seeded last"
        )));
    }
    Ok(highest_first(&values))
}

/// Equals stay in their order, and those without a value come last.
fn highest_first(values: &[Option<f64>]) -> Vec<usize> {
    let order = |a: &usize, b: &usize| {
        values[*b]
            .partial_cmp(&values[*a])
            .unwrap_or(Ordering::Equal)
    };
    (0..values.len()).sorted_by(order).collect()
}

/// The best `advance` of each battle, or all: every first before any second. One who is in several counts where it did best.
pub fn qualifiers(
    store: &Store,
    battles: &[Battle],
    advance: Option<usize>,
) -> Result<Vec<Qualifier>> {
    let mut all = Vec::new();
    for (group, battle) in battles.iter().enumerate() {
        if battle.roster_name != battles[0].roster_name {
            return Err(Error::failed(format!(
                "battles {} and {battle} are of different rosters",
                battles[0]
            ))
            .hint("give --from-battle battles of one roster"));
        }
        for (tier, fighter) in finishing_order(store, battle, advance)?
            .into_iter()
            .enumerate()
        {
            all.push(Qualifier {
                fighter: store.latest_in_career(fighter)?,
                group,
                tier,
            });
        }
    }
    all.sort_by_key(|qualifier| qualifier.tier);
    let mut seen = FxHashSet::default();
    all.retain(|qualifier| seen.insert(qualifier.fighter));
    Ok(all)
}

/// A stage goes on under the rules of those before it, which have to be the same.
pub fn shared_rules(battles: &[Battle]) -> Result<Option<Source>> {
    match battles
        .iter()
        .find(|battle| battle.setup.definition != battles[0].setup.definition)
    {
        Some(other) => Err(Error::usage(format!(
            "battles {} and {other} have different rules",
            battles[0]
        ))
        .hint("choose those of this one with --rules, or give --manual")),
        None => Ok(battles.first().map(Battle::definition)),
    }
}

/// Whether people have played them all, and so will play the next stage.
pub fn are_manual(store: &Store, battles: &[Battle]) -> Result<bool> {
    let is_manual = |battle: &Battle| match battle.kind.recipe {
        Recipe::Tournament(_) => Terms::read(store, battle).map(|terms| terms.is_manual),
        Recipe::Duels { .. } | Recipe::Imported | Recipe::World { .. } => Ok(false),
    };
    battles
        .iter()
        .map(is_manual)
        .fold_ok(!battles.is_empty(), |all, one| all && one)
}

/// Without those who have withdrawn.
fn finishing_order(
    store: &Store,
    battle: &Battle,
    advance: Option<usize>,
) -> Result<Vec<FighterId>> {
    if !battle.kind.recipe.has_fighters() {
        return Err(Error::usage(format!(
            "battle {battle} is a {}, which has no fighters",
            battle.kind
        ))
        .hint("give --from-battle a battle with standings"));
    }
    if let Recipe::Imported = battle.kind.recipe {
        let cause = format!("battle {battle} is imported results, which have no places");
        return Err(
            Error::usage(cause).hint("take their roster with --roster, and give --seed-by history")
        );
    }
    if !battle.is_finished() {
        return Err(Error::failed(format!(
            "battle {battle} is unfinished, after {}",
            battle.progress()
        ))
        .hint(format!(
            "finish it first: `{}`",
            command("battle --resume").operand(battle.id)
        )));
    }
    let lineup = Lineup::read(store, battle)?;
    let mut standings = Standing::all(store, battle.id)?;
    let scores = store.collect(battle.id, EVERY, |_: &Score| true)?;
    standings.retain(|standing| {
        !scores
            .get(standing.seat.index())
            .is_some_and(|score| score.has_withdrawn)
    });
    standings.sort_by_key(|standing| standing.place);
    let cut = advance.unwrap_or(standings.len());
    if cut > standings.len() {
        return Err(Error::usage(format!(
            "{cut} cannot advance from battle {battle}, which has {}",
            count(standings.len(), "fighter")
        ))
        .hint("give --advance a smaller number"));
    }
    if let Some(place) = standings
        .get(cut)
        .and_then(|first_out| first_out.place)
        .filter(|place| standings[cut - 1].place == Some(*place))
    {
        let sharing = standings
            .iter()
            .filter(|standing| standing.place == Some(place));
        let names = sharing.map(|standing| &lineup.at(standing.seat).name);
        let all = standings.partition_point(|standing| standing.place <= Some(place));
        return Err(Error::failed(format!(
            "place {place} of battle {battle} is shared by {}, and not all of them can advance",
            first_few(names, 12)
        ))
        .hint(format!(
            "give --advance {all} to take them all, or name the fighters with --pick"
        )));
    }
    Ok(standings[..cut]
        .iter()
        .map(|standing| lineup.at(standing.seat).fighter)
        .collect())
}
