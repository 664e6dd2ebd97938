//! One fighter across battles and roster versions, and against one foe.

use std::cmp::Reverse;

use crate::error::{Error, Result};
use crate::kinds;
use crate::kinds::duels::report::record;
use crate::message::Setting;
use crate::model::statistics::Estimate;
use crate::model::words::count;
use crate::model::{Blows, Cell, Score, Table, Tally, row};
use crate::report::{Audience, Chart, Report, Section, tally_cells};
use crate::sorting::OrderInPlace;
use crate::store::{Career, Meeting, Rivalry, Store};

pub fn report(store: &Store, career: &Career, top: Option<usize>) -> Result<Report> {
    let appearances = store.appearances(career.id)?;

    let tally: Tally = appearances.iter().map(|part| part.tally).sum();
    let eliminates = |kind| kinds::called(kind).is_some_and(|kind| kind.eliminates);
    let rings = appearances.iter().filter(|part| eliminates(&part.kind));
    let in_rings: Tally = rings.map(|part| part.tally).sum();
    let titles = appearances.iter().filter(|part| part.is_title).count();

    // The most troublesome first.
    let mut foes = store.rivalries(career.id)?;
    let trouble = |rivalry: &Rivalry| (Reverse(rivalry.tally.losses), rivalry.tally.wins);
    foes.order_by_key(|rivalry| (trouble(rivalry), rivalry.foe));
    let worst = foes.first().filter(|rivalry| rivalry.tally.losses > 0);
    let is_as_bad = |rivalry: &&Rivalry| worst.map(trouble) == Some(trouble(rivalry));
    let equals = foes.iter().take_while(is_as_bad).count();
    let nemesis = worst.filter(|_| equals == 1);

    let mut lead = vec![format!(
        "{} in {}: {}.",
        count(titles, "title"),
        count(appearances.len(), "battle"),
        record(tally)
    )];
    if in_rings.duels() > 0 {
        lead.push(format!(
            "In the ring it has eliminated {}, and been eliminated {}.",
            count(in_rings.wins, "foe"),
            count(in_rings.losses, "time")
        ));
    }
    if let Some(Rivalry { tally, .. }) = worst.filter(|_| equals > 1) {
        let (foes, times) = (count(equals, "foe"), count(tally.losses, "time"));
        lead.push(format!(
            "It has no one nemesis: {foes} have each beaten it {times}."
        ));
    }
    if let Some(foe) = nemesis {
        let duels = count(foe.tally.duels(), "duel");
        lead.push(format!(
            "Nemesis: {} (id:{}), who has won {} of their {duels}.",
            foe.foe_name, foe.foe_id, foe.tally.losses
        ));
    }

    let columns = "name fighter_id career_id roster battles titles wins losses ties \
                   eliminations eliminated nemesis nemesis_career_id";
    let mut summary = Section::empty("career", "Career", columns)
        .sparing("fighter_id roster ties battles losses wins")
        .only_for(Audience::Programs);
    let (nemesis_name, nemesis_id) = nemesis.map(|foe| (&foe.foe_name, foe.foe)).unzip();
    summary.push_row([
        row![&career.name, career.fighter, career.id, &career.roster],
        row![appearances.len(), titles],
        tally_cells(tally),
        row![in_rings.wins, in_rings.losses, nemesis_name, nemesis_id],
    ]);

    let rates = appearances.iter().rev().take(20).filter_map(|part| {
        let rate = Estimate::exact(part.tally.win_rate()?);
        Some((format!("battle {}", part.battle), rate))
    });
    let columns = "battle_id date kind roster_version class place wins losses ties is_title";
    let mut battles = Section::empty(
        "battles",
        "Battles and win rates, the latest first",
        columns,
    )
    .hiding("roster_version is_title")
    .sparing("class ties kind battle_id losses wins")
    .previewing(20)
    .charting(Chart::Rates(rates.collect()));
    for part in appearances.iter().rev() {
        let battle = row![part.battle, &part.day, part.kind.to_string()];
        let seat = row![part.roster_version, &part.class, part.place];
        battles.push_row([battle, seat, tally_cells(part.tally), row![part.is_title]]);
    }

    let title = "Record against each foe, the toughest first";
    let columns = "foe_name foe_id foe_career_id wins losses ties";
    let mut rivals = Section::empty("foes", title, columns)
        .hiding("foe_career_id")
        .sparing("ties losses wins")
        .previewing(top.unwrap_or(10));
    for foe in foes.iter().take(top.unwrap_or(usize::MAX)) {
        let who = row![&foe.foe_name, foe.foe_id, foe.foe];
        rivals.push_row([who, tally_cells(foe.tally)]);
    }
    let name = &career.name;
    let title = format!("{name} (id:{}, roster {})", career.fighter, career.roster);
    Ok(Report::new(title, "battles", vec![summary, battles, rivals]).leading(lead))
}

pub fn head_to_head(store: &Store, career: &Career, foe: &Career) -> Result<Report> {
    let name = &career.name;
    if career.id == foe.id {
        let hint = message!("give {} another fighter", Setting::Versus);
        return Err(Error::usage(format!("{name} has never fought itself")).hint(hint));
    }
    let meetings = store.meetings(career.id, foe.id)?;
    let tally: Tally = meetings.iter().map(|meeting| meeting.tally).sum();
    let lead = match meetings.len() {
        0 => "They have never met.".to_owned(),
        duels => format!("In {}, {name} has {}.", count(duels, "duel"), record(tally)),
    };
    let columns = "name career_id foe_name foe_career_id wins losses ties";
    let mut summary = Section::empty("versus", "Head to head", columns)
        .sparing("ties losses wins")
        .only_for(Audience::Programs);
    summary.push_row([row![name, career.id, &foe.name, foe.id], tally_cells(tally)]);
    let optional = "attack guard foe_attack foe_guard played_on score foe_score";
    let columns = format!("battle_id kind step result decided_by {optional}");
    let table = Table::new(&columns, meetings.iter().map(duel_row));
    let duels = Section::new("duels", format!("Duels, as {name} saw them"), table)
        .hiding("kind")
        .sparing("decided_by played_on step battle_id")
        .hiding_if_empty(optional);
    let [a, b] = [career, foe].map(|one| format!("{} (id:{})", one.name, one.fighter));
    Ok(Report::new(format!("{a} versus {b}"), "duels", vec![summary, duels]).leading([lead]))
}

fn duel_row(duel: &Meeting) -> Vec<Cell> {
    let result = match duel.tally {
        Tally { wins: 1, .. } => "win",
        Tally { losses: 1, .. } => "loss",
        _ => "tie",
    };
    let mut cells = row![duel.battle, duel.kind.to_string(), duel.step, result];
    cells.push(duel.decided_by.as_ref().into());
    cells.extend(Blows::spread(duel.blows).map(Cell::from));
    cells.push(duel.played_on.as_ref().into());
    cells.extend(Score::cells(duel.score));
    cells
}
