//! `tourney report`.

use std::path::Path;

use chrono::{DateTime, Utc};
use itertools::Itertools;

use crate::actions::cast::{CastOptions, Pool, SampleUse};
use crate::actions::find::{self, BattleRef};
use crate::analysis::ratings::fighter;
use crate::analysis::{career, compare, event, history, roster, sweep};
use crate::animation::animate;
use crate::cli::args::printing::{Output, SectionArgs};
use crate::cli::args::target::OutputFile;
use crate::cli::args::{files, flags};
use crate::cli::command_line::flag;
use crate::cli::context::{Context, choose_battle};
use crate::cli::ui::terminal;
use crate::error::{Error, Result};
use crate::kinds::{self, Fairness, Kind, Request};
use crate::message::Setting;
use crate::model::time::timestamp;
use crate::model::words::{count, first_few};
use crate::model::{
    ExperimentId, FighterRef, TRF_FACTS, TRF_NAME_LENGTH, WinRateBand, read_points,
};
use crate::output::Format;
use crate::ratings::Origins;
use crate::report::Report;
use crate::rules::Rules;
use crate::store::{HistoryFilter, Store};

const READING: &str = "Reading the record";

/// Report on a battle, the history, a fighter or a roster
#[derive(clap::Args)]
#[command(
    disable_help_subcommand = true,
    subcommand_value_name = "REPORT",
    subcommand_help_heading = "Other reports"
)]
#[command(after_help = "Examples:
  tourney report -o results.txt
  tourney report --by alignment --fail-outside 35..65
  tourney report friday --round 3 -o sheet.html
  tourney report friday -o friday.trf
  tourney report --event winter --place-points 10,6,4,3
  tourney report history -o history.html")]
pub struct ReportArgs {
    /// The battle, by id or name [default: the latest]
    #[arg(conflicts_with = "kind")]
    battle: Option<BattleRef>,
    /// Take the latest battle of this kind
    #[arg(long, value_parser = flags::kind())]
    kind: Option<&'static Kind>,
    /// For a royale: group fighters by these attributes, not by class
    #[arg(long, value_name = "ATTR[,ATTR]", value_delimiter = ',')]
    by: Vec<String>,
    /// For a royale: exit with 3 if a group's win rate is outside this band
    #[arg(long, value_name = "LOW..HIGH")]
    fail_outside: Option<WinRateBand>,
    /// For a royale: pass over groups with fewer members
    #[arg(long, value_name = "N")]
    min_size: Option<usize>,
    /// Show all battles of this event together
    #[arg(long, value_name = "NAME", conflicts_with_all = ["battle", "kind", "round", "by", "fail_outside", "min_size"])]
    event: Option<String>,
    /// Start with a season table, with these points for 1st, 2nd, 3rd and so on in each battle
    #[arg(long, value_name = "10,6,4", value_delimiter = ',', value_parser = read_points, requires = "event")]
    place_points: Vec<i64>,
    /// For a tournament: this round's pairing sheet, and the standings after it
    #[arg(long, value_name = "N")]
    round: Option<u32>,
    /// The heading [default: the battle's name]
    #[arg(long, global = true, value_name = "TEXT", display_order = 702)]
    title: Option<String>,
    /// Keep only the N best places
    #[arg(long, global = true, value_name = "N", value_parser = flags::positive(), display_order = 701)]
    top: Option<usize>,
    #[command(flatten)]
    output: SectionArgs,
    #[command(subcommand)]
    other: Option<Other>,
}

