//! Measures each knob's effect, steps towards the band, and keeps a step that helps.
//!
//! Every royale of the search has the same dice, so a difference is the knobs' doing. What it finds is
//! then measured on other dice, since it has been fitted to these.

use std::collections::BTreeMap;

use itertools::Itertools;
use nalgebra::{DMatrix, DVector};

use super::Tuning;
use super::knobs::Knob;
use super::step::{Aim, Ground, logit};
use crate::analysis::balance::scores::{Play, Record, Scores};
use crate::error::{Error, Fault, Result};
use crate::model::Seed;
use crate::rng::{Dice, Purpose};
use crate::rules::Cast;

/// Of a knob's range.
const FIRST_REACH: f64 = 0.3;
const LEAST_REACH: f64 = 0.01;
const MOST_CHASES: usize = 40;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    /// Nothing needed to change.
    AlreadyFair,
    Reached,
    Stuck,
    OutOfBudget,
    /// Then the figures are those of the search's own dice.
    Interrupted,
}

pub struct Outcome {
    /// One for each knob.
    pub values: Vec<f64>,
    /// By group.
    pub before: Vec<Record>,
    pub after: Vec<Record>,
    pub ending: Ending,
    pub royales: u64,
    pub trials: u32,
}

#[derive(Clone)]
struct Setting {
    values: Vec<f64>,
    records: Vec<Record>,
    /// How far it is from the band, with room for chance. 0 is inside.
    miss: f64,
}

/// A setting with what is needed to measure slopes around it.
struct Point {
    setting: Setting,
    logits: DVector<f64>,
    scores: Scores,
}

struct Search<'a> {
    tuning: &'a Tuning<'a>,
    play: Play<'a>,
    improved: &'a dyn Fn(u64, &[Record]),
    budget: u64,
    royales: u64,
    best: Setting,
}

type Way<'a> = fn(&mut Search<'a>, Vec<f64>) -> Result<(), Halt>;

enum Halt {
    Ended(Ending),
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        match error.fault {
            Fault::Interrupted => Self::Ended(Ending::Interrupted),
            _ => Self::Failed(error),
        }
    }
}

impl Tuning<'_> {
    /// `play` is for the figures before and after. The search has `budget` royales besides those two.
    /// `improved` is told the royales so far and the groups' records, whenever a changed setting is the best yet.
    pub fn search(
        &self,
        play: Play,
        budget: u64,
        improved: &dyn Fn(u64, &[Record]),
    ) -> Result<Outcome> {
        let groups = &self.subject.groups;
        let measure = |values: &[f64]| {
            Ok::<_, Error>(groups.records(&Scores::of(&self.cast(values)?, play)?))
        };
        let (values, before) = (self.starts(), measure(&self.starts())?);
        let unchanged = Outcome {
            values,
            after: before.clone(),
            before,
            ending: Ending::AlreadyFair,
            royales: 0,
            trials: play.trials,
        };
        if groups.judge(&unchanged.before, self.band).is_ok() {
            return Ok(unchanged);
        }
        let seed = Seed(Dice::new(play.seed, Purpose::Trial, 0).below(i64::MAX as u64) as i64);
        let best = Setting {
            values: self.starts(),
            records: unchanged.before.clone(),
            miss: f64::INFINITY,
        };
        let mut search = Search {
            tuning: self,
            play: Play { seed, ..play },
            improved,
            budget,
            royales: 0,
            best,
        };
        let mut ending = match search.run() {
            Ok(ending) | Err(Halt::Ended(ending)) => ending,
            Err(Halt::Failed(error)) => return Err(error),
        };
        let Setting {
            values, records, ..
        } = search.best;
        let after = match measure(&values) {
            Err(error) if error.fault == Fault::Interrupted => {
                ending = Ending::Interrupted;
                records
            }
            fresh => fresh?,
        };
        Ok(Outcome {
            values,
            after,
            ending,
            royales: search.royales,
            ..unchanged
        })
    }
}

