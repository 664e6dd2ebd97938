mod fights;

use proptest::prelude::*;

use super::*;
use crate::input::roster::SAMPLES;
use crate::model::{Blows, DecidedBy, Duel, Seat, Side};
use crate::rng::Key;
use crate::testing::{cast, rules, seeded};

const PAIR: &str = "name,might,side,luckless\nAda,85,Good,\nBo,40,BAD,3\n";

/// How an error names the formula of `one_class`.
const ATTACK: &str = "`attack` of class Any";

fn duel(text: &str, assignments: &[&str], csv: &str) -> Result<Duel> {
    Referee::new(cast(rules(text, assignments)?, csv, None)?.into(), 1)
        .duel([Seat(1), Seat(2)], Key::default(), |most| [most, 0])
        .map(|(duel, _)| duel)
}

fn one_class(attack: &str) -> String {
    format!(
        "[params]\nbrawn = 0.5\n[table.grudge]\ndefault = 1\nrows.good = {{ Bad = 7 }}\n\
         [[class]]\nname = 'Any'\nattack = '''{attack} '''\ndefend = '0'"
    )
}

/// A duel of `PAIR` under one class with this attack.
fn attacking(attack: &str) -> Result<Duel> {
    duel(&one_class(attack), &[], PAIR)
}

fn all_pairs(cast: &Cast) -> Vec<[Seat; 2]> {
    let seats = Seat::all(cast.size()).collect_vec();
    seats.into_iter().array_combinations().collect()
}

#[track_caller]
fn assert_says<T>(result: Result<T>, phrases: &[&str]) {
    let Err(error) = result else {
        panic!("no error with {phrases:?}");
    };
    let message = error.to_string();
    let says_all = phrases.iter().all(|phrase| message.contains(phrase));
    assert!(says_all, "expected {phrases:?} in: {message}");
}

#[test]
fn formulas_give_the_documented_numbers() {
    for (attack, expected) in [
        ("me.might / 10 * 2", 17),
        ("1 / 2 * 10", 5),
        ("me.might / 10", 9),
        ("2.4999", 2),
        ("(me.might > 1) / ((me.might > 2) + (me.might > 3)) * 10", 5),
        ("foe.might - me.might", 0),
        ("me.might * brawn * 2", 85),
        ("IIF(Me.Side = 'GOOD' AND foe.side LIKE 'b%', 3, 4)", 3),
        ("grudge(me.side, foe.side)", 7),
        ("grudge(foe.side, me.side)", 1),
        ("grudge(me.luckless, 'bad')", 1),
        ("coalesce(me.luckless, foe.luckless)", 3),
        ("sqrt(49) + ceil(0.1) + floor(1.9)", 9),
        ("length(me.name) + (me.class = 'ANY')", 4),
        ("CASE WHEN me.might BETWEEN 80 AND 90 THEN 6 ELSE 0 END", 6),
        ("length('it''s; -- (')", 10),
    ] {
        let blows = attacking(attack).unwrap().blows.unwrap();
        assert_eq!(blows.a_attack, expected, "{attack}");
    }
}

#[test]
fn a_formula_cannot_leave_its_expression() {
    for (attack, cause) in [
        ("(SELECT 1)", "subquery"),
        ("1) UNION SELECT (2", "brackets"),
        ("1), (2", "brackets"),
        ("1; DROP TABLE x", "character ;"),
        ("1 -- more", "comment"),
        ("1 /* more */", "comment"),
        ("\"strenght\" > 50", "single quotes"),
        ("1 IN sqlite_schema", "not a parameter"),
        ("random()", "no function or table `random`"),
        ("load_extension('x')", "no function or table"),
        ("max(me.might)", "two or more"),
        ("?1", "character ?"),
    ] {
        assert_says(rules(&one_class(attack), &[]), &["my.toml", ATTACK, cause]);
    }
}

