//! The findings as tables and charts.

use itertools::Itertools;

use super::findings::{Findings, Picks};
use super::rivals::best_counter;
use crate::error::{Error, Result};
use crate::kinds::duels::groups::{By, MOST_CHARTED, WinRecord, heat_map, one_group_note};
use crate::model::words::{count, thousands};
use crate::model::{Cell, Table, Tally, Value, row};
use crate::report::{Audience, Chart, Report, Section};

/// Each from its least win rate, in percent.
const TIERS: [(&str, u64); 5] = [("S", 80), ("A", 60), ("B", 40), ("C", 20), ("D", 0)];
/// The section `pairs` has a row for each side of each, so a larger cast has it only if it is asked for.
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
        let basis = self.has_chance().then(|| {
            format!(
                "Each pair fought {}; low and high are a 95% interval.",
                count(trials, "time")
            )
        });
        let warnings = self
            .subject
            .groups
            .warning
            .iter()
            .chain(&self.warnings)
            .cloned()
            .collect();
        Report {
            warnings,
            ..Report::new(title, "fighters", sections)
                .leading(self.sentences())
                .leading(basis)
        }
    }

    fn has_chance(&self) -> bool {
        self.subject.cast.rules.has_chance()
    }

    /// `wins losses ties win_rate low high`.
    fn figures(&self, record: WinRecord) -> Vec<Cell> {
        let rate = record.interval_cells(self.has_chance());
        [record.tally_cells(), rate].concat()
    }

    fn fighters(&self, top: Option<usize>) -> Section {
        let (
            Picks {
                names,
                records,
                ranked,
                ..
            },
            cast,
        ) = (&self.fighters, &self.subject.cast);
        let cost = |own: usize| self.costs.as_ref().and_then(|(_, costs)| costs[own]);
        let rows = ranked.iter().take(top.unwrap_or(usize::MAX)).map(|&own| {
            let (fighter, counter) = (&cast.fighters[own], best_counter(&self.scores, ranked, own));
            let rivals = [counter, self.dominators[own]]
                .map(|rival| rival.map(|rival| &cast.fighters[rival]));
            [
                row![&fighter.name, fighter.id],
                records[own].interval_cells(self.has_chance()),
                row![tier(records[own].tally)],
                [counter, self.dominators[own]]
                    .map(|rival| rival.map(|rival| &names[rival]).into())
                    .to_vec(),
                row![
                    self.fighters.share(own).map(Cell::Share),
                    cost(own).map(Value::Number),
                    &cast.rules.class(cast.classes[own]).name
                ],
                rivals
                    .map(|rival| rival.map(|rival| rival.id).into())
                    .to_vec(),
            ]
            .concat()
        });
        let columns = "name fighter_id win_rate low high tier best_counter dominated_by \
                       equilibrium cost class best_counter_id dominated_by_id";
        let tiers = TIERS.map(|(name, _)| {
            let members = ranked
                .iter()
                .filter(|&&own| tier(records[own].tally) == name);
            (name, members.map(|&own| names[own].clone()).collect())
        });
        let mut section = Section::new(
            "fighters",
            "Fighters, the strongest first",
            Table::new(columns, rows),
        )
        .hiding("class best_counter_id dominated_by_id")
        .sparing("fighter_id best_counter dominated_by equilibrium win_rate")
        .hiding_if(!self.subject.has_namesakes(), "fighter_id")
        .hiding_if_empty("low high best_counter dominated_by equilibrium cost")
        .titling(&[
            ("win_rate", "wins"),
            ("best_counter", "counter"),
            ("equilibrium", "mix"),
        ])
        .previewing(top.unwrap_or(PREVIEWED))
        .charting(Chart::Tiers(tiers.into()))
        .noting("A counter beats it most often. The mix is the way to pick that no pick beats.");
        if let Some((attribute, _)) = self.costs {
            let point = |own: usize| Some((names[own].clone(), cost(own)?, records[own].rate()));
            let points = (0..names.len()).filter_map(point).collect();
            section = section.charting(Chart::Scatter {
                across: attribute.to_owned(),
                points,
            });
        }
        section
    }

    fn groups(&self) -> Section {
        let (
            Picks {
                names,
                records,
                ranked,
                equilibrium,
                ..
            },
            groups,
        ) = (&self.groups, &self.subject.groups);
        let share = |own: usize| match groups.by {
            By::Each => self.fighters.share(groups.members[own][0]),
            By::Class | By::Attributes(_) => self.groups.share(own),
        };
        let rows = ranked.iter().map(|&own| {
            [
                row![&names[own], groups.members[own].len()],
                self.figures(records[own]),
                row![share(own).map(Cell::Share)],
            ]
            .concat()
        });
        let table = Table::new(
            "group members wins losses ties win_rate low high equilibrium",
            rows,
        );
        let bars = ranked
            .iter()
            .take(MOST_CHARTED)
            .map(|&own| (names[own].clone(), records[own].bar(self.has_chance())));
        let note = match (groups.count(), equilibrium) {
            (1, _) if records[0].tally.duels() == 0 => one_group_note(),
            (_, Some(mix)) if mix.may_have_others => {
                "Duels within a group are left out. The mix may not be the only one.".into()
            }
            _ => "Duels within a group are left out.".into(),
        };
        let says_more =
            groups.by != By::Each && records.iter().any(|record| record.tally.duels() > 0);
        Section::new("groups", format!("Win rates by {}", groups.basis()), table)
            .hiding("wins losses ties")
            .sparing("members equilibrium")
            .hiding_if_empty("low high equilibrium")
            .titling(&[("equilibrium", "mix")])
            .only_for(if says_more {
                Audience::Everyone
            } else {
                Audience::Programs
            })
            .previewing(MOST_CHARTED)
            .charting(Chart::Rates(bars.collect()))
            .noting(note)
    }

    fn matchups(&self) -> Section {
        let Picks { names, ranked, .. } = &self.groups;
        let ranked = &ranked[..self.matchups.len()];
        let pairs = ranked
            .iter()
            .cartesian_product(ranked)
            .filter(|(own, foes)| own != foes);
        let rows = pairs.map(|(&own, &foes)| {
            [
                row![&names[own], &names[foes]],
                self.figures(self.matchups[own][foes]),
            ]
            .concat()
        });
        let table = Table::new("group foe wins losses ties win_rate low high", rows);
        let rate = |own: usize, foes: usize| self.matchups.get(own)?[foes].tally.win_rate();
        let title = format!("Matchups by {}", self.subject.groups.basis());
        let section = Section::new("matchups", title, table)
            .hiding_if_empty("low high")
            .sparing("ties losses wins")
            .only_for(Audience::Pages);
        let charts = Vec::from_iter(heat_map(names, &self.groups.ranked, &rate));
        Section { charts, ..section }
    }

    fn pairs(&self, is_filled: bool) -> Section {
        let (fighters, ranked) = (&self.subject.cast.fighters, &self.fighters.ranked);
        let ranked = if is_filled { &ranked[..] } else { &[] };
        let pairs = ranked
            .iter()
            .cartesian_product(ranked)
            .filter(|(own, foe)| own != foe);
        let rows = pairs.map(|(&own, &foe)| {
            let who = row![
                &fighters[own].name,
                fighters[own].id,
                &fighters[foe].name,
                fighters[foe].id
            ];
            [who, self.figures(self.scores.record(own, foe))].concat()
        });
        let table = Table::new(
            "name fighter_id foe_name foe_id wins losses ties win_rate low high",
            rows,
        );
        let rate = |own, foe| Some(self.scores.rate(own, foe));
        let charts = Vec::from_iter(heat_map(&self.fighters.names, &self.fighters.ranked, &rate));
        let section = Section::new("pairs", "Fighter against fighter", table)
            .hiding("fighter_id foe_id")
            .hiding_if_empty("low high")
            .sparing("ties losses wins")
            .only_for(if charts.is_empty() {
                Audience::Programs
            } else {
                Audience::Pages
            });
        Section { charts, ..section }
    }

    fn cycles(&self) -> Section {
        let cells = |among: &str,
                     picks: &Picks,
                     cycle @ [a, b, c]: [usize; 3],
                     rate: &dyn Fn(usize, usize) -> f64| {
            let names = cycle.map(|pick| Cell::from(&picks.names[pick]));
            let rates = [(a, b), (b, c), (c, a)].map(|(own, foe)| Cell::Share(rate(own, foe)));
            [row![among], names.to_vec(), rates.to_vec()].concat()
        };
        let of_groups = self.groups.cycles.iter().map(|&cycle| {
            cells("groups", &self.groups, cycle, &|own, foes| {
                self.matchups[own][foes].rate()
            })
        });
        let of_fighters = self.fighters.cycles.iter().map(|&cycle| {
            cells("fighters", &self.fighters, cycle, &|own, foe| {
                self.scores.rate(own, foe)
            })
        });
        let table = Table::new(
            "among a b c a_beats_b b_beats_c c_beats_a",
            of_groups.chain(of_fighters),
        );
        Section::new(
            "cycles",
            "Circles: a beats b, who beats c, who beats a",
            table,
        )
        .hiding_if(self.groups.cycles.is_empty(), "among")
        .titling(&[
            ("a_beats_b", "a v b"),
            ("b_beats_c", "b v c"),
            ("c_beats_a", "c v a"),
        ])
        .previewing(3)
    }

    fn stats(&self) -> Section {
        let rows = self
            .stats
            .iter()
            .map(|(name, worth)| row![*name, worth.map(Cell::Share)]);
        Section::new(
            "stats",
            "The win rate that a tenth more of a stat gains",
            Table::new("attribute gain", rows),
        )
    }
}
