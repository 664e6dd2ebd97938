//! Changes that work against their own group: an underdog made weaker, or a favourite made stronger.
//!
//! A search that cannot reach the band may trade one group for another, which no designer would accept unexplained.

use std::collections::BTreeMap;

use itertools::Itertools;

use crate::analysis::tune::Tuning;
use crate::error::Result;
use crate::kinds::duels::groups::WinRecord;

const MOST_TRIES: usize = 4;

/// Those that had to stay, and why.
pub struct ContraryChanges {
    /// Each variable's position, with its group.
    pub changes: Vec<(usize, usize)>,
    /// By group, the results if only those were taken back.
    pub without: Vec<WinRecord>,
}

type PlayValues<'a> = &'a dyn Fn(&[f64]) -> Result<Vec<WinRecord>>;

impl Tuning<'_> {
    /// Takes back those that their own group does not need, unless that would lose a band that was reached.
    /// `gains` has for each family of variables the sign of what more of it does for its own group.
    pub(super) fn take_back_contrary(
        &self,
        values: &mut Vec<f64>,
        before: &[WinRecord],
        gains: &BTreeMap<String, f64>,
        play: PlayValues,
    ) -> Result<Option<ContraryChanges>> {
        let contrary = |values: &[f64]| {
            let all = self.variables.iter().zip(values).enumerate();
            let contrary = all.filter_map(|(at, (variable, value))| {
                let group = variable.owner(self.subject)?;
                let help =
                    (value - variable.first_value()) * gains.get(&variable.family(self.subject))?;
                (help * self.excess(group, before) > 0.0).then_some((at, group))
            });
            contrary.collect_vec()
        };
        let without = |values: &[f64], changes: &[(usize, usize)]| {
            let mut values = values.to_vec();
            changes
                .iter()
                .for_each(|&(at, _)| values[at] = self.variables[at].first_value());
            values
        };
        let mut needless = contrary(values);
        if needless.is_empty() {
            return Ok(None);
        }
        let found = play(values)?;
        let is_fair = |records: &[WinRecord]| self.subject.groups.judge(records, self.band).is_ok();
        for _ in 0..MOST_TRIES {
            let (fewer, tried) = (without(values, &needless), needless.len());
            let records = play(&fewer)?;
            // Once its foes are changed, a group may overshoot, and need the opposite.
            needless.retain(|&(_, group)| {
                let excess = self.excess(group, &records);
                excess * self.excess(group, before) > 0.0
                    || excess.abs() <= self.excess(group, &found).abs()
            });
            if needless.len() == tried && (is_fair(&records) || !is_fair(&found)) {
                *values = fewer;
            }
            if needless.len() == tried || needless.is_empty() {
                break;
            }
        }
        match contrary(values) {
            none if none.is_empty() => Ok(None),
            changes => Ok(Some(ContraryChanges {
                without: play(&without(values, &changes))?,
                changes,
            })),
        }
    }
}
