//! `tourney sweep`.

use std::cell::Cell;
use std::sync::Once;

use itertools::Itertools;

use crate::actions::cast::{Pool, SampleUse, choose_pool, warn_about};
use crate::actions::{FrontEnd, find, on_all_cores};
use crate::analysis::sweep::{self, Design, Seeds, Sweep, Variation};
use crate::cli::args::cast::{FIELD_FLAGS, FieldArgs};
use crate::cli::args::printing::SectionArgs;
use crate::cli::args::{files, flags};
use crate::cli::context::Context;
use crate::cli::ui::{signals, terminal};
use crate::error::{Error, Reason, Result};
use crate::kinds::duels::Contestants;
use crate::kinds::{Fairness, Plan, landscape, royale};
use crate::model::definition::Override;
use crate::model::words::{count, fold, same_name};
use crate::model::{ExperimentId, RosterKind, Seed, WinRateBand, find_attribute};
use crate::rules::{Rules, Selection};
use crate::scenario::{Scenario, Schedule};
use crate::store::{Access, Store};

const LANDSCAPE_FLAGS: &str = "--scenario --ticks --frames-every";

/// Run a landscape or a royale for every combination of some values
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tourney sweep --scenario broccoli --vary fiend.speed=1,2,3 --seeds 1..20
  tourney sweep --rules heroes --vary brawn=0.1,0.2
  tourney sweep --resume")]
pub struct SweepArgs {
    /// Values to try for one key, or a range such as 0..1:0.25; several --vary are combined
    #[arg(long, value_name = "KEY=A,B,C")]
    vary: Vec<Variation>,
    /// Change one value in every battle
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Override>,
    /// The seeds of each setting [default: 1..10, or 1 for royales without luck]
    #[arg(long, value_name = "A..B")]
    seeds: Option<Seeds>,
    /// Carry on an experiment, by id [default: the unfinished one]
    #[arg(long, value_name = "EXPERIMENT")]
    resume: Option<Option<i64>>,
    /// Go ahead even if it will write more than 1 GB, or take over five minutes
    #[arg(short, long)]
    yes: bool,
    #[command(flatten)]
    output: SectionArgs,

    #[command(flatten, next_help_heading = "Royales")]
    field: FieldArgs,
    /// Group fighters by these attributes, not by class
    #[arg(long, value_name = "ATTR[,ATTR]", value_delimiter = ',')]
    by: Vec<String>,

    /// Exit with 3 if, under any setting, a group's win rate over all seeds is outside this band
    #[arg(long, value_name = "LOW..HIGH", value_parser = WinRateBand::around_even)]
    fail_outside: Option<WinRateBand>,
    /// Pass over groups with fewer members
    #[arg(long, value_name = "N")]
    min_size: Option<usize>,
    /// The scenario
    #[arg(long, value_name = "NAME|FILE", help_heading = "Landscapes")]
    scenario: Option<String>,
    /// The last tick [default: the scenario's]
    #[arg(long, value_name = "N", value_parser = flags::ticks(), help_heading = "Landscapes")]
    ticks: Option<u64>,
    /// Store positions every N ticks [default: only at the start and the end]
    #[arg(long, value_name = "N", value_parser = flags::ticks(), help_heading = "Landscapes")]
    frames_every: Option<u64>,
}

pub fn run(args: &SweepArgs, context: &Context) -> Result<()> {
    let output = args.output.prepare(context)?;
    let (mut store, id) = match args.resume {
        Some(id) => resume(id.map(ExperimentId), context)?,
        None => start(args, context)?,
    };
    let unfinished = find::experiment(&store, id)?
        .into_iter()
        .map(|(battle, _)| battle)
        .filter(|battle| !battle.is_finished())
        .collect_vec();
    let steps = unfinished
        .iter()
        .map(|battle| battle.setup.planned_steps.saturating_sub(battle.steps))
        .sum();
    let bar = terminal::progress(&count(unfinished.len(), "battle"), steps);
    signals::catch_to_pause(context.command("sweep --resume").operand(id));
    let played = sweep::play(
        &mut store,
        &unfinished,
        |steps| bar.inc(steps),
        || signals::caught().is_some(),
    );
    drop(bar);
    match played.and_then(|()| signals::check()) {
        Err(error) if error.reason == Reason::Interrupted => terminal::say_command(
            &format!("Experiment {id} is paused. Resume with:"),
            context.command("sweep --resume").operand(id),
        ),
        played => played
            .and_then(|()| {
                let fairness = Fairness {
                    by: &args.by,
                    min_size: args.min_size.unwrap_or(1),
                    band: args.fail_outside,
                };
                let sum_up = || sweep::report::report(&store, id, &fairness);
                terminal::spinning("Summing up", || store.in_snapshot(sum_up))
            })
            .and_then(|report| output.report(report)),
    }
}

