//! Fights and dice, held against plain loops and exact chances.

use std::collections::BTreeMap;

use statrs::distribution::{ChiSquared, ContinuousCDF};

use super::*;
use crate::analysis::odds::{RingQuestion, Sampling};
use crate::input::roster::SAMPLES;
use crate::model::{Duel, Fight, Seat, Seed, Side, Strike};
use crate::rng::Key;
use crate::testing::{cast, rules, settings};

const PAIR: &str = "name,hp,aim,damage\nAda,7,3,1d4 + 1\nBo,9,0,2D3";

fn cast_of(text: &str, assignments: &[&str], csv: &str) -> Result<Arc<Cast>> {
    let everyone = cast(rules(text, assignments)?, csv, None)?;
    Ok(everyone.select(&Selection::Everyone, Seed(1))?.into())
}

fn key(at: usize) -> Key {
    Key::of_duel(Seed(5), at as u64, 1)
}

fn play(cast: &Arc<Cast>, pairs: &[[Seat; 2]]) -> Result<Vec<(Duel, Option<Fight>)>> {
    let mut referee = Referee::new(cast.clone(), pairs.len() as u64).keeping_strikes(true);
    let mut played = Vec::new();
    let keep = |duel, fight| played.push((duel, fight));
    referee.duels(pairs, key, |_, _| [0, 0], keep)?;
    Ok(played)
}

/// The blows of `count` exchanges between the first two fighters.
fn exchanges(text: &str, assignments: &[&str], csv: &str, count: usize) -> Vec<Blows> {
    let cast = cast_of(text, assignments, csv).unwrap();
    let played = play(&cast, &vec![[Seat(1), Seat(2)]; count]).unwrap();
    played.iter().map(|(duel, _)| duel.blows.unwrap()).collect()
}

/// Ada's attack and guard in each of many exchanges with Bo.
fn throws(head: &str, attack: &str, assignments: &[&str], count: usize) -> Vec<[i64; 2]> {
    let text =
        format!("{head}\n[[class]]\nname = 'Any'\nattack = \"{attack}\"\ndefend = \"{attack}\"");
    let blows = exchanges(&text, assignments, PAIR, count).into_iter();
    blows.map(|blows| [blows.a_attack, blows.a_guard]).collect()
}

fn attacks(head: &str, attack: &str, assignments: &[&str], count: usize) -> Vec<i64> {
    let thrown = throws(head, attack, assignments, count);
    thrown.into_iter().map(|[attack, _]| attack).collect()
}

/// How likely counts as uneven as these are, if all `values` are equally likely.
fn evenness(drawn: impl Iterator<Item = i64>, values: usize) -> f64 {
    let counts = drawn.counts();
    assert_eq!(counts.len(), values);
    let expected = counts.values().sum::<usize>() as f64 / values as f64;
    let deviation = |count: &usize| (*count as f64 - expected).powi(2) / expected;
    let statistic = counts.values().map(deviation).sum();
    ChiSquared::new(values as f64 - 1.0).unwrap().sf(statistic)
}

#[test]
fn faces_are_even_and_throws_independent() {
    for (attack, values) in [
        ("roll(1, 20)", 20),
        ("roll('d100')", 100),
        ("roll(me.damage)", 4),
        ("roll(1 + me.aim / 10, me.hp)", 7),
        ("10 * roll(1, 6) + roll(1, 6)", 36),
        ("chance(0.5) + 2 * chance(0.5) + 4 * chance(0.5)", 8),
    ] {
        let chance = evenness(attacks("", attack, &[], 30_000).into_iter(), values);
        assert!((0.001..0.999).contains(&chance), "{attack}: {chance}");
    }
    let both = throws("", "roll(1, 6)", &[], 30_000);
    assert!(evenness(both.iter().map(|[attack, guard]| 10 * attack + guard), 36) > 0.001);
    let successive = both.iter().tuples();
    assert!(evenness(successive.map(|(first, next)| 10 * first[0] + next[0]), 36) > 0.001);
    let sums = attacks("", "roll('2d6 - 1d4 + 5')", &[], 30_000);
    assert_eq!(sums.iter().minmax().into_option(), Some((&3, &16)));
    assert!((sums.iter().sum::<i64>() as f64 / 30_000.0 - 9.5).abs() < 0.05);
}

