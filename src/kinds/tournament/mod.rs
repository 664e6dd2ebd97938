//! Tournaments: knockouts, double knockouts, Swiss and leagues. They are one engine with one set of
//! tables, in which a format only pairs and ranks.

pub mod amendment_rows;
mod amendment_wording;
mod best_of_the_rest;
mod drawing;
#[deny(clippy::disallowed_methods, clippy::disallowed_types)]
pub mod engine;
pub mod entry;
pub mod entry_rows;
mod explanation;
mod field;
mod fixtures;
mod groups;
mod match_lists;
mod narration;
mod overview;
pub mod past;
pub mod qualifying;
mod report;
pub mod rows;
pub mod seeding;
pub mod settings;
mod spread;
mod standings;
#[cfg(test)]
mod tests;
pub mod trf;
mod wording;

use std::ops::Range;
use std::time::Duration;

use itertools::Itertools;

use self::engine::entrants::Identity;
use self::engine::log::Entry;
use self::engine::swiss_pairing::RoundPairs;
use self::engine::{StoredInputs, TournamentEngine};
pub use self::fixtures::{Fixture, Fixtures, fixtures};
use self::narration::TournamentNarrator;
pub use self::overview::{MatchView, Overview};
pub use self::report::table_sections;
use self::rows::TABLES;
use self::seeding::NewTournament;
use self::settings::{TournamentFormat, TournamentSettings};
use super::duels::{self, Contestants, definition};
use super::{
    Battle, BattleOptions, ChosenField, Engine, FieldDefaults, Kind, Plan, Preparation, SetupFacts,
    TournamentOptions, Turnout,
};
use crate::error::{Error, Result};
use crate::message::Setting;
use crate::model::definition::Source;
use crate::model::{Fighter, FighterRef, RosterKind, Seed, Setup};
use crate::rules::{Cast, DryRun, Rules};
use crate::scenario::Intervention;
use crate::store::{Batch, Store};

/// A larger tournament is narrated only on request.
const MOST_NARRATED_FIGHTERS: usize = 64;
const MOST_NARRATED_MATCHES: u64 = 500;

pub(super) static KNOCKOUT: Kind = Kind {
    name: "knockout",
    about: "Lose once and you are out",
    aliases: &["bracket", "single-elimination"],
    settings: &[
        definition::SETTINGS,
        SETTINGS,
        &[Setting::ThirdPlace, Setting::FinalsBestOf],
    ],
    prepare: Some(|store, options, earlier| {
        prepare(TournamentFormat::Knockout, store, options, earlier)
    }),
    ..TOURNAMENT
};

pub(super) static DOUBLE: Kind = Kind {
    name: "double",
    about: "A knockout with a second chance",
    aliases: &["double-elimination"],
    settings: &[
        definition::SETTINGS,
        SETTINGS,
        &[Setting::NoReset, Setting::FinalsBestOf],
    ],
    prepare: Some(|store, options, earlier| {
        prepare(TournamentFormat::Double, store, options, earlier)
    }),
    ..TOURNAMENT
};

pub(super) static SWISS: Kind = Kind {
    name: "swiss",
    about: "A few rounds, each against your equals",
    tables: &TABLES,
    settings: &[
        definition::SETTINGS,
        SETTINGS,
        &[
            Setting::Rounds,
            Setting::Hold,
            Setting::FirstSide,
            Setting::ByePoints,
            Setting::Points,
            Setting::Tiebreak,
        ],
    ],
    sections: &[
        "standings",
        "cross_table",
        "fixtures",
        "pairings",
        "explanation",
        "matches",
        "entries",
        "fights",
    ],
    prepare: Some(|store, options, earlier| {
        prepare(TournamentFormat::Swiss, store, options, earlier)
    }),
    ..TOURNAMENT
};

pub(super) static LEAGUE: Kind = Kind {
    name: "league",
    about: "Everyone meets everyone, for points",
    aliases: &["round-robin"],
    engine_version: 1,
    settings: &[
        definition::SETTINGS,
        SETTINGS,
        &[Setting::Legs, Setting::Points, Setting::Tiebreak],
    ],
    sections: &[
        "standings",
        "cross_table",
        "fixtures",
        "pairings",
        "matches",
        "entries",
        "fights",
    ],
    prepare: Some(|store, options, earlier| {
        prepare(TournamentFormat::League, store, options, earlier)
    }),
    ..TOURNAMENT
};

