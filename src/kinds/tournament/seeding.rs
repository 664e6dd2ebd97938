//! Who is which seed: by a formula, by lot, or from the places of earlier battles.

use std::cmp::Ordering::Equal;
use std::convert::Infallible;
use std::str::FromStr;

use itertools::Itertools;

use super::engine::bracket::seed_order;
use super::qualifying::Qualifier;
use super::settings::{TournamentFormat, TournamentOptions, TournamentSettings};
use super::spread::spread;
use crate::error::{Error, Result};
use crate::kinds::ChosenField;
use crate::message::Setting;
use crate::model::Attribute;
use crate::model::words::{count, first_few};
use crate::rng::{Dice, Purpose};
use crate::rules::Cast;
use crate::sorting::Ordered;

/// How the fighters of a tournament are seeded.
#[derive(Clone, Debug, PartialEq)]
pub enum SeedBy {
    Random,
    /// By their ratings.
    History,
    /// The highest first.
    Formula(String),
}

impl SeedBy {
    pub fn as_text(&self) -> &str {
        match self {
            Self::Random => "random",
            Self::History => "history",
            Self::Formula(formula) => formula,
        }
    }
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

/// The user's choices for a new tournament, apart from who is in it.
pub struct NewTournament<'a> {
    pub format: TournamentFormat,
    pub options: TournamentOptions,
    /// Empty, or one for each of the cast in its order.
    pub qualifiers: &'a [Qualifier],
}

impl NewTournament<'_> {
    /// The checked settings of the tournament, or of one of its groups.
    pub fn settings(
        &self,
        options: &TournamentOptions,
        cast: &Cast,
        warnings: &mut Vec<Error>,
    ) -> Result<TournamentSettings> {
        let mut settings = TournamentSettings::new(self.format, options, cast.size())?;
        settings.has_ranked_seeds |= !self.qualifiers.is_empty() && settings.seed_by.is_none();
        if settings.best_of > 1 && !settings.is_manual && !cast.rules.has_chance() {
            let (games, rules) = (settings.best_of, cast.rules.name());
            let pointless = format!(
                "best of {games} changes no fighter's chances, since the rules `{rules}` have no luck"
            );
            warnings.push(Error::failed(pointless).hint(message!(
                "rules with formulas can be given luck, as in {} {}",
                Setting::Rules.with("heroes"),
                Setting::Set.with("luck=20")
            )));
        }
        if self.options.has_third_place && cast.size() < 4 {
            warnings.push(Error::failed(message!(
                "{} is passed over, since there are not two semi-finals",
                Setting::ThirdPlace
            )));
        }

        Ok(settings)
    }

    /// Puts the cast in the order of its seeds. Earlier group-mates are kept apart, unless it is to be dealt into groups.
    pub fn seed_field(&self, field: &mut ChosenField, is_dealt: bool) -> Result<()> {
        let (cast, warnings) = (&mut field.cast, &mut *field.warnings);
        if !is_dealt {
            self.format.check_size(cast.size())?;
        }
        let mut order = match &self.options.seed_by {
            None => (0..cast.size()).collect(),
            Some(SeedBy::Random) => {
                Dice::new(field.seed, Purpose::Seeding, 0).sample(cast.size(), cast.size())
            }
            Some(SeedBy::History) => highest_first(field.ratings),
            Some(SeedBy::Formula(formula)) => {
                by_formula(cast, formula, &field.roster.attributes, warnings)?
            }
        };
        if !is_dealt && !self.qualifiers.iter().map(|one| one.group).all_equal() {
            let clashes = self.keep_groups_apart(&mut order);
            let names = clashes.iter().map(|&fighter| &cast.fighters[fighter].name);
            let unavoidable = format!(
                "no seeding was found that keeps these from meeting someone of their own group in round 1: {}",
                first_few(names, 8)
            );
            warnings.extend((!clashes.is_empty()).then(|| Error::failed(unavoidable)));
        }
        cast.reseat(&order);
        Ok(())
    }

    /// Spreads the groups over a bracket, or else swaps seeds with their nearest neighbours so that no group-mates meet in round 1.
    /// Returns those who still do.
    pub(super) fn keep_groups_apart(&self, order: &mut [usize]) -> Vec<usize> {
        let foes = first_foes(self.format, order.len());
        let clashes = |order: &[usize], seed: usize| {
            let group = |seed: usize| self.qualifiers[order[seed]].group;
            foes[seed].is_some_and(|foe| group(foe) == group(seed))
        };
        // Tiers stay in their order, unless the chosen seeding has mixed them anyway.
        let keeps_tiers = self.options.seed_by.is_none();
        let tier = |fighter: usize| keeps_tiers.then_some(self.qualifiers[fighter].tier);
        let is_spread = keeps_tiers && self.format.is_bracket();
        if is_spread {
            order.copy_from_slice(&spread(self.qualifiers));
        }
        for seed in (0..order.len()).rev().filter(|_| !is_spread) {
            let nearest = (0..seed).rev().interleave(seed + 1..order.len());
            for other in nearest.take(MOST_SWAPS_TRIED) {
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
        let clashing = (0..order.len()).filter(|&seed| clashes(order, seed));
        clashing.map(|seed| order[seed]).collect()
    }
}

/// Avoids quadratic time for a field that is mostly one group.
const MOST_SWAPS_TRIED: usize = 512;

/// By seed, from 0: whom it meets in round 1. In a league everyone meets anyway.
pub(super) fn first_foes(format: TournamentFormat, size: usize) -> Vec<Option<usize>> {
    let pairs = match format {
        TournamentFormat::Knockout | TournamentFormat::Double => {
            let slots = seed_order(size).into_iter().tuples();
            slots.filter_map(|(a, b)| a.zip(b)).collect()
        }
        TournamentFormat::Swiss => (0..size / 2)
            .map(|upper| (upper, upper + size / 2))
            .collect(),
        TournamentFormat::League => Vec::new(),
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
    let values = cast.numbers(formula, attributes);
    let values = values.map_err(|error| error.at(Setting::SeedBy))?;
    let lacking = values.iter().positions(Option::is_none).collect_vec();
    if !lacking.is_empty() {
        let names = first_few(lacking.iter().map(|&at| &cast.fighters[at].name), 3);
        let fighters = count(lacking.len(), "fighter");
        warnings.push(Error::failed(message!(
            "{} has no value for {fighters} ({names}), seeded last",
            Setting::SeedBy
        )));
    }
    Ok(highest_first(&values))
}

/// A stable argsort, descending, with missing values last.
fn highest_first(values: &[Option<f64>]) -> Vec<usize> {
    let order = |&a: &usize, &b: &usize| values[b].partial_cmp(&values[a]).unwrap_or(Equal);
    (0..values.len()).ordered_by(order).collect()
}