#[test]
fn a_let_is_thrown_once_in_a_formula_and_its_supers() {
    let head = "[let]\nd6 = 'roll(1, 6)'\ntens = '10 * d6'\n\
                [[class]]\nname = 'Base'\nattack = '100 * d6'\ndefend = 'd6'";
    let text =
        format!("{head}\n[[class]]\nname = 'Any'\nextends = 'Base'\nattack = 'super + tens + d6'");
    let blows = exchanges(&text, &[], PAIR, 3000);
    let attacks = blows.iter().map(|blows| blows.a_attack).sorted().dedup();
    assert_eq!(attacks.collect_vec(), [111, 222, 333, 444, 555, 666]);
    // The guard is another evaluation, and so is the foe's attack.
    let outcome = |blows: &Blows| blows.a_attack * 10_000 + blows.b_attack * 10 + blows.a_guard;
    assert!(evenness(blows.iter().map(outcome), 216) > 0.001);
}

#[test]
fn a_changed_number_moves_no_other_throw() {
    let head = "[params]\ncount = 1\nodds = 0.0";
    let attack = "1000 * (roll(count, 6) + iif(chance(odds), roll(1, 4), 0)) + roll(1, 100)";
    let [before, more_dice, likelier] =
        [&[][..], &["count=2"], &["odds=0.6"]].map(|set| attacks(head, attack, set, 500));
    assert!(before != more_dice && before != likelier);
    for (before, more_dice, likelier) in itertools::izip!(before, more_dice, likelier) {
        assert!((1..=6).contains(&((more_dice - before) / 1000)));
        assert!((0..=4).contains(&((likelier - before) / 1000)));
        assert!((more_dice - before) % 1000 == 0 && (likelier - before) % 1000 == 0);
    }
}

/// Stored battles rest on these very numbers.
#[test]
fn throws_are_as_they_were() {
    let attack = "1000 * d20 + 10 * roll('3d6') + chance(0.5)";
    let thrown = attacks("[let]\nd20 = 'roll(1, 20)'", attack, &[], 4);
    assert_eq!(thrown, [2081, 16081, 5091, 1131]);
}

#[test]
fn the_new_functions_and_tables_of_one_key_have_their_values() {
    let head = "[table.buff]\ndefault = 1\nvalues = { Ada = 4, 7 = 30 }";
    for (attack, assignments, value) in [
        ("pow(2, me.aim) + 100 * ln(exp(2))", &[][..], 208),
        ("coalesce(ln(0), pow(-8, 0.5), pow(NULL, 0), 5)", &[], 5),
        (
            "buff(me.name) + buff(me.hp) + buff(foe.name) + buff(NULL)",
            &[],
            36,
        ),
        ("buff(me.name)", &["buff.ADA=9"], 9),
    ] {
        let found = attacks(head, attack, assignments, 70);
        assert_eq!(found, [value; 70], "{attack}");
    }
}

#[test]
fn users_names_shadow_the_new_words() {
    let head =
        "[params]\nturn = 2\nmax_turns = 1\n[table.roll]\ndefault = 30\n[table.pow]\ndefault = 400";
    let attack = "turn + max_turns + roll(1, 6) + pow(2, 2)";
    assert_eq!(attacks(head, attack, &["max_turns=5"], 1), [437]);
}

