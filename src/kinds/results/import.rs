//! Stores a file of results as a battle, unless it is there already.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::names::{Player, Register, Seated};
use super::report::summary;
use super::{KIND, ResultsPlan, Transcript};
use crate::error::{Error, Result};
use crate::kinds::duels::Contestants;
use crate::kinds::tournament::engine::log::Decision;
use crate::kinds::{self, Plan};
use crate::model::words::{count, same_name, thousands};
use crate::model::{
    BattleId, BattleRow, CareerId, Draft, Entrant, Fighter, Packed, Roster, RosterKind, Seat, Seed,
};
use crate::roster::{Results, RowFault, SAMPLES};
use crate::rules::{Cast, Rules};
use crate::store::{NewBattle, Store, Writer, now};

pub struct Import<'a> {
    /// Of the battle.
    pub name: &'a str,
    /// The roster that the user has named.
    pub roster: Option<&'a str>,
    /// The roster for a new battle, if the user has named none.
    pub usual_roster: &'a str,
    pub source: &'a str,
    pub results: &'a Results,
    pub may_replace: bool,
    pub skips_bad: bool,
}

/// What an import does, or would do.
pub struct Change {
    pub roster: String,
    /// The battle that has the name now.
    pub earlier: Option<BattleRow>,
    /// Whether that has these very results.
    pub is_identical: bool,
    pub seated: Seated,
    /// The roster, if it is there already.
    current: Option<Roster>,
}

impl Change {
    pub fn newcomers(&self) -> impl Iterator<Item = &String> {
        let players = self.seated.players.iter();
        players
            .filter(|(player, _)| matches!(player, Player::New(_)))
            .map(|(_, name)| name)
    }

    pub fn summary(&self) -> String {
        summary(&self.seated.decisions, self.seated.players.len())
    }

    pub fn is_of_a_new_roster(&self) -> bool {
        self.current.is_none()
    }

    /// By seat. A newcomer has none yet.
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

impl Import<'_> {
    /// Refuses what [`Self::store`] would, and writes nothing.
    pub fn compare(&self, store: &Store) -> Result<Change> {
        let earlier = self.namesake(store)?;
        let roster = match (
            self.roster,
            earlier
                .as_ref()
                .and_then(|battle| battle.roster_name.as_deref()),
        ) {
            (Some(name), _) | (None, Some(name)) => name.to_owned(),
            (None, None) => self.usual_roster(store)?,
        };
        let current = store.roster_called(&roster)?;
        if current.is_none()
            && SAMPLES
                .iter()
                .any(|(sample, ..)| same_name(sample, &roster))
        {
            return Err(Error::usage(format!("`{roster}` is the name of a sample"))
                .hint("give --roster another"));
        }
        let mut change = Change {
            seated: self.seat(store, current.as_ref())?,
            roster: current
                .as_ref()
                .map_or(roster, |current| current.name.clone()),
            is_identical: false,
            earlier,
            current,
        };
        if let Some(earlier) = &change.earlier {
            let (careers, transcript) = (
                store.seated_careers(earlier.id)?,
                Transcript::read(store, earlier.id)?,
            );
            let seats = careers.len();
            change.is_identical = careers.into_iter().map(Some).eq(change.careers())
                && *transcript.decisions == change.seated.decisions;
            if !change.is_identical && !self.may_replace {
                return Err(self.differs(earlier, &transcript, seats, &change));
            }
        }
        if !change.is_identical {
            let warnings = [
                self.better_roster(store, &change)?,
                repeats(store, &change)?,
            ];
            change
                .seated
                .warnings
                .extend(warnings.into_iter().flatten());
        }
        Ok(change)
    }

