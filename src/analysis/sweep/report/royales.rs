//! How groups did, under each setting of a sweep.

use itertools::Itertools;

use super::Runs;
use crate::error::{Error, Reason, Result};
use crate::kinds::duels::lengths;
use crate::kinds::royale::balance::{self, Balance, Group, one_group_note};
use crate::kinds::{Battle, Fairness};
use crate::message::Message;
use crate::model::statistics::Estimate;
use crate::model::words::{count, percent};
use crate::model::{Band, Cell, Lengths, Table, Tally, row};
use crate::report::{Audience, Chart, Report, Section, with_interval};
use crate::rules::Rules;
use crate::store::Store;

/// How one group did under one setting, over all seeds.
struct GroupResult<'a> {
    /// Among the groups.
    position: usize,
    group: Group,
    setting: &'a str,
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

/// With a row for each of its runs.
fn group_results<'a>(
    store: &Store,
    runs: &'a Runs,
    &Fairness { by, min_size, .. }: &Fairness,
    each_run: &mut Vec<Vec<Cell>>,
) -> Result<Vec<GroupResult<'a>>> {
    let measure = |battle: &&Battle| Balance::measure(store, battle, by, 1);
    let balances: Vec<Balance> = runs.battles.iter().map(measure).try_collect()?;
    for (battle, balance) in runs.battles.iter().zip(&balances) {
        let ends = extremes(
            balance
                .groups
                .iter()
                .filter(|group| group.members >= min_size),
        );
        each_run.push(
            [
                runs.facts_of(battle),
                row![battle.winner_name.as_ref()],
                cells_of(ends),
            ]
            .concat(),
        );
    }
    let has_chance = Rules::load(runs.battles[0].definition(), &[])?.has_chance();
    let result = |(position, group): (usize, &Group)| {
        let by_seed = balances
            .iter()
            .filter_map(|balance| balance.groups.get(position));
        let tally: Tally = by_seed.clone().map(|group| group.tally).sum();
        let rates = by_seed
            .filter_map(|group| group.tally.win_rate())
            .collect_vec();
        let rate = |value| match (has_chance, Estimate::of_shares(&rates, tally.duels())) {
            (false, _) => Rate::Exact(value),
            (true, None) => Rate::OfOneSeed(value),
            (true, Some(estimate)) => Rate::OverSeeds(Estimate { value, ..estimate }),
        };
        GroupResult {
            position,
            group: Group {
                name: group.name.clone(),
                members: group.members,
                tally,
            },
            setting: &runs.label,
            rate: tally.win_rate().map(rate),
        }
    };
    let results = balances[0].groups.iter().enumerate().map(result);
    Ok(results
        .filter(|result| result.group.members >= min_size.max(1))
        .collect())
}

/// `None` if there were no fights.
fn lengths_of_fights(store: &Store, settings: &[Runs]) -> Result<Option<Section>> {
    let mut rows = Vec::new();
    for Runs { label, battles, .. } in settings {
        let mut lengths = Lengths::default();
        battles
            .iter()
            .try_for_each(|battle| lengths::measure(store, battle.id, &mut lengths))?;
        rows.extend(
            (lengths.fights() > 0).then(|| [row![label], lengths::figures(&lengths)].concat()),
        );
    }
    let table = Table::new(&format!("setting {}", lengths::COLUMNS), rows);
    Ok((!table.rows.is_empty()).then(|| {
        Section::new("fights", "The length of fights", table).hiding("fights fewest_turns")
    }))
}

