//! Sets up a new battle and stores it. Nothing is written until all of it has been checked.

use std::ops::Range;
use std::time::Duration;

use itertools::Itertools;

use super::FrontEnd;
use super::cast::{self, CastOptions, SampleUse};
use super::find::{self, BattleRef};
use crate::error::{Error, Result};
use crate::kinds::{
    self, Battle, BattleOptions, ChosenField, Engine, Kind, Plan, Preparation, SeedBy, Turnout,
};
use crate::message::{Action, Setting};
use crate::model::{BattleId, Roster, Seed};
use crate::ratings::{Origins, Seeding};
use crate::rules::{Cast, Selection};
use crate::store::{Access, Batch, InputFile, NewBattle, Store, Writer};

/// All that the user has said of a new battle.
#[derive(Default)]
pub struct StartRequest<'a> {
    /// By default a ring, or a landscape if a scenario is given.
    pub kind: Option<&'static Kind>,
    pub seed: Option<Seed>,
    pub name: Option<&'a str>,
    pub event: Option<&'a str>,
    pub options: BattleOptions,
    pub roster: Option<&'a str>,
    pub condition: Option<&'a str>,
    pub selection: Option<Selection>,
    /// The battles whose best fighters go on to this one.
    pub from_battles: &'a [BattleRef],
    /// An event, all of whose battles are among those.
    pub from_event: Option<&'a str>,
    /// Whether seeding by history goes by simulated duels, even if the roster has real results.
    pub by_simulated: bool,
    /// The files that it is made from.
    pub files: &'a [InputFile],
    /// Asks how many of these are to be drawn, where there is somebody to ask.
    pub ask_size: Option<fn(&Cast) -> Result<usize>>,
}

/// A battle with its plan and its engine, ready for the next step.
pub struct LoadedBattle {
    pub battle: Battle,
    pub plan: Box<dyn Plan>,
    pub engine: Box<dyn Engine>,
}

/// Starts one battle, or one for each group. All are stored or none.
pub fn start(front: &dyn FrontEnd, request: &StartRequest) -> Result<(Store, Vec<LoadedBattle>)> {
    let seed = request
        .seed
        .unwrap_or_else(|| Seed(rand::random::<u32>().into()));
    let plans = plan(front, request, seed)?;
    let bytes = plans
        .iter()
        .map(|plan| estimated_bytes(&**plan))
        .fold_ok(0, u64::saturating_add)?;
    front.confirm_size(bytes)?;
    front.confirm_duels(
        plans
            .iter()
            .map(|plan| plan.time_of_duels())
            .fold(Duration::ZERO, Duration::saturating_add),
    )?;
    let open = || {
        front
            .open(Access::Create)
            .inspect(|_| front.battle_begins())
    };
    store_plans(plans, seed, request, open)
}

impl StartRequest<'_> {
    /// Groups are an event, which has their name unless it has its own.
    fn event(&self) -> Option<&str> {
        self.event
            .or(self.name.filter(|_| self.options.groups.is_some()))
    }

    /// The name of the battle with this index: `cup`, or of groups `cup-A` to `cup-Z`, `cup-AA` and so on.
    fn name_of(&self, index: usize) -> Option<String> {
        if self.options.groups.is_none() {
            return self.name.map(str::to_owned);
        }
        let letter = |number: usize| char::from(b'A' + (number % 26) as u8);
        let letters = (index / 26)
            .checked_sub(1)
            .map(letter)
            .into_iter()
            .chain([letter(index)]);
        Some(format!(
            "{}-{}",
            self.name.or(self.event)?,
            String::from_iter(letters)
        ))
    }
}

/// The kind that is meant where none is named.
pub fn usual_kind(has_scenario: bool) -> &'static Kind {
    let of_scenarios = kinds::taking(Setting::Scenario).filter(|_| has_scenario);
    of_scenarios.unwrap_or(kinds::ALL[0])
}

