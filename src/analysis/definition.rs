//! Rules as a tree of classes, and a scenario as its species and obstacles.

use itertools::Itertools;

use crate::model::words::count;
use crate::model::{ClassId, Table, row};
use crate::report::{Report, Section};
use crate::rules::Rules;
use crate::scenario::{Living, Point, Scenario, Shape, in_units};

/// `census` is the number of each class's own members, if a roster suits the rules.
pub fn rules(rules: &Rules, census: Option<&[usize]>) -> Report {
    let mut tree = Vec::new();
    branch(rules, None, "", &mut tree);
    let rows = tree.into_iter().map(|(id, twig)| {
        let class = rules.class(id);
        let beats = (!class.beats.is_empty()).then(|| class.beats.join(", "));
        let (when, members) = (
            class.when.as_deref().unwrap_or("always"),
            census.map(|census| census[id.index()]),
        );
        row![
            format!("{twig}{}", class.name),
            &class.name,
            class.extends.as_ref(),
            members,
            when,
            beats,
            class.attack.as_ref(),
            class.defend.as_ref(),
            &class.description,
            class.health.as_ref(),
            class.initiative.as_ref()
        ]
    });
    let table = Table::new(
        "tree class extends members when beats attack defend description health initiative",
        rows,
    );
    let classes = Section::new("classes", "Classes", table)
        .hiding("class extends attack defend description health initiative")
        .hiding_if_empty("members beats")
        .sparing("members");
    let turns = rules
        .has_fights()
        .then(|| format!(", in at most {}", count(rules.max_turns(), "turn")));
    let facts = format!(
        "{}; verdict {}{}; luck {}.",
        count(rules.class_ids().count(), "class"),
        rules.verdict(),
        turns.unwrap_or_default(),
        rules.luck()
    );
    Report::new(
        format!("The rules {} are sound", rules.name()),
        "classes",
        vec![classes],
    )
    .leading([facts])
}

/// Adds the children of a class, each with the lines that join it to the tree.
fn branch(rules: &Rules, parent: Option<ClassId>, stem: &str, tree: &mut Vec<(ClassId, String)>) {
    let children = rules
        .class_ids()
        .filter(|&class| rules.parent(class) == parent)
        .collect_vec();
    for &child in &children {
        let (twig, below) = match parent {
            None => ("", ""),
            Some(_) if children.last() == Some(&child) => ("└─ ", "\u{a0}\u{a0}\u{a0}"),
            Some(_) => ("├─ ", "│\u{a0}\u{a0}"),
        };
        tree.push((child, format!("{stem}{twig}")));
        branch(rules, Some(child), &format!("{stem}{below}"), tree);
    }
}

pub fn scenario(scenario: &Scenario) -> Report {
    let species = scenario
        .species
        .iter()
        .map(|species| match &species.living {
            Living::Producer { .. } => {
                row![&species.name, "producer", species.count, None::<String>]
            }
            Living::Consumer(consumer) => {
                row![
                    &species.name,
                    "consumer",
                    species.count,
                    consumer
                        .diet
                        .iter()
                        .map(|food| &scenario.species[food.index()].name)
                        .join(", ")
                ]
            }
        });
    let pair = |point: Point| format!("{}, {}", in_units(point.x), in_units(point.y));
    let obstacles = scenario.obstacles.iter().map(|obstacle| {
        let shape = match obstacle.shape {
            Shape::Circle { radius } => format!("circle, radius {}", in_units(radius)),
            Shape::Rect { width, height } => {
                format!("rect, {} by {}", in_units(width), in_units(height))
            }
        };
        let velocity = (obstacle.velocity != Point::default()).then(|| pair(obstacle.velocity));
        row![
            &obstacle.name,
            shape,
            pair(obstacle.start),
            velocity,
            scenario.blocked_by(obstacle).join(", ")
        ]
    });
    let sections = vec![
        Section::new(
            "species",
            "Species",
            Table::new("species role count diet", species),
        ),
        Section::new(
            "obstacles",
            "Obstacles",
            Table::new("obstacle shape centre velocity blocks", obstacles),
        )
        .hiding_if_empty("velocity"),
    ];
    let facts = format!(
        "{} by {}, with room for {}.",
        in_units(scenario.width),
        in_units(scenario.height),
        count(scenario.max_agents, "agent")
    );
    Report::new(
        format!("The scenario {} is sound", scenario.name),
        "species",
        sections,
    )
    .leading([facts])
}
