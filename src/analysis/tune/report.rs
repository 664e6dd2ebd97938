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

    /// In a sentence, and as an error if it is no success.
    fn verdict(&self, outcome: &SearchResult) -> (String, Option<Result<String>>) {
        let (before, after) = (span(&outcome.before), span(&outcome.after));
        let judged = self.subject.groups.judge(&outcome.after, self.band);
        let how = match (outcome.ending, &judged) {
            (StopReason::AlreadyFair, _) => {
                return (
                    format!(
                        "Nothing is changed: the win rates are within the band, from {before}."
                    ),
                    None,
                );
            }
            (StopReason::Interrupted, _) => "Stopped",
            (_, Ok(_)) => "Reached",
            (_, Err(_)) => "Not reached",
        };
        let now = match self.has_changes(outcome) {
            true => format!("were {before}, and are {after}"),
            false => format!("stay {before}, since nothing better was found"),
        };
        let sentence = format!(
            "{how} after {}: the win rates {now}.",
            count(outcome.royales, "royale")
        );
        let failure = match outcome.ending {
            StopReason::Interrupted => Some(Error::interrupted()),
            _ => judged.err().map(|error| error.hint(self.advice(outcome))),
        };
        (sentence, failure.map(Err))
    }

    fn advice(&self, outcome: &SearchResult) -> Message {
        let at_an_end = self
            .variables
            .iter()
            .zip(&outcome.values)
            .filter(|(variable, value)| [variable.value(0.0), variable.value(1.0)].contains(value));
        let keys = first_few(
            at_an_end
                .map(|(variable, _)| variable.key(self.subject))
                .unique(),
            6,
        );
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
        let rows = changed.map(|(variable, &value)| match variable.group() {
            None => row![
                variable.key(self.subject),
                Cell::Null,
                Value::Number(variable.start),
                Value::Number(value)
            ],
            Some(group) => row![
                variable.key(self.subject),
                &self.subject.groups.names[group],
                Value::Number(1.0),
                Cell::Rounded(value, 3)
            ],
        });
        let section = Section::new(
            "changes",
            if self.has_changes(outcome) {
                "Changes"
            } else {
                "No changes"
            },
            Table::new("key group before after", rows),
        )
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

    /// Then the new values say it better than the factors do.
    fn has_only_own_factors(&self) -> bool {
        let members = &self.subject.groups.members;
        self.variables.iter().all(|variable| {
            variable
                .group()
                .is_some_and(|group| members[group].len() == 1)
        })
    }

    fn new_values(&self, outcome: &SearchResult) -> Result<Section> {
        let mut rows = Vec::new();
        for (old, new) in self
            .subject
            .cast
            .fighters
            .iter()
            .zip(self.fighters(&outcome.values)?)
        {
            let values = itertools::izip!(
                &self.subject.roster.attributes,
                old.values.unpack()?,
                new.values.unpack()?
            );
            let changed = values.filter(|(_, before, after)| before != after);
            rows.extend(changed.map(|(attribute, before, after)| {
                row![&old.name, old.id, &attribute.name, before, after]
            }));
        }
        Ok(Section::new(
            "fighters",
            "New values",
            Table::new("name fighter_id attribute before after", rows),
        )
        .hiding_if(!self.subject.has_namesakes(), "fighter_id")
        .sparing("fighter_id")
        .previewing(20)
        .only_for(if self.has_only_own_factors() {
            Audience::Everyone
        } else {
            Audience::Pages
        }))
    }

    fn groups(&self, SearchResult { before, after, .. }: &SearchResult) -> Section {
        let (groups, has_chance) = (&self.subject.groups, self.subject.cast.rules.has_chance());
        let ranked = strongest_first(before);
        let rows = ranked.iter().map(|&group| {
            let facts = row![
                &groups.names[group],
                groups.members[group].len(),
                before[group].rate_cell()
            ];
            [facts, after[group].interval_cells(has_chance)].concat()
        });
        let bars = ranked.iter().take(MOST_CHARTED / 2).flat_map(|&group| {
            [("before", before), ("after", after)].map(|(when, records)| {
                (
                    format!("{}, {when}", groups.names[group]),
                    records[group].bar(has_chance),
                )
            })
        });
        Section::new(
            "groups",
            format!("Win rates by {}", groups.basis()),
            Table::new("group members before after low high", rows),
        )
        .hiding_if(
            groups.members.iter().all(|members| members.len() == 1),
            "members",
        )
        .hiding_if_empty("low high")
        .sparing("members")
        .previewing(MOST_CHARTED)
        .charting(Chart::Rates(bars.collect()))
    }
}
