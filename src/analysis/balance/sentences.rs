//! The few sentences that sum the findings up.

use itertools::Itertools;

use super::equilibrium::MOST_IN_PLAY;
use super::findings::{Findings, PickResults};
use crate::kinds::duels::groups::By;
use crate::model::words::{count, first_few, full_stop, percent};
use crate::sorting::OrderInPlace;

const MOST_NAMED: usize = 4;

impl Findings<'_> {
    pub fn sentences(&self) -> Vec<String> {
        let all = [
            Some(self.fighters.extremes()),
            Some(self.of_best_picks()),
            self.of_groups(),
            Some(self.of_the_dominated()),
            self.of_costs(),
            self.of_stats(),
        ];
        all.into_iter().flatten().collect()
    }

    fn of_best_picks(&self) -> String {
        let Some(mix) = &self.fighters.equilibrium else {
            return format!(
                "No equilibrium was found: over {MOST_IN_PLAY} fighters may be worth picking."
            );
        };
        let (names, shares) = (&self.fighters.names, &mix.shares);
        let mut picked = self.fighters.ranked.clone();
        picked.retain(|&pick| shares[pick] > 0.0);
        picked.order_by(|&a, &b| shares[b].total_cmp(&shares[a]));
        let is_close = |own: usize, foe: usize| {
            let rate = self.scores.record(own, foe).estimate();
            own != foe && (rate.low..=rate.high).contains(&0.5)
        };
        if self.subject.cast.rules.has_chance()
            && let Some(&first) = picked.first()
            && let Some(foe) = (0..shares.len())
                .find(|&foe| (picked.len() == 1 || shares[foe] > 0.0) && is_close(first, foe))
        {
            let [first, foe] = [first, foe].map(|pick| &names[pick]);
            return format!(
                "{first} may be the best pick, but is too close to {foe} for these trials to tell."
            );
        }
        let listed =
            |picks: &[usize]| first_few(picks.iter().map(|&pick| &names[pick]), MOST_NAMED);
        let ranked = || self.fighters.ranked.iter().copied();
        let unbeaten = ranked().filter(|&own| ranked().all(|foe| self.scores.lead(own, foe) >= 0));
        match unbeaten.collect_vec()[..] {
            [] => {
                let share = |&pick: &usize| format!("{} {}", names[pick], percent(shares[pick]));
                let others = if mix.may_have_others {
                    " There may be others."
                } else {
                    ""
                };
                format!(
                    "Every fighter has a counter. The Nash equilibrium picks among {}, led by {}.{others}",
                    count(picked.len(), "fighter"),
                    picked.iter().take(MOST_NAMED).map(share).join(", ")
                )
            }
            [only] => match &ranked()
                .filter(|&foe| foe != only && self.scores.lead(only, foe) == 0)
                .collect_vec()[..]
            {
                [] => format!("{} dominates: it beats every other fighter.", names[only]),
                level => full_stop(format!(
                    "Nobody beats {}, but it ties with {}",
                    names[only],
                    listed(level)
                )),
            },
            ref all => full_stop(format!(
                "Nobody beats these {}, who tie with each other: {}",
                all.len(),
                listed(all)
            )),
        }
    }

    fn of_groups(&self) -> Option<String> {
        let groups = &self.subject.groups;
        (groups.by != By::Each && groups.count() > 1)
            .then(|| format!("By {}: {}", groups.basis(), self.groups.extremes()))
    }

    fn of_the_dominated(&self) -> String {
        let dominated = |&own: &usize| Some((own, self.dominators[own]?));
        let needless = self
            .fighters
            .ranked
            .iter()
            .filter_map(dominated)
            .collect_vec();
        let at_its_cost = if self.costs.is_some() {
            ", and costs no more"
        } else {
            ""
        };
        let Some(&(own, better)) = needless.first() else {
            return format!(
                "Nobody is dominated, which would mean that another fighter does at least as well against every foe{at_its_cost}."
            );
        };
        let [own, better] = [own, better].map(|fighter| &self.fighters.names[fighter]);
        format!(
            "Dominated, and so never worth picking: {} of {}. The best of them is {own}: {better} does at least as well against every foe{at_its_cost}.",
            needless.len(),
            self.scores.size
        )
    }

    fn of_costs(&self) -> Option<String> {
        let fair = self.fair_rates.as_ref()?;
        let gaps = (0..fair.len()).map(|own| (self.fighters.records[own].rate() - fair[own], own));
        let ((below, worst), (above, best)) = gaps.minmax().into_option()?;
        let [best, worst] = [best, worst].map(|own| {
            let (name, rate) = (&self.fighters.names[own], self.fighters.records[own].rate());
            format!(
                "{name}, which wins {} where {} is fair",
                percent(rate),
                percent(fair[own])
            )
        });
        (above - below >= 0.001).then(|| format!("The best buy is {best}. The worst is {worst}."))
    }

    fn of_stats(&self) -> Option<String> {
        let stat = self.stats.first()?;
        let gain = stat.known_gain().filter(|gain| gain.abs() >= 0.0005)?;
        let verb = if gain > 0.0 { "gains" } else { "loses" };
        Some(format!(
            "The stat that matters most is {}: one step more ({}) {verb} {:.1} points of win rate.",
            stat.name,
            stat.step,
            100.0 * gain.abs()
        ))
    }
}

impl PickResults {
    fn extremes(&self) -> String {
        let rate = |pick: usize| self.records[pick].rate();
        let [most, least] = [0, self.ranked.len() - 1].map(|rank| rate(self.ranked[rank]));
        let with = |wanted: f64| {
            self.ranked
                .iter()
                .filter(move |&&pick| rate(pick) == wanted)
        };
        let [best, worst] = [most, least]
            .map(|wanted| first_few(with(wanted).map(|&pick| &self.names[pick]), MOST_NAMED));
        let verb = if with(most).count() == 1 {
            "wins"
        } else {
            "win"
        };
        match [most, least].map(percent) {
            [most, least] if most == least => format!("All win {most} of their duels."),
            [most, least] => {
                format!("{best} {verb} most, with {most}, and {worst} least, with {least}.")
            }
        }
    }
}