impl Search<'_> {
    /// Following the slopes mostly does it. The other ways get off the flat, where a group wins all or nothing.
    fn run(&mut self) -> Result<Ending, Halt> {
        let start = self
            .tuning
            .knobs
            .iter()
            .map(Knob::first_value)
            .collect_vec();
        self.descend(start.clone(), 0.5)?;
        let ways: [Way; 6] = [
            Self::chase,
            Self::settle,
            Self::scan,
            Self::settle,
            |search, from| search.shake(from, 2),
            |search, from| search.shake(from, 4),
        ];
        for way in ways {
            if self.best.miss > 0.0 {
                way(
                    self,
                    if self.best.miss.is_finite() {
                        self.best.values.clone()
                    } else {
                        start.clone()
                    },
                )?;
            }
        }
        let ending = if self.best.miss == 0.0 {
            Ending::Reached
        } else {
            Ending::Stuck
        };
        match self.take_back_small_changes() {
            Err(Halt::Ended(Ending::OutOfBudget)) => Ok(ending),
            done => done.map(|()| ending),
        }
    }

    /// Aims for nearly all of the band, in case only its edge can be reached.
    fn settle(&mut self, from: Vec<f64>) -> Result<(), Halt> {
        self.descend(from, 0.85)
    }

    /// Starts again from up to so many tenths of each range away.
    fn shake(&mut self, from: Vec<f64>, tenths: i64) -> Result<(), Halt> {
        let mut dice = Dice::new(self.play.seed, Purpose::Scatter, tenths as u64);
        let shaken = |(knob, value): (&Knob, f64)| {
            knob.value(
                knob.position(value) + dice.between(-100 * tenths, 100 * tenths) as f64 / 1000.0,
            )
        };
        self.descend(
            self.tuning.knobs.iter().zip(from).map(shaken).collect(),
            0.7,
        )
    }

    /// Tries each knob that is no one group's own along its whole range.
    fn scan(&mut self, mut from: Vec<f64>) -> Result<(), Halt> {
        let Tuning { knobs, subject, .. } = self.tuning;
        for at in knobs.iter().positions(|knob| knob.owner(subject).is_none()) {
            for eighth in 0..=8 {
                from[at] = knobs[at].value(f64::from(eighth) / 8.0);
                self.measure(from.clone())?;
                if self.best.miss == 0.0 {
                    return Ok(());
                }
            }
            from[at] = self.best.values[at];
        }
        Ok(())
    }

    /// Turns each group's own knobs against its excess, whether or not that shows yet. A stride is halved when it overshoots.
    fn chase(&mut self, from: Vec<f64>) -> Result<(), Halt> {
        let Tuning { knobs, subject, .. } = self.tuning;
        let owned = knobs
            .iter()
            .enumerate()
            .filter_map(|(at, knob)| Some((at, knob.owner(subject)?)))
            .collect_vec();
        let Some(mut here) = (if owned.is_empty() {
            None
        } else {
            self.measure(from)?
        }) else {
            return Ok(());
        };
        // Whether more is better is asked of a whole family, since some of it may show no effect even from end to end.
        let (slopes, mut gains) = (self.slopes(&here, 1.0)?, BTreeMap::new());
        owned.iter().for_each(|&(at, group)| {
            *gains.entry(knobs[at].family(subject)).or_insert(0.0) += slopes[(group, at)]
        });
        let mut positions = knobs
            .iter()
            .zip(&here.setting.values)
            .map(|(knob, value)| knob.position(*value))
            .collect_vec();
        let mut strides = vec![0.0f64; knobs.len()];
        for _ in 0..MOST_CHASES {
            let (excess, mut values) = (
                self.aim(&here.setting.records, 0.7).excess(&here.logits),
                here.setting.values.clone(),
            );
            let before = positions.clone();
            for &(at, group) in owned.iter().filter(|(_, group)| excess[*group] != 0.0) {
                let way = -excess[group].signum() * gains[&knobs[at].family(subject)].signum();
                strides[at] = match strides[at] * way {
                    0.0 => 0.1 * way,
                    ..0.0 => -strides[at] / 2.0,
                    _ => (strides[at] * 1.2).clamp(-0.2, 0.2),
                };
                positions[at] = (positions[at] + strides[at]).clamp(0.0, 1.0);
                values[at] = knobs[at].value(positions[at]);
            }
            if self.best.miss == 0.0 || positions == before {
                break;
            }
            let Some(next) = self.measure(values)? else {
                break;
            };
            here = next;
        }
        Ok(())
    }

    /// Until the band is reached, or steps no longer help.
    fn descend(&mut self, from: Vec<f64>, share: f64) -> Result<(), Halt> {
        let Some(mut here) = self.measure(from)? else {
            return Ok(());
        };
        let aim = self.aim(&here.setting.records, share);
        let (mut reach, mut slow_steps) = (FIRST_REACH, 0);
        let (mut known, mut is_fresh) = (None, false);
        while self.best.miss > 0.0 && reach >= LEAST_REACH && slow_steps < 3 {
            let slopes = match known.take() {
                Some(slopes) => slopes,
                None => self
                    .slopes(&here, (reach / 2.0).max(0.05))
                    .inspect(|_| is_fresh = true)?,
            };
            let ground = Ground {
                knobs: &self.tuning.knobs,
                values: &here.setting.values,
                logits: &here.logits,
                slopes: &slopes,
            };
            let (values, promised) = ground.step(&aim, reach);
            let (miss, is_new) = (aim.miss(&here.logits), values != here.setting.values);
            let next = if is_new { self.measure(values)? } else { None };
            match next.filter(|next| aim.miss(&next.logits) < miss) {
                Some(next) => {
                    let gain = miss - aim.miss(&next.logits);
                    slow_steps += usize::from(gain < miss / 50.0);
                    // Slopes serve for as long as they keep half their promise.
                    known = (gain >= (miss - promised) / 2.0).then_some(slopes);
                    (here, is_fresh) = (next, false);
                }
                None if is_fresh => (known, reach) = (Some(slopes), reach / 2.0),
                None => {}
            }
        }
        Ok(())
    }

    /// A share of the band, after taking off what fresh dice may move each group by.
    fn aim(&self, records: &[Record], share: f64) -> Aim {
        let (band, has_chance) = (
            self.tuning.band,
            self.tuning.subject.cast.rules.has_chance(),
        );
        let bounds = |record: &Record| {
            [band.low, band.high].map(|end| {
                let room = end / 100.0 - 0.5;
                let for_chance = if has_chance {
                    (3.5 * record.error()).min(room.abs() / 2.0)
                } else {
                    0.0
                };
                logit(0.5 + share * (room - for_chance.copysign(room)))
            })
        };
        Aim(records.iter().map(bounds).collect())
    }

    fn spend(&mut self, royales: u64) -> Result<(), Halt> {
        if self.royales + royales > self.budget {
            return Err(Halt::Ended(Ending::OutOfBudget));
        }
        self.royales += royales;
        Ok(())
    }

    /// `None` for values under which the rules do not work. The best setting is remembered.
    fn measure(&mut self, values: Vec<f64>) -> Result<Option<Point>, Halt> {
        self.spend(1)?;
        let Some(scores) = workable(
            self.tuning
                .cast(&values)
                .and_then(|cast| Scores::of(&cast, self.play)),
        )?
        else {
            return Ok(None);
        };
        let records = self.tuning.subject.groups.records(&scores);
        let logits = DVector::from_iterator(
            records.len(),
            records.iter().map(|record| logit(record.rate())),
        );
        let setting = Setting {
            miss: self.aim(&records, 1.0).miss(&logits),
            values,
            records,
        };
        if setting.miss < self.best.miss {
            if setting.values != self.tuning.starts() {
                (self.improved)(self.royales, &setting.records);
            }
            self.best = setting.clone();
        }
        Ok(Some(Point {
            setting,
            logits,
            scores,
        }))
    }

    /// Each from a probe of about this share of its knob's range, towards the middle.
    fn slopes(&mut self, here: &Point, length: f64) -> Result<DMatrix<f64>, Halt> {
        let (knobs, values) = (&self.tuning.knobs, &here.setting.values);
        let probe = |(knob, &value): (&Knob, &f64)| {
            let from = knob.position(value);
            let lengths = [length, 2.0 * length, 4.0 * length, -length, 1.0, -1.0];
            let probes = lengths.map(|length| {
                knob.value(if from <= 0.5 {
                    from + length
                } else {
                    from - length
                })
            });
            probes
                .into_iter()
                .find(|probe| *probe != value)
                .unwrap_or(value)
        };
        let probes = knobs.iter().zip(values).map(probe).collect_vec();
        let probing = |is_moved: &dyn Fn(usize) -> bool| {
            (0..knobs.len())
                .map(|at| if is_moved(at) { probes[at] } else { values[at] })
                .collect_vec()
        };
        let mut slopes = DMatrix::zeros(here.logits.len(), knobs.len());
        let mut note = |at: usize, logits: DVector<f64>| {
            let length = knobs[at].position(probes[at]) - knobs[at].position(values[at]);
            if length != 0.0 {
                slopes.set_column(at, &((logits - &here.logits) / length));
            }
        };
        for at in knobs.iter().positions(|knob| knob.attribute().is_none()) {
            if let Some(point) = self.measure(probing(&|other| other == at))? {
                note(at, point.logits);
            }
            if self.best.miss == 0.0 {
                return Ok(slopes);
            }
        }
        // Changed copies of everyone against the others as they are show all of an attribute's factors at once.
        for attribute in self.tuning.attributes() {
            self.spend(2)?;
            let is_moved = |at: usize| knobs[at].attribute() == Some(attribute);
            let Some(copies) = workable(self.play_copies(values, &probing(&is_moved)))? else {
                continue;
            };
            for (at, group) in (0..knobs.len())
                .filter(|at| is_moved(*at))
                .filter_map(|at| Some((at, knobs[at].group()?)))
            {
                note(at, self.logits_with(here, &copies, group));
            }
        }
        Ok(slopes)
    }

    fn play_copies(&self, values: &[f64], changed: &[f64]) -> Result<Scores> {
        let fighters = [
            self.tuning.fighters(values)?,
            self.tuning.fighters(changed)?,
        ]
        .concat();
        let cast = Cast::new(
            self.tuning.rules(values)?,
            &self.tuning.subject.roster.attributes,
            fighters,
            None,
        )?;
        Scores::of_copies(&cast.into(), self.play)
    }

    /// What they would be if the members of one group were their copies.
    fn logits_with(&self, here: &Point, copies: &Scores, group: usize) -> DVector<f64> {
        let groups = &self.tuning.subject.groups;
        let mut gains = vec![0.0; groups.count()];
        for (&member, (foe, theirs)) in groups.members[group]
            .iter()
            .cartesian_product(groups.memberships.iter().enumerate())
        {
            if !theirs.contains(&group) {
                let gain =
                    f64::from(copies.lead(member, foe) - here.scores.lead(member, foe)) / 2.0;
                gains[group] += gain;
                theirs.iter().for_each(|&other| gains[other] -= gain);
            }
        }
        let logits = here
            .setting
            .records
            .iter()
            .zip(gains)
            .map(|(record, gain)| logit(record.rate() + gain / record.tally.duels().max(1) as f64));
        DVector::from_iterator(groups.count(), logits)
    }

    /// Puts back as many of the smallest changes as make no difference, by halving.
    fn take_back_small_changes(&mut self) -> Result<(), Halt> {
        let (knobs, found) = (&self.tuning.knobs, self.best.values.clone());
        let change = |at: usize| {
            (knobs[at].position(found[at]) - knobs[at].position(knobs[at].first_value())).abs()
        };
        let changed = (0..knobs.len()).filter(|at| change(*at) > 0.0);
        let smallest_first = changed
            .sorted_by(|&a, &b| change(a).total_cmp(&change(b)))
            .collect_vec();
        let bearable = 1.02 * self.best.miss;
        let (mut fair, mut unfair) = (0, smallest_first.len() + usize::from(bearable > 0.0));
        while unfair - fair > 1 {
            let (count, mut values) = (fair.midpoint(unfair), found.clone());
            smallest_first[..count]
                .iter()
                .for_each(|&at| values[at] = knobs[at].first_value());
            match self
                .measure(values)?
                .filter(|point| point.setting.miss <= bearable)
            {
                Some(point) => (self.best, fair) = (point.setting, count),
                None => unfair = count,
            }
        }
        Ok(())
    }
}

/// A setting under which a formula fails is one to stay away from, and no end of the search.
fn workable<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if error.fault == Fault::Failed => Ok(None),
        other => other.map(Some),
    }
}
