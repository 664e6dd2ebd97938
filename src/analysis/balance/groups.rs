//! The groups whose win rates are to be fair.

use itertools::Itertools;

use super::labels;
use super::scores::{Scores, WinRecord};
use crate::error::{Error, Result};
use crate::kinds::duels::groups::attributes::Grouping;
use crate::kinds::royale::balance::{self, Group};
use crate::model::{Band, Roster};
use crate::rules::Cast;

#[derive(Clone, PartialEq)]
pub enum By {
    Class,
    Attributes(Vec<String>),
    /// Every fighter is a group.
    Each,
}

pub struct Groups {
    pub by: By,
    pub names: Vec<String>,
    /// By group, the positions of its fighters.
    pub members: Vec<Vec<usize>>,
    /// By fighter.
    pub memberships: Vec<Vec<usize>>,
    pub warning: Option<Error>,
    min_size: usize,
}

impl Groups {
    /// Those with fewer than `min_size` members are left out.
    pub fn new(cast: &Cast, roster: &Roster, by: By, min_size: usize) -> Result<Self> {
        let by = match by {
            By::Attributes(names) if Grouping::is_by_class(&names, roster) => By::Class,
            other => other,
        };
        let one_each = |names, groups: Vec<usize>| Grouping {
            names,
            memberships: groups.into_iter().map(|group| vec![group]).collect(),
            warning: None,
        };
        let Grouping {
            names,
            memberships,
            warning,
        } = match &by {
            By::Attributes(names) => Grouping::new(&cast.fighters, roster, names)?,
            By::Class => one_each(
                cast.rules
                    .class_entries()
                    .into_iter()
                    .map(|class| class.name)
                    .collect(),
                cast.classes.iter().map(|class| class.index()).collect(),
            ),
            By::Each => one_each(labels(&cast.fighters), (0..cast.size()).collect()),
        };
        let members = invert(&memberships, names.len());
        let large = names
            .into_iter()
            .zip(members)
            .filter(|(_, members)| members.len() >= min_size.max(1));
        let (names, members): (_, Vec<Vec<usize>>) = large.unzip();
        let memberships = invert(&members, cast.size());
        Ok(Self {
            by,
            names,
            members,
            memberships,
            warning,
            min_size,
        })
    }

    pub fn count(&self) -> usize {
        self.names.len()
    }

    /// `class`, `type_1, type_2` or `fighter`.
    pub fn basis(&self) -> String {
        match &self.by {
            By::Class => "class".to_owned(),
            By::Attributes(names) => names.join(", "),
            By::Each => "fighter".to_owned(),
        }
    }

    /// One who is in several groups, if there is any.
    pub fn overlap(&self) -> Option<usize> {
        self.memberships.iter().position(|groups| groups.len() > 1)
    }

    /// Each group against everyone outside it.
    pub fn records(&self, scores: &Scores) -> Vec<WinRecord> {
        let record = |members: &Vec<usize>| {
            let (mut record, mut is_foe) = (WinRecord::default(), vec![true; scores.size]);
            members.iter().for_each(|&member| is_foe[member] = false);
            for &member in members {
                is_foe
                    .iter()
                    .positions(|is_foe| *is_foe)
                    .for_each(|foe| record.add(scores.record(member, foe)));
            }
            record
        };
        self.members.iter().map(record).collect()
    }

    /// By group, then by the foes' group. Empty if every fighter is a group.
    pub fn matchups(&self, scores: &Scores) -> Vec<Vec<WinRecord>> {
        if self.by == By::Each {
            return Vec::new();
        }
        let against_all = |own| {
            (0..self.count())
                .map(|foes| self.matchup(scores, own, foes))
                .collect()
        };
        (0..self.count()).map(against_all).collect()
    }

    fn matchup(&self, scores: &Scores, own: usize, foes: usize) -> WinRecord {
        let mut record = WinRecord::default();
        let pairs = self.members[own]
            .iter()
            .cartesian_product(&self.members[foes]);
        pairs
            .filter(|(own, foe)| own != foe)
            .for_each(|(&own, &foe)| record.add(scores.record(own, foe)));
        record
    }

    /// Fails unless every group is within the band.
    pub fn judge(&self, records: &[WinRecord], band: Band) -> Result<String> {
        let group = |at: usize| Group {
            name: self.names[at].clone(),
            members: self.members[at].len(),
            tally: records[at].tally,
        };
        balance::judge(
            strongest_first(records)
                .into_iter()
                .map(group)
                .collect_vec()
                .iter(),
            band,
            self.min_size,
        )
    }
}

/// For each number below `size`, the positions of the lists that hold it.
fn invert(lists: &[Vec<usize>], size: usize) -> Vec<Vec<usize>> {
    let mut holders = vec![Vec::new(); size];
    for (position, list) in lists.iter().enumerate() {
        for &number in list {
            holders[number].push(position);
        }
    }
    holders
}

/// Positions. Equals stay in their order.
pub fn strongest_first(records: &[WinRecord]) -> Vec<usize> {
    (0..records.len())
        .sorted_by(|&a, &b| records[b].rate().total_cmp(&records[a].rate()))
        .collect()
}
