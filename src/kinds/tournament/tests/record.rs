//! Property tests: whatever is done to a stored tournament, its rows stay consistent.

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use super::*;
use crate::actions::cast::Pool;
use crate::actions::enter::enter as enter_request;
use crate::actions::tests::forks::{check_forks, setting, twigs};
use crate::actions::verify::verify;
use crate::actions::{find, resume, run, start};
use crate::kinds::EntryRequest;
use crate::kinds::duels::Contestants;
use crate::kinds::tournament::plan;
use crate::model::{BattleId, Claim, FighterRef, Named, ReportedResult, Seed};
use crate::rules::{Cast, Selection};
use crate::store::Store;
use crate::testing::{Agreeable, rules, seeded};

const BATTLE: BattleId = BattleId(1);

#[derive(Clone, Debug)]
enum Move {
    /// Resumes, and simulates this many steps.
    Simulate(u64),
    /// A score for any match, so it may be a correction, or be refused.
    Score(Index, [u32; 2]),
    ScoreReady(Index, [u32; 2]),
    Forfeit(Index, [bool; 2]),
    Withdraw(Index),
    PairAnew,
    Undo,
}

fn moves() -> impl Strategy<Value = Move> {
    let (index, score) = (any::<Index>, || [0..3u32, 0..3u32]);
    prop_oneof![
        3 => (1..7u64).prop_map(Move::Simulate),
        3 => (index(), score()).prop_map(|(at, score)| Move::Score(at, score)),
        6 => (index(), score()).prop_map(|(at, score)| Move::ScoreReady(at, score)),
        1 => (index(), prop::sample::select(&[[true, false], [false, true], [true, true]]))
            .prop_map(|(at, absent)| Move::Forfeit(at, absent)),
        1 => index().prop_map(Move::Withdraw),
        1 => Just(Move::PairAnew),
        3 => Just(Move::Undo),
    ]
}

fn begin(format: TournamentFormat, options: &TournamentOptions, size: usize) -> Store {
    let (store, seed) = (Store::in_memory().unwrap(), Seed(size as i64));
    let pool = Pool::store(&store, "sample-heroes").unwrap();
    let arena = rules("arena", &["max_turns=6"]).unwrap();
    let everyone = Cast::new(arena, &pool.roster.attributes, pool.fighters, None).unwrap();
    let cast = everyone.select(&Selection::Drawn(size), seed).unwrap();
    let settings = TournamentSettings::new(format, options, size).unwrap();
    let plan = plan(Contestants::new(cast, &pool.roster), settings);
    let (store, _) = start::store_plan(plan, seed, None, &[], || Ok(store)).unwrap();
    store
}

fn simulate(store: &Store, steps: u64) {
    if let Some(mut ready) = resume::restore(store, BATTLE).unwrap() {
        run::commit(store, &ready.battle, &ready.engine.advance(steps).unwrap()).unwrap();
    }
}

/// Whether it was entered.
fn enter(store: &Store, action: Move) -> bool {
    let battle = find::by_id(store, BATTLE).unwrap();
    let scoreboard = Tournament::read(store, &battle).unwrap().scoreboard;
    let fighters = store.seated_fighters(BATTLE).unwrap();
    let named = |seat: Seat| FighterRef::Id(fighters[seat.index()].id);
    let (all, ready) = (
        scoreboard.numbered().collect_vec(),
        scoreboard.ready().collect_vec(),
    );
    let reported = |id, claim| {
        EntryRequest::Result(ReportedResult {
            number: Some(id),
            sides: None,
            claim,
            played_on: None,
        })
    };
    let scored = |score: [u32; 2]| Claim::Sides {
        score: Some(score.into()),
        winner: None,
    };
    let request = match action {
        Move::ScoreReady(at, score) if !ready.is_empty() => {
            reported(at.get(&ready).0, scored(score))
        }
        Move::Score(at, score) | Move::ScoreReady(at, score) => {
            reported(at.get(&all).0, scored(score))
        }
        Move::Forfeit(at, is_absent) => {
            let (id, one) = *at.get(&all);
            let absent = one.seats().zip(is_absent).filter(|side| side.1);
            let absent = absent.map(|(seat, _)| named(seat)).collect();
            let score = (id.0 % 2 == 0).then_some([2, 0].into());
            reported(id, Claim::Forfeit { absent, score })
        }
        Move::Withdraw(at) => {
            EntryRequest::Withdraw(named(Seat::from_index(at.index(scoreboard.size()))))
        }
        Move::PairAnew => EntryRequest::PairAnew,
        Move::Undo | Move::Simulate(_) => EntryRequest::Undo,
    };
    enter_request(&Agreeable::new(), store, BATTLE, &request, true)
        .is_ok_and(|summary| summary.entered > 0)
}

