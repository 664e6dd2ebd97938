//! The amendments that reach the roster: a late entry, a new name, and the undoing of either.

use super::{EntryChecker, RateFighters};
use crate::error::{Error, Reason, Result, nearest};
use crate::kinds::tournament::engine::amendment::{Amendment, LateEntry, Renaming};
use crate::kinds::tournament::seeding::SeedBy;
use crate::kinds::{Battle, duels};
use crate::message::{Action, Setting};
use crate::model::words::{excerpt, is_typed_alike};
use crate::model::{CareerId, Fighter, FighterRef, PackedValues, Roster, Seat, Value};
use crate::rng::{Dice, Purpose};
use crate::rules::Cast;
use crate::store::{RosterRevision, Store};

/// A tournament's way to its roster, whose next version it plans when it first needs to.
pub struct RosterAmender<'a> {
    store: &'a Store,
    battle: &'a Battle,
    rate: RateFighters<'a>,
    revision: Option<RosterRevision>,
    /// Those who have joined the tournament since its cast was read.
    latecomers: Vec<Fighter>,
}

impl<'a> RosterAmender<'a> {
    pub fn new(store: &'a Store, battle: &'a Battle, rate: RateFighters<'a>) -> Self {
        Self {
            store,
            battle,
            rate,
            revision: None,
            latecomers: Vec::new(),
        }
    }

    /// The roster's next version, if it needs one.
    pub fn into_revision(self) -> Result<Option<RosterRevision>> {
        match self.revision.filter(|revision| revision.is_changed) {
            Some(revision) if revision.roster.is_sample => {
                let cause = format!(
                    "`{}` is a sample, which takes no new names",
                    revision.roster.name
                );
                Err(Error::failed(cause)
                    .hint("import a list of your own players, and start the tournament with that"))
            }
            Some(revision) if self.battle.fork.is_some() => {
                let (battle, roster) = (self.battle, &revision.roster.name);
                let cause = format!(
                    "battle {battle} is a fork, which may not change the roster `{roster}`"
                );
                Err(Error::failed(cause)
                    .hint("put the name in the roster's file, and import that first"))
            }
            revision => Ok(revision),
        }
    }

    /// Takes back what an amendment did to the roster, unless something else has come to rest on it.
    pub fn undo(&mut self, undone: &Amendment, step: u64) -> Result<Option<String>> {
        // What a fork shares with its parent is the parent's doing.
        if self
            .battle
            .fork
            .as_ref()
            .is_some_and(|fork| step <= fork.step)
        {
            return Ok(None);
        }
        match undone {
            Amendment::Add(late)
                if late.revises_roster
                    && !self
                        .store
                        .is_seated_elsewhere(late.identity.career, self.battle.id)? =>
            {
                let revision = self.revision()?;
                Ok(revision.position(late.identity.career).map(|at| {
                    let name = revision.remove(at).name;
                    format!("{name} leaves the roster `{}` again.", revision.roster.name)
                }))
            }
            Amendment::Rename(Renaming {
                identity,
                name,
                former_name,
                revises_roster: true,
                ..
            }) => {
                let revision = self.revision()?;
                let at = revision.position(identity.career);
                Ok(at
                    .filter(|at| revision.fighters[*at].name == *name)
                    .map(|at| {
                        revision.rename(at, former_name);
                        format!(
                            "The roster `{}` has {former_name} again.",
                            revision.roster.name
                        )
                    }))
            }
            _ => Ok(None),
        }
    }

    /// The version that the tournament began with, whose attributes its rules read.
    fn version(&self) -> Result<Roster> {
        duels::roster(self.store, self.battle)
    }

    fn revision(&mut self) -> Result<&mut RosterRevision> {
        let revision = match self.revision.take() {
            Some(revision) => revision,
            None => self.store.revise(&self.version()?)?,
        };
        Ok(self.revision.insert(revision))
    }

