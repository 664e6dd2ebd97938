//! What a little more of a stat is worth.

use itertools::Itertools;

use super::BalanceSubject;
use super::scores::{PlaySettings, Scores};
use crate::error::{Reason, Result};

/// What a fighter's win rate gains, on average, if it alone has one step more of an attribute.
pub struct StatWorth<'a> {
    pub name: &'a str,
    /// `+10%`, `+1` or `+1 to +6`.
    pub step: String,
    /// Or why the rules do not work after the step.
    pub gain: Result<f64>,
}

impl<'a> StatWorth<'a> {
    /// The step is a tenth. Whole numbers take a whole one of at least 1, since a smaller one may cross no number that a die shows.
    pub fn of(subject: &'a BalanceSubject, attribute: usize, play: PlaySettings) -> Result<Self> {
        let values = subject
            .numbers(attribute)?
            .into_iter()
            .flatten()
            .collect_vec();
        let is_whole = values.iter().all(|value| value.fract() == 0.0);
        let step = |value: f64| match is_whole {
            true => (value.abs() / 10.0).round().max(1.0),
            false => value.abs() / 10.0,
        };
        let gain = match gain(subject, attribute, &step, play) {
            Err(error) if error.reason != Reason::Failed => return Err(error),
            gain => gain,
        };
        let steps = values
            .iter()
            .map(|value| step(*value))
            .minmax()
            .into_option();
        Ok(Self {
            name: &subject.roster.attributes[attribute].name,
            step: match steps.filter(|_| is_whole) {
                Some((least, most)) if least == most => format!("+{least}"),
                Some((least, most)) => format!("+{least} to +{most}"),
                None => "+10%".to_owned(),
            },
            gain,
        })
    }

    pub fn known_gain(&self) -> Option<f64> {
        self.gain.as_ref().ok().copied()
    }
}

fn gain(
    subject: &BalanceSubject,
    attribute: usize,
    step: &dyn Fn(f64) -> f64,
    play: PlaySettings,
) -> Result<f64> {
    let originals = &subject.cast;
    let mut fighters = originals.fighters.clone();
    for mut copy in originals.fighters.clone() {
        copy.values = copy
            .values
            .changing(attribute, |value| value + step(value))?;
        fighters.push(copy);
    }
    let cast = subject.recast(originals.rules.clone(), fighters)?;
    let scores = Scores::of_copies(&cast.into(), play)?;
    // Unchanged copies would have a total lead of exactly 0.
    let lead: i64 = (0..originals.size())
        .map(|own| scores.total_lead(own))
        .sum();
    Ok(lead as f64 / (4 * originals.pairs() * u64::from(play.trials)) as f64)
}
