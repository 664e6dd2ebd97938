//! Checks one reported result: finds its fighters and its match, and turns it into a [`Decision`].

use itertools::Itertools;

use super::EntryChecker;
use crate::error::{Error, Reason, Result};
use crate::kinds::tournament::engine::log::Decision;
use crate::kinds::tournament::engine::scoreboard::{Match, Round, Status};
use crate::message::{Action, Setting};
use crate::model::words::{count, first_few, is_typed_alike};
use crate::model::{
    Claim, FighterRef, FullScore, MatchEnding, MatchId, MatchRef, ReportedResult, Seat,
    SeatedResult, Side, Winner,
};

/// A score in the order of the sides, and the winner.
type ScoreAndWinner = (Option<FullScore>, Option<Seat>);

/// The winner has the higher number, whichever way round the score is given.
fn won_by(sides: [Seat; 2], winner: Seat, score: &Option<FullScore>) -> ScoreAndWinner {
    let side = if winner == sides[0] { Side::A } else { Side::B };
    (score.clone().map(|score| score.won_by(side)), Some(winner))
}

fn forfeited(
    sides: [Seat; 2],
    absent: &[Seat],
    score: &Option<FullScore>,
) -> Result<ScoreAndWinner> {
    match (sides.into_iter().find(|seat| !absent.contains(seat)), score) {
        (None, None) => Ok((None, None)),
        (Some(winner), score) if score.as_ref().is_none_or(|score| !score.total.is_level()) => {
            Ok(won_by(sides, winner, score))
        }
        _ => Err(
            Error::usage("a forfeit's score needs a winner: the one fighter who turned up")
                .hint("give a score that is not level, or no score"),
        ),
    }
}

