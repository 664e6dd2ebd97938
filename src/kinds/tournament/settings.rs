//! What a tournament is played under, besides its rules: the format, and what wins it.

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::kinds::SeedBy;
use crate::message::Setting;
use crate::model::words::{count, thousands};
use crate::model::{Points, Side, in_points, named_enum};

const MOST_GAMES: u32 = 999;
const MOST_ROUNDS: u32 = 99;
const MOST_LEGS: u32 = 100;
const MOST_MATCHES: u64 = 2_500_000;
pub const MOST_STATIONS: u32 = 1000;

named_enum! {
    /// The four ways in which a tournament pairs and ranks its fighters.
    TournamentFormat { Knockout = "knockout", Double = "double", Swiss = "swiss", League = "league" }
}

named_enum! {
    /// A way to rank fighters who are level on points.
    Tiebreak {
        Buchholz = "buchholz", BuchholzCut1 = "buchholz-cut-1",
        SonnebornBerger = "sonneborn-berger",
        Wins = "wins",
        ScoreDifference = "score-difference",
                ScoreFor = "score-for",
        ScoreRatio = "score-ratio",
        HeadToHead = "head-to-head",
    }
}

/// The checked settings of a tournament, with defaults filled in.
#[derive(Clone, Debug, PartialEq)]
pub struct TournamentSettings {
    pub shape: FormatSettings,
    pub best_of: u32,
    /// For the final of a bracket, if that has a length of its own.
    pub finals_best_of: Option<u32>,
    /// Nothing is simulated.
    pub is_manual: bool,
    /// Each round of a Swiss waits until somebody asks for its pairs.
    pub is_held: bool,
    pub stations: Option<Stations>,
    /// The first rounds of a Swiss from a file, which wait for their pairs as if it were held.
    pub given_rounds: u32,
    /// The top seed's side in round 1 of a Swiss.
    pub first_side: Side,
    /// What people call side a and side b.
    pub sides: Option<[String; 2]>,
    /// How the opening field was seeded, and so how a latecomer is.
    pub seed_by: Option<SeedBy>,
    /// Whether the seeds are a ranking, so that an upset means something.
    pub has_ranked_seeds: bool,
    /// A bracket has neither points nor tie-breaks.
    pub points: Points,
    pub tiebreaks: Vec<Tiebreak>,
    /// The engine version that the battle began with, and is played to its end with.
    pub engine_version: u32,
}

/// The tables, courts or consoles that matches are played at. The groups of an event each have their own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stations {
    pub first: u32,
    pub count: u32,
}

/// A format, with the settings that only it has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FormatSettings {
    Knockout { has_third_place: bool },
    Double { has_reset: bool },
    Swiss { rounds: u32 },
    League { legs: u32 },
}

/// The settings as the user gave them. Those of other formats are ignored.
#[derive(Clone, Debug, Default)]
pub struct TournamentOptions {
    pub best_of: Option<u32>,
    pub finals_best_of: Option<u32>,
    pub is_manual: bool,
    pub has_third_place: bool,
    pub has_no_reset: bool,
    pub rounds: Option<u32>,
    pub legs: Option<u32>,
    pub points: Option<Points>,
    /// In hundredths.
    pub bye_points: Option<i64>,
    pub first_side: Option<Side>,
    pub sides: Option<[String; 2]>,
    pub is_held: bool,
    pub stations: Option<Stations>,
    pub seed_by: Option<SeedBy>,
    pub tiebreaks: Vec<Tiebreak>,
}

pub fn read_sides(text: &str) -> Result<[String; 2], &'static str> {
    let names = text
        .split(',')
        .map(|name| name.trim().to_owned())
        .collect_array();
    let are_two = |[a, b]: &[String; 2]| a != b && !a.is_empty() && !b.is_empty();
    names
        .filter(are_two)
        .ok_or("give two different names with a comma between them, as in White,Black")
}

impl TournamentFormat {
    /// Whether losing puts a fighter out, so that every match needs a winner.
    pub fn is_bracket(self) -> bool {
        match self {
            Self::Knockout | Self::Double => true,
            Self::Swiss | Self::League => false,
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Knockout => "knockout",
            Self::Double => "double knockout",
            Self::Swiss => "Swiss",
            Self::League => "league",
        }
    }

    pub fn most_fighters(self) -> usize {
        match self {
            Self::Knockout | Self::Double => 65_536,
            Self::Swiss => 2048,
            Self::League => 1024,
        }
    }