/// Adds its sections, the fairest setting, and the verdict if there is a band.
pub(super) fn add_to(
    report: &mut Report,
    store: &Store,
    settings: &[Runs],
    fairness: &Fairness,
) -> Result<()> {
    let mut each_run = Vec::new();
    let by_setting = settings
        .iter()
        .map(|runs| group_results(store, runs, fairness, &mut each_run));
    let by_setting: Vec<Vec<GroupResult>> = by_setting.try_collect()?;
    let ends = by_setting
        .iter()
        .map(|results| extremes(results.iter().map(|result| &result.group)))
        .collect_vec();
    let gap = |ends: &Extremes| (0.5 - ends[0].1).max(ends[1].1 - 0.5);
    let gaps = ends
        .iter()
        .enumerate()
        .filter_map(|(at, ends)| Some((at, ends.as_ref()?)));
    let fairest = gaps
        .min_by(|a, b| gap(a.1).total_cmp(&gap(b.1)))
        .filter(|_| settings.len() > 1);
    report.lead.extend(
        fairest
            .map(|(at, [(_, least), (_, most)])| {
                format!(
                    "The fairest is {}, with win rates from {} to {}.",
                    settings[at].label,
                    percent(*least),
                    percent(*most)
                )
            })
            .map(Message::from),
    );
    report.check = fairness
        .band
        .map(|band| judge(settings, &by_setting, band, fairness.min_size));
    let rows = settings
        .iter()
        .zip(&ends)
        .enumerate()
        .map(|(at, (runs, ends))| {
            let is_fairest = fairest.is_some_and(|(fairest, _)| fairest == at);
            [
                row![&runs.label, runs.battles.len()],
                cells_of(*ends),
                row![is_fairest],
            ]
            .concat()
        });
    let table = Table::new(&format!("setting battles {EXTREMES} is_fairest"), rows);
    let overall = Section::new("settings", "The weakest and the strongest group", table)
        .hiding("battles is_fairest")
        .only_for(Audience::Pages);
    report
        .sections
        .push(groups(by_setting.iter().flatten().collect()));
    report.sections.extend(lengths_of_fights(store, settings)?);
    report.sections.extend([
        overall,
        Runs::section(&format!("winner_name {EXTREMES}"), each_run),
    ]);
    Ok(())
}

/// The weakest group and the strongest, each with its win rate.
type Extremes<'a> = [(&'a str, f64); 2];
const EXTREMES: &str = "weakest weakest_rate strongest strongest_rate";

fn extremes<'a>(groups: impl Iterator<Item = &'a Group>) -> Option<Extremes<'a>> {
    let rates = groups.filter_map(|group| Some((&*group.name, group.tally.win_rate()?)));
    rates
        .minmax_by(|a, b| a.1.total_cmp(&b.1))
        .into_option()
        .map(Into::into)
}

fn cells_of(ends: Option<Extremes>) -> Vec<Cell> {
    match ends {
        Some(ends) => ends
            .into_iter()
            .flat_map(|(name, rate)| row![name, Cell::Share(rate)])
            .collect(),
        None => vec![Cell::Null; 4],
    }
}

/// Every setting has to pass, on the duels of all its seeds together.
fn judge(
    settings: &[Runs],
    by_setting: &[Vec<GroupResult>],
    band: Band,
    min_size: usize,
) -> Result<String> {
    let verdicts = by_setting
        .iter()
        .map(|results| balance::judge(results.iter().map(|result| &result.group), band, min_size));
    let verdicts = match verdicts.exactly_one() {
        Ok(only) => return only,
        Err(several) => several,
    };
    let failures = settings
        .iter()
        .zip(verdicts)
        .filter_map(|(runs, verdict)| Some((&runs.label, verdict.err()?)))
        .collect_vec();
    let all = count(settings.len(), "setting");
    if failures.is_empty() {
        return Ok(format!("Balanced: every group within {band}%, in {all}."));
    }
    let cause = format!("win rate outside {band}% in {} of {all}", failures.len());
    let details = failures.into_iter().flat_map(|(label, error)| {
        let lines = if error.details.is_empty() {
            vec![error.cause]
        } else {
            error.details
        };
        lines
            .into_iter()
            .map(move |line| message!("{label}: {}", line))
    });
    Err(Error::new(Reason::CheckFailed, cause).details(details))
}

fn groups(mut results: Vec<&GroupResult>) -> Section {
    results.sort_by_key(|result| result.position);

    let rows = results.iter().map(|result| {
        let Tally { wins, losses, ties } = result.group.tally;
        let facts = row![
            &result.group.name,
            result.setting,
            result.group.members,
            wins,
            losses,
            ties
        ];
        let rate = result.rate.map(Rate::cells);
        [facts, rate.unwrap_or(vec![Cell::Null; 3])].concat()
    });
    let bar = |result: &&GroupResult| {
        Some((
            format!("{}, {}", result.group.name, result.setting),
            result.rate?.bar(),
        ))
    };
    let bars = results.iter().filter_map(bar).collect_vec();
    let note = bars.is_empty().then(|| one_group_note().to_owned());
    let table = Table::new(
        "group setting members wins losses ties win_rate low high",
        rows,
    );
    let section = Section::new("groups", "Win rates against other groups", table)
        .hiding("wins losses ties low high")
        .charting(Chart::Rates(bars));
    Section {
        notes: Vec::from_iter(note),
        ..section
    }
}
