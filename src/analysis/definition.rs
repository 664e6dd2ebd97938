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
    let columns =
        "tree class extends members when beats attack defend description health initiative";
    let mut classes = Section::empty("classes", "Classes", columns);
    for (id, twig) in tree {
        let class = rules.class(id);
        let (name, members) = (&class.name, census.map(|census| census[id.index()]));
        let beats = (!class.beats.is_empty()).then(|| class.beats.join(", "));
        classes.push_row([
            row![format!("{twig}{name}"), name, class.extends.as_ref()],
            row![members, class.when.as_deref().unwrap_or("always"), beats],
            row![class.attack.as_ref(), class.defend.as_ref()],
            row![&class.description, class.health.as_ref()],
            row![class.initiative.as_ref()],
        ]);
    }
    let classes = classes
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
    let title = format!("The rules {} are sound", rules.name());
    Report::new(title, "classes", vec![classes]).leading([facts])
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
    let mut species = Section::empty("species", "Species", "species role count diet");
    for one in &scenario.species {
        let (role, diet) = match &one.living {
            Living::Producer { .. } => ("producer", None),
            Living::Consumer(consumer) => {
                let foods = consumer.diet.iter();
                let mut names = foods.map(|food| &scenario.species[food.index()].name);
                ("consumer", Some(names.join(", ")))
            }
        };
        species.push_row([row![&one.name, role, one.count, diet]]);
    }
    let pair = |point: Point| format!("{}, {}", in_units(point.x), in_units(point.y));
    let obstacles = scenario.obstacles.iter().map(|obstacle| {
        let shape = match obstacle.shape {
            Shape::Circle { radius } => format!("circle, radius {}", in_units(radius)),
            Shape::Rect { width, height } => {
                format!("rect, {} by {}", in_units(width), in_units(height))
            }
        };
        let velocity = (obstacle.velocity != Point::default()).then(|| pair(obstacle.velocity));
        let (centre, blocked) = (pair(obstacle.start), scenario.blocked_by(obstacle));
        row![&obstacle.name, shape, centre, velocity, blocked.join(", ")]
    });
    let table = Table::new("obstacle shape centre velocity blocks", obstacles);
    let obstacles = Section::new("obstacles", "Obstacles", table).hiding_if_empty("velocity");
    let facts = format!(
        "{} by {}, with room for {}.",
        in_units(scenario.width),
        in_units(scenario.height),
        count(scenario.max_agents, "agent")
    );
    let title = format!("The scenario {} is sound", scenario.name);
    Report::new(title, "species", vec![species, obstacles]).leading([facts])
}
