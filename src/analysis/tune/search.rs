//! Measures each knob's effect, steps towards the band, and keeps a step that helps.
//!
//! Every royale of the search has the same dice, so a difference is the knobs' doing. What it finds is
//! then measured on other dice, since it has been fitted to these.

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

/// The share of the band that each attempt aims for. From the third on, they start from a shaken setting.
const ATTEMPTS: [f64; 5] = [0.5, 0.85, 0.7, 0.7, 0.7];
/// Of a knob's range.
const FIRST_REACH: f64 = 0.3;
const LEAST_REACH: f64 = 0.01;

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
    fn run(&mut self) -> Result<Ending, Halt> {
        let knobs = &self.tuning.knobs;
        let mut start = knobs.iter().map(Knob::first_value).collect_vec();
        for (attempt, share) in (0..).zip(ATTEMPTS) {
            if attempt >= 2 {
                let mut dice = Dice::new(self.play.seed, Purpose::Scatter, attempt);
                let shake = |(knob, value): (&Knob, &f64)| {
                    knob.value(
                        knob.position(*value)
                            + dice.between(-100, 100) as f64 * attempt as f64 / 1000.0,
                    )
                };
                start = knobs.iter().zip(&start).map(shake).collect();
            }
            if let Some(point) = self.measure(start.clone())? {
                self.descend(point, share)?;
            }
            if self.best.miss == 0.0 {
                return match self.take_back_small_changes() {
                    Err(Halt::Ended(Ending::OutOfBudget)) => Ok(Ending::Reached),
                    done => done.map(|()| Ending::Reached),
                };
            }
            if self.best.miss.is_finite() {
                start.clone_from(&self.best.values);
            }
        }
        Ok(Ending::Stuck)
    }

    /// Until the band is reached, or steps no longer help.
    fn descend(&mut self, mut here: Point, share: f64) -> Result<(), Halt> {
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

    /// Puts back as many of the smallest changes as the band allows, by halving.
    fn take_back_small_changes(&mut self) -> Result<(), Halt> {
        let (knobs, found) = (&self.tuning.knobs, self.best.values.clone());
        let change = |at: usize| {
            (knobs[at].position(found[at]) - knobs[at].position(knobs[at].first_value())).abs()
        };
        let changed = (0..knobs.len()).filter(|at| change(*at) > 0.0);
        let smallest_first = changed
            .sorted_by(|&a, &b| change(a).total_cmp(&change(b)))
            .collect_vec();
        let (mut fair, mut unfair) = (0, smallest_first.len());
        while unfair - fair > 1 {
            let (count, mut values) = (fair.midpoint(unfair), found.clone());
            smallest_first[..count]
                .iter()
                .for_each(|&at| values[at] = knobs[at].first_value());
            match self
                .measure(values)?
                .filter(|point| point.setting.miss == 0.0)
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