    /// With the battle that has the results afterwards.
    pub fn store(&self, writer: &Writer) -> Result<(Change, BattleId)> {
        let change = self.compare(writer)?;
        match &change.earlier {
            Some(earlier) if change.is_identical => {
                let id = earlier.id;
                return Ok((change, id));
            }
            Some(earlier) => remove(writer, earlier, &change.roster)?,
            None => {}
        }
        let (roster, fighters) = self.enrol(writer, &change)?;
        let cast = Cast::new(Rules::load(Rules::names_only(), &[])?, &[], fighters, None)?;
        let plan = ResultsPlan {
            contestants: Contestants::new(cast, &roster),
            transcript: Transcript {
                decisions: change.seated.decisions[..].into(),
                entered_at: now(),
            },
        };
        let (mut engine, opening) = plan.start(Seed(0))?;
        let setup = &plan.setup(Seed(0))?;
        let id = writer.add_battle(NewBattle {
            name: Some(self.name),
            setup,
            opening: &opening,
            experiment: None,
            fork: None,
        })?;
        let battle = writer.battle(id)?.ok_or_else(|| Store::damaged(id))?;
        loop {
            let batch = engine.advance(u64::MAX)?;
            match writer.append(&battle, &batch)? {
                true if batch.is_last() => return Ok((change, id)),
                true => {}
                false => return Err(Store::damaged(id)),
            }
        }
    }

    fn namesake(&self, store: &Store) -> Result<Option<BattleRow>> {
        let found = store
            .battle_called(self.name)?
            .map(|id| store.battle(id))
            .transpose()?;
        match found.flatten() {
            Some(other) if other.setup.kind != KIND.name => {
                let cause = format!(
                    "battle {other} is a {}, and has that name already",
                    other.setup.kind
                );
                Err(Error::failed(cause).hint("give --name another"))
            }
            earlier => Ok(earlier),
        }
    }

    /// This very file may have been imported as a roster by mistake.
    fn usual_roster(&self, store: &Store) -> Result<String> {
        let namesake = store.roster_called(self.usual_roster)?;
        let is_mistake = match namesake.filter(|roster| !is_open(Some(roster))) {
            Some(roster) => store.source_of(roster.id)? == self.source,
            None => false,
        };
        Ok(format!(
            "{}{}",
            self.usual_roster,
            if is_mistake { "-names" } else { "" }
        ))
    }

    fn seat(&self, store: &Store, roster: Option<&Roster>) -> Result<Seated> {
        let known = roster
            .map(|roster| store.names_in(&roster.name))
            .transpose()?
            .unwrap_or_default();
        let size = roster.map_or(0, |roster| roster.size);
        let latest = |id| store.latest_in_career(id).unwrap_or(id);
        let mut seated =
            Register::new(&known, size, is_open(roster), &latest).seat(&self.results.slips);
        seated.faults.extend(self.results.faults.iter().cloned());
        let (source, has_good_rows) = (self.source, !seated.decisions.is_empty());
        match seated.faults[..] {
            [] if !has_good_rows => {
                Err(Error::failed(format!("{source} has no row with a result"))
                    .hint("fill in its scores, or name their columns with --map"))
            }
            [] => Ok(seated),
            _ if self.skips_bad && has_good_rows => {
                let skipped = format!("skipped {}", count(seated.faults.len(), "faulty row"));
                seated
                    .warnings
                    .push(Error::failed(skipped).details(RowFault::summary(&seated.faults)));
                Ok(seated)
            }
            _ => {
                let faulty = count(seated.faults.len(), "faulty row");
                let mut error = self.results.refusal(
                    format!("{source} has {faulty}, so nothing was imported"),
                    &seated.faults,
                );
                if let Some(roster) = roster.filter(|_| seated.has_stranger) {
                    let ways =
                        "write each name as it does, or as id:123, or give --roster a new name";
                    error = error.hint(format!("the roster is `{}`; {ways}", roster.name));
                }
                Err(error.hint(if has_good_rows {
                    "mend them, or give --skip-bad to store the other rows"
                } else {
                    "mend them"
                }))
            }
        }
    }

