//! The changes that a host makes to a tournament under way, and what each does.

use chrono::NaiveDate;
use itertools::Itertools;

use super::bracket::BracketDraw;
use super::entrants::{Entrant, EntrantStatus, Identity};
use super::journal::Change;
use super::league;
use super::scoreboard::{Match, Status};
use super::state::Tournament;
use super::swiss_pairing::PairedBy;
use crate::kinds::tournament::settings::FormatSettings;
use crate::model::{FighterId, MatchId, Seat};

/// A change to who plays, to who meets whom, or to the table. Points are in hundredths.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Amendment {
    Add(LateEntry),
    Rename(Renaming),
    Absent {
        seat: Seat,
        round: u32,
        points: i64,
    },
    /// Ends a withdrawal, and calls off absences.
    Rejoin(Seat),
    Avoid([Seat; 2]),
    Swap([Seat; 2]),
    Adjust {
        seat: Seat,
        points: i64,
        why: Option<String>,
    },
    /// These go first, in this order, among those who share their place.
    Order(Vec<Seat>),
    Void(Seat),
    Rounds(u32),
    Schedule(MatchId, NaiveDate),
}

/// A fighter who joins after the start.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LateEntry {
    pub seat: Seat,
    pub identity: Identity,
    pub seed: u32,
    /// What the rounds of a Swiss that it missed are worth in all.
    pub points: i64,
    /// Whether it joined the roster too, and so leaves that if this is undone.
    pub revises_roster: bool,
}

/// A new name for an entrant, whose seat then holds the fighter with that name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Renaming {
    pub seat: Seat,
    pub identity: Identity,
    pub name: String,
    pub former_fighter: FighterId,
    pub former_name: String,
    /// Whether the roster got the name too, and so loses it if this is undone.
    pub revises_roster: bool,
}

/// An amendment that has not been undone, with how things stood when it was made.
#[derive(Clone)]
pub struct StandingAmendment {
    pub amendment: Amendment,
    /// For an adjustment: the latest round that had a result.
    pub round: u32,
    /// For an order: who shared the place. It lapses if a correction changes that.
    pub sharers: Vec<Seat>,
}

impl Amendment {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Add(_) => "add",
            Self::Rename(_) => "rename",
            Self::Absent { .. } => "absent",
            Self::Rejoin(_) => "rejoin",
            Self::Avoid(_) => "avoid",
            Self::Swap(_) => "swap",
            Self::Adjust { .. } => "adjust",
            Self::Order(_) => "order",
            Self::Void(_) => "void",
            Self::Rounds(_) => "rounds",
            Self::Schedule(..) => "schedule",
        }
    }

    /// The entrants whom it names.
    pub fn seats(&self) -> &[Seat] {
        match self {
            Self::Add(LateEntry { seat, .. })
            | Self::Rename(Renaming { seat, .. })
            | Self::Absent { seat, .. }
            | Self::Rejoin(seat)
            | Self::Adjust { seat, .. }
            | Self::Void(seat) => std::slice::from_ref(seat),
            Self::Avoid(pair) | Self::Swap(pair) => pair,
            Self::Order(seats) => seats,
            Self::Rounds(_) | Self::Schedule(..) => &[],
        }
    }
}

impl Tournament {
    /// Those that stand, the oldest first.
    pub fn amendments(&self) -> impl DoubleEndedIterator<Item = &Amendment> + Clone {
        self.amendments.iter().map(|standing| &standing.amendment)
    }

    /// Carries out an amendment that has passed its check.
    pub(super) fn amend(&mut self, amendment: &Amendment) {
        let (mut round, mut sharers) = (0, Vec::new());
        match *amendment {
            Amendment::Add(ref late) => self.add_entrant(late),
            Amendment::Rename(Renaming { seat, identity, .. }) => {
                self.change_entrant(seat, |entrant| entrant.identity = Some(identity));
            }
            // The pairing of a round looks these up.
            Amendment::Absent { .. } | Amendment::Avoid(_) => {}
            Amendment::Rejoin(seat) => self.rejoin(seat),
            Amendment::Swap(pair) => self.swap(pair),
            Amendment::Adjust { seat, points, .. } => {
                round = self.last_round_begun();
                self.change_entrant(seat, |entrant| entrant.adjustment += points);
            }
            Amendment::Order(ref seats) => sharers = self.sharing_with(seats[0]),
            Amendment::Void(seat) => {
                self.change_entrant(seat, |entrant| entrant.status = EntrantStatus::Void);
            }
            Amendment::Rounds(rounds) if rounds < self.rounds_paired() => self.unpair_last_round(),
            Amendment::Rounds(_) => {}
            Amendment::Schedule(id, day) => {
                let (one, scheduled_on) = (self.scoreboard.matches()[id.index()], Some(day));
                self.scoreboard.set(
                    id,
                    Some(Match {
                        scheduled_on,
                        ..one
                    }),
                );
            }
        }
        self.changes.push(Change::Amendment);
        self.amendments.push(StandingAmendment {
            amendment: amendment.clone(),
            round,
            sharers,
        });
    }

