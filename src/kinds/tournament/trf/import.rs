//! Makes a manual Swiss of a TRF, by entering all that the file says as a host would have.

use super::super::TournamentPlan;
use super::super::engine::TournamentEngine;
use super::super::engine::amendment::Amendment;
use super::super::engine::amendment_check::AmendmentCheck;
use super::super::engine::log::{Decision, EntryAction};
use super::super::engine::swiss_pairing::Pair;
use super::super::settings::{Tiebreak, TournamentFormat, TournamentOptions, TournamentSettings};
use crate::error::{Error, Result};
use crate::kinds::Plan;
use crate::kinds::duels::{self, Contestants};
use crate::model::time::EntryTime;
use crate::model::words::{count, first_few};
use crate::model::{
    BattleId, MatchId, Points, Score, Seat, Seed, Setup, Side, TrfEvent, TrfResult, TrfRound,
    in_points,
};
use crate::store::Batch;

/// A Swiss that is ready to be stored.
pub struct ImportedSwiss {
    pub setup: Setup,
    pub opening: Batch,
    pub entries: Batch,
    pub warnings: Vec<Error>,
}

struct TrfEnterer<'a> {
    event: &'a TrfEvent,
    engine: TournamentEngine,
    labels: Vec<String>,
    now: EntryTime,
    progress: &'a dyn Fn(usize),
}

/// The contestants are its players in order. `progress` is told how many are paired, of the round that comes next.
/// Without it that round is left unpaired, which is enough to see whether the file is refused.
pub fn import(
    event: &TrfEvent,
    contestants: Contestants,
    tiebreaks: &[Tiebreak],
    progress: Option<&dyn Fn(usize)>,
) -> Result<ImportedSwiss> {
    let (paired, worth) = (event.rounds_paired(), event.points);
    let marked = event.players.iter().map(|player| {
        player
            .rounds
            .iter()
            .rposition(|round| *round != TrfRound::Blank)
    });
    let marked = marked.flatten().max().map(|last| last as u32 + 1);
    if let Some((rounds, marked)) = event
        .rounds
        .zip(marked)
        .filter(|(rounds, marked)| marked > rounds)
    {
        let cause = format!(
            "it is to have {}, and its players have {marked}",
            count(rounds, "round")
        );
        return Err(Error::failed(cause).hint("mend its line XXR or 142"));
    }
    let (size, mut warnings) = (event.players.len(), Vec::new());
    let most_rounds = (size.next_multiple_of(2) as u32 - 1).max(marked.unwrap_or(0));
    if let Some(rounds) = event.rounds.filter(|rounds| *rounds > most_rounds) {
        warnings.push(format!(
            "{size} players have foes for only {most_rounds} of its {rounds} rounds"
        ));
    }
    let byes_in = |index| {
        event
            .players
            .iter()
            .filter(|player| player.round(index) == TrfRound::Bye)
            .count()
    };
    if let Some(index) = (0..paired).find(|index| byes_in(*index) > 1) {
        warnings.push(format!(
            "round {} has several byes; all but one are kept as absences, for as many points",
            index + 1
        ));
    }
    let options = TournamentOptions {
        is_manual: true,
        rounds: event
            .rounds
            .map(|rounds| rounds.min(most_rounds))
            .or(marked),
        points: Some(Points::new(worth.as_array())),
        bye_points: Some(worth.bye),
        tiebreaks: tiebreaks.to_vec(),
        first_side: event.first_side.or_else(|| first_side(event)),
        sides: Some(["White", "Black"].map(str::to_owned)),
        ..TournamentOptions::default()
    };
    let settings = TournamentSettings::new(TournamentFormat::Swiss, &options, size);
    let mut settings = settings.map_err(|error| Error::failed(&error.cause))?;
    let is_in_play = |round: TrfRound| matches!(round, TrfRound::Game { result: None, .. });
    let is_in_play = event
        .players
        .iter()
        .any(|player| player.rounds.iter().copied().any(is_in_play));
    // The next round waits too, until all that bears on it is entered.
    settings.given_rounds = paired as u32 + u32::from(!is_in_play);

    let plan = TournamentPlan::new(contestants, settings);
    let (mut engine, _) = plan.engine(Seed(0), None)?;
    let opening = engine.open(duels::rows::classes(&plan.contestants.cast), None);
    let labels = event
        .players
        .iter()
        .map(|player| player.name.clone())
        .collect();
    let mut enterer = TrfEnterer {
        event,
        engine,
        labels,
        now: EntryTime::now(),
        progress: progress.unwrap_or(&drop),
    };
    (0..paired).try_for_each(|index| enterer.round(index))?;
    let warnings = warnings
        .iter()
        .map(Error::failed)
        .chain(enterer.adjustments()?)
        .collect();
    enterer.what_is_to_come()?;
    if progress.is_some() && enterer.engine.tournament.waiting_round().is_some() {
        enterer.enter(EntryAction::Pair)?;
    }
    Ok(ImportedSwiss {
        setup: plan.setup(Seed(0))?,
        opening,
        entries: enterer.engine.batch(),
        warnings,
    })
}

