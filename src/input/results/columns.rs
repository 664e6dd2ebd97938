//! Which column of a results file holds what.

use itertools::Itertools;

use super::Destination;
use crate::error::{Error, Result};
use crate::input::table::titles::{choose_by_number, is_called, locate, normalise};
use crate::message::Setting;
use crate::model::definition::Override;
use crate::model::words::{excerpt, first_few, fold, same_name};
use crate::model::{Named, SideOrder, named_enum};

named_enum! {
    /// A meaning that a column of a results file can have.
    ResultField {
        Match = "match",
        A = "a",
        B = "b",
        AScore = "a_score",
        BScore = "b_score",
        Score = "score",
        Result = "result",
        Winner = "winner",
        Loser = "loser",
        WinnerScore = "winner_score",
        LoserScore = "loser_score",
        Status = "status",
        Date = "date", Time = "time", ScheduledOn = "scheduled_on",
    }
}

impl ResultField {
    /// The position of the mapping that names this field.
    fn position_in(self, maps: &[Override]) -> Option<usize> {
        maps.iter().position(|map| same_name(&map.key, self.name()))
    }

    /// The normalised titles that mean this field, the best first.
    fn titles(self) -> &'static str {
        match self {
            Self::Match => "match matchno matchnumber",
            Self::A => {
                "a aname hometeam home player1 playera team1 teama fighter1 fightera p1 white \
                 modela player team"
            }
            Self::B => {
                "b bname awayteam away visitor visitors player2 playerb team2 teamb fighter2 fighterb p2 \
                 black modelb opponent"
            }
            Self::AScore => {
                "ascore scorea homescore homegoals fthg score1 player1score team1score p1score \
                 scorehome goalshome hg goals1 team1goals whitescore teamscore teamgoals playerscore \
                 gf goalsfor scorefor pointsfor pf runsfor for scored"
            }
            Self::BScore => {
                "bscore scoreb awayscore awaygoals ftag score2 player2score team2score p2score \
                 scoreaway goalsaway ag goals2 team2goals blackscore visitorscore visitorgoals opponentscore \
                 opponentgoals oppscore ga goalsagainst scoreagainst pointsagainst pa runsagainst against conceded"
            }
            Self::Score => "score",
            Self::Result => "result outcome",
            Self::Winner => "winner winnername",
            Self::Loser => "loser losername",
            Self::WinnerScore => {
                "winnerscore winningscore wscore winnergoals winnerpoints winnerpts"
            }
            Self::LoserScore => "loserscore losingscore lscore losergoals loserpoints loserpts",
            Self::Status => "status",
            Self::Date => {
                "date playedon playedat matchdate gamedate tourneydate utcdate datetime timestamp"
            }
            Self::Time => "time kickoff starttime",
            Self::ScheduledOn => "scheduledon",
        }
    }
}

/// The header of a results file, and the column of each field.
pub struct ResultColumns {
    pub titles: Vec<String>,
    /// The column of each field, indexed by `ResultField`.
    positions: Vec<Option<usize>>,
    /// The columns for a third fighter or a partner, which a match cannot have.
    pub extra_fighters: Vec<usize>,
    /// Whether a score such as `3-1` starts with the away side's.
    pub is_away_first: bool,
}

