//! How the groups of a royale did against each other, and whether that is fair.

use std::cmp::Reverse;

use itertools::Itertools;

use super::rows::{Combat, Matchup};
use crate::error::{Error, Reason, Result};
use crate::kinds::Battle;
use crate::kinds::duels::groups::attributes::Grouping;
use crate::kinds::duels::{self, Lineup};
use crate::message::{Action, Message, Setting};
use crate::model::statistics::Estimate;
use crate::model::words::{count, same_name};
use crate::model::{Band, Cell, Table, Tally, row};
use crate::report::{Chart, Section};
use crate::store::{EVERY, Store};

pub fn one_group_note() -> Message {
    message!(
        "With only one group there is no win rate; {} groups fighters by an attribute.",
        Setting::By
    )
}
/// More rows than this make a chart unreadable.
pub const MOST_CHARTED: usize = 40;

pub struct Balance {
    /// `class`, or the attributes.
    grouped_by: String,
    pub groups: Vec<Group>,
    /// By group, then by the foe's group.
    pairs: Vec<Vec<Tally>>,
    min_size: usize,
    pub warning: Option<Error>,
}

pub struct Group {
    pub name: String,
    pub members: usize,
    /// Against everyone outside the group, each combat once.
    pub tally: Tally,
}

impl Balance {
    /// By class from the stored tallies, or by attributes from the combats. Groups under `min_size` are not shown or judged.
    pub fn measure(store: &Store, battle: &Battle, by: &[String], min_size: usize) -> Result<Self> {
        let lineup = Lineup::read(store, battle)?;
        let classes = lineup
            .contenders
            .iter()
            .map(|contender| contender.class.index());
        let roster = duels::roster(store, battle)?;
        if Grouping::is_by_class(by, &roster) {
            let memberships = classes.map(|class| vec![class]).collect_vec();
            let mut balance = Self::empty(
                "class".into(),
                lineup.classes.into_iter().map(|class| class.name),
                &memberships,
                min_size,
            );
            for matchup in Matchup::all(store, battle.id)? {
                balance.add(
                    &[matchup.class.index()],
                    &[matchup.foe.index()],
                    matchup.tally,
                );
            }
            return Ok(balance);
        }
        let Grouping {
            names,
            memberships,
            warning,
        } = Grouping::new(&store.seated_fighters(battle.id)?, &roster, by)?;
        let mut balance = Self::empty(by.join(", "), names, &memberships, min_size);
        balance.warning = warning;
        Combat::scan(store, battle.id, EVERY, |combat| {
            let (of_a, of_b) = combat.duel.tallies();
            let (a, b) = (
                &memberships[combat.duel.a.index()],
                &memberships[combat.duel.b.index()],
            );
            balance.add(a, b, of_a);
            balance.add(b, a, of_b);
        })?;
        Ok(balance)
    }

    /// The warning that [`Self::measure`] would give, without reading the combats.
    pub fn doubt_about(store: &Store, battle: &Battle, by: &[String]) -> Result<Option<Error>> {
        if by.iter().all(|name| same_name(name, "class")) {
            return Ok(None);
        }
        let fighters = store.seated_fighters(battle.id)?;
        Ok(Grouping::new(&fighters, &duels::roster(store, battle)?, by)?.warning)
    }

    fn empty(
        grouped_by: String,
        names: impl IntoIterator<Item = String>,
        memberships: &[Vec<usize>],
        min_size: usize,
    ) -> Self {
        let mut groups = names
            .into_iter()
            .map(|name| Group {
                name,
                members: 0,
                tally: Tally::default(),
            })
            .collect_vec();
        memberships
            .iter()
            .flatten()
            .for_each(|&group| groups[group].members += 1);
        Self {
            grouped_by,
            pairs: vec![vec![Tally::default(); groups.len()]; groups.len()],
            groups,
            min_size: min_size.max(1),
            warning: None,
        }
    }

    fn add(&mut self, mine: &[usize], foes: &[usize], tally: Tally) {
        for &group in mine {
            if !foes.contains(&group) {
                self.groups[group].tally += tally;
            }
            foes.iter()
                .filter(|&&foe| foe != group)
                .for_each(|&foe| self.pairs[group][foe] += tally);
        }
    }

