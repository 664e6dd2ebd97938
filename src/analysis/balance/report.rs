//! The findings as tables and charts.

use super::findings::{Findings, PickResults};
use super::rivals::best_counter;
use super::stats::StatWorth;
use crate::error::{Error, Result};
use crate::kinds::duels::groups::{By, MOST_CHARTED, WinRecord, heat_map, one_group_note};
use crate::model::words::{count, first_few, thousands};
use crate::model::{Cell, Table, Tally, Value, row};
use crate::report::{Audience, Chart, Report, Section, tally_cells};

pub const FAIR_AT_A_COST: &str = "Fair is the win rate if wins went by cost: a fighter of cost 3 would beat one of cost 1 three times in four.";
/// Each tier with its least win rate, in percent.
const TIERS: [(&str, u64); 5] = [("S", 80), ("A", 60), ("B", 40), ("C", 20), ("D", 0)];
/// The section `pairs` has two rows for each pair, so a larger cast has it only if it is asked for.
const MOST_PAIRED_UNASKED: usize = 100;
const MOST_PAIRED: usize = 1000;
const PREVIEWED: usize = 15;

/// Whether the section `pairs` is filled, given the section that is asked for.
pub fn has_pairs(size: usize, asked: Option<&str>) -> Result<bool> {
    match asked.is_some_and(|key| key.eq_ignore_ascii_case("pairs")) {
        true if size > MOST_PAIRED => Err(Error::usage(format!(
            "the section pairs is for up to {} fighters",
            thousands(MOST_PAIRED)
        ))
        .hint("take fewer, or record a royale and read its duels in SQL")),
        is_asked => Ok(is_asked || size <= MOST_PAIRED_UNASKED),
    }
}

fn tier(tally: Tally) -> &'static str {
    let reaches =
        |(_, least): &(&str, u64)| 50 * (2 * tally.wins + tally.ties) >= least * tally.duels();
    TIERS
        .into_iter()
        .find(reaches)
        .map_or("D", |(name, _)| name)
}

/// Each of these against each other, both ways round.
fn ordered_pairs(picks: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    itertools::iproduct!(picks.iter().copied(), picks.iter().copied()).filter(|(a, b)| a != b)
}

