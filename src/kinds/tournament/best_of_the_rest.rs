//! Compares those who just missed the cut in different groups, such as the thirds.

use itertools::Itertools;

use super::engine::Tournament;
use super::engine::ranking::TableLine;
use super::settings::{Tiebreak, TournamentSettings};
use crate::error::{Error, Result};
use crate::kinds::Battle;
use crate::kinds::duels::Lineup;
use crate::message::Setting;
use crate::model::FighterId;
use crate::model::words::{count, first_few};
use crate::sorting::Ordered;
use crate::store::Store;

/// One who has the first place below its group's cut.
struct Candidate {
    group: usize,
    fighter: FighterId,
    name: String,
    /// The points and the tie-breaks.
    figures: Vec<i64>,
    matches: i64,
}

impl Candidate {
    /// By each figure for a match, so that a larger group is no advantage. Cross-multiplied, to be exact.
    fn compare(&self, other: &Self) -> std::cmp::Ordering {
        let scaled = |one: &Self, by: i64| {
            one.figures
                .iter()
                .map(|figure| i128::from(*figure) * i128::from(by))
                .collect_vec()
        };
        scaled(other, self.matches).cmp(&scaled(self, other.matches))
    }
}

/// The `best` of them, each with its group's index, the best first.
pub fn choose(
    store: &Store,
    battles: &[Battle],
    advance: usize,
    best: usize,
) -> Result<Vec<(usize, FighterId)>> {
    let (mut candidates, mut scorings) = (Vec::new(), Vec::new());
    for (group, battle) in battles.iter().enumerate() {
        let tournament = battle
            .kind
            .check_entries
            .map(|_| Tournament::read(store, battle))
            .transpose()?;
        let Some(tournament) = tournament.filter(|tournament| tournament.bracket.is_none()) else {
            let cause = message!(
                "{} goes by points, and battle {battle} has none",
                Setting::Best
            );
            return Err(Error::usage(cause).hint("it is for groups that are leagues or Swiss"));
        };
        let TournamentSettings {
            points, tiebreaks, ..
        } = &*tournament.settings;
        scorings.push((*points, tiebreaks.clone()));
        candidates.extend(below_the_cut(
            &tournament,
            &Lineup::read(store, battle)?,
            group,
            advance,
        ));
    }
    if !scorings.iter().all_equal() {
        let cause =
            "those battles have different points or tie-breaks, so their tables cannot be compared";
        return Err(Error::usage(cause).hint(message!("name the fighters with {}", Setting::Pick)));
    }
    let ranked = candidates
        .iter()
        .ordered_by(|a, b| a.compare(b))
        .collect_vec();
    let Some(last) = ranked.get(best - 1) else {
        let cause = format!(
            "{best} more cannot advance, with {} just below the cut",
            count(ranked.len(), "fighter")
        );
        return Err(Error::usage(cause).hint(message!("give {} a smaller number", Setting::Best)));
    };
    if ranked
        .get(best)
        .is_some_and(|next| last.compare(next).is_eq())
    {
        let level = ranked.iter().filter(|one| last.compare(one).is_eq());
        let all = ranked.partition_point(|one| one.compare(last).is_le());
        let cause = format!(
            "{} are level for the last place, and not all of them can advance",
            first_few(level.map(|one| &one.name), 12)
        );
        return Err(Error::failed(cause).hint(message!(
            "give {} to take them all, or name the fighters with {}",
            Setting::Best.with(all),
            Setting::Pick
        )));
    }
    Ok(ranked[..best]
        .iter()
        .map(|one| (one.group, one.fighter))
        .collect())
}

fn below_the_cut(
    tournament: &Tournament,
    lineup: &Lineup,
    group: usize,
    advance: usize,
) -> Vec<Candidate> {
    let (mut table, counted) = (tournament.table(), tournament.as_counted());
    table.retain(|line| tournament.is_playing(line.seat));
    let below = table.get(advance..).unwrap_or_default();
    let candidate = |line: &TableLine| {
        // Fighters of different groups have not met.
        let tiebreaks = line.tiebreaks.iter().zip(&tournament.settings.tiebreaks);
        let comparable = tiebreaks.filter(|(_, tiebreak)| **tiebreak != Tiebreak::HeadToHead);
        let matches = counted
            .scoreboard
            .matches()
            .iter()
            .filter(|one| one.seats().contains(&line.seat));
        Candidate {
            group,
            fighter: lineup.at(line.seat).fighter,
            name: lineup.at(line.seat).name.clone(),
            figures: itertools::chain([line.points], comparable.map(|(value, _)| *value)).collect(),
            matches: matches.count().max(1) as i64,
        }
    };
    below
        .iter()
        .take_while(|line| line.place == below[0].place)
        .map(candidate)
        .collect()
}
