//! Writes a first rules file for a roster, by what its columns are called and how large their numbers are.

use itertools::{Itertools, chain};

use crate::error::Result;
use crate::formula::{Formula, FormulaKind, Vocabulary};
use crate::model::statistics::five_numbers;
use crate::model::words::{first_few, full_stop, printable};
use crate::model::{Fighter, Roster, Value};

/// In each, the likeliest title is first.
const HEALTH: &str = "hp health hit_points hitpoints life lives vitality hearts stamina";
const ATTACK: &str =
    "attack atk damage dmg att offence offense power strength str might combat rating elo skill";
const DEFENCE: &str = "armour armor defence defense def ac shield block toughness durability guard";
const SPEED: &str = "speed spd initiative agility agi dexterity dex";
/// Numbers that say nothing of how well one fights.
const NO_STATS: &str =
    "id no nr number index column code cost price year born age rank seed generation phone";

/// A rules file, and which column it uses for what.
pub struct StarterRules {
    pub text: String,
    pub reading: Vec<String>,
}

/// A column that most fighters have a value in: numbers, or dice such as `2d6+1`.
struct Stat<'a> {
    name: &'a str,
    /// The least, the quartiles and the greatest. `None` for dice.
    numbers: Option<[f64; 5]>,
    is_whole: bool,
    has_gaps: bool,
}

impl StarterRules {
    pub fn for_roster(roster: &Roster, fighters: &[Fighter]) -> Result<Self> {
        let rows: Vec<Vec<Value>> = fighters
            .iter()
            .map(|one| one.values.unpack())
            .try_collect()?;
        let columns = roster.attributes.iter().enumerate();
        let mut stats = columns
            .filter_map(|(at, own)| Stat::of(&own.name, at, &rows))
            .collect_vec();
        let health = take(&mut stats, HEALTH, false);
        let mut attack = Vec::from_iter(take(&mut stats, ATTACK, true));
        let defence = take(&mut stats, DEFENCE, false);
        let speed = health.as_ref().and_then(|_| take(&mut stats, SPEED, false));
        stats.retain(|stat| stat.numbers.is_some());
        if attack.is_empty() {
            attack.extend(
                stats
                    .extract_if(.., |stat| stat.rank_in(NO_STATS).is_none())
                    .take(6),
            );
        }

        let roles = [
            ("health", health.as_slice()),
            ("attack", &attack),
            ("defence", defence.as_slice()),
            ("speed", speed.as_slice()),
        ];
        let roles = roles.iter().filter(|(_, stats)| !stats.is_empty());
        let roles = roles
            .map(|(role, stats)| {
                format!("{role}: {}", stats.iter().map(|one| one.name).join(" + "))
            })
            .join("; ");
        let used = match &*roles {
            "" => "No column says how well one fights, so luck decides.".to_owned(),
            _ => format!("Columns used. For {}.", roles.replace("; ", "; for ")),
        };
        let is_used =
            |name: &str| chain!(&health, &attack, &defence, &speed).any(|stat| stat.name == name);
        let unused = roster
            .attributes
            .iter()
            .map(|one| &one.name)
            .filter(|name| !is_used(name));
        let unused = Some(first_few(unused, 12)).filter(|names| !names.is_empty());
        let unused = unused.map(|names| full_stop(format!("Not used: {names}")));
        let reading = chain([used], unused).collect_vec();

        let needs = chain(&health, &attack)
            .map(|stat| quoted(stat.name))
            .join(", ");
        let mut lines = vec![
            "# A start, to change as you like. `me` is a fighter, and `foe` the other.".to_owned(),
        ];
        lines.extend(reading.iter().map(|line| format!("# {}", printable(line))));
        lines.push(format!("name = {}", quoted(&roster.name)));
        lines.push(format!(
            "needs = [{needs}]  # a fighter who lacks one of these sits out"
        ));
        lines.push(match health {
            Some(_) => {
                "verdict = \"attrition\"  # they strike in turns until one is down".to_owned()
            }
            None => "verdict = \"margin\"  # one blow each, and whoever gets more through wins"
                .to_owned(),
        });
        lines.push("\n[[class]]\nname = \"Fighter\"".to_owned());
        let formulas = formulas(health.as_ref(), &attack, defence.as_ref(), speed.as_ref());
        lines.extend(
            formulas
                .iter()
                .map(|(key, formula, why)| format!("# {why}\n{key} = {}", quoted(formula))),
        );
        let text = lines.join("\n") + "\n";
        Ok(Self { text, reading })
    }
}