#[test]
fn a_result_that_is_no_usable_number_names_the_pair_and_the_fix() {
    for (attack, cause, fix) in [
        ("me.luckless", "NULL", "coalesce"),
        ("1 / 0", "NULL", "needs"),
        ("1e10", "2^31", "min("),
    ] {
        assert_says(attacking(attack), &[ATTACK, "Ada", "Bo", cause, fix]);
    }
    assert_says(attacking("me.side"), &[ATTACK, "Ada has `Good`", "iif"]);
}

#[test]
fn what_sqlite_would_get_wrong_in_silence_is_refused() {
    const ROSTER: &str =
        "name,might,side,hp,brawn\nAda,85,Good,7,1\nBo,40,BAD,TBD,1\nCy,1,bad,9,1\n";
    let narrowed = |condition| cast(rules(&one_class("1"), &[])?, ROSTER, Some(condition));
    for (condition, phrase) in [
        ("hp > 20", "Bo has `TBD`"),
        ("coalesce(hp, 0) < 20", "Bo has `TBD`"),
        ("might + side > 1", "Ada has `Good`"),
        ("1 + coalesce(max(side, 0), 0)", "Ada has `Good`"),
        ("iif(side, 1, 0)", "Ada has `Good`"),
        ("NOT side", "Ada has `Good`"),
        ("side > might", "Ada has `Good`"),
        ("side NOT BETWEEN -1 AND 5", "Ada has `Good`"),
        ("side = TRUE", "Ada has `Good`"),
        ("might IN ('85', '40')", "without quotes"),
        ("might = me.brawn = 1", "AND"),
        ("(might > 80) || might < 9", "write OR"),
        ("side IN ('good') || might < 9", "write OR"),
        ("might BETWEEN 1 AND 9 || side = 'x'", "write OR"),
        ("side = 'good' || 'bad'", "write OR"),
        ("might > '80'", "without quotes"),
        ("80 < might < 90", "AND"),
        ("might > 80 || might < 9", "write OR"),
        ("(might > 80) || (might < 9)", "write OR"),
        ("brawn > 0", "write me.brawn"),
    ] {
        assert_says(narrowed(condition), &["--where", phrase]);
    }
    let compared = duel(&one_class("me.hp > foe.hp"), &[], ROSTER);
    assert_says(compared, &[ATTACK, "Bo has `TBD`"]);
    for (condition, meeting) in [
        ("CAST(hp AS REAL) > 8", 1),
        ("hp <> 'tbd' AND hp IS NOT NULL AND length(hp) * 2 = 2", 2),
        ("side || name = 'badbo' OR name || '!' = 'ada!'", 2),
        ("side < 'c' AND might BETWEEN 1 AND 50 AND me.brawn > 0", 2),
        ("iif(might > 50, side, name) IN ('good', 'cy')", 2),
        ("grudge(side, 'bad') > 1 AND (might > 1) = (might < 99)", 1),
        ("iif(hp = 'tbd', 10, hp) + 0 > 8", 2),
        ("coalesce(hp, 'x') = '7' OR max(side, 'c') = 'c'", 3),
        (
            "name = ('b' || 'o') OR side || CAST(might AS TEXT) = 'good85.0'",
            2,
        ),
        (
            "side BETWEEN 'a' AND name AND side NOT LIKE 'g%' AND side IS NOT NULL",
            2,
        ),
        ("'bad' IN (side, name) AND NOT side = 'x'", 2),
        ("CASE side WHEN 'bad' THEN 1 END", 2),
        ("1 + CASE WHEN side = 'bad' THEN 1 ELSE 0 END > 1", 2),
    ] {
        let cast = narrowed(condition).unwrap_or_else(|error| panic!("{condition}: {error}"));
        assert_eq!(cast.size(), meeting, "{condition}");
    }
}

#[test]
fn a_cell_of_a_table_can_be_set() {
    let text = one_class("grudge(me.side, foe.side) + grudge(foe.side, me.side)");
    let attack = |setting| duel(&text, &[setting], PAIR);
    for (setting, expected) in [
        ("grudge.good.bad=3", 4),
        ("table.grudge.rows.bad.good=2", 9),
        ("grudge.default=0", 7),
    ] {
        let blows = attack(setting).unwrap().blows.unwrap();
        assert_eq!(blows.a_attack, expected, "{setting}");
    }
    assert_says(attack("grudge.god.bad=3"), &["did you mean `good`"]);
}

