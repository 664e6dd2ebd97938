//! Ring battles, and choosing who fights.

use itertools::Itertools;

use crate::sandbox::{Sandbox, assert_says, participants};

/// Follows every stored round of every battle on a plain vector, under the classic rules.
pub fn replay_on_a_vector(sandbox: &Sandbox) {
    let beats = |a: &str, b: &str| {
        matches!(
            (a, b),
            ("Warrior", "Mage") | ("Mage", "Rogue") | ("Rogue", "Warrior")
        )
    };
    for battle in sandbox.query("SELECT battle_id FROM battles") {
        let classes = sandbox.query(&format!(
            "SELECT p.class FROM standings JOIN participants p USING (fighter_id) WHERE battle_id = {battle} ORDER BY seat"
        ));
        let mut ring = (1..=classes.len()).collect_vec();
        for round in sandbox.query(&format!(
            "SELECT ring_size, j, k, a_seat, b_seat, winner_seat, loser_seat, decided_by = 'coin'
             FROM rounds WHERE battle_id = {battle} ORDER BY round"
        )) {
            let [size, j, k, a, b, winner, loser, by_coin] = round
                .split('|')
                .map(|cell| cell.parse::<usize>().unwrap())
                .collect_array()
                .unwrap();
            assert!(
                size == ring.len() && (1..=size).contains(&j) && (1..=size).contains(&k),
                "{round}"
            );
            assert_eq!((ring[j % size], ring[(size - k) % size]), (a, b), "{round}");
            assert!(
                a != b && [(a, b), (b, a)].contains(&(winner, loser)),
                "{round}"
            );
            let (won, lost) = (&classes[winner - 1], &classes[loser - 1]);
            assert!(
                if by_coin == 1 {
                    won == lost
                } else {
                    beats(won, lost)
                },
                "{round}"
            );
            ring.retain(|seat| *seat != loser);
        }
        assert_eq!(
            ring,
            [sandbox.number(&format!(
                "SELECT winner_seat FROM battles WHERE battle_id = {battle}"
            )) as usize]
        );
    }
}

#[test]
fn a_vector_replay_finds_the_same_fighters_and_winners() {
    let sandbox = Sandbox::new();
    sandbox.import("crowd.txt", participants(3000));
    for (seed, size) in (2..=19).chain([64, 65, 3000]).enumerate() {
        sandbox.ok(&format!("battle --challengers {size} --seed {seed}"));
    }
    assert_eq!(
        sandbox.number("SELECT count(*) FROM rounds"),
        171 + 63 + 64 + 2999
    );
    replay_on_a_vector(&sandbox);
}

#[test]
fn a_battle_needs_no_set_up_and_a_replay_tells_it_in_the_same_words() {
    let sandbox = Sandbox::new();
    let live = sandbox.ok("battle");
    assert_says(
        &live,
        &["Ring of 12", "Round 11: j = ", "is eliminated", "Champion"],
    );
    assert!(live.starts_with(&sandbox.ok("replay")));
}

#[test]
fn an_unfinished_battle_says_so_and_has_standings_so_far() {
    let sandbox = Sandbox::new();
    assert_says(
        &sandbox.ok("battle --challengers 6 --steps 2"),
        &["tourney battle --resume 1"],
    );
    assert_says(&sandbox.ok("report"), &["unfinished", "4 of 6"]);
    assert_says(&sandbox.run("report --format csv").stderr, &["unfinished"]);
    assert_eq!(
        sandbox.query("SELECT place, eliminated_round FROM standings WHERE losses ORDER BY 1"),
        ["5|2", "6|1"]
    );
    assert_says(
        &sandbox.ok("battle --resume"),
        &["Ring of 4", "Round 3", "Champion"],
    );
    assert_eq!(
        sandbox.section("report", "standings", "place"),
        ["1", "2", "3", "4", "5", "6"]
    );
}

#[test]
fn a_bare_resume_among_several_lists_them() {
    let sandbox = Sandbox::after(&["battle --steps 1 --name monday", "battle royale --steps 1"]);
    sandbox.fails("battle --resume", 2, &["several", "monday", "royale"]);
    sandbox.fails("battle --resume mondy", 1, &["did you mean `monday`"]);
    sandbox.fails("battle --resume monday --seed 3", 2, &["--seed"]);
    sandbox.ok("battle --resume monday");
    assert_eq!(
        sandbox.query("SELECT status FROM battles ORDER BY battle_id"),
        ["finished", "unfinished"]
    );
}

#[test]
fn the_cast_is_picked_or_narrowed_and_namesakes_stay_apart() {
    let sandbox = Sandbox::new();
    sandbox.import("club.txt", "Ann,Mage\nBob,Rogue\nAnn,Warrior\nCy,Mage\n");
    sandbox.fails("battle --pick Ann Bob", 2, &["id:1", "id:3"]);
    sandbox.ok("battle --pick cy id:3 Bob");
    sandbox.ok("battle --all --where \"class <> 'rogue'\"");
    assert_eq!(
        sandbox.query("SELECT fighter_id FROM standings ORDER BY battle_id, seat"),
        ["4", "3", "2", "1", "3", "4"]
    );
}

#[test]
fn a_misspelling_gets_a_suggestion_and_nothing_is_written() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "typo.toml",
        "name = 'x'\n[[class]]\nname = 'A'\nattack = 'me.sped'\ndefend = '1'\n",
    );
    for (arguments, meant) in [
        ("battle --roster sample-heros", "sample-heroes"),
        ("battle --rules clasic", "classic"),
        ("battle --rules heroes --pick Thorr Loki", "Thor"),
        ("battle royale --where 'strenght > 5'", "strength"),
        ("battle royale --set brwan=1", "brawn"),
        ("battle royale --rules typo.toml", "speed"),
        ("battle landscape --set fiend.sped=2", "speed"),
    ] {
        let outcome = sandbox.run(arguments);
        assert!(matches!(outcome.code, Some(1 | 2)), "{outcome:?}");
        assert_says(&outcome.stderr, &[&format!("did you mean `{meant}`")]);
    }
    assert_eq!(sandbox.files(), ["typo.toml"]);
}
