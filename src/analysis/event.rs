//! The battles of an event together, and the table of a season.

use indexmap::IndexMap;
use itertools::Itertools;

use crate::error::Result;
use crate::kinds::duels::{Lineup, Standing};
use crate::kinds::{Battle, Request};
use crate::model::words::{count, first_few, typed};
use crate::model::{CareerId, Cell, Table, row};
use crate::report::{Audience, Report, Section, column_of};
use crate::store::Store;

/// A season of more battles shows people only the totals.
const MOST_SHOWN_APART: usize = 8;

/// `place_points` are what the first places of each battle are worth, in hundredths. With any, it leads with a season.
pub fn report(
    store: &Store,
    battles: &[Battle],
    place_points: &[i64],
    top: Option<usize>,
) -> Result<Report> {
    let event = battles
        .first()
        .and_then(|first| first.event.clone())
        .unwrap_or_default();
    let (mut all_standings, mut for_people) = (Table::new("battle_id battle", []), Vec::new());
    for battle in battles {
        let report = (battle.kind.report)(
            store,
            battle,
            &Request {
                top,
                ..Request::default()
            },
        )?;
        for section in report.sections {
            if section.key == report.main {
                append(&mut all_standings, battle, &section);
            }
            if [report.main, "bracket", "fixtures"].contains(&section.key) {
                for_people.push(section.part_of(&label(battle)));
            }
        }
    }
    // The battles of an event are mostly scored alike, and saying so once is enough.
    let mut said = Vec::new();
    for section in for_people
        .iter_mut()
        .rev()
        .filter(|section| section.has_legend)
    {
        section.notes.pop_if(|legend| said.contains(legend));
        said.extend(section.notes.last().cloned());
    }

    let season = (!place_points.is_empty())
        .then(|| season(store, battles, place_points, top))
        .transpose()?;
    let main = if season.is_some() {
        "season"
    } else {
        "standings"
    };
    let standings = Section::new("standings", "Standings", all_standings)
        .hiding("battle_id fighter_id career_id");
    let sections = itertools::chain!(
        season,
        [list(battles), standings.only_for(Audience::Programs)],
        for_people
    );
    let title = format!("Event {event}: {}", count(battles.len(), "battle"));
    Ok(Report::new(title, main, sections.collect()))
}

fn label(battle: &Battle) -> String {
    battle
        .name
        .clone()
        .unwrap_or_else(|| format!("battle {}", battle.id))
}

fn list(battles: &[Battle]) -> Section {
    let rows = battles.iter().map(|battle| {
        row![
            battle.id,
            battle.name.as_ref(),
            battle.kind.name,
            battle.status(),
            battle.progress(),
            battle.winner_name.as_ref()
        ]
    });
    Section::new(
        "battles",
        "Battles",
        Table::new("battle_id name kind status progress champion", rows),
    )
    .hiding("status")
    .hiding_if_empty("name champion")
    .sparing("battle_id kind progress")
}

/// Adds a battle's rows to a table that has every column of any of them.
fn append(all: &mut Table, battle: &Battle, section: &Section) {
    let own = &section.table.columns;
    for column in own {
        if !all.columns.contains(column) {
            all.add_column(column, vec![Cell::Null; all.rows.len()]);
        }
    }
    let positions = all.columns[2..]
        .iter()
        .map(|column| own.iter().position(|name| name == column))
        .collect_vec();
    for cells in section.best_first().map(|at| section.row(at)) {
        let mut row = row![battle.id, battle.name.as_ref()];
        row.extend(
            positions
                .iter()
                .map(|at| at.map_or(Cell::Null, |at| cells[at].clone())),
        );
        all.rows.push(row);
    }
}

/// Who is the same in two battles. Different rosters share no careers, so there it goes by the name.
#[derive(PartialEq, Eq, Hash)]
enum Competitor {
    Career(CareerId),
    /// With the number of namesakes before it in its battle.
    Name(String, usize),
}

