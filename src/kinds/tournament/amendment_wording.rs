//! Amendments in words.

use itertools::Itertools;

use super::engine::amendment::{Amendment, LateEntry};
use super::engine::log::EntryAction;
use super::engine::scoreboard::{Match, Status};
use super::settings::TournamentFormat;
use super::wording::Wording;
use crate::model::words::{count, first_few};
use crate::model::{MatchId, Seat, count_points};

impl Wording<'_> {
    /// What an amendment has just done.
    pub fn amended(self, amendment: &Amendment) -> String {
        let tournament = self.tournament;
        let names = self.names(amendment.seats());
        match *amendment {
            Amendment::Add(ref late) => format!(
                "{names} joins as seed {}{}",
                late.seed,
                self.how_it_joins(late)
            ),
            Amendment::Rename(ref renaming) => {
                format!("{} is now called {}.", renaming.former_name, renaming.name)
            }
            Amendment::Absent { round, points, .. } => {
                let when = if round <= tournament.rounds_paired() {
                    " once that is paired anew"
                } else {
                    ""
                };
                format!(
                    "{names} is left out of round {round}{when}, for {}.",
                    count_points(points)
                )
            }
            Amendment::Rejoin(_) if tournament.swiss_rounds().is_some() => {
                format!("{names} is back, and is in every round that is paired from now on.")
            }
            Amendment::Rejoin(_) => format!("{names} is back."),
            Amendment::Avoid(_) => {
                format!("{names} are kept apart in every round that is paired from now on.")
            }
            Amendment::Swap(pair) => {
                format!("{names} change places.{}", self.remarks_on_swap(pair))
            }
            Amendment::Adjust {
                seat,
                points,
                ref why,
            } => {
                let verb = if points < 0 { "loses" } else { "gets" };
                let why = why
                    .as_ref()
                    .map_or(String::new(), |why| format!(" ({why})"));
                let now = count_points(tournament.as_counted().points(seat));
                format!(
                    "{names} {verb} {}{why}, and now has {now}.",
                    count_points(points.abs())
                )
            }
            Amendment::Order(ref seats) => {
                let finishes = tournament.finishes();
                let place = |seat: &Seat| {
                    format!(
                        "{} takes place {}",
                        self.label(*seat),
                        finishes[seat.index()].place.unwrap_or(0)
                    )
                };
                first_few(seats.iter().map(place), 12) + "."
            }
            Amendment::Void(_) => format!("The matches of {names} no longer count in the table."),
            Amendment::Rounds(rounds) => format!("The Swiss now has {}.", count(rounds, "round")),
            Amendment::Schedule(id, day) => format!("Match {id} is to be played on {day}."),
        }
    }

    /// An entry other than a result, as a noun, for saying that it is taken back.
    pub fn entry_as_noun(self, action: &EntryAction) -> Option<String> {
        let amendment = match action {
            EntryAction::Decide(_) | EntryAction::Undo => return None,
            EntryAction::Withdraw(seat) => {
                return Some(format!("the withdrawal of {}", self.label(*seat)));
            }
            EntryAction::Pair => return Some("the pairing that was asked for".to_owned()),
            EntryAction::Amend(amendment) => &**amendment,
        };
        let names = self.names(amendment.seats());
        Some(match amendment {
            Amendment::Add(_) => format!("the late entry of {names}"),
            Amendment::Rename(renaming) => format!(
                "the renaming of {} to {}",
                renaming.former_name, renaming.name
            ),
            Amendment::Absent { round, .. } => format!("the absence of {names} from round {round}"),
            Amendment::Rejoin(_) => format!("the return of {names}"),
            Amendment::Avoid(_) => format!("keeping {names} apart"),
            Amendment::Swap(_) => format!("the swap of {names}"),
            Amendment::Adjust { points, .. } => {
                format!("the adjustment of {} for {names}", count_points(*points))
            }
            Amendment::Order(_) => format!("the order of {names}"),
            Amendment::Void(_) => format!("leaving the matches of {names} out"),
            Amendment::Rounds(rounds) => format!("the change to {}", count(*rounds, "round")),
            Amendment::Schedule(id, day) => format!("the day {day} for match {id}"),
        })
    }

    pub(super) fn names(self, seats: &[Seat]) -> String {
        let mut labels = seats.iter().map(|seat| self.label(*seat));
        match seats.len() {
            2 => labels.join(" and "),
            _ => first_few(labels, 12),
        }
    }

    fn how_it_joins(self, late: &LateEntry) -> String {
        let tournament = self.tournament;
        let matches = tournament.scoreboard.matches().iter();
        let mut own = matches.filter(|one| one.seats().contains(&late.seat));
        match tournament.settings.format() {
            TournamentFormat::Swiss if !own.any(|one| one.status == Status::Absent) => {
                ".".to_owned()
            }
            TournamentFormat::Swiss => format!(
                ", with {} for the rounds missed, and is in the next round that is paired.",
                count_points(late.points)
            ),
            TournamentFormat::League => format!(
                ", with {} to play, in any order.",
                count(own.filter(|one| !one.is_decided()).count(), "match")
            ),
            _ if tournament.has_begun() => {
                ", in place of a bye. Later matches have new numbers.".to_owned()
            }
            _ => ", and the bracket is drawn again.".to_owned(),
        }
    }

    /// What a host may not have meant by a swap in a Swiss.
    fn remarks_on_swap(self, pair: [Seat; 2]) -> String {
        let rematches = self.tournament.rematches();
        let is_theirs = |(_, one): &(MatchId, &Match)| one.seats().any(|seat| pair.contains(&seat));
        let remark = |(id, one): (MatchId, &Match)| {
            let foes = one.pair()?;
            match (self.tournament.is_avoided(foes), rematches.contains(&id)) {
                (true, _) => Some(format!(" {} were to be kept apart.", self.names(&foes))),
                (_, true) => Some(format!(" {} have met before.", self.names(&foes))),
                _ => None,
            }
        };
        self.tournament
            .last_round()
            .filter(is_theirs)
            .filter_map(remark)
            .collect()
    }
}