/// The first candidate header that says who played and how it ended, and the index of the row after it.
pub fn find(
    headers: Vec<(Vec<String>, usize)>,
    maps: &[Override],
    destination: Destination,
) -> Result<(ResultColumns, usize)> {
    let names = || ResultField::ALL.iter().map(|field| field.name());
    let is_unknown = |key: &&String| ResultField::from_name(&fold(key)).is_none();
    if let Some(key) = maps.iter().map(|map| &map.key).find(is_unknown) {
        let cause = message!("{}: a result has no field `{}`", Setting::Map, key);
        return Err(Error::usage(cause).suggest(key, names()));
    }
    let widest = headers.iter().rev().max_by_key(|(titles, _)| titles.len());
    let seen = widest.map(|(titles, _)| {
        let titles = titles.iter().map(|title| excerpt(title));
        format!("its columns are {}", first_few(titles, 30))
    });
    let untitled = || {
        let who = match destination {
            Destination::Tournament => "`a` and `b` or `match`",
            Destination::History => "`a` and `b`",
        };
        let how = "`a_score` and `b_score` or `result`; or `winner` and `loser`";
        Error::failed("no row of titles says who played and how it ended")
            .details(seen)
            .hint(format!("a results file has {who}, with {how}"))
            .hint(message!(
                "{} names a column for a field, as in {}",
                Setting::Map,
                Setting::Map.with("a=Red")
            ))
    };
    let (columns, next) = headers
        .into_iter()
        .filter_map(|(titles, next)| Some((ResultColumns::new(titles, maps, destination)?, next)))
        .find(|(columns, _)| columns.suffice())
        .ok_or_else(untitled)?;
    Ok((columns.check_titles(maps)?, next))
}

