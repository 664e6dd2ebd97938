//! Who meets whom in a knockout or a double knockout.

use itertools::Itertools;

use super::scoreboard::{Match, Round, Scoreboard, Stage};
use crate::kinds::tournament::settings::FormatSettings;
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
    /// From the top of its round, with byes counted, so that it stays the same if one of those is taken.
    pub position: usize,
    /// From 1, without the byes.
    pub board: u32,
    pub feeds: [Feed; 2],
    pub winner_goes_to: Option<MatchId>,
    pub loser_goes_to: Option<MatchId>,
}

/// Every match that may be played, in the order of their numbers. A bye has none.
pub struct Bracket {
    pub draw: BracketDraw,
    pub fixtures: Vec<BracketMatch>,
}

/// Who stands where in a bracket.
#[derive(Clone)]
pub struct BracketDraw {
    /// The first round from the top down, with `None` for a bye.
    pub slots: Vec<Option<Seat>>,
    /// Places of later rounds that were swapped by hand, in order.
    pub exchanges: Vec<[BracketPlace; 2]>,
}

/// One side of one match of a bracket.
#[derive(Clone, Copy)]
pub struct BracketPlace {
    pub round: Round,
    pub position: usize,
    pub side: usize,
}

/// The fighters of a round from the top down, with `None` for a bye.
type RoundFeeds = Vec<Option<Feed>>;

/// The seeds from the top of a bracket down, with `None` for a bye: 1 8 4 5 2 7 3 6, each less one.
pub fn seed_order(size: usize) -> Vec<Option<usize>> {
    let mut seeds = vec![0];
    while seeds.len() < size {
        let sum = 2 * seeds.len() - 1;
        seeds = seeds.iter().flat_map(|&seed| [seed, sum - seed]).collect();
    }
    seeds
        .into_iter()
        .map(|seed| (seed < size).then_some(seed))
        .collect()
}

impl BracketDraw {
    /// `seats` are in the order of their seeds.
    pub fn of_seeds(seats: &[Seat]) -> Self {
        let order = seed_order(seats.len()).into_iter();
        Self {
            slots: order.map(|seed| Some(seats[seed?])).collect(),
            exchanges: Vec::new(),
        }
    }
}

impl Bracket {
    /// `None` for a format that has no bracket.
    pub fn new(format: FormatSettings, draw: BracketDraw) -> Option<Self> {
        let field = draw.slots.iter().map(|seat| seat.map(Feed::Seed)).collect();
        let mut bracket = Self {
            draw,
            fixtures: Vec::new(),
        };
        match format {
            FormatSettings::Knockout { has_third_place } => {
                bracket.add_single(field, has_third_place)
            }
            FormatSettings::Double { has_reset } => bracket.add_double(field, has_reset),
            FormatSettings::Swiss { .. } | FormatSettings::League { .. } => return None,
        }
        for places in bracket.draw.exchanges.clone() {
            bracket.exchange(places);
        }
        bracket.link();
        Some(bracket)
    }

    /// The rounds of its main bracket.
    pub fn rounds(&self) -> u32 {
        self.draw.slots.len().ilog2()
    }

    fn add_single(&mut self, mut field: RoundFeeds, has_third_place: bool) {
        let mut beaten = RoundFeeds::new();
        for number in 1..=field.len().ilog2() {
            if field.len() == 2 && has_third_place {
                self.add_round(Stage::ThirdPlace, 1, beaten);
            }
            (field, beaten) = self.add_round(Stage::Main, number, field);
        }
    }

    /// With `has_reset`, the last fixture is the grand final that may not be needed.
    fn add_double(&mut self, field: RoundFeeds, has_reset: bool) {
        let (mut unbeaten, mut survivors) = self.add_round(Stage::Main, 1, field);
        for j in 1..=unbeaten.len().ilog2() {
            let beaten;
            (unbeaten, beaten) = self.add_round(Stage::Main, j + 1, unbeaten);
            (survivors, _) = self.add_round(Stage::Losers, 2 * j - 1, survivors);
            let mask = drop_mask(j, beaten.len());
            let dropped = (0..beaten.len()).map(|at| beaten[at ^ mask]);
            let field = dropped.interleave(survivors).collect();
            (survivors, _) = self.add_round(Stage::Losers, 2 * j, field);
        }
        let (winner, loser) = self.add_round(Stage::GrandFinal, 1, [unbeaten, survivors].concat());
        if has_reset {
            self.add_round(Stage::GrandFinal, 2, [loser, winner].concat());
        }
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
        let (round, first) = (Round { stage, number }, self.fixtures.len());
        let meet = |(position, (a, b)): (usize, (Option<Feed>, Option<Feed>))| {
            let Some(feeds) = a.zip(b).map(Into::into) else {
                return (a.or(b), None);
            };
            let id = MatchId::from_index(self.fixtures.len());
            self.fixtures.push(BracketMatch {
                round,
                position,
                board: (id.index() - first + 1) as u32,
                feeds,
                winner_goes_to: None,
                loser_goes_to: None,
            });
            (Some(Feed::Winner(id)), Some(Feed::Loser(id)))
        };
        field.into_iter().tuples().enumerate().map(meet).unzip()
    }

    fn exchange(&mut self, [a, b]: [BracketPlace; 2]) {
        let index = |place: BracketPlace| {
            let mut fixtures = self.fixtures.iter();
            fixtures.position(|one| (one.round, one.position) == (place.round, place.position))
        };
        if let Some(indices) = index(a).zip(index(b))
            && let Ok([of_a, of_b]) = self.fixtures.get_disjoint_mut(indices.into())
        {
            std::mem::swap(&mut of_a.feeds[a.side], &mut of_b.feeds[b.side]);
        }
    }

    /// Tells each match where its winner and its loser go.
    fn link(&mut self) {
        for id in (0..self.fixtures.len()).map(MatchId::from_index) {
            for feed in self.fixture(id).feeds {
                match feed {
                    Feed::Seed(_) => {}
                    Feed::Winner(from) => self.fixtures[from.index()].winner_goes_to = Some(id),
                    Feed::Loser(from) => self.fixtures[from.index()].loser_goes_to = Some(id),
                }
            }
        }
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
