//! Checks the results, withdrawals, amendments and undos that people give, and turns them into entries.

mod amend;
mod check_file;
mod check_result;
mod roster;

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use itertools::Itertools;

pub use self::amend::AmendmentRequest;
use self::roster::RosterAmender;
use super::engine::amendment::Amendment;
use super::engine::log::{Decision, EntryAction};
use super::engine::scoreboard::{Match, MatchBefore};
use super::engine::{Step, TournamentEngine};
use super::fixtures::{Fixtures, fixtures_of};
use super::wording::Wording;
use super::{TournamentPlan, qualifying};
use crate::error::{Error, Result};
use crate::kinds::{Battle, Line};
use crate::message::{Action, Message, Setting};
use crate::model::time::{EntryTime, today};
use crate::model::words::shortlist;
use crate::model::{
    BattleId, Fighter, FighterIndex, FighterRef, MatchId, MatchRef, ReportedResult, ScheduledMatch,
    Seat, SeatedResult, SideOrder,
};
use crate::rules::Cast;
use crate::store::{Batch, InputFile, RosterRevision, Store};

/// The reported results of one file.
pub struct ResultsFile {
    /// Each result with its line number.
    pub rows: Vec<(u32, ReportedResult)>,
    /// The rows that have a day and no result yet.
    pub scheduled: Vec<ScheduledMatch>,
    pub side_order: SideOrder,
    pub input: Option<InputFile>,
}

/// What the user asks to enter in a tournament.
pub enum EntryRequest {
    Result(ReportedResult),
    Seated(SeatedResult),
    /// All its rows are entered, or none.
    File(ResultsFile),
    Withdraw(FighterRef),
    Schedule(MatchRef, NaiveDate),
    Amend {
        amendment: Option<AmendmentRequest>,
        /// Whether the round that waits is then paired, or the latest anew.
        then_pairs: bool,
    },
    Undo,
    /// A request that was made after this step, and is refused if later entries have changed what it would do.
    AsOf(u64, Box<EntryRequest>),
}

/// Gives each fighter's rating from its roster's past, for seeding a latecomer.
pub type RateFighters<'a> = &'a dyn Fn(&[Fighter]) -> Result<Vec<Option<f64>>>;

type PairingProgress<'a> = &'a dyn Fn(usize, usize);

/// A request, with what else its check needs.
pub struct EntryJob<'a> {
    pub request: &'a EntryRequest,
    /// Whether a result may replace another.
    pub may_replace: bool,
    pub rate: RateFighters<'a>,
    /// Told how many of how many are paired, if a round of a Swiss is.
    pub progress: PairingProgress<'a>,
}

/// Entries that have passed their checks, valid until the battle takes another step.
pub struct CheckedEntries {
    /// The rows to commit, or `None` if every result was there already.
    pub batch: Option<Batch>,
    /// The roster's next version, if they change it.
    pub roster: Option<RosterRevision>,
    /// The other results that they take back.
    pub reopened: Vec<String>,
    pub summary: EntrySummary,
}

/// What a request has entered, for telling the user.
#[derive(Default)]
pub struct EntrySummary {
    pub lines: Vec<Line>,
    pub notes: Vec<Message>,
    pub entered: usize,
    /// How many of those gave a match its day.
    pub scheduled: usize,
    /// Whether there are other matches to play than before.
    pub has_new_fixtures: bool,
    /// Results that were there already.
    pub repeated: usize,
    /// A Swiss round whose pairing rests on points that have now changed, and that can still be paired anew.
    pub outdated_round: Option<u32>,
    /// What is to be played afterwards, which saves replaying the tournament to tell it.
    pub fixtures: Option<Fixtures>,
}

/// Checks a request, and writes nothing. Call this within the snapshot in which `battle` was read.
pub fn check(store: &Store, battle: &Battle, job: &EntryJob) -> Result<CheckedEntries> {
    let engine = TournamentPlan::recall(store, battle)?.after(battle, battle.steps)?;
    let cast = engine.cast().clone();
    let mut checker = EntryChecker::new(battle.id, engine, &cast, job.may_replace);
    checker.progress = job.progress;
    let mut roster = RosterAmender::new(store, battle, job.rate);
    checker.run(job.request, &mut roster)?;
    let fighter_at = |seat: Seat| match checker.engine.tournament.entrant(seat).identity {
        Some(identity) => identity.fighter,
        None => cast.fighter(seat).id,
    };
    if battle.is_finished() && checker.summary.entered > 0 {
        checker
            .summary
            .notes
            .extend(qualifying::note_on_later_stage(store, battle)?);
    }
    checker.summary.fixtures = Some(fixtures_of(checker.wording(), &fighter_at));
    Ok(CheckedEntries {
        batch: (checker.summary.entered > 0).then(|| checker.engine.batch()),
        roster: roster.into_revision()?,
        reopened: checker.reopened,
        summary: checker.summary,
    })
}

