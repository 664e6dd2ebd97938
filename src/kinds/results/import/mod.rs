//! Stores a file of results as a battle, unless it is there already.

mod enrolment;
mod known_matches;
mod warnings;

use rustc_hash::FxHashSet;

pub use self::known_matches::{DatedMatch, KnownMatches};
use super::names::{NameResolver, Player, SeatedResults};
use super::report::summary;
use super::{ImportedMatches, KIND, ResultsPlan, Scoring, narration};
use crate::error::{Error, Result};
use crate::input::RowFault;
use crate::input::results::Results;
use crate::input::roster::SAMPLES;
use crate::kinds::duels::Contestants;
use crate::kinds::tournament::engine::log::Decision;
use crate::kinds::{self, Plan};
use crate::message::Setting;
use crate::model::time::EntryTime;
use crate::model::words::{count, same_name};
use crate::model::{BattleId, BattleRow, CareerId, Roster, RosterKind, Seed};
use crate::rules::{Cast, Rules};
use crate::store::{Batch, InputFile, NewBattle, Store, Writer};

/// A request to import one file of results as a battle.
pub struct ResultsImport<'a> {
    /// The name of the battle.
    pub name: &'a str,
    /// The roster that the user has named.
    pub roster: Option<&'a str>,
    /// The roster for a new battle, if the user has named none.
    pub usual_roster: &'a str,
    pub source: &'a str,
    /// `None` if the results came through a pipe.
    pub file: Option<&'a InputFile>,
    pub results: &'a Results,
    /// Whether the user chose the battle's name, which says that these matches are no copy of others.
    pub is_named: bool,
    pub may_replace: bool,
    pub skips_bad: bool,
    pub scoring: &'a Scoring,
}

/// What an import does, or would do.
pub struct ResultsChange {
    pub roster: String,
    /// The battle that has the name now.
    pub earlier: Option<BattleRow>,
    /// Whether `earlier` has exactly these results.
    pub is_identical: bool,
    /// Whether its table gets other points or tie-breaks.
    pub is_rescored: bool,
    scoring: Scoring,
    pub seated: SeatedResults,
    /// The roster, if it is there already.
    current: Option<Roster>,
}

impl ResultsChange {
    pub fn newcomers(&self) -> impl Iterator<Item = &String> {
        let players = self.seated.players.iter();
        players
            .filter(|(player, _)| matches!(player, Player::New(_)))
            .map(|(_, name)| name)
    }

    pub fn summary(&self) -> String {
        summary(&self.seated.decisions, self.seated.players.len())
    }

    /// The first match as a sentence, in which a misreading shows at once.
    pub fn first_match(&self) -> Option<String> {
        let one = self.seated.decisions.first()?;
        let told = narration::sentence(one, &|seat| &self.seated.players[seat.index()], true);
        Some(match one.played_on {
            Some(day) => format!("{told} on {}", day.format("%-d %B %Y")),
            None => told,
        })
    }

    pub fn is_of_a_new_roster(&self) -> bool {
        self.current.is_none()
    }

    /// By seat, with `None` for a newcomer.
    fn careers(&self) -> Vec<Option<CareerId>> {
        let career = |player: &Player| match player {
            Player::Known(career) => Some(*career),
            Player::New(_) => None,
        };
        self.seated.players.keys().map(career).collect()
    }
}

/// A roster that came from a file takes no newcomers.
fn is_open(roster: Option<&Roster>) -> bool {
    roster.is_none_or(|roster| roster.kind == RosterKind::Results)
}