    pub fn check_size(self, size: usize) -> Result<()> {
        let most = self.most_fighters();
        if size <= most {
            return Ok(());
        }
        let (title, most, size) = (self.title(), thousands(most), thousands(size));
        Err(Error::usage(format!(
            "a {title} has at most {most} fighters, and this one would have {size}"
        ))
        .hint(message!(
            "take fewer with {}, {} or {}",
            Setting::Challengers,
            Setting::Where,
            Setting::PickFile
        )))
    }
}

impl TournamentSettings {
    /// Checks the options, and fills in the format's defaults.
    pub fn new(format: TournamentFormat, options: &TournamentOptions, size: usize) -> Result<Self> {
        use Tiebreak::*;
        let shape = match format {
            TournamentFormat::Knockout => FormatSettings::Knockout {
                has_third_place: options.has_third_place && size >= 4,
            },
            TournamentFormat::Double => FormatSettings::Double {
                has_reset: !options.has_no_reset,
            },
            TournamentFormat::Swiss => FormatSettings::Swiss {
                rounds: options.rounds.unwrap_or(size.next_power_of_two().ilog2()),
            },
            TournamentFormat::League => FormatSettings::League {
                legs: options.legs.unwrap_or(1),
            },
        };
        let (win, tie, tiebreaks): (_, _, &[_]) = match format {
            TournamentFormat::Knockout | TournamentFormat::Double => (0, 0, &[]),
            TournamentFormat::Swiss => (100, 50, &[Buchholz, SonnebornBerger, Wins]),
            TournamentFormat::League => (300, 100, &[ScoreDifference, ScoreFor, HeadToHead]),
        };
        let points = options.points.unwrap_or(Points::new([win, tie, 0]));
        let settings = Self {
            shape,
            is_held: options.is_held,
            given_rounds: 0,
            first_side: options.first_side.unwrap_or(Side::A),
            sides: options.sides.clone(),
            stations: options.stations,
            seed_by: options.seed_by.clone(),
            has_ranked_seeds: matches!(options.seed_by, Some(SeedBy::History | SeedBy::Formula(_))),
            best_of: options.best_of.unwrap_or(1),
            finals_best_of: options.finals_best_of,
            is_manual: options.is_manual,
            points: Points {
                bye: options.bye_points.unwrap_or(points.win),
                ..points
            },
            tiebreaks: match &options.tiebreaks[..] {
                [] => tiebreaks.to_vec(),
                given => given.to_vec(),
            },
            engine_version: format.kind().engine_version,
        };
        settings.check(size).map(|()| settings)
    }

    pub fn format(&self) -> TournamentFormat {
        match self.shape {
            FormatSettings::Knockout { .. } => TournamentFormat::Knockout,
            FormatSettings::Double { .. } => TournamentFormat::Double,
            FormatSettings::Swiss { .. } => TournamentFormat::Swiss,
            FormatSettings::League { .. } => TournamentFormat::League,
        }
    }

    pub fn side_names(&self) -> [&str; 2] {
        self.sides.as_ref().map_or(["a", "b"], |[a, b]| [a, b])
    }

    /// In release 2, a Swiss is paired by least cost and has tie-breaks of its own, a bye counts as soon as it is given,
    /// and a place that all forfeit is shared.
    pub fn is_of_release_2(&self) -> bool {
        self.engine_version == 1
    }

    /// The number of matches if nobody withdraws and no grand final is played twice.
    pub fn planned_matches(&self, size: usize) -> u64 {
        let size = size as u64;
        match self.shape {
            FormatSettings::Knockout { has_third_place } => size - 1 + u64::from(has_third_place),
            FormatSettings::Double { .. } => 2 * size - 2,
            FormatSettings::Swiss { rounds } => u64::from(rounds) * (size / 2),
            FormatSettings::League { legs } => u64::from(legs) * size * (size - 1) / 2,
        }
    }