/// Whether the latest tournament that these rows fit has all their results.
/// `has_read` says whether a battle has read this same file.
pub fn has_entered(
    store: &Store,
    file: &ResultsFile,
    has_read: impl Fn(BattleId) -> bool,
) -> Result<bool> {
    // Trying a tournament means replaying it.
    const MOST_TRIED: usize = 20;
    let tournaments = store.tournament_ids()?;
    if tournaments.iter().copied().any(has_read) {
        return Ok(true);
    }
    for &id in tournaments.iter().rev().take(MOST_TRIED) {
        let battle = Battle::read(store, store.battle(id)?.ok_or_else(|| Store::damaged(id))?)?;
        let engine = TournamentPlan::recall(store, &battle)?.after(&battle, battle.steps)?;
        let cast = engine.cast().clone();
        let mut checker = EntryChecker::new(id, engine, &cast, false);
        if checker.enter_file(file).is_ok() {
            return Ok(checker.summary.entered == 0);
        }
    }
    Ok(false)
}

/// Checks requests by applying them to a replayed copy of the tournament.
struct EntryChecker<'a> {
    battle: BattleId,
    engine: TournamentEngine,
    cast: &'a Cast,
    index: FighterIndex<'a>,
    labels: Vec<String>,
    progress: PairingProgress<'a>,
    may_replace: bool,
    /// The matches that each pair has, or had before a correction.
    by_pair: BTreeMap<[Seat; 2], BTreeSet<MatchId>>,
    /// The matches that a row of the file has been taken for.
    claimed: BTreeSet<MatchId>,
    reopened: Vec<String>,
    summary: EntrySummary,
}

impl<'a> EntryChecker<'a> {
    fn new(battle: BattleId, engine: TournamentEngine, cast: &'a Cast, may_replace: bool) -> Self {
        let fighters = &cast.fighters;
        let labels = engine
            .tournament
            .labels(fighters.iter().map(|fighter| &*fighter.name));
        Self {
            battle,
            engine,
            cast,
            index: FighterIndex::new(fighters),
            labels,
            may_replace,
            progress: &|_, _| (),
            by_pair: BTreeMap::new(),
            claimed: BTreeSet::new(),
            reopened: Vec::new(),
            summary: EntrySummary::default(),
        }
    }

    fn run(&mut self, request: &EntryRequest, roster: &mut RosterAmender) -> Result<()> {
        match request {
            EntryRequest::File(file) => self.enter_file(file),
            EntryRequest::Result(ReportedResult {
                played_on: Some(day),
                ..
            }) if Some(*day) > today().succ_opt() => {
                let hint = message!(
                    "check the day; to plan a match, give {} without a result",
                    Setting::Date
                );
                Err(
                    Error::failed(format!("{day} is yet to come, so nothing was played then"))
                        .hint(hint),
                )
            }
            EntryRequest::Result(reported) => self
                .enter_result(reported)
                .map_err(|error| error.details(self.wording().playable())),
            EntryRequest::Seated(seated) => {
                let (one, decision) = self.check_seated(seated)?;
                self.may_replace = one.step == seated.replaces;
                self.enter_decision(one, decision)?;
                self.tell_what_stands(seated.id);
                Ok(())
            }
            EntryRequest::AsOf(step, request) => {
                self.check_is_fresh(*step, request)?;
                self.run(request, roster)
            }
            EntryRequest::Withdraw(fighter) => self.withdraw(fighter),
            EntryRequest::Schedule(wanted, day) => {
                let id = self.find_match(*wanted)?;
                self.schedule(
                    id,
                    *day,
                    self.match_by_id(id).and_then(|one| one.scheduled_on),
                )
            }
            EntryRequest::Amend {
                amendment,
                then_pairs,
            } => {
                amendment
                    .iter()
                    .try_for_each(|one| self.amend(one, roster))?;
                if *then_pairs {
                    self.amendment_check().pairing()?;
                    self.enter(EntryAction::Pair)?;
                }
                Ok(())
            }
            EntryRequest::Undo => self.undo(roster),
        }
    }