impl ResultsImport<'_> {
    /// Works out what [`Self::store`] would do, with the same errors, and writes nothing.
    pub fn compare(&self, store: &Store) -> Result<ResultsChange> {
        let earlier = self.battle_of_this_name(store)?;
        let roster_of_earlier = earlier.as_ref().and_then(|one| one.roster_name.as_deref());
        let roster = match self.roster.or(roster_of_earlier) {
            Some(name) => name.to_owned(),
            None => self.usual_roster(store)?,
        };
        let current = store.roster_called(&roster)?;
        let is_sample = SAMPLES.iter().any(|(name, ..)| same_name(name, &roster));
        if current.is_none() && is_sample {
            return Err(Error::usage(format!("`{roster}` is the name of a sample"))
                .hint(message!("give {} another", Setting::Roster)));
        }
        let earlier_scoring = earlier
            .as_ref()
            .map(|earlier| Scoring::read(store, earlier.id))
            .transpose()?
            .unwrap_or_default();
        let scoring = self.scoring.or(earlier_scoring.clone());
        let mut change = ResultsChange {
            is_rescored: scoring != earlier_scoring,
            scoring,
            seated: self.seat(store, current.as_ref(), earlier.as_ref())?,
            roster: current.as_ref().map_or(roster, |known| known.name.clone()),
            is_identical: false,
            earlier,
            current,
        };
        if let Some(earlier) = &change.earlier {
            let careers = store.seated_careers(earlier.id)?;
            let imported = ImportedMatches::read(store, earlier.id)?;
            let seats = careers.len();
            let (old, new) = (&imported.decisions, &change.seated.decisions);
            let is_same = |(old, new): (&Decision, &Decision)| {
                old.gist() == new.gist() || !self.may_replace && new.adds_sets_to(old)
            };
            change.is_identical = careers.into_iter().map(Some).eq(change.careers())
                && old.len() == new.len()
                && old.iter().zip(new).all(is_same);
            if !change.is_identical && !self.may_replace && !change.seated.decisions.is_empty() {
                return Err(self.differs(earlier, &imported, seats, &change));
            }
        }
        if !change.is_identical {
            let copy = self.sign_of_a_copy(store, &change)?;
            if let Some(copy) = copy.clone().filter(|_| !self.is_named) {
                let way_out = message!(
                    "if they are other matches, give their dates, or a {} of their own",
                    Setting::Name
                );
                return Err(copy.at(self.source).hint(way_out));
            }
            let better = self.better_roster(store, &change)?;
            change.seated.warnings.extend(better);
            change.seated.warnings.extend(copy);
        }
        Ok(change)
    }

    /// Also returns the battle that now holds the results, or `None` if the roster had them all already.
    pub fn store(&self, writer: &Writer) -> Result<(ResultsChange, Option<BattleId>)> {
        let change = self.compare(writer)?;
        let files = self.file.map_or(&[][..], std::slice::from_ref);
        match &change.earlier {
            Some(earlier) if change.is_identical => {
                let id = earlier.id;
                writer.add_battle_files(id, files)?;
                writer.insert_rows(id, &Batch::opening().with(change.scoring.rows()))?;
                return Ok((change, Some(id)));
            }
            Some(earlier) if self.may_replace => remove(writer, earlier, &change.roster)?,
            Some(_) | None => {}
        }
        if change.seated.decisions.is_empty() {
            return Ok((change, None));
        }
        let (roster, fighters) = self.enrol(writer, &change)?;
        let cast = Cast::new(Rules::load(Rules::names_only(), &[])?, &[], fighters, None)?;
        let plan = ResultsPlan {
            contestants: Contestants::new(cast, &roster),
            imported: ImportedMatches {
                decisions: change.seated.decisions[..].into(),
                entered_at: EntryTime::now(),
            },
            scoring: change.scoring.clone(),
        };
        let (mut engine, opening) = plan.start(Seed(0))?;
        let setup = &plan.setup(Seed(0))?;
        let id = writer.add_battle(NewBattle {
            name: Some(self.name),
            event: None,
            setup,
            opening: &opening,
            experiment: None,
            fork: None,
            files,
        })?;
        let battle = writer.battle(id)?.ok_or_else(|| Store::damaged(id))?;
        loop {
            let batch = engine.advance(u64::MAX)?;
            match writer.append(&battle, &batch)? {
                true if batch.is_last() => return Ok((change, Some(id))),
                true => {}
                false => return Err(Store::damaged(id)),
            }
        }
    }

    fn battle_of_this_name(&self, store: &Store) -> Result<Option<BattleRow>> {
        let id = store.battle_called(self.name)?;
        match id.map_or(Ok(None), |id| store.battle(id))? {
            Some(other) if other.setup.kind != KIND.name => {
                let kind = &other.setup.kind;
                let cause = format!("battle {other} is a {kind}, and has that name already");
                Err(Error::failed(cause).hint(message!("give {} another", Setting::Name)))
            }
            earlier => Ok(earlier),
        }
    }

    /// The default roster's name, with a suffix if this same file was imported as that roster by mistake.
    fn usual_roster(&self, store: &Store) -> Result<String> {
        let namesake = store.roster_called(self.usual_roster)?;
        let is_mistake = match namesake.filter(|roster| !is_open(Some(roster))) {
            Some(roster) => store.source_of(roster.id)? == self.source,
            None => false,
        };
        let suffix = if is_mistake { "-names" } else { "" };
        Ok(format!("{}{suffix}", self.usual_roster))
    }

    fn seat(
        &self,
        store: &Store,
        roster: Option<&Roster>,
        earlier: Option<&BattleRow>,
    ) -> Result<SeatedResults> {
        let except = earlier.map(|battle| battle.id);
        let matches = roster.map(|roster| KnownMatches::of_roster(store, &roster.name, except));
        let matches = matches.transpose()?.unwrap_or_default();
        let known = roster.map_or(Ok(Vec::new()), |roster| store.names_in(&roster.name))?;
        let size = roster.map_or(0, |roster| roster.size);
        let latest = |id| store.latest_in_career(id).unwrap_or(id);
        let mut seated =
            NameResolver::new(&known, size, is_open(roster), &latest).seat(self.results, matches);
        seated.faults.extend(self.results.faults.iter().cloned());
        let (source, has_good_rows) = (self.source, seated.decisions.len() + seated.known > 0);
        if seated.faults.is_empty() && !has_good_rows {
            let hint = message!(
                "fill in its scores, or name their columns with {}",
                Setting::Map
            );
            return Err(Error::failed(format!("{source} has no row with a result")).hint(hint));
        }
        if seated.faults.is_empty() {
            return Ok(seated);
        }
        let faulty = count(seated.faults.len(), "faulty row");
        if self.skips_bad && has_good_rows {
            let skipped = Error::failed(format!("skipped {faulty}"));
            let skipped = skipped.details(RowFault::summary(&seated.faults));
            seated.warnings.push(skipped);
            return Ok(seated);
        }
        let cause = format!("{source} has {faulty}, so nothing was imported");
        let mut error = self.results.refusal(cause, &seated.faults);
        if let Some(roster) = roster.filter(|_| seated.has_unknown_name) {
            let ways = message!(
                "spell each name as the roster does, or as id:123, or give {} a new name",
                Setting::Roster
            );
            error = error.hint(message!("the roster is `{}`; {}", roster.name, ways));
        }
        Err(error.hint(match has_good_rows {
            true => message!(
                "mend them, or give {} to store the other rows",
                Setting::SkipBad
            ),
            false => "mend them".into(),
        }))
    }

    fn differs(
        &self,
        earlier: &BattleRow,
        stored: &ImportedMatches,
        seats: usize,
        change: &ResultsChange,
    ) -> Error {
        let before = summary(&stored.decisions, seats);
        let roster = earlier.roster_name.as_deref().unwrap_or_default();
        let days = |decisions: &[Decision]| -> FxHashSet<_> {
            decisions.iter().filter_map(|one| one.played_on).collect()
        };
        let (old_days, new_days) = (days(&stored.decisions), days(&change.seated.decisions));
        let are_dated = !old_days.is_empty() && !new_days.is_empty();
        let hint = match are_dated && old_days.is_disjoint(&new_days) {
            true => message!(
                "they share no day, so give {} to keep both; {} would delete that battle",
                Setting::Name,
                Setting::Replace
            ),
            false => message!(
                "give {} to put it in that battle's place, or {} to keep both",
                Setting::Replace,
                Setting::Name
            ),
        };
        let source = self.source;
        let cause = format!("{source} differs from battle {earlier}, which was imported before");
        let details = [
            format!("the battle: {before}, roster {roster}"),
            format!("the file: {}, roster {}", change.summary(), change.roster),
        ];
        Error::failed(cause).details(details).hint(hint)
    }
}

/// Deletes a battle that is replaced, and with it a roster of names that nothing needs any more.
fn remove(writer: &Writer, battle: &BattleRow, next_roster: &str) -> Result<()> {
    writer.delete_battle(battle.id, &kinds::all_tables())?;
    if let Some(name) = &battle.roster_name
        && name != next_roster
        && let Some(roster) = writer.roster_called(name)?
        && is_open(Some(&roster))
        && writer.battles_of_roster(&roster.name)?.is_empty()
    {
        writer.delete_roster(&roster.name)?;
    }
    Ok(())
}
