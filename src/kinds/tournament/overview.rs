//! A stored tournament as the room follows it: what is on, what is next, and where each entrant stands.

use itertools::{Itertools, chain};

use super::engine::scoreboard::{Match, Status};
use super::fixtures::due;
use super::report::StoredTournament;
use super::settings::TournamentFormat;
use crate::error::Result;
use crate::kinds::Battle;
use crate::message::Setting;
use crate::model::Score;
use crate::model::words::{capitalised, first_few};
use crate::model::{CareerId, MatchId, Seat, count_points};
use crate::sorting::Ordered;
use crate::store::Store;

/// A tournament that has been read once, and answers many questions.
pub struct Overview {
    stored: StoredTournament,
    /// In the order of their names.
    pub entrants: Vec<EntrantView>,
}

/// An entrant, in words.
pub struct EntrantView {
    pub seat: Seat,
    pub career: CareerId,
    pub name: String,
    pub has_withdrawn: bool,
    /// `Place 3 of 12, with 2 points.`
    pub standing: Option<String>,
    /// Whether a round that is not paired yet will have it.
    pub has_rounds_left: bool,
}

/// A match, in words.
pub struct MatchView {
    pub id: MatchId,
    /// `Semi-final`.
    pub round: String,
    /// `Station 3`, or `Board 3` where there are no stations.
    pub place: Option<String>,
    pub day: Option<String>,
    pub seats: [Option<Seat>; 2],
    /// For a side that is not known yet, where it will come from.
    pub names: [String; 2],
    pub is_ready: bool,
    pub best_of: u32,
    /// Without a score, that is. A match of several games is tied only by one.
    pub may_tie: bool,
    pub score: Option<Score>,
    /// The step that decided it, and `Ann beats Bob 2-1`.
    pub result: Option<(u64, String)>,
}

impl Overview {
    /// `None` for a battle that is no tournament.
    pub fn read(store: &Store, battle: &Battle) -> Result<Option<Self>> {
        if battle.kind.check_entries.is_none() {
            return Ok(None);
        }
        let stored = StoredTournament::new(store, battle)?;
        let (tournament, standings) = (&stored.tournament, stored.standings_in_words());
        let entrants = tournament.seats().map(|seat| EntrantView {
            seat,
            career: stored.lineup.at(seat).career,
            name: stored.wording().label(seat).to_owned(),
            has_withdrawn: !tournament.is_playing(seat),
            standing: standings[seat.index()].clone(),
            has_rounds_left: tournament.is_playing(seat)
                && tournament.rounds_to_pair() > 0
                && !tournament.is_over(),
        });
        let mut entrants = entrants.collect_vec();
        entrants.sort_by_cached_key(|entrant| entrant.name.to_lowercase());
        Ok(Some(Self { stored, entrants }))
    }

    pub fn entrant(&self, seat: Seat) -> Option<&EntrantView> {
        self.entrants.iter().find(|entrant| entrant.seat == seat)
    }

    pub fn match_count(&self) -> usize {
        self.stored.tournament.scoreboard.matches().len()
    }

    /// What sides a and b are called, if they have names.
    pub fn sides(&self) -> Option<&[String; 2]> {
        self.stored.tournament.settings.sides.as_ref()
    }

    pub fn has_stations(&self) -> bool {
        self.stored.tournament.settings.stations.is_some()
    }

    pub fn last_station(&self) -> Option<u32> {
        let stations = self.stored.tournament.settings.stations?;
        Some(stations.first + stations.count - 1)
    }

    /// Who has a bye in the latest round of a Swiss, or is absent, in a sentence.
    pub fn not_playing(&self) -> Option<String> {
        let tournament = &self.stored.tournament;
        let latest = tournament
            .swiss_rounds()
            .into_iter()
            .flat_map(|_| tournament.last_round());
        let idle = latest.filter(|(_, one)| matches!(one.status, Status::Bye | Status::Absent));
        let tell = |(_, one): (_, &Match)| {
            let is_late = |seat: &Seat| tournament.entrant(*seat).joined_round > one.round.number;
            match one.seats().find(is_late) {
                Some(seat) => format!(
                    "{} joins in round {}",
                    self.stored.wording().label(seat),
                    tournament.entrant(seat).joined_round
                ),
                None => self.stored.wording().result(one),
            }
        };
        let told = first_few(idle.map(tell), 12);
        (!told.is_empty()).then(|| told + ".")
    }

    /// The round in play, and the last that has matches. `None` before any is paired.
    pub fn rounds(&self) -> Option<(u32, u32)> {
        let last = self.stored.last_round();
        (last > 0).then(|| (self.stored.round_in_play(), last))
    }

    /// The round of a Swiss that waits to be paired.
    pub fn waiting_round(&self) -> Option<u32> {
        self.stored.tournament.waiting_round()
    }

