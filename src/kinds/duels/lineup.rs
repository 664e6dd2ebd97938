//! Who sits where in a stored battle.

use itertools::Itertools;

use super::rows::Seats;
use crate::error::Result;
use crate::kinds::Battle;
use crate::model::{CareerId, ClassEntry, ClassId, FighterId, Seat};
use crate::store::Store;

/// A seated fighter, as reports and narration name it.
#[derive(Clone, Debug)]
pub struct Contender {
    pub fighter: FighterId,
    pub career: CareerId,
    pub name: String,
    pub class: ClassId,
}

/// The classes and the seated fighters of a stored battle.
#[derive(Clone, Debug)]
pub struct Lineup {
    pub classes: Vec<ClassEntry>,
    /// In seat order.
    pub contenders: Vec<Contender>,
}

impl Lineup {
    pub fn read(store: &Store, battle: &Battle) -> Result<Self> {
        let sql = "SELECT name, parent_id FROM _classes WHERE battle_id = ? ORDER BY class_id";
        let classes = store.all(sql, [battle.id], |row| {
            let (name, parent) = row.try_into()?;
            Ok(ClassEntry { name, parent })
        })?;
        let sql = "SELECT fighter_id, f.career_id, name, class_id
                   FROM _seats CROSS JOIN _fighters f USING (fighter_id) WHERE battle_id = ? ORDER BY seat";
        let contenders = store.all(sql, [battle.id], |row| {
            let (fighter, career, name, class) = row.try_into()?;
            Ok(Contender {
                fighter,
                career,
                name,
                class,
            })
        })?;

        let seats = Seats::read(store, battle.id)?;
        let seated = contenders.iter().map(|contender| contender.class);
        let parents = classes.iter().filter_map(|class| class.parent);
        let is_known = |class: ClassId| class.index() < classes.len();
        let is_whole = seats.count() == contenders.len()
            && seated.chain(parents).all(is_known)
            && battle.winner.is_none_or(|seat| seats.has(seat));
        if !is_whole {
            return Err(Store::damaged(battle.id));
        }
        Ok(Self {
            classes,
            contenders,
        })
    }

    pub fn at(&self, seat: Seat) -> &Contender {
        &self.contenders[seat.index()]
    }

    pub fn class_name(&self, seat: Seat) -> &str {
        &self.classes[self.at(seat).class.index()].name
    }

    /// The name of a seat's class, then the names of its ancestor classes.
    pub fn lineage(&self, seat: Seat) -> impl Iterator<Item = &str> {
        let own = &self.classes[self.at(seat).class.index()];
        let parent = |class: &&ClassEntry| Some(&self.classes[class.parent?.index()]);
        let lineage = std::iter::successors(Some(own), parent);
        // In a damaged database, the parents may form a cycle.
        lineage.take(self.classes.len()).map(|class| &*class.name)
    }

    pub fn labels(&self) -> Vec<String> {
        labels(self.contenders.iter().map(|contender| &*contender.name))
    }
}

/// Names by seat, with the seat added where two fighters share one: `Ares #4`.
pub fn labels<'a>(names: impl Iterator<Item = &'a str> + Clone) -> Vec<String> {
    let bearers = names.clone().counts();
    let label = |(name, seat): (&str, u32)| match bearers[name] {
        1 => name.to_owned(),
        _ => format!("{name} #{seat}"),
    };
    names.zip(1..).map(label).collect()
}