fn plan(front: &dyn FrontEnd, request: &StartRequest, seed: Seed) -> Result<Vec<Box<dyn Plan>>> {
    if request.options.groups.is_some() && request.event().is_none() {
        let hint = message!(
            "give {}, and they are called cup-A, cup-B and so on",
            Setting::Event.with("cup")
        );
        return Err(Error::usage("groups need a name").hint(hint));
    }
    let kind = request
        .kind
        .unwrap_or(usual_kind(request.options.scenario.is_some()));
    let Some(prepare) = kind.prepare else {
        let hint = message!("use `{}`", Action::ImportResults(None));
        return Err(Error::usage("results are imported, and not played").hint(hint));
    };
    let store = &front.open(Access::Change)?;
    let preparation = store.in_snapshot(|| {
        check_name_is_free(store, request.name_of(0).as_deref())?;
        let named = request
            .from_battles
            .iter()
            .map(|named| find::battle(store, named));
        let mut earlier: Vec<Battle> = named.try_collect()?;
        if let Some(event) = request.from_event {
            earlier.extend(find::event(store, event)?);
        }
        prepare(store, &request.options, &earlier)
    })?;
    let (defaults, plan) = match preparation {
        Preparation::Planned(plan) => return Ok(vec![plan]),
        Preparation::NeedsField(defaults, plan) => (defaults, plan),
    };
    let cast_options = CastOptions {
        roster: request.roster.or(defaults.roster.as_deref()),
        rules: defaults.rules,
        settings: &request.options.overrides,
        condition: request.condition,
        usual: defaults.roster_kind,
        allows_luck: defaults.needs_no_set_up,
        sample_use: match defaults.needs_no_set_up {
            true => SampleUse::for_selection(request.selection.as_ref()),
            false => SampleUse::UnderRules,
        },
    };
    let chosen = match &defaults.turnout {
        Turnout::Only(fighters) => Some(Selection::Picked(fighters.clone())),
        _ => cast::up_to_date(store, request.selection.clone())?,
    };
    let choose = |eligible: &Cast| {
        cast::warn_about(
            eligible,
            chosen.as_ref().unwrap_or(&Selection::Everyone),
            front,
        );
        Ok(
            match (chosen.clone(), &defaults.turnout, request.ask_size) {
                (Some(selection), ..) => selection,
                (None, Turnout::SomeDrawn, Some(ask)) => Selection::Drawn(ask(eligible)?),
                (None, Turnout::SomeDrawn, None) => {
                    Selection::Drawn(cast::usual_challengers(eligible))
                }
                (None, ..) => Selection::Everyone,
            },
        )
    };
    let seat = |cast: Cast, roster: &Roster| {
        let mut seeding = match request.options.tournament.seed_by {
            Some(SeedBy::History) => {
                let origins = Origins::only_simulated_if(request.by_simulated);
                let seeding =
                    store.in_snapshot(|| Seeding::of(store, &roster.name, &cast.fighters, origins));
                seeding.map_err(|error| error.at(Setting::SeedBy.with("history")))?
            }
            _ => Seeding::default(),
        };
        seeding
            .warnings
            .extend(cast.rules.idle_changes(&cast.fighters));
        let (ratings, warnings) = (&seeding.ratings, &mut seeding.warnings);
        plan(ChosenField {
            cast,
            roster,
            seed,
            ratings,
            warnings,
        })
        .map(|plans| (plans, seeding))
    };
    let pool = cast::choose_pool(store, &cast_options, front)?;
    let (plans, seeding) =
        cast_options.plan(pool, seed, || front.open(Access::Create), choose, seat)?;
    if !seeding.ratings.is_empty() {
        front.note(message!("Seeded by the ratings from {}", seeding.basis));
    }
    // Each group may have given the same warning.
    let warnings = seeding.warnings.iter().unique_by(|warning| &warning.cause);
    warnings.for_each(|warning| front.warn(warning));
    Ok(plans)
}

/// Asks before a battle that is very large or very slow.
pub fn confirm_plan(front: &dyn FrontEnd, plan: &dyn Plan) -> Result<()> {
    front.confirm_size(estimated_bytes(plan)?)?;
    front.confirm_duels(plan.time_of_duels())
}

/// Roughly what a new battle adds to the database by its end.
pub fn estimated_bytes(plan: &dyn Plan) -> Result<u64> {
    let setup = plan.setup(Seed(0))?;
    let at_the_start = setup.definition.len() as u64 + plan.opening_bytes();
    Ok(bytes_of_steps(plan, 0..setup.planned_steps).saturating_add(at_the_start))
}

pub fn bytes_of_steps(plan: &dyn Plan, steps: Range<u64>) -> u64 {
    plan.estimated_rows(steps)
        .saturating_mul(Batch::BYTES_A_ROW)
}

pub fn check_name_is_free(store: &Store, name: Option<&str>) -> Result<()> {
    let Some(name) = name else { return Ok(()) };
    match store.battle_called(name)? {
        Some(id) => Err(
            Error::failed(format!("battle {id} is already called `{name}`"))
                .hint(message!("give {} another", Setting::Name)),
        ),
        None => Ok(()),
    }
}

/// `open` is called only once the battles are known to start, so that a refused one leaves no file behind.
pub fn store_plans(
    plans: Vec<Box<dyn Plan>>,
    seed: Seed,
    request: &StartRequest,
    open: impl FnOnce() -> Result<Store>,
) -> Result<(Store, Vec<LoadedBattle>)> {
    let mut started = Vec::new();
    for (index, plan) in plans.into_iter().enumerate() {
        // With one seed, all groups would have the same luck.
        let seed = Seed(seed.0.wrapping_add(index as i64) & i64::MAX);
        started.push((
            request.name_of(index),
            plan.setup(seed)?,
            plan.start(seed)?,
            plan,
        ));
    }
    let store = open()?;
    let loaded = store.write(|writer| {
        let known = request
            .event()
            .map(|name| writer.event_called(name))
            .transpose()?
            .flatten();
        let mut loaded = Vec::new();
        for (name, setup, (engine, opening), plan) in started {
            let new = NewBattle {
                name: name.as_deref(),
                event: known.as_deref().or(request.event()),
                setup: &setup,
                opening: &opening,
                experiment: None,
                fork: None,
                files: request.files,
            };
            let battle = find::by_id(writer, add(writer, new)?)?;
            loaded.push(LoadedBattle {
                battle,
                plan,
                engine,
            });
        }
        Ok(loaded)
    })?;
    Ok((store, loaded))
}

/// Checks again what another process may have changed since the battle was planned.
pub fn add(writer: &Writer, new: NewBattle) -> Result<BattleId> {
    check_name_is_free(writer, new.name)?;
    if let Some(roster) = new.setup.roster
        && !writer.has_roster(roster)?
    {
        return Err(Error::failed("the roster was deleted a moment ago").hint("import it again"));
    }
    writer.add_battle(new)
}

/// A name that a battle can be found by.
pub fn battle_name(text: &str) -> Result<String, &'static str> {
    const REPORTS: [&str; 6] = [
        "history",
        "fighter",
        "roster",
        "compare",
        "experiment",
        "help",
    ];
    match text.trim() {
        name if name.bytes().all(|byte| byte.is_ascii_digit()) => {
            Err("a name cannot be blank or all digits, which would read as an id")
        }
        name if REPORTS.contains(&name) => {
            Err("that word is taken by a report; choose another name")
        }
        name => Ok(name.to_owned()),
    }
}