impl SweepArgs {
    /// `has_yes` is set by a yes, so that nobody is asked twice.
    fn plan(
        &self,
        plain_key: fn(&str) -> String,
        has_yes: &Cell<bool>,
        plan: impl Fn(&[Override]) -> Result<Box<dyn Plan>>,
        context: &Context,
    ) -> Result<Sweep> {
        let design = Design {
            fixed: &self.set,
            variations: &self.vary,
            seeds: self.seeds.as_ref(),
            plain_key,
        };
        let had_yes = has_yes.replace(true);
        let planned = design.plan(plan, |bytes| context.with_yes(had_yes).confirm_size(bytes))?;
        // The ends of the varied values stand for those between.
        let ends = [planned.settings.first(), planned.settings.last()];
        let longest = ends
            .iter()
            .flatten()
            .map(|end| end.plan.time_of_duels())
            .max();
        let battles = (planned.settings.len() * planned.seeds.0.len()) as u32;
        let time = longest.unwrap_or_default().saturating_mul(battles);
        context
            .with_yes(had_yes)
            .confirm_duels(on_all_cores(time))?;
        let bar = terminal::progress("Trying each setting", planned.settings.len() as u64);
        planned.try_out(|| bar.inc(1))?;
        Ok(planned)
    }
}

fn start(args: &SweepArgs, context: &Context) -> Result<(Store, ExperimentId)> {
    let planned = match &args.scenario {
        Some(scenario) => landscapes(args, scenario, context)?,
        None => royales(args, context)?,
    };
    let Sweep { settings, seeds } = &planned;
    let battles = count(settings.len() * seeds.0.len(), "battle");
    let sizes = (
        count(settings.len(), "setting"),
        count(seeds.0.len(), "seed"),
    );
    terminal::note(format!("{} on {}: {battles}.", sizes.0, sizes.1));
    if let [Seed(only @ 2..)] = seeds.0[..] {
        terminal::note(format!(
            "That is the seed {only} alone; --seeds 1..{only} gives {only} of them."
        ));
    }
    let store = context.open(Access::Create)?;
    let id = match sweep::find_unfinished(&store, &planned)? {
        Some(id) => {
            terminal::note(format!(
                "Carrying on experiment {id}, which has the same battles."
            ));
            id
        }
        None => sweep::create(&store, &planned, &args.by, &files::inputs())?,
    };
    Ok((store, id))
}

fn landscapes(args: &SweepArgs, scenario: &str, context: &Context) -> Result<Sweep> {
    let of_royales = [FIELD_FLAGS, "--by --fail-outside --min-size"];
    context.refuse(&of_royales, "a sweep of landscapes")?;
    let source = files::read_source(scenario, Scenario::built_in)?;
    // All settings run as long as the first, or their figures could not be compared.
    let length = Cell::new(args.ticks);
    let plan = |values: &[Override]| {
        if values[args.set.len()..]
            .iter()
            .any(|varied| varied.key == "ticks")
        {
            return Err(
                Error::usage("the runs of a sweep have one length").hint("give it with --ticks")
            );
        }
        let scenario = Scenario::load(source.clone(), values)?;
        let ticks = length.get().unwrap_or(scenario.ticks);
        length.set(Some(ticks));
        let frames_every = args.frames_every.unwrap_or(ticks);
        Ok(landscape::plan(
            scenario.into(),
            Schedule {
                ticks,
                frames_every,
            },
        ))
    };
    args.plan(fold, &Cell::new(args.yes), plan, context)
}

fn royales(args: &SweepArgs, context: &Context) -> Result<Sweep> {
    if context.first_given(FIELD_FLAGS).is_none() {
        return Err(Error::usage("there is nothing to sweep")
            .hint("give --scenario for landscapes, or --rules for royales"));
    }
    context.refuse(&[LANDSCAPE_FLAGS], "a sweep of royales")?;
    let sample_use = SampleUse::for_check(args.fail_outside.is_some());
    let cast_options = args
        .field
        .cast_options(&[], RosterKind::Heroes, sample_use)?;
    let store = context.open(Access::Change)?;
    let pool = choose_pool(&store, &cast_options, context)?;
    for attribute in args
        .by
        .iter()
        .filter(|attribute| !same_name(attribute, "class"))
    {
        find_attribute(&pool.roster.attributes, attribute).map_err(|error| error.at("--by"))?;
    }
    let (warned, has_yes) = (Once::new(), Cell::new(args.yes));
    let plan_with = |pool: Pool| {
        let plan = |values: &[Override]| {
            let eligible = cast_options.with(values).cast(pool.clone())?;
            warned.call_once(|| warn_about(&eligible, &Selection::Everyone, context));
            let cast = eligible.select(&Selection::Everyone, Seed(0))?;
            Ok(royale::plan(Contestants::new(cast, &pool.roster)))
        };
        args.plan(Rules::plain_key, &has_yes, plan, context)
    };
    pool.once_stored(|| context.open(Access::Create), plan_with)
}

fn resume(id: Option<ExperimentId>, context: &Context) -> Result<(Store, ExperimentId)> {
    let settled = ["--vary --set --seeds", FIELD_FLAGS, LANDSCAPE_FLAGS];
    context.refuse(&settled, "a resumed sweep, which keeps its set-up")?;
    let store = context.open_existing(Access::Change)?;
    let id = match (id, &store.unfinished_experiments()?[..]) {
        (Some(id), _) | (None, &[id]) => id,
        (None, []) => {
            let report = context.command("report experiment ID");
            let error = Error::failed("no experiment is unfinished");
            return Err(error.hint(format!("`{report}` shows a finished one")));
        }
        (None, several) => {
            let (ids, resume) = (
                several.iter().join(", "),
                context.command("sweep --resume EXPERIMENT"),
            );
            let error = Error::usage(format!("experiments {ids} are unfinished"));
            return Err(error.hint(format!("name one: `{resume}`")));
        }
    };
    Ok((store, id))
}