    /// The round of a Swiss that has pairs and no result.
    pub fn round_to_pair_anew(&self) -> Option<u32> {
        let tournament = &self.stored.tournament;
        (tournament.waiting_round().is_none() && tournament.can_pair_anew())
            .then(|| tournament.rounds_paired())
    }

    /// Whether its format has the amendment with this setting.
    pub fn offers(&self, amendment: Setting) -> bool {
        let format = self.stored.tournament.settings.format();
        match amendment {
            Setting::Absent | Setting::Avoid | Setting::Rounds => format == TournamentFormat::Swiss,
            Setting::Void => format == TournamentFormat::League,
            Setting::Adjust => !format.is_bracket(),
            _ => true,
        }
    }

    pub fn find(&self, id: MatchId) -> Option<MatchView> {
        Some(self.view((id, self.stored.tournament.scoreboard.get(id)?)))
    }

    /// The matches that wait for a result, those at stations first.
    pub fn due(&self) -> impl ExactSizeIterator<Item = MatchView> {
        due(&self.stored.tournament)
            .into_iter()
            .map(|one| self.view(one))
    }

    /// Those that are being played, and then up to so many that follow them.
    pub fn now_and_next(&self, most: usize) -> [Vec<MatchView>; 2] {
        let tournament = &self.stored.tournament;
        let mut now = due(tournament);
        now.retain(|(_, one)| one.station.is_some() || !self.has_stations());
        let waiting = tournament.scoreboard.numbered();
        let waiting =
            waiting.filter(|(_, one)| one.status == Status::Waiting && one.seats().count() > 0);
        let next = chain(tournament.scoreboard.ready(), waiting);
        let next = next.filter(|(id, _)| now.iter().all(|(own, _)| own != id));
        let next = next.take(most).collect_vec();
        [now, next].map(|matches| matches.into_iter().map(|one| self.view(one)).collect())
    }

    /// The latest first.
    pub fn latest_results(&self, most: usize) -> Vec<MatchView> {
        let decided = self
            .stored
            .tournament
            .scoreboard
            .numbered()
            .filter(|(_, one)| one.has_result());
        let latest = decided.k_largest_by_key(most, |(_, one)| one.step);
        latest.map(|one| self.view(one)).collect()
    }

    /// An entrant's matches to play, the next first, and its decided ones, the latest first.
    pub fn matches_of(&self, seat: Seat) -> [Vec<MatchView>; 2] {
        let all = self.stored.tournament.scoreboard.numbered();
        let own = all.filter(|(_, one)| one.seats().contains(&seat));
        let to_play = own.clone().filter(|(_, one)| !one.is_decided());
        let to_play = to_play.ordered_by_key(|(_, one)| (one.station.is_none(), one.round));
        let decided = own.rev().filter(|(_, one)| one.is_decided());
        [
            to_play.map(|one| self.view(one)).collect(),
            decided.map(|one| self.view(one)).collect(),
        ]
    }

    fn view(&self, (id, one): (MatchId, &Match)) -> MatchView {
        let (tournament, wording) = (&self.stored.tournament, self.stored.wording());
        let has_boards = !self.has_stations() && tournament.bracket.is_none();
        let board = one
            .board
            .filter(|_| has_boards)
            .map(|board| format!("Board {board}"));
        MatchView {
            id,
            round: capitalised(&tournament.round_name(one.round)),
            place: one
                .station
                .map(|station| format!("Station {station}"))
                .or(board),
            day: one.scheduled_on.map(|day| day.to_string()),
            seats: one.sides,
            names: [0, 1].map(|side| wording.side(id, one, side)),
            is_ready: one.status == Status::Ready,
            best_of: tournament.best_of(one.round),
            may_tie: tournament.bracket.is_none() && tournament.best_of(one.round) == 1,
            score: one.outcome.score,
            result: one.step.map(|step| (step, wording.result(one))),
        }
    }
}

impl StoredTournament {
    /// By seat. Nobody has a place before the first result.
    fn standings_in_words(&self) -> Vec<Option<String>> {
        let tournament = &self.tournament;
        let size = tournament.seats().count();
        let mut sentences = vec![None; tournament.entrants.len()];
        if tournament.bracket.is_some() {
            for (sentence, finish) in sentences.iter_mut().zip(tournament.finishes()) {
                let place = finish
                    .place
                    .map(|place| format!("Place {place} of {size}."));
                let out = finish
                    .out_in
                    .map(|round| format!("Last match: {}.", tournament.round_name(round)));
                *sentence = Some(chain(place, out).join(" ")).filter(|text| !text.is_empty());
            }
        } else if tournament
            .scoreboard
            .matches()
            .iter()
            .any(Match::has_result)
        {
            for line in tournament.table() {
                let (place, points) = (line.place, count_points(line.points));
                sentences[line.seat.index()] =
                    Some(format!("Place {place} of {size}, with {points}."));
            }
        }
        sentences
    }
}