    /// Results come in all the time, and matter only to an undo or a pairing. Any other entry may be this same request, sent twice.
    fn check_is_fresh(&self, step: u64, request: &EntryRequest) -> Result<()> {
        let minds_results = matches!(
            request,
            EntryRequest::Undo
                | EntryRequest::Amend {
                    then_pairs: true,
                    ..
                }
        );
        let later = self
            .engine
            .log
            .entries
            .iter()
            .filter(|entry| entry.step > step);
        let later = later
            .filter(|entry| minds_results || entry.action.decision().is_none())
            .collect_vec();
        if later.is_empty() {
            return Ok(());
        }
        let told = later.iter().map(|entry| match entry.action.decision() {
            Some(decision) => format!("the result of match {}", decision.id),
            None => self
                .wording()
                .entry_as_noun(&entry.action)
                .unwrap_or("an undo".to_owned()),
        });
        let error = Error::conflict("this was not done, since these were entered meanwhile:")
            .details(shortlist(told, later.len()));
        Err(error.hint("if one of them is yours, all is well; otherwise ask again"))
    }

    fn undo(&mut self, roster: &mut RosterAmender) -> Result<()> {
        let nothing = || Error::failed("no entry stands, so there is nothing to undo");
        let last = self.engine.log.last_standing().ok_or_else(nothing)?.clone();
        if let Some(amendment) = last.action.amendment() {
            self.summary
                .notes
                .extend(roster.undo(amendment, last.step)?.map(Message::from));
        }
        self.enter(EntryAction::Undo)
    }

    /// `known` is the day that the match has now.
    fn schedule(&mut self, id: MatchId, day: NaiveDate, known: Option<NaiveDate>) -> Result<()> {
        if known != Some(day) {
            self.enter_amendment(Amendment::Schedule(id, day))?;
            self.summary.scheduled += 1;
        }
        Ok(())
    }

