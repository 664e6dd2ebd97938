//! The report of a sweep: each setting's results over its seeds.

mod courses;
mod landscapes;
mod royales;

use itertools::Itertools;
use rustc_hash::FxHashMap;

use crate::actions::find;
use crate::error::{Error, Reason, Result};
use crate::kinds::duels::sitting_out;
use crate::kinds::royale::balance;
use crate::kinds::{Battle, Fairness};
use crate::message::{Action, Setting};
use crate::model::definition::Override;
use crate::model::words::{count, same_name};
use crate::model::{Cell, ExperimentId, Table, Value, row};
use crate::report::{Audience, Report, Section};
use crate::store::Store;

/// The finished battles of one setting.
struct Runs<'a> {
    label: String,
    varied: &'a [Override],
    battles: Vec<&'a Battle>,
}

/// With no attributes in `asked`, a royale's fighters are grouped as the sweep asked for.
pub fn report(store: &Store, id: ExperimentId, asked: &Fairness) -> Result<Report> {
    let all = find::experiment(store, id)?;
    let mut settings = all
        .chunk_by(|(_, a), (_, b)| a == b)
        .map(Runs::of)
        .collect_vec();
    let seeds = format!(
        "{} on {}",
        count(settings.len(), "setting"),
        count(all.len() / settings.len(), "seed")
    );
    settings.retain(|runs| !runs.battles.is_empty());
    let first = &all[0].0;
    let title = format!("Experiment {id}: {}", first.setup.title);
    let mut report = match first.kind.has_fighters() {
        false if asked.by.is_empty() && asked.band.is_none() => {
            let ticks = first.kind.count_steps(first.setup.planned_steps);
            Report::new(title, "species", landscapes::sections(store, &settings)?)
                .leading([format!("{seeds}, for {ticks} each.")])
        }
        false => {
            let flag = if asked.by.is_empty() {
                message!("{} judges", Setting::FailOutside)
            } else {
                message!("{} groups", Setting::By)
            };
            return Err(
                Error::usage(message!("{} fighters, and a landscape has none", flag))
                    .hint("leave it out"),
            );
        }
        true => {
            let by = match asked.by {
                [] => &store.grouping(id)?,
                by => by,
            };
            let roster = first.roster_name.as_deref().unwrap_or_default();
            let mut report = Report::new(title, "groups", Vec::new())
                .leading([format!("{seeds}, with the roster {roster}.")]);
            let warning = balance::groups(store, first, by)?.warning;
            report.warnings.extend(warning);
            royales::add_to(&mut report, store, &settings, &Fairness { by, ..*asked })?;
            sitting_out::add_to_battle(report, store, first)?
        }
    };
    let finished: usize = settings.iter().map(|runs| runs.battles.len()).sum();
    if finished < all.len() {
        let battles = count(all.len(), "battle");
        report.caveat = Some(message!(
            "Experiment {id} is unfinished: these figures are from {finished} of its {battles}."
        ));
        let unfinished = Error::new(
            Reason::CheckFailed,
            format!("experiment {id} is unfinished, so it cannot pass"),
        );
        let resume = Action::ResumeSweep(id.0);
        report.check = asked
            .band
            .map(|_| Err(unfinished.hint(message!("finish it with `{}`", resume))));
    }
    let rows = report
        .sections
        .iter()
        .flat_map(|section| &section.table.rows);
    if rows.flatten().any(|cell| matches!(cell, Cell::Ranged(_))) {
        report
            .lead
            .push("Figures in brackets are 95% intervals.".into());
    }
    report
        .sections
        .iter_mut()
        .for_each(|section| add_keys(section, &settings));
    Ok(report)
}

/// Gives programs a column for each varied key, after the others.
fn add_keys(section: &mut Section, settings: &[Runs]) {
    let Table { columns, rows } = &mut section.table;
    let at = columns.iter().position(|column| column == "setting");
    let Some((at, first)) = at.zip(settings.first()) else {
        return;
    };
    for Override { key, .. } in first.varied {
        let is_taken = columns.iter().any(|column| same_name(column, key));
        let name = if is_taken {
            format!("params.{key}")
        } else {
            key.clone()
        };
        section.hidden.push(name.clone());
        columns.push(name);
    }
    let by_label: FxHashMap<&str, _> = settings
        .iter()
        .map(|runs| (&*runs.label, runs.varied))
        .collect();
    let cell = |setting: &Override| match setting.value.parse::<f64>() {
        Ok(number) if number.is_finite() => Value::Number(number).into(),
        _ => Cell::from(setting.text()),
    };
    for row in rows {
        if let Cell::Text(label) = &row[at] {
            row.extend(by_label[&**label].iter().map(cell));
        }
    }
}

impl<'a> Runs<'a> {
    fn of(battles: &'a [(Battle, Vec<Override>)]) -> Self {
        let varied = &battles[0].1;
        let label = match varied.is_empty() {
            true => "as written".into(),
            false => varied.iter().join(" "),
        };
        let battles = battles.iter().map(|(battle, _)| battle);
        let battles = battles.filter(|battle| battle.is_finished()).collect();
        Self {
            label,
            varied,
            battles,
        }
    }

    /// What a row of [`Self::section`] starts with.
    fn facts_of(&self, battle: &Battle) -> Vec<Cell> {
        row![battle.id, &self.label, battle.setup.seed, battle.steps]
    }

    fn section(more_columns: &str) -> Section {
        let columns = format!("battle_id setting seed steps {more_columns}");
        Section::empty("runs", "Each run", &columns)
            .sparing("seed steps winner_name battle_id")
            .only_for(Audience::Programs)
    }
}