#[test]
fn a_misspelling_suggests_the_real_word() {
    for (text, suggestion) in [
        (one_class("me.mihgt"), "might"),
        (one_class("brwan"), "brawn"),
        (one_class("gruge(1, 2)"), "grudge"),
        (one_class("is_a(foe.class, 'Anny')"), "Any"),
        ("[[class]]\nname = 'Mage'\nbeats = ['Mgae']".into(), "Mage"),
        ("[[class]]\nname = 'Mage'\natack = '1'".into(), "attack"),
        (
            "needs = ['mihgt']\n[[class]]\nname = 'Mage'".into(),
            "might",
        ),
    ] {
        let hint = format!("did you mean `{suggestion}`");
        assert_says(duel(&text, &[], PAIR), &["my.toml", &hint]);
    }
    let misspelt = rules(&one_class("1"), &["brwan=2"]);
    assert_says(misspelt, &["did you mean `brawn`"]);
}

#[test]
fn unsound_files_are_refused() {
    let line_of = |length: usize| {
        let child = |n| format!("[[class]]\nname = 'C{n}'\nextends = 'C{}'\n", n - 1);
        (1..length).map(child).join("") + "[[class]]\nname = 'C0'"
    };
    let class_a = |rest: &str| format!("[[class]]\nname = 'A'\n{rest}");
    assert!(rules(&line_of(32), &[]).is_ok());
    for (text, cause) in [
        (line_of(33), "32 deep"),
        (line_of(257), "257 classes"),
        (one_class("super + 1"), "no parent's formula"),
        (one_class("incoming"), "use it in `defend`"),
        (one_class(&"1+".repeat(6000)), "10,000 characters"),
        (class_a("extends = 'A'"), "circle"),
        (class_a("[[class]]\nname = 'a'"), "taken"),
        (class_a("attack = '1'"), "both `attack` and `defend`"),
        (class_a("when = 'foe.might > 1'"), "no `foe`"),
        ("luck = -1\n[[class]]\nname = 'A'".into(), "`luck` is -1"),
        ("[params]\nx = nan\n[[class]]\nname = 'A'".into(), "finite"),
    ] {
        assert_says(rules(&text, &[]), &["my.toml", cause]);
    }
}

#[test]
fn a_fighter_gets_the_deepest_class_and_of_equals_the_first() {
    let text = "class = [
        { name = 'Any' },
        { name = 'Strong', extends = 'Any', when = 'might > 50' },
        { name = 'Kind', extends = 'Any', when = \"me.side = 'good'\" },
        { name = 'Saint', extends = 'Kind', when = 'might > 90' },
    ]";
    let csv = "name,might,side\nA,60,good\nB,95,good\nC,95,bad\nD,,good\nE,,\n";
    let cast = cast(rules(text, &[]).unwrap(), csv, None).unwrap();
    let name = |class: &ClassId| cast.rules.class(*class).name.as_str();
    let names = cast.classes.iter().map(name).collect_vec();
    assert_eq!(names, ["Strong", "Saint", "Strong", "Kind", "Any"]);
}

#[test]
fn needs_and_where_narrow_the_cast_and_nobody_is_left_without_a_class() {
    let text = "needs = ['luckless']\n[[class]]\nname = 'Bad'\nwhen = \"side = 'bad'\"";
    let picky = || rules(text, &[]).unwrap();
    let narrowed = cast(picky(), PAIR, None).unwrap();
    assert_eq!(narrowed.fighters[0].name, "Bo");
    assert_eq!(narrowed.sitting_out[0].name, "Ada");
    assert_eq!(cast(picky(), PAIR, Some("might > 50")).unwrap().size(), 0);
    let with_cy = cast(picky(), &format!("{PAIR}Cy,1,good,1"), None);
    assert_says(with_cy, &["no class for 1 fighter", "Cy"]);
}