/// What round 1 shows: the first of those who were paired in it has that side, the second the other, and so on.
fn first_side(event: &TrfEvent) -> Option<Side> {
    let paired = event
        .players
        .iter()
        .map(|player| player.round(0))
        .filter(|round| round.is_paired());
    paired.enumerate().find_map(|(before, round)| match round {
        TrfRound::Game { side, .. } => Some(if before % 2 == 0 { side } else { side.other() }),
        _ => None,
    })
}

impl TrfEnterer<'_> {
    fn enter(&mut self, action: EntryAction) -> Result<()> {
        self.engine
            .enter(action, self.now.clone(), self.progress)
            .map(drop)
    }

    fn amend(&mut self, amendment: Amendment) -> Result<()> {
        let check = AmendmentCheck {
            tournament: &self.engine.tournament,
            battle: BattleId(0),
            labels: &self.labels,
        };
        let line = amendment
            .seats()
            .first()
            .map_or(0, |seat| self.event.players[seat.index()].line);
        check
            .check(&amendment)
            .map_err(|error| Error::failed(&error.cause).at(format!("line {line}")))?;
        self.enter(EntryAction::Amend(amendment.into()))
    }

    fn absent(&mut self, seat: Seat, index: usize, round: TrfRound) -> Result<()> {
        let points = round.points(self.event.points);
        self.amend(Amendment::Absent {
            seat,
            round: index as u32 + 1,
            points,
        })
    }

    /// The absences, the pairs and the results of a round that is paired in the file.
    fn round(&mut self, index: usize) -> Result<()> {
        let (event, mut games, mut bye) = (self.event, Vec::new(), None);
        for (seat, player) in Seat::all(event.players.len()).zip(&event.players) {
            match player.round(index) {
                TrfRound::Game {
                    foe,
                    side: Side::A,
                    result,
                } => games.push(([seat, Seat::from_index(foe)], result)),
                TrfRound::Game { .. } => {}
                // A round has one bye. Any other is an absence for as many points.
                TrfRound::Bye if bye.is_none() => bye = Some(seat),
                other => self.absent(seat, index, other)?,
            }
        }
        let tournament = &self.engine.tournament;
        games.sort_by_key(|([a, b], _)| {
            let [of_a, of_b] = [a, b].map(|seat| tournament.points(*seat));
            (
                -of_a.max(of_b),
                -of_a.min(of_b),
                (-of_a, *a).min((-of_b, *b)).1,
            )
        });
        let first_match = tournament.scoreboard.matches().len();
        let pairs = games.iter().map(|([a, b], _)| (*a, Some(*b)));
        let pairs: Vec<Pair> = pairs.chain(bye.map(|seat| (seat, None))).collect();
        self.engine.enter_given_pairs(pairs, self.now.clone())?;

        for (board, (sides, result)) in games.into_iter().enumerate() {
            let Some(result) = result else { continue };
            let (score, winner): (Option<Score>, _) = match result {
                TrfResult::Win => (Some([1, 0].into()), Some(sides[0])),
                TrfResult::Tie => (Some(Score::HALF_EACH), None),
                TrfResult::Loss => (Some([0, 1].into()), Some(sides[1])),
                TrfResult::ForfeitWin => (None, Some(sides[0])),
                TrfResult::ForfeitLoss => {
                    let of_b = event.players[sides[1].index()].round(index);
                    (
                        None,
                        Some(sides[1]).filter(|_| {
                            matches!(
                                of_b,
                                TrfRound::Game {
                                    result: Some(TrfResult::ForfeitWin),
                                    ..
                                }
                            )
                        }),
                    )
                }
            };
            self.enter(EntryAction::Decide(Decision {
                id: MatchId::from_index(first_match + board),
                sides,
                is_forfeit: score.is_none(),
                score: score.map(Into::into),
                winner,
                played_on: event.days.get(index).copied().flatten(),
            }))?;
        }
        Ok(())
    }

    /// Keeps the points that a line states, where they are not the sum of its rounds.
    fn adjustments(&mut self) -> Result<Option<Error>> {
        let (event, paired) = (self.event, self.event.rounds_paired());
        let mut differences = Vec::new();
        for (seat, player) in Seat::all(event.players.len()).zip(&event.players) {
            let sum = |rounds: usize| {
                player
                    .rounds
                    .iter()
                    .take(rounds)
                    .map(|round| round.points(event.points))
                    .sum::<i64>()
            };
            // A program may count an absence that is still to come, or not yet the round in play.
            let is_in_play = !self.engine.tournament.scoreboard.is_settled();
            let sums = [
                sum(paired),
                sum(paired + 1),
                sum(usize::MAX),
                sum(paired - usize::from(is_in_play)),
            ];
            differences.extend(
                player
                    .points
                    .filter(|stated| !sums.contains(stated))
                    .map(|stated| (seat, stated - sums[0])),
            );
        }
        let Some(&(first, difference)) = differences
            .first()
            .filter(|_| event.players.iter().any(|player| player.points > Some(0)))
        else {
            return Ok(None);
        };
        if !event.states_points
            && differences.len() > 2
            && 3 * differences.len() > event.players.len()
        {
            let player = &event.players[first.index()];
            let (line, stated) = (player.line, player.points.unwrap_or(0));
            let cause = format!(
                "line {line}: the player's total is {} points, but the rounds add up to {}; {} have such a mismatch",
                in_points(stated),
                in_points(stated - difference),
                count(differences.len(), "player")
            );
            return Err(Error::failed(cause).hint("if a win, a tie and a loss are not worth 1, 0.5 and 0, say so in a line such as `XXS W=3 D=1`"));
        }
        for &(seat, points) in &differences {
            self.amend(Amendment::Adjust {
                seat,
                points,
                why: Some("as in the TRF".to_owned()),
            })?;
        }
        let names = first_few(
            differences
                .iter()
                .map(|(seat, _)| &self.labels[seat.index()]),
            8,
        );
        Ok(Some(Error::failed(format!(
            "the points of {names} are not the sum of their rounds, so the difference is kept as an adjustment"
        ))))
    }

    /// The pairs to be kept apart, and the absences from later rounds.
    fn what_is_to_come(&mut self) -> Result<()> {
        let (event, paired) = (self.event, self.event.rounds_paired());
        if self.engine.tournament.rounds_to_pair() == 0 {
            return Ok(());
        }
        for pair in &event.avoided {
            self.amend(Amendment::Avoid(pair.map(Seat::from_index)))?;
        }
        for (seat, player) in Seat::all(event.players.len()).zip(&event.players) {
            let later = player.rounds.iter().copied().enumerate().skip(paired);
            for (index, round) in later.filter(|(_, round)| *round != TrfRound::Blank) {
                self.absent(seat, index, round)?;
            }
        }
        Ok(())
    }
}
