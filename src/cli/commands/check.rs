//! `tourney check`.

use std::sync::Arc;

use itertools::Itertools;

use crate::actions::FrontEnd;
use crate::actions::cast::{CastOptions, SampleUse, choose_pool, warn_about};
use crate::analysis::definition;
use crate::cli::args::printing::SectionArgs;
use crate::cli::args::{files, flags};
use crate::cli::context::Context;
use crate::cli::ui::terminal;
use crate::error::{Error, Result};
use crate::kinds::landscape;
use crate::model::definition::{Override, Source};
use crate::model::words::{count, first_few, full_stop};
use crate::model::{ClassId, RosterKind};
use crate::report::Report;
use crate::rules::{self, Cast, DryRun, Rules, Selection};
use crate::scenario::{self, Scenario, Schedule};

/// Check rules or a scenario, and show what is in it
#[derive(clap::Args)]
#[command(after_help = "Example:\n  tourney check my.toml --roster heroes")]
pub struct CheckArgs {
    /// Built-in rules or scenario, or a file of either
    #[arg(value_name = "NAME|FILE")]
    definition: String,
    /// Also try every pair of this roster's fighters under the rules
    #[arg(long, value_name = "NAME")]
    roster: Option<String>,
    /// Change one value first
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<Override>,
    #[command(flatten)]
    output: SectionArgs,
}

pub fn run(args: &CheckArgs, context: &Context) -> Result<()> {
    let output = args.output.prepare(context)?;
    let built_in = |name: &str| {
        let all = [&rules::BUILT_IN[..], &scenario::BUILT_IN].concat();
        Source::built_in("rules and scenarios", name, &all)
    };
    let source = files::read_source(&args.definition, built_in)?;
    let keys: toml::Table = source.parse()?;
    let is_scenario = !keys.contains_key("class")
        && ["species", "width", "height", "obstacle"]
            .iter()
            .any(|key| keys.contains_key(*key));
    output.report(if is_scenario {
        check_scenario(args, source)?
    } else {
        check_rules(args, source, context)?
    })
}

fn check_scenario(args: &CheckArgs, source: Source) -> Result<Report> {
    flags::refuse_if(args.roster.is_some(), "--roster", "a scenario")?;
    let scenario = Arc::new(Scenario::load(source, &args.set)?);

    let schedule = Schedule {
        ticks: 1,
        frames_every: 1,
    };
    landscape::plan(scenario.clone(), schedule).try_out()?;
    Ok(definition::scenario(&scenario))
}

fn check_rules(args: &CheckArgs, source: Source, context: &Context) -> Result<Report> {
    let cast_options = CastOptions {
        roster: args.roster.as_deref(),
        rules: Some(source.clone()),
        settings: &args.set,
        condition: None,
        usual: RosterKind::Heroes,
        sample_use: SampleUse::Never,
        allows_luck: false,
    };
    let rules = Rules::load(source, &args.set)?;
    let pool = context.read(|store| choose_pool(store, &cast_options, context))?;
    // Rules may be written before their roster is imported. One that has nearly all their attributes is theirs.
    let attributes = &pool.roster.attributes;
    let is_theirs =
        !pool.roster.is_sample && (rules.fit(attributes).is_ok() || rules.nearly_fit(attributes));
    let roster = pool.roster.name.clone();
    let unused = rules.unused_numbers(attributes, &pool.fighters)?;
    let unused = (!unused.is_empty() && !pool.roster.is_sample)
        .then(|| full_stop(format!("No formula uses {}", first_few(unused, 6))));
    let cast = match cast_options.cast(pool) {
        Ok(cast) => Arc::new(cast),
        Err(error) if args.roster.is_some() || is_theirs => return Err(error),
        Err(error) => {
            rules
                .inspect(&[], &[], None)?
                .iter()
                .for_each(|warning| context.warn(warning));
            context.warn(&Error::failed(message!(
                "no roster suits these rules; with `{roster}`, {}",
                error.cause
            )));
            return Ok(definition::rules(&rules, None)
                .leading(["Their attributes are checked only against a roster: give --roster."]));
        }
    };
    warn_about(&cast, &Selection::Everyone, context);
    warn_of_likely_misspellings(&cast);
    let pairs = if args.roster.is_some() {
        describe_trial(&cast, context)?
    } else {
        vec!["--roster also tries every pair.".to_owned()]
    };
    Ok(definition::rules(&cast.rules, Some(&cast.census()))
        .leading([format!("Members are counted in the roster {roster}.")])
        .leading(unused)
        .leading(pairs))
}

fn describe_trial(cast: &Arc<Cast>, context: &Context) -> Result<Vec<String>> {
    cast.try_dice()?;
    let bar = terminal::progress("Trying pairs", cast.size() as u64);
    let trial = DryRun::of(cast, || bar.inc(1))?;
    let (harmless, may_be_more) = trial.harmless(cast)?;
    drop(bar);
    if !harmless.is_empty() {
        let names = harmless.iter().map(|pair| {
            pair.iter()
                .map(|seat| &cast.fighter(*seat).name)
                .join(" and ")
        });
        let pairs = count(harmless.len(), "pair") + if may_be_more { " or more" } else { "" };
        let warning = Error::failed(format!(
            "{pairs} never hurt each other: {}",
            first_few(names, 3)
        ));
        context.warn(&warning.hint(
            "their fights run out of turns and tie; a guard such as \
             min(me.armour, incoming - 1) lets a hit through",
        ));
    }
    let pairs = match trial.foes_each {
        None => format!(
            "Every pair can fight: {} tried.",
            count(cast.pairs(), "pair")
        ),
        Some(foes) => {
            format!("The roster is too large to try whole. Each fighter can fight the next {foes}.")
        }
    };
    Ok(std::iter::once(pairs)
        .chain(trial.lengths.sentence())
        .collect())
}

fn warn_of_likely_misspellings(cast: &Cast) {
    let is_empty = |class: &ClassId| {
        !cast
            .classes
            .iter()
            .any(|own| cast.rules.lineage(*own).contains(class))
    };
    for class in cast.rules.class_ids().filter(is_empty) {
        let name = &cast.rules.class(class).name;
        terminal::warn(format!("nobody is in the class {name}; check its `when`"));
    }
    let unused = cast.unused_table_keys();
    if !unused.is_empty() {
        let keys = unused.iter().take(20).join(", ");
        terminal::warn(format!("these keys of a table match no fighter: {keys}"));
    }
}
