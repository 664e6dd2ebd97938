//! Imports a TRF as a roster and a manual Swiss, both or neither.

use super::roster::RosterImport;
use super::{ImportRequest, UserFile};
use crate::actions::{FrontEnd, find, start};
use crate::error::{Error, Result};
use crate::input::trf::read_trf;
use crate::kinds::duels::Contestants;
use crate::kinds::{Battle, Tiebreak, import_trf};
use crate::message::Action;
use crate::model::words::first_few;
use crate::model::{
    Attribute, AttributeType, DraftFighter, Fighter, PackedValues, Roster, RosterDraft, RosterId,
    RosterKind, TRF_FACTS, TrfEvent, Value,
};
use crate::rules::{Cast, Rules};
use crate::store::{Access, NewBattle, Store, Writer};

/// The Swiss, and the store that has it. A dry run has it in a database of its own, in memory.
pub fn import(
    front: &dyn FrontEnd,
    request: &ImportRequest,
    mut file: UserFile,
    tiebreaks: &[Tiebreak],
) -> Result<(Store, Battle)> {
    let in_file = |error: Error| error.at(&file.source);
    let (event, notes) =
        read_trf(std::mem::take(&mut file.bytes), request.options.encoding).map_err(in_file)?;
    let usual =
        || start::battle_name(&file.stem).unwrap_or_else(|_| format!("swiss-{}", file.stem));
    let name = request.name.map_or_else(usual, str::to_owned);
    let existing = request.existing(front)?;
    if let Some(earlier) = existing.battle_called(&name)? {
        let delete = message!(
            "if that battle is an earlier copy of this event, delete it with `{}`, so that its games do not count twice",
            Action::DeleteBattle(earlier.0)
        );
        start::check_name_is_free(&existing, Some(&name)).map_err(|error| error.hint(delete))?;
    }
    let draft = draft_of(&event);
    // The file's name may be that of a list of members, which this is no new version of.
    let is_taken = existing
        .roster_called(&file.stem)?
        .is_some_and(|roster| roster.attributes != draft.attributes);
    let own_roster = file.stem.clone() + if is_taken { "-trf" } else { "" };
    let by_id = RosterImport {
        name: request.roster.unwrap_or(&own_roster),
        source: &file.source,
        draft: &draft,
        key: &["fide_id".to_owned()],
    };
    // Careers go by FIDE's ids where all have one.
    let has_ids = draft.entrants.iter().all(|one| {
        one.values
            .unpack()
            .is_ok_and(|values| values[FIDE_ID] != Value::Null)
    });
    let key = if has_ids && by_id.compare(&existing).is_ok() {
        by_id.key
    } else {
        &[]
    };
    let roster = RosterImport { key, ..by_id };
    let add = |writer: &Writer| {
        let (roster, succession) = roster.store(writer, &drop)?;
        let contestants = contestants(&roster, writer.fighters(roster.id)?)?;
        let progress = front.progress("Pairing", event.players.len() as u64);
        let swiss = import_trf(
            &event,
            contestants,
            tiebreaks,
            Some(&|paired| progress(paired as u64)),
        );
        let mut swiss = swiss.map_err(in_file)?;
        if !succession.removed.is_empty() {
            let names = first_few(&succession.removed, 8);
            swiss.warnings.push(Error::failed(format!(
                "the roster `{}` now has only its players, and no longer {names}",
                roster.name
            )));
        }
        let new = NewBattle {
            name: Some(&name),
            event: None,
            setup: &swiss.setup,
            opening: &swiss.opening,
            experiment: None,
            fork: None,
            files: file.input.as_slice(),
        };
        let battle = find::by_id(writer, start::add(writer, new)?)?;
        writer.append(&battle, &swiss.entries)?;
        Ok((find::by_id(writer, battle.id)?, swiss.warnings))
    };
    if request.needs_trial_run(&existing) {
        import_trf(&event, unstored(&draft)?, tiebreaks, None).map_err(in_file)?;
    }
    drop(existing);
    let store = match request.is_dry_run {
        true => Store::in_memory()?,
        false => front.open(Access::Create)?,
    };
    let (battle, warnings) = store.write(add)?;
    let warnings = notes.iter().map(Error::failed).chain(warnings);
    warnings.for_each(|warning| front.warn(&in_file(warning)));
    Ok((store, battle))
}

fn contestants(roster: &Roster, fighters: Vec<Fighter>) -> Result<Contestants> {
    let rules = Rules::load(Rules::names_only(), &[])?;
    Ok(Contestants::new(
        Cast::new(rules, &roster.attributes, fighters, None)?,
        roster,
    ))
}

/// With ids that no database has given.
fn unstored(draft: &RosterDraft) -> Result<Contestants> {
    let roster = Roster {
        id: RosterId(0),
        name: String::new(),
        kind: draft.kind,
        version: 1,
        size: draft.entrants.len(),
        is_sample: false,
        attributes: draft.attributes.clone(),
    };
    contestants(&roster, draft.unstored_fighters())
}

/// Its position in [`TRF_FACTS`].
const FIDE_ID: usize = 4;

fn draft_of(event: &TrfEvent) -> RosterDraft {
    let is_a_number = |name: &str| name == "rating";
    let attribute = |(name, _): (&str, _)| Attribute {
        name: name.to_owned(),
        holds: if is_a_number(name) {
            AttributeType::Number
        } else {
            AttributeType::Text
        },
    };
    let value = |(fact, (name, _)): (&String, (&str, _))| match fact.parse::<u32>() {
        // A rating or an id of 0 stands for none.
        Ok(0) => Value::Null,
        Ok(number) if is_a_number(name) => Value::Number(number.into()),
        _ if fact.is_empty() || is_a_number(name) => Value::Null,
        _ => Value::Text(fact.clone()),
    };
    let fighters = event.players.iter().map(|player| DraftFighter {
        name: player.name.clone(),
        values: PackedValues::pack(player.facts.iter().zip(TRF_FACTS).map(value)),
    });
    RosterDraft {
        kind: RosterKind::Custom,
        attributes: TRF_FACTS.map(attribute).into(),
        entrants: fighters.collect(),
        exported_careers: Vec::new(),
    }
}