impl Findings<'_> {
    pub fn report(&self, top: Option<usize>, has_pairs: bool) -> Report {
        let (cast, trials) = (&self.subject.cast, self.scores.trials);
        let title = format!(
            "Balance of {}: roster {}, rules {}",
            count(cast.size(), "fighter"),
            self.subject.roster.name,
            cast.rules.name()
        );
        let sections = vec![
            self.fighters(top),
            self.groups(),
            self.matchups(),
            self.pairs(has_pairs),
            self.cycles(),
            self.stats(),
        ];
        let times = count(trials, "time");
        let basis = format!("Each pair fought {times}; low and high are a 95% interval.");
        let mut report = Report::new(title, "fighters", sections)
            .leading(self.sentences())
            .leading(self.has_chance().then_some(basis));
        report.warnings.extend(self.subject.groups.warning.clone());
        report.warnings.extend(self.stats.iter().filter_map(|stat| {
            let cause = format!(
                "the rules do not work with {} of `{}`",
                stat.step, stat.name
            );
            Some(Error::failed(cause).details([&stat.gain.as_ref().err()?.cause]))
        }));
        report
    }

    fn has_chance(&self) -> bool {
        self.subject.cast.rules.has_chance()
    }

    /// `wins losses ties win_rate low high`.
    fn figures(&self, record: WinRecord) -> Vec<Cell> {
        let rate = record.interval_cells(self.has_chance());
        [tally_cells(record.tally), rate].concat()
    }

    fn fighters(&self, top: Option<usize>) -> Section {
        let (picks, cast) = (&self.fighters, &self.subject.cast);
        let (names, records, ranked) = (&picks.names, &picks.records, &picks.ranked);
        let tiers = TIERS.map(|(name, _)| {
            let members = ranked
                .iter()
                .filter(|&&own| tier(records[own].tally) == name);
            (name, members.map(|&own| names[own].clone()).collect())
        });
        let columns = "name fighter_id win_rate low high tier best_counter dominated_by \
                       equilibrium cost class best_counter_id dominated_by_id fair";
        let mut section = Section::empty("fighters", "Fighters, the strongest first", columns);
        section.charts.push(Chart::Tiers(tiers.into()));
        let cost = |own: usize| self.costs.as_ref().and_then(|(_, costs)| costs[own]);
        for &own in ranked.iter().take(top.unwrap_or(usize::MAX)) {
            let rivals = [
                best_counter(&self.scores, ranked, own),
                self.dominators[own],
            ];
            let [counter, dominator] = rivals.map(|rival| rival.map(|at| &names[at]));
            let [counter_id, dominator_id] = rivals.map(|at| at.map(|at| cast.fighters[at].id));
            let (share, price) = (picks.share(own), cost(own).map(Value::Number));
            let class = &cast.rules.class(cast.classes[own]).name;
            section.push_row([
                row![&cast.fighters[own].name, cast.fighters[own].id],
                records[own].interval_cells(self.has_chance()),
                row![tier(records[own].tally), counter, dominator],
                row![share.map(Cell::Share), price, class],
                row![
                    counter_id,
                    dominator_id,
                    self.fair_rates.as_ref().map(|fair| Cell::Share(fair[own]))
                ],
            ]);
        }
        if let Some((attribute, _)) = self.costs {
            let point = |own: usize| Some((names[own].clone(), cost(own)?, records[own].rate()));
            let points = (0..names.len()).filter_map(point).collect();
            let across = attribute.to_owned();
            section.charts.push(Chart::Scatter { across, points });
            section
                .notes
                .extend(self.fair_rates.is_some().then(|| FAIR_AT_A_COST.into()));
        }
        section
            .hiding("class best_counter_id dominated_by_id")
            .sparing("fighter_id best_counter dominated_by equilibrium win_rate")
            .hiding_if(!self.subject.has_namesakes(), "fighter_id")
            .hiding_if_empty("low high best_counter dominated_by equilibrium cost fair")
            .titling(&[
                ("win_rate", "wins"),
                ("best_counter", "counter"),
                ("equilibrium", "picked"),
            ])
            .previewing(top.unwrap_or(PREVIEWED))
            .noting("Its counter is the foe that beats it most often. Picked is how often to choose it, at random, to win at least half whatever the other player chooses: the Nash equilibrium.")
    }

    fn groups(&self) -> Section {
        let (picks, groups) = (&self.groups, &self.subject.groups);
        let (names, records) = (&picks.names, &picks.records);
        let columns = "group members wins losses ties win_rate low high equilibrium";
        let title = format!("Win rates by {}", groups.basis());
        let mut section = Section::empty("groups", title, columns);
        for &own in &picks.ranked {
            let share = match groups.by {
                By::Each => self.fighters.share(groups.members[own][0]),
                By::Class | By::Attributes(_) => picks.share(own),
            };
            let who = row![&names[own], groups.members[own].len()];
            let figures = self.figures(records[own]);
            section.push_row([who, figures, row![share.map(Cell::Share)]]);
        }
        let bar = |&own: &usize| (names[own].clone(), records[own].bar(self.has_chance()));
        let bars = picks.ranked.iter().take(MOST_CHARTED).map(bar);
        let note = match (groups.count(), &picks.equilibrium) {
            (1, _) if records[0].tally.duels() == 0 => one_group_note(),
            (_, Some(mix)) if mix.may_have_others => {
                "Duels within a group are left out. There may be other equilibria.".into()
            }
            _ => "Duels within a group are left out.".into(),
        };
        if groups.by == By::Each || records.iter().all(|record| record.tally.duels() == 0) {
            section.audience = Audience::Programs;
        }
        section
            .hiding("wins losses ties")
            .sparing("members equilibrium")
            .hiding_if_empty("low high equilibrium")
            .titling(&[("equilibrium", "picked")])
            .previewing(MOST_CHARTED)
            .charting(Chart::Rates(bars.collect()))
            .noting(note)
    }

    fn matchups(&self) -> Section {
        let PickResults { names, ranked, .. } = &self.groups;
        let title = format!("Matchups by {}", self.subject.groups.basis());
        let columns = "group foe wins losses ties win_rate low high";
        let mut section = Section::empty("matchups", title, columns).only_for(Audience::Pages);
        for (own, foes) in ordered_pairs(&ranked[..self.matchups.len()]) {
            let who = row![&names[own], &names[foes]];
            section.push_row([who, self.figures(self.matchups[own][foes])]);
        }
        let rate = |own: usize, foes: usize| self.matchups.get(own)?[foes].tally.win_rate();
        section.charts.extend(heat_map(names, ranked, &rate));
        section
            .hiding_if_empty("low high")
            .sparing("ties losses wins")
    }

    fn pairs(&self, is_filled: bool) -> Section {
        let PickResults { names, ranked, .. } = &self.fighters;
        let columns = "name fighter_id foe_name foe_id wins losses ties win_rate low high";
        let mut section = Section::empty("pairs", "Fighter against fighter", columns);
        for (own, foe) in ordered_pairs(if is_filled { ranked } else { &[] }) {
            let [a, b] = [own, foe].map(|at| &self.subject.cast.fighters[at]);
            let who = row![&a.name, a.id, &b.name, b.id];
            section.push_row([who, self.figures(self.scores.record(own, foe))]);
        }
        let chart = heat_map(names, ranked, &|own, foe| Some(self.scores.rate(own, foe)));
        section.audience = match chart {
            Some(_) => Audience::Pages,
            None => Audience::Programs,
        };
        section.charts.extend(chart);
        section
            .hiding("fighter_id foe_id")
            .hiding_if_empty("low high")
            .sparing("ties losses wins")
    }

    fn cycles(&self) -> Section {
        let title = "Cycles: a beats b, who beats c, who beats a";
        let columns = "among a b c a_beats_b b_beats_c c_beats_a";
        let mut section = Section::empty("cycles", title, columns);
        let mut add = |among: &str, picks: &PickResults, rate: &dyn Fn(usize, usize) -> f64| {
            for &cycle @ [a, b, c] in &picks.cycles {
                let names = cycle.map(|pick| Cell::from(&picks.names[pick]));
                let rates = [(a, b), (b, c), (c, a)].map(|(own, foe)| Cell::Share(rate(own, foe)));
                section.push_row([row![among], names.to_vec(), rates.to_vec()]);
            }
        };
        add("groups", &self.groups, &|a, b| self.matchups[a][b].rate());
        add("fighters", &self.fighters, &|a, b| self.scores.rate(a, b));
        section
            .hiding_if(self.groups.cycles.is_empty(), "among")
            .titling(&[
                ("a_beats_b", "a v b"),
                ("b_beats_c", "b v c"),
                ("c_beats_a", "c v a"),
            ])
            .previewing(3)
    }

    fn stats(&self) -> Section {
        let row =
            |stat: &StatWorth| row![stat.name, stat.known_gain().map(Cell::Share), &stat.step];
        let table = Table::new("attribute gain step", self.stats.iter().map(row));
        let section = Section::new(
            "stats",
            "The win rate that one step more of a stat gains",
            table,
        );
        let (attributes, measured) = (&self.subject.roster.attributes, self.subject.stats());
        let others = self
            .subject
            .cast
            .rules
            .reads(attributes)
            .into_iter()
            .filter(|at| !measured.contains(at));
        match &*first_few(others.map(|at| &attributes[at].name), 12) {
            "" => section,
            names => section.noting(format!(
                "The rules also read {names}. Only numbers are measured."
            )),
        }
        .leading_with("attribute step")
    }
}