#[test]
fn a_royale_without_dice_equals_a_plain_loop() {
    const MAX_TURNS: u32 = 7;
    let text = "verdict = 'attrition'\nmax_turns = 7
        [let]\nis_hurt = 'my_health < me.hp / 2'
        [[class]]\nname = 'Unit'\nhealth = 'me.hp'\nattack = 'me.might + iif(is_hurt, turn, 0)'
        defend = 'iif(foe_health > my_health, me.armour, incoming / 4)'
        [[class]]\nname = 'Scout'\nextends = 'Unit'\nwhen = 'speed > 0'
        health = 'super - 2.5'\ninitiative = 'super + me.speed / 2 - turn / 2'";
    let units = Vec::from_iter((0..60u32).map(|n| [n * 7 % 23, n % 6, n * 5 % 4, n % 4]));
    let row = |unit: &[u32; 4]| format!("U,{}", unit.iter().join(","));
    let rows = units.iter().map(row).join("\n");
    let cast = cast_of(text, &[], &format!("name,hp,might,armour,speed\n{rows}")).unwrap();

    let fight = |pair: [[u32; 4]; 2]| {
        let full_healths =
            pair.map(|[hp, .., speed]| hp.saturating_sub(if speed > 0 { 2 } else { 0 }).max(1));
        let mut fight = Fight {
            full_healths,
            healths: full_healths,
            ..Fight::default()
        };
        while fight.turns < MAX_TURNS && !fight.healths.contains(&0) {
            fight.turns += 1;
            let turn = fight.turns;
            let [of_a, of_b] = pair.map(|[.., speed]| match speed {
                0 => 0,
                _ => speed as i32 - turn as i32,
            });
            let first = usize::from(of_b > of_a);
            let at_once = (of_a == of_b).then_some(fight.healths);
            for (me, foe) in [(first, 1 - first), (1 - first, first)] {
                let seen = at_once.unwrap_or(fight.healths);
                if seen[me] > 0 {
                    let attack = pair[me][1] + if 2 * seen[me] < pair[me][0] { turn } else { 0 };
                    let guard = if seen[me] > seen[foe] {
                        pair[foe][2]
                    } else {
                        (attack + 2) / 4
                    };
                    fight.healths[foe] =
                        fight.healths[foe].saturating_sub(attack.saturating_sub(guard));
                    let (side, foe_health) = ([Side::A, Side::B][me], fight.healths[foe]);
                    fight.strikes.push(Strike {
                        turn,
                        side,
                        attack,
                        guard,
                        foe_health,
                    });
                }
            }
        }
        fight
    };
    let mut endings = BTreeMap::new();
    for (duel, found) in play(&cast, &all_pairs(&cast)).unwrap() {
        let expected = fight([duel.a, duel.b].map(|seat| units[seat.index()]));
        let [a, b] = [0, 1]
            .map(|side| f64::from(expected.healths[side]) / f64::from(expected.full_healths[side]));
        let winner = (a != b).then_some(if a > b { Side::A } else { Side::B });
        assert_eq!(duel.decision.map(|(side, _)| side), winner);
        *endings.entry((a.min(b) == 0.0, a == b)).or_insert(0) += 1;
        assert_eq!(found, Some(expected));
    }
    // Knockouts and turn limits, each with and without a winner.
    assert_eq!(endings.len(), 4, "{endings:?}");
    assert!(endings.values().all(|count| *count > 5), "{endings:?}");
}

