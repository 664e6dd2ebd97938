//! How long the fights of a battle were, for its report.

use itertools::Itertools;
use rusqlite::Row;

use crate::error::Result;
use crate::model::statistics::Estimate;
use crate::model::{BattleId, Cell, Fight, FightLengths, Table, row};
use crate::report::{Audience, Chart, Report, Section};
use crate::store::Store;

/// Counts a battle's fights into `lengths`, except those of a match that was taken back.
pub fn measure(store: &Store, battle: BattleId, lengths: &mut FightLengths) -> Result<()> {
    let sql = "SELECT turns, a_health, b_health FROM _fights WHERE battle_id = ?1 AND (
                   ?1 NOT IN (SELECT battle_id FROM _tournaments) OR step IN (SELECT step FROM _matches WHERE battle_id = ?1))";
    let count_in = |row: &Row| {
        let (turns, a, b) = row.try_into()?;
        lengths.count(&Fight {
            turns,
            healths: [a, b],
            ..Fight::default()
        });
        Ok(())
    };
    store.all(sql, [battle], count_in).map(drop)
}

pub const COLUMNS: &str = "fights mean_turns fewest_turns median_turns most_turns out_of_turns";

/// The cells under [`COLUMNS`].
pub fn figures(lengths: &FightLengths) -> Vec<Cell> {
    let [fewest, median, most] = [0.0, 0.5, 1.0].map(|share| lengths.quantile(share));
    row![
        lengths.fights(),
        Cell::Rounded(lengths.mean(), 1),
        fewest,
        median,
        most,
        Cell::Share(lengths.share_out_of_turns())
    ]
}

/// Adds a sentence and a histogram of fight lengths to a report, if the battle had fights.
pub fn add_to(mut report: Report, store: &Store, battle: BattleId) -> Result<Report> {
    const MOST_BARS: u32 = 16;
    let mut lengths = FightLengths::default();
    measure(store, battle, &mut lengths)?;
    let (Some(sentence), Some(longest)) = (lengths.sentence(), lengths.quantile(1.0)) else {
        return Ok(report);
    };
    let width = longest.div_ceil(MOST_BARS).max(1);
    let by_turns = lengths.by_turns.iter();
    let bins = by_turns.chunk_by(|(turns, _)| turns.div_ceil(width));
    let bars = bins.into_iter().map(|(bin, counts)| {
        let share = counts.map(|(_, fights)| *fights).sum::<u64>() as f64 / lengths.fights() as f64;
        let ends = [(bin * width + 1).saturating_sub(width), bin * width];
        (ends.iter().dedup().join("–"), Estimate::exact(share))
    });
    let table = Table::new(COLUMNS, [figures(&lengths)]);
    let section = Section::new("fights", "Fights, by their turns", table);
    let section = section.charting(Chart::Bars(bars.collect()));
    report.sections.push(section.only_for(Audience::Pages));
    Ok(report.leading([sentence]))
}