const SETTINGS: &[Setting] = {
    use Setting::*;
    &[
        Groups, FromBattle, FromEvent, Advance, Best, SeedBy, Simulated, BestOf, Manual, NextRound,
        Stations, Sides,
    ]
};

/// What the four formats share.
const TOURNAMENT: Kind = Kind {
    name: "",
    about: "",
    aliases: &[],
    step_noun: "step",
    engine_version: 2,
    tables: TABLES.split_at(TABLES.len() - 1).0,
    settings: &[],
    prepare: None,
    redefine,
    definition_with: definition::with_values,
    setup_facts,
    check_entries: Some(entry::check),
    has_odds: true,
    eliminates: false,
    sections: &[
        "standings",
        "bracket",
        "fixtures",
        "pairings",
        "matches",
        "entries",
        "fights",
    ],
    watching_pace: Duration::from_millis(1200),
    recall: |store, battle| Ok(Box::new(TournamentPlan::recall(store, battle)?)),
    lengthen: None,
    progress: Some(past::progress),
    duels: Some(past::duels),
    report: report::report,
    outcome: report::outcome,
    narrator: TournamentNarrator::after,
};

fn prepare<'a>(
    format: TournamentFormat,
    store: &Store,
    options: &'a BattleOptions,
    earlier: &[Battle],
) -> Result<Preparation<'a>> {
    let qualifiers = qualifying::qualifiers(store, earlier, options.advance, options.best)?;
    let settings = qualifying::settings_of(store, earlier)?;
    let (mut tournament, mut rules) = (options.tournament.clone(), options.rules.clone());
    let best_of = settings.iter().map(|one| one.best_of).all_equal_value();
    tournament.best_of = tournament.best_of.or(best_of.ok());
    if rules.is_none() {
        tournament.is_manual |= !settings.is_empty() && settings.iter().all(|one| one.is_manual);
        rules = match tournament.is_manual {
            true => Some(Rules::names_only()),
            false => qualifying::shared_rules(earlier)?,
        };
    }
    let defaults = FieldDefaults {
        roster_kind: match tournament.is_manual {
            true => RosterKind::Results,
            false => RosterKind::Participants,
        },
        roster: earlier.first().and_then(|first| first.roster_name.clone()),
        rules,
        turnout: match &qualifiers[..] {
            [] => Turnout::Everyone,
            some => Turnout::Only(some.iter().map(|one| FighterRef::Id(one.fighter)).collect()),
        },
        needs_no_set_up: false,
    };
    let plan = move |mut field: ChosenField| {
        let new = NewTournament {
            format,
            options: tournament.clone(),
            qualifiers: &qualifiers,
        };
        new.seed_field(&mut field, options.groups.is_some())?;
        let casts = match options.groups {
            Some(count) => groups::deal(&field.cast, &field.roster.attributes, &tournament, count)?,
            None => vec![(field.cast, tournament.clone())],
        };
        let planned = |(cast, options): (Cast, TournamentOptions)| {
            let settings = new.settings(&options, &cast, field.warnings)?;
            Ok(plan(Contestants::new(cast, field.roster), settings))
        };
        casts.into_iter().map(planned).collect()
    };
    Ok(Preparation::NeedsField(defaults, Box::new(plan)))
}

fn redefine(
    store: &Store,
    parent: &Battle,
    source: Source,
    changes: &Intervention,
    step: u64,
) -> Result<(String, Vec<Error>)> {
    if TournamentSettings::read(store, parent)?.is_manual {
        let cause = format!("people play battle {parent}, so no rule or seed decides a match");
        return Err(Error::usage(cause).hint("fork it unchanged, and enter other results"));
    }
    definition::redefine(store, parent, source, changes, step)
}

fn setup_facts(store: &Store, battle: &Battle) -> Result<SetupFacts> {
    let values = TournamentSettings::read(store, battle)?.named_values();
    let prefixed = |(name, value)| (format!("tournament.{name}"), value);
    Ok(SetupFacts {
        values: values.into_iter().map(prefixed).collect(),
        entered: report::entered(store, battle)?,
    })
}

impl TournamentFormat {
    pub fn kind(self) -> &'static Kind {
        match self {
            Self::Knockout => &KNOCKOUT,
            Self::Double => &DOUBLE,
            Self::Swiss => &SWISS,
            Self::League => &LEAGUE,
        }
    }
}

