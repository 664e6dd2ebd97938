//! Whether the format and the moment allow an amendment, and if not, why not and what can be done.

use itertools::Itertools;

use super::amendment::{Amendment, LateEntry};
use super::entrants::EntrantStatus;
use super::scoreboard::{Match, Status};
use super::state::Tournament;
use crate::error::{Error, Result};
use crate::kinds::tournament::settings::{
    FormatSettings, TournamentFormat, most_legs, most_swiss_rounds,
};
use crate::message::{Action, Setting};
use crate::model::words::{count, first_few};
use crate::model::{BattleId, MatchId, Seat, in_points};

/// In hundredths. It keeps the costs of a pairing far from overflow.
const MOST_ADJUSTMENT: i64 = 100_000;

/// Checks amendments against a tournament as it stands. A replay does so too, and shows no message.
pub struct AmendmentCheck<'a> {
    pub tournament: &'a Tournament,
    pub battle: BattleId,
    /// By seat.
    pub labels: &'a [String],
}

impl AmendmentCheck<'_> {
    pub fn check(&self, amendment: &Amendment) -> Result<()> {
        let seats = amendment.seats();
        if let Some(twice) = seats.iter().duplicates().next() {
            let cause = format!("{} is named twice", self.name(*twice));
            return Err(Error::usage(cause).hint("name different fighters"));
        }
        let is_late_entry = matches!(amendment, Amendment::Add(_));
        if let Some(&seat) = seats
            .iter()
            .find(|seat| self.tournament.has_entrant(**seat) == is_late_entry)
        {
            return Err(self.misplaced(seat));
        }
        match *amendment {
            Amendment::Add(ref late) => self.add(late),
            Amendment::Rename(_) => Ok(()),
            Amendment::Absent {
                seat,
                round,
                points,
            } => self.absent(seat, round, points),
            Amendment::Rejoin(seat) => self.rejoin(seat),
            Amendment::Avoid(pair) => self.avoid(pair),
            Amendment::Swap(pair) => self.swap(pair),
            Amendment::Adjust { seat, points, .. } => self.adjust(seat, points),
            Amendment::Order(ref seats) => self.order(seats),
            Amendment::Void(seat) => self.void(seat),
            Amendment::Rounds(rounds) => self.rounds(rounds),
            Amendment::Schedule(id, _) => self.schedule(id),
        }
    }

    /// For pairing the round that waits, or the latest anew.
    pub fn pairing(&self) -> Result<()> {
        let tournament = self.tournament;
        self.only_in(TournamentFormat::Swiss, "is paired round by round")?;
        if tournament.waiting_round().is_some() || tournament.can_pair_anew() {
            return Ok(());
        }
        if tournament.is_over() {
            return Err(self.no_round_left());
        }
        let cause = format!(
            "round {} has begun, so its pairs stand",
            tournament.rounds_paired()
        );
        Err(Error::failed(cause)
            .hint(message!(
                "{} changes matches that have no result",
                Setting::Swap
            ))
            .hint("undo its results first, if nobody has really played"))
    }

    fn name(&self, seat: Seat) -> &str {
        self.labels.get(seat.index()).map_or("", String::as_str)
    }

    fn format(&self) -> TournamentFormat {
        self.tournament.settings.format()
    }

    /// For one who is named as an entrant and is none, or as a latecomer and is there already.
    pub fn misplaced(&self, seat: Seat) -> Error {
        let name = self.name(seat);
        if !self.tournament.has_entrant(seat) {
            return Error::missing(format!("{name} is not in this tournament"));
        }
        let error = Error::failed(format!("{name} is in this tournament already"));
        error.hint(match self.tournament.is_playing(seat) {
            true => "another fighter needs another name, such as one with an initial".into(),
            false => message!("{} ends the withdrawal", Setting::Rejoin.with(name)),
        })
    }

    fn only_in(&self, format: TournamentFormat, what: &str) -> Result<()> {
        let (needed, own) = (format.title(), self.format().title());
        match self.format() == format {
            true => Ok(()),
            false => Err(Error::usage(format!(
                "only a {needed} {what}, and this is a {own}"
            ))),
        }
    }

    fn no_round_left(&self) -> Error {
        let tournament = self.tournament;
        if tournament.rounds_to_pair() > 0 {
            let hint = message!("bring one in with {} or {}", Setting::Rejoin, Setting::Add);
            return Error::failed("fewer than two fighters are left to pair").hint(hint);
        }
        let more = Setting::Rounds.with(tournament.rounds_paired() + 1);
        Error::failed("no round is left to pair").hint(message!("{} adds one", more))
    }

    fn needs_open_round(&self) -> Result<()> {
        match Some(self.tournament.first_open_round()) <= self.tournament.swiss_rounds() {
            true => Ok(()),
            false => Err(self.no_round_left()),
        }
    }

    fn needs_playing(&self, seat: Seat) -> Result<()> {
        let name = self.name(seat);
        match self.tournament.is_playing(seat) {
            true => Ok(()),
            false => Err(Error::failed(format!("{name} has withdrawn"))
                .hint(message!("{} ends that", Setting::Rejoin.with(name)))),
        }
    }

    /// Missed rounds are worth at most a win each.
    fn needs_fair_points(&self, points: i64, rounds: u32) -> Result<()> {
        let most = i64::from(rounds) * self.tournament.settings.points.win;
        if (0..=most).contains(&points) {
            return Ok(());
        }
        let (missed, most) = (count(rounds, "missed round"), in_points(most));
        let cause = format!("{missed} cannot be worth {}", in_points(points));
        Err(Error::usage(cause).hint(message!(
            "give {} a number from 0 to {most}, or use {}",
            Setting::Points,
            Setting::Adjust
        )))
    }

    fn add(&self, late: &LateEntry) -> Result<()> {
        let (tournament, name) = (self.tournament, self.name(late.seat));
        let size = tournament.seats().count() + 1;
        if late.seat.index() > tournament.entrants.len()
            || !(1..=size).contains(&(late.seed as usize))
        {
            return Err(Error::failed(format!("{name} has no seat or no seed")));
        }
        let fits_legs = !matches!(tournament.settings.shape, FormatSettings::League { legs } if legs > most_legs(size));
        if size > self.format().most_fighters() || !fits_legs {
            let cause = format!("this {} is as large as one can be", self.format().title());
            return Err(Error::failed(cause).hint("start another for those who are late"));
        }
        if self.format() == TournamentFormat::Swiss {
            self.needs_open_round()?;
            return self.needs_fair_points(late.points, tournament.rounds_paired());
        }
        if late.points != 0 {
            let hint = message!("leave out {}", Setting::Points);
            self.only_in(TournamentFormat::Swiss, "has points for missed rounds")
                .map_err(|error| error.hint(hint))?;
        }
        if tournament.bracket.is_some()
            && tournament.has_begun()
            && tournament.draw_with_bye_taken(late.seat).is_none()
        {
            let cause = format!("the bracket has begun, and has no bye left for {name} to take");
            let undo = Action::Undo(self.battle.0);
            return Err(Error::failed(cause).hint(message!(
                "it is drawn again if it has no result; `{}` takes back the last",
                undo
            )));
        }
        Ok(())
    }

    fn absent(&self, seat: Seat, round: u32, points: i64) -> Result<()> {
        let (tournament, name) = (self.tournament, self.name(seat));
        let forfeit = Action::Forfeit(self.battle.0, name.to_owned());
        let instead = message!("enter a match that is missed with `{}`", forfeit);
        self.only_in(TournamentFormat::Swiss, "leaves a fighter out of a round")
            .map_err(|error| error.hint(&instead))?;
        self.needs_playing(seat)?;
        let (first, last) = (
            tournament.first_open_round(),
            tournament.swiss_rounds().unwrap_or(0),
        );
        if !(first..=last).contains(&round) {
            let cause = match (1..first).contains(&round) {
                true => format!("round {round} has begun, so its pairs stand"),
                false => format!("there is no round {round}: this Swiss has {last}"),
            };
            let open = (first <= last)
                .then(|| message!("give {} a number from {first} to {last}", Setting::Round));
            return Err(open
                .into_iter()
                .chain([instead])
                .fold(Error::failed(cause), Error::hint));
        }
        let absent = tournament.absences(round);
        if absent.get(&seat) == Some(&points) {
            let hint = message!("{} calls that off", Setting::Rejoin.with(name));
            return Err(
                Error::failed(format!("{name} is absent from round {round} already")).hint(hint),
            );
        }
        if tournament
            .playing()
            .filter(|other| *other != seat && !absent.contains_key(other))
            .count()
            < 2
        {
            let cause = format!("round {round} would have fewer than two fighters");
            return Err(
                Error::failed(cause).hint(message!("{} makes the Swiss shorter", Setting::Rounds))
            );
        }
        self.needs_fair_points(points, 1)
    }

    fn rejoin(&self, seat: Seat) -> Result<()> {
        let tournament = self.tournament;
        let mut open_rounds =
            tournament.first_open_round()..=tournament.swiss_rounds().unwrap_or(0);
        if !tournament.is_playing(seat)
            || open_rounds.any(|round| tournament.absences(round).contains_key(&seat))
        {
            return Ok(());
        }
        let cause = format!(
            "{} has not withdrawn, and has no absence ahead",
            self.name(seat)
        );
        Err(Error::failed(cause).hint("one who was absent plays the next round anyway"))
    }

    fn avoid(&self, pair: [Seat; 2]) -> Result<()> {
        let instead = message!("in a bracket, {} moves them apart", Setting::Swap);
        self.only_in(TournamentFormat::Swiss, "chooses who meets")
            .map_err(|error| error.hint(instead))?;
        self.needs_open_round()?;
        let [a, b] = pair.map(|seat| self.name(seat));
        match self.tournament.is_avoided(pair) {
            true => Err(Error::failed(format!("{a} and {b} are kept apart already"))),
            false => Ok(()),
        }
    }

    fn swap(&self, pair: [Seat; 2]) -> Result<()> {
        let tournament = self.tournament;
        if self.format() == TournamentFormat::League {
            let error =
                Error::usage("in a league everyone meets everyone, so nobody can be swapped");
            return Err(error.hint("its matches may be played in any order"));
        }
        if let Some(round) = tournament.waiting_round() {
            let cause = format!("round {round} is not paired yet");
            return Err(
                Error::failed(cause).hint(message!("pair it first, with {}", Setting::Pair))
            );
        }
        let open = |seat| {
            tournament
                .open_match_of(seat)
                .ok_or_else(|| self.has_no_open_match(seat))
        };
        let ([a, b], [(of_a, _), (of_b, _)]) = (
            pair.map(|seat| self.name(seat)),
            [open(pair[0])?, open(pair[1])?],
        );
        match tournament.bracket {
            Some(_) if of_a == of_b => Err(Error::failed(format!(
                "{a} and {b} meet each other, in match {of_a}"
            ))
            .hint("name fighters of two matches")),
            Some(_) if tournament.draw_with_swap(pair).is_none() => {
                let cause =
                    format!("{a} and {b} are in different rounds, in matches {of_a} and {of_b}");
                Err(Error::failed(cause).hint("name two of one round, or two who have not played"))
            }
            _ => Ok(()),
        }
    }

    fn has_no_open_match(&self, seat: Seat) -> Error {
        let (name, scoreboard) = (self.name(seat), &self.tournament.scoreboard);
        let is_own = |(_, one): &(MatchId, &Match)| one.seats().contains(&seat);
        match scoreboard
            .numbered()
            .rfind(is_own)
            .filter(|(_, one)| one.status != Status::Absent)
        {
            Some((id, _)) => {
                let undo = Action::Undo(self.battle.0);
                Error::failed(format!(
                    "{name} has no match without a result: match {id} is decided"
                ))
                .hint(message!(
                    "if it was not really played, take its result back with `{}`",
                    undo
                ))
            }
            None if self.tournament.waiting_round().is_none()
                && !self.tournament.can_pair_anew() =>
            {
                Error::failed(format!(
                    "{name} is not paired in this round, which has begun"
                ))
                .hint("nobody can be put into it now; a later round pairs all who are there")
            }
            None => Error::failed(format!("{name} is not paired in this round")).hint(message!(
                "{} pairs a round anew that has no result",
                Setting::Pair
            )),
        }
    }

    fn adjust(&self, seat: Seat, points: i64) -> Result<()> {
        if self.format().is_bracket() {
            let cause = format!("a {} has no points to adjust", self.format().title());
            return Err(
                Error::usage(cause).hint(message!("{} settles a shared place", Setting::Order))
            );
        }
        let total = self
            .tournament
            .entrant(seat)
            .adjustment
            .saturating_add(points);
        if points == 0 || total.saturating_abs() > MOST_ADJUSTMENT {
            let most = in_points(MOST_ADJUSTMENT);
            let cause = format!(
                "{}'s points cannot be adjusted by {}",
                self.name(seat),
                in_points(points)
            );
            return Err(Error::usage(cause).hint(format!(
                "give a number other than 0, up to {most} in all either way"
            )));
        }
        Ok(())
    }

    fn order(&self, seats: &[Seat]) -> Result<()> {
        let tournament = self.tournament;
        let Some(&first) = seats.first().filter(|_| tournament.is_over()) else {
            let error = Error::failed("the tournament is not over, so no place is shared yet");
            return Err(error.hint("enter its last results first"));
        };
        let sharing = tournament.sharing_with(first);
        let stranger = seats.iter().find(|seat| !sharing.contains(seat));
        let name = self.name(first);
        if sharing.len() < 2 {
            let error = Error::failed(format!("{name} shares no place"));
            return Err(
                error.hint("only those who are level after all tie-breaks can be put in order")
            );
        }
        match stranger {
            None => Ok(()),
            Some(&stranger) => {
                let sharers = first_few(sharing.iter().map(|seat| self.name(*seat)), 12);
                let cause = format!("{} does not share {name}'s place", self.name(stranger));
                Err(Error::failed(cause).hint(format!("it is shared by {sharers}")))
            }
        }
    }

    fn void(&self, seat: Seat) -> Result<()> {
        let instead = message!("{} takes points away", Setting::Adjust);
        self.only_in(
            TournamentFormat::League,
            "can leave a fighter's matches out",
        )
        .map_err(|error| error.hint(instead))?;
        let name = self.name(seat);
        match self.tournament.entrant(seat).status {
            EntrantStatus::Withdrawn => Ok(()),
            EntrantStatus::Void => Err(Error::failed(format!(
                "{name}'s matches have left the table already"
            ))),
            EntrantStatus::Playing | EntrantStatus::Removed => {
                let withdraw = Action::Withdraw(self.battle.0, name.to_owned());
                Err(Error::failed(format!("{name} has not withdrawn"))
                    .hint(message!("first use `{}`", withdraw)))
            }
        }
    }

    fn rounds(&self, rounds: u32) -> Result<()> {
        let tournament = self.tournament;
        self.only_in(TournamentFormat::Swiss, "has a number of rounds to choose")?;
        if tournament.swiss_rounds() == Some(rounds) {
            return Err(Error::failed(format!(
                "this Swiss has {} already",
                count(rounds, "round")
            )));
        }
        let (begun, size) = (
            tournament.first_open_round() - 1,
            tournament.seats().count(),
        );
        let (least, most) = (begun.max(1), most_swiss_rounds(size));
        let cause = match rounds {
            _ if (least..=most).contains(&rounds) => return Ok(()),
            _ if rounds < begun => format!("round {begun} has begun"),
            _ => format!(
                "a Swiss of {} cannot have {}",
                count(size, "fighter"),
                count(rounds, "round")
            ),
        };
        Err(Error::failed(cause).hint(message!(
            "give {} a number from {least} to {most}",
            Setting::Rounds
        )))
    }

    fn schedule(&self, id: MatchId) -> Result<()> {
        match self.tournament.scoreboard.get(id) {
            Some(one) if !one.is_decided() => Ok(()),
            Some(_) => Err(
                Error::failed(format!("match {id} is decided already")).hint(message!(
                    "to change its day, give its result again with {} and {}",
                    Setting::Date,
                    Setting::Replace
                )),
            ),
            None => Err(Error::failed(format!("there is no match {id}"))),
        }
    }
}
