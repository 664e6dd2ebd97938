//! The few sentences that sum the findings up.

use itertools::Itertools;

use super::equilibrium::{Equilibrium, MOST_IN_PLAY};
use super::findings::{Findings, Picks};
use crate::kinds::duels::groups::By;
use crate::model::words::{count, percent};

impl Findings<'_> {
    pub fn sentences(&self) -> Vec<String> {
        let all = [
            Some(self.fighters.extremes()),
            Some(self.of_mix()),
            self.of_groups(),
            Some(self.of_the_needless()),
            self.of_stats(),
        ];
        all.into_iter().flatten().collect()
    }

    fn of_mix(&self) -> String {
        let Some(Equilibrium {
            shares,
            may_have_others,
        }) = &self.fighters.equilibrium
        else {
            return format!(
                "No best mix was found: over {MOST_IN_PLAY} fighters may be worth a share."
            );
        };
        let picked = self
            .fighters
            .ranked
            .iter()
            .filter(|&&pick| shares[pick] > 0.0);
        let picked = picked
            .sorted_by(|&&a, &&b| shares[b].total_cmp(&shares[a]))
            .collect_vec();
        let is_close = |own: usize, foe: usize| {
            let rate = self.scores.record(own, foe).estimate();
            own != foe && (rate.low..=rate.high).contains(&0.5)
        };
        if self.subject.cast.rules.has_chance()
            && let Some(&&first) = picked.first()
            && let Some(foe) = (0..shares.len())
                .find(|&foe| (picked.len() == 1 || shares[foe] > 0.0) && is_close(first, foe))
        {
            let [first, foe] = [first, foe].map(|pick| &self.fighters.names[pick]);
            return format!(
                "{first} leads the best mix, but is too close to {foe} for these trials to tell."
            );
        }
        let listed = picked
            .iter()
            .map(|&&pick| format!("{} {}", self.fighters.names[pick], percent(shares[pick])));
        let sentence = match picked[..] {
            [&only] => format!(
                "{} dominates: no other pick beats it.",
                self.fighters.names[only]
            ),
            _ => format!(
                "Nobody dominates. The mix that no pick beats has {}, led by {}.",
                count(picked.len(), "fighter"),
                listed.take(4).join(", ")
            ),
        };
        sentence
            + if *may_have_others {
                " It may not be the only one."
            } else {
                ""
            }
    }

    fn of_groups(&self) -> Option<String> {
        let groups = &self.subject.groups;
        (groups.by != By::Each && groups.count() > 1)
            .then(|| format!("By {}: {}", groups.basis(), self.groups.extremes()))
    }

    fn of_the_needless(&self) -> String {
        let needless = self
            .fighters
            .ranked
            .iter()
            .filter_map(|&own| Some((own, self.dominators[own]?)))
            .collect_vec();
        let nor_dearer = if self.costs.is_some() {
            ", nor dearer"
        } else {
            ""
        };
        let Some(&(own, better)) = needless.first() else {
            return format!(
                "Each has its use: for none is there another who is no worse against anyone{nor_dearer}."
            );
        };
        let ([own, better], size) = (
            [own, better].map(|fighter| &self.fighters.names[fighter]),
            self.scores.size,
        );
        format!(
            "Never worth picking: {} of {size}. The best of them is {own}, since {better} is no worse against anyone{nor_dearer}.",
            needless.len()
        )
    }

    fn of_stats(&self) -> Option<String> {
        let (name, worth) = self.stats.first()?;
        let worth = worth.filter(|worth| worth.abs() >= 0.0005)?;
        let verb = if worth > 0.0 { "gains" } else { "loses" };
        Some(format!(
            "The stat that matters most is {name}: a tenth more {verb} {:.1} points of win rate.",
            100.0 * worth.abs()
        ))
    }
}

impl Picks {
    fn extremes(&self) -> String {
        let [best, worst] = [0, self.ranked.len() - 1].map(|rank| self.ranked[rank]);
        let [most, least] = [best, worst].map(|pick| percent(self.records[pick].rate()));
        match most == least {
            true => format!("All win {most} of their duels."),
            false => format!(
                "{} wins most, with {most}, and {} least, with {least}.",
                self.names[best], self.names[worst]
            ),
        }
    }
}