impl ResultColumns {
    /// `None` unless every column that `maps` names is there.
    fn new(titles: Vec<String>, maps: &[Override], destination: Destination) -> Option<Self> {
        let mapped = |map: &Override| locate(&titles, &map.value);
        let taken: Vec<usize> = maps.iter().map(mapped).collect::<Option<_>>()?;
        let normalised = titles.iter().map(|title| normalise(title)).collect_vec();
        let called = |word: &'static str| {
            let columns = normalised.iter().positions(move |title| title == word);
            columns.filter(|column| !taken.contains(column))
        };
        let two_scores: Option<[usize; 2]> = called("score").collect_array();
        let position = |field: &ResultField| match (field.position_in(maps), field, two_scores) {
            (_, ResultField::Match, _) if destination == Destination::History => None,
            (Some(at), ..) => Some(taken[at]),
            (None, ResultField::AScore, Some([first, _])) => Some(first),
            (None, ResultField::BScore, Some([_, second])) => Some(second),
            (None, ResultField::Score, Some(_)) => None,
            _ => field.titles().split(' ').flat_map(called).next(),
        };
        let positions = ResultField::ALL.iter().map(position).collect();
        let mut columns = Self {
            positions,
            titles,
            extra_fighters: Vec::new(),
            is_away_first: false,
        };
        // As in `score,opponent_score`.
        use ResultField::{AScore, BScore, Score};
        if columns.has(&[BScore, Score]) && !columns.has(&[AScore]) {
            columns.positions.swap(AScore as usize, Score as usize);
        }
        columns.keep_scores_with_names(&normalised, &taken);
        columns.extra_fighters = columns
            .unused()
            .filter(|at| columns.is_of_another_fighter(&normalised, *at))
            .collect();
        Some(columns)
    }

    pub fn unused(&self) -> impl Iterator<Item = usize> {
        (0..self.titles.len()).filter(|at| !self.positions.contains(&Some(*at)))
    }

    /// Whether a column names an extra fighter: `player3` beside `player2`, `team_c` beside `team_b`, or `loser2`.
    fn is_of_another_fighter(&self, normalised: &[String], column: usize) -> bool {
        use ResultField::{A, B, Loser, Winner};
        let title = &normalised[column];
        let title_of = |field| Some(&normalised[self.position(field)?]);
        let mut sides = [A, B, Winner, Loser].into_iter().filter_map(title_of);
        let follows = |side: &String| {
            let next = [
                side.contains('2').then(|| side.replace('2', "3")),
                side.strip_suffix('b').map(|stem| format!("{stem}c")),
                Some(format!("{side}2")),
            ];
            next.iter().flatten().contains(title)
        };
        title.ends_with("partner") || title.ends_with("teammate") || sides.any(follows)
    }

    /// Swaps columns where the titles or the mappings put the sides the other way round from the scores.
    fn keep_scores_with_names(&mut self, normalised: &[String], mapped: &[usize]) {
        use ResultField::*;
        let (Some(a), Some(b)) = (self.position(A), self.position(B)) else {
            return;
        };
        let is_title_of = |column: usize, field: ResultField| {
            let mut titles = field.titles().split_whitespace();
            titles.contains(&*normalised[column])
        };
        let is_numbered = |column: usize| normalised[column].contains(['1', '2']);
        let (Some(of_a), Some(of_b)) = (self.position(AScore), self.position(BScore)) else {
            // A score such as `107-119` follows the order of the name columns, though in chess White's comes first.
            let is_of_venue =
                normalised[a].starts_with("home") && !mapped.contains(&a) && !mapped.contains(&b);
            if is_of_venue && b < a {
                self.positions.swap(A as usize, B as usize);
                self.is_away_first = true;
            }
            return;
        };
        let goes_by_order =
            normalised[of_a] == normalised[of_b] || is_numbered(of_a) && !is_numbered(a);
        let is_turned = match goes_by_order {
            true => (a < b) != (of_a < of_b),
            false => is_title_of(a, B) || is_title_of(b, A),
        };
        if is_turned && !mapped.contains(&of_a) && !mapped.contains(&of_b) {
            self.positions.swap(AScore as usize, BScore as usize);
        }
    }

    /// Whether the user has mapped every field by column number. The file may then have no header at all.
    pub fn are_only_numbered(&self, maps: &[Override]) -> bool {
        let is_a_number =
            |map: &Override| !self.titles.iter().any(|title| is_called(title, &map.value));
        maps.iter().all(is_a_number) && self.positions.iter().flatten().count() == maps.len()
    }

    pub fn position(&self, field: ResultField) -> Option<usize> {
        self.positions[field as usize]
    }

    pub fn has(&self, fields: &[ResultField]) -> bool {
        fields.iter().all(|field| self.position(*field).is_some())
    }

    pub fn side_order(&self) -> SideOrder {
        let starts = ["home", "away", "visitor", "white", "black"];
        let is_fixed = |title: &str| {
            starts
                .iter()
                .any(|start| normalise(title).starts_with(start))
        };
        match self.title(ResultField::A).zip(self.title(ResultField::B)) {
            Some((a, _)) if is_fixed(a) => SideOrder::Fixed,
            Some(_) if !self.has_opponents() => SideOrder::Usual,
            _ => SideOrder::Free,
        }
    }

    /// Whether rows list a fighter and its opponent, with the result from the first one's side.
    pub fn has_opponents(&self) -> bool {
        let title = self.title(ResultField::B).map(normalise);
        let starts = ["opp", "vs", "versus", "against", "foe"];
        title.is_some_and(|title| starts.iter().any(|start| title.starts_with(start)))
    }

    pub fn title(&self, field: ResultField) -> Option<&str> {
        Some(&self.titles[self.position(field)?])
    }

    fn suffice(&self) -> bool {
        use ResultField::*;
        let says_who = self.has(&[A, B]) || self.has(&[Match]);
        let has_outcome = self.has(&[Score]) || self.has(&[Result]) || self.has(&[Winner]);
        let says_how = has_outcome || self.has(&[AScore, BScore]);
        says_who && says_how || self.has(&[Winner, Loser])
    }

    /// Fails if a field's title appears twice, since nothing says which column is meant.
    fn check_titles(self, maps: &[Override]) -> Result<Self> {
        for &field in ResultField::ALL {
            let is_guessed = field.position_in(maps).is_none() && field != ResultField::Time;
            let Some(column) = self.position(field).filter(|_| is_guessed) else {
                continue;
            };
            let is_twin =
                |other: &usize| normalise(&self.titles[*other]) == normalise(&self.titles[column]);
            if let Some(twin) = self.unused().find(is_twin) {
                let (first, second) = (column + 1, twin + 1);
                let cause = format!("columns {first} and {second} could both be `{field}`");
                return Err(Error::failed(cause).hint(choose_by_number(field.name(), first)));
            }
        }
        Ok(self)
    }
}
