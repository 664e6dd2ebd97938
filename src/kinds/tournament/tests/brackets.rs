use itertools::Itertools;
use proptest::prelude::*;

use super::*;
use crate::kinds::tournament::engine::bracket::seed_order;
use crate::kinds::tournament::engine::scoreboard::Stage;
use crate::kinds::tournament::qualifying::Qualifier;
use crate::kinds::tournament::seeding::{NewTournament, first_foes};
use crate::model::{FighterId, Named, Seed};
use crate::rng::{Dice, Purpose};
use crate::testing::{real_data, seeded};

fn won_by_better_seeds(format: TournamentFormat, size: usize) -> Tournament {
    let options = TournamentOptions {
        has_third_place: true,
        ..TournamentOptions::default()
    };
    let mut tournament = tournament(format, &options, size);
    while let Some((id, [a, b])) = tournament.next_to_play() {
        win(&mut tournament, id, Some(a.min(b)));
    }
    tournament
}

fn places(tournament: &Tournament) -> Vec<u32> {
    let finishes = tournament.finishes().into_iter();
    finishes.map(|finish| finish.place.unwrap()).collect()
}

#[test]
fn seeds_and_places_are_the_usual_ones() {
    assert_eq!(
        seed_order(8)
            .iter()
            .flatten()
            .map(|seed| seed + 1)
            .join(" "),
        "1 8 4 5 2 7 3 6"
    );
    for (format, expected) in [
        (TournamentFormat::Knockout, &[1, 2, 3, 4, 5, 5, 5, 5, 9][..]),
        (TournamentFormat::Knockout, &[1, 2, 3]),
        (TournamentFormat::Double, &[1, 2, 3, 4, 5, 5, 7, 7, 9]),
        (TournamentFormat::Double, &[1, 2]),
    ] {
        let played = won_by_better_seeds(format, expected.len());
        assert_eq!(places(&played), expected);
    }
}

#[test]
fn losers_rounds_follow_the_main_round_that_feeds_them() {
    let double = won_by_better_seeds(TournamentFormat::Double, 8);
    let rounds = double
        .scoreboard
        .matches()
        .iter()
        .map(|one| one.round)
        .dedup();
    let mut names = rounds.map(|round| format!("{} {}", round.stage, round.number));
    assert_eq!(
        names.join(", "),
        "main 1, main 2, losers 1, losers 2, main 3, losers 3, losers 4, grand_final 1"
    );
}

#[test]
#[ignore = "needs TOURNEY_REAL_DATA"]
fn brackets_are_the_expected_ones() {
    type Row = (String, usize, String, u32, u32, u32, u32);
    let mut file = csv::Reader::from_path(real_data("expected/brackets.csv")).unwrap();
    let rows: Vec<Row> = file.deserialize().try_collect().unwrap();
    let brackets = rows.chunk_by(|a, b| a.0 == b.0 && a.1 == b.1).collect_vec();
    assert_eq!(brackets.len(), 14);
    for rows in brackets {
        let (kind, size, ..) = &rows[0];
        let expected = rows.iter().map(|(_, _, stage, round, a, b, winner)| {
            (stage.as_str(), *round, *a.min(b), *a.max(b), *winner)
        });
        let played = won_by_better_seeds(TournamentFormat::from_name(kind).unwrap(), *size);
        let found = played.scoreboard.matches().iter().map(|one| {
            let [a, b] = one.pair().unwrap().map(|seat| seat.0);
            let (round, winner) = (one.round, one.outcome.winner.unwrap().0);
            (round.stage.name(), round.number, a.min(b), a.max(b), winner)
        });
        let found = found.sorted().collect_vec();
        assert_eq!(found, expected.sorted().collect_vec(), "{kind} of {size}");
    }
}

#[test]
fn after_a_double_forfeit_the_next_opponent_walks_through() {
    let mut knockout = tournament(TournamentFormat::Knockout, &TournamentOptions::default(), 4);
    knockout.decide(MatchId(1), Status::Forfeit, Outcome::default());
    win(&mut knockout, MatchId(2), Some(Seat(3)));
    assert_eq!(knockout.scoreboard.matches()[2].status, Status::Bye);
    assert_eq!(knockout.champion(), Some(Seat(3)));
    assert_eq!(places(&knockout), [2, 2, 1, 2]);
}

#[test]
fn group_mates_do_not_meet_in_round_one() {
    let formats = [TournamentFormat::Knockout, TournamentFormat::Swiss];
    for (format, groups, advance) in itertools::iproduct!(formats, 2..=9, 1..=5) {
        let qualifier = |(tier, group)| Qualifier {
            fighter: FighterId(0),
            group,
            tier,
        };
        let tiers_and_groups = (0..advance).cartesian_product(0..groups);
        let qualifiers = &tiers_and_groups.map(qualifier).collect_vec();
        let setup = NewTournament {
            format,
            options: TournamentOptions::default(),
            qualifiers,
        };
        let mut order = (0..qualifiers.len()).collect_vec();
        let clashes = setup.keep_groups_apart(&mut order);

        let case = format!("{format} of {advance} from each of {groups}: {order:?}");
        let seeded = order.iter().map(|&at| qualifiers[at]).collect_vec();
        assert!(clashes.is_empty(), "{case}");
        assert!(seeded.is_sorted_by_key(|one| one.tier), "{case}");
        for (seed, foe) in first_foes(format, seeded.len()).into_iter().enumerate() {
            let group_of_foe = foe.map(|foe| seeded[foe].group);
            assert_ne!(group_of_foe, Some(seeded[seed].group), "{case}");
        }
    }
}

proptest! {
    #![proptest_config(seeded(4))]

    #[test]
    fn everyone_but_the_champion_is_out_after_its_last_life(seed in 0..i64::MAX) {
        for (size, (format, lives)) in (2..=130).cartesian_product([(TournamentFormat::Knockout, 1), (TournamentFormat::Double, 2)]) {
            let mut dice = Dice::new(Seed(seed), Purpose::Trial, size as u64);
            let mut played = tournament(format, &TournamentOptions::default(), size);
            while !played.is_over() {
                let ready = played.scoreboard.ready().collect_vec();
                let (id, one) = ready[dice.index(ready.len())];
                let winner = one.sides[dice.index(2)];
                win(&mut played, id, winner);
            }
            let (matches, champion) = (played.scoreboard.matches(), played.champion().unwrap());
            let losses = |seat| played.scoreboard.account(seat).tally.losses as usize;
            prop_assert!(losses(champion) < lives);
            prop_assert_eq!(matches.len(), lives * (size - 1) + losses(champion));
            prop_assert!(Seat::all(size).all(|seat| seat == champion || losses(seat) == lives));
            prop_assert!(matches.iter().all(|one| one.duellists().is_some()), "a bye is stuck");
            prop_assert_eq!(matches.iter().filter(|one| one.round.stage == Stage::Main).count(), size - 1);

            let places = places(&played);
            let ahead = |place| places.iter().filter(|other| *other < place).count() as u32;
            prop_assert!(places.iter().all(|place| *place == ahead(place) + 1));
        }
    }
}
