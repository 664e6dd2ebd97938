//! Property tests: whatever is done to a stored tournament, its rows stay consistent.

use std::cell::RefCell;
use std::collections::BTreeSet;

use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use super::moves::{BATTLE, Move, begin, make, moves, options, read, simulate};
use super::*;
use crate::actions::find;
use crate::actions::tests::forks::{check_forks, setting, twigs};
use crate::actions::verify::verify;
use crate::kinds::Request;
use crate::model::{Cell, Named, in_points};
use crate::store::Store;
use crate::testing::seeded;

/// All that the views show of where the tournament and its roster stand.
fn state(store: &Store) -> Vec<String> {
    let views = [
        (
            "matches",
            "match, stage, round, board, a_seat, a_name, b_seat, b_name, a_score, b_score, a_shootout, winner_seat, status, station, scheduled_on, absence_points",
        ),
        ("sets", "match, set_number, a_points, b_points"),
        ("games", "match, game, winner_seat, turns"),
        ("strikes", "step, game, strike, seat, foe_health"),
        (
            "standings",
            "seat, name, fighter_id, career_id, wins, losses, ties, place, eliminated_round, match_points",
        ),
        ("entrants", "seat, seed, status, joined_round, adjustment"),
        ("duels", "step, seat, foe_seat, result, decided_by"),
        ("battles", "status, winner_seat"),
        ("tournaments", "rounds"),
        (
            "(SELECT group_concat(name) AS names FROM fighters WHERE is_current)",
            "names",
        ),
    ];
    let rows = |(view, columns)| {
        let sql = format!("SELECT '{view}' || json_array({columns}) FROM {view} ORDER BY 1");
        store.all(&sql, [], |row| row.get(0)).unwrap()
    };
    views.into_iter().flat_map(rows).collect()
}