    /// The roster's fighter who is meant, and whether it has to be added for that, which only a manual tournament may do.
    fn enrol(&mut self, wanted: &FighterRef, is_manual: bool) -> Result<(Fighter, bool)> {
        let store = self.store;
        let wanted = &match wanted {
            FighterRef::Id(id) => FighterRef::Id(store.latest_in_career(*id)?),
            name => name.clone(),
        };
        let revision = self.revision()?;
        let unknown = match wanted.find(&revision.fighters, Fighter::sketch) {
            Ok(at) => return Ok((revision.fighters[at].clone(), false)),
            Err(error) if error.reason == Reason::Missing => error,
            Err(error) => return Err(error),
        };
        if !is_manual || matches!(wanted, FighterRef::Id(_)) {
            return Err(unknown
                .hint("the rules play this tournament, so a latecomer has to be in its roster"));
        }
        let name = checked_name(wanted)?;
        // One who was in an earlier version carries its career on.
        let former = store.former_fighters(&revision.roster)?.into_iter().rev();
        let mut namesakes = former.filter(|fighter| is_typed_alike(&fighter.name, name));
        let career = namesakes.find(|fighter| revision.position(fighter.career).is_none());
        Ok((
            revision.add(name, career.map(|fighter| fighter.career)),
            true,
        ))
    }
}

fn checked_name(given: &FighterRef) -> Result<&str> {
    match given {
        FighterRef::Name(name) if !name.is_empty() => Ok(name),
        _ => Err(Error::usage("a name cannot be blank, or look like an id")
            .hint("give the name as it is to be shown")),
    }
}