    fn wording(&self) -> Wording<'_> {
        Wording {
            tournament: &self.engine.tournament,
            labels: &self.labels,
        }
    }

    fn match_by_id(&self, id: MatchId) -> Option<&Match> {
        self.engine.tournament.scoreboard.get(id)
    }

    fn enter(&mut self, action: EntryAction) -> Result<()> {
        let progress = |paired| (self.progress)(paired, self.labels.len());
        let step = self
            .engine
            .enter(action.clone(), EntryTime::now(), &progress)?;
        self.note_outdated_round(&action, &step);
        let wording = Wording {
            tournament: &self.engine.tournament,
            labels: &self.labels,
        };
        self.summary
            .lines
            .extend(wording.entry(&step).map(Line::Result));
        self.summary.has_new_fixtures |= step.changes_fixtures(&self.engine.tournament);
        self.summary.lines.extend(wording.consequences(&step));
        self.summary.entered += 1;
        if action != EntryAction::Undo {
            let lost = step.lost_results(&self.engine.tournament).into_iter();
            // Nobody entered a withdrawal's forfeits, and they come again where they are due.
            let entered =
                lost.filter(|(_, one)| !one.is_by_withdrawal || action.decision().is_some());
            self.reopened
                .extend(entered.map(|(id, one)| wording.decided(id, &one)));
        }
        step.changes.iter().for_each(|(id, _)| self.index_pair(*id));
        Ok(())
    }

    fn note_outdated_round(&mut self, action: &EntryAction, step: &Step) {
        let tournament = &self.engine.tournament;
        let changes_points = |(id, before): &MatchBefore| {
            let points = |one: &Match, seat| one.points_for(seat, tournament.settings.points);
            let Some((old, new)) = before.zip(self.match_by_id(*id)) else {
                return false;
            };
            new.seats()
                .any(|seat| points(&old, seat) != points(new, seat))
        };
        let is_outdated = match action {
            _ if step.pairs.is_some() => false,
            EntryAction::Decide(_) => {
                self.summary.outdated_round.is_some() || step.changes.iter().any(changes_points)
            }
            EntryAction::Withdraw(_) => true,
            EntryAction::Amend(amendment) => match **amendment {
                Amendment::Add(_) | Amendment::Rejoin(_) | Amendment::Adjust { .. } => true,
                Amendment::Absent { round, .. } => round == tournament.rounds_paired(),
                Amendment::Avoid(pair) => {
                    tournament.last_round().any(|(_, one)| one.is_between(pair))
                }
                _ => false,
            },
            EntryAction::Pair | EntryAction::Undo => false,
        };
        self.summary.outdated_round =
            (is_outdated && tournament.can_pair_anew()).then(|| tournament.rounds_paired());
    }

    fn index_pair(&mut self, id: MatchId) {
        if let Some([a, b]) = self.match_by_id(id).and_then(Match::pair) {
            let pair = [a.min(b), a.max(b)];
            self.by_pair.entry(pair).or_default().insert(id);
        }
    }

    /// The matches that a pair has now, in the order of their numbers.
    fn matches_of(&self, [a, b]: [Seat; 2]) -> impl Iterator<Item = (MatchId, &Match)> + Clone {
        let indexed = self.by_pair.get(&[a.min(b), a.max(b)]).into_iter();
        let ids = indexed.flatten();
        let matches = ids.filter_map(|&id| Some((id, self.match_by_id(id)?)));
        matches.filter(move |(_, one)| one.is_between([a, b]))
    }

    fn withdraw(&mut self, fighter: &FighterRef) -> Result<()> {
        let (seat, tournament) = (self.seat(fighter)?, &self.engine.tournament);
        let name = self.wording().label(seat);
        if !tournament.is_playing(seat) {
            let hint = message!(
                "`{} {}` ends that",
                Action::Amend(self.battle.0),
                Setting::Rejoin.with(name)
            );
            return Err(Error::failed(format!("{name} has withdrawn already")).hint(hint));
        }
        let is_to_play = |one: &Match| !one.is_decided() && one.seats().contains(&seat);
        let has_rounds_left = tournament.rounds_to_pair() > 0 && !tournament.is_over();
        if !has_rounds_left && !tournament.scoreboard.matches().iter().any(is_to_play) {
            let cause = format!("{name} has no match left to withdraw from");
            return Err(Error::failed(cause));
        }
        self.enter(EntryAction::Withdraw(seat))
    }

    /// Enters a result that has a match number, or names fighters who have only one match to play.
    fn enter_result(&mut self, reported: &ReportedResult) -> Result<()> {
        let id = match reported.number {
            Some(wanted) => self.find_match(wanted)?,
            None => self.only_match_of(reported.claim.fighters())?,
        };
        self.enter_result_of(id, reported)?;
        self.tell_what_stands(id);
        Ok(())
    }

    /// For a result that was there already.
    fn tell_what_stands(&mut self, id: MatchId) {
        if let Some(one) = self.match_by_id(id).filter(|_| self.summary.entered == 0) {
            let stands = self.wording().decided(id, one) + ".";
            self.summary.lines.push(Line::Detail(stands));
        }
    }

    /// A correction keeps the day of the result that it replaces, and the sets of the same score, unless it has its own.
    fn with_what_stands(&self, one: &Match, mut decision: Decision) -> Decision {
        let entry = self.entry_of(one).filter(|_| one.duellists().is_some());
        let Some((entry, earlier)) =
            entry.and_then(|entry| Some((entry, entry.action.decision()?)))
        else {
            return decision;
        };
        let day = earlier
            .played_on
            .or(entry.day().filter(|day| *day != today()));
        decision.played_on = decision.played_on.or(day);
        if decision.detail().is_empty() && decision.score.is_some() && decision.repeats(one) {
            decision.score = earlier
                .score
                .clone()
                .map(|score| score.swapped_if(earlier.sides != decision.sides));
        }
        decision
    }

    fn enter_result_of(&mut self, id: MatchId, reported: &ReportedResult) -> Result<()> {
        let (one, decision) = self.check_result(id, reported)?;
        self.enter_decision(one, decision)
    }

    /// `one` is its match as it is now.
    fn enter_decision(&mut self, one: Match, decision: Decision) -> Result<()> {
        let id = decision.id;
        let earlier = self
            .entry_of(&one)
            .and_then(|entry| entry.action.decision());
        let day = earlier.and_then(|earlier| earlier.played_on);
        let detail = |decision: &Decision| decision.score_in(&one)?.detail();
        let is_changed = changes(day, decision.played_on, self.may_replace)
            || changes(
                earlier.and_then(detail),
                detail(&decision),
                self.may_replace,
            );
        if decision.repeats(&one) && !is_changed {
            self.summary.repeated += 1;
        } else if self.claimed.contains(&id) {
            let cause = format!("another row has given match {id} another result");
            return Err(Error::failed(cause).hint("keep one row for each match"));
        } else if one.is_decided() && !self.may_replace {
            let on = day.map(|day| format!(" on {day}")).unwrap_or_default();
            let result =
                self.wording().result(&one) + &earlier.map(Decision::detail).unwrap_or_default();
            let error = Error::conflict(format!("match {id} is decided already: {result}{on}"));
            return Err(error.hint(message!("give {} to change its result", Setting::Replace)));
        } else {
            let decision = self.with_what_stands(&one, decision);
            self.check_length(&one, &decision)?;
            self.enter(EntryAction::Decide(decision))?;
        }
        self.claimed.insert(id);
        Ok(())
    }
}

/// Whether a repeated result changes its day or its sets. It fills in missing ones only if it may replace the result.
fn changes<T: PartialEq>(old: Option<T>, new: Option<T>, may_replace: bool) -> bool {
    (may_replace || old.is_some()) && new.is_some() && new != old
}
