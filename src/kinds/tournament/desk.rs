//! Takes results from people: finds the match that is meant, or says why there is none, and stores the entry.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use itertools::Itertools;

use super::TournamentPlan;
use super::engine::board::{Match, Outcome, Status};
use super::engine::log::{Action, Decision};
use super::engine::{Deed, Director};
use super::wording::{Wording, shortlist};
use crate::error::{Error, Fault, Result};
use crate::kinds::{Battle, Line, duels};
use crate::model::words::{count, first_few, same_name};
use crate::model::{
    BattleId, Claim, Fighter, FighterIndex, FighterRef, MatchId, Seat, Side, Slip, Winner,
};
use crate::rules::Cast;
use crate::store::{Store, Writer, now};

/// Looking for what a misspelt name may mean is slow, so a file is given up after so many.
const MOST_UNKNOWN: usize = 20;

pub enum Errand {
    Slip(Slip),
    /// The rows of a file, each with its line. All are entered, or none.
    File(Vec<(u32, Slip)>),
    Withdraw(FighterRef),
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
    /// Those of them that may have been meant for a later match.
    pub doubts: Vec<String>,
}

/// Reads the tournament and writes to it in one turn, so that people who enter results at once lose none.
pub fn attend(store: &Store, id: BattleId, errand: &Errand, leave: &Leave) -> Result<Answer> {
    store.write_durably(|writer| {
        let gone = || Error::missing(format!("battle {id} was deleted a moment ago"));
        let battle = Battle::read(writer, writer.battle(id)?.ok_or_else(gone)?)?;
        let director = TournamentPlan::recall(writer, &battle)?.after(&battle, battle.steps)?;
        let cast = director.cast().clone();
        let mut desk = Desk::new(director, &cast, leave.may_replace);
        desk.run(errand)?;
        if !desk.reopened.is_empty() && !(leave.may_reopen)(&desk.reopened) {
            return Ok(Answer::WouldReopen(desk.reopened));
        }
        desk.store(writer, &battle).map(Answer::Done)
    })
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
    /// Each match whose result a row has repeated, with the next of the same pair.
    rematches: Vec<[MatchId; 2]>,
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
            rematches: Vec::new(),
            reopened: Vec::new(),
            receipt: Receipt::default(),
        }
    }

    fn run(&mut self, errand: &Errand) -> Result<()> {
        match errand {
            Errand::File(rows) => self.take_file(rows),
            Errand::Slip(slip) => self
                .take(slip)
                .map_err(|error| error.details(self.wording().playable())),
            Errand::Withdraw(fighter) => self.withdraw(fighter),
            Errand::Undo if self.director.log.last_standing().is_none() => Err(Error::failed(
                "no entry stands, so there is nothing to undo",
            )),
            Errand::Undo => self.enter(Action::Undo),
        }
    }

    fn store(mut self, writer: &Writer, battle: &Battle) -> Result<Receipt> {
        let open = self
            .rematches
            .iter()
            .filter(|[_, next]| !self.claimed.contains(next));
        let doubt = |[id, next]: &[MatchId; 2]| {
            let repeat = format!("a row has the result of match {id}");
            format!("{repeat}, and was not entered for match {next} of the same pair")
        };
        self.receipt.doubts = open.map(doubt).collect();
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
        let step = self.director.enter(action, now())?;
        let wording = Wording {
            tournament: &self.director.tournament,
            labels: &self.labels,
        };
        if let Deed::Entered(entry) = &step.deed {
            self.receipt.lines.push(Line::Result(wording.entry(entry)));
        }
        self.receipt.lines.extend(wording.consequences(&step));
        self.receipt.entered += 1;
        if action != Action::Undo {
            self.reopened.extend(wording.reopened(&step));
        }
        step.changes.iter().for_each(|(id, _)| self.index_pair(*id));
        Ok(())
    }

    fn index_pair(&mut self, id: MatchId) {
        if let Some([a, b]) = self.matched(id).and_then(Match::pair) {
            self.by_pair
                .entry([a.min(b), a.max(b)])
                .or_default()
                .insert(id);
        }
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

    /// A row whose match is not ready is tried again once others are in.
    fn take_file(&mut self, rows: &[(u32, Slip)]) -> Result<()> {
        let matches = self.director.tournament.board.matches().len();
        (0..matches).for_each(|index| self.index_pair(MatchId::from_index(index)));
        let playable = self.wording().playable();
        let mut left = rows.iter().collect_vec();
        loop {
            let (entered, mut unknown, mut refused) = (self.receipt.entered, 0, Vec::new());
            for row @ (_, slip) in left {
                let Err(error) = self.take(slip) else {
                    continue;
                };
                unknown += usize::from(error.fault == Fault::Missing);
                refused.push((row, error));
                if unknown == MOST_UNKNOWN {
                    break;
                }
            }
            if refused.is_empty() {
                return Ok(());
            }
            if self.receipt.entered == entered || unknown == MOST_UNKNOWN {
                let lines = refused
                    .iter()
                    .map(|((line, _), error)| format!("line {line}: {}", error.cause));
                let hints = refused
                    .iter()
                    .flat_map(|(_, error)| error.hints.first())
                    .unique()
                    .take(5);
                let rows = count(refused.len(), "row");
                let error = Error::failed(format!("{rows} cannot be entered, so none was"));
                let error = error
                    .details(shortlist(lines, refused.len()))
                    .details(playable);
                return Err(hints.fold(error, Error::hint));
            }
            left = refused.into_iter().map(|(row, _)| row).collect();
        }
    }

    fn take(&mut self, slip: &Slip) -> Result<()> {
        let id = match (slip.number, &slip.sides) {
            (Some(id), _) => id,
            (None, Some([a, b])) => self.match_of_pair([self.seat(a)?, self.seat(b)?], slip)?,
            (None, None) => self.only_match_of(slip.claim.fighters())?,
        };
        let (one, decision) = self.decision(id, slip)?;
        if decision.repeats(&one) {
            self.receipt.repeated += 1;
            if slip.number.is_none() {
                self.note_rematch(id, decision.sides);
            }
        } else if self.claimed.contains(&id) {
            return Err(
                Error::failed(format!("another row has given match {id} another result"))
                    .hint("keep one row for each match"),
            );
        } else if one.is_decided() && !self.may_replace {
            let result = self.wording().result(&one);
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

    /// A row that repeats a result may have been meant for the pair's next match.
    fn note_rematch(&mut self, id: MatchId, [a, b]: [Seat; 2]) {
        let is_ready = |id: &&MatchId| {
            self.matched(**id).is_some_and(|one| {
                one.status == Status::Ready && one.foe_of(a) == Some(b) && one.foe_of(b) == Some(a)
            })
        };
        let next = self
            .by_pair
            .get(&[a.min(b), a.max(b)])
            .into_iter()
            .flatten()
            .find(is_ready);
        self.rematches.extend(next.map(|next| [id, *next]));
    }

    /// By a name, an id, or the label that tells namesakes apart.
    fn meant_by(&self, fighter: &FighterRef) -> Vec<Seat> {
        let found = match (self.index.candidates(fighter), fighter) {
            (none, FighterRef::Name(name)) if none.is_empty() => self
                .labels
                .iter()
                .positions(|label| same_name(label, name))
                .collect(),
            // A fighter may be called what looks like an id.
            (found, FighterRef::Id(_)) => match self
                .index
                .candidates(&FighterRef::Name(fighter.to_string()))
            {
                none if none.is_empty() => found,
                named => named,
            },
            (found, _) => found,
        };
        found.into_iter().map(Seat::from_index).collect()
    }

    fn seat(&self, fighter: &FighterRef) -> Result<Seat> {
        match self.meant_by(fighter)[..] {
            [] => {}
            [only] => return Ok(only),
            _ => return self.index.find(fighter).map(Seat::from_index),
        }
        let unknown = Error::missing(format!("{fighter} is not in this tournament"));
        Err(match fighter {
            FighterRef::Name(name) => {
                unknown.suggest(name, self.fighters.iter().map(|fighter| &fighter.name))
            }
            FighterRef::Id(_) => {
                unknown.hint("the tournament's standings have the ids, in CSV or JSON")
            }
        })
    }

    /// Within a match, a name that others share too is enough.
    fn seat_in(&self, id: MatchId, pair: [Seat; 2], fighter: &FighterRef) -> Result<Seat> {
        let meant = self.meant_by(fighter).into_iter();
        if let Ok(seat) = meant.filter(|seat| pair.contains(seat)).exactly_one() {
            return Ok(seat);
        }
        let name = &self.fighters[self.seat(fighter)?.index()].name;
        let [a, b] = pair.map(|seat| self.wording().label(seat));
        Err(Error::failed(format!(
            "{name} is not in match {id}, which is {a} v {b}"
        )))
    }

    fn only_match_of(&self, fighters: &[FighterRef]) -> Result<MatchId> {
        let seats: Vec<Seat> = fighters
            .iter()
            .map(|fighter| self.seat(fighter))
            .try_collect()?;
        let ready = self.director.tournament.board.ready();
        let theirs = ready.filter(|(_, one)| seats.iter().all(|seat| one.seats().contains(seat)));
        let ids = theirs.map(|(id, _)| id).collect_vec();
        let who = match seats
            .iter()
            .map(|seat| self.wording().label(*seat))
            .join(" v ")
        {
            nobody if nobody.is_empty() => "the tournament".to_owned(),
            names => names,
        };
        match ids[..] {
            [only] => Ok(only),
            [] => Err(Error::failed(format!("{who} has no match that is ready"))
                .hint("to change a result, give the number of its match and --replace")),
            _ => {
                let numbers = first_few(&ids, 12);
                Err(Error::usage(format!(
                    "{who} has {} to play: {numbers}",
                    count(ids.len(), "match")
                ))
                .hint("give the number of the match after the battle"))
            }
        }
    }

    /// The earliest that is ready, unless one has this result from a row just like this.
    fn match_of_pair(&self, [a, b]: [Seat; 2], slip: &Slip) -> Result<MatchId> {
        let known = self
            .by_pair
            .get(&[a.min(b), a.max(b)])
            .into_iter()
            .flatten()
            .copied();
        let theirs = known.filter_map(|id| Some((id, self.matched(id)?)));
        let theirs =
            theirs.filter(|(_, one)| one.pair() == Some([a, b]) || one.pair() == Some([b, a]));
        let open = theirs.clone().filter(|(id, _)| !self.claimed.contains(id));

        let repeats = |(id, one): &(MatchId, &Match)| {
            self.decision(*id, slip)
                .is_ok_and(|(_, new)| new.repeats(one))
        };
        let has_these_sides = |(_, one): &(MatchId, &Match)| {
            let entry = one.step.and_then(|step| self.director.log.at_step(step));
            entry.map_or(one.sides, |entry| entry.action.sides()) == [Some(a), Some(b)]
        };
        let found = (open.clone().filter(has_these_sides).find(repeats))
            .or_else(|| open.clone().find(|(_, one)| one.status == Status::Ready))
            .or_else(|| theirs.clone().find(repeats))
            .or_else(|| theirs.clone().exactly_one().ok());
        found.map(|(id, _)| id).ok_or_else(|| {
            let [a, b] = [a, b].map(|seat| self.wording().label(seat));
            Error::failed(format!("{a} v {b} is no match that is ready"))
        })
    }

    /// A match that has its two fighters.
    fn contested(&self, id: MatchId) -> Result<(Match, [Seat; 2])> {
        let tournament = &self.director.tournament;
        let Some(one) = self.matched(id) else {
            let last = tournament.board.matches().len();
            let later = if tournament.rounds_to_pair() > 0 {
                " until the next round is paired"
            } else {
                ""
            };
            return Err(Error::failed(format!(
                "there is no match {id}: they run from 1 to {last}{later}"
            )));
        };
        let cause = match (one.pair(), one.status) {
            (Some(pair), _) => return Ok((*one, pair)),
            (None, Status::Waiting) => {
                let [a, b] = [0, 1].map(|side| self.wording().side(id, one, side));
                format!("match {id} is not ready: it is {a} v {b}")
            }
            (None, _) => format!("match {id} takes no result: {}", self.wording().result(one)),
        };
        Err(Error::failed(cause))
    }

    /// What a slip says of this match.
    fn decision(&self, id: MatchId, slip: &Slip) -> Result<(Match, Decision)> {
        let (one, pair) = self.contested(id)?;
        let seat = |fighter| self.seat_in(id, pair, fighter);
        let sides = match &slip.sides {
            // Two namesakes stand as they do in the fixtures.
            Some([a, b])
                if self.meant_by(a).contains(&pair[0]) && self.meant_by(b).contains(&pair[1]) =>
            {
                pair
            }
            Some([a, b]) => [seat(a)?, seat(b)?],
            None => pair,
        };
        if sides[0] == sides[1] {
            return Err(Error::failed(format!(
                "{} cannot meet itself",
                self.wording().label(sides[0])
            )));
        }
        let outcome = match &slip.claim {
            Claim::Forfeit(fighters) => {
                let absent: Vec<Seat> = fighters.iter().map(seat).try_collect()?;
                Outcome {
                    score: None,
                    winner: pair.into_iter().find(|seat| !absent.contains(seat)),
                }
            }
            Claim::Win { winner, score } => {
                let winner = seat(winner)?;
                let arrange = |[x, y]: [u32; 2]| {
                    sides.map(|side| if side == winner { x.max(y) } else { x.min(y) })
                };
                Outcome {
                    score: score.map(arrange),
                    winner: Some(winner),
                }
            }
            Claim::Sides { score, winner } => {
                let winner = winner.as_ref().map(|winner| match winner {
                    Winner::Side(side) => Ok(sides[usize::from(*side == Side::B)]),
                    Winner::Named(fighter) => seat(fighter),
                });
                self.outcome(id, sides, *score, winner.transpose()?)?
            }
        };
        let is_forfeit = matches!(slip.claim, Claim::Forfeit(_));
        Ok((
            one,
            Decision {
                id,
                sides,
                outcome,
                is_forfeit,
                played_on: slip.played_on,
            },
        ))
    }

    fn outcome(
        &self,
        id: MatchId,
        [a, b]: [Seat; 2],
        score: Option<[u32; 2]>,
        named: Option<Seat>,
    ) -> Result<Outcome> {
        let ahead = score
            .filter(|[of_a, of_b]| of_a != of_b)
            .map(|[of_a, of_b]| if of_a > of_b { a } else { b });
        let format = self.director.tournament.terms.format();
        match (named, ahead) {
            (Some(named), Some(ahead)) if named != ahead => {
                let [named, ahead] = [named, ahead].map(|seat| self.wording().label(seat));
                Err(Error::failed(format!(
                    "the winner of match {id} is {named}, but {ahead} has the higher score"
                )))
            }
            (None, None) if format.is_bracket() => Err(Error::failed(format!(
                "match {id} cannot be a tie: in a {} somebody goes on",
                format.title()
            ))
            .hint("name the winner; with a level score, that is a shoot-out")),
            _ => Ok(Outcome {
                score,
                winner: named.or(ahead),
            }),
        }
    }
}