    /// `A Swiss of 12, in 4 rounds, best of 3`. The size and the rounds may have been amended.
    pub fn summary(&self, size: usize, swiss_rounds: Option<u32>) -> String {
        let shape = match self.shape {
            FormatSettings::Knockout { has_third_place } => {
                has_third_place.then(|| "with a match for third place".into())
            }
            FormatSettings::Double { has_reset } => {
                (!has_reset).then(|| "with one grand final".into())
            }
            FormatSettings::Swiss { .. } => {
                swiss_rounds.map(|rounds| format!("in {}", count(rounds, "round")))
            }
            FormatSettings::League { legs } => (legs > 1).then(|| format!("in {legs} legs")),
        };
        let games = (self.best_of > 1).then(|| format!("best of {}", self.best_of));
        let finals = self
            .finals_best_of
            .map(|games| format!("the final best of {games}"));
        let field = format!("A {} of {}", self.format().title(), thousands(size));
        [Some(field), shape, games, finals]
            .into_iter()
            .flatten()
            .join(", ")
    }

    /// Each setting with its name, for comparing two tournaments.
    pub fn named_values(&self) -> Vec<(&'static str, String)> {
        let of_format = match self.shape {
            FormatSettings::Knockout { has_third_place } => {
                ("third_place", has_third_place.to_string())
            }
            FormatSettings::Double { has_reset } => ("reset", has_reset.to_string()),
            FormatSettings::Swiss { rounds } => ("rounds", rounds.to_string()),
            FormatSettings::League { legs } => ("legs", legs.to_string()),
        };
        let mut values = vec![
            ("best_of", self.best_of.to_string()),
            ("manual", self.is_manual.to_string()),
            of_format,
        ];
        values.extend(
            self.finals_best_of
                .map(|games| ("finals_best_of", games.to_string())),
        );
        if !self.format().is_bracket() {
            values.push(("points", self.points.to_string()));
            values.extend(
                (self.points.bye != self.points.win)
                    .then(|| ("bye_points", in_points(self.points.bye).to_string())),
            );
            values.push(("tiebreak", self.tiebreaks.iter().join(",")));
        }
        values
    }

    fn check(&self, size: usize) -> Result<()> {
        self.format().check_size(size)?;
        let of_finals = self
            .finals_best_of
            .map(|games| (Setting::FinalsBestOf, games));
        for (setting, games) in itertools::chain([(Setting::BestOf, self.best_of)], of_finals) {
            if games.is_multiple_of(2) || games > MOST_GAMES {
                let hint = message!("give {} an odd number from 1 to {MOST_GAMES}", setting);
                return Err(
                    Error::usage(format!("a match cannot be the best of {games}")).hint(hint),
                );
            }
        }
        if !(0..=self.points.win).contains(&self.points.bye) {
            let (bye, win) = (in_points(self.points.bye), in_points(self.points.win));
            let hint = message!(
                "give {} a number from 0 to {win}, which a win is worth",
                Setting::ByePoints
            );
            return Err(Error::usage(format!("a bye cannot be worth {bye}")).hint(hint));
        }
        if let Some(Stations { first, count }) = self.stations
            && (count == 0 || first.saturating_add(count - 1) > MOST_STATIONS)
        {
            let hint = message!(
                "give {} a number from 1 to {MOST_STATIONS}",
                Setting::Stations
            );
            return Err(Error::usage(format!("there cannot be {count} stations")).hint(hint));
        }
        let mut repeated = self.tiebreaks.iter().duplicates_by(|one| one.to_string());
        if let Some(twice) = repeated.next() {
            let cause = message!("{} names {twice} twice", Setting::Tiebreak);
            return Err(Error::usage(cause).hint("name each once"));
        }
        let (setting, noun, number, most) = match self.shape {
            FormatSettings::Knockout { .. } | FormatSettings::Double { .. } => return Ok(()),
            FormatSettings::Swiss { rounds } => {
                (Setting::Rounds, "round", rounds, most_swiss_rounds(size))
            }
            FormatSettings::League { legs } => (Setting::Legs, "leg", legs, most_legs(size)),
        };
        if (1..=most).contains(&number) {
            return Ok(());
        }
        let (title, fighters) = (self.format().title(), count(size, "fighter"));
        let given = count(number, noun);
        let cause = format!("a {title} of {fighters} cannot have {given}");
        Err(Error::usage(cause).hint(message!("give {} a number from 1 to {most}", setting)))
    }
}

/// By then everyone has met everyone.
pub fn most_swiss_rounds(size: usize) -> u32 {
    MOST_ROUNDS.min((size as u32 - 1) | 1)
}

pub fn most_legs(size: usize) -> u32 {
    MOST_LEGS.min((MOST_MATCHES / (size * (size - 1) / 2) as u64) as u32)
}
