//! How groups did, under each setting of a sweep.

use itertools::Itertools;

use super::Runs;
use crate::error::{Error, Reason, Result};
use crate::kinds::Fairness;
use crate::kinds::duels::groups::{By, Groups, MOST_CHARTED, WinRecord, one_group_note};
use crate::kinds::duels::lengths;
use crate::kinds::royale::balance;
use crate::model::statistics::Estimate;
use crate::model::words::{count, percent};
use crate::model::{Cell, FightLengths, Table, WinRateBand, row};
use crate::report::{Audience, Chart, Report, Section, tally_cells, with_interval};
use crate::rules::Rules;
use crate::sorting::Ordered;
use crate::store::Store;

/// How the groups did under one setting, over all its seeds.
struct SettingResult<'a> {
    runs: &'a Runs<'a>,
    groups: Groups,
    /// By group, over all seeds.
    records: Vec<WinRecord>,
    /// By group, its win rate on each seed.
    rates: Vec<Vec<f64>>,
    /// Every seed plays the same pairs, so only luck makes a win rate uncertain.
    has_chance: bool,
}

impl<'a> SettingResult<'a> {
    /// Also adds a row to `each_run` for each of the runs.
    fn of(store: &Store, runs: &'a Runs, asked: &Fairness, each_run: &mut Section) -> Result<Self> {
        let (mut first, mut by_seed) = (None, Vec::new());
        for battle in &runs.battles {
            let mut groups = balance::groups(store, battle, asked.by)?;
            groups.min_size = asked.min_size;
            let (mut records, _) = balance::records(store, battle, &groups)?;
            if asked.by.is_empty() && asked.min_size <= 1 && groups.large().count() == 1 {
                (groups, records) = balance::of_fighters(store, battle)?;
            }
            let ends = cells_of(extremes(&groups, &records));
            let winner = row![battle.winner_name.as_ref()];
            each_run.push_row([runs.facts_of(battle), winner, ends]);
            first.get_or_insert(groups);
            by_seed.push(records);
        }
        let groups = first.ok_or_else(|| Error::failed("a setting has no finished battle"))?;
        let of = |group: usize| {
            by_seed
                .iter()
                .filter_map(move |all| all.get(group).copied())
        };
        let rates = |group| of(group).filter_map(|one| one.tally.win_rate()).collect();
        Ok(Self {
            runs,
            records: (0..groups.count()).map(|group| of(group).sum()).collect(),
            rates: (0..groups.count()).map(rates).collect(),
            groups,
            has_chance: Rules::load(runs.battles[0].definition(), &[])?.has_chance(),
        })
    }

    /// A group's bar, and its cells `win_rate low high`. `None` if it has fought no other group.
    fn rate(&self, group: usize) -> Option<(Estimate, Vec<Cell>)> {
        let tally = self.records[group].tally;
        let value = tally.win_rate()?;
        let (bar, cell) = (Estimate::exact(value), Cell::Share(value));
        Some(
            match Estimate::of_shares(&self.rates[group], tally.duels()) {
                _ if !self.has_chance => (bar, vec![cell; 3]),
                // One seed cannot measure luck.
                None => (bar, vec![cell, Cell::Null, Cell::Null]),
                Some(interval) => {
                    let estimate = Estimate { value, ..interval };
                    (estimate, with_interval(estimate, Cell::Share))
                }
            },
        )
    }

    fn judge(&self, band: WinRateBand) -> Result<String> {
        let order = self.groups.large().collect();
        self.groups.judge_in_order(&self.records, order, band)
    }
}

/// `None` if there were no fights.
fn lengths_of_fights(store: &Store, settings: &[Runs]) -> Result<Option<Section>> {
    let table = Table::new(&format!("setting {}", lengths::COLUMNS), []);
    let mut section = Section::new("fights", "The length of fights", table);
    for Runs { label, battles, .. } in settings {
        let mut lengths = FightLengths::default();
        for battle in battles {
            lengths::measure(store, battle.id, &mut lengths)?;
        }
        if lengths.fights() > 0 {
            section.push_row([row![label], lengths::figures(&lengths)]);
        }
    }
    Ok((section.row_count() > 0).then(|| section.hiding("fights fewest_turns")))
}

