//! The report of a sweep: each setting's results over its seeds.

use itertools::Itertools;

use crate::battle::find;
use crate::error::{Error, Result};
use crate::kinds::duels::fights;
use crate::kinds::landscape::report::Lifeline;
use crate::kinds::royale::balance::{Balance, Group, ONE_GROUP};
use crate::kinds::{Battle, Recipe};
use crate::model::statistics::{Estimate, mean};
use crate::model::words::count;
use crate::model::{Cell, ExperimentId, Lengths, Table, Tally, row};
use crate::report::{Chart, Report, Section, with_interval};
use crate::rules::Rules;
use crate::store::Store;

/// The finished battles of one setting.
struct Runs<'a> {
    label: String,
    battles: Vec<&'a Battle>,
}

/// `by` groups a royale's fighters otherwise than the sweep asked for.
pub fn report(store: &Store, id: ExperimentId, by: &[String]) -> Result<Report> {
    let all = find::experiment(store, id)?;
    let settings = all.chunk_by(|(_, a), (_, b)| a == b).map(|battles| Runs {
        label: Some(battles[0].1.iter().join(" "))
            .filter(|label| !label.is_empty())
            .unwrap_or_else(|| "as written".into()),
        battles: battles
            .iter()
            .map(|(battle, _)| battle)
            .filter(|battle| battle.is_finished())
            .collect(),
    });
    let settings = settings.collect_vec();
    let finished: usize = settings.iter().map(|runs| runs.battles.len()).sum();
    let first = &all[0].0;
    let seeds = format!(
        "{} on {}",
        count(settings.len(), "setting"),
        count(all.len() / settings.len(), "seed")
    );
    let settings = settings
        .into_iter()
        .filter(|runs| !runs.battles.is_empty())
        .collect_vec();
    let mut warnings = Vec::new();
    let (main, sections, lead) = match first.kind.recipe {
        Recipe::World { .. } if by.is_empty() => {
            let ticks = first.kind.count_steps(first.setup.planned_steps);
            (
                "species",
                landscapes(store, &settings)?,
                format!("{seeds}, for {ticks} each."),
            )
        }
        Recipe::World { .. } => {
            return Err(
                Error::usage("--by groups fighters, and a landscape has none").hint("leave it out"),
            );
        }
        Recipe::Duels { .. } | Recipe::Tournament(_) | Recipe::Imported => {
            let grouping = match by {
                [] => &store.grouping(id)?,
                asked => asked,
            };
            warnings.extend(Balance::doubt_about(store, first, grouping)?);
            let roster = first.roster_name.as_deref().unwrap_or_default();
            (
                "groups",
                std::iter::once(royales(store, &settings, grouping)?)
                    .chain(lengths_of_fights(store, &settings)?)
                    .collect(),
                format!("{seeds}, with the roster {roster}."),
            )
        }
    };
    let caveat = (finished < all.len()).then(|| {
        format!(
            "Experiment {id} is unfinished: these figures are from {finished} of its {}.",
            count(all.len(), "battle")
        )
    });
    let rows = sections.iter().flat_map(|section| &section.table.rows);
    let has_intervals = rows.flatten().any(|cell| matches!(cell, Cell::Ranged(_)));
    let key = has_intervals.then(|| "Figures in brackets are 95% intervals.".to_owned());
    let report = Report::new(
        format!("Experiment {id}: {}", first.setup.title),
        main,
        sections,
    );
    Ok(Report {
        caveat,
        warnings,
        ..report.leading([lead]).leading(key)
    })
}

/// What a sweep keeps of one species in one run.
struct Fate {
    species: String,
    /// `None` if the run started without it.
    survived: Option<bool>,
    mean: f64,
    refused_births: u64,
}

fn landscapes(store: &Store, settings: &[Runs]) -> Result<Vec<Section>> {
    let (mut overall, mut by_species, mut bars) = (Vec::new(), Vec::new(), Vec::new());
    for Runs { label, battles } in settings {
        let fates = |battle: &&Battle| {
            let fate = |life: &Lifeline| Fate {
                species: life.species.name.clone(),
                survived: (life.species.count > 0).then(|| life.last() > 0),
                mean: life.mean(battle),
                refused_births: life.refused_births(),
            };
            Lifeline::all(store, battle).map(|lifelines| lifelines.iter().map(fate).collect_vec())
        };
        let runs: Vec<Vec<Fate>> = battles.iter().map(fates).try_collect()?;
        let survival = |survived: usize| Estimate::wilson(survived as f64, runs.len() as u64);

        let intact = runs
            .iter()
            .filter(|fates| fates.iter().all(|fate| fate.survived != Some(false)))
            .count();
        let refused: u64 = runs.iter().flatten().map(|fate| fate.refused_births).sum();
        overall.push(
            [
                row![label, runs.len(), intact],
                with_interval(survival(intact), Cell::Share),
                row![refused],
            ]
            .concat(),
        );
        bars.push((label.clone(), survival(intact)));

        for (index, Fate { species, .. }) in runs[0].iter().enumerate() {
            let fates = runs.iter().filter_map(|fates| fates.get(index));
            let survived = fates
                .clone()
                .filter(|fate| fate.survived == Some(true))
                .count();
            let means = fates.map(|fate| fate.mean).collect_vec();
            let population = match Estimate::of_mean(&means) {
                Some(estimate) => with_interval(estimate, |mean| Cell::Rounded(mean.max(0.0), 1)),
                None => vec![Cell::Rounded(mean(&means), 1), Cell::Null, Cell::Null],
            };
            by_species.push(
                [
                    row![label, species, runs.len(), survived],
                    with_interval(survival(survived), Cell::Share),
                    population,
                ]
                .concat(),
            );
        }
    }
    let survival = "battles survived survival survival_low survival_high";
    let by_species = Table::new(
        &format!("setting species {survival} mean_population population_low population_high"),
        by_species,
    );
    Ok(vec![
        Section::new(
            "settings",
            "Runs in which every species survived",
            Table::new(&format!("setting {survival} refused_births"), overall),
        )
        .hiding("survival_low survival_high")
        .charting(Chart::Bars(bars)),
        Section::new("species", "Species", by_species)
            .hiding("battles survived survival_low survival_high population_low population_high"),
    ])
}

