//! The report of a ring battle: its champion, its rounds and the finishing order.

use std::collections::BTreeMap;
use std::rc::Rc;

use itertools::Itertools;

use super::rows::RingRound;
use super::steps::RingStepper;
use crate::error::Result;
use crate::kinds::duels::fights::{self, StepAndGame};
use crate::kinds::duels::report::{standing_row, with_shared_sections};
use crate::kinds::duels::{Lineup, Standing};
use crate::kinds::{Battle, Request};
use crate::model::words::count;
use crate::model::{Blows, Cell, Fight, Seat, Table, row};
use crate::report::{Chart, Order, Report, RingSeat, Section};
use crate::store::{EVERY, Store};

/// More seats than this cannot be told apart on a drawn ring.
const MOST_DRAWN: usize = 64;

pub fn report(store: &Store, battle: &Battle, request: &Request) -> Result<Report> {
    let top = request.top;
    let lineup = Rc::new(Lineup::read(store, battle)?);
    let rounds = RingRound::all(store, battle.id, EVERY)?;
    let standings = Standing::all(store, battle.id)?;
    let is_in = |standing: &&Standing| standing.eliminated_round.is_none();
    let left = standings.iter().filter(is_in).count();
    let champion = battle.winner.map(|seat| {
        let (name, class) = (&lineup.at(seat).name, lineup.class_name(seat));
        let wins = count(standings[seat.index()].tally.wins, "win");
        let rounds = battle.kind.count_steps(battle.steps);
        match request.is_public {
            true => format!("Champion: {name}, with {wins} in {rounds}."),
            false => format!("Champion: {name} ({class}), with {wins} in {rounds}."),
        }
    });
    let challengers = count(standings.len(), "challenger");
    let lead = champion
        .is_none()
        .then(|| format!("{left} of {challengers} are still in the ring."));
    let drawn =
        (standings.len() <= MOST_DRAWN).then(|| chart(&lineup, &rounds, !request.is_public));
    let fights = fights::outcomes(store, battle.id, EVERY)?;
    let steps = RingStepper::all(&lineup, &rounds, !request.is_public);
    let mut order = finishing_order(lineup.clone(), standings, top);
    order.charts.extend(drawn);
    let mut rounds = rounds_section(lineup, rounds, fights, top);
    rounds.charts.extend(steps.map(Chart::RingSteps));
    let sections = vec![rounds, order];
    let report = battle.report("standings", sections).crowning(champion);
    with_shared_sections(report.leading(lead), store, battle, request)
}

pub fn outcome(store: &Store, battle: &Battle) -> Result<Vec<String>> {
    // Avoids reading the whole lineup, which may have a million fighters.
    let sql = "SELECT name, class FROM _cast WHERE battle_id = ? AND seat = ?";
    let found = store.all(sql, (battle.id, battle.winner), |row| row.try_into())?;
    let champion: Option<(String, String)> = found.into_iter().next();
    let (name, class) = champion.ok_or_else(|| Store::damaged(battle.id))?;
    let rounds = count(battle.steps, "round");
    Ok(vec![format!("Champion after {rounds}: {name} ({class})")])
}

/// With `top`, only the last rounds, in which those places were settled.
fn rounds_section(
    lineup: Rc<Lineup>,
    mut rounds: Vec<RingRound>,
    fights: BTreeMap<StepAndGame, Fight>,
    top: Option<usize>,
) -> Section {
    let size = lineup.contenders.len();
    let ring_size = move |round: u64| size + 1 - round as usize;
    rounds.retain(|round| top.is_none_or(|top| ring_size(round.round) <= top));
    let (count, has_fights) = (rounds.len(), !fights.is_empty());
    let row = move |at: usize| {
        let RingRound { round, j, k, duel } = rounds[at];
        let (winner, loser) = duel.winner_and_loser().unzip();
        let fighter = |seat: Option<Seat>| row![seat, seat.map(|seat| &lineup.at(seat).name)];
        let mut cells = row![round, ring_size(round), j, k];
        let seats = [Some(duel.a), Some(duel.b), winner, loser];
        cells.extend(seats.into_iter().flat_map(fighter));
        cells.push(duel.decision.map(|(_, by)| by.to_string()).into());
        cells.extend(Blows::spread(duel.blows).map(Cell::from));
        if let Some(fight) = fights.get(&(round, 1)) {
            cells.extend(row![fight.turns, fight.healths[0], fight.healths[1]]);
        } else if has_fights {
            cells.extend(vec![Cell::Null; 3]);
        }
        cells
    };
    let columns = "round ring_size j k a_seat a_name b_seat b_name winner_seat winner_name loser_seat loser_name \
                   decided_by a_attack a_guard b_attack b_guard";
    let columns = match has_fights {
        true => &format!("{columns} turns a_health b_health"),
        false => columns,
    };
    Section::new("rounds", "Rounds", Table::new(columns, []))
        .streaming(count, row)
        .ordered(Order::LatestLast)
        .topped(top)
        .hiding("a_health b_health")
        .sparing("decided_by j k winner_name round")
        .hiding(
            "ring_size a_seat a_name b_seat b_name winner_seat loser_seat \
             a_attack a_guard b_attack b_guard",
        )
}

fn finishing_order(
    lineup: Rc<Lineup>,
    mut standings: Vec<Standing>,
    top: Option<usize>,
) -> Section {
    standings.sort_by_key(|standing| (standing.place, std::cmp::Reverse(standing.tally.wins)));
    let count = standings.len().min(top.unwrap_or(usize::MAX));
    let row = move |at: usize| {
        let standing = &standings[at];
        let round = standing.eliminated_round.into();
        standing_row(standing.place, standing, &lineup, round)
    };
    let columns = "place seat fighter_id career_id name class wins losses ties eliminated_round";
    Section::standings("Finishing order", Table::new(columns, []))
        .streaming(count, row)
        .topped(top)
        .hiding("fighter_id career_id losses ties")
}

fn chart(lineup: &Lineup, rounds: &[RingRound], has_classes: bool) -> Chart {
    let labelled = lineup.labels().into_iter().zip(&lineup.contenders);
    let mut seats = labelled
        .map(|(label, contender)| RingSeat {
            label,
            class: if has_classes {
                contender.class.index()
            } else {
                0
            },
            eliminated: None,
        })
        .collect_vec();
    for round in rounds {
        if let Some((winner, loser)) = round.duel.winner_and_loser() {
            seats[loser.index()].eliminated = Some((round.round, winner.index()));
        }
    }
    let classes = lineup.classes.iter().map(|class| class.name.clone());
    let classes = classes.filter(|_| has_classes).collect();
    Chart::Ring { classes, seats }
}