#[test]
fn beats_is_inherited_reaches_descendants_and_cancels_out() {
    let text = "class = [
        { name = 'Cat', when = \"kind IN ('cat', 'lion')\", beats = ['Mouse'], attack = '1', defend = '0' },
        { name = 'Lion', extends = 'Cat', when = \"kind = 'lion'\" },
        { name = 'Mouse', when = \"kind IN ('mouse', 'rat', 'jerry')\", attack = '9', defend = '0' },
        { name = 'Rat', extends = 'Mouse', when = \"kind = 'rat'\" },
        { name = 'Jerry', extends = 'Mouse', when = \"kind = 'jerry'\", beats = ['Cat'] },
        { name = 'Stone' },
    ]";
    for (a, b, decision) in [
        ("lion", "rat", Some((Side::A, DecidedBy::Beats))),
        ("mouse", "cat", Some((Side::B, DecidedBy::Beats))),
        ("cat", "jerry", Some((Side::B, DecidedBy::Formula))),
        ("rat", "stone", None),
    ] {
        let duel = duel(text, &[], &format!("name,kind\nA,{a}\nB,{b}")).unwrap();
        assert_eq!(duel.decision, decision, "{a} against {b}");
    }
}

#[test]
fn super_is_unrounded_and_incoming_is_before_luck() {
    let text = "luck = 5\nclass = [
        { name = 'Base', attack = 'me.might / 100', defend = 'incoming' },
        { name = 'Middle', extends = 'Base' },
        { name = 'Top', extends = 'Middle', attack = 'super * 100', defend = \"super + is_a(foe.class, 'Middle')\" },
    ]";
    let blows = duel(text, &[], PAIR).unwrap().blows.unwrap();
    assert_eq!((blows.a_attack, blows.a_guard), (90, 41));
    assert_eq!((blows.b_attack, blows.b_guard), (40, 86));
}

#[test]
fn when_no_damage_gets_through_only_the_margin_finds_a_winner() {
    let text = "[[class]]\nname = 'Any'\nattack = '1'\ndefend = 'me.might'";
    let decision = |assignments: &[&str]| duel(text, assignments, PAIR).unwrap().decision;
    assert_eq!(decision(&[]), Some((Side::A, DecidedBy::Formula)));
    assert_eq!(decision(&["verdict=damage"]), None);
}

#[test]
fn a_stored_definition_loads_as_the_same_rules() {
    for (name, _) in BUILT_IN {
        let definition = rules(name, &["luck=3"]).unwrap().definition().unwrap();
        let again = Rules::load(Source::new("stored", &definition), &[]).unwrap();
        assert_eq!((again.luck(), again.definition().unwrap()), (3, definition));
    }
}

#[test]
fn duels_in_blocks_and_one_by_one_have_the_blows_of_a_plain_walk() {
    let heroes = Arc::new(cast(rules("heroes", &[]).unwrap(), SAMPLES[1].2, None).unwrap());
    let pairs = all_pairs(&heroes);
    let key = Key::default();
    let walker = formulas::Formulas::new(heroes.clone(), 0);
    for expected_duels in [0, 1_000_000] {
        let mut referee = Referee::new(heroes.clone(), expected_duels);
        let mut in_a_block = Vec::new();
        let keep = |duel, _| in_a_block.push(duel);
        referee.duels(&pairs, |_| key, |_, _| [0; 2], keep).unwrap();
        assert_eq!(in_a_block.len(), pairs.len());
        for (&[a, b], duel) in pairs.iter().zip(in_a_block) {
            assert_eq!(duel.blows, Some(walker.walk_blows([a, b], key).unwrap()));
            assert_eq!(duel, referee.duel([a, b], key, |_| [0; 2]).unwrap().0);
        }
    }
}

#[test]
fn text_used_as_a_number_is_refused_wherever_it_comes_from() {
    for (attack, phrase) in [
        ("me.name + 1", "`name` is used as a number"),
        (
            "iif(me.might > 1, foe.name, 2) * 2",
            "`name` is used as a number",
        ),
        ("foe.class > 3", "`class` is used as a number"),
        ("me.might * 'ten'", "`ten`, in quotes, is used"),
        ("(me.side || 'x') + 1", "what `||` gives is used"),
        ("max(me.side, 0)", "Ada has `Good`"),
        ("me.might + 1 > '80'", "compared with the text `80`"),
    ] {
        assert_says(attacking(attack), &[ATTACK, phrase]);
    }
}

#[test]
fn a_class_that_nobody_has_and_a_joined_real_are_warned_of() {
    let warnings = |attack| {
        let cast = cast(rules(&one_class(attack), &[]).unwrap(), PAIR, None).unwrap();
        cast.warnings.iter().join("\n")
    };
    for (attack, phrase) in [
        ("foe.class = 'Anny'", "did you mean `Any`"),
        (
            "me.class NOT IN ('any', 'Anny')",
            "there is no class `anny`",
        ),
        (
            "CASE foe.class WHEN 'Anny' THEN 1 ELSE 0 END",
            "there is no class",
        ),
    ] {
        let warnings = warnings(attack);
        assert!(warnings.contains(phrase), "{attack}: {warnings}");
    }
    for attack in [
        "foe.class = 'ANY'",
        "grudge('tier' || CAST(me.might AS INTEGER), me.side || 'x')",
    ] {
        assert_eq!(warnings(attack), "");
    }
}

#[test]
fn is_a_finds_a_class_that_ends_in_a_sigma() {
    let text = "[[class]]\nname = 'ΘΕΟΣ'\nattack = \"is_a(foe.class, 'ΘΕΟΣ') + is_a(me.class, 'θεοσ')\"\ndefend = '0'";
    assert_eq!(duel(text, &[], PAIR).unwrap().blows.unwrap().a_attack, 2);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn the_chance_to_win_counts_every_roll_of_luck(numbers in [0..12i64, 0..12, 0..12, 0..12], luck in 0..8i64) {
        let [a_attack, a_guard, b_attack, b_guard] = numbers;
        let blows = Blows { a_attack, a_guard, b_attack, b_guard };
        for verdict in [Verdict::Margin, Verdict::Damage] {
            let worth = |(a, b)| {
                let winner = verdict.winner(Blows { a_attack: a_attack + a, b_attack: b_attack + b, ..blows });
                winner.map_or(0.5, |side| f64::from(side == Side::A))
            };
            let counted = (0..=luck).cartesian_product(0..=luck).map(worth).sum::<f64>() / (luck + 1).pow(2) as f64;
            prop_assert!((verdict.outcomes(blows, luck).win_rate().unwrap() - counted).abs() < 1e-12);
        }
    }

    #[test]
    fn a_jumble_of_tokens_that_is_refused_is_blamed_on_its_formula(
        attack in r"( ?(me\.|foe\.|might|side|super|max|is_a|grudge|cast|as|in|'a'|'|é|1e|[0-9(),.+*/<=-])){1,9}"
    ) {
        if let Err(error) = duel(&one_class(&attack), &[], PAIR) {
            prop_assert!(error.cause.contains("my.toml"), "{error}");
            prop_assert!(!error.cause.contains("?1") && !error.cause.contains("table_"), "{error}");
        }
    }
}

#[test]
fn a_setting_reaches_a_key_with_a_dot_in_it() {
    let text = "[table.buff]\ndefault = 0\nvalues = { 'Mr. Mime' = 1 }\n\
                [table.edge]\ndefault = 0\nrows = { 'St. Ives' = { 'Mr. Mime' = 1 } }\n\
                [[class]]\nname = 'Any'\nattack = '1'\ndefend = '1'";
    let set = rules(text, &["buff.Mr. Mime=2.5", "edge.St. Ives.Mr. Mime=3.5"]).unwrap();
    let definition = set.definition().unwrap();
    assert!(definition.contains("\"Mr. Mime\" = 2.5"), "{definition}");
    assert!(definition.contains("\"Mr. Mime\" = 3.5"), "{definition}");
}
