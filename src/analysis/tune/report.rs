//! What a tuning changed, and the win rates before and after.

use itertools::Itertools;

use super::{SearchResult, StopReason, Tuning};
use crate::analysis::balance::report::FAIR_AT_A_COST;
use crate::error::{Error, Result};
use crate::kinds::duels::groups::{MOST_CHARTED, WinRecord, strongest_first};
use crate::message::{Message, Setting};
use crate::model::words::{count, first_few, percent};
use crate::model::{Cell, Table, Value, row};
use crate::report::{Audience, Chart, Report, Section};

impl Tuning<'_> {
    /// `36.7% to 71.6%`, or with costs how far that is from fair.
    pub fn span(&self, records: &[WinRecord]) -> String {
        let groups = &self.subject.groups;
        let rates = records
            .iter()
            .enumerate()
            .filter_map(|(group, record)| Some((record.tally.win_rate()?, group)));
        if groups.fair_rates.is_some() {
            let gaps = rates.map(|(rate, group)| 100.0 * (rate - groups.fair_rate(group)));
            let (least, most) = gaps.minmax().into_option().unwrap_or_default();
            return format!("{least:+.1} to {most:+.1} points from fair");
        }
        let (least, most) = rates
            .map(|(rate, _)| rate)
            .minmax()
            .into_option()
            .unwrap_or_default();
        format!("{} to {}", percent(least), percent(most))
    }

    /// Why a change goes against its own group, and who is worse off than before.
    fn explanations(&self, outcome: &SearchResult) -> Vec<String> {
        const MOST_TOLD: usize = 6;
        let (names, mut sentences) = (&self.subject.groups.names, Vec::new());
        if let Some(contrary) = &outcome.contrary {
            let told = contrary.changes.iter().map(|&(at, group)| {
                let (need, change) = match self.excess(group, &outcome.before) < 0.0 {
                    true => ("little", "weaker"),
                    false => ("much", "stronger"),
                };
                let (name, key, rate) = (&names[group], self.variables[at].key(self.subject), percent(contrary.without[group].rate()));
                format!("{name} won too {need}, but is made {change} through its {key}. That offsets the changes to its foes, with which alone it would win {rate}.")
            });
            sentences.extend(told.take(MOST_TOLD));
            let all = if contrary.changes.len() == 1 {
                "that offset"
            } else {
                "those offsets"
            };
            sentences.push(format!(
                "Without {all}, the win rates would be {}.",
                self.span(&contrary.without)
            ));
        }
        let is_worse_off = |&group: &usize| {
            self.excess(group, &outcome.after).abs()
                > self.excess(group, &outcome.before).abs() + 0.5
        };
        let worse_off = first_few(
            (0..names.len())
                .filter(is_worse_off)
                .map(|group| &names[group]),
            MOST_TOLD,
        );
        sentences.extend((!worse_off.is_empty()).then(|| format!("Further from the band than before, as the price of bringing the others nearer: {worse_off}.")));
        sentences
    }
    pub fn has_changes(&self, outcome: &SearchResult) -> bool {
        outcome.values != self.starts()
    }

    pub fn report(&self, outcome: &SearchResult) -> Result<Report> {
        let subject = self.subject;
        let title = format!(
            "Tuning for {}: roster {}, rules {}",
            subject.groups.band_in_words(self.band),
            subject.roster.name,
            subject.cast.rules.name()
        );
        let sections = vec![
            self.changes(outcome),
            self.new_values(outcome)?,
            self.groups(outcome),
        ];
        let (verdict, check) = self.verdict(outcome);
        let dice = subject
            .cast
            .rules
            .has_chance()
            .then(|| match outcome.ending {
                StopReason::Interrupted => {
                    "The tuned win rates come from the same dice rolls that the search used, so they may look better than they are.".to_owned()
                }
                _ => format!(
                    "Each pair fought {}, on dice that the search has not seen.",
                    count(outcome.trials, "time")
                ),
            });
        let warnings = subject.groups.warning.iter().cloned().collect();
        Ok(Report {
            check,
            warnings,
            ..Report::new(title, "groups", sections)
                .leading([verdict])
                .leading(self.explanations(outcome))
                .leading(dice)
        })
    }

    /// The outcome in a sentence, and as an error if it is no success.
    fn verdict(&self, outcome: &SearchResult) -> (String, Option<Result<String>>) {
        let (before, after) = (self.span(&outcome.before), self.span(&outcome.after));
        let judged = self.subject.groups.judge(&outcome.after, self.band);
        let how = match (outcome.ending, &judged) {
            (StopReason::AlreadyFair, _) => {
                let reason = format!("the win rates are within the band, from {before}");
                return (format!("Nothing is changed: {reason}."), None);
            }
            (StopReason::Interrupted, _) => "Stopped",
            (_, Ok(_)) => "Reached",
            (_, Err(_)) => "Not reached",
        };
        let now = match self.has_changes(outcome) {
            true => format!("were {before}, and are {after}"),
            false => format!("stay {before}, since nothing better was found"),
        };
        let royales = count(outcome.royales, "royale");
        let sentence = format!("{how} after {royales}: the win rates {now}.");
        let failure = match outcome.ending {
            StopReason::Interrupted => Some(Error::interrupted()),
            _ => judged.err().map(|error| error.hint(self.advice(outcome))),
        };
        (sentence, failure.map(Err))
    }

    fn advice(&self, outcome: &SearchResult) -> Message {
        let values = self.variables.iter().zip(&outcome.values);
        let at_an_end = values.filter(|(one, at)| [one.value(0.0), one.value(1.0)].contains(at));
        let keys = at_an_end.map(|(variable, _)| variable.key(self.subject));
        let keys = first_few(keys.unique(), 6);
        match outcome.ending {
            StopReason::OutOfBudget => message!(
                "that is the best found; a larger {} may find better",
                Setting::Budget
            ),
            StopReason::NoBetter => {
                let fixed = self
                    .subject
                    .stats()
                    .into_iter()
                    .filter(|stat| !self.attributes().contains(stat));
                match &*first_few(
                    fixed.map(|stat| &self.subject.roster.attributes[stat].name),
                    6,
                ) {
                    "" => "try wider ranges, or let more numbers change".into(),
                    names => message!(
                        "try wider ranges, or let more numbers change: {} also takes {names}",
                        Setting::Adjust
                    ),
                }
            }
            StopReason::Reached => message!(
                "the win rates were within the band during the search, but not with fresh dice rolls; give more {}",
                Setting::Trials
            ),
            _ if keys.is_empty() => {
                "that is the best found; widen the band, or let more numbers change".into()
            }
            _ => message!(
                "that is the best found; widen the band, or these ranges, whose ends it has reached: {keys}"
            ),
        }
    }

    fn changes(&self, outcome: &SearchResult) -> Section {
        let changed = self
            .variables
            .iter()
            .zip(&outcome.values)
            .filter(|(variable, value)| **value != variable.start);
        let rows = changed.map(|(variable, &value)| {
            let (group, after) = match variable.group() {
                None => (None, Value::Number(value).into()),
                Some(at) => (
                    Some(&self.subject.groups.names[at]),
                    Cell::Rounded(value, 3),
                ),
            };
            let before = Value::Number(variable.start);
            row![variable.key(self.subject), group, before, after]
        });
        let title = match self.has_changes(outcome) {
            true => "Changes",
            false => "No changes",
        };
        let section = Section::new("changes", title, Table::new("key group before after", rows))
            .hiding_if_empty("group")
            .previewing(MOST_CHARTED);
        match (self.attributes().is_empty(), self.has_only_own_factors()) {
            (true, _) => section,
            (false, true) => section.only_for(Audience::Programs),
            (false, false) => {
                section.noting("Beside a group, the number is what its attribute is multiplied by.")
            }
        }
    }

    /// Whether each factor is for one fighter, in which case the new values are clearer than the factors.
    fn has_only_own_factors(&self) -> bool {
        let members = &self.subject.groups.members;
        self.variables.iter().all(|variable| {
            variable
                .group()
                .is_some_and(|group| members[group].len() == 1)
        })
    }

    fn new_values(&self, outcome: &SearchResult) -> Result<Section> {
        let columns = "name fighter_id attribute before after";
        let mut section = Section::empty("fighters", "New values", columns)
            .hiding_if(!self.subject.has_namesakes(), "fighter_id")
            .sparing("fighter_id")
            .previewing(20);
        let changed = self.fighters(&outcome.values)?;
        for (old, new) in self.subject.cast.fighters.iter().zip(changed) {
            let values = old.values.unpack()?.into_iter().zip(new.values.unpack()?);
            for (attribute, (before, after)) in self.subject.roster.attributes.iter().zip(values) {
                if before != after {
                    section.push_row([row![&old.name, old.id, &attribute.name, before, after]]);
                }
            }
        }
        if !self.has_only_own_factors() {
            section.audience = Audience::Pages;
        }
        Ok(section)
    }

    fn groups(&self, SearchResult { before, after, .. }: &SearchResult) -> Section {
        let (groups, has_chance) = (&self.subject.groups, self.subject.cast.rules.has_chance());
        let ranked = strongest_first(before);
        let title = format!("Win rates by {}", groups.basis());
        let mut section =
            Section::empty("groups", title, "group members before after low high fair");
        for &group in &ranked {
            let (name, members) = (&groups.names[group], groups.members[group].len());
            let facts = row![name, members, before[group].rate_cell()];
            let fair = row![Cell::Share(groups.fair_rate(group))];
            section.push_row([facts, after[group].interval_cells(has_chance), fair]);
        }
        let bars = ranked.iter().take(MOST_CHARTED / 2).flat_map(|&group| {
            [("before", before), ("after", after)].map(|(when, records)| {
                let label = format!("{}, {when}", groups.names[group]);
                (label, records[group].bar(has_chance))
            })
        });
        let are_single = groups.members.iter().all(|members| members.len() == 1);
        let is_priced = groups.fair_rates.is_some();
        section
            .notes
            .extend(is_priced.then(|| FAIR_AT_A_COST.into()));
        section
            .hiding_if(!is_priced, "fair")
            .hiding_if(are_single, "members")
            .hiding_if_empty("low high")
            .sparing("members")
            .previewing(MOST_CHARTED)
            .charting(Chart::Rates(bars.collect()))
    }
}