/// Adds its sections, the fairest setting, and the verdict if there is a band.
pub(super) fn add_to(
    report: &mut Report,
    store: &Store,
    settings: &[Runs],
    fairness: &Fairness,
) -> Result<()> {
    let mut each_run = Runs::section(&format!("winner_name {EXTREMES}"));
    let result = |runs| SettingResult::of(store, runs, fairness, &mut each_run);
    let results: Vec<_> = settings.iter().map(result).try_collect()?;
    let ends = results.iter().map(|of| extremes(&of.groups, &of.records));
    let ends = ends.collect_vec();
    let gap = |ends: Extremes| (0.5 - ends[0].1).max(ends[1].1 - 0.5);
    let known = (0..ends.len()).filter_map(|at| Some((at, ends[at]?)));
    let fairest = known.min_by(|a, b| gap(a.1).total_cmp(&gap(b.1)));
    let fairest = fairest.filter(|_| settings.len() > 1);
    if let Some((at, [(_, least), (_, most)])) = fairest {
        let (label, least, most) = (&settings[at].label, percent(least), percent(most));
        let sentence = format!("The fairest is {label}, with win rates from {least} to {most}.");
        report.lead.push(sentence.into());
    }
    report.check = fairness.band.map(|band| judge(&results, band));
    let table = Table::new(&format!("setting battles {EXTREMES} is_fairest"), []);
    let mut overall = Section::new("settings", "The weakest and the strongest group", table)
        .hiding("battles is_fairest")
        .only_for(Audience::Pages);
    for (at, runs) in settings.iter().enumerate() {
        let is_fairest = fairest.is_some_and(|(fairest, _)| fairest == at);
        let facts = row![&runs.label, runs.battles.len()];
        overall.push_row([facts, cells_of(ends[at]), row![is_fairest]]);
    }
    report.sections.push(groups(&results));
    report.sections.extend(lengths_of_fights(store, settings)?);
    report.sections.extend([overall, each_run]);
    Ok(())
}

/// The weakest group and the strongest, each with its win rate.
type Extremes<'a> = [(&'a str, f64); 2];
const EXTREMES: &str = "weakest weakest_rate strongest strongest_rate";

fn extremes<'a>(groups: &'a Groups, records: &[WinRecord]) -> Option<Extremes<'a>> {
    let rate = |group: usize| Some((&*groups.names[group], records[group].tally.win_rate()?));
    let rates = groups.large().filter_map(rate);
    let ends = rates.minmax_by(|a, b| a.1.total_cmp(&b.1));
    ends.into_option().map(Into::into)
}

fn cells_of(ends: Option<Extremes>) -> Vec<Cell> {
    match ends {
        Some([(a, least), (b, most)]) => row![a, Cell::Share(least), b, Cell::Share(most)],
        None => vec![Cell::Null; 4],
    }
}

/// Every setting has to pass, on the duels of all its seeds together.
fn judge(results: &[SettingResult], band: WinRateBand) -> Result<String> {
    if let [only] = results {
        return only.judge(band);
    }
    let failure = |of: &SettingResult| Some((of.runs.label.clone(), of.judge(band).err()?));
    let failures = results.iter().filter_map(failure).collect_vec();
    let all = count(results.len(), "setting");
    if failures.is_empty() {
        return Ok(format!("Balanced: every group within {band}%, in {all}."));
    }
    let cause = format!("win rate outside {band}% in {} of {all}", failures.len());
    let details = failures.into_iter().flat_map(|(label, error)| {
        let lines = match error.details.is_empty() {
            true => vec![error.cause.clone()],
            false => error.details.clone(),
        };
        lines
            .into_iter()
            .map(move |line| message!("{label}: {}", line))
    });
    Err(Error::new(Reason::CheckFailed, cause).details(details))
}

fn groups(results: &[SettingResult]) -> Section {
    let columns = "group setting members wins losses ties win_rate low high";
    let table = Table::new(columns, []);
    let are_fighters = results.iter().all(|of| of.groups.by == By::Each);
    let title = if are_fighters {
        "Win rates by fighter"
    } else {
        "Win rates against other groups"
    };
    let mut section = Section::new("groups", title, table)
        .hiding_if(are_fighters, "members")
        .hiding("wins losses ties low high")
        .sparing("members");
    let mut bars = Vec::new();
    let all = results
        .iter()
        .flat_map(|of| of.groups.large().map(move |group| (group, of)));
    for (group, result) in all.ordered_by_key(|(group, _)| *group) {
        let (name, label) = (&result.groups.names[group], &result.runs.label);
        let (bar, rate) = result.rate(group).unzip();
        let facts = row![name, label, result.groups.members[group].len()];
        let rate = rate.unwrap_or(vec![Cell::Null; 3]);
        section.push_row([facts, tally_cells(result.records[group].tally), rate]);
        bars.extend(bar.map(|bar| (format!("{name}, {label}"), bar)));
    }
    section.notes.extend(bars.is_empty().then(one_group_note));
    // A whole roster under each setting is too long for a chart.
    section
        .charts
        .extend((bars.len() <= 4 * MOST_CHARTED).then_some(Chart::Rates(bars)));
    section
}
