//! How the kinds with fighters take their rules: for a new battle, for a sweep and for a fork.

use itertools::Itertools;

use super::{Contestants, roster};
use crate::error::{Error, Reason, Result};
use crate::kinds::{Battle, BattleOptions, ChosenField, FieldDefaults, Plan, Preparation, Turnout};
use crate::message::Setting;
use crate::model::RosterKind;
use crate::model::definition::{Override, Source};
use crate::model::words::first_few;
use crate::rules::{Cast, Rules};
use crate::scenario::Intervention;
use crate::store::Store;

/// The settings of every kind that plays a roster under rules.
pub const SETTINGS: &[Setting] = {
    use Setting::*;
    &[
        Roster,
        Rules,
        Where,
        Challengers,
        All,
        Pick,
        PickFile,
        Top,
        Narration,
        Event,
    ]
};

/// `Kind::prepare` for a kind that needs nothing but its fighters.
pub fn prepare(
    options: &BattleOptions,
    roster_kind: RosterKind,
    turnout: Turnout,
    plan: fn(Contestants) -> Box<dyn Plan>,
) -> Preparation<'_> {
    let defaults = FieldDefaults {
        roster_kind,
        roster: None,
        rules: options.rules.clone(),
        turnout,
        needs_no_set_up: true,
    };
    let plan = move |ChosenField { cast, roster, .. }: ChosenField| match options.keeps_strikes {
        false => Ok(vec![plan(Contestants::new(cast, roster))]),
        true if cast.rules.has_fights() => {
            Ok(vec![plan(Contestants::new(cast, roster).keeping_strikes())])
        }
        true => {
            let rules = cast.rules.name();
            let cause = message!(
                "{} is for fights, and a duel under `{rules}` is one exchange",
                Setting::Strikes
            );
            let arena = Setting::Rules.with("arena");
            Err(Error::usage(cause).hint(message!("leave it out, or give rules such as {}", arena)))
        }
    };
    Preparation::NeedsField(defaults, Box::new(plan))
}

pub fn with_values(rules: Source, values: &[Override]) -> Result<String> {
    Rules::load(rules, values)?.definition()
}

/// The rules of a fork. They must keep the parent's fighters and their classes.
pub fn redefine(
    store: &Store,
    parent: &Battle,
    source: Source,
    Intervention { set, .. }: &Intervention,
    _step: u64,
) -> Result<(String, Vec<Error>)> {
    if set.is_empty() {
        return Ok((source.text, Vec::new()));
    }
    let roster = roster(store, parent)?;
    let attributes = &roster.attributes;
    let rules = |set| Rules::load(source.clone(), set);
    let mut fighters = store.seated_fighters(parent.id)?;
    store.conform(&mut fighters, &roster)?;
    let before = Cast::new(rules(&[])?, attributes, fighters.clone(), None)?;
    let after = Cast::inspected(rules(set)?, attributes, fighters, None).map_err(|error| {
        let names = first_few(before.fighters.iter().map(|fighter| &fighter.name), 12);
        let own = format!("a fork has only the fighters of battle {parent}: {names}");
        let is_missing = error.reason == Reason::Missing;
        error.details(is_missing.then_some(own))
    })?;
    let refusal = |what: String| {
        Error::usage(format!("{} would {what}", set.iter().join(" ")))
            .hint("a fork keeps its fighters and their classes; start a new battle for that")
    };
    if !after.sitting_out.is_empty() {
        let names = after.sitting_out.iter().map(|fighter| &fighter.name);
        return Err(refusal(format!("make {} sit out", first_few(names, 3))));
    }
    if after.rules.class_entries() != before.rules.class_entries() {
        return Err(refusal("change which classes there are".into()));
    }
    let moved = itertools::izip!(&after.fighters, &before.classes, &after.classes)
        .filter(|(_, before, after)| before != after)
        .map(|(fighter, ..)| &fighter.name)
        .collect_vec();
    if !moved.is_empty() {
        let names = first_few(moved, 3);
        return Err(refusal(format!("change the class of {names}")));
    }
    after.try_dice()?;
    Ok((after.rules.definition()?, after.warnings))
}
