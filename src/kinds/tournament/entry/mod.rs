//! Takes results, withdrawals and undos from people, and stores them as entries.

mod check_result;
mod from_file;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;

use super::TournamentPlan;
use super::engine::board::{Before, Match};
use super::engine::log::{Action, Entry};
use super::engine::{Deed, Director, Step};
use super::settings::Format;
use super::wording::Wording;
use crate::error::{Error, Result};
use crate::kinds::{Battle, Line, duels};
use crate::model::time::EntryTime;
use crate::model::{BattleId, Fighter, FighterIndex, FighterRef, MatchId, Seat, SideOrder, Slip};
use crate::rules::Cast;
use crate::store::{InputFile, Store, Writer};

pub struct ResultsFile {
    /// Each with its line.
    pub rows: Vec<(u32, Slip)>,
    pub side_order: SideOrder,
    pub input: Option<InputFile>,
}

pub enum Errand {
    Slip(Slip),
    /// All its rows are entered, or none.
    File(ResultsFile),
    Withdraw(FighterRef),
    PairAnew,
    Undo,
}

/// How far the user has allowed results to be changed.
pub struct Leave<'a> {
    pub may_replace: bool,
    /// Is shown the other results that would be lost.
    pub may_reopen: &'a dyn Fn(&[String]) -> bool,
}

pub enum Answer {
    Done(Receipt),
    /// Nothing was written.
    WouldReopen(Vec<String>),
}

#[derive(Default)]
pub struct Receipt {
    pub lines: Vec<Line>,
    pub entered: usize,
    /// Results that were there already.
    pub repeated: usize,

    /// A round of a Swiss that was paired on what has now changed, and can still be paired anew.
    pub outdated_round: Option<u32>,
}

/// Reads the tournament and writes to it in one turn, so that people who enter results at once lose none.
pub fn attend(store: &Store, id: BattleId, errand: &Errand, leave: &Leave) -> Result<Answer> {
    store.write(|writer| {
        let gone = || Error::missing(format!("battle {id} was deleted a moment ago"));
        let battle = Battle::read(writer, writer.battle(id)?.ok_or_else(gone)?)?;
        let director = TournamentPlan::recall(writer, &battle)?.after(&battle, battle.steps)?;
        let cast = director.cast().clone();
        let mut desk = Desk::new(director, &cast, leave.may_replace);
        desk.run(errand)?;
        if !desk.reopened.is_empty() && !(leave.may_reopen)(&desk.reopened) {
            return Ok(Answer::WouldReopen(desk.reopened));
        }
        if let Errand::File(file) = errand {
            writer.add_battle_files(id, file.input.as_slice())?;
        }
        desk.store(writer, &battle).map(Answer::Done)
    })
}

/// Whether the latest tournament that these rows fit has all their results. `has_read` knows which took their very file.
pub fn has_entered(
    store: &Store,
    file: &ResultsFile,
    has_read: impl Fn(BattleId) -> bool,
) -> Result<bool> {
    // Each has to be played again.
    const MOST_TRIED: usize = 20;
    let tournaments = store.tournament_ids()?;
    if tournaments.iter().copied().any(has_read) {
        return Ok(true);
    }
    for &id in tournaments.iter().rev().take(MOST_TRIED) {
        let battle = Battle::read(store, store.battle(id)?.ok_or_else(|| Store::damaged(id))?)?;
        let director = TournamentPlan::recall(store, &battle)?.after(&battle, battle.steps)?;
        let cast = director.cast().clone();
        let mut desk = Desk::new(director, &cast, false);
        if desk.take_file(file).is_ok() {
            return Ok(desk.receipt.entered == 0);
        }
    }
    Ok(false)
}

struct Desk<'a> {
    director: Director,
    fighters: &'a [Fighter],
    index: FighterIndex<'a>,
    labels: Vec<String>,
    may_replace: bool,
    /// The matches that each pair has, or had before a correction.
    by_pair: BTreeMap<[Seat; 2], BTreeSet<MatchId>>,
    /// The matches that a row of the file has been taken for.
    claimed: BTreeSet<MatchId>,

    reopened: Vec<String>,
    receipt: Receipt,
}

impl<'a> Desk<'a> {
    fn new(director: Director, cast: &'a Arc<Cast>, may_replace: bool) -> Self {
        let fighters = &cast.fighters;
        Self {
            director,
            fighters,
            index: FighterIndex::new(fighters),
            labels: duels::labels(fighters.iter().map(|fighter| &*fighter.name)),
            may_replace,
            by_pair: BTreeMap::new(),
            claimed: BTreeSet::new(),

            reopened: Vec::new(),
            receipt: Receipt::default(),
        }
    }

    fn run(&mut self, errand: &Errand) -> Result<()> {
        match errand {
            Errand::File(file) => self.take_file(file),
            Errand::Slip(slip) => self
                .take(slip)
                .map_err(|error| error.details(self.wording().playable())),
            Errand::Withdraw(fighter) => self.withdraw(fighter),
            Errand::PairAnew => self.pair_anew(),
            Errand::Undo if self.director.log.last_standing().is_none() => Err(Error::failed(
                "no entry stands, so there is nothing to undo",
            )),
            Errand::Undo => self.enter(Action::Undo),
        }
    }

    fn store(mut self, writer: &Writer, battle: &Battle) -> Result<Receipt> {
        if self.receipt.entered > 0 {
            writer.replan(battle.id, battle.setup.planned_steps)?;
            if !writer.append(battle, &self.director.batch())? {
                return Err(Store::damaged(battle.id));
            }
        }
        Ok(self.receipt)
    }

