//! The few sentences that sum the findings up.

use itertools::Itertools;

use super::equilibrium::MOST_IN_PLAY;
use super::findings::{Findings, PickResults};
use crate::kinds::duels::groups::By;
use crate::model::words::{count, percent};
use crate::sorting::OrderInPlace;

impl Findings<'_> {
    pub fn sentences(&self) -> Vec<String> {
        let all = [
            Some(self.fighters.extremes()),
            Some(self.of_mix()),
            self.of_groups(),
            Some(self.of_the_dominated()),
            self.of_stats(),
        ];
        all.into_iter().flatten().collect()
    }

    fn of_mix(&self) -> String {
        let Some(mix) = &self.fighters.equilibrium else {
            return format!(
                "No best mix was found: over {MOST_IN_PLAY} fighters may be worth a share."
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
                "{first} leads the best mix, but is too close to {foe} for these trials to tell."
            );
        }
        let listed = |&pick: &usize| format!("{} {}", names[pick], percent(shares[pick]));
        let mut sentence = match picked[..] {
            [only] => format!("{} dominates: no other pick beats it.", names[only]),
            _ => format!(
                "Nobody dominates. The mix that no pick beats has {}, led by {}.",
                count(picked.len(), "fighter"),
                picked.iter().take(4).map(listed).join(", ")
            ),
        };
        if mix.may_have_others {
            sentence += " It may not be the only one.";
        }
        sentence
    }

    fn of_groups(&self) -> Option<String> {
        let groups = &self.subject.groups;
        (groups.by != By::Each && groups.count() > 1)
            .then(|| format!("By {}: {}", groups.basis(), self.groups.extremes()))
    }

    fn of_the_dominated(&self) -> String {
        let dominated = |&own: &usize| Some((own, self.dominators[own]?));
        let ranked = self.fighters.ranked.iter();
        let needless = ranked.filter_map(dominated).collect_vec();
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
        let [own, better] = [own, better].map(|fighter| &self.fighters.names[fighter]);
        let size = self.scores.size;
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

impl PickResults {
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
