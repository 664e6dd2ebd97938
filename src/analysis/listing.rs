//! Plain lists of what there is. Each is one section, whose note says what to do if it is empty.

use itertools::Itertools;

use crate::actions::cast::Pool;
use crate::error::{Error, Result};
use crate::message::{Action, Message};
use crate::model::definition::Source;
use crate::model::{Attribute, Cell, DraftFighter, Table, row};
use crate::narration::{self, Narration};
use crate::report::{Report, Section};
use crate::rules::{self, Rules};
use crate::scenario::{self, Scenario};
use crate::store::{self, Store};

fn list(key: &'static str, if_empty: impl Into<Message>, table: Table) -> Section {
    Section::new(key, key, table).noting(if_empty)
}

pub fn battles(store: &Store) -> Result<Section> {
    let if_empty = message!(
        "There are no battles yet. Run one with `{}`.",
        Action::Start
    );
    let section = list("battles", if_empty, store.list_battles()?);
    Ok(section.sparing("started_at roster rules seed status kind steps winner_name battle_id"))
}

/// For people: one line stands for all the battles of a sweep.
pub fn battles_with_sweeps_folded(store: &Store) -> Result<Section> {
    let mut section = battles(store)?;
    let Table { columns, rows } = &mut section.table;
    let Some(sweep) = columns.iter().position(|own| own == "experiment_id") else {
        return Ok(section);
    };
    let is_one_sweep =
        |a: &Vec<Cell>, b: &Vec<Cell>| a[sweep] != Cell::Null && a[sweep] == b[sweep];
    let fold = |battles: &[Vec<Cell>]| match battles[0][sweep] {
        Cell::Integer(experiment) => {
            let cells = |at: usize| battles.iter().map(|battle| &battle[at]).collect_vec();
            let fold = |(at, column): (usize, &String)| summary(experiment, column, &cells(at));
            columns.iter().enumerate().map(fold).collect()
        }
        _ => battles[0].clone(),
    };
    *rows = rows.chunk_by(is_one_sweep).map(fold).collect();
    Ok(section
        .hiding("seed roster rules scenario experiment_id started_at finished_at forked_at")
        .hiding_if_empty("name winner_name forked_from event")
        .titling(&[("forked_from", "fork_of")]))
}

/// What stands in a column for the battles of a sweep.
fn summary(experiment: i64, column: &str, cells: &[&Cell]) -> Cell {
    let numbers = cells.iter().filter_map(|cell| match cell {
        Cell::Integer(number) => Some(*number),
        _ => None,
    });
    match (column, cells.iter().all_equal_value()) {
        ("name", _) => format!("experiment {experiment}").into(),
        ("steps", _) => numbers.sum::<i64>().into(),
        (_, Ok(same)) => (*same).clone(),
        ("battle_id", Err(_)) => {
            let (first, last) = numbers.minmax().into_option().unwrap_or_default();
            format!("{first}–{last}").into()
        }
        ("status", Err(_)) => "unfinished".into(),
        (_, Err(_)) => Cell::Null,
    }
}

pub fn rosters(store: &Store) -> Result<Section> {
    let if_empty = message!(
        "There are no rosters yet. Add one with `{}`.",
        Action::ImportRoster
    );
    let section = list("rosters", if_empty, store.list_rosters()?);
    Ok(section.hiding("source imported_at").sparing("kind"))
}

pub fn experiments(store: &Store) -> Result<Section> {
    let if_empty = message!(
        "There are no experiments yet. Run one with `{}`.",
        Action::Sweep
    );
    let section = list("experiments", if_empty, store.list_experiments()?);
    Ok(section.sparing("started_at battles kind"))
}

/// The fighters of several rosters, with a few values to know them by.
pub fn fighters(pools: &[Pool]) -> Section {
    let rows = pools.iter().flat_map(|pool| {
        let (fighters, roster) = (pool.fighters.iter(), &pool.roster.name);
        fighters.map(move |one| row![one.id, one.career, roster, &one.name, one.sketch()])
    });
    let table = Table::new("fighter_id career_id roster name sketch", rows);
    list("fighters", "There are no fighters.", table)
        .hiding("career_id")
        .sparing("fighter_id roster")
}

/// The fighters of one roster, with all their attributes.
pub fn roster_fighters(pool: &Pool) -> Result<Section> {
    let entrants = pool.fighters.iter().map(|fighter| DraftFighter {
        name: fighter.name.clone(),
        values: fighter.values.clone(),
    });
    let mut section = entrants_table(&pool.roster.attributes, &entrants.collect_vec())?;
    let Table { columns, rows } = &mut section.table;
    columns.splice(0..0, ["fighter_id", "career_id"].map(String::from));
    for (cells, fighter) in rows.iter_mut().zip(&pool.fighters) {
        cells.splice(0..0, row![fighter.id, fighter.career]);
    }
    Ok(section.hiding("career_id").sparing("fighter_id class"))
}

pub fn entrants_table(attributes: &[Attribute], entrants: &[DraftFighter]) -> Result<Section> {
    let mut section = list("fighters", "There are no fighters.", Table::new("name", []));
    let names = attributes.iter().map(|attribute| attribute.name.clone());
    section.table.columns.extend(names);
    for DraftFighter { name, values } in entrants {
        let values = values.unpack()?.into_iter().map(Cell::from);
        section.push_row([row![name], values.collect()]);
    }
    Ok(section)
}

pub fn rules() -> Result<Section> {
    built_in("rules", &rules::BUILT_IN, |source| {
        Ok(Rules::load(source, &[])?.description().to_owned())
    })
}

pub fn scenarios() -> Result<Section> {
    built_in("scenarios", &scenario::BUILT_IN, |source| {
        Ok(Scenario::load(source, &[])?.description)
    })
}

pub fn narrations() -> Result<Section> {
    built_in("narrations", &narration::BUILT_IN, |source| {
        Ok(Narration::load(&source)?.description)
    })
}

fn built_in(
    key: &'static str,
    all: &[(&str, &str)],
    describe: fn(Source) -> Result<String>,
) -> Result<Section> {
    let mut section = list(key, "There are none.", Table::new("name description", []));
    for (name, text) in all {
        section.push_row([row![*name, describe(Source::new(name, *text))?]]);
    }
    Ok(section)
}

/// A section for each of these views, or for all if none is named.
pub fn described_views(names: &[&str]) -> Result<Report> {
    let views = store::views()?;
    let find = |name: &&str| {
        let unknown = || {
            Error::usage(format!("there is no view `{name}`"))
                .suggest(name, views.iter().map(|view| &view.name))
        };
        views
            .iter()
            .find(|view| view.name.eq_ignore_ascii_case(name))
            .ok_or_else(unknown)
    };
    let chosen: Vec<_> = match names {
        [] => views.iter().collect(),
        _ => names.iter().map(find).try_collect()?,
    };
    let describe = |view: &store::View| {
        let rows = view
            .columns
            .iter()
            .map(|(name, meaning)| row![name, meaning]);
        let title = format!("{}: {}", view.name, view.description);
        Section::new("view", title, Table::new("column description", rows))
    };
    let sections = chosen.into_iter().map(describe).collect();
    Ok(Report::new("Views", "view", sections))
}

/// The columns of all views in one table, for programs.
pub fn columns() -> Result<Section> {
    let views = store::views()?;
    let rows = views.iter().flat_map(|view| {
        view.columns
            .iter()
            .map(|(name, meaning)| row![&view.name, name, meaning])
    });
    let table = Table::new("view column description", rows);
    Ok(list("view", "There are no views.", table))
}