    fn wording(&self) -> Wording<'_> {
        Wording {
            tournament: &self.director.tournament,
            labels: &self.labels,
        }
    }

    fn matched(&self, id: MatchId) -> Option<&Match> {
        self.director.tournament.board.get(id)
    }

    fn enter(&mut self, action: Action) -> Result<()> {
        let step = self.director.enter(action, EntryTime::now())?;
        self.note_outdated_round(action, &step);
        let wording = Wording {
            tournament: &self.director.tournament,
            labels: &self.labels,
        };
        if let Deed::Entered(entry) = &step.deed {
            self.receipt.lines.push(Line::Result(wording.entry(entry)));
        }
        self.receipt.lines.extend(wording.consequences(&step));
        self.receipt.entered += 1;
        // Pairing anew takes back only the forfeits of those who have withdrawn.
        if !matches!(action, Action::Undo | Action::Pair) {
            self.reopened.extend(wording.reopened(&step));
        }
        step.changes.iter().for_each(|(id, _)| self.index_pair(*id));
        Ok(())
    }

    fn note_outdated_round(&mut self, action: Action, step: &Step) {
        let tournament = &self.director.tournament;
        let changes_points = |(id, before): &Before| {
            let points = |one: &Match, seat| one.points_for(seat, tournament.terms.points);
            before
                .zip(self.matched(*id))
                .is_some_and(|(before, after)| {
                    after
                        .seats()
                        .any(|seat| points(&before, seat) != points(after, seat))
                })
        };
        let is_outdated = match action {
            _ if !step.pairs.is_empty() => false,
            Action::Decide(_) => {
                self.receipt.outdated_round.is_some() || step.changes.iter().any(changes_points)
            }
            Action::Withdraw(_) => true,
            Action::Pair | Action::Undo => false,
        };
        self.receipt.outdated_round =
            (is_outdated && tournament.can_pair_anew()).then(|| tournament.rounds_paired());
    }

    fn pair_anew(&mut self) -> Result<()> {
        let tournament = &self.director.tournament;
        let (format, round) = (tournament.terms.format(), tournament.rounds_paired());
        if format != Format::Swiss {
            return Err(Error::usage(format!(
                "only a Swiss is paired round by round, and this is a {}",
                format.title()
            )));
        }
        if !tournament.can_pair_anew() {
            return Err(
                Error::failed(format!("round {round} has begun, so its pairs stand"))
                    .hint("undo its results first, if nobody has really played"),
            );
        }
        self.enter(Action::Pair)
    }

    fn index_pair(&mut self, id: MatchId) {
        if let Some([a, b]) = self.matched(id).and_then(Match::pair) {
            self.by_pair
                .entry([a.min(b), a.max(b)])
                .or_default()
                .insert(id);
        }
    }

    /// Those that a pair has now, in the order of their numbers.
    fn matches_of(&self, [a, b]: [Seat; 2]) -> impl Iterator<Item = (MatchId, &Match)> + Clone {
        let indexed = self.by_pair.get(&[a.min(b), a.max(b)]).into_iter();
        let matches = indexed
            .flatten()
            .filter_map(|&id| Some((id, self.matched(id)?)));
        matches.filter(move |(_, one)| one.is_between([a, b]))
    }

    fn withdraw(&mut self, fighter: &FighterRef) -> Result<()> {
        let (seat, tournament) = (self.seat(fighter)?, &self.director.tournament);
        let name = self.wording().label(seat);
        if tournament.board.account(seat).has_withdrawn {
            return Err(Error::failed(format!("{name} has withdrawn already")));
        }
        let is_to_play = |one: &Match| !one.is_decided() && one.seats().contains(&seat);
        let has_rounds_left = tournament.rounds_to_pair() > 0 && !tournament.is_over();
        if !has_rounds_left && !tournament.board.matches().iter().any(is_to_play) {
            return Err(Error::failed(format!(
                "{name} has no match left to withdraw from"
            )));
        }
        self.enter(Action::Withdraw(seat))
    }

    /// A slip that has a number, or names one who has only one match to play.
    fn take(&mut self, slip: &Slip) -> Result<()> {
        let only = || self.only_match_of(slip.claim.fighters());
        self.take_for(slip.number.map_or_else(only, Ok)?, slip)
    }

    fn take_for(&mut self, id: MatchId, slip: &Slip) -> Result<()> {
        let (one, decision) = self.decision(id, slip)?;
        let day = self.entry_of(&one).and_then(Entry::given_day);
        let is_redated = (self.may_replace || day.is_some())
            && decision.played_on.is_some_and(|new| Some(new) != day);
        if decision.repeats(&one) && !is_redated {
            self.receipt.repeated += 1;
        } else if self.claimed.contains(&id) {
            return Err(
                Error::failed(format!("another row has given match {id} another result"))
                    .hint("keep one row for each match"),
            );
        } else if one.is_decided() && !self.may_replace {
            let on = day.map(|day| format!(" on {day}")).unwrap_or_default();
            let result = self.wording().result(&one) + &on;
            return Err(
                Error::failed(format!("match {id} is decided already: {result}"))
                    .hint("give --replace to change its result"),
            );
        } else {
            self.enter(Action::Decide(decision))?;
        }
        self.claimed.insert(id);
        Ok(())
    }
}