/// Each with its key and a comment.
fn formulas(
    health: Option<&Stat>,
    attack: &[Stat],
    defence: Option<&Stat>,
    speed: Option<&Stat>,
) -> Vec<(&'static str, String, &'static str)> {
    let scale = scale(chain(health, attack));
    let scaled = |value: String| match scale {
        1.0 => value,
        _ => format!("{value} * {scale}"),
    };
    let mut formulas = Vec::new();
    if let Some(stat) = health {
        let own = scaled(format!("me.{}", stat.name));
        let is_safe = stat.numbers.is_some_and(|[least, ..]| least * scale >= 1.0);
        let formula = if is_safe {
            own
        } else {
            format!("max(1, {own})")
        };
        formulas.push(("health", formula, "What it starts a fight with"));
    }
    formulas.extend(match speed {
        Some(stat) => Some(("initiative", stat.or_zero(), "The higher strikes first")),
        None => health.map(|_| {
            (
                "initiative",
                "roll(1, 100)".to_owned(),
                "The higher throw strikes first",
            )
        }),
    });
    let usual_blow: Option<f64> = attack.iter().map(Stat::median).sum();
    let strength = match attack {
        [] => health
            .and_then(Stat::median)
            .map(|usual| (usual * scale / 5.0).ceil().max(2.0).to_string()),
        [only] if only.numbers.is_none() => None,
        [only] => Some(scaled(format!("me.{}", only.name))),
        all => Some(scaled(format!(
            "({})",
            all.iter().map(|one| format!("me.{}", one.name)).join(" + ")
        ))),
    };
    formulas.push(match (strength, attack) {
        (Some(strength), _) => (
            "attack",
            format!("round({strength} * (69 + roll(1, 61)) / 100)"),
            "A blow has 70 to 130% of this, by one die of 61 sides",
        ),
        (None, [dice]) => (
            "attack",
            scaled(format!("roll(me.{})", dice.name)),
            "A throw of its own dice",
        ),
        (None, _) => ("attack", "roll(1, 100)".to_owned(), "A throw of a die"),
    });
    let guard = defence.and_then(|stat| Some((stat.or_zero(), stat.median()?)));
    formulas.push(match guard {
        None => ("defend", "0".to_owned(), "What is taken off the foe's blow"),
        Some((own, usual)) if usual_blow.is_some_and(|blow| usual <= 0.6 * blow) => (
            "defend",
            format!("min({}, incoming - 1)", scaled(own)),
            "This is taken off the foe's blow, of which at least 1 gets through",
        ),
        // It would stop most blows whole, and so takes off a share.
        Some((own, usual)) => {
            let half = if usual > 0.0 { usual } else { 1.0 };
            (
                "defend",
                format!("floor(incoming * {own} / (abs({own}) + {half}))"),
                "Blocks a share of the foe's blow: about half, for a typical fighter",
            )
        }
    });
    formulas
}

/// Blows are whole numbers below 2³¹, so small fractions and huge numbers are brought into the hundreds.
fn scale<'a>(stats: impl Iterator<Item = &'a Stat<'a>>) -> f64 {
    let (mut largest, mut are_whole) = (0.0, true);
    for (stat, [least, .., most]) in stats.filter_map(|stat| Some((stat, stat.numbers?))) {
        (largest, are_whole) = (most.max(-least).max(largest), are_whole && stat.is_whole);
    }
    match largest > 1e7 || !are_whole && largest < 100.0 {
        true => format!("1e{}", 2 - largest.log10().floor() as i32)
            .parse()
            .unwrap_or(1.0),
        false => 1.0,
    }
}

fn take<'a>(stats: &mut Vec<Stat<'a>>, titles: &str, takes_dice: bool) -> Option<Stat<'a>> {
    let rank = |stat: &Stat| {
        stat.rank_in(titles)
            .filter(|_| takes_dice || stat.numbers.is_some())
    };
    let ranked = stats
        .iter()
        .enumerate()
        .filter_map(|(at, stat)| Some((rank(stat)?, at)));
    ranked.min().map(|(_, at)| stats.remove(at))
}

fn quoted(text: &str) -> String {
    toml::Value::from(text).to_string()
}

impl<'a> Stat<'a> {
    fn of(name: &'a str, column: usize, rows: &[Vec<Value>]) -> Option<Self> {
        Formula::new(
            &format!("me.{name}"),
            FormulaKind::Attack,
            &Vocabulary::default(),
        )
        .ok()?;
        let values = rows.iter().filter_map(|row| row.get(column));
        let values = values.filter(|value| **value != Value::Null).collect_vec();
        let mut numbers = values
            .iter()
            .filter_map(|value| value.number())
            .collect_vec();
        let is_dice = |value: &&Value| {
            let text = value.to_string();
            text.contains('d')
                && text
                    .chars()
                    .all(|c| c.is_ascii_digit() || "d+- ".contains(c))
        };
        let is_usable = numbers.len() == values.len() || values.iter().all(is_dice);
        (is_usable && 2 * values.len() > rows.len()).then(|| Self {
            name,
            is_whole: numbers.iter().all(|number| number.fract() == 0.0),
            numbers: five_numbers(&mut numbers),
            has_gaps: values.len() < rows.len(),
        })
    }

    /// Lower is better: a whole title comes before a word of one.
    fn rank_in(&self, titles: &str) -> Option<(bool, usize)> {
        let position = |word: &str| titles.split(' ').position(|own| own == word);
        let by_word = || self.name.split('_').filter_map(position).min();
        let whole = position(self.name).map(|at| (false, at));
        whole.or_else(|| Some((true, by_word()?)))
    }

    fn median(&self) -> Option<f64> {
        self.numbers.map(|numbers| numbers[2])
    }

    fn or_zero(&self) -> String {
        match self.has_gaps {
            true => format!("ifnull(me.{}, 0)", self.name),
            false => format!("me.{}", self.name),
        }
    }
}