    /// The groups that are large enough, the strongest first.
    fn ranked(&self) -> Vec<usize> {
        let large =
            (0..self.groups.len()).filter(|&group| self.groups[group].members >= self.min_size);
        large
            .sorted_by_key(|&group| Reverse(self.groups[group].tally.win_rate().map(f64::to_bits)))
            .collect()
    }

    /// `groups` and `matchups`.
    pub fn sections(&self) -> [Section; 2] {
        let ranked = self.ranked();
        let record = |tally: Tally| {
            row![
                tally.wins,
                tally.losses,
                tally.ties,
                tally.win_rate().map(Cell::Share)
            ]
        };
        let groups = || ranked.iter().map(|&group| &self.groups[group]);
        let rows =
            groups().map(|group| [row![&group.name, group.members], record(group.tally)].concat());
        let mut overall = Section::new(
            "groups",
            format!("Win rates by {}", self.grouped_by),
            Table::new("group members wins losses ties win_rate", rows),
        );

        let pairs = ranked
            .iter()
            .cartesian_product(&ranked)
            .filter(|(group, foe)| group != foe);
        let rows = pairs.map(|(&group, &foe)| {
            [
                row![&self.groups[group].name, &self.groups[foe].name],
                record(self.pairs[group][foe]),
            ]
            .concat()
        });
        let mut matchups = Section::new(
            "matchups",
            format!("Matchups by {}", self.grouped_by),
            Table::new("group foe wins losses ties win_rate", rows),
        );

        if (2..=MOST_CHARTED).contains(&ranked.len()) {
            let bars = groups().filter_map(|group| {
                Some((group.name.clone(), Estimate::exact(group.tally.win_rate()?)))
            });
            let rates = ranked.iter().map(|&group| {
                ranked
                    .iter()
                    .map(|&foe| self.pairs[group][foe].win_rate())
                    .collect()
            });
            overall = overall.charting(Chart::Rates(bars.collect()));
            matchups = matchups.charting(Chart::Heat {
                labels: groups().map(|group| group.name.clone()).collect(),
                rates: rates.collect(),
            });
        }
        let is_blank =
            self.groups.iter().all(|group| group.tally.duels() == 0) && ranked.len() == 1;
        let note = if is_blank {
            one_group_note()
        } else {
            "A tie is half a win. Combats within a group are left out.".into()
        };
        [overall, matchups].map(|section| section.noting(&note))
    }

    /// Fails unless the battle is finished and every group that is large enough is within the band.
    pub fn judge(&self, battle: &Battle, band: Band) -> Result<String> {
        let failed = |cause: String| Error::new(Reason::CheckFailed, cause);
        if !battle.is_finished() {
            return Err(
                failed(format!("battle {battle} is unfinished, so it cannot pass"))
                    .hint(message!("finish it with `{}`", Action::Resume(battle.id.0))),
            );
        }
        judge(
            self.ranked().into_iter().map(|group| &self.groups[group]),
            band,
            self.min_size,
        )
    }
}

/// Fails unless each of these groups that has fought another is within the band. None is under `min_size`.
pub fn judge<'a>(
    groups: impl Iterator<Item = &'a Group>,
    band: Band,
    min_size: usize,
) -> Result<String> {
    let failed = |cause: String| Error::new(Reason::CheckFailed, cause);
    let judged = groups.filter(|group| group.tally.duels() > 0).collect_vec();
    if judged.is_empty() {
        return Err(failed(format!(
            "no group of {min_size} or more has fought another, so there is nothing to judge"
        ))
        .hint(if min_size > 1 {
            message!("group with {}, or lower {}", Setting::By, Setting::MinSize)
        } else {
            message!(
                "group with {}; `balance` also takes {}",
                Setting::By,
                Setting::Each
            )
        }));
    }
    let describe = |group: &&Group| {
        let rate = band.percent_outside(group.tally.win_rate().unwrap_or(0.0));
        format!(
            "{}: {rate} ({})",
            group.name,
            count(group.members, "member")
        )
    };
    let outside = judged
        .iter()
        .filter(|group| !band.holds(group.tally))
        .map(describe)
        .collect_vec();
    let groups = count(judged.len(), "group");
    match outside.len() {
        0 => Ok(format!("Balanced: {groups} within {band}%.")),
        lopsided => Err(failed(format!(
            "win rate outside {band}% for {lopsided} of {groups}"
        ))
        .details(outside)),
    }
}