    fn differs(
        &self,
        earlier: &BattleRow,
        stored: &Transcript,
        seats: usize,
        change: &Change,
    ) -> Error {
        let (before, roster) = (
            summary(&stored.decisions, seats),
            earlier.roster_name.as_deref().unwrap_or_default(),
        );
        let days = |decisions: &[Decision]| {
            decisions
                .iter()
                .filter_map(|one| one.played_on)
                .collect::<FxHashSet<_>>()
        };
        let (old_days, new_days) = (days(&stored.decisions), days(&change.seated.decisions));
        let hint = match !old_days.is_empty()
            && !new_days.is_empty()
            && old_days.is_disjoint(&new_days)
        {
            true => {
                "they share no day, so give --name to keep both; --replace would delete that battle"
            }
            false => "give --replace to put it in that battle's place, or --name to keep both",
        };
        Error::failed(format!(
            "{} differs from battle {earlier}, which was imported before",
            self.source
        ))
        .details([
            format!("the battle: {before}, roster {roster}"),
            format!("the file: {}, roster {}", change.summary(), change.roster),
        ])
        .hint(hint)
    }

    /// A roster that has most of the names, where the user has chosen none and they would start new careers.
    fn better_roster(&self, store: &Store, change: &Change) -> Result<Option<Error>> {
        const NAMES_TRIED: usize = 200;
        if self.roster.is_some() || !change.is_of_a_new_roster() {
            return Ok(None);
        }
        let names = change.newcomers().take(NAMES_TRIED).collect_vec();
        let rosters: Vec<Vec<String>> = names
            .iter()
            .map(|name| store.rosters_with(name))
            .try_collect()?;
        let counts = rosters.into_iter().flatten().counts();
        let best = counts
            .into_iter()
            .map(|(roster, shared)| (shared, roster))
            .max();
        Ok(best
            .filter(|(shared, _)| 2 * shared >= names.len())
            .map(|(_, roster)| {
                Error::failed(format!(
                    "these fighters start new careers, though the roster `{roster}` \
                 has many of their names"
                ))
                .hint(format!(
                    "to join its careers, import the file again with --replace and \
                     --roster {roster}"
                ))
            }))
    }

    /// The fighters by seat. A roster of names gets a new version if they are not all in it.
    fn enrol(&self, writer: &Writer, change: &Change) -> Result<(Roster, Vec<Fighter>)> {
        let mut careers = change.careers();
        let roster = match &change.current {
            Some(from_a_file) if !is_open(Some(from_a_file)) => from_a_file.clone(),
            _ => self.extend_names(writer, change, &mut careers)?,
        };
        // The last of a career's names is the latest.
        let known = writer.names_in(&roster.name)?.into_iter();
        let mut latest: FxHashMap<CareerId, Fighter> =
            known.map(|fighter| (fighter.career, fighter)).collect();
        let fighters: Option<_> = careers
            .iter()
            .map(|career| latest.remove(career.as_ref()?))
            .collect();
        let lost = || Error::failed(format!("the roster `{}` is damaged", roster.name));
        let fighters = fighters.ok_or_else(lost)?;
        Ok((roster, fighters))
    }

