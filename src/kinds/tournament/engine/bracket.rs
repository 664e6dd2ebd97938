//! Who meets whom in a knockout or a double knockout.

use itertools::Itertools;

use super::scoreboard::{Match, Round, Scoreboard, Stage};
use crate::model::{MatchId, Seat};

/// Where a match gets one of its fighters from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Feed {
    Seed(Seat),
    Winner(MatchId),
    Loser(MatchId),
}

/// A node of a bracket: where a match gets its fighters from, and where they go next.
#[derive(Clone, Copy)]
pub struct BracketMatch {
    pub round: Round,
    pub feeds: [Feed; 2],
    pub winner_goes_to: Option<MatchId>,
    pub loser_goes_to: Option<MatchId>,
}

/// Every match that may be played, in the order of their numbers. A bye has none.
#[derive(Default)]
pub struct Bracket {
    pub fixtures: Vec<BracketMatch>,
}

/// The fighters of a round from the top down, with `None` for a bye.
type RoundFeeds = Vec<Option<Feed>>;

/// The seeds from the top of a bracket down, with those above `size` as byes: 1 8 4 5 2 7 3 6.
pub fn seed_order(size: usize) -> Vec<Option<Seat>> {
    let mut seeds = vec![1];
    while seeds.len() < size {
        let sum = 2 * seeds.len() + 1;
        seeds = seeds.iter().flat_map(|&seed| [seed, sum - seed]).collect();
    }
    let seat = |seed: usize| (seed <= size).then_some(Seat(seed as u32));
    seeds.into_iter().map(seat).collect()
}

fn seeded(size: usize) -> RoundFeeds {
    let seats = seed_order(size).into_iter();
    seats.map(|seat| seat.map(Feed::Seed)).collect()
}

impl Bracket {
    pub fn single(size: usize, has_third_place: bool) -> Self {
        let mut bracket = Self::default();
        let (mut field, mut beaten) = (seeded(size), RoundFeeds::new());
        for number in 1..=field.len().ilog2() {
            if field.len() == 2 && has_third_place {
                bracket.add_round(Stage::ThirdPlace, 1, beaten);
            }
            (field, beaten) = bracket.add_round(Stage::Main, number, field);
        }
        bracket
    }

    /// With `has_reset`, the last fixture is the grand final that may not be needed.
    pub fn double(size: usize, has_reset: bool) -> Self {
        let mut bracket = Self::default();
        let (mut unbeaten, mut survivors) = bracket.add_round(Stage::Main, 1, seeded(size));
        for j in 1..=unbeaten.len().ilog2() {
            let beaten;
            (unbeaten, beaten) = bracket.add_round(Stage::Main, j + 1, unbeaten);
            (survivors, _) = bracket.add_round(Stage::Losers, 2 * j - 1, survivors);
            let mask = drop_mask(j, beaten.len());
            let dropped = (0..beaten.len()).map(|at| beaten[at ^ mask]);
            let field = dropped.interleave(survivors).collect();
            (survivors, _) = bracket.add_round(Stage::Losers, 2 * j, field);
        }
        let (winner, loser) =
            bracket.add_round(Stage::GrandFinal, 1, [unbeaten, survivors].concat());
        if has_reset {
            bracket.add_round(Stage::GrandFinal, 2, [loser, winner].concat());
        }
        bracket
    }

    pub fn fixture(&self, id: MatchId) -> &BracketMatch {
        &self.fixtures[id.index()]
    }

    /// Neighbours meet. Returns the winners and the losers.
    fn add_round(
        &mut self,
        stage: Stage,
        number: u32,
        field: RoundFeeds,
    ) -> (RoundFeeds, RoundFeeds) {
        let meet = |(a, b): (Option<Feed>, Option<Feed>)| match a.zip(b) {
            Some((a, b)) => {
                let id = self.add(Round { stage, number }, [a, b]);
                (Some(Feed::Winner(id)), Some(Feed::Loser(id)))
            }
            None => (a.or(b), None),
        };
        field.into_iter().tuples().map(meet).unzip()
    }

    fn add(&mut self, round: Round, feeds: [Feed; 2]) -> MatchId {
        let id = MatchId::from_index(self.fixtures.len());
        for feed in feeds {
            match feed {
                Feed::Seed(_) => {}
                Feed::Winner(from) => self.fixtures[from.index()].winner_goes_to = Some(id),
                Feed::Loser(from) => self.fixtures[from.index()].loser_goes_to = Some(id),
            }
        }
        self.fixtures.push(BracketMatch {
            round,
            feeds,
            winner_goes_to: None,
            loser_goes_to: None,
        });
        id
    }
}

/// An XOR mask that permutes those who drop into the losers' bracket, differently each round, to delay rematches.
fn drop_mask(j: u32, matches: usize) -> usize {
    match j % 4 {
        _ if matches == 1 => 0,
        1 => matches - 1,
        2 => matches / 2 - 1,
        3 => matches / 2,
        _ => 0,
    }
}

impl BracketMatch {
    /// The matches that its winner and its loser go to.
    pub fn onward(&self) -> impl Iterator<Item = MatchId> {
        self.winner_goes_to.into_iter().chain(self.loser_goes_to)
    }

    pub fn is_reset(&self) -> bool {
        self.round.stage == Stage::GrandFinal && self.round.number == 2
    }
}

impl Feed {
    /// The match that it comes from, if that is still to be decided.
    pub fn awaited(self, scoreboard: &Scoreboard) -> Option<MatchId> {
        let (Self::Winner(id) | Self::Loser(id)) = self else {
            return None;
        };
        (!scoreboard.get(id).is_some_and(Match::is_decided)).then_some(id)
    }

    /// The fighter from this feed. `None` while its match is undecided, or if that match yields nobody.
    pub fn seat(self, scoreboard: &Scoreboard) -> Option<Seat> {
        match self {
            Self::Seed(seat) => Some(seat),
            Self::Winner(id) => scoreboard.get(id)?.outcome.winner,
            Self::Loser(id) => scoreboard.get(id)?.loser(),
        }
    }
}
