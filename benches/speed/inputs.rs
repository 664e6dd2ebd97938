//! Made-up rosters and worlds of any size.

use std::fmt::Write;

use rand::rngs::ChaCha8Rng;
use rand::{Rng, SeedableRng};

pub fn dice() -> impl FnMut(u64) -> u64 {
    let mut generator = ChaCha8Rng::seed_from_u64(1);
    move |bound| generator.next_u64() % bound
}

pub fn participants(size: usize) -> String {
    let mut below = dice();
    (0..size)
        .map(|number| {
            format!(
                "Fighter {number},{}\n",
                ["Warrior", "Mage", "Rogue"][below(3) as usize]
            )
        })
        .collect()
}

/// In the course's 18 columns. Stats take every value from 1 to 100, which repeats less than real ones do.
pub fn heroes(size: usize) -> String {
    let mut below = dice();
    let mut text = "Name,Intelligence,Strength,Speed,Durability,Power,Combat,Total,Cluster,Full name,Alignment,Gender,\
                    Race,Height (cm),Weight (kg),Eye color,Hair color,Occupation\r\n"
        .to_owned();
    for number in 0..size {
        let stats = [(); 6].map(|()| 1 + below(100));
        let (total, cluster, height, weight) = (
            stats.iter().sum::<u64>(),
            below(10),
            150 + below(60),
            50 + below(90),
        );
        let mut one_of = |words: &'static str| words.split(',').nth(below(3) as usize).unwrap();
        let [alignment, gender, race] =
            ["good,bad,neutral", "Male,Female,-", "Human,Mutant,-"].map(&mut one_of);
        let [eyes, hair, work] = [
            "Blue,Brown,-",
            "Black,Blond,No Hair",
            "Adventurer,Private investigator,-",
        ]
        .map(one_of);
        let stats = stats.map(|stat| stat.to_string()).join(",");
        write!(text, "Hero {number},{stats},{total},{cluster},Person Number {number},{alignment},{gender},{race},")
            .unwrap();
        write!(text, "{height},{weight},{eyes},{hair},{work}\r\n").unwrap();
    }
    text
}

/// Flags that size the broccoli scenario for this many agents, at about the density at which it settles.
pub fn landscape_of(agents: u32) -> String {
    let side = (f64::from(agents) * 9.0).sqrt().round();
    let (fiends, plants) = (agents / 16, agents - agents / 16);
    format!(
        "--set width={side} --set height={side} --set broccoli.count={plants} --set fiend.count={fiends} --set max_agents=1000000"
    )
}

/// The rules of the manual's worked example, which read nearly everything of both fighters.
pub fn pokemon_rules() -> &'static str {
    from_the_manual("pokemon.toml")
}

/// The same, with a factor for each type to tune.
pub fn buffed_rules() -> String {
    [pokemon_rules(), from_the_manual("buff.toml")].concat()
}

fn from_the_manual(file: &str) -> &'static str {
    let manual = include_str!("../../docs/balancing.md");
    let (_, from_the_rules) = manual.split_once(&format!("file={file}\n")).unwrap();
    from_the_rules.split_once("```").unwrap().0
}

/// Fighters for those rules, of whom about half have a second type.
pub fn pokemon(size: usize) -> String {
    let types = pokemon_rules()
        .lines()
        .filter_map(|line| Some(line.strip_prefix("rows.")?.split_once(' ')?.0));
    let types: Vec<&str> = types.collect();
    let mut below = dice();
    let mut text = "name,type_1,type_2,hp,attack,defense,sp_atk,sp_def\n".to_owned();
    for number in 0..size {
        let first = types[below(18) as usize];
        let second = types.get(below(36) as usize).unwrap_or(&"");
        let stats = [(); 5].map(|()| (20 + below(130)).to_string()).join(",");
        writeln!(text, "Monster {number},{first},{second},{stats}").unwrap();
    }
    text
}