    /// Fills in the careers of newcomers. A name that only the replaced battle had is dropped.
    fn extend_names(
        &self,
        writer: &Writer,
        change: &Change,
        careers: &mut [Option<CareerId>],
    ) -> Result<Roster> {
        let members = change
            .current
            .as_ref()
            .map(|roster| writer.fighters(roster.id))
            .transpose()?
            .unwrap_or_default();
        let mut needed: FxHashSet<CareerId> = careers.iter().flatten().copied().collect();
        for battle in writer.battles_of_roster(&change.roster)? {
            needed.extend(writer.seated_careers(battle)?);
        }
        let staying = members
            .iter()
            .filter(|member| change.earlier.is_none() || needed.contains(&member.career));
        let mut entrants = staying
            .map(|member| (Some(member.career), &member.name))
            .collect_vec();
        let (stayed, present) = (
            entrants.len(),
            members
                .iter()
                .map(|member| Some(member.career))
                .collect::<FxHashSet<_>>(),
        );
        let joining = careers
            .iter()
            .positions(|career| !present.contains(career))
            .collect_vec();
        if let Some(current) = change
            .current
            .as_ref()
            .filter(|_| joining.is_empty() && stayed == members.len())
        {
            return Ok(current.clone());
        }
        entrants.extend(
            joining
                .iter()
                .map(|&index| (careers[index], &change.seated.players[index])),
        );
        let entrant = |(_, name): &(_, &String)| Entrant {
            name: (*name).clone(),
            values: Packed("[]".to_owned()),
        };
        let draft = Draft {
            kind: RosterKind::Results,
            attributes: Vec::new(),
            entrants: entrants.iter().map(entrant).collect(),
            exported_careers: Vec::new(),
        };
        let carried_on = entrants.iter().map(|(career, _)| *career).collect_vec();
        let id = writer.add_roster(&change.roster, self.source, &draft, &carried_on, &|_| ())?;
        for (index, fighter) in joining.into_iter().zip(&writer.fighters(id)?[stayed..]) {
            careers[index] = Some(fighter.career);
        }
        writer.roster(id)
    }
}

/// Deletes a battle that is replaced, and with it a roster of names that nothing needs any more.
fn remove(writer: &Writer, battle: &BattleRow, next_roster: &str) -> Result<()> {
    writer.delete_battle(battle.id, &kinds::all_tables())?;
    let left = battle
        .roster_name
        .as_deref()
        .filter(|name| *name != next_roster);
    if let Some(roster) = left
        .map(|name| writer.roster_called(name))
        .transpose()?
        .flatten()
        && is_open(Some(&roster))
        && writer.battles_of_roster(&roster.name)?.is_empty()
    {
        writer.delete_roster(&roster.name)?;
    }
    Ok(())
}

/// Warns of matches that another import has too, since they would count twice.
fn repeats(store: &Store, change: &Change) -> Result<Option<Error>> {
    let identity = |careers: &[Option<CareerId>], decision: &Decision| {
        let career = |seat: Seat| careers.get(seat.index()).copied().flatten();
        let outcome = decision.outcome;
        (
            decision.played_on,
            decision.sides.map(career),
            outcome.score,
            outcome.winner.map(career),
        )
    };
    let (careers, decisions) = (change.careers(), &change.seated.decisions);
    let own = decisions
        .iter()
        .map(|decision| identity(&careers, decision))
        .collect_vec();
    let dated: FxHashSet<_> = own.iter().filter(|(day, ..)| day.is_some()).collect();
    let mut found = Vec::new();
    for other in store.history(Some(KIND.name), Some(&change.roster))? {
        if change
            .earlier
            .as_ref()
            .is_some_and(|earlier| earlier.id == other.id)
        {
            continue;
        }
        let careers = store
            .seated_careers(other.id)?
            .into_iter()
            .map(Some)
            .collect_vec();
        let transcript = Transcript::read(store, other.id)?;
        let theirs = transcript
            .decisions
            .iter()
            .map(|decision| identity(&careers, decision))
            .collect_vec();
        // Without dates, only a whole file that is the same stands out.
        let shared = if theirs == own {
            own.len()
        } else {
            theirs.iter().filter(|one| dated.contains(one)).count()
        };
        found.extend(
            (shared > 0).then(|| format!("battle {other} has {} of them", thousands(shared))),
        );
    }
    Ok((!found.is_empty()).then(|| {
        Error::failed("some of these matches seem to be stored already, and so count twice")
            .details(found)
            .hint(
                "a file that has grown goes in the place of its battle, with --name and --replace",
            )
    }))
}