#[derive(clap::Subcommand)]
enum Other {
    /// Past battles, and a hall of fame
    #[command(after_help = "Example:\n  tourney report history --since 30d --kind ring")]
    History {
        /// From this time on: 2026-03-01, today, or a span such as 7d
        #[arg(long, value_name = "DATE", value_parser = flags::since)]
        since: Option<DateTime<Utc>>,
        /// Only battles of this kind
        #[arg(long, value_parser = flags::kind())]
        kind: Option<&'static Kind>,
        /// Only battles of this roster
        #[arg(long, value_name = "NAME")]
        roster: Option<String>,
    },
    /// A career across battles and roster versions
    #[command(after_help = "Example:\n  tourney report fighter Thor --versus Loki")]
    Fighter {
        /// A name, or id:123
        fighter: FighterRef,
        /// Show every duel with this fighter
        #[arg(long, value_name = "FIGHTER")]
        versus: Option<FighterRef>,
        /// Rate it by simulated duels, even if its roster has real results
        #[arg(long, conflicts_with = "versus")]
        simulated: bool,
        /// Look for the names in this roster only
        #[arg(long, value_name = "NAME")]
        roster: Option<String>,
    },
    /// A roster's numbers, common values and classes
    #[command(after_help = "Example:\n  tourney report roster sample-heroes --rules heroes")]
    Roster {
        /// The roster
        name: String,
        /// Count its classes under these rules [default: those of its kind]
        #[arg(long, value_name = "NAME|FILE")]
        rules: Option<String>,
    },
    /// What differs between two battles, and who rose and fell
    #[command(
        after_help = "Examples:\n  tourney report compare 1 2\n  tourney report compare 1 2 --section flipped"
    )]
    Compare {
        /// The battle before
        a: BattleRef,
        /// The battle after
        b: BattleRef,
    },
    /// The results of a sweep
    #[command(after_help = "Example:\n  tourney report experiment 1 -o sweep.html")]
    Experiment {
        /// Its id
        id: i64,
        /// For royales: group fighters by these attributes, not by class
        #[arg(long, value_name = "ATTR[,ATTR]", value_delimiter = ',')]
        by: Vec<String>,
        /// For royales: exit with 3 if a win rate over all seeds is outside this band
        #[arg(long, value_name = "LOW..HIGH", value_parser = WinRateBand::around_even)]
        fail_outside: Option<WinRateBand>,
        /// For royales: pass over groups with fewer members
        #[arg(long, value_name = "N")]
        min_size: Option<usize>,
    },
}

pub fn run(args: &ReportArgs, context: &Context) -> Result<()> {
    if let Some(path) = args.output.trf().filter(|_| args.other.is_none()) {
        return write_trf(args, path, context);
    }
    let output = args.output.prepare(context)?;
    let Some(other) = &args.other else {
        let report = context.read_existing(|store| report_battle(args, store, &output, context))?;
        return args.print(report, output);
    };
    // These are asked of `args`, since a report may have flags of its own with the same names.
    for (flag, is_given) in [
        ("BATTLE", args.battle.is_some()),
        ("--kind before the report's name", args.kind.is_some()),
        ("--event", args.event.is_some()),
        ("--round", args.round.is_some()),
        ("--by", !args.by.is_empty()),
        ("--fail-outside", args.fail_outside.is_some()),
        ("--min-size", args.min_size.is_some()),
    ] {
        flags::refuse_if(is_given, flag, "this report")?;
    }
    let read = |store: &Store| {
        terminal::spinning(READING, || other_report(other, store, args.top, &output))
    };
    let report = match other {
        Other::History { .. } | Other::Roster { .. } => context.read(read)?,
        Other::Fighter { .. } | Other::Compare { .. } | Other::Experiment { .. } => {
            context.read_existing(read)?
        }
    };
    args.print(report, output)
}

impl ReportArgs {
    fn print(&self, mut report: Report, output: Output) -> Result<()> {
        match (self.title.clone(), output.format) {
            // A page keeps the usual title below its heading.
            (Some(title), Format::Html) => report.name = Some(title),
            (Some(title), _) => report.title = title,
            (None, _) => {}
        }
        output.report(report)
    }
}

fn write_trf(args: &ReportArgs, path: &Path, context: &Context) -> Result<()> {
    context.refuse(
        &["--format --section --top --event --raw --by --fail-outside --min-size"],
        "a TRF",
    )?;
    let target = OutputFile::new(path, args.output.overwrite(), context)?;
    let mut event = context.read_existing(|store| {
        let battle = choose_battle(store, args.battle.as_ref(), args.kind)?;
        kinds::export_trf(store, &battle, args.round)
    })?;
    event.title = args.title.clone().unwrap_or(event.title);
    target.write(|out| crate::output::trf::write(out, &event))?;
    let rounds = count(event.rounds_paired(), "round");
    terminal::note(format!("Wrote {}, with {rounds}.", path.display()));
    let is_blank = |at: &usize| {
        event
            .players
            .iter()
            .all(|player| player.facts[*at].is_empty())
    };
    let blank = (0..TRF_FACTS.len())
        .filter(is_blank)
        .map(|at| TRF_FACTS[at].0)
        .join(", ");
    let long = event
        .players
        .iter()
        .map(|player| &player.name)
        .filter(|name| name.chars().count() > TRF_NAME_LENGTH);
    if let long @ [_, ..] = &long.collect_vec()[..] {
        terminal::note(format!(
            "These names are cut to {TRF_NAME_LENGTH} letters: {}.",
            first_few(long, 8)
        ));
    }
    if !blank.is_empty() {
        terminal::note(format!(
            "The roster has nothing for these of its columns: {blank}."
        ));
    }
    Ok(())
}

