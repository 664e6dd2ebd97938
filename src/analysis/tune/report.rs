//! What a tuning changed, and the win rates before and after.

use itertools::Itertools;

use super::{SearchResult, StopReason, Tuning};
use crate::error::{Error, Result};
use crate::kinds::duels::groups::{MOST_CHARTED, WinRecord, strongest_first};
use crate::message::{Message, Setting};
use crate::model::words::{count, first_few, percent};
use crate::model::{Cell, Table, Value, row};
use crate::report::{Audience, Chart, Report, Section};

/// `36.7% to 71.6%`.
pub fn span(records: &[WinRecord]) -> String {
    let rates = records.iter().filter_map(|record| record.tally.win_rate());
    let (least, most) = rates.minmax().into_option().unwrap_or_default();
    format!("{} to {}", percent(least), percent(most))
}

impl Tuning<'_> {
    pub fn has_changes(&self, outcome: &SearchResult) -> bool {
        outcome.values != self.starts()
    }

    pub fn report(&self, outcome: &SearchResult) -> Result<Report> {
        let subject = self.subject;
        let title = format!(
            "Tuning for {}%: roster {}, rules {}",
            self.band,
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
                    "The rates after are on the dice of the search, and may flatter.".to_owned()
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
                .leading(dice)
        })
    }

    /// The outcome in a sentence, and as an error if it is no success.
    fn verdict(&self, outcome: &SearchResult) -> (String, Option<Result<String>>) {
        let (before, after) = (span(&outcome.before), span(&outcome.after));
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
            StopReason::NoBetter => "try other ranges, or let more numbers change".into(),
            StopReason::Reached => message!(
                "it was within the band on the dice of the search; give more {}",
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
        let mut section = Section::empty("groups", title, "group members before after low high");
        for &group in &ranked {
            let (name, members) = (&groups.names[group], groups.members[group].len());
            let facts = row![name, members, before[group].rate_cell()];
            section.push_row([facts, after[group].interval_cells(has_chance)]);
        }
        let bars = ranked.iter().take(MOST_CHARTED / 2).flat_map(|&group| {
            [("before", before), ("after", after)].map(|(when, records)| {
                let label = format!("{}, {when}", groups.names[group]);
                (label, records[group].bar(has_chance))
            })
        });
        let are_single = groups.members.iter().all(|members| members.len() == 1);
        section
            .hiding_if(are_single, "members")
            .hiding_if_empty("low high")
            .sparing("members")
            .previewing(MOST_CHARTED)
            .charting(Chart::Rates(bars.collect()))
    }
}