impl EntryChecker<'_> {
    pub(super) fn add(
        &mut self,
        wanted: &FighterRef,
        points: i64,
        roster: &mut RosterAmender,
    ) -> Result<()> {
        if let Some(&seat) = self.meant_by(wanted).first() {
            return Err(self.amendment_check().misplaced(seat));
        }
        let (mut fighter, is_new) =
            roster.enrol(wanted, self.engine.tournament.settings.is_manual)?;
        let mut seated = self.cast.fighters.iter().chain(&roster.latecomers);
        let seat = seated
            .position(|one| one.career == fighter.career)
            .map(Seat::from_index);
        let seat = match seat {
            Some(seat) => seat,
            None => self.new_seat(&mut fighter, is_new, roster)?,
        };
        if !self.engine.tournament.has_entrant(seat) {
            self.labels[seat.index()] = fighter.name.clone();
        }
        self.enter_amendment(Amendment::Add(LateEntry {
            seat,
            identity: (&fighter).into(),
            seed: self.late_seed(seat, roster)?,
            points,
            revises_roster: is_new,
        }))?;
        if is_new {
            let revision = roster.revision()?;
            let others = revision
                .fighters
                .iter()
                .filter(|one| one.career != fighter.career);
            let near = nearest(&fighter.name, others.map(|one| &*one.name));
            let also = near.first().map_or(String::new(), |near| {
                format!(", which also has {}", excerpt(near))
            });
            let (name, roster) = (&fighter.name, &revision.roster.name);
            self.summary.notes.push(message!(
                "{name} is new, and joins the roster `{roster}`{also}."
            ));
            if let Some(SeedBy::Formula(formula)) = &self.engine.tournament.settings.seed_by {
                self.summary.notes.push(message!(
                    "A new name has no `{formula}`, and is seeded last. For its own seed, undo this, put it in the roster's file, import that, and add it again."
                ));
            }
        }
        Ok(())
    }

    /// Gives a fighter its values as the tournament's rules read them, its class and the next seat.
    fn new_seat(
        &mut self,
        fighter: &mut Fighter,
        is_new: bool,
        roster: &mut RosterAmender,
    ) -> Result<Seat> {
        let version = roster.version()?;
        match is_new {
            true => {
                fighter.values = PackedValues::pack(version.attributes.iter().map(|_| Value::Null))
            }
            false => roster
                .store
                .conform(std::slice::from_mut(fighter), &version)?,
        }
        let alone = Cast::new(
            self.cast.rules.clone(),
            &version.attributes,
            vec![fighter.clone()],
            None,
        )?;
        let Some(&class) = alone.classes.first() else {
            let (name, needs) = (&fighter.name, self.cast.rules.needs().join(", "));
            let error = Error::failed(format!("{name} lacks a value that the rules need"));
            return Err(error.hint(format!("fill in {needs} and import the roster again")));
        };
        self.engine.seating.classes.push(class);
        self.labels.push(fighter.name.clone());
        roster.latecomers.push(fighter.clone());
        Ok(Seat(self.labels.len() as u32))
    }

    /// By the measure that the others were seeded by: after all who have as much.
    fn late_seed(&self, seat: Seat, roster: &RosterAmender) -> Result<u32> {
        let tournament = &self.engine.tournament;
        let (others, everyone) = (tournament.seats(), || {
            [&self.cast.fighters[..], &roster.latecomers].concat()
        });
        let values = match &tournament.settings.seed_by {
            None => return Ok(others.count() as u32 + 1),
            Some(SeedBy::Random) => {
                let mut dice = Dice::new(roster.battle.setup.seed, Purpose::Seeding, seat.0.into());
                return Ok(dice.index(others.count() + 1) as u32 + 1);
            }
            Some(SeedBy::History) => (roster.rate)(&everyone())?,
            Some(SeedBy::Formula(formula)) => {
                let attributes = roster.version()?.attributes;
                Cast::new(self.cast.rules.clone(), &attributes, everyone(), None)?
                    .numbers(formula, &attributes)?
            }
        };
        let value = |seat: Seat| values.get(seat.index()).copied().flatten();
        Ok(others.filter(|other| value(*other) >= value(seat)).count() as u32 + 1)
    }

    pub(super) fn renaming(
        &mut self,
        fighter: &FighterRef,
        new: &FighterRef,
        roster: &mut RosterAmender,
    ) -> Result<Renaming> {
        let (seat, name) = (self.seat(fighter)?, checked_name(new)?);
        let former = self.cast.fighter(seat);
        let mut others = self
            .engine
            .tournament
            .seats()
            .filter(|other| *other != seat);
        if former.name == name
            || others.any(|other| is_typed_alike(&self.cast.fighter(other).name, name))
        {
            let cause = format!(
                "{} is the name of a fighter in this tournament already",
                excerpt(name)
            );
            return Err(Error::failed(cause).hint("give another name, such as one with an initial"));
        }
        let revision = roster.revision()?;
        let bearer = revision
            .fighters
            .iter()
            .position(|one| one.career != former.career && is_typed_alike(&one.name, name));
        let renamed = match (revision.position(former.career), bearer) {
            (Some(own), _) if revision.fighters[own].name == name => revision.fighters[own].clone(),
            (Some(own), None) => revision.rename(own, name),
            (None, None) => revision.add(name, Some(former.career)),
            // The roster's file was mended and imported again, which began a career under the right name.
            (None, Some(bearer)) if !self.has_career(revision.fighters[bearer].career) => {
                revision.fighters[bearer].clone()
            }
            (_, Some(_)) => {
                let cause = format!(
                    "the roster `{}` has another fighter called {}",
                    revision.roster.name,
                    excerpt(name)
                );
                let withdraw = Action::Withdraw(self.battle.0, former.name.clone());
                return Err(Error::failed(cause).hint(message!(
                    "if that fighter is to play as a substitute, give {}, and then use `{}`",
                    Setting::Add.with(name),
                    withdraw
                )));
            }
        };
        self.labels[seat.index()] = renamed.name.clone();
        Ok(Renaming {
            seat,
            identity: (&renamed).into(),
            name: renamed.name,
            former_fighter: former.id,
            former_name: former.name.clone(),
            revises_roster: revision.is_changed,
        })
    }

    fn has_career(&self, career: CareerId) -> bool {
        self.cast
            .fighters
            .iter()
            .any(|fighter| fighter.career == career)
    }
}