fn report_battle(
    args: &ReportArgs,
    store: &Store,
    output: &Output,
    context: &Context,
) -> Result<Report> {
    if let Some(name) = &args.event {
        let battles = find::event(store, name)?;
        return terminal::spinning(READING, || {
            event::report(store, &battles, &args.place_points, args.top)
        });
    }
    let wants_balance = context
        .first_given("--by --fail-outside --min-size")
        .is_some();

    let suited = match (&args.battle, output.section()) {
        _ if wants_balance => kinds::taking(Setting::By),
        (None, Some(section)) => find::kind_with_section(store, section)?,
        _ => None,
    };
    let perhaps_a_file = |error: Error| match &args.battle {
        Some(BattleRef::Name(name)) if name.contains('.') => {
            error.hint(format!("{} writes to that file", flag("-o", name)))
        }
        Some(BattleRef::Name(name))
            if store.event_called(name).is_ok_and(|event| event.is_some()) =>
        {
            error.hint(format!(
                "that is an event; {} shows its battles",
                flag("--event", name)
            ))
        }
        _ => error,
    };
    let battle =
        choose_battle(store, args.battle.as_ref(), args.kind.or(suited)).map_err(perhaps_a_file)?;
    context.refuse_foreign(battle.kind)?;

    if battle.kind.check_entries.is_none() {
        context.refuse(&["--round"], "a battle that is no tournament")?;
    }
    let request = Request {
        top: args.top,
        round: args.round,
        is_public: false,
        fairness: wants_balance.then(|| Fairness {
            by: &args.by,
            min_size: args.min_size.unwrap_or(1),
            band: args.fail_outside,
        }),
    };
    let mut report =
        terminal::spinning(READING, || (battle.kind.report)(store, &battle, &request))?;
    if output.format == Format::Html {
        animate(&mut report, true, store, &battle, context)?;
    }
    Ok(report)
}

fn other_report(
    other: &Other,
    store: &Store,
    top: Option<usize>,
    output: &Output,
) -> Result<Report> {
    let section = output.section();
    let known = |roster: &Option<String>| {
        roster
            .as_ref()
            .map(|name| find::roster(store, name).map(|roster| roster.name))
            .transpose()
    };
    match other {
        Other::History {
            since,
            kind,
            roster,
        } => history::report(
            store,
            &HistoryFilter {
                since: since.map(timestamp),
                kind: kind.map(|kind| kind.name),
                roster: known(roster)?,
            },
            top,
        ),
        Other::Fighter {
            fighter,
            versus,
            simulated,
            roster,
        } => {
            let career = store.career(fighter, known(roster)?.as_deref())?;
            match versus {
                // Only fighters of one roster can have met.
                Some(foe) => {
                    career::head_to_head(store, &career, &store.career(foe, Some(&career.roster))?)
                }
                None => {
                    let mut report = career::report(store, &career, top)?;
                    let origins = Origins::only_simulated_if(*simulated);
                    fighter::add_to(&mut report, store, &career, origins, section)?;
                    Ok(report)
                }
            }
        }
        Other::Roster { name, rules } => {
            let pool = Pool::called(store, name)?;
            let source = rules
                .as_ref()
                .map(|rules| files::read_source(rules, Rules::built_in))
                .transpose()?;
            let cast = CastOptions {
                roster: None,
                rules: source,
                settings: &[],
                condition: None,
                usual: pool.roster.kind,
                sample_use: SampleUse::Never,
                allows_luck: false,
            }
            .cast(pool.clone());
            // Rules that were not asked for need not suit.
            let cast = if rules.is_some() {
                Some(cast?)
            } else {
                cast.ok()
            };
            roster::report(&pool, cast.as_ref(), top)
        }
        Other::Compare { a, b } => compare::report(
            store,
            [&find::battle(store, a)?, &find::battle(store, b)?],
            top,
            section,
        ),
        Other::Experiment {
            id,
            by,
            fail_outside,
            min_size,
        } => {
            let fairness = Fairness {
                by,
                min_size: min_size.unwrap_or(1),
                band: *fail_outside,
            };
            sweep::report::report(store, ExperimentId(*id), &fairness)
        }
    }
}