#[derive(Clone)]
struct TournamentPlan {
    contestants: Contestants,
    settings: TournamentSettings,
    /// The fighters that it opens with. The contestants are those of today, with latecomers and new names.
    opening: Vec<Fighter>,
    /// `None` for a new tournament.
    stored: Option<StoredInputs>,
}

pub fn plan(contestants: Contestants, settings: TournamentSettings) -> Box<dyn Plan> {
    Box::new(TournamentPlan::new(contestants, settings))
}

impl TournamentPlan {
    fn new(contestants: Contestants, settings: TournamentSettings) -> Self {
        Self {
            opening: contestants.cast.fighters.clone(),
            contestants: contestants.keeping_strikes(),
            settings,
            stored: None,
        }
    }

    fn recall(store: &Store, battle: &Battle) -> Result<Self> {
        let entries = Entry::all(store, battle.id)?;
        let (contestants, opening) = field::recall(store, battle, &entries)?;
        Ok(Self {
            contestants: contestants.keeping_strikes(),
            opening,
            settings: TournamentSettings::read(store, battle)?,
            stored: Some(StoredInputs::read(store, battle, entries)?),
        })
    }

    fn engine(
        &self,
        seed: Seed,
        stored: Option<StoredInputs>,
    ) -> Result<(TournamentEngine, Option<RoundPairs>)> {
        let referees = self.contestants.referees(seed, self.matches());
        let opening = self.opening.iter().map(Identity::from).collect();
        TournamentEngine::start(self.settings.clone(), referees, opening, stored)
    }

    fn matches(&self) -> u64 {
        self.settings.planned_matches(self.opening.len())
    }

    /// The engine after `steps` steps. They are replayed, since that is what rebuilds the undo journal.
    fn after(mut self, battle: &Battle, steps: u64) -> Result<TournamentEngine> {
        let stored = self.stored.take();
        let (mut engine, _) = self.engine(battle.setup.seed, stored)?;
        match engine.catch_up(steps)? {
            true => Ok(engine),
            false => Err(Store::damaged(battle.id)),
        }
    }
}

impl Plan for TournamentPlan {
    fn setup(&self, seed: Seed) -> Result<Setup> {
        let kind = self.settings.format().kind();
        Ok(Setup {
            engine_version: self.settings.engine_version,
            cast_checksum: Some(Fighter::checksum(&self.opening)),
            ..self.contestants.setup(kind, seed, self.matches())?
        })
    }

    fn opening_bytes(&self) -> u64 {
        self.contestants.opening_bytes() + 2 * self.matches() * Batch::BYTES_A_ROW
    }

    fn estimated_rows(&self, steps: Range<u64>) -> u64 {
        let matches = steps.end - steps.start;
        if self.settings.is_manual {
            return 3 * matches;
        }
        let games = matches * u64::from(self.settings.best_of);
        2 * matches + games + self.contestants.rows_of_fights(games)
    }

    fn time_of_duels(&self) -> Duration {
        let games = self.matches() * u64::from(self.settings.best_of);
        let simulated = if self.settings.is_manual { 0 } else { games };
        DryRun::duration(&self.contestants.cast, simulated)
    }

    fn try_out(&self) -> Result<()> {
        self.contestants.try_out()
    }

    fn start(&self, seed: Seed) -> Result<(Box<dyn Engine>, Batch)> {
        // A stored tournament is started again only to be verified or forked.
        let stored = self.stored.clone().map(|stored| StoredInputs {
            verifies_pairings: true,
            ..stored
        });
        let (mut engine, pairs) = self.engine(seed, stored)?;
        let opening = engine.open(duels::rows::classes(&self.contestants.cast), pairs.as_ref());
        Ok((Box::new(engine), opening))
    }

    fn restore(&self, _: &Store, battle: &Battle) -> Result<Box<dyn Engine>> {
        Ok(Box::new(self.clone().after(battle, battle.steps)?))
    }

    fn has_chance(&self) -> bool {
        self.contestants.cast.rules.has_chance() || self.settings.format().is_bracket()
    }

    fn is_manual(&self) -> bool {
        self.settings.is_manual
    }

    fn is_narrated(&self) -> bool {
        self.contestants.cast.size() <= MOST_NARRATED_FIGHTERS
            && self.matches() <= MOST_NARRATED_MATCHES
    }
}
