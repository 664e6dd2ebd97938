//! Imports a TRF as a roster and a manual Swiss, both or neither.

use super::roster::RosterImport;
use super::{ImportRequest, UserFile};
use crate::actions::{FrontEnd, find, start};
use crate::error::{Error, Result};
use crate::input::trf::read_trf;
use crate::kinds::duels::Contestants;
use crate::kinds::tournament::trf;
use crate::kinds::{Battle, Tiebreak};
use crate::message::Action;
use crate::model::{
    Attribute, AttributeType, DraftFighter, PackedValues, RosterDraft, RosterKind, TRF_FACTS,
    TrfEvent, Value,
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
            "if that is this event as it was, `{}` keeps its games from counting twice",
            Action::DeleteBattle(earlier.0)
        );
        start::check_name_is_free(&existing, Some(&name)).map_err(|error| error.hint(delete))?;
    }
    let draft = draft_of(&event);
    let roster = RosterImport {
        name: request.roster.unwrap_or(&file.stem),
        source: &file.source,
        draft: &draft,
        key: &[],
    };
    let add = |writer: &Writer| {
        let (roster, _) = roster.store(writer, &drop)?;
        let rules = Rules::load(Rules::names_only(), &[])?;
        let cast = Cast::new(rules, &roster.attributes, writer.fighters(roster.id)?, None)?;
        let progress = front.progress("Pairing", cast.size() as u64);
        let swiss = trf::import(
            &event,
            Contestants::new(cast, &roster),
            tiebreaks,
            &|paired| progress(paired as u64),
        )
        .map_err(in_file)?;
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
    let store = match request.is_dry_run {
        true => Store::in_memory()?,
        false => {
            if existing.path().is_none() && event.players.len() <= MOST_TRIED_FIRST {
                Store::in_memory()?.write(add)?;
            }
            drop(existing);
            front.open(Access::Create)?
        }
    };
    let (battle, warnings) = store.write(add)?;
    let warnings = notes.iter().map(Error::failed).chain(warnings);
    warnings.for_each(|warning| front.warn(&in_file(warning)));
    Ok((store, battle))
}

/// A refused file creates no database, unless it is so large that pairing it twice would be felt.
const MOST_TRIED_FIRST: usize = 200;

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