struct SeasonLine {
    career: CareerId,
    /// By battle.
    points: Vec<Option<f64>>,
}

impl SeasonLine {
    /// In millionths, so that thirds which add up to the same are level.
    fn total(&self) -> i64 {
        (self.points.iter().flatten().sum::<f64>() * 1e6).round() as i64
    }
}

fn season(
    store: &Store,
    battles: &[Battle],
    place_points: &[i64],
    top: Option<usize>,
) -> Result<Section> {
    let (finished, unfinished): (Vec<_>, Vec<_>) =
        battles.iter().partition(|battle| battle.is_finished());
    let is_one_roster = finished
        .iter()
        .map(|battle| &battle.roster_name)
        .all_equal();
    let mut lines = IndexMap::<Competitor, SeasonLine>::new();
    for (index, battle) in finished.iter().enumerate() {
        let (lineup, standings) = (
            Lineup::read(store, battle)?,
            Standing::of_entrants(store, battle.id)?,
        );
        let sharers = standings
            .iter()
            .filter_map(|standing| standing.place)
            .counts();
        let mut namesakes = IndexMap::<String, usize>::new();
        for (seat, place) in standings
            .iter()
            .filter_map(|standing| Some((standing.seat, standing.place?)))
        {
            let career = lineup.at(seat).career;
            // As it is called now, so that a new name in one battle holds for all of that roster.
            let name = typed(&store.career_with_id(career)?.name);
            let earlier = *namesakes
                .entry(name.clone())
                .and_modify(|seen| *seen += 1)
                .or_default();
            let competitor = if is_one_roster {
                Competitor::Career(career)
            } else {
                Competitor::Name(name, earlier)
            };
            let line = lines.entry(competitor).or_insert(SeasonLine {
                career,
                points: vec![None; finished.len()],
            });
            let shared = place_points
                .iter()
                .skip((place as usize).saturating_sub(1))
                .take(sharers[&place]);
            line.points[index] = Some(shared.sum::<i64>() as f64 / 100.0 / sharers[&place] as f64);
            line.career = career;
        }
    }
    let mut lines = lines.into_values().collect_vec();
    lines.sort_by_key(|line| -line.total());
    let totals = lines.iter().map(SeasonLine::total).collect_vec();
    let place = |line: &SeasonLine| totals.partition_point(|total| *total > line.total()) + 1;
    lines.retain(|line| top.is_none_or(|top| place(line) <= top));

    let mut table = Table::new("place career_id name battles", []);
    for line in &lines {
        let name = store.career_with_id(line.career)?.name;
        table.rows.push(row![
            place(line),
            line.career,
            name,
            line.points.iter().flatten().count()
        ]);
    }
    table.add_column(
        "season_points",
        column_of(lines.iter().map(|line| line.total() as f64 / 1e6)),
    );
    for (index, battle) in finished.iter().enumerate() {
        let cells = column_of(lines.iter().map(|line| line.points[index].unwrap_or(0.0)));
        let if_there = |(cell, line): (Cell, &SeasonLine)| line.points[index].map(|_| cell).into();
        table.add_column(
            &label(battle),
            cells.into_iter().zip(&lines).map(if_there).collect(),
        );
    }
    let worths = first_few(place_points.iter().map(|points| *points as f64 / 100.0), 20);
    let mut section = Section::new("season", "Season", table)
        .hiding("career_id")
        .titling(&[("season_points", "points"), ("battles", "played")])
        .topped(top)
        .noting(format!("The places are worth {worths}. Those who share a place share the points of the places that they fill."));
    if finished.len() > MOST_SHOWN_APART {
        section
            .hidden
            .extend(finished.iter().map(|battle| label(battle)));
    }
    section.is_shown_empty = true;
    let waiting = first_few(unfinished.iter().map(|battle| label(battle)), 12);
    let waiting =
        (!unfinished.is_empty()).then(|| format!("Not counted until it is finished: {waiting}."));
    Ok(waiting.into_iter().fold(section, Section::noting))
}