#[test]
fn fights_with_dice_agree_with_a_markov_chain() {
    const FIGHTS: usize = 60_000;
    let text = "verdict = 'attrition'\nmax_turns = 6\n[let]\nd20 = 'roll(1, 20)'
        [[class]]\nname = 'Unit'\nhealth = 'me.hp'\ninitiative = 'roll(1, 2)'\ndefend = 'chance(0.25)'
        attack = 'iif(d20 + me.aim > 10, roll(me.damage) * iif(d20 = 20, 2, 1), 0)'";
    // Each equally likely damage of Ada's strike, and of Bo's.
    let [of_a, of_b] =
        [(3, vec![2, 3, 4, 5]), (0, vec![2, 3, 3, 4, 4, 4, 5, 5, 6])].map(|(aim, rolls)| {
            let ways = itertools::iproduct!(1..=20, rolls, [1, 0, 0, 0]);
            let damages = ways.map(|(d20, roll, guard)| match d20 + aim {
                11.. => roll * (1 + d20 / 20) - guard,
                _ => 0,
            });
            damages.counts()
        });
    let ways = (of_a.values().sum::<usize>() * of_b.values().sum::<usize>() * 4) as f64;
    let mut states = BTreeMap::from([((7, 9), 1.0)]);
    for _ in 0..6 {
        for ((a, b), chance) in std::mem::take(&mut states) {
            for ((&to_b, many), (&to_a, more), order) in
                itertools::iproduct!(&of_a, &of_b, ["a", "b", "both", "both"])
            {
                let next = match (i32::max(a - to_a, 0), i32::max(b - to_b, 0), order) {
                    _ if a == 0 || b == 0 => (a, b),
                    (_, 0, "a") => (a, 0),
                    (0, _, "b") => (0, b),
                    (a, b, _) => (a, b),
                };
                *states.entry(next).or_insert(0.0) += chance * (many * more) as f64 / ways;
            }
        }
    }

    let sampling = Sampling {
        trials: Some(FIGHTS as u64),
        ..Default::default()
    };
    let question = RingQuestion {
        cast: cast_of(text, &[], PAIR).unwrap(),
        candidates: vec![Seat(1), Seat(2)],
        drawn: 2,
    };
    let answer = question.answer(sampling, &|_, _| Ok(())).unwrap();
    let simulated = answer.duel.unwrap().chances();
    for (estimate, sign) in simulated.into_iter().zip([1, 0, -1]) {
        let ending_so = states
            .iter()
            .filter(|((a, b), _)| (a * 9 - b * 7).signum() == sign);
        let exact: f64 = ending_so.map(|(_, chance)| chance).sum();
        let error = (exact * (1.0 - exact) / FIGHTS as f64).sqrt();
        assert!(
            exact > 0.02 && (estimate.value - exact).abs() < 3.5 * error,
            "{} is not {exact}",
            estimate.value
        );
    }
}

#[test]
fn a_fight_is_the_same_alone_in_a_block_and_walked() {
    let arena = Rules::built_in("arena").unwrap().text;
    // No lane can hold a text, so this has every attack walked.
    let walked = arena.replace("\"iif(hits,", "\"iif(turn > 0, '1', 1) * iif(hits,");
    assert_ne!(arena, walked);
    let [arena, walked] = [&arena, &walked].map(|text| {
        let rules = Rules::load(Source::new("arena", text), &settings(&["luck=3"])).unwrap();
        let everyone = cast(rules, SAMPLES[1].2, None).unwrap();
        Arc::new(everyone.select(&Selection::Drawn(40), Seed(1)).unwrap())
    });
    let pairs = all_pairs(&arena);
    let in_a_block = play(&arena, &pairs).unwrap();
    assert_eq!(play(&walked, &pairs).unwrap(), in_a_block);
    let mut referee = Referee::new(arena, 0).keeping_strikes(true);
    for (at, expected) in in_a_block.into_iter().enumerate() {
        let alone = referee.duel(pairs[at], key(at), |_| unreachable!());
        assert_eq!(alone.unwrap(), expected);
    }
}

#[test]
fn luck_is_added_to_every_attack_but_a_miss() {
    let text = "verdict = 'attrition'\nluck = 2\n[[class]]\nname = 'Any'\nhealth = '1000'\nattack = '10 * (turn % 2)'\ndefend = 'incoming'";
    let cast = cast_of(text, &[], PAIR).unwrap();
    let (_, fight) = play(&cast, &[[Seat(1), Seat(2)]]).unwrap().remove(0);
    let strikes = fight.unwrap().strikes.into_iter();
    let seen = strikes.map(|strike| (strike.attack, strike.guard));
    let distinct = seen.sorted().dedup().collect_vec();
    assert_eq!(distinct, [(0, 0), (10, 10), (11, 10), (12, 10)]);
}