    fn add_entrant(&mut self, late: &LateEntry) {
        let (seat, others) = (late.seat, self.by_seed());
        for &other in &others[late.seed as usize - 1..] {
            self.change_entrant(other, |entrant| entrant.seed += 1);
        }
        let joined = Entrant {
            seed: late.seed,
            joined_round: self
                .current_round()
                .map_or(1, |round| self.main_round_of(round)),
            identity: Some(late.identity),
            ..Entrant::opening(seat)
        };
        self.seat_entrant(seat, joined);

        match self.settings.shape {
            FormatSettings::Swiss { .. } => self.add_missed_rounds(seat, late.points),
            FormatSettings::League { legs } => {
                for one in league::late_fixtures(&self.scoreboard, seat, &others, legs) {
                    self.scoreboard.push(self.seated(one, one.sides));
                }
            }
            FormatSettings::Knockout { .. } | FormatSettings::Double { .. } => {
                let draw = match self.has_begun() {
                    true => self.draw_with_bye_taken(seat),
                    false => Some(BracketDraw::of_seeds(&self.by_seed())),
                };
                draw.into_iter().for_each(|draw| self.redraw(draw));
            }
        }
    }

    /// The points go to the earliest rounds, a tie's worth each if that is enough, so that pairing the latest anew costs none.
    fn add_missed_rounds(&mut self, seat: Seat, mut points: i64) {
        let (worth, begun) = (self.settings.points, i64::from(self.first_open_round() - 1));
        let each = if points <= begun * worth.tie {
            worth.tie
        } else {
            worth.win
        };
        for round in 1..=self.rounds_paired() {
            let own = points.min(each);
            self.add_absence(seat, round, own);
            points -= own;
        }
    }

    /// Opens the matches that the withdrawal forfeited: in a Swiss, only that of a round which is still in play.
    fn rejoin(&mut self, seat: Seat) {
        self.change_entrant(seat, |entrant| entrant.status = EntrantStatus::Playing);
        let first_round = self.swiss_rounds().map_or(0, |_| {
            self.rounds_paired() + u32::from(self.scoreboard.is_settled())
        });
        for id in (0..self.scoreboard.matches().len()).map(MatchId::from_index) {
            if let Some(&one) = self.scoreboard.get(id)
                && one.is_by_withdrawal
                && one.round.number >= first_round
                && one.seats().contains(&seat)
                && one.outcome.winner != Some(seat)
            {
                self.set_match(id, self.seated(one, one.sides));
            }
        }
    }

    /// The match that has no result, and that an entrant can be swapped out of.
    pub(super) fn open_match_of(&self, seat: Seat) -> Option<(MatchId, Match)> {
        let has_it = |(_, one): &(MatchId, &Match)| one.seats().contains(&seat);
        let found = match self.bracket {
            Some(_) => self
                .scoreboard
                .numbered()
                .filter(has_it)
                .find(|(_, one)| !one.is_decided()),
            None => self.last_round().find(has_it).filter(|(_, one)| {
                matches!(one.status, Status::Ready | Status::Bye) || one.is_by_withdrawal
            }),
        };
        found.map(|(id, one)| (id, *one))
    }

    fn swap(&mut self, pair @ [a, b]: [Seat; 2]) {
        if self.bracket.is_some() {
            return self
                .draw_with_swap(pair)
                .into_iter()
                .for_each(|draw| self.redraw(draw));
        }
        let swapped = |seat: Seat| {
            [(a, b), (b, a)]
                .iter()
                .find(|(old, _)| *old == seat)
                .map_or(seat, |(_, new)| *new)
        };
        for (id, one) in pair
            .map(|seat| self.open_match_of(seat))
            .into_iter()
            .flatten()
        {
            let new = self.seated(one, one.sides.map(|side| side.map(swapped)));
            let station = one.station.filter(|_| !new.is_decided());
            self.scoreboard.set(
                id,
                Some(Match {
                    station,
                    paired_by: Some(PairedBy::Hand),
                    ..new
                }),
            );
        }
    }
}