/// All that the views show of where the tournament stands.
fn state(store: &Store) -> Vec<String> {
    let views = [
        (
            "matches",
            "match, stage, round, a_seat, b_seat, a_score, b_score, winner_seat, status",
        ),
        ("games", "match, game, winner_seat, turns"),
        ("strikes", "step, game, strike, seat, foe_health"),
        (
            "standings",
            "seat, wins, losses, ties, place, eliminated_round, match_points",
        ),
        ("duels", "step, seat, foe_seat, result, decided_by"),
        ("battles", "status, winner_seat"),
    ];
    let rows = |(view, columns)| {
        let sql = format!("SELECT '{view}' || json_array({columns}) FROM {view} ORDER BY 1");
        store.all(&sql, [], |row| row.get(0)).unwrap()
    };
    views.into_iter().flat_map(rows).collect()
}

fn options() -> impl Strategy<Value = TournamentOptions> {
    (any::<[bool; 3]>(), prop::sample::select(&[1, 3]), 1..=2u32).prop_map(
        |([has_third_place, has_no_reset, is_manual], best_of, legs)| TournamentOptions {
            best_of: Some(best_of),
            legs: Some(legs),
            has_third_place,
            has_no_reset,
            is_manual,
            ..TournamentOptions::default()
        },
    )
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn it_always_verifies_and_an_undo_restores_it(
        format in prop::sample::select(TournamentFormat::ALL),
        options in options(),
        size in 2..10usize,
        moves in vec(moves(), 1..30),
    ) {
        let store = begin(format, &options, size);
        let mut before_entries = Vec::new();
        for action in moves {
            let before = state(&store);
            match action {
                Move::Simulate(steps) => simulate(&store, steps),
                Move::Undo => {
                    prop_assert_eq!(enter(&store, action), !before_entries.is_empty());
                    prop_assert_eq!(state(&store), before_entries.pop().unwrap_or(before));
                }
                _ if enter(&store, action) => before_entries.push(before),
                _ => prop_assert_eq!(state(&store), before),
            }
            let (_, discrepancy) = verify(&store, BATTLE, |_, _| ()).unwrap();
            prop_assert!(discrepancy.is_none(), "{discrepancy:?}");
            let disagreeing = "SELECT count(*) FROM standings s WHERE (wins, losses, ties) != (
                SELECT total(result = 'win'), total(result = 'loss'), total(result = 'tie') FROM duels WHERE seat = s.seat)";
            prop_assert_eq!(store.value::<u32>(disagreeing, []).unwrap(), 0);
        }
    }

    #[test]
    fn its_forks_hold(
        format in prop::sample::select(TournamentFormat::ALL),
        options in options(),
        size in 2..10usize,
        moves in vec(moves(), 1..20),
        twigs in twigs(["luck=40", "max_turns=2"].map(setting).into()),
    ) {
        let store = begin(format, &options, size);
        for action in moves {
            match action {
                Move::Simulate(steps) => simulate(&store, steps),
                _ => _ = enter(&store, action),
            }
        }
        check_forks(store, twigs)?;
    }

    #[test]
    fn a_paused_one_has_the_rows_of_an_unbroken_one(
        format in prop::sample::select(TournamentFormat::ALL),
        options in options(),
        size in 2..14usize,
        pauses in vec(1..9u64, 0..12),
    ) {
        let options = TournamentOptions { is_manual: false, ..options };
        let [unbroken, paused] = [(); 2].map(|()| begin(format, &options, size));
        simulate(&unbroken, u64::MAX);
        pauses.into_iter().chain([u64::MAX]).for_each(|steps| simulate(&paused, steps));
        prop_assert!(find::by_id(&paused, BATTLE).unwrap().is_finished());
        prop_assert_eq!(paused.rows_of_every_table(), unbroken.rows_of_every_table());
    }
}