#[test]
fn what_cannot_work_is_refused_before_any_fight() {
    let refused = |head: &str, class: &str, phrase: &str| {
        let text = format!(
            "verdict = 'attrition'\n{head}\n[[class]]\nname = 'Any'\nhealth = '9'\nattack = '1'\ndefend = '0'\n\
             [[class]]\nname = 'Other'\nextends = 'Any'\n{class}"
        );
        assert_says(cast_of(&text, &[], PAIR), &[phrase]);
    };
    let lets = (1..30).map(|n| format!("x{n} = 'x{0} + x{0}'", n - 1));
    let doubling = format!("[let]\nx0 = '1'\n{}", lets.format("\n"));
    for (head, phrase) in [
        ("[let]\na = 'a + 1'", "line 4: `a`: it uses itself"),
        ("[let]\na = 'b'\nb = '1'", "it uses `b`, which comes later"),
        ("[let]\na = 'super'", "it has no `super`"),
        ("[params]\na = 1\n[let]\nA = '1'", "`A` cannot be a name"),
        (&doubling, "too long"),
        ("max_turns = 10001", "`max_turns` is 10001"),
        (
            "[table.t]\ndefault = 1\nvalues = {}\nrows.a = { b = 1 }",
            "both `rows` and `values`",
        ),
        (
            "[[class]]\nname = 'Bare'\nattack = '1'\ndefend = '1'",
            "`health` of class Bare: it is missing",
        ),
    ] {
        refused(head, "", phrase);
    }
    for (head, class, phrase) in [
        (
            "",
            "when = 'chance(0.5)'",
            "`chance` throws dice, and a condition",
        ),
        (
            "[let]\nd6 = 'roll(1, 6)'",
            "when = 'd6 > 3'",
            "`when` of class Other: in `d6`: `roll` throws dice",
        ),
        (
            "[let]\nhp = 'me.hp * 2'",
            "when = 'hp > 3'",
            "both a `let` and an attribute",
        ),
        (
            "[table.t]\ndefault = 1\nvalues = {}",
            "attack = 't(1, 2)'",
            "wrong number of arguments",
        ),
        (
            "",
            "health = 'my_health'",
            "not known before the fight starts",
        ),
    ] {
        refused(head, class, phrase);
    }
    for (attack, phrase) in [
        ("roll(1001, me.hp)", "roll(1001, 1) cannot be thrown"),
        ("roll('600d6 + 600d4')", "cannot be thrown"),
        ("roll(20)", "one number, and no dice"),
        ("roll(1d20)", "write roll('1d20')"),
        (
            "chance(me.aim)",
            "for Ada (id:1): a chance is from 0 to 1, and this is 3",
        ),
        (
            "1 + roll(1, nullif(me.aim, 0))",
            "for Bo (id:2): its dice are missing",
        ),
        ("chance(30)", "from 0 to 1"),
        ("roll(me.damage, 6)", "`damage` is used as a number"),
        (
            "roll(120 * me.hp, 6)",
            "for Bo (id:2): roll(1080, 6) cannot be thrown",
        ),
        (
            "iif(chance(0.1), roll(foe.name), 0)",
            "for Ada (id:1): `ada` is not a throw of dice",
        ),
    ] {
        refused("", &format!("attack = \"{attack}\""), phrase);
    }
    let one_exchange = "[[class]]\nname = 'Any'\nattack = 'turn'\ndefend = '0'";
    let result = cast_of(one_exchange, &[], PAIR);
    assert_says(result, &["verdict = \"attrition\""]);
}

#[test]
fn dice_that_a_fighter_never_throws_may_be_anything() {
    let csv = "name,spell\nAda,2d6\nBo,no spells";
    for attack in [
        "iif(me.spell = 'no spells', 1, roll(me.spell))",
        "iif(me.name = 'ada' AND chance(0.5), roll(me.spell), 1)",
    ] {
        let text = format!("[[class]]\nname = 'Any'\nattack = \"{attack}\"\ndefend = '0'");
        let blows = exchanges(&text, &[], csv, 50);
        assert!(blows.iter().all(|blows| blows.b_attack == 1));
    }
}