/// How one group did under one setting, over all seeds.
struct GroupResult<'a> {
    /// Among the groups.
    position: usize,
    name: String,
    setting: &'a str,
    members: usize,
    tally: Tally,
    rate: Option<Rate>,
}

/// Every seed plays the same pairs, so only luck makes a win rate uncertain.
#[derive(Clone, Copy)]
enum Rate {
    Exact(f64),
    /// With luck, but no second seed to measure it by.
    OfOneSeed(f64),
    OverSeeds(Estimate),
}

impl Rate {
    /// The rate, and the two ends of its interval.
    fn cells(self) -> Vec<Cell> {
        match self {
            Self::Exact(rate) => vec![Cell::Share(rate); 3],
            Self::OfOneSeed(rate) => vec![Cell::Share(rate), Cell::Null, Cell::Null],
            Self::OverSeeds(estimate) => with_interval(estimate, Cell::Share),
        }
    }

    fn bar(self) -> Estimate {
        match self {
            Self::Exact(rate) | Self::OfOneSeed(rate) => Estimate::exact(rate),
            Self::OverSeeds(estimate) => estimate,
        }
    }
}

fn group_results<'a>(store: &Store, runs: &'a Runs, by: &[String]) -> Result<Vec<GroupResult<'a>>> {
    let measure = |battle: &&Battle| Balance::measure(store, battle, by, 1);
    let balances: Vec<Balance> = runs.battles.iter().map(measure).try_collect()?;
    let has_chance = Rules::load(runs.battles[0].definition(), &[])?.has_chance();
    let result = |(position, group): (usize, &Group)| {
        let by_seed = balances
            .iter()
            .filter_map(|balance| balance.groups.get(position));
        let tally: Tally = by_seed.clone().map(|group| group.tally).sum();
        let rates = by_seed
            .filter_map(|group| group.tally.win_rate())
            .collect_vec();
        let rate = |value| match (has_chance, Estimate::of_mean(&rates)) {
            (false, _) => Rate::Exact(value),
            (true, None) => Rate::OfOneSeed(value),
            (true, Some(Estimate { low, high, .. })) => Rate::OverSeeds(Estimate {
                value,
                low: low.clamp(0.0, value),
                high: high.clamp(value, 1.0),
            }),
        };
        GroupResult {
            position,
            name: group.name.clone(),
            setting: &runs.label,
            members: group.members,
            tally,
            rate: tally.win_rate().map(rate),
        }
    };
    let results = balances[0].groups.iter().enumerate().map(result);
    Ok(results.filter(|result| result.members > 0).collect())
}

/// `None` if there were no fights.
fn lengths_of_fights(store: &Store, settings: &[Runs]) -> Result<Option<Section>> {
    let mut rows = Vec::new();
    for Runs { label, battles } in settings {
        let mut lengths = Lengths::default();
        battles
            .iter()
            .try_for_each(|battle| fights::measure(store, battle.id, &mut lengths))?;
        rows.extend(
            (lengths.fights() > 0).then(|| [row![label], fights::figures(&lengths)].concat()),
        );
    }
    let table = Table::new(&format!("setting {}", fights::COLUMNS), rows);
    Ok((!table.rows.is_empty()).then(|| {
        Section::new("fights", "The length of fights", table).hiding("fights fewest_turns")
    }))
}

fn royales(store: &Store, settings: &[Runs], by: &[String]) -> Result<Section> {
    let by_setting = settings.iter().map(|runs| group_results(store, runs, by));
    let mut results: Vec<GroupResult> = by_setting.flatten_ok().try_collect()?;
    results.sort_by_key(|result| result.position);

    let rows = results.iter().map(|result| {
        let Tally { wins, losses, ties } = result.tally;
        let facts = row![
            &result.name,
            result.setting,
            result.members,
            wins,
            losses,
            ties
        ];
        let rate = result.rate.map(Rate::cells);
        [facts, rate.unwrap_or(vec![Cell::Null; 3])].concat()
    });
    let bar = |result: &GroupResult| {
        Some((
            format!("{}, {}", result.name, result.setting),
            result.rate?.bar(),
        ))
    };
    let bars = results.iter().filter_map(bar).collect_vec();
    let note = bars.is_empty().then(|| ONE_GROUP.to_owned());
    let table = Table::new(
        "group setting members wins losses ties win_rate low high",
        rows,
    );
    let section = Section::new("groups", "Win rates against other groups", table)
        .hiding("wins losses ties low high")
        .charting(Chart::Bars(bars));
    Ok(Section {
        notes: Vec::from_iter(note),
        ..section
    })
}
