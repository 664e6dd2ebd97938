//! Turns an amendment as a host asks for it, with names, into entries.

use itertools::Itertools;

use super::EntryChecker;
use super::roster::RosterAmender;
use crate::error::Result;
use crate::kinds::tournament::engine::amendment::Amendment;
use crate::kinds::tournament::engine::amendment_check::AmendmentCheck;
use crate::kinds::tournament::engine::log::EntryAction;
use crate::message::Setting;
use crate::model::{FighterRef, Seat};

/// An amendment that names fighters, and has not been checked. Points are in hundredths.
pub enum AmendmentRequest {
    Add {
        fighters: Vec<FighterRef>,
        points: i64,
    },
    Rename {
        fighter: FighterRef,
        name: FighterRef,
    },
    /// By default from the next round to be paired.
    Absent {
        fighters: Vec<FighterRef>,
        round: Option<u32>,
        points: i64,
    },
    Rejoin(FighterRef),
    Avoid([FighterRef; 2]),
    Swap([FighterRef; 2]),
    Adjust {
        fighter: FighterRef,
        points: i64,
        why: Option<String>,
    },
    Order(Vec<FighterRef>),
    Void(FighterRef),
    Rounds(u32),
}

impl EntryChecker<'_> {
    /// Each of several latecomers or absent fighters is an entry of its own.
    pub(super) fn amend(
        &mut self,
        request: &AmendmentRequest,
        roster: &mut RosterAmender,
    ) -> Result<()> {
        let pair = |[a, b]: &[FighterRef; 2]| self.seat(a).and_then(|a| Ok([a, self.seat(b)?]));
        let amendment = match request {
            AmendmentRequest::Add { fighters, points } => {
                return fighters
                    .iter()
                    .try_for_each(|fighter| self.add(fighter, *points, roster));
            }
            AmendmentRequest::Absent {
                fighters,
                round,
                points,
            } => {
                return self.leave_out(&self.seats(fighters)?, *round, *points);
            }
            AmendmentRequest::Rename { fighter, name } => {
                Amendment::Rename(self.renaming(fighter, name, roster)?)
            }
            AmendmentRequest::Rejoin(fighter) => Amendment::Rejoin(self.seat(fighter)?),
            AmendmentRequest::Avoid(fighters) => Amendment::Avoid(pair(fighters)?),
            AmendmentRequest::Swap(fighters) => Amendment::Swap(pair(fighters)?),
            AmendmentRequest::Adjust {
                fighter,
                points,
                why,
            } => Amendment::Adjust {
                seat: self.seat(fighter)?,
                points: *points,
                why: why.clone(),
            },
            AmendmentRequest::Order(fighters) => Amendment::Order(self.seats(fighters)?),
            AmendmentRequest::Void(fighter) => Amendment::Void(self.seat(fighter)?),
            AmendmentRequest::Rounds(rounds) => Amendment::Rounds(*rounds),
        };
        self.enter_amendment(amendment)
    }

    pub(super) fn amendment_check(&self) -> AmendmentCheck<'_> {
        AmendmentCheck {
            tournament: &self.engine.tournament,
            battle: self.battle,
            labels: &self.labels,
        }
    }

    pub(super) fn enter_amendment(&mut self, amendment: Amendment) -> Result<()> {
        self.amendment_check().check(&amendment)?;
        self.enter(EntryAction::Amend(amendment.into()))
    }

    fn seats(&self, fighters: &[FighterRef]) -> Result<Vec<Seat>> {
        fighters
            .iter()
            .map(|fighter| self.seat(fighter))
            .try_collect()
    }

    fn leave_out(&mut self, seats: &[Seat], given: Option<u32>, points: i64) -> Result<()> {
        let latest = self.engine.tournament.rounds_paired();
        let round = given.unwrap_or(latest + 1);
        for &seat in seats {
            self.enter_amendment(Amendment::Absent {
                seat,
                round,
                points,
            })?;
        }
        if given.is_none() && self.engine.tournament.can_pair_anew() {
            self.summary.notes.push(message!(
                "Round {latest} is paired already. If that one was meant, undo this and add {} {}.",
                Setting::Round.with(latest),
                Setting::Pair
            ));
        }
        Ok(())
    }
}
