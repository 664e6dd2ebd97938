//! One fighter across battles and roster versions, and against one foe.

use std::cmp::Reverse;

use crate::error::{Error, Result};
use crate::kinds;
use crate::kinds::duels::report::record;
use crate::message::Setting;
use crate::model::statistics::Estimate;
use crate::model::words::count;
use crate::model::{Blows, Cell, Table, Tally, row};
use crate::report::{Audience, Chart, Report, Section};
use crate::store::{Career, Meeting, Rivalry, Store};

pub fn report(store: &Store, career: &Career, top: Option<usize>) -> Result<Report> {
    let appearances = store.appearances(career.id)?;

    let tally: Tally = appearances.iter().map(|part| part.tally).sum();
    let in_rings: Tally = appearances
        .iter()
        .filter(|part| kinds::called(&part.kind).is_some_and(|kind| kind.eliminates))
        .map(|part| part.tally)
        .sum();
    let titles = appearances.iter().filter(|part| part.is_title).count();

    // The most troublesome first.
    let mut foes = store.rivalries(career.id)?;
    let trouble = |rivalry: &Rivalry| (Reverse(rivalry.tally.losses), rivalry.tally.wins);
    foes.sort_by_key(|rivalry| (trouble(rivalry), rivalry.foe));
    let worst = foes.first().filter(|rivalry| rivalry.tally.losses > 0);
    let equals = foes
        .iter()
        .take_while(|rivalry| worst.map(trouble) == Some(trouble(rivalry)))
        .count();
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
    lead.extend(nemesis.map(|foe @ Rivalry { tally, .. }| {
        format!(
            "Nemesis: {} (id:{}), who has won {} of their {}.",
            foe.foe_name,
            foe.foe_id,
            tally.losses,
            count(tally.duels(), "duel")
        )
    }));

    let summary = [
        row![
            &career.name,
            career.fighter,
            career.id,
            &career.roster,
            appearances.len(),
            titles,
            tally.wins,
            tally.losses,
            tally.ties
        ],
        row![
            in_rings.wins,
            in_rings.losses,
            nemesis.map(|foe| &foe.foe_name),
            nemesis.map(|foe| foe.foe)
        ],
    ];
    let columns = "name fighter_id career_id roster battles titles wins losses ties eliminations eliminated nemesis nemesis_career_id";
    let battles = appearances.iter().rev().map(|part| {
        let (date, Tally { wins, losses, ties }) = (&part.day, part.tally);
        row![
            part.battle,
            date,
            part.kind.to_string(),
            part.roster_version,
            &part.class,
            part.place,
            wins,
            losses,
            ties,
            part.is_title
        ]
    });
    let rates = appearances.iter().rev().take(20).filter_map(|part| {
        Some((
            format!("battle {}", part.battle),
            Estimate::exact(part.tally.win_rate()?),
        ))
    });
    let foes = foes
        .iter()
        .take(top.unwrap_or(usize::MAX))
        .map(|foe @ Rivalry { tally, .. }| {
            row![
                &foe.foe_name,
                foe.foe_id,
                foe.foe,
                tally.wins,
                tally.losses,
                tally.ties
            ]
        });
    let sections = vec![
        Section::new("career", "Career", Table::new(columns, [summary.concat()]))
            .sparing("fighter_id roster ties battles losses wins")
            .only_for(Audience::Programs),
        Section::new(
            "battles",
            "Battles and win rates, the latest first",
            Table::new(
                "battle_id date kind roster_version class place wins losses ties is_title",
                battles,
            ),
        )
        .hiding("roster_version is_title")
        .sparing("class ties kind battle_id losses wins")
        .previewing(20)
        .charting(Chart::Rates(rates.collect())),
        Section::new(
            "foes",
            "Record against each foe, the toughest first",
            Table::new("foe_name foe_id foe_career_id wins losses ties", foes),
        )
        .hiding("foe_career_id")
        .sparing("ties losses wins")
        .previewing(top.unwrap_or(10)),
    ];
    Ok(Report::new(
        format!(
            "{} (id:{}, roster {})",
            career.name, career.fighter, career.roster
        ),
        "battles",
        sections,
    )
    .leading(lead))
}

pub fn head_to_head(store: &Store, career: &Career, foe: &Career) -> Result<Report> {
    if career.id == foe.id {
        return Err(
            Error::usage(format!("{} has never fought itself", career.name))
                .hint(message!("give {} another fighter", Setting::Versus)),
        );
    }
    let meetings = store.meetings(career.id, foe.id)?;
    let tally: Tally = meetings.iter().map(|meeting| meeting.tally).sum();
    let lead = match meetings.len() {
        0 => "They have never met.".to_owned(),
        duels => format!(
            "In {}, {} has {}.",
            count(duels, "duel"),
            career.name,
            record(tally)
        ),
    };
    let summary = row![
        &career.name,
        career.id,
        &foe.name,
        foe.id,
        tally.wins,
        tally.losses,
        tally.ties
    ];
    let duels = Table::new(
        "battle_id kind step result decided_by attack guard foe_attack foe_guard \
         played_on score foe_score",
        meetings.iter().map(duel),
    );
    let sections = vec![
        Section::new(
            "versus",
            "Head to head",
            Table::new(
                "name career_id foe_name foe_career_id wins losses ties",
                [summary],
            ),
        )
        .sparing("ties losses wins")
        .only_for(Audience::Programs),
        Section::new(
            "duels",
            format!("Duels, as {} saw them", career.name),
            duels,
        )
        .hiding("kind")
        .sparing("decided_by played_on step battle_id")
        .hiding_if_empty("attack guard foe_attack foe_guard played_on score foe_score"),
    ];
    Ok(Report::new(
        format!(
            "{} (id:{}) versus {} (id:{})",
            career.name, career.fighter, foe.name, foe.fighter
        ),
        "duels",
        sections,
    )
    .leading([lead]))
}

fn duel(
    Meeting {
        battle,
        kind,
        step,
        tally,
        decided_by,
        blows,
        played_on,
        score,
    }: &Meeting,
) -> Vec<Cell> {
    let result = match tally {
        Tally { wins: 1, .. } => "win",
        Tally { losses: 1, .. } => "loss",
        _ => "tie",
    };
    let mut cells = row![
        *battle,
        kind.to_string(),
        *step,
        result,
        decided_by.as_ref()
    ];
    cells.extend(Blows::spread(*blows).map(Cell::from));
    cells.push(played_on.as_ref().into());
    cells.extend(score.map(Cell::from));
    cells
}
