//! Gives everyone in a file of results a fighter in its roster.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{ResultsChange, ResultsImport, is_open};
use crate::error::{Error, Result};
use crate::model::{
    CareerId, DraftFighter, Fighter, PackedValues, Roster, RosterDraft, RosterKind,
};
use crate::store::Writer;

impl ResultsImport<'_> {
    /// The roster, and the fighters by seat. A roster of names gets a new version if it lacks any of them.
    pub(super) fn enrol(
        &self,
        writer: &Writer,
        change: &ResultsChange,
    ) -> Result<(Roster, Vec<Fighter>)> {
        let mut careers = change.careers();
        let roster = match &change.current {
            Some(from_a_file) if !is_open(Some(from_a_file)) => from_a_file.clone(),
            _ => self.extend_names(writer, change, &mut careers)?,
        };
        // The last of a career's names is the latest.
        let known = writer.names_in(&roster.name)?.into_iter();
        let mut latest: FxHashMap<CareerId, Fighter> =
            known.map(|fighter| (fighter.career, fighter)).collect();
        let fighter = |career: Option<CareerId>| latest.remove(&career?);
        let fighters: Option<_> = careers.into_iter().map(fighter).collect();
        let lost = || Error::failed(format!("the roster `{}` is damaged", roster.name));
        let fighters = fighters.ok_or_else(lost)?;
        Ok((roster, fighters))
    }

    /// Fills in the careers of newcomers. A name that only the replaced battle had is dropped.
    fn extend_names(
        &self,
        writer: &Writer,
        change: &ResultsChange,
        careers: &mut [Option<CareerId>],
    ) -> Result<Roster> {
        let current = change.current.as_ref();
        let members = current.map_or(Ok(Vec::new()), |roster| writer.fighters(roster.id))?;
        let mut needed: FxHashSet<CareerId> = careers.iter().flatten().copied().collect();
        for battle in writer.battles_of_roster(&change.roster)? {
            needed.extend(writer.seated_careers(battle)?);
        }
        let stays = |member: &&Fighter| change.earlier.is_none() || needed.contains(&member.career);
        let staying = members.iter().filter(stays);
        let mut entrants =
            Vec::from_iter(staying.map(|member| (Some(member.career), &member.name)));
        let stayed = entrants.len();
        let present: FxHashSet<_> = members.iter().map(|member| Some(member.career)).collect();
        let joining = Vec::from_iter(careers.iter().positions(|career| !present.contains(career)));
        if let Some(current) = current.filter(|_| joining.is_empty() && stayed == members.len()) {
            return Ok(current.clone());
        }
        let newcomer = |&index: &usize| (careers[index], &change.seated.players[index]);
        entrants.extend(joining.iter().map(newcomer));
        let entrant = |(_, name): &(_, &String)| DraftFighter {
            name: (*name).clone(),
            values: PackedValues("[]".to_owned()),
        };
        let draft = RosterDraft {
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