/// Each is a query for rows that must not be there.
const FAULTS: [(&str, &str); 7] = [
    ("standings that are not the sum of the duels", "SELECT 1 FROM standings s WHERE (wins, losses, ties) != (
        SELECT total(result = 'win'), total(result = 'loss'), total(result = 'tie') FROM duels WHERE seat = s.seat)"),
    ("somebody twice in a round", "SELECT 1 FROM matches JOIN entrants ON seat IN (a_seat, b_seat) GROUP BY stage, round, seat HAVING count(*) > 1"),
    ("somebody at two stations", "SELECT 1 FROM matches JOIN entrants ON seat IN (a_seat, b_seat) GROUP BY seat HAVING count(station) > 1"),
    ("a station with two matches, or with one that is not ready", "SELECT 1 FROM matches WHERE station NOTNULL GROUP BY station HAVING count(*) > 1 OR status != 'ready'"),
    ("a match that could start at a free station", "SELECT 1 FROM matches m WHERE status = 'ready'
        AND (SELECT count(station) FROM matches) < (SELECT stations FROM tournaments)
        AND NOT EXISTS (SELECT 1 FROM matches WHERE station NOTNULL AND (a_seat IN (m.a_seat, m.b_seat) OR b_seat IN (m.a_seat, m.b_seat)))"),
    ("boards that do not run from 1", "SELECT 1 FROM matches GROUP BY stage, round HAVING max(board) != count(DISTINCT board) OR max(board) != count(board)"),
    ("seeds that do not run from 1", "SELECT 1 FROM (SELECT max(seed) AS most, count(DISTINCT seed) AS seeds, count(*) AS n FROM entrants) WHERE most != n OR seeds != n"),
];

fn announced(store: &Store) -> BTreeSet<String> {
    let sql = "SELECT json_array(match, stage, round, board, a_seat, b_seat) FROM matches WHERE a_seat NOTNULL AND b_seat NOTNULL";
    BTreeSet::from_iter(store.all(sql, [], |row| row.get(0)).unwrap())
}

fn asks_for_other_pairs(action: &Move, format: TournamentFormat) -> bool {
    match action {
        Move::Swap(_) | Move::Pair | Move::Rounds(_) | Move::Undo => true,
        // These change who is in a bracket, or who went on in it.
        Move::Add(..) | Move::Score(..) | Move::Forfeit(..) | Move::Rejoin(_) => {
            format.is_bracket()
        }
        _ => false,
    }
}

/// The points of each row of the table, now and after each round, against the sum of the columns that people see.
fn check_sums(store: &Store) -> Result<(), TestCaseError> {
    let (battle, tournament) = (find::by_id(store, BATTLE).unwrap(), read(store));
    let worth = tournament.settings.points;
    let weights = [
        ("wins", worth.win),
        ("ties", worth.tie),
        ("losses", worth.loss),
        ("byes", worth.bye),
        ("forfeit_wins", worth.win),
        ("absence_points", 100),
        ("adjustment", 100),
        ("match_points", -100),
    ];
    let begun = tournament.last_round_begun();
    for round in [None, (begun > 0).then_some(begun.div_ceil(2))] {
        let report = (battle.kind.report)(
            store,
            &battle,
            &Request {
                round,
                ..Request::default()
            },
        )
        .unwrap();
        let standings = report
            .sections
            .iter()
            .find(|one| one.key == "standings")
            .unwrap();
        for row in standings
            .table
            .rows
            .iter()
            .filter(|_| tournament.bracket.is_none())
        {
            let term = |at: usize| {
                let (_, weight) = weights
                    .iter()
                    .find(|(name, _)| *name == standings.table.columns[at])?;
                Some(
                    in_points(*weight)
                        * match row[at] {
                            Cell::Integer(number) => number as f64,
                            Cell::Rounded(number, _) => number,
                            _ => f64::NAN,
                        },
                )
            };
            let rest: f64 = standings
                .visible_columns()
                .into_iter()
                .filter_map(term)
                .sum();
            prop_assert!(rest.abs() < 1e-9, "{row:?}");
        }
    }
    Ok(())
}

#[test]
fn it_always_verifies_and_an_undo_restores_it() {
    let entered = RefCell::new(BTreeSet::new());
    let cases = (
        prop::sample::select(TournamentFormat::ALL),
        options(),
        2..10usize,
        moves(30),
    );
    let outcome = TestRunner::new(seeded(160)).run(&cases, |(format, options, size, moves)| {
        let store = begin(format, &options, size);
        let (mut before_entries, mut now) = (Vec::new(), state(&store));
        for action in moves {
            let (pairs, is_entered) = (announced(&store), make(&store, &action));
            let before = std::mem::replace(&mut now, state(&store));
            match action {
                Move::Simulate(_) => {}
                Move::Undo => {
                    prop_assert_eq!(is_entered, !before_entries.is_empty());
                    prop_assert_eq!(&now, &before_entries.pop().unwrap_or(before));
                }
                _ if is_entered => before_entries.push(before),
                _ => {
                    prop_assert_eq!(&now, &before);
                    continue;
                }
            }
            let (_, discrepancy) = verify(&store, BATTLE, |_, _| ()).unwrap();
            prop_assert!(discrepancy.is_none(), "{discrepancy:?}");
            for (fault, sql) in FAULTS {
                prop_assert!(
                    store.all(sql, [], |_| Ok(())).unwrap().is_empty(),
                    "{fault}"
                );
            }
            prop_assert!(
                asks_for_other_pairs(&action, format) || pairs.is_subset(&announced(&store))
            );
            check_sums(&store)?;
        }
        let actions = store
            .all("SELECT action FROM entries", [], |row| row.get(0))
            .unwrap();
        entered
            .borrow_mut()
            .extend(actions.into_iter().map(|action: String| (format, action)));
        Ok(())
    });
    outcome.unwrap();

    let of = |format| {
        entered
            .borrow()
            .iter()
            .filter(|one| one.0 == format)
            .map(|one| &one.1)
            .join(" ")
    };
    let of_a_bracket = "add forfeit order rejoin rename result schedule swap undo withdraw";
    assert_eq!(of(TournamentFormat::Knockout), of_a_bracket);
    assert_eq!(of(TournamentFormat::Double), of_a_bracket);
    assert_eq!(
        of(TournamentFormat::Swiss),
        "absent add adjust avoid forfeit order pair rejoin rename result rounds schedule swap undo withdraw"
    );
    assert_eq!(
        of(TournamentFormat::League),
        "add adjust forfeit order rejoin rename result schedule undo void withdraw"
    );
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn its_forks_hold(
        format in prop::sample::select(TournamentFormat::ALL),
        options in options(),
        size in 2..10usize,
        moves in moves(20),
        twigs in twigs(["luck=40", "max_turns=2"].map(setting).into()),
    ) {
        let store = begin(format, &options, size);
        moves.iter().for_each(|action| _ = make(&store, action));
        check_forks(store, twigs)?;
    }

    #[test]
    fn a_paused_one_has_the_rows_of_an_unbroken_one(
        format in prop::sample::select(TournamentFormat::ALL),
        options in options(),
        size in 2..14usize,
        pauses in vec(1..9u64, 0..12),
    ) {
        let options = TournamentOptions { is_manual: false, is_held: false, ..options };
        let [unbroken, paused] = [(); 2].map(|()| begin(format, &options, size));
        simulate(&unbroken, u64::MAX);
        pauses.into_iter().chain([u64::MAX]).for_each(|steps| simulate(&paused, steps));
        prop_assert!(find::by_id(&paused, BATTLE).unwrap().is_finished());
        prop_assert_eq!(paused.rows_of_every_table(), unbroken.rows_of_every_table());
    }
}
