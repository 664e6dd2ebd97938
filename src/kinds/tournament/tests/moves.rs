//! Random things that a host does to a stored tournament.

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::Index;

use super::*;
use crate::actions::cast::Pool;
use crate::actions::enter::enter;
use crate::actions::{find, resume, run, start};
use crate::error::Reason;
use crate::kinds::duels::Contestants;
use crate::kinds::tournament::plan;
use crate::kinds::{AmendmentRequest, EntryRequest, SeedBy, Stations};
use crate::model::{BattleId, Claim, FighterRef, MatchRef, ReportedResult, Seed};
use crate::rules::{Cast, Rules, Selection};
use crate::store::Store;
use crate::testing::{Agreeable, adopt_samples, rules};

pub const BATTLE: BattleId = BattleId(1);

/// An index picks among the matches or the entrants. Any move may be refused.
#[derive(Clone, Debug)]
pub enum Move {
    /// Resumes, and simulates this many steps.
    Simulate(u64),
    /// A score for any match, so it may be a correction.
    Score(Index, &'static str),
    ScoreReady(Index, &'static str),
    Forfeit(Index, [bool; 2]),
    Schedule(Index),
    Withdraw(Index),
    Add(u8, i64),
    Rename(Index, u8),
    Absent(Index, Option<u32>, i64),
    Rejoin(Index),
    Avoid([Index; 2]),
    Swap([Index; 2]),
    Adjust(Index, i64),
    Order(Index),
    Void(Index),
    Rounds(u32),
    Pair,
    Undo,
}

/// Up to `most` moves, some of which come in runs that play a tournament out.
pub fn moves(most: usize) -> impl Strategy<Value = Vec<Move>> {
    const SCORES: &[&str] = &[
        "2-0",
        "1-2",
        "1.5-1.5",
        "11-9,9-11,5-11",
        "1.5-1.5 (4-3)",
        "0-0",
    ];
    let (index, two, score) = (any::<Index>, any::<[Index; 2]>, || {
        prop::sample::select(SCORES)
    });
    let points = || prop::sample::select(&[0, 0, 50, 100]);
    let absent = prop::sample::select(&[[true, false], [false, true], [true, true]]);
    let one = prop_oneof![
        3 => (1..7u64).prop_map(Move::Simulate),
        3 => (index(), score()).prop_map(|(at, score)| Move::Score(at, score)),
        6 => (index(), score()).prop_map(|(at, score)| Move::ScoreReady(at, score)),
        1 => (index(), absent).prop_map(|(at, absent)| Move::Forfeit(at, absent)),
        1 => index().prop_map(Move::Schedule),
        2 => index().prop_map(Move::Withdraw),
        3 => (0..6u8, points()).prop_map(|(who, points)| Move::Add(who, points)),
        1 => (index(), 0..9u8).prop_map(|(at, name)| Move::Rename(at, name)),
        2 => (index(), prop::option::of(1..4u32), points()).prop_map(|(at, round, points)| Move::Absent(at, round, points)),
        2 => index().prop_map(Move::Rejoin),
        1 => two().prop_map(Move::Avoid),
        3 => two().prop_map(Move::Swap),
        1 => (index(), -150..150i64).prop_map(|(at, points)| Move::Adjust(at, points)),
        2 => index().prop_map(Move::Order),
        2 => index().prop_map(Move::Void),
        1 => (1..6u32).prop_map(Move::Rounds),
        3 => Just(Move::Pair),
        6 => Just(Move::Undo),
    ];
    let run = (index(), prop::sample::select(&["2-0", "1.5-1.5"])).prop_map(|(at, score)| {
        [vec![Move::ScoreReady(at, score); 15], vec![Move::Order(at)]].concat()
    });
    let runs = prop_oneof![20 => one.prop_map(|one| vec![one]), 1 => run];
    prop::collection::vec(runs, 1..most).prop_map(|runs| runs.concat())
}

pub fn options() -> impl Strategy<Value = TournamentOptions> {
    let seed_by = prop::sample::select(vec![None, Some(SeedBy::Random), "speed".parse().ok()]);
    let (best_of, stations) = (prop::sample::select(&[1, 3]), prop::option::of(1..4u32));
    (any::<[bool; 4]>(), best_of, 1..=2u32, stations, seed_by).prop_map(
        |(
            [has_third_place, has_no_reset, is_manual, is_held],
            best_of,
            legs,
            stations,
            seed_by,
        )| TournamentOptions {
            best_of: Some(best_of),
            legs: Some(legs),
            stations: stations.map(|count| Stations { first: 1, count }),
            bye_points: has_no_reset.then_some(0),
            has_third_place,
            has_no_reset,
            is_manual,
            is_held,
            seed_by,
            ..TournamentOptions::default()
        },
    )
}

pub fn begin(format: TournamentFormat, options: &TournamentOptions, size: usize) -> Store {
    let (store, seed) = (Store::in_memory().unwrap(), Seed(size as i64));
    let pool = Pool::store(&store, "sample-heroes").unwrap();
    let rules = match options.is_manual {
        true => Rules::load(Rules::names_only(), &[]),
        false => rules("arena", &["max_turns=6"]),
    };
    let everyone = Cast::new(rules.unwrap(), &pool.roster.attributes, pool.fighters, None).unwrap();
    let cast = everyone.select(&Selection::Drawn(size), seed).unwrap();
    let bye_points = options
        .bye_points
        .filter(|_| format == TournamentFormat::Swiss);
    let options = TournamentOptions {
        bye_points,
        ..options.clone()
    };
    let settings = TournamentSettings::new(format, &options, size).unwrap();
    let plan = plan(Contestants::new(cast, &pool.roster), settings);
    let (store, _) =
        start::store_plans(vec![plan], seed, &Default::default(), || Ok(store)).unwrap();
    adopt_samples(&store);
    store
}

pub fn simulate(store: &Store, steps: u64) {
    if let Some(mut ready) = resume::restore(store, BATTLE).unwrap() {
        run::commit(store, &ready.battle, &ready.engine.advance(steps).unwrap()).unwrap();
    }
}

pub fn read(store: &Store) -> Tournament {
    Tournament::read(store, &find::by_id(store, BATTLE).unwrap()).unwrap()
}

/// Whether it made an entry.
pub fn make(store: &Store, action: &Move) -> bool {
    if let Move::Simulate(steps) = action {
        simulate(store, *steps);
        return false;
    }
    let Some(request) = request(store, action) else {
        return false;
    };
    match enter(&Agreeable::new(), store, BATTLE, &request, true) {
        Ok(summary) => summary.entered > 0,
        Err(error) => {
            let is_refusal = matches!(
                error.reason,
                Reason::Failed | Reason::Usage | Reason::Missing | Reason::Conflict
            );
            assert!(
                is_refusal && !error.cause.contains("cannot be entered"),
                "{error}"
            );
            false
        }
    }
}

fn request(store: &Store, action: &Move) -> Option<EntryRequest> {
    use AmendmentRequest::*;
    let (tournament, fighters) = (read(store), store.seated_fighters(BATTLE).unwrap());
    let named = |seat: Seat| FighterRef::Id(fighters[seat.index()].id);
    let pick = |at: Index, among: Vec<Seat>| (!among.is_empty()).then(|| *at.get(&among));
    let seat = |at: Index| *at.get(&tournament.seats().collect_vec());
    let withdrawn = |at| {
        pick(
            at,
            tournament
                .seats()
                .filter(|seat| !tournament.is_playing(*seat))
                .collect(),
        )
    };
    let fighter = |at| named(seat(at));
    let (all, ready) = (
        tournament.scoreboard.numbered().collect_vec(),
        tournament.scoreboard.ready().collect_vec(),
    );
    let any_match = |at: Index| (!all.is_empty()).then(|| *at.get(&all));
    let reported = |id, claim| {
        let number = Some(MatchRef::Number(id));
        Some(EntryRequest::Result(ReportedResult {
            number,
            sides: None,
            claim,
            played_on: None,
        }))
    };
    let scored = |score: &str| Claim::Sides {
        score: score.parse().ok(),
        winner: None,
    };
    let name = |number: u8| {
        FighterRef::Name(
            [
                "Thor", "Loki", "Odin", "Ann", "Bob", "Cy", "Di", "Ed", "Flo",
            ][usize::from(number)]
            .into(),
        )
    };
    let amendment = match *action {
        Move::ScoreReady(at, score) => {
            return reported(ready.get(at.index(ready.len().max(1)))?.0, scored(score));
        }
        Move::Score(at, score) => return reported(any_match(at)?.0, scored(score)),
        Move::Forfeit(at, is_absent) => {
            let (id, one) = any_match(at)?;
            let absent = one.seats().zip(is_absent).filter(|side| side.1);
            let absent = absent.map(|(seat, _)| named(seat)).collect();
            let score = (id.0 % 2 == 0).then_some([2, 0].into());
            return reported(id, Claim::Forfeit { absent, score });
        }
        Move::Schedule(at) => {
            return Some(EntryRequest::Schedule(
                MatchRef::Number(any_match(at)?.0),
                "2026-03-01".parse().ok()?,
            ));
        }
        Move::Withdraw(at) => return Some(EntryRequest::Withdraw(fighter(at))),
        Move::Undo | Move::Simulate(_) => return Some(EntryRequest::Undo),
        Move::Pair => None,
        Move::Add(who, points) => Some(Add {
            fighters: vec![name(who)],
            points,
        }),
        Move::Rename(at, new) => Some(Rename {
            fighter: fighter(at),
            name: name(new),
        }),
        Move::Absent(at, round, points) => Some(Absent {
            fighters: vec![fighter(at)],
            round,
            points,
        }),
        Move::Rejoin(at) => Some(Rejoin(named(withdrawn(at).unwrap_or(seat(at))))),
        Move::Avoid(pair) => Some(Avoid(pair.map(fighter))),
        Move::Swap(pair) => Some(Swap(pair.map(fighter))),
        Move::Adjust(at, points) => Some(Adjust {
            fighter: fighter(at),
            points,
            why: Some("late".into()),
        }),
        Move::Order(at) => {
            let sharers = pick(
                at,
                tournament
                    .seats()
                    .filter(|seat| tournament.sharing_with(*seat).len() > 1)
                    .collect(),
            );
            let sharers = tournament.sharing_with(sharers?).into_iter().rev();
            Some(Order(sharers.take(2).map(named).collect()))
        }
        Move::Void(at) => Some(Void(named(withdrawn(at)?))),
        Move::Rounds(rounds) => Some(Rounds(rounds)),
    };
    let then_pairs = amendment.is_none();
    Some(EntryRequest::Amend {
        amendment,
        then_pairs,
    })
}