impl EntryChecker<'_> {
    /// The seats that match a name, an id, or the label that tells namesakes apart.
    pub(super) fn meant_by(&self, fighter: &FighterRef) -> Vec<Seat> {
        let mut found = self.index.candidates(fighter);
        match fighter {
            FighterRef::Name(name) if found.is_empty() => {
                let labels = self.labels.iter();
                found.extend(labels.positions(|label| is_typed_alike(label, name)));
            }
            FighterRef::Name(_) => {}
            // A fighter may be called what looks like an id.
            FighterRef::Id(_) => {
                let as_name = FighterRef::Name(fighter.to_string());
                let named = self.index.candidates(&as_name);
                if !named.is_empty() {
                    found = named;
                }
            }
        }
        let seats = found.into_iter().map(Seat::from_index);
        seats
            .filter(|seat| self.engine.tournament.has_entrant(*seat))
            .collect()
    }

    /// Unlike [`Self::seat`], this does not look for what a misspelt name may mean.
    pub(super) fn only_seat(&self, fighter: &FighterRef) -> Option<Seat> {
        self.meant_by(fighter).into_iter().exactly_one().ok()
    }

    pub(super) fn seat(&self, fighter: &FighterRef) -> Result<Seat> {
        match self.meant_by(fighter)[..] {
            [] => {}
            [only] => return Ok(only),
            _ => return self.index.find(fighter).map(Seat::from_index),
        }
        let unknown = Error::missing(format!("{fighter} is not in this tournament"));
        Err(match fighter {
            FighterRef::Name(name) => {
                let seats = self.engine.tournament.seats();
                unknown.suggest(name, seats.map(|seat| &self.cast.fighter(seat).name))
            }
            FighterRef::Id(_) => {
                unknown.hint("the tournament's standings have the ids, in CSV or JSON")
            }
        })
    }

    /// Finds a fighter within one match, where even a name that others share is enough.
    fn seat_in(&self, id: MatchId, pair: [Seat; 2], fighter: &FighterRef) -> Result<Seat> {
        let meant = self.meant_by(fighter).into_iter();
        if let Ok(seat) = meant.filter(|seat| pair.contains(seat)).exactly_one() {
            return Ok(seat);
        }
        let name = &self.cast.fighter(self.seat(fighter)?).name;
        let [a, b] = pair.map(|seat| self.wording().label(seat));
        let cause = format!("{name} is not in match {id}, which is {a} v {b}");
        Err(Error::failed(cause))
    }

    pub(super) fn find_match(&self, wanted: MatchRef) -> Result<MatchId> {
        let (board, round) = match wanted {
            MatchRef::Number(id) => return Ok(id),
            MatchRef::Board { board, round } => (board, round),
        };
        let tournament = &self.engine.tournament;
        let main_round = |one: &Match| tournament.main_round_of(one.round);
        let round = round.map_or_else(|| self.only_round_in_play(), Ok)?;
        let of_round = tournament
            .scoreboard
            .numbered()
            .filter(|(_, one)| main_round(one) == round);
        // In a double, the losers' matches go with a main round, and have boards of their own.
        let on_board = of_round.clone().filter(|(_, one)| one.board == Some(board));
        let on_board = on_board.max_set_by_key(|(_, one)| one.status == Status::Ready);
        match on_board[..] {
            [] => {}
            [(id, _)] => return Ok(id),
            _ => {
                let numbers = first_few(on_board.iter().map(|(id, _)| id), 12);
                let cause =
                    format!("round {round} has several matches on board {board}: {numbers}");
                return Err(
                    Error::usage(cause).hint("give the number of the match after the battle")
                );
            }
        }
        let name = tournament.round_name(Round::main(round));
        Err(Error::failed(
            match of_round.filter_map(|(_, one)| one.board).max() {
                Some(last) => format!("{name} has no board {board}: they run from 1 to {last}"),
                None => format!("{name} has no matches yet"),
            },
        ))
    }

    /// The earliest main round with a match that is ready, unless a later one has begun too.
    fn only_round_in_play(&self) -> Result<u32> {
        let tournament = &self.engine.tournament;
        let played = tournament
            .scoreboard
            .matches()
            .iter()
            .filter(|one| one.has_result() && !one.is_by_withdrawal);
        let latest = played
            .map(|one| tournament.main_round_of(one.round))
            .max()
            .unwrap_or(1);
        match tournament
            .current_round()
            .map(|round| tournament.main_round_of(round))
        {
            Some(earliest) if earliest < latest => {
                let cause = format!(
                    "round {earliest} is not over and round {latest} has begun, so a board is not enough"
                );
                Err(Error::usage(cause).hint(message!(
                    "give {} too, or the number of the match",
                    Setting::Round
                )))
            }
            in_play => Ok(in_play.unwrap_or(latest)),
        }
    }

    pub(super) fn only_match_of(&self, fighters: &[FighterRef]) -> Result<MatchId> {
        let seats: Vec<Seat> = fighters.iter().map(|one| self.seat(one)).try_collect()?;
        let ready = self.engine.tournament.scoreboard.ready();
        let theirs = ready.filter(|(_, one)| seats.iter().all(|seat| one.seats().contains(seat)));
        // Of several, the one at a station is being played.
        let theirs = theirs.max_set_by_key(|(_, one)| one.station.is_some());
        let ids = theirs.iter().map(|(id, _)| *id).collect_vec();
        let mut labels = seats.iter().map(|seat| self.wording().label(*seat));
        let who = match labels.join(" v ") {
            nobody if nobody.is_empty() => "the tournament".to_owned(),
            names => names,
        };
        match ids[..] {
            [only] => Ok(only),
            [] => Err(
                Error::failed(format!("{who} has no match that is ready")).hint(message!(
                    "to change a result, give the number of its match and {}",
                    Setting::Replace
                )),
            ),
            _ => {
                let (matches, numbers) = (count(ids.len(), "match"), first_few(&ids, 12));
                let cause = format!("{who} has {matches} to play: {numbers}");
                Err(Error::usage(cause).hint("give the number of the match after the battle"))
            }
        }
    }

    /// The match and its two fighters, or an error that says why it takes no result.
    fn playable_match(&self, id: MatchId) -> Result<(Match, [Seat; 2])> {
        let tournament = &self.engine.tournament;
        let Some(one) = self.match_by_id(id) else {
            let last = tournament.scoreboard.matches().len();
            if let Some(round) = tournament.waiting_round() {
                let cause =
                    format!("there is no match {id}, since round {round} is not paired yet");
                return Err(Error::failed(cause).hint(message!(
                    "pair it with `{} {}`",
                    Action::Amend(self.battle.0),
                    Setting::Pair
                )));
            }
            let later = match tournament.rounds_to_pair() {
                0 => "",
                _ => " until the next round is paired",
            };
            let cause = format!("there is no match {id}: they run from 1 to {last}{later}");
            return Err(Error::failed(cause));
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

    /// Checks a reported result against this match. Returns the match as it is now, and the decision.
    pub(super) fn check_result(
        &self,
        id: MatchId,
        reported: &ReportedResult,
    ) -> Result<(Match, Decision)> {
        let (one, pair) = self.playable_match(id)?;
        let seat = |fighter| self.seat_in(id, pair, fighter);
        let is_side = |fighter, side: usize| self.meant_by(fighter).contains(&pair[side]);
        let sides = match &reported.sides {
            // Two namesakes stand as they do in the fixtures.
            Some([a, b]) if is_side(a, 0) && is_side(b, 1) => pair,
            Some([a, b]) => [seat(a)?, seat(b)?],
            None => pair,
        };
        if sides[0] == sides[1] {
            let name = self.wording().label(sides[0]);
            return Err(Error::failed(format!("{name} cannot meet itself")));
        }
        let seat_of = |winner| match winner {
            &Winner::Side(side) => Ok(side.of(sides)),
            Winner::Named(fighter) => seat(fighter),
        };
        let (score, winner) = match &reported.claim {
            Claim::Walkover { winner, score } => {
                let winner = seat_of(winner)?;
                forfeited(
                    sides,
                    &sides
                        .into_iter()
                        .filter(|seat| *seat != winner)
                        .collect_vec(),
                    score,
                )?
            }
            Claim::Forfeit { absent, score } => {
                let absent: Vec<Seat> = absent.iter().map(seat).try_collect()?;
                forfeited(sides, &absent, score)?
            }
            Claim::Win { winner, score } => won_by(sides, seat(winner)?, score),
            Claim::Sides { score, winner } => {
                let winner = winner.as_ref().map(seat_of);
                let winner = self.check_winner(id, sides, score.as_ref(), winner.transpose()?)?;
                (score.clone(), winner)
            }
        };
        let decision = Decision {
            id,
            sides,
            score,
            winner,
            is_forfeit: reported.claim.is_forfeit(),
            played_on: reported.played_on,
        };
        Ok((one, decision))
    }

    /// As [`Self::check_result`], for a match that may have changed since its form was drawn.
    pub(super) fn check_seated(&self, given: &SeatedResult) -> Result<(Match, Decision)> {
        let (id, sides @ [a, b], score) = (given.id, given.seats, &given.score);
        let (one, pair) = self
            .playable_match(id)
            .map_err(|error| error.because(Reason::Conflict))?;
        if !one.is_between(sides) {
            let [a, b] = pair.map(|seat| self.wording().label(seat));
            return Err(Error::conflict(format!("match {id} is {a} v {b} by now")));
        }
        let played = |named| {
            let winner = self.check_winner(id, sides, score.as_ref(), named)?;
            Ok::<_, Error>((score.clone(), winner))
        };
        let (score, winner) = match given.ending {
            None => played(None)?,
            Some(MatchEnding::AWins) => played(Some(a))?,
            Some(MatchEnding::BWins) => played(Some(b))?,
            Some(MatchEnding::Tie) if score.as_ref().is_some_and(|it| it.winner().is_some()) => {
                return Err(Error::usage(format!(
                    "match {id} is given as a tie, but its score has a winner"
                )));
            }
            Some(MatchEnding::Tie) => played(None)?,
            Some(MatchEnding::AForfeits) => forfeited(sides, &[a], score)?,
            Some(MatchEnding::BForfeits) => forfeited(sides, &[b], score)?,
            Some(MatchEnding::BothForfeit) => forfeited(sides, &sides, score)?,
        };
        let is_forfeit = matches!(
            given.ending,
            Some(MatchEnding::AForfeits | MatchEnding::BForfeits | MatchEnding::BothForfeit)
        );
        let decision = Decision {
            id,
            sides,
            score,
            winner,
            is_forfeit,
            played_on: None,
        };
        Ok((one, decision))
    }

    /// Refuses a score at which a match of several games cannot end.
    pub(super) fn check_length(&self, one: &Match, decision: &Decision) -> Result<()> {
        let games = self.engine.tournament.best_of(one.round);
        let Some(score) = decision
            .score
            .as_ref()
            .filter(|score| games > 1 && !score.ends_best_of(games))
        else {
            return Ok(());
        };
        let (id, total, needed) = (decision.id, score.total, games / 2 + 1);
        let cause = format!(
            "match {id} is the best of {games}, and cannot end {total}{}",
            decision.detail()
        );
        let sets = vec!["11-7"; needed.min(4) as usize].join(",");
        let hint = format!(
            "it ends when one side has won {needed}: give the games won, as in {needed}-1, or the sets, as in {sets}"
        );
        Err(Error::failed(cause).hint(hint))
    }

    /// The winner, who may be named, or follow from the score, or both.
    fn check_winner(
        &self,
        id: MatchId,
        sides: [Seat; 2],
        score: Option<&FullScore>,
        named: Option<Seat>,
    ) -> Result<Option<Seat>> {
        let ahead = score.and_then(FullScore::winner).map(|side| side.of(sides));
        if let Some((named, ahead)) = named.zip(ahead).filter(|(named, ahead)| named != ahead) {
            let [named, ahead] = [named, ahead].map(|seat| self.wording().label(seat));
            return Err(Error::failed(format!(
                "the winner of match {id} is {named}, but {ahead} has the higher score"
            )));
        }
        let (winner, format) = (named.or(ahead), self.engine.tournament.settings.format());
        if winner.is_none() && format.is_bracket() {
            let title = format.title();
            let cause = format!("match {id} cannot be a tie: in a {title} somebody goes on");
            let hint = "name the winner, or give the shoot-out too, as in 2-2 (4-3)";
            return Err(Error::failed(cause).hint(hint));
        }
        Ok(winner)
    }
}
